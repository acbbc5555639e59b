//! The client's side of Hub 2, and of Hub 1 as Scan 2.0 speaks it.

use crossbeam_channel::Receiver;

use super::process::Process;
use super::watch::{Heard, Watch};
use super::{Conditions, Fault, History, Player, Reply};
use crate::error::{Error, quote};
use crate::hub::syntax::{Line, Message};
use crate::notation::Notation;
use crate::protocol::frames::Stamped;
use crate::referee::clock::{Clock, Limit};
use crate::referee::spec::{EngineSpec, Protocol};
use crate::rules::Variant;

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
        let mut pos = Message::new("pos").with("pos", position);
        if !moves.is_empty() {
            pos = pos.quoted("moves", moves.join(" "));
        }
        let seconds = |time: std::time::Duration| time.as_micros() as f64 / 1e6;
        let level = Message::new("level")
            .maybe("depth", limit.depth)
            .maybe("nodes", limit.nodes)
            .maybe("move-time", limit.move_time.map(seconds))
            .maybe("moves", clock.and_then(|clock| clock.moves_to_go))
            .maybe("time", clock.map(|clock| seconds(clock.left)))
            .maybe(
                "inc",
                clock.map(|clock| seconds(clock.control.increment)).filter(|&inc| inc > 0.0),
            );
        format!("{}\n{}\ngo think\n", pos.as_str(), level.as_str())
    },
    answer: "done",
    read_move: |line| Line::parse(line).ok()??.value("move"),
    read_thought: |line| {
        let line = Line::parse(line).ok()??;
        Some((
            line.value("score")?.parse().ok()?,
            line.value("depth").map_or(Ok(0), str::parse).ok()?,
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

pub(super) struct Client<'a> {
    process: Process,
    lines: Receiver<Stamped>,
    dialect: &'static Dialect,
    limit: Limit,
    conditions: Conditions<'a>,
}

/// The line that was waited for, and the last `info` and `error` lines before it.
#[derive(Default)]
struct Answer {
    line: String,
    info: String,
    error: Option<String>,
}

impl<'a> Client<'a> {
    pub(super) fn launch(spec: &EngineSpec, conditions: Conditions<'a>) -> Result<Self, Fault> {
        let mut process = Process::spawn(spec, &spec.arguments, true)?;
        let dialect = if spec.protocol == Protocol::Hub1 { &HUB_1 } else { &HUB_2 };
        let mut client =
            Self { lines: process.lines()?, process, dialect, limit: spec.limit, conditions };
        let greetings: String = spec.greetings.iter().map(|line| format!("{line}\n")).collect();
        client.ask(&(greetings + "hub\n"), "wait", &mut Watch::new(conditions, "greeting"))?;

        let variant = conditions.variant;
        let named = (variant != Variant::NORMAL).then(|| ("variant", variant.to_string()));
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
            Some(error) => {
                Err(Fault::Fatal(Error::new(format!("it refused a setting: {error:.300}"))))
            }
            None => Ok(client),
        }
    }

    fn ask(&mut self, question: &str, closing: &str, watch: &mut Watch) -> Result<Answer, Fault> {
        self.process.send(question, self.conditions)?;
        let mut answer = Answer::default();
        loop {
            match watch.next(&self.lines)? {
                Heard::Closed => return Err(self.process.departure()),
                Heard::TimeToStop => self.process.send("stop\n", self.conditions)?,
                Heard::Frame(bytes) => {
                    let line = String::from_utf8_lossy(&bytes).into_owned();
                    match Line::first_word(&line) {
                        word if word == closing => return Ok(Answer { line, ..answer }),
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

impl Player for Client<'_> {
    fn start_game(&mut self) -> Result<(), Fault> {
        self.process.send(self.dialect.new_game, self.conditions)
    }

    fn choose(&mut self, history: &History, clock: Option<&Clock>) -> Result<Reply, Fault> {
        let notation = Notation::standard(self.conditions.variant);
        let (anchor, moves) = history.recent();
        let moves: Vec<_> = moves.iter().map(|&played| notation.write_move(played)).collect();
        let question = (self.dialect.search)(
            &notation.write_position(anchor.position()),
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
        let played = notation.read_move(&history.game, text);
        let played = played
            .map_err(|_| Fault::Forfeit(format!("played the illegal move {}", quote(text))))?;
        let thought =
            (self.dialect.read_thought)(&answer.info).filter(|(score, _)| score.abs() <= 1000.0);
        Ok(Reply { played, used: watch.used(), thought })
    }
}

impl Drop for Client<'_> {
    fn drop(&mut self) {
        self.process.dismiss("stop\nquit\n");
    }
}
