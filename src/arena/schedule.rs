//! A whole match: who plays whom from which opening, on several threads at once.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};

use super::adjudication::Adjudication;
use super::game::{self, Player};
use super::journal;
use super::openings::Openings;
use super::result::{FILES_TAGS, GameResult, MATCH_TAG, SEED_TAG};
use super::spec::EngineSpec;
use super::sprt::Sprt;
use super::standings::{GameSet, Standings};
use crate::board::Color;
use crate::files::appender::Appender;
use crate::pdn::Record;
use crate::protocol::remote::Conditions;
use crate::work::Shard;

const INTERRUPT_POLL: Duration = Duration::from_millis(50);

pub struct Match {
    pub engines: Vec<EngineSpec>,
    /// Whether only the first engine meets the others.
    pub is_gauntlet: bool,
    /// The number of games for each pairing, over all shards.
    pub games: u64,
    pub openings: Openings,
    /// Whether the two games of a pair start from the same opening.
    pub repeats_openings: bool,
    pub adjudication: Adjudication,
    pub sprt: Option<Sprt>,
    pub shard: Shard,
    pub concurrency: usize,
    pub timeout: Duration,
    pub time_margin: Duration,
    /// The values of the tags `Event` and `Site`.
    pub event: String,
    pub site: Option<String>,
}

/// Two games, as a rule from one opening, with the colours swapped.
struct Pair {
    engines: (usize, usize),
    opening: u64,
    /// The numbers of the games. An odd number of games leaves the last pair with one.
    games: Range<u64>,
}

/// Every pairing of `players` players, as indices with the lower first.
pub(crate) fn round_robin(players: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..players).flat_map(move |first| (first + 1..players).map(move |second| (first, second)))
}

/// Whether every engine has made a move. Only then is an old file overwritten. It fails if an
/// engine has forfeited before its first move.
fn have_all_started(standings: &Standings) -> Result<bool> {
    let players = &standings.players;
    if let Some(dead) = players.iter().find(|engine| engine.forfeits > 0 && engine.moves == 0) {
        bail!("engine {} forfeited before its first move, so the old games are kept", dead.name);
    }
    Ok(players.iter().all(|engine| engine.moves > 0))
}

impl Match {
    /// How many games of a pairing it takes to use up the listed openings. After those, engines may
    /// repeat a game move for move, and that would count as a new result.
    pub fn different_games(&self) -> Option<u64> {
        self.openings.count().map(|count| if self.repeats_openings { 2 * count } else { count })
    }

    /// The number of games for each pairing if the user names none.
    pub fn default_games(&self) -> u64 {
        let games = if self.sprt.is_some() { 10_000_000 } else { 100 };
        self.different_games().map_or(games, |different| games.min(different))
    }

    /// A checksum of everything that decides the games of the first `engines` engines. It leaves
    /// out the number of games and the shard, so that a match can be extended and split.
    fn id(&self, engines: usize) -> String {
        let mut hasher = crc32fast::Hasher::new();
        let mut note = |text: String| hasher.update((text + "\n").as_bytes());
        self.openings.describe(&mut note);
        self.engines[..engines].iter().for_each(|engine| note(engine.to_string()));
        note(format!("{} {}", self.is_gauntlet, self.adjudication));
        if !self.repeats_openings {
            note("each opening once".into());
        }
        format!("{:08x}", hasher.finalize())
    }

    /// The pairings among the first `engines` engines.
    fn pairings(&self, engines: usize) -> Vec<(usize, usize)> {
        round_robin(engines).filter(|&(first, _)| first == 0 || !self.is_gauntlet).collect()
    }

    /// Whether a game of a pair has been played, perhaps before more engines joined the match.
    /// `ids` has the match's id with two engines, with three, and so on. Each of these numbers its
    /// games differently.
    fn is_played(&self, pair: &Pair, half: u64, ids: &[String], played: &GameSet) -> bool {
        ids.iter().zip(2..).filter(|(id, _)| played.has_any(id)).any(|(id, engines)| {
            let pairings = self.pairings(engines);
            let index = pairings.iter().position(|&pairing| pairing == pair.engines);
            let first = |index| 2 * (pair.opening * pairings.len() as u64 + index as u64);
            index.is_some_and(|index| played.has(id, first(index) + half))
        })
    }

    fn pairs(&self) -> impl Iterator<Item = Pair> + Send {
        let pairings = self.pairings(self.engines.len());
        let (per_round, games) = (pairings.len() as u64, self.games);
        self.shard.blocks(games.div_ceil(2) * per_round, 1).map(
            move |Range { start: pair, .. }| {
                let opening = pair / per_round;
                let length = (games - 2 * opening).min(2);
                Pair {
                    engines: pairings[(pair % per_round) as usize],
                    opening,
                    games: 2 * pair..2 * pair + length,
                }
            },
        )
    }

    /// How many games this shard has.
    pub fn shard_games(&self) -> u64 {
        self.pairs().map(|pair| pair.games.end - pair.games.start).sum()
    }

