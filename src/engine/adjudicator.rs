//! Playing a game to its end, and the rules by which a referee may end it early.

use crate::board::Color;
use crate::error::Error;
use crate::rules::{Game, Move, Outcome, Reason};
use crate::tablebase::Tablebase;

/// Plays games to their end. Besides the variant's rules, it calls a draw after 50 moves without a
/// capture or a man's move, because in some games kings could otherwise move for ever.
///
/// ```
/// use damengine::tablebase::Tablebase;
/// use damengine::{Adjudicator, Color, Error, Game, Limits, Options, Reason, Searcher, Variant};
///
/// let adjudicator = Adjudicator::default().resign(2.0, 3, 0).draw(0.05, 10, 40).tablebase(Tablebase::default());
/// let (mut game, mut searcher) = (Game::from_fen(Variant::NORMAL, "W:W31-50:B1-10")?, Searcher::new(Options::default())?);
/// let outcome = adjudicator.play(&mut game, |game| {
///     let line = searcher.search(game, Limits::new().depth(4))?.info;
///     Ok::<_, Error>((line.pv[0], Some(line.score.men())))
/// })?;
/// assert_eq!((outcome.winner, outcome.reason, game.history().len()), (Some(Color::White), Reason::Scores, 6));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Adjudicator {
    pub(crate) resign: Option<ScoreRule>,
    pub(crate) draw: Option<ScoreRule>,
    pub(crate) tablebase: Tablebase,
    /// The tables, and the draw by scores, apply only with at most this many pieces on the board.
    pub(crate) table_pieces: Option<u32>,
    pub(crate) draw_pieces: Option<u32>,
    /// Whether one score of a forced win is enough.
    pub(crate) trusts_proofs: bool,
}

/// The arguments of [`Adjudicator::resign`] or [`Adjudicator::draw`].
#[derive(Clone, Copy, Debug)]
pub struct ScoreRule {
    pub(crate) men: f64,
    pub(crate) moves: u32,
    pub(crate) first_move: u32,
    /// Whether a player resigns by its own scores, whatever its opponent thinks.
    pub(crate) is_one_sided: bool,
}

impl ScoreRule {
    fn new(men: f64, moves: u32, first_move: u32) -> Self {
        Self { men, moves, first_move, is_one_sided: false }
    }

    /// Extends or breaks a streak of scores, and returns whether it is long enough.
    fn is_met(self, streak: &mut u64, holds: bool, game: &Game) -> bool {
        *streak = if holds { *streak + 1 } else { 0 };
        let scores_per_move = if self.is_one_sided { 1 } else { 2 };
        holds
            && *streak >= scores_per_move * u64::from(self.moves)
            && game.history().len() / 2 >= self.first_move as usize
    }
}

impl Adjudicator {
    /// Gives the game to a side once both players have scored it at least `men` ahead, for `moves`
    /// moves each in a row. It does not apply before move `first_move`.
    pub fn resign(self, men: f64, moves: u32, first_move: u32) -> Self {
        Self { resign: Some(ScoreRule::new(men, moves, first_move)), ..self }
    }

    /// Calls a draw once neither player has scored a lead of more than `men`, for `moves` moves
    /// each in a row. It does not apply before move `first_move`.
    pub fn draw(self, men: f64, moves: u32, first_move: u32) -> Self {
        Self { draw: Some(ScoreRule::new(men, moves, first_move)), ..self }
    }

    /// Ends a game as soon as these tables know its result, and no draw rule can spoil that.
    pub fn tablebase(self, tablebase: Tablebase) -> Self {
        Self { tablebase, ..self }
    }

    /// Plays the game out. `choose` returns each move, and may add its score in men for the side
    /// that plays it. A move without a score, such as a forced one, neither extends nor breaks a
    /// run of scores.
    pub fn play<E: From<Error>>(
        &self,
        game: &mut Game,
        mut choose: impl FnMut(&Game) -> Result<(Move, Option<f64>), E>,
    ) -> Result<Outcome, E> {
        let (mut streaks, mut by_scores) = ([0; 3], None);
        loop {
            if let Some(outcome) = game.outcome().or(by_scores).or_else(|| self.by_position(game)) {
                return Ok(outcome);
            }
            let (mover, (played, score)) = (game.turn(), choose(game)?);
            game.play(played)?;
            by_scores = score.and_then(|men| self.by_score(game, &mut streaks, mover, men));
        }
    }

    pub(crate) fn by_position(&self, game: &Game) -> Option<Outcome> {
        if game.lacks_progress() {
            return Some(Outcome { winner: None, reason: Reason::NoProgress });
        }
        let tables =
            is_within(game, self.table_pieces).then(|| self.tablebase.of(game.variant()))??;
        Some(Outcome { winner: tables.certain_winner(game)?, reason: Reason::Tablebase })
    }

    /// The outcome that the scores call for, if any. `streaks` counts the scores in a row in which
    /// White has led, Black has led, and neither has.
    fn by_score(
        &self,
        game: &Game,
        streaks: &mut [u64; 3],
        mover: Color,
        men: f64,
    ) -> Option<Outcome> {
        /// Only a forced win scores this much.
        const MIN_FORCED_WIN: f64 = 90.0;
        let outcome = |winner| Outcome { winner, reason: Reason::Scores };
        for (side, lead) in [(mover, men), (!mover, -men)] {
            let resigns = |rule: ScoreRule| {
                rule.is_met(&mut streaks[side as usize], lead >= rule.men && lead > 0.0, game)
            };
            let rule = self.resign.filter(|rule| !rule.is_one_sided || side != mover);
            if rule.is_some_and(resigns) || self.trusts_proofs && lead > MIN_FORCED_WIN {
                return Some(outcome(Some(side)));
            }
        }
        let rule = self.draw?;
        let is_level = men.abs() <= rule.men && is_within(game, self.draw_pieces);
        rule.is_met(&mut streaks[2], is_level, game).then_some(outcome(None))
    }
}

fn is_within(game: &Game, max_pieces: Option<u32>) -> bool {
    max_pieces.is_none_or(|max| game.position().occupied().len() <= max)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::error;
    use crate::rules::Variant;

    /// The verdict on scores that White and Black give in turn, and its ply.
    fn verdict(scores: &[f64]) -> Option<(usize, Option<Color>)> {
        let (mut game, mut scores) = (Game::new(Variant::NORMAL), scores.iter());
        let outcome =
            Adjudicator::default().resign(3.0, 2, 0).draw(0.1, 1, 3).play(&mut game, |game| {
                let score = scores.next().ok_or(error!(Value, "no more"))?;
                Ok::<_, Error>((game.legal_moves()[0], Some(*score).filter(|men| !men.is_nan())))
            });
        outcome.ok().map(|outcome| (game.history().len(), outcome.winner))
    }

    #[test]
    fn both_players_have_to_agree_for_long_enough() {
        assert_eq!(verdict(&[-4.0, 3.0, -5.0, 9.0]), Some((4, Some(Color::Black))));
        assert_eq!(verdict(&[4.0, f64::NAN, 5.0, -9.0, 3.0]), Some((5, Some(Color::White))));
        assert_eq!(verdict(&[4.0, -3.0, 1.0, -9.0, 4.0, -4.0]), None);
        assert_eq!(verdict(&[4.0; 8]), None);
        assert_eq!(verdict(&[0.0; 8]), Some((6, None)));
    }
}
