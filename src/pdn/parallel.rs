//! Reading a stream on several threads.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;

use crossbeam_channel::{Receiver, Sender};

use super::infer::variant_of;
use super::lazy::LazyRecord;
use super::pieces::{Cutter, Piece};
use super::reader::{Reader, guess_variant, with_variant};
use crate::notation::text::{Encoding, TextSource};
use crate::rules::Variant;

/// One thread reads and cuts the stream, and cannot keep more than this many busy.
const MAX_THREADS: usize = 24;

/// Calls a function on each game of a stream, on several threads, and yields the results in the
/// order of the games. The games are exactly those that a [`Reader`] gives, and memory does not
/// grow with their number.
///
/// ```
/// use damengine::pdn::ParallelReader;
///
/// let text = "1. 32-28 19-23 2-0  1. 33-28 1-1".as_bytes();
/// let plies = ParallelReader::new(text, None, None, 2, |mut game| game.record().ply_count());
/// assert_eq!(plies.collect::<Result<Vec<_>, _>>()?, [2, 1]);
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct ParallelReader<R, T> {
    /// `None` once it gives no more pieces.
    cutter: Option<Cutter<R>>,
    /// The pieces that the threads are at, in order, with where their results will arrive.
    pending: VecDeque<(Arc<Piece>, Receiver<Results<T>>)>,
    ready: std::vec::IntoIter<T>,
    /// What follows the last piece: text that could not be cut, or the error of the stream.
    rest: Option<io::Result<Reader<R>>>,
    task: Arc<Task<T>>,
    threads: Threads<T>,
}

struct Task<T> {
    work: Box<dyn Fn(LazyRecord) -> T + Send + Sync>,
    chosen: Option<Variant>,
    guess: OnceLock<Variant>,
}

/// Those of one piece. `None` if a game names no variant, and the stream's has not been guessed yet.
type Results<T> = Option<Vec<T>>;

impl<T> Task<T> {
    fn run(&self, piece: &Piece) -> Results<T> {
        let game = |text| {
            let guess = |_: &_| self.guess.get().copied().ok_or(());
            with_variant(text, self.chosen, piece.guessed_encoding, guess).ok()
        };
        piece.games().map(|text| game(text).map(&self.work)).collect()
    }
}

type Job<T> = (Arc<Piece>, Sender<Results<T>>);

struct Threads<T> {
    max: usize,
    running: Vec<JoinHandle<()>>,
    /// The threads end when the sender is dropped.
    sender: Option<Sender<Job<T>>>,
    receiver: Receiver<Job<T>>,
}

impl<T: Send + 'static> Threads<T> {
    /// Each job starts another thread until all run, so a small file costs only one.
    fn submit(&mut self, task: &Arc<Task<T>>, job: Job<T>) -> io::Result<()> {
        if self.running.len() < self.max {
            let (task, jobs) = (Arc::clone(task), self.receiver.clone());
            let serve =
                move || jobs.iter().for_each(|(piece, out)| drop(out.send(task.run(&piece))));
            self.running.push(std::thread::Builder::new().spawn(serve)?);
        }
        let sender = self.sender.as_ref().expect("it is there until the drop");
        sender.send(job).map_err(|_| io::Error::other("the reading threads have ended"))
    }
}

impl<T> Drop for Threads<T> {
    fn drop(&mut self) {
        self.sender = None;
        self.receiver.try_iter().for_each(drop);
        self.running.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl<R: Read, T: Send + 'static> ParallelReader<R, T> {
    /// The first three arguments are those of [`Reader::new`].
    pub fn new(
        source: R,
        chosen: Option<Variant>,
        encoding: Option<Encoding>,
        threads: usize,
        work: impl Fn(LazyRecord) -> T + Send + Sync + 'static,
    ) -> Self {
        let (sender, receiver) = crossbeam_channel::unbounded();
        let max = threads.clamp(1, MAX_THREADS);
        Self {
            cutter: Some(Cutter::new(TextSource::new(source, encoding))),
            pending: VecDeque::new(),
            ready: Vec::new().into_iter(),
            rest: None,
            task: Arc::new(Task { work: Box::new(work), chosen, guess: OnceLock::new() }),
            threads: Threads { max, running: Vec::new(), sender: Some(sender), receiver },
        }
    }

    /// Hands pieces to the threads until this many are pending, or there are no more.
    fn read_ahead(&mut self, count: usize) {
        while self.pending.len() < count
            && let Some(mut cutter) = self.cutter.take()
        {
            match cutter.next().and_then(|piece| piece.map(|it| self.submit(it)).transpose()) {
                Ok(Some(())) => self.cutter = Some(cutter),
                Ok(None) => self.rest = Some(Ok(Reader::of(cutter.into_rest(), self.task.chosen))),
                Err(error) => self.rest = Some(Err(error)),
            }
        }
    }

    fn submit(&mut self, piece: Piece) -> io::Result<()> {
        let (piece, (sender, results)) = (Arc::new(piece), crossbeam_channel::bounded(1));
        self.threads.submit(&self.task, (Arc::clone(&piece), sender))?;
        self.pending.push_back((piece, results));
        Ok(())
    }

    /// Guesses from the games that a [`Reader`] would use. The first of them is in `piece`.
    fn guess(&mut self, piece: &Piece) -> Variant {
        let chosen = self.task.chosen;
        let later = (0..).map_while(|index| {
            self.read_ahead(index + 1);
            Some(self.pending.get(index)?.0.games())
        });
        let mut games = piece.games().chain(later.flatten());
        let first = games.find(|game| variant_of(&game.tags, chosen) == Ok(None));
        guess_variant(&first.expect("the piece has such a game"), games).0
    }

    fn next_of_rest(&mut self) -> Option<io::Result<T>> {
        let mut reader = match self.rest.take()? {
            Ok(reader) => reader,
            Err(error) => return Some(Err(error)),
        };
        reader.guess = reader.guess.or(self.task.guess.get().copied());
        let game = reader.next_game().transpose()?;
        self.rest = game.is_ok().then_some(Ok(reader));
        Some(game.map(&self.task.work))
    }
}

impl<R: Read, T: Send + 'static> Iterator for ParallelReader<R, T> {
    type Item = io::Result<T>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(result) = self.ready.next() {
                return Some(Ok(result));
            }
            self.read_ahead(self.threads.max + 4);
            let Some((piece, results)) = self.pending.pop_front() else {
                return self.next_of_rest();
            };
            let results = results.recv().expect("the work does not panic").or_else(|| {
                let task = Arc::clone(&self.task);
                task.guess.get_or_init(|| self.guess(&piece));
                task.run(&piece)
            });
            self.ready = results.expect("the variant has been guessed").into_iter();
        }
    }
}
