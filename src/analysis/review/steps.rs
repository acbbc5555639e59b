//! A game's tree in the form that the page and the HTML report draw.
//!
//! With the feature `typescript`, these types are also declared for the scripts in `web/`.

use serde::{Deserialize, Serialize};

use super::{Review, remove_notes};
use crate::analysis::assessment::Assessment;
use crate::analysis::wording::{round, side_name};
use crate::board::{Piece, Square};
use crate::error::Result;
use crate::notation::Notation;
use crate::pdn::{
    Annotation, Command, FORCED, GLYPH_MARKS, Node, NodeId, NodeKind, Record, commands_in,
};
use crate::rules::{Game, Move, Position};

/// Deeper variations are not shown, since nobody could read them and each level uses stack.
const MAX_DEPTH: usize = 20;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct GameTree {
    /// The variant's name, followed by any house rules.
    variant: String,
    layout: Layout,
    start: Step,
    /// The main line.
    steps: Vec<Step>,
}

/// The squares that are played on. Everywhere else, a square is an index into this list.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Layout {
    size: u32,
    squares: Vec<Cell>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct Cell {
    row: u32,
    column: u32,
    name: String,
    #[serde(skip)]
    square: Square,
}

/// A position, and the move that has led to it. For the start of the game, the move's texts are empty.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct Step {
    /// Its node in the record, and that of the step before it.
    node: u32,
    parent: u32,
    /// Hub's letter for the piece on each square, or `e` for an empty one.
    pieces: String,
    fen: String,
    /// The squares that the move starts on, ends on and captures.
    touched: Vec<usize>,
    /// `12.` or `12...`.
    number: String,
    text: String,
    /// The user's marks.
    marks: String,
    remarks: Vec<Remark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    evaluation: Option<Evaluation>,
}

/// One of the things that are written after a move.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
enum Remark {
    Comment { text: String },
    Clock { text: String, title: &'static str },
    // A move that is not legal, or that follows such a move.
    Unplayed { text: String },
    Error { text: String },
    Variation(Variation),
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct Variation {
    /// Only the better line that a review has found has a title.
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    /// What is written before its first move.
    remarks: Vec<Remark>,
    steps: Vec<Step>,
}

/// What a review says about one position of the main line. The page stores this with its game.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Evaluation {
    /// For White, as in `+0.17` or `Black wins in 3`.
    pub score: String,
    /// The chances that White wins and that Black wins.
    pub chances: (f64, f64),
    /// What is wrong with the move that has led here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<AdviceText>,
}

/// An [`Advice`](super::Advice) as it is shown.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct AdviceText {
    /// Such as `Blunder`.
    pub name: String,
    pub mark: String,
    pub side: String,
    /// The moves of the better line, and its score.
    pub better: Vec<String>,
    pub score: String,
}

impl Evaluation {
    /// One for the start, and one for each move.
    pub fn all(review: &Review, notation: Notation) -> Vec<Self> {
        let new = |assessment: Assessment, advice| Self {
            score: assessment.to_string(),
            chances: (round(assessment.chances.win, 3), round(assessment.chances.loss, 3)),
            advice,
        };
        let moves = review.moves.iter().map(|reviewed| {
            let advice = reviewed.advice.as_ref().map(|advice| AdviceText {
                name: advice.kind.to_string(),
                mark: advice.mark.into(),
                side: side_name(reviewed.side).into(),
                better: notation.write_line(&reviewed.ply.before, &advice.moves.moves),
                score: advice.assessment.to_string(),
            });
            new(reviewed.assessment, advice)
        });
        review.start.map(|start| new(start, None)).into_iter().chain(moves).collect()
    }
}

impl Layout {
    pub fn new(notation: Notation) -> Self {
        let cell =
            |(row, column, square)| Cell { row, column, name: notation.name(square), square };
        Self {
            size: notation.variant().size(),
            squares: notation.drawn_squares().map(cell).collect(),
        }
    }

    pub fn index_of(&self, square: Square) -> usize {
        let index = self.squares.iter().position(|cell| cell.square == square);
        index.expect("the square is on this board")
    }

    fn pieces(&self, position: &Position) -> String {
        let letter = |cell: &Cell| position.piece(cell.square).map_or('e', Piece::letter);
        self.squares.iter().map(letter).collect()
    }
}

impl GameTree {
    /// `evaluations` belong to the start and the first moves of the main line. Where a move has one,
    /// it is shown in place of our note in the record. Returns `None` if the game has no start.
    pub fn new(
        record: &Record,
        notation: Notation,
        evaluations: &[Evaluation],
    ) -> Result<Option<Self>> {
        let mut without_notes = record.clone();
        remove_notes(&mut without_notes)?;
        let builder = Builder { notation, layout: Layout::new(notation), without_notes };
        let Some(mut start) = builder.step(record.root(), evaluations.first(), 0) else {
            return Ok(None);
        };
        let evaluations = evaluations.get(1..).unwrap_or_default();
        let steps = builder.line(record.root(), &mut start.remarks, evaluations, 0);
        Ok(Some(Self { variant: notation.variant().label(), layout: builder.layout, start, steps }))
    }
}

struct Builder {
    notation: Notation,
    layout: Layout,
    /// The record without our notes. Its nodes have the same ids.
    without_notes: Record,
}

