//! What `playtest` measures in each game.

use super::games::Transcript;
use crate::board::{Color, Direction};
use crate::rules::{Move, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Share,
    Count,
}

pub(crate) struct Measure {
    pub(crate) key: &'static str,
    pub(crate) title: &'static str,
    pub(crate) unit: Unit,
    /// What one game adds to the amount and to its base.
    pub(super) of: fn(&Transcript) -> (f64, f64),
}

const fn share(
    key: &'static str,
    title: &'static str,
    of: fn(&Transcript) -> (f64, f64),
) -> Measure {
    Measure { key, title, unit: Unit::Share, of }
}

const fn count(
    key: &'static str,
    title: &'static str,
    of: fn(&Transcript) -> (f64, f64),
) -> Measure {
    Measure { key, title, unit: Unit::Count, of }
}

pub(crate) const MEASURES: &[Measure] = &[
    share("first-player-score", "First player's score", |game| (game.points(game.opener()), 1.0)),
    share("draws", "Draws", |game| (f64::from(game.winner.is_none()), 1.0)),
    count("plies", "Plies a game", |game| (game.plies(), 1.0)),
    count("captures", "Captures a game", |game| (game.captures_of(1), 1.0)),
    share("capturing-moves", "Moves that capture", |game| (game.captures_of(1), game.plies())),
    count("multiple-captures", "Multiple captures a game", |game| (game.captures_of(2), 1.0)),
    count("sacrifices", "Winning sacrifices a game", |game| (game.winning_sacrifices(), 1.0)),
    count("promotions", "Promotions a game", |game| (game.promotions().count() as f64, 1.0)),
    share("backward-moves", "Men's steps that go back", Transcript::backward_steps),
    count("back-row-plies", "Plies the back row is held", |game| (game.plies_held(1), 1.0)),
    count("back-rows-plies", "Plies two back rows are held", |game| (game.plies_held(2), 1.0)),
    share("first-player-hill", "First player's turns on a hill", |game| {
        game.turns_on_hill(game.opener())
    }),
    share("second-player-hill", "Second player's turns on a hill", |game| {
        game.turns_on_hill(!game.opener())
    }),
    share("first-king-score", "Score with the first king", |game| game.first_king(|_, _| true)),
    share("early-king-score", "Score with an early first king", |game| {
        game.first_king(|crowned, start_pieces| 2 * crowned.occupied().len() >= start_pieces)
    }),
    share("level-king-score", "Score with it at equal pieces", |game| {
        game.first_king(|crowned, _| crowned.own.len() == crowned.enemy.len())
    }),
];

impl Transcript {
    fn opener(&self) -> Color {
        self.end.variant().rules().opener
    }

    fn points(&self, side: Color) -> f64 {
        self.half_points(side) as f64 / 2.0
    }

    fn plies(&self) -> f64 {
        self.moves.len() as f64
    }

    /// The moves that take at least so many pieces.
    fn captures_of(&self, pieces: u32) -> f64 {
        self.moves.iter().filter(|(_, played)| played.captured.len() >= pieces).count() as f64
    }

    /// For each promotion, who made it and the position after it.
    fn promotions(&self) -> impl Iterator<Item = (Color, &Position)> {
        let crowns = |(before, played, after): &(&Position, Move, &Position)| {
            !before.kings.contains(played.from) && after.kings.contains(played.to)
        };
        self.steps().filter(crowns).map(|(before, _, after)| (before.turn, after))
    }

    /// The points of the side that crowned first, if the position then `counts`.
    fn first_king(&self, counts: fn(&Position, u32) -> bool) -> (f64, f64) {
        let start_pieces = self.end.variant().rules().start_pieces();
        let first = self.promotions().next().filter(|(_, position)| counts(position, start_pieces));
        first.map_or((0.0, 0.0), |(side, _)| (self.points(side), 1.0))
    }

    fn backward_steps(&self) -> (f64, f64) {
        let by_men = self
            .moves
            .iter()
            .filter(|(before, played)| !played.is_capture() && !before.kings.contains(played.from));
        by_men.fold((0.0, 0.0), |(back, all), (before, played)| {
            let is_forward = Direction::forward(before.turn)
                .iter()
                .any(|&way| played.to.behind(way) == played.from);
            (back + f64::from(!is_forward), all + 1.0)
        })
    }

