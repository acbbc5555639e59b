//! Telling a person which rule a move breaks.

use super::Notation;
use super::moves::named_by;
use crate::board::{Board, Direction, Square};
use crate::error::{Result, refuse};
use crate::rules::ruleset::{Priority, Range};
use crate::rules::{Game, Move, route};

impl Notation {
    /// [`Self::read_move`] for text that a person has typed. Squares may be separated by spaces,
    /// and one square is enough for a piece with only one move. An error names the rule that the
    /// move breaks.
    pub fn read_typed_move(self, game: &Game, text: &str) -> Result<Move> {
        let text = text.split([' ', '-']).filter(|word| !word.is_empty()).collect::<Vec<_>>();
        let text = text.join("-").replace("-x-", "x");
        let legal = game.legal_moves();
        let (squares, matches): (_, Vec<_>) = match self.square(&text) {
            Ok(from) => (vec![from], legal.iter().copied().filter(|m| m.from == from).collect()),
            Err(_) => {
                let squares = self.squares_of_move(&text)?;
                (squares.to_vec(), named_by(game, &legal, &squares))
            }
        };
        match matches[..] {
            [only] => Ok(only),
            [] => refuse!(IllegalMove, "{}", self.broken_rule(game, &legal, &squares)),
            _ => refuse!(
                AmbiguousMove,
                "that could be {}",
                self.write_paths(game, &matches).join(" or ")
            ),
        }
    }

    /// The paths of several moves from one position, sorted as text.
    fn write_paths(self, game: &Game, moves: &[Move]) -> Vec<String> {
        let mut texts: Vec<_> = moves.iter().map(|&choice| self.write_path(game, choice)).collect();
        texts.sort_unstable();
        texts
    }

    fn broken_rule(self, game: &Game, legal: &[Move], squares: &[Square]) -> String {
        let (position, from) = (game.position(), squares[0]);
        let name = self.name(from);
        if position.enemy.contains(from) {
            format!("the piece on {name} is {}'s", !game.turn())
        } else if !position.own.contains(from) {
            format!("there is no piece on {name}")
        } else if position.moved.piece::<u128>().contains(from) {
            format!("the piece on {name} has already moved in this turn")
        } else if legal.first().is_some_and(|any| any.is_capture()) {
            let captures = self.write_paths(game, legal).join(" or ");
            format!("{}: {captures}", capture_rule(game, legal, squares))
        } else if position.streaks[0].resting_king::<u128>().contains(from) {
            format!("the king on {name} has moved three times in a row, and has to rest")
        } else if let [_, .., to] = *squares {
            self.step_rule(game, from, to)
        } else {
            format!("the piece on {name} is blocked")
        }
    }

    fn step_rule(self, game: &Game, from: Square, to: Square) -> String {
        let (position, board) = (game.position(), self.board());
        let is_king = position.kings.contains(from);
        let leads_there = |way: &Direction| from.slide(*way, board.squares).contains(to);
        if position.occupied().contains(to) {
            format!("{} is occupied", self.name(to))
        } else if !board.directions().iter().any(leads_there) {
            let line = if board.is_diagonal() { "on one diagonal" } else { "in one row or column" };
            format!("{} and {} are not {line}", self.name(from), self.name(to))
        } else if are_neighbours(board, from, to) {
            let is_legal = game.allows_step(Move::quiet(from, to));
            if is_legal { "a plain move names two squares" } else { "a man cannot move backward" }
                .into()
        } else if is_king && self.variant.rules().king_moves == Range::Flying {
            "there is a piece in the way, and the king cannot take it".into()
        } else {
            let piece = if is_king { "king" } else { "man" };
            format!("a {piece} moves one square, and this one has nothing that it may take")
        }
    }
}

fn are_neighbours(board: Board, one: Square, other: Square) -> bool {
    board.neighbours(one.bit::<u128>()).contains(other)
}

fn capture_rule(game: &Game, legal: &[Move], squares: &[Square]) -> &'static str {
    let passes_there = |capture: &Move| {
        let landings = route::find(game, *capture, &[]).unwrap_or_default();
        capture.from == squares[0] && squares.len() > 1 && landings.starts_with(&squares[1..])
    };
    if legal.iter().any(passes_there) {
        return "a capture has to go on while it can";
    }
    let may_be_a_capture =
        squares.get(1).is_some_and(|&to| !are_neighbours(game.variant().board(), squares[0], to));
    match game.variant().rules().priority {
        _ if !may_be_a_capture => "you have to capture",
        Priority::FreeChoice => "you have to capture",
        Priority::ByKing => "you have to capture, with a king if one can",
        Priority::MostPieces => "you have to capture, and as many pieces as you can",
        Priority::MostKings => "you have to capture the most pieces, and then the most kings",
        Priority::EarliestKings => {
            "you have to capture the most pieces, with a king if one can, and kings first"
        }
        Priority::HighestValue => "you have to capture the highest value, with a king if one can",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Variant;

    fn read(variant: &str, fen: &str, moves: &str, text: &str) -> String {
        let variant: Variant = variant.parse().unwrap();
        let mut game = Game::from_fen(variant, fen).unwrap();
        moves
            .split_whitespace()
            .for_each(|text| game.play_unchecked(game.parse_move(text).unwrap()));
        match Notation::printed(variant).read_typed_move(&game, text) {
            Ok(played) => game.path_text(played),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn each_kind_of_illegal_move_is_told_its_rule() {
        let (calm, capture) = ("W:W32,37,K46,50,44,45:B1", "W:W32,45:B18,28,40");
        for (fen, text, answer) in [
            (calm, "32 28", "32-28"),
            (calm, "46", "46-41"),
            (calm, "32", "that could be 32-27 or 32-28"),
            (calm, "50", "the piece on 50 is blocked"),
            (calm, "1-7", "the piece on 1 is black's"),
            (calm, "33-28", "there is no piece on 33"),
            (calm, "37-32", "32 is occupied"),
            (calm, "32-22", "32 and 22 are not on one diagonal"),
            (calm, "32-38", "a man cannot move backward"),
            (calm, "32-23", "a man moves one square"),
            (calm, "46-28", "there is a piece in the way"),
            (calm, "32-51", "there is no square '51'"),
            (capture, "32 x 12", "32x23x12"),
            (capture, "45-40", "you have to capture: 32x23x12"),
            (capture, "32x23", "a capture has to go on while it can: 32x23x12"),
            (capture, "45x34", "you have to capture, and as many pieces as you can: 32x23x12"),
        ] {
            let told = read("normal", fen, "", text);
            assert!(told.starts_with(answer), "{text}: {told}");
        }
        let walk = "47-42 1-6 42-47 6-11 47-42 11-16";
        assert!(read("frisian", "W:WK47,50:B1", walk, "42-47").contains("has to rest"));
        assert_eq!(read("russian", "W:Wc3:Bh8", "", "c3-b2"), "a man cannot move backward");
        assert_eq!(read("turkish", "W:Wc3,a2:Bh7", "", "c3-c2"), "a man cannot move backward");
        let slant = read("turkish", "W:Wc3,a2:Bh7", "", "c3-d4");
        assert_eq!(slant, "c3 and d4 are not in one row or column");
    }
}
