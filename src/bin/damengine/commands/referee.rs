//! `damengine match`.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::value_parser;
use damengine::{Options, Shard};

use super::options::{Presets, seconds};
use super::standings::{print_standings, summary};
use crate::input::{self, Decoding};
use crate::interrupt;
use crate::output::{print_json, progress, warn};
use damengine::arena::{
    self, Adjudication, EngineSpec, Match, MatchFile, MatchReport, Openings, ScoreRule, Selection,
    Sprt, is_rule,
};
use damengine::files::appender::Appender;
use damengine::files::is_stream;

const ENGINE_HELP: &str = "\
An engine is a list of key=value, with quotes around a value that has spaces:
  name=TEXT          its name in the results
  cmd=PATH           its program; this one if absent
  arg=TEXT           one argument; {port} is the port on which a dxp engine is awaited
  dir=FOLDER         where it runs
  protocol=NAME      hub (default), hub1 or dxp
  option.NAME=VALUE  one of its parameters
  send=TEXT          a line for its stdin at the start
  depth=N, nodes=N, move-time=SECONDS, tc=[MOVES/]SECONDS[+INC]
                     its limit; move-time=0.1 if none is given
  time-margin=SECONDS  its own --time-margin
  restart=on         a new process for each game

Example:
  damengine match --games 100 --concurrency 2 --pdn games.pdn \\
      --engine name=net --engine 'name=basic option.eval=basic' --each nodes=5000

The arguments of fastchess work too, with the meanings that they have there:
  damengine match -engine name=a -engine cmd=./old name=b -each tc=1+0.01 -rounds 50 -pgnout file=a.pdn";

/// Referee a match between engines. Run it again to resume after a kill
#[derive(clap::Args)]
#[command(after_help = ENGINE_HELP)]
pub(super) struct MatchCommand {
    /// An engine; give two or more
    #[arg(long, value_name = "KEY=VALUE ...")]
    engine: Vec<String>,
    /// Settings for every engine
    #[arg(long, value_name = "KEY=VALUE ...")]
    each: Vec<String>,
    /// The games of each pairing, over all shards [default: 100, or no limit with --sprt; at most two for each of the --openings]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=10_000_000))]
    games: Option<u64>,
    /// Let the first engine play each of the others, instead of a round robin
    #[arg(long)]
    gauntlet: bool,
    /// How many games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    concurrency: u16,
    /// Files of FENs or of PDN games [default: balanced ones made from --seed]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    openings: Vec<PathBuf>,
    /// Shuffle the --openings even without a --seed, by one that is drawn and saved with the games
    #[arg(long, requires = "openings")]
    shuffle: bool,
    /// Start with this one of the --openings, after any shuffle
    #[arg(long, value_name = "N", default_value_t = 1, requires = "openings", value_parser = value_parser!(u32).range(1..))]
    first_opening: u32,
    /// Take only this many plies from each game of the --openings
    #[arg(long, value_name = "N", requires = "openings")]
    opening_plies: Option<usize>,
    /// Play each opening once, and not once with each colour
    #[arg(long)]
    no_repeat: bool,
    #[command(flatten)]
    decoding: Decoding,
    /// Stop when a test decides, as in 'elo0=0 elo1=5 alpha=0.05 beta=0.05'; the model is logistic, or add model=normalized
    #[arg(long, value_name = "KEY=VALUE ...", value_parser = Sprt::read)]
    sprt: Option<Sprt>,
    /// End a game when both engines see a lead in men, as in 'score=3 movecount=4'; with twosided=false, when the loser does
    #[arg(long, value_name = "KEY=VALUE ...", value_parser = ScoreRule::read_resign)]
    resign: Option<ScoreRule>,
    /// End a game when neither engine sees a lead, as in 'score=0.05 movecount=10 movenumber=40'
    #[arg(long, value_name = "KEY=VALUE ...", value_parser = ScoreRule::read_draw)]
    draw: Option<ScoreRule>,
    /// Call a draw when each engine has made this many moves
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    max_moves: Option<u32>,
    /// End a game when the endgame tables in this folder know its result
    #[arg(long, value_name = "FOLDER")]
    adjudicate_tables: Option<PathBuf>,
    /// How long an engine may stay silent past its limit before it forfeits
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = seconds)]
    timeout: Duration,
    /// How far a clock may run over before the flag falls
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = seconds)]
    time_margin: Duration,
    /// Play only this part of the games, as in 2/8
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Save the games here. If the file holds part of this same match, the match resumes
    #[arg(long, value_name = "FILE")]
    pdn: Option<PathBuf>,
    /// The Event tag of the games
    #[arg(long, value_name = "TEXT", default_value = arena::EVENT)]
    event: String,
    /// The Site tag of the games
    #[arg(long, value_name = "TEXT")]
    site: Option<String>,
    /// Replace that file if it exists
    #[arg(long, requires = "pdn")]
    overwrite: bool,
    /// Play nothing, but add up the PDN files of shards or earlier matches
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["engine", "each", "games", "openings"])]
    merge: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    presets: Presets,
}

impl MatchCommand {
    pub(super) fn run(self) -> Result<()> {
        let mut inputs = self.merge.iter().chain(&self.openings);
        ensure!(
            !self.pdn.as_ref().is_some_and(|out| inputs.any(|file| input::is_same_file(file, out))),
            "--pdn names a file that is also read"
        );
        if self.merge.is_empty() { self.play() } else { self.merge_files() }
    }

