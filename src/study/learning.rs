//! Making a net for new rules within a given time, starting from that of the nearest game.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::engine::Options;
use crate::eval::Net;
use crate::train::{SelfPlay, Trainer, games_files};

const NODES: u64 = 300;
/// Each generation ends when this share of the whole time has passed.
const GENERATIONS: [f64; 4] = [0.1, 0.3, 0.6, 1.0];
/// This much of a generation's time is for its games, and the rest for fitting.
const PLAYING_SHARE: f64 = 0.8;
const GAMES_AT_A_TIME: u64 = 50;
/// The learning rate when we start from the net of a similar game. It is low, because the games of
/// a few minutes are too few to replace what that net knows.
const FINE_TUNING_RATE: f32 = 0.002;

/// Trains a net for `time`, and saves it at `out`. `report` gets the time that has passed.
pub(super) fn learn(
    options: &Options,
    time: Duration,
    out: &Path,
    report: &dyn Fn(Duration),
) -> Result<Net> {
    let (began, work) =
        (Instant::now(), tempfile::tempdir().context("cannot make a temporary folder")?);
    let mut options = Options { tt_size: 12, ..options.clone() };
    let mut trainer =
        Trainer { start: Net::nearest(options.variant), epochs: 2, ..Trainer::default() };
    if trainer.start.is_some() {
        trainer.rate = FINE_TUNING_RATE;
    }
    let (mut folders, mut fitted) = (Vec::new(), work.path().to_owned());
    for (number, share) in GENERATIONS.into_iter().enumerate() {
        let (start, folder) = (began.elapsed(), work.path().join(number.to_string()));
        let end = start + time.mul_f64(share).saturating_sub(start).mul_f64(PLAYING_SHARE);
        while !folder.exists() || began.elapsed() < end {
            options.seed = options.seed.wrapping_add(1);
            SelfPlay::new(&options, &folder, GAMES_AT_A_TIME, NODES).run(&|_| {})?;
            report(began.elapsed());
        }
        folders.push(folder);
        let samples = trainer.read(&games_files(&folders[number.saturating_sub(1)..])?, &|_| {})?;
        fitted = work.path().join(format!("{number}.net"));
        trainer.fit(&samples, &fitted, &|_| report(began.elapsed()), &mut |_| {})?;
        options.net = Some(Net::load(&fitted)?);
        trainer.start.clone_from(&options.net);
    }
    crate::store::save(out, &std::fs::read(fitted)?)?;
    Ok(Net::load(out)?)
}
