//! A game chosen at run time, and the macro that turns it into a compile-time [`Ruleset`].

use super::{Move, Position, Rules, Ruleset, Zones, capture, quiet};
use crate::board::{Bitboard, Board, Color, SquareSet};
use crate::error::{Error, quote, refuse};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Normal,
    English,
    Continental,
    Killer,
    Breakthrough,
    Losing,
    Frisian,
    Frysk,
    Russian,
    Brazilian,
    Pool,
    Italian,
    Spanish,
    Czech,
    /// These two are not games. They select the code that plays a variant with house rules.
    CustomOnEight,
    CustomOnTen,
}

/// Evaluates `$body` with `$rules` bound to the [`Ruleset`] of a [`Variant`].
macro_rules! with_rules {
    ($variant:expr, |$rules:ident| $body:expr) => {
        with_rules!($variant, |$rules| $body, for
            Normal English Continental Killer Breakthrough Losing Frisian Frysk
            Russian Brazilian Pool Italian Spanish Czech CustomOnEight CustomOnTen)
    };
    ($variant:expr, |$rules:ident| $body:expr, for $($game:ident)*) => {{
        use $crate::rules::{Kind, Ruleset, games};
        match $variant.played_as() {
            $(Kind::$game => {
                let $rules = <games::$game as Ruleset>::new($variant);
                $body
            })*
        }
    }};
}
pub(crate) use with_rules;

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
    pub(crate) kind: Kind,
    pub(crate) zones: Zones,
    /// The rules in force, if house rules make them differ from the compiled rules of `kind`.
    pub(super) custom: Option<&'static Rules>,
}

impl Variant {
    /// International draughts, on 10x10.
    pub const NORMAL: Self = Self::plain(Kind::Normal);
    /// English checkers, on 8x8.
    pub const ENGLISH: Self = Self::plain(Kind::English);
    /// Continental checkers, on 10x10, where men also move backward.
    pub const CONTINENTAL: Self = Self::plain(Kind::Continental);
    /// International draughts in which a king stops right behind the last king that it takes.
    pub const KILLER: Self = Self::plain(Kind::Killer);
    /// International draughts in which the first king wins. Its name is `bt`.
    pub const BREAKTHROUGH: Self = Self::plain(Kind::Breakthrough);
    /// International draughts in which the side without a move wins.
    pub const LOSING: Self = Self::plain(Kind::Losing);
    /// Frisian draughts, on 10x10, where pieces also capture along rows and columns.
    pub const FRISIAN: Self = Self::plain(Kind::Frisian);
    /// Frisian draughts with five men a side.
    pub const FRYSK: Self = Self::plain(Kind::Frysk);
    /// Russian draughts, on 8x8.
    pub const RUSSIAN: Self = Self::plain(Kind::Russian);
    /// Brazilian draughts: the international rules on 8x8.
    pub const BRAZILIAN: Self = Self::plain(Kind::Brazilian);
    /// American pool checkers, on 8x8.
    pub const POOL: Self = Self::plain(Kind::Pool);
    /// Italian draughts, on 8x8.
    pub const ITALIAN: Self = Self::plain(Kind::Italian);
    /// Spanish draughts, on 8x8.
    pub const SPANISH: Self = Self::plain(Kind::Spanish);
    /// Czech draughts, on 8x8.
    pub const CZECH: Self = Self::plain(Kind::Czech);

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
    ];

    const fn plain(kind: Kind) -> Self {
        Self { kind, zones: Zones::NONE, custom: None }
    }

    /// The same game with no rule changed.
    pub fn base(self) -> Self {
        Self::plain(self.kind)
    }

    #[inline(always)]
    pub(crate) fn played_as(self) -> Kind {
        match self.custom {
            None => self.kind,
            Some(rules) if rules.board.size == 8 => Kind::CustomOnEight,
            Some(_) => Kind::CustomOnTen,
        }
    }

    /// Whether a net or self-play games made for one also serve the other. That holds for equal
    /// variants, and for `continental` with any hill and promotion rows.
    pub(crate) fn shares_nets_with(self, other: Self) -> bool {
        self == other || self.kind == other.kind && self.custom.or(other.custom).is_none()
    }

    pub(crate) fn rules(self) -> &'static Rules {
        fn constants<R: Ruleset>(_: R) -> &'static Rules {
            &R::RULES
        }
        self.custom.unwrap_or_else(|| with_rules!(self.base(), |rules| constants(rules)))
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

    /// The number of rows, and of columns.
    pub fn size(self) -> u32 {
        self.board().size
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
        with_rules!(self, |rules| rules.promotion_zone(color))
    }

    /// The position in which a game starts.
    pub fn start_position(self) -> Position {
        let rules = self.rules();
        let men = |color| rules.board.home_rows(color, rules.start_rows);
        Position::new(men(Color::White), men(Color::Black), Bitboard::EMPTY, rules.opener)
    }

    pub(crate) fn after(self, position: &Position, played: Move) -> Position {
        with_rules!(self, |rules| position.after(rules, played))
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
            if capture::generate_unless(rules, position, &mut moves, gives_up)? == 0 {
                quiet::generate(rules, position, |step| moves.push(step));
            }
        });
        Some(moves)
    }
}
