//! The engine's side of one DamExchange connection.

use std::time::{Duration, Instant};

use crossbeam_channel::{at, never, select_biased};

use super::bout::{Bout, Finished};
use super::message::{Acceptance, Claim, Message, Request, TakeBackAnswer, VERSION};
use super::{Link, NAME};
use crate::board::Color;
use crate::engine::{Engine, Event, Search};
use crate::error::{Error, Result, quote, refuse};
use crate::rules::{Move, Position};
use crate::search::{Limits, Mode};

/// pydraughts loses a move that arrives in one read with our answer to its request.
const GAP_AFTER_ANSWER: Duration = Duration::from_millis(120);

/// The games that an initiator asks for.
pub(crate) struct Challenge {
    pub(crate) games: u32,
    /// Ours in the first game. It alternates.
    pub(crate) color: Color,
    pub(crate) time: Duration,
    pub(crate) moves: u32,
    pub(crate) start: Position,
}

pub(crate) struct Plan {
    /// `None` for the follower.
    pub(crate) challenge: Option<Challenge>,
    /// Unless endless, these replace the game's clock.
    pub(crate) limits: Limits,
    /// Sent as soon as the link is up.
    pub(crate) chat: Vec<String>,
    /// How long an answer that is due may take.
    pub(crate) timeout: Duration,
}

pub(crate) enum News {
    Chat(String),
    /// The peer did something wrong. It has been told so by chat, and the session goes on.
    Mistake(Error),
    Game(Box<Finished>),
}

/// Plays until either side wants no more games. Returns whether the peer said anything at all.
pub(crate) fn serve(
    link: &Link,
    engine: &mut Engine,
    plan: &Plan,
    tell: &mut dyn FnMut(News) -> Result<()>,
) -> Result<bool> {
    let mut session = Session {
        link,
        engine,
        plan,
        tell,
        state: State::Idle,
        search: None,
        games: 0,
        has_heard: false,
        quiet_until: Instant::now(),
    };
    let outcome = session.run();
    // A game that was cut off is still worth keeping.
    session.leave_game(None, State::Over)?;
    outcome.map(|()| session.has_heard)
}

enum State {
    Idle,
    /// We have asked for this game, at this time.
    Asked(Request, Instant),
    Playing(Box<Bout>),
    /// We have ended a game, at this time, and wait for the peer to confirm it.
    Ending(Instant),
    Over,
}

struct Session<'a> {
    link: &'a Link,
    engine: &'a mut Engine,
    plan: &'a Plan,
    tell: &'a mut dyn FnMut(News) -> Result<()>,
    state: State,
    search: Option<Search>,
    games: u32,
    has_heard: bool,
    /// No move is sent before this time.
    quiet_until: Instant,
}

