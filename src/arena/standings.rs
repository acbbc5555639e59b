//! Adding up results, in memory that does not grow with the games.

use std::collections::{BTreeMap, HashMap};

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::elo::{EloEstimate, Pentanomial};
use super::result::GameResult;
use crate::board::Color;

/// The half points that `side` gets: 2 for a win, 1 for a draw and 0 for a loss.
pub(crate) fn half_points(winner: Option<Color>, side: Color) -> usize {
    winner.map_or(1, |winner| 2 * usize::from(winner == side))
}

/// One engine's results, against one opponent or against all.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub pairs: Pentanomial,
}

impl Tally {
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points, if there have been games.
    pub fn score(&self) -> Option<f64> {
        (self.games() > 0)
            .then(|| (self.wins as f64 + self.draws as f64 / 2.0) / self.games() as f64)
    }

    pub fn estimate(&self) -> Option<EloEstimate> {
        EloEstimate::new(self.score()?, self.pairs)
    }

    /// Adds a game. `partner` has the half points of the other game of its pair, if that has been
    /// played.
    pub(crate) fn add(&mut self, half_points: usize, partner: Option<usize>) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][half_points] += 1;
        if let Some(partner) = partner {
            self.pairs[half_points + partner] += 1;
        }
    }
}

impl Serialize for Tally {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let estimate = self.estimate();
        let mut object = serializer.serialize_struct("Tally", 7)?;
        object.serialize_field("wins", &self.wins)?;
        object.serialize_field("draws", &self.draws)?;
        object.serialize_field("losses", &self.losses)?;
        object.serialize_field("score", &self.score())?;
        object.serialize_field("elo", &estimate.map(|estimate| estimate.elo))?;
        object.serialize_field("elo-error", &estimate.and_then(|estimate| estimate.error))?;
        object.serialize_field("pentanomial", &self.pairs)?;
        object.end()
    }
}

/// One engine's totals over all its games.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct PlayerTotals {
    pub name: String,
    #[serde(flatten)]
    pub tally: Tally,
    pub forfeits: u64,
    /// The time that the engine used, as the referee measured it.
    #[serde(rename = "time")]
    pub seconds: f64,
    pub moves: u64,
}

#[derive(Debug, Default)]
pub struct Standings {
    pub players: Vec<PlayerTotals>,
    /// The results of each pairing. The key has two indices into `players`, the lower first, and
    /// the results are that player's.
    pub(super) pairings: BTreeMap<(usize, usize), Tally>,
    /// For each pair of which only one game has been counted, the first engine's half points. The
    /// key is the match's id and the pair's number.
    unpaired: HashMap<(String, u64), usize>,
    counted: GameSet,
}

/// A set of games, with one bit for each game number of each match.
#[derive(Clone, Debug, Default)]
pub(super) struct GameSet(HashMap<String, BTreeMap<u64, u64>>);

impl GameSet {
    pub(super) fn has(&self, match_id: &str, number: u64) -> bool {
        let word = self.0.get(match_id).and_then(|words| words.get(&(number / 64)));
        word.is_some_and(|word| word >> (number % 64) & 1 != 0)
    }

    pub(super) fn has_any(&self, match_id: &str) -> bool {
        self.0.contains_key(match_id)
    }

    fn insert(&mut self, match_id: &str, number: u64) {
        *self.0.entry(match_id.into()).or_default().entry(number / 64).or_default() |=
            1 << (number % 64);
    }
}

impl Standings {
    /// Returns the index of the player with this name, and adds the player if it is new.
    pub(super) fn enter(&mut self, name: &str) -> usize {
        self.players.iter().position(|player| player.name == name).unwrap_or_else(|| {
            self.players.push(PlayerTotals { name: name.into(), ..PlayerTotals::default() });
            self.players.len() - 1
        })
    }

    pub fn games(&self) -> u64 {
        self.pairings.values().map(Tally::games).sum()
    }

    /// The results of the first engine against the second.
    pub(super) fn first_pairing(&self) -> Tally {
        self.pairings.get(&(0, 1)).copied().unwrap_or_default()
    }

    /// The games that have been counted so far.
    pub(super) fn counted(&self) -> GameSet {
        self.counted.clone()
    }

    /// Counts a game unless it has been counted, and returns whether it was new.
    pub(super) fn add(&mut self, game: &GameResult) -> bool {
        if self.counted.has(&game.match_id, game.number) {
            return false;
        }
        self.counted.insert(&game.match_id, game.number);

        let mut sides = game.sides.each_ref().map(|side| (self.enter(&side.name), side));
        sides.sort_by_key(|&(index, _)| index);
        let [(first, first_side), (second, _)] = sides;
        let first_points = half_points(game.winner, first_side.color);
        let pair = (game.match_id.clone(), game.number / 2);
        let partner = self.unpaired.remove(&pair);
        if partner.is_none() {
            self.unpaired.insert(pair, first_points);
        }
        self.pairings.entry((first, second)).or_default().add(first_points, partner);
        for ((index, side), partner) in
            sides.into_iter().zip([partner, partner.map(|points| 2 - points)])
        {
            let player = &mut self.players[index];
            let points = half_points(game.winner, side.color);
            player.tally.add(points, partner);
            player.forfeits += u64::from(game.is_forfeit && points == 0);
            player.seconds += side.seconds;
            player.moves += side.moves;
        }
        true
    }
}
