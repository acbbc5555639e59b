//! Random games, saved with the slips that people and their programs make.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::tests::read;
use super::*;
use crate::notation::Notation;
use crate::rules::Game;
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

const ENDINGS: &[&str] = &["*", "", "1-0", "0–2", "½–½", "0.5-0.5", "1 - 1", "2:0", "*\n\nGame 2"];

/// One text in four has a slip.
fn slipped(text: String, slips: &[&[(&str, &str)]], choice: &Index) -> String {
    let slip = slips.get(choice.index(4 * slips.len())).copied().unwrap_or_default();
    slip.iter().fold(text, |text, (right, wrong)| text.replace(right, wrong))
}

/// The text of a game, its plies and its last position.
fn saved_game() -> impl Strategy<Value = (String, usize, Game)> {
    let choices = |count| prop::collection::vec(any::<Index>(), count);
    (scattered_game(8), any::<bool>(), choices(1..12), choices(20..21), select(ENDINGS)).prop_map(
        |(scattered, is_set_up, moves, slips, ending)| {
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
                text += &slipped(format!("{number} {path}\n"), MOVE_SLIPS, slip);
                game.play_unchecked(played);
                plies += 1;
            }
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
