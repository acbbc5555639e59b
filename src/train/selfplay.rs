//! Plays the engine against itself to make training games, and saves them file by file.

use std::path::{Path, PathBuf};

use rand::{Rng, RngExt};
use rayon::prelude::*;

use super::games::{EXTENSION, GamesFile, ScoredGame};
use super::opening;
use crate::engine::{Adjudicator, Options, Searcher, SearcherPool};
use crate::error::{Error, Result, refuse};
use crate::eval::{Evaluation, Rating};
use crate::rules::Goal;
use crate::search::Limits;
use crate::work::{Shard, random_stream};

/// An interrupted run loses at most this many games.
const GAMES_PER_FILE: u32 = 200;

/// A game is adjudicated a draw when it has at most this many pieces, and the score has stayed
/// within [`DRAW_MEN`] for [`DRAW_MOVES`] moves.
const DRAW_PIECES: u32 = 8;
const DRAW_MEN: f64 = 0.05;
const DRAW_MOVES: u32 = 6;
/// A game is adjudicated a win after a lead of this many men for [`DECISIVE_MOVES`] moves.
const DECISIVE_MEN: f64 = 2.5;
const DECISIVE_MOVES: u32 = 2;
/// The share of games that are played on after a decisive lead, a proven win or reaching the
/// tables. Only these games show the net such endings. If drawn endings were played on and won ones
/// were not, the net would learn that all of them are drawn.
const FINISHED_SHARE: f64 = 0.125;
/// An interrupted iteration is mostly wasted, so the last one may run to this many times the node
/// limit.
const OVERRUN: u64 = 4;

/// The limits of a search that starts no new iteration after `nodes` nodes.
pub(super) fn limits(nodes: u64) -> Limits {
    Limits { enough_nodes: Some(nodes), ..Limits::new().nodes(nodes.saturating_mul(OVERRUN)) }
}

/// Fills a folder with self-play games of [`Options::variant`]. [`Options::seed`] determines the
/// games.
pub struct SelfPlay<'a> {
    options: &'a Options,
    folder: &'a Path,
    games: u64,
    nodes: u64,
    /// The share of the games to play.
    pub shard: Shard,
}

/// A summary of the games in one shard's files.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Played {
    /// The number of games.
    pub games: u64,
    /// How many of them an earlier run had played.
    pub resumed: u64,
    /// Their total number of plies.
    pub positions: u64,
    /// White's wins, Black's wins and draws.
    pub results: [u64; 3],
}

impl<'a> SelfPlay<'a> {
    /// `games` is the number for all shards together. The search for a move starts no new iteration
    /// after `nodes` nodes.
    pub fn new(options: &'a Options, folder: &'a Path, games: u64, nodes: u64) -> Self {
        Self { options, folder, games, nodes, shard: Shard::default() }
    }

    /// The numbers of this shard's games, one range for each file.
    fn files(&self) -> impl Iterator<Item = std::ops::Range<u64>> {
        self.shard.blocks(self.games, GAMES_PER_FILE)
    }

    /// How many games this shard has.
    pub fn own_games(&self) -> u64 {
        self.files().map(|games| games.end - games.start).sum()
    }

    /// Plays the games that the folder does not hold yet. It calls `advance` with the number of
    /// games as they are finished or found.
    pub fn run(&self, advance: &(dyn Fn(u64) + Sync)) -> Result<Played> {
        self.options.check(self.options.variant)?;
        let searchers = SearcherPool::new(self.options);
        std::fs::create_dir_all(self.folder)
            .map_err(|error| Error::io("create the folder", self.folder, error))?;
        let play = |number| searchers.with(|own| self.play(number, own)).inspect(|_| advance(1));

        let (mut played, recipe) = (Played::default(), self.recipe());
        for games in self.files() {
            let path = self.path(games.start);
            let mut games_file = self.resume(&path, &recipe)?;
            let wanted = (games.end - games.start) as usize;
            let resumed = games_file.games.len().min(wanted) as u64;
            advance(resumed);
            if games_file.games.len() < wanted {
                let numbers = (games.start + resumed..games.end).into_par_iter();
                games_file.games.append(&mut numbers.map(play).collect::<Result<_>>()?);
                games_file.save(&path)?;
            }
            played.resumed += resumed;
            for game in &games_file.games[..wanted] {
                played.games += 1;
                played.positions += game.scores.len() as u64;
                played.results[game.winner.map_or(2, |winner| winner as usize)] += 1;
            }
        }
        Ok(played)
    }

    /// The name includes the variant, the seed and the file's number, so that different runs and
    /// shards can share a folder.
    fn path(&self, first_game: u64) -> PathBuf {
        let variant = self.options.variant.label().replace([' ', '=', ','], "-");
        let (seed, file) = (self.options.seed, first_game / u64::from(GAMES_PER_FILE));
        self.folder.join(format!("{variant}-{seed}-{file:06}.{EXTENSION}"))
    }

    fn recipe(&self) -> String {
        let (nodes, Options { variant, algorithm, tt_size, table_pieces, .. }) =
            (self.nodes, self.options);
        let evaluation = match self.options.evaluation(*variant) {
            Evaluation::Nnue(net) => format!("net-{:08x}", net.weights().fingerprint()),
            Evaluation::Rating(Rating::Custom(terms)) => terms.to_string(),
            Evaluation::Rating(rating) => rating.to_string(),
        };
        let pieces = self.options.tables(*variant).map(|tables| tables.pieces.min(*table_pieces));
        let tables = pieces.map(|pieces| format!(" table-pieces={pieces}")).unwrap_or_default();
        format!("nodes={nodes} eval={evaluation} search={algorithm} tt-size={tt_size}{tables}")
    }

    fn resume(&self, path: &Path, recipe: &str) -> Result<GamesFile> {
        if !path.exists() {
            return Ok(GamesFile {
                variant: self.options.variant,
                recipe: recipe.into(),
                games: Vec::new(),
            });
        }
        let games_file = GamesFile::load(path)?;
        if games_file.recipe != recipe {
            refuse!(
                Mismatch,
                "{} was played with {}, and this run has {recipe}; choose another --seed or --out",
                path.display(),
                games_file.recipe
            );
        }
        Ok(games_file)
    }

    fn play(&self, number: u64, searcher: &mut Searcher) -> Result<ScoredGame> {
        let (variant, mut random) =
            (self.options.variant, random_stream(self.options.seed, number));
        searcher.options.seed = random.next_u64();
        let mut game = opening::random_start(variant, &mut random, searcher);
        let mut lenient = Adjudicator::default().draw(DRAW_MEN, DRAW_MOVES, 0);
        lenient.draw_pieces = Some(DRAW_PIECES);
        let mut strict = lenient.clone().tablebase(self.options.tablebase.clone());
        (strict.table_pieces, strict.trusts_proofs) = (Some(self.options.table_pieces), true);
        // Where the aim is to lose pieces, an evaluation's lead is too unreliable to adjudicate on.
        if variant.rules().goal != Goal::NoMove {
            strict = strict.resign(DECISIVE_MEN, DECISIVE_MOVES, 0);
        }

        let (limits, mut scores) = (limits(self.nodes), Vec::new());
        let adjudicator = if random.random_bool(FINISHED_SHARE) { &lenient } else { &strict };
        let outcome = adjudicator.play(&mut game, |game| {
            let line = searcher.search(game, limits)?.info;
            scores.push(line.score);
            Ok::<_, Error>((line.pv[0], Some(line.score.men())))
        })?;
        Ok(ScoredGame { game, scores, winner: outcome.winner })
    }
}
