//! What a rule does to a game: many games of the engine against itself.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::{Color, Game, Info, Limits, Options, Rating, Searcher};
use anyhow::Result;
use rand::Rng;
use rand::seq::IndexedRandom;

use super::games::{Competitor, half_points, in_parallel, play_out};
use super::measures::{MEASURES, Measure, Source, lead_changes};
use super::{Advance, Ratio};
use crate::arena::Openings;
use crate::work::{Random, random_stream};

/// Random openings would hide what the first move is worth. So games differ by a choice, in their
/// first plies, among the moves that the player itself rates about as highly as its best.
const VARIED_PLIES: usize = 20;
const VARIED_LINES: usize = 4;
/// In men, with room for rounding.
const VARIED_MARGIN: f64 = 0.101;

pub struct Measured {
    /// One for each of [`MEASURES`].
    pub ratios: Vec<Ratio>,
    /// How many of the games differ from all those before them.
    pub distinct: usize,
}

/// The pairs of games against each weaker player, for so many games between equals.
fn duel_pairs(games: u64) -> u64 {
    games.div_ceil(6)
}

/// How often [`run`] advances.
pub fn steps(games: u64) -> u64 {
    games + 2 * duel_pairs(games)
}

/// Plays `games` games by the rules in `options`, at `nodes` a move.
pub fn run(options: &Options, nodes: u64, games: u64, advance: Advance) -> Result<Measured> {
    let (mut ratios, mut seen) = (vec![Ratio::default(); MEASURES.len()], HashSet::new());
    let play = |number| {
        let (game, scores) = between_equals(options, nodes, number)?;
        let mut hasher = DefaultHasher::new();
        game.history().for_each(|(_, played)| played.hash(&mut hasher));
        let value = |measure: &Measure| match measure.source {
            Source::Moves(of) => of(&game),
            Source::LeadChanges => (lead_changes(&scores), 1.0),
            Source::Shallower | Source::Basic => (0.0, 0.0),
        };
        Ok((hasher.finish(), MEASURES.iter().map(value).collect::<Vec<_>>()))
    };
    in_parallel(games, advance, play, |(identity, values)| {
        seen.insert(identity);
        ratios.iter_mut().zip(values).for_each(|(ratio, (amount, base))| ratio.add(amount, base));
    })?;

    let mut basic = options.clone();
    basic.rating = Some(Rating::Basic);
    for (measure, ratio) in MEASURES.iter().zip(&mut ratios) {
        let other = match measure.source {
            Source::Shallower => (options, nodes.div_ceil(4)),
            Source::Basic => (&basic, nodes),
            _ => continue,
        };
        *ratio = duel([(options, nodes), other], duel_pairs(games), advance)?;
    }
    Ok(Measured { ratios, distinct: seen.len() })
}

/// The first player's share of the points, from level openings with both colours.
pub(super) fn duel(players: [(&Options, u64); 2], pairs: u64, advance: Advance) -> Result<Ratio> {
    let (openings, mut points) =
        (Openings::own(players[0].0.variant, players[0].0.seed), Ratio::default());
    let play = |number| {
        let start = openings.game(number)?;
        let player =
            |place: usize| Competitor::new(players[place].0, Limits::new().nodes(players[place].1));
        let first = half_points(&player(0)?.against(player(1)?, &start)?, start.turn());
        Ok(first + half_points(&player(1)?.against(player(0)?, &start)?, !start.turn()))
    };
    in_parallel(pairs, advance, play, |halves| points.add(halves as f64 / 2.0, 2.0))?;
    Ok(points)
}

/// A game, and White's score at each move.
fn between_equals(options: &Options, nodes: u64, number: u64) -> Result<(Game, Vec<f64>)> {
    let (mut random, mut scores) = (random_stream(options.seed, number), Vec::new());
    let mut player = Competitor::new(options, Limits::new().nodes(nodes))?;
    player.searcher.options.seed = random.next_u64();
    let game = play_out(Game::new(options.variant), |game| {
        let line = match game.history().len() < VARIED_PLIES {
            true => good_line(&mut player.searcher, game, nodes, &mut random)?,
            false => player.best_line(game)?,
        };
        // A forced move is not searched as deep.
        if game.legal_moves().len() > 1 {
            scores.push(if game.turn() == Color::White { line.score } else { -line.score }.men());
        }
        Ok(line.pv[0])
    })?;
    Ok((game, scores))
}

fn good_line(
    searcher: &mut Searcher,
    game: &Game,
    nodes: u64,
    random: &mut Random,
) -> Result<Info> {
    searcher.options.multi_pv = VARIED_LINES;
    let mut lines = searcher
        .search(game, Limits::new().nodes(nodes.saturating_mul(VARIED_LINES as u64)))?
        .lines;
    searcher.options.multi_pv = 1;
    let least = lines[0].score.men() - VARIED_MARGIN;
    lines.retain(|line| line.score.men() >= least);
    Ok(lines.choose(random).expect("the best line is good enough").clone())
}
