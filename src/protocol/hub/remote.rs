//! The client's side of Hub 2, and of Hub 1 as Scan 2.0 speaks it.

use crate::protocol::hub::value;
use crate::{Game, Notation, Variant};
use anyhow::{Result, anyhow};
use crossbeam_channel::Receiver;

use super::process::Process;
use super::watch::{Heard, Watch};
use super::{Conditions, Fault, Player, Reply};
use crate::arena::clock::{Clock, Limit};
use crate::arena::spec::{EngineSpec, Protocol};
use crate::files::frames::Stamped;
use crate::values::quote;

/// What differs between the two versions.
struct Dialect {
    option: fn(&str, &str) -> String,
    new_game: &'static str,
    /// Takes a position, the moves since, and the limit.
    search: fn(&str, &[String], Limit, Option<&Clock>) -> String,
    /// The command of the line that holds the move.
    answer: &'static str,
    read_move: fn(&str) -> Option<&str>,
    /// The score in men and the depth, from an `info` line.
    read_thought: fn(&str) -> Option<(f64, u32)>,
}

const HUB_2: Dialect = Dialect {
    // A path may hold any character, so this line is not kept to ASCII.
    option: |name, value| match value.is_empty() || value.contains([' ', '=', '#']) {
        true => format!("set-param name={name} value=\"{value}\"\n"),
        false => format!("set-param name={name} value={value}\n"),
    },
    new_game: "new-game\n",
    search: |position, moves, limit, clock| {
        let moves = (!moves.is_empty()).then(|| format!(" moves=\"{}\"", moves.join(" ")));
        let seconds = |time: std::time::Duration| (time.as_micros() as f64 / 1e6).to_string();
        let level = [
            ("depth", limit.depth.map(|depth| depth.to_string())),
            ("nodes", limit.nodes.map(|nodes| nodes.to_string())),
            ("move-time", limit.move_time.map(seconds)),
            ("moves", clock.and_then(|clock| clock.moves_to_go).map(|moves| moves.to_string())),
            ("time", clock.map(|clock| seconds(clock.left))),
            (
                "inc",
                clock
                    .map(|clock| clock.control.increment)
                    .filter(|inc| !inc.is_zero())
                    .map(seconds),
            ),
        ];
        let level: String = level
            .into_iter()
            .filter_map(|(key, value)| Some(format!(" {key}={}", value?)))
            .collect();
        format!("pos pos={position}{}\nlevel{level}\ngo think\n", moves.unwrap_or_default())
    },
    answer: "done",
    read_move: |line| value(line, "move"),
    read_thought: |line| {
        Some((
            value(line, "score")?.parse().ok()?,
            value(line, "depth").map_or(Ok(0), str::parse).ok()?,
        ))
    },
};

const HUB_1: Dialect = Dialect {
    option: |name, value| format!("set {name} {value}\n"),
    new_game: "new\n",
    search: |position, moves, limit, clock| {
        let mut lines = vec![format!("pos {}{}", position[..1].to_lowercase(), &position[1..])];
        lines.extend(moves.iter().map(|played| format!("move {played}")));
        lines.extend(limit.depth.map(|depth| format!("depth {depth}")));
        lines.extend(limit.move_time.map(|time| format!("time {}", time.as_millis().max(1))));
        lines.extend(clock.map(|clock| {
            let (left, increment) = (clock.left.as_millis(), clock.control.increment.as_millis());
            format!("level {} {left} {increment}", clock.moves_to_go.unwrap_or(0))
        }));
        lines.join("\n") + "\ngo\n"
    },
    answer: "move",
    read_move: |line| line.split_whitespace().nth(1),
    read_thought: |line| {
        let mut words = line.split_whitespace();
        let (depth, hundredths) = (words.nth(1)?.parse().ok()?, words.nth(1)?.parse::<f64>().ok()?);
        Some((hundredths / 100.0, depth))
    },
};

pub(super) struct HubPlayer<'a> {
    process: Process,
    lines: Receiver<Stamped>,
    dialect: &'static Dialect,
    limit: Limit,
    conditions: Conditions<'a>,
}

