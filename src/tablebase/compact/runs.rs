//! Run-length encodes a solved slice into pages, and decodes it again.
//!
//! Captures and gaps are never probed, so they take whichever value makes the runs cheapest.

use std::ops::Range;

use rayon::prelude::*;

use super::code::{CodeLengths, LINE_BYTES, MAX_CODE_LEN, SIZES, SYMBOLS, codes};
use super::file::{CompactFile, LINES, RunPage};
use super::grid::{Bits, Cell, Grid, LANES};
use crate::cpu::Isa;
use crate::error::Result;
use crate::tablebase::Wdl;

/// Each thread encodes about this many entries at a time. Every such part ends with a partly filled
/// page.
const PART_ENTRIES: usize = 1 << 25;
/// The prefix code is fitted to a sample of about this many entries, in [`FITTINGS`] rounds.
const SAMPLE_ENTRIES: usize = 1 << 24;
const FITTINGS: usize = 4;

/// A run of one value, which starts where the previous run ends. It may end anywhere in `ends`,
/// because the entries there are never probed.
#[derive(Clone)]
struct Run {
    value: usize,
    ends: Range<u64>,
}

/// Returns the lengths of the prefix code, and each page with the number of its first entry. Given
/// a strip and a row, `quiet` returns the entries whose values must be kept.
pub(super) fn encode(
    isa: impl Isa,
    grid: &Grid,
    columns: usize,
    quiet: impl Fn(usize, usize) -> Bits + Sync,
) -> (CodeLengths, Vec<(u64, RunPage)>) {
    let rows = grid.strips[0].len();
    let runs_of = |rows: Range<usize>| {
        isa.run(
            #[inline(always)]
            || runs(grid, columns, &quiet, rows),
        )
    };
    let (sampled, stride) = ((4096 / columns).max(1), (rows * columns / SAMPLE_ENTRIES) | 1);
    let sample: Vec<_> = (0..rows)
        .into_par_iter()
        .step_by(sampled * stride)
        .map(|first| ((first * columns) as u64, runs_of(first..rows.min(first + sampled))))
        .collect();
    let lengths = (0..FITTINGS).fold([[7; SYMBOLS]; 3], |lengths, _| {
        let (encoder, mut counts) = (RunEncoder::new(&lengths), [[0; SYMBOLS]; 3]);
        for (first, runs) in &sample {
            encoder.for_each(*first, runs, |_, last, symbol, _| counts[last][symbol] += 1);
        }
        counts.map(code_lengths)
    });
    let (part, encoder) = (PART_ENTRIES.div_ceil(columns), RunEncoder::new(&lengths));
    let pages = |first: usize| {
        encoder.pages((first * columns) as u64, &runs_of(first..rows.min(first + part)))
    };
    (lengths, (0..rows).into_par_iter().step_by(part).flat_map_iter(pages).collect())
}

#[inline(always)]
fn runs(
    grid: &Grid,
    columns: usize,
    quiet: impl Fn(usize, usize) -> Bits,
    rows: Range<usize>,
) -> Vec<Run> {
    let (mut runs, mut value, mut needed_until) = (Vec::new(), None, 0);
    for row in rows.clone() {
        for ((index, strip), first) in
            grid.strips.iter().enumerate().zip(((row * columns) as u64..).step_by(LANES))
        {
            let (quiet, cell) = (quiet(index, row), &strip[row]);
            for (word, first) in (0..4).zip((first..).step_by(64)) {
                let (mut rest, won, lost) = (quiet.0[word], cell.won.0[word], cell.lost.0[word]);
                let with_value = [!(won | lost), won, lost];
                while rest != 0 {
                    let others = rest & !value.map_or(0, |value: usize| with_value[value]);
                    let same = rest & others.wrapping_sub(1) & !others;
                    if same != 0 {
                        needed_until = first + 64 - u64::from(same.leading_zeros());
                    }
                    rest ^= same;
                    if others != 0 {
                        let next = others.trailing_zeros();
                        runs.extend(value.map(|value| Run {
                            value,
                            ends: needed_until..first + u64::from(next) + 1,
                        }));
                        value = Some((won >> next & 1 | (lost >> next & 1) << 1) as usize);
                    }
                }
            }
        }
    }
    let end = (rows.end * columns) as u64;
    runs.push(Run { value: value.unwrap_or(0), ends: end..end + 1 });
    runs
}

/// Builds a length-limited prefix code greedily. While code space is left, it shortens the code
/// that saves the most bits for the space that this takes.
fn code_lengths(counts: [u64; SYMBOLS]) -> [u8; SYMBOLS] {
    let room = |length: u8| 1_u32 << (MAX_CODE_LEN - length);
    let mut lengths = [MAX_CODE_LEN; SYMBOLS];
    loop {
        let free = room(0) - lengths.iter().map(|&length| room(length)).sum::<u32>();
        let fitting =
            (0..SYMBOLS).filter(|&symbol| lengths[symbol] > 1 && room(lengths[symbol]) <= free);
        match fitting.max_by_key(|&symbol| counts[symbol] << lengths[symbol]) {
            Some(symbol) => lengths[symbol] -= 1,
            None => return lengths,
        }
    }
}

