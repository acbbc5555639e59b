//! `damengine pdn sheet`.

use std::io::{BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::value_parser;
use damengine::analysis::sheet::{Entry, SheetLayout};
use damengine::files::appender::Appender;

use crate::commands::options::RuleOptions;
use crate::input::{Decoding, FileSummary, check_output};
use crate::output::{print, warn};

/// The solutions wait in memory up to this size, and beyond it in a temporary file.
const MAX_BYTES_IN_MEMORY: usize = 1 << 20;

/// Make a page to print: numbered diagrams, with the solutions on pages of their own
#[derive(clap::Args)]
pub(in crate::commands) struct Sheet {
    /// Problems as PDN or one FEN a line, or what puzzles or solve has printed; - is the standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The page to write, for a browser to print
    #[arg(long, value_name = "OUT")]
    html: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    overwrite: bool,
    /// The heading of each page
    #[arg(long, value_name = "TEXT", default_value = "Problems")]
    title: String,
    /// How many diagrams stand side by side: 2, 3 or 4 make 6, 12 or 20 a page
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u32).range(2..=4))]
    columns: u32,
    #[command(flatten)]
    decoding: Decoding,
    #[command(flatten)]
    rules: RuleOptions,
}

impl Sheet {
    pub(super) fn run(self) -> Result<()> {
        check_output(&self.html, &self.files, self.overwrite)?;
        let (variant, layout) =
            (self.rules.variant()?, SheetLayout::new(&self.title, self.columns));
        let mut solutions = tempfile::spooled_tempfile(MAX_BYTES_IN_MEMORY);
        let (mut page, mut summaries, mut diagrams, mut solved) = (None, Vec::new(), 0, 0);
        for file in &self.files {
            let mut summary = FileSummary::new(file);
            for game in self.decoding.games_or_positions(file, variant) {
                let Some(record) = summary.take(game) else { break };
                let Some(entry) = Entry::new(&record, diagrams + 1) else {
                    name_left_out(file, summary.games, &record);
                    continue;
                };
                let page = match &mut page {
                    Some(page) => page,
                    None => page.insert(Appender::create(&self.html, self.overwrite)?),
                };
                page.append(&layout.diagram(&entry))?;
                diagrams += 1;
                if let Some(solution) = entry.solution() {
                    solutions
                        .write_all(solution.as_bytes())
                        .context("cannot keep the solutions")?;
                    solved += 1;
                }
            }
            if summary.games == 0 && summary.line().is_some() {
                summary.take(Err(anyhow!("{} has no problems", file.display())));
            }
            summary.warn_of_guesses();
            summaries.push(summary);
        }
        if let Some(page) = &mut page {
            if solved > 0 {
                page.append(&layout.solutions_heading())?;
                solutions.rewind()?;
                BufReader::new(solutions)
                    .lines()
                    .try_for_each(|line| page.append(&(line? + "\n")))?;
            }
            print(format_args!(
                "{}: {diagrams} diagrams, {solved} solutions",
                self.html.display()
            ))?;
        }
        FileSummary::verdict(&summaries)?;
        ensure!(page.is_some(), "the files hold no position to draw");
        Ok(())
    }
}

fn name_left_out(file: &Path, number: u64, record: &damengine::pdn::Record) {
    let cause = record.error().map_or("the board is empty".into(), ToString::to_string);
    warn(format_args!("{}: game {number} is left out: {cause}", file.display()));
}
