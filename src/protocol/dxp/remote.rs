//! Running another engine over DamExchange. We are the initiator, and the engine connects to us on
//! the loopback interface.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::message::{Acceptance, Claim, GameRequest, Message, SentMove, TakeBackAnswer, VERSION};
use super::{Link, NAME, check_variant};
use crate::board::Color;
use crate::error::quote;
use crate::notation::Notation;
use crate::protocol::remote::{
    Conditions, EngineError, Launch, MoveLimit, Process, Received, RemoteEngine, Reply, Watch,
};
use crate::rules::Game;

/// In an engine's arguments and first lines, this is replaced by the port on which we listen.
pub(crate) const PORT: &str = "{port}";

/// The protocol cannot announce a time for one move, so we announce the time for this many moves as
/// the time for the game.
const MOVES_IN_A_GAME: u32 = 75;
/// The shortest time that can be announced. Moby Dam never answers a request for zero minutes.
pub(crate) const MIN_TIME: Duration = Duration::from_secs(6);

pub(crate) struct DxpEngine<'a> {
    link: Link,
    process: Process,
    name: &'a str,
    conditions: Conditions<'a>,
    /// During a game, the engine's colour and the number of plies that it knows.
    game: Option<(Color, usize)>,
    wants_more_games: bool,
}

