//! The results of a match, as text for people.

use anyhow::Result;
use damengine::arena::{
    EloEstimate, Hypothesis, MatchReport, Pairing, Sprt, SprtReport, Standings, Tally,
};

use crate::output::{columns, print};

/// The headings of [`result_cells`].
pub(super) const RESULT_COLUMNS: [&str; 5] = ["Wins", "Draws", "Losses", "Score", "Elo (95%)"];

pub(super) fn result_cells(tally: &Tally) -> Vec<String> {
    vec![
        tally.wins.to_string(),
        tally.draws.to_string(),
        tally.losses.to_string(),
        tally.score().map_or("-".into(), |score| format!("{:.1}%", 100.0 * score)),
        elo_text(tally),
    ]
}

pub(super) fn print_standings(report: &MatchReport) -> Result<()> {
    let header = [&["Engine"], &RESULT_COLUMNS[..], &["Forfeits", "ms a move"]].concat();
    let rows = report.players.iter().map(|player| {
        let move_time = format!("{:.2}", 1000.0 * player.seconds / player.moves.max(1) as f64);
        [
            vec![player.name.clone()],
            result_cells(&player.tally),
            vec![player.forfeits.to_string(), move_time],
        ]
        .concat()
    });
    print(columns([header.into_iter().map(String::from).collect()].into_iter().chain(rows)))?;
    print("")?;
    for Pairing { first, second, tally } in &report.pairings {
        print(format_args!(
            "{first} against {second}: {}, pairs {:?}",
            tally_text(tally),
            tally.pairs
        ))?;
    }
    report.sprt.as_ref().map_or(Ok(()), |sprt| print(sprt_text(sprt)))
}

/// The first engine's results so far, in one short line for the progress bar.
pub(super) fn summary(standings: &Standings, sprt: Option<Sprt>) -> String {
    let tally = &standings.players[0].tally;
    let ratio = sprt.map(|sprt| format!(", LLR {:.2}", sprt.log_likelihood_ratio(tally.pairs)));
    tally_text(tally) + &ratio.unwrap_or_default()
}

fn tally_text(tally: &Tally) -> String {
    format!("+{} ={} -{}, Elo {}", tally.wins, tally.draws, tally.losses, elo_text(tally))
}

fn elo_text(tally: &Tally) -> String {
    match tally.estimate() {
        None => "unknown".into(),
        Some(EloEstimate { elo, error: None }) => format!("{elo:+.0} +/- ?"),
        Some(EloEstimate { elo, error: Some(error) }) => format!("{elo:+.0} +/- {error:.0}"),
    }
}

fn sprt_text(SprtReport { model, elo0, elo1, llr, lower, upper, verdict }: &SprtReport) -> String {
    let verdict = match verdict {
        None => "no verdict yet",
        Some(Hypothesis::H0) => "H0 accepted",
        Some(Hypothesis::H1) => "H1 accepted",
    };
    format!(
        "SPRT of {elo0} against {elo1} {} Elo: LLR {llr:.2} in ({lower:.2}, {upper:.2}), {verdict}",
        model.name()
    )
}
