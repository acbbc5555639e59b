//! Finding the positions of games in which only one move wins.

use std::collections::HashSet;

use rayon::prelude::*;
use serde::Serialize;

use super::analyst::Analyst;
use super::line::{Continuation, Line, until_quiet};
use super::wording::{as_men, as_name, player_name};
use crate::board::Color;
use crate::error::Result;
use crate::eval::Score;
use crate::notation::Notation;
use crate::pdn::{Ply, Record, Words};
use crate::rules::{Game, Position, Variant};

/// Every position first gets a search of this size. Only the promising ones get the full limits.
const SCREENING_NODES: u64 = 30_000;
/// The solution needs at least this chance of a win.
const MIN_SOLUTION_CHANCE: f64 = 0.85;
/// No other move may have a greater chance than this.
const MAX_OTHER_CHANCE: f64 = 0.35;
/// A win within this many plies is shown to its end.
const MAX_FULL_PLIES: u32 = 21;
/// Any other solution is shown this far, and on to the end of its captures.
const SHOWN_PLIES: usize = 3;

/// A position from a game in which only one move wins.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Puzzle {
    /// The position.
    pub fen: String,
    /// The game that it is from.
    #[serde(serialize_with = "as_name")]
    pub variant: Variant,
    /// The solution.
    pub moves: Continuation,
    /// Its score for the side to move. It serializes in men.
    #[serde(serialize_with = "as_men")]
    pub score: Score,
    /// White's name, if the tags give it.
    pub white: Option<String>,
    /// Black's.
    pub black: Option<String>,
    /// The move that was played in the game.
    pub played: String,
    /// Whether that was not the solution.
    #[serde(rename = "missed")]
    pub was_missed: bool,
    /// The puzzle as a game, with the solution as its moves.
    #[serde(skip)]
    pub record: Record,
}

/// Finds the puzzles of one game after another, and gives no position twice.
#[non_exhaustive]
pub struct PuzzleFinder<'a> {
    /// Looks only at the turns of players whose name contains this text in any case, or holds its
    /// words as [`Conditions::players`](crate::pdn::Conditions::players) asks.
    pub player: Option<String>,
    /// Gives only the puzzles whose solution was not played.
    pub only_missed: bool,
    analyst: &'a Analyst,
    /// The positions of earlier puzzles and of their solutions.
    seen: HashSet<Position>,
    count: u64,
}

impl<'a> PuzzleFinder<'a> {
    /// One that looks at every turn.
    pub fn new(analyst: &'a Analyst) -> Self {
        Self { player: None, only_missed: false, analyst, seen: HashSet::new(), count: 0 }
    }

    /// The new puzzles in a game's main line.
    pub fn find(&mut self, record: &Record) -> Result<Vec<Puzzle>> {
        let is_wanted = |side| {
            let name = player_name(record, side);
            self.player.as_ref().is_none_or(|wanted| {
                name.to_lowercase().contains(&wanted.to_lowercase())
                    || Words::new(wanted).are_in(name)
            })
        };
        let mut plies = record.plies();
        plies.retain(|ply| {
            is_wanted(ply.before.turn()) && !self.seen.contains(ply.before.position())
        });
        let search = |ply: &Ply| self.analyst.only_win(&ply.before);
        let lines: Vec<_> = plies.par_iter().with_max_len(1).map(search).collect::<Result<_>>()?;
        let mut puzzles = Vec::new();
        for (ply, line) in plies.into_iter().zip(lines) {
            let Some(line) = line else { continue };
            let (is_new, mut solved) =
                (self.seen.insert(*ply.before.position()), ply.before.clone());
            for &played in &line.moves {
                solved.play(played)?;
                self.seen.insert(*solved.position());
            }
            if is_new && !(self.only_missed && ply.played == line.moves[0]) {
                self.count += 1;
                puzzles.push(self.puzzle(record, &ply, &line, &solved));
            }
        }
        Ok(puzzles)
    }

    fn puzzle(&self, source: &Record, ply: &Ply, line: &Line, solved: &Game) -> Puzzle {
        let start = &ply.before;
        let played = Notation::printed(start.variant()).write_path(start, ply.played);
        let names = [Color::White, Color::Black].map(|side| player_name(source, side));
        let mut record = Record::new(&format!("Puzzle {}", self.count), names, solved);
        for (tag, own) in [("Site", "Site"), ("Date", "Date"), ("Event", "SourceEvent")] {
            source.tag(tag).into_iter().for_each(|value| record.set_tag(own, value));
        }
        record.set_tag("FEN", start.fen());
        record.set_tag("Played", format_args!("{} {played}", ply.number));
        record.set_winner(Some(start.turn()));
        Puzzle {
            fen: start.fen(),
            variant: start.variant(),
            moves: Continuation::printed(start, &line.moves),
            score: line.score,
            white: source.player(Color::White).map(String::from),
            black: source.player(Color::Black).map(String::from),
            played,
            was_missed: ply.played != line.moves[0],
            record,
        }
    }
}

impl Analyst {
    /// The solution, if one of several moves wins and the others do not.
    fn only_win(&self, game: &Game) -> Result<Option<Line>> {
        if game.legal_moves().len() < 2
            || game.position().is_mid_turn()
            || !self.is_promising(game)?
        {
            return Ok(None);
        }
        let best = self.best_line(game)?;
        let wins_too = |second: Line| second.chances(game).win > MAX_OTHER_CHANCE;
        if best.chances(game).win < MIN_SOLUTION_CHANCE
            || self.best_other(game, &best.moves[..1])?.is_some_and(wins_too)
        {
            return Ok(None);
        }
        let is_short = best.score.plies_to_end().is_some_and(|plies| plies <= MAX_FULL_PLIES);
        let mut moves =
            until_quiet(&best.moves, if is_short { usize::MAX } else { SHOWN_PLIES }).to_vec();
        // A solution ends with the winner's move, unless the game ends first.
        let mut end = moves.iter().fold(game.clone(), |game, &next| game.after(next));
        while end.outcome().is_none() && end.turn() == game.turn() && moves.len() > 1 {
            end.undo();
            moves.pop();
        }
        Ok(Some(Line { moves, ..best }))
    }

    /// Whether a short search gives one move half the chance that a solution needs, and no second move
    /// all of it.
    fn is_promising(&self, game: &Game) -> Result<bool> {
        self.with_searcher(|searcher, monitor| {
            searcher.options.multi_pv = 2;
            let lines =
                searcher.search_with(game, self.limits.nodes(SCREENING_NODES), monitor)?.lines;
            let chance = |rank: usize| {
                lines.get(rank).map_or(0.0, |it| Line::from(it.clone()).chances(game).win)
            };
            Ok(chance(0) >= MIN_SOLUTION_CHANCE / 2.0 && chance(1) < MIN_SOLUTION_CHANCE)
        })
    }
}
