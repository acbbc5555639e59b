//! The findings of `tournament`, in the form that its `--json` prints, and their chart.

use anyhow::Result;
use serde::Serialize;

use super::Interval;
use super::chart::{self, Panel, exactly};
use super::endings::{self, EndingResults};
use super::tournament::{DepthStep, RoundRobin, Speed, TournamentPlan};
use crate::arena::Tally;

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct TournamentReport {
    rules: String,
    seed: u64,
    pub depth: u32,
    pub as_in_the_paper: RoundRobin,
    pub from_openings: RoundRobin,
    pub depth_steps: Vec<DepthStep>,
    pub speeds: Vec<Speed>,
    pub endings: EndingResults,
}

impl TournamentReport {
    /// Runs every part of the experiment.
    pub fn run(plan: &TournamentPlan) -> Result<Self> {
        Ok(Self {
            rules: plan.options.variant.label(),
            seed: plan.options.seed,
            depth: plan.depth,
            speeds: plan.speeds()?,
            as_in_the_paper: plan.as_in_the_paper()?,
            from_openings: plan.with_openings()?,
            depth_steps: plan.depth_steps()?,
            endings: endings::run(plan)?,
        })
    }

    pub fn svg(&self) -> Result<String> {
        let (players, steps) = (&self.from_openings.players, &self.depth_steps);
        let finishers = &self.endings.players;
        let by_player = |title| Panel::new(title, players.iter().map(|player| &player.name));
        let mut panels = vec![
            by_player("Elo against the field")
                .with("", players.iter().map(|player| elo(&player.tally))),
            by_player("Games drawn (%)")
                .with("", players.iter().map(|player| player.drawn.percent())),
            by_player("Pieces off in 100 plies ahead")
                .with("", players.iter().map(|player| player.trading_in_100_plies())),
            Panel::new("Elo over one ply less, by depth", steps.iter().map(|step| step.depth))
                .with("", steps.iter().map(|step| elo(&step.tally))),
            by_player("Thousands of nodes a search")
                .with("", self.speeds.iter().map(|speed| exactly(speed.nodes / 1000.0))),
            Panel::new(
                "Won endings that were finished (%)",
                finishers.iter().map(|player| &player.name),
            )
            .with("", finishers.iter().map(|player| player.won.percent())),
        ];
        panels.retain(|panel| !panel.labels.is_empty());
        chart::draw(&panels)
    }
}

fn elo(tally: &Tally) -> Option<Interval> {
    let estimate = tally.estimate()?;
    Some(Interval::unbounded(estimate.elo, estimate.error.unwrap_or(0.0)))
}
