//! The names of squares.

use crate::board::{Board, Color, Square};
use crate::error::{Result, quote, refuse};
use crate::rules::Variant;

/// The frame in which a Hub client sees an 8x8 board. It cannot be inferred from what it sends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Numbering {
    Standard,
    /// pydraughts 0.6.7: positions with the opener as White, moves in standard numbers.
    Pydraughts,
    /// pydraughts 0.5.7: positions with the opener as White, moves numbered along that string.
    Index,
}

impl Numbering {
    pub(crate) const NAMES: &[(&str, Self)] =
        &[("standard", Self::Standard), ("pydraughts", Self::Pydraughts), ("index", Self::Index)];
}

/// Reads and writes the squares of one game in one frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Notation {
    pub(crate) variant: Variant,
    pub(crate) numbering: Numbering,
}

impl Notation {
    pub(crate) fn standard(variant: Variant) -> Self {
        Self { variant, numbering: Numbering::Standard }
    }

    pub(super) fn board(self) -> Board {
        self.variant.board()
    }

    /// Turns the board so that the side that opens is at the bottom, or back again.
    pub(super) fn opener_view(self, square: Square) -> Square {
        match self.variant.rules().opener {
            Color::White => square,
            Color::Black => self.board().turned(square),
        }
    }

    fn numbered_view(self, square: Square) -> Square {
        if self.numbering == Numbering::Index { self.opener_view(square) } else { square }
    }

    pub(crate) fn number(self, square: Square) -> u32 {
        self.board().place(self.numbered_view(square)) + 1
    }

    pub(crate) fn numbered(self, number: u32) -> Option<Square> {
        let exists = (1..=self.board().square_count()).contains(&number);
        exists.then(|| self.numbered_view(self.board().square(number - 1)))
    }

    /// Reads a number, or a name such as `c3`, where a1 is the near left corner of the opener.
    pub(super) fn square(self, text: &str) -> Result<Square> {
        let board = self.board();
        if let Some(rank) = text.strip_prefix(|c: char| c.is_ascii_alphabetic()) {
            let column = u32::from(text.as_bytes()[0].to_ascii_lowercase() - b'a');
            let row = rank.parse().ok().and_then(|rank| board.size.checked_sub(rank));
            return match row.and_then(|row| board.square_at(row, column)) {
                Some(square) => Ok(self.opener_view(square)),
                None => refuse!("{} is not a playable square in {}", quote(text), self.variant),
            };
        }
        match text.parse().ok().and_then(|number| self.numbered(number)) {
            Some(square) => Ok(square),
            None => refuse!(
                "there is no square {}; {} has 1 to {}",
                quote(text),
                self.variant,
                board.square_count()
            ),
        }
    }
}

/// Recognises the text of one square.
pub(super) fn square_token(input: &str) -> nom::IResult<&str, &str> {
    use nom::Parser;
    use nom::character::complete::{digit1, satisfy};
    use nom::combinator::{opt, recognize};

    let file = satisfy(|c| ('a'..='j').contains(&c.to_ascii_lowercase()));
    recognize((opt(file), digit1)).parse(input)
}
