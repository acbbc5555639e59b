//! How each game ends.

use super::*;
use crate::board::Color;
use crate::testing::game_after;

type Expectation<'a> = &'a dyn Fn(&Game) -> bool;

/// The games one move on in which the position is new and no capture is due.
fn calm_children(game: &Game) -> impl Iterator<Item = Game> {
    let children = game.legal_moves().into_iter().map(|played| {
        let mut child = game.clone();
        child.play_unchecked(played);
        child
    });
    children
        .filter(|child| child.legal_moves().first().is_some_and(|reply| !reply.is_capture()))
        .filter(|child| child.earlier_positions().all(|earlier| earlier != child.position()))
}

/// Finds calm, reversible moves that keep a condition until `is_done`, and how many plies they take.
fn shuffled(game: &Game, keeps: Expectation, is_done: fn(&Game) -> bool) -> Option<(u32, Game)> {
    if is_done(game) || game.outcome().is_some() {
        return Some((0, game.clone()));
    }
    calm_children(game)
        .filter(|child| child.clocks().reversible > 0 && keeps(child))
        .find_map(|child| shuffled(&child, keeps, is_done))
        .map(|(plies, end)| (plies + 1, end))
}

const BY_COUNT: Option<Outcome> = Some(Outcome { winner: None, reason: Reason::MoveCount });

fn assert_count(plies: u32, variant: Variant, fen: &str, moves: &str, keeps: Expectation) {
    let (found, end) = shuffled(&game_after(variant, fen, moves), keeps, |_| false).unwrap();
    assert_eq!((found, end.outcome()), (plies, BY_COUNT), "{variant} {fen} {moves}");
}

fn assert_drawn_after(plies: u32, variant: Variant, fen: &str, moves: &str) {
    assert_count(plies, variant, fen, moves, &|_| true);
}

/// The plies until a count draws the game, if a man moves in every 25th.
fn plies_with_men_moving(variant: Variant, fen: &str) -> u32 {
    fn from(game: &Game, ply: u32) -> Option<u32> {
        if game.outcome().is_some() {
            return (game.outcome() == BY_COUNT).then_some(ply);
        }
        calm_children(game)
            .filter(|child| (child.clocks().reversible == 0) == (ply % 25 == 24))
            .find_map(|child| from(&child, ply + 1))
    }
    from(&game_after(variant, fen, ""), 0).unwrap()
}

fn is_on_the_diagonal(game: &Game, side: Color) -> bool {
    (game.position().pieces(side) & game.variant().board().long_diagonal()).any()
}

fn holds_the_diagonal(game: &Game) -> bool {
    is_on_the_diagonal(game, Color::Black)
}

