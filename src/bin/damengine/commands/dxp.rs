//! `damengine dxp`.

use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::{ArgGroup, value_parser};
use damengine::pdn::Record;
use damengine::{Color, Engine, Game, Notation, Options};
use serde_json::{Value, json};

use super::options::{Effort, Presets, seconds, warn_of_files};
use crate::output::{print, print_json, warn};
use damengine::files::appender::Appender;
use damengine::protocol::dxp::{self, Agenda, Challenge, Finished, Link, News};

const LOOPBACK: &str = "127.0.0.1";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Play another program over DamExchange
#[derive(clap::Args)]
#[command(group(ArgGroup::new("link").required(true).args(["connect", "listen"])))]
pub(super) struct Dxp {
    /// Connect to a program that listens; HOST is 127.0.0.1 unless named
    #[arg(long, value_name = "[HOST:]PORT")]
    connect: Option<String>,
    /// Wait for a program to connect; HOST is 127.0.0.1 unless named
    #[arg(long, value_name = "[HOST:]PORT")]
    listen: Option<String>,
    /// Wait for the next program when one has left
    #[arg(long, conflicts_with_all = ["connect", "json"])]
    keep_listening: bool,
    /// Ask for the games, and do not wait to be asked
    #[arg(long)]
    initiator: bool,
    /// How many games to ask for
    #[arg(long, value_name = "N", default_value_t = 1, requires = "initiator", value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// The minutes for each side; 0 means a tenth of a second a move
    #[arg(long, value_name = "NUMBER", default_value_t = 1.0, requires = "initiator")]
    minutes: f64,
    /// The moves after which a game ends; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = 0, requires = "initiator", value_parser = value_parser!(u32).range(0..=999))]
    moves: u32,
    /// Our colour in the first game; it alternates
    #[arg(long, default_value = "white", requires = "initiator", value_parser = ["white", "black"])]
    color: String,
    /// The position to start each game from
    #[arg(long, requires = "initiator")]
    fen: Option<String>,
    /// How long the other program may stay silent when an answer is due, or past the game's time
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    /// A chat message to send when the link is up; may be repeated
    #[arg(long, value_name = "TEXT")]
    chat: Vec<String>,
    /// Save the games in this file
    #[arg(long, value_name = "FILE")]
    pdn: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "pdn")]
    overwrite: bool,
    /// Print one JSON object at the end
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "For each move, whatever the clock says")]
    effort: Effort,
    #[command(flatten)]
    presets: Presets,
}

impl Dxp {
    pub(super) fn run(self) -> Result<()> {
        let options = self.presets.for_playing()?;
        let notation = Notation::new(options.variant, options.numbering);
        dxp::check_variant(options.variant)?;
        warn_of_files(&options);
        let agenda = self.agenda(&options)?;
        options.tablebase.warm_up(options.variant);
        let mut engine = Engine::with_options(options)?;
        engine.warm_up()?;
        let pdn =
            self.pdn.as_deref().map(|path| Appender::create(path, self.overwrite)).transpose()?;
        let listener = self.listen.as_deref().map(|address| self.bind(address)).transpose()?;
        let mut log = Log { is_json: self.json, pdn, games: Vec::new(), chat: Vec::new() };
        let outcome = loop {
            let stream = match (&listener, &self.connect) {
                (Some(listener), _) => listener.accept().context("cannot accept a connection")?.0,
                (_, address) => connect(address.as_deref().expect("clap asks for one of the two"))?,
            };
            let link = Link::new(stream, notation).context("the connection was lost")?;
            match dxp::serve(&link, &mut engine, &agenda, &mut |news| log.note(news)) {
                Err(error) if self.keep_listening => warn(error),
                Ok(_) if self.keep_listening => {}
                // Something only looked whether the port is open.
                Ok(false) if listener.is_some() => {}
                Ok(false) => {
                    break Err(anyhow!("the peer closed the connection without a word"));
                }
                outcome => break outcome,
            }
        };
        if self.json {
            print_json(json!({ "games": log.games, "chat": log.chat }))?;
        }
        outcome.map(drop)
    }

