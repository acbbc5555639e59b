//! The move-count draws that depend on the material.

use std::ops::RangeInclusive;

/// The game is drawn after so many moves by each side under one condition.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MoveLimit {
    pub(super) moves: u8,
    pub(super) condition: Condition,
    /// Whether the shortest win of every such ending is known to fit within the limit.
    pub(super) outlasts_every_win: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Condition {
    /// A lone king against a few pieces. The count starts when that material arises, and runs for
    /// as long as it lasts.
    LoneKing { attackers: RangeInclusive<u32>, min_kings: u32, diagonal: Diagonal },
    /// An ending in which each side has at least `min_kings` kings. A capture or a promotion resets
    /// the count.
    SameMaterial { pieces: RangeInclusive<u32>, min_kings: u32 },
}

/// Who has to be on the long diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Diagonal {
    Ignored,
    /// The lone king has to stay on it.
    Defender,
    /// An attacker has to have been on it once. If it had to stay, stepping off would reset the
    /// count.
    Attacker,
}

impl MoveLimit {
    pub(super) const fn lone_king(
        moves: u8,
        attackers: RangeInclusive<u32>,
        min_kings: u32,
        diagonal: Diagonal,
    ) -> Self {
        let condition = Condition::LoneKing { attackers, min_kings, diagonal };
        Self { moves, condition, outlasts_every_win: false }
    }

    pub(super) const fn same_material(
        moves: u8,
        pieces: RangeInclusive<u32>,
        min_kings: u32,
    ) -> Self {
        let condition = Condition::SameMaterial { pieces, min_kings };
        Self { moves, condition, outlasts_every_win: false }
    }

    pub(super) const fn outlasting_every_win(self) -> Self {
        Self { outlasts_every_win: true, ..self }
    }

    /// The largest number of pieces for which any of these limits applies.
    pub(super) const fn max_pieces(limits: &[Self]) -> u32 {
        let [first, rest @ ..] = limits else { return 0 };
        let own = match &first.condition {
            Condition::LoneKing { attackers, .. } => *attackers.end() + 1,
            Condition::SameMaterial { pieces, .. } => *pieces.end(),
        };
        if own > Self::max_pieces(rest) { own } else { Self::max_pieces(rest) }
    }
}
