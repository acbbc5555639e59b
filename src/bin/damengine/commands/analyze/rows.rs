//! A reviewed game as a table, as JSON and as CSV.

use std::path::Path;

use anyhow::Result;
use damengine::Color;
use damengine::pdn::Record;
use serde_json::{Value, json};

use crate::output::{columns, printable};
use damengine::analysis::analyst::Line;
use damengine::analysis::review::players::{Player, Players, player_name};
use damengine::analysis::review::{Fault, Judged, Review, Standing};
use damengine::analysis::wording::{men, round};

/// Without the byte order mark, Excel garbles every name that is not ASCII.
pub(super) const CSV_HEADER: &str = "\u{feff}file,game,white,black,ply,number,side,player,move,score,win,draw,loss,cost,mark,fault,better,better_score,fen\n";

pub(super) struct Reviewed<'a> {
    pub(super) file: &'a Path,
    pub(super) number: u64,
    pub(super) record: Record,
    /// `None` if the game has no start.
    pub(super) review: Option<Review>,
    /// The best line, if it [is a position](is_position).
    pub(super) best: Option<Line>,
}

/// Whether it is a FEN with no moves.
pub(super) fn is_position(record: &Record) -> bool {
    record.ply_count() == 0 && record.tag("FEN").is_some() && record.error().is_none()
}

impl Reviewed<'_> {
    /// A position's FEN, its score and its best line.
    fn position(&self) -> Option<(String, Standing, Vec<String>)> {
        let (game, best) = self.record.game().zip(self.best.as_ref())?;
        let moves = self.record.notation()?.write_line(game, &best.moves);
        Some((game.fen(), Standing::of(game, best), moves))
    }

    pub(super) fn best_text(&self) -> Option<String> {
        let (_, standing, moves) = self.position()?;
        Some([&[standing.text()][..], &moves].concat().join(" "))
    }

    fn moves(&self) -> &[Judged] {
        self.review.as_ref().map_or(&[], |review| &review.moves)
    }

    pub(super) fn players(&self) -> Option<Players> {
        self.review.as_ref().map(|review| Players::of(&self.record, review))
    }

    /// Only the faults, unless it is `in_full`.
    pub(super) fn table(&self, in_full: bool) -> String {
        let Self { record, number, .. } = self;
        let [white, black] =
            [Color::White, Color::Black].map(|side| printable(player_name(record, side)));
        let guess = if record.is_guess() { ", which is a guess" } else { "" };
        let rules = record.variant().map(|variant| format!(" ({}{guess})", variant.label()));
        if let Some(((fen, ..), best)) = self.position().zip(self.best_text()) {
            return format!("Position {number}: {fen}{}\n  {best}", rules.unwrap_or_default());
        }
        let mut lines =
            vec![format!("Game {number}: {white} - {black}{}", rules.unwrap_or_default())];
        for judged in self.moves().iter().filter(|judged| in_full || judged.fault.is_some()) {
            let (mark, verdict) = judged.fault.as_ref().map_or(("", String::new()), |fault| {
                let (score, line) = (fault.standing.text(), judged.better_texts().join(" "));
                (fault.mark, format!("  {}; better ({score}): {line}", fault.name))
            });
            let (text, score) = (judged.text() + mark, judged.standing.text());
            lines.push(format!("  {:<6} {text:<12} {score:>7}{verdict}", judged.ply.number));
        }
        if self.review.is_some() {
            let faults = self.moves().iter().filter(|judged| judged.fault.is_some()).count();
            let moves = self.moves().len();
            lines.push(format!(
                "  {faults} of {moves} moves are marked. Scores are in men, for white."
            ));
        }
        lines.extend(
            record.error().map(|error| format!("  error: {}", printable(&error.to_string()))),
        );
        lines.join("\n")
    }

    pub(super) fn json(&self) -> Value {
        let row = |judged: &Judged| {
            let fault = |fault: &Fault| {
                json!({
                    "kind": fault.name.to_lowercase(),
                    "mark": fault.mark,
                    "score": men(fault.standing.score),
                    "moves": judged.better_texts(),
                })
            };
            json!({
                "side": judged.side().to_string(),
                "move": judged.text(),
                "score": men(judged.standing.score),
                "wdl": judged.standing.chances.thousandths(),
                "fault": judged.fault.as_ref().map(fault),
            })
        };
        let position = |(fen, standing, moves): (String, Standing, Vec<String>)| {
            json!({
                "fen": fen,
                "score": men(standing.score),
                "wdl": standing.chances.thousandths(),
                "moves": moves,
            })
        };
        let Self { file, number, record, .. } = self;
        json!({
            "file": file.display().to_string(),
            "game": number,
            "white": record.player(Color::White).or(record.tag("White")),
            "black": record.player(Color::Black).or(record.tag("Black")),
            "variant": record.variant().map(|variant| variant.name()),
            "guessed": record.is_guess(),
            "guessed_encoding": record.guessed_encoding().map(|encoding| encoding.to_string()),
            "error": record.error().map(ToString::to_string),
            "moves": self.moves().iter().map(row).collect::<Vec<_>>(),
            "position": self.position().map(position),
            "players": self.players().unwrap_or_default().json(),
        })
    }

    pub(super) fn csv(&self) -> Result<String> {
        let mut sheet = csv::Writer::from_writer(Vec::new());
        let name = |side| inert(player_name(&self.record, side));
        let file = inert(&self.file.display().to_string());
        if let Some(((fen, standing, moves), game)) = self.position().zip(self.record.game()) {
            sheet.serialize((
                (&file, self.number, name(Color::White), name(Color::Black)),
                (0, "", game.turn().to_string(), name(game.turn()), ""),
                (men(standing.score), standing.chances.thousandths()),
                ("", "", "", moves.join(" "), men(standing.score), fen),
            ))?;
        }
        for (judged, ply) in self.moves().iter().zip(1..) {
            let fault = judged.fault.as_ref();
            sheet.serialize((
                (&file, self.number, name(Color::White), name(Color::Black)),
                (
                    ply,
                    &judged.ply.number,
                    judged.side().to_string(),
                    name(judged.side()),
                    judged.text(),
                ),
                (men(judged.standing.score), judged.standing.chances.thousandths()),
                judged.cost.map(|cost| round(cost, 3)),
                (fault.map(|fault| fault.mark), fault.map(|fault| fault.name.to_lowercase())),
                (judged.better_texts().join(" "), fault.map(|fault| men(fault.standing.score))),
                judged.ply.before.fen(),
            ))?;
        }
        Ok(String::from_utf8(sheet.into_inner()?)?)
    }
}

pub(super) fn players_table(players: &Players) -> String {
    let header = ["Player", "Games", "Moves", "Mistakes", "Blunders", "Accuracy"].map(String::from);
    let row = |player: &Player| {
        let counts =
            [player.games, player.moves, player.mistakes, player.blunders].map(|n| n.to_string());
        let accuracy = player.accuracy().map_or("-".into(), |accuracy| format!("{accuracy:.1}%"));
        [&[printable(&player.name)][..], &counts, &[accuracy]].concat()
    };
    columns([header.into()].into_iter().chain(players.all.iter().map(row)))
}

/// Users' text, which a spreadsheet must not take for a formula.
fn inert(text: &str) -> String {
    let text = printable(text);
    let is_formula = text != "-" && text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text }
}
