//! Positions in which a draw rule, a table or a crowd of captures could cost a point.

use crate::endgames::FOUR_PIECES;
use crate::support::*;

/// The last `info` line and the move of a script in `tests/data/engine`.
fn answer_to(name: &str) -> (String, String) {
    let text = std::fs::read_to_string(project_file(&format!("tests/data/engine/{name}.hub")));
    let lines = script(text.unwrap().replace("TABLES", &format!("\"{}\"", *FOUR_PIECES)));
    assert_eq!(with_command(&lines, "error"), [""; 0]);
    (final_infos(&lines).pop().unwrap().into(), field(lines.last().unwrap(), "move").into())
}

#[test]
fn a_table_win_avoids_the_third_repetition_and_a_table_loss_seeks_it() {
    let (info, played) = answer_to("table-repetition-win");
    assert!(played != "7-2" && field(&info, "score").starts_with("99."), "{info}");
    let (info, played) = answer_to("table-repetition-defence");
    assert_eq!((played.as_str(), field(&info, "score")), ("48-30", "0.00"));
}

#[test]
fn a_win_through_the_tables_is_exact_and_shown_to_its_end() {
    let (info, _) = answer_to("table-hides-mate");
    assert_eq!((field(&info, "score"), field(&info, "pv").split(' ').count()), ("99.97", 3));

    let tables = format!("set-param name=tables value=\"{}\"", *FOUR_PIECES);
    let lines = script(format!("{tables}\npos fen=W:WK40,K45,50:BK11\nlevel depth=9\ngo think"));
    // A forced win scores 100 minus 0.01 a ply, and the line has to show every one of them.
    let plies = ((100.0 - field(&lines[0], "score").parse::<f64>().unwrap()) * 100.0).round();
    assert_eq!((field(&lines[0], "pv").split(' ').count(), plies), (31, 31.0));
}

#[test]
fn a_draw_near_the_end_of_a_count_is_not_kept_for_a_fresh_one() {
    // With a fresh count, the position is a win in 25 plies.
    assert_eq!(field(&answer_to("stale-count").0, "score"), "99.75");
}

#[test]
fn where_a_count_draws_every_move_the_engine_plays_as_if_the_game_went_on() {
    // These are the moves that do not lose if the referee ignores the count.
    let holding =
        "11-15 11-16 11-18 11-2 11-20 11-22 11-25 11-29 11-4 11-7 11-8 3-10 3-14 3-17 3-21 3-7 3-8";
    let (info, played) = answer_to("referee-plays-on");
    assert!(
        holding.split(' ').any(|text| text == played) && field(&info, "score") == "0.00",
        "{info}"
    );
}

#[test]
fn crowds_of_captures_get_a_move() {
    for name in ["frisian-stop", "capture-explosion"] {
        assert!(answer_to(name).1.contains(['-', 'x']), "{name}");
    }
}
