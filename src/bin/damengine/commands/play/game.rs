//! A game against the engine, and the file that keeps it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use damengine::pdn::{Record, result_text};
use damengine::{Color, Game, Move, Notation, Options};

use crate::files::stored;
use crate::input::{FileSummary, is_plain_file};

const ENGINE: &str = "damengine";
const SKILL_TAG: &str = "Skill";

#[derive(Clone, Copy)]
pub(super) enum Ending {
    Resigned,
    Agreed,
    FlagFell(Color),
    /// The winner that a resumed file names, or none for a draw.
    Recorded(Option<Color>),
}

pub(super) struct PlayState {
    pub(super) person: Color,
    pub(super) skill: u32,
    /// How the game has ended, if not on the board.
    pub(super) ending: Option<Ending>,
    pub(super) game: Game,
    /// The moves that each `undo` has taken back.
    undone: Vec<Vec<Move>>,
    /// The file that holds nothing but this game, and its text.
    saved: Option<(PathBuf, String)>,
}

impl PlayState {
    pub(super) fn new(game: Game, skill: u32) -> Self {
        Self { person: game.turn(), skill, ending: None, game, undone: Vec::new(), saved: None }
    }

    /// Goes on with `first`, the first game of the file at `path`.
    pub(super) fn load(
        path: &Path,
        first: Option<Result<Record>>,
        usual_skill: u32,
    ) -> Result<Self> {
        let (name, mut summary) = (path.display(), FileSummary::new(path));
        let first = first.with_context(|| format!("{name} has no games"))??;
        summary.add(&first);
        let (Some(game), None) = (first.game(), first.error()) else {
            bail!("{name}: {}", first.error().expect("a game with no start has an error"));
        };
        let skill = first.tag(SKILL_TAG).and_then(|skill| skill.parse().ok());
        let skill = skill.filter(|skill| (1..=Options::FULL_SKILL).contains(skill));
        summary.warn_of_guesses();
        let mut loaded = Self::new(game.clone(), skill.unwrap_or(usual_skill));
        loaded.person = match ["White", "Black"].map(|side| first.tag(side) == Some(ENGINE)) {
            [true, false] => Color::Black,
            [false, true] => Color::White,
            _ => loaded.game.turn(),
        };
        loaded.ending = first
            .winner()
            .filter(|_| game.outcome().is_none())
            .map(|it| Ending::Recorded(it.side()));
        loaded.saved = is_plain_file(path).then(|| (path.into(), loaded.text()));
        Ok(loaded)
    }

    pub(super) fn is_over(&self) -> bool {
        self.ending.is_some() || self.game.outcome().is_some()
    }

    pub(super) fn play(&mut self, played: Move) -> Result<()> {
        self.undone.clear();
        Ok(self.game.play(played)?)
    }

    /// Returns whether there was an `undo` to take back.
    pub(super) fn redo(&mut self) -> bool {
        let Some(moves) = self.undone.pop() else { return false };
        moves.into_iter().rev().all(|played| self.game.play(played).is_ok())
    }

    /// Goes back to before the person's last move, or to before an ending off the board.
    pub(super) fn undo(&mut self) -> bool {
        if self.ending.take().is_some() {
            return true;
        }
        let Some(ply) = self.game.history().rposition(|(before, _)| before.turn() == self.person)
        else {
            return false;
        };
        let later = ply..self.game.history().len();
        self.undone.push(later.filter_map(|_| self.game.undo()).collect());
        true
    }

    pub(super) fn move_texts(&self) -> Vec<String> {
        let moves: Vec<_> = self.game.history().map(|(_, played)| played).collect();
        Notation::printed(self.game.variant()).write_line(&self.game.start(), &moves)
    }

    /// `Some(None)` for a draw.
    fn winner(&self) -> Option<Option<Color>> {
        let winner = self.game.outcome().map(|outcome| outcome.winner);
        winner.or(self.ending.map(|ending| match ending {
            Ending::Resigned => Some(!self.person),
            Ending::Agreed => None,
            Ending::FlagFell(side) => Some(!side),
            Ending::Recorded(winner) => winner,
        }))
    }

    pub(super) fn result(&self) -> &'static str {
        self.winner().map_or("*", |winner| result_text(self.game.variant(), winner))
    }

    pub(super) fn text(&self) -> String {
        let mut names = [ENGINE; 2];
        names[self.person as usize] = "Player";
        let mut record = Record::new("damengine play", names, &self.game);
        record.set_tag(SKILL_TAG, self.skill);
        self.winner().into_iter().for_each(|winner| record.set_winner(winner));
        record.to_pdn(None).expect("our own record is readable")
    }

    pub(super) fn is_unsaved(&self) -> bool {
        self.game.history().len() > 0
            && self.saved.as_ref().is_none_or(|(_, text)| *text != self.text())
    }

    /// Replaces a file only if it is an earlier copy of this game, with nothing else in it.
    pub(super) fn save(&mut self, path: Option<&Path>) -> Result<PathBuf> {
        let latest = self.saved.as_ref().map(|(path, _)| path.as_path());
        let path = stored(path.or(latest).context("name a file, as in: save game.pdn")?)?;
        let is_a_copy = |(_, text): &(PathBuf, String)| {
            path.is_file() && std::fs::read(&path).is_ok_and(|bytes| bytes == text.as_bytes())
        };
        ensure!(
            !path.exists() || self.saved.as_ref().is_some_and(is_a_copy),
            "{} holds something else; name another file",
            path.display()
        );
        let text = self.text();
        damengine::save_file(&path, text.as_bytes())?;
        Ok(self.saved.insert((path, text)).0.clone())
    }
}
