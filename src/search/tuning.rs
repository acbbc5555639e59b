//! The tuned parameters of the search. Margins are in score units, of which a man has 300.
//!
//! Each parameter is a constant. A pruning parameter may list other values for some [`Family`].
//! With the feature `tune`, each can also be set at run time, and `scripts/tune.py` varies it by
//! the step that is given here.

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
        /// Iterations from this depth on use an aspiration window.
        aspiration_depth = 4, step 0;
        aspiration_margin = 15, step 4;

        /// Up to this depth, a cutoff by the first move says too little to update the history.
        history_silent_depth = 3, step 0;
        history_per_ply = 543, step 90;
        history_max_bonus = 1939, step 400;
        /// The weight of the continuation history against the butterfly history, in sixteenths.
        reply_weight = 11, step 4;

        /// The clock is expected to last `time_moves` moves, plus `time_moves_per_pieces` for every
        /// ten pieces on the board.
        time_moves = 12, step 4;
        time_moves_per_pieces = 3, step 2;
        /// The soft limit of an ordinary move, as a percentage of an even share of the clock.
        time_usual = 65, step 15;
        /// The percentage that is added to the soft limit when the best move changes.
        time_per_change = 40, step 25;
        /// The percentage that is added for each man by which the score falls.
        time_per_fall = 300, step 200;
        /// The percentage that is added in proportion to the share of nodes spent on other moves
        /// than the best.
        time_per_doubt = 100, step 50;
    }

    by_family {
        /// Scores vary more in a lopsided position. The margins of ProbCut, futility pruning and
        /// LMR grow with one side's lead, by this percentage at a lead of one man or more.
        margin_growth = 115, step 60;

        /// From this depth on, ProbCut tries a shallow search at a node whose evaluation is at
        /// least `probcut_lead` outside the window. That search has its window shifted by the
        /// margin.
        probcut_depth = 3, step 0, Losing 1000;
        probcut_lead = 47, step 25;
        probcut_depth_percent = 36, step 10;
        probcut_margin = 60, step 25, English 44;
        probcut_margin_per_ply = 12, step 6, English 9;

        /// Up to this depth, futility pruning assumes that a quiet move gains at most the margin.
        futility_depth = 4, step 0, Losing 0;
        futility_margin = 29, step 15, English 42;
        futility_margin_per_ply = 33, step 10, English 48;
        /// Up to this depth, a sacrifice is pruned too if its captures end at least
        /// `futile_sacrifice_deficit` below alpha.
        futile_sacrifice_depth = 2, step 0;
        futile_sacrifice_deficit = 40, step 30, English 58;
        /// Up to this depth, reverse futility pruning assumes that a side that faces no threat
        /// loses at most the margin.
        reverse_futility_depth = 3, step 0;
        reverse_futility_per_ply = 65, step 20, English 75;

        /// Late move reductions are in 1024ths of a ply, and start from `base + scale * log2(depth)
        /// * log2(moves tried)`.
        lmr_base = 1150, step 250, English 1300;
        lmr_scale = 390, step 70, English 540;
        /// Added for each tenth of a man by which the evaluation before the move is below alpha.
        lmr_per_deficit = 80, step 60;
        /// The same for the evaluation after the move.
        lmr_per_later_deficit = 677, step 180;
        /// The evaluation after the move counts up to this far above alpha, and this far below it.
        lmr_max_surplus = 37, step 20;
        lmr_max_deficit = 81, step 35;
        /// Subtracted at the root, in other PV nodes, and for a sacrifice.
        lmr_root_relief = 958, step 350;
        lmr_pv_relief = 701, step 350;
        lmr_sacrifice_relief = 1050, step 300, English 350, Losing 1500;
        /// Replaces `lmr_sacrifice_relief` for a sacrifice that directly follows a capture. A
        /// combination is a chain of those, so their reductions add up.
        lmr_further_sacrifice_relief = 2850, step 300, English 1000, Russian 1500, Losing 1500;
        /// Replaces `lmr_root_relief` for a sacrifice.
        lmr_root_sacrifice_relief = 4000, step 500, English 2500, Russian 2500, Losing 958;
        /// Subtracted for a quiet move that threatens a capture.
        lmr_threat_relief = 700, step 300, Losing 0;

        /// The quiescence search expects a parry to score at most `parry_gain` above the
        /// evaluation, and at most `parry_loss` below it.
        parry_gain = 30, step 20, English 50;
        parry_loss = 75, step 30, English 125;
    }
}

/// A history score stays within plus and minus this.
pub(super) const HISTORY_LIMIT: i32 = 16_384;
