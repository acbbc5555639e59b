//! The tuned numbers. Margins are in score units, of which a man has 300.
//!
//! Each is a constant. With the feature `tune` it is a parameter instead, which `scripts/tune.py`
//! varies by the step that is given here.

macro_rules! tuned {
    ($($(#[$doc:meta])* $name:ident = $value:literal, step $step:literal;)*) => {
        $(
            $(#[$doc])*
            #[inline(always)]
            pub(super) fn $name() -> i32 {
                #[cfg(feature = "tune")]
                return variables::$name.load(std::sync::atomic::Ordering::Relaxed);
                #[cfg(not(feature = "tune"))]
                return $value;
            }
        )*

        #[cfg(feature = "tune")]
        #[allow(non_upper_case_globals)]
        pub(crate) mod variables {
            use std::sync::atomic::AtomicI32;

            $(pub(super) static $name: AtomicI32 = AtomicI32::new($value);)*
            pub(crate) static ALL: &[(&str, &AtomicI32)] = &[$((stringify!($name), &$name)),*];
        }
    };
}

tuned! {
    /// Iterations from this one on start with a narrow window around the last score.
    aspiration_depth = 4, step 0;
    aspiration_margin = 16, step 4;

    /// Up to this depth, an evaluation that beats beta by the margin ends a node.
    ahead_depth = 3, step 0;
    ahead_margin = 5, step 10;
    ahead_margin_per_ply = 40, step 8;

    /// From this depth on, a node first tries a shallow search against a raised beta.
    probe_depth = 3, step 0;
    probe_depth_percent = 40, step 6;
    probe_margin = 30, step 20;
    probe_margin_per_ply = 30, step 6;

    /// Up to this depth, a calm move is not expected to gain more than the margin.
    futile_depth = 4, step 0;
    futile_margin = 30, step 15;
    futile_margin_per_ply = 40, step 10;

    /// Reductions are in 1024ths of a ply, and start from
    /// `base + scale * log2(depth) * log2(moves tried)`.
    reduction_base = 1300, step 250;
    reduction_scale = 380, step 70;
    /// What is added for an evaluation a tenth of a man below alpha,
    reduction_per_deficit = 190, step 60;
    /// and what is taken off at the root, elsewhere on the best line, and for a sacrifice.
    root_relief = 1024, step 350;
    line_relief = 1024, step 350;
    sacrifice_relief = 1000, step 300;

    /// A parry is expected to do no more than this better than the evaluation, and no more than
    /// this worse.
    parry_gain = 50, step 20;
    parry_loss = 100, step 30;

    history_per_ply = 300, step 90;
    history_most_bonus = 1500, step 400;
    /// In sixteenths: how much a move's record as a reply counts beside its record anywhere.
    reply_weight = 12, step 4;
}

/// A history score stays within plus and minus this.
pub(super) const HISTORY_LIMIT: i32 = 16_384;

/// How a clock is spent. An even share is the time left, divided by the moves expected.
pub(super) mod time {
    pub(crate) const MOVES_AT_THE_END: u32 = 12;
    pub(crate) const PIECES_PER_MOVE: u32 = 3;
    /// Only this part of the coming increments is counted on,
    pub(crate) const INCREMENT_SHARE: f64 = 0.6;
    /// and this many times the overhead is left out of the plan.
    pub(crate) const CUSHION_OVERHEADS: u32 = 2;
    /// No iteration of an ordinary move starts after this many even shares.
    pub(crate) const USUAL: f64 = 0.65;
    /// No move takes more than this many even shares,
    pub(crate) const MOST: f64 = 4.0;
    /// or more than this part of the clock,
    pub(crate) const MOST_SHARE: f64 = 0.5;
    /// which is larger for the last move before more time is given.
    pub(crate) const LAST_MOVE_SHARE: f64 = 0.9;
    pub(crate) const PONDER_GAIN: f64 = 1.25;

    pub(crate) const PER_CHANGE: f64 = 0.4;
    pub(crate) const PER_MAN_LOST: f64 = 3.0;
    pub(crate) const LEAST_FOR_RISE: f64 = 0.85;
    pub(crate) const MOST_FOR_FALL: f64 = 1.8;
    pub(crate) const SHARE_BASE: f64 = 1.5;
}
