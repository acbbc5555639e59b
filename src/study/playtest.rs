//! What a rule does to a game: many games of the engine against itself.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;
use rand::Rng;
use rand::seq::IndexedRandom;
use serde::{Serialize, Serializer};

use super::chart::{self, Panel};
use super::games::{Competitor, half_points, in_parallel, play_out};
use super::measures::{MEASURES, Measure, Source, lead_changes};
use super::rule_sets::{RuleSet, short_label};
use super::{Advance, GameLog, Interval, Ratio, Unit, as_object};
use crate::arena::Openings;
use crate::board::Color;
use crate::engine::{Options, Searcher};
use crate::eval::Rating;
use crate::rules::Game;
use crate::search::{Info, Limits};
use crate::work::{Random, random_stream};

/// Random openings would hide what the first move is worth. So games differ by a choice, in their
/// first plies, among the moves that the player itself rates about as highly as its best.
const VARIED_PLIES: usize = 20;
const VARIED_LINES: usize = 4;
/// How far below the best a move may score, in men. It is a little over 0.1 to allow for rounding.
const VARIED_MARGIN: f64 = 0.101;

/// The findings of `playtest`, in the form that its `--json` prints.
#[derive(Serialize)]
pub struct PlaytestReport {
    seed: u64,
    pub games: u64,
    /// The results of each rule set at the first strength, then at the second, and so on.
    results: Vec<Measured>,
    /// For each rule set, its label and where its evaluation came from.
    #[serde(serialize_with = "as_object")]
    pub evaluations: Vec<(String, String)>,
}

/// The results of one rule set at one strength.
#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct Measured {
    pub rules: String,
    pub nodes: u64,
    pub distinct_games: usize,
    /// One for each of [`MEASURES`].
    #[serde(serialize_with = "by_key")]
    measures: Vec<Ratio>,
}

fn by_key<S: Serializer>(ratios: &[Ratio], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(MEASURES.iter().zip(ratios).map(|(measure, ratio)| match measure.unit {
        Unit::Share => (measure.key, ratio.share()),
        Unit::Count => (measure.key, ratio.interval()),
    }))
}

impl Measured {
    /// The measure at this index of [`MEASURES`], as it is shown to people: a share is in percent.
    pub fn shown(&self, index: usize) -> Option<Interval> {
        match MEASURES[index].unit {
            Unit::Share => self.measures[index].percent(),
            Unit::Count => self.measures[index].interval(),
        }
    }
}

impl PlaytestReport {
    /// How many times [`Self::run`] calls `advance` for each rule set and strength.
    pub fn steps(games: u64) -> u64 {
        games + 2 * duel_pairs(games)
    }

    /// Plays `games` games for each rule set at each strength, which is a number of nodes a move.
    /// There has to be at least one rule set. `log` gets those games, and not the ones against
    /// weaker players.
    pub fn run(
        rule_sets: &[RuleSet],
        strengths: &[u64],
        games: u64,
        advance: Advance,
        log: &GameLog,
    ) -> Result<Self> {
        let at_strength = |&nodes: &u64| {
            rule_sets.iter().map(move |set| measure(&set.options, nodes, games, advance, log))
        };
        let evaluation = |set: &RuleSet| (set.options.variant.label(), set.evaluation.clone());
        Ok(Self {
            seed: rule_sets[0].options.seed,
            games,
            results: strengths.iter().flat_map(at_strength).collect::<Result<_>>()?,
            evaluations: rule_sets.iter().map(evaluation).collect(),
        })
    }

    /// For each strength, the results of all rule sets.
    pub fn by_strength(&self) -> impl Iterator<Item = &[Measured]> {
        self.results.chunks(self.evaluations.len())
    }

    /// A chart with a panel for each measure that applies to any rule set. The first measure is
    /// always drawn, so that the chart is never empty.
    pub fn svg(&self) -> Result<String> {
        let applies = |&index: &usize| {
            index == 0 || self.results.iter().any(|result| result.shown(index).is_some())
        };
        let panel = |index: usize| {
            let unit = if MEASURES[index].unit == Unit::Share { " (%)" } else { "" };
            let title = format!("{}{unit}, by nodes", MEASURES[index].title);
            let mut panel = Panel::new(title, self.by_strength().map(|results| results[0].nodes));
            for (set, (rules, _)) in self.evaluations.iter().enumerate() {
                panel = panel.with(
                    short_label(rules),
                    self.by_strength().map(|results| results[set].shown(index)),
                );
            }
            panel
        };
        chart::draw(&Vec::from_iter((0..MEASURES.len()).filter(applies).map(panel)))
    }
}