#[test]
fn each_game_limits_its_reversible_moves() {
    assert_drawn_after(50, Variant::NORMAL, "W:WK48,K49:BK2,K3", "");
    assert_drawn_after(80, Variant::ENGLISH, "W:WK29,K32:BK1,K4", "");
    assert_drawn_after(80, Variant::ITALIAN, "W:WK29,K32:BK1,K4", "");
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
fn the_third_occurrence_is_a_draw_in_every_game_with_kings() {
    for &variant in Variant::ALL.iter().filter(|&&variant| variant != Variant::BREAKTHROUGH) {
        let last = variant.board().square_count();
        let mut game = game_after(variant, &format!("W:WK{},K{last}:BK1,K2", last - 1), "");
        let keeps_calm = |game: &Game, step: &Move| {
            let mut next = game.clone();
            next.play_unchecked(*step);
            !next.legal_moves()[0].is_capture()
        };
        let mut cycle: Vec<Move> = Vec::new();
        for ply in 0..8 {
            assert_eq!(game.outcome(), None, "{variant}");
            cycle.push(match ply {
                0 | 1 => {
                    game.legal_moves().into_iter().find(|step| keeps_calm(&game, step)).unwrap()
                }
                _ => Move::quiet(cycle[ply - 2].to, cycle[ply - 2].from),
            });
            game.play(cycle[ply]).unwrap();
        }
        assert_eq!(game.outcome(), Some(Outcome { winner: None, reason: Reason::Repetition }));
    }
}

#[test]
fn the_games_on_other_boards_count_as_their_relatives_do() {
    assert_drawn_after(50, Variant::CANADIAN, "W:WK69,K70:BK2,K3", "");
    assert_drawn_after(32, Variant::CANADIAN, "W:WK69,K70,K71:BK2", "");
    assert_drawn_after(30, Variant::SPANTSIRETTI, "W:WK38,K39:BK2,K3", "");
    assert_drawn_after(10, Variant::SPANTSIRETTI, "W:WK38:BK2", "");
    assert_drawn_after(32, Variant::THAI, "W:WK31,K32:BK2", "");
    assert_drawn_after(30, Variant::PODDAVKI, "W:WK31:BK2", "");
}

#[test]
fn turkish_is_drawn_with_one_piece_each() {
    let outcome = |moves| game_after(Variant::TURKISH, "W:WKa1:Ba4,h7", moves).outcome();
    assert_eq!(outcome(""), None);
    assert_eq!(outcome("a1xa5"), Some(Outcome { winner: None, reason: Reason::OnePieceEach }));
}

#[test]
fn a_turkish_man_repeats_positions_by_stepping_sideways() {
    let after = |moves: &str| game_after(Variant::TURKISH, "W:Wa2,c2:Bf7,h7", moves);
    let repeated = after(&"a2-b2 h7-g7 b2-a2 g7-h7 ".repeat(2)).outcome();
    assert_eq!(repeated, Some(Outcome { winner: None, reason: Reason::Repetition }));
    assert_eq!(after("a2-b2 h7-h6").clocks().reversible, 0);
}

#[test]
fn continental_men_repeat_positions_too() {
    let game =
        game_after(Variant::CONTINENTAL, "W:W31-50:B1-20", &"31-26 20-25 26-31 25-20 ".repeat(2));
    assert_eq!(game.outcome(), Some(Outcome { winner: None, reason: Reason::Repetition }));
}

#[test]
fn a_side_without_a_move_loses_even_as_the_count_runs_out() {
    let white_wins = Some(Outcome { winner: Some(Color::White), reason: Reason::NoMove });
    assert_eq!(game_after(Variant::NORMAL, "B:W41,47:B36", "").outcome(), white_wins);
    let moves = "2-7 48-43 7-2 43-49 2-8 49-43 8-3 43-49 3-21 49x16";
    assert_eq!(game_after(Variant::NORMAL, "B:WK48:BK2", moves).outcome(), white_wins);
}

#[test]
fn in_losing_the_side_without_a_move_wins() {
    let black_wins = Some(Outcome { winner: Some(Color::Black), reason: Reason::NoMove });
    assert_eq!(game_after(Variant::LOSING, "B:W41,47:B36", "").outcome(), black_wins);
    assert_eq!(game_after(Variant::LOSING, "W:W28:B23", "28x19").outcome(), black_wins);
}

#[test]
fn in_breakthrough_the_first_king_wins() {
    let outcome = |fen, moves| game_after(Variant::BREAKTHROUGH, fen, moves).outcome();
    let white_wins = |reason| Some(Outcome { winner: Some(Color::White), reason });
    assert_eq!(outcome("W:W6:B45", "6-1"), white_wins(Reason::Promotion));
    assert_eq!(outcome("W:WK6:B45", ""), white_wins(Reason::Promotion));
    assert_eq!(outcome("W:W28:B23", "28x19"), white_wins(Reason::NoMove));
    // Passing over the last row crowns nothing.
    assert_eq!(outcome("W:W11:B7,8,45", "11x13"), None);
}

#[test]
fn some_games_have_no_limit_on_king_moves() {
    for variant in [Variant::KILLER, Variant::LOSING, Variant::FRISIAN, Variant::FRYSK] {
        let end = shuffled(
            &game_after(variant, "W:WK49,K50:BK1,K2", ""),
            &|_| true,
            Game::lacks_progress,
        );
        assert_eq!(end.map(|(plies, end)| (plies, end.outcome())), Some((100, None)), "{variant}");
    }
}

#[test]
fn frisian_endings_are_short() {
    for variant in [Variant::FRISIAN, Variant::FRYSK] {
        assert_drawn_after(14, variant, "W:WK49,K50:BK1", "");
        assert_drawn_after(4, variant, "W:WK49:BK1", "");
    }
}

#[test]
fn russian_and_brazilian_count_five_things() {
    for variant in [Variant::RUSSIAN, Variant::BRAZILIAN] {
        assert_drawn_after(30, variant, "W:WKe1,Kg1:BKb8,Kd8", "");
        assert_drawn_after(10, variant, "W:WKe1,h2:BKb8", "");
        assert_drawn_after(9, variant, "W:WKe1,a3:BKb8", "a3-b4");
        assert_count(9, variant, "W:WKe1,a3,h4:BKh8", "a3-b4", &holds_the_diagonal);
        assert_count(30, variant, "W:WKe1,a3,h4:BKb8", "a3-b4", &|game| !holds_the_diagonal(game));
        assert_drawn_after(29, variant, "W:WKc1,Ke1,Kg1,a3:BKb8", "a3-b4");
        // Men's moves put off the count of 15, but not these.
        assert_eq!(plies_with_men_moving(variant, "W:WKe1,c1:BKd8,f8"), 60);
        assert_eq!(plies_with_men_moving(variant, "W:WKe1,c1,g1:BKd8,f8,b8"), 120);
    }
}

#[test]
fn pool_gives_three_kings_thirteen_moves() {
    assert_drawn_after(26, Variant::POOL, "B:WK32:BK1,K2,K3", "");
    assert_drawn_after(60, Variant::POOL, "B:WK31,K32:BK1,K2", "");
}

#[test]
fn spanish_counts_from_the_last_capture_or_promotion() {
    assert_eq!(plies_with_men_moving(Variant::SPANISH, "W:WK2,3:BK31,30"), 40);
    assert_drawn_after(24, Variant::SPANISH, "W:WKh1,Kf1,Kd1:BKg8", "");
    assert_drawn_after(23, Variant::SPANISH, "W:WKg2,Kb1,Kd1:BKe8", "g2-f1");
    let is_off_it = |game: &Game| !is_on_the_diagonal(game, Color::White);
    assert_count(40, Variant::SPANISH, "W:WKf1,Kb1,Kd1:BKe8", "", &is_off_it);
}

#[test]
fn czech_gives_a_lone_king_five_or_fifteen_moves() {
    let three_kings = |lone| format!("W:WKc1,Ke1,Kg1:BK{lone}");
    assert_drawn_after(30, Variant::CZECH, "W:WKe1,Kg1:BKb8,Kd8", "");
    assert_count(10, Variant::CZECH, &three_kings("h8"), "", &holds_the_diagonal);
    assert_count(30, Variant::CZECH, &three_kings("b8"), "", &|game| !holds_the_diagonal(game));
    assert_drawn_after(9, Variant::CZECH, "W:WKe1,a3:BKb8", "a3-b4");
}
