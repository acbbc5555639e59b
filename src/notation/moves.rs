//! Moves as text. Hub's form is written; PDN's forms are read as well.

use nom::character::complete::one_of;
use nom::combinator::{all_consuming, opt};
use nom::multi::many1;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::Notation;
use super::squares::square_token;
use crate::board::Square;
use crate::error::{Error, Result, quote, refuse};
use crate::rules::{Game, Move, route};

impl Game {
    /// Reads a legal move: `32-28`, Hub's `28x19x23`, or a PDN form that names one move, such as
    /// `28x19`, a full path or `c3-d4`.
    pub fn parse_move(&self, text: &str) -> std::result::Result<Move, Error> {
        Notation::standard(self.variant()).read_move(self, text)
    }

    /// Writes a move in Hub's form: `32-28`, or from, to and each captured square, as in `28x19x23`.
    pub fn move_text(&self, played: Move) -> String {
        Notation::standard(self.variant()).write_move(played)
    }
}

impl Notation {
    pub(crate) fn write_move(self, played: Move) -> String {
        let (from, to) = (self.number(played.from), self.number(played.to));
        if !played.is_capture() {
            return format!("{from}-{to}");
        }
        let mut victims: Vec<_> = played.captured.squares().map(|at| self.number(at)).collect();
        victims.sort_unstable();
        victims.iter().fold(format!("{from}x{to}"), |text, victim| format!("{text}x{victim}"))
    }

    /// Writes a set of moves, sorted as text.
    pub(crate) fn write_choices(self, moves: &[Move]) -> String {
        let mut texts: Vec<_> = moves.iter().map(|&choice| self.write_move(choice)).collect();
        texts.sort_unstable();
        texts.join(" ")
    }

    pub(crate) fn read_move(self, game: &Game, text: &str) -> Result<Move> {
        const MOST_SHOWN: usize = 60;
        let listed = |moves: &[Move]| match moves.split_at_checked(MOST_SHOWN) {
            Some((shown, [_, ..])) => format!("{} ...", self.write_choices(shown)),
            _ => self.write_choices(moves),
        };
        let legal = game.legal_moves();
        if legal.is_empty() {
            refuse!("illegal move {}: the game is over", quote(text));
        }
        let problem = match self.matching_moves(game, &legal, text).as_deref() {
            Ok(&[only]) => return Ok(only),
            Ok([]) if legal[0].is_capture() => {
                format!("illegal move {}: {} has to capture", quote(text), game.turn())
            }
            Ok([]) => format!("illegal move {} for {}", quote(text), game.turn()),
            Ok(several) => {
                refuse!("ambiguous move {}: it could be {}", quote(text), listed(several))
            }
            Err(error) => format!("bad move {}: {error}", quote(text)),
        };
        refuse!("{problem}; legal moves: {}", listed(&legal))
    }

    /// Those of the `legal` moves that `text` can mean. The squares decide, not the signs.
    pub(crate) fn matching_moves(
        self,
        game: &Game,
        legal: &[Move],
        text: &str,
    ) -> Result<Vec<Move>> {
        let Ok((_, (from, rest))) = move_tokens(text) else {
            refuse!("a move looks like 32-28 or 28x19x23");
        };
        let from = self.square(from)?;
        let rest: Vec<Square> = rest.iter().map(|text| self.square(text)).collect::<Result<_>>()?;
        let (to, victims) = (rest[0], &rest[1..]);
        let hub_form = Move { captured: victims.iter().copied().collect(), from, to };
        if hub_form.captured.len() as usize == victims.len() && legal.contains(&hub_form) {
            return Ok(vec![hub_form]);
        }
        let fits = |choice: &&Move| {
            choice.from == from
                && Some(&choice.to) == rest.last()
                && (rest.len() == 1 || route::find(game, **choice, &rest).is_some())
        };
        Ok(legal.iter().filter(fits).copied().collect())
    }
}

fn move_tokens(text: &str) -> IResult<&str, (&str, Vec<&str>)> {
    all_consuming((square_token, many1(preceded(opt(one_of("-xX:")), square_token)))).parse(text)
}
