//! The conditions on the board: a position, a pattern and a balance of material.

use arrayvec::ArrayVec;

use super::Conditions;
use crate::board::{Bitboard, Board, Color};
use crate::error::{Result, quote, refuse};
use crate::notation::Notation;
use crate::notation::fen::read_item;
use crate::pdn::pasted::after_pasted_moves;
use crate::rules::{Game, Position, Variant};

const MAX_TARGETS: usize = 3;
const PATTERN_EXAMPLE: &str = "a pattern looks like W27,28,K32:B19,23:E22,29";

/// White's men and kings, and then Black's.
type ByPiece<T> = [T; 4];

fn pieces_of(position: &Position) -> ByPiece<Bitboard> {
    let [white, black] = [Color::White, Color::Black].map(|side| position.pieces(side));
    let kings = position.kings;
    [white & !kings, white & kings, black & !kings, black & kings]
}

/// One condition on a position.
#[derive(Clone, Copy, Default)]
struct Target {
    pieces: ByPiece<Bitboard>,
    empty: Bitboard,
    turn: Option<Color>,
    /// How many pieces of each kind it needs at least, or exactly.
    counts: ByPiece<u32>,
    has_exact_counts: bool,
}

impl Target {
    fn of_squares(pieces: ByPiece<Bitboard>, empty: Bitboard) -> Self {
        Self { pieces, empty, counts: pieces.map(Bitboard::len), ..Self::default() }
    }

    fn position(variant: Variant, fen: Option<&str>, moves: Option<&str>) -> Result<Self> {
        let start = fen.map_or(Ok(Game::new(variant)), |fen| Game::from_fen(variant, fen))?;
        let pasted = after_pasted_moves(&start, moves.unwrap_or_default());
        let (game, _) = pasted.map_err(|error| error.within("the moves"))?;
        let is_either_turn = moves.is_none() && fen.is_some_and(|fen| fen.trim().starts_with('?'));
        let empty = variant.board().squares & !game.position().occupied();
        let turn = (!is_either_turn).then_some(game.turn());
        Ok(Self { turn, ..Self::of_squares(pieces_of(game.position()), empty) })
    }

    fn pattern(variant: Variant, text: &str) -> Result<Self> {
        let notation = Notation::standard(variant);
        let (mut pieces, mut empty) = (ByPiece::<Bitboard>::default(), Bitboard::EMPTY);
        let mut named = Bitboard::EMPTY;
        for field in text.split(':').map(str::trim).filter(|field| !field.is_empty()) {
            let (men, list) = match field.split_at_checked(1) {
                Some(("W" | "w", list)) => (Some(0), list),
                Some(("B" | "b", list)) => (Some(2), list),
                Some(("E" | "e", list)) => (None, list),
                _ => {
                    refuse!(Value, "{} must start with W, B or E; {PATTERN_EXAMPLE}", quote(field))
                }
            };
            for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
                let (are_kings, squares) = read_item(notation, item)?;
                if (squares & named).any() {
                    let square = notation.name((squares & named).first());
                    refuse!(Value, "square {square} is named twice");
                }
                named |= squares;
                match men {
                    Some(men) => pieces[men + usize::from(are_kings)] |= squares,
                    None if are_kings => refuse!(Value, "an empty square cannot hold a king"),
                    None => empty |= squares,
                }
            }
        }
        if named.is_empty() {
            refuse!(Value, "it names no square; {PATTERN_EXAMPLE}");
        }
        Ok(Self::of_squares(pieces, empty))
    }

    fn material(text: &str) -> Result<Self> {
        let side = |part: &str| {
            let (men, kings) = part.split_once('+').unwrap_or((part, "0"));
            men.trim().parse::<u8>().ok().zip(kings.trim().parse::<u8>().ok())
        };
        match text.split_once(':').and_then(|(white, black)| side(white).zip(side(black))) {
            Some((white, black)) => {
                let counts = [white.0, white.1, black.0, black.1].map(u32::from);
                Ok(Self { counts, has_exact_counts: true, ..Self::default() })
            }
            None => refuse!(
                Value,
                "bad material {}; 3+1:2+1 is three men and a king for White, and two and one for Black",
                quote(text)
            ),
        }
    }

    /// The same with the board turned and the colours swapped.
    fn turned(self, board: Board) -> Self {
        let (mut pieces, mut counts) = (self.pieces.map(|set| board.turned_set(set)), self.counts);
        pieces.rotate_left(2);
        counts.rotate_left(2);
        let (empty, turn) = (board.turned_set(self.empty), self.turn.map(|side| !side));
        Self { pieces, empty, turn, counts, ..self }
    }

    #[inline]
    fn holds(&self, position: &Position) -> bool {
        if (self.empty & position.occupied()).any() {
            return false;
        }
        let pieces = pieces_of(position);
        self.pieces.iter().zip(pieces).all(|(&wanted, there)| (wanted & !there).is_empty())
            && self.turn.is_none_or(|turn| turn == position.turn)
            && (!self.has_exact_counts
                || self.counts.iter().zip(pieces).all(|(&count, there)| count == there.len()))
    }

    /// A side never gains a man or a piece, though a man may become a king.
    fn can_follow(&self, counts: ByPiece<u32>) -> bool {
        [0, 2].into_iter().all(|men| {
            counts[men] >= self.counts[men]
                && counts[men] + counts[men + 1] >= self.counts[men] + self.counts[men + 1]
        })
    }
}

