//! The games of files, each written out as soon as it has been searched.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use damengine::Limits;
use damengine::pdn::Record;
use serde_json::{Value, json};

use super::Analyze;
use crate::appender::Appender;
use crate::commands::options::{every_core, on_threads, with_usual_tables};
use crate::input::{FileSummary, is_same_file};
use crate::output::{is_closed_pipe, print, printable, progress, warn};
use crate::review::{Judged, Review, Reviewer, html};

const NODES: u64 = 500_000;
const TT_SIZE: u32 = 20;
const ANNOTATOR: &str = concat!("damengine ", env!("CARGO_PKG_VERSION"));

struct Outputs {
    pdn: Option<Appender>,
    html: Option<Appender>,
}

impl Analyze {
    pub(super) fn games(&self) -> Result<()> {
        let mut options = with_usual_tables();
        (options.threads, options.tt_size) = (every_core(), TT_SIZE);
        let options = self.presets.applied_to(options)?;
        let limits = self.effort.limits().unwrap_or(Limits::new().nodes(NODES));
        let reviewer = Reviewer::new(&options, limits);
        let variant = self.presets.names_rules().then_some(options.variant);
        on_threads(options.threads, || {
            let (first, count) = self.game.map_or((0, usize::MAX), |game| (game - 1, 1));
            let wanted = self.game.map_or("games".into(), |game| format!("game {game}"));
            let (mut files, mut rows, mut summaries) = (None, Vec::new(), Vec::new());
            for path in &self.files {
                let mut summary = FileSummary::new(path);
                let numbered = self.decoding.games(path, variant).zip(1..);
                let is_wanted =
                    |(game, number): &(Result<_>, u64)| game.is_err() || *number > first;
                let mut games = numbered.filter(is_wanted).take(count).peekable();
                if games.peek().is_none() {
                    summary.take(Err(anyhow!("{} has no {wanted}", path.display())));
                }
                for (game, number) in games {
                    let Some(game) = summary.take(game) else { break };
                    let files = match &mut files {
                        Some(files) => files,
                        None => files.insert(self.create_files()?),
                    };
                    let review = self.review(&reviewer, &game, number, files)?;
                    if self.json {
                        rows.push(game_json(path, &game, number, review.as_ref()));
                    }
                }
                summary.line().into_iter().try_for_each(|line| self.show(line))?;
                summaries.push(summary);
            }
            if self.json && files.is_some() {
                print(json!({ "games": rows }))?;
            }
            FileSummary::verdict(&summaries)
        })
    }

    fn is_saved(&self) -> bool {
        self.pdn.is_some() || self.html.is_some()
    }

    /// A reader such as `head` may leave, and the files are still wanted.
    fn show(&self, text: String) -> Result<()> {
        match if self.json { Ok(()) } else { print(text) } {
            Err(error) if self.is_saved() && is_closed_pipe(&error) => Ok(()),
            outcome => outcome,
        }
    }

    /// Nothing is created or emptied unless all of them can be.
    fn create_files(&self) -> Result<Outputs> {
        let open = |path: &Path| {
            ensure!(
                !self.files.iter().any(|input| is_same_file(input, path)),
                "{} is the input, which is never overwritten",
                path.display()
            );
            let is_full =
                path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
            ensure!(
                self.overwrite || !is_full,
                "{} exists; add --overwrite to replace it",
                path.display()
            );
            Appender::open(path)
        };
        let pdn = self.pdn.as_deref().map(open).transpose()?;
        if let Some((pdn, html)) = self.pdn.as_deref().zip(self.html.as_deref()) {
            ensure!(!is_same_file(pdn, html), "--pdn and --html name the same file");
        }
        let mut files = Outputs { pdn, html: self.html.as_deref().map(open).transpose()? };
        files.pdn.iter_mut().chain(&mut files.html).try_for_each(|file| file.cut_to(0))?;
        files.html.iter_mut().try_for_each(|file| file.append(html::PAGE))?;
        Ok(files)
    }

    /// A game with an illegal move is reviewed up to it. There is no review if it has no start.
    fn review(
        &self,
        reviewer: &Reviewer,
        game: &Record,
        number: u64,
        files: &mut Outputs,
    ) -> Result<Option<Review>> {
        let bar = progress("Searching", game.ply_count() as u64 + 1);
        let review = reviewer.review(game, &|| bar.inc(1))?;
        drop(bar);
        if let (Some(file), Some(review)) = (&mut files.html, &review) {
            file.append(&html::game(game, review))?;
        }
        match (&mut files.pdn, &review) {
            (Some(file), Some(review)) if game.is_readable() => {
                let mut record = game.clone();
                record.annotate(review.moves.iter().map(Judged::note));
                record.set_tag("Annotator", game.tag("Annotator").unwrap_or(ANNOTATOR));
                file.append_record(&record)?;
            }
            (Some(_), _) => warn(format_args!("game {number} is bad, and is left out of the PDN")),
            _ => {}
        }
        self.show(table(game, number, review.as_ref(), !self.is_saved()))?;
        Ok(review)
    }
}

/// Only the faults, unless it is `in_full`.
fn table(game: &Record, number: u64, review: Option<&Review>, in_full: bool) -> String {
    let name = |side| printable(game.tag(side).unwrap_or(side));
    let guess = if game.is_guess() { ", which is a guess" } else { "" };
    let rules = game.variant().map(|variant| format!(" ({}{guess})", variant.label()));
    let mut lines = vec![format!(
        "Game {number}: {} - {}{}",
        name("White"),
        name("Black"),
        rules.unwrap_or_default()
    )];
    if let Some(review) = review {
        for judged in &review.moves {
            let (mark, verdict) = match &judged.fault {
                Some(fault) => {
                    let (score, line) =
                        (format!("{:+}", fault.better.score), judged.better_texts().join(" "));
                    (fault.mark, format!("  {}; better ({score}): {line}", fault.name))
                }
                None if in_full => ("", String::new()),
                None => continue,
            };
            let (text, score) = (judged.text() + mark, format!("{:+}", judged.score));
            lines.push(format!("  {:<6} {text:<12} {score:>7}{verdict}", judged.ply.number));
        }
        let faults = review.moves.iter().filter(|judged| judged.fault.is_some()).count();
        lines.push(format!(
            "  {faults} of {} moves are marked. Scores are in men, for white.",
            review.moves.len()
        ));
    }
    lines.extend(game.error().map(|error| format!("  error: {}", printable(&error.to_string()))));
    lines.join("\n")
}

fn game_json(path: &Path, game: &Record, number: u64, review: Option<&Review>) -> Value {
    let row = |judged: &Judged| {
        let fault = judged.fault.as_ref().map(|fault| {
            json!({
                "kind": fault.name.to_lowercase(),
                "mark": fault.mark,
                "score": fault.better.score.men(),
                "moves": judged.better_texts(),
            })
        });
        let side = judged.ply.before.turn().to_string();
        json!({ "side": side, "move": judged.text(), "score": judged.score.men(), "fault": fault })
    };
    json!({
        "file": path.display().to_string(),
        "game": number,
        "white": game.tag("White"),
        "black": game.tag("Black"),
        "variant": game.variant().map(|variant| variant.to_string()),
        "guessed": game.is_guess(),
        "guessed_encoding": game.guessed_encoding().map(|encoding| encoding.to_string()),
        "error": game.error().map(ToString::to_string),
        "moves": review.iter().flat_map(|review| &review.moves).map(row).collect::<Vec<_>>(),
    })
}
