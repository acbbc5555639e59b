//! The engine's side of one DamExchange connection.

use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow, bail};
use crossbeam_channel::RecvTimeoutError;

use super::game::{DxpGame, PlayedGame};
use super::message::{Acceptance, Claim, GameRequest, Message, SentMove, TakeBackAnswer, VERSION};
use super::{Link, NAME};
use crate::board::Color;
use crate::engine::{Engine, Event, Search};
use crate::error::quote;
use crate::rules::{Move, Position};
use crate::search::{Limits, Mode};

/// pydraughts loses a move that it reads together with our answer to its request, so we wait this
/// long after the answer.
const GAP_AFTER_ANSWER: Duration = Duration::from_millis(120);

/// How often we check for messages during a search.
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// The games that an initiator asks for.
pub struct Challenge {
    pub games: u32,
    /// Our colour in the first game. It alternates from game to game.
    pub color: Color,
    pub time: Duration,
    pub moves: u32,
    pub start: Position,
}

pub struct SessionSettings {
    /// The games to ask for, or `None` if we are the follower and wait to be asked.
    pub challenge: Option<Challenge>,
    /// Limits for each move, which replace the game's clock.
    pub limits: Option<Limits>,
    pub ponders: bool,
    /// Chat messages to send as soon as the connection is made.
    pub chat: Vec<String>,
    /// How long to wait for an answer or a confirmation.
    pub timeout: Duration,
}

pub enum SessionEvent {
    Chat(String),
    /// The peer did something wrong. It has been told so by chat, and the session goes on.
    PeerError(Error),
    Game(Box<PlayedGame>),
}

/// Plays until either side wants no more games. Returns whether the peer said anything at all.
pub fn serve(
    link: &Link,
    engine: &mut Engine,
    settings: &SessionSettings,
    notify: &mut dyn FnMut(SessionEvent) -> Result<()>,
) -> Result<bool> {
    let mut session = DxpSession {
        link,
        engine,
        settings,
        notify,
        phase: Phase::Idle,
        search: None,
        games: 0,
        has_received: false,
        quiet_until: Instant::now(),
    };
    let outcome = session.run();
    // A game that was cut off is still worth keeping.
    session.leave_game(None, Phase::Over)?;
    outcome.map(|()| session.has_received)
}

enum Phase {
    Idle,
    /// We have asked for this game, at this time.
    Requested(GameRequest, Instant),
    Playing(Box<DxpGame>),
    /// We have ended a game, at this time, and wait for the peer to confirm it.
    Ending(Instant),
    Over,
}

struct DxpSession<'a> {
    link: &'a Link,
    engine: &'a mut Engine,
    settings: &'a SessionSettings,
    notify: &'a mut dyn FnMut(SessionEvent) -> Result<()>,
    phase: Phase,
    search: Option<Search>,
    games: u32,
    has_received: bool,
    /// No move is sent before this time.
    quiet_until: Instant,
}

