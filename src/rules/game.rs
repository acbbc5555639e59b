//! A game with its history, which the draw rules need. The search uses bare positions instead.

use std::collections::HashSet;

use super::{DrawClocks, Goal, Move, Position, Variant, capture, quiet, with_rules};
use crate::board::Color;
use crate::error::Error;

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The side to move has no legal move.
    NoMove,
    /// The same position has arisen three times.
    Repetition,
    /// One of the variant's limits on moves without progress was reached.
    MoveCount,
    /// A man has been crowned, which wins in `bt`.
    Promotion,
    /// Each side has one piece left, which is a draw in `turkish`.
    OnePieceEach,
    /// An [`Adjudicator`](crate::Adjudicator) has seen 50 moves without a capture or a man's move.
    NoProgress,
    /// An adjudicator has found the result in the endgame tables.
    Tablebase,
    /// An adjudicator has seen the scores of both players agree for long enough.
    Scores,
}

impl std::fmt::Display for Reason {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::NoMove => "no-move",
            Self::Repetition => "repetition",
            Self::MoveCount => "move-count",
            Self::Promotion => "promotion",
            Self::OnePieceEach => "one-piece-each",
            Self::NoProgress => "adjudication: no progress",
            Self::Tablebase => "adjudication by tables",
            Self::Scores => "adjudication",
        })
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// `None` for a draw.
    pub winner: Option<Color>,
    /// The rule that ended it.
    pub reason: Reason,
}

/// A game in progress: where it started, the moves since, and where they have led.
///
/// ```
/// use damengine::{Color, Game, Variant};
///
/// let mut game = Game::from_fen(Variant::NORMAL, "W:W28:B23")?;
/// let capture = game.parse_move("28x19")?;
/// assert_eq!(game.move_text(capture), "28x19x23");
/// game.play(capture)?;
/// assert_eq!(game.outcome().unwrap().winner, Some(Color::White));
///
/// assert_eq!(game.history().next(), Some((*game.start().position(), capture)));
/// assert_eq!(game.recent().history().len(), 0);
/// assert_eq!(game.undo(), Some(capture));
/// assert_eq!((game.turn(), game.path_text(capture).as_str()), (Color::White, "28x19"));
/// # Ok::<(), damengine::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    variant: Variant,
    position: Position,
    clocks: DrawClocks,
    /// Each move, with the position and the counts before it.
    history: Vec<(Position, DrawClocks, Move)>,
}

impl Game {
    /// The start of a game.
    pub fn new(variant: Variant) -> Self {
        Self::starting_from(variant, variant.start_position())
    }

    /// A game that starts from a position known to be valid.
    pub(crate) fn starting_from(variant: Variant, position: Position) -> Self {
        let clocks = with_rules!(variant, |rules| DrawClocks::start(rules, &position.cast()));
        Self { variant, position, clocks, history: Vec::new() }
    }

    /// The rules of this game.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// The side to move.
    pub fn turn(&self) -> Color {
        self.position.turn
    }

    /// The moves that the side to move may play. They are listed even after a draw by rule, because
    /// programs differ on the draw rules.
    pub fn legal_moves(&self) -> Vec<Move> {
        self.variant.legal_moves(&self.position)
    }

    /// Plays a move, or refuses one that is not legal here.
    pub fn play(&mut self, played: Move) -> Result<(), Error> {
        self.position.check_move(self.variant, played)?;
        self.play_unchecked(played);
        Ok(())
    }

    /// Whether this move, which captures nothing, is legal.
    pub(crate) fn allows_step(&self, step: Move) -> bool {
        with_rules!(self.variant, |rules| {
            let position = &self.position.cast();
            quiet::allows(rules, position, step.cast()) && !capture::exists(rules, position)
        })
    }

    /// Plays one of the [`Self::legal_moves`], without generating them again. Any other move leaves
    /// the game in a meaningless position.
    pub fn play_unchecked(&mut self, played: Move) {
        let before = self.position;
        self.history.push((before, self.clocks, played));
        with_rules!(self.variant, |rules| {
            let (before, played) = (before.cast(), played.cast());
            let after = before.after(rules, played);
            (self.position, self.clocks) =
                (after.cast(), self.clocks.after(rules, &before, &after));
        });
    }

