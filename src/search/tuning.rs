//! The tuned numbers. Margins are in score units, of which a man has 300.

/// Iterations from this one on start with a narrow window around the last score.
pub(super) const ASPIRATION_DEPTH: u32 = 4;
pub(super) const ASPIRATION_MARGIN: i32 = 30;

/// A node this deep first tries a shallow search against a raised beta.
pub(super) const PROBE_DEPTH: i32 = 3;
pub(super) const PROBE_DEPTH_PERCENT: i32 = 40;
pub(super) const PROBE_MARGIN_PER_PLY: i32 = 30;

/// A late move loses `(BASE + SCALE * log2(depth) * log2(moves tried)) / 1024` plies.
pub(super) const REDUCTION_BASE: i32 = 1300;
pub(super) const REDUCTION_SCALE: i32 = 350;

/// A history score stays within plus and minus this.
pub(super) const HISTORY_LIMIT: i32 = 16_384;
pub(super) const HISTORY_PER_PLY: i32 = 150;
pub(super) const HISTORY_MOST_BONUS: i32 = 1_500;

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