type View = ArrayVec<Target, MAX_TARGETS>;

/// All the conditions on the board, for one variant.
pub(super) struct Targets {
    /// As they were given, and perhaps also turned. A game has to meet all of one view.
    views: ArrayVec<View, 2>,
    together: bool,
}

impl Targets {
    /// `None` if there are none.
    pub(super) fn read(conditions: &Conditions, variant: Variant) -> Result<Option<Self>> {
        let Conditions { fen, moves, pattern, material, either_color, together, .. } = conditions;
        let position = (fen.is_some() || moves.is_some())
            .then(|| Target::position(variant, fen.as_deref(), moves.as_deref()));
        let pattern = pattern.as_deref().map(|text| {
            let named = format!("bad pattern {}", quote(text));
            Target::pattern(variant, text).map_err(|error| error.within(named))
        });
        let given = [position, pattern, material.as_deref().map(Target::material)];
        let view: View = given.into_iter().flatten().collect::<Result<_>>()?;
        if view.is_empty() {
            return Ok(None);
        }
        let turned = view.iter().map(|target| target.turned(variant.board())).collect();
        let views = [view, turned].into_iter().take(1 + usize::from(*either_color)).collect();
        Ok(Some(Self { views, together: *together }))
    }

    pub(super) fn progress(&self) -> Progress<'_> {
        Progress { targets: self, is_met: Default::default() }
    }
}

/// Which targets a game has met so far.
pub(super) struct Progress<'a> {
    targets: &'a Targets,
    is_met: [[bool; MAX_TARGETS]; 2],
}

impl Progress<'_> {
    /// Takes in the game's next position, and returns whether all targets have now been met.
    #[inline]
    pub(super) fn is_complete_at(&mut self, position: &Position) -> bool {
        self.targets.views.iter().zip(&mut self.is_met).any(|(view, is_met)| {
            if self.targets.together {
                return view.iter().all(|target| target.holds(position));
            }
            view.iter().zip(is_met).fold(true, |are_all_met, (target, is_met)| {
                *is_met = *is_met || target.holds(position);
                are_all_met && *is_met
            })
        })
    }

    /// Whether enough pieces are left for the targets that have not been met.
    pub(super) fn can_complete_after(&self, position: &Position) -> bool {
        let counts = pieces_of(position).map(Bitboard::len);
        self.targets.views.iter().zip(&self.is_met).any(|(view, is_met)| {
            view.iter().zip(is_met).all(|(target, &is_met)| is_met || target.can_follow(counts))
        })
    }
}
