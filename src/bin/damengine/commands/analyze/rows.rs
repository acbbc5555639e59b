//! A reviewed game as a table, as JSON and as CSV.

use std::path::Path;

use anyhow::Result;
use damengine::analysis::wording::{men, player_name, round};
use damengine::analysis::{Player, Review, ReviewedMove, ReviewedVariation};
use damengine::{Color, Variant};
use serde::Serialize;

use crate::output::{columns, printable};

/// Without the byte order mark, Excel garbles every name that is not ASCII.
pub(super) fn csv_header(with_variations: bool) -> &'static str {
    macro_rules! header {
        ($end:literal) => {
            concat!("\u{feff}file,game,white,black,ply,number,side,player,move,score,win,draw,loss,cost,mark,fault,better,better_score,fen", $end)
        };
    }
    if with_variations { header!(",variation\n") } else { header!("\n") }
}

/// A review, with the file and the number of its game.
pub(super) struct Reviewed<'a> {
    pub(super) file: &'a Path,
    pub(super) number: u64,
    pub(super) review: Review,
}

#[derive(Serialize)]
struct GameJson<'a> {
    file: String,
    game: u64,
    white: Option<&'a str>,
    black: Option<&'a str>,
    variant: Option<&'static str>,
    guessed: bool,
    guessed_encoding: Option<String>,
    error: Option<String>,
    #[serde(flatten)]
    review: &'a Review,
}

impl Reviewed<'_> {
    /// It lists only the marked moves, unless it is `in_full`.
    pub(super) fn table(&self, in_full: bool) -> String {
        let Self { number, review: review @ Review { source: record, moves, .. }, .. } = self;
        let [white, black] =
            [Color::White, Color::Black].map(|side| printable(player_name(record, side)));
        let guess = if record.is_guess() { ", which is a guess" } else { "" };
        let rules = record.variant().map(|variant| format!(" ({}{guess})", variant.label()));
        let rules = rules.unwrap_or_default();
        if let Some(position) = &review.position {
            return format!("Position {number}: {}{rules}\n  {position}", position.fen);
        }
        let mut lines = vec![format!("Game {number}: {white} - {black}{rules}")];
        let is_listed = |reviewed: &&ReviewedMove| in_full || reviewed.advice.is_some();
        lines.extend(moves.iter().filter(is_listed).map(|reviewed| move_row(reviewed, "  ")));
        for ReviewedVariation { number, moves, .. } in &review.variations {
            if moves.iter().any(|reviewed| is_listed(&reviewed)) {
                lines.push(format!("  Variation {number} {}", moves[0].text));
                lines.extend(moves.iter().filter(is_listed).map(|it| move_row(it, "    ")));
            }
        }
        if review.start.is_some() {
            let marked = review.all_moves().flat_map(|reviewed| &reviewed.advice).count();
            let all = review.all_moves().count();
            lines.push(format!(
                "  {marked} of {all} moves are marked. Scores are in men, for white."
            ));
        }
        lines.extend(
            record.error().map(|error| format!("  error: {}", printable(&error.to_string()))),
        );
        lines.join("\n")
    }

    pub(super) fn json(&self) -> Result<String> {
        let record = &self.review.source;
        Ok(serde_json::to_string(&GameJson {
            file: self.file.display().to_string(),
            game: self.number,
            white: record.player(Color::White).or(record.tag("White")),
            black: record.player(Color::Black).or(record.tag("Black")),
            variant: record.variant().map(Variant::name),
            guessed: record.is_guess(),
            guessed_encoding: record.guessed_encoding().map(|encoding| encoding.to_string()),
            error: record.error().map(ToString::to_string),
            review: &self.review,
        })?)
    }

    /// `with_variations` adds a column with the number of the variation, which is 0 for the main line.
    pub(super) fn csv(&self, with_variations: bool) -> Result<String> {
        let last_column = |number: usize| Vec::from_iter(with_variations.then_some(number));
        let Review { source: record, moves, variations, position, .. } = &self.review;
        let mut sheet = csv::Writer::from_writer(Vec::new());
        let name = |side| as_plain_text(player_name(record, side));
        let file = as_plain_text(&self.file.display().to_string());
        let game_columns = (file, self.number, name(Color::White), name(Color::Black));
        if let Some((position, game)) = position.as_ref().zip(record.game()) {
            let score = men(position.assessment.score);
            sheet.serialize((
                &game_columns,
                (0, "", game.turn().to_string(), name(game.turn()), ""),
                (score, position.assessment.chances.thousandths()),
                ("", "", "", position.moves.to_string(), score, &position.fen),
                last_column(0),
            ))?;
        }
        let lines = [moves].into_iter().chain(variations.iter().map(|variation| &variation.moves));
        let rows = lines
            .enumerate()
            .flat_map(|(line, moves)| moves.iter().zip(1..).map(move |row| (line, row)));
        for (line, (reviewed, ply)) in rows {
            let (side, advice) = (reviewed.side, reviewed.advice.as_ref());
            sheet.serialize((
                &game_columns,
                (ply, &reviewed.ply.number, side.to_string(), name(side), &reviewed.text),
                (men(reviewed.assessment.score), reviewed.assessment.chances.thousandths()),
                reviewed.cost.map(|cost| round(cost, 3)),
                (advice.map(|it| it.mark), advice.map(|it| it.kind)),
                (advice.map(|it| it.moves.to_string()), advice.map(|it| men(it.assessment.score))),
                reviewed.ply.before.fen(),
                last_column(line),
            ))?;
        }
        Ok(String::from_utf8(sheet.into_inner()?)?)
    }
}

fn move_row(reviewed: &ReviewedMove, indent: &str) -> String {
    let (mark, advice) = reviewed.advice.as_ref().map_or(("", String::new()), |it| {
        (it.mark, format!("  {}; better ({}): {}", it.kind, it.assessment, it.moves))
    });
    let (text, score) = (reviewed.text.clone() + mark, reviewed.assessment);
    format!("{indent}{:<6} {text:<12} {score:>7}{advice}", reviewed.ply.number)
}

pub(super) fn players_table(players: &[Player]) -> String {
    let header = ["Player", "Games", "Moves", "Mistakes", "Blunders", "Accuracy"].map(String::from);
    let row = |player: &Player| {
        let counts =
            [player.games, player.moves, player.mistakes, player.blunders].map(|n| n.to_string());
        let accuracy = player.accuracy.map_or("-".into(), |accuracy| format!("{accuracy:.1}%"));
        [&[printable(&player.name)][..], &counts, &[accuracy]].concat()
    };
    columns([header.into()].into_iter().chain(players.iter().map(row)))
}

/// Keeps a spreadsheet from taking a user's text for a formula.
fn as_plain_text(text: &str) -> String {
    let text = printable(text);
    let is_formula = text != "-" && text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text }
}
