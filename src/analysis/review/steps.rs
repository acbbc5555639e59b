//! Games as the scripts in `web/` take them: `Step` in `moves.js` describes the result.

use crate::pdn::{Ply, Record};
use crate::{Game, Move, Notation, Piece, Square};
use serde_json::{Value, json};

use super::{Review, ReviewedMove};
use crate::analysis::Assessment;
use crate::analysis::wording::{round, side_name};

/// Deeper variations are named and not shown, since each level costs the stack and the reader.
const DEEPEST_VARIATION: usize = 20;

pub fn reviewed(record: &Record, review: &Review, notation: Notation) -> Value {
    let board = Drawn::new(notation);
    let mut start = board.position(record.start().expect("a game with a notation has a start"));
    start["comment"] = record.first_comment().into();
    review.start.into_iter().for_each(|it| add_standing(&mut start, it));
    let mut moves = board.line(record, review.moves.iter().map(|judged| &judged.ply), 0);
    for (step, judged) in moves.iter_mut().zip(&review.moves) {
        add_standing(step, judged.assessment);
        step["fault"] = board.fault(judged).into();
    }
    let players = &review.players;
    json!({ "players": players, "layout": board.layout(), "start": start, "moves": moves })
}

pub fn add_standing(step: &mut Value, standing: Assessment) {
    step["score"] = standing.to_string().into();
    step["chances"] =
        [standing.chances.win, standing.chances.loss].map(|part| round(part, 3)).into();
}

/// The squares as they are drawn, each with its row and column.
pub struct Drawn {
    notation: Notation,
    squares: Vec<(u32, u32, Square)>,
}

impl Drawn {
    pub fn new(notation: Notation) -> Self {
        Self { notation, squares: notation.drawn_squares().collect() }
    }

    pub fn layout(&self) -> Value {
        let square = |&(row, column, square): &(u32, u32, Square)| json!({ "row": row, "column": column, "name": self.notation.name(square) });
        json!({ "size": self.notation.variant().size(), "squares": Vec::from_iter(self.squares.iter().map(square)) })
    }

    pub fn place(&self, wanted: Square) -> Option<usize> {
        self.squares.iter().position(|&(.., square)| square == wanted)
    }

    pub fn position(&self, game: &Game) -> Value {
        let letter = |&(.., square): &(u32, u32, Square)| {
            game.position().piece(square).map_or('e', Piece::letter)
        };
        json!({ "pieces": self.squares.iter().map(letter).collect::<String>(), "fen": game.fen() })
    }

    /// `touched` ends with the two ends of the move.
    pub fn step(&self, before: &Game, played: Move, number: &str) -> Value {
        let places =
            played.captures().chain([played.from(), played.to()]).map(|square| self.place(square));
        let mut step = self.position(&before.after(played));
        step["number"] = number.into();
        step["text"] = self.notation.write_path(before, played).into();
        step["touched"] = places.collect();
        step
    }

    /// The moves with the user's marks, comments and variations.
    pub fn line<'a>(
        &self,
        record: &Record,
        plies: impl Iterator<Item = &'a Ply>,
        depth: usize,
    ) -> Vec<Value> {
        let variation = |line: Record| {
            let is_shown = depth < DEEPEST_VARIATION;
            let moves = if is_shown {
                self.line(&line, line.plies().iter(), depth + 1)
            } else {
                Vec::new()
            };
            let error = line.error().map(|error| error.message.clone());
            let error = if is_shown { error } else { Some("nested too deeply to show".into()) };
            json!({ "comment": line.first_comment(), "moves": moves, "error": error })
        };
        let step = |(place, ply): (usize, &Ply)| {
            let mut step = self.step(&ply.before, ply.played, &ply.number);
            (step["marks"], step["comment"]) =
                (ply.marks.as_str().into(), ply.comment.as_str().into());
            step["variations"] = record.variations(place).into_iter().map(variation).collect();
            step
        };
        plies.enumerate().map(step).collect()
    }

    fn fault(&self, judged: &ReviewedMove) -> Option<Value> {
        let (fault, mut game) = (judged.advice.as_ref()?, judged.ply.before.clone());
        let step = |&played: &Move| {
            let step = self.step(&game, played, "");
            game = game.after(played);
            step
        };
        Some(json!({
            "name": fault.kind.to_string(),
            "mark": fault.mark,
            "side": side_name(judged.side),
            "score": fault.assessment.to_string(),
            "moves": fault.moves.moves.iter().map(step).collect::<Vec<_>>(),
        }))
    }
}
