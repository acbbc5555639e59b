//! Solves the quiet positions of a slice and its mirror, once the positions with captures are
//! solved.
//!
//! A quiet move changes only the mover's placement, which is a row of the mirror. So combining a
//! few rows of the mirror gives the wins and losses against 256 placements of the enemy at once.
//! This step is repeated wherever something has changed, and a position that is never settled is a
//! draw.
//!
//! Where men only move forward, the placements can be solved in blocks, starting with those whose men
//! are most advanced.

use std::ops::Range as Span;

use rayon::prelude::*;

use super::grid::{Bits, Cell, Grid, LANES, Strip, Tile, transpose};
use super::placements::Placements;
use crate::board::{Bitboard, Color};
use crate::cpu::Isa;
use crate::rules::{Goal, Move, Range, Rules};

/// A block has about this many placements of each side. If one side has fewer, the other gets more.
const BLOCK_SIDE: usize = 2048;
/// A lane with fewer new values than this writes them one by one, which is faster than transposing
/// a tile.
const SPARSE: u32 = 4;

/// The placements of one side.
#[derive(Clone, Copy)]
pub(super) struct Mover<'a> {
    pub(super) placements: &'a Placements,
    /// The placements with one man crowned. The mirror's grid has their
    /// [`Placements::just_crowned`] rows appended to its own.
    pub(super) crowned: Option<&'a Placements>,
}

/// The quiet moves of each placement in one strip, ignoring the enemy's pieces.
struct StripMoves {
    /// For each move, twice the row that it leads to. One is added if the move extends the previous
    /// move along the same line.
    rows: Vec<u32>,
    /// The index in `rows` of each lane's first move.
    starts: Vec<u32>,
}

/// The state of one side within a block.
struct BlockSide<'a> {
    strips: Span<usize>,
    moves: &'a [StripMoves],
    /// For each of this side's strips and each of the enemy's, the unsettled positions, indexed by
    /// this side's lane.
    open: Vec<Vec<Tile>>,
    /// For each of this side's placements, a bit for each enemy strip (modulo 64) in which the
    /// placement's row of the mirror has changed.
    dirty: Vec<u64>,
}

#[derive(Clone, Copy)]
pub(super) struct QuietSolver<I> {
    pub(super) isa: I,
    pub(super) rules: &'static Rules,
}

impl<I: Isa> QuietSolver<I> {
    /// `grids` holds the slice with each side to move, or just one grid if the slice is its own
    /// mirror. The side with fewer placements must come second, because its move lists stay in
    /// memory throughout.
    pub(super) fn solve(self, [large, small]: [Mover; 2], grids: &mut [Grid]) {
        let small_moves = self.moves(&small, 0..small.placements.strips());
        let side = BLOCK_SIDE.max(BLOCK_SIDE.pow(2) / small.placements.len());
        let small_side = if grids.len() == 1 { side } else { BLOCK_SIDE };
        for (index, rows) in self.blocks(large.placements, side).enumerate() {
            let (large_moves, count) = (
                self.moves(&large, rows.clone()),
                if grids.len() == 1 { index + 1 } else { usize::MAX },
            );
            for columns in self.blocks(small.placements, small_side).take(count) {
                let first = self.block_side(
                    large.placements,
                    rows.clone(),
                    small.placements,
                    &columns,
                    &large_moves,
                );
                let second = self.block_side(
                    small.placements,
                    columns.clone(),
                    large.placements,
                    &rows,
                    &small_moves[columns.clone()],
                );
                // In a slice that is its own mirror, both sides can need the same strip.
                let (last, is_shared) = (grids.len() - 1, |strip| rows.contains(&strip));
                let lend = |strip| match &mut grids[last].strips[strip] {
                    shared if last == 0 && is_shared(strip) => shared.clone(),
                    own => std::mem::take(own),
                };
                let mut lent: Vec<_> = columns.clone().map(lend).collect();
                self.solve_block([first, second], [&mut grids[0].strips[rows.clone()], &mut lent]);
                for (strip, lent) in grids[last].strips[columns].iter_mut().zip(lent) {
                    for (cell, other) in
                        std::mem::replace(strip, lent).into_iter().zip(strip.iter_mut())
                    {
                        other.add(cell);
                    }
                }
            }
        }
    }

