//! The tuned numbers. Margins are in score units, of which a man has 300.
//!
//! Each is a constant. Those of pruning may be followed by other values for some [`Family`]. With the
//! feature `tune` each is a parameter too, which `scripts/tune.py` varies by the step that is given here.

use super::family::Family;

macro_rules! tuned {
    (
        for_all { $($(#[$doc:meta])* $name:ident = $value:literal, step $step:literal;)* }
        by_family {$(
            $(#[$method_doc:meta])*
            $method:ident = $usual:literal, step $method_step:literal $(, $family:ident $own:literal)*;
        )*}
    ) => {
        $(
            $(#[$doc])*
            #[inline(always)]
            pub(super) fn $name() -> i32 {
                tuned!($name or $value)
            }
        )*

        impl Family {$(
            $(#[$method_doc])*
            #[inline(always)]
            pub(super) fn $method(self) -> i32 {
                tuned!($method or match self { $(Self::$family => $own,)* _ => $usual })
            }
        )*}

        #[cfg(feature = "tune")]
        #[allow(non_upper_case_globals)]
        pub(crate) mod variables {
            use std::sync::atomic::AtomicI32;

            pub(super) const UNSET: i32 = i32::MIN;
            $(pub(super) static $name: AtomicI32 = AtomicI32::new(UNSET);)*
            $(pub(super) static $method: AtomicI32 = AtomicI32::new(UNSET);)*
            pub(crate) static ALL: &[(&str, &AtomicI32)] =
                &[$((stringify!($name), &$name),)* $((stringify!($method), &$method),)*];
        }
    };
    ($name:ident or $constant:expr) => {{
        #[cfg(feature = "tune")]
        match variables::$name.load(std::sync::atomic::Ordering::Relaxed) {
            variables::UNSET => {}
            set => return set,
        }
        $constant
    }};
}

tuned! {
    for_all {
        /// Iterations from this one on start with a narrow window around the last score.
        aspiration_depth = 4, step 0;
        aspiration_margin = 15, step 4;

        /// Up to this depth, a cutoff by the first move is too cheap to count in its history.
        history_silent_depth = 3, step 0;
        history_per_ply = 543, step 90;
        history_most_bonus = 1939, step 400;
        /// In sixteenths: how much a move's record as a reply counts beside its record anywhere.
        reply_weight = 11, step 4;

        /// The moves that a clock is expected to last: these, and this many for ten pieces.
        time_moves = 12, step 4;
        time_moves_per_pieces = 3, step 2;
        /// The others are percentages. No iteration of an ordinary move starts after this much of an
        /// even share of the clock.
        time_usual = 65, step 15;
        /// What is added for a change of the best move, for each man by which the score falls,
        time_per_change = 40, step 25;
        time_per_fall = 300, step 200;
        /// and for the part of the nodes that the other moves take.
        time_per_doubt = 100, step 50;
    }

    by_family {
        /// Scores swing more in a lopsided game. The margins of ProbCut, futility and LMR grow by this
        /// percentage, until one side leads by a man.
        margin_growth = 115, step 60;

        /// ProbCut. From this depth on, a node that lies this far outside the window first tries a
        /// shallow search against a window that is moved by the margin.
        probcut_depth = 3, step 0, Losing 1000;
        probcut_lead = 47, step 25;
        probcut_depth_percent = 36, step 10;
        probcut_margin = 60, step 25, English 44;
        probcut_margin_per_ply = 12, step 6, English 9;

        /// Futility. Up to this depth, a quiet move is not expected to gain more than the margin.
        futility_depth = 4, step 0, Losing 0;
        futility_margin = 29, step 15, English 42;
        futility_margin_per_ply = 33, step 10, English 48;
        /// Up to this depth, a sacrifice is futile too if its captures end this far below alpha.
        futile_sacrifice_depth = 2, step 0;
        futile_sacrifice_deficit = 40, step 30, English 58;
        /// Up to this depth, a side that faces no threat is expected to lose no more than the margin.
        reverse_futility_depth = 3, step 0;
        reverse_futility_per_ply = 65, step 20, English 75;

        /// LMR. Reductions are in 1024ths of a ply, and start from
        /// `base + scale * log2(depth) * log2(moves tried)`.
        lmr_base = 1150, step 250, English 1300;
        lmr_scale = 390, step 70, English 540;
        /// What is added for an evaluation a tenth of a man below alpha: before the move, and after it,
        lmr_per_deficit = 80, step 60;
        lmr_per_later_deficit = 677, step 180;
        /// the range in which the latter counts,
        lmr_most_surplus = 37, step 20;
        lmr_most_deficit = 81, step 35;
        /// and what is taken off at the root, elsewhere on the best line, and for a sacrifice.
        lmr_root_relief = 958, step 350;
        lmr_pv_relief = 701, step 350;
        lmr_sacrifice_relief = 1050, step 300, English 350, Losing 1500;
        /// A sacrifice gets this in its place if it answers a capture.
        lmr_further_sacrifice_relief = 350, step 300, English -350, Losing 1500;

        /// A parry is expected to do no more than this better than the evaluation, and no more than
        /// this worse.
        parry_gain = 30, step 20, English 50;
        parry_loss = 75, step 30, English 125;
    }
}

/// A history score stays within plus and minus this.
pub(super) const HISTORY_LIMIT: i32 = 16_384;
