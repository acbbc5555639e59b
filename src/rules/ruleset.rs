//! The ways in which the games differ. [`games`](super::games) has each game's choices.

use super::Variant;
use super::move_limit::MoveLimit;
use crate::board::{Bitboard, Board, Color, Direction, Shape, Word};

/// What wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Goal {
    /// Leaving the opponent without a move.
    LastMove,
    /// Crowning a man, or leaving the opponent without a move.
    FirstKing,
    /// Being left without a move.
    NoMove,
}

/// How players see the board and name its squares. The generator always has the same board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Naming {
    Numbers,
    /// Squares have names, as in `c3-d4`. They are numbered only in the Hub protocol.
    Letters,
    /// The board is mirrored: the near left corner is not playable.
    Mirrored,
    /// The board is mirrored, and White starts on the low numbers.
    MirroredFromWhite,
    /// White starts on the low numbers.
    FromWhite,
}

/// How far a king reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Range {
    Short,
    Flying,
}

/// Where a flying king may land behind a piece that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Landing {
    Anywhere,
    /// Anywhere, but a king whose last victim is a king stops right behind it.
    BehindLastKing,
    BehindEachVictim,
}

/// Which of several captures may be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Priority {
    FreeChoice,
    /// A king has to capture if one can. Otherwise the choice is free.
    ByKing,
    MostPieces,
    /// Most pieces, then most kings.
    MostKings,
    /// Most pieces, then by a king, then most kings, then the one that takes kings earliest.
    EarliestKings,
    /// The highest value, where a king is just under two men, and then by a king.
    HighestValue,
}

impl Priority {
    /// Whether it matters which of the victims are kings.
    pub(crate) const fn ranks_kings(self) -> bool {
        !matches!(self, Self::FreeChoice | Self::ByKing | Self::MostPieces)
    }

    /// Ranks a capture. Only those of the highest rank are legal. `kinds` is a leading 1 bit
    /// followed by one bit for each captured piece in order, which is set for a king if [the rule
    /// cares](Self::ranks_kings).
    #[inline(always)]
    pub(crate) fn rank(self, kinds: u32, is_by_king: bool) -> u64 {
        let [pieces, kings, by_king] =
            [kinds.ilog2(), kinds.count_ones() - 1, is_by_king.into()].map(u64::from);
        match self {
            Self::FreeChoice => 0,
            Self::ByKing => by_king,
            Self::MostPieces => kinds.into(),
            Self::MostKings => pieces << 8 | kings,
            Self::EarliestKings => pieces << 48 | by_king << 40 | kings << 32 | u64::from(kinds),
            Self::HighestValue => (32 * (pieces + kings) - kings) << 1 | by_king,
        }
    }
}

/// When captured pieces leave the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Removal {
    AfterMove,
    AtOnce,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rules {
    pub(crate) name: &'static str,
    pub(crate) aliases: &'static [&'static str],
    /// The number in PDN's `GameType` tag, if the game has one.
    pub(crate) game_type: Option<u32>,
    pub(crate) board: Board,
    pub(crate) naming: Naming,
    /// The rows of men at the start, and the empty rows behind them.
    pub(crate) start_rows: u32,
    pub(crate) empty_back_rows: u32,
    pub(crate) opener: Color,
    pub(crate) goal: Goal,
    pub(crate) men_move_backward: bool,
    pub(crate) men_capture_backward: bool,
    pub(crate) men_capture_kings: bool,
    /// A man that reaches the last row during a capture goes on as a king.
    pub(crate) crowns_in_passing: bool,
    pub(crate) king_moves: Range,
    pub(crate) king_captures: Range,
    pub(crate) king_landing: Landing,
    /// Whether a king may follow a jump with one in the opposite direction. It can do so only if
    /// the first victim has left the board at once.
    pub(crate) kings_turn_back: bool,
    /// Whether a king has to rest after a [`Streak`](super::streak::Streak).
    pub(crate) limits_streaks: bool,
    pub(crate) capture_directions: &'static [Direction],
    pub(crate) priority: Priority,
    pub(crate) removal: Removal,
    /// The game is drawn after this many reversible moves by each side.
    pub(crate) reversible_moves: Option<u16>,
    pub(crate) move_limits: &'static [MoveLimit],
    /// Whether the game is drawn as soon as each side has one piece.
    pub(crate) draws_one_against_one: bool,
    /// Whether the [`Ruleset`] type stores [`Zones`] that can differ from the usual ones.
    pub(crate) has_zones: bool,
}

impl Rules {
    /// How many pieces the two sides start with together.
    pub(crate) const fn start_pieces(&self) -> u32 {
        2 * self.start_rows * self.board.squares_per_row()
    }

    /// The most pieces that a side may have in a position that is set up.
    pub(crate) fn max_pieces(&self) -> u32 {
        (self.board.squares_per_row() * (self.board.rows() / 2 - 1)).max(20)
    }

    /// Whether a man can return to a square that it has left.
    pub(crate) const fn men_can_return(&self) -> bool {
        self.men_move_backward || !self.board.sideways().is_empty()
    }

    /// Whether a flying king has to land on the first square behind a victim even if it goes on.
    #[inline(always)]
    pub(crate) fn lands_short(&self) -> bool {
        self.king_landing == Landing::BehindEachVictim
    }

    /// The direction in which a king may not jump after a jump in `direction`.
    #[inline(always)]
    pub(crate) fn barred_after(&self, direction: Direction) -> Option<Direction> {
        (!self.kings_turn_back).then_some(direction.reversed())
    }
}

/// The two house rules that give some squares a special role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Zones {
    /// A man is crowned on this many of the far rows.
    pub(crate) promotion_rows: u32,
    /// A side that starts its turn with a piece on one of these squares moves two pieces.
    pub(crate) hill: Bitboard,
}

impl Zones {
    pub(crate) const NONE: Self = Self { promotion_rows: 1, hill: Bitboard::EMPTY };
}

/// A game whose rules are known at compile time. It is passed by value, so a game with house rules
/// can store them while the other games are zero-sized.
pub(crate) trait Ruleset: Copy + Send + Sync + 'static {
    /// The board of [`Self::RULES`], and its word.
    type Shape: Shape<Word = Self::Word>;
    type Word: Word;
    const RULES: Rules;

    fn new(variant: Variant) -> Self;

    /// The rules in force. Read from here whatever a house rule can change, and the rest from
    /// [`Self::RULES`].
    #[inline(always)]
    fn table(self) -> &'static Rules {
        &Self::RULES
    }

    /// The largest number of pieces for which a [`MoveLimit`] applies.
    #[inline(always)]
    fn max_limited_pieces(self) -> u32 {
        const { MoveLimit::max_pieces(Self::RULES.move_limits) }
    }

    /// The playable squares.
    #[inline(always)]
    fn squares() -> Bitboard<Self::Word> {
        Self::RULES.board.squares.cast()
    }

    /// The squares on which a man of `color` is crowned.
    #[inline(always)]
    fn promotion_zone(self, color: Color) -> Bitboard<Self::Word> {
        match color {
            Color::White => const { Self::RULES.board.home_rows(Color::Black, 1) }.cast(),
            Color::Black => const { Self::RULES.board.home_rows(Color::White, 1) }.cast(),
        }
    }

    #[inline(always)]
    fn hill(self) -> Bitboard<Self::Word> {
        Bitboard::EMPTY
    }
}
