//! Proving the tables right: every entry has to follow from its successors' entries.
//!
//! That is enough, because distances fall until there is no move. Nothing of the builder is
//! used: positions are listed by placing pieces, and only forward moves are made.

use std::path::Path;

use rayon::prelude::*;

use super::index::SliceIndex;
use super::loaded::LoadedSlices;
use super::slice::Slice;
use super::{Distance, Wdl, file};
use crate::board::{Bitboard, Color};
use crate::cpu::{Cpu, Isa, with_bit_isa};
use crate::error::{Result, refuse};
use crate::rules::{Game, Goal, Move, Position, Ruleset, Variant, capture, quiet, with_rules};

/// The positions of one table, those with a capture pending too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The men and kings of the side to move, and then of the other, as in `2110`.
    pub slice: String,
    /// For the side to move, like the next two.
    pub wins: u64,
    /// Neither side can force a win.
    pub draws: u64,
    /// The other side wins.
    pub losses: u64,
    /// In plies.
    pub longest_win: u16,
}

impl Census {
    fn with(mut self, other: Self) -> Self {
        (self.wins, self.draws, self.losses) =
            (self.wins + other.wins, self.draws + other.draws, self.losses + other.losses);
        self.longest_win = self.longest_win.max(other.longest_win);
        self
    }
}

/// Checks one table of a folder after another, on the threads of rayon's pool.
pub struct Verifier<'a> {
    variant: Variant,
    loaded: LoadedSlices<'a>,
    unchecked: std::vec::IntoIter<Slice>,
}

impl Iterator for Verifier<'_> {
    type Item = Result<Census>;

    fn next(&mut self) -> Option<Self::Item> {
        let slice = self.unchecked.next()?;
        Some(self.check(slice).map(|census| Census { slice: slice.to_string(), ..census }))
    }
}

impl<'a> Verifier<'a> {
    /// Finds the tables of up to so many pieces.
    pub fn new(folder: &'a Path, variant: Variant, pieces: u32) -> Self {
        let mut slices = Slice::of_game(variant, pieces);
        slices.retain(|&slice| file::path(folder, variant, slice).exists());
        Self { variant, loaded: LoadedSlices::new(folder, variant), unchecked: slices.into_iter() }
    }

    /// How many entries are still to be checked.
    pub fn entries(&self) -> u64 {
        self.unchecked
            .as_slice()
            .iter()
            .map(|&slice| SliceIndex::new(self.variant, slice).len())
            .sum()
    }

    pub(super) fn check(&mut self, slice: Slice) -> Result<Census> {
        self.loaded.hold(&[vec![slice], slice.successors(self.variant)].concat())?;
        let (variant, loaded) = (self.variant, &self.loaded);
        // Black is to move, since no successor then has to be turned round to be looked up.
        let [black_men, black_kings, men, kings] = slice.0;
        let uncrowned = |color| variant.board().squares & !variant.promotion_zone(color);

        // White's pieces are shared out among the threads, which each place Black's.
        let mut whites = Vec::new();
        place(men, uncrowned(Color::White), Bitboard::EMPTY, &mut |men| {
            place(kings, variant.board().squares & !men, Bitboard::EMPTY, &mut |kings| {
                whites.push((men | kings, kings))
            });
        });
        let check_all = |&(white, white_kings): &(Bitboard, Bitboard)| {
            let mut positions = Vec::new();
            place(black_men, uncrowned(Color::Black) & !white, Bitboard::EMPTY, &mut |men| {
                place(
                    black_kings,
                    variant.board().squares & !(white | men),
                    Bitboard::EMPTY,
                    &mut |kings| {
                        positions.push(Position::new(
                            white,
                            men | kings,
                            white_kings | kings,
                            Color::Black,
                        ));
                    },
                );
            });
            with_rules!(variant, |rules| with_bit_isa!(Cpu::fastest(), |isa| isa.run(
                #[inline(always)]
                || count(rules, loaded, &positions)
            )))
        };
        match whites.par_iter().map(check_all).try_reduce(Census::default, |a, b| Ok(a.with(b))) {
            Ok(census) => Ok(census),
            Err(wrong) => refuse!(
                Format,
                "table {slice} of {variant} is wrong: the entry of {} does not follow from its moves",
                Game::starting_from(variant, wrong).fen()
            ),
        }
    }
}

/// Calls `visit` with `placed` plus each choice of `count` of the `free` squares.
fn place(count: u8, free: Bitboard, placed: Bitboard, visit: &mut dyn FnMut(Bitboard)) {
    if count == 0 {
        return visit(placed);
    }
    for square in free.squares() {
        place(count - 1, free & Bitboard(square.bit().0 - 1), placed | square.bit(), visit);
    }
}

/// Fails with the first position whose entry is wrong.
#[inline(always)]
fn count<R: Ruleset>(
    rules: R,
    loaded: &LoadedSlices,
    positions: &[Position],
) -> std::result::Result<Census, Position> {
    let (mut census, mut moves) = (Census::default(), Vec::<Move>::new());
    let last_step = Distance::at_the_end(R::RULES.goal).0;
    for position in positions {
        moves.clear();
        if capture::generate(rules, position, &mut moves) == 0 {
            quiet::generate(rules, position, |step| moves.push(step));
        }
        let (mut fastest_win, mut slowest_loss, mut can_draw) = (u16::MAX, 0, false);
        if moves.is_empty() && R::RULES.goal == Goal::NoMove {
            fastest_win = last_step;
        }
        for &played in &moves {
            let reply = loaded.distance(rules, &position.after(rules, played));
            match reply.value() {
                Wdl::Loss => fastest_win = fastest_win.min(reply.0 + 1),
                Wdl::Win => slowest_loss = slowest_loss.max(reply.0 + 1),
                Wdl::Draw => can_draw = true,
            }
        }
        let (expected, tally) = match (fastest_win < u16::MAX, can_draw) {
            (true, _) => {
                census.longest_win = census.longest_win.max(fastest_win - last_step);
                (Distance(fastest_win), &mut census.wins)
            }
            (_, true) => (Distance::DRAW, &mut census.draws),
            _ => (Distance(slowest_loss), &mut census.losses),
        };
        if loaded.distance(rules, position) != expected {
            return Err(*position);
        }
        *tally += 1;
    }
    Ok(census)
}