    fn solve_block(
        self,
        [mut first, mut second]: [BlockSide; 2],
        [strips, mirror]: [&mut [Strip]; 2],
    ) {
        self.step(&mut first, &mut second, strips, mirror, true);
        let mut has_changed = self.step(&mut second, &mut first, mirror, strips, true);
        while has_changed && self.step(&mut first, &mut second, strips, mirror, false) {
            has_changed = self.step(&mut second, &mut first, mirror, strips, false);
        }
    }

    /// Divides the strips into blocks, so that every move stays in its block or leads to an earlier
    /// one. Neighbouring blocks may share a strip.
    fn blocks(self, side: &Placements, size: usize) -> impl Iterator<Item = Span<usize>> {
        let size = if self.rules.men_can_return() {
            side.len()
        } else {
            size.next_multiple_of(side.index.king_ways)
        };
        (0..side.len())
            .step_by(size)
            .map(move |first| first / LANES..side.len().min(first + size).div_ceil(LANES))
    }

    fn moves(self, mover: &Mover, strips: Span<usize>) -> Vec<StripMoves> {
        let of_strip = |strip: usize| {
            self.isa.run(
                #[inline(always)]
                || {
                    let mut moves = StripMoves { rows: Vec::new(), starts: vec![0] };
                    for number in strip * LANES..mover.placements.len().min((strip + 1) * LANES) {
                        self.list_moves(mover, number, &mut moves.rows);
                        moves.starts.push(moves.rows.len() as u32);
                    }
                    moves
                },
            )
        };
        strips.into_par_iter().map(of_strip).collect()
    }

    #[inline(always)]
    fn list_moves(
        self,
        Mover { placements, crowned, .. }: &Mover,
        number: usize,
        rows: &mut Vec<u32>,
    ) {
        let ([men, kings], index) = (placements.get(number), placements.index);
        let (empty, streak) = (index.board.squares ^ men ^ kings, placements.streak(number));
        for direction in index.board.directions() {
            let may_step = self.rules.men_move_backward || !direction.is_backward_for(Color::White);
            for to in (men.step(direction) & empty).only_if(may_step).squares() {
                let others = men ^ to.behind(direction).bit();
                let row = match crowned.filter(|_| !index.men_squares.contains(to)) {
                    None => index.number(others | to.bit(), kings),
                    Some(crowned) => {
                        let number = crowned.index.number(others, kings | to.bit()) as u32;
                        index.len
                            + crowned.just_crowned.partition_point(|&earlier| earlier < number)
                    }
                };
                rows.push(2 * row as u32);
            }
            for from in (kings ^ streak.resting_king()).squares() {
                let (mut to, mut goes_on) = (from.bit().step(direction) & empty, false);
                while to != Bitboard::EMPTY {
                    let moved = kings ^ from.bit() | to;
                    let mut row = index.number(men, moved);
                    if index.streaks > 1 {
                        row += streak.after(Move::<u128>::quiet(from, to.first())).number(moved);
                    }
                    rows.push(2 * row as u32 + u32::from(goes_on));
                    (to, goes_on) = (
                        (to.step(direction) & empty)
                            .only_if(self.rules.king_moves == Range::Flying),
                        true,
                    );
                }
            }
        }
    }

