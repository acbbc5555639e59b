//! The names of squares.

use std::borrow::Cow;

use super::layout::{Layout, SquareForm};
use crate::board::{Board, Color, Square};
use crate::error::{Result, quote, refuse};
use crate::rules::Variant;
use crate::rules::ruleset::Naming;

/// How a client numbers the squares of an 8x8 board. It has to be set, because it cannot be
/// inferred from what the client sends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Numbering {
    /// The numbers of the game's own literature.
    Standard,
    /// pydraughts 0.6.7: positions as drawn, with the opener as White. Moves have standard numbers,
    /// or count from a1 in the games that have none.
    Pydraughts,
    /// pydraughts 0.5.7: the same positions, with moves numbered along that string.
    Index,
}

impl Numbering {
    /// The values of the parameter `numbering`.
    pub(crate) const NAMES: &[(&str, Self)] =
        &[("standard", Self::Standard), ("pydraughts", Self::Pydraughts), ("index", Self::Index)];
}

/// An order of the squares: the board's reading order, with rows or columns reversed.
#[derive(Clone, Copy)]
pub(crate) struct SquareOrder {
    board: Board,
    flips_rows: bool,
    flips_columns: bool,
}

impl SquareOrder {
    pub(crate) fn index_of(self, square: Square) -> u32 {
        self.flipped(self.board.index_of(square))
    }

    pub(crate) fn square(self, index: u32) -> Square {
        self.board.square(self.flipped(index))
    }

    #[inline]
    fn numbered(self, number: u32) -> Option<Square> {
        (1..=self.board.square_count()).contains(&number).then(|| self.square(number - 1))
    }

    /// The square with this number of one or two digits.
    #[inline(always)]
    pub(crate) fn by_digits(self, digits: &[u8]) -> Option<Square> {
        match *digits {
            [ones @ b'0'..=b'9'] => self.numbered((ones - b'0').into()),
            [tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => {
                self.numbered(((tens - b'0') * 10 + (ones - b'0')).into())
            }
            _ => None,
        }
    }

    /// A fast path for the most common moves, which look like `32-28` or `6x17`.
    #[inline]
    pub(crate) fn two_numbers(self, text: &str) -> Option<[Square; 2]> {
        let bytes = text.as_bytes();
        let sign = bytes.iter().position(|byte| matches!(byte, b'-' | b'x'))?;
        Some([self.by_digits(&bytes[..sign])?, self.by_digits(&bytes[sign + 1..])?])
    }

    /// The square at these coordinates, if it is played on.
    fn square_at(self, row: u32, column: u32) -> Option<Square> {
        let is_inside = row < self.board.rows() && column < self.board.columns();
        let (row, column) =
            is_inside.then(|| self.flipped_at((row, column), self.board.columns()))?;
        self.board.square_at(row, column)
    }

    /// The inverse of [`Self::square_at`].
    fn coordinates(self, square: Square) -> (u32, u32) {
        self.flipped_at(self.board.coordinates(square), self.board.columns())
    }

    /// Flips a row and a place in it, where a row has `width` places.
    fn flipped_at(self, (row, place): (u32, u32), width: u32) -> (u32, u32) {
        let flip = |flips, value, count| if flips { count - 1 - value } else { value };
        (flip(self.flips_rows, row, self.board.rows()), flip(self.flips_columns, place, width))
    }

    fn mirrored(self, rows: bool, columns: bool) -> Self {
        let (flips_rows, flips_columns) = (self.flips_rows != rows, self.flips_columns != columns);
        Self { flips_rows, flips_columns, ..self }
    }

    fn flipped(self, index: u32) -> u32 {
        if !self.flips_rows && !self.flips_columns {
            return index;
        }
        let per_row = self.board.squares_per_row();
        let (row, place) = self.flipped_at((index / per_row, index % per_row), per_row);
        row * per_row + place
    }
}

/// Reads and writes the squares, moves and positions of one game, with one way of naming the
/// squares.
///
/// ```
/// use damengine::{Color, Game, Notation, Numbering, Variant};
///
/// let (game, printed) = (Game::new(Variant::RUSSIAN), Notation::printed(Variant::RUSSIAN));
/// let step = printed.read_typed_move(&game, "c3 d4")?;
/// assert_eq!([printed.write_path(&game, step), printed.name(step.to())], ["c3-d4", "d4"]);
/// assert_eq!(printed.write_line(&game, &[step]), ["c3-d4"]);
/// assert_eq!(printed.drawn_at(4, 3), Some(step.to()));
///
/// let client = Notation::new(Variant::RUSSIAN, Numbering::Pydraughts);
/// assert_eq!((client.write_move(step), client.read_move(&game, "10-14")?), ("10-14".into(), step));
/// assert_eq!(client.numbered(client.number(step.to())), Some(step.to()));
/// let text = client.write_position(game.position());
/// assert_eq!(client.read_position(&text)?.turn(), client.shown_color(Color::White));
/// assert_eq!(client.variant(), game.variant());
/// # Ok::<(), damengine::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Notation {
    pub(crate) variant: Variant,
    pub(crate) numbering: Numbering,
    /// The layout of a diagram or a PDN file. If it is set, `numbering` is ignored.
    printed: Option<Layout>,
}

