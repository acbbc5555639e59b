//! Options that several commands share.

use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, value_parser};
use damengine::arena::is_rule;
use damengine::pdn::after_pasted_moves;
use damengine::tablebase::Tablebase;
use damengine::{Domain, Game, Limits, Options, Parameter, Variant};

use crate::files::default_tables;
use crate::output::warn;

/// `--name=value` for the engine's parameters.
#[derive(Clone, Debug, Default)]
pub(super) struct Parameters<const RULES_ONLY: bool>(Vec<(&'static str, String)>);

pub(super) type Presets = Parameters<false>;
/// The game and its house rules, for commands that take no other parameter.
pub(super) type RuleOptions = Parameters<true>;

impl Presets {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn get(&self, wanted: &str) -> Option<&str> {
        self.0.iter().rfind(|(name, _)| *name == wanted).map(|(_, value)| value.as_str())
    }

    pub(super) fn given(&self) -> &[(&'static str, String)] {
        &self.0
    }

    pub(super) fn followed_by(mut self, later: Self) -> Self {
        self.0.extend(later.0);
        self
    }

    /// Whether the game or a house rule was given, which then overrides a file's tags.
    pub(super) fn names_rules(&self) -> bool {
        self.0.iter().any(|(name, _)| is_rule(name))
    }

    /// The options for a protocol session. It gives no warnings here, since it reports damaged
    /// tables itself.
    pub(super) fn for_playing(&self) -> Result<Options> {
        self.apply(with_default_tables())
    }

    /// Applies the parameters on top of `defaults`, and warns on stderr of any damaged table or
    /// book.
    pub(super) fn applied_to(&self, defaults: Options) -> Result<Options> {
        let options = self.apply(defaults)?;
        warn_of_files(&options);
        Ok(options)
    }

    /// Applies the parameters on top of `options`, without any warning.
    pub(super) fn apply(&self, mut options: Options) -> Result<Options> {
        for (name, value) in &self.0 {
            options.set(name, value)?;
        }
        options.check(options.variant)?;
        Ok(options)
    }
}

pub(super) fn warn_of_files(options: &Options) {
    let problems = options.tablebase.take_problems(options.variant).into_iter();
    problems.chain(options.book_problem(options.variant)).for_each(crate::output::warn);
    let notices = [options.net_notice(options.variant), options.book_notice(options.variant)];
    notices.into_iter().flatten().for_each(crate::output::warn);
}

/// The default options with the user's endgame tables, for playing and analysing. The other
/// commands do not use those tables unless asked, because their results have to be repeatable.
pub(super) fn with_default_tables() -> Options {
    let mut options = Options::default();
    options.tablebase = Tablebase::built_in().with_folder(default_tables());
    options
}

impl<const RULES_ONLY: bool> FromArgMatches for Parameters<RULES_ONLY> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |name| {
            matches
                .get_many::<String>(name)
                .into_iter()
                .flatten()
                .map(move |text| (name, text.clone()))
        };
        Ok(Self(Self::declared().flat_map(|param| given(param.name)).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}

impl<const RULES_ONLY: bool> Parameters<RULES_ONLY> {
    fn declared() -> impl Iterator<Item = &'static Parameter> {
        Parameter::ALL.iter().filter(|param| !RULES_ONLY || is_rule(param.name))
    }
}

impl<const RULES_ONLY: bool> Args for Parameters<RULES_ONLY> {
    fn augment_args(command: Command) -> Command {
        // A repeated option replaces the earlier one, except `--rating`. A user who gives two
        // ratings means more weights or another player, so dropping the first would be wrong.
        let option = |name| {
            let replaced = Some(name).filter(|&name| name != "rating");
            Arg::new(name).long(name).overrides_with_all(replaced).allow_negative_numbers(true)
        };
        let declared = Self::declared().map(|param| {
            let (value, help) = match &param.domain {
                Domain::Enum(names) => ("NAME", format!("{}: {}", param.help, names().join(", "))),
                Domain::Bool => ("true|false", param.help.into()),
                Domain::Int(_) => ("N", param.help.into()),
                Domain::Real(_) => ("NUMBER", param.help.into()),
                _ => ("TEXT", param.help.into()),
            };
            let heading = if is_rule(param.name) { "Rules" } else { "Engine parameters" };
            option(param.name).value_name(value).help(help).help_heading(heading)
        });
        let ignored = Parameter::IGNORED.iter().filter(|_| !RULES_ONLY);
        command.args(declared).args(ignored.map(|&name| option(name).hide(true)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl RuleOptions {
    /// `None` if nothing was given.
    pub(super) fn variant(&self) -> Result<Option<Variant>> {
        let mut options = Options::default();
        self.0.iter().try_for_each(|(name, value)| options.set(name, value))?;
        Ok((!self.0.is_empty()).then_some(options.variant))
    }
}

/// A position, by a FEN or by moves, or both.
#[derive(Args)]
pub(super) struct Setup {
    /// A position, such as W:W31-50:B1-20 [default: the start]
    #[arg(long)]
    fen: Option<String>,
    /// Moves from there, such as "32-28 19-23", with or without their numbers
    #[arg(long, value_name = "MOVES")]
    moves: Option<String>,
}

impl Setup {
    /// How far into a game the position may lie. A FEN does not tell, so it may be anywhere.
    pub(super) fn max_plies(&self) -> u16 {
        // Each move takes several characters, however it is written.
        let plies = self.moves.as_deref().unwrap_or_default().len() / 2;
        if self.fen.is_some() { u16::MAX } else { plies.try_into().unwrap_or(u16::MAX) }
    }

    pub(super) fn game(&self, variant: Variant) -> Result<Game> {
        let from_fen = |fen| Game::from_fen(variant, fen);
        let start = self.fen.as_deref().map_or(Ok(Game::new(variant)), from_fen)?;
        let moves = self.moves.as_deref().unwrap_or_default();
        let (game, warnings) = after_pasted_moves(&start, moves).context("--moves")?;
        warnings.iter().for_each(|warning| warn(format_args!("--moves: {}", warning.message)));
        Ok(game)
    }
}

/// How long each search goes on.
#[derive(Args)]
pub(super) struct Effort {
    /// Search this many plies deep
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=Limits::MAX_DEPTH.into()))]
    depth: Option<u32>,
    /// Search this many nodes
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    move_time: Option<Duration>,
}

impl Effort {
    /// `None` if nothing was given.
    pub(super) fn limits(&self) -> Option<Limits> {
        let limits = self.depth.into_iter().fold(Limits::new(), Limits::depth);
        let limits = self.nodes.into_iter().fold(limits, Limits::nodes);
        let limits = self.move_time.into_iter().fold(limits, Limits::move_time);
        (limits != Limits::new()).then_some(limits)
    }
}

/// Reads a time in seconds.
pub(super) fn seconds(text: &str) -> Result<Duration> {
    Ok(damengine::values::seconds("a time", text)?)
}

pub(super) fn every_core() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Runs `work` with rayon's parallel loops spread over `threads`.
pub(super) fn on_threads<T: Send>(
    threads: usize,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.with_context(|| format!("cannot start {threads} threads"))?.install(work)
}
