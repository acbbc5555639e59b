//! Chooses the instruction set at run time, so that one binary is fast on every CPU.
//!
//! Hot code is generic over [`Isa`] and enters [`Isa::run`], which is compiled once for each set.
//! Everything inlined into that call gets the set's vectors and hardware popcount.

#![allow(unsafe_code)]

/// An instruction set. A value of such a type proves that this CPU has the set, because only
/// [`Cpu::available`] creates one.
pub(crate) trait Isa: Copy + Send + Sync + 'static {
    /// Runs `work`, which should be `#[inline(always)]`, with the set's instructions enabled.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;
}

/// The instructions that every CPU of the target has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Portable;

impl Isa for Portable {
    // This is a real call, as it is for the other sets. If it were inlined, the net's code would be
    // copied into the search of every variant.
    #[inline(never)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! instruction_set {
    ($name:ident, $is_detected:ident: $($feature:tt),+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) struct $name(());

        impl $name {
            fn detect() -> Option<Self> {
                ($(std::arch::$is_detected!($feature))&&+).then_some(Self(()))
            }
        }

        impl Isa for $name {
            #[inline(always)]
            fn run<T>(self, work: impl FnOnce() -> T) -> T {
                $(#[target_feature(enable = $feature)])+
                fn enabled<T>(work: impl FnOnce() -> T) -> T {
                    work()
                }
                // SAFETY: `self` exists only if `detect` found every one of these features.
                unsafe { enabled(work) }
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
instruction_set!(Avx2, is_x86_feature_detected: "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
#[cfg(target_arch = "x86_64")]
instruction_set!(Avx512, is_x86_feature_detected:
    "avx512f", "avx512bw", "avx512vl", "bmi1", "bmi2", "lzcnt", "popcnt");
#[cfg(target_arch = "aarch64")]
instruction_set!(Neon, is_aarch64_feature_detected: "neon");

/// WebAssembly's vectors. A module that uses them fails to load in a runtime without them, so there
/// is nothing to detect at run time.
#[cfg(target_feature = "simd128")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Simd128;

#[cfg(target_feature = "simd128")]
impl Isa for Simd128 {
    #[inline(never)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cpu {
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
    #[cfg(target_feature = "simd128")]
    Simd128(Simd128),
    Portable(Portable),
}

impl Cpu {
    /// The usable sets with their names, fastest first.
    pub(crate) fn available() -> Vec<(&'static str, Self)> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(|isa| ("avx512", Self::Avx512(isa))),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(|isa| ("avx2", Self::Avx2(isa))),
            #[cfg(target_arch = "aarch64")]
            Neon::detect().map(|isa| ("neon", Self::Neon(isa))),
            #[cfg(target_feature = "simd128")]
            Some(("simd128", Self::Simd128(Simd128))),
            Some(("portable", Self::Portable(Portable))),
        ];
        sets.into_iter().flatten().collect()
    }

    pub(crate) fn fastest() -> Self {
        Self::available()[0].1
    }

    pub(crate) fn without_wide_vectors(self) -> Self {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => Avx2::detect().map_or(Self::Portable(Portable), Self::Avx2),
            narrow => narrow,
        }
    }
}

/// Evaluates `$body` with `$isa` bound to the [`Isa`] inside a [`Cpu`].
macro_rules! with_isa {
    ($cpu:expr, |$isa:ident| $body:expr) => {
        match $cpu {
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Cpu::Avx512($isa) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Cpu::Avx2($isa) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::cpu::Cpu::Neon($isa) => $body,
            #[cfg(target_feature = "simd128")]
            $crate::cpu::Cpu::Simd128($isa) => $body,
            $crate::cpu::Cpu::Portable($isa) => $body,
        }
    };
}
pub(crate) use with_isa;

/// Like [`with_isa`], but only chooses between AVX2 and portable code. It is for code that gains
/// from the bit instructions that come with AVX2, but not from wider vectors.
macro_rules! with_bit_isa {
    ($cpu:expr, |$isa:ident| $body:expr) => {
        match $cpu.without_wide_vectors() {
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Cpu::Avx2($isa) => $body,
            _ => {
                let $isa = $crate::cpu::Portable;
                $body
            }
        }
    };
}
pub(crate) use with_bit_isa;

/// Asks for `item` to be brought into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch has no effect that a program can observe.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch has no effect that a program can observe.
    unsafe {
        let address = std::ptr::from_ref(item);
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = item;
}
