//! What a rule does to a game: many games of the engine against itself.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;
use damengine::{Game, Limits, Move, Options, Searcher};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::games::{Competitor, in_parallel, play_out};
use super::measures::MEASURES;
use super::{Advance, Ratio};
use crate::random::{Generator, random_stream};

/// Random openings would hide what the first move is worth. So games differ by a choice, in their
/// first plies, among the moves that the player itself rates about as highly as its best.
const VARIED_PLIES: usize = 20;
const VARIED_LINES: usize = 4;
/// In men, with room for rounding.
const VARIED_MARGIN: f64 = 0.101;

pub(crate) struct Measured {
    /// One for each of [`MEASURES`].
    pub(crate) ratios: Vec<Ratio>,
    /// How many of the games differ from all those before them.
    pub(crate) distinct: usize,
}

/// Plays `games` games by the rules in `options`, at `nodes` a move.
pub(crate) fn run(options: &Options, nodes: u64, games: u64, advance: Advance) -> Result<Measured> {
    let (mut ratios, mut seen) = (vec![Ratio::default(); MEASURES.len()], HashSet::new());
    let play = |number| {
        let mut random = random_stream(options.seed, number);
        let mut player = Competitor::new(options, Limits::new().nodes(nodes))?;
        player.searcher.options.seed = random.next_u64();
        let game = play_out(Game::new(options.variant), |game| {
            match game.history().len() < VARIED_PLIES {
                true => good_move(&mut player.searcher, game, nodes, &mut random),
                false => Ok(player.best_line(game)?.pv[0]),
            }
        })?;
        let mut hasher = DefaultHasher::new();
        game.history().for_each(|(_, played)| played.hash(&mut hasher));
        Ok((
            hasher.finish(),
            MEASURES.iter().map(|measure| (measure.of)(&game)).collect::<Vec<_>>(),
        ))
    };
    in_parallel(games, advance, play, |(identity, values)| {
        seen.insert(identity);
        ratios.iter_mut().zip(values).for_each(|(ratio, (amount, base))| ratio.add(amount, base));
    })?;
    Ok(Measured { ratios, distinct: seen.len() })
}

fn good_move(
    searcher: &mut Searcher,
    game: &Game,
    nodes: u64,
    random: &mut Generator,
) -> Result<Move> {
    searcher.options.multi_pv = VARIED_LINES;
    let mut lines = searcher
        .search(game, Limits::new().nodes(nodes.saturating_mul(VARIED_LINES as u64)))?
        .lines;
    searcher.options.multi_pv = 1;
    let least = lines[0].score.men() - VARIED_MARGIN;
    lines.retain(|line| line.score.men() >= least);
    Ok(lines.choose(random).expect("the best line is good enough").pv[0])
}
