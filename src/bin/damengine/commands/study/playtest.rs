//! `damengine playtest`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::value_parser;
use damengine::Variant;
use damengine::study::playtest::{Measured, PlaytestReport};
use damengine::study::rule_sets::{
    Learning, RuleSet, default_rule_sets, default_variant, short_label,
};
use damengine::study::{MEASURES, Unit};

use super::table::TitledTable;
use super::{StudyArguments, interval_text};
use crate::commands::options::{on_threads, seconds};
use crate::files::default_nets;
use crate::output::progress;

/// Find out what a rule does to a game, from games of the engine against itself
#[derive(clap::Args)]
pub(in crate::commands) struct Playtest {
    /// A rule set, such as english or 'normal kings=short'; may be repeated [default: plain
    /// continental, one hill, two hills and two promotion rows]
    #[arg(long, value_parser = Variant::from_label, conflicts_with = "variant", conflicts_with_all = Variant::HOUSE_RULES)]
    rules: Vec<Variant>,
    /// The games for each rule set and strength
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// The strengths, as nodes a move
    #[arg(long, value_name = "N,N", value_delimiter = ',', default_value = "100,1000,10000", value_parser = value_parser!(u64).range(1..))]
    nodes: Vec<u64>,
    /// How long to train a net for rules that have none; 0 borrows the nearest game's [default: 300,
    /// or 0 for the paper's two rules in continental]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    learn: Option<Duration>,
    /// Train such a net again, even if an earlier run has kept one
    #[arg(long)]
    relearn: bool,
    /// Where such nets are kept [default: damengine/nets in your data folder, or DAMENGINE_NETS]
    #[arg(long, value_name = "FOLDER")]
    nets: Option<PathBuf>,
    /// Save the games between equal players
    #[arg(long, value_name = "OUT")]
    pdn: Option<PathBuf>,
    #[command(flatten)]
    common: StudyArguments,
}

impl Playtest {
    pub(in crate::commands) fn run(self) -> Result<()> {
        const MAX_RULE_SETS: usize = 24;
        ensure!(self.rules.len() <= MAX_RULE_SETS, "the most rule sets is {MAX_RULE_SETS}");
        let parameters = self.common.presets.given().iter().map(|&(name, _)| name);
        let variant = self.rules.first().copied().unwrap_or(default_variant(parameters));
        let options = self.common.options(variant, &[], &["multi-pv"])?;
        let log = self.common.log(self.pdn.as_deref())?;
        let is_listed = !self.rules.is_empty();
        let rules = if is_listed { self.rules } else { default_rule_sets(options.variant) };

        let report = on_threads(options.threads, || {
            let bar = progress("Learning", 0);
            let learning = Learning {
                time: self.learn,
                folder: self.nets.unwrap_or_else(default_nets),
                relearn: self.relearn,
                report: &|passed, time| {
                    bar.set_length(time.as_secs());
                    bar.set_position(passed.as_secs());
                },
            };
            let prepare =
                |&rules: &Variant| RuleSet::prepare(&options, rules, is_listed, &learning);
            let rule_sets = rules.iter().map(prepare).collect::<Result<Vec<_>>>()?;
            bar.finish_and_clear();
            let bar = progress(
                "Playing",
                PlaytestReport::steps(self.games) * (rules.len() * self.nodes.len()) as u64,
            );
            PlaytestReport::run(&rule_sets, &self.nodes, self.games, &|| bar.inc(1), &log)
        })?;

        let mut evaluations = TitledTable::new("Who has played", ["Rules", "Evaluation"]);
        for (rules, evaluation) in &report.evaluations {
            evaluations.row(rules, [evaluation.clone()]);
        }
        let tables = report.by_strength().map(|results| table(results, report.games));
        self.common.show(&report, &Vec::from_iter(tables.chain([evaluations])), || report.svg())
    }
}

/// The results of all rule sets at one strength.
fn table(results: &[Measured], games: u64) -> TitledTable {
    let title =
        format!("At {} nodes a move: {games} games each, with 95% intervals", results[0].nodes);
    let labels = results.iter().map(|result| short_label(&result.rules));
    let mut table = TitledTable::new(title, std::iter::once("").chain(labels));
    for (index, measure) in MEASURES.iter().enumerate() {
        let suffix = if measure.unit == Unit::Share { "%" } else { "" };
        table.row(
            measure.title,
            results.iter().map(|result| interval_text(result.shown(index), suffix)),
        );
    }
    table.row("Different games", results.iter().map(|result| result.distinct_games.to_string()));
    table
}
