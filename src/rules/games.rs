//! The rules of each game, written as its differences from a related game.

use super::Variant;
use super::move_limit::{Diagonal, MoveLimit};
use super::ruleset::{Goal, Landing, Naming, Priority, Range, Removal, Rules, Ruleset};
use crate::board::{Bitboard, Board, Color, Direction, Shape, shape};

/// Makes a type of each set of rules, so that the generator and the search are compiled for it.
macro_rules! games {
    ($($game:ident on $shape:ident = $rules:expr;)*) => {$(
        #[derive(Clone, Copy)]
        pub(crate) struct $game;

        impl Ruleset for $game {
            type Shape = shape::$shape;
            type Word = u64;
            const RULES: Rules = Rules { board: shape::$shape::BOARD, ..$rules };

            fn new(_: Variant) -> Self {
                Self
            }
        }
    )*};
}

games! {
    Normal on Ten = Rules {
        name: "normal",
        aliases: &["international", "standard"],
        game_type: Some(20),
        board: Board::TEN,
        naming: Naming::Numbers,
        start_rows: 4,
        empty_back_rows: 0,
        opener: Color::White,
        goal: Goal::LastMove,
        men_move_backward: false,
        men_capture_backward: true,
        men_capture_kings: true,
        crowns_in_passing: false,
        king_moves: Range::Flying,
        king_captures: Range::Flying,
        king_landing: Landing::Anywhere,
        kings_turn_back: true,
        limits_streaks: false,
        capture_directions: &Direction::DIAGONAL,
        priority: Priority::MostPieces,
        removal: Removal::AfterMove,
        reversible_moves: Some(25),
        move_limits: &[
            MoveLimit::lone_king(5, 1..=2, 1, Diagonal::Ignored).outlasting_every_win(),
            MoveLimit::lone_king(16, 3..=3, 1, Diagonal::Ignored).outlasting_every_win(),
        ],
        draws_one_against_one: false,
        has_zones: false,
    };

    Killer on Ten = Rules {
        name: "killer",
        aliases: &[],
        game_type: None,
        king_landing: Landing::BehindLastKing,
        reversible_moves: None,
        move_limits: &[],
        ..Normal::RULES
    };

    Breakthrough on Ten = Rules {
        name: "bt",
        aliases: &["breakthrough", "brkthru"],
        game_type: Some(96),
        goal: Goal::FirstKing,
        // No king ever moves in this game, and short kings compile to the least code.
        king_moves: Range::Short,
        king_captures: Range::Short,
        reversible_moves: None,
        move_limits: &[],
        ..Normal::RULES
    };

    Losing on Ten = Rules {
        name: "losing",
        aliases: &["antidraughts", "giveaway"],
        game_type: Some(98),
        goal: Goal::NoMove,
        reversible_moves: None,
        move_limits: &[],
        ..Normal::RULES
    };

    Frisian on Ten = Rules {
        name: "frisian",
        aliases: &[],
        game_type: Some(40),
        limits_streaks: true,
        capture_directions: &Direction::DIAGONAL_AND_STRAIGHT,
        priority: Priority::HighestValue,
        reversible_moves: None,
        move_limits: &[
            MoveLimit::lone_king(2, 1..=1, 1, Diagonal::Ignored),
            MoveLimit::lone_king(7, 2..=2, 2, Diagonal::Ignored),
        ],
        ..Normal::RULES
    };

    English on Eight = Rules {
        name: "english",
        aliases: &["american", "checkers"],
        game_type: Some(21),
        start_rows: 3,
        opener: Color::Black,
        men_capture_backward: false,
        king_moves: Range::Short,
        king_captures: Range::Short,
        priority: Priority::FreeChoice,
        reversible_moves: Some(40),
        move_limits: &[],
        ..Normal::RULES
    };

    Italian on Eight = Rules {
        name: "italian",
        aliases: &[],
        game_type: Some(22),
        naming: Naming::Mirrored,
        opener: Color::White,
        men_capture_kings: false,
        priority: Priority::EarliestKings,
        ..English::RULES
    };

    Brazilian on Eight = Rules {
        name: "brazilian",
        aliases: &[],
        game_type: Some(26),
        naming: Naming::Letters,
        start_rows: 3,
        reversible_moves: Some(15),
        move_limits: &[
            MoveLimit::lone_king(5, 1..=2, 1, Diagonal::Ignored),
            MoveLimit::lone_king(5, 3..=3, 1, Diagonal::Defender),
            MoveLimit::lone_king(15, 3..=20, 3, Diagonal::Ignored),
            MoveLimit::same_material(30, 4..=5, 1),
            MoveLimit::same_material(60, 6..=7, 1),
        ],
        ..Normal::RULES
    };

    Russian on Eight = Rules {
        name: "russian",
        aliases: &["shashki"],
        game_type: Some(25),
        crowns_in_passing: true,
        priority: Priority::FreeChoice,
        ..Brazilian::RULES
    };

    Pool on Eight = Rules {
        name: "pool",
        aliases: &["american pool", "pool checkers"],
        game_type: Some(23),
        naming: Naming::Numbers,
        opener: Color::Black,
        priority: Priority::FreeChoice,
        reversible_moves: Some(30),
        move_limits: &[MoveLimit::lone_king(13, 3..=3, 3, Diagonal::Ignored)],
        ..Brazilian::RULES
    };

    Spanish on Eight = Rules {
        name: "spanish",
        aliases: &["portuguese"],
        game_type: Some(24),
        naming: Naming::MirroredFromWhite,
        men_capture_backward: false,
        priority: Priority::MostKings,
        reversible_moves: Some(20),
        move_limits: &[
            MoveLimit::lone_king(12, 3..=3, 3, Diagonal::Attacker),
            MoveLimit::same_material(20, 2..=40, 0),
        ],
        ..Brazilian::RULES
    };

    Czech on Eight = Rules {
        name: "czech",
        aliases: &[],
        game_type: Some(29),
        men_capture_backward: false,
        priority: Priority::ByKing,
        move_limits: &[
            MoveLimit::lone_king(5, 1..=2, 1, Diagonal::Ignored),
            MoveLimit::lone_king(5, 3..=3, 3, Diagonal::Defender),
            MoveLimit::lone_king(15, 3..=3, 3, Diagonal::Ignored),
        ],
        ..Brazilian::RULES
    };

    Turkish on Orthogonal = Rules {
        name: "turkish",
        aliases: &["dama"],
        game_type: Some(30),
        naming: Naming::Letters,
        start_rows: 2,
        empty_back_rows: 1,
        men_capture_backward: false,
        kings_turn_back: false,
        capture_directions: &Direction::ORTHOGONAL,
        removal: Removal::AtOnce,
        reversible_moves: None,
        move_limits: &[],
        draws_one_against_one: true,
        ..Normal::RULES
    };
}