impl<'a> DxpEngine<'a> {
    /// Starts the engine and waits until it has connected.
    pub(crate) fn start(
        name: &'a str,
        launch: &Launch,
        conditions: Conditions<'a>,
    ) -> Result<Self, EngineError> {
        check_variant(conditions.variant).map_err(EngineError::Fatal)?;
        let fatal = |error| EngineError::Fatal(anyhow!("cannot listen on loopback: {error}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(fatal)?;
        listener.set_nonblocking(true).map_err(fatal)?;
        let port = listener.local_addr().map_err(fatal)?.port().to_string();

        let arguments = launch.arguments.iter().map(|text| text.replace(PORT, &port)).collect();
        let mut process = Process::spawn(&Launch { arguments, ..launch.clone() }, false)?;
        for line in &launch.first_lines {
            process.send(&format!("{}\n", line.replace(PORT, &port)), conditions)?;
        }
        let stream = accept(&listener, &mut process, conditions)?;
        let link = Link::new(stream, Notation::standard(conditions.variant))
            .map_err(|_| process.disconnected())?;
        Ok(Self { link, process, name, conditions, game: None, wants_more_games: true })
    }

    fn send(&mut self, message: &Message) -> Result<(), EngineError> {
        self.link.send(message).map_err(|_| self.process.disconnected())
    }

    /// Waits for the next message that is neither chat nor a request to take moves back.
    fn receive(&mut self, watch: &mut Watch) -> Result<Message, EngineError> {
        loop {
            let bytes = match watch.next(&self.link.incoming)? {
                Received::Closed => return Err(self.process.disconnected()),
                Received::Frame(bytes) if !bytes.starts_with(b"C") => bytes,
                Received::Frame(_) | Received::TimeToStop => continue,
            };
            match Message::parse(&bytes, self.link.notation) {
                Ok(Message::TakeBack { .. }) => {
                    self.send(&Message::TakeBackAnswer(TakeBackAnswer::Unsupported))?
                }
                parsed => {
                    return parsed
                        .map_err(|error| EngineError::Forfeit(format!("sent a {error:#}")));
                }
            }
        }
    }

    /// An engine starts to think as soon as it accepts a game, so we request the game only when it
    /// is the engine's turn.
    fn request_game(&mut self, game: &Game, limit: MoveLimit) -> Result<(), EngineError> {
        let (clock, for_each_move) = (limit.clock, limit.move_time.unwrap_or_default());
        let time = clock.map_or(for_each_move * MOVES_IN_A_GAME, |clock| clock.left).max(MIN_TIME);
        let (follower, start) = (game.turn(), *game.position());
        self.send(&Message::Request(GameRequest {
            version: VERSION,
            name: NAME.into(),
            follower,
            time,
            moves: clock.and_then(|clock| clock.moves_to_go).unwrap_or(0),
            start,
        }))?;
        match self.receive(&mut Watch::new(self.conditions, "answer"))? {
            Message::Answer { code: Acceptance::Accepted, .. } => {
                self.game = Some((follower, game.history().len()));
                Ok(())
            }
            other => Err(self.unexpected("did not accept the game", &other)),
        }
    }

    /// Ends the game and waits for the confirmation. A side may end a game only on its own turn.
    /// The engine has not been told of any move after its own last one, so it does take this to be
    /// our turn.
    fn send_end(&mut self, claim: Claim) -> Result<(), EngineError> {
        self.game = None;
        self.send(&Message::End { claim, is_last: false })?;
        match self.receive(&mut Watch::new(self.conditions, "confirmation"))? {
            Message::End { is_last: false, .. } => Ok(()),
            other => Err(self.unexpected("wants no more games", &other)),
        }
    }

    fn unexpected(&self, what: &str, message: &Message) -> EngineError {
        EngineError::Forfeit(format!(
            "{what}, but sent {}",
            quote(&message.write(self.link.notation))
        ))
    }
}

impl RemoteEngine for DxpEngine<'_> {
    fn choose(&mut self, game: &Game, limit: MoveLimit) -> Result<Reply, EngineError> {
        // A request is for one period of the clock, so each later period is a game of its own.
        if self.game.is_some() && limit.clock.is_some_and(|clock| clock.starts_period) {
            self.send_end(Claim::None)?;
        }
        if self.game.is_none() {
            self.request_game(game, limit)?;
        }
        let mut watch = Watch::for_move(self.conditions, limit);
        let known = self
            .game
            .replace((game.turn(), game.history().len() + 1))
            .map_or(0, |(_, plies)| plies);
        let notation = self.link.notation;
        for (_, played) in game.history().skip(known) {
            self.send(&Message::Move { seconds: 0, played: SentMove::of(played, notation) })?;
        }
        match self.receive(&mut watch)? {
            Message::Move { played, .. } => match played.in_game(game, notation) {
                Ok(played) => Ok(Reply { played, time_used: watch.used(), score_and_depth: None }),
                Err(_) => Err(EngineError::Forfeit(format!(
                    "played the illegal move '{}'",
                    played.text()
                ))),
            },
            Message::End { claim, is_last } => {
                // The engine may already have closed the connection, which does not change the
                // result.
                let confirmed = self.link.send(&Message::End { claim: Claim::None, is_last });
                (self.game, self.wants_more_games) = (None, confirmed.is_ok() && !is_last);
                let (winner, termination) = claim.adjudicate(game, game.turn(), self.name);
                Err(EngineError::EndedGame { winner, termination })
            }
            other => Err(self.unexpected("gave no legal move", &other)),
        }
    }

    fn end_game(&mut self, winner: Option<Color>) -> bool {
        let Some((color, _)) = self.game else { return self.wants_more_games };
        let claim = winner
            .map_or(Claim::Draw, |winner| if winner == color { Claim::Loss } else { Claim::Win });
        self.send_end(claim).is_ok()
    }
}

impl Drop for DxpEngine<'_> {
    fn drop(&mut self) {
        if !self.wants_more_games {
            self.process.ask_to_quit("");
        }
    }
}

fn accept(
    listener: &TcpListener,
    process: &mut Process,
    conditions: Conditions,
) -> Result<TcpStream, EngineError> {
    let began = Instant::now();
    loop {
        match listener.accept() {
            Ok((stream, _)) => return Ok(stream),
            Err(error) if error.kind() != ErrorKind::WouldBlock || process.has_exited() => {
                return Err(process.disconnected());
            }
            Err(_) if began.elapsed() > conditions.timeout => {
                return Err(EngineError::Forfeit("hung: timeout before it connected".into()));
            }
            Err(_) => conditions.pause(Duration::from_millis(2))?,
        }
    }
}
