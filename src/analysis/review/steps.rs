//! A game's tree in the form that the page and the HTML report draw.
//!
//! With the feature `typescript`, these types are also declared for the scripts in `web/`.

mod evaluation;
mod file;
mod header;
mod layout;
mod remarks;

use serde::Serialize;

use super::remove_notes;
use crate::analysis::wording::side_name;
use crate::error::Result;
use crate::notation::Notation;
use crate::pdn::{Annotation, Node, NodeId, Record};
use crate::rules::Game;
pub use evaluation::{AdviceText, Evaluation, Evaluations, Performance};
pub use file::GameFile;
pub use header::Header;
pub use layout::{Layout, Route};
pub use remarks::move_mark;
use remarks::{Mark, Remark};

/// Deeper variations are not shown, since nobody could read them and each level uses stack.
const MAX_DEPTH: usize = 20;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct GameTree {
    /// The variant's name, followed by any house rules.
    variant: String,
    /// The PDN tags that name that variant.
    variant_tags: Vec<(String, String)>,
    layout: Layout,
    start: Step,
    /// The main line.
    steps: Vec<Step>,
}

/// A game of the HTML report. The linker keeps a type's declaration only if the page calls code from
/// the same module, and it never calls the report's.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub(super) struct ReportedGame {
    pub(super) file: String,
    /// Its number in that file.
    pub(super) number: u64,
    pub(super) header: Header,
    /// White's and Black's, or none if no game was judged.
    pub(super) players: Vec<Performance>,
    /// The node at which the report opens.
    pub(super) opening: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) tree: Option<GameTree>,
}

/// A position, and the move that has led to it. The start of the game and a position that is set up
/// have no route, and the move's texts are empty.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct Step {
    /// Its node in the record, and that of the step before it.
    node: u32,
    parent: u32,
    /// See [`Layout::pieces`].
    pieces: String,
    fen: String,
    /// The side to move in this position.
    #[cfg_attr(feature = "typescript", tsify(type = "Side"))]
    turn: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    route: Option<Route>,
    /// `12.` or `12...`.
    number: String,
    text: String,
    /// The move with the variant's usual squares, if the record names them otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    usual_text: Option<String>,
    /// The user's marks.
    marks: Vec<Mark>,
    remarks: Vec<Remark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    evaluation: Option<Evaluation>,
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

impl GameTree {
    /// Where a move has an evaluation, that is shown in place of our note in the record. Returns
    /// `None` if the game has no start.
    pub fn new(
        record: &Record,
        notation: Notation,
        evaluations: &Evaluations,
    ) -> Result<Option<Self>> {
        let (variant, mut without_notes) = (notation.variant(), record.clone());
        remove_notes(&mut without_notes)?;
        let builder =
            Builder { notation, layout: Layout::new(notation), record, without_notes, evaluations };
        let Some(mut start) = builder.step(record.root(), 0) else { return Ok(None) };
        let steps = builder.line(record.root(), &mut start.remarks, 0);
        let mut variant_tags = Record::new("", ["", ""], &Game::new(variant)).tags().to_vec();
        variant_tags
            .retain(|(name, _)| !["Event", "White", "Black", "Result", "FEN"].contains(&&**name));
        let layout = builder.layout;
        Ok(Some(Self { variant: variant.label(), variant_tags, layout, start, steps }))
    }
}

struct Builder<'a> {
    notation: Notation,
    layout: Layout,
    record: &'a Record,
    /// The record without our notes. Its nodes have the same ids.
    without_notes: Record,
    evaluations: &'a Evaluations,
}

impl Builder<'_> {
    /// The positions after `start`. Whatever else the line holds becomes a remark on the step before
    /// it, or is added to `first_remarks` if there is no such step.
    fn line(&self, start: Node, first_remarks: &mut Vec<Remark>, depth: usize) -> Vec<Step> {
        let (mut steps, mut error) = (Vec::<Step>::new(), None);
        for node in start.line() {
            if let Some(step) = self.step(node, depth) {
                steps.push(step);
                continue;
            }
            let remarks = steps.last_mut().map_or(&mut *first_remarks, |step| &mut step.remarks);
            remarks.push(remarks::unplayed(node));
            remarks.extend(self.remarks(node, None, depth));
            // An error in the main line is shown above the game.
            error = error.or(node.error().filter(|_| depth > 0));
        }
        let remarks = steps.last_mut().map_or(first_remarks, |step| &mut step.remarks);
        remarks.extend(error.map(|error| Remark::Error { text: error.message.clone() }));
        steps
    }

    fn step(&self, node: Node, depth: usize) -> Option<Step> {
        // A variation may have been reached through the record that lacks our notes and lines.
        let node = self.record.node(node.id())?;
        let (position, before, played) = (node.position()?, node.before()?, node.played());
        let evaluation = self.evaluations.get(&node.id());
        let written = evaluation.and_then(|_| self.without_notes.node(node.id())).unwrap_or(node);
        let advice = evaluation.and_then(|evaluation| evaluation.advice.as_ref());
        let better = advice.and_then(|advice| self.better_line(node, &before, advice));
        let write = |notation: Notation| played.map(|played| notation.write_path(&before, played));
        let text = write(self.notation).unwrap_or_default();
        Some(Step {
            node: node.id().into(),
            parent: node.parent().map_or(NodeId::ROOT, Node::id).into(),
            pieces: self.layout.pieces(position),
            fen: position.fen(before.variant()),
            turn: side_name(position.turn()),
            route: played.map(|played| self.layout.route(&before, played)),
            number: played.map(|_| node.number()).unwrap_or_default(),
            usual_text: write(Notation::printed(before.variant())).filter(|usual| *usual != text),
            text,
            marks: remarks::marks(written),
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
                Annotation::Comment(comment) => remarks.extend(remarks::of_comment(comment)),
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
        let steps = self.line(start, &mut remarks, depth);
        Remark::Variation(Variation { title, remarks, steps })
    }
}
