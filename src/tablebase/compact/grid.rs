//! The values of a slice in memory, as a matrix with two bits for each position.

use std::ops::{BitAnd, BitOr, Not};

use rayon::prelude::*;

/// How many columns are processed at once.
pub(super) const LANES: usize = 256;

/// One bit for each of [`LANES`] columns.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(32))]
pub(super) struct Bits(pub(super) [u64; 4]);

impl Bits {
    pub(super) const NONE: Self = Self([0; 4]);

    #[inline(always)]
    pub(super) fn all_if(condition: bool) -> Self {
        Self([u64::from(condition).wrapping_neg(); 4])
    }

    #[inline(always)]
    pub(super) fn any(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] != 0
    }

    #[inline(always)]
    pub(super) fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub(super) fn set(&mut self, lane: usize) {
        self.0[lane / 64 % 4] |= 1 << (lane % 64);
    }

    #[inline(always)]
    pub(super) fn for_each(self, mut visit: impl FnMut(usize)) {
        for (word_index, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                visit(64 * word_index + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    #[inline(always)]
    fn zip(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        let (Self([a, b, c, d]), Self([e, f, g, h])) = (self, other);
        Self([join(a, e), join(b, f), join(c, g), join(d, h)])
    }
}

impl BitAnd for Bits {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for Bits {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl Not for Bits {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.zip(self, |a, _| !a)
    }
}

/// A square block of [`LANES`] by [`LANES`] bits.
pub(super) type Tile = [Bits; LANES];

/// Swaps rows and columns.
#[inline(always)]
pub(super) fn transpose(tile: &mut Tile) {
    #[inline(always)]
    fn swap_blocks<const SIZE: usize>(tile: &mut Tile) {
        let low = u64::MAX / ((1 << SIZE) + 1);
        for block in tile.chunks_exact_mut(2 * SIZE) {
            let (upper, lower) = block.split_at_mut(SIZE);
            for (a, b) in upper.iter_mut().zip(lower) {
                let moved = a.zip(*b, |a, b| (a >> SIZE ^ b) & low);
                (*a, *b) = (
                    a.zip(moved, |a, moved| a ^ moved << SIZE),
                    b.zip(moved, |b, moved| b ^ moved),
                );
            }
        }
    }
    swap_blocks::<32>(tile);
    swap_blocks::<16>(tile);
    swap_blocks::<8>(tile);
    swap_blocks::<4>(tile);
    swap_blocks::<2>(tile);
    swap_blocks::<1>(tile);
    for row in 0..64 {
        for (a, b) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
            let word = tile[64 * a + row].0[b];
            tile[64 * a + row].0[b] = std::mem::replace(&mut tile[64 * b + row].0[a], word);
        }
    }
}

/// The values of [`LANES`] positions for the side to move. A position with neither bit set is a
/// draw or not yet known. Both bits mark a gap, which is not a position because two pieces would
/// share a square.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Cell {
    pub(super) won: Bits,
    pub(super) lost: Bits,
}

impl Cell {
    #[inline(always)]
    pub(super) fn add(&mut self, known: Self) {
        (self.won, self.lost) = (self.won | known.won, self.lost | known.lost);
    }

    #[inline(always)]
    pub(super) fn gaps(self) -> Bits {
        self.won & self.lost
    }
}

/// A group of [`LANES`] columns, with one cell for each row.
pub(super) type Strip = Vec<Cell>;

#[derive(Clone, Default)]
pub(super) struct Grid {
    pub(super) strips: Vec<Strip>,
}

impl Grid {
    /// A copy that has only these rows.
    pub(super) fn only(&self, rows: &[u32]) -> Self {
        let copy = |strip: &Strip| rows.iter().map(|&row| strip[row as usize]).collect();
        Self { strips: self.strips.par_iter().map(copy).collect() }
    }

    /// The numbers of wins, draws and losses.
    pub(super) fn census(&self) -> [u64; 3] {
        let count = |kind: fn(&Cell) -> Bits| {
            let in_strip =
                |strip: &Strip| strip.iter().map(|cell| u64::from(kind(cell).count())).sum::<u64>();
            self.strips.par_iter().map(in_strip).sum()
        };
        [
            count(|cell| cell.won & !cell.lost),
            count(|cell| !(cell.won | cell.lost)),
            count(|cell| cell.lost & !cell.won),
        ]
    }
}
