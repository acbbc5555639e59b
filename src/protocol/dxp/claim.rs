//! Deciding a game that a program has ended although the rules let it go on.

use super::message::Claim;
use crate::board::Color;
use crate::engine::{Options, Searcher};
use crate::eval::Chances;
use crate::rules::Game;
use crate::search::{Limits, Mode};
use crate::tablebase::Tablebase;

const NODES: u64 = 300_000;
const TT_SIZE: u32 = 18;
/// A side counts as the winner if its chance to win is at least this.
const MIN_WIN_CHANCE: f64 = 0.8;

impl Claim {
    /// Returns the winner, if there is one, and the text for the `Termination` tag, after `side`
    /// has made this claim. A program cannot escape a loss by claiming a draw, and it gets a win
    /// that it claims only if a search agrees.
    pub(super) fn adjudicate(
        self,
        game: &Game,
        side: Color,
        name: &str,
    ) -> (Option<Color>, String) {
        let reason = self.termination(name);
        if self == Self::Loss {
            return (Some(!side), reason);
        }
        match likely_winner(game).filter(|&winner| winner != side || self == Self::Win) {
            Some(winner) => (Some(winner), format!("{reason}; a search finds a win for {winner}")),
            None => (None, reason),
        }
    }
}

fn likely_winner(game: &Game) -> Option<Color> {
    let (variant, tablebase) = (game.variant(), Tablebase::built_in());
    let options = Options { variant, tablebase, tt_size: TT_SIZE, ..Options::default() };
    let limits = Limits::new().nodes(NODES).mode(Mode::Analyze);
    let score = Searcher::new(options).ok()?.search(game, limits).ok()?.info.score;
    let Chances { win, loss, .. } = Chances::of(game, score);
    (win.max(loss) >= MIN_WIN_CHANCE).then(|| if win > loss { game.turn() } else { !game.turn() })
}
