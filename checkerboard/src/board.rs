//! CheckerBoard's games, board and square numbers.

use damengine::{Game, Variant};

pub(crate) const WHITE: i32 = 1;
pub(crate) const BLACK: i32 = 2;
pub(crate) const MAN: i32 = 4;
pub(crate) const KING: i32 = 8;

/// Indexed by x and then y. Black starts on y = 0 to 2 in every game.
pub(crate) type Board = [[i32; 8]; 8];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct Place {
    pub(crate) x: i32,
    pub(crate) y: i32,
}

impl Place {
    pub(crate) fn on(self, board: &Board) -> i32 {
        board[self.x as usize][self.y as usize]
    }

    pub(crate) fn put(self, board: &mut Board, piece: i32) {
        board[self.x as usize][self.y as usize] = piece;
    }
}

/// A numbering of the squares, named by the corner that it starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Frame {
    English,
    Italian,
    Spanish,
}

impl Frame {
    pub(crate) fn place(self, number: i32) -> Option<Place> {
        let index = (1..=32).contains(&number).then(|| number - 1)?;
        let (y, along) = match self {
            Self::English => (index / 4, 3 - index % 4),
            Self::Italian => (index / 4, index % 4),
            Self::Spanish => (7 - index / 4, 3 - index % 4),
        };
        Some(Place { x: 2 * along + y % 2, y })
    }

    pub(crate) fn number(self, place: Place) -> i32 {
        (1..=32).find(|&number| self.place(number) == Some(place)).expect("it is played on")
    }
}

/// A game that the GUI knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kind {
    pub(crate) variant: Variant,
    pub(crate) game_type: u32,
    /// How the GUI numbers the squares, and how we do.
    pub(crate) theirs: Frame,
    pub(crate) ours: Frame,
    /// The GUI has room for 28 moves, which flying kings soon exceed.
    pub(crate) lists_moves: bool,
}

const fn kind(variant: Variant, game_type: u32, frame: Frame, lists_moves: bool) -> Kind {
    Kind { variant, game_type, theirs: frame, ours: frame, lists_moves }
}

pub(crate) const KINDS: [Kind; 6] = [
    kind(Variant::ENGLISH, 21, Frame::English, true),
    kind(Variant::ITALIAN, 22, Frame::Italian, true),
    kind(Variant::SPANISH, 24, Frame::Spanish, false),
    kind(Variant::RUSSIAN, 25, Frame::English, false),
    kind(Variant::BRAZILIAN, 26, Frame::English, false),
    Kind { theirs: Frame::Spanish, ..kind(Variant::CZECH, 29, Frame::English, false) },
];

impl Kind {
    /// The GUI never says which game is played, so the DLL's file name does.
    pub(crate) fn of_file(path: &str) -> Self {
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
        KINDS.into_iter().find(|kind| name.contains(&kind.variant.to_string())).unwrap_or(KINDS[0])
    }

    pub(crate) fn game(self, board: &Board, color: i32) -> Result<Game, String> {
        let list = |side: i32| {
            let piece = |number| match self.ours.place(number)?.on(board) {
                piece if piece == side | MAN => Some(format!("{number}")),
                piece if piece == side | KING => Some(format!("K{number}")),
                _ => None,
            };
            (1..=32).filter_map(piece).collect::<Vec<_>>().join(",")
        };
        let turn = if color == WHITE { 'W' } else { 'B' };
        let fen = format!("{turn}:W{}:B{}", list(WHITE), list(BLACK));
        Game::from_fen(self.variant, &fen).map_err(|error| error.to_string())
    }

    pub(crate) fn board(self, game: &Game) -> Board {
        board_of(&game.fen(), self.ours)
    }

    /// Rewrites the square numbers in a FEN or a move from one frame to another. It leaves names
    /// such as `c3` alone.
    pub(crate) fn renumber(text: &str, from: Frame, to: Frame) -> String {
        let is_sign = |c: char| ",:-xKWB ".contains(c);
        let rewrite = |part: &str| {
            let (square, sign) = part.split_at(part.trim_end_matches(is_sign).len());
            let place = square.parse().ok().and_then(|number| from.place(number));
            place.map_or(part.into(), |place| format!("{}{sign}", to.number(place)))
        };
        text.split_inclusive(is_sign).map(rewrite).collect()
    }
}

/// Reads a FEN as [`Game::fen`] writes it.
fn board_of(fen: &str, frame: Frame) -> Board {
    let mut board = Board::default();
    for (list, side) in fen.split(':').skip(1).zip([WHITE, BLACK]) {
        for piece in list[1..].split(',') {
            let (number, rank) = piece.strip_prefix('K').map_or((piece, MAN), |rest| (rest, KING));
            if let Some(place) = number.parse().ok().and_then(|number| frame.place(number)) {
                place.put(&mut board, side | rank);
            }
        }
    }
    board
}