    /// The plies until a side first has fewer than half the squares of its back `rows`, or else the
    /// whole game; the mean of the two sides.
    fn plies_held(&self, rows: u32) -> f64 {
        let held_by = |side| {
            let home = self.end.variant().board().home_rows(side, rows);
            let holds = |(position, _): &&(Position, Move)| {
                2 * (position.pieces(side) & home).len() >= home.len()
            };
            self.moves.iter().take_while(holds).count()
        };
        (held_by(Color::White) + held_by(Color::Black)) as f64 / 2.0
    }

    fn turns_on_hill(&self, side: Color) -> (f64, f64) {
        let hill = self.end.variant().house.hill;
        let starts = self
            .moves
            .iter()
            .filter(|(before, _)| hill.any() && before.turn == side && !before.is_mid_turn());
        starts.fold((0.0, 0.0), |(on, all), (before, _)| {
            (on + f64::from((before.own & hill).any()), all + 1.0)
        })
    }

    /// Exchanges in which the side that loses the first piece takes more in all. An exchange goes on
    /// while pieces are taken, and over a further offer by that side.
    fn winning_sacrifices(&self) -> f64 {
        let turns = self.moves.chunk_by(|_, (next, _)| next.is_mid_turn());
        let taken: Vec<i32> = turns
            .map(|turn| turn.iter().map(|(_, half)| half.captured.len() as i32).sum())
            .collect();
        let takes = |turn: usize| taken.get(turn).is_some_and(|&pieces| pieces > 0);
        let (mut found, mut turn) = (0.0, 0);
        while turn < taken.len() {
            let (first, mut gain) = (turn, 0);
            let is_offerers = |turn: usize| (turn - first) % 2 == 1;
            while takes(turn) || is_offerers(turn) && takes(turn + 1) {
                gain += if is_offerers(turn) { taken[turn] } else { -taken[turn] };
                turn += 1;
            }
            found += f64::from(gain > 0);
            turn += 1;
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Game, Variant};

    /// One measure of a game that these moves bring to its end.
    fn measure(key: &str, rules: &str, fen: &str, moves: &str) -> (f64, f64) {
        let start = Game::from_fen(Variant::from_label(rules).unwrap(), fen).unwrap();
        let texts: Vec<_> = moves.split(' ').collect();
        let game = Transcript::play(start, |game, ply| game.parse_move(texts[ply]).unwrap());
        (MEASURES.iter().find(|measure| measure.key == key).unwrap().of)(&game)
    }

    #[test]
    fn a_sacrifice_counts_only_if_it_wins_more_back() {
        let shot = |key| measure(key, "normal", "W:W33,38,42,43:B22,23", "33-28 22x33 38x18");
        assert_eq!(
            [shot("sacrifices"), shot("captures"), shot("multiple-captures")],
            [(1.0, 1.0), (2.0, 1.0), (1.0, 1.0)]
        );
        assert_eq!((shot("first-player-score"), shot("capturing-moves")), ((1.0, 1.0), (2.0, 3.0)));
        assert_eq!(
            measure("sacrifices", "normal", "W:W33,38,42,43:B22", "33-28 22x33 38x29").0,
            0.0
        );
    }

    #[test]
    fn kings_steps_and_back_rows_are_followed() {
        let of = |key| {
            measure(
                key,
                "continental",
                "W:W7,46-48:B13",
                "46-41 13-19 7-1 19-14 41-46 14-19 48-43 19-23 1x29",
            )
        };
        assert_eq!(
            [of("promotions"), of("first-king-score"), of("level-king-score")],
            [(1.0, 1.0), (1.0, 1.0), (0.0, 0.0)]
        );
        assert_eq!([of("backward-moves"), of("back-row-plies")], [(2.0, 8.0), (0.5, 1.0)]);
    }

    #[test]
    fn a_hill_turn_counts_once() {
        let of = |key| measure(key, "hill=28", "W:W28,46:B11", "46-41 28-22 11-17 22x11");
        assert_eq!(
            [of("first-player-hill"), of("second-player-hill"), of("plies")],
            [(1.0, 2.0), (0.0, 1.0), (4.0, 1.0)]
        );
    }
}