    fn merge_files(&self) -> Result<()> {
        let copies: Vec<_> =
            self.merge.iter().map(|name| input::copy_of_pipe(name)).collect::<Result<_>>()?;
        let mut files = Vec::new();
        for (name, copy) in self.merge.iter().zip(&copies) {
            let path = copy.as_ref().map_or(name.as_path(), |copy| copy.path());
            files.push(MatchFile { name, path, encoding: self.decoding.encoding });
        }
        // Every input is checked before the output is touched.
        let (standings, variant) = arena::merge(&files, None)?;
        if let Some(path) = &self.pdn {
            arena::merge(&files, Some(Appender::create(path, self.overwrite)?))?;
        }
        self.print(&MatchReport::new(&standings, variant, self.sprt))
    }

    fn print(&self, report: &MatchReport) -> Result<()> {
        if self.json { print_json(report) } else { print_standings(report) }
    }

    fn play(&self) -> Result<()> {
        let plan = self.plan()?;
        let interrupt = interrupt::watch()?;
        let (began, bar) = (Instant::now(), progress("Playing", plan.shard_games()));
        let pdn = self.pdn.as_deref().map(|path| (path, self.overwrite));
        let standings = plan.run(pdn, &interrupt, &mut |standings| {
            if !bar.is_hidden() {
                bar.set_position(standings.games());
                bar.set_message(summary(standings, self.sprt));
            }
        })?;
        drop(bar);

        self.print(&MatchReport {
            guessed: plan.openings.is_guess,
            time: Some(began.elapsed().as_secs_f64()),
            ..MatchReport::new(&standings, Some(plan.openings.variant), self.sprt)
        })?;
        let advice = match self.pdn.as_deref().filter(|path| !is_stream(path)) {
            Some(_) if self.overwrite => "; run the same command without --overwrite to resume",
            Some(_) => "; run the same command to resume",
            None => "",
        };
        ensure!(!interrupt.load(Relaxed), "interrupted after {} games{advice}", standings.games());
        Ok(())
    }

    fn plan(&self) -> Result<Match> {
        const MAX_ENGINES: usize = 64;
        let count = self.engine.len();
        ensure!(
            (2..=MAX_ENGINES).contains(&count),
            "a match needs --engine from 2 to {MAX_ENGINES} times, not {count}"
        );
        ensure!(self.sprt.is_none() || count == 2, "--sprt compares two engines, not {count}");
        ensure!(!self.timeout.is_zero(), "--timeout must be above 0");

        let (for_match, presets): (Vec<_>, Vec<_>) = self
            .presets
            .given()
            .iter()
            .cloned()
            .partition(|(name, _)| is_rule(name) || *name == "seed");
        let mut options = Options::default();
        for_match.iter().try_for_each(|(name, value)| options.set(name, value))?;
        let chosen = self.presets.names_rules().then_some(options.variant);
        let sources: Vec<_> =
            self.openings.iter().map(|path| input::open(path)).collect::<Result<_>>()?;
        let files = self.openings.iter().map(PathBuf::as_path).zip(sources);
        let openings = match self.openings.is_empty() {
            true => Openings::random(options.variant, options.seed),
            false => Openings::read(
                files,
                chosen,
                self.decoding.encoding,
                self.selection(options.seed)?,
            )?,
        };
        let mut adjudication = Adjudication {
            tables: None,
            resign: self.resign,
            draw: self.draw,
            max_moves: self.max_moves,
        };
        if let Some(folder) = &self.adjudicate_tables {
            adjudication.use_tables(folder, openings.variant, |problem| warn(problem))?;
        }
        let mut plan = Match {
            engines: EngineSpec::read_all(&self.engine, &self.each.join(" "), &presets)?,
            is_gauntlet: self.gauntlet,
            games: 0,
            openings,
            repeats_openings: !self.no_repeat,
            adjudication,
            sprt: self.sprt,
            shard: self.shard,
            concurrency: self.concurrency.into(),
            timeout: self.timeout,
            time_margin: self.time_margin,
            event: self.event.trim().into(),
            site: self.site.clone(),
        };
        plan.games = self.games.unwrap_or(plan.default_games());
        self.print_warnings(&plan);
        Ok(plan)
    }

    /// `seed` is the value of `--seed`, which is 0 if that is not given.
    fn selection(&self, seed: u64) -> Result<Selection> {
        let seed = if self.shuffle && self.presets.get("seed").is_none() {
            ensure!(
                self.shard == Shard::default(),
                "shards have to shuffle alike, so give a --seed"
            );
            let resumed = self.pdn.as_deref().filter(|path| !self.overwrite && !is_stream(path));
            // A short seed is easier to type again.
            let drawn = || RandomState::new().hash_one(()) % 1_000_000_000 + 1;
            Some(resumed.and_then(arena::stored_seed).unwrap_or_else(drawn))
        } else {
            (self.shuffle || seed != 0).then_some(seed)
        };
        Ok(Selection {
            seed,
            skipped: self.first_opening as usize - 1,
            max_plies: self.opening_plies,
        })
    }

    fn print_warnings(&self, plan @ Match { engines, openings, games, .. }: &Match) {
        let variant = openings.variant;
        if openings.is_guess && !self.json {
            warn(format_args!(
                "the openings are read as {variant}, which is a guess; --variant names the game"
            ));
        }
        if !self.json
            && self.presets.get("net").is_none()
            && !engines.iter().any(EngineSpec::names_net)
        {
            Options::default().net_notice(variant).into_iter().for_each(warn);
        }
        if let Some(count) = openings.count().filter(|_| plan.different_games() < Some(*games)) {
            warn(format_args!("the {count} openings repeat, so the error bars may be too narrow"));
        }
        engines.iter().filter_map(|engine| engine.book_notice(variant)).for_each(warn);
    }
}