    /// Takes the last move back, and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let played;
        (self.position, self.clocks, played) = self.history.pop()?;
        Some(played)
    }

    /// The moves so far, each with the position in which it was played.
    pub fn history(&self) -> impl DoubleEndedIterator<Item = (Position, Move)> + ExactSizeIterator {
        self.history.iter().map(|&(position, _, played)| (position, played))
    }

    /// The game before its first move.
    pub fn start(&self) -> Self {
        Self::starting_from(
            self.variant,
            self.history().next().map_or(self.position, |(first, _)| first),
        )
    }

    /// The same game, starting from the latest position at which no earlier move matters to the
    /// rules. An engine needs to be told only that position and the moves since.
    pub fn recent(&self) -> Self {
        let is_fresh = |position: Position, clocks: DrawClocks| {
            clocks.reversible == 0
                && position.is_plain()
                && clocks == Self::starting_from(self.variant, position).clocks
        };
        let first = match is_fresh(self.position, self.clocks) {
            true => Some(self.history.len()),
            false => {
                self.history.iter().rposition(|&(position, clocks, _)| is_fresh(position, clocks))
            }
        };
        Self { history: self.history[first.unwrap_or(0)..].to_vec(), ..*self }
    }

    /// A game that starts from the present position, so that repetitions and move counts start
    /// afresh.
    #[must_use]
    pub fn restarted(&self) -> Self {
        Self::starting_from(self.variant, self.position)
    }

    /// The game after a move that is known to be legal.
    #[doc(hidden)]
    #[must_use]
    pub fn after(&self, played: Move) -> Self {
        let mut next = self.clone();
        next.play_unchecked(played);
        next
    }

    /// The result by the variant's full rules, or `None` while the game goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = &self.position;
        let can_move = with_rules!(self.variant, |rules| position.cast().has_move(rules));
        let (goal, turn) = (self.variant.rules().goal, position.turn);
        if goal == Goal::FirstKing && position.kings.any() {
            // Only a position that was set up can give the side to move a king.
            let winner = if (position.kings & position.enemy).any() { !turn } else { turn };
            Some(Outcome { winner: Some(winner), reason: Reason::Promotion })
        } else if !can_move {
            let winner = if goal == Goal::NoMove { turn } else { !turn };
            Some(Outcome { winner: Some(winner), reason: Reason::NoMove })
        } else if self.variant.rules().draws_one_against_one && position.is_one_against_one() {
            Some(Outcome { winner: None, reason: Reason::OnePieceEach })
        } else if self.earlier_positions().filter(|earlier| *earlier == position).count() >= 2 {
            Some(Outcome { winner: None, reason: Reason::Repetition })
        } else {
            self.is_out_of_moves().then_some(Outcome { winner: None, reason: Reason::MoveCount })
        }
    }

    pub(crate) fn is_out_of_moves(&self) -> bool {
        with_rules!(self.variant, |rules| self.clocks.have_run_out(rules))
    }

    /// Whether a referee should call a draw because nothing has been captured and no man has moved
    /// for a long time. Some games have no such rule of their own.
    pub(crate) fn lacks_progress(&self) -> bool {
        const MAX_REVERSIBLE_MOVES: u16 = 50;
        self.clocks.reversible
            >= 2 * MAX_REVERSIBLE_MOVES.max(self.variant.rules().reversible_moves.unwrap_or(0))
    }

    /// Where the pieces stand now.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Whether a legal move is a conversion, which cannot be undone.
    pub(crate) fn converts(&self, played: Move) -> bool {
        self.restarted().after(played).clocks.reversible == 0
    }

    /// The longest win, in plies, that is sure to end before a move count draws the game.
    pub(crate) fn longest_safe_win(&self) -> u16 {
        with_rules!(self.variant, |rules| self.clocks.longest_safe_win(rules))
    }

    /// The positions that draw the game if they arise once more.
    pub(crate) fn repeated_positions(&self) -> Vec<Position> {
        let mut seen = HashSet::new();
        let all = self.earlier_positions().chain([&self.position]);
        all.filter(|&position| !seen.insert(position)).copied().collect()
    }

    pub(crate) fn clocks(&self) -> DrawClocks {
        self.clocks
    }

    /// The positions since the last irreversible move, latest first, without the present one.
    pub(crate) fn earlier_positions(&self) -> impl Iterator<Item = &Position> {
        self.history.iter().rev().take(self.clocks.reversible.into()).map(|(position, ..)| position)
    }
}
