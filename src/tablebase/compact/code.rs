//! The prefix code of a compact table. The table is stored as runs of equal values. Each run is one
//! symbol, which gives its value and the size class of its length, and then extra bits that give
//! the exact length. `docs/endgames.md` describes the format.

use crate::tablebase::Wdl;

pub(super) const VALUES: [Wdl; 3] = [Wdl::Draw, Wdl::Win, Wdl::Loss];
pub(super) const MAX_CODE_LEN: u8 = 10;
/// The size classes of run lengths: the shortest length of each, and its number of extra bits.
pub(super) const SIZES: [(u32, u8); 40] = {
    let (mut sizes, mut index, mut min_length) = ([(0, 32); 40], 0, 1);
    while index < 39 {
        let bits = match index {
            ..12 => 0,
            12..32 => index as u8 / 2 - 5,
            _ => index as u8 - 20,
        };
        sizes[index] = (min_length, bits);
        (index, min_length) = (index + 1, min_length + (1 << bits));
    }
    sizes
};
/// A symbol is twice the size class, plus one if the run's value comes two after the previous value
/// in [`VALUES`], counting cyclically.
pub(super) const SYMBOLS: usize = 2 * SIZES.len();
/// Decoding starts at the beginning of a line, so the line's length bounds the cost of a probe.
pub(super) const LINE_BYTES: usize = 32;

/// For each previous value, the length in bits of each symbol's code.
pub(super) type CodeLengths = [[u8; SYMBOLS]; 3];

/// The canonical codes, with the first bit lowest. Returns `None` if the lengths do not form a
/// prefix code.
pub(super) fn codes(lengths: &[u8; SYMBOLS]) -> Option<[u16; SYMBOLS]> {
    let (mut codes, mut next) = ([0; SYMBOLS], 0_u32);
    for length in 1..=MAX_CODE_LEN {
        for symbol in (0..SYMBOLS).filter(|&symbol| lengths[symbol] == length) {
            codes[symbol] = (next.reverse_bits() >> (32 - MAX_CODE_LEN)) as u16;
            next += 1 << (MAX_CODE_LEN - length);
        }
    }
    let are_in_range = lengths.iter().all(|length| (1..=MAX_CODE_LEN).contains(length));
    (are_in_range && next <= 1 << MAX_CODE_LEN).then_some(codes)
}

/// A decoding table, indexed by the previous value and the next bits of input. From the top, an
/// entry holds the size class in 6 bits, the new value in 2, and the number of bits that the run
/// takes in 8. Entries are small because a search uses many decoders, which share the CPU's cache.
pub(super) struct RunDecoder(Box<[u16; 4 << MAX_CODE_LEN]>);

impl RunDecoder {
    pub(super) fn new(lengths: &CodeLengths) -> Option<Self> {
        // Bit patterns that are not a code keep an invalid size class.
        let mut table = Box::new([u16::MAX; 4 << MAX_CODE_LEN]);
        for (last, (lengths, table)) in
            lengths.iter().zip(table.chunks_mut(1 << MAX_CODE_LEN)).enumerate()
        {
            for (symbol, (code, &length)) in codes(lengths)?.into_iter().zip(lengths).enumerate() {
                let (size, value) = (symbol / 2, (last + 1 + symbol % 2) % 3);
                let entry = (size << 10 | value << 8) as u16 | u16::from(length + SIZES[size].1);
                table[code.into()..].iter_mut().step_by(1 << length).for_each(|slot| *slot = entry);
            }
        }
        Some(Self(table))
    }

    /// The value and the length of each run in `line`. Any runs past the line's end are garbage.
    #[inline(always)]
    pub(super) fn runs(&self, line: &[u8; LINE_BYTES]) -> impl Iterator<Item = (Wdl, u64)> {
        let mut padded = [0; LINE_BYTES + 8];
        padded[..LINE_BYTES].copy_from_slice(line);
        let (mut offset, mut value, mut ahead) =
            (2, usize::from(line[0] & 3), u64::from_le_bytes(line.as_chunks().0[0]) >> 2);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                // The next code is among the bits that were loaded for the previous run, so this
                // look-up does not wait for the load below.
                let entry = usize::from(
                    self.0[value << MAX_CODE_LEN | ahead as usize & ((1 << MAX_CODE_LEN) - 1)],
                );
                let bits =
                    u64::from_le_bytes(*padded.get(offset / 8..)?.first_chunk()?) >> (offset % 8);
                let (&(min_length, added), taken) = (SIZES.get(entry >> 10)?, entry & 0xff);
                (offset, value, ahead) = (offset + taken, entry >> 8 & 3, bits >> taken);
                Some((
                    *VALUES.get(value)?,
                    u64::from(min_length)
                        + (bits >> (taken - usize::from(added)) & ((1 << added) - 1)),
                ))
            },
        )
    }
}
