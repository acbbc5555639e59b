//! The dialogue of a game: the engine's moves, and what each typed line does.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use damengine::{Chances, Color, Info, Limits, Mode, Notation, Options, Searcher};

use super::clocks::Clocks;
use super::game::{Ending, PlayState};
use super::prompt::Prompt;
use crate::diagram::diagram;
use crate::output::{escaped, print_styled, printable};
use damengine::analysis::draw_offer;
use damengine::analysis::wording::{outcome_text, score_text};
use damengine::pdn::typed_moves;
use damengine::values::quote;

const MOVE_TIME: Duration = Duration::from_secs(1);

const COMMANDS: &[(&str, &str)] = &[
    ("moves", "list the legal moves"),
    ("hint", "ask for the best move"),
    ("eval", "ask who stands better"),
    ("undo", "take your last move back"),
    ("redo", "put it back again"),
    ("fen", "print the position, to copy"),
    ("skill N", "set the engine's level, from 1 to 10"),
    ("board", "show the board again"),
    ("flip", "turn it round"),
    ("save FILE", "save the game; go on later with: damengine play --resume FILE"),
    ("clock", "show the time left"),
    ("draw", "offer a draw"),
    ("resign", "give up"),
    ("new", "start another game"),
    ("help", "show this list"),
    ("quit", "leave"),
];