impl Notation {
    /// Numbered squares, as a Hub or DXP client counts them.
    pub fn new(variant: Variant, numbering: Numbering) -> Self {
        Self { variant, numbering, printed: None }
    }

    /// The game's own numbers, which [`Game`](crate::Game) reads and writes too.
    pub fn standard(variant: Variant) -> Self {
        Self::new(variant, Numbering::Standard)
    }

    /// The notation of books and PDN: a1-style squares in the games that use them, and otherwise
    /// the standard numbers.
    pub fn printed(variant: Variant) -> Self {
        Self::laid_out(variant, Layout::usual(variant))
    }

    pub(crate) fn laid_out(variant: Variant, layout: Layout) -> Self {
        Self { printed: Some(layout), ..Self::standard(variant) }
    }

    /// The game whose squares it names.
    pub fn variant(self) -> Variant {
        self.variant
    }

    pub(crate) fn layout(self) -> Layout {
        self.printed.unwrap_or_else(|| Layout::usual(self.variant))
    }

    pub(crate) fn board(self) -> Board {
        self.variant.board()
    }

    fn naming(self) -> Naming {
        self.variant.rules().naming
    }

    /// The reading order of the board as its players draw it, with the opener at the bottom.
    pub(crate) fn drawn_order(self) -> SquareOrder {
        let Layout { opener, is_mirrored, .. } = self.layout();
        let is_turned = opener == Color::Black;
        SquareOrder {
            board: self.board(),
            flips_rows: is_turned,
            flips_columns: is_turned != is_mirrored,
        }
    }

    /// The reading order of the board with a1 at the near left.
    fn letter_order(self) -> SquareOrder {
        let layout = self.layout();
        let has_letters = layout.form == SquareForm::Algebraic;
        let (is_far, is_right) = if has_letters { layout.corner() } else { (false, false) };
        self.drawn_order().mirrored(is_far, is_right)
    }

    pub(crate) fn number_order(self) -> SquareOrder {
        if let Some(layout) = self.printed.filter(|layout| layout.form == SquareForm::Numeric) {
            let (is_far, is_right) = layout.corner();
            return self.drawn_order().mirrored(!is_far, is_right);
        }
        let (flips_rows, flips_columns) = match (self.numbering, self.naming()) {
            (Numbering::Index, _) => return self.drawn_order(),
            (Numbering::Pydraughts, Naming::Letters) | (_, Naming::MirroredFromWhite) => {
                (true, false)
            }
            (_, Naming::Mirrored) => (false, true),
            (_, Naming::FromWhite) => (true, true),
            (_, Naming::Numbers | Naming::Letters) => (false, false),
        };
        SquareOrder { board: self.board(), flips_rows, flips_columns }
    }

