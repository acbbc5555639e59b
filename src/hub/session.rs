//! The dialogue with one client: its position and level, and each command's effect.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, never, select_biased};

use super::command::{Command, Setup, Start};
use super::inbox::Inbox;
use super::level::Level;
use super::output::{LONGEST_WAIT, Output};
use super::reply;
use super::syntax::Message;
use crate::engine::{Engine, Event};
use crate::error::{Error, Result};
use crate::notation::Notation;
use crate::rules::Game;
use crate::search::Mode;

/// How often a silent session checks that stdout is still open.
const TICK: Duration = Duration::from_millis(200);

pub(super) struct Session {
    engine: Engine,
    inbox: Inbox,
    output: Output,
    /// The last `pos`, which is read again when a house rule changes.
    setup: Setup,
    /// `None` after a refused `pos`.
    game: Option<Game>,
    level: Level,
    /// Once a `go` has used the level, the next `level` replaces it and does not add to it.
    level_is_used: bool,
    /// A net for another game is reported when it is first needed, since `variant` may follow it.
    net_is_checked: bool,
}

/// Why a session woke up.
enum Wake<T> {
    News(T),
    Input,
    Tick,
}

impl Session {
    pub(super) fn new(engine: Engine, inbox: Inbox, output: Output) -> Self {
        let (game, level) = (Some(Game::new(engine.params().variant)), Level::default());
        Self {
            engine,
            inbox,
            output,
            setup: Setup::INITIAL,
            game,
            level,
            level_is_used: false,
            net_is_checked: false,
        }
    }

    pub(super) fn run(mut self) -> io::Result<()> {
        loop {
            match self.inbox.take() {
                Some(command) => self.serve(command)?,
                None if self.inbox.input().is_none() => return Ok(()),
                None => _ = self.listen(&never::<()>())?,
            }
        }
    }

    /// Waits for `news` or for a line of input, which goes to the inbox.
    fn listen<T>(&mut self, news: &Receiver<T>) -> io::Result<Wake<T>> {
        let no_input = never();
        select_biased! {
            recv(news) -> news => Ok(Wake::News(news.expect("the search thread always answers"))),
            recv(self.inbox.input().unwrap_or(&no_input)) -> received => {
                if self.inbox.accept(received.ok()) {
                    self.output.send(&Message::new("pong"))?;
                }
                Ok(Wake::Input)
            }
            default(TICK) => self.output.check_open().map(|()| Wake::Tick),
        }
    }

    fn serve(&mut self, command: Command) -> io::Result<()> {
        match command {
            Command::Hub => {
                reply::introduction(self.engine.params())
                    .try_for_each(|line| self.output.send(&line))?;
                self.output.send_closing(&Message::new("wait"), LONGEST_WAIT)
            }
            Command::Init => {
                self.check_net()?;
                self.check_tables()?;
                // Unpacks the built-in net now, and not on the first move's clock.
                self.engine.params().evaluation(self.engine.params().variant);
                self.output.send_closing(&Message::new("ready"), LONGEST_WAIT)
            }
            Command::SetParam { name, value } => self.set_param(&name, &value),
            Command::NewGame => {
                self.engine.new_game();
                Ok(())
            }
            Command::Pos(setup) => self.set_position(setup),
            Command::Level(level) => {
                let is_fresh = std::mem::take(&mut self.level_is_used);
                self.level = if is_fresh { level } else { self.level.followed_by(level) };
                Ok(())
            }
            Command::Go(mode) => self.go(mode),
            Command::Moves => self.answer(|game| {
                Message::new("moves")
                    .quoted("list", self.notation().write_choices(&game.legal_moves()))
            }),
            Command::Status => self.answer(reply::status),
            Command::Perft { depth } => self.perft(depth),
            Command::Eval => {
                self.check_net()?;
                let params = self.engine.params();
                let evaluation = params.evaluation(params.variant);
                self.answer(|game| {
                    Message::new("eval").with("score", evaluation.of(game, params.cpu))
                })
            }
            Command::Probe => self.probe(),
            Command::Wrong(error) => self.complain(&error),
            Command::Stop | Command::PonderHit | Command::Ping | Command::Quit => {
                unreachable!("the inbox acts on these at once")
            }
        }
    }

    fn notation(&self) -> Notation {
        let params = self.engine.params();
        Notation { variant: params.variant, numbering: params.numbering }
    }

    fn complain(&self, error: &Error) -> io::Result<()> {
        self.output.send(&reply::error(error))
    }

    fn game(&self) -> Result<&Game> {
        let refused = || Error::new("there is no position: the last pos was refused");
        self.game.as_ref().ok_or_else(refused)
    }

    /// Answers a question about the position, if there is one.
    fn answer(&self, about: impl FnOnce(&Game) -> Message) -> io::Result<()> {
        self.output.send(&self.game().map_or_else(|error| reply::error(&error), about))
    }

