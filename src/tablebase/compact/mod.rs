//! Compact tables: win, draw or loss (WDL) with no distance, and only where no capture is due.
//!
//! A slice is a matrix, with a row for each way to place the waiting side and a column for each way
//! to place the side to move. The builder works on 256 columns at a time.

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