/// It differs from `frisian` only in its start, so it is played by the same code.
pub(super) const FRYSK: Rules = Rules {
    name: "frysk",
    aliases: &["frysk!"],
    game_type: Some(97),
    start_rows: 1,
    ..Frisian::RULES
};

// The remaining games are rarely played. They share the code for house rules, which keeps the build short.

pub(super) const CANADIAN: Rules = Rules {
    name: "canadian",
    aliases: &[],
    game_type: Some(27),
    board: Board::TWELVE,
    start_rows: 5,
    // Only on 10x10 is it known that every win fits within these counts.
    move_limits: &[
        MoveLimit::lone_king(5, 1..=2, 1, Diagonal::Ignored),
        MoveLimit::lone_king(16, 3..=3, 1, Diagonal::Ignored),
    ],
    ..Normal::RULES
};

pub(super) const THAI: Rules = Rules {
    name: "thai",
    aliases: &["makhos"],
    game_type: Some(31),
    naming: Naming::FromWhite,
    start_rows: 2,
    king_moves: Range::Flying,
    king_captures: Range::Flying,
    king_landing: Landing::BehindEachVictim,
    removal: Removal::AtOnce,
    reversible_moves: Some(16),
    ..English::RULES
};

pub(super) const SPANTSIRETTI: Rules = Rules {
    name: "spantsiretti",
    aliases: &[],
    game_type: Some(41),
    board: Board::TEN_BY_EIGHT,
    move_limits: &[
        MoveLimit::lone_king(5, 1..=2, 1, Diagonal::Ignored),
        MoveLimit::lone_king(15, 3..=20, 3, Diagonal::Ignored),
        MoveLimit::same_material(30, 4..=5, 1),
        MoveLimit::same_material(60, 6..=7, 1),
    ],
    ..Russian::RULES
};

