//! Positions, and the moves that lead from one to the next.

use super::streak::Streak;
use super::{Goal, Ruleset};
use crate::board::{Bitboard, Color, Piece, Square, SquareSet, Word};

/// A move, identified by its effect on the board. Routes with the same start, end and captured
/// pieces are one move.
///
/// ```
/// use damengine::{Game, Notation, Variant};
///
/// let game = Game::from_fen(Variant::NORMAL, "W:W32:B18,28")?;
/// let (capture, notation) = (game.legal_moves()[0], Notation::standard(game.variant()));
/// assert_eq!([capture.from(), capture.to()].map(|end| notation.number(end)), [32, 12]);
/// assert!(capture.is_capture() && capture.captures().count() == 2);
/// assert!(capture.capture_set().contains(notation.square("18")?));
/// assert_eq!(game.route(capture), [notation.square("23")?, capture.to()]);
/// # Ok::<(), damengine::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move<W: Word = u128> {
    pub(crate) captured: Bitboard<W>,
    pub(crate) from: Square,
    pub(crate) to: Square,
}

impl<W: Word> Move<W> {
    #[inline(always)]
    pub(crate) const fn quiet(from: Square, to: Square) -> Self {
        Self { captured: Bitboard::EMPTY, from, to }
    }

    /// The same move in another word.
    #[inline(always)]
    pub(crate) fn cast<To: Word>(self) -> Move<To> {
        Move { captured: self.captured.cast(), from: self.from, to: self.to }
    }

    /// Where the piece stood.
    pub const fn from(self) -> Square {
        self.from
    }

    /// Where it ends, which after a capture may be where it stood.
    pub const fn to(self) -> Square {
        self.to
    }

    /// The squares of the pieces that it takes.
    pub fn captures(self) -> impl Iterator<Item = Square> {
        self.captured.squares()
    }

    /// The same squares as a set.
    pub fn capture_set(self) -> SquareSet {
        SquareSet(self.captured.cast())
    }

    /// Whether the move takes at least one piece.
    #[inline(always)]
    pub fn is_capture(self) -> bool {
        self.captured.any()
    }
}

/// The pieces and the side to move. It is small enough to copy.
///
/// ```
/// use damengine::{Color, Game, Notation, Piece, Position, Variant};
///
/// let square = |name| Notation::standard(Variant::ENGLISH).square(name).unwrap();
/// let pieces = [(square("1"), Piece::King(Color::White)), (square("9"), Piece::Man(Color::Black))];
/// let game = Game::from_position(Variant::ENGLISH, Position::from_pieces(Color::Black, pieces))?;
/// assert_eq!(game.fen(), "B:WK1:B9");
///
/// let position = game.position();
/// assert_eq!(position.piece(square("1")), Some(Piece::King(Color::White)));
/// assert_eq!(position.squares(position.turn()).count(), 1);
/// assert!(!position.is_mid_turn());
/// # Ok::<(), damengine::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position<W: Word = u128> {
    /// The pieces of the side to move.
    pub(crate) own: Bitboard<W>,
    pub(crate) enemy: Bitboard<W>,
    /// The kings of both sides.
    pub(crate) kings: Bitboard<W>,
    pub(crate) turn: Color,
    /// Between the halves of a hill turn, the piece that has moved.
    pub(crate) moved: MovedPiece,
    /// The king streak of the side to move, and then that of its opponent.
    pub(crate) streaks: [Streak; 2],
}

/// The piece that has made the first move of a hill turn: its square's bit number plus one, or zero
/// for none. One byte fits in the padding of [`Position`], so other games do not pay for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MovedPiece(u8);

impl MovedPiece {
    pub(crate) const NONE: Self = Self(0);

    #[inline(always)]
    pub(crate) const fn on(square: Square) -> Self {
        Self(square.index() as u8 + 1)
    }

    /// The piece, or the empty set.
    #[inline(always)]
    pub(crate) fn piece<W: Word>(self) -> Bitboard<W> {
        Bitboard(W::ONE << self.0.into() >> 1)
    }
}

impl Position {
    /// A position with these pieces. If a square is named twice, the later piece counts. Nothing is
    /// checked until [`Game::from_position`](super::Game::from_position).
    pub fn from_pieces(turn: Color, pieces: impl IntoIterator<Item = (Square, Piece)>) -> Self {
        let (mut sides, mut kings) = ([Bitboard::EMPTY; 2], Bitboard::EMPTY);
        for (square, piece) in pieces {
            let (Piece::Man(color) | Piece::King(color), bit) = (piece, square.bit());
            sides = sides.map(|side| side & !bit);
            sides[color as usize] |= bit;
            kings = kings & !bit | bit.only_if(piece == Piece::King(color));
        }
        Self::new(sides[0], sides[1], kings, turn)
    }

    /// The side to move.
    pub fn turn(&self) -> Color {
        self.turn
    }

    /// The piece on a square, or `None` if it is empty.
    pub fn piece(&self, square: Square) -> Option<Piece> {
        let color = if self.own.contains(square) { self.turn } else { !self.turn };
        let piece =
            if self.kings.contains(square) { Piece::King(color) } else { Piece::Man(color) };
        self.occupied().contains(square).then_some(piece)
    }