    fn agenda(&self, options: &Options) -> Result<Agenda> {
        ensure!(
            self.minutes == 0.0 || (0.1..=999.0).contains(&self.minutes),
            "--minutes must be 0, or from 0.1 to 999"
        );
        let start =
            self.fen.as_ref().map(|fen| Game::from_fen(options.variant, fen)).transpose()?;
        let challenge = self.initiator.then(|| Challenge {
            games: self.games,
            color: if self.color == "white" { Color::White } else { Color::Black },
            time: Duration::from_secs((self.minutes * 60.0).round() as u64),
            moves: self.moves,
            start: *start.unwrap_or(Game::new(options.variant)).position(),
        });
        Ok(Agenda {
            challenge,
            limits: self.effort.limits(),
            ponders: options.ponder,
            chat: self.chat.clone(),
            timeout: self.timeout,
        })
    }

    fn bind(&self, address: &str) -> Result<TcpListener> {
        let address = with_host(address);
        let listener =
            TcpListener::bind(&address).with_context(|| format!("cannot listen on {address}"))?;
        if !self.json {
            print(format_args!("listening on {}", listener.local_addr()?))?;
        }
        Ok(listener)
    }
}

fn with_host(address: &str) -> String {
    match address.strip_prefix(':').unwrap_or(address) {
        port if !port.contains(':') => format!("{LOOPBACK}:{port}"),
        _ => address.into(),
    }
}

fn connect(address: &str) -> Result<TcpStream> {
    let address = with_host(address);
    let attempt = || {
        let mut outcome = Err(std::io::ErrorKind::AddrNotAvailable.into());
        for candidate in address.to_socket_addrs()? {
            outcome = outcome.or_else(|_| TcpStream::connect_timeout(&candidate, CONNECT_TIMEOUT));
        }
        outcome
    };
    attempt().with_context(|| format!("cannot connect to {address}"))
}

struct Log {
    is_json: bool,
    pdn: Option<Appender>,
    games: Vec<Value>,
    chat: Vec<String>,
}

impl Log {
    /// The games matter more than their log, so a closed stdout does not end them.
    fn note(&mut self, news: News) -> Result<()> {
        /// A peer that chats without end must not fill the memory.
        const MAX_CHAT: usize = 10_000;
        match news {
            News::Mistake(error) => warn(error),
            News::Chat(text) if !self.is_json => drop(print(format_args!("chat: {text}"))),
            News::Chat(text) => self.chat.extend((self.chat.len() < MAX_CHAT).then_some(text)),
            News::Game(game) => self.note_game(&game)?,
        }
        Ok(())
    }

    fn note_game(&mut self, finished: &Finished) -> Result<()> {
        let Finished { opponent, our_color, game, result, termination } = finished;
        let outcome = match result {
            None => "unfinished",
            Some(None) => "draw",
            Some(winner) if *winner == Some(*our_color) => "win",
            Some(_) => "loss",
        };
        let plies = game.history().len();
        self.games.push(json!({ "opponent": opponent, "color": our_color.to_string(), "result": outcome, "plies": plies }));
        if !self.is_json {
            let number = self.games.len();
            let _ = print(format_args!(
                "game {number}: {outcome} as {our_color} against {opponent}, {plies} plies"
            ));
        }
        let Some(pdn) = &mut self.pdn else { return Ok(()) };
        let name = |color| if color == *our_color { dxp::NAME } else { opponent };
        let mut record =
            Record::new("DamExchange game", [name(Color::White), name(Color::Black)], game);
        termination.iter().for_each(|why| record.set_tag("Termination", why));
        result.iter().for_each(|&winner| record.set_winner(winner));
        pdn.append_record(&record)
    }
}
