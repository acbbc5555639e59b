//! The macros that turn a [`Variant`](super::Variant), which is chosen at run time, into a
//! compile-time [`Ruleset`](super::Ruleset).

use crate::board::Board;

/// The `Ruleset` type that plays a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Code {
    Normal,
    English,
    Continental,
    Killer,
    Breakthrough,
    Losing,
    Frisian,
    Russian,
    Brazilian,
    Pool,
    Italian,
    Spanish,
    Czech,
    Turkish,
    CustomOnEight,
    CustomOnTen,
    CustomOnTenByEight,
    CustomOnTwelve,
}

impl Code {
    /// The code that reads its rules at run time, on a diagonal board.
    pub(crate) const fn custom(board: Board) -> Self {
        match (board.columns, board.rows) {
            (8, _) => Self::CustomOnEight,
            (10, 8) => Self::CustomOnTenByEight,
            (10, _) => Self::CustomOnTen,
            _ => Self::CustomOnTwelve,
        }
    }
}

/// Evaluates `$body` with `$rules` bound to the `Ruleset` of a `Variant`.
macro_rules! with_rules {
    ($variant:expr, |$rules:ident| $body:expr) => {
        $crate::rules::with_rules!($variant, $variant.code, |$rules| $body, for
            Normal English Continental Killer Breakthrough Losing Frisian Russian Brazilian Pool
            Italian Spanish Czech Turkish CustomOnEight CustomOnTen CustomOnTenByEight CustomOnTwelve)
    };
    ($variant:expr, $code:expr, |$rules:ident| $body:expr, for $($game:ident)*) => {{
        use $crate::rules::{Code, Ruleset, games};
        match $code {
            $(Code::$game => {
                let $rules = <games::$game as Ruleset>::new($variant);
                $body
            })*
            #[allow(unreachable_patterns)]
            _ => unreachable!("the code is one of those listed"),
        }
    }};
}
pub(crate) use with_rules;

/// [`with_rules`] for large code, which also has `$isa` bound as by [`with_bit_isa`](crate::cpu::with_bit_isa).
///
/// Few x86 CPUs lack AVX2, so on those most games share the code for house rules, which keeps the
/// build short. In a browser some do, which keeps the download small.
macro_rules! with_rules_and_isa {
    ($variant:expr, $cpu:expr, |$rules:ident, $isa:ident| $body:expr) => {
        match $cpu.without_wide_vectors() {
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Cpu::Avx2($isa) => $crate::rules::with_rules!($variant, |$rules| $body),
            #[cfg(target_arch = "x86_64")]
            _ => with_rules_and_isa!($variant, |$rules, $isa| $body, own Frisian Turkish),
            #[cfg(target_family = "wasm")]
            _ => with_rules_and_isa!($variant, |$rules, $isa| $body,
                own Frisian Turkish Normal English Russian Brazilian),
            #[cfg(not(any(target_arch = "x86_64", target_family = "wasm")))]
            _ => {
                let $isa = $crate::cpu::Portable;
                $crate::rules::with_rules!($variant, |$rules| $body)
            }
        }
    };
    ($variant:expr, |$rules:ident, $isa:ident| $body:expr, own $($game:ident)*) => {{
        let $isa = $crate::cpu::Portable;
        let code = match $variant.code {
            $($crate::rules::Code::$game)|* => $variant.code,
            _ => $crate::rules::Code::custom($variant.board()),
        };
        $crate::rules::with_rules!($variant, code, |$rules| $body, for
            $($game)* CustomOnEight CustomOnTen CustomOnTenByEight CustomOnTwelve)
    }};
}
pub(crate) use with_rules_and_isa;
