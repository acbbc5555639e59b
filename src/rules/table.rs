//! Each game as a row of constants. No field has a default, so a new rule forces a decision for
//! every game.

use crate::board::{Bitboard, Board, Color};

/// How far a king reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Range {
    Short,
    Flying,
}

/// Which of several captures may be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Priority {
    FreeChoice,
    MostPieces,
}

/// When captured pieces leave the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Removal {
    AfterMove,
    AtOnce,
}

/// A lone king against pieces that include a king is drawn after so many moves by each side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LoneKingLimit {
    pub(crate) most_attackers: u32,
    pub(crate) moves: u8,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub(crate) name: &'static str,
    pub(crate) aliases: &'static [&'static str],
    /// The number in PDN's `GameType` tag, if the game has one.
    pub(crate) game_type: Option<u32>,
    pub(crate) board: Board,
    pub(crate) start_rows: u32,
    pub(crate) opener: Color,
    pub(crate) men_move_backward: bool,
    pub(crate) men_capture_backward: bool,
    pub(crate) king_moves: Range,
    pub(crate) king_captures: Range,
    pub(crate) priority: Priority,
    pub(crate) removal: Removal,
    /// The game is drawn after this many reversible moves by each side.
    pub(crate) reversible_moves: u16,
    /// Fewest attackers first.
    pub(crate) lone_king_limits: &'static [LoneKingLimit],
    pub(crate) has_house_rules: bool,
}

impl Rules {
    /// How many pieces the two sides start with together.
    pub(crate) const fn start_pieces(&self) -> u32 {
        self.start_rows * self.board.size
    }
}

/// Rules that are chosen at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct HouseRules {
    /// A man is crowned on this many of the far rows.
    pub(crate) promotion_rows: u32,
    /// A side that starts its turn with a piece on one of these squares moves two pieces.
    pub(crate) hill: Bitboard,
}

impl HouseRules {
    pub(crate) const NONE: Self = Self { promotion_rows: 1, hill: Bitboard::EMPTY };
}

/// A game whose rules are known at compile time. It is passed by value, so that a game can carry
/// house rules that the others do not pay for.
pub(crate) trait Ruleset: Copy + Send + Sync + 'static {
    const RULES: Rules;

    /// The squares on which a man of `color` is crowned.
    #[inline(always)]
    fn promotion_zone(self, color: Color) -> Bitboard {
        match color {
            Color::White => const { Self::RULES.board.home_rows(Color::Black, 1) },
            Color::Black => const { Self::RULES.board.home_rows(Color::White, 1) },
        }
    }

    #[inline(always)]
    fn hill(self) -> Bitboard {
        Bitboard::EMPTY
    }
}

/// International draughts.
#[derive(Clone, Copy)]
pub(crate) struct Normal;

impl Ruleset for Normal {
    const RULES: Rules = Rules {
        name: "normal",
        aliases: &["international", "standard"],
        game_type: Some(20),
        board: Board::TEN,
        start_rows: 4,
        opener: Color::White,
        men_move_backward: false,
        men_capture_backward: true,
        king_moves: Range::Flying,
        king_captures: Range::Flying,
        priority: Priority::MostPieces,
        removal: Removal::AfterMove,
        reversible_moves: 25,
        lone_king_limits: &[
            LoneKingLimit { most_attackers: 2, moves: 5 },
            LoneKingLimit { most_attackers: 3, moves: 16 },
        ],
        has_house_rules: false,
    };
}

/// English checkers.
#[derive(Clone, Copy)]
pub(crate) struct English;

impl Ruleset for English {
    const RULES: Rules = Rules {
        name: "english",
        aliases: &["american", "checkers"],
        game_type: Some(21),
        board: Board::EIGHT,
        start_rows: 3,
        opener: Color::Black,
        men_move_backward: false,
        men_capture_backward: false,
        king_moves: Range::Short,
        king_captures: Range::Short,
        priority: Priority::FreeChoice,
        removal: Removal::AfterMove,
        reversible_moves: 40,
        lone_king_limits: &[],
        has_house_rules: false,
    };
}

/// Continental checkers.
#[derive(Clone, Copy)]
pub(crate) struct Continental {
    promotion_zones: [Bitboard; 2],
    hill: Bitboard,
}

impl Continental {
    pub(crate) fn new(house: HouseRules) -> Self {
        let far_rows = |of| Self::RULES.board.home_rows(of, house.promotion_rows);
        Self { promotion_zones: [far_rows(Color::Black), far_rows(Color::White)], hill: house.hill }
    }
}

impl Ruleset for Continental {
    const RULES: Rules = Rules {
        name: "continental",
        aliases: &[],
        game_type: None,
        board: Board::TEN,
        start_rows: 4,
        opener: Color::White,
        men_move_backward: true,
        men_capture_backward: true,
        king_moves: Range::Short,
        king_captures: Range::Flying,
        priority: Priority::MostPieces,
        removal: Removal::AtOnce,
        reversible_moves: 50,
        lone_king_limits: &[],
        has_house_rules: true,
    };

    #[inline(always)]
    fn promotion_zone(self, color: Color) -> Bitboard {
        self.promotion_zones[color as usize]
    }

    #[inline(always)]
    fn hill(self) -> Bitboard {
        self.hill
    }
}