impl Session<'_> {
    fn run(&mut self) -> Result<()> {
        self.plan.chat.iter().try_for_each(|text| self.send(&Message::Chat(text.clone())))?;
        self.next_game()?;
        while !matches!(self.state, State::Over) {
            let events = self.search.as_ref().map_or_else(never, |search| search.events.clone());
            let (due, silence) = self.due().unzip();
            let deadline = due.map_or_else(never, |due| at(due + self.plan.timeout));
            select_biased! {
                recv(events) -> event => {
                    if let Ok(Event::Done(answer)) = event {
                        self.search = None;
                        answer.best.map_or(Ok(()), |best| self.play_ours(best))?;
                    }
                }
                recv(self.link.incoming) -> frame => match frame {
                    Ok((_, bytes)) => self.hear(&bytes)?,
                    Err(_) => self.lose_peer("the peer closed the connection")?,
                },
                recv(deadline) -> _ => self.lose_peer(silence.unwrap_or_default())?,
            }
        }
        Ok(())
    }

    /// Since when the peer owes a message, and what to say if none comes. A follower waits for moves
    /// without end, since a person may be making them.
    fn due(&self) -> Option<(Instant, &'static str)> {
        match &self.state {
            State::Asked(_, since) => Some((*since, "the peer did not answer the request")),
            State::Ending(since) => Some((*since, "the peer did not confirm the end of a game")),
            State::Playing(bout) if self.plan.challenge.is_some() => {
                Some((bout.overdue_at()?, "the peer fell silent"))
            }
            _ => None,
        }
    }

    fn send(&self, message: &Message) -> Result<()> {
        self.link
            .send(message)
            .map_err(|error| Error::new(format!("the connection was lost: {error}")))
    }

    fn has_played_all(&self) -> bool {
        self.plan.challenge.as_ref().is_some_and(|challenge| self.games >= challenge.games)
    }

    /// Losing the peer is an error only while something is still owed.
    fn lose_peer(&mut self, how: &str) -> Result<()> {
        match self.state {
            State::Playing(_) => refuse!("{how} in the middle of a game"),
            _ if self.plan.challenge.is_some() && !self.has_played_all() => {
                refuse!("{how} after {} games", self.games)
            }
            _ => self.state = State::Over,
        }
        Ok(())
    }

    fn hear(&mut self, bytes: &[u8]) -> Result<()> {
        log::debug!("< {}", bytes.escape_ascii());
        self.has_heard = true;
        let message = match Message::parse(bytes, self.link.notation) {
            Ok(message) => message,
            Err(error) if bytes.starts_with(b"R") => {
                return self.decline(Acceptance::NotThisGame, error);
            }
            Err(error) => return self.complain(error),
        };
        let notation = self.link.notation;
        match (message, &mut self.state) {
            (Message::Chat(text), _) => (self.tell)(News::Chat(text)),
            (Message::Request(request), _) => self.consider(&request),
            (Message::Answer { name, code: Acceptance::Accepted }, State::Asked(request, _)) => {
                let bout = Bout::new(notation.variant, request, name, !request.follower);
                self.begin(bout)
            }
            (Message::Answer { name, code }, State::Asked(..)) => {
                refuse!("{} refused the game, with code {}", quote(&name), code as u8)
            }
            (Message::Move { played, .. }, State::Playing(bout)) if !bout.is_our_turn() => {
                match bout.play(played, notation) {
                    Ok(()) => self.take_turn(),
                    Err(error) => self.complain(error),
                }
            }
            (Message::TakeBack { number, turn }, State::Playing(bout)) => {
                if !bout.take_back(number, turn) {
                    return self.send(&Message::TakeBackAnswer(TakeBackAnswer::Refused));
                }
                self.send(&Message::TakeBackAnswer(TakeBackAnswer::Accepted))?;
                self.take_turn()
            }
            (Message::TakeBack { .. }, _) => {
                self.send(&Message::TakeBackAnswer(TakeBackAnswer::Refused))
            }
            (Message::End { claim, is_last }, _) => self.hear_end(claim, is_last),
            (unexpected, _) => {
                let text = quote(&unexpected.write(notation));
                self.complain(Error::new(format!("the message {text} is out of turn")))
            }
        }
    }

    fn complain(&mut self, error: Error) -> Result<()> {
        let chat = Message::Chat(format!("error: {error}"));
        (self.tell)(News::Mistake(error))?;
        self.send(&chat)
    }

    fn decline(&mut self, code: Acceptance, why: Error) -> Result<()> {
        self.send(&Message::Answer { name: NAME.into(), code })?;
        self.complain(why)
    }

    fn consider(&mut self, request: &Request) -> Result<()> {
        if self.plan.challenge.is_some() {
            return self.decline(Acceptance::NoGames, Error::new("both sides act as initiator"));
        }
        if matches!(self.state, State::Playing(_)) {
            return self.decline(
                Acceptance::NotThisGame,
                Error::new("a game was requested during a game"),
            );
        }
        if request.version != VERSION {
            let why = Error::new(format!(
                "version {} was requested, and ours is {VERSION}",
                request.version
            ));
            return self.decline(Acceptance::WrongVersion, why);
        }
        self.send(&Message::Answer { name: NAME.into(), code: Acceptance::Accepted })?;
        if request.name != NAME {
            self.quiet_until = Instant::now() + GAP_AFTER_ANSWER;
        }
        self.begin(Bout::new(
            self.link.notation.variant,
            request,
            request.name.clone(),
            request.follower,
        ))
    }

    fn begin(&mut self, bout: Bout) -> Result<()> {
        self.state = State::Playing(Box::new(bout));
        self.engine.new_game();
        self.take_turn()
    }

    /// Starts whatever the position calls for: a search, pondering, or the end of the game.
    fn take_turn(&mut self) -> Result<()> {
        self.search = None;
        let State::Playing(bout) = &self.state else { return Ok(()) };
        let limits = if !bout.is_our_turn() {
            // Studying the opponent's choice fills the table for all its moves.
            self.engine.params().ponders.then(|| Limits::new().mode(Mode::Analyze))
        } else if let Some(claim) = bout.claim(self.plan.challenge.is_some()) {
            self.leave_game(None, State::Ending(Instant::now()))?;
            return self.send_in_turn(&Message::End { claim, is_last: self.has_played_all() });
        } else {
            Some(if self.plan.limits.is_endless() { bout.limits() } else { self.plan.limits })
        };
        self.search = limits.map(|limits| self.engine.start(&bout.game, limits)).transpose()?;
        Ok(())
    }

    fn play_ours(&mut self, best: Move) -> Result<()> {
        let State::Playing(bout) = &mut self.state else { return Ok(()) };
        if !bout.is_our_turn() {
            return Ok(());
        }
        let seconds = bout.turn_began.elapsed().as_secs() as u32;
        bout.play(best, self.link.notation)?;
        self.send_in_turn(&Message::Move { seconds, played: best })?;
        self.take_turn()
    }

    fn send_in_turn(&self, message: &Message) -> Result<()> {
        std::thread::sleep(self.quiet_until.saturating_duration_since(Instant::now()));
        self.send(message)
    }

    fn hear_end(&mut self, claim: Claim, is_last: bool) -> Result<()> {
        let is_confirmation = matches!(self.state, State::Ending(_));
        let was_playing = matches!(self.state, State::Playing(_));
        if !is_confirmation && !was_playing && !is_last {
            return Ok(());
        }
        self.leave_game(Some(claim), State::Idle)?;
        let is_last = is_last || self.has_played_all();
        if !is_confirmation {
            // A peer that wants no more games may have gone already.
            let confirmed = self.send(&Message::End { claim: Claim::None, is_last });
            confirmed.or_else(|error| if is_last { Ok(()) } else { Err(error) })?;
        }
        if is_last {
            self.state = State::Over;
            return Ok(());
        }
        self.next_game()
    }

    fn leave_game(&mut self, their_claim: Option<Claim>, next: State) -> Result<()> {
        self.search = None;
        let State::Playing(bout) = std::mem::replace(&mut self.state, next) else { return Ok(()) };
        self.games += 1;
        (self.tell)(News::Game(Box::new(bout.finish(their_claim))))
    }

    /// The initiator asks for it, and the follower waits to be asked.
    fn next_game(&mut self) -> Result<()> {
        let Some(Challenge { color, time, moves, start, .. }) = self.plan.challenge else {
            return Ok(());
        };
        let follower = if self.games.is_multiple_of(2) { !color } else { color };
        let request = Request { version: VERSION, name: NAME.into(), follower, time, moves, start };
        self.send(&Message::Request(request.clone()))?;
        self.state = State::Asked(request, Instant::now());
        Ok(())
    }
}
