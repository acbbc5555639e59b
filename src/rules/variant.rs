//! A game chosen at run time.

use super::{Code, Move, Position, Rules, Ruleset, Zones, capture, games, quiet, with_rules};
use crate::board::{Bitboard, Board, Color, Square, SquareSet};
use crate::error::{Error, quote, refuse};

/// A game of the draughts family, with its house rules. It prints as its name followed by any
/// house rules, and that text parses back to the same variant.
///
/// ```
/// use damengine::Variant;
/// assert_eq!("checkers".parse(), Ok(Variant::ENGLISH));
/// assert_eq!(Variant::ENGLISH.to_string(), "english");
/// assert_eq!((Variant::ENGLISH.size(), Variant::ENGLISH.opener()), (8, damengine::Color::Black));
///
/// let short_kings = Variant::NORMAL.with_house_rule("kings", "short")?;
/// assert_eq!((short_kings.to_string().as_str(), short_kings.name()), ("normal kings=short", "normal"));
/// assert_eq!("normal kings=short".parse(), Ok(short_kings));
/// # Ok::<(), damengine::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    /// The place of its [base](Self::base) in [`GAMES`].
    pub(crate) kind: u8,
    pub(crate) code: Code,
    pub(crate) zones: Zones,
    /// The rules in force, if house rules make them differ from those of its base.
    pub(super) custom: Option<&'static Rules>,
}

/// The rules of each game, and the code that plays it.
static GAMES: [(Rules, Code); 19] = [
    (games::Normal::RULES, Code::Normal),
    (games::English::RULES, Code::English),
    (games::Continental::RULES, Code::Continental),
    (games::Killer::RULES, Code::Killer),
    (games::Breakthrough::RULES, Code::Breakthrough),
    (games::Losing::RULES, Code::Losing),
    (games::Frisian::RULES, Code::Frisian),
    (games::FRYSK, Code::Frisian),
    (games::Russian::RULES, Code::Russian),
    (games::Brazilian::RULES, Code::Brazilian),
    (games::Pool::RULES, Code::Pool),
    (games::Italian::RULES, Code::Italian),
    (games::Spanish::RULES, Code::Spanish),
    (games::Czech::RULES, Code::Czech),
    (games::Turkish::RULES, Code::Turkish),
    (games::CANADIAN, Code::CustomOnTwelve),
    (games::THAI, Code::CustomOnEight),
    (games::SPANTSIRETTI, Code::CustomOnTenByEight),
    (games::PODDAVKI, Code::CustomOnEight),
];

impl Variant {
    /// International draughts, on 10x10.
    pub const NORMAL: Self = Self::plain(0);
    /// English checkers, on 8x8.
    pub const ENGLISH: Self = Self::plain(1);
    /// Continental checkers, on 10x10, where men also move backward.
    pub const CONTINENTAL: Self = Self::plain(2);
    /// International draughts in which a king stops right behind the last king that it takes.
    pub const KILLER: Self = Self::plain(3);
    /// International draughts in which the first king wins. Its name is `bt`.
    pub const BREAKTHROUGH: Self = Self::plain(4);
    /// International draughts in which the side without a move wins.
    pub const LOSING: Self = Self::plain(5);
    /// Frisian draughts, on 10x10, where pieces also capture along rows and columns.
    pub const FRISIAN: Self = Self::plain(6);
    /// Frisian draughts with five men a side.
    pub const FRYSK: Self = Self::plain(7);
    /// Russian draughts, on 8x8.
    pub const RUSSIAN: Self = Self::plain(8);
    /// Brazilian draughts: the international rules on 8x8.
    pub const BRAZILIAN: Self = Self::plain(9);
    /// American pool checkers, on 8x8.
    pub const POOL: Self = Self::plain(10);
    /// Italian draughts, on 8x8.
    pub const ITALIAN: Self = Self::plain(11);
    /// Spanish draughts, on 8x8.
    pub const SPANISH: Self = Self::plain(12);
    /// Czech draughts, on 8x8.
    pub const CZECH: Self = Self::plain(13);
    /// Turkish draughts, along the rows and columns of all 64 squares.
    pub const TURKISH: Self = Self::plain(14);
    /// Canadian draughts: the international rules on 12x12.
    pub const CANADIAN: Self = Self::plain(15);
    /// Thai draughts, on 8x8 with eight men a side.
    pub const THAI: Self = Self::plain(16);
    /// The Russian rules on a board of ten columns and eight rows.
    pub const SPANTSIRETTI: Self = Self::plain(17);
    /// Russian draughts in which the side without a move wins.
    pub const PODDAVKI: Self = Self::plain(18);

    /// Every game that the engine plays. Later releases may add to the list.
    pub const ALL: &[Self] = &[
        Self::NORMAL,
        Self::ENGLISH,
        Self::CONTINENTAL,
        Self::KILLER,
        Self::BREAKTHROUGH,
        Self::LOSING,
        Self::FRISIAN,
        Self::FRYSK,
        Self::RUSSIAN,
        Self::BRAZILIAN,
        Self::POOL,
        Self::ITALIAN,
        Self::SPANISH,
        Self::CZECH,
        Self::TURKISH,
        Self::CANADIAN,
        Self::THAI,
        Self::SPANTSIRETTI,
        Self::PODDAVKI,
    ];

