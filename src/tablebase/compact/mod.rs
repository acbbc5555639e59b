//! Compact tables: win, draw or loss (WDL) with no distance, and only where no capture is due.
//!
//! A slice is a matrix, with a row for each way to place the waiting side and a column for each way
//! to place the side to move. The builder works on 256 columns at a time.

#[cfg(feature = "build")]
mod captures;
mod code;
pub(super) mod file;
#[cfg(feature = "build")]
mod grid;
mod material;
#[cfg(feature = "build")]
mod placements;
#[cfg(feature = "build")]
mod runs;
#[cfg(feature = "build")]
mod solve;
#[cfg(feature = "build")]
mod workspace;

#[cfg(all(test, feature = "build"))]
mod tests;

#[cfg(feature = "build")]
pub(super) use workspace::Workspace;
