//! `damengine pruning`.

use anyhow::Result;
use clap::value_parser;
use damengine::{Algorithm, Variant};
use serde_json::{Value, json};

use super::chart::{Panel, exactly};
use super::table::TitledTable;
use super::{Report, StudyArguments};
use crate::output::progress;
use damengine::study::pruning::{
    self, ALGORITHMS, SHALLOWEST, Savings, SearchCost, TECHNIQUES, paper_calls,
};

/// Count the calls that pruning saves. The defaults are english and --eval=defensive, as in the paper
#[derive(clap::Args)]
pub(in crate::commands) struct Pruning {
    /// The last depth; minimax takes about five times as long for each
    #[arg(long, value_name = "N", default_value_t = 9, value_parser = value_parser!(u32).range(i64::from(SHALLOWEST)..=12))]
    depth: u32,
    /// How many of a game's first positions to average over
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u8).range(1..=100))]
    positions: u8,
    #[command(flatten)]
    common: StudyArguments,
}

/// One depth's costs, with the paper's calls if it has any for this game.
type DepthRow<'a> = (u32, &'a [SearchCost; 4], Option<(f64, f64)>);

impl Pruning {
    pub(in crate::commands) fn run(self) -> Result<()> {
        let defaults = [("eval", "defensive"), ("tt-size", "20")];
        let options = self.common.options(Variant::ENGLISH, &defaults, &["search", "multi-pv"])?;
        options.net_notice(options.variant).into_iter().for_each(crate::output::warn);
        let bar = progress("Searching", pruning::steps(self.depth));
        let findings = pruning::run(&options, self.positions.into(), self.depth, &|| bar.inc(1))?;
        drop(bar);

        let paper = |depth| paper_calls(depth).filter(|_| options.variant == Variant::ENGLISH);
        let rows: Vec<DepthRow> = (SHALLOWEST..)
            .zip(&findings.depths)
            .map(|(depth, costs)| (depth, costs, paper(depth)))
            .collect();
        let mut tables = tables(&rows, findings.fens.len());
        tables.push(self.technique_table(&findings));
        let json = json!({
            "rules": options.variant.label(),
            "seed": options.seed,
            "positions": findings.fens,
            "depths": rows.iter().map(depth_json).collect::<Vec<_>>(),
            "techniques": TECHNIQUES.iter().zip(findings.techniques).map(|((name, _, search), (without, with))| json!({
                "technique": name,
                "search": search.to_string(),
                "calls-without": without.calls,
                "calls-with": with.calls,
                "saved": with.saving_on(without),
            })).collect::<Vec<_>>(),
        });
        self.common.show(&Report { tables, json, panels: panels(&rows) })
    }

    fn technique_table(&self, findings: &Savings) -> TitledTable {
        let title = format!(
            "What each technique saves at depth {}, with all the others in place",
            self.depth
        );
        let mut table =
            TitledTable::new(title, ["Technique", "In", "Calls without", "Calls with", "Saved"]);
        let [minimax, alphabeta, ..] = *findings.depths.last().expect("there is a depth");
        let cutoffs = [(("cutoffs", Algorithm::AlphaBeta), (minimax, alphabeta))];
        let others =
            TECHNIQUES.iter().map(|&(name, _, search)| (name, search)).zip(findings.techniques);
        for ((name, search), (without, with)) in cutoffs.into_iter().chain(others) {
            table.row(
                name,
                [
                    search.to_string(),
                    whole(without.calls),
                    whole(with.calls),
                    percent(with.saving_on(without)),
                ],
            );
        }
        table
    }
}

fn whole(calls: f64) -> String {
    format!("{calls:.0}")
}

fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

fn tables(rows: &[DepthRow], positions: usize) -> Vec<TitledTable> {
    let names = ALGORITHMS.map(|algorithm| algorithm.to_string());
    let names = names.each_ref().map(String::as_str);
    let title = format!("Calls, the mean over the first {positions} positions of a game");
    let mut calls = TitledTable::new(
        title,
        [&["Depth"], &names[..], &["paper: minimax", "paper: alphabeta"]].concat(),
    );
    let mut pruned = TitledTable::new(
        "Share of minimax's calls that is pruned",
        [&["Depth"], &names[1..], &["paper"]].concat(),
    );
    let mut times = TitledTable::new("Milliseconds", [&["Depth"], &names[..]].concat());
    for &(depth, costs, paper) in rows {
        let from_paper = |cell: fn((f64, f64)) -> String| paper.map_or("-".into(), cell);
        let theirs = [from_paper(|(all, _)| whole(all)), from_paper(|(_, left)| whole(left))];
        calls.row(depth, costs.iter().map(|cost| whole(cost.calls)).chain(theirs));
        let theirs = [from_paper(|(all, left)| percent(1.0 - left / all))];
        pruned.row(
            depth,
            costs[1..].iter().map(|cost| percent(cost.saving_on(costs[0]))).chain(theirs),
        );
        times.row(depth, costs.iter().map(|cost| format!("{:.3}", 1000.0 * cost.seconds)));
    }
    vec![calls, pruned, times]
}

fn depth_json(&(depth, costs, paper): &DepthRow) -> Value {
    let mut row = json!({ "depth": depth });
    for (algorithm, cost) in ALGORITHMS.into_iter().zip(costs) {
        row[algorithm.to_string()] = json!({ "calls": cost.calls, "pruned": cost.saving_on(costs[0]), "time": cost.seconds });
    }
    row["paper"] = paper
        .map(|(all, left)| json!({ "minimax": all, "alphabeta": left, "pruned": 1.0 - left / all }))
        .into();
    row
}

fn panels(rows: &[DepthRow]) -> Vec<Panel> {
    let panel = |title, value: fn(f64, f64) -> f64| {
        let mut panel = Panel::new(title, rows.iter().map(|row| row.0));
        for (place, algorithm) in ALGORITHMS.into_iter().enumerate() {
            let points =
                rows.iter().map(|(_, costs, _)| exactly(value(costs[place].calls, costs[0].calls)));
            panel = panel.with(algorithm.to_string(), points);
        }
        let paper = || rows.iter().map(|row| row.2);
        panel
            .with(
                "the paper's alpha-beta",
                paper().map(|calls| calls.and_then(|(all, left)| exactly(value(left, all)))),
            )
            .with(
                "the paper's minimax",
                paper().map(|calls| calls.and_then(|(all, _)| exactly(value(all, all)))),
            )
    };
    vec![
        Panel { is_logarithmic: true, ..panel("Calls, by depth", |calls, _| calls) },
        panel("Calls pruned (%), by depth", |calls, all| 100.0 * (1.0 - calls / all)),
    ]
}
