//! Solving, saving and checking compact slices, with the finished ones that this takes in memory.

use std::collections::HashMap;
use std::path::Path;

use super::captures::{CaptureSolver, Remnant, ranks};
use super::file::{self, CompactFile};
use super::grid::{Bits, Cell, Grid, LANES, Strip};
use super::material::{Material, SideIndex};
use super::placements::Placements;
use super::runs;
use super::solve::{Mover, QuietSolver};
use crate::cpu::{Cpu, with_bit_isa};
use crate::error::{Result, refuse};
use crate::rules::Variant;
use crate::store;
use crate::tablebase::Wdl;
use crate::tablebase::slice::Slice;
use crate::tablebase::source::Source;

/// Slices that are not needed just now are kept up to this many bytes, since they soon may be.
const SPARE_BYTES: u64 = 1 << 30;

pub(in crate::tablebase) struct Workspace<'a> {
    folder: &'a Path,
    variant: Variant,
    placements: HashMap<Material, Placements>,
    /// The slices to which captures lead.
    whole: HashMap<Slice, Grid>,
    /// For those to which a promotion leads, the rows [`Placements::just_crowned`].
    after_promotion: HashMap<Slice, Grid>,
}

/// The slices to which the captures of this one lead, those in which the game is over too.
fn after_captures(slice: Slice) -> Vec<Slice> {
    let [mover, waiting] = Material::of(slice);
    let remnants = (0..=waiting.men)
        .flat_map(|men| (0..=waiting.kings).map(move |kings| Material { men, kings }));
    let remnants = remnants.filter(|&left| left != waiting && left.men + left.kings > 0);
    remnants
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
            after_promotion: HashMap::new(),
        }
    }

    /// About the most memory that a slice and its mirror take.
    pub(in crate::tablebase) fn bytes_for(variant: Variant, slice: Slice) -> u64 {
        /// For its list, its lanes and its joins, and those of its neighbours.
        const PLACEMENT_BYTES: u64 = 60;
        let [own, smaller] =
            [vec![slice, slice.mirror()], [slice, slice.mirror()].map(after_captures).concat()]
                .map(|slices| {
                    slices.into_iter().map(|slice| grid_bytes(variant, slice)).sum::<u64>()
                });
        let placements: u64 =
            Material::of(slice).iter().map(|&side| SideIndex::new(variant, side).len as u64).sum();
        own * 9 / 4 + (8 * smaller).min(SPARE_BYTES).max(smaller) + PLACEMENT_BYTES * placements
    }

    /// Solves and saves a slice and its mirror, and returns the bytes written. `keeps` says whether
    /// larger slices will need them.
    pub(in crate::tablebase) fn build(&mut self, slice: Slice, keeps: bool) -> Result<u64> {
        let mut written = 0;
        self.make_room(&[slice, slice.mirror()]);
        for (slice, grid) in self.solve(slice)? {
            let columns = SideIndex::new(self.variant, Material::of(slice)[0]).len;
            let (lengths, pages) =
                with_bit_isa!(Cpu::fastest(), |isa| runs::encode(isa, &grid, columns));
            let bytes = file::to_bytes(self.variant, slice, &lengths, &pages);
            store::save(&file::path(self.folder, self.variant, slice), &bytes)?;
            written += bytes.len() as u64;
            self.keep(slice, grid, keeps);
        }
        Ok(written)
    }

    /// Solves a slice and its mirror again, and compares each that has a compact file with that.
    /// Returns their wins, draws and losses.
    pub(in crate::tablebase) fn check(
        &mut self,
        slice: Slice,
        keeps: bool,
    ) -> Result<Vec<(Slice, Result<[u64; 3]>)>> {
        let mut results = Vec::new();
        self.make_room(&[slice, slice.mirror()]);
        for (slice, grid) in self.solve(slice)? {
            let mut wrong = 0;
            let compared = self.read(slice, |row, word, value, columns| {
                let Strip { cells, quiet } = &grid.strips[word / 4];
                let [won, lost] = [cells[row].won, cells[row].lost].map(|bits| bits.0[word % 4]);
                wrong += (columns
                    & quiet[row].0[word % 4]
                    & ![!(won | lost), won, lost][value as usize])
                    .count_ones() as u64;
            });
            results.push((slice, compared.and_then(|()| match wrong {
                0 => Ok(grid.census()),
                _ => refuse!(Format, "table {slice} of {} is wrong: {wrong} entries do not follow from their moves", self.variant),
            })));
            self.keep(slice, grid, keeps);
        }
        Ok(results)
    }

    fn keep(&mut self, slice: Slice, mut grid: Grid, is_whole: bool) {
        grid.strips.iter_mut().for_each(|strip| strip.quiet = Vec::new());
        let waiting = Material::of(slice)[1];
        if waiting.kings > 0 {
            self.after_promotion.insert(slice, grid.only(&self.placements[&waiting].just_crowned));
        }
        if is_whole {
            self.whole.insert(slice, grid);
        }
    }

    /// One entry for a slice that is its own mirror, and otherwise two.
    fn solve(&mut self, slice: Slice) -> Result<Vec<(Slice, Grid)>> {
        let mut pair = [slice, slice.mirror()];
        pair.sort_by_key(|&slice| {
            std::cmp::Reverse(SideIndex::new(self.variant, Material::of(slice)[0]).len)
        });
        let mut promoted_for =
            |slice| after_promotion(slice).map(|next| self.rows_after_promotion(next)).transpose();
        let first = promoted_for(pair[0])?;
        let promoted =
            [if pair[0] == pair[1] { first.clone() } else { promoted_for(pair[1])? }, first];
        let mut grids = [Grid::default(), Grid::default()];
        for ((grid, slice), promoted) in grids.iter_mut().zip(pair).zip(promoted) {
            *grid = self.with_captures(
                slice,
                promoted.as_ref().map_or(0, |rows| rows.strips[0].cells.len()),
            )?;
            for (strip, rows) in grid.strips.iter_mut().zip(promoted.unwrap_or_default().strips) {
                strip.cells.extend(rows.cells);
            }
        }
        let sides = Material::of(pair[0]);
        let mut grids_left = grids.iter_mut();
        let movers = sides.map(|side| Mover {
            placements: &self.placements[&side],
            crowned: side.crowned().map(|crowned| &self.placements[&crowned]),
            grid: grids_left.next().expect("each side has one"),
        });
        with_bit_isa!(Cpu::fastest(), |isa| QuietSolver { isa, rules: self.variant.rules() }
            .solve(movers));
        grids
            .iter_mut()
            .flat_map(|grid| &mut grid.strips)
            .for_each(|strip| strip.cells.truncate(strip.quiet.len()));
        Ok(pair.into_iter().zip(grids).take(if pair[0] == pair[1] { 1 } else { 2 }).collect())
    }

    /// Drops what this pair can do without, the largest first.
    fn make_room(&mut self, pair: &[Slice; 2]) {
        let needed = pair.map(after_captures).concat();
        let mut held: Vec<_> = self
            .whole
            .keys()
            .map(|&slice| (!needed.contains(&slice), grid_bytes(self.variant, slice), slice))
            .collect();
        held.sort();
        let mut bytes = 0;
        for (is_spare, size, slice) in held {
            bytes += size;
            if is_spare && bytes > SPARE_BYTES {
                self.whole.remove(&slice);
            }
        }
        // A promotion keeps the number of pieces on each side.
        let counts = |slice: Slice| Material::of(slice).map(|side| side.men + side.kings);
        self.after_promotion.retain(|&slice, _| pair.map(counts).contains(&counts(slice)));
        let sides = Material::of(pair[0]);
        let most = counts(pair[0]).into_iter().max().unwrap_or(0);
        self.placements.retain(|&material, _| {
            material.men + material.kings < most
                || sides.iter().any(|&side| side == material || side.crowned() == Some(material))
        });
    }

    fn rows_after_promotion(&mut self, slice: Slice) -> Result<Grid> {
        if let Some(rows) = self.after_promotion.remove(&slice) {
            return Ok(rows);
        }
        let waiting = Material::of(slice)[1];
        self.hold(slice)?;
        self.list(waiting);
        let rows = self.whole[&slice].only(&self.placements[&waiting].just_crowned);
        if grid_bytes(self.variant, slice) > SPARE_BYTES / 8 {
            self.whole.remove(&slice);
        }
        Ok(rows)
    }

    /// Brings in a finished slice. One that has distances is small, and quicker to solve than to convert.
    fn hold(&mut self, slice: Slice) -> Result<()> {
        let grids = if self.whole.contains_key(&slice) {
            Vec::new()
        } else if !slice.has_table(self.variant) {
            vec![(slice, self.lost_at_once(slice))]
        } else if crate::tablebase::file::path(self.folder, self.variant, slice).exists() {
            self.solve(slice)?
        } else {
            vec![(slice, self.load(slice)?)]
        };
        for (slice, mut grid) in grids {
            grid.strips.iter_mut().for_each(|strip| strip.quiet = Vec::new());
            self.whole.insert(slice, grid);
        }
        Ok(())
    }

    fn load(&mut self, slice: Slice) -> Result<Grid> {
        let mut grid = self.with_captures(slice, 0)?;
        self.read(slice, |row, word, value, columns| {
            let Strip { cells, quiet } = &mut grid.strips[word / 4];
            let columns = columns & quiet[row].0[word % 4];
            cells[row].won.0[word % 4] |= if value == Wdl::Win { columns } else { 0 };
            cells[row].lost.0[word % 4] |= if value == Wdl::Loss { columns } else { 0 };
        })?;
        Ok(grid)
    }

    fn read(&self, slice: Slice, visit: impl FnMut(usize, usize, Wdl, u64)) -> Result<()> {
        let source = Source::open(
            &file::FORMAT,
            file::path(self.folder, self.variant, slice),
            self.variant,
            slice,
        )?;
        runs::decode(
            &CompactFile::new(source.held()?)?,
            SideIndex::new(self.variant, Material::of(slice)[0]).len,
            visit,
        )
    }

    /// Where the first king wins, the slices in which the waiting side has it.
    fn lost_at_once(&mut self, slice: Slice) -> Grid {
        Material::of(slice).into_iter().for_each(|side| self.list(side));
        let [mover, waiting] = Material::of(slice).map(|side| &self.placements[&side]);
        let strip = |strip| {
            let cell = |&pieces| Cell { won: mover.gaps(strip, pieces), lost: !Bits::NONE };
            Strip { cells: waiting.occupied.iter().map(cell).collect(), quiet: Vec::new() }
        };
        Grid { strips: (0..mover.strips()).map(strip).collect() }
    }

    fn with_captures(&mut self, slice: Slice, spare_rows: usize) -> Result<Grid> {
        after_captures(slice).into_iter().try_for_each(|next| self.hold(next))?;
        let ([mover, waiting], rules) = (Material::of(slice), self.variant.rules());
        [mover, waiting].into_iter().chain(mover.crowned()).for_each(|side| self.list(side));
        let crowned = mover.crowned().map(|crowned| &self.placements[&crowned]);
        let (waiting, mover) = (self.remnant(waiting, mover), &self.placements[&mover]);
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

    fn remnant(&self, left: Material, mover: Material) -> Remnant<'_> {
        Remnant {
            placements: &self.placements[&left],
            values: [Some(mover), mover.crowned()]
                .map(|mover| self.whole.get(&left.against(mover?))),
            next: [false, true]
                .map(|is_king| Some(Box::new(self.remnant(left.without(is_king)?, mover)))),
        }
    }

    /// Has the placements of `material` at hand, and of all that captures can leave of it.
    fn list(&mut self, material: Material) {
        let smaller = [false, true].map(|is_king| material.without(is_king));
        smaller.into_iter().flatten().for_each(|smaller| self.list(smaller));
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
