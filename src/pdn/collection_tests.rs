//! Reading on several threads, and searching without a replay, against the plain ways of doing both.

use proptest::prelude::*;
use proptest::sample::Index;

use super::{Conditions, Finder, ParallelReader, Reader, Record};
use crate::board::Color;
use crate::rules::{Game, Variant};
use crate::testing::{any_variant, seeded};

fn random_game(variant: Variant, choices: &[Index]) -> Game {
    let mut game = Game::new(variant);
    for choice in choices {
        let moves = game.legal_moves();
        if !moves.is_empty() {
            game.play_unchecked(*choice.get(&moves));
        }
    }
    game
}

fn assert_reads_alike(text: &str) {
    let facts = |game: Record| {
        let problems = Vec::from_iter(game.warnings().chain(game.error()).cloned());
        (
            game.line(),
            game.offset(),
            game.variant(),
            game.is_guess(),
            problems,
            game.to_pdn(None).ok(),
        )
    };
    let one_by_one = Reader::new(text.as_bytes(), None, None).map(|game| facts(game.unwrap()));
    let mut together =
        ParallelReader::new(text.as_bytes(), None, None, 3, move |it| facts(it.into_record()));
    one_by_one.for_each(|expected| assert_eq!(together.next().unwrap().unwrap(), expected));
    assert!(together.next().is_none());
}

const ODD_TEXTS: [&str; 12] = [
    "[Event \"a\"]\r\n[GameType \"20\"]\r\n\r\n1. 32-28 19-23 2. 28x19 14x23 2-0\r\n\r\n",
    "[White \"Zoë\"] [GameType \"25\"] 1. c3-d4 (1. e3-f4 {or}) f6-e5 1-0",
    "\n1. 11-15 22-18 2. 15x22 25x18\n",
    "1. 9-14 23-19 *\n",
    "\n\n{before the next game}\n",
    "\nAnn - Bob 2-0\n",
    "[Event \"only tags\"]\n\n",
    "[Event \"b\"] 1. 32-28 {quoted:\n[Event \"c\"]\n1. 31-27 *\n[Event \"d\"]\n1. 33-28 *\n[Event \"e\"]\n1. 34-29 *\n[Event \"f\"]\n} *\n",
    "[Event \"g\"] 1. 32-28 {never closed\n",
    "[Event \"h\"] 1. 32-28 (1. 31-27 \r",
    "% a line }\n",
    "[Event \"i\"]\n1. 32-22 0-2\n",
];

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn cutting_a_stream_changes_no_game(parts in prop::collection::vec(0..ODD_TEXTS.len(), 30_000)) {
        // The first game with no variant comes after the first piece.
        let named = ODD_TEXTS[0].repeat(4500);
        assert_reads_alike(&(named + &String::from_iter(parts.into_iter().map(|index| ODD_TEXTS[index]))));
    }
}

#[test]
fn a_game_too_long_to_cut_around_stops_no_other() {
    let long = format!(
        "[Event \"long\"] 1. 32-28 {} *\n",
        format!("{{{}}} ", "x".repeat(1000)).repeat(9000)
    );
    assert_reads_alike(&[ODD_TEXTS[3], ODD_TEXTS[0], &long, ODD_TEXTS[3], ODD_TEXTS[1]].concat());
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_search_finds_the_first_ply_with_or_without_a_replay(
        variant in any_variant(),
        choices in prop::collection::vec(any::<Index>(), 0..120),
        [shared, wanted] in any::<[Index; 2]>(),
        [by_material, either_color] in any::<[bool; 2]>(),
    ) {
        // The position is from a game that begins like the one that is searched.
        let game = random_game(variant, &choices);
        let mut other = choices.clone();
        other[shared.index(choices.len() + 1)..].reverse();
        let target = random_game(variant, &other[..wanted.index(other.len() + 1)]);
        let material = |game: &Game| {
            let side = |side| format!("{}+{}", game.position().men(side).len(), game.position().kings(side).len());
            format!("{}:{}", side(Color::White), side(Color::Black))
        };
        let key = |game: &Game| {
            let fen = game.fen();
            if by_material { material(game) } else { fen.split(":S").next().unwrap().into() }
        };
        let mut conditions = Conditions { either_color, ..Conditions::default() };
        *if by_material { &mut conditions.material } else { &mut conditions.fen } = Some(key(&target));
        let finder = Finder::new(&conditions, Some(variant)).unwrap();

        let text = Record::new("?", ["?", "?"], &game).to_pdn(None).unwrap();
        let mut lazy = Reader::new(text.as_bytes(), None, None).next_game().unwrap().unwrap();
        let found = finder.find(&mut lazy);
        prop_assert_eq!(found, finder.ply_in(lazy.record()));
        let first = (0..=choices.len()).find(|&ply| key(&random_game(variant, &choices[..ply])) == key(&target));
        if either_color {
            prop_assert!(first.is_none_or(|first| found.is_some_and(|found| found <= first)));
        } else {
            prop_assert_eq!(found, first);
        }
    }
}

#[test]
fn a_search_replays_no_more_than_it_needs() {
    let text = "[White \"Ann\"] [GameType \"20\"] 1. 32-28 19-23 2. 28x19 14x23 3. 50-1 *";
    let is_replayed = |conditions: Conditions| {
        let mut lazy = Reader::new(text.as_bytes(), None, None).next_game().unwrap().unwrap();
        assert_eq!(Finder::new(&conditions, None).unwrap().find(&mut lazy), None);
        lazy.replayed().is_some()
    };
    let material =
        |counts: &str| Conditions { material: Some(counts.into()), ..Conditions::default() };
    assert!(is_replayed(material("3:3")), "the illegal move needs a replay");
    assert!(!is_replayed(Conditions { white: Some("Bob".into()), ..material("3:3") }));
    assert!(!is_replayed(material("19:20")));
}
