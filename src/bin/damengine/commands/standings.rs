//! The results of a match, as a table or as JSON.

use std::time::Duration;

use anyhow::Result;
use damengine::Variant;
use serde_json::{Value, json};

use crate::output::{columns, print, print_json};
use damengine::arena::{Estimate, Sprt, Standings, Tally, Verdict};

pub(super) struct MatchReport<'a> {
    pub(super) standings: &'a Standings,
    pub(super) variant: Option<Variant>,
    /// Whether the variant was inferred from the openings.
    pub(super) is_guess: bool,
    pub(super) sprt: Option<Sprt>,
    /// How long this run took.
    pub(super) time: Option<Duration>,
}

impl MatchReport<'_> {
    pub(super) fn print(&self, as_json: bool) -> Result<()> {
        if as_json { print_json(self.json()) } else { self.print_table() }
    }

    fn print_table(&self) -> Result<()> {
        let entrants = &self.standings.entrants;
        let header =
            ["Engine", "Wins", "Draws", "Losses", "Score", "Elo (95%)", "Forfeits", "ms a move"];
        let rows = entrants.iter().map(|entrant| {
            let Tally { wins, draws, losses, .. } = entrant.tally;
            vec![
                entrant.name.clone(),
                wins.to_string(),
                draws.to_string(),
                losses.to_string(),
                entrant.tally.score().map_or("-".into(), |score| format!("{:.1}%", 100.0 * score)),
                elo_text(entrant.tally.estimate()),
                entrant.forfeits.to_string(),
                format!("{:.2}", 1000.0 * entrant.seconds / entrant.moves.max(1) as f64),
            ]
        });
        print(columns([header.map(String::from).into()].into_iter().chain(rows)))?;
        print("")?;
        for (&(first, second), tally) in &self.standings.pairings {
            let (first, second) = (&entrants[first].name, &entrants[second].name);
            print(format_args!(
                "{first} against {second}: {}, pairs {:?}",
                tally_text(tally),
                tally.pairs
            ))?;
        }
        self.sprt.map_or(Ok(()), |sprt| print(sprt_text(sprt, &self.standings.duel())))
    }

    fn json(&self) -> Value {
        let entrants = &self.standings.entrants;
        let players = entrants.iter().map(|entrant| {
            let mut player = with_tally(json!({ "name": entrant.name }), &entrant.tally);
            player["forfeits"] = entrant.forfeits.into();
            player["time"] = entrant.seconds.into();
            player["moves"] = entrant.moves.into();
            player
        });
        let pairings = self.standings.pairings.iter().map(|(&(first, second), tally)| {
            with_tally(
                json!({ "first": entrants[first].name, "second": entrants[second].name }),
                tally,
            )
        });
        let pairs = self.standings.duel().pairs;
        json!({
            "variant": self.variant.map(|variant| variant.name()),
            "guessed": self.is_guess,
            "rules": self.variant.map(Variant::label),
            "games": self.standings.games(),
            "time": self.time.map(|time| time.as_secs_f64()),
            "players": players.collect::<Vec<_>>(),
            "pairings": pairings.collect::<Vec<_>>(),
            "sprt": self.sprt.map(|sprt| json!({
                "elo0": sprt.elo0,
                "elo1": sprt.elo1,
                "llr": sprt.log_likelihood_ratio(pairs),
                "lower": sprt.bounds().0,
                "upper": sprt.bounds().1,
                "verdict": sprt.verdict(pairs).map(|verdict| format!("{verdict:?}")),
            })),
        })
    }
}

pub(super) fn with_tally(mut object: Value, tally: &Tally) -> Value {
    let estimate = tally.estimate();
    object["wins"] = tally.wins.into();
    object["draws"] = tally.draws.into();
    object["losses"] = tally.losses.into();
    object["score"] = tally.score().into();
    object["elo"] = estimate.map(|estimate| estimate.elo).into();
    object["elo-error"] = estimate.and_then(|estimate| estimate.error).into();
    object["pentanomial"] = tally.pairs.into();
    object
}

/// One short line on how the first engine stands.
pub(super) fn summary(standings: &Standings, sprt: Option<Sprt>) -> String {
    let tally = &standings.entrants[0].tally;
    let ratio = sprt.map(|sprt| format!(", LLR {:.2}", sprt.log_likelihood_ratio(tally.pairs)));
    tally_text(tally) + &ratio.unwrap_or_default()
}

fn tally_text(tally: &Tally) -> String {
    format!(
        "+{} ={} -{}, Elo {}",
        tally.wins,
        tally.draws,
        tally.losses,
        elo_text(tally.estimate())
    )
}

pub(super) fn elo_text(estimate: Option<Estimate>) -> String {
    match estimate {
        None => "unknown".into(),
        Some(Estimate { elo, error: None }) => format!("{elo:+.0} +/- ?"),
        Some(Estimate { elo, error: Some(error) }) => format!("{elo:+.0} +/- {error:.0}"),
    }
}

fn sprt_text(sprt: Sprt, tally: &Tally) -> String {
    let verdict = match sprt.verdict(tally.pairs) {
        None => "no verdict yet",
        Some(Verdict::H0) => "H0 accepted",
        Some(Verdict::H1) => "H1 accepted",
    };
    let (Sprt { elo0, elo1, .. }, (lower, upper)) = (sprt, sprt.bounds());
    let ratio = sprt.log_likelihood_ratio(tally.pairs);
    format!(
        "SPRT of {elo0} against {elo1} Elo: LLR {ratio:.2} in ({lower:.2}, {upper:.2}), {verdict}"
    )
}
