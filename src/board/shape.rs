//! A type for each board, so that code can be compiled once for all the games on it.

use super::{Board, Word};

/// A board that is known at compile time.
pub(crate) trait Shape: Copy + Send + Sync + 'static {
    /// The narrowest word that holds it.
    type Word: Word;
    const BOARD: Board;
}

macro_rules! shapes {
    ($($name:ident = $board:ident in $word:ty;)*) => {$(
        #[derive(Clone, Copy)]
        pub(crate) struct $name;

        impl Shape for $name {
            type Word = $word;
            const BOARD: Board = Board::$board;
        }
    )*};
}

shapes! {
    Eight = EIGHT in u64;
    Ten = TEN in u64;
    TenByEight = TEN_BY_EIGHT in u64;
    Twelve = TWELVE in u128;
    Orthogonal = ORTHOGONAL in u64;
}
