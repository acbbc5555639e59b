//! Picking games by their tags, and by the positions that they pass through.

mod header;
mod target;
mod walk;
mod words;

use super::boards::is_from_checkerboard;
use super::game_text::GameText;
use super::infer::declared_layout;
use super::lazy::LazyRecord;
use super::node::Node;
use super::record::Record;
use super::result::Winner;
use crate::error::{Error, Result};
use crate::rules::Variant;
use header::HeaderTests;
use target::Targets;
use walk::{Walked, walk};
pub(crate) use words::Words;

/// What a [`Finder`] asks of a game. Every condition that is set has to hold.
///
/// Names and tags are compared by whole words, without regard to case and accents.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Conditions {
    /// For each of these, the name of one of the players holds its words, in any order.
    pub players: Vec<String>,
    /// The same for White's name.
    pub white: Option<String>,
    /// The same for Black's name.
    pub black: Option<String>,
    /// What the written result says.
    pub winner: Option<Winner>,
    /// The year of the date: `1990`, `1990-2005`, `1990-` or `-2005`.
    pub year: Option<String>,
    /// Names of tags, each with words that stand together in its value.
    pub tags: Vec<(String, String)>,
    /// A position that the game passes through. A `?` for the side to move allows both.
    pub fen: Option<String>,
    /// Moves that lead to that position, from `fen` or else from the start.
    pub moves: Option<String>,
    /// White pieces, black pieces and empty squares, as in `W27,28,K32:B19,23:E22,29`.
    pub pattern: Option<String>,
    /// White's men and kings, and then Black's, as in `3+1:2+1`.
    pub material: Option<String>,
    /// Whether the position, pattern and material may also arise with the board turned and the
    /// colours swapped.
    pub either_color: bool,
    /// Whether they have to hold in one position, and not each at its own time.
    pub together: bool,
}

/// Tells which games meet some [`Conditions`]. Only the main line counts.
///
/// ```
/// use damengine::pdn::{Conditions, Finder, ParallelReader};
///
/// let mut conditions = Conditions::default();
/// conditions.black = Some("ann muller".into());
/// conditions.moves = Some("1. 32-28 18-23 2. 38-32".into());
/// let finder = Finder::new(&conditions, None)?;
///
/// let text = r#"[Black "Müller, Ann"] 1. 32-28 18-23 2. 38-32 12-18 *  [Black "Bob"] 1. 32-28 *"#;
/// assert_eq!(finder.ply_in(&text.parse()?), Some(3));
/// let games = ParallelReader::new(text.as_bytes(), None, None, 2, move |mut game| finder.find(&mut game));
/// assert_eq!(games.collect::<Result<Vec<_>, _>>()?, [Some(3), None]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Finder {
    header: HeaderTests,
    /// Each variant names the squares in its own way. This is empty if only tags are asked for.
    boards: Vec<(Variant, Result<Targets>)>,
}

impl Finder {
    /// `variant` is that of all the games, if it is known. This fails if a condition cannot be read,
    /// or is possible in no variant.
    pub fn new(conditions: &Conditions, variant: Option<Variant>) -> Result<Self> {
        let mut boards = Vec::new();
        for &variant in variant.as_ref().map_or(Variant::ALL, std::slice::from_ref) {
            boards.extend(Targets::read(conditions, variant).transpose().map(|it| (variant, it)));
        }
        if let Some((_, Err(error))) = boards.first()
            && boards.iter().all(|(_, targets)| targets.is_err())
        {
            return Err(error.clone());
        }
        Ok(Self { header: HeaderTests::read(conditions)?, boards })
    }

    fn targets(&self, variant: Variant) -> Option<&Result<Targets>> {
        self.boards.iter().find(|(own, _)| own.kind == variant.kind).map(|(_, targets)| targets)
    }

    /// Why no game of this variant can match, if a square or a move that is asked for does not exist in it.
    pub fn misfit(&self, variant: Variant) -> Option<&Error> {
        self.targets(variant)?.as_ref().err()
    }

    /// How many plies have been played when the game first meets all the conditions. `None` if it
    /// never does.
    pub fn ply_in(&self, record: &Record) -> Option<usize> {
        if !self.header.accept(&record.tags, record.terminator(), record.opener()) {
            return None;
        }
        if self.boards.is_empty() {
            return Some(0);
        }
        let mut progress = self.targets(record.variant()?)?.as_ref().ok()?.progress();
        let mut ply = 0;
        for node in std::iter::successors(Some(record.root()), |node| Node::next(*node)) {
            ply += usize::from(node.played().is_some());
            if progress.is_complete_at(node.position()?) {
                return Some(ply);
            }
        }
        None
    }

    /// [`Self::ply_in`] with no more work than the conditions need. A game that its tags rule out is
    /// not replayed, and a replay ends as soon as too few pieces are left.
    pub fn find(&self, game: &mut LazyRecord) -> Option<usize> {
        match game.text().zip(game.variant()).map(|(text, variant)| self.in_text(text, variant)) {
            Some(Walked::Found(ply)) => Some(ply),
            Some(Walked::Missed) => None,
            // A game of an unknown variant is an error only if its tags do not rule it out.
            None if game.text().is_some_and(|text| self.is_ruled_out(text, Variant::NORMAL)) => {
                None
            }
            Some(Walked::Unclear) | None => self.ply_in(game.record()),
        }
    }

    /// Text with no tags and an error may not be PDN at all, which must not pass in silence.
    fn is_ruled_out(&self, text: &GameText, variant: Variant) -> bool {
        (text.error.is_none() || !text.tags.0.is_empty())
            && !self.header.accept(&text.tags, text.terminator.as_deref(), variant.opener())
    }

    fn in_text(&self, text: &GameText, variant: Variant) -> Walked {
        // Only a replay shows which layout is true, and with it whose points come first.
        let layout = declared_layout(&text.tags, variant);
        if layout.is_some_and(|layout| layout.opener != variant.opener())
            || is_from_checkerboard(text, variant)
        {
            return Walked::Unclear;
        }
        match self.targets(variant) {
            _ if self.is_ruled_out(text, variant) => Walked::Missed,
            _ if text.error.is_some() => Walked::Unclear,
            None => Walked::Found(0),
            Some(Err(_)) => Walked::Missed,
            Some(Ok(_)) if layout.is_some() => Walked::Unclear,
            Some(Ok(targets)) => walk(text, variant, targets),
        }
    }
}
