//! What `playtest` measures in each game.

use super::games::{half_points, winner};
use crate::board::{Color, Piece, Square};
use crate::rules::{Game, Position, Variant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Share,
    Count,
}

pub struct Measure {
    pub(super) key: &'static str,
    pub title: &'static str,
    pub unit: Unit,
    pub(super) source: Source,
}

#[derive(Clone, Copy)]
pub(super) enum Source {
    /// A function of the moves, which returns what the game adds to the numerator and the
    /// denominator.
    Moves(fn(&Game) -> (f64, f64)),
    LeadChanges,
    /// Separate games against a player with a quarter of the nodes.
    AgainstFewerNodes,
    /// Separate games against `eval=basic`.
    AgainstBasic,
}

const fn share(key: &'static str, title: &'static str, of: fn(&Game) -> (f64, f64)) -> Measure {
    Measure { key, title, unit: Unit::Share, source: Source::Moves(of) }
}

const fn count(key: &'static str, title: &'static str, of: fn(&Game) -> (f64, f64)) -> Measure {
    Measure { key, title, unit: Unit::Count, source: Source::Moves(of) }
}

pub const MEASURES: &[Measure] = &[
    share("first-player-score", "First player's score", |game| {
        (points(game, game.variant().opener()), 1.0)
    }),
    share("draws", "Draws", |game| (f64::from(winner(game).is_none()), 1.0)),
    count("plies", "Plies a game", |game| (plies(game), 1.0)),
    count("branching", "Moves to choose from", |game| (choices(game), plies(game))),
    Measure {
        key: "lead-changes",
        title: "Lead changes a game",
        unit: Unit::Count,
        source: Source::LeadChanges,
    },
    Measure {
        key: "deeper-score",
        title: "Score against a quarter of the nodes",
        unit: Unit::Share,
        source: Source::AgainstFewerNodes,
    },
    Measure {
        key: "basic-score",
        title: "Score against eval=basic",
        unit: Unit::Share,
        source: Source::AgainstBasic,
    },
    count("captures", "Captures a game", |game| (captures_of(game, 1), 1.0)),
    share("capturing-moves", "Moves that capture", |game| (captures_of(game, 1), plies(game))),
    count("multiple-captures", "Multiple captures a game", |game| (captures_of(game, 2), 1.0)),
    count("sacrifices", "Winning sacrifices a game", |game| (winning_sacrifices(game), 1.0)),
    count("promotions", "Promotions a game", |game| (promotions(game).count() as f64, 1.0)),
    share("backward-moves", "Men's steps that go back", backward_steps),
    count("back-row-plies", "Plies the back row is held", |game| (plies_held(game, 1), 1.0)),
    count("back-rows-plies", "Plies two back rows are held", |game| (plies_held(game, 2), 1.0)),
    share("first-player-hill", "First player's turns on a hill", |game| {
        turns_on_hill(game, game.variant().opener())
    }),
    share("second-player-hill", "Second player's turns on a hill", |game| {
        turns_on_hill(game, !game.variant().opener())
    }),
    share("first-king-score", "Score with the first king", |game| first_king(game, |_, _| true)),
    share("early-king-score", "Score with an early first king", |game| {
        first_king(game, |crowned, start_pieces| {
            2 * pieces(crowned).iter().sum::<usize>() >= start_pieces
        })
    }),
    share("level-king-score", "Score with it at equal pieces", |game| {
        first_king(game, |crowned, _| pieces(crowned)[0] == pieces(crowned)[1])
    }),
];

fn points(game: &Game, side: Color) -> f64 {
    half_points(game, side) as f64 / 2.0
}

fn plies(game: &Game) -> f64 {
    game.history().len() as f64
}

/// The number of legal moves, summed over all positions of the game.
pub(super) fn choices(game: &Game) -> f64 {
    game.history().map(|(position, _)| game.variant().legal_moves(&position).len()).sum::<usize>()
        as f64
}

/// How often a lead of a quarter of a man passes to the other side. The scores are White's.
pub(super) fn lead_changes(scores: &[f64]) -> f64 {
    let leaders =
        Vec::from_iter(scores.iter().filter(|men| men.abs() >= 0.25).map(|&men| men > 0.0));
    leaders.windows(2).filter(|pair| pair[0] != pair[1]).count() as f64
}

fn pieces(position: &Position) -> [usize; 2] {
    [Color::White, Color::Black].map(|side| position.squares(side).count())
}

fn is_man(position: &Position, square: Square) -> bool {
    matches!(position.piece(square), Some(Piece::Man(_)))
}

