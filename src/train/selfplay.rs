//! Playing games against ourselves, a file at a time.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rand::{Rng, RngExt};
use rayon::prelude::*;

use super::games::{Batch, EXTENSION, Record};
use super::opening;
use crate::engine::Params;
use crate::error::{Error, Result, refuse};
use crate::eval::{Evaluation, Score};
use crate::rules::Goal;
use crate::search::{Limits, Searcher, Settings};
use crate::work::{Shard, random_stream};

/// A kill loses at most this many games.
const GAMES_PER_FILE: u64 = 200;

/// An ending this small, with scores this level for this many plies, is called a draw.
const DEAD_PIECES: u32 = 8;
const DEAD_SCORE: i32 = Score::MAN / 20;
const DEAD_PLIES: u32 = 12;
/// A lead this large for this many plies is called a win.
const DECISIVE_SCORE: i32 = 5 * Score::MAN / 2;
const DECISIVE_PLIES: u32 = 4;
/// This share of the games goes on after such a lead or into the tables, to teach the finish.
const FINISHED_SHARE: f64 = 0.125;
/// An iteration that is cut off is mostly wasted, so one may take this many times the nodes.
const OVERRUN: u64 = 4;

pub(crate) struct Plan<'a> {
    pub(crate) params: &'a Params,
    pub(crate) folder: &'a Path,
    /// The games of all shards together.
    pub(crate) games: u64,
    pub(crate) nodes: u64,
    pub(crate) shard: Shard,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) games: u64,
    /// Those of them that an earlier run had played.
    pub(crate) resumed: u64,
    pub(crate) positions: u64,
    /// White's wins, Black's wins and draws.
    pub(crate) results: [u64; 3],
}

impl Plan<'_> {
    /// The numbers of this shard's games, one range for each file.
    fn files(&self) -> impl Iterator<Item = std::ops::Range<u64>> {
        self.shard.blocks(self.games, GAMES_PER_FILE)
    }

    pub(crate) fn own_games(&self) -> u64 {
        self.files().map(|games| games.end - games.start).sum()
    }

    /// Plays the games that the folder does not hold yet, and calls `advance` as they end.
    pub(crate) fn run(&self, advance: &(dyn Fn(u64) + Sync)) -> Result<Tally> {
        std::fs::create_dir_all(self.folder).map_err(|error| {
            Error::new(format!("cannot create the folder {}: {error}", self.folder.display()))
        })?;
        let settings =
            Settings { threads: 1, lines: 1, ..self.params.settings(self.params.variant) };
        let searchers = (0..rayon::current_num_threads())
            .map(|_| self.params.searcher().map(Mutex::new))
            .collect::<Result<Vec<_>>>()?;
        let recipe = self.recipe(&settings);

        let mut tally = Tally::default();
        for games in self.files() {
            let path = self.path(games.start);
            let mut batch = self.resume(&path, &recipe)?;
            let wanted = (games.end - games.start) as usize;
            let resumed = batch.records.len().min(wanted) as u64;
            advance(resumed);
            if batch.records.len() < wanted {
                batch.records.par_extend((games.start + resumed..games.end).into_par_iter().map(
                    |number| {
                        let own = &searchers[rayon::current_thread_index().unwrap_or(0)];
                        let record = self.play(
                            number,
                            &mut own.lock().expect("no thread panics"),
                            &settings,
                        );
                        advance(1);
                        record
                    },
                ));
                batch.save(&path)?;
            }
            tally.resumed += resumed;
            for record in &batch.records[..wanted] {
                tally.games += 1;
                tally.positions += record.moves.len() as u64;
                tally.results[record.winner.map_or(2, |winner| winner as usize)] += 1;
            }
        }
        Ok(tally)
    }

    /// Names differ between variants, seeds and shards, so their files can share a folder.
    fn path(&self, first_game: u64) -> PathBuf {
        let (variant, seed, file) =
            (self.params.variant, self.params.seed, first_game / GAMES_PER_FILE);
        let variant = variant.label().replace([' ', '=', ','], "-");
        self.folder.join(format!("{variant}-{seed}-{file:06}.{EXTENSION}"))
    }

    fn recipe(&self, settings: &Settings) -> String {
        let evaluation = match &settings.evaluation {
            Evaluation::Nnue(net) => format!("net-{:08x}", net.weights().fingerprint()),
            Evaluation::Rating(rating) => format!("{rating:?}"),
        };
        let (nodes, search, table) = (self.nodes, settings.algorithm, self.params.table_bits);
        let pieces =
            settings.tables.as_ref().map(|tables| tables.pieces.min(settings.most_table_pieces));
        let tables = pieces.map(|pieces| format!(" table-pieces={pieces}")).unwrap_or_default();
        format!("nodes={nodes} eval={evaluation} search={search:?} tt-size={table}{tables}")
            .to_lowercase()
    }

    fn resume(&self, path: &Path, recipe: &str) -> Result<Batch> {
        if !path.exists() {
            return Ok(Batch {
                variant: self.params.variant,
                recipe: recipe.into(),
                records: Vec::new(),
            });
        }
        let batch = Batch::load(path)?;
        if batch.recipe != recipe {
            refuse!(
                "{} was played with {}, and this run has {recipe}; choose another --seed or --out",
                path.display(),
                batch.recipe
            );
        }
        Ok(batch)
    }

    fn play(&self, number: u64, searcher: &mut Searcher, settings: &Settings) -> Record {
        let mut random = random_stream(self.params.seed, number);
        let settings = &Settings { seed: random.next_u64(), ..settings.clone() };
        searcher.clear();
        let mut game = opening::varied(self.params.variant, &mut random, searcher, settings);
        let mut record = Record { start: *game.position(), moves: Vec::new(), winner: None };
        let is_finished = random.random_bool(FINISHED_SHARE);
        // Where the aim is to lose pieces, a lead by a rating means nothing.
        let trusts_lead = !is_finished && self.params.variant.rules().goal != Goal::NoMove;
        let (mut dead_plies, mut decisive_plies, mut by_tables) = (0, 0, None);
        while dead_plies < DEAD_PLIES && !game.is_aimless() {
            if let Some(outcome) = game.outcome() {
                record.winner = outcome.winner;
                break;
            }
            let known = settings.tables_for(&game).and_then(|tables| tables.certain_winner(&game));
            by_tables = by_tables.or(known);
            let limits = if known.is_some() { Limits::new().depth(1) } else { self.limits() };
            let line = searcher.best_line(&game, settings, limits);
            record.moves.push((line.pv[0], line.score));

            let is_small = game.position().occupied().len() <= DEAD_PIECES;
            let lead = line.score.0.abs();
            dead_plies = if is_small && lead <= DEAD_SCORE { dead_plies + 1 } else { 0 };
            decisive_plies = if lead >= DECISIVE_SCORE { decisive_plies + 1 } else { 0 };
            let is_over = match known {
                Some(_) => !is_finished,
                None => line.score.is_forced() || trusts_lead && decisive_plies >= DECISIVE_PLIES,
            };
            if is_over {
                record.winner =
                    Some(if line.score > Score::DRAW { game.turn() } else { !game.turn() });
                break;
            }
            game.play_legal(line.pv[0]);
        }
        Record { winner: by_tables.unwrap_or(record.winner), ..record }
    }

    fn limits(&self) -> Limits {
        let most = Limits::new().nodes(self.nodes.saturating_mul(OVERRUN));
        Limits { enough_nodes: Some(self.nodes), ..most }
    }
}
