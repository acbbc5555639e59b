//! Listing the moves of a position, and making them. A move makes a new position, so there is
//! nothing to undo.

use super::streak::Streak;
use super::{Move, MovedPiece, Position, Ruleset, Variant, capture, quiet};
use crate::board::{Bitboard, Word};
use crate::error::{Result, refuse};

impl Position {
    /// The moves that the side to move may play.
    ///
    /// A position knows neither its variant nor its history, so the draw rules need a
    /// [`Game`](super::Game). The position has to be valid in `variant`, as it is if it comes from a
    /// game or from [`Self::from_fen`]. Otherwise the moves mean nothing.
    ///
    /// ```
    /// use damengine::{Position, Variant};
    ///
    /// fn perft(variant: Variant, position: Position, depth: u32) -> usize {
    ///     let moves = position.legal_moves(variant);
    ///     let below = |&played| perft(variant, position.play_unchecked(variant, played), depth - 1);
    ///     if depth == 1 { moves.len() } else { moves.iter().map(below).sum() }
    /// }
    ///
    /// assert_eq!(perft(Variant::NORMAL, Variant::NORMAL.start_position(), 4), 4265);
    /// ```
    pub fn legal_moves(&self, variant: Variant) -> Vec<Move> {
        variant.legal_moves(self)
    }

    /// The position after a move, or an error if the move is not legal here.
    ///
    /// ```
    /// use damengine::{Position, Variant};
    ///
    /// let position = Position::from_fen(Variant::NORMAL, "W:W28:B23,1")?;
    /// let capture = position.legal_moves(Variant::NORMAL)[0];
    /// let next = position.play(Variant::NORMAL, capture)?;
    /// assert_eq!(next.fen(Variant::NORMAL), "B:W19:B1");
    /// assert!(next.play(Variant::NORMAL, capture).is_err());
    /// # Ok::<(), damengine::Error>(())
    /// ```
    pub fn play(&self, variant: Variant, played: Move) -> Result<Self> {
        self.check_move(variant, played).map(|()| self.play_unchecked(variant, played))
    }

    /// The position after one of the [`Self::legal_moves`], without generating them again. Any
    /// other move gives a meaningless position.
    #[must_use]
    pub fn play_unchecked(&self, variant: Variant, played: Move) -> Self {
        variant.after(self, played)
    }

    pub(crate) fn check_move(&self, variant: Variant, played: Move) -> Result<()> {
        if !self.legal_moves(variant).contains(&played) {
            refuse!(IllegalMove, "the move is not legal in this position");
        }
        Ok(())
    }
}

impl<W: Word> Position<W> {
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn has_move<R: Ruleset<Word = W>>(&self, rules: R) -> bool {
        quiet::exists(rules, self) || capture::exists(rules, self)
    }

    /// The position after a legal move. A capture may end on its own starting square, or on the
    /// square of a piece that it took.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn after<R: Ruleset<Word = W>>(&self, rules: R, played: Move<W>) -> Self {
        let (from, to) = (played.from.bit(), played.to.bit());
        let zone = rules.promotion_zone(self.turn);
        let is_king = (self.kings & from).any()
            || rules.table().crowns_in_passing && passes_through::<R>(zone, played);
        let crowned = to.only_if(is_king) | to & zone;
        let mut next = Self {
            own: self.enemy ^ played.captured,
            enemy: (self.own ^ from) | to,
            kings: self.kings & !(from | played.captured) | crowned,
            turn: !self.turn,
            moved: MovedPiece::NONE,
            streaks: [Streak::NONE; 2],
        };
        if R::RULES.limits_streaks {
            next.streaks = streaks_after(self, played, &next);
        }
        if (self.own & rules.hill()).any() && !self.is_mid_turn() {
            let again = Self { moved: MovedPiece::on(played.to), ..next.passed() };
            if again.enemy.any() && again.has_move(rules) {
                return again;
            }
        }
        next
    }
}

/// Whether a man's capture touches the last row. To take a piece next to that row, it has to start
/// or land there.
#[inline(always)]
fn passes_through<R: Ruleset>(last_row: Bitboard<R::Word>, played: Move<R::Word>) -> bool {
    (R::RULES.board.neighbours(played.captured) & last_row).any()
}

/// The king streaks of `after`, which is the position that `played` leads to from `before`.
#[inline(always)]
fn streaks_after<W: Word>(
    before: &Position<W>,
    played: Move<W>,
    after: &Position<W>,
) -> [Streak; 2] {
    let [mover, waiter] = before.streaks;
    let has_men = |side: Bitboard<W>| (side & !after.kings).any();
    let extends =
        !played.is_capture() && before.kings.contains(played.from) && has_men(after.enemy);
    let lasts = after.own.contains(waiter.king()) && has_men(after.own);
    [
        if lasts { waiter } else { Streak::NONE },
        if extends { mover.after(played) } else { Streak::NONE },
    ]
}
