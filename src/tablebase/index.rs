//! The index function of the tables with distances, which gives each position of a slice a number.
//!
//! The board is turned so that White is to move. There are four groups of pieces: each side's men
//! and each side's kings. The squares of a group are a combination, which is ranked among the
//! squares that the group may use. Men may use any square on which they are not crowned, and kings
//! any square that is still free. The two sides' men are ranked independently, so some numbers
//! would put two men on one square. Those numbers are called gaps. Under Frisian rules the two
//! sides' king streaks are part of a position, and they are the lowest digits of its number.

use super::slice::{MOST_PIECES, Slice};
use crate::board::{Bitboard, Board, Color, Square, Word};
use crate::rules::{Position, Streak, Variant};

/// `CHOOSE[k][n]` is the number of ways to choose `k` of `n`.
pub(super) const CHOOSE: [[u64; Square::INDICES]; MOST_PIECES as usize] = {
    let mut table = [[0; _]; MOST_PIECES as usize];
    table[0] = [1; _];
    let mut cell = Square::INDICES;
    while cell < Square::INDICES * table.len() {
        let (k, n) = (cell / Square::INDICES, cell % Square::INDICES);
        table[k][n] = if n == 0 { 0 } else { table[k - 1][n - 1] + table[k][n - 1] };
        cell += 1;
    }
    table
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SliceIndex {
    pub(super) slice: Slice,
    variant: Variant,
    board: Board,
    /// Where White's men may stand, and Black's.
    men_squares: [Bitboard; 2],
    /// The number of combinations of White's men, Black's men, White's kings and Black's kings.
    sizes: [u64; 4],
    /// The number of streaks that White can have, and Black.
    streaks: [u64; 2],
}

/// The same position as the side to move sees it, playing White.
#[inline(always)]
pub(super) fn as_white<W: Word>(board: Board, position: &Position<W>) -> Position<W> {
    if position.turn == Color::White {
        return *position;
    }
    let view = |set| board.turned_set(set);
    Position {
        streaks: position.streaks.map(|streak| streak.turned(board)),
        ..Position::new(
            view(position.own),
            view(position.enemy),
            view(position.kings),
            Color::White,
        )
    }
}

impl SliceIndex {
    pub(super) fn new(variant: Variant, slice: Slice) -> Self {
        let board = variant.board();
        let men_squares =
            [Color::White, Color::Black].map(|color| board.squares ^ variant.promotion_zone(color));
        Self::with_men_on(variant, slice, men_squares)
    }

    /// An index of just the positions that reversible moves could reach from `position`: the men
    /// are fixed, unless they can move backward. Men that can move sideways keep to their rows.
    pub(super) fn around(variant: Variant, position: &Position) -> Self {
        if variant.rules().men_move_backward {
            return Self::new(variant, Slice::of(position));
        }
        let Position { own, enemy, kings, .. } = as_white(variant.board(), position);
        let (board, men) = (variant.board(), [own & !kings, enemy & !kings]);
        let reach = |men| if board.sideways().is_empty() { men } else { board.rows_of(men) };
        Self::with_men_on(variant, Slice::of(position), men.map(reach))
    }

    fn with_men_on(variant: Variant, slice: Slice, men_squares: [Bitboard; 2]) -> Self {
        let board = variant.board();
        let streaks =
            [0, 2].map(|at| Streak::count(variant.rules(), slice.0[at], slice.0[at + 1]) as u64);
        let [men, kings, enemy_men, enemy_kings] = slice.0.map(usize::from);
        let [for_men, for_enemy_men] = men_squares.map(|squares| squares.len() as usize);
        let free = board.square_count() as usize - men - enemy_men;
        let sizes = [
            (men, for_men),
            (enemy_men, for_enemy_men),
            (kings, free),
            (enemy_kings, free - kings),
        ];
        let sizes = sizes.map(|(k, n)| CHOOSE[k][n]);
        Self { slice, variant, board, men_squares, sizes, streaks }
    }

    /// How many numbers there are, the gaps included.
    pub(super) fn len(&self) -> u64 {
        self.sizes.iter().chain(&self.streaks).product()
    }

    /// The number of a position, which must belong to this slice.
    #[inline(always)]
    pub(super) fn number<W: Word>(&self, position: &Position<W>) -> u64 {
        let Position { own, enemy, kings, streaks, .. } = as_white(self.board, position);
        let free = self.board.squares.cast() & !((own | enemy) ^ kings);
        let men = rank(own & !kings, self.men_squares[0].cast()) * self.sizes[1]
            + rank(enemy & !kings, self.men_squares[1].cast());
        let with_kings = men * self.sizes[2] + rank(own & kings, free);
        let placement = with_kings * self.sizes[3] + rank(enemy & kings, free & !own);
        if self.streaks == [1; 2] {
            return placement;
        }
        let with_own = placement * self.streaks[0] + streaks[0].number(own & kings) as u64;
        with_own * self.streaks[1] + streaks[1].number(enemy & kings) as u64
    }
}

/// The rank of `set` among all subsets of `among` that have its size, in the order of their values
/// as integers (the combinatorial number system).
#[inline(always)]
pub(super) fn rank<W: Word>(set: Bitboard<W>, among: Bitboard<W>) -> u64 {
    let index_of = |square: Square| (among & square.earlier()).len() as usize;
    set.squares()
        .zip(&CHOOSE[1..])
        .map(|(square, choose)| choose[index_of(square) % Square::INDICES])
        .sum()
}

/// The inverse of a [`SliceIndex`], which turns a number back into a position.
pub(super) struct InverseIndex {
    index: SliceIndex,
    /// For each group of pieces, every combination in the order of [`rank`]. For men a bit stands
    /// for a square, and for kings it stands for an index among the free squares.
    combinations: [Vec<Bitboard>; 4],
    squares: Vec<Square>,
}

impl InverseIndex {
    pub(super) fn new(index: SliceIndex) -> Self {
        let [men, kings, enemy_men, enemy_kings] = index.slice.0;
        let counts = [men, enemy_men, kings, enemy_kings];
        let combinations = std::array::from_fn(|group| {
            let all = std::iter::successors(Some((1 << counts[group]) - 1), |&set| {
                Some(next_combination(set))
            });
            let on_squares = |indices: u128| match index.men_squares.get(group) {
                Some(allowed) => {
                    let chosen =
                        allowed.squares().zip(0_u32..).filter(|&(_, bit)| indices >> bit & 1 != 0);
                    chosen.map(|(square, _)| square).collect()
                }
                None => Bitboard(indices),
            };
            all.take(index.sizes[group] as usize).map(on_squares).collect()
        });
        Self { index, combinations, squares: index.board.squares.squares().collect() }
    }

    /// The position with this number, or `None` for a gap.
    #[inline(always)]
    pub(super) fn get<W: Word>(&self, number: u64) -> Option<Position<W>> {
        let [own, enemy] = self.index.streaks;
        if own * enemy == 1 {
            return self.placement(number);
        }
        let position = self.placement(number / enemy / own)?;
        let streak = |side: Bitboard<W>, digit: u64| {
            let (rules, kings) = (self.index.variant.rules(), position.kings);
            Streak::all(rules, side & !kings, side & kings).nth(digit as usize)
        };
        let streaks =
            [streak(position.own, number / enemy % own)?, streak(position.enemy, number % enemy)?];
        Some(Position { streaks, ..position })
    }

    #[inline(always)]
    fn placement<W: Word>(&self, mut number: u64) -> Option<Position<W>> {
        let mut sets = [Bitboard::EMPTY; 4];
        for group in (0..4).rev() {
            sets[group] =
                self.combinations[group][(number % self.index.sizes[group]) as usize].cast();
            number /= self.index.sizes[group];
        }
        let (men, enemy_men) = (sets[0], sets[1]);
        if (men & enemy_men).any() {
            return None;
        }
        let kings = self.spread(sets[2], men | enemy_men);
        let enemy_kings = self.spread(sets[3], men | enemy_men | kings);
        Some(Position::new(men | kings, enemy_men | enemy_kings, kings | enemy_kings, Color::White))
    }

    /// Converts a set of indices among the squares that are not `taken` into a set of squares.
    #[inline(always)]
    fn spread<W: Word>(
        &self,
        Bitboard(mut indices): Bitboard<W>,
        taken: Bitboard<W>,
    ) -> Bitboard<W> {
        for square in taken.squares() {
            // Insert a zero bit for the taken square: adding the bits above it to themselves shifts
            // them up by one.
            indices = indices.wrapping_add(indices & !W::ZERO << self.index.board.index_of(square));
        }
        Bitboard(indices).squares().map(|bit| self.squares[bit.index()]).collect()
    }
}

/// The next larger number with as many bits set (Gosper's hack).
fn next_combination(set: u128) -> u128 {
    let carried = set + (set & set.wrapping_neg());
    carried | (set ^ carried).unbounded_shr(set.trailing_zeros() + 2)
}

/// Calls `visit` for each way to choose `count` of the `free` squares, in the order of [`rank`].
/// The set that it passes also includes `placed`.
pub(super) fn for_each_placement(
    count: u8,
    free: Bitboard,
    placed: Bitboard,
    visit: &mut dyn FnMut(Bitboard),
) {
    if count == 0 {
        return visit(placed);
    }
    for square in free.squares() {
        for_each_placement(count - 1, free & square.earlier(), placed | square.bit(), visit);
    }
}
