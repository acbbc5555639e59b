//! The directions in which pieces step, slide and jump.

use super::{Color, Word};

/// The bits of the leftmost column on the orthogonal board.
const LEFT_COLUMN: u128 = 0x0101_0101_0101_0101;

/// A direction on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Direction {
    /// The distance between the bits of two neighbouring squares.
    pub(super) stride: i8,
    /// Whether it runs along a row of the orthogonal board. That board has no ghost bits, so such a
    /// step needs a mask to stay in its row.
    pub(super) is_sideways: bool,
}

impl Direction {
    pub(crate) const DIAGONAL: [Self; 4] = [Self::by(-7), Self::by(-6), Self::by(6), Self::by(7)];
    /// Along a row or a column, a neighbour is the next square that is played on.
    pub(crate) const DIAGONAL_AND_STRAIGHT: [Self; 8] = {
        let [a, b, c, d] = Self::DIAGONAL;
        [Self::by(-13), a, b, Self::by(-1), Self::by(1), c, d, Self::by(13)]
    };
    pub(super) const DIAGONALLY_UP: [Self; 2] = [Self::by(-7), Self::by(-6)];

    pub(super) const UP: Self = Self::by(-8);
    pub(super) const SIDEWAYS: [Self; 2] =
        [Self { stride: -1, is_sideways: true }, Self { stride: 1, is_sideways: true }];
    pub(crate) const ORTHOGONAL: [Self; 4] =
        [Self::UP, Self::SIDEWAYS[0], Self::SIDEWAYS[1], Self::UP.reversed()];

    const fn by(stride: i8) -> Self {
        Self { stride, is_sideways: false }
    }

    /// The direction that is to `color` what this one is to White.
    #[inline(always)]
    pub(crate) const fn seen_by(self, color: Color) -> Self {
        match color {
            Color::White => self,
            Color::Black => self.reversed(),
        }
    }

    /// Whether it leads away from the row on which `color` is crowned.
    #[inline(always)]
    pub(crate) const fn is_backward_for(self, color: Color) -> bool {
        !self.is_sideways && (self.stride > 0) == matches!(color, Color::White)
    }

    #[inline(always)]
    pub(crate) const fn reversed(self) -> Self {
        Self { stride: -self.stride, ..self }
    }

    /// The bits on which a step can end. They are all bits, unless it could wrap round an edge.
    #[inline(always)]
    pub(super) fn arrivals<W: Word>(self) -> W {
        W::truncated(match (self.is_sideways, self.stride > 0) {
            (false, _) => u128::MAX,
            (true, true) => !LEFT_COLUMN,
            (true, false) => !(LEFT_COLUMN << 7),
        })
    }

    /// The bits that lie one or more steps from bit 0, as far as any line goes on a board in `W`.
    #[inline(always)]
    pub(super) fn line<W: Word>(self) -> W {
        let stride = u32::from(self.stride.unsigned_abs());
        let three_steps = W::ONE << stride | W::ONE << (2 * stride) | W::ONE << (3 * stride);
        let six_steps = three_steps | three_steps << (3 * stride);
        six_steps | six_steps.unbounded_shl(6 * stride)
    }
}
