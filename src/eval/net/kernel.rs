//! The output layer for each instruction set. All of them wrap in the same places, so they agree
//! bit for bit on any input.

#![allow(unsafe_code)]

use super::HIDDEN_ONE;
use crate::cpu::{Isa, Portable};

pub(crate) trait Kernel: Isa {
    /// The sum of `weight * value * value`, with each value clipped to `0..=HIDDEN_ONE`.
    ///
    /// `weight * value` comes first, because it still fits 16 bits.
    fn weighted_squares<const WIDTH: usize>(
        self,
        values: [&[i16; WIDTH]; 2],
        weights: [&[i16; WIDTH]; 2],
    ) -> i32;
}

impl Kernel for Portable {
    #[inline(always)]
    fn weighted_squares<const WIDTH: usize>(
        self,
        values: [&[i16; WIDTH]; 2],
        weights: [&[i16; WIDTH]; 2],
    ) -> i32 {
        let mut sum = 0_i32;
        for side in 0..2 {
            for (&value, &weight) in values[side].iter().zip(weights[side]) {
                let clipped = value.clamp(0, HIDDEN_ONE as i16);
                sum =
                    sum.wrapping_add(i32::from(weight.wrapping_mul(clipped)) * i32::from(clipped));
            }
        }
        sum
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{HIDDEN_ONE, Kernel};
    use crate::cpu::{Avx2, Avx512};

    impl Kernel for Avx2 {
        #[inline(always)]
        fn weighted_squares<const WIDTH: usize>(
            self,
            values: [&[i16; WIDTH]; 2],
            weights: [&[i16; WIDTH]; 2],
        ) -> i32 {
            // SAFETY: `self` proves that the CPU has AVX2, and each load reads one whole chunk.
            unsafe {
                let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(HIDDEN_ONE as i16));
                let mut sums = zero;
                for side in 0..2 {
                    let weights = weights[side].as_chunks::<16>().0;
                    for (value, weight) in values[side].as_chunks::<16>().0.iter().zip(weights) {
                        let value = _mm256_loadu_si256(value.as_ptr().cast());
                        let weight = _mm256_loadu_si256(weight.as_ptr().cast());
                        let clipped = _mm256_min_epi16(_mm256_max_epi16(value, zero), one);
                        let terms = _mm256_madd_epi16(_mm256_mullo_epi16(weight, clipped), clipped);
                        sums = _mm256_add_epi32(sums, terms);
                    }
                }
                bytemuck::cast::<_, [i32; 8]>(sums).into_iter().fold(0, i32::wrapping_add)
            }
        }
    }

    impl Kernel for Avx512 {
        #[inline(always)]
        fn weighted_squares<const WIDTH: usize>(
            self,
            values: [&[i16; WIDTH]; 2],
            weights: [&[i16; WIDTH]; 2],
        ) -> i32 {
            // SAFETY: `self` proves that the CPU has AVX-512, and each load reads one whole chunk.
            unsafe {
                let (zero, one) = (_mm512_setzero_si512(), _mm512_set1_epi16(HIDDEN_ONE as i16));
                let mut sums = zero;
                for side in 0..2 {
                    let weights = weights[side].as_chunks::<32>().0;
                    for (value, weight) in values[side].as_chunks::<32>().0.iter().zip(weights) {
                        let value = _mm512_loadu_si512(value.as_ptr().cast());
                        let weight = _mm512_loadu_si512(weight.as_ptr().cast());
                        let clipped = _mm512_min_epi16(_mm512_max_epi16(value, zero), one);
                        let terms = _mm512_madd_epi16(_mm512_mullo_epi16(weight, clipped), clipped);
                        sums = _mm512_add_epi32(sums, terms);
                    }
                }
                _mm512_reduce_add_epi32(sums)
            }
        }
    }
}