/// The line that was waited for, and the last `info` and `error` lines before it.
#[derive(Default)]
struct Response {
    line: String,
    info: String,
    error: Option<String>,
}

impl<'a> HubPlayer<'a> {
    pub(super) fn launch(spec: &EngineSpec, conditions: Conditions<'a>) -> Result<Self, Fault> {
        let mut process = Process::spawn(spec, &spec.arguments, true)?;
        let dialect = if spec.protocol == Protocol::Hub1 { &HUB_1 } else { &HUB_2 };
        let mut client =
            Self { lines: process.lines()?, process, dialect, limit: spec.limit, conditions };
        let greetings: String = spec.greetings.iter().map(|line| format!("{line}\n")).collect();
        client.ask(&(greetings + "hub\n"), "wait", &mut Watch::new(conditions, "greeting"))?;

        let variant = conditions.variant;
        let named = (variant != Variant::NORMAL).then(|| ("variant", variant.name().to_owned()));
        let own = spec.options.iter().map(|(name, value)| (name.as_str(), value.clone()));
        let options = named.into_iter().chain(variant.house_rules()).chain(own);
        let options: String = options.map(|(name, value)| (dialect.option)(name, &value)).collect();
        let ready = client.ask(
            &format!("{options}init\n"),
            "ready",
            &mut Watch::new(conditions, "ready"),
        )?;
        // A match played with other settings than were asked for would measure the wrong thing.
        match ready.error.filter(|_| !options.is_empty()) {
            Some(error) => Err(Fault::Fatal(anyhow!("it refused a setting: {error:.300}"))),
            None => Ok(client),
        }
    }

    fn ask(&mut self, question: &str, closing: &str, watch: &mut Watch) -> Result<Response, Fault> {
        self.process.send(question, self.conditions)?;
        let mut answer = Response::default();
        loop {
            match watch.next(&self.lines)? {
                Heard::Closed => return Err(self.process.departure()),
                Heard::TimeToStop => self.process.send("stop\n", self.conditions)?,
                Heard::Frame(bytes) => {
                    let line = String::from_utf8_lossy(&bytes).into_owned();
                    match line
                        .trim_start_matches('\u{feff}')
                        .split_whitespace()
                        .next()
                        .unwrap_or_default()
                    {
                        word if word == closing => return Ok(Response { line, ..answer }),
                        "info"
                            if self.dialect.answer == HUB_1.answer || line.contains("score=") =>
                        {
                            answer.info = line
                        }
                        "error" => answer.error = Some(line),
                        _ => {}
                    }
                }
            }
        }
    }
}

impl Player for HubPlayer<'_> {
    fn start_game(&mut self) -> Result<(), Fault> {
        self.process.send(self.dialect.new_game, self.conditions)
    }

    fn choose(&mut self, game: &Game, clock: Option<&Clock>) -> Result<Reply, Fault> {
        let notation = Notation::standard(self.conditions.variant);
        let recent = game.recent();
        let moves: Vec<_> =
            recent.history().map(|(_, played)| notation.write_move(played)).collect();
        let question = (self.dialect.search)(
            &notation.write_position(recent.start().position()),
            &moves,
            self.limit,
            clock,
        );
        let mut watch = Watch::for_move(self.conditions, self.limit, clock);
        let answer = self.ask(&question, self.dialect.answer, &mut watch)?;
        let Some(text) = (self.dialect.read_move)(&answer.line) else {
            let said = quote(answer.error.as_ref().unwrap_or(&answer.line));
            return Err(Fault::Forfeit(format!("gave no legal move, but said {said}")));
        };
        let played = notation.read_move(game, text);
        let played = played
            .map_err(|_| Fault::Forfeit(format!("played the illegal move {}", quote(text))))?;
        let thought =
            (self.dialect.read_thought)(&answer.info).filter(|(score, _)| score.abs() <= 1000.0);
        Ok(Reply { played, used: watch.used(), thought })
    }
}

impl Drop for HubPlayer<'_> {
    fn drop(&mut self) {
        self.process.dismiss("stop\nquit\n");
    }
}
