//! Scores and results as they are shown.

use std::fmt::Display;

use serde::{Serialize, Serializer};

use crate::board::Color;
use crate::eval::{Chances, Score};
use crate::pdn::Record;
use crate::rules::{Outcome, Reason, Variant};

pub fn round(number: f64, decimals: i32) -> f64 {
    // Adding zero turns a negative zero into a plain one.
    (number * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals) + 0.0
}

/// A score as JSON and CSV give it.
pub fn men(score: Score) -> f64 {
    round(score.men(), 2)
}

/// A score for a person. It says that a side wins, and in how many moves, only if that is proven.
pub fn score_text(side: Color, score: Score, is_proven_draw: bool) -> String {
    let leader = side_name(if score > Score::DRAW { side } else { !side });
    match score.plies_to_end() {
        Some(0) => format!("{leader} wins"),
        Some(plies) => format!("{leader} wins in {}", plies.div_ceil(2)),
        None if score.is_decided() => format!("{leader} should win"),
        None if is_proven_draw => "Proven draw".into(),
        None => format!("{score:+}"),
    }
}

/// The value of `[%eval]`: men for White as in `-1.62`, or the moves to a proven win as in `#-3`.
pub(super) fn eval_value(score: Score) -> String {
    match score.plies_to_end().map(|plies| plies.div_ceil(2)) {
        Some(moves) if score < Score::DRAW && moves > 0 => format!("#-{moves}"),
        Some(moves) => format!("#{moves}"),
        None => format!("{:.2}", men(score)),
    }
}

pub fn side_name(side: Color) -> &'static str {
    if side == Color::White { "White" } else { "Black" }
}

/// The colour stands in for a name that is missing.
pub fn player_name(record: &Record, side: Color) -> &str {
    record.player(side).unwrap_or(side_name(side))
}

pub fn outcome_text(Outcome { winner, reason, .. }: Outcome) -> String {
    let why = match reason {
        Reason::NoMove => "there is no move left",
        Reason::Repetition => "the position has arisen three times",
        Reason::MoveCount => "the moves that the rules allow are used up",
        Reason::Promotion => "a man has been crowned",
        Reason::OnePieceEach => "each side has one piece left",
        _ => "it has been adjudicated",
    };
    winner.map_or(format!("A draw: {why}."), |winner| format!("A win for {winner}: {why}."))
}

pub(super) fn as_men<S: Serializer>(score: &Score, out: S) -> Result<S::Ok, S::Error> {
    men(*score).serialize(out)
}

pub(super) fn as_thousandths<S: Serializer>(chances: &Chances, out: S) -> Result<S::Ok, S::Error> {
    chances.thousandths().serialize(out)
}

pub(super) fn as_name<S: Serializer>(variant: &Variant, out: S) -> Result<S::Ok, S::Error> {
    variant.name().serialize(out)
}

pub(super) fn as_text<S: Serializer>(value: &impl Display, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(value)
}
