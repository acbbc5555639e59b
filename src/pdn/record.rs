//! The one form of a recorded game.

use super::annotate::Note;
use super::{Encoding, GameText, Problem, Replay, SquareForm, result_for, winner_by};
use crate::board::Color;
use crate::notation::Notation;
use crate::rules::{Game, Move, Outcome, Variant};

/// A game with its tags, comments and variations, and its main line as far as that is legal.
///
/// ```
/// use damengine::pdn::{Note, Record, SquareForm};
/// use damengine::{Game, Variant};
///
/// let mut game = Game::new(Variant::RUSSIAN);
/// let (played, other) = (game.parse_move("c3-d4")?, game.parse_move("e3-d4")?);
/// game.play(played)?;
///
/// let mut record = Record::new("Club night", ["Ann", "Bob"], &game);
/// record.set_tag("Round", 3);
/// record.set_winner(None);
/// record.annotate([Note::new("Solid").marked("!").with_variation(vec![other])]);
/// let text = record.to_pdn(Some(SquareForm::Numeric)).unwrap();
/// assert!(text.contains("1. 22-18! {Solid} ( 1. 23-18 )"), "{text}");
///
/// record.remove_notes(|comment| (comment == "Solid").then(|| ["!".into(), "e3-d4".into()]));
/// assert!(record.plies()[0].marks.is_empty() && record.variations(0).is_empty());
/// # Ok::<(), damengine::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Record {
    pub(super) text: GameText,
    pub(super) variant: Option<Variant>,
    pub(super) is_guess: bool,
    pub(super) guessed_encoding: Option<Encoding>,
    pub(super) replay: Result<Replay, Problem>,
}

/// A move of a [`Record`]'s main line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ply {
    /// The position in which it is played, with no history.
    pub before: Game,
    /// The move.
    pub played: Move,
    /// `12.` or `12...`.
    pub number: String,
    /// Its marks, such as `!?` or `$4`.
    pub marks: String,
    /// Its comments, joined.
    pub comment: String,
}

impl Record {
    /// The record of a game's moves so far. `names` are White's and Black's.
    pub fn new(event: &str, names: [&str; 2], game: &Game) -> Self {
        let mut replayed = game.start();
        let mut text = GameText::of_game(event, names, &replayed);
        for (_, played) in game.history() {
            text.push_move(&replayed, played);
            replayed.play_unchecked(played);
        }
        let replay = Ok(text.replay_line(Notation::printed(game.variant()), game.start(), 0));
        Self {
            text,
            variant: Some(game.variant()),
            is_guess: false,
            guessed_encoding: None,
            replay,
        }
    }

    /// A position with no moves, as a line of a list of FENs gives it. A bad FEN is the record's error.
    pub fn of_fen(variant: Variant, fen: &str, line: u64) -> Self {
        let text = GameText { line, tags: vec![("FEN".into(), fen.into())], ..GameText::default() };
        let replay = text.replay(Notation::printed(variant));
        Self { text, variant: Some(variant), is_guess: false, guessed_encoding: None, replay }
    }

    /// The names and values of its tags, in order.
    pub fn tags(&self) -> &[(String, String)] {
        &self.text.tags
    }

