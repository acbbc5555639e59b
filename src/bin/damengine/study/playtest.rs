//! What a rule does to a game: many games of the engine against itself.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use rand::Rng;
use rand::seq::IndexedRandom;

use super::games::{Player, Transcript, in_parallel};
use super::measures::MEASURES;
use super::{Advance, Ratio};
use crate::engine::Params;
use crate::error::Result;
use crate::eval::Score;
use crate::rules::{Game, Move};
use crate::search::{Limits, Settings};
use crate::work::{Random, random_stream};

/// Random openings would hide what the first move is worth. So games differ by a choice, in their
/// first plies, among the moves that the player itself rates about as highly as its best.
const VARIED_PLIES: usize = 20;
const VARIED_LINES: usize = 4;
const VARIED_MARGIN: i32 = Score::MAN / 10;

pub(crate) struct Findings {
    /// One for each of [`MEASURES`].
    pub(crate) ratios: Vec<Ratio>,
    /// How many of the games differ from all those before them.
    pub(crate) distinct: usize,
}

/// Plays `games` games by the rules in `params`, at `nodes` a move.
pub(crate) fn run(params: &Params, nodes: u64, games: u64, advance: Advance) -> Result<Findings> {
    let (mut ratios, mut seen) = (vec![Ratio::default(); MEASURES.len()], HashSet::new());
    let play = |number| {
        let mut random = random_stream(params.seed, number);
        let mut player = Player::new(params, Limits::new().nodes(nodes))?;
        player.settings.seed = random.next_u64();
        let game =
            Transcript::play(Game::new(params.variant), |game, ply| match ply < VARIED_PLIES {
                true => good_move(&mut player, game, &mut random),
                false => player.best_move(game),
            });
        let mut hasher = DefaultHasher::new();
        game.moves.iter().for_each(|(_, played)| played.hash(&mut hasher));
        Ok((
            hasher.finish(),
            MEASURES.iter().map(|measure| (measure.of)(&game)).collect::<Vec<_>>(),
        ))
    };
    in_parallel(games, advance, play, |(identity, values)| {
        seen.insert(identity);
        ratios.iter_mut().zip(values).for_each(|(ratio, (amount, base))| ratio.add(amount, base));
    })?;
    Ok(Findings { ratios, distinct: seen.len() })
}

fn good_move(player: &mut Player, game: &Game, random: &mut Random) -> Move {
    let settings = Settings { lines: VARIED_LINES, ..player.settings.clone() };
    let nodes = player.limits.nodes.map(|nodes| nodes.saturating_mul(VARIED_LINES as u64));
    let mut lines = player.searcher.best_lines(game, &settings, Limits { nodes, ..player.limits });
    let least = lines[0].score - VARIED_MARGIN;
    lines.retain(|line| line.score >= least);
    lines.choose(random).expect("the best line is good enough").pv[0]
}
