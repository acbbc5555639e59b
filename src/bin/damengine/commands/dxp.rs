//! `damengine dxp`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::{ArgGroup, value_parser};
use damengine::files::appender::Appender;
use damengine::protocol::dxp::{self, Challenge, Link, PlayedGame, SessionEvent, SessionSettings};
use damengine::{Color, Engine, Game, Notation, Options};
use serde::Serialize;

use super::options::{Effort, Presets, seconds, warn_of_files};
use crate::output::{print, print_json, warn};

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
    /// Ask for the games, instead of waiting to be asked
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
        let settings = self.settings(&options)?;
        options.tablebase.warm_up(options.variant);
        let mut engine = Engine::with_options(options)?;
        engine.warm_up()?;
        let pdn =
            self.pdn.as_deref().map(|path| Appender::create(path, self.overwrite)).transpose()?;
        let listener = self.listen.as_deref().map(dxp::listen).transpose()?;
        if let Some(listener) = listener.as_ref().filter(|_| !self.json) {
            print(format_args!("listening on {}", listener.local_addr()?))?;
        }
        let mut log = Log { is_json: self.json, pdn, games: Vec::new(), chat: Vec::new() };
        let outcome = loop {
            let stream = match (&listener, &self.connect) {
                (Some(listener), _) => listener.accept().context("cannot accept a connection")?.0,
                (_, address) => {
                    dxp::connect(address.as_deref().expect("clap asks for one of the two"))?
                }
            };
            let link = Link::new(stream, notation).context("the connection was lost")?;
            match dxp::serve(&link, &mut engine, &settings, &mut |event| log.add(event)) {
                Err(error) if self.keep_listening => warn(error),
                Ok(_) if self.keep_listening => {}
                // A connection that sends nothing was only a check that the port is open.
                Ok(false) if listener.is_some() => {}
                Ok(false) => {
                    break Err(anyhow!("the peer closed the connection without a word"));
                }
                outcome => break outcome,
            }
        };
        if self.json {
            print_json(log)?;
        }
        outcome.map(drop)
    }

    fn settings(&self, options: &Options) -> Result<SessionSettings> {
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
        Ok(SessionSettings {
            challenge,
            limits: self.effort.limits(),
            ponders: options.ponder,
            chat: self.chat.clone(),
            timeout: self.timeout,
        })
    }
}

/// What has happened so far. `--json` prints it at the end.
#[derive(Serialize)]
struct Log {
    #[serde(skip)]
    is_json: bool,
    #[serde(skip)]
    pdn: Option<Appender>,
    games: Vec<GameSummary>,
    chat: Vec<String>,
}

#[derive(Serialize)]
struct GameSummary {
    opponent: String,
    color: String,
    result: &'static str,
    plies: usize,
}

impl Log {
    /// A failure to print is ignored, so that a closed stdout does not end the games.
    fn add(&mut self, event: SessionEvent) -> Result<()> {
        /// A peer that never stops chatting must not fill the memory.
        const MAX_CHAT: usize = 10_000;
        match event {
            SessionEvent::PeerError(error) => warn(error),
            SessionEvent::Chat(text) if !self.is_json => drop(print(format_args!("chat: {text}"))),
            SessionEvent::Chat(text) => {
                self.chat.extend((self.chat.len() < MAX_CHAT).then_some(text))
            }
            SessionEvent::Game(game) => self.add_game(&game)?,
        }
        Ok(())
    }

    fn add_game(&mut self, played: &PlayedGame) -> Result<()> {
        let (opponent, color) = (played.opponent.clone(), played.our_color.to_string());
        let (result, plies) = (played.result.name(), played.game.history().len());
        if !self.is_json {
            let number = self.games.len() + 1;
            let _ = print(format_args!(
                "game {number}: {result} as {color} against {opponent}, {plies} plies"
            ));
        }
        self.games.push(GameSummary { opponent, color, result, plies });
        self.pdn.as_mut().map_or(Ok(()), |pdn| pdn.append_record(&played.record()))
    }
}
