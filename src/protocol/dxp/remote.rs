//! The initiator's side of DamExchange. The engine connects to the referee, on loopback only.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use crate::{Color, Game, Notation};
use anyhow::{Result, anyhow};

use super::process::Process;
use super::watch::{Heard, Watch};
use super::{Conditions, Fault, Player, Reply};
use crate::arena::clock::{Clock, Limit};
use crate::arena::spec::{EngineSpec, PORT};
use crate::protocol::dxp::message::{
    Acceptance, Claim, GameRequest, Message, SentMove, TakeBackAnswer, VERSION,
};
use crate::protocol::dxp::{Link, NAME};
use crate::values::quote;

/// The protocol has no time for one move, so the game's time is that of this many.
const MOVES_IN_A_GAME: u32 = 75;
/// The shortest time that can be announced. Moby Dam never answers a request for none.
const SHORTEST_TIME: Duration = Duration::from_secs(6);

pub(super) struct DxpPlayer<'a> {
    link: Link,
    process: Process,
    limit: Limit,
    conditions: Conditions<'a>,
    /// During a game: the engine's colour, and how many plies it knows of.
    game: Option<(Color, usize)>,
    wants_more_games: bool,
}

impl<'a> DxpPlayer<'a> {
    pub(super) fn launch(spec: &EngineSpec, conditions: Conditions<'a>) -> Result<Self, Fault> {
        let fatal = |error| Fault::Fatal(anyhow!("cannot listen on loopback: {error}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(fatal)?;
        listener.set_nonblocking(true).map_err(fatal)?;
        let port = listener.local_addr().map_err(fatal)?.port().to_string();

        let own = if spec.command.is_none() { own_arguments(spec, conditions) } else { Vec::new() };
        let arguments: Vec<_> =
            own.iter().chain(&spec.arguments).map(|text| text.replace(PORT, &port)).collect();
        let mut process = Process::spawn(spec, &arguments, false)?;
        for line in &spec.greetings {
            process.send(&format!("{}\n", line.replace(PORT, &port)), conditions)?;
        }
        let stream = accept(&listener, &mut process, conditions)?;
        let link = Link::new(stream, Notation::standard(conditions.variant))
            .map_err(|_| process.departure())?;
        Ok(Self {
            link,
            process,
            limit: spec.limit,
            conditions,
            game: None,
            wants_more_games: true,
        })
    }

    fn send(&mut self, message: &Message) -> Result<(), Fault> {
        self.link.send(message).map_err(|_| self.process.departure())
    }

    /// The next message that matters to the game.
    fn hear(&mut self, watch: &mut Watch) -> Result<Message, Fault> {
        loop {
            let bytes = match watch.next(&self.link.incoming)? {
                Heard::Closed => return Err(self.process.departure()),
                Heard::Frame(bytes) if !bytes.starts_with(b"C") => bytes,
                Heard::Frame(_) | Heard::TimeToStop => continue,
            };
            match Message::parse(&bytes, self.link.notation) {
                Ok(Message::TakeBack { .. }) => {
                    self.send(&Message::TakeBackAnswer(TakeBackAnswer::Unsupported))?
                }
                parsed => {
                    return parsed.map_err(|error| Fault::Forfeit(format!("sent a {error:#}")));
                }
            }
        }
    }

    /// An engine starts to think as it accepts, so the game is requested only when it is its turn.
    fn request_game(&mut self, game: &Game, clock: Option<&Clock>) -> Result<(), Fault> {
        let for_each_move = self.limit.move_time.unwrap_or_default();
        let time =
            clock.map_or(for_each_move * MOVES_IN_A_GAME, |clock| clock.left).max(SHORTEST_TIME);
        let (follower, start) = (game.turn(), *game.position());
        self.send(&Message::Request(GameRequest {
            version: VERSION,
            name: NAME.into(),
            follower,
            time,
            moves: clock.and_then(|clock| clock.moves_to_go).unwrap_or(0),
            start,
        }))?;
        match self.hear(&mut Watch::new(self.conditions, "answer"))? {
            Message::Answer { code: Acceptance::Accepted, .. } => {
                self.game = Some((follower, game.history().len()));
                Ok(())
            }
            other => Err(self.unexpected("did not accept the game", &other)),
        }
    }

    /// The engine has not heard of any move after its own last one, so it is our turn to it.
    fn send_end(&mut self, claim: Claim) -> Result<(), Fault> {
        self.game = None;
        self.send(&Message::End { claim, is_last: false })?;
        match self.hear(&mut Watch::new(self.conditions, "confirmation"))? {
            Message::End { is_last: false, .. } => Ok(()),
            other => Err(self.unexpected("wants no more games", &other)),
        }
    }

    fn unexpected(&self, what: &str, message: &Message) -> Fault {
        Fault::Forfeit(format!("{what}, but sent {}", quote(&message.write(self.link.notation))))
    }
}

impl Player for DxpPlayer<'_> {
    fn start_game(&mut self) -> Result<(), Fault> {
        Ok(())
    }

    fn choose(&mut self, game: &Game, clock: Option<&Clock>) -> Result<Reply, Fault> {
        // A request is for one period of the clock, so each later period is a game of its own.
        let starts_period =
            |clock: &Clock| clock.moves_to_go.is_some() && clock.moves_to_go == clock.control.moves;
        if self.game.is_some() && clock.is_some_and(starts_period) {
            self.send_end(Claim::None)?;
        }
        if self.game.is_none() {
            self.request_game(game, clock)?;
        }
        let mut watch = Watch::for_move(self.conditions, self.limit, clock);
        let known = self
            .game
            .replace((game.turn(), game.history().len() + 1))
            .map_or(0, |(_, plies)| plies);
        let notation = self.link.notation;
        for (_, played) in game.history().skip(known) {
            self.send(&Message::Move { seconds: 0, played: SentMove::of(played, notation) })?;
        }
        match self.hear(&mut watch)? {
            Message::Move { played, .. } => match played.in_game(game, notation) {
                Ok(played) => Ok(Reply { played, used: watch.used(), thought: None }),
                Err(_) => {
                    Err(Fault::Forfeit(format!("played the illegal move '{}'", played.text())))
                }
            },
            Message::End { claim, is_last } => {
                // It may have gone already, and that changes nothing.
                let confirmed = self.link.send(&Message::End { claim: Claim::None, is_last });
                (self.game, self.wants_more_games) = (None, confirmed.is_ok() && !is_last);
                Err(Fault::Ended(claim))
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

impl Drop for DxpPlayer<'_> {
    fn drop(&mut self) {
        if !self.wants_more_games {
            self.process.dismiss("");
        }
    }
}

/// This program takes on its command line what the protocol cannot carry.
fn own_arguments(spec: &EngineSpec, conditions: Conditions) -> Vec<String> {
    let Limit { depth, nodes, move_time, .. } = spec.limit;
    let mut arguments = vec![
        "dxp".into(),
        format!("--connect={PORT}"),
        format!("--variant={}", conditions.variant.name()),
    ];
    arguments.extend(
        conditions.variant.house_rules().iter().map(|(name, value)| format!("--{name}={value}")),
    );
    arguments.extend(depth.map(|depth| format!("--depth={depth}")));
    arguments.extend(nodes.map(|nodes| format!("--nodes={nodes}")));
    arguments.extend(move_time.map(|time| format!("--move-time={}", time.as_secs_f64())));
    arguments.extend(spec.options.iter().map(|(name, value)| format!("--{name}={value}")));
    arguments
}

fn accept(
    listener: &TcpListener,
    process: &mut Process,
    conditions: Conditions,
) -> Result<TcpStream, Fault> {
    let began = Instant::now();
    loop {
        match listener.accept() {
            Ok((stream, _)) => return Ok(stream),
            Err(error) if error.kind() != ErrorKind::WouldBlock || process.has_exited() => {
                return Err(process.departure());
            }
            Err(_) if began.elapsed() > conditions.timeout => {
                return Err(Fault::Forfeit("hung: timeout before it connected".into()));
            }
            Err(_) => conditions.pause(Duration::from_millis(2))?,
        }
    }
}
