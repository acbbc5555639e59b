//! How long each player takes to finish an ending that is known to be won.

use rand::RngExt;

use super::Ratio;
use super::games::{Player, Transcript, in_parallel};
use super::tournament::{PLAYERS, Plan};
use crate::board::{Bitboard, Color};
use crate::error::Result;
use crate::eval::Score;
use crate::rules::{Game, Position};
use crate::search::{Algorithm, Limits};
use crate::work::random_stream;

/// An ending is used if a search of this many nodes proves a win that takes at least this long.
const PROOF_NODES: u64 = 500_000;
const SHORTEST_WIN: u32 = 15;
const MOST_ATTEMPTS: usize = 30;
/// For each move of the defender, and of the engine that the ratings are compared with.
pub(crate) const ENGINE_NODES: u64 = 50_000;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Finishing {
    /// The share of the endings that were won before a draw rule ended them.
    pub(crate) won: Ratio,
    /// The plies that those took.
    pub(crate) plies: Ratio,
}

pub(crate) struct Findings {
    pub(crate) endings: u64,
    /// The length of the proofs.
    pub(crate) proved_plies: Ratio,
    /// One for each of [`PLAYERS`], and then one for the full search with the net.
    pub(crate) players: [Finishing; 6],
}

/// Tries `count` times to find an ending, and lets every player attack in it.
pub(crate) fn run(plan: &Plan, count: u64) -> Result<Findings> {
    let mut findings =
        Findings { endings: 0, proved_plies: Ratio::default(), players: Default::default() };
    let play = |number| {
        let Some((start, proved)) = won_ending(plan, number)? else { return Ok(None) };
        let attackers = PLAYERS.iter().map(|&rating| plan.player(rating, plan.depth));
        let finish = |attacker: Result<Player>| {
            let game = Transcript::between(
                start.clone(),
                &mut attacker?,
                &mut engine(plan, ENGINE_NODES)?,
            );
            Ok((game.winner == Some(start.turn()), game.moves.len()))
        };
        let results: Vec<_> =
            attackers.chain([engine(plan, ENGINE_NODES)]).map(finish).collect::<Result<_>>()?;
        Ok(Some((proved, results)))
    };
    in_parallel(count, plan.advance, play, |played| {
        let Some((proved, results)) = played else { return };
        findings.endings += 1;
        findings.proved_plies.add(proved.into(), 1.0);
        for (player, (has_won, plies)) in findings.players.iter_mut().zip(results) {
            player.won.add(has_won.into(), 1.0);
            player.plies.add(plies as f64, has_won.into());
        }
    })?;
    Ok(findings)
}

fn engine(plan: &Plan, nodes: u64) -> Result<Player> {
    let mut player = plan.player(None, plan.depth)?;
    (player.settings.algorithm, player.limits) = (Algorithm::Full, Limits::new().nodes(nodes));
    Ok(player)
}

/// Two or three kings to move against one, and the plies of the proof.
fn won_ending(plan: &Plan, number: u64) -> Result<Option<(Game, u32)>> {
    let (variant, mut random) = (plan.params.variant, random_stream(plan.params.seed, number));
    let mut prover = engine(plan, PROOF_NODES)?;
    Ok((0..MOST_ATTEMPTS).find_map(|_| {
        let mut any_square =
            || variant.board().square(random.random_range(0..variant.board().square_count()));
        let (lone, attackers) =
            (any_square().bit(), (0..2 + number % 2).map(|_| any_square()).collect::<Bitboard>());
        let game = Game::starting_from(
            variant,
            Position::new(attackers & !lone, lone, attackers | lone, Color::White),
        );
        let score = prover.searcher.best_line(&game, &prover.settings, prover.limits).score;
        Some((
            game,
            score.plies_to_end().filter(|&plies| score > Score::DRAW && plies >= SHORTEST_WIN)?,
        ))
    }))
}
