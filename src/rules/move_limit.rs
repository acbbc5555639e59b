//! The move-count draws that depend on the material.

use std::ops::RangeInclusive;

/// The game is drawn after so many moves by each side under one condition.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MoveLimit {
    pub(super) moves: u8,
    pub(super) condition: Condition,
    /// Whether a shortest win that comes under the condition always ends in time.
    pub(super) outlasts_every_win: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Condition {
    /// The count starts when the material arises, and only leaving it ends the count.
    LoneKing { attackers: RangeInclusive<u32>, least_kings: u32, diagonal: Diagonal },
    /// A capture or a promotion starts the count again. Each side has `least_kings`.
    SameMaterial { pieces: RangeInclusive<u32>, least_kings: u32 },
}

/// Who has to be on the long diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Diagonal {
    Ignored,
    /// The lone king, all the time.
    Defender,
    /// An attacker, once. Otherwise stepping off would start the count again.
    Attacker,
}

impl MoveLimit {
    pub(super) const fn lone_king(
        moves: u8,
        attackers: RangeInclusive<u32>,
        least_kings: u32,
        diagonal: Diagonal,
    ) -> Self {
        let condition = Condition::LoneKing { attackers, least_kings, diagonal };
        Self { moves, condition, outlasts_every_win: false }
    }

    pub(super) const fn same_material(
        moves: u8,
        pieces: RangeInclusive<u32>,
        least_kings: u32,
    ) -> Self {
        let condition = Condition::SameMaterial { pieces, least_kings };
        Self { moves, condition, outlasts_every_win: false }
    }

    pub(super) const fn outlasting_every_win(self) -> Self {
        Self { outlasts_every_win: true, ..self }
    }

    /// No limit applies with more pieces on the board.
    pub(super) const fn most_pieces(limits: &[Self]) -> u32 {
        let [first, rest @ ..] = limits else { return 0 };
        let own = match &first.condition {
            Condition::LoneKing { attackers, .. } => *attackers.end() + 1,
            Condition::SameMaterial { pieces, .. } => *pieces.end(),
        };
        if own > Self::most_pieces(rest) { own } else { Self::most_pieces(rest) }
    }
}
