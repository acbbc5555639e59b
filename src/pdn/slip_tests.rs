//! Random games, saved with the slips that people and their programs make.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::tests::read;
use super::*;
use crate::notation::Notation;
use crate::rules::{Game, Move};
use crate::testing::{scattered_game, seeded};

/// What is done to a tag: each is a list of replacements in `[Name "value"]`.
const TAG_SLIPS: &[&[(&str, &str)]] = &[
    &[("\"", "")],
    &[(" \"", " “"), ("\"", "”")],
    &[("\"", "'")],
    &[(" \"", "\u{a0}\"")],
    &[(" \"", "\"")],
    &[(" \"", "=\"")],
    &[(" \"", "\n\"")],
    &[(" \"", " ")],
    &[("\"]", "]")],
    &[("\"]", "\"")],
    &[("\"]", "\"}")],
    &[("\"]", "")],
    &[("[", "")],
    &[("[", "[[")],
    &[("[", "[\n[ ")],
    &[("]", "]]")],
    &[(",", ",\n")],
    &[("]", "]\\r")],
    &[("]", "]\n[Empty]")],
    &[("]", "]\nPlayed on 12.03.2020, 2-0")],
    &[("]", "]\n-----")],
    &[("]", "] (round 3)")],
    &[("]", "]\n")],
];

/// The same for a move with its number.
const MOVE_SLIPS: &[&[(&str, &str)]] = &[
    &[("-", "–"), ("x", "×")],
    &[("-", " — "), ("x", ":")],
    &[("...", "…"), (". ", ".")],
    &[("a", "а"), ("c", "с"), ("e", "е"), ("x", "х")],
    &[(" ", "\u{a0}")],
    &[("\n", "* ")],
    &[("\n", "!* {only} ")],
    &[("\n", "\\r\n")],
    &[("\n", " [diagram] ")],
    &[("\n", "\n\n")],
];

const ENDINGS: &[&str] = &[
    "*",
    "",
    "1-0",
    "0–2",
    "½–½",
    "0.5-0.5",
    "1 - 1",
    "2:0",
    "*\n\nGame 2",
    "\n\nHere most players would answer 14-19 at once.",
    "\nAfter 3... c3:e5 4. f6:d4, or after\n14-19 alone, the game is level.",
];

/// How a book or a site prints the moves of a whole game.
#[derive(Clone, Copy, Debug)]
struct Style {
    /// What follows the number of a pair of moves. With `None` there are no numbers.
    number: Option<&'static str>,
    /// What follows each move.
    separator: &'static str,
    /// Whether the second move of each pair stands in brackets.
    has_brackets: bool,
    /// What stands for a capture that is the only legal move.
    only_capture: Option<&'static str>,
    /// What follows a move that wins.
    win: &'static str,
}

fn style() -> impl Strategy<Value = Style> {
    let number = select(&[Some(". "), Some(") "), Some(")"), Some(" "), Some(" - "), None][..]);
    let separator = select(&[" ", ", ", "; ", "\n"][..]);
    let only_capture = select(&[None, Some("x"), Some("X"), Some("×")][..]);
    let win = select(&["", "X", "x", " X", "!Х", " ×"][..]);
    (number, separator, any::<bool>(), only_capture, win).prop_map(
        |(number, separator, has_brackets, only_capture, win)| Style {
            number,
            separator,
            has_brackets,
            only_capture,
            win,
        },
    )
}

impl Style {
    /// The move at index `ply` of a game, which leads to `after`.
    fn print(self, ply: usize, before: &Game, played: Move, after: &Game) -> String {
        let is_only_capture = played.is_capture() && before.legal_moves().len() == 1;
        let mut text = match self.only_capture.filter(|_| is_only_capture) {
            Some(cross) => cross.into(),
            None => Notation::printed(before.variant()).write_path(before, played),
        };
        if after.legal_moves().is_empty() && !is_only_capture {
            text += self.win;
        }
        match self.number {
            // A side that moves twice has no one style in print.
            _ if ply % 2 == 1 && self.has_brackets && before.variant().zones.hill.is_empty() => {
                format!("({text}){}", self.separator)
            }
            Some(sign) if ply.is_multiple_of(2) => {
                format!("{}{sign}{text}{}", ply / 2 + 1, self.separator)
            }
            _ => text + self.separator,
        }
    }
}

/// One text in four has a slip.
fn slipped(text: String, slips: &[&[(&str, &str)]], choice: &Index) -> String {
    let slip = slips.get(choice.index(4 * slips.len())).copied().unwrap_or_default();
    slip.iter().fold(text, |text, (right, wrong)| text.replace(right, wrong))
}

