//! Solves, encodes and checks compact slices, and manages the finished slices that this needs in
//! memory.

use std::collections::HashMap;
use std::path::Path;

use super::captures::{CaptureSolver, RemainingPieces, ranks};
use super::file::{self, CompactFile};
use super::grid::{Bits, Cell, Grid, LANES};
use super::material::{Material, SideIndex};
use super::placements::Placements;
use super::runs;
use super::solve::{Mover, QuietSolver};
use crate::cpu::{Cpu, with_bit_isa};
use crate::error::{Result, refuse};
use crate::rules::Variant;
use crate::tablebase::slice::Slice;
use crate::tablebase::source::Source;

/// Finished slices that are not needed right now stay in memory up to this many bytes, because they
/// may soon be needed. Reading one back takes half as long as solving it.
const SPARE_BYTES: u64 = 1 << 30;

pub(in crate::tablebase) struct Workspace<'a> {
    folder: &'a Path,
    variant: Variant,
    placements: HashMap<Material, Placements>,
    /// The finished slices that captures lead to.
    whole: HashMap<Slice, Grid>,
    /// For each slice that a promotion leads to, only the rows [`Placements::just_crowned`].
    after_promotion: HashMap<Slice, Grid>,
    in_use: Vec<Slice>,
    spare_bytes: u64,
}

/// The slices that captures from `slice` lead to, including those in which the game is over.
fn after_captures(slice: Slice) -> Vec<Slice> {
    let [mover, waiting] = Material::of(slice);
    let remainders = (0..=waiting.men)
        .flat_map(|men| (0..=waiting.kings).map(move |kings| Material { men, kings }));
    let remainders = remainders.filter(|&left| left != waiting && left.men + left.kings > 0);
    remainders
        .flat_map(|left| {
            [Some(mover), mover.crowned()]
                .into_iter()
                .flatten()
                .map(move |mover| left.against(mover))
        })
        .collect()
}

fn after_promotion(slice: Slice) -> Option<Slice> {
    let [mover, waiting] = Material::of(slice);
    Some(waiting.against(mover.crowned()?))
}

fn grid_bytes(variant: Variant, slice: Slice) -> u64 {
    let [columns, rows] = Material::of(slice).map(|side| SideIndex::new(variant, side).len);
    columns.div_ceil(LANES) as u64 * rows as u64 * size_of::<Cell>() as u64
}

impl<'a> Workspace<'a> {
    pub(in crate::tablebase) fn new(folder: &'a Path, variant: Variant) -> Self {
        Self {
            folder,
            variant,
            placements: HashMap::new(),
            whole: HashMap::new(),
            in_use: Vec::new(),
            after_promotion: HashMap::new(),
            spare_bytes: SPARE_BYTES,
        }
    }

    /// A workspace that keeps every slice that it will need in memory, since it has no files to
    /// read them back from.
    pub(in crate::tablebase) fn without_folder(variant: Variant) -> Self {
        Self { spare_bytes: u64::MAX, ..Self::new(Path::new(""), variant) }
    }

    /// An estimate of the peak memory for solving a slice and its mirror.
    pub(in crate::tablebase) fn bytes_for(variant: Variant, slice: Slice) -> u64 {
        /// The bytes per placement for its look-up tables and move lists, and for those of the
        /// related materials.
        const PLACEMENT_BYTES: u64 = 160;
        let bytes = |slices: Vec<Slice>| {
            slices.into_iter().map(|slice| grid_bytes(variant, slice)).sum::<u64>()
        };
        let crowned = |next: Slice| {
            grid_bytes(variant, next) * u64::from(next.0[3]) / u64::from(variant.rows())
        };
        let own = bytes(slice.pair().collect())
            + slice.pair().filter_map(after_promotion).map(crowned).sum::<u64>();
        let smaller = slice.pair().map(|slice| bytes(after_captures(slice))).max().unwrap_or(0);
        let placements: u64 =
            Material::of(slice).iter().map(|&side| SideIndex::new(variant, side).len as u64).sum();
        own + smaller + (2 * own).min(SPARE_BYTES) + PLACEMENT_BYTES * placements
    }

