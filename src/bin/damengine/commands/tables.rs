//! `damengine tables`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use clap::value_parser;
use damengine::tablebase::{Builder, Census, Extent, MOST_PIECES, Verifier};
use damengine::{Shard, Variant};
use indicatif::{DecimalBytes, HumanCount, HumanDuration};
use serde::Serialize;

use super::options::{every_core, on_threads};
use crate::files::default_tables;
use crate::output::{print, print_json, progress, warn};

/// Build and verify endgame tables
#[derive(clap::Subcommand)]
pub(super) enum Tables {
    /// Build the tables that are missing. Run it again to resume after a kill
    Build {
        /// The most pieces on the board
        #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(2..=MOST_PIECES.into()))]
        pieces: u32,
        /// Store distances only up to this many pieces. The larger tables are compact
        #[arg(long, value_name = "N", default_value_t = Extent::USUAL_DISTANCES, value_parser = value_parser!(u32).range(0..=MOST_PIECES.into()))]
        distances: u32,
        /// Leave out the tables in which one side has more pieces than these
        #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MOST_PIECES.into()))]
        per_side: Option<u32>,
        /// Build only this part, as in 2/8, beside others that share the folder
        #[arg(long, value_name = "I/N", default_value = "1/1")]
        shard: Shard,
        /// Only say what it would cost
        #[arg(long)]
        dry_run: bool,
        #[command(flatten)]
        common: TableArguments,
    },
    /// Check every entry against its successors, and count the wins, draws and losses
    Verify {
        /// Only the tables with at most this many pieces
        #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(2..=MOST_PIECES.into()))]
        pieces: Option<u32>,
        #[command(flatten)]
        common: TableArguments,
    },
}

#[derive(clap::Args)]
pub(super) struct TableArguments {
    /// The game
    #[arg(long, default_value_t = Variant::NORMAL, value_parser = Variant::from_name)]
    variant: Variant,
    /// The folder of the tables [default: the one in which the engine looks]
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,
    /// How many threads to use [default: every core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct BuildReport {
    variant: &'static str,
    dir: String,
    built: usize,
    kept: usize,
    entries: u64,
    estimate: CostEstimate,
    /// The bytes that were written, or `None` after a dry run.
    bytes: Option<u64>,
    time: f64,
}

/// What a build is expected to take, in seconds and bytes.
#[derive(Serialize)]
struct CostEstimate {
    time: f64,
    memory: u64,
    disk: u64,
}

#[derive(Serialize)]
struct VerifyReport<'a> {
    variant: &'static str,
    tables: Vec<VerifiedTable>,
    errors: &'a [String],
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
struct VerifiedTable {
    slice: String,
    wins: u64,
    draws: u64,
    losses: u64,
    longest_win: Option<u16>,
}

impl Tables {
    pub(super) fn run(self) -> Result<()> {
        let (Self::Build { common, .. } | Self::Verify { common, .. }) = &self;
        let folder = &common.dir.clone().unwrap_or_else(default_tables);
        ensure!(
            !folder.as_os_str().is_empty(),
            "there is no default folder for tables; name one with --dir"
        );
        on_threads(common.threads.map_or_else(every_core, usize::from), || match self {
            Self::Build { pieces, distances, per_side, shard, dry_run, .. } => {
                let mut extent = Extent::new(pieces);
                (extent.distances, extent.per_side, extent.shard) =
                    (distances.min(pieces), per_side.unwrap_or(pieces), shard);
                common.build(folder, extent, dry_run)
            }
            Self::Verify { pieces, .. } => common.verify(folder, pieces),
        })
    }
}

impl TableArguments {
    fn build(&self, folder: &Path, extent: Extent, is_dry_run: bool) -> Result<()> {
        let (began, plan) = (Instant::now(), Builder::new(folder, self.variant, extent));
        plan.problems
            .iter()
            .for_each(|problem| warn(format_args!("{problem}; it will be built again")));
        let cost = plan.cost();
        if !self.json {
            print(format_args!(
                "{} tables to build in {}, and {} there already: {} entries, about {}, {} of memory and {} of disk",
                plan.missing(),
                folder.display(),
                plan.kept,
                HumanCount(cost.entries),
                HumanDuration(cost.time),
                DecimalBytes(cost.memory_bytes),
                DecimalBytes(cost.disk_bytes)
            ))?;
        }
        let mut written = None;
        if !is_dry_run {
            let bar = progress("Building", cost.entries);
            written = Some(plan.run(&|entries| bar.inc(entries))?);
        }
        let seconds = began.elapsed().as_secs_f64();
        match written {
            _ if self.json => print_json(BuildReport {
                variant: self.variant.name(),
                dir: folder.display().to_string(),
                built: if is_dry_run { 0 } else { plan.missing() },
                kept: plan.kept,
                entries: cost.entries,
                estimate: CostEstimate {
                    time: cost.time.as_secs_f64(),
                    memory: cost.memory_bytes,
                    disk: cost.disk_bytes,
                },
                bytes: written,
                time: seconds,
            }),
            Some(bytes) => print(format_args!("wrote {} in {seconds:.1} s", DecimalBytes(bytes))),
            None => Ok(()),
        }
    }

    fn verify(&self, folder: &Path, pieces: Option<u32>) -> Result<()> {
        let mut verifier = Verifier::new(folder, self.variant, pieces.unwrap_or(MOST_PIECES));
        let (entries, mut count) = (verifier.entries(), 0);
        ensure!(entries > 0, "{} holds no tables for {}", folder.display(), self.variant);
        let bar = progress("Verifying", entries);
        let (mut rows, mut problems) = (Vec::new(), Vec::new());
        if !self.json {
            bar.suspend(|| {
                print(format_args!(
                    "Slice {:>14} {:>14} {:>14}  Longest win",
                    "Wins", "Draws", "Losses"
                ))
            })?;
        }
        while let Some(census) = verifier.next() {
            match census {
                Ok(Census { slice, wins, draws, losses, longest_win, .. }) => {
                    if !self.json {
                        let longest = longest_win.map_or("-".into(), |plies| plies.to_string());
                        let line =
                            format!("{slice}  {wins:>14} {draws:>14} {losses:>14} {longest:>12}");
                        bar.suspend(|| print(line))?;
                    }
                    rows.push(VerifiedTable { slice, wins, draws, losses, longest_win });
                }
                // A damaged file fails the check of every slice that leads to it, so its error is
                // listed only once.
                Err(error) if problems.contains(&error.to_string()) => {}
                Err(error) => problems.push(error.to_string()),
            }
            bar.set_position(entries - verifier.entries());
            count += 1;
        }
        drop(bar);
        if self.json {
            print_json(VerifyReport {
                variant: self.variant.name(),
                tables: rows,
                errors: &problems,
            })?;
        }
        match &problems[..] {
            [] if self.json => Ok(()),
            [] => print(format_args!("all {count} tables are right")),
            _ => bail!("{}", problems.join("; ")),
        }
    }
}
