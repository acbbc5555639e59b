//! What `--engine` says about an engine.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{Options, Variant};
use anyhow::{Context, Result, bail};

use super::clock::{Limit, TimeControl};
use super::pairs;
use super::player::program;
use crate::protocol::dxp::message::MAX_MOVES;
use crate::values::{integer, quote, seconds};

const KEYS: &str = "name cmd arg dir protocol option.NAME send depth nodes move-time tc";
/// The limit of an engine that is given none.
const DEFAULT_MOVE_TIME: Duration = Duration::from_millis(100);
/// Stands for the referee's port in the arguments of a DXP engine.
pub(super) const PORT: &str = "{port}";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Protocol {
    #[default]
    Hub,
    Hub1,
    Dxp,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EngineSpec {
    pub(super) name: String,
    /// `None` for this program.
    pub(super) command: Option<PathBuf>,
    pub(super) arguments: Vec<String>,
    pub(super) folder: Option<PathBuf>,
    pub(super) protocol: Protocol,
    pub(super) options: Vec<(String, String)>,
    /// Lines for its stdin at the start.
    pub(super) greetings: Vec<String>,
    pub(super) limit: Limit,
}

impl EngineSpec {
    /// A checksum of the program, the net and the book that it names. `None` if it names no such file.
    pub(super) fn files_checksum(&self) -> Option<String> {
        let named = self.options.iter().filter(|(name, _)| ["net", "book-file"].contains(&&**name));
        let folder = self.folder.clone().unwrap_or_default();
        let program = self.command.as_ref().and_then(|_| program(self).ok());
        let files = program.into_iter().chain(named.map(|(_, path)| folder.join(path)));
        let contents = files.filter(|file| file.is_file()).flat_map(std::fs::read);
        // A net or a book ends in its own CRC, which would give them all the same one.
        let sum = |bytes: Vec<u8>| crc32fast::hash(&bytes[..bytes.len().saturating_sub(4)]);
        let sums: Vec<_> = contents.map(|bytes| format!("{:08x}", sum(bytes))).collect();
        (!sums.is_empty()).then(|| sums.join(" "))
    }

    /// Says so if it is this program, and is to play from a book that the game does not have.
    pub fn book_notice(&self, variant: Variant) -> Option<String> {
        let mut options = Options::default();
        let mut of_book = self.options.iter().filter(|(name, _)| name.starts_with("book"));
        // The engine itself names a bad value.
        of_book.try_for_each(|(name, value)| options.set(name, value)).ok()?;
        let notice = options.book_notice(variant).filter(|_| self.command.is_none())?;
        Some(format!("engine {}: {notice}", self.name))
    }

    /// Reads one description for each engine, on top of the one that holds for `each`. `presets` are
    /// parameters for those engines that are this program.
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
        for (key, value) in pairs::split(text)? {
            if key != "name" && value.contains(char::is_control) {
                bail!("the value of {} holds a control character", quote(key));
            }
            match key {
                "name" => self.name = value.replace(char::is_control, " ").trim().into(),
                "cmd" => self.command = Some(value.into()),
                "arg" => self.arguments.push(value.into()),
                "dir" => self.folder = Some(value.into()),
                "send" => self.greetings.push(value.into()),
                "protocol" => {
                    self.protocol = match value.to_ascii_lowercase().as_str() {
                        "hub" => Protocol::Hub,
                        "hub1" => Protocol::Hub1,
                        "dxp" => Protocol::Dxp,
                        _ => bail!("unknown protocol {}; valid values: hub hub1 dxp", quote(value)),
                    };
                }
                "depth" => self.limit.depth = Some(integer(key, value, 1..=u32::MAX)?),
                "nodes" => self.limit.nodes = Some(integer(key, value, 1..=u64::MAX)?),
                "move-time" => self.limit.move_time = Some(seconds(key, value)?),
                "tc" => self.limit.control = Some(TimeControl::read(value)?),
                _ => match key.strip_prefix("option.") {
                    Some(name) if name == "variant" || Variant::HOUSE_RULES.contains(&name) => {
                        bail!("the rules are the same for all: give them with --{name}")
                    }
                    Some(name) if !name.is_empty() && !value.contains('"') => {
                        self.options.retain(|(earlier, _)| earlier != name);
                        self.options.push((name.into(), value.into()));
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
            let stem = self.command.as_deref().and_then(Path::file_stem);
            self.name = stem.map_or("damengine".into(), |stem| stem.to_string_lossy().into());
        }
        if let Some(folder) = self.folder.as_ref().filter(|folder| !folder.is_dir()) {
            bail!("dir {} is not a folder", folder.display());
        }
        if self.command.is_none() {
            self.options
                .splice(..0, presets.iter().map(|(name, value)| (name.to_string(), value.clone())));
            // A relative path is the engine's to check, if it runs in another folder.
            let checked = self.options.iter().filter(|(name, _)| {
                !["net", "tables"].contains(&name.as_str()) || self.folder.is_none()
            });
            checked
                .into_iter()
                .try_for_each(|(name, value)| Options::default().set(name, value))?;
        }
        self.check_protocol()
    }

    fn check_protocol(&self) -> Result<()> {
        let Limit { depth, nodes, control, .. } = self.limit;
        match (self.protocol, self.command.is_some()) {
            (Protocol::Hub1, false) => {
                bail!("this program does not speak hub1; give the engine's cmd")
            }
            (Protocol::Hub1, _) if nodes.is_some() => bail!("hub1 has no limit on nodes"),
            (Protocol::Dxp, _) if control.is_some_and(|control| control.time.as_secs() < 6) => {
                bail!("the shortest clock that dxp can announce is 6 seconds; use move-time")
            }
            (Protocol::Dxp, _) if control.and_then(|control| control.moves) > Some(MAX_MOVES) => {
                bail!("the most moves that dxp can announce is {MAX_MOVES}")
            }
            (Protocol::Dxp, true)
                if depth.is_some() || nodes.is_some() || !self.options.is_empty() =>
            {
                bail!("dxp carries no depth, nodes or options; give them with arg or send")
            }
            (Protocol::Dxp, true)
                if !self
                    .arguments
                    .iter()
                    .chain(&self.greetings)
                    .any(|text| text.contains(PORT)) =>
            {
                bail!("a dxp engine connects to the referee, so one arg has to hold {PORT}")
            }
            _ => Ok(()),
        }
    }
}

/// Part of a match's identity, so it must not change between releases.
impl std::fmt::Display for EngineSpec {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let paths = [&self.command, &self.folder]
            .map(|path| path.as_deref().unwrap_or(Path::new("")).display());
        write!(f, "{}|{}|{}|{}", self.name, paths[0], paths[1], self.protocol as u8)?;
        write!(f, "|{}|{}", self.arguments.join("\t"), self.greetings.join("\t"))?;
        self.options.iter().try_for_each(|(name, value)| write!(f, "|{name}={value}"))?;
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
