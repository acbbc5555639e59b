//! Finding out what the moves of a [`GameText`] mean.

use super::game_text::{GameText, ONLY_CAPTURE, Problem};
use super::written::{Kind, Written};
use crate::board::{Color, Square};
use crate::error::{Error, quote, refuse};
use crate::notation::moves::{Squares, hub_form, in_full, straight_line, with_path};
use crate::notation::squares::SquareOrder;
use crate::notation::{Notation, SquareForm};
use crate::rules::{Game, Move, Position};

/// How many other readings of ambiguous captures are tried in one line.
const MAX_RETRIES: usize = 100;

/// A move, and the items of the record that spell it: one, or one for each hop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Step {
    pub(super) played: Move,
    pub(super) before: Position,
    pub(super) after: Position,
    pub(super) first_item: usize,
    pub(super) last_item: usize,
    /// Whether the text fits another move too, after which the line is as legal.
    pub(super) is_ambiguous: bool,
    /// Whether it stands in brackets that are no variation.
    pub(super) is_bracketed: bool,
}

/// A position that a `/FEN` command or a pass puts on the board.
#[derive(Clone, Debug)]
pub(super) struct Setup {
    pub(super) item: usize,
    pub(super) steps_before: usize,
    pub(super) position: Position,
}

/// A line of play, as far as it is legal.
#[derive(Clone, Debug)]
pub(super) struct Replay {
    /// How its squares are named.
    pub(super) notation: Notation,
    pub(super) start: Game,
    pub(super) end: Game,
    pub(super) steps: Vec<Step>,
    pub(super) setups: Vec<Setup>,
    pub(super) error: Option<Problem>,
    /// The item of the move that `error` is about.
    pub(super) illegal_item: Option<usize>,
    pub(super) warnings: Vec<Problem>,
}

impl Replay {
    /// Goes on from the position that the item at `item` sets up.
    fn restart(&mut self, game: Game, item: usize) {
        let (steps_before, position) = (self.steps.len(), *game.position());
        self.setups.push(Setup { item, steps_before, position });
        self.end = game;
    }
}

impl GameText {
    /// Replays the main line. It fails only if there is no position to start from.
    pub(super) fn replay(&self, notation: Notation) -> Result<Replay, Problem> {
        let from = |fen: &str| match notation.read_fen(fen) {
            Ok(start) => Ok(self.replay_line(notation, start, 0)),
            Err(error) => Err(Problem::new(self.line, error)),
        };
        let Some(fen) = self.tags.fen() else {
            return Ok(self.replay_line(notation, usual_start(notation), 0));
        };
        let Some(pieces) = fen.strip_prefix('?') else { return from(fen) };
        // The side to move is unknown, so the moves decide.
        let (white, black) = (from(&format!("W{pieces}"))?, from(&format!("B{pieces}"))?);
        Ok(if black.steps.len() > white.steps.len() { black } else { white })
    }

    /// Replays the line whose items start at `first`, passing over its variations.
    pub(super) fn replay_line(&self, notation: Notation, start: Game, first: usize) -> Replay {
        let written = self.written_line(first);
        let is_main = first == 0;
        let replayer = |written| Replayer { notation, written, is_main, forks: Vec::new() };
        if written.iter().all(|written| written.kind != Kind::Bracketed) {
            return replayer(&written).replay(start);
        }
        let outside =
            Vec::from_iter(written.iter().copied().filter(|it| it.kind != Kind::Bracketed));
        let mut plain = replayer(&outside).replay(start);
        // If all of one side's moves are in brackets, the other side's second move is illegal,
        // unless it is a cross, which does not say whose it is.
        let has_cross = || written.iter().any(|written| written.text == ONLY_CAPTURE);
        if plain.error.is_some() || plain.steps.len() <= 1 || has_cross() {
            let with_replies = replayer(&written).replay(plain.start.clone());
            return if self.has_replies(&plain, &with_replies) { with_replies } else { plain };
        }
        plain.warnings.extend(replayer(&written).last_reply(&plain));
        plain
    }

    /// Whether a line is better read with moves in brackets as its own.
    fn has_replies(&self, plain: &Replay, with_replies: &Replay) -> bool {
        let Some(gained) = with_replies.steps.get(plain.steps.len()) else { return false };
        // With no other move to compare its number with, a numbered move in brackets is plain PDN.
        let is_variation =
            plain.steps.is_empty() && self.items[gained.first_item].turns().is_some();
        plain.error.is_some() || with_replies.error.is_none() && !is_variation
    }
}

