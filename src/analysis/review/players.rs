//! Summing up each player.

use std::collections::HashMap;

use crate::Color;
use crate::pdn::Record;
use serde_json::{Value, json};

use super::Review;
use crate::analysis::wording::{round, side_name};

/// A move that throws away this much of the point has no accuracy left.
const WHOLE_COST: f64 = 0.25;

#[derive(Clone, Default)]
pub struct Player {
    pub name: String,
    pub games: u64,
    pub moves: u64,
    pub mistakes: u64,
    pub blunders: u64,
    /// The moves that offered a choice, and the sum of their accuracies.
    choices: u64,
    accuracies: f64,
}

impl Player {
    /// `None` if no move offered a choice.
    pub fn accuracy(&self) -> Option<f64> {
        (self.choices > 0).then(|| round(100.0 * self.accuracies / self.choices as f64, 1))
    }
}

/// In the order in which they came up.
#[derive(Default)]
pub struct Players {
    pub all: Vec<Player>,
    places: HashMap<String, usize>,
}

/// The colour stands in for a name that is missing.
pub fn player_name(record: &Record, side: Color) -> &str {
    record.player(side).unwrap_or(side_name(side))
}

impl Players {
    /// White and Black of one game, even if they have the same name.
    pub fn of(record: &Record, review: &Review) -> Self {
        let player = |side| {
            let mut player =
                Player { name: player_name(record, side).into(), games: 1, ..Player::default() };
            for judged in review.moves.iter().filter(|judged| judged.side() == side) {
                let mark = judged.fault.as_ref().map(|fault| fault.mark);
                player.moves += 1;
                player.mistakes += u64::from(mark == Some("?"));
                player.blunders += u64::from(mark == Some("??"));
                player.choices += u64::from(judged.cost.is_some());
                player.accuracies +=
                    judged.cost.map_or(0.0, |cost| (1.0 - cost / WHOLE_COST).max(0.0));
            }
            player
        };
        Self { all: [Color::White, Color::Black].map(player).into(), places: HashMap::new() }
    }

    pub fn add(&mut self, more: &Self) {
        for new in &more.all {
            let place = *self.places.entry(new.name.clone()).or_insert(self.all.len());
            let Some(player) = self.all.get_mut(place) else {
                self.all.push(new.clone());
                continue;
            };
            player.games += new.games;
            player.moves += new.moves;
            player.mistakes += new.mistakes;
            player.blunders += new.blunders;
            player.choices += new.choices;
            player.accuracies += new.accuracies;
        }
    }

    pub fn json(&self) -> Value {
        let row = |player @ Player { name, games, moves, mistakes, blunders, .. }: &Player| {
            json!({
                "name": name,
                "games": games,
                "moves": moves,
                "mistakes": mistakes,
                "blunders": blunders,
                "accuracy": player.accuracy(),
            })
        };
        self.all.iter().map(row).collect()
    }
}
