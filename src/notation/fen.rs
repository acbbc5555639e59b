//! FEN, the position notation of PDN: `W:W31-50:B1-20`.

use nom::character::complete::{char, multispace0, one_of};
use nom::combinator::{all_consuming, opt};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::Notation;
use super::color::{letter, split_color};
use super::squares::{in_ascii, square_token};
use crate::board::{Bitboard, Color};
use crate::error::{Error, ErrorKind, Result, quote, refuse};
use crate::rules::{Game, MovedPiece, Position, Variant};

const EXAMPLE: &str = "a FEN looks like W:W31-50,K5:B1-4";

impl Game {
    /// Starts a game from a FEN such as `W:W31-50:B1-20`.
    ///
    /// It may use ranges, `K` for kings and a1-style squares. A `?` for the side to move is White,
    /// and counters such as `:H0:F1` are passed over. The placement is checked as by
    /// [`Self::from_position`].
    pub fn from_fen(variant: Variant, fen: &str) -> std::result::Result<Self, Error> {
        Notation::standard(variant).read_fen(fen)
    }

    /// The present position as a FEN.
    pub fn fen(&self) -> String {
        Notation::standard(self.variant()).write_fen(self.position())
    }
}

impl Position {
    /// Reads a position as [`Game::from_fen`] does.
    pub fn from_fen(variant: Variant, fen: &str) -> Result<Self> {
        Game::from_fen(variant, fen).map(|game| *game.position())
    }

    /// Writes it as a FEN, with the standard square numbers of `variant`.
    pub fn fen(&self, variant: Variant) -> String {
        Notation::standard(variant).write_fen(self)
    }
}

impl Notation {
    pub(crate) fn read_fen(self, fen: &str) -> Result<Game> {
        read(self, fen).and_then(|position| Game::from_position(self.variant, position)).map_err(
            |error| error.within(format!("bad FEN {}", quote(fen))).of_kind(ErrorKind::Position),
        )
    }

    pub(crate) fn write_fen(self, position: &Position) -> String {
        let (order, push_name) = (self.number_order(), self.namer());
        let (mut text, mut squares) = (String::with_capacity(128), Vec::with_capacity(20));
        text.push(letter(position.turn));
        for color in [Color::White, Color::Black] {
            text.extend([':', letter(color)]);
            squares.extend(position.pieces(color).squares().map(|it| (order.index_of(it), it)));
            squares.sort_unstable_by_key(|&(index, _)| index);
            for (count, (_, square)) in squares.drain(..).enumerate() {
                if count > 0 {
                    text.push(',');
                }
                if position.kings.contains(square) {
                    text.push('K');
                }
                push_name(&mut text, square);
            }
        }
        for square in position.moved.piece::<u128>().squares() {
            text += ":S";
            push_name(&mut text, square);
        }
        text
    }
}

fn read(notation: Notation, fen: &str) -> Result<Position> {
    let fen = in_ascii(fen);
    let mut fields: Vec<_> = unwrapped(&fen).split(':').map(str::trim).collect();
    while fields.len() > 3 && fields.pop_if(|last| is_counter(last)).is_some() {}
    let moved = match fields.pop_if(|last| last.starts_with(['S', 's'])) {
        Some(field) => MovedPiece::on(notation.square(field[1..].trim())?),
        None => MovedPiece::NONE,
    };
    let [turn, first, second] = fields[..] else {
        refuse!(Position, "it has {} fields and not 3; {EXAMPLE}", fields.len());
    };
    let Some((turn, "")) = split_color(if turn == "?" { "W" } else { turn }) else {
        refuse!(Position, "the side to move is {}, and must be W or B", quote(turn));
    };
    let (mut sides, order) = ([None; 2], notation.number_order());
    let (mut occupied, mut kings) = (Bitboard::EMPTY, Bitboard::EMPTY);
    for field in [first, second].into_iter().filter(|field| !field.is_empty()) {
        let Some((color, list)) = split_color(field) else {
            refuse!(Position, "the list {} must start with W or B; {EXAMPLE}", quote(field));
        };
        let before = occupied;
        for item in list.split([',']) {
            // Most items are the number of one man.
            let (are_kings, squares) = match order.by_digits(item.as_bytes()) {
                Some(square) => (false, square.bit()),
                None if item.trim().is_empty() => continue,
                None => read_item(notation, item.trim())?,
            };
            if (squares & occupied).any() {
                refuse!(
                    Position,
                    "square {} is named twice",
                    notation.number((squares & occupied).first())
                );
            }
            occupied |= squares;
            kings |= squares.only_if(are_kings);
        }
        if sides[color as usize].replace(occupied ^ before).is_some() {
            refuse!(Position, "it has two lists for {color}; {EXAMPLE}");
        }
    }
    let [white, black] = sides.map(Option::unwrap_or_default);
    Ok(Position { moved, ..Position::new(white, black, kings, turn) })
}

/// Strips a final dot, and any PDN tag or quotes that the FEN was copied with.
fn unwrapped(fen: &str) -> &str {
    let is_wrapping = |c: char| c.is_whitespace() || "[]/\"“”'.".contains(c);
    let fen = fen.trim_matches(is_wrapping);
    fen.strip_prefix("FEN").unwrap_or(fen).trim_matches(is_wrapping)
}

/// lidraughts counts moves in further fields: `H0`, `F1`, and `+0+0` for Frisian kings.
fn is_counter(field: &str) -> bool {
    let count = field.strip_prefix(['H', 'F', 'h', 'f', '+']);
    field.is_empty()
        || count.is_some_and(|count| count.chars().all(|c| c.is_ascii_digit() || c == '+'))
}

/// Reads one piece or range, and returns whether it holds kings, and its squares.
pub(crate) fn read_item(notation: Notation, item: &str) -> Result<(bool, Bitboard)> {
    let Ok((_, (crown, first, last))) = item_tokens(item) else {
        refuse!(Position, "{} is not a square or a range; {EXAMPLE}", quote(item));
    };
    if crown == Some('k') && notation.square(&format!("k{first}")).is_ok() {
        refuse!(
            Position,
            "{} could be a king or a square; write K{first} or a number",
            quote(item)
        );
    }
    let first = notation.number(notation.square(first)?);
    let last =
        last.map_or(Ok(first), |last| notation.square(last).map(|to| notation.number(to)))?;
    if last < first {
        refuse!(Position, "the range {} runs backwards", quote(item));
    }
    Ok((crown.is_some(), (first..=last).filter_map(|number| notation.numbered(number)).collect()))
}

fn item_tokens(item: &str) -> IResult<&str, (Option<char>, &str, Option<&str>)> {
    let dash = delimited(multispace0, char('-'), multispace0);
    all_consuming((opt(one_of("Kk")), square_token, opt(preceded(dash, square_token)))).parse(item)
}
