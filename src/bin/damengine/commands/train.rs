//! `damengine train`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::value_parser;
use damengine::train::{Epoch, Trainer, games_files};
use damengine::{Net, Variant};
use serde::Serialize;

use super::options::{every_core, on_threads};
use crate::files::stored_parser;
use crate::input::check_output;
use crate::output::{print, print_json, progress};

/// Fit a net to self-play games. Run it again to resume after a kill
#[derive(clap::Args)]
pub(super) struct Train {
    /// Games files, or folders of them
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The net to write
    #[arg(long, value_name = "FILE", value_parser = stored_parser())]
    out: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    overwrite: bool,
    /// The game [default: that of the games]
    #[arg(long, value_parser = Variant::from_name)]
    variant: Option<Variant>,
    /// Start from this net, and not from random weights
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Passes over the positions
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..))]
    epochs: u32,
    /// Positions in each step
    #[arg(long, value_name = "N", default_value_t = 4096, value_parser = value_parser!(u32).range(1..))]
    batch: u32,
    /// The learning rate at the start
    #[arg(long, value_name = "NUMBER", default_value_t = 0.01)]
    rate: f32,
    /// From 0 to learn each position's own score, to 1 to learn only the game's result
    #[arg(long, value_name = "NUMBER", default_value_t = 0.85)]
    hindsight: f32,
    /// Also learn from this many positions off each game, which searches with the --from net label
    #[arg(long, value_name = "N", default_value_t = 0, requires = "from", value_parser = value_parser!(u32).range(..=10_000))]
    branches: u32,
    /// Decides the first weights, the branches and the order of the positions
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The memory for positions. If they need more, the files are read again in each epoch
    #[arg(long, value_name = "MB", default_value_t = 2048, value_parser = value_parser!(u32).range(1..))]
    memory: u32,
    /// How many threads to use [default: every core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct TrainReport {
    variant: &'static str,
    net: String,
    games: usize,
    positions: usize,
    epochs: Vec<EpochReport>,
    time: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
struct EpochReport {
    epoch: u32,
    error: f64,
    held_out_error: Option<f64>,
}

impl Train {
    pub(super) fn run(self) -> Result<()> {
        ensure!(self.rate > 0.0 && self.rate <= 1.0, "--rate must be above 0 and at most 1");
        ensure!((0.0..=1.0).contains(&self.hindsight), "--hindsight must be from 0 to 1");
        let out = self.out.display();
        ensure!(!self.out.is_dir(), "{out} is a folder; --out names the net's file");
        ensure!(
            self.overwrite || !self.out.exists(),
            "{out} exists; add --overwrite to replace it"
        );
        on_threads(self.threads.map_or_else(every_core, usize::from), || self.fit())
    }

    fn fit(&self) -> Result<()> {
        let began = Instant::now();
        let files = games_files(&self.games)?;
        check_output(&self.out, &files, self.overwrite)?;
        let mut trainer = Trainer::default();
        (trainer.variant, trainer.start) =
            (self.variant, self.from.as_deref().map(Net::load).transpose()?);
        (trainer.epochs, trainer.batch, trainer.seed) =
            (self.epochs, self.batch as usize, self.seed);
        (trainer.rate, trainer.hindsight, trainer.branches) =
            (self.rate, self.hindsight, self.branches);
        trainer.memory_bytes = u64::from(self.memory) << 20;
        let bar = progress("Reading", files.len() as u64);
        let samples = trainer.read(&files, &|files| bar.inc(files))?;
        drop(bar);

        let bar = progress("Training", samples.positions() as u64 * u64::from(self.epochs));
        let mut epochs = Vec::new();
        trainer.fit(&samples, &self.out, &|samples| bar.inc(samples), &mut |epoch| {
            let Epoch { number, training_error, held_out_error, .. } = epoch;
            epochs.push(EpochReport { epoch: number, error: training_error, held_out_error });
            if !self.json {
                let held_out = held_out_error.map_or("-".into(), |error| format!("{error:.6}"));
                // A failure to print is ignored, so that a closed stdout does not end the training.
                let line =
                    format!("epoch {number:>3}  error {training_error:.6}  held out {held_out}");
                let _ = bar.suspend(|| print(line));
            }
        })?;
        drop(bar);

        let (out, seconds) = (self.out.display(), began.elapsed().as_secs_f64());
        if self.json {
            return print_json(TrainReport {
                variant: samples.variant.name(),
                net: out.to_string(),
                games: samples.games,
                positions: samples.positions(),
                epochs,
                time: seconds,
            });
        }
        print(format_args!(
            "wrote {out} from {} positions of {} games in {seconds:.1} s",
            samples.positions(),
            samples.games
        ))
    }
}
