//! Moves as text. Hub's form is written; PDN's forms are read as well.

use nom::Parser;
use nom::character::complete::one_of;
use nom::combinator::opt;
use nom::sequence::preceded;

use super::Notation;
use super::squares::{in_ascii, square_token};
use crate::board::{Bitboard, Direction, Square};
use crate::error::{Error, ErrorKind, Result, error, quote, refuse};
use crate::rules::{Game, Move, route};

/// Room for both ends of a move and 30 captured pieces.
pub(crate) type Squares = arrayvec::ArrayVec<Square, 32>;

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

    /// Writes a legal move as its path: `32-28`, or each square that a capture lands on, as in
    /// `32x23x12`.
    pub fn path_text(&self, played: Move) -> String {
        Notation::standard(self.variant()).write_path(self, played)
    }

    /// The squares that a legal move lands on, in order.
    pub fn route(&self, played: Move) -> Vec<Square> {
        landings(self, played).unwrap_or(vec![played.to])
    }
}

impl Notation {
    /// [`Game::move_text`] with the square names of this notation.
    pub fn write_move(self, played: Move) -> String {
        let (mut text, push_name) = (String::with_capacity(16), self.namer());
        self.push_ends(&mut text, played);
        let mut victims: Vec<_> = played.captured.squares().collect();
        victims.sort_unstable_by_key(|&victim| self.number(victim));
        for victim in victims {
            text.push('x');
            push_name(&mut text, victim);
        }
        text
    }

    fn push_ends(self, text: &mut String, played: Move) {
        let push_name = self.namer();
        push_name(text, played.from);
        text.push(if played.is_capture() { 'x' } else { '-' });
        push_name(text, played.to);
    }

    /// Writes a set of moves, sorted as text.
    pub(crate) fn write_choices(self, moves: &[Move]) -> String {
        let mut texts: Vec<_> = moves.iter().map(|&choice| self.write_move(choice)).collect();
        texts.sort_unstable();
        texts.join(" ")
    }

    /// Writes a move as PDN does: a capture names every square that it lands on.
    pub fn write_path(self, game: &Game, played: Move) -> String {
        let Some(landings) = landings(game, played) else { return self.write_move(played) };
        landings.iter().fold(self.name(played.from), |text, &to| text + "x" + &self.name(to))
    }

    /// Appends [`Self::write_path`] of a legal move. Only one that takes several pieces needs its game.
    pub(crate) fn push_path(self, text: &mut String, game: impl FnOnce() -> Game, played: Move) {
        match played.captured.len() {
            0 | 1 => self.push_ends(text, played),
            _ => *text += &self.write_path(&game(), played),
        }
    }

    /// [`Self::write_path`] for moves that follow each other, as far as they are legal.
    pub fn write_line(self, start: &Game, line: &[Move]) -> Vec<String> {
        let mut game = start.restarted();
        let write = |&played: &Move| {
            let text = self.write_path(&game, played);
            game.play(played).ok().map(|()| text)
        };
        line.iter().map_while(write).collect()
    }

    /// [`Game::parse_move`] with the square names of this notation.
    pub fn read_move(self, game: &Game, text: &str) -> Result<Move> {
        let legal = game.legal_moves();
        let matches = self.squares_of_move(text).map(|squares| named_by(game, &legal, &squares));
        match matches.as_deref() {
            Ok(&[only]) => Ok(only),
            Ok([]) => Err(self.refusal(game, text, None)),
            Ok(several) => {
                refuse!(
                    AmbiguousMove,
                    "ambiguous move {}: it could be {}",
                    quote(text),
                    self.listed(several)
                )
            }
            Err(error) => Err(self.refusal(game, text, Some(error))),
        }
    }

    /// Says why `text` is no move here, and what the moves are.
    pub(crate) fn refusal(self, game: &Game, text: &str, unreadable: Option<&Error>) -> Error {
        let (legal, text, turn) = (game.legal_moves(), quote(text), game.turn());
        let problem = match (unreadable, legal.first()) {
            (_, None) => return error!(IllegalMove, "illegal move {text}: the game is over"),
            (Some(error), _) => format!("bad move {text}: {error}"),
            (_, Some(any)) if any.is_capture() => {
                format!("illegal move {text}: {turn} has to capture")
            }
            _ => format!("illegal move {text} for {turn}"),
        };
        let kind = unreadable.map_or(ErrorKind::IllegalMove, Error::kind);
        Error::new(kind, format!("{problem}; legal moves: {}", self.listed(&legal)))
    }

