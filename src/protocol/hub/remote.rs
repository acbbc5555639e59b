//! Running another engine over Hub 2, or over Hub 1 as Scan 2.0 speaks it.

use std::time::Duration;

use anyhow::anyhow;
use crossbeam_channel::Receiver;

use super::syntax::{Line, LineBuilder, value};
use crate::error::quote;
use crate::files::frames::Stamped;
use crate::notation::Notation;
use crate::protocol::remote::{
    Conditions, EngineError, Launch, MoveLimit, Process, Received, RemoteEngine, Reply, Watch,
};
use crate::rules::{Game, Variant};

/// A larger score, in men, is taken for a mistake and ignored.
const MAX_SCORE: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    One,
    Two,
}

impl Version {
    /// A path may hold any character, so this line is not limited to ASCII as our others are.
    fn set_parameter(self, name: &str, value: &str) -> String {
        match self {
            Self::One => format!("set {name} {value}\n"),
            Self::Two if value.is_empty() || value.contains([' ', '=', '#']) => {
                format!("set-param name={name} value=\"{value}\"\n")
            }
            Self::Two => format!("set-param name={name} value={value}\n"),
        }
    }

    fn new_game(self) -> &'static str {
        match self {
            Self::One => "new\n",
            Self::Two => "new-game\n",
        }
    }

    /// The lines that ask for a search of the position that `moves` lead to.
    fn search(self, position: &str, moves: &[String], limit: MoveLimit) -> String {
        match self {
            Self::One => hub_1_search(position, moves, limit),
            Self::Two => hub_2_search(position, moves, limit),
        }
    }

    /// The command with which the engine gives its move.
    fn move_command(self) -> &'static str {
        match self {
            Self::One => "move",
            Self::Two => "done",
        }
    }

    fn read_move(self, line: &str) -> Option<&str> {
        match self {
            Self::One => line.split_whitespace().nth(1),
            Self::Two => value(line, "move"),
        }
    }

    /// Reads the score in men and the depth from an `info` line.
    fn read_info(self, line: &str) -> Option<(f64, u32)> {
        match self {
            Self::One => {
                let mut words = line.split_whitespace();
                let depth = words.nth(1)?.parse().ok()?;
                Some((words.nth(1)?.parse::<f64>().ok()? / 100.0, depth))
            }
            Self::Two => {
                let depth = value(line, "depth").map_or(Ok(0), str::parse).ok()?;
                Some((value(line, "score")?.parse().ok()?, depth))
            }
        }
    }
}

fn hub_1_search(position: &str, moves: &[String], limit: MoveLimit) -> String {
    let mut lines = vec![format!("pos {}{}", position[..1].to_lowercase(), &position[1..])];
    lines.extend(moves.iter().map(|played| format!("move {played}")));
    lines.extend(limit.depth.map(|depth| format!("depth {depth}")));
    lines.extend(limit.move_time.map(|time| format!("time {}", time.as_millis().max(1))));
    lines.extend(limit.clock.map(|clock| {
        let (left, increment) = (clock.left.as_millis(), clock.increment.as_millis());
        format!("level {} {left} {increment}", clock.moves_to_go.unwrap_or(0))
    }));
    lines.join("\n") + "\ngo\n"
}

fn hub_2_search(position: &str, moves: &[String], limit: MoveLimit) -> String {
    let mut pos = LineBuilder::new("pos").with("pos", position);
    if !moves.is_empty() {
        pos = pos.quoted("moves", moves.join(" "));
    }
    let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
    let increment = limit.clock.map(|clock| clock.increment).filter(|time| !time.is_zero());
    let level = LineBuilder::new("level")
        .maybe("depth", limit.depth)
        .maybe("nodes", limit.nodes)
        .maybe("move-time", limit.move_time.map(seconds))
        .maybe("moves", limit.clock.and_then(|clock| clock.moves_to_go))
        .maybe("time", limit.clock.map(|clock| seconds(clock.left)))
        .maybe("inc", increment.map(seconds));
    format!("{}\n{}\ngo think\n", pos.as_str(), level.as_str())
}

