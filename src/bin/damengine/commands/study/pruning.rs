//! `damengine pruning`.

use anyhow::Result;
use clap::value_parser;
use damengine::Variant;
use damengine::study::pruning::{ALGORITHMS, DepthCosts, MIN_DEPTH, PaperCalls, PruningReport};

use super::StudyArguments;
use super::table::TitledTable;
use crate::output::progress;

/// Count the calls that pruning saves. The defaults are english and --eval=defensive, as in the paper
#[derive(clap::Args)]
pub(in crate::commands) struct Pruning {
    /// The last depth; minimax takes about five times as long for each
    #[arg(long, value_name = "N", default_value_t = 9, value_parser = value_parser!(u32).range(i64::from(MIN_DEPTH)..=12))]
    depth: u32,
    /// How many of a game's first positions to average over
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u8).range(1..=100))]
    positions: u8,
    #[command(flatten)]
    common: StudyArguments,
}

impl Pruning {
    pub(in crate::commands) fn run(self) -> Result<()> {
        let defaults = [("eval", "defensive"), ("tt-size", "20")];
        let options = self.common.options(Variant::ENGLISH, &defaults, &["search", "multi-pv"])?;
        options.net_notice(options.variant).into_iter().for_each(crate::output::warn);
        let bar = progress("Searching", PruningReport::steps(self.depth));
        let report =
            PruningReport::run(&options, self.positions.into(), self.depth, &|| bar.inc(1))?;
        drop(bar);

        let mut tables = depth_tables(&report);
        tables.push(technique_table(&report, self.depth));
        self.common.show(&report, &tables, || report.svg())
    }
}

fn whole(calls: f64) -> String {
    format!("{calls:.0}")
}

fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

fn depth_tables(report: &PruningReport) -> Vec<TitledTable> {
    let names = ALGORITHMS.map(|algorithm| algorithm.to_string());
    let names = names.each_ref().map(String::as_str);
    let title =
        format!("Calls, the mean over the first {} positions of a game", report.positions.len());
    let mut calls = TitledTable::new(
        title,
        [&["Depth"], &names[..], &["paper: minimax", "paper: alphabeta"]].concat(),
    );
    let mut pruned = TitledTable::new(
        "Share of minimax's calls that is pruned",
        [&["Depth"], &names[1..], &["paper"]].concat(),
    );
    let mut times = TitledTable::new("Milliseconds", [&["Depth"], &names[..]].concat());
    for DepthCosts { depth, costs, paper } in &report.depths {
        let costs = || costs.iter().map(|(_, cost)| cost);
        let from_paper = |cell: fn(PaperCalls) -> String| paper.map_or("-".into(), cell);
        let paper_calls =
            [from_paper(|paper| whole(paper.minimax)), from_paper(|paper| whole(paper.alphabeta))];
        calls.row(depth, costs().map(|cost| whole(cost.calls)).chain(paper_calls));
        let paper_pruned = [from_paper(|paper| percent(paper.pruned))];
        pruned.row(depth, costs().skip(1).map(|cost| percent(cost.pruned)).chain(paper_pruned));
        times.row(depth, costs().map(|cost| format!("{:.3}", 1000.0 * cost.seconds)));
    }
    vec![calls, pruned, times]
}

fn technique_table(report: &PruningReport, depth: u32) -> TitledTable {
    let title = format!("What each technique saves at depth {depth}, with all the others in place");
    let mut table =
        TitledTable::new(title, ["Technique", "In", "Calls without", "Calls with", "Saved"]);
    for row in report.cutoffs().iter().chain(&report.techniques) {
        let cells = [
            row.search.clone(),
            whole(row.calls_without),
            whole(row.calls_with),
            percent(row.saved),
        ];
        table.row(row.technique, cells);
    }
    table
}