    /// The value of a tag, whatever the case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.text.tag(name)
    }

    /// Adds or replaces a tag. The moves keep their meaning, whatever it says.
    pub fn set_tag(&mut self, name: &str, value: impl std::fmt::Display) {
        self.text.set_tag(name, value);
    }

    /// The name of a side's player, if the tags give one. PlayStrategy calls the opener `P1`, and the
    /// other `P2`.
    pub fn player(&self, side: Color) -> Option<&str> {
        let by_color = if side == Color::White { "White" } else { "Black" };
        let by_order = if side == self.opener() { "P1" } else { "P2" };
        let mut names = [by_color, by_order].into_iter().filter_map(|tag| self.tag(tag));
        names.find(|name| !matches!(*name, "" | "?"))
    }

    /// The side whose points come first in a result: the variant's, unless a long `GameType` names
    /// the other.
    pub fn opener(&self) -> Color {
        let usual = self.variant.map_or(Color::White, Variant::opener);
        self.notation().map_or(usual, |notation| notation.layout().opener)
    }

    /// The winner that a result such as `1-0` names in this record, or `Some(None)` for a draw.
    pub fn read_result(&self, text: &str) -> Option<Option<Color>> {
        winner_by(self.opener(), text)
    }

    /// The winner, or `Some(None)` for a draw. A win on the board counts before the
    /// [result](Self::result), unless the variant is a guess.
    pub fn winner(&self) -> Option<Option<Color>> {
        let on_board = self.outcome().filter(|_| !self.is_guess).and_then(|end| end.winner);
        on_board.map(Some).or_else(|| self.read_result(self.result()?))
    }

    /// How the rules end the game, if the main line is legal and goes that far.
    fn outcome(&self) -> Option<Outcome> {
        // Collections have an empty board where a problem is missing.
        let game = self.game().filter(|game| game.position().occupied().any())?;
        game.outcome().filter(|_| self.error().is_none())
    }

    /// Warns of a result that the final position rules out.
    pub(super) fn check_result(&mut self) {
        let Some(result) = self.result() else { return };
        let Some(written) = self.read_result(result) else { return };
        let Some(end) = self.outcome().filter(|end| end.winner != written) else { return };
        let truth = match end.winner {
            Some(side) => format!("{side} has won on the board"),
            None => format!("the rules make the final position a draw ({})", end.reason),
        };
        let warning = Problem::new(self.line(), format!("the result is {result}, but {truth}"));
        self.text.warnings.push(warning);
    }

    /// The result as it is written, after the moves or else in the tag.
    pub fn result(&self) -> Option<&str> {
        self.text.result()
    }

    /// What ends the moves: `*` or a result. A game that was cut off has neither.
    pub fn terminator(&self) -> Option<&str> {
        self.text.terminator.as_deref()
    }

    /// Sets the result: a win for a side, or a draw.
    pub fn set_winner(&mut self, winner: Option<Color>) {
        let variant = self.variant.unwrap_or(Variant::NORMAL);
        self.text.set_result(result_for(variant, self.opener(), winner));
    }

    /// `None` if the tags name a game that we do not play.
    pub fn variant(&self) -> Option<Variant> {
        self.variant
    }

    /// Whether the variant was inferred from the moves.
    pub fn is_guess(&self) -> bool {
        self.is_guess
    }

    /// Set once the stream has shown text that is not UTF-8.
    pub fn guessed_encoding(&self) -> Option<Encoding> {
        self.guessed_encoding
    }

    /// The line of the stream on which it starts.
    pub fn line(&self) -> u64 {
        self.text.line
    }

    /// The bytes before it, once the stream is UTF-8.
    pub fn offset(&self) -> u64 {
        self.text.offset
    }

    /// The first thing that is wrong.
    pub fn error(&self) -> Option<&Problem> {
        let in_moves = self.replay.as_ref().map_or_else(Some, |replay| replay.error.as_ref());
        // After a word that cannot be read, the next move is illegal for no fault of its own.
        self.text.error.iter().chain(in_moves).min_by_key(|problem| problem.line)
    }

    /// Whether all of its text was understood, though a move may be illegal.
    pub fn is_readable(&self) -> bool {
        self.text.error.is_none() && self.replay.is_ok()
    }

    /// Oddities that do not spoil it.
    pub fn warnings(&self) -> impl Iterator<Item = &Problem> {
        self.text.warnings.iter().chain(self.replay.iter().flat_map(|replay| &replay.warnings))
    }

    /// How it names squares. This and the two below are `None` if there is no position to start from.
    pub fn notation(&self) -> Option<Notation> {
        Some(self.replay.as_ref().ok()?.notation)
    }

    /// The game before the first move.
    pub fn start(&self) -> Option<&Game> {
        Some(&self.replay.as_ref().ok()?.start)
    }

    /// The game after the main line. Its history goes back to the last position that was set up.
    pub fn game(&self) -> Option<&Game> {
        Some(&self.replay.as_ref().ok()?.end)
    }

    /// How many [`Self::plies`] there are.
    pub fn ply_count(&self) -> usize {
        self.replay.as_ref().map_or(0, |replay| replay.steps.len())
    }

    /// The moves of the main line.
    pub fn plies(&self) -> Vec<Ply> {
        let Ok(main) = &self.replay else { return Vec::new() };
        let moves = self.text.numbered(main, None).into_iter().zip(&main.steps);
        moves
            .map(|(legal, step)| Ply {
                number: legal.number(),
                marks: self.text.marks_after(step.last_item),
                comment: self.text.comment_after(Some(step.last_item)),
                before: legal.before,
                played: legal.played,
            })
            .collect()
    }

    /// The comments before the first move, joined.
    pub fn first_comment(&self) -> String {
        self.text.comment_after(None)
    }

    /// The lines in place of one of the [`Self::plies`], each as a record with no tags but its `FEN`.
    pub fn variations(&self, ply: usize) -> Vec<Self> {
        let Ok(main) = &self.replay else { return Vec::new() };
        let Some((step, (before, _))) = main.steps.iter().zip(main.moves()).nth(ply) else {
            return Vec::new();
        };
        let tags = vec![("FEN".to_owned(), main.notation.write_fen(before.position()))];
        let record = |items: &[_]| {
            let text =
                GameText { tags: tags.clone(), items: items.to_vec(), ..GameText::default() };
            let replay = text.replay_line(main.notation, before.clone(), 0);
            Self { text, replay: Ok(Replay { is_guess: self.is_guess, ..replay }), ..*self }
        };
        self.text.variations_after(step.last_item).into_iter().map(record).collect()
    }

    /// Adds one note to each of the [`Self::plies`] in turn, unless the move has that note already.
    pub fn annotate(&mut self, notes: impl IntoIterator<Item = Note>) {
        self.edit(|text, main| text.annotate(main, notes.into_iter()));
    }

    /// Undoes [`Self::annotate`]. For a comment that is to go, `ours` gives the marks that may have
    /// come with it, separated by spaces, and the first move of its variation. Either may be empty.
    /// A move loses one comment at most: the last of those.
    pub fn remove_notes(&mut self, ours: impl Fn(&str) -> Option<[String; 2]>) {
        self.edit(|text, main| text.remove_notes(main, ours));
    }

    fn edit(&mut self, change: impl FnOnce(&mut GameText, &Replay)) {
        if let Ok(main) = &mut self.replay {
            change(&mut self.text, main);
            let replay = self.text.replay_line(main.notation, main.start.clone(), 0);
            *main = Replay { is_guess: self.is_guess, ..replay };
        }
    }

    /// The game as PDN 3.0, with the squares of an 8x8 board in `form` or else as they are. `None`
    /// unless it [is readable](Self::is_readable), since it could not be written truly.
    pub fn to_pdn(&self, form: Option<SquareForm>) -> Option<String> {
        Some(self.text.write(self.replay.as_ref().ok().filter(|_| self.is_readable())?, form))
    }
}