pub(super) struct Dialogue {
    state: PlayState,
    /// The search limits that the user has named.
    limits: Option<Limits>,
    clocks: Option<Clocks>,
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
        limits: Option<Limits>,
        clocks: Option<Clocks>,
        talks_on_stderr: bool,
    ) -> Result<Self> {
        if clocks.is_some() {
            options.tablebase.warm_up(state.game.variant());
        }
        let (searcher, notation) =
            (Searcher::new(options)?, Notation::printed(state.game.variant()));
        Ok(Self { near: state.person, state, limits, clocks, searcher, notation, talks_on_stderr })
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
        self.print_if_unsaved()?;
        Ok(self.state)
    }

    fn print_if_unsaved(&self) -> Result<()> {
        if self.state.is_unsaved() && !self.talks_on_stderr {
            self.say(format_args!(
                "The game is not saved. Here it is:\n\n{}",
                self.state.text().trim_end()
            ))?;
        }
        Ok(())
    }

    fn obey(&mut self, word: &str, rest: &str) -> Result<()> {
        let is_bare = COMMANDS.iter().any(|(command, _)| *command == word);
        ensure!(!is_bare || rest.is_empty(), "{word} takes nothing after it");
        self.check_flag()?;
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
                self.clocks.iter_mut().for_each(Clocks::restart);
                self.show()
            }
            "redo" => {
                ensure!(
                    self.state.ending.is_none() && self.state.redo(),
                    "there is nothing to redo"
                );
                self.answer()
            }
            "fen" => self.say(self.state.game.fen()),
            "clock" => {
                let clocks =
                    self.clocks.as_ref().context("there is no clock; start with --clock 300+5")?;
                self.say(clocks.text(self.state.game.turn()))
            }
            "new" => self.start_again(),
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
            _ if self.state.is_over() => {
                bail!("the game is over; you can undo, save or quit, or start a new one")
            }
            "moves" => self.say(self.legal_moves().join(" ")),
            "hint" => {
                let Info { pv, score, is_proven_draw, .. } = self.search(Mode::Analyze)?;
                let best = self.notation.write_path(&self.state.game, pv[0]);
                let text = score_text(self.state.person, score, is_proven_draw);
                self.say(match score.is_decided() || is_proven_draw {
                    true => format!("Try {best}. {text}."),
                    false => format!("Try {best}, which scores {text} for you."),
                })
            }
            "eval" => self.show_evaluation(),
            "draw" => self.answer_draw_offer(),
            "resign" => self.end(Ending::Resigned, "You resign"),
            _ if word.chars().count() > 1 && word.chars().all(char::is_alphabetic) => {
                bail!("{} is no move and no command; try help", quote(word))
            }
            _ => self.play_typed(&format!("{word} {rest}")),
        }
    }

    /// One move, or the pasted moves of both sides. They are played only if all are legal.
    fn play_typed(&mut self, text: &str) -> Result<()> {
        let mut game = self.state.game.clone();
        for played in typed_moves(&game, text)? {
            let text = self.notation.write_path(&game, played);
            ensure!(game.outcome().is_none(), "the game is over before {}", quote(&text));
            game.play(played)?;
        }
        self.clocks.iter_mut().for_each(|clocks| clocks.press(self.state.person));
        let known = self.state.game.history().len();
        game.history().skip(known).try_for_each(|(_, played)| self.state.play(played))?;
        self.answer()
    }

    fn start_again(&mut self) -> Result<()> {
        self.print_if_unsaved()?;
        let PlayState { person, skill, ref game, .. } = self.state;
        self.state = PlayState::new(game.start(), skill);
        self.state.person = person;
        self.searcher.clear();
        self.searcher.options.seed = self.searcher.options.seed.wrapping_add(1);
        self.clocks.iter_mut().for_each(Clocks::reset);
        self.answer()
    }

    fn show_evaluation(&mut self) -> Result<()> {
        let info = self.search(Mode::Analyze)?;
        let text = score_text(self.state.person, info.score, info.is_proven_draw);
        let chances = info.chances(&self.state.game);
        let [win, draw, loss] =
            [chances.win, chances.draw, chances.loss].map(|part| (100.0 * part).round());
        self.say(match info.score.is_decided() || info.is_proven_draw {
            true => format!("{text}."),
            false => {
                format!("{text} men for you: {win}% to win, {draw}% to draw, {loss}% to lose.")
            }
        })
    }

    fn answer_draw_offer(&mut self) -> Result<()> {
        let score = self.search(Mode::Analyze)?.score;
        let game = &self.state.game;
        match draw_offer::accepts(game, Chances::of(game, score).points()) {
            true => self.end(Ending::Agreed, "damengine accepts the draw"),
            false => self.say("damengine declines the draw."),
        }
    }

    fn end(&mut self, ending: Ending, why: &str) -> Result<()> {
        self.state.ending = Some(ending);
        self.say(format_args!("{why}: {}.", self.state.result()))
    }

    /// A prompt cannot be interrupted, so a fallen flag is seen with the next line.
    fn check_flag(&mut self) -> Result<()> {
        let side = self.state.game.turn();
        match !self.state.is_over()
            && self.clocks.as_ref().is_some_and(|clocks| clocks.has_fallen(side))
        {
            true => self.end(Ending::FlagFell(side), &format!("The flag of {side} has fallen")),
            false => Ok(()),
        }
    }

    /// Plays the engine's moves, if it has the turn, and shows the board.
    fn answer(&mut self) -> Result<()> {
        while !self.state.is_over() && self.state.game.turn() != self.state.person {
            let Info { pv, is_book, .. } = self.search(Mode::Think)?;
            let (best, source) = (pv[0], if is_book { " That is from its book." } else { "" });
            let text = self.notation.write_path(&self.state.game, best);
            self.say(format_args!("damengine plays {text}.{source}"))?;
            self.clocks.iter_mut().for_each(|clocks| clocks.press(!self.state.person));
            self.state.play(best)?;
        }
        self.show()
    }

    fn show(&self) -> Result<()> {
        let game = &self.state.game;
        self.say_styled(format_args!(
            "\n{}\n",
            diagram(game, self.near, game.history().next_back().map(|(_, last)| last))
        ))?;
        self.clocks.iter().try_for_each(|clocks| self.say(clocks.text(game.turn())))?;
        if let Some(outcome) = game.outcome() {
            self.say(format_args!("{} {}", outcome_text(outcome), self.state.result()))
        } else if self.state.is_over() {
            self.say(format_args!(
                "The game is over: {}. Type undo to play on.",
                self.state.result()
            ))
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
        let limits = match self.clocks.as_ref().filter(|_| mode == Mode::Think) {
            Some(clocks) => clocks.limit(self.limits.unwrap_or_default(), self.state.game.turn()),
            None => self.limits.unwrap_or(Limits::new().move_time(MOVE_TIME)),
        };
        Ok(self.searcher.search(&self.state.game, limits.mode(mode))?.info)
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
