//! The results of a match, in the form that `match --json` prints.

use serde::Serialize;

use super::sprt::{EloModel, Hypothesis, Sprt};
use super::standings::{PlayerTotals, Standings, Tally};
use crate::rules::Variant;

#[derive(Serialize)]
pub struct MatchReport {
    /// The variant's name. It is unknown when merged files hold no game.
    pub variant: Option<&'static str>,
    /// Whether the variant was inferred from the openings.
    pub guessed: bool,
    /// The variant with its house rules.
    pub rules: Option<String>,
    pub games: u64,
    /// The seconds that this run took, if it played any games.
    pub time: Option<f64>,
    pub players: Vec<PlayerTotals>,
    pub pairings: Vec<Pairing>,
    pub sprt: Option<SprtReport>,
}

/// The results of the player named `first` against the one named `second`.
#[derive(Serialize)]
pub struct Pairing {
    pub first: String,
    pub second: String,
    #[serde(flatten)]
    pub tally: Tally,
}

#[derive(Serialize)]
pub struct SprtReport {
    pub model: EloModel,
    pub elo0: f64,
    pub elo1: f64,
    /// The log-likelihood ratio. H0 is accepted at `lower`, and H1 at `upper`.
    pub llr: f64,
    pub lower: f64,
    pub upper: f64,
    pub verdict: Option<Hypothesis>,
}

impl MatchReport {
    pub fn new(standings: &Standings, variant: Option<Variant>, sprt: Option<Sprt>) -> Self {
        let name = |index: usize| standings.players[index].name.clone();
        let pairings = standings.pairings.iter().map(|(&(first, second), &tally)| Pairing {
            first: name(first),
            second: name(second),
            tally,
        });
        let sprt = sprt.map(|sprt| {
            let (pairs, (lower, upper)) = (standings.first_pairing().pairs, sprt.bounds());
            let (llr, verdict) = (sprt.log_likelihood_ratio(pairs), sprt.verdict(pairs));
            SprtReport {
                model: sprt.model,
                elo0: sprt.elo0,
                elo1: sprt.elo1,
                llr,
                lower,
                upper,
                verdict,
            }
        });
        Self {
            variant: variant.map(Variant::name),
            guessed: false,
            rules: variant.map(Variant::label),
            games: standings.games(),
            time: None,
            players: standings.players.clone(),
            pairings: pairings.collect(),
            sprt,
        }
    }
}
