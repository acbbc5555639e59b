//! CheckerBoard's games, board and square numbers.

use damengine::{Color, Game, Notation, Piece, Position, Square, Variant};

pub(crate) const WHITE: i32 = 1;
pub(crate) const BLACK: i32 = 2;
pub(crate) const MAN: i32 = 4;
pub(crate) const KING: i32 = 8;

const PIECES: [(i32, Piece); 4] = [
    (WHITE | MAN, Piece::Man(Color::White)),
    (BLACK | MAN, Piece::Man(Color::Black)),
    (WHITE | KING, Piece::King(Color::White)),
    (BLACK | KING, Piece::King(Color::Black)),
];

/// Indexed by x and then y. Black starts on y = 0 to 2 in every game.
pub(crate) type GuiBoard = [[i32; 8]; 8];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct Coordinates {
    pub(crate) x: i32,
    pub(crate) y: i32,
}

impl Coordinates {
    pub(crate) fn on(self, board: &GuiBoard) -> i32 {
        board[self.x as usize][self.y as usize]
    }

    pub(crate) fn put(self, board: &mut GuiBoard, piece: i32) {
        board[self.x as usize][self.y as usize] = piece;
    }
}

/// A numbering of the squares, named after a game that uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SquareOrder {
    English,
    Italian,
    Spanish,
}

impl SquareOrder {
    pub(crate) fn coordinates(self, number: i32) -> Option<Coordinates> {
        let index = (1..=32).contains(&number).then(|| number - 1)?;
        let (y, along) = match self {
            Self::English => (index / 4, 3 - index % 4),
            Self::Italian => (index / 4, index % 4),
            Self::Spanish => (7 - index / 4, 3 - index % 4),
        };
        Some(Coordinates { x: 2 * along + y % 2, y })
    }

    pub(crate) fn number(self, at: Coordinates) -> i32 {
        (1..=32).find(|&number| self.coordinates(number) == Some(at)).expect("it is played on")
    }
}

/// A game that the GUI knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GameType {
    pub(crate) variant: Variant,
    pub(crate) game_type: u32,
    /// How the GUI numbers the squares, and how we do.
    pub(crate) theirs: SquareOrder,
    pub(crate) ours: SquareOrder,
    /// Whether `get movelist` is answered. The GUI has room for only 28 moves, which flying kings
    /// soon exceed.
    pub(crate) lists_moves: bool,
}

const fn kind(variant: Variant, game_type: u32, order: SquareOrder, lists_moves: bool) -> GameType {
    GameType { variant, game_type, theirs: order, ours: order, lists_moves }
}

pub(crate) const GAME_TYPES: [GameType; 6] = [
    kind(Variant::ENGLISH, 21, SquareOrder::English, true),
    kind(Variant::ITALIAN, 22, SquareOrder::Italian, true),
    kind(Variant::SPANISH, 24, SquareOrder::Spanish, false),
    kind(Variant::RUSSIAN, 25, SquareOrder::English, false),
    kind(Variant::BRAZILIAN, 26, SquareOrder::English, false),
    GameType {
        theirs: SquareOrder::Spanish,
        ..kind(Variant::CZECH, 29, SquareOrder::English, false)
    },
];

impl GameType {
    /// The GUI never says which game is played, so the DLL's file name does.
    pub(crate) fn of_file(path: &str) -> Self {
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
        GAME_TYPES
            .into_iter()
            .find(|kind| name.contains(kind.variant.name()))
            .unwrap_or(GAME_TYPES[0])
    }

    pub(crate) fn coordinates(self, square: Square) -> Coordinates {
        self.ours
            .coordinates(Notation::standard(self.variant).number(square) as i32)
            .expect("it is on the board")
    }

    fn squares(self) -> impl Iterator<Item = Square> {
        (1..).map_while(move |number| Notation::standard(self.variant).numbered(number))
    }

    pub(crate) fn game(self, board: &GuiBoard, color: i32) -> Result<Game, String> {
        let piece = |square| {
            PIECES
                .iter()
                .find(|(code, _)| *code == self.coordinates(square).on(board))
                .map(|&(_, piece)| (square, piece))
        };
        let turn = if color == WHITE { Color::White } else { Color::Black };
        Game::from_position(
            self.variant,
            Position::from_pieces(turn, self.squares().filter_map(piece)),
        )
        .map_err(|error| error.to_string())
    }

    pub(crate) fn board(self, game: &Game) -> GuiBoard {
        let mut board = GuiBoard::default();
        for square in self.squares() {
            let found =
                PIECES.iter().find(|(_, piece)| Some(*piece) == game.position().piece(square));
            self.coordinates(square).put(&mut board, found.map_or(0, |&(code, _)| code));
        }
        board
    }

    /// Converts the square numbers in a FEN or a move from one numbering to another. Names such as
    /// `c3` stay as they are.
    pub(crate) fn renumber(text: &str, from: SquareOrder, to: SquareOrder) -> String {
        let is_sign = |c: char| ",:-xKWB ".contains(c);
        let rewrite = |part: &str| {
            let (square, sign) = part.split_at(part.trim_end_matches(is_sign).len());
            let at = square.parse().ok().and_then(|number| from.coordinates(number));
            at.map_or(part.into(), |at| format!("{}{sign}", to.number(at)))
        };
        text.split_inclusive(is_sign).map(rewrite).collect()
    }
}
