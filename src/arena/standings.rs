//! Adding up results, in memory that does not grow with the games.

use std::collections::{BTreeMap, HashMap};

use super::elo::{Estimate, Pentanomial};
use super::result::GameResult;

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

    pub fn estimate(&self) -> Option<Estimate> {
        Estimate::new(self.score()?, self.pairs)
    }

    /// `partner` is the result of the other game of the pair, if that is in.
    pub fn add(&mut self, half_points: usize, partner: Option<usize>) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][half_points] += 1;
        if let Some(partner) = partner {
            self.pairs[half_points + partner] += 1;
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Entrant {
    pub name: String,
    pub tally: Tally,
    pub forfeits: u64,
    /// The time that it really used, and for how many moves.
    pub seconds: f64,
    pub moves: u64,
}

#[derive(Debug, Default)]
pub struct Standings {
    pub entrants: Vec<Entrant>,
    /// By places in `entrants`, lower first, and seen from that one's side.
    pub pairings: BTreeMap<(usize, usize), Tally>,
    /// The first engine's half points in games whose partner has not come, by match and pair.
    unpaired: HashMap<(String, u64), usize>,
    counted: GameSet,
}

/// One bit for each game, by match.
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
    /// The place of the entrant with this name, who is added if new.
    pub(super) fn enter(&mut self, name: &str) -> usize {
        self.entrants.iter().position(|entrant| entrant.name == name).unwrap_or_else(|| {
            self.entrants.push(Entrant { name: name.into(), ..Entrant::default() });
            self.entrants.len() - 1
        })
    }

    pub fn games(&self) -> u64 {
        self.pairings.values().map(Tally::games).sum()
    }

    /// The results of the first engine against the second.
    pub fn duel(&self) -> Tally {
        self.pairings.get(&(0, 1)).copied().unwrap_or_default()
    }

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
        sides.sort_by_key(|&(place, _)| place);
        let [(first, first_side), (second, _)] = sides;
        let pair = (game.match_id.clone(), game.number / 2);
        let partner = self.unpaired.remove(&pair);
        if partner.is_none() {
            self.unpaired.insert(pair, first_side.half_points);
        }
        self.pairings.entry((first, second)).or_default().add(first_side.half_points, partner);
        for ((place, side), partner) in
            sides.into_iter().zip([partner, partner.map(|points| 2 - points)])
        {
            let entrant = &mut self.entrants[place];
            entrant.tally.add(side.half_points, partner);
            entrant.forfeits += u64::from(game.is_forfeit && side.half_points == 0);
            entrant.seconds += side.seconds;
            entrant.moves += side.moves;
        }
        true
    }
}
