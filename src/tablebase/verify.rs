//! Verifies tables by checking that every entry follows from the entries of its successors.
//!
//! For a table with distances that is a proof, by induction on the distance. The check shares no
//! logic with the builder: it lists positions by placing pieces, and makes only forward moves.
//!
//! For a compact table it would not be a proof, because false wins could support each other in a
//! cycle. So a compact table is solved again and compared, and then a sample of its positions is
//! checked with the real move generator.

use std::path::Path;

use rand::RngExt;
use rayon::prelude::*;

use super::compact::{self, Workspace};
use super::distance::file;
use super::distance::loaded::LoadedSlices;
use super::index::{InverseIndex, SliceIndex, for_each_placement};
use super::slice::Slice;
use super::{Distance, TableSet, Wdl};
use crate::board::{Bitboard, Color};
use crate::cpu::{Cpu, Isa};
use crate::error::{Error, Result, error};
use crate::rules::{
    Game, Goal, Position, Ruleset, Streak, Variant, capture, quiet, with_rules_and_isa,
};
use crate::work::random_stream;

/// The counts of the positions of one table, including those with a pending capture.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The men and kings of the side to move, and then of the other, as in `2110`.
    pub slice: String,
    /// The positions that the side to move wins.
    pub wins: u64,
    /// The positions in which neither side can force a win.
    pub draws: u64,
    /// The positions that the side to move loses.
    pub losses: u64,
    /// The length of the longest win in plies, or `None` for a compact table.
    pub longest_win: Option<u16>,
}

impl Census {
    fn with(mut self, other: Self) -> Self {
        (self.wins, self.draws, self.losses) =
            (self.wins + other.wins, self.draws + other.draws, self.losses + other.losses);
        self.longest_win = self.longest_win.max(other.longest_win);
        self
    }
}

/// An iterator that verifies the tables of a folder one by one, on the threads of rayon's pool.
pub struct Verifier<'a> {
    folder: &'a Path,
    variant: Variant,
    loaded: LoadedSlices<'a>,
    workspace: Workspace<'a>,
    /// A compact slice is checked together with its mirror. The mirror's result waits here for its
    /// turn.
    mirror_results: Vec<(Slice, Result<[u64; 3]>)>,
    tables: Option<TableSet>,
    unchecked: std::vec::IntoIter<Slice>,
}

impl Iterator for Verifier<'_> {
    type Item = Result<Census>;

    fn next(&mut self) -> Option<Self::Item> {
        let slice = self.unchecked.next()?;
        let has_distances = file::path(self.folder, self.variant, slice).exists();
        let census = if has_distances { self.check(slice) } else { self.check_compact(slice) };
        Some(census.map(|census| Census { slice: slice.to_string(), ..census }))
    }
}

impl<'a> Verifier<'a> {
    /// Finds the folder's tables with up to `pieces` pieces.
    pub fn new(folder: &'a Path, variant: Variant, pieces: u32) -> Self {
        let mut slices = Slice::of_game(variant, pieces);
        slices.retain(|&slice| {
            [file::path, compact::file::path]
                .iter()
                .any(|path| path(folder, variant, slice).exists())
        });
        let (loaded, workspace) =
            (LoadedSlices::new(folder, variant), Workspace::new(folder, variant));
        Self {
            folder,
            variant,
            loaded,
            workspace,
            mirror_results: Vec::new(),
            tables: None,
            unchecked: slices.into_iter(),
        }
    }

    /// How many entries are still to be checked.
    pub fn entries(&self) -> u64 {
        self.unchecked
            .as_slice()
            .iter()
            .map(|&slice| SliceIndex::new(self.variant, slice).len())
            .sum()
    }