impl Builder {
    /// The legal moves after `start`. Whatever else the line holds becomes a remark on the move before
    /// it, or is added to `first_remarks` if there is no such move.
    fn line(
        &self,
        start: Node,
        first_remarks: &mut Vec<Remark>,
        evaluations: &[Evaluation],
        depth: usize,
    ) -> Vec<Step> {
        let (mut steps, mut error) = (Vec::<Step>::new(), None);
        for node in start.line() {
            if node.played().is_some() {
                steps.extend(self.step(node, evaluations.get(steps.len()), depth));
                continue;
            }
            let remarks = steps.last_mut().map_or(&mut *first_remarks, |step| &mut step.remarks);
            if node.kind() == NodeKind::Unplayed {
                let text = format!("{} {}{}", node.number(), node.text(), marks(node));
                remarks.push(Remark::Unplayed { text });
            }
            remarks.extend(self.remarks(node, None, depth));
            // An error in the main line is shown above the game.
            error = error.or(node.error().filter(|_| depth > 0));
        }
        let remarks = steps.last_mut().map_or(first_remarks, |step| &mut step.remarks);
        remarks.extend(error.map(|error| Remark::Error { text: error.message.clone() }));
        steps
    }

    fn step(&self, node: Node, evaluation: Option<&Evaluation>, depth: usize) -> Option<Step> {
        let (position, before, played) = (node.position()?, node.before()?, node.played());
        let written = evaluation.and_then(|_| self.without_notes.node(node.id())).unwrap_or(node);
        let advice = evaluation.and_then(|evaluation| evaluation.advice.as_ref());
        let better = advice.and_then(|advice| self.better_line(node, &before, advice));
        let ends_and_captures =
            |played: Move| played.captures().chain([played.from(), played.to()]);
        let touched = played.into_iter().flat_map(ends_and_captures);
        // A position that is set up has no step of its own.
        let mut ancestors = std::iter::successors(node.parent(), |node| node.parent());
        let parent = ancestors.find(|node| node.played().is_some()).map_or(NodeId::ROOT, Node::id);
        Some(Step {
            node: node.id().into(),
            parent: parent.into(),
            pieces: self.layout.pieces(position),
            fen: Game::starting_from(self.notation.variant(), *position).fen(),
            touched: touched.map(|square| self.layout.index_of(square)).collect(),
            number: played.map(|_| node.number()).unwrap_or_default(),
            text: played
                .map(|played| self.notation.write_path(&before, played))
                .unwrap_or_default(),
            marks: marks(written),
            remarks: self.remarks(written, better, depth),
            evaluation: evaluation.cloned(),
        })
    }

    /// The variation that shows the better line, with its title. The user may have extended it.
    fn better_line<'a>(
        &self,
        node: Node<'a>,
        before: &Game,
        advice: &AdviceText,
    ) -> Option<(Node<'a>, String)> {
        let start = node.variations().find(|start| {
            let moves = Vec::from_iter(start.line().map_while(Node::played));
            self.notation.write_line(before, &moves).starts_with(&advice.better)
        })?;
        Some((start, format!("{}. Better ({}):", advice.name, advice.score)))
    }

    /// A node's comments and variations in the order written. The better line comes last, unless it is
    /// among them.
    fn remarks(&self, node: Node, mut better: Option<(Node, String)>, depth: usize) -> Vec<Remark> {
        let mut remarks = Vec::new();
        for annotation in node.annotations() {
            match annotation {
                Annotation::Mark(_) => {}
                Annotation::Comment(comment) => remarks.extend(comment_remarks(comment)),
                Annotation::Variation(start) => {
                    let title = better.take_if(|(line, _)| line.id() == start.id());
                    remarks.push(self.variation(start, title.map(|(_, title)| title), depth + 1));
                }
            }
        }
        remarks.extend(better.map(|(start, title)| self.variation(start, Some(title), depth + 1)));
        remarks
    }

    fn variation(&self, start: Node, title: Option<String>, depth: usize) -> Remark {
        if depth > MAX_DEPTH {
            return Remark::Error { text: "nested too deeply to show".into() };
        }
        let mut remarks = self.remarks(start, None, depth);
        let steps = self.line(start, &mut remarks, &[], depth);
        Remark::Variation(Variation { title, remarks, steps })
    }
}

/// A node's marks, with `$1` to `$6` written as `!`, `?` and so on.
fn marks(node: Node) -> String {
    fn shown(mark: &str) -> Option<&'static str> {
        let number: usize = mark.strip_prefix('$')?.parse().ok()?;
        GLYPH_MARKS.get(number.checked_sub(1)?).copied()
    }
    let marks = node.marks();
    let marks = marks.split_whitespace().filter(|&mark| mark != FORCED);
    Vec::from_iter(marks.map(|mark| shown(mark).unwrap_or(mark))).join(" ")
}

/// A comment's clock times, and then its words. Commands that we do not know stay among the words.
fn comment_remarks(comment: &str) -> Vec<Remark> {
    let (mut remarks, mut words, mut copied) = (Vec::new(), String::new(), 0);
    for Command { name, value, span } in commands_in(comment) {
        words += &comment[copied..span.start];
        copied = span.end;
        let clock = |title| Remark::Clock { text: clock_text(value), title };
        match name {
            "clk" | "clock" => remarks.push(clock("On the clock")),
            "emt" | "egt" | "mct" => remarks.push(clock("Time used")),
            "eval" => words += value,
            // This only marks a note as ours.
            "damengine" => {}
            _ => words += &comment[span],
        }
    }
    words += &comment[copied..];
    let text = words.trim();
    remarks.extend((!text.is_empty()).then(|| Remark::Comment { text: text.into() }));
    remarks
}

/// Shortens times such as `w0:09:58 B1:02:03` to `09:58 1:02:03`.
fn clock_text(value: &str) -> String {
    let times = value.split_whitespace().map(|time| {
        let time = time.trim_start_matches(['w', 'W', 'b', 'B']);
        let without_hours = time.trim_start_matches('0').strip_prefix(':');
        without_hours.filter(|rest| rest.contains(':')).unwrap_or(time)
    });
    Vec::from_iter(times).join(" ")
}