/// How many rows a square lies ahead of a side's back row.
fn rank(variant: Variant, side: Color, square: Square) -> u32 {
    let (row, _) = variant.board().coordinates(square);
    if side == Color::White { variant.rows() - 1 - row } else { row }
}

/// The number of moves that capture at least this many pieces.
fn captures_of(game: &Game, pieces: usize) -> f64 {
    game.history().filter(|(_, played)| played.captures().count() >= pieces).count() as f64
}

/// For each promotion, who made it and the position after it.
fn promotions(game: &Game) -> impl Iterator<Item = (Color, Position)> {
    game.history().filter_map(|(before, played)| {
        let after = game.variant().after(&before, played);
        (is_man(&before, played.from()) && !is_man(&after, played.to()))
            .then_some((before.turn(), after))
    })
}

/// The points of the side that got the first king. The game is left out unless `counts` accepts the
/// position after that move; it also gets the number of pieces at the start.
fn first_king(game: &Game, counts: fn(&Position, usize) -> bool) -> (f64, f64) {
    let start_pieces = pieces(&game.variant().start_position()).iter().sum();
    let first = promotions(game).next().filter(|(_, position)| counts(position, start_pieces));
    first.map_or((0.0, 0.0), |(side, _)| (points(game, side), 1.0))
}

fn backward_steps(game: &Game) -> (f64, f64) {
    let rank = |side, square| rank(game.variant(), side, square);
    let by_men = game
        .history()
        .filter(|(before, played)| !played.is_capture() && is_man(before, played.from()));
    by_men.fold((0.0, 0.0), |(back, all), (before, played)| {
        let is_back = rank(before.turn(), played.to()) < rank(before.turn(), played.from());
        (back + f64::from(is_back), all + 1.0)
    })
}

/// The plies until a side first holds fewer than half the squares of its back `rows`, or the length
/// of the game if it never does. This returns the mean of the two sides.
fn plies_held(game: &Game, rows: u32) -> f64 {
    let home = |side| game.variant().board().home_rows(side, rows);
    let held_by = |side| {
        game.history()
            .take_while(|(position, _)| {
                2 * (position.pieces(side) & home(side)).len() >= home(side).len()
            })
            .count()
    };
    (held_by(Color::White) + held_by(Color::Black)) as f64 / 2.0
}

fn turns_on_hill(game: &Game, side: Color) -> (f64, f64) {
    let hill: Vec<_> = game.variant().hill().collect();
    let starts = game
        .history()
        .filter(|(before, _)| !hill.is_empty() && before.turn() == side && !before.is_mid_turn());
    starts.fold((0.0, 0.0), |(on, all), (before, _)| {
        (on + f64::from(before.squares(side).any(|square| hill.contains(&square))), all + 1.0)
    })
}

/// Counts the exchanges in which the side that loses the first piece captures more in all. An
/// exchange goes on while pieces are captured, and also if that side makes one quiet move to offer
/// another.
fn winning_sacrifices(game: &Game) -> f64 {
    let moves: Vec<_> = game.history().collect();
    let turns = moves.chunk_by(|_, (next, _)| next.is_mid_turn());
    let taken: Vec<i32> = turns
        .map(|turn| turn.iter().map(|(_, half)| half.captures().count() as i32).sum())
        .collect();
    let takes = |turn: usize| taken.get(turn).is_some_and(|&pieces| pieces > 0);
    let (mut found, mut turn) = (0.0, 0);
    while turn < taken.len() {
        let (first, mut gain) = (turn, 0);
        let is_sacrificers_turn = |turn: usize| (turn - first) % 2 == 1;
        while takes(turn) || is_sacrificers_turn(turn) && takes(turn + 1) {
            gain += if is_sacrificers_turn(turn) { taken[turn] } else { -taken[turn] };
            turn += 1;
        }
        found += f64::from(gain > 0);
        turn += 1;
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One measure of a game that these moves bring to its end.
    fn measure(key: &str, rules: &str, fen: &str, moves: &str) -> (f64, f64) {
        let start = Game::from_fen(Variant::from_label(rules).unwrap(), fen).unwrap();
        let texts: Vec<_> = moves.split(' ').collect();
        let game = crate::study::games::play_out(start, |game| {
            Ok(game.parse_move(texts[game.history().len()])?)
        })
        .unwrap();
        let Source::Moves(of) = MEASURES.iter().find(|measure| measure.key == key).unwrap().source
        else {
            panic!("{key} needs more than the moves")
        };
        of(&game)
    }

    #[test]
    fn only_a_real_lead_can_change() {
        assert_eq!(lead_changes(&[0.1, -0.1, 0.3, 0.0, 0.4, -0.2, -0.5, 0.1, 2.0]), 2.0);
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
