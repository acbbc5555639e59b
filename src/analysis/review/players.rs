//! Summing up each player.

use std::collections::HashMap;

use serde::Serialize;

use super::reviewed_move::ReviewedMove;
use crate::analysis::wording::{player_name, round};
use crate::board::Color;
use crate::pdn::Record;

/// A move that costs this share of the game's point has an accuracy of zero.
const COST_OF_NO_ACCURACY: f64 = 0.25;
/// With less than this share in reach, every move costs next to nothing, however bad it is. Counting
/// such moves would give the best accuracy to whoever loses soonest and plays on longest.
const MIN_AT_STAKE: f64 = 0.05;

/// How one player has done in one game or in several.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Player {
    /// `White` or `Black` if the tags give no name.
    pub name: String,
    /// The games that are counted here.
    pub games: u64,
    /// The player's own moves.
    pub moves: u64,
    /// The moves that are marked `?`.
    pub mistakes: u64,
    /// The moves that are marked `??`.
    pub blunders: u64,
    /// In percent, as a mean over the moves that offered a choice while the game was not yet lost.
    /// `None` if none did.
    pub accuracy: Option<f64>,
    #[serde(skip)]
    choices: u64,
    #[serde(skip)]
    accuracy_sum: f64,
}

impl Player {
    pub(super) fn of(record: &Record, side: Color, moves: &[ReviewedMove]) -> Self {
        let mut player =
            Self { name: player_name(record, side).into(), games: 1, ..Self::default() };
        for reviewed in moves.iter().filter(|reviewed| reviewed.side == side) {
            let mark = reviewed.advice.as_ref().map(|advice| advice.mark);
            player.moves += 1;
            player.mistakes += u64::from(mark == Some("?"));
            player.blunders += u64::from(mark == Some("??"));
            let kept = reviewed.assessment.points(side);
            if let Some(cost) = reviewed.cost.filter(|cost| kept + cost >= MIN_AT_STAKE) {
                player.add_choices(1, (1.0 - cost / COST_OF_NO_ACCURACY).max(0.0));
            }
        }
        player
    }

    fn add_choices(&mut self, choices: u64, accuracy_sum: f64) {
        self.choices += choices;
        self.accuracy_sum += accuracy_sum;
        self.accuracy =
            (self.choices > 0).then(|| round(100.0 * self.accuracy_sum / self.choices as f64, 1));
    }
}

/// Sums up players by name over many games.
#[derive(Clone, Debug, Default)]
pub struct PlayerTotals {
    players: Vec<Player>,
    indices: HashMap<String, usize>,
}

impl PlayerTotals {
    /// Counts a player's part of one review.
    pub fn add(&mut self, new: &Player) {
        let index = *self.indices.entry(new.name.clone()).or_insert(self.players.len());
        let Some(player) = self.players.get_mut(index) else {
            return self.players.push(new.clone());
        };
        player.games += new.games;
        player.moves += new.moves;
        player.mistakes += new.mistakes;
        player.blunders += new.blunders;
        player.add_choices(new.choices, new.accuracy_sum);
    }

    /// In the order in which they first appeared.
    pub fn players(&self) -> &[Player] {
        &self.players
    }
}
