//! What `--engine` says about an engine.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::clock::{Limit, TimeControl};
use super::key_values;
use crate::engine::Options;
use crate::error::choose;
use crate::protocol::dxp::message::MAX_MOVES;
use crate::protocol::dxp::remote::{DxpEngine, MIN_TIME, PORT};
use crate::protocol::hub::remote::{HubEngine, Version};
use crate::protocol::remote::{Conditions, EngineError, Launch, RemoteEngine};
use crate::rules::Variant;
use crate::values::{integer, quote, seconds};

const KEYS: &str =
    "name cmd arg dir protocol option.NAME send depth nodes move-time tc time-margin restart";
/// The limit of an engine that is given none.
const DEFAULT_MOVE_TIME: Duration = Duration::from_millis(100);
const PROTOCOLS: &[(&str, Protocol)] =
    &[("hub", Protocol::Hub), ("hub1", Protocol::Hub1), ("dxp", Protocol::Dxp)];

/// Whether a parameter chooses the game or a house rule. These are the same for all engines.
pub fn is_rule(name: &str) -> bool {
    name == "variant" || Variant::HOUSE_RULES.contains(&name)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Protocol {
    #[default]
    Hub,
    Hub1,
    Dxp,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EngineSpec {
    pub(super) name: String,
    launch: Launch,
    protocol: Protocol,
    pub(super) limit: Limit,
    /// Replaces the match's margin for this engine.
    time_margin: Option<Duration>,
    /// Whether each game gets a new process.
    pub(super) restarts: bool,
}

impl EngineSpec {
    /// Starts the engine and waits until it is ready.
    pub(super) fn start<'a>(
        &'a self,
        conditions: Conditions<'a>,
    ) -> Result<Box<dyn RemoteEngine + 'a>, EngineError> {
        let time_margin = self.time_margin.unwrap_or(conditions.time_margin);
        let conditions = Conditions { time_margin, ..conditions };
        Ok(match self.protocol {
            Protocol::Hub => Box::new(HubEngine::start(&self.launch, Version::Two, conditions)?),
            Protocol::Hub1 => Box::new(HubEngine::start(&self.launch, Version::One, conditions)?),
            Protocol::Dxp => {
                let mut launch = self.launch.clone();
                if launch.command.is_none() {
                    launch.arguments.splice(..0, self.dxp_arguments(conditions.variant));
                }
                Box::new(DxpEngine::start(&self.name, &launch, conditions)?)
            }
        })
    }

    /// The command line that makes this program a DXP engine. It carries the rules, the limit and the
    /// parameters, since the protocol cannot.
    fn dxp_arguments(&self, variant: Variant) -> Vec<String> {
        let Limit { depth, nodes, move_time, .. } = self.limit;
        let mut arguments = vec![
            "dxp".into(),
            format!("--connect={PORT}"),
            format!("--variant={}", variant.name()),
        ];
        arguments
            .extend(variant.house_rules().iter().map(|(name, value)| format!("--{name}={value}")));
        arguments.extend(depth.map(|depth| format!("--depth={depth}")));
        arguments.extend(nodes.map(|nodes| format!("--nodes={nodes}")));
        arguments.extend(move_time.map(|time| format!("--move-time={}", time.as_secs_f64())));
        arguments
            .extend(self.launch.options.iter().map(|(name, value)| format!("--{name}={value}")));
        arguments
    }

    /// Whether the user has named a net for this engine.
    pub fn names_net(&self) -> bool {
        self.launch.options.iter().any(|(name, _)| name == "net")
    }

    /// The checksums of the engine's program, net and book, or `None` if it names no such file.
    pub(super) fn files_checksum(&self) -> Option<String> {
        let named =
            self.launch.options.iter().filter(|(name, _)| ["net", "book-file"].contains(&&**name));
        let folder = self.launch.folder.clone().unwrap_or_default();
        let program = self.launch.command.as_ref().and_then(|_| self.launch.program().ok());
        let files = program.into_iter().chain(named.map(|(_, path)| folder.join(path)));
        let contents = files.filter(|file| file.is_file()).flat_map(std::fs::read);
        // A net or a book ends in its own CRC, and all such files have the same CRC as a whole. So
        // the last four bytes are left out.
        let sum = |bytes: Vec<u8>| crc32fast::hash(&bytes[..bytes.len().saturating_sub(4)]);
        let sums: Vec<_> = contents.map(|bytes| format!("{:08x}", sum(bytes))).collect();
        (!sums.is_empty()).then(|| sums.join(" "))
    }

    /// A warning if the engine is this program, and is told to use a book that the variant does not
    /// have.
    pub fn book_notice(&self, variant: Variant) -> Option<String> {
        let mut options = Options::default();
        let mut of_book = self.launch.options.iter().filter(|(name, _)| name.starts_with("book"));
        // A bad value is ignored here, because the engine reports it when it starts.
        of_book.try_for_each(|(name, value)| options.set(name, value)).ok()?;
        let notice = options.book_notice(variant).filter(|_| self.launch.command.is_none())?;
        Some(format!("engine {}: {notice}", self.name))
    }

    /// Reads the text of each `--engine`, on top of the text of `--each`. `presets` are the
    /// parameters on the command line, which go to the engines that are this program.
    pub fn read_all(texts: &[String], each: &str, presets: &[(&str, String)]) -> Result<Vec<Self>> {
        let mut shared = Self::default();
        shared.apply(each).context("--each")?;
        let mut specs: Vec<Self> = Vec::new();
        for (text, number) in texts.iter().zip(1..) {
            let mut spec = Self { limit: Limit::default(), ..shared.clone() };
            let read = spec.apply(text).and_then(|()| spec.complete(shared.limit, presets));
            read.with_context(|| format!("engine {number}"))?;
            while specs.iter().any(|other| other.name == spec.name) {
                spec.name = format!("{}-{number}", spec.name);
            }
            specs.push(spec);
        }
        Ok(specs)
    }

    fn apply(&mut self, text: &str) -> Result<()> {
        for (key, value) in key_values::split(text)? {
            if key != "name" && value.contains(char::is_control) {
                bail!("the value of {} holds a control character", quote(key));
            }
            match key {
                "name" => self.name = value.replace(char::is_control, " ").trim().into(),
                "cmd" => self.launch.command = Some(value.into()),
                "arg" => self.launch.arguments.push(value.into()),
                "dir" => self.launch.folder = Some(value.into()),
                "send" => self.launch.first_lines.push(value.into()),
                "protocol" => self.protocol = choose("protocol", value, PROTOCOLS)?,
                "depth" => self.limit.depth = Some(integer(key, value, 1..=u32::MAX)?),
                "nodes" => self.limit.nodes = Some(integer(key, value, 1..=u64::MAX)?),
                "move-time" => self.limit.move_time = Some(seconds(key, value)?),
                "tc" => self.limit.control = Some(TimeControl::read(value)?),
                "time-margin" => self.time_margin = Some(seconds(key, value)?),
                "restart" => {
                    self.restarts = choose("restart value", value, &[("on", true), ("off", false)])?
                }
                _ => match key.strip_prefix("option.") {
                    Some(name) if is_rule(name) => {
                        bail!("the rules are the same for all: give them with --{name}")
                    }
                    Some(name) if !name.is_empty() && !value.contains('"') => {
                        self.launch.options.retain(|(earlier, _)| earlier != name);
                        self.launch.options.push((name.into(), value.into()));
                    }
                    Some(_) => {
                        bail!("an option needs a name, and its value cannot hold a double quote")
                    }
                    None => bail!("unknown key {}; valid keys: {KEYS}", quote(key)),
                },
            }
        }
        Ok(())
    }

    /// Fills in what was left out, and refuses what cannot work.
    fn complete(&mut self, shared_limit: Limit, presets: &[(&str, String)]) -> Result<()> {
        // An engine's own limit replaces the shared one, so that time odds are simple to give.
        let fallback = Limit { move_time: Some(DEFAULT_MOVE_TIME), ..Limit::default() };
        let given = [self.limit, shared_limit].into_iter().find(|&limit| limit != Limit::default());
        self.limit = given.unwrap_or(fallback);
        if self.name.is_empty() {
            let stem = self.launch.command.as_deref().and_then(Path::file_stem);
            self.name = stem.map_or("damengine".into(), |stem| stem.to_string_lossy().into());
        }
        if let Some(folder) = self.launch.folder.as_ref().filter(|folder| !folder.is_dir()) {
            bail!("dir {} is not a folder", folder.display());
        }
        if self.launch.command.is_none() {
            self.launch
                .options
                .splice(..0, presets.iter().map(|(name, value)| (name.to_string(), value.clone())));
            // If the engine runs in another folder, we cannot check its relative paths here.
            let checked = self.launch.options.iter().filter(|(name, _)| {
                !["net", "tables"].contains(&name.as_str()) || self.launch.folder.is_none()
            });
            checked
                .into_iter()
                .try_for_each(|(name, value)| Options::default().set(name, value))?;
        }
        self.check_protocol()
    }

    fn check_protocol(&self) -> Result<()> {
        let Limit { depth, nodes, control, .. } = self.limit;
        match (self.protocol, self.launch.command.is_some()) {
            (Protocol::Hub1, false) => {
                bail!("this program does not speak hub1; give the engine's cmd")
            }
            (Protocol::Hub1, _) if nodes.is_some() => bail!("hub1 has no limit on nodes"),
            (Protocol::Dxp, _) if control.is_some_and(|control| control.time < MIN_TIME) => {
                bail!("the shortest clock that dxp can announce is 6 seconds; use move-time")
            }
            (Protocol::Dxp, _) if control.and_then(|control| control.moves) > Some(MAX_MOVES) => {
                bail!("the most moves that dxp can announce is {MAX_MOVES}")
            }
            (Protocol::Dxp, true)
                if depth.is_some() || nodes.is_some() || !self.launch.options.is_empty() =>
            {
                bail!("dxp carries no depth, nodes or options; give them with arg or send")
            }
            (Protocol::Dxp, true)
                if !self
                    .launch
                    .arguments
                    .iter()
                    .chain(&self.launch.first_lines)
                    .any(|text| text.contains(PORT)) =>
            {
                bail!("a dxp engine connects to the referee, so one arg has to hold {PORT}")
            }
            _ => Ok(()),
        }
    }
}

/// This text goes into the match's id. If it changed, stored matches would not resume.
impl std::fmt::Display for EngineSpec {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let paths = [&self.launch.command, &self.launch.folder]
            .map(|path| path.as_deref().unwrap_or(Path::new("")).display());
        write!(f, "{}|{}|{}|{}", self.name, paths[0], paths[1], self.protocol as u8)?;
        write!(f, "|{}|{}", self.launch.arguments.join("\t"), self.launch.first_lines.join("\t"))?;
        self.launch.options.iter().try_for_each(|(name, value)| write!(f, "|{name}={value}"))?;
        let Limit { depth, nodes, move_time, control } = self.limit;
        write!(
            f,
            "|{} {} {}",
            depth.unwrap_or(0),
            nodes.unwrap_or(0),
            move_time.unwrap_or_default().as_micros()
        )?;
        control.iter().try_for_each(|TimeControl { moves, time, increment }| {
            write!(f, " {}/{}+{}", moves.unwrap_or(0), time.as_micros(), increment.as_micros())
        })
    }
}