pub(crate) struct HubEngine<'a> {
    process: Process,
    lines: Receiver<Stamped>,
    version: Version,
    conditions: Conditions<'a>,
}

/// The line that we waited for, and the last `info` and `error` lines before it.
#[derive(Default)]
struct Response {
    line: String,
    info: String,
    error: Option<String>,
}

impl<'a> HubEngine<'a> {
    /// Starts the engine, sets its parameters and waits until it is ready.
    pub(crate) fn start(
        launch: &Launch,
        version: Version,
        conditions: Conditions<'a>,
    ) -> Result<Self, EngineError> {
        let mut process = Process::spawn(launch, true)?;
        let mut engine = Self { lines: process.lines()?, process, version, conditions };
        let first_lines: String =
            launch.first_lines.iter().map(|line| format!("{line}\n")).collect();
        engine.ask(&(first_lines + "hub\n"), "wait", &mut Watch::new(conditions, "greeting"))?;

        let variant = conditions.variant;
        let named = (variant != Variant::NORMAL).then(|| ("variant", variant.name().to_owned()));
        let own = launch.options.iter().map(|(name, value)| (name.as_str(), value.clone()));
        let options = named.into_iter().chain(variant.house_rules()).chain(own);
        let options: String =
            options.map(|(name, value)| version.set_parameter(name, &value)).collect();
        let mut watch = Watch::new(conditions, "ready");
        let ready = engine.ask(&format!("{options}init\n"), "ready", &mut watch)?;
        // A match played with other settings than were asked for would measure the wrong thing.
        match ready.error.filter(|_| !options.is_empty()) {
            Some(error) => Err(EngineError::Fatal(anyhow!("it refused a setting: {error:.300}"))),
            None => Ok(engine),
        }
    }

    /// Sends `request`, and reads lines until one has the command `awaited`.
    fn ask(
        &mut self,
        request: &str,
        awaited: &str,
        watch: &mut Watch,
    ) -> Result<Response, EngineError> {
        self.process.send(request, self.conditions)?;
        let mut response = Response::default();
        loop {
            let line = match watch.next(&self.lines)? {
                Received::Frame(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
                Received::Closed => return Err(self.process.disconnected()),
                Received::TimeToStop => {
                    self.process.send("stop\n", self.conditions)?;
                    continue;
                }
            };
            match Line::first_word(&line) {
                command if command == awaited => return Ok(Response { line, ..response }),
                "info" if self.version == Version::One || line.contains("score=") => {
                    response.info = line
                }
                "error" => response.error = Some(line),
                _ => {}
            }
        }
    }
}

impl RemoteEngine for HubEngine<'_> {
    fn start_game(&mut self) -> Result<(), EngineError> {
        self.process.send(self.version.new_game(), self.conditions)
    }

    fn choose(&mut self, game: &Game, limit: MoveLimit) -> Result<Reply, EngineError> {
        let (notation, version) = (Notation::standard(self.conditions.variant), self.version);
        let recent = game.recent();
        let moves: Vec<_> =
            recent.history().map(|(_, played)| notation.write_move(played)).collect();
        let request =
            version.search(&notation.write_position(recent.start().position()), &moves, limit);
        let mut watch = Watch::for_move(self.conditions, limit);
        let response = self.ask(&request, version.move_command(), &mut watch)?;
        let Some(text) = version.read_move(&response.line) else {
            let said = quote(response.error.as_ref().unwrap_or(&response.line));
            return Err(EngineError::Forfeit(format!("gave no legal move, but said {said}")));
        };
        let Ok(played) = notation.read_move(game, text) else {
            return Err(EngineError::Forfeit(format!("played the illegal move {}", quote(text))));
        };
        let score_and_depth =
            version.read_info(&response.info).filter(|(score, _)| score.abs() <= MAX_SCORE);
        Ok(Reply { played, time_used: watch.used(), score_and_depth })
    }
}

impl Drop for HubEngine<'_> {
    fn drop(&mut self) {
        self.process.ask_to_quit("stop\nquit\n");
    }
}
