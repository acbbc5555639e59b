//! `damengine playtest`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use damengine::{Net, Options, Variant};
use serde_json::{Map, json};

use super::chart::Panel;
use super::table::TitledTable;
use super::{Report, StudyArguments, interval_json, interval_text, percent};
use crate::commands::options::{on_threads, seconds};
use crate::files::usual_nets;
use crate::output::progress;
use damengine::study::Interval;
use damengine::study::learning::learn;
use damengine::study::measures::{MEASURES, Unit};
use damengine::study::playtest::{self, Measured};

const USUAL_LEARNING: Duration = Duration::from_secs(300);
const PAPER_RULES: [&str; 4] = ["continental", "hill=28", "hill=23,28", "promotion-rows=2"];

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
    /// Train it again, even if an earlier run has kept one
    #[arg(long)]
    relearn: bool,
    /// Where such nets are kept [default: damengine/nets in your data folder, or DAMENGINE_NETS]
    #[arg(long, value_name = "FOLDER")]
    nets: Option<PathBuf>,
    #[command(flatten)]
    common: StudyArguments,
}

impl Playtest {
    pub(in crate::commands) fn run(self) -> Result<()> {
        const MAX_RULE_SETS: usize = 24;
        ensure!(self.rules.len() <= MAX_RULE_SETS, "the most rule sets is {MAX_RULE_SETS}");
        let is_switched = self.common.presets.given().iter().any(|(name, _)| is_switch(name));
        let usual = if is_switched { Variant::NORMAL } else { Variant::CONTINENTAL };
        let options = self.common.options(
            self.rules.first().copied().unwrap_or(usual),
            &[],
            &["multi-pv"],
        )?;
        let rule_sets = self.rule_sets(options.variant)?;
        let (players, findings) = on_threads(options.threads, || {
            let players = rule_sets
                .iter()
                .map(|&rules| self.player(&options, rules))
                .collect::<Result<Vec<_>>>()?;
            let bar = progress(
                "Playing",
                playtest::steps(self.games) * (players.len() * self.nodes.len()) as u64,
            );
            let at_strength = |&nodes: &u64| {
                let run = |(player, _): &(Options, _)| {
                    playtest::run(player, nodes, self.games, &|| bar.inc(1))
                };
                players.iter().map(run).collect::<Result<Vec<_>>>()
            };
            let findings = self.nodes.iter().map(at_strength).collect::<Result<Vec<_>>>()?;
            Ok((players, findings))
        })?;

        let mut who = TitledTable::new("Who has played", ["Rules", "Evaluation"]);
        let mut json = self.json(options.seed, &rule_sets, &findings);
        for (rules, (_, source)) in rule_sets.iter().zip(&players) {
            who.row(rules.label(), [source.clone()]);
            json["evaluations"][rules.label()] = source.as_str().into();
        }
        let tables = self
            .nodes
            .iter()
            .zip(&findings)
            .map(|(&nodes, found)| self.table(nodes, &rule_sets, found));
        self.common.show(&Report {
            tables: tables.chain([who]).collect(),
            json,
            panels: (0..MEASURES.len())
                .filter_map(|measure| self.panel(measure, &rule_sets, &findings))
                .collect(),
        })
    }

    /// The options for one rule set, and where its evaluation comes from.
    fn player(&self, given: &Options, rules: Variant) -> Result<(Options, String)> {
        let mut options = given.clone();
        options.variant = rules;
        // A net for own rules leaves the game that they are compared with to its own.
        if options.check(rules).is_err() && self.rules.is_empty() && rules != given.variant {
            options.net = None;
        }
        options.check(rules)?;
        let nearest = rules.nearest_with_net();
        let is_the_papers = rules.base() == Variant::CONTINENTAL
            && !rules.house_rules().iter().any(|(name, _)| is_switch(name));
        let time =
            self.learn.unwrap_or(if is_the_papers { Duration::ZERO } else { USUAL_LEARNING });
        let source = match (options.rating, &options.net) {
            (Some(rating), _) => rating.to_string(),
            (_, Some(net)) => format!("your net for {}", net.variant().label()),
            _ if nearest == Some(rules) || time.is_zero() => nearest
                .map_or("basic".into(), |nearest| {
                    format!("the built-in net of {}", nearest.label())
                }),
            _ => {
                let (net, path) = self.learnt_net(&options, time)?;
                options.net = Some(net);
                format!("the learnt net {}", path.display())
            }
        };
        Ok((options, source))
    }

    fn learnt_net(&self, options: &Options, time: Duration) -> Result<(Net, PathBuf)> {
        let folder = self.nets.clone().unwrap_or_else(usual_nets);
        let path = folder.join(options.variant.label().replace([' ', '=', ','], "-") + ".net");
        if path.exists() && !self.relearn {
            let net =
                Net::load(&path).context("a kept net is unsound, and --relearn replaces it")?;
            ensure!(
                net.variant() == options.variant,
                "{} is for {}",
                path.display(),
                net.variant().label()
            );
            return Ok((net, path));
        }
        std::fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        let bar = progress("Learning", time.as_secs());
        Ok((learn(options, time, &path, &|passed| bar.set_position(passed.as_secs()))?, path))
    }

    /// A house rule that is given as a parameter is compared with the plain game.
    fn rule_sets(&self, preset: Variant) -> Result<Vec<Variant>> {
        Ok(if !self.rules.is_empty() {
            self.rules.clone()
        } else if preset == Variant::CONTINENTAL {
            PAPER_RULES.into_iter().map(Variant::from_label).collect::<Result<_, _>>()?
        } else if !preset.house_rules().is_empty() {
            vec![preset.base(), preset]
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

/// Whether it is a rule other than the paper's two.
fn is_switch(name: &str) -> bool {
    Variant::HOUSE_RULES.contains(&name) && !["hill", "promotion-rows"].contains(&name)
}

fn short_label(rules: &Variant) -> String {
    let label = rules.label();
    label.strip_prefix("continental ").unwrap_or(&label).into()
}

/// A measure as people see it, with shares in percent.
fn shown(findings: &Measured, measure: usize) -> Option<Interval> {
    let ratio = &findings.ratios[measure];
    if MEASURES[measure].unit == Unit::Share { percent(ratio) } else { ratio.interval() }
}