    /// The squares of one side's pieces.
    pub fn squares(&self, color: Color) -> impl Iterator<Item = Square> + use<> {
        self.pieces(color).squares()
    }

    /// The squares of one side's men.
    pub fn men(&self, color: Color) -> SquareSet {
        SquareSet(self.pieces(color) & !self.kings)
    }

    /// The squares of one side's kings.
    pub fn kings(&self, color: Color) -> SquareSet {
        SquareSet(self.pieces(color) & self.kings)
    }

    /// The squares of all pieces of both sides.
    pub fn all_pieces(&self) -> SquareSet {
        SquareSet(self.occupied())
    }
}

impl<W: Word> Position<W> {
    pub(crate) fn new(
        white: Bitboard<W>,
        black: Bitboard<W>,
        kings: Bitboard<W>,
        turn: Color,
    ) -> Self {
        let (own, enemy) = if turn == Color::White { (white, black) } else { (black, white) };
        Self { own, enemy, kings, turn, moved: MovedPiece::NONE, streaks: [Streak::NONE; 2] }
    }

    /// The same position in another word.
    #[inline(always)]
    pub(crate) fn cast<To: Word>(&self) -> Position<To> {
        let Self { own, enemy, kings, turn, moved, streaks } = *self;
        Position { own: own.cast(), enemy: enemy.cast(), kings: kings.cast(), turn, moved, streaks }
    }

    /// Whether each side has exactly one piece.
    #[inline(always)]
    pub(crate) fn is_one_against_one(&self) -> bool {
        self.occupied().len() == 2 && self.own.len() == 1
    }

    /// Whether the pieces and the side to move describe it fully, with no half-finished hill turn
    /// and no king streak.
    pub(crate) fn is_plain(&self) -> bool {
        !self.is_mid_turn() && self.streaks == [Streak::NONE; 2]
    }

    #[inline(always)]
    pub(crate) fn pieces(&self, color: Color) -> Bitboard<W> {
        if color == self.turn { self.own } else { self.enemy }
    }

    #[inline(always)]
    pub(crate) fn occupied(&self) -> Bitboard<W> {
        self.own | self.enemy
    }

    #[inline(always)]
    pub(crate) fn empty<R: Ruleset<Word = W>>(&self) -> Bitboard<W> {
        R::squares() ^ self.occupied()
    }

    /// Whether the side to move is also the side that has just moved, as under the hill rule.
    #[inline(always)]
    pub fn is_mid_turn(&self) -> bool {
        self.moved != MovedPiece::NONE
    }

    /// The pieces that may move.
    #[inline(always)]
    pub(super) fn movable<R: Ruleset<Word = W>>(&self, rules: R) -> Bitboard<W> {
        let is_over = rules.table().goal == Goal::FirstKing && self.kings.any();
        (self.own ^ self.moved.piece().only_if(R::RULES.has_zones)).only_if(!is_over)
    }

    /// The same pieces with the other side to move.
    #[inline(always)]
    pub(crate) fn passed(&self) -> Self {
        Self {
            own: self.enemy,
            enemy: self.own,
            kings: self.kings,
            turn: !self.turn,
            moved: MovedPiece::NONE,
            streaks: [self.streaks[1], self.streaks[0]],
        }
    }

    /// A 64-bit hash, which is the same in either word. Two multiplications are cheaper than keeping
    /// a Zobrist key up to date.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn key(&self) -> u64 {
        let low = |set: Bitboard<W>| set.cast::<u64>().0;
        let high = |set: Bitboard<W>| (set.0.widened() >> 64) as u64;
        // Each constant has more bits set than a side has pieces, so no factor is ever zero.
        let sides =
            fold(low(self.own) ^ 0x9e37_79b9_7f4a_7c15, low(self.enemy) ^ 0xc2b2_ae3d_27d4_eb4f);
        let kings = low(self.kings) ^ 0xd6e8_feb8_6659_fd93;
        let streaks = u64::from(u16::from_le_bytes([self.streaks[0].0, self.streaks[1].0]));
        // The widest board reaches 13 bits into the upper half of its word.
        let upper = high(self.own) | high(self.enemy) << 13 | high(self.kings) << 26;
        let state = self.turn as u64 + 2 * u64::from(self.moved.0) + (streaks << 8) + (upper << 24);
        fold(sides.wrapping_add(state), kings)
    }
}

/// Multiplies to 128 bits, and XORs the two halves of the product.
#[inline(always)]
pub(super) fn fold(a: u64, b: u64) -> u64 {
    // WebAssembly has no 128-bit multiply, so build it from four 32-bit products.
    if cfg!(target_family = "wasm") {
        let [(a_low, a_high), (b_low, b_high)] = [a, b].map(|n| (n & 0xffff_ffff, n >> 32));
        let first = a_high * b_low + ((a_low * b_low) >> 32);
        let second = a_low * b_high + (first & 0xffff_ffff);
        return a.wrapping_mul(b) ^ (a_high * b_high + (first >> 32) + (second >> 32));
    }
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}