    fn block_side<'a>(
        self,
        own: &Placements,
        strips: Span<usize>,
        enemy: &Placements,
        columns: &Span<usize>,
        moves: &'a [StripMoves],
    ) -> BlockSide<'a> {
        let open_tile = |strip, column: usize| {
            self.isa.run(
                #[inline(always)]
                || {
                    let mut tile = [Bits::NONE; LANES];
                    for (open, number) in tile.iter_mut().zip(column * LANES..enemy.len()) {
                        *open = own.quiet(strip, enemy, number);
                    }
                    transpose(&mut tile);
                    tile
                },
            )
        };
        let open_tiles = |strip| {
            columns
                .clone()
                .into_par_iter()
                .with_min_len(16)
                .map(|column| open_tile(strip, column))
                .collect()
        };
        let open = strips.clone().into_par_iter().map(open_tiles).collect();
        BlockSide { dirty: vec![0; strips.len() * LANES], strips, moves, open }
    }

    /// Settles the positions of `own` whose values now follow from `mirror`, and returns whether
    /// there were any.
    fn step(
        self,
        own: &mut BlockSide,
        enemy: &mut BlockSide,
        strips: &mut [Strip],
        mirror: &[Strip],
        is_first: bool,
    ) -> bool {
        let (first_row, dirty) = (own.strips.start * LANES, &own.dirty);
        let work = strips.par_iter_mut().zip(&mut own.open).zip(own.moves);
        let changes: Vec<Vec<Bits>> = work
            .map(|((strip, open), moves)| {
                self.isa.run(
                    #[inline(always)]
                    || {
                        let mut due = [u64::MAX; LANES];
                        for (due, ends) in
                            due.iter_mut().zip(moves.starts.windows(2)).filter(|_| !is_first)
                        {
                            let dirty_of = |row: &u32| {
                                dirty.get((*row as usize / 2).wrapping_sub(first_row)).unwrap_or(&0)
                            };
                            *due = moves.rows[ends[0] as usize..ends[1] as usize]
                                .iter()
                                .fold(0, |due, row| due | dirty_of(row));
                        }
                        let (mut changes, mut fresh) =
                            (Vec::with_capacity(open.len()), [[Bits::NONE; LANES]; 2]);
                        for (index, (open, column)) in
                            open.iter_mut().zip(enemy.strips.clone()).enumerate()
                        {
                            let (replies, cells) = (&mirror[index], &mut strip[column * LANES..]);
                            let is_due = |lane: usize| due[lane] >> (index % 64) & 1 != 0;
                            changes.push(
                                self.settle_tile(moves, is_due, replies, open, cells, &mut fresh),
                            );
                        }
                        changes
                    },
                )
            })
            .collect();

        own.dirty.fill(0);
        for (index, changes) in changes.iter().enumerate() {
            for (changed, dirty) in changes.iter().zip(enemy.dirty.chunks_mut(LANES)) {
                changed.for_each(|lane| dirty[lane] |= 1 << (index % 64));
            }
        }
        changes.iter().flatten().any(|changed| changed.any())
    }

    /// Settles one tile, and returns the rows of `cells` that changed. `fresh` is a scratch buffer,
    /// which is all zeros before and after.
    #[inline(always)]
    fn settle_tile(
        self,
        moves: &StripMoves,
        is_due: impl Fn(usize) -> bool,
        replies: &[Cell],
        open: &mut Tile,
        cells: &mut [Cell],
        fresh: &mut [Tile; 2],
    ) -> Bits {
        let (mut changed, mut is_dense) = (Bits::NONE, false);
        for (lane, (open, ends)) in open.iter_mut().zip(moves.starts.windows(2)).enumerate() {
            if !is_due(lane) || !open.any() {
                continue;
            }
            let Cell { won, lost } =
                self.value(&moves.rows[ends[0] as usize..ends[1] as usize], replies);
            let new = (won | lost) & *open;
            if !new.any() {
                continue;
            }
            (*open, changed) = (*open & !new, changed | new);
            if !is_dense && new.count() < SPARSE {
                (won & new).for_each(|row| cells[row].won.set(lane));
                (lost & new).for_each(|row| cells[row].lost.set(lane));
            } else {
                (fresh[0][lane], fresh[1][lane], is_dense) = (won & new, lost & new, true);
            }
        }
        if is_dense {
            let [won, lost] = fresh;
            transpose(won);
            transpose(lost);
            for ((cell, won), lost) in cells.iter_mut().zip(won).zip(lost) {
                cell.add(Cell { won: std::mem::take(won), lost: std::mem::take(lost) });
            }
        }
        changed
    }

    /// The values that follow from `moves`. A position is won if any move leads to a loss, and lost
    /// if every move leads to a win. A move into a gap is blocked by an enemy piece.
    #[inline(always)]
    fn value(self, moves: &[u32], replies: &[Cell]) -> Cell {
        let [mut wins, mut holds, mut can_move, mut is_legal] = [Bits::NONE; 4];
        for &next in moves {
            let reply = replies[next as usize / 2];
            is_legal = (is_legal | Bits::all_if(next % 2 == 0)) & !reply.gaps();
            wins = wins | is_legal & reply.lost;
            holds = holds | is_legal & !reply.won;
            can_move = can_move | is_legal;
        }
        let is_stuck_a_win = Bits::all_if(self.rules.goal == Goal::NoMove) & !can_move;
        Cell { won: wins | is_stuck_a_win, lost: !(holds | is_stuck_a_win) }
    }
}
