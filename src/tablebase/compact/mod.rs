//! Compact tables store win, draw or loss (WDL) without distances, and only for positions in which
//! the side to move has no capture.
//!
//! A slice is a matrix, with a row for each placement of the waiting side and a column for each
//! placement of the side to move. The builder works on 256 columns at a time.
//!
//! To build a slice, [`workspace`] first has [`captures`] solve the positions with a capture, and
//! then has [`solve`] solve the rest. [`runs`] compresses the result with the prefix [`code`], and
//! [`mod@file`] writes and probes it.

mod captures;
mod code;
pub(super) mod file;
mod grid;
mod material;
mod placements;
mod runs;
mod solve;
mod workspace;

#[cfg(all(test, feature = "build"))]
mod tests;

pub(super) use workspace::Workspace;
