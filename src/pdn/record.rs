//! The one form of a recorded game.

use super::build::build_tree;
use super::facts::{player_in, result_in, year_in};
use super::game_text::{FORCED, GameText, Problem};
use super::replay::Replay;
use super::result::{Winner, result_for, winner_by};
use super::tags::Tags;
use super::tree::{Content, Entry, NodeData, NodeId, Tree};
use crate::board::Color;
use crate::notation::text::Encoding;
use crate::notation::{Notation, SquareForm};
use crate::rules::{Game, Move, Outcome, Variant};

/// A game with its tags, and an editable tree of its moves, comments and variations.
///
/// [`Self::root`] leads into the tree, and [`Self::plies`] is the main line as a plain list.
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
/// let [played, other] = [0, 1].map(|index| record.root().children()[index].id());
/// record.set_marks(played, "")?;
/// record.delete(other)?;
/// assert!(record.plies()[0].marks.is_empty() && record.variations(0).is_empty());
/// # Ok::<(), damengine::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Record {
    pub(super) tags: Tags,
    pub(super) tree: Tree,
    /// The error says why there is no position to start from.
    pub(super) main: Result<MainLine, Problem>,
    terminator: Option<String>,
    variant: Option<Variant>,
    pub(super) is_guess: bool,
    pub(super) guessed_encoding: Option<Encoding>,
    /// The form of the squares in the first move that was read.
    pub(super) written_form: Option<SquareForm>,
    line: u64,
    offset: u64,
    /// The first piece of text that could not be read.
    pub(super) text_error: Option<Problem>,
    warnings: Vec<Problem>,
}

/// A summary of the main line, kept so that most readers need not walk the tree.
#[derive(Clone, Debug)]
pub(super) struct MainLine {
    pub(super) notation: Notation,
    pub(super) start: Game,
    end: Game,
    pub(super) ply_count: usize,
    /// Why the line is not legal to its end.
    error: Option<Problem>,
}

/// A legal move of a [`Record`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ply {
    /// Its node in the tree.
    pub node: NodeId,
    /// The position in which it is played, with no history.
    pub before: Game,
    /// The move.
    pub played: Move,
    /// `12.` or `12...`.
    pub number: String,
    /// Its marks, such as `!?` or `$4`.
    pub marks: String,
    /// Its comments as one text, with their commands.
    pub comment: String,
}

impl Record {
    /// The record of a game's moves so far. `names` are White's and Black's.
    pub fn new(event: &str, names: [&str; 2], game: &Game) -> Self {
        let mut replayed = game.start();
        let text = GameText { tags: Tags::of_game(event, names, &replayed), ..GameText::default() };
        let replay = text.replay_line(Notation::printed(game.variant()), game.start(), 0);
        let mut record = Self::from_text(text, Some(game.variant()), Ok(replay));
        game.history().fold(NodeId::ROOT, |last, (_, played)| {
            replayed.play_unchecked(played);
            record.tree.append_move(last, played, replayed.position())
        });
        record.update_main_line();
        record
    }

    /// A position with no moves, from this `line` of a list of FENs. A bad FEN is the record's error.
    pub fn of_fen(variant: Variant, fen: &str, line: u64) -> Self {
        let tags = Tags(vec![("FEN".into(), fen.into())]);
        let text = GameText { line, tags, ..GameText::default() };
        let replay = text.replay(Notation::printed(variant));
        Self::from_text(text, Some(variant), replay)
    }

    /// Stands for text on this `line` that is no game.
    pub(crate) fn unreadable(line: u64, cause: String) -> Self {
        Self::from_text(
            GameText { line, ..GameText::default() },
            None,
            Err(Problem::new(line, cause)),
        )
    }

    pub(super) fn from_text(
        mut text: GameText,
        variant: Option<Variant>,
        replay: Result<Replay, Problem>,
    ) -> Self {
        let written_form = text.square_form();
        let tree = build_tree(&mut text, replay.as_ref().ok());
        let GameText { line, offset, tags, terminator, error: text_error, mut warnings, .. } = text;
        let main =
            replay.map(|Replay { notation, start, end, steps, error, warnings: more, .. }| {
                warnings.extend(more);
                MainLine { notation, start, end, ply_count: steps.len(), error }
            });
        Self {
            tags,
            tree,
            main,
            terminator,
            variant,
            is_guess: false,
            guessed_encoding: None,
            written_form,
            line,
            offset,
            text_error,
            warnings,
        }
    }

