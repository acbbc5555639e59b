//! `damengine puzzles`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use damengine::Limits;
use damengine::analysis::{Analyst, Puzzle, PuzzleFinder};
use damengine::files::appender::Appender;

use super::options::{Effort, Presets, every_core, on_threads, with_default_tables};
use crate::input::{Decoding, FileSummary, check_output};
use crate::output::{print, print_json, progress, warn};

/// Find the positions of games in which one move alone wins
#[derive(clap::Args)]
#[command(
    after_help = "Unless a limit is named, each search of a likely position gets 500,000 nodes."
)]
pub(super) struct Puzzles {
    /// PDN files of games; - is the standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Save the puzzles here [default: print them]
    #[arg(long, value_name = "OUT")]
    pdn: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "pdn")]
    overwrite: bool,
    /// Only the turns of players whose name contains this, or holds these words in any order
    #[arg(long, value_name = "TEXT")]
    player: Option<String>,
    /// Only those in which the win was missed
    #[arg(long)]
    missed: bool,
    #[command(flatten)]
    decoding: Decoding,
    #[command(flatten)]
    effort: Effort,
    /// Print one JSON object for each puzzle, one a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    presets: Presets,
}

impl Puzzles {
    pub(super) fn run(self) -> Result<()> {
        let mut options = with_default_tables();
        (options.threads, options.tt_size) = (every_core(), Analyst::REVIEW_TT_SIZE);
        let options = self.presets.applied_to(options)?;
        self.pdn.iter().try_for_each(|path| check_output(path, &self.files, self.overwrite))?;
        let analyst = Analyst::new(
            &options,
            self.effort.limits().unwrap_or(Limits::new().nodes(Analyst::REVIEW_NODES)),
        );
        let variant = self.presets.names_rules().then_some(options.variant);
        let mut finder = PuzzleFinder::new(&analyst);
        (finder.player, finder.only_missed) = (self.player.clone(), self.missed);
        let (mut out, mut summaries, mut found) = (None, Vec::new(), 0);
        for file in &self.files {
            let bar = progress("Searching", file.metadata().map_or(0, |metadata| metadata.len()));
            let mut summary = FileSummary::new(file);
            for game in self.decoding.games(file, variant) {
                let Some(record) = summary.take(game) else { break };
                if let (None, Some(path)) = (&out, &self.pdn) {
                    out = Some(Appender::create(path, self.overwrite)?);
                }
                bar.set_position(record.offset());
                for puzzle in on_threads(options.threads, || Ok(finder.find(&record)?))? {
                    found += 1;
                    bar.suspend(|| self.write(&puzzle, &mut out))?;
                }
            }
            drop(bar);
            if summary.games == 0 && summary.line().is_some() {
                summary.take(Err(anyhow!("{} has no games", file.display())));
            }
            summary.warn_of_guesses();
            summaries.push(summary);
        }
        out.iter_mut().try_for_each(Appender::begin)?;
        let games: u64 = summaries.iter().map(|summary| summary.games).sum();
        match (&self.pdn, self.json) {
            (Some(path), false) if games > 0 => {
                print(format_args!("{}: {found} puzzles from {games} games", path.display()))?
            }
            (None, false) if found == 0 && games > 0 => {
                warn(format_args!("{games} games hold no puzzle"))
            }
            _ => {}
        }
        FileSummary::verdict(&summaries)
    }

    fn write(&self, puzzle: &Puzzle, out: &mut Option<Appender>) -> Result<()> {
        out.iter_mut().try_for_each(|file| file.append_record(&puzzle.record))?;
        if self.json {
            print_json(serde_json::to_value(puzzle)?)?;
        } else if out.is_none() {
            print(puzzle.record.to_pdn(None)?.trim_end().to_owned() + "\n")?;
        }
        Ok(())
    }
}
