//! The dialogue of a game: the engine's moves, and what each typed line does.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use damengine::{Color, Info, Limits, Mode, Notation, Options, Searcher};

use super::game::PlayState;
use super::prompt::Prompt;
use crate::diagram::diagram;
use crate::output::{escaped, outcome_text, print_styled, printable};
use crate::values::quote;

const COMMANDS: &[(&str, &str)] = &[
    ("moves", "list the legal moves"),
    ("hint", "ask for the best move"),
    ("undo", "take your last move back"),
    ("skill N", "set the engine's level, from 1 to 10"),
    ("board", "show the board again"),
    ("flip", "turn it round"),
    ("save FILE", "save the game; go on later with: damengine play --resume FILE"),
    ("resign", "give up"),
    ("help", "show this list"),
    ("quit", "leave"),
];

pub(super) struct Dialogue {
    state: PlayState,
    limits: Limits,
    searcher: Searcher,
    notation: Notation,
    /// The side at the bottom of the board.
    near: Color,
    talks_on_stderr: bool,
}

impl Dialogue {
    pub(super) fn new(
        state: PlayState,
        options: Options,
        limits: Limits,
        talks_on_stderr: bool,
    ) -> Result<Self> {
        let (searcher, notation) =
            (Searcher::new(options)?, Notation::printed(state.game.variant()));
        Ok(Self { near: state.person, state, limits, searcher, notation, talks_on_stderr })
    }

    pub(super) fn run(mut self) -> Result<PlayState> {
        let PlayState { person, skill, .. } = self.state;
        let rules = self.state.game.variant().label();
        self.say(format_args!(
            "You play {person} in {rules}, against skill {skill} of {}.",
            Options::FULL_SKILL
        ))?;
        self.say("Type a move, or help. Tab completes it.")?;
        self.answer()?;
        let mut prompt = Prompt::new()?;
        while let Some(line) = prompt.read(&format!("{person}> "), self.words())? {
            let (word, rest) =
                line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
            match word.to_ascii_lowercase().as_str() {
                "quit" | "exit" => break,
                word => match self.obey(word, rest.trim()) {
                    Err(error) if error.is::<std::io::Error>() => return Err(error),
                    Err(error) => {
                        self.say(format_args!("No: {}", printable(&error.to_string())))?
                    }
                    Ok(()) => {}
                },
            }
        }
        if self.state.is_unsaved() && !self.talks_on_stderr {
            self.say(format_args!(
                "The game is not saved. Here it is:\n\n{}",
                self.state.text().trim_end()
            ))?;
        }
        Ok(self.state)
    }

    fn obey(&mut self, word: &str, rest: &str) -> Result<()> {
        let is_bare = COMMANDS.iter().any(|(command, _)| *command == word);
        ensure!(!is_bare || rest.is_empty(), "{word} takes nothing after it");
        match word {
            "" => Ok(()),
            "help" | "?" => self.help(),
            "board" => self.show(),
            "flip" => {
                self.near = !self.near;
                self.show()
            }
            "undo" => {
                ensure!(self.state.undo(), "you have made no move");
                self.show()
            }
            "skill" => {
                self.searcher.options.set("skill", rest)?;
                self.state.skill = self.searcher.options.skill;
                self.say(format_args!(
                    "The skill is {} of {}.",
                    self.state.skill,
                    Options::FULL_SKILL
                ))
            }
            "save" => {
                let name = rest.trim_matches(['"', '\'']);
                let path = self.state.save((!name.is_empty()).then_some(Path::new(name)))?;
                self.say(format_args!("Saved in {}.", printable(&path.to_string_lossy())))
            }
            _ if self.state.is_over() => bail!("the game is over; you can undo, save or quit"),
            "moves" => self.say(self.legal_moves().join(" ")),
            "hint" => {
                let Info { pv, score, .. } = self.search(Mode::Analyze)?;
                let best = self.notation.write_path(&self.state.game, pv[0]);
                self.say(format_args!("Try {best}, which scores {score:+} for you."))
            }
            "resign" => {
                self.state.has_resigned = true;
                self.say(format_args!("You resign: {}.", self.state.result()))
            }
            _ if !word.contains(|c: char| c.is_ascii_digit()) => {
                bail!("{} is no move and no command; try help", quote(word))
            }
            _ => {
                let played =
                    self.notation.read_typed_move(&self.state.game, &format!("{word} {rest}"))?;
                self.state.game.play(played)?;
                self.answer()
            }
        }
    }

    /// Plays the engine's moves, if it has the turn, and shows the board.
    fn answer(&mut self) -> Result<()> {
        while !self.state.is_over() && self.state.game.turn() != self.state.person {
            let Info { pv, is_book, .. } = self.search(Mode::Think)?;
            let (best, source) = (pv[0], if is_book { " That is from its book." } else { "" });
            let text = self.notation.write_path(&self.state.game, best);
            self.say(format_args!("damengine plays {text}.{source}"))?;
            self.state.game.play(best)?;
        }
        self.show()
    }

    fn show(&self) -> Result<()> {
        let game = &self.state.game;
        self.say_styled(format_args!(
            "\n{}\n",
            diagram(game, self.near, game.history().next_back().map(|(_, last)| last))
        ))?;
        if let Some(outcome) = game.outcome() {
            self.say(format_args!("{} {}", outcome_text(outcome), self.state.result()))
        } else if game.legal_moves()[0].is_capture() {
            self.say(format_args!("You have to capture: {}", self.legal_moves().join(" or ")))
        } else if game.position().is_mid_turn() {
            self.say("You hold the hill, so move another piece.")
        } else {
            Ok(())
        }
    }

    fn help(&self) -> Result<()> {
        let example = self.legal_moves().pop().unwrap_or("32-28".into());
        self.say(format_args!(
            "{example:<11} play a move; its first square is enough if that leaves no doubt"
        ))?;
        COMMANDS.iter().try_for_each(|(command, job)| self.say(format_args!("{command:<11} {job}")))
    }

    fn search(&mut self, mode: Mode) -> Result<Info> {
        self.searcher.options.skill = self.state.skill;
        Ok(self.searcher.search(&self.state.game, self.limits.mode(mode))?.info)
    }

    fn legal_moves(&self) -> Vec<String> {
        let game = &self.state.game;
        let mut texts = Vec::from_iter(
            game.legal_moves().into_iter().map(|legal| self.notation.write_path(game, legal)),
        );
        texts.sort_unstable();
        texts
    }

    fn words(&self) -> Vec<String> {
        let name =
            |(command, _): &(&str, &str)| command.trim_end_matches(char::is_uppercase).into();
        self.legal_moves().into_iter().chain(COMMANDS.iter().map(name)).collect()
    }

    fn say(&self, text: impl Display) -> Result<()> {
        self.say_styled(escaped(&text.to_string()))
    }

    fn say_styled(&self, text: impl Display) -> Result<()> {
        match self.talks_on_stderr {
            true => Ok(writeln!(std::io::stderr(), "{text}")?),
            false => print_styled(text),
        }
    }
}