    const fn plain(kind: u8) -> Self {
        Self { kind, code: GAMES[kind as usize].1, zones: Zones::NONE, custom: None }
    }

    /// The same game with no rule changed.
    pub fn base(self) -> Self {
        Self::plain(self.kind)
    }

    /// Whether a net or self-play games made for one also serve the other. That holds for equal
    /// variants, and for `continental` with any hill and promotion rows.
    pub(crate) fn shares_nets_with(self, other: Self) -> bool {
        self == other || self.kind == other.kind && self.custom.or(other.custom).is_none()
    }

    #[inline(always)]
    pub(crate) fn rules(self) -> &'static Rules {
        self.custom.unwrap_or(&GAMES[usize::from(self.kind)].0)
    }

    /// The name of the game, without its house rules.
    pub fn name(self) -> &'static str {
        self.rules().name
    }

    /// The game with this name or alias, in any case. Unlike `parse`, it takes no house rules.
    pub fn from_name(name: &str) -> Result<Self, Error> {
        let is_named = |variant: &&Self| {
            let rules = variant.rules();
            rules.aliases.iter().chain([&rules.name]).any(|known| known.eq_ignore_ascii_case(name))
        };
        match Self::ALL.iter().find(is_named) {
            Some(&variant) => Ok(variant),
            None => {
                refuse!(Value, "unknown variant {}; valid values: {}", quote(name), Self::names())
            }
        }
    }

    /// The names of all games, separated by spaces.
    pub(crate) fn names() -> String {
        Self::ALL.iter().map(|variant| variant.name()).collect::<Vec<_>>().join(" ")
    }

    /// The number of columns. There are as many [rows](Self::rows), except in `spantsiretti`.
    pub fn size(self) -> u32 {
        self.board().columns()
    }

    /// The number of rows.
    pub fn rows(self) -> u32 {
        self.board().rows()
    }

    /// The row and the column of one of its [squares](Self::squares).
    ///
    /// Rows count from 0 at the top and columns from 0 at the left, with White at the bottom and a
    /// playable square in White's left corner. That is the same in every game. Some games are drawn
    /// turned or mirrored, for which see [`Notation::drawn_at`](crate::Notation::drawn_at).
    ///
    /// ```
    /// use damengine::{Notation, Variant};
    ///
    /// let corner = Notation::standard(Variant::NORMAL).square("46")?;
    /// assert_eq!(Variant::NORMAL.coordinates(corner), (9, 0));
    /// assert_eq!([0, 1].map(|column| Variant::NORMAL.square_at(9, column)), [Some(corner), None]);
    /// assert!(!Variant::ENGLISH.squares().contains(corner));
    /// assert_eq!((Variant::SPANTSIRETTI.rows(), Variant::SPANTSIRETTI.size()), (8, 10));
    /// # Ok::<(), damengine::Error>(())
    /// ```
    pub fn coordinates(self, square: Square) -> (u32, u32) {
        self.board().coordinates(square)
    }

    /// The square at these [coordinates](Self::coordinates), if it is played on.
    pub fn square_at(self, row: u32, column: u32) -> Option<Square> {
        self.board().square_at(row, column)
    }

    /// The playable squares of its board.
    pub fn squares(self) -> SquareSet {
        SquareSet(self.board().squares)
    }

    /// The side that moves first.
    pub fn opener(self) -> Color {
        self.rules().opener
    }

    pub(crate) fn board(self) -> Board {
        self.rules().board
    }

    pub(crate) fn promotion_zone(self, color: Color) -> Bitboard {
        self.board().home_rows(!color, self.zones.promotion_rows)
    }

    /// The position in which a game starts.
    pub fn start_position(self) -> Position {
        let rules = self.rules();
        let men = |color| {
            let rows = |count| rules.board.home_rows(color, count);
            rows(rules.empty_back_rows + rules.start_rows) ^ rows(rules.empty_back_rows)
        };
        Position::new(men(Color::White), men(Color::Black), Bitboard::EMPTY, rules.opener)
    }

    pub(crate) fn after(self, position: &Position, played: Move) -> Position {
        with_rules!(self, |rules| position.cast().after(rules, played.cast()).cast())
    }

    /// Whether the side to move has to capture.
    pub(crate) fn must_capture(self, position: &Position) -> bool {
        with_rules!(self, |rules| capture::exists(rules, &position.cast()))
    }

    pub(crate) fn legal_moves(self, position: &Position) -> Vec<Move> {
        self.legal_moves_unless(position, &mut || false).unwrap_or_default()
    }

    /// [`Self::legal_moves`], or `None` if `gives_up` returns true. It is asked only in the rare
    /// positions whose captures take milliseconds to list.
    pub(crate) fn legal_moves_unless(
        self,
        position: &Position,
        gives_up: &mut dyn FnMut() -> bool,
    ) -> Option<Vec<Move>> {
        let mut moves = Vec::with_capacity(16);
        with_rules!(self, |rules| {
            let (position, mut captures) = (&position.cast(), Vec::new());
            if capture::generate_unless(rules, position, &mut captures, gives_up)? == 0 {
                quiet::generate(rules, position, |step| moves.push(step.cast()));
            }
            moves.extend(captures.into_iter().map(Move::cast));
        });
        Some(moves)
    }
}
