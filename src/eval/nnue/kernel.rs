//! The SIMD operations of the net, for each instruction set. They all wrap on overflow in the same
//! way, so their results agree bit for bit on any input.

#![allow(unsafe_code)]

use bytemuck::{Pod, Zeroable, cast};

use crate::cpu::{Isa, Portable};

pub(super) const LANES: usize = 32;

/// A vector of 16-bit values that fills one cache line. It is aligned, so no load straddles two
/// lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Lanes(pub(super) [i16; LANES]);

/// The bits of a [`Lanes`], read as half as many 32-bit values.
pub(super) type Sums = [i32; LANES / 2];

/// Element-wise operations on [`Lanes`].
pub(crate) trait Kernel: Isa {
    fn add(self, a: Lanes, b: Lanes) -> Lanes;
    fn subtract(self, a: Lanes, b: Lanes) -> Lanes;
    fn multiply(self, a: Lanes, b: Lanes) -> Lanes;
    fn min(self, a: Lanes, b: Lanes) -> Lanes;
    fn max(self, a: Lanes, b: Lanes) -> Lanes;
    /// An arithmetic shift right by 8 bits.
    fn upper_byte(self, line: Lanes) -> Lanes;
    /// A logical shift right by 2 bits.
    fn quarter(self, line: Lanes) -> Lanes;
    /// Multiplies `a` by `b`, and adds each pair of adjacent products to one of the [`Sums`].
    fn add_products(self, sums: Lanes, a: Lanes, b: Lanes) -> Lanes;
}

macro_rules! portable {
    ($($name:ident($($line:ident),+) => $value:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, $($line: Lanes),+) -> Lanes {
            let mut result = Lanes::zeroed();
            for index in 0..LANES {
                $(let $line = $line.0[index];)+
                result.0[index] = $value;
            }
            result
        }
    )*};
}

impl Kernel for Portable {
    portable! {
        add(a, b) => a.wrapping_add(b);
        subtract(a, b) => a.wrapping_sub(b);
        multiply(a, b) => a.wrapping_mul(b);
        min(a, b) => a.min(b);
        max(a, b) => a.max(b);
        upper_byte(a) => a >> 8;
        quarter(a) => (a.cast_unsigned() >> 2).cast_signed();
    }

    #[inline(always)]
    fn add_products(self, sums: Lanes, a: Lanes, b: Lanes) -> Lanes {
        let (mut sums, mut products) = (cast::<_, Sums>(sums), [0; LANES]);
        for (index, product) in products.iter_mut().enumerate() {
            *product = i32::from(a.0[index]) * i32::from(b.0[index]);
        }
        for (sum, [even, odd]) in sums.iter_mut().zip(products.as_chunks().0) {
            *sum = sum.wrapping_add(even.wrapping_add(*odd));
        }
        cast(sums)
    }
}

/// Implements [`Kernel`], given an expression for each operation on one native vector.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
macro_rules! vectorised {
    ($isa:ty, $vectors:ty: $($name:ident($($line:ident),+) => $value:expr;)*) => {
        impl Kernel for $isa {$(
            #[inline(always)]
            fn $name(self, $($line: Lanes),+) -> Lanes {
                let mut result = <$vectors>::zeroed();
                for (index, vector) in result.iter_mut().enumerate() {
                    $(let $line = cast::<_, $vectors>($line)[index];)+
                    // SAFETY: `self` proves that the CPU has these instructions.
                    #[allow(unused_unsafe, reason = "those of WebAssembly are safe")]
                    let value = unsafe { $value };
                    *vector = value;
                }
                cast(result)
            }
        )*}
    };
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::*;
    use crate::cpu::{Avx2, Avx512};

    vectorised! { Avx2, [__m256i; 2]:
        add(a, b) => _mm256_add_epi16(a, b);
        subtract(a, b) => _mm256_sub_epi16(a, b);
        multiply(a, b) => _mm256_mullo_epi16(a, b);
        min(a, b) => _mm256_min_epi16(a, b);
        max(a, b) => _mm256_max_epi16(a, b);
        upper_byte(a) => _mm256_srai_epi16(a, 8);
        quarter(a) => _mm256_srli_epi16(a, 2);
        add_products(sums, a, b) => _mm256_add_epi32(sums, _mm256_madd_epi16(a, b));
    }

    vectorised! { Avx512, [__m512i; 1]:
        add(a, b) => _mm512_add_epi16(a, b);
        subtract(a, b) => _mm512_sub_epi16(a, b);
        multiply(a, b) => _mm512_mullo_epi16(a, b);
        min(a, b) => _mm512_min_epi16(a, b);
        max(a, b) => _mm512_max_epi16(a, b);
        upper_byte(a) => _mm512_srai_epi16(a, 8);
        quarter(a) => _mm512_srli_epi16(a, 2);
        add_products(sums, a, b) => _mm512_add_epi32(sums, _mm512_madd_epi16(a, b));
    }
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use std::arch::aarch64::*;

    use super::*;
    use crate::cpu::Neon;

    vectorised! { Neon, [int16x8_t; 4]:
        add(a, b) => vaddq_s16(a, b);
        subtract(a, b) => vsubq_s16(a, b);
        multiply(a, b) => vmulq_s16(a, b);
        min(a, b) => vminq_s16(a, b);
        max(a, b) => vmaxq_s16(a, b);
        upper_byte(a) => vshrq_n_s16(a, 8);
        quarter(a) => cast(vshrq_n_u16(cast(a), 2));
        add_products(sums, a, b) => {
            let lower = vmull_s16(vget_low_s16(a), vget_low_s16(b));
            cast(vaddq_s32(cast(sums), vpaddq_s32(lower, vmull_high_s16(a, b))))
        };
    }
}

#[cfg(target_feature = "simd128")]
mod wasm {
    use std::arch::wasm32::*;

    use super::*;
    use crate::cpu::Simd128;

    vectorised! { Simd128, [v128; 4]:
        add(a, b) => i16x8_add(a, b);
        subtract(a, b) => i16x8_sub(a, b);
        multiply(a, b) => i16x8_mul(a, b);
        min(a, b) => i16x8_min(a, b);
        max(a, b) => i16x8_max(a, b);
        upper_byte(a) => i16x8_shr(a, 8);
        quarter(a) => u16x8_shr(a, 2);
        add_products(sums, a, b) => i32x4_add(sums, i32x4_dot_i16x8(a, b));
    }
}
