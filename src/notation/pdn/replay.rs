//! Finding out what the moves of a [`Record`] mean.

use super::{Item, Problem, Record};
use crate::board::Square;
use crate::error::{Error, quote};
use crate::notation::Notation;
use crate::notation::moves::{hub_form, with_path};
use crate::rules::{Game, Move, Variant};

/// How many other readings of ambiguous captures are tried in one line.
const MOST_RETRIES: usize = 100;

/// A move, and the items of the record that spell it: one, or one for each hop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub(crate) played: Move,
    pub(super) first_item: usize,
    pub(super) last_item: usize,
}

/// A line of play, as far as it is legal.
#[derive(Clone, Debug)]
pub(crate) struct Replay {
    pub(crate) start: Game,
    pub(crate) end: Game,
    pub(crate) steps: Vec<Step>,
    pub(crate) error: Option<Problem>,
    pub(crate) warnings: Vec<Problem>,
}

impl Record {
    /// Replays the main line. It fails only if there is no position to start from.
    pub(crate) fn replay(&self, variant: Variant) -> Result<Replay, Problem> {
        let from = |fen: &str| match Game::from_fen(variant, fen) {
            Ok(start) => Ok(self.replay_line(start, 0)),
            Err(error) => Err(Problem::new(self.line, error)),
        };
        let Some(fen) = self.tag("FEN").filter(|fen| !fen.is_empty()) else {
            return Ok(self.replay_line(Game::new(variant), 0));
        };
        let Some(pieces) = fen.strip_prefix('?') else { return from(fen) };
        // The side to move is unknown, so the moves decide.
        let (white, black) = (from(&format!("W{pieces}"))?, from(&format!("B{pieces}"))?);
        Ok(if black.steps.len() > white.steps.len() { black } else { white })
    }

    /// Replays the line whose items start at `first`, passing over its variations.
    pub(super) fn replay_line(&self, start: Game, first: usize) -> Replay {
        let mut depth = 0;
        let mut written = Vec::with_capacity(self.items.len().min(256));
        for (item, content) in self.items.iter().enumerate().skip(first) {
            match content {
                Item::Move { text, line } if depth == 0 => {
                    written.push(Written { text, line: *line, item })
                }
                Item::Open => depth += 1,
                Item::Close if depth == 0 => break,
                Item::Close => depth -= 1,
                _ => {}
            }
        }
        Solver { notation: Notation::printed(start.variant()), written, forks: Vec::new() }
            .solve(start)
    }
}

struct Written<'a> {
    text: &'a str,
    line: u64,
    item: usize,
}

/// Another reading of an ambiguous capture, to come back to.
struct Fork {
    game: Game,
    steps_before: usize,
    place: usize,
    reading: (Move, usize),
}

struct Solver<'a> {
    notation: Notation,
    written: Vec<Written<'a>>,
    forks: Vec<Fork>,
}

impl Solver<'_> {
    /// Keeps the reading under which most of the line is legal.
    fn solve(mut self, start: Game) -> Replay {
        let fresh = Replay {
            end: start.clone(),
            start,
            steps: Vec::new(),
            error: None,
            warnings: Vec::new(),
        };
        let mut best = self.follow(fresh, 0);
        if self.forks.is_empty() {
            return best;
        }
        let mut latest = best.clone();
        for _ in 0..MOST_RETRIES {
            let Some(Fork { game, steps_before, place, reading }) = self.forks.pop() else { break };
            latest.steps.truncate(steps_before);
            (latest.end, latest.error) = (game, None);
            let next = self.play(&mut latest, place, reading);
            latest = self.follow(latest, next);
            if latest.error.is_none() && best.error.is_none() {
                let Written { text, line, .. } = self.written[place];
                let message = format!(
                    "the capture {} fits several routes, and the first is taken",
                    quote(text)
                );
                best.warnings.push(Problem::new(line, message));
                break;
            }
            if latest.error.is_none()
                || best.error.is_some() && latest.steps.len() > best.steps.len()
            {
                best = latest.clone();
            }
        }
        best
    }

    fn follow(&mut self, mut replay: Replay, mut place: usize) -> Replay {
        while let Some(&Written { text, line, .. }) = self.written.get(place) {
            // Most moves are plain steps, which need no list of moves.
            if let Ok(&[from, to]) = self.notation.squares_of_move(text).as_deref()
                && replay.end.allows_step(Move::quiet(from, to))
            {
                place = self.play(&mut replay, place, (Move::quiet(from, to), 1));
                continue;
            }
            let readings = match self.readings(&replay.end, place) {
                Ok(readings) if !readings.is_empty() => readings,
                unreadable => {
                    let refusal =
                        self.notation.refusal(&replay.end, text, unreadable.err().as_ref());
                    replay.error = Some(Problem::new(line, refusal));
                    break;
                }
            };
            let room = MOST_RETRIES.saturating_sub(self.forks.len());
            for &reading in readings[1..].iter().take(room).rev() {
                self.forks.push(Fork {
                    game: replay.end.clone(),
                    steps_before: replay.steps.len(),
                    place,
                    reading,
                });
            }
            place = self.play(&mut replay, place, readings[0]);
        }
        replay
    }

    fn play(&self, replay: &mut Replay, place: usize, (played, hops): (Move, usize)) -> usize {
        let (first_item, last_item) =
            (self.written[place].item, self.written[place + hops - 1].item);
        replay.steps.push(Step { played, first_item, last_item });
        replay.end.play_legal(played);
        place + hops
    }

    /// The moves that the text at `place` can mean, each with the number of texts that it uses up.
    fn readings(&self, game: &Game, place: usize) -> Result<Vec<(Move, usize)>, Error> {
        /// A capture takes at most this many pieces.
        const MOST_HOPS: usize = 20;
        let legal = game.legal_moves();
        let first = self.notation.squares_of_move(self.written[place].text)?;
        let mut found: Vec<_> = with_path(game, &legal, &first).map(|played| (played, 1)).collect();
        if !legal.first().is_some_and(|any| any.is_capture()) {
            return Ok(found);
        }
        // A route that names all its landings is meant before one that leaves some out.
        let is_complete =
            |played: Move, path: &[Square]| played.captured.len() as usize == path.len() - 1;
        if first.len() > 2 && found.iter().any(|&(played, _)| is_complete(played, &first)) {
            found.retain(|&(played, _)| is_complete(played, &first));
        }
        // Some programs write each hop as a move. The next hop starts where this one ended, which no
        // move of the opponent can.
        let mut path = first.to_vec();
        for (hop, hops) in self.written[place + 1..].iter().zip(2..=MOST_HOPS) {
            match self.notation.squares_of_move(hop.text) {
                Ok(squares) if path.last() == squares.first() => path.extend(&squares[1..]),
                _ => break,
            }
            found = with_path(game, &legal, &path).map(|played| (played, hops)).collect();
        }
        if found.is_empty() {
            found.extend(hub_form(&legal, &first).map(|played| (played, 1)));
        }
        Ok(found)
    }
}
