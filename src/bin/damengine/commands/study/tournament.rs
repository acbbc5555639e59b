//! `damengine tournament`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{ArgAction, value_parser};
use damengine::study::TournamentReport;
use damengine::study::tournament::{
    PAPER_RESULTS, PLAYERS, SPEED_POSITIONS, Speed, TournamentPlan,
};
use damengine::{Rating, Variant};

use super::table::TitledTable;
use super::{StudyArguments, interval_text};
use crate::commands::options::on_threads;
use crate::commands::standings::{RESULT_COLUMNS, result_cells};
use crate::output::progress;

/// Replay the paper's tournament of rating functions, and then hold it again with many games and the
/// net; each --rating enters one of your own. The defaults are english and --search=exact, as in the paper
#[derive(clap::Args)]
#[command(mut_arg("rating", |rating| rating.action(ArgAction::Append)))]
pub(in crate::commands) struct Tournament {
    /// The depth of every player
    #[arg(long, value_name = "N", default_value_t = 9, value_parser = value_parser!(u32).range(1..=30))]
    depth: u32,
    /// The games of each pairing and of each step in depth, rounded up to an even number
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// The won endings that each player gets to finish
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u64).range(0..=1_000_000))]
    endings: u64,
    /// Save the games
    #[arg(long, value_name = "OUT")]
    pdn: Option<PathBuf>,
    #[command(flatten)]
    common: StudyArguments,
}

impl Tournament {
    pub(in crate::commands) fn run(self) -> Result<()> {
        let options =
            &self.common.options(Variant::ENGLISH, &[("search", "exact")], &["multi-pv"])?;
        let given = |name| self.common.presets.get(name);
        let is_custom = |name: &str| name.eq_ignore_ascii_case("custom");
        ensure!(
            given("eval").is_none_or(is_custom),
            "this experiment chooses --eval itself, apart from custom"
        );
        let lists = self.common.presets.given().iter().filter(|(name, _)| *name == "rating");
        let mut own: Vec<_> = lists
            .map(|(_, list)| Ok(Some(Rating::Custom(list.parse()?))))
            .collect::<Result<_>>()?;
        if own.is_empty() && given("eval").is_some() {
            own.push(options.rating);
        }
        options.net_notice(options.variant).into_iter().for_each(crate::output::warn);
        let bar = progress("Playing", 0);
        let plan = TournamentPlan {
            options,
            players: PLAYERS.into_iter().chain(own).collect(),
            depth: self.depth,
            pairs: self.games.div_ceil(2),
            endings: self.endings,
            advance: &|| bar.inc(1),
            log: &self.common.log(self.pdn.as_deref())?,
        };
        bar.set_length(plan.steps());
        let report = on_threads(options.threads, || TournamentReport::run(&plan))?;
        bar.finish_and_clear();
        self.common.show(&report, &tables(&report), || report.svg())
    }
}

fn tables(report: &TournamentReport) -> Vec<TitledTable> {
    let TournamentReport { depth, from_openings, endings, .. } = report;
    let header = |first, rest: &[&'static str]| [&[first], &RESULT_COLUMNS[..], rest].concat();

    let title = format!("As in the paper: depth {depth}, one game each way from the start");
    let mut paper = TitledTable::new(title, header("Player", &["Paper's W-D-L"]));
    for (player, [wins, draws, losses]) in report.as_in_the_paper.players.iter().zip(PAPER_RESULTS)
    {
        let in_paper = format!("{wins}-{draws}-{losses}");
        paper.row(&player.name, result_cells(&player.tally).into_iter().chain([in_paper]));
    }

    let branching = interval_text(from_openings.branching.interval(), "");
    let title = format!("From varied openings, with {branching} legal moves a position");
    let mut players =
        TitledTable::new(title, header("Player", &["Drawn", "Pieces off in 100 plies ahead"]));
    for player in &from_openings.players {
        let drawn = interval_text(player.drawn.percent(), "%");
        let trading = interval_text(player.trading_in_100_plies(), "");
        players.row(&player.name, result_cells(&player.tally).into_iter().chain([drawn, trading]));
    }
    let mut pairings = TitledTable::new("The same, by pairing", header("Pairing", &[]));
    for pairing in &from_openings.pairings {
        let label = format!("{} - {}", pairing.first, pairing.second);
        pairings.row(label, result_cells(&pairing.tally));
    }

    let mut steps =
        TitledTable::new("One ply deeper, with each player in turn", header("Depths", &[]));
    for step in &report.depth_steps {
        steps.row(format!("{} - {}", step.depth, step.depth - 1), result_cells(&step.tally));
    }

    let title = format!("One search to depth {depth}, the mean over {SPEED_POSITIONS} positions");
    let mut speeds =
        TitledTable::new(title, ["Player", "Nodes", "Milliseconds", "Nanoseconds a node"]);
    for Speed { name, nodes, seconds } in &report.speeds {
        let (search, node) = (seconds * 1e3, seconds / nodes * 1e9);
        speeds.row(name, [format!("{nodes:.0}"), format!("{search:.2}"), format!("{node:.1}")]);
    }

    let proved = interval_text(endings.proved_plies.interval(), "");
    let title = format!("{} won endings, proved in {proved} plies", endings.count);
    let mut finishing = TitledTable::new(title, ["Player", "Won", "Plies to win"]);
    for player in &endings.players {
        let won = interval_text(player.won.percent(), "%");
        finishing.row(&player.name, [won, interval_text(player.plies.interval(), "")]);
    }
    vec![paper, players, pairings, steps, speeds, finishing]
}
