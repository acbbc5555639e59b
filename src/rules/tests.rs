use std::collections::{BTreeMap, HashSet};

use proptest::prelude::*;

use super::*;
use crate::board::{Color, Square};
use crate::testing::{game_after, played_game, scattered_game, seeded};

fn cell(game: &Game, square: Square) -> reference::Cell {
    let board = game.variant().board();
    let (row, along) =
        (board.place(square) / (board.size / 2), board.place(square) % (board.size / 2));
    (row as i32, (2 * along + 1 - row % 2) as i32)
}

fn state(game: &Game) -> reference::State {
    let spent = game.position().spent.piece().squares().next();
    (reference::grid(game), game.turn(), spent.map(|square| cell(game, square)))
}

fn assert_matches_reference(game: &Game) {
    let moves = game.legal_moves();
    let describe = |&played: &Move| {
        let taken = played.captured.squares().map(|square| cell(game, square)).collect();
        let mut after = game.clone();
        after.play_legal(played);
        ((cell(game, played.from), cell(game, played.to), taken), state(&after))
    };
    let found: BTreeMap<_, _> = moves.iter().map(describe).collect();
    assert_eq!(found.len(), moves.len(), "a move is listed twice in {}", game.fen());
    let (rules, house) = (game.variant().rules(), game.variant().house);
    let hill: Vec<_> = house.hill.squares().map(|square| cell(game, square)).collect();
    let expected = reference::turns(rules, house.promotion_rows as i32, &hill, &state(game));
    assert_eq!(found, expected, "{} {}", game.variant(), game.fen());
}