    /// Solves a slice and its mirror, and passes the bytes of each file to `save`. `is_needed_later` says
    /// whether larger slices will need these.
    pub(in crate::tablebase) fn build(
        &mut self,
        slice: Slice,
        is_needed_later: bool,
        mut save: impl FnMut(Slice, Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        self.free_unneeded(slice);
        for (slice, grid) in self.solve(slice)? {
            let [mover, waiting] = self.sides(slice);
            let (lengths, pages) = with_bit_isa!(Cpu::fastest(), |isa| runs::encode(
                isa,
                &grid,
                mover.len(),
                #[inline(always)]
                |strip, row| mover.quiet(strip, waiting, row)
            ));
            save(slice, file::to_bytes(self.variant, slice, &lengths, &pages))?;
            self.keep(slice, grid, is_needed_later);
        }
        Ok(())
    }

    /// Solves a slice and its mirror again, and compares each with its compact file. Returns the
    /// numbers of wins, draws and losses of each.
    pub(in crate::tablebase) fn check(
        &mut self,
        slice: Slice,
        is_needed_later: bool,
    ) -> Result<Vec<(Slice, Result<[u64; 3]>)>> {
        let mut results = Vec::new();
        self.free_unneeded(slice);
        for (slice, grid) in self.solve(slice)? {
            let mut wrong = 0;
            let compared = self.read(slice, |strip, row, stored, quiet| {
                let solved = grid.strips[strip][row];
                let differs = |a: Bits, b: Bits| a & !b | b & !a;
                wrong += u64::from(
                    (quiet & (differs(solved.won, stored.won) | differs(solved.lost, stored.lost)))
                        .count(),
                );
            });
            results.push((slice, compared.and_then(|()| match wrong {
                0 => Ok(grid.census()),
                _ => refuse!(Format, "table {slice} of {} is wrong: {wrong} entries do not follow from their moves", self.variant),
            })));
            self.keep(slice, grid, is_needed_later);
        }
        Ok(results)
    }

    fn keep(&mut self, slice: Slice, grid: Grid, is_whole: bool) {
        if Material::of(slice)[1].kings > 0 && grid_bytes(self.variant, slice) <= self.spare_bytes {
            self.after_promotion.insert(slice, grid.only(&self.sides(slice)[1].just_crowned));
        }
        if is_whole {
            self.whole.insert(slice, grid);
        }
    }

    fn sides(&self, slice: Slice) -> [&Placements; 2] {
        Material::of(slice).map(|side| &self.placements[&side])
    }

    /// Solves a slice and its mirror. It returns one grid if the slice is its own mirror, and
    /// otherwise two.
    fn solve(&mut self, slice: Slice) -> Result<Vec<(Slice, Grid)>> {
        let mut pair: Vec<_> = slice.pair().collect();
        pair.sort_by_key(|&slice| {
            std::cmp::Reverse(SideIndex::new(self.variant, Material::of(slice)[0]).len)
        });
        // Each grid is extended by the rows that promotions from its mirror lead to.
        let promoted_for = |slice: &Slice| {
            after_promotion(slice.mirror())
                .map_or(Ok(Grid::default()), |next| self.rows_after_promotion(next))
        };
        let promoted: Vec<_> = pair.iter().map(promoted_for).collect::<Result<_>>()?;
        let mut grids = Vec::new();
        for (&slice, promoted) in pair.iter().zip(promoted) {
            let mut grid =
                self.with_captures(slice, promoted.strips.first().map_or(0, Vec::len))?;
            grid.strips
                .iter_mut()
                .zip(promoted.strips)
                .for_each(|(strip, rows)| strip.extend(rows));
            grids.push(grid);
        }
        Material::of(slice)
            .into_iter()
            .flat_map(|side| [Some(side), side.crowned()])
            .flatten()
            .for_each(|side| self.list_placements(side));
        let movers = Material::of(pair[0]).map(|side| Mover {
            placements: &self.placements[&side],
            crowned: side.crowned().map(|crowned| &self.placements[&crowned]),
        });
        with_bit_isa!(Cpu::fastest(), |isa| QuietSolver { isa, rules: self.variant.rules() }
            .solve(movers, &mut grids));
        for (grid, &slice) in grids.iter_mut().zip(&pair) {
            grid.strips.iter_mut().for_each(|strip| strip.truncate(self.sides(slice)[1].len()));
        }
        Ok(pair.into_iter().zip(grids).collect())
    }

    /// Drops finished slices that are not in use, largest first, until the rest fit in
    /// `spare_bytes`.
    fn make_room(&mut self) {
        let bytes = |grid: &Grid| {
            grid.strips.iter().map(|strip| size_of_val(&strip[..]) as u64).sum::<u64>()
        };
        let mut room = self.spare_bytes;
        for (grids, needed) in
            [(&mut self.after_promotion, &[][..]), (&mut self.whole, &self.in_use[..])]
        {
            let mut spare: Vec<_> = grids
                .iter()
                .filter(|(slice, _)| !needed.contains(slice))
                .map(|(&slice, grid)| (bytes(grid), slice))
                .collect();
            spare.sort();
            for (size, slice) in spare {
                match room.checked_sub(size) {
                    Some(left) => room = left,
                    None => drop(grids.remove(&slice)),
                }
            }
        }
    }

    /// Frees the placements and promotion rows that `slice` and later slices no longer need.
    fn free_unneeded(&mut self, slice: Slice) {
        let (sides, larger_side) = (Material::of(slice), slice.larger_side());
        self.after_promotion
            .retain(|held, _| (held.pieces(), held.larger_side()) == (slice.pieces(), larger_side));
        self.placements.retain(|&material, _| {
            u32::from(material.men + material.kings) < larger_side
                || sides.iter().any(|&side| side == material || side.crowned() == Some(material))
        });
    }

    fn rows_after_promotion(&mut self, slice: Slice) -> Result<Grid> {
        if let Some(rows) = self.after_promotion.remove(&slice) {
            return Ok(rows);
        }
        let waiting = Material::of(slice)[1];
        self.hold(slice)?;
        self.list_placements(waiting);
        let rows = self.whole[&slice].only(&self.placements[&waiting].just_crowned);
        if grid_bytes(self.variant, slice) > self.spare_bytes / 8 {
            self.whole.remove(&slice);
        }
        Ok(rows)
    }

    /// Brings a finished slice into memory. A slice that is stored with distances is small, and
    /// quicker to solve again than to convert.
    fn hold(&mut self, slice: Slice) -> Result<()> {
        let grids = if self.whole.contains_key(&slice) {
            Vec::new()
        } else if !slice.has_table(self.variant) {
            vec![(slice, self.finished_grid(slice))]
        } else if crate::tablebase::distance::file::path(self.folder, self.variant, slice).exists()
        {
            self.solve(slice)?
        } else {
            vec![(slice, self.load(slice)?)]
        };
        self.whole.extend(grids);
        Ok(())
    }

    fn load(&mut self, slice: Slice) -> Result<Grid> {
        let mut grid = self.with_captures(slice, 0)?;
        self.read(slice, |strip, row, stored, quiet| {
            grid.strips[strip][row].add(Cell { won: stored.won & quiet, lost: stored.lost & quiet })
        })?;
        Ok(grid)
    }

    /// Calls `visit` with each strip, each row, the values that the file stores there, and the
    /// lanes for which those values are valid.
    fn read(&self, slice: Slice, mut visit: impl FnMut(usize, usize, Cell, Bits)) -> Result<()> {
        let source = Source::open(
            &file::FORMAT,
            file::path(self.folder, self.variant, slice),
            self.variant,
            slice,
        )?;
        let [mover, waiting] = self.sides(slice);
        runs::decode(&CompactFile::new(source.held()?)?, mover.len(), |strip, row, stored| {
            visit(strip, row, stored, mover.quiet(strip, waiting, row))
        })
    }

    /// The grid of a slice in which the game is over. It is drawn if one piece each is a draw.
    /// Otherwise it is lost, because the first king wins and the waiting side has one.
    fn finished_grid(&mut self, slice: Slice) -> Grid {
        Material::of(slice).into_iter().for_each(|side| self.list_placements(side));
        let [mover, waiting] = self.sides(slice);
        let all_lost = Bits::all_if(!slice.is_drawn_outright(self.variant));
        let strip = |strip| {
            let cell = |gaps| Cell { won: gaps, lost: gaps | all_lost };
            waiting.occupied.iter().map(|&pieces| cell(mover.gaps(strip, pieces))).collect()
        };
        Grid { strips: (0..mover.strips()).map(strip).collect() }
    }

    fn with_captures(&mut self, slice: Slice, spare_rows: usize) -> Result<Grid> {
        let needed = after_captures(slice);
        let earlier = self.in_use.len();
        self.in_use.extend(&needed);
        self.make_room();
        let outcome = needed.into_iter().try_for_each(|next| self.hold(next));
        self.make_room();
        self.in_use.truncate(earlier);
        outcome?;
        let ([mover, waiting], rules) = (Material::of(slice), self.variant.rules());
        [mover, waiting]
            .into_iter()
            .chain(mover.crowned())
            .for_each(|side| self.list_placements(side));
        let crowned = mover.crowned().map(|crowned| &self.placements[&crowned]);
        let (waiting, mover) = (self.remaining_pieces(waiting, mover), &self.placements[&mover]);
        Ok(with_bit_isa!(Cpu::fastest(), |isa| CaptureSolver {
            isa,
            rules,
            mover,
            crowned,
            waiting,
            ranks: ranks(rules)
        }
        .grid(spare_rows)))
    }

    fn remaining_pieces(&self, left: Material, mover: Material) -> RemainingPieces<'_> {
        RemainingPieces {
            placements: &self.placements[&left],
            values: [Some(mover), mover.crowned()]
                .map(|mover| self.whole.get(&left.against(mover?))),
            next: [false, true].map(|is_king| {
                Some(Box::new(self.remaining_pieces(left.without(is_king)?, mover)))
            }),
        }
    }

    /// Lists the placements of `material`, and of everything that captures can leave of it.
    fn list_placements(&mut self, material: Material) {
        let smaller = [false, true].map(|is_king| material.without(is_king));
        smaller.into_iter().flatten().for_each(|smaller| self.list_placements(smaller));
        if !self.placements.contains_key(&material) {
            let listed = Placements::new(
                self.variant,
                material,
                smaller.map(|smaller| self.placements.get(&smaller?)),
            );
            self.placements.insert(material, listed);
        }
    }
}
