//! How long each player takes to finish an ending that is known to be won.

use anyhow::Result;
use rand::RngExt;
use serde::Serialize;

use super::Ratio;
use super::games::{Competitor, in_parallel, winner};
use super::tournament::TournamentPlan;
use crate::board::{Color, Piece};
use crate::eval::Score;
use crate::notation::Notation;
use crate::rules::{Game, Position};
use crate::search::{Algorithm, Limits};
use crate::work::random_stream;

/// An ending is used if a search of this many nodes proves a win that takes at least this long.
const PROOF_NODES: u64 = 500_000;
const MIN_WIN_PLIES: u32 = 15;
const MAX_ATTEMPTS: usize = 30;
/// The nodes for each move of the defender, and of the full search that the players are compared
/// with.
const ENGINE_NODES: u64 = 50_000;

/// How well one player finishes won endings.
#[derive(Serialize)]
pub struct Finishing {
    pub name: String,
    /// The share of the endings that it won before a draw rule ended them.
    #[serde(serialize_with = "Ratio::serialize_share")]
    pub won: Ratio,
    /// The plies that those wins took.
    pub plies: Ratio,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct EndingResults {
    pub count: u64,
    /// The plies of the proved wins.
    pub proved_plies: Ratio,
    /// One for each of the plan's players, and then one for the full search with the net.
    pub players: Vec<Finishing>,
}

/// Looks for won endings, and lets every player take the stronger side in each.
pub(super) fn run(plan: &TournamentPlan) -> Result<EndingResults> {
    let names = plan.names().into_iter().chain(["full".into()]);
    let players =
        names.map(|name| Finishing { name, won: Ratio::default(), plies: Ratio::default() });
    let mut findings =
        EndingResults { count: 0, proved_plies: Ratio::default(), players: players.collect() };
    let play = |number| {
        let Some((start, proved)) = won_ending(plan, number)? else { return Ok(None) };
        let attackers = plan.players.iter().map(|&rating| plan.player(rating, plan.depth));
        let finish =
            |attacker: Result<Competitor>| attacker?.against(engine(plan, ENGINE_NODES)?, &start);
        let results: Vec<_> =
            attackers.chain([engine(plan, ENGINE_NODES)]).map(finish).collect::<Result<_>>()?;
        Ok(Some((proved, results)))
    };
    in_parallel(plan.endings, plan.advance, play, |played| {
        let Some((proved, results)) = played else { return Ok(()) };
        findings.count += 1;
        findings.proved_plies.add(proved.into(), 1.0);
        for (player, game) in findings.players.iter_mut().zip(results) {
            let has_won = winner(&game) == Some(game.start().turn());
            player.won.add(has_won.into(), 1.0);
            player.plies.add(game.history().len() as f64, has_won.into());
            plan.log.add("Won endings", [&player.name, "defender"], &game)?;
        }
        Ok(())
    })?;
    Ok(findings)
}

fn engine(plan: &TournamentPlan, nodes: u64) -> Result<Competitor> {
    let mut player = plan.player(None, plan.depth)?;
    (player.searcher.options.algorithm, player.limits) =
        (Algorithm::Full, Limits::new().nodes(nodes));
    Ok(player)
}

/// Finds a won ending of two or three kings against one. Returns it with the plies of the proved
/// win.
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
            score.plies_to_end().filter(|&plies| score > Score::DRAW && plies >= MIN_WIN_PLIES)
        {
            return Ok(Some((game, plies)));
        }
    }
    Ok(None)
}