/// How many pairs of games to play against each weaker player, given the games between equals.
fn duel_pairs(games: u64) -> u64 {
    games.div_ceil(6)
}

/// Plays `games` games by the rules in `options`, at `nodes` a move.
fn measure(
    options: &Options,
    nodes: u64,
    games: u64,
    advance: Advance,
    log: &GameLog,
) -> Result<Measured> {
    let (mut ratios, mut seen) = (vec![Ratio::default(); MEASURES.len()], HashSet::new());
    let play = |number| {
        let (game, scores) = between_equals(options, nodes, number)?;
        let mut hasher = DefaultHasher::new();
        game.history().for_each(|(_, played)| played.hash(&mut hasher));
        let value = |measure: &Measure| match measure.source {
            Source::Moves(of) => of(&game),
            Source::LeadChanges => (lead_changes(&scores), 1.0),
            Source::AgainstFewerNodes | Source::AgainstBasic => (0.0, 0.0),
        };
        Ok((hasher.finish(), MEASURES.iter().map(value).collect::<Vec<_>>(), game))
    };
    let name = format!("damengine, {nodes} nodes");
    in_parallel(games, advance, play, |(identity, values, game)| {
        seen.insert(identity);
        ratios
            .iter_mut()
            .zip(values)
            .for_each(|(ratio, (numerator, denominator))| ratio.add(numerator, denominator));
        log.add("damengine playtest", [&name, &name], &game)
    })?;

    let basic = Options { rating: Some(Rating::Basic), ..options.clone() };
    for (measure, ratio) in MEASURES.iter().zip(&mut ratios) {
        let other = match measure.source {
            Source::AgainstFewerNodes => (options, nodes.div_ceil(4)),
            Source::AgainstBasic => (&basic, nodes),
            _ => continue,
        };
        *ratio = duel([(options, nodes), other], duel_pairs(games), advance)?;
    }
    Ok(Measured {
        rules: options.variant.label(),
        nodes,
        distinct_games: seen.len(),
        measures: ratios,
    })
}

/// The first player's share of the points, from level openings with both colours.
fn duel(players: [(&Options, u64); 2], pairs: u64, advance: Advance) -> Result<Ratio> {
    let (openings, mut points) =
        (Openings::random(players[0].0.variant, players[0].0.seed), Ratio::default());
    let play = |number| {
        let start = openings.game(number)?;
        let player =
            |index: usize| Competitor::new(players[index].0, Limits::new().nodes(players[index].1));
        let first = half_points(&player(0)?.against(player(1)?, &start)?, start.turn());
        Ok(first + half_points(&player(1)?.against(player(0)?, &start)?, !start.turn()))
    };
    in_parallel(pairs, advance, play, |halves| {
        points.add(halves as f64 / 2.0, 2.0);
        Ok(())
    })?;
    Ok(points)
}

/// Plays a game of the engine against itself. Returns it with White's score at each move that
/// offered a choice.
fn between_equals(options: &Options, nodes: u64, number: u64) -> Result<(Game, Vec<f64>)> {
    let (mut random, mut scores) = (random_stream(options.seed, number), Vec::new());
    let mut player = Competitor::new(options, Limits::new().nodes(nodes))?;
    player.searcher.options.seed = random.next_u64();
    let game = play_out(Game::new(options.variant), |game| {
        let line = match game.history().len() < VARIED_PLIES {
            true => good_line(&mut player.searcher, game, nodes, &mut random)?,
            false => player.best_line(game)?,
        };
        // A forced move gets only a short search, so its score is left out.
        if game.legal_moves().len() > 1 {
            scores.push(if game.turn() == Color::White { line.score } else { -line.score }.men());
        }
        Ok(line.pv[0])
    })?;
    Ok((game, scores))
}

/// Picks at random among the best lines that score about as well as the best.
fn good_line(
    searcher: &mut Searcher,
    game: &Game,
    nodes: u64,
    random: &mut Random,
) -> Result<Info> {
    searcher.options.multi_pv = VARIED_LINES;
    let mut lines = searcher
        .search(game, Limits::new().nodes(nodes.saturating_mul(VARIED_LINES as u64)))?
        .lines;
    searcher.options.multi_pv = 1;
    let min_score = lines[0].score.men() - VARIED_MARGIN;
    lines.retain(|line| line.score.men() >= min_score);
    Ok(lines.choose(random).expect("the best line is good enough").clone())
}