    /// The number of a square, from 1. It is 0 for a square that is not on this board.
    pub fn number(self, square: Square) -> u32 {
        if self.board().squares.contains(square) {
            self.number_order().index_of(square) + 1
        } else {
            0
        }
    }

    /// The inverse of [`Self::number`].
    pub fn numbered(self, number: u32) -> Option<Square> {
        self.number_order().numbered(number)
    }

    /// The name of a square: its number, or text such as `c3`.
    pub fn name(self, square: Square) -> String {
        let mut name = String::new();
        self.namer()(&mut name, square);
        name
    }

    /// A function that appends [`Self::name`] to a text. It works the order of the squares out only once.
    #[inline]
    pub(crate) fn namer(self) -> impl Fn(&mut String, Square) {
        let has_letters = self.printed.is_some_and(|layout| layout.form != SquareForm::Numeric);
        let order = if has_letters { self.letter_order() } else { self.number_order() };
        move |text, square| match order.board.squares.contains(square) {
            false => text.push('0'),
            true if has_letters => {
                let (row, column) = order.coordinates(square);
                text.push(char::from(b'a' + column as u8));
                push_number(text, order.board.rows() - row);
            }
            true => push_number(text, order.index_of(square) + 1),
        }
    }

    /// The playable square that is drawn in this row from the top and this column from the left,
    /// when the side that opens is at the bottom.
    pub fn drawn_at(self, row: u32, column: u32) -> Option<Square> {
        self.drawn_order().square_at(row, column)
    }

    /// Reads a number, or a name such as `c3`, where a1 is the near left corner of the opener.
    pub fn square(self, text: &str) -> Result<Square> {
        let board = self.board();
        if let Some(rank) = text.strip_prefix(|c: char| c.is_ascii_alphabetic()) {
            let column = u32::from(text.as_bytes()[0].to_ascii_lowercase() - b'a');
            let row = rank.parse().ok().and_then(|rank| board.rows().checked_sub(rank));
            return match row.and_then(|row| self.letter_order().square_at(row, column)) {
                Some(square) => Ok(square),
                None => {
                    refuse!(
                        Syntax,
                        "{} is not a playable square in {}",
                        quote(text),
                        self.variant.name()
                    )
                }
            };
        }
        match text.parse().ok().and_then(|number| self.numbered(number)) {
            Some(square) => Ok(square),
            None => refuse!(
                Syntax,
                "there is no square {}; {} has 1 to {}",
                quote(text),
                self.variant.name(),
                board.square_count()
            ),
        }
    }
}

/// Appends a number. The formatting machinery would take most of the time of writing a game.
#[inline(always)]
pub(crate) fn push_number(text: &mut String, number: u32) {
    let digit = |value: u32| char::from(b'0' + (value % 10) as u8);
    match number {
        0..10 => text.push(digit(number)),
        10..100 => {
            text.push(digit(number / 10));
            text.push(digit(number));
        }
        _ => *text += &number.to_string(),
    }
}

/// The ASCII character that a typographic or Cyrillic one stands for in a move or a FEN.
pub(crate) fn ascii_twin(c: char) -> char {
    match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{ad}' => '-',
        '×' | 'х' | 'Х' => 'x',
        'а' | 'А' => 'a',
        'в' | 'В' | 'ь' => 'b',
        'с' | 'С' => 'c',
        'е' | 'Е' => 'e',
        'к' | 'К' => 'K',
        other => other,
    }
}

pub(crate) fn in_ascii(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.chars().map(ascii_twin).collect() }
}

/// Recognises the text of one square.
pub(crate) fn square_token(input: &str) -> nom::IResult<&str, &str> {
    use nom::Parser;
    use nom::character::complete::{digit1, satisfy};
    use nom::combinator::{opt, recognize};

    let file = satisfy(|c| ('a'..='l').contains(&c.to_ascii_lowercase()));
    recognize((opt(file), digit1)).parse(input)
}
