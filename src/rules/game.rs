//! A game in progress, for everyone who need not be fast.

use std::collections::HashSet;

use super::{DrawClocks, Goal, Move, Position, Variant, capture, quiet, with_rules};
use crate::board::Color;
use crate::error::{Error, refuse};
use crate::notation::Notation;

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The side to move has no legal move.
    NoMove,
    /// The same position has arisen three times.
    Repetition,
    /// One of the variant's limits on moves without progress was reached.
    MoveCount,
    /// A man has been crowned, which wins in `bt`.
    Promotion,
}

impl std::fmt::Display for Reason {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::NoMove => "no-move",
            Self::Repetition => "repetition",
            Self::MoveCount => "move-count",
            Self::Promotion => "promotion",
        })
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// `None` for a draw.
    pub winner: Option<Color>,
    /// The rule that ended it.
    pub reason: Reason,
}

/// A position, with as much of its history as the draw rules need.
///
/// ```
/// use damengine::{Color, Game, Variant};
///
/// let mut game = Game::from_fen(Variant::NORMAL, "W:W28:B23")?;
/// let capture = game.parse_move("28x19")?;
/// assert_eq!(game.move_text(capture), "28x19x23");
/// game.play(capture)?;
/// assert_eq!(game.outcome().unwrap().winner, Some(Color::White));
/// # Ok::<(), damengine::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    variant: Variant,
    position: Position,
    clocks: DrawClocks,
    /// The positions since the last irreversible move, oldest first, without the present one.
    earlier: Vec<Position>,
}

impl Game {
    /// The start of a game.
    pub fn new(variant: Variant) -> Self {
        Self::starting_from(variant, variant.start_position())
    }

    /// A game that starts from a position known to be valid.
    pub(crate) fn starting_from(variant: Variant, position: Position) -> Self {
        let clocks = with_rules!(variant, |rules| DrawClocks::start(rules, &position));
        Self { variant, position, clocks, earlier: Vec::new() }
    }

    /// A game that starts from a position that came from outside.
    pub(crate) fn set_up(variant: Variant, position: Position) -> Result<Self, Error> {
        const MOST_PIECES: u32 = 20;
        for color in [Color::White, Color::Black] {
            let pieces = position.pieces(color);
            if pieces.len() > MOST_PIECES {
                refuse!("{color} has {} pieces, and the most is {MOST_PIECES}", pieces.len());
            }
            let uncrowned = pieces & !position.kings & variant.promotion_zone(color);
            if uncrowned.any() {
                let number = Notation::standard(variant).number(uncrowned.first());
                refuse!("a {color} man on {number} would have been crowned; make it a king");
            }
        }
        if position.is_mid_turn() {
            if variant.house.hill.is_empty() {
                refuse!("there is a spent piece only under the hill rule");
            }
            if (position.spent.piece() & position.own).is_empty() {
                refuse!("the spent piece must be one of {}'s", position.turn);
            }
            if position.enemy.is_empty() || variant.legal_moves(&position).is_empty() {
                refuse!("the second half of this turn would have been skipped");
            }
        }
        Ok(Self::starting_from(variant, position))
    }

    /// The game being played.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// The side to move.
    pub fn turn(&self) -> Color {
        self.position.turn
    }

    /// The moves that the side to move may play. A draw does not empty the list, because programs
    /// differ on the draw rules.
    pub fn legal_moves(&self) -> Vec<Move> {
        self.variant.legal_moves(&self.position)
    }

    /// Plays a move, or refuses one that is not legal here.
    pub fn play(&mut self, played: Move) -> Result<(), Error> {
        if !self.legal_moves().contains(&played) {
            refuse!("the move is not legal in this position");
        }
        self.play_legal(played);
        Ok(())
    }

    /// Whether this move, which captures nothing, is legal.
    pub(crate) fn allows_step(&self, step: Move) -> bool {
        with_rules!(self.variant, |rules| quiet::allows(rules, &self.position, step)
            && !capture::exists(rules, &self.position))
    }

    pub(crate) fn play_legal(&mut self, played: Move) {
        let before = self.position;
        with_rules!(self.variant, |rules| {
            self.position = before.after(rules, played);
            self.clocks = self.clocks.after(rules, &before, &self.position);
        });
        if self.clocks.reversible == 0 {
            self.earlier.clear();
        } else {
            self.earlier.push(before);
        }
    }

    /// The game after a legal move.
    pub(crate) fn after(&self, played: Move) -> Self {
        let mut next = self.clone();
        next.play_legal(played);
        next
    }

    /// The result by the variant's full rules, or `None` while the game goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = &self.position;
        let can_move = with_rules!(self.variant, |rules| position.has_move(rules));
        let (goal, turn) = (self.variant.rules().goal, position.turn);
        if goal == Goal::FirstKing && position.kings.any() {
            // Only a position that was set up can give the side to move a king.
            let winner = if (position.kings & position.enemy).any() { !turn } else { turn };
            Some(Outcome { winner: Some(winner), reason: Reason::Promotion })
        } else if !can_move {
            let winner = if goal == Goal::NoMove { turn } else { !turn };
            Some(Outcome { winner: Some(winner), reason: Reason::NoMove })
        } else if self.earlier.iter().filter(|earlier| *earlier == position).count() >= 2 {
            Some(Outcome { winner: None, reason: Reason::Repetition })
        } else {
            self.is_out_of_moves().then_some(Outcome { winner: None, reason: Reason::MoveCount })
        }
    }

    pub(crate) fn is_out_of_moves(&self) -> bool {
        with_rules!(self.variant, |rules| self.clocks.have_run_out(rules))
    }

    /// Whether a referee should call a draw. Some games have no rule that ends a walk of kings.
    pub(crate) fn is_aimless(&self) -> bool {
        const MOST_REVERSIBLE_MOVES: u16 = 50;
        self.clocks.reversible >= 2 * MOST_REVERSIBLE_MOVES
    }

    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    /// A shortest win of at most this many plies beats every move count.
    pub(crate) fn longest_safe_win(&self) -> u16 {
        with_rules!(self.variant, |rules| self.clocks.longest_safe_win(rules))
    }

    /// The positions that draw the game if they arise once more.
    pub(crate) fn repeated_positions(&self) -> Vec<Position> {
        let mut seen = HashSet::new();
        let all = self.earlier.iter().chain([&self.position]);
        all.filter(|&position| !seen.insert(position)).copied().collect()
    }

    pub(crate) fn clocks(&self) -> DrawClocks {
        self.clocks
    }

    pub(crate) fn earlier_positions(&self) -> &[Position] {
        &self.earlier
    }
}
