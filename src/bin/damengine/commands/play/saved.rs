//! The score sheet of a game against the engine: its moves, and the file that keeps them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::board::Color;
use crate::cli::input::{FileSummary, is_plain_file};
use crate::notation::Notation;
use crate::notation::pdn::{Checked, Record, result_text};
use crate::rules::{Game, Move};
use crate::search::FULL_SKILL;

const ENGINE: &str = "damengine";
const SKILL_TAG: &str = "Skill";

pub(super) struct Sheet {
    pub(super) person: Color,
    pub(super) skill: u32,
    pub(super) has_resigned: bool,
    /// The start, and the game after each move.
    games: Vec<Game>,
    moves: Vec<Move>,
    /// The file that holds nothing but this game, and its text.
    saved: Option<(PathBuf, String)>,
}

impl Sheet {
    pub(super) fn new(start: Game, skill: u32) -> Self {
        let (person, games) = (start.turn(), vec![start]);
        Self { person, skill, has_resigned: false, games, moves: Vec::new(), saved: None }
    }

    /// Goes on with `first`, the first game of the file at `path`.
    pub(super) fn load(
        path: &Path,
        first: Option<Result<Checked>>,
        usual_skill: u32,
    ) -> Result<Self> {
        let (name, mut summary) = (path.display(), FileSummary::new(path));
        let first = first.with_context(|| format!("{name} has no games"))??;
        summary.add(&first);
        let (Ok(main), None) = (&first.replay, first.error()) else {
            bail!("{name}: {}", first.error().expect("a game with no start has an error"));
        };
        let skill = first.record.tag(SKILL_TAG).and_then(|skill| skill.parse().ok());
        let skill = skill.filter(|skill| (1..=FULL_SKILL).contains(skill));
        summary.warn_of_guesses();
        let (start, moves) = main.since_setup();
        let mut sheet = Self::new(start.clone(), skill.unwrap_or(usual_skill));
        moves.into_iter().for_each(|played| sheet.play(played));
        sheet.person = match ["White", "Black"].map(|side| first.record.tag(side) == Some(ENGINE)) {
            [true, false] => Color::Black,
            [false, true] => Color::White,
            _ => sheet.game().turn(),
        };
        sheet.saved = is_plain_file(path).then(|| (path.into(), sheet.text()));
        Ok(sheet)
    }

    pub(super) fn game(&self) -> &Game {
        self.games.last().expect("there is a start")
    }

    pub(super) fn last_move(&self) -> Option<Move> {
        self.moves.last().copied()
    }

    pub(super) fn is_over(&self) -> bool {
        self.has_resigned || self.game().outcome().is_some()
    }

    pub(super) fn play(&mut self, played: Move) {
        self.games.push(self.game().after(played));
        self.moves.push(played);
    }

    /// Goes back to before the person's last move or resignation, if there is one.
    pub(super) fn undo(&mut self) -> bool {
        if std::mem::take(&mut self.has_resigned) {
            return true;
        }
        let before = &self.games[..self.moves.len()];
        let Some(ply) = before.iter().rposition(|game| game.turn() == self.person) else {
            return false;
        };
        self.games.truncate(ply + 1);
        self.moves.truncate(ply);
        true
    }

    pub(super) fn move_texts(&self) -> Vec<String> {
        Notation::printed(self.game().variant()).write_line(&self.games[0], &self.moves)
    }

    pub(super) fn result(&self) -> &'static str {
        let winner = self.game().outcome().map(|outcome| outcome.winner);
        let winner = winner.or(self.has_resigned.then_some(Some(!self.person)));
        winner.map_or("*", |winner| result_text(self.game().variant(), winner))
    }

    pub(super) fn text(&self) -> String {
        let mut names = [ENGINE; 2];
        names[self.person as usize] = "Player";
        let mut record = Record::of_game("damengine play", names, &self.games[0]);
        record.set_tag(SKILL_TAG, self.skill);
        self.games
            .iter()
            .zip(&self.moves)
            .for_each(|(game, &played)| record.push_move(game, played));
        record.set_result(self.result());
        record.write_own(self.game().variant())
    }

    pub(super) fn is_unsaved(&self) -> bool {
        !self.moves.is_empty() && self.saved.as_ref().is_none_or(|(_, text)| *text != self.text())
    }

    /// Replaces a file only if it is an earlier copy of this game, with nothing else in it.
    pub(super) fn save(&mut self, path: Option<&Path>) -> Result<PathBuf> {
        let latest = self.saved.as_ref().map(|(path, _)| path.as_path());
        let path = path.or(latest).context("name a file, as in: save game.pdn")?.to_owned();
        let is_a_copy = |(_, text): &(PathBuf, String)| {
            path.is_file() && std::fs::read(&path).is_ok_and(|bytes| bytes == text.as_bytes())
        };
        ensure!(
            !path.exists() || self.saved.as_ref().is_some_and(is_a_copy),
            "{} holds something else; name another file",
            path.display()
        );
        let text = self.text();
        crate::store::save(&path, text.as_bytes())?;
        Ok(self.saved.insert((path, text)).0.clone())
    }
}
