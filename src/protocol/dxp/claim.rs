//! What it means that a program ends a game which the rules have not ended.

use crate::tablebase::Tablebase;
use crate::{Chances, Color, Game, Limits, Mode, Options, Searcher};

use super::message::Claim;

const NODES: u64 = 300_000;
const TT_SIZE: u32 = 18;
/// The chance of a win that decides the game.
const DECISIVE: f64 = 0.8;

impl Claim {
    /// The winner, if there is one, and the reason. A program cannot escape a loss by claiming a
    /// draw, and it gets a win that it claims only if a search agrees.
    pub fn judged(self, game: &Game, side: Color, name: &str) -> (Option<Color>, String) {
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
    let mut options = Options::default();
    (options.variant, options.tt_size) = (game.variant(), TT_SIZE);
    options.tablebase = Tablebase::built_in();
    let limits = Limits::new().nodes(NODES).mode(Mode::Analyze);
    let score = Searcher::new(options).ok()?.search(game, limits).ok()?.info.score;
    let Chances { win, loss, .. } = Chances::of(game, score);
    (win.max(loss) >= DECISIVE).then(|| if win > loss { game.turn() } else { !game.turn() })
}
