//! The integers that hold a bitboard.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// `u64`, or `u128` for a board that needs more bits.
///
/// The public types use `u128`, so that they can hold any game. The generator and the search are
/// generic over the word, and convert at their entry points.
pub trait Word:
    Copy
    + Debug
    + Default
    + Hash
    + Ord
    + Send
    + Sync
    + From<bool>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + 'static
{
    const BITS: u32;
    const ZERO: Self;
    const ONE: Self;

    /// The low bits of `wide`.
    fn truncated(wide: u128) -> Self;
    fn widened(self) -> u128;

    fn count_ones(self) -> u32;
    fn leading_zeros(self) -> u32;
    fn trailing_zeros(self) -> u32;
    fn reverse_bits(self) -> Self;
    fn wrapping_neg(self) -> Self;
    fn wrapping_add(self, other: Self) -> Self;
    fn wrapping_sub(self, other: Self) -> Self;
    fn wrapping_mul(self, other: Self) -> Self;
    fn rotate_left(self, bits: u32) -> Self;
    fn wrapping_shl(self, bits: u32) -> Self;
    fn wrapping_shr(self, bits: u32) -> Self;
    fn unbounded_shl(self, bits: u32) -> Self;
    fn unbounded_shr(self, bits: u32) -> Self;
}

/// Implements methods of [`Word`] by the integer's own methods of the same names.
macro_rules! inherent {
    ($($name:ident($($argument:ident: $type:ty)?) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $name(self $(, $argument: $type)?) -> $result {
            Self::$name(self $(, $argument)?)
        }
    )*};
}

macro_rules! word {
    ($type:ty) => {
        impl Word for $type {
            const BITS: u32 = <$type>::BITS;
            const ZERO: Self = 0;
            const ONE: Self = 1;

            #[inline(always)]
            fn truncated(wide: u128) -> Self {
                wide as Self
            }

            #[inline(always)]
            fn widened(self) -> u128 {
                self as u128
            }

            inherent! {
                count_ones() -> u32;
                leading_zeros() -> u32;
                trailing_zeros() -> u32;
                reverse_bits() -> Self;
                wrapping_neg() -> Self;
                wrapping_add(other: Self) -> Self;
                wrapping_sub(other: Self) -> Self;
                wrapping_mul(other: Self) -> Self;
                rotate_left(bits: u32) -> Self;
                wrapping_shl(bits: u32) -> Self;
                wrapping_shr(bits: u32) -> Self;
                unbounded_shl(bits: u32) -> Self;
                unbounded_shr(bits: u32) -> Self;
            }
        }
    };
}

word!(u64);
word!(u128);