/// The game of a text that has no `FEN` tag.
pub(super) fn usual_start(notation: Notation) -> Game {
    with_turn(&Game::new(notation.variant), notation.layout().opener)
}

pub(super) fn with_turn(game: &Game, turn: Color) -> Game {
    let position = game.position();
    let [white, black] = [Color::White, Color::Black].map(|side| position.pieces(side));
    Game::starting_from(game.variant(), Position::new(white, black, position.kings, turn))
}

/// Whether a capture goes straight from its first square to its last.
fn is_straight(game: &Game, capture: Move) -> bool {
    straight_line(game, capture.from, capture.to)
        .is_some_and(|(_, passed)| (capture.captured & !passed).is_empty())
}

/// Another reading of an ambiguous capture, to come back to.
struct Fork {
    game: Game,
    steps_before: usize,
    index: usize,
    reading: (Move, usize),
}

struct Replayer<'a> {
    notation: Notation,
    written: &'a [Written<'a>],
    is_main: bool,
    forks: Vec<Fork>,
}

impl Replayer<'_> {
    fn replay(mut self, start: Game) -> Replay {
        let mut replay = self.solve(start);
        if replay.error.is_none() {
            self.note_doubts(&mut replay);
        }
        replay
    }

    /// Warns of the dashes and crosses that may have been meant otherwise.
    fn note_doubts(&self, replay: &mut Replay) {
        const MAX_NOTED: usize = 5;
        for pass in self.written.iter().filter(|it| it.kind == Kind::Pass).take(MAX_NOTED) {
            let is_played = replay.setups.iter().any(|setup| setup.item == pass.item);
            let fate = if is_played { "read as a pass" } else { "ignored" };
            replay.warnings.push(Problem::new(pass.line, format_args!("'--' is {fate}")));
        }
        // The books that mark a win with a cross have a1-style squares.
        if let [earlier @ .., last] = self.written
            && last.text == ONLY_CAPTURE
            && replay.steps.last().is_some_and(|step| step.first_item == last.item)
            && self.notation.layout().form == SquareForm::Algebraic
            && earlier.iter().all(|written| written.text != ONLY_CAPTURE)
        {
            let message = "the last 'x' is read as the only capture, but it may mark a win";
            replay.warnings.push(Problem::new(last.line, message));
        }
    }

    /// A warning if a line that is otherwise plain PDN ends with the next move in brackets.
    fn last_reply(&self, plain: &Replay) -> Option<Problem> {
        let index = self.written.len() - 1;
        let Written { text, line, kind, .. } = self.written[index];
        let is_reply =
            kind == Kind::Bracketed && self.is_reply(plain, index) && self.fits(&plain.end, index);
        let message = "in brackets is kept as text, though it could be the next move";
        is_reply.then(|| Problem::new(line, format_args!("{} {message}", quote(text))))
    }

    /// Whether the move in brackets at `index` is the next one, and no alternative to the last.
    fn is_reply(&self, replay: &Replay, index: usize) -> bool {
        let follows_setup =
            replay.setups.last().is_some_and(|setup| setup.steps_before == replay.steps.len());
        let Some(last) = replay.steps.last().filter(|_| !follows_setup) else { return true };
        let before = Game::starting_from(replay.end.variant(), last.before);
        !last.is_bracketed
            && (self.written[index].text == ONLY_CAPTURE || !self.fits(&before, index))
    }

    fn fits(&self, game: &Game, index: usize) -> bool {
        self.readings(game, index).is_ok_and(|readings| !readings.is_empty())
    }

    /// Whether the dash at `index` passes the turn. It may also stand for the move before a game's
    /// first, for moves that nobody knows, or for nothing.
    fn is_pass(&self, game: &Game, index: usize) -> bool {
        const MAX_IN_A_ROW: usize = 4;
        let mut later = (index..self.written.len()).take(MAX_IN_A_ROW);
        match later.find(|&next| self.written[next].kind != Kind::Pass) {
            Some(next) => self.written[next].kind != Kind::Setup && !self.fits(game, next),
            None => !self.is_main,
        }
    }

    /// Whether the text at `index` is a cross that ends the line where there is nothing to capture.
    fn marks_win(&self, replay: &Replay, index: usize) -> bool {
        self.written[index].text == ONLY_CAPTURE
            && index + 1 == self.written.len()
            && !replay.steps.is_empty()
            && !replay.end.legal_moves().iter().any(|legal| legal.is_capture())
    }

    /// Keeps the reading under which most of the line is legal.
    fn solve(&mut self, start: Game) -> Replay {
        let fresh = Replay {
            notation: self.notation,
            setups: Vec::new(),
            end: start.clone(),
            start,
            steps: Vec::with_capacity(self.written.len()),
            error: None,
            illegal_item: None,
            warnings: Vec::new(),
        };
        let mut best = self.follow(fresh, 0);
        if self.forks.is_empty() {
            return best;
        }
        let mut latest = best.clone();
        for _ in 0..MAX_RETRIES {
            let Some(Fork { game, steps_before, index, reading }) = self.forks.pop() else { break };
            latest.steps.truncate(steps_before);
            latest.setups.retain(|setup| setup.steps_before <= steps_before);
            (latest.end, latest.error, latest.illegal_item) = (game, None, None);
            let next = self.play(&mut latest, index, reading);
            latest = self.follow(latest, next);
            if latest.error.is_none() && best.error.is_none() {
                self.note_ambiguity(&mut best, &latest);
                continue;
            }
            if latest.error.is_none()
                || best.error.is_some() && latest.steps.len() > best.steps.len()
            {
                best = latest.clone();
            }
        }
        best
    }

    /// Marks the move at which two legal readings differ, and warns unless the one that was taken is
    /// a straight capture.
    fn note_ambiguity(&self, best: &mut Replay, rival: &Replay) {
        let parting = best.steps.iter().zip(&rival.steps).position(|(a, b)| a.played != b.played);
        let Some(ply) = parting.filter(|&ply| !best.steps[ply].is_ambiguous) else { return };
        best.steps[ply].is_ambiguous = true;
        let Step { played, before, .. } = best.steps[ply];
        let is_plain = played.is_capture()
            && played.from == rival.steps[ply].played.from
            && is_straight(&Game::starting_from(best.start.variant(), before), played);
        let written = self.written.iter().find(|text| text.item == best.steps[ply].first_item);
        if let Some(Written { text, line, .. }) = written.filter(|_| !is_plain) {
            let message = format!("{} fits several routes, and the first is taken", quote(text));
            best.warnings.push(Problem::new(*line, message));
        }
    }

    /// `B::` alone passes the turn.
    fn set_up(&self, replay: &mut Replay, fen: &str, item: usize) -> Result<(), Error> {
        let game = self.notation.read_fen(fen)?;
        let is_empty = game.position().occupied().is_empty();
        replay.restart(if is_empty { with_turn(&replay.end, game.turn()) } else { game }, item);
        Ok(())
    }

    fn follow(&mut self, mut replay: Replay, mut index: usize) -> Replay {
        let order = self.notation.number_order();
        while let Some(&Written { text, line, item, kind }) = self.written.get(index) {
            if kind == Kind::Setup
                && let Err(error) = self.set_up(&mut replay, text, item)
            {
                replay.error = Some(Problem::new(line, error));
                break;
            }
            if kind == Kind::Pass && self.is_pass(&replay.end, index) {
                replay.restart(with_turn(&replay.end, !replay.end.turn()), item);
            }
            if kind != Kind::Move && !(kind == Kind::Bracketed && self.is_reply(&replay, index)) {
                index += 1;
                continue;
            }
            if let Some(played) = self.plain_move(&replay.end, order, index) {
                index = self.play(&mut replay, index, (played, 1));
                continue;
            }
            let readings = match self.readings(&replay.end, index) {
                Ok(readings) if !readings.is_empty() => readings,
                _ if self.marks_win(&replay, index) => break,
                unreadable => {
                    let refusal =
                        self.notation.refusal(&replay.end, text, unreadable.err().as_ref());
                    replay.error = Some(Problem::new(line, refusal));
                    replay.illegal_item = Some(item);
                    break;
                }
            };
            let room = MAX_RETRIES.saturating_sub(self.forks.len());
            for &reading in readings[1..].iter().take(room).rev() {
                self.forks.push(Fork {
                    game: replay.end.clone(),
                    steps_before: replay.steps.len(),
                    index,
                    reading,
                });
            }
            index = self.play(&mut replay, index, readings[0]);
        }
        replay
    }

    /// A fast path for most moves: two squares that can mean only one move, which is complete.
    fn plain_move(&self, game: &Game, order: SquareOrder, index: usize) -> Option<Move> {
        let ends = |Written { text, .. }: &Written| {
            let any_form = || self.notation.squares_of_move(text).ok()?[..].try_into().ok();
            order.two_numbers(text).or_else(any_form)
        };
        let [from, to] = ends(&self.written[index])?;
        if game.allows_step(Move::quiet(from, to)) {
            return Some(Move::quiet(from, to));
        }
        // A text that starts where this one ends is another hop of the same capture.
        if let Some(next) = self.written.get(index + 1) {
            ends(next).filter(|&[start, _]| start != to)?;
        }
        let mut fitting =
            game.legal_moves().into_iter().filter(|it| (it.from, it.to) == (from, to));
        fitting.next().filter(|_| fitting.next().is_none())
    }

    fn play(&self, replay: &mut Replay, index: usize, (played, hops): (Move, usize)) -> usize {
        let (first_item, last_item) =
            (self.written[index].item, self.written[index + hops - 1].item);
        let before = *replay.end.position();
        replay.end.play_unchecked(played);
        let after = *replay.end.position();
        replay.steps.push(Step {
            played,
            before,
            after,
            first_item,
            last_item,
            is_ambiguous: false,
            is_bracketed: self.written[index].kind == Kind::Bracketed,
        });
        index + hops
    }

    /// The moves that the text at `index` can mean, each with the number of texts that it uses up.
    fn readings(&self, game: &Game, index: usize) -> Result<Vec<(Move, usize)>, Error> {
        /// A capture takes at most this many pieces.
        const MAX_HOPS: usize = 20;
        let legal = game.legal_moves();
        let text = self.written[index].text;
        if text == ONLY_CAPTURE {
            return match legal[..] {
                [only] if only.is_capture() => Ok(vec![(only, 1)]),
                [any, ..] if any.is_capture() => {
                    refuse!(AmbiguousMove, "there are several captures")
                }
                _ => refuse!(IllegalMove, "there is no capture"),
            };
        }
        // Most programs write only the two ends of any capture, so there the later moves decide.
        let fitting = |path: &[Square], hops: usize| {
            let all = with_path(game, &legal, path).collect();
            let meant = if path.len() > 2 { in_full(all, path) } else { all };
            meant.into_iter().map(move |played| (played, hops))
        };
        if let Some(paths) = self.paths_of_short_move(text) {
            let mut found: Vec<_> = paths.iter().flat_map(|path| fitting(path, 1)).collect();
            found.sort_by_key(|&(played, _)| !is_straight(game, played));
            return Ok(found);
        }
        let first = self.notation.squares_of_move(text)?;
        let mut found: Vec<_> = fitting(&first, 1).collect();
        if !legal.first().is_some_and(|any| any.is_capture()) {
            return Ok(found);
        }
        found.sort_by_key(|&(played, _)| !is_straight(game, played));
        // Some programs write each hop as a move. The next hop starts where this one ended, which no
        // move of the opponent can.
        let mut path = first.to_vec();
        for (hop, hops) in self.written[index + 1..].iter().zip(2..=MAX_HOPS) {
            match self.notation.squares_of_move(hop.text) {
                Ok(squares) if path.last() == squares.first() => path.extend(&squares[1..]),
                _ => break,
            }
            found = fitting(&path, hops).collect();
        }
        if found.is_empty() {
            found.extend(hub_form(&legal, &first).map(|played| (played, 1)));
        }
        Ok(found)
    }

    /// What a move such as `cd4`, which names only the file of its first square, can be short for.
    fn paths_of_short_move(&self, text: &str) -> Option<Vec<Squares>> {
        let is_digit = |c: char| c.is_ascii_digit();
        let (file, rest) = text.split_at_checked(1)?;
        let path = |rank| self.notation.squares_of_move(&format!("{file}{rank}{rest}")).ok();
        (!file.starts_with(is_digit) && !rest.starts_with(is_digit))
            .then(|| (1..=self.notation.board().rows()).filter_map(path).collect())
    }
}
