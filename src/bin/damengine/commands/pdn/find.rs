//! `damengine pdn find`.

use std::io::Write;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use damengine::pdn::{Conditions, Finder, LazyRecord, Record, Winner};
use damengine::{Color, Variant};

use super::report::{GameJson, Problems};
use crate::commands::collection::Collection;
use crate::input::FileSummary;
use crate::output::warn;

/// Print the games that meet every condition, by their tags or their positions
#[derive(clap::Args)]
#[command(after_help = "Names and tags are compared by whole words, in any case and with any \
    accents.\nTry: damengine pdn find games.pdn --black 'ton sijbrands' | damengine puzzles -")]
pub(in crate::commands) struct Find {
    /// A player's name holds these words, in any order; give it twice for the games between two
    #[arg(long, value_name = "NAME")]
    player: Vec<String>,
    /// White's name holds these words
    #[arg(long, value_name = "NAME")]
    white: Option<String>,
    /// Black's name holds these words
    #[arg(long, value_name = "NAME")]
    black: Option<String>,
    /// The result says that this side has won; none is a draw
    #[arg(long, value_name = "SIDE", ignore_case = true)]
    winner: Option<Side>,
    /// The date is in these years, as in 1990, 1990-2005, 1990- or -2005
    #[arg(long, value_name = "YEARS", allow_hyphen_values = true)]
    year: Option<String>,
    /// That tag holds this text, as in Event=Olympiad; may be repeated
    #[arg(long, value_name = "NAME=TEXT", value_parser = tag_and_text)]
    tag: Vec<(String, String)>,
    /// The game passes through this position
    #[arg(long)]
    fen: Option<String>,
    /// It passes through the position after these moves, in any order
    #[arg(long, value_name = "MOVES")]
    moves: Option<String>,
    /// At some time these squares hold White's and Black's pieces, or are empty, as in W27,28,K32:B19,23:E22,29
    #[arg(long, value_name = "SQUARES")]
    pattern: Option<String>,
    /// At some time White and Black have so many men and kings, as in 3+1:2+1
    #[arg(long, value_name = "COUNTS")]
    material: Option<String>,
    /// The position, pattern and material may also hold with the board turned and the colours swapped
    #[arg(long, alias = "either-colour")]
    either_color: bool,
    /// They have to hold at the same time
    #[arg(long)]
    together: bool,
    /// Print only the number of games
    #[arg(long)]
    count: bool,
    /// Print one JSON object for each game, one a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    games: Collection,
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    White,
    Black,
    #[value(alias = "draw")]
    None,
}

fn tag_and_text(text: &str) -> Result<(String, String)> {
    let pair = text.split_once('=').filter(|(name, _)| !name.trim().is_empty());
    pair.map(|(name, text)| (name.into(), text.into())).context("it looks like Event=Olympiad")
}

/// What a game has turned out to be.
enum Finding {
    Counted,
    Pdn(String),
    Json(GameJson),
    /// It matches, but cannot be written. Its error says why.
    Unreadable,
    Missed,
    /// The conditions mean nothing in its variant.
    Misfit(Variant),
}

impl Find {
    fn conditions(&self) -> Conditions {
        let mut all = Conditions::default();
        (all.players, all.tags) = (self.player.clone(), self.tag.clone());
        (all.white, all.black) = (self.white.clone(), self.black.clone());
        (all.year, all.fen, all.moves) = (self.year.clone(), self.fen.clone(), self.moves.clone());
        (all.pattern, all.material) = (self.pattern.clone(), self.material.clone());
        (all.either_color, all.together) = (self.either_color, self.together);
        all.winner = self.winner.map(|side| match side {
            Side::White => Winner::Side(Color::White),
            Side::Black => Winner::Side(Color::Black),
            Side::None => Winner::Draw,
        });
        all
    }

    pub(super) fn run(self, out: &mut impl Write) -> Result<()> {
        let finder = Arc::new(Finder::new(&self.conditions(), self.games.rules.variant()?)?);
        let (mut summaries, mut found, mut misfits, mut first_misfit) = (Vec::new(), 0, 0, None);
        for file in &self.games.files {
            let (finder, count, json) = (Arc::clone(&finder), self.count, self.json);
            let search = move |game: &mut LazyRecord| {
                let finding = examine(&finder, game, count, json);
                (finding, game.replayed().map(Problems::error_of).unwrap_or_default())
            };
            let summary = self.games.read(file, search, |number, (finding, error)| {
                found += u64::from(!matches!(finding, Finding::Missed | Finding::Misfit(_)));
                match finding {
                    Finding::Pdn(text) => out.write_all(text.as_bytes())?,
                    Finding::Json(object) => object.print(out, file, number)?,
                    Finding::Misfit(variant) => {
                        (misfits, first_misfit) = (misfits + 1, first_misfit.or(Some(variant)));
                    }
                    Finding::Counted | Finding::Unreadable | Finding::Missed => {}
                }
                error.warn(file, number)
            })?;
            summary.warn_of_guesses();
            summaries.push(summary);
        }
        let games: u64 = summaries.iter().map(|summary| summary.games).sum();
        if let Some(variant) = first_misfit.filter(|_| misfits == games) {
            bail!("the games are {variant}: {}", finder.misfit(variant).expect("it is a misfit"));
        }
        if self.count {
            writeln!(out, "{found}")?;
        } else if found == 0 && games > 0 && !self.json {
            warn(format_args!("none of the {games} games meets the conditions"));
        }
        FileSummary::verdict(&summaries)
    }
}

fn examine(finder: &Finder, game: &mut LazyRecord, count: bool, json: bool) -> Finding {
    if let Some(variant) = game.variant().filter(|&variant| finder.misfit(variant).is_some()) {
        return Finding::Misfit(variant);
    }
    match finder.find(game) {
        None => Finding::Missed,
        Some(_) if count => Finding::Counted,
        Some(ply) if json => Finding::Json(GameJson::of(game.record(), Some(ply))),
        Some(_) => written(game.record()).map_or(Finding::Unreadable, Finding::Pdn),
    }
}

/// A variant is guessed from a whole file, and the few games that are found may fit another too. So
/// they name it for the next reader, unless it is the one that every reader tries first.
fn written(game: &Record) -> Result<String, damengine::Error> {
    if !game.is_guess() || game.variant() == Some(Variant::NORMAL) {
        return game.to_pdn(None);
    }
    let mut named = game.clone();
    named.accept_guess();
    named.to_pdn(None)
}