    /// Brings the summary up to date after the tree has changed.
    pub(super) fn update_main_line(&mut self) {
        let Ok(main) = &mut self.main else { return };
        (main.ply_count, main.error) = (0, None);
        for node in self.tree.line(NodeId::ROOT).map(|id| &self.tree[id]) {
            match (&node.content, node.position) {
                (Content::Move { played, .. }, _) => {
                    main.end.play_unchecked(*played);
                    main.ply_count += 1;
                }
                (Content::Unplayed(unplayed), _) => {
                    return main.error.clone_from(&unplayed.problem);
                }
                (_, Some(position)) => main.end = Game::starting_from(main.end.variant(), position),
                (_, None) => {}
            }
        }
    }

    /// The names and values of its tags, in order.
    pub fn tags(&self) -> &[(String, String)] {
        &self.tags.0
    }

    /// The value of a tag, whatever the case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.get(name)
    }

    /// Adds or replaces a tag. Tags such as `FEN` and `GameType` do not change what the moves mean,
    /// and are corrected when the game is written.
    pub fn set_tag(&mut self, name: &str, value: impl std::fmt::Display) {
        self.tags.set(name, value);
        self.let_result_tag_count(name);
    }

    /// Removes every tag of that name.
    pub fn remove_tag(&mut self, name: &str) {
        self.tags.remove(name);
        self.let_result_tag_count(name);
    }

    /// A result after the moves would otherwise overrule an edit of the `Result` tag.
    fn let_result_tag_count(&mut self, edited: &str) {
        if edited.eq_ignore_ascii_case("Result") && self.terminator.is_some() {
            self.terminator = Some("*".into());
        }
    }

    /// The name of a side's player, if the tags give one. PlayStrategy calls the opener `P1`, and the
    /// other `P2`.
    pub fn player(&self, side: Color) -> Option<&str> {
        player_in(&self.tags, side, self.opener())
    }

    /// The year in which it was played, if a tag such as `Date` gives all four digits.
    pub fn year(&self) -> Option<u16> {
        year_in(&self.tags)
    }

    /// The side whose points come first in a result: the variant's, unless a long `GameType` names
    /// the other.
    pub fn opener(&self) -> Color {
        let usual = self.variant.map_or(Color::White, Variant::opener);
        self.notation().map_or(usual, |notation| notation.layout().opener)
    }

    /// The winner that a result such as `1-0` names in this record. `None` if the text is no result.
    pub fn read_result(&self, text: &str) -> Option<Winner> {
        winner_by(self.opener(), text)
    }

    /// `None` while the game has no result. A win on the board counts before the
    /// [result](Self::result), unless the variant is a guess.
    pub fn winner(&self) -> Option<Winner> {
        let on_board = self.outcome().filter(|_| !self.is_guess).and_then(|end| end.winner);
        on_board.map(Winner::Side).or_else(|| self.read_result(self.result()?))
    }

    /// How the rules end the game, if the main line is legal and goes that far.
    pub fn outcome(&self) -> Option<Outcome> {
        // Collections have an empty board where a problem is missing.
        let game = self.game().filter(|game| game.position().occupied().any())?;
        game.outcome().filter(|_| self.error().is_none())
    }

    /// Warns of a result that the final position rules out.
    pub(super) fn check_result(&mut self) {
        let Some(result) = self.result() else { return };
        let Some(written) = self.read_result(result) else { return };
        let Some(end) = self.outcome().filter(|end| end.winner != written.side()) else { return };
        let truth = match end.winner {
            Some(side) => format!("{side} has won on the board"),
            None => format!("the rules make the final position a draw ({})", end.reason),
        };
        let warning = Problem::new(self.line(), format!("the result is {result}, but {truth}"));
        self.warnings.push(warning);
    }

    /// The result as it is written, after the moves or else in the tag.
    pub fn result(&self) -> Option<&str> {
        result_in(&self.tags, self.terminator())
    }

    /// What ends the moves: `*` or a result. A game that was cut off has neither.
    pub fn terminator(&self) -> Option<&str> {
        self.terminator.as_deref()
    }

    /// Sets the result: a win for a side, or a draw.
    pub fn set_winner(&mut self, winner: Option<Color>) {
        let variant = self.variant.unwrap_or(Variant::NORMAL);
        let result = result_for(variant, self.opener(), winner);
        self.tags.set("Result", result);
        self.terminator = Some(result.into());
    }

    /// `None` if the tags name a game that we do not play.
    pub fn variant(&self) -> Option<Variant> {
        self.variant
    }

    /// Whether the variant was inferred from the moves.
    pub fn is_guess(&self) -> bool {
        self.is_guess
    }

    /// Takes a guessed variant for certain, so that [`Self::to_pdn`] names it.
    pub fn accept_guess(&mut self) {
        self.is_guess = false;
    }

    /// The encoding that was guessed, if the stream has held text that is not UTF-8 up to this game.
    pub fn guessed_encoding(&self) -> Option<Encoding> {
        self.guessed_encoding
    }

    /// The line of the stream on which it starts.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// How many bytes of the stream come before it, counted in UTF-8.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// The first thing that is wrong. An illegal move in a variation does not count.
    pub fn error(&self) -> Option<&Problem> {
        let in_moves = self.main.as_ref().map_or_else(Some, |main| main.error.as_ref());
        // A word that cannot be read makes the next move illegal too, so the earlier problem is the cause.
        self.text_error.iter().chain(in_moves).min_by_key(|problem| problem.line)
    }

    /// Whether all of its text was understood, though a move may be illegal.
    pub fn is_readable(&self) -> bool {
        self.text_error.is_none() && self.main.is_ok()
    }

    /// Repairs and oddities that do not make it a bad game.
    pub fn warnings(&self) -> impl Iterator<Item = &Problem> {
        self.warnings.iter()
    }

    /// How it names squares. Like [`Self::start`] and [`Self::game`], this is `None` if the game has no
    /// valid position to start from.
    pub fn notation(&self) -> Option<Notation> {
        Some(self.main.as_ref().ok()?.notation)
    }

    /// The game before the first move.
    pub fn start(&self) -> Option<&Game> {
        Some(&self.main.as_ref().ok()?.start)
    }

    /// The game after the main line. Its history goes back to the last position that was set up.
    pub fn game(&self) -> Option<&Game> {
        Some(&self.main.as_ref().ok()?.end)
    }

    /// How many [`Self::plies`] there are.
    pub fn ply_count(&self) -> usize {
        self.main.as_ref().map_or(0, |main| main.ply_count)
    }

    /// The legal moves of the main line.
    pub fn plies(&self) -> Vec<Ply> {
        self.plies_from(NodeId::ROOT)
    }

    /// The legal moves of the line that begins with `start`.
    pub(crate) fn plies_from(&self, start: NodeId) -> Vec<Ply> {
        let ply = |id: NodeId| {
            let node = &self.tree[id];
            let marks = node.entries.iter().filter_map(|entry| match entry {
                Entry::Mark(mark) if mark != FORCED => Some(mark.as_str()),
                _ => None,
            });
            Some(Ply {
                node: id,
                played: node.played()?,
                before: Game::starting_from(self.variant?, self.tree[node.previous?].position?),
                number: node.number.to_string(),
                marks: Vec::from_iter(marks).join(" "),
                comment: joined_comments(node),
            })
        };
        self.tree.line(start).filter_map(ply).collect()
    }

    /// The comments before the first move, as one text.
    pub fn first_comment(&self) -> String {
        joined_comments(&self.tree[NodeId::ROOT])
    }

    /// A copy of each line that replaces one of the [`Self::plies`], as a record with only a `FEN` tag.
    pub fn variations(&self, ply: usize) -> Vec<Self> {
        let nodes = self.tree.line(NodeId::ROOT).map(|id| &self.tree[id]);
        let replaced = nodes.filter(|node| node.played().is_some()).nth(ply);
        let copy = |start: NodeId| {
            let (notation, position) = (self.notation()?, self.tree[start].position?);
            let tags = Tags(vec![("FEN".into(), notation.write_fen(&position))]);
            let text = GameText { tags, ..GameText::default() };
            let replay =
                text.replay_line(notation, Game::starting_from(self.variant?, position), 0);
            let empty = Self::from_text(text, self.variant, Ok(replay));
            let (is_guess, written_form) = (self.is_guess, self.written_form);
            let mut record =
                Self { tree: self.tree.copy_of(start), is_guess, written_form, ..empty };
            record.update_main_line();
            Some(record)
        };
        replaced.into_iter().flat_map(NodeData::variations).filter_map(copy).collect()
    }
}

fn joined_comments(node: &NodeData) -> String {
    let comments = node.entries.iter().filter_map(|entry| match entry {
        Entry::Comment(text) => Some(text.trim()),
        _ => None,
    });
    Vec::from_iter(comments).join(" ")
}
