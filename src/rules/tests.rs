use std::collections::{BTreeMap, HashSet};

use proptest::prelude::*;

use super::*;
use crate::board::Square;
use crate::testing::{game_after, played_game, scattered_game, seeded};

fn cell(game: &Game, square: Square) -> reference::ReferenceCell {
    let (row, column) = game.variant().board().coordinates(square);
    (row as i32, column as i32)
}

fn state(game: &Game) -> reference::State {
    let position = game.position();
    let piece = |square| {
        let owner = if position.own.contains(square) { game.turn() } else { !game.turn() };
        (cell(game, square), (owner, position.kings.contains(square)))
    };
    let streaks = position.streaks.into_iter().filter(|streak| streak.0 != 0);
    reference::State {
        grid: position.occupied().squares().map(piece).collect(),
        turn: game.turn(),
        moved: position.moved.piece::<u128>().squares().next().map(|square| cell(game, square)),
        streaks: streaks.map(|streak| (cell(game, streak.king()), streak.length())).collect(),
    }
}

/// The moves, the positions after them, and the routes that notation finds for them.
fn assert_matches_reference(game: &Game) {
    let cells = |squares: &mut dyn Iterator<Item = Square>| -> Vec<_> {
        squares.map(|square| cell(game, square)).collect()
    };
    let (variant, context) = (game.variant(), format!("{} {}", game.variant().label(), game.fen()));
    let generator = reference::ReferenceGenerator {
        rules: variant.rules(),
        promotion_rows: variant.zones.promotion_rows as i32,
        hill: cells(&mut variant.zones.hill.squares()),
    };
    let mut expected = generator.moves(&state(game));
    for played in game.legal_moves() {
        let effect =
            (cell(game, played.from), cell(game, played.to), cells(&mut played.captured.squares()));
        let (position, routes) = expected.remove(&effect).expect(&context);
        let mut after = game.clone();
        after.play_unchecked(played);
        assert_eq!(state(&after), position, "{context} {effect:?}");
        let route = route::find(game, played, &[]).unwrap_or(vec![played.to]);
        assert!(routes.contains(&cells(&mut route.into_iter())), "{context} {effect:?}");
    }
    assert_eq!(expected, BTreeMap::new(), "{context}");
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn scattered_positions_match_the_plain_generator(game in scattered_game(20)) {
        assert_matches_reference(&game);
    }

    #[test]
    fn played_positions_match_the_plain_generator(game in played_game()) {
        assert_matches_reference(&game);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_king_in_a_crowd_matches_the_plain_generator(game in crowded_game()) {
        assert_matches_reference(&game);
    }
}

/// One piece among so many scattered ones that its routes are mostly too many to follow.
fn crowded_game() -> impl Strategy<Value = Game> {
    use proptest::sample::{select, subsequence};
    let crowds = select(vec![
        (
            Variant::FRISIAN,
            "K10",
            vec![4, 9, 11, 12, 13, 14, 16, 18, 25, 27, 29, 30, 31, 34, 38, 41, 43, 44],
            12,
        ),
        (
            Variant::FRISIAN,
            "37",
            vec![14, 18, 20, 21, 22, 23, 27, 29, 31, 32, 33, 34, 36, 38, 40, 41, 42, 43],
            16,
        ),
        (
            Variant::NORMAL,
            "K36",
            vec![7, 8, 14, 15, 17, 18, 21, 23, 25, 28, 29, 30, 31, 34, 37, 40, 42, 43],
            17,
        ),
        (
            Variant::KILLER,
            "K36",
            vec![7, 8, 14, 15, 17, 18, 21, 23, 25, 28, 29, 30, 31, 34, 37, 40, 42, 43],
            17,
        ),
        (
            Variant::CONTINENTAL,
            "K24",
            vec![7, 8, 9, 10, 12, 17, 18, 19, 20, 21, 27, 28, 29, 30, 34, 37, 38, 41],
            12,
        ),
        (Variant::RUSSIAN, "K4", vec![7, 8, 9, 10, 12, 16, 17, 18, 19, 21, 25, 26, 27], 12),
        (Variant::THAI, "K4", vec![6, 7, 8, 9, 10, 11, 14, 15, 16, 17, 18, 19, 22, 23, 24], 9),
        (
            Variant::TURKISH,
            "K1",
            vec![3, 11, 13, 15, 18, 20, 22, 27, 29, 31, 34, 36, 38, 43, 45, 47, 50, 52],
            9,
        ),
        (
            Variant::CANADIAN,
            "K67",
            vec![8, 9, 10, 11, 20, 21, 22, 23, 32, 33, 34, 35, 44, 45, 46, 47, 56, 57, 58, 59],
            16,
        ),
    ]);
    crowds.prop_flat_map(|(variant, own, crowd, size)| {
        (subsequence(crowd, size), any::<u32>()).prop_map(move |(crowd, kings)| {
            let piece =
                |(index, square)| format!("{}{square}", ["", "K"][kings as usize >> index & 1]);
            let crowd: Vec<_> = crowd.iter().enumerate().map(piece).collect();
            Game::from_fen(variant, &format!("W:W{own}:B{}", crowd.join(","))).unwrap()
        })
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_shortcuts_agree_with_the_generators(game in scattered_game(20)) {
        let squares = || game.variant().squares().into_iter();
        with_rules!(game.variant(), |rules| {
            let position = &game.position().cast();
            let mut steps = Vec::new();
            quiet::generate(rules, position, |step| steps.push(step));
            prop_assert_eq!(quiet::count(rules, position) as usize, steps.len());
            prop_assert_eq!(quiet::exists(rules, position), !steps.is_empty());
            for step in squares().flat_map(|from| squares().map(move |to| Move::quiet(from, to))) {
                prop_assert_eq!(quiet::allows(rules, position, step), steps.contains(&step));
            }
            let captures = capture::generate(rules, position, &mut Vec::new());
            prop_assert_eq!(capture::exists(rules, position), captures > 0);
        });
    }
}

#[test]
fn different_positions_have_different_keys() {
    let mut level = vec![Game::new(Variant::CONTINENTAL)];
    let mut seen = HashSet::new();
    for _ in 0..6 {
        let mut next = Vec::new();
        for game in &level {
            for played in game.legal_moves() {
                let mut child = game.clone();
                child.play_unchecked(played);
                if seen.insert((child.fen(), child.position().key())) {
                    next.push(child);
                }
            }
        }
        level = next;
    }
    let keys: HashSet<_> = seen.iter().map(|(_, key)| key).collect();
    assert!(seen.len() > 20_000);
    assert_eq!(keys.len(), seen.len());
}

fn moves_of(game: &Game) -> String {
    crate::notation::Notation::standard(game.variant()).write_choices(&game.legal_moves())
}

#[test]
fn the_italian_route_that_meets_a_king_first_is_compulsory() {
    let game = game_after(Variant::ITALIAN, "W:WK3:B5,6,7,K13,K14,15,21,22,23,28", "");
    assert_eq!(moves_of(&game), "3x1x5x6x13x14x21x22");
}

#[test]
fn a_frisian_king_rests_after_three_moves_while_its_side_has_a_man() {
    let after = |fen: &str, moves: &str| moves_of(&game_after(Variant::FRISIAN, fen, moves));
    let streak = "47-42 5-10 42-47 10-15 47-41 15-20";
    assert_eq!(after("W:WK47,45:B5", streak), "45-40");
    assert!(after("W:WK47:B5", streak).contains("41-47"));
    assert!(after("W:WK47,45:B1,5", &format!("{streak} 45-40 1-6")).contains("41-47"));
    // It may still capture.
    assert_eq!(after("W:WK48,45:B1", "48-43 1-6 43-48 6-11 48-43 11-17"), "45-40");
    assert_eq!(after("W:WK48,45:B7", "48-43 7-11 43-48 11-16 48-43 16-21"), "43x16x21");
}

#[test]
fn a_move_from_another_position_is_refused() {
    let mut game = Game::new(Variant::NORMAL);
    let first = game.legal_moves()[0];
    game.play(first).unwrap();
    assert!(game.play(first).is_err());
}
