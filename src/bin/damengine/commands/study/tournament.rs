//! `damengine tournament`.

use anyhow::{Result, ensure};
use clap::{ArgAction, value_parser};
use damengine::{Rating, Variant};
use serde_json::{Value, json};

use super::chart::{Panel, exactly};
use super::table::TitledTable;
use super::{Report, StudyArguments, interval_json, interval_text, percent};
use crate::commands::options::on_threads;
use crate::commands::standings::{elo_text, with_tally};
use crate::output::progress;
use damengine::arena::Tally;
use damengine::study::tournament::{
    PAPER_RESULTS, PLAYERS, Performance, RoundRobin, SPEED_POSITIONS, Speed, TournamentPlan,
};
use damengine::study::{Interval, endings};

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
    #[command(flatten)]
    common: StudyArguments,
}

struct Findings {
    names: Vec<String>,
    paper: RoundRobin,
    open: RoundRobin,
    depth_steps: Vec<(u32, Tally)>,
    speeds: Vec<Speed>,
    endings: endings::EndingResults,
}

/// The user's own ratings are `custom`, `custom-2` and so on.
fn names(players: &[Option<Rating>]) -> Vec<String> {
    let name = |(place, rating): (usize, &Option<Rating>)| match rating {
        None => "net".into(),
        Some(rating) if place > PLAYERS.len() => format!("{rating}-{}", place + 1 - PLAYERS.len()),
        Some(rating) => rating.to_string(),
    };
    players.iter().enumerate().map(name).collect()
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
            advance: &|| bar.inc(1),
        };
        bar.set_length(plan.steps() + self.endings);
        let findings = on_threads(options.threads, || {
            Ok(Findings {
                names: names(&plan.players),
                speeds: plan.speeds()?,
                paper: plan.as_in_the_paper()?,
                open: plan.with_openings()?,
                depth_steps: plan.depth_steps()?,
                endings: endings::run(&plan, self.endings)?,
            })
        })?;
        bar.finish_and_clear();

        let mut json =
            json!({ "rules": options.variant.label(), "seed": options.seed, "depth": self.depth });
        findings.add_to(&mut json);
        self.common.show(&Report {
            tables: findings.tables(self.depth),
            json,
            panels: findings.panels(),
        })
    }
}

const RESULT_COLUMNS: [&str; 5] = ["Wins", "Draws", "Losses", "Score", "Elo (95%)"];

fn result_cells(tally: &Tally) -> impl Iterator<Item = String> + use<> {
    let score = format!("{:.1}%", 100.0 * tally.score().unwrap_or_default());
    [tally.wins, tally.draws, tally.losses]
        .map(|games| games.to_string())
        .into_iter()
        .chain([score, elo_text(tally.estimate())])
}

fn elo(tally: &Tally) -> Option<Interval> {
    tally
        .estimate()
        .map(|estimate| Interval::unbounded(estimate.elo, estimate.error.unwrap_or(0.0)))
}

/// The pieces that leave the board in 100 plies.
fn trading(standing: &Performance) -> Option<Interval> {
    standing.trading.interval().map(|each_ply| each_ply.times(100.0))
}