/// Chooses where each run ends, so that its code is as short as possible.
struct RunEncoder<'a> {
    lengths: &'a CodeLengths,
    /// The size class of each short length.
    sizes: Vec<u8>,
}

impl<'a> RunEncoder<'a> {
    fn new(lengths: &'a CodeLengths) -> Self {
        Self {
            lengths,
            sizes: (0..4096).map(|length| Self::search_size(length.max(1)) as u8).collect(),
        }
    }

    fn search_size(length: u64) -> usize {
        let holds = |&(min_length, bits): &(u32, u8)| {
            (u64::from(min_length)..u64::from(min_length) + (1 << bits)).contains(&length)
        };
        SIZES.iter().position(holds).expect("a part has fewer than 2^32 entries")
    }

    /// Calls `visit` with each run's first entry, the value before it, its symbol and its length.
    #[inline(always)]
    fn for_each(
        &self,
        mut first: u64,
        runs: &[Run],
        mut visit: impl FnMut(u64, usize, usize, u64),
    ) {
        let size = |length: u64| {
            self.sizes
                .get(length as usize)
                .map_or_else(|| Self::search_size(length), |&size| size.into())
        };
        let mut last = (runs[0].value + 1) % 3;
        for Run { value, ends } in runs {
            let (turn, shortest, longest) =
                ((value + 2 - last) % 3, ends.start - first, ends.end - 1 - first);
            let cost = |&size: &usize| self.lengths[last][2 * size + turn] + SIZES[size].1;
            let size = (size(shortest)..size(longest) + 1)
                .rev()
                .min_by_key(cost)
                .expect("a run has a length");
            let length = longest.min(u64::from(SIZES[size].0) + (1 << SIZES[size].1) - 1);
            visit(first, last, 2 * size + turn, length);
            (first, last) = (first + length, *value);
        }
    }

    fn pages(&self, first: u64, runs: &[Run]) -> Vec<(u64, RunPage)> {
        let codes =
            self.lengths.each_ref().map(|lengths| codes(lengths).expect("they were fitted"));
        let (mut lines, mut used) =
            (Vec::<(u64, [u64; LINE_BYTES / 8 + 1])>::new(), 8 * LINE_BYTES);
        self.for_each(first, runs, |first, last, symbol, length| {
            let ((min_length, added_bits), code_bits) =
                (SIZES[symbol / 2], self.lengths[last][symbol]);
            let count = usize::from(code_bits + added_bits);
            if used + count > 8 * LINE_BYTES {
                lines.push((
                    first,
                    std::array::from_fn(|word| if word == 0 { last as u64 } else { 0 }),
                ));
                used = 2;
            }
            let bits = u128::from(
                u64::from(codes[last][symbol]) | (length - u64::from(min_length)) << code_bits,
            ) << (used % 64);
            let words = &mut lines.last_mut().expect("a line has been started").1;
            words[used / 64] |= bits as u64;
            words[used / 64 + 1] |= (bits >> 64) as u64;
            used += count;
        });
        let bytes =
            |words: &[u64]| std::array::from_fn(|byte| words[byte / 8].to_le_bytes()[byte % 8]);
        let page = |lines: &[(u64, _)]| {
            (
                lines[0].0,
                RunPage::new(lines.iter().map(
                    |(first, words): &(u64, [u64; LINE_BYTES / 8 + 1])| {
                        ((first - lines[0].0) as u32, bytes(words))
                    },
                )),
            )
        };
        lines.chunks(LINES).map(page).collect()
    }
}

/// Calls `visit` with each strip, each row and the values that the table stores there.
pub(super) fn decode(
    table: &CompactFile,
    columns: usize,
    mut visit: impl FnMut(usize, usize, Cell),
) -> Result<()> {
    let (mut row, mut column, mut cell) = (0, 0, Cell::default());
    table.for_each_run(|value, mut length| {
        while length > 0 {
            let count = (length as usize).min(64 - column % 64).min(columns - column);
            let (word, run) = (column / 64 % 4, u64::MAX >> (64 - count) << (column % 64));
            cell.won.0[word] |= if value == Wdl::Win { run } else { 0 };
            cell.lost.0[word] |= if value == Wdl::Loss { run } else { 0 };
            (length, column) = (length - count as u64, column + count);
            if column % LANES == 0 || column == columns {
                visit((column - 1) / LANES, row, std::mem::take(&mut cell));
            }
            if column == columns {
                (row, column) = (row + 1, 0);
            }
        }
    })
}
