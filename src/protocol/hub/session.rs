//! The dialogue with one client: its position and level, and each command's effect.

use std::io;
use std::task::Poll;
use std::time::Duration;

use super::client::{Client, Connection, Listener, TICK};
use super::command::{Command, Go, Setup, Start};
use super::help::HELP;
use super::level::Level;
use super::reply;
use super::syntax::LineBuilder;
use crate::book::Book;
use crate::engine::{Options, Searcher};
use crate::error::{Error, Result, error};
use crate::eval::Net;
use crate::notation::Notation;
use crate::rules::Game;
use crate::search::Mode;

/// The longest that `wait`, `ready` or `done` is held back for the client to read the earlier
/// lines.
const MAX_WAIT: Duration = Duration::from_millis(200);

/// The engine's side of the protocol.
pub struct Session {
    searcher: Searcher,
    /// The last `pos`, which is read again when a house rule changes.
    setup: Setup,
    /// `None` after a refused `pos`.
    game: Option<Game>,
    level: Level,
    /// Once a `go` has used the level, the next `level` replaces it and does not add to it.
    level_is_used: bool,
    /// Whether problems with the net and the book have been reported. That happens when they are
    /// first needed, because `variant` may be set after them.
    files_are_checked: bool,
    is_greeted: bool,
    /// Whether `ready` has been sent. The book is unpacked only after that, so as not to delay it.
    is_ready: bool,
}

/// A client whose lines are all known in advance, and the answers to them.
struct Script<'a>(std::str::Lines<'a>, Vec<String>);

impl Client for Script<'_> {
    fn receive(&mut self, _: Duration) -> Poll<Option<Vec<u8>>> {
        Poll::Ready(self.0.next().map(Vec::from))
    }

    fn send(&mut self, line: &str) -> io::Result<()> {
        self.1.push(line.into());
        Ok(())
    }
}

impl Session {
    /// It fails as [`Searcher::new`] does.
    pub fn new(options: Options) -> Result<Self> {
        Ok(Self {
            game: Some(Game::new(options.variant)),
            searcher: Searcher::new(options)?,
            setup: Setup::INITIAL,
            level: Level::default(),
            level_is_used: false,
            files_are_checked: false,
            is_greeted: false,
            is_ready: false,
        })
    }

    /// Carries out one line or several, and returns the answers. A search with no limit ends at
    /// once, since nothing could stop it.
    pub fn answer(&mut self, lines: &str) -> Vec<String> {
        let mut script = Script(lines.lines(), Vec::new());
        self.serve(&mut script).expect("a script takes every line");
        script.1
    }

    /// Answers a client until `quit` or the end of its input. It may be called again after that.
    pub fn serve(&mut self, client: &mut dyn Client) -> io::Result<()> {
        let mut peer = Connection::new(client);
        peer.inbox.is_greeted = self.is_greeted;
        while peer.write_result.is_ok() {
            if let Some(command) = peer.inbox.take() {
                self.execute(command, &mut peer).unwrap_or_else(|error| peer.send_error(&error));
            } else if !peer.inbox.wants_input() {
                break;
            } else if !peer.listen(Duration::ZERO) && !self.searcher.warm_a_little(self.is_ready) {
                peer.listen(TICK);
            }
        }
        self.is_greeted = peer.inbox.is_greeted;
        peer.write_result
    }

    fn execute(&mut self, command: Command, peer: &mut Connection) -> Result<()> {
        match command {
            Command::Hub => {
                reply::introduction(self.options()).for_each(|line| peer.send(&line));
                peer.send_closing(&LineBuilder::new("wait"), MAX_WAIT);
            }
            Command::Init => {
                self.check_files(peer);
                // Unpack the built-in net and solve the built-in tables now, before any clock runs.
                let options = self.options();
                options.evaluation(options.variant);
                options.tables(options.variant).map(|tables| tables.is_ready(|| true));
                peer.send_closing(&LineBuilder::new("ready"), MAX_WAIT);
                self.is_ready = true;
            }
            Command::SetParam { name, value } => self.set_param(&name, &value)?,
            Command::NewGame => self.searcher.clear(),
            Command::Pos(setup) => self.set_position(setup)?,
            Command::Level(level) => {
                let is_fresh = std::mem::take(&mut self.level_is_used);
                self.level = if is_fresh { level } else { self.level.followed_by(level) };
            }
            Command::Go(go) => {
                if let Err(error) = self.go(go, peer) {
                    peer.send_error(&error);
                    peer.send_closing(&LineBuilder::new("done"), MAX_WAIT);
                }
            }
            Command::Moves => {
                let list = self.notation().write_choices(&self.game()?.legal_moves());
                peer.send(&LineBuilder::new("moves").quoted("list", list));
            }
            Command::Status => peer.send(&reply::status(self.game()?)),
            Command::Perft { depth } => self.perft(depth, peer)?,
            Command::Eval => {
                self.check_files(peer);
                let (game, options) = (self.game()?, self.options());
                let score = options.evaluation(game.variant()).of(game, options.cpu);
                peer.send(&LineBuilder::new("eval").with("score", score));
            }
            Command::Probe => {
                let (game, options) = (self.game()?, self.options());
                let is_allowed = game.position().occupied().len() <= options.table_pieces;
                let found = is_allowed.then(|| options.tablebase.probe(game)).flatten();
                self.check_tables(peer);
                peer.send(&reply::probe(found));
            }
            Command::Help => {
                let line = |text: &&'static str| LineBuilder::new("help").followed_by(text);
                HELP.iter().map(line).for_each(|line| peer.send(&line));
            }
            Command::Board => reply::board(self.game()?).iter().for_each(|line| peer.send(line)),
            Command::Wrong(error) => return Err(error),
            Command::Stop | Command::PonderHit | Command::Ping | Command::Quit => {
                unreachable!("the inbox acts on these at once")
            }
        }
        Ok(())
    }