    fn set_param(&mut self, name: &str, value: &str) -> io::Result<()> {
        if let Err(error) = self.engine.set_param(name, value) {
            return self.complain(&error);
        }
        self.net_is_checked = false;
        let variant = self.engine.params().variant;
        match self.game.as_ref().map(Game::variant) {
            Some(old) if old.kind != variant.kind => self.set_position(Ok(Setup::INITIAL)),
            Some(old) if old != variant => self.set_position(Ok(self.setup.clone())),
            _ => Ok(()),
        }
    }

    fn set_position(&mut self, setup: Result<Setup>) -> io::Result<()> {
        let game = setup.and_then(|setup| {
            self.setup = setup;
            self.set_up(&self.setup)
        });
        self.game = game.as_ref().ok().cloned();
        game.map_or_else(|error| self.complain(&error), |_| Ok(()))
    }

    fn check_net(&mut self) -> io::Result<()> {
        let params = self.engine.params();
        match params.check_net(params.variant) {
            Err(error) if !std::mem::replace(&mut self.net_is_checked, true) => {
                self.complain(&Error::new(format!("{error}; the built-in net plays instead")))
            }
            _ => Ok(()),
        }
    }

    fn check_tables(&self) -> io::Result<()> {
        self.engine
            .params()
            .take_table_problems()
            .iter()
            .try_for_each(|problem| self.complain(problem))
    }

    fn probe(&self) -> io::Result<()> {
        let variant = self.engine.params().variant;
        let settings = self.engine.params().settings(variant);
        let distance = self
            .game
            .as_ref()
            .and_then(|game| settings.tables_for(game)?.distance(game.position()));
        self.check_tables()?;
        self.answer(|_| reply::probe(variant, distance))
    }

    fn set_up(&self, setup: &Setup) -> Result<Game> {
        let notation = self.notation();
        let mut game = match &setup.start {
            Start::Initial => Game::new(notation.variant),
            Start::Hub(text) => notation.read_position(text)?,
            Start::Fen(text) => Game::from_fen(notation.variant, text)?,
        };
        for (text, ply) in setup.moves.split_whitespace().zip(1..) {
            let played = notation.read_move(&game, text);
            game.play_legal(played.map_err(|error| error.within(format!("ply {ply}")))?);
        }
        Ok(game)
    }

    fn go(&mut self, mode: Result<Mode>) -> io::Result<()> {
        self.level_is_used = true;
        self.check_net()?;
        self.check_tables()?;
        let (limits, game) = match mode.and_then(|mode| Ok((mode, self.game()?.clone()))) {
            Ok((mode, game)) => (self.level.limits(mode), game),
            Err(error) => {
                self.complain(&error)?;
                return self.output.send_closing(&Message::new("done"), LONGEST_WAIT);
            }
        };
        // Half the overhead leaves room for the client's own delay. A low clock can spare less.
        let overhead = self.engine.params().move_overhead;
        let on_clock = limits.clock.map(|clock| (overhead / 2).min(clock.left / 100));
        let patience = on_clock.unwrap_or(LONGEST_WAIT).min(LONGEST_WAIT);
        let search = self.engine.start_with_any_net(&game, limits);
        loop {
            let marks = self.inbox.marks();
            if marks.hit {
                search.ponder_hit();
            }
            let awaits_input = limits.is_endless() || limits.mode == Mode::Ponder && !marks.hit;
            if marks.stopped || awaits_input && self.inbox.input().is_none() {
                search.stop();
            }
            match self.listen(&search.events)? {
                Wake::News(Event::Info(info)) => {
                    self.output.send(&reply::info(&info, self.notation()))?
                }
                Wake::News(Event::Done(answer)) => {
                    return self
                        .output
                        .send_closing(&reply::done(&answer, self.notation()), patience);
                }
                Wake::Input | Wake::Tick => {}
            }
        }
    }

    fn perft(&mut self, depth: u32) -> io::Result<()> {
        let (start, count) = match self.game().cloned() {
            Ok(game) => (Instant::now(), self.engine.start_perft(&game, depth)),
            Err(error) => return self.complain(&error),
        };
        let nodes = loop {
            match self.listen(&count)? {
                Wake::News(nodes) => break nodes,
                // Half a count is worth nothing, so one that is nearly done may finish.
                _ if start.elapsed() < TICK => {}
                _ => self.engine.signals().stop.store(self.inbox.marks().stopped, Relaxed),
            }
        };
        let Some(nodes) = nodes else {
            return self.complain(&Error::new(format!("perft of depth {depth} was stopped")));
        };
        let time = format!("{:.3}", start.elapsed().as_secs_f64());
        self.output.send(
            &Message::new("perft").with("depth", depth).with("nodes", nodes).with("time", time),
        )
    }
}