proptest! {
    #![proptest_config(seeded(6000))]

    #[test]
    fn scattered_positions_match_the_plain_generator(game in scattered_game(20)) {
        assert_matches_reference(&game);
    }

    #[test]
    fn played_positions_match_the_plain_generator(game in played_game()) {
        assert_matches_reference(&game);
    }

    #[test]
    fn every_capture_has_a_route(game in scattered_game(14)) {
        for capture in game.legal_moves().into_iter().filter(|played| played.is_capture()) {
            let landings = route::find(&game, capture, &[]).unwrap();
            prop_assert_eq!(landings.len(), capture.captured.len() as usize);
            prop_assert_eq!(landings.last(), Some(&capture.to));
        }
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_shortcuts_agree_with_the_generators(game in scattered_game(20)) {
        let position = game.position();
        with_rules!(game.variant(), |rules| {
            let mut steps = Vec::new();
            quiet::generate(rules, position, |step| steps.push(step));
            prop_assert_eq!(quiet::count(rules, position) as usize, steps.len());
            prop_assert_eq!(quiet::exists(rules, position), !steps.is_empty());
            for bits in 0..64 * 64 {
                let step = Move::quiet(Square::new(bits / 64), Square::new(bits));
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
                child.play_legal(played);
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

/// Finds reversible moves that neither repeat a position nor allow a capture, until the game is
/// over. Returns how many plies that took.
fn plies_until_over(game: &Game) -> Option<(u32, Outcome)> {
    if let Some(outcome) = game.outcome() {
        return Some((0, outcome));
    }
    let children = game.legal_moves().into_iter().map(|played| {
        let mut child = game.clone();
        child.play_legal(played);
        child
    });
    children
        .filter(|child| child.clocks().reversible > 0 && !child.legal_moves()[0].is_capture())
        .filter(|child| !child.earlier_positions().contains(child.position()))
        .find_map(|child| plies_until_over(&child))
        .map(|(plies, outcome)| (plies + 1, outcome))
}

fn assert_drawn_after(plies: u32, variant: Variant, fen: &str, moves: &str) {
    let by_count = Outcome { winner: None, reason: Reason::MoveCount };
    let game = game_after(variant, fen, moves);
    assert_eq!(plies_until_over(&game), Some((plies, by_count)), "{fen} {moves}");
}

#[test]
fn each_game_limits_its_reversible_moves() {
    assert_drawn_after(50, Variant::NORMAL, "W:WK48,K49:BK2,K3", "");
    assert_drawn_after(80, Variant::ENGLISH, "W:WK29,K32:BK1,K4", "");
    assert_drawn_after(100, Variant::CONTINENTAL, "W:W46,47,48:B3,4,5", "");
}

#[test]
fn a_man_move_restarts_the_count_only_where_it_cannot_be_undone() {
    assert_drawn_after(50, Variant::NORMAL, "W:WK48,45:BK2,K3", "48-43 3-9 45-40");
    assert_drawn_after(80, Variant::ENGLISH, "W:WK29,K32,28:BK1,K4", "29-25 1-5 28-24");
    assert_drawn_after(99, Variant::CONTINENTAL, "W:W46,47,48:B3,4,5", "48-43");
    assert_eq!(
        game_after(Variant::CONTINENTAL, "W:W7,46:B25", "46-41 25-30 7-1").clocks().reversible,
        0
    );
    assert_eq!(
        game_after(Variant::CONTINENTAL, "W:W33:B5,23", "33-28 23x32").clocks().reversible,
        0
    );
}

#[test]
fn a_lone_king_draws_against_few_pieces() {
    assert_drawn_after(32, Variant::NORMAL, "W:WK48,K49,K47:BK2", "");
    assert_drawn_after(32, Variant::NORMAL, "W:WK2:BK48,5,15", "");
    assert_drawn_after(10, Variant::NORMAL, "W:WK48,45:BK2", "");
    assert_drawn_after(10, Variant::NORMAL, "W:WK48:BK2", "");
    assert_drawn_after(50, Variant::NORMAL, "W:WK48,K49,K47,45:BK2", "");
}

#[test]
fn those_counts_start_when_the_material_arises() {
    // A man's move and a further promotion do not restart them,
    assert_drawn_after(31, Variant::NORMAL, "W:WK48,K49,45:BK2", "45-40");
    assert_drawn_after(31, Variant::NORMAL, "W:WK48,K49,6:BK3", "6-1");
    // but the first king starts one, and so does a capture down to less material.
    assert_drawn_after(10, Variant::NORMAL, "W:W6,45:BK3", "45-40 3-9 6-1");
    assert_drawn_after(10, Variant::NORMAL, "W:WK48,K49,18:BK2", "18-13 2x19");
}

#[test]
fn the_third_occurrence_is_a_draw() {
    for (variant, fen, cycle) in [
        (Variant::NORMAL, "W:WK48,45:BK2,5", "48-43 2-7 43-48 7-2 "),
        (Variant::ENGLISH, "W:WK29:BK1", "29-25 1-5 25-29 5-1 "),
        (Variant::CONTINENTAL, "W:W31-50:B1-20", "31-26 20-25 26-31 25-20 "),
    ] {
        assert_eq!(game_after(variant, fen, cycle).outcome(), None);
        let outcome = game_after(variant, fen, &cycle.repeat(2)).outcome();
        assert_eq!(outcome, Some(Outcome { winner: None, reason: Reason::Repetition }));
    }
}

#[test]
fn a_side_without_a_move_loses_even_as_the_count_runs_out() {
    let white_wins = Some(Outcome { winner: Some(Color::White), reason: Reason::NoMove });
    assert_eq!(game_after(Variant::NORMAL, "B:W41,47:B36", "").outcome(), white_wins);
    let moves = "2-7 48-43 7-2 43-49 2-8 49-43 8-3 43-49 3-21 49x16";
    assert_eq!(game_after(Variant::NORMAL, "B:WK48:BK2", moves).outcome(), white_wins);
}

#[test]
fn a_move_from_another_position_is_refused() {
    let mut game = Game::new(Variant::NORMAL);
    let first = game.legal_moves()[0];
    game.play(first).unwrap();
    assert!(game.play(first).is_err());
}