    fn check_compact(&mut self, slice: Slice) -> Result<Census> {
        /// How many positions of each slice are checked with the move generator.
        const SAMPLE: u64 = 100_000;
        let Self { folder, variant, .. } = *self;
        self.loaded.hold(&[])?;
        if !self.mirror_results.iter().any(|(checked, _)| *checked == slice) {
            let is_needed =
                self.unchecked.as_slice().last().is_some_and(|last| last.pieces() > slice.pieces());
            self.mirror_results.extend(self.workspace.check(slice, is_needed)?);
        }
        let [wins, draws, losses] = self
            .mirror_results
            .extract_if(.., |(checked, _)| *checked == slice)
            .next()
            .expect("it has been checked")
            .1?;

        let (index, tables) = (
            SliceIndex::new(variant, slice),
            &*self.tables.get_or_insert_with(|| TableSet::open(folder, variant)),
        );
        let (positions, mut random) =
            (InverseIndex::new(index), random_stream(0, slice.id() as u64));
        let sample: Vec<_> =
            (0..index.len().min(SAMPLE))
                .map(|number| {
                    if index.len() > SAMPLE { random.random_range(0..index.len()) } else { number }
                })
                .collect();
        let follows = |position: &Position| {
            tables
                .value(position)
                .is_some_and(|value| tables.best_of_moves(position) == Some(value))
        };
        match sample
            .par_iter()
            .filter_map(|&number| positions.get(number))
            .find_first(|position| !follows(position))
        {
            Some(wrong) => Err(self.wrong_entry(slice, wrong)),
            None => Ok(Census { wins, draws, losses, ..Census::default() }),
        }
    }

    fn wrong_entry(&self, slice: Slice, wrong: Position) -> Error {
        let (variant, fen) = (self.variant, Game::starting_from(self.variant, wrong).fen());
        error!(
            Format,
            "table {slice} of {variant} is wrong: the entry of {fen} does not follow from its moves"
        )
    }

    pub(super) fn check(&mut self, slice: Slice) -> Result<Census> {
        self.loaded.hold(&[vec![slice], slice.successors(self.variant)].concat())?;
        let (variant, loaded) = (self.variant, &self.loaded);
        // Black is to move, so that the successors have White to move and can be looked up without
        // turning the board.
        let [black_men, black_kings, men, kings] = slice.0;
        let uncrowned = |color| variant.board().squares & !variant.promotion_zone(color);

        // The threads divide White's placements, and each tries all of Black's against them.
        let mut whites = Vec::new();
        for_each_placement(men, uncrowned(Color::White), Bitboard::EMPTY, &mut |men| {
            for_each_placement(
                kings,
                variant.board().squares & !men,
                Bitboard::EMPTY,
                &mut |kings| whites.push((men | kings, kings)),
            );
        });
        let check_all = |&(white, white_kings): &(Bitboard, Bitboard)| {
            let mut positions = Vec::new();
            for_each_placement(
                black_men,
                uncrowned(Color::Black) & !white,
                Bitboard::EMPTY,
                &mut |men| {
                    for_each_placement(
                        black_kings,
                        variant.board().squares & !(white | men),
                        Bitboard::EMPTY,
                        &mut |kings| {
                            let placed = Position::new(
                                white,
                                men | kings,
                                white_kings | kings,
                                Color::Black,
                            );
                            for own in Streak::all(variant.rules(), men, kings) {
                                for enemy in
                                    Streak::all(variant.rules(), white ^ white_kings, white_kings)
                                {
                                    positions.push(Position { streaks: [own, enemy], ..placed });
                                }
                            }
                        },
                    );
                },
            );
            with_rules_and_isa!(variant, Cpu::fastest(), |rules, isa| isa.run(
                #[inline(always)]
                || count(rules, loaded, &positions)
            ))
        };
        let census =
            whites.par_iter().map(check_all).try_reduce(Census::default, |a, b| Ok(a.with(b)));
        let census = census.map_err(|wrong| self.wrong_entry(slice, wrong))?;
        Ok(Census { longest_win: census.longest_win.or(Some(0)), ..census })
    }
}

/// Checks and counts `positions`. The error is the first position whose entry is wrong.
#[inline(always)]
fn count<R: Ruleset>(
    rules: R,
    loaded: &LoadedSlices,
    positions: &[Position],
) -> std::result::Result<Census, Position> {
    let (mut census, mut moves) = (Census::default(), Vec::new());
    let last_step = Distance::at_the_end(rules.table().goal).0;
    for wide in positions {
        let position = &wide.cast();
        moves.clear();
        if capture::generate(rules, position, &mut moves) == 0 {
            quiet::generate(rules, position, |step| moves.push(step));
        }
        let (mut fastest_win, mut slowest_loss, mut can_draw) = (u16::MAX, 0, false);
        if moves.is_empty() && rules.table().goal == Goal::NoMove {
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
                census.longest_win = census.longest_win.max(Some(fastest_win - last_step));
                (Distance(fastest_win), &mut census.wins)
            }
            (_, true) => (Distance::DRAW, &mut census.draws),
            _ => (Distance(slowest_loss), &mut census.losses),
        };
        if loaded.distance(rules, position) != expected {
            return Err(*wide);
        }
        *tally += 1;
    }
    Ok(census)
}
