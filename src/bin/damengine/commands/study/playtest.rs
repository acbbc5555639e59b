//! `damengine playtest`.

use anyhow::{Result, ensure};
use clap::value_parser;
use damengine::Variant;
use serde_json::{Map, json};

use super::chart::Panel;
use super::table::TitledTable;
use super::{Report, StudyArguments, interval_json, interval_text, percent};
use crate::commands::options::on_threads;
use crate::output::progress;
use crate::study::Interval;
use crate::study::measures::{MEASURES, Unit};
use crate::study::playtest::{self, Measured};

const PAPER_RULES: [&str; 4] = ["continental", "hill=28", "hill=23,28", "promotion-rows=2"];

/// Find out what a rule does to a game, from games of the engine against itself
#[derive(clap::Args)]
pub(in crate::commands) struct Playtest {
    /// A rule set, such as english or 'hill=23,28 promotion-rows=2'; may be repeated [default: plain
    /// continental, one hill, two hills and two promotion rows]
    #[arg(long, value_parser = Variant::from_label, conflicts_with_all = ["variant", "hill", "promotion-rows"])]
    rules: Vec<Variant>,
    /// The games for each rule set and strength
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// The strengths, as nodes a move
    #[arg(long, value_name = "N,N", value_delimiter = ',', default_value = "100,1000,10000", value_parser = value_parser!(u64).range(1..))]
    nodes: Vec<u64>,
    #[command(flatten)]
    common: StudyArguments,
}

impl Playtest {
    pub(in crate::commands) fn run(self) -> Result<()> {
        const MOST_RULE_SETS: usize = 24;
        ensure!(self.rules.len() <= MOST_RULE_SETS, "the most rule sets is {MOST_RULE_SETS}");
        let first = self.rules.first().copied().unwrap_or(Variant::CONTINENTAL);
        let mut options = self.common.options(first, &[], &["multi-pv"])?;
        let rule_sets = self.rule_sets(options.variant)?;
        rule_sets.iter().try_for_each(|&rules| options.check(rules))?;

        let bar = progress("Playing", self.games * (rule_sets.len() * self.nodes.len()) as u64);
        let findings = on_threads(options.threads, || {
            let at_strength = |&nodes: &u64| {
                let with_rules = |&rules: &Variant| {
                    options.variant = rules;
                    playtest::run(&options, nodes, self.games, &|| bar.inc(1))
                };
                rule_sets.iter().map(with_rules).collect::<Result<Vec<_>>>()
            };
            self.nodes.iter().map(at_strength).collect::<Result<Vec<_>>>()
        })?;
        drop(bar);

        self.common.show(&Report {
            tables: self
                .nodes
                .iter()
                .zip(&findings)
                .map(|(&nodes, found)| self.table(nodes, &rule_sets, found))
                .collect(),
            json: self.json(options.seed, &rule_sets, &findings),
            panels: (0..MEASURES.len())
                .filter_map(|measure| self.panel(measure, &rule_sets, &findings))
                .collect(),
        })
    }

    /// A house rule that is given as a parameter is compared with the plain game.
    fn rule_sets(&self, preset: Variant) -> Result<Vec<Variant>> {
        Ok(if !self.rules.is_empty() {
            self.rules.clone()
        } else if preset == Variant::CONTINENTAL {
            PAPER_RULES.into_iter().map(Variant::from_label).collect::<Result<_, _>>()?
        } else if !preset.house_rules().is_empty() {
            vec![Variant::CONTINENTAL, preset]
        } else {
            vec![preset]
        })
    }

    fn table(&self, nodes: u64, rule_sets: &[Variant], findings: &[Measured]) -> TitledTable {
        let title =
            format!("At {nodes} nodes a move: {} games each, with 95% intervals", self.games);
        let mut table = TitledTable::new(
            title,
            std::iter::once(String::new()).chain(rule_sets.iter().map(short_label)),
        );
        for (place, measure) in MEASURES.iter().enumerate() {
            let suffix = if measure.unit == Unit::Share { "%" } else { "" };
            table.row(
                measure.title,
                findings.iter().map(|found| interval_text(shown(found, place), suffix)),
            );
        }
        table.row("Different games", findings.iter().map(|found| found.distinct.to_string()));
        table
    }

    fn json(
        &self,
        seed: u64,
        rule_sets: &[Variant],
        findings: &[Vec<Measured>],
    ) -> serde_json::Value {
        let results = self.nodes.iter().zip(findings).flat_map(|(nodes, findings)| {
            rule_sets.iter().zip(findings).map(move |(rules, found)| {
                let measures = MEASURES.iter().zip(&found.ratios).map(|(measure, ratio)| {
                    (
                        measure.key.into(),
                        interval_json(if measure.unit == Unit::Share {
                            ratio.share()
                        } else {
                            ratio.interval()
                        }),
                    )
                });
                json!({
                    "rules": rules.label(),
                    "nodes": nodes,
                    "distinct-games": found.distinct,
                    "measures": measures.collect::<Map<_, _>>(),
                })
            })
        });
        json!({ "seed": seed, "games": self.games, "results": results.collect::<Vec<_>>() })
    }

    /// `None` for a measure that applies to no rule set, unless it is the first.
    fn panel(
        &self,
        place: usize,
        rule_sets: &[Variant],
        findings: &[Vec<Measured>],
    ) -> Option<Panel> {
        let measure = &MEASURES[place];
        let title = format!(
            "{}{}, by nodes",
            measure.title,
            if measure.unit == Unit::Share { " (%)" } else { "" }
        );
        let add = |panel: Panel, (set, rules)| {
            panel.with(
                short_label(rules),
                findings.iter().map(|found: &Vec<_>| shown(&found[set], place)),
            )
        };
        let applies =
            place == 0 || findings.iter().flatten().any(|found| shown(found, place).is_some());
        applies.then(|| rule_sets.iter().enumerate().fold(Panel::new(title, &self.nodes), add))
    }
}

fn short_label(rules: &Variant) -> String {
    rules.label().replace("continental ", "")
}

/// A measure as people see it, with shares in percent.
fn shown(findings: &Measured, measure: usize) -> Option<Interval> {
    let ratio = &findings.ratios[measure];
    if MEASURES[measure].unit == Unit::Share { percent(ratio) } else { ratio.interval() }
}