/// The text of a game, its plies and its last position.
fn saved_game() -> impl Strategy<Value = (String, usize, Game)> {
    let choices = |count| prop::collection::vec(any::<Index>(), count);
    let (start, style) = ((scattered_game(8), any::<bool>()), prop::option::of(style()));
    (start, choices(1..12), choices(20..21), style, select(ENDINGS)).prop_map(
        |((scattered, is_set_up), moves, slips, style, ending)| {
            let mut game = if is_set_up { scattered } else { Game::new(scattered.variant()) };
            let (mut slips, mut text, mut plies) = (slips.iter(), String::new(), 0);
            for (name, value) in Record::new("Cup", ["Ann, A", "Bob"], &game).tags() {
                let tag = format!("[{name} \"{value}\"]");
                text += &(slipped(tag, TAG_SLIPS, slips.next().unwrap()) + "\n");
            }
            for (choice, slip) in moves.iter().zip(slips) {
                let legal = game.legal_moves();
                let Some(&played) = legal.get(choice.index(legal.len().max(1))) else { break };
                let path = Notation::printed(game.variant()).write_path(&game, played);
                let number = format!("{}{}", plies / 2 + 1, [".", "..."][plies % 2]);
                let before = game.clone();
                game.play_unchecked(played);
                text += &match style {
                    Some(style) => style.print(plies, &before, played, &game),
                    None => slipped(format!("{number} {path}\n"), MOVE_SLIPS, slip),
                };
                plies += 1;
            }
            // A sentence that stands in place of the moves is an error.
            let ending = if plies == 0 && ending.ends_with('.') { "" } else { ending };
            (format!("{text} {ending}\n\n"), plies, game)
        },
    )
}

fn is_twin(found: &Record, (_, plies, end): &(String, usize, Game)) -> bool {
    found.error().is_none()
        && !found.is_guess
        && found.game().is_some_and(|game| {
            (found.ply_count(), game.variant(), game.fen()) == (*plies, end.variant(), end.fen())
        })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn games_with_slips_read_like_their_clean_twins(
        games in prop::collection::vec(saved_game(), 1..4),
    ) {
        let text: String = games.iter().map(|(text, ..)| text.as_str()).collect();
        let found = read(&text);
        prop_assert_eq!(found.len(), games.len(), "{}", text);
        for (found, game) in found.iter().zip(&games) {
            prop_assert!(is_twin(found, game), "{}{:?}", game.0, found.error());
            prop_assert_eq!(found.tag("Event"), Some("Cup"));
            prop_assert_eq!(found.tag("Black"), Some("Bob"));
            let rewritten = found.to_pdn(None).unwrap();
            prop_assert!(is_twin(&read(&rewritten)[0], game), "{}", rewritten);
        }
    }

    #[test]
    fn pasted_moves_read_as_they_do_in_a_file(
        start in scattered_game(8), choices in prop::collection::vec(any::<Index>(), 1..12), style in style(),
    ) {
        let (mut game, mut text, mut moves) = (start.clone(), String::new(), Vec::new());
        for choice in choices {
            let (before, legal) = (game.clone(), game.legal_moves());
            let Some(&played) = legal.get(choice.index(legal.len().max(1))) else { break };
            game.play_unchecked(played);
            text += &style.print(moves.len(), &before, played, &game);
            moves.push(played);
        }
        prop_assume!(!moves.is_empty());
        let pasted = after_pasted_moves(&start, &text).map(|(end, _)| end.fen());
        prop_assert_eq!(pasted, Ok(game.fen()), "{} {}", start.fen(), text);
        prop_assert_eq!(typed_moves(&start, &text), Ok(moves), "{} {}", start.fen(), text);
    }

    #[test]
    fn a_pass_keeps_every_move_with_its_side(
        start in scattered_game(8), choice in any::<Index>(),
        pass in select(&["--", "—", "Z0", "0000"][..]), number in select(&["", "1. ", "1) ", "1 "][..]),
    ) {
        let passed = super::replay::with_turn(&start, !start.turn());
        let (own, replies) = (start.legal_moves(), passed.legal_moves());
        prop_assume!(!own.is_empty() && !replies.is_empty() && start.variant().zones.hill.is_empty());
        let (notation, reply) = (Notation::printed(start.variant()), *choice.get(&replies));
        let tags = Record::new("Cup", ["Ann", "Bob"], &start).to_pdn(None).unwrap().replace("\n*", "");
        let [own, threat] = [(&start, own[0]), (&passed, reply)].map(|(game, it)| notation.write_path(game, it));
        let text = format!("{tags}1. {own} ({number}{pass} {threat}) *");
        for record in [&read(&text)[0], &read(read(&text)[0].to_pdn(None).unwrap())[0]] {
            let line = record.root().next().unwrap().variations().next().unwrap().line();
            prop_assert_eq!(Vec::from_iter(line.map(Node::kind)), [NodeKind::Setup, NodeKind::Move(reply)], "{}", text);
        }
    }

    /// Digits and letters are left alone, since a change to them may well be another game.
    #[test]
    fn a_lost_or_stray_sign_gives_the_same_game_or_a_message(
        game in saved_game(), index in any::<Index>(),
        stray in select(&["", "[", "]", "\"", "{", "}", "(", ")", "\n", "\u{a0}", "/", "\\"][..]),
    ) {
        let signs: Vec<_> = game.0.match_indices(['[', ']', '"', '\n', '{', '}']).collect();
        let (at, _) = *index.get(&signs);
        let rest = &game.0[at + usize::from(stray.is_empty())..];
        let text = format!("{}{stray}{rest}", &game.0[..at]);
        let found = read(&text);
        let has_message = |found: &Record| found.error().or(found.warnings().next()).is_some();
        prop_assert!(
            found.len() == 1 && is_twin(&found[0], &game) || found.iter().any(has_message),
            "{}", text
        );
    }
}