    fn listed(self, moves: &[Move]) -> String {
        const MAX_SHOWN: usize = 60;
        match moves.split_at_checked(MAX_SHOWN) {
            Some((shown, [_, ..])) => format!("{} ...", self.write_choices(shown)),
            _ => self.write_choices(moves),
        }
    }

    /// Reads the two or more squares of a move. Only they decide what it means, so `-` and `x` are
    /// interchangeable.
    pub(crate) fn squares_of_move(self, text: &str) -> Result<Squares> {
        if let Some(ends) = self.number_order().two_numbers(text) {
            return Ok(Squares::from_iter(ends));
        }
        let malformed = || error!(Syntax, "a move looks like 32-28 or 28x19x23");
        let text = in_ascii(text);
        let (mut rest, first) = square_token(&text).map_err(|_| malformed())?;
        let mut squares = Squares::from_iter([self.square(first)?]);
        while !rest.is_empty() || squares.len() < 2 {
            let next = preceded(opt(one_of("-xX:")), square_token).parse(rest);
            let (after, name) = next.map_err(|_| malformed())?;
            squares.try_push(self.square(name)?).map_err(|_| malformed())?;
            rest = after;
        }
        Ok(squares)
    }
}

/// The landing squares as PDN writes them: where the capture turns, or right behind the captured
/// piece if it goes straight on.
fn landings(game: &Game, capture: Move) -> Option<Vec<Square>> {
    let mut landings = route::find(game, capture, &[])?;
    let (mut from, mut left) = (capture.from, capture.captured);
    for next in 1..landings.len() {
        let (way, passed) = straight_line(game, from, landings[next - 1])?;
        if straight_line(game, landings[next - 1], landings[next])?.0 == way {
            landings[next - 1] = (passed & left).step(way).first();
        }
        (from, left) = (landings[next - 1], left & !passed);
    }
    Some(landings)
}

/// The direction in which a capture can go from one square to another, and the squares between.
pub(crate) fn straight_line(
    game: &Game,
    from: Square,
    to: Square,
) -> Option<(Direction, Bitboard)> {
    let rules = game.variant().rules();
    let ray = |start: Square, way| start.slide(way, rules.board.squares);
    let way = *rules.capture_directions.iter().find(|&&way| ray(from, way).contains(to))?;
    Some((way, ray(from, way) & ray(to, way.reversed())))
}

/// The legal moves that some squares can mean, in Hub's form or as a path.
pub(crate) fn named_by(game: &Game, legal: &[Move], squares: &[Square]) -> Vec<Move> {
    let by_path = || in_full(with_path(game, legal, squares).collect(), squares);
    hub_form(legal, squares).map_or_else(by_path, |only| vec![only])
}

/// Narrows the moves that fit a path to the one whose every landing the path names. If there is no
/// such move, all of them remain.
pub(crate) fn in_full(fitting: Vec<Move>, path: &[Square]) -> Vec<Move> {
    let whole = fitting.iter().find(|capture| capture.captured.len() as usize == path.len() - 1);
    whole.copied().map_or(fitting, |only| vec![only])
}

/// The legal move that goes from the first square to the second, and captures the others.
pub(crate) fn hub_form(legal: &[Move], squares: &[Square]) -> Option<Move> {
    let [from, to, ref victims @ ..] = *squares else { return None };
    let meant = Move { captured: victims.iter().copied().collect(), from, to };
    (meant.captured.len() as usize == victims.len() && legal.contains(&meant)).then_some(meant)
}

/// The legal moves that go from the first square to the last, by way of the others.
pub(crate) fn with_path(
    game: &Game,
    legal: &[Move],
    squares: &[Square],
) -> impl Iterator<Item = Move> {
    let fits = move |choice: &Move| match *squares {
        [from, .., to] if (choice.from, choice.to) == (from, to) => {
            squares.len() == 2 || route::find(game, *choice, &squares[1..]).is_some()
        }
        _ => false,
    };
    legal.iter().copied().filter(fits)
}