impl DxpSession<'_> {
    fn run(&mut self) -> Result<()> {
        self.settings.chat.iter().try_for_each(|text| self.send(&Message::Chat(text.clone())))?;
        self.next_game()?;
        while !matches!(self.phase, Phase::Over) {
            self.step()?;
        }
        Ok(())
    }

    /// Waits for our move or for a message, and acts on it.
    fn step(&mut self) -> Result<()> {
        let is_our_turn = matches!(&self.phase, Phase::Playing(current) if current.is_our_turn());
        let (due, silence) = self.due().unzip();
        let mut wait = due.map_or(Duration::MAX, |due| {
            (due + self.settings.timeout).saturating_duration_since(Instant::now())
        });
        if let Some(search) = self.search.as_ref().filter(|_| is_our_turn) {
            if let Some(Event::Done(answer)) = search.next_within(POLL_INTERVAL) {
                self.search = None;
                return answer.best.map_or(Ok(()), |best| self.play_ours(best));
            }
            wait = Duration::ZERO;
        }
        match self.link.incoming.recv_timeout(wait) {
            Ok((_, bytes)) => self.handle(&bytes),
            Err(RecvTimeoutError::Disconnected) => self.lose_peer("the peer closed the connection"),
            Err(RecvTimeoutError::Timeout) => silence.map_or(Ok(()), |how| self.lose_peer(how)),
        }
    }

    /// The time since which the peer has owed us a message, and the error to give if none comes. A
    /// follower waits for moves without a limit, since a person may be making them.
    fn due(&self) -> Option<(Instant, &'static str)> {
        match &self.phase {
            Phase::Requested(_, since) => Some((*since, "the peer did not answer the request")),
            Phase::Ending(since) => Some((*since, "the peer did not confirm the end of a game")),
            Phase::Playing(current) if self.settings.challenge.is_some() => {
                Some((current.overdue_at()?, "the peer fell silent"))
            }
            _ => None,
        }
    }

    fn send(&self, message: &Message) -> Result<()> {
        self.link.send(message).map_err(|error| anyhow!("the connection was lost: {error}"))
    }

    fn has_played_all(&self) -> bool {
        self.settings.challenge.as_ref().is_some_and(|challenge| self.games >= challenge.games)
    }

    /// Losing the peer is an error only during a game, or while we still want more games.
    fn lose_peer(&mut self, how: &str) -> Result<()> {
        match self.phase {
            Phase::Playing(_) => bail!("{how} in the middle of a game"),
            _ if self.settings.challenge.is_some() && !self.has_played_all() => {
                bail!("{how} after {} games", self.games)
            }
            _ => self.phase = Phase::Over,
        }
        Ok(())
    }

    fn handle(&mut self, bytes: &[u8]) -> Result<()> {
        log::debug!("< {}", bytes.escape_ascii());
        self.has_received = true;
        let message = match Message::parse(bytes, self.link.notation) {
            Ok(message) => message,
            Err(error) if bytes.starts_with(b"R") => {
                return self.decline(Acceptance::NotThisGame, error);
            }
            Err(error) => return self.report_error(error),
        };
        let notation = self.link.notation;
        match (message, &mut self.phase) {
            (Message::Chat(text), _) => (self.notify)(SessionEvent::Chat(text)),
            (Message::Request(request), _) => self.handle_request(&request),
            (
                Message::Answer { name, code: Acceptance::Accepted },
                Phase::Requested(request, _),
            ) => {
                let current = DxpGame::new(notation.variant(), request, name, !request.follower)?;
                self.begin(current)
            }
            (Message::Answer { name, code }, Phase::Requested(..)) => {
                bail!("{} refused the game, with code {}", quote(&name), code as u8)
            }
            (Message::Move { played, .. }, Phase::Playing(current)) if !current.is_our_turn() => {
                match played
                    .in_game(&current.game, notation)
                    .and_then(|played| current.play(played))
                {
                    Ok(()) => self.take_turn(),
                    Err(error) => self.report_error(error),
                }
            }
            (Message::TakeBack { number, turn }, Phase::Playing(current)) => {
                if !current.take_back(number, turn) {
                    return self.send(&Message::TakeBackAnswer(TakeBackAnswer::Refused));
                }
                self.send(&Message::TakeBackAnswer(TakeBackAnswer::Accepted))?;
                self.take_turn()
            }
            (Message::TakeBack { .. }, _) => {
                self.send(&Message::TakeBackAnswer(TakeBackAnswer::Refused))
            }
            (Message::End { claim, is_last }, _) => self.handle_end(claim, is_last),
            (unexpected, _) => {
                let text = quote(&unexpected.write(notation));
                self.report_error(anyhow!("the message {text} is out of turn"))
            }
        }
    }

    fn report_error(&mut self, error: Error) -> Result<()> {
        let chat = Message::Chat(format!("error: {error:#}"));
        (self.notify)(SessionEvent::PeerError(error))?;
        self.send(&chat)
    }

    fn decline(&mut self, code: Acceptance, why: Error) -> Result<()> {
        self.send(&Message::Answer { name: NAME.into(), code })?;
        self.report_error(why)
    }

    fn handle_request(&mut self, request: &GameRequest) -> Result<()> {
        if self.settings.challenge.is_some() {
            return self.decline(Acceptance::NoGames, anyhow!("both sides act as initiator"));
        }
        if matches!(self.phase, Phase::Playing(_)) {
            return self
                .decline(Acceptance::NotThisGame, anyhow!("a game was requested during a game"));
        }
        if request.version != VERSION {
            let why = anyhow!("version {} was requested, and ours is {VERSION}", request.version);
            return self.decline(Acceptance::WrongVersion, why);
        }
        self.send(&Message::Answer { name: NAME.into(), code: Acceptance::Accepted })?;
        if request.name != NAME {
            self.quiet_until = Instant::now() + GAP_AFTER_ANSWER;
        }
        self.begin(DxpGame::new(
            self.link.notation.variant(),
            request,
            request.name.clone(),
            request.follower,
        )?)
    }

    fn begin(&mut self, current: DxpGame) -> Result<()> {
        self.phase = Phase::Playing(Box::new(current));
        self.engine.new_game();
        self.take_turn()
    }

    /// Starts whatever the position calls for: a search, pondering, or the end of the game.
    fn take_turn(&mut self) -> Result<()> {
        self.search = None;
        let Phase::Playing(current) = &self.phase else { return Ok(()) };
        let limits = if !current.is_our_turn() {
            // Searching the opponent's position fills the hash table for all of its moves.
            self.settings.ponders.then(|| Limits::new().mode(Mode::Analyze))
        } else if let Some(claim) = current.claim(self.settings.challenge.is_some()) {
            self.leave_game(None, Phase::Ending(Instant::now()))?;
            return self.send_in_turn(&Message::End { claim, is_last: self.has_played_all() });
        } else {
            Some(self.settings.limits.unwrap_or_else(|| current.limits()))
        };
        self.search = limits.map(|limits| self.engine.start(&current.game, limits)).transpose()?;
        Ok(())
    }

    fn play_ours(&mut self, best: Move) -> Result<()> {
        let Phase::Playing(current) = &mut self.phase else { return Ok(()) };
        let seconds = current.turn_began.elapsed().as_secs() as u32;
        current.play(best)?;
        self.send_in_turn(&Message::Move {
            seconds,
            played: SentMove::of(best, self.link.notation),
        })?;
        self.take_turn()
    }

    fn send_in_turn(&self, message: &Message) -> Result<()> {
        std::thread::sleep(self.quiet_until.saturating_duration_since(Instant::now()));
        self.send(message)
    }

    fn handle_end(&mut self, claim: Claim, is_last: bool) -> Result<()> {
        let is_confirmation = matches!(self.phase, Phase::Ending(_));
        let was_playing = matches!(self.phase, Phase::Playing(_));
        if !is_confirmation && !was_playing && !is_last {
            return Ok(());
        }
        self.leave_game(Some(claim), Phase::Idle)?;
        let is_last = is_last || self.has_played_all();
        if !is_confirmation {
            // A peer that wants no more games may already have closed the connection.
            let confirmed = self.send(&Message::End { claim: Claim::None, is_last });
            confirmed.or_else(|error| if is_last { Ok(()) } else { Err(error) })?;
        }
        if is_last {
            self.phase = Phase::Over;
            return Ok(());
        }
        self.next_game()
    }

    fn leave_game(&mut self, their_claim: Option<Claim>, next: Phase) -> Result<()> {
        self.search = None;
        let Phase::Playing(current) = std::mem::replace(&mut self.phase, next) else {
            return Ok(());
        };
        self.games += 1;
        (self.notify)(SessionEvent::Game(Box::new(current.finish(their_claim))))
    }

    /// Requests the next game if we are the initiator. A follower waits to be asked.
    fn next_game(&mut self) -> Result<()> {
        let Some(Challenge { color, time, moves, start, .. }) = self.settings.challenge else {
            return Ok(());
        };
        let follower = if self.games.is_multiple_of(2) { !color } else { color };
        let request =
            GameRequest { version: VERSION, name: NAME.into(), follower, time, moves, start };
        self.send(&Message::Request(request.clone()))?;
        self.phase = Phase::Requested(request, Instant::now());
        Ok(())
    }
}