    fn go(&mut self, go: Result<Go>, peer: &mut Connection) -> Result<()> {
        self.level_is_used = true;
        self.check_files(peer);
        let (Go { mode, level, moves }, game, notation) =
            (go?, self.game()?.clone(), self.notation());
        let among = moves.split_whitespace().map(|text| notation.read_move(&game, text));
        let among: Vec<_> =
            among.collect::<Result<_>>().map_err(|error| error.within("searchmoves"))?;
        let limits = level.unwrap_or(self.level).limits(mode);
        let (is_endless, is_ponder) = (limits.is_endless(), limits.mode == Mode::Ponder);
        let with_chances = self.options().wdl.then_some(&game);
        let mut listener =
            Listener { connection: peer, notation, with_chances, is_endless, is_ponder };
        let answer = self.searcher.run_among(&game, &among, limits, &mut listener);
        // Hold `done` back for at most half the overhead, which leaves the rest for the client's
        // own delay, and for less when the clock is low.
        let overhead = self.options().move_overhead;
        let on_clock = limits.clock.map(|clock| (overhead / 2).min(clock.left / 100));
        let patience = on_clock.unwrap_or(MAX_WAIT).min(MAX_WAIT);
        peer.send_closing(&reply::done(&answer, notation), patience);
        Ok(())
    }

    fn perft(&self, depth: u32, peer: &mut Connection) -> Result<()> {
        let start = peer.client.now();
        // A partial count is useless, so a perft gets a moment to finish even after `stop`.
        let mut must_stop = || peer.is_stopped() && peer.client.now() >= start + TICK;
        let nodes = self.game()?.perft_unless(depth, self.options().cpu, &mut must_stop)?;
        let time = format!("{:.3}", peer.client.now().saturating_sub(start).as_secs_f64());
        peer.send(
            &LineBuilder::new("perft").with("depth", depth).with("nodes", nodes).with("time", time),
        );
        Ok(())
    }

    /// The parameters, as the client has set them.
    pub fn options(&self) -> &Options {
        &self.searcher.options
    }

    /// Sets the net and the book directly, for a front end that has no files.
    pub fn supply(&mut self, net: Option<Net>, book: Option<Book>) {
        let options = &mut self.searcher.options;
        (options.net, options.book_file) = (net, None);
        book.into_iter().for_each(|book| options.set_book(book));
    }

    fn notation(&self) -> Notation {
        Notation::new(self.options().variant, self.options().numbering)
    }

    fn game(&self) -> Result<&Game> {
        let refused = || error!(Position, "there is no position: the last pos was refused");
        self.game.as_ref().ok_or_else(refused)
    }

    fn set_param(&mut self, name: &str, value: &str) -> Result<()> {
        self.searcher.set_param(name, value)?;
        self.files_are_checked = false;
        let variant = self.options().variant;
        match self.game.as_ref().map(Game::variant) {
            Some(old) if old.kind != variant.kind => self.set_position(Ok(Setup::INITIAL)),
            Some(old) if old != variant => self.set_position(Ok(self.setup.clone())),
            _ => Ok(()),
        }
    }

    fn set_position(&mut self, setup: Result<Setup>) -> Result<()> {
        self.game = None;
        self.setup = setup?;
        let notation = self.notation();
        let start = match &self.setup.start {
            Start::Initial => Game::new(notation.variant),
            Start::Hub(text) => notation.read_position(text)?,
            Start::Fen(text) => Game::from_fen(notation.variant, text)?,
        };
        let mut game = notation.with_wolf(start, &self.setup.wolf)?;
        for (text, ply) in self.setup.moves.split_whitespace().zip(1..) {
            let played = notation.read_move(&game, text);
            game.play_unchecked(played.map_err(|error| error.within(format!("ply {ply}")))?);
        }
        self.game = Some(game);
        Ok(())
    }

    /// Reports any net, book or table that cannot be used.
    fn check_files(&mut self, peer: &mut Connection) {
        if !std::mem::replace(&mut self.files_are_checked, true) {
            let options = self.options();
            let of_net = options.check(options.variant).err().map(|error| {
                Error::new(error.kind(), format!("{error}; the built-in net plays instead"))
            });
            let problems = of_net.into_iter().chain(options.book_problem(options.variant));
            problems.for_each(|problem| peer.send_error(&problem));
            // These are `info` lines, because some clients abandon the game after an `error`.
            let notices =
                [options.net_notice(options.variant), options.book_notice(options.variant)];
            for notice in notices.into_iter().flatten() {
                peer.send(&LineBuilder::new("info").quoted("message", notice.replace('=', " ")));
            }
        }
        self.check_tables(peer);
    }

    fn check_tables(&self, peer: &mut Connection) {
        let tables = self.options().tables(self.options().variant);
        tables
            .iter()
            .flat_map(|tables| tables.take_problems())
            .for_each(|problem| peer.send_error(&problem));
    }
}
