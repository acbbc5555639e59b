//! How long each player takes to finish an ending that is known to be won.

use crate::{Algorithm, Color, Game, Limits, Notation, Piece, Position, Score};
use anyhow::Result;
use rand::RngExt;

use super::Ratio;
use super::games::{Competitor, in_parallel, winner};
use super::tournament::TournamentPlan;
use crate::work::random_stream;

/// An ending is used if a search of this many nodes proves a win that takes at least this long.
const PROOF_NODES: u64 = 500_000;
const SHORTEST_WIN: u32 = 15;
const MAX_ATTEMPTS: usize = 30;
/// For each move of the defender, and of the engine that the ratings are compared with.
pub const ENGINE_NODES: u64 = 50_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Finishing {
    /// The share of the endings that were won before a draw rule ended them.
    pub won: Ratio,
    /// The plies that those took.
    pub plies: Ratio,
}

pub struct EndingResults {
    pub endings: u64,
    /// The length of the proofs.
    pub proved_plies: Ratio,
    /// One for each of the plan's players, and then one for the full search with the net.
    pub players: Vec<Finishing>,
}

/// Tries `count` times to find an ending, and lets every player attack in it.
pub fn run(plan: &TournamentPlan, count: u64) -> Result<EndingResults> {
    let mut findings = EndingResults {
        endings: 0,
        proved_plies: Ratio::default(),
        players: vec![Finishing::default(); plan.players.len() + 1],
    };
    let play = |number| {
        let Some((start, proved)) = won_ending(plan, number)? else { return Ok(None) };
        let attackers = plan.players.iter().map(|&rating| plan.player(rating, plan.depth));
        let finish = |attacker: Result<Competitor>| {
            let game = attacker?.against(engine(plan, ENGINE_NODES)?, &start)?;
            Ok((winner(&game) == Some(start.turn()), game.history().len()))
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

fn engine(plan: &TournamentPlan, nodes: u64) -> Result<Competitor> {
    let mut player = plan.player(None, plan.depth)?;
    (player.searcher.options.algorithm, player.limits) =
        (Algorithm::Full, Limits::new().nodes(nodes));
    Ok(player)
}

/// Two or three kings to move against one, and the plies of the proof.
fn won_ending(plan: &TournamentPlan, number: u64) -> Result<Option<(Game, u32)>> {
    let (variant, mut random) = (plan.options.variant, random_stream(plan.options.seed, number));
    let mut prover = engine(plan, PROOF_NODES)?;
    let notation = Notation::standard(variant);
    let squares: Vec<_> = (1..).map_while(|number| notation.numbered(number)).collect();
    for _ in 0..MAX_ATTEMPTS {
        let mut king = |side| {
            (squares[random.random_range(0..squares.len() as u32) as usize], Piece::King(side))
        };
        let lone = king(Color::Black);
        let kings = (0..2 + number % 2).map(|_| king(Color::White)).chain([lone]);
        let game = Game::from_position(variant, Position::from_pieces(Color::White, kings))?;
        let score = prover.best_line(&game)?.score;
        if let Some(plies) =
            score.plies_to_end().filter(|&plies| score > Score::DRAW && plies >= SHORTEST_WIN)
        {
            return Ok(Some((game, plies)));
        }
    }
    Ok(None)
}