    /// Plays until all games are done, the SPRT has a verdict, or `interrupt` is set. `pdn` is the
    /// file for the games and whether to overwrite it; if not, the games in it are not played
    /// again. `report` gets the standings after each game.
    pub fn run(
        &self,
        pdn: Option<(&Path, bool)>,
        interrupt: &AtomicBool,
        report: &mut dyn FnMut(&Standings),
    ) -> Result<Standings> {
        let ids: Vec<_> = (2..=self.engines.len()).map(|engines| self.id(engines)).collect();
        let (id, mut standings) = (&ids[ids.len() - 1], Standings::default());
        for engine in &self.engines {
            standings.enter(&engine.name);
        }
        let checksums = self.engines.iter().filter(|_| pdn.is_some());
        let checksums: HashMap<_, _> = checksums
            .filter_map(|engine| Some((&*engine.name, engine.files_checksum()?)))
            .collect();
        let mut file = match pdn {
            Some((path, true)) => Some(Appender::create(path, true)?),
            Some((path, false)) => {
                Some(journal::resume(path, &self.event, &ids, &checksums, &mut standings)?)
            }
            None => None,
        };
        let (resumed, mut unsaved) = (standings.counted(), Vec::new());
        let pairs = Mutex::new(self.pairs());
        let next_pair = || pairs.lock().expect("no thread panics").next();

        std::thread::scope(|scope| {
            // Leaving this scope in any way drops `_keep_playing`, which cancels the games in
            // progress.
            let (_keep_playing, cancelled) = bounded::<()>(0);
            let (finished, records) = bounded(self.concurrency);
            for _ in 0..self.concurrency {
                let (finished, cancelled) = (finished.clone(), cancelled.clone());
                let (ids, resumed, next_pair) = (&ids, &resumed, &next_pair);
                let work = move || {
                    let is_wanted =
                        |pair: &Pair, number| !self.is_played(pair, number % 2, ids, resumed);
                    if let Err(error) = self.work(id, next_pair, &is_wanted, &cancelled, &finished)
                    {
                        let _ = finished.send(Err(error));
                    }
                };
                let spawned = std::thread::Builder::new().spawn_scoped(scope, work);
                spawned.map_err(|error| anyhow!("cannot start a thread: {error}"))?;
            }
            drop(finished);

            let is_decided = |standings: &Standings| {
                self.sprt.and_then(|sprt| sprt.verdict(standings.first_pairing().pairs))
            };
            while is_decided(&standings).is_none() && !interrupt.load(Relaxed) {
                report(&standings);
                let record: Result<Record> = match records.recv_timeout(INTERRUPT_POLL) {
                    Ok(record) => record,
                    Err(RecvTimeoutError::Timeout) => continue,
                    Err(RecvTimeoutError::Disconnected) => break,
                };
                let played = record.as_ref().ok().and_then(GameResult::of);
                // Ctrl-C may kill an engine before our own flag is set. Wait a moment, so that this
                // is not recorded as a forfeit.
                if played.as_ref().is_none_or(|played| played.is_forfeit) {
                    std::thread::sleep(INTERRUPT_POLL);
                    if interrupt.load(Relaxed) {
                        break;
                    }
                }
                let mut record = record?;
                standings.add(&played.expect("our own record is whole"));
                let Some(file) = &mut file else { continue };
                for (side, tag) in ["White", "Black"].into_iter().zip(FILES_TAGS) {
                    let checksum = record.tag(side).and_then(|name| checksums.get(name));
                    checksum.into_iter().for_each(|checksum| record.set_tag(tag, checksum));
                }
                unsaved.push(record);
                if !file.would_replace() || have_all_started(&standings)? {
                    unsaved.drain(..).try_for_each(|record| file.append_record(&record))?;
                }
            }
            if let Some(file) = &mut file {
                unsaved.iter().try_for_each(|record| file.append_record(record))?;
            }
            Ok(standings)
        })
    }

    /// Plays pairs on one thread until none is left. Each thread has its own process of each
    /// engine.
    fn work(
        &self,
        id: &str,
        next_pair: &dyn Fn() -> Option<Pair>,
        is_wanted: &dyn Fn(&Pair, u64) -> bool,
        cancelled: &Receiver<()>,
        finished: &Sender<Result<Record>>,
    ) -> Result<()> {
        let Self { timeout, time_margin, .. } = *self;
        let conditions =
            Conditions { variant: self.openings.variant, timeout, time_margin, cancelled };
        let mut engines: Vec<_> = self.engines.iter().map(Player::new).collect();
        while let Some(pair) = next_pair() {
            let wanted: Vec<_> =
                pair.games.clone().filter(|&number| is_wanted(&pair, number)).collect();
            let mut shared = None;
            for number in wanted {
                let opening = match shared.take() {
                    Some(opening) => opening,
                    None if self.repeats_openings => {
                        shared.insert(self.openings.game(pair.opening)?).clone()
                    }
                    None => self.openings.game(2 * pair.opening + number % 2)?,
                };
                let (first, second) = pair.engines;
                let first_is_white =
                    (number % 2 == 0) == (conditions.variant.opener() == Color::White);
                let order = if first_is_white { [first, second] } else { [second, first] };
                let players = engines.get_disjoint_mut(order).expect("two different engines");
                let Some(mut record) =
                    game::play(players, opening, conditions, &self.adjudication, &self.event)?
                else {
                    return Ok(());
                };
                record.set_tag("Round", number + 1);
                self.site.iter().for_each(|site| record.set_tag("Site", site));
                record.set_tag(MATCH_TAG, id);
                record.set_tag(SEED_TAG, self.openings.seed);
                if finished.send(Ok(record)).is_err() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}