impl Findings {
    /// The last is the full search with the net.
    fn finisher_names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str).chain(["full"])
    }

    fn tables(&self, depth: u32) -> Vec<TitledTable> {
        let header = |first, rest: &[&'static str]| [&[first], &RESULT_COLUMNS[..], rest].concat();
        let title = format!("As in the paper: depth {depth}, one game each way from the start");
        let mut paper = TitledTable::new(title, header("Player", &["Paper's W-D-L"]));
        for ((name, standing), [wins, draws, losses]) in
            self.names.iter().zip(&self.paper.standings).zip(PAPER_RESULTS)
        {
            paper.row(
                name,
                result_cells(&standing.tally).chain([format!("{wins}-{draws}-{losses}")]),
            );
        }

        let title = format!(
            "From varied openings, with {} legal moves a position",
            interval_text(self.open.branching.interval(), "")
        );
        let mut open =
            TitledTable::new(title, header("Player", &["Drawn", "Pieces off in 100 plies ahead"]));
        for (name, standing) in self.names.iter().zip(&self.open.standings) {
            let habits = [(percent(&standing.draws), "%"), (trading(standing), "")];
            open.row(
                name,
                result_cells(&standing.tally)
                    .chain(habits.map(|(habit, unit)| interval_text(habit, unit))),
            );
        }
        let mut pairings = TitledTable::new("The same, by pairing", header("Pairing", &[]));
        for ((first, second), tally) in &self.open.pairings {
            pairings.row(
                format_args!("{} - {}", self.names[*first], self.names[*second]),
                result_cells(tally),
            );
        }

        let mut steps =
            TitledTable::new("One ply deeper, with each player in turn", header("Depths", &[]));
        for (depth, tally) in &self.depth_steps {
            steps.row(format_args!("{depth} - {}", depth - 1), result_cells(tally));
        }

        let title =
            format!("One search to depth {depth}, the mean over {SPEED_POSITIONS} positions");
        let mut speeds =
            TitledTable::new(title, ["Player", "Nodes", "Milliseconds", "Nanoseconds a node"]);
        for (name, Speed { nodes, seconds }) in self.names.iter().zip(self.speeds.iter().copied()) {
            speeds.row(
                name,
                [
                    format!("{nodes:.0}"),
                    format!("{:.2}", seconds * 1e3),
                    format!("{:.1}", seconds / nodes * 1e9),
                ],
            );
        }

        let endings::EndingResults { endings, proved_plies, players } = &self.endings;
        let title = format!(
            "{endings} won endings, proved in {} plies",
            interval_text(proved_plies.interval(), "")
        );
        let mut finishing = TitledTable::new(title, ["Player", "Won", "Plies to win"]);
        for (name, player) in self.finisher_names().zip(players) {
            finishing.row(
                name,
                [
                    interval_text(percent(&player.won), "%"),
                    interval_text(player.plies.interval(), ""),
                ],
            );
        }
        vec![paper, open, pairings, steps, speeds, finishing]
    }

    fn add_to(&self, json: &mut Value) {
        let round_robin = |table: &RoundRobin| {
            let players = self.names.iter().zip(&table.standings).map(|(name, standing)| {
                let habits = json!({ "name": name, "drawn": interval_json(standing.draws.share()), "trading": interval_json(standing.trading.interval()) });
                with_tally(habits, &standing.tally)
            });
            let pairings = table.pairings.iter().map(|((first, second), tally)| {
                with_tally(
                    json!({ "first": self.names[*first], "second": self.names[*second] }),
                    tally,
                )
            });
            json!({ "players": players.collect::<Value>(), "pairings": pairings.collect::<Value>(), "branching": interval_json(table.branching.interval()) })
        };
        json["as-in-the-paper"] = round_robin(&self.paper);
        json["from-openings"] = round_robin(&self.open);
        json["depth-steps"] = self
            .depth_steps
            .iter()
            .map(|(depth, tally)| with_tally(json!({ "depth": depth }), tally))
            .collect();
        let speed = |(name, Speed { nodes, seconds })| json!({ "name": name, "nodes": nodes, "time": seconds });
        json["speeds"] = self.names.iter().zip(self.speeds.iter().copied()).map(speed).collect();
        let players = self.finisher_names().zip(&self.endings.players).map(|(name, player)| {
            json!({ "name": name, "won": interval_json(player.won.share()), "plies": interval_json(player.plies.interval()) })
        });
        json["endings"] = json!({
            "count": self.endings.endings,
            "proved-plies": interval_json(self.endings.proved_plies.interval()),
            "players": players.collect::<Value>(),
        });
    }

    fn panels(&self) -> Vec<Panel> {
        let (standings, depths) =
            (|| self.open.standings.iter(), self.depth_steps.iter().map(|(depth, _)| depth));
        let mut panels = vec![
            Panel::new("Elo against the field", &self.names)
                .with("", standings().map(|standing| elo(&standing.tally))),
            Panel::new("Games drawn (%)", &self.names)
                .with("", standings().map(|standing| percent(&standing.draws))),
            Panel::new("Pieces off in 100 plies ahead", &self.names)
                .with("", standings().map(trading)),
            Panel::new("Elo over one ply less, by depth", depths)
                .with("", self.depth_steps.iter().map(|(_, tally)| elo(tally))),
            Panel::new("Thousands of nodes a search", &self.names)
                .with("", self.speeds.iter().map(|speed| exactly(speed.nodes / 1000.0))),
            Panel::new("Won endings that were finished (%)", self.finisher_names())
                .with("", self.endings.players.iter().map(|player| percent(&player.won))),
        ];
        panels.retain(|panel| !panel.labels.is_empty());
        panels
    }
}