pub(super) const PODDAVKI: Rules = Rules {
    name: "poddavki",
    aliases: &["russian-giveaway"],
    game_type: None,
    goal: Goal::NoMove,
    move_limits: &[],
    ..Russian::RULES
};

/// `continental` is compiled with a variable hill and promotion zone, because the experiments play
/// many games with those.
#[derive(Clone, Copy)]
pub(crate) struct Continental {
    promotion_zones: [Bitboard<u64>; 2],
    hill: Bitboard<u64>,
}

impl Ruleset for Continental {
    type Shape = shape::Ten;
    type Word = u64;
    const RULES: Rules = Rules {
        name: "continental",
        aliases: &[],
        game_type: None,
        men_move_backward: true,
        king_moves: Range::Short,
        removal: Removal::AtOnce,
        reversible_moves: Some(50),
        move_limits: &[],
        has_zones: true,
        ..Normal::RULES
    };

    fn new(Variant { zones, .. }: Variant) -> Self {
        let far_rows = |of| Self::RULES.board.home_rows(of, zones.promotion_rows).cast();
        Self {
            promotion_zones: [far_rows(Color::Black), far_rows(Color::White)],
            hill: zones.hill.cast(),
        }
    }

    #[inline(always)]
    fn promotion_zone(self, color: Color) -> Bitboard<Self::Word> {
        self.promotion_zones[color as usize]
    }

    #[inline(always)]
    fn hill(self) -> Bitboard<Self::Word> {
        self.hill
    }
}

/// Any game on a diagonal board. Only the board is known at compile time, and the other rules are
/// read at run time.
#[derive(Clone, Copy)]
pub(crate) struct Custom<S: Shape> {
    rules: &'static Rules,
    max_limited_pieces: u32,
    promotion_zones: [Bitboard<S::Word>; 2],
    hill: Bitboard<S::Word>,
}

pub(crate) type CustomOnEight = Custom<shape::Eight>;
pub(crate) type CustomOnTen = Custom<shape::Ten>;
pub(crate) type CustomOnTenByEight = Custom<shape::TenByEight>;
pub(crate) type CustomOnTwelve = Custom<shape::Twelve>;

impl<S: Shape> Ruleset for Custom<S> {
    type Shape = S;
    type Word = S::Word;
    const RULES: Rules = Rules { board: S::BOARD, has_zones: true, ..Normal::RULES };

    fn new(variant: Variant) -> Self {
        let (rules, far_rows) = (variant.rules(), |of| {
            Self::RULES.board.home_rows(of, variant.zones.promotion_rows).cast()
        });
        Self {
            rules,
            max_limited_pieces: MoveLimit::max_pieces(rules.move_limits),
            promotion_zones: [far_rows(Color::Black), far_rows(Color::White)],
            hill: variant.zones.hill.cast(),
        }
    }

    #[inline(always)]
    fn table(self) -> &'static Rules {
        self.rules
    }

    #[inline(always)]
    fn max_limited_pieces(self) -> u32 {
        self.max_limited_pieces
    }

    #[inline(always)]
    fn promotion_zone(self, color: Color) -> Bitboard<Self::Word> {
        self.promotion_zones[color as usize]
    }

    #[inline(always)]
    fn hill(self) -> Bitboard<Self::Word> {
        self.hill
    }
}
