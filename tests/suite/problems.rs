//! `solve` and `puzzles`.

use damengine::{Color, Game, Variant};
use serde_json::Value;

use crate::support::*;

pub fn objects(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn winner(variant: Variant, solution: &Value) -> Option<Color> {
    let mut game = Game::from_fen(variant, solution["fen"].as_str().unwrap()).unwrap();
    for text in solution["moves"].as_array().unwrap() {
        game.play(game.parse_move(text.as_str().unwrap()).unwrap()).unwrap();
    }
    game.outcome()?.winner
}

#[test]
fn a_proof_is_told_from_a_judgement_and_a_second_solution_is_named() {
    let folder = Folder::new();
    folder.write("list", "# mine\r\nB:WK2:B1,K3,34,K35,K50\r\n\r\nW:W31-50:B1-20\r\nB:W31-50:B1-12\r\nW:W28,45:B23,22\r\nW:W32,33:B28\r\n");
    let solved = objects(&folder.succeeds("solve list --nodes 300000 --json"));
    let verdict = |row: &Value| format!("{} {}", row["verdict"].as_str().unwrap(), row["proven"]);
    assert_eq!(
        Vec::from_iter(solved[..3].iter().map(verdict)),
        ["win true", "draw false", "loss false"]
    );
    assert_eq!(winner(Variant::NORMAL, &solved[0]), Some(Color::Black));
    assert!(
        solved[4]["second"]["proven"] == true
            && solved[4]["second"]["move"] != solved[4]["moves"][0]
    );
    assert!(folder.succeeds("solve list --nodes 1000").contains("White wins in 1, proven. 3"));
}

#[test]
fn a_win_by_the_tables_is_shown_to_its_end() {
    let folder = Folder::new();
    folder.succeeds("tables build --variant english --pieces 4 --distances 2 --dir tables");
    folder.write("a.pdn", "[Event \"Two kings\"] [GameType \"21\"] [FEN \"W:WK29,K30:BK1\"] *\n[GameType \"21\"] [FEN \"W:WK32:BK1\"] *");
    let solved = objects(&folder.succeeds("solve a.pdn --tables tables --nodes 20000 --json"));
    assert!(solved[0]["verdict"] == "win" && solved[0]["moves"].as_array().unwrap().len() > 12);
    assert_eq!(solved[0]["proven"], solved[0]["score"].as_f64() > Some(90.0));
    assert_eq!(winner(Variant::ENGLISH, &solved[0]), Some(Color::White));
    assert!(solved[1]["proven"] == true && solved[1]["verdict"] == "draw");
    assert!(folder.succeeds("solve a.pdn --tables tables --nodes 100").contains("Two kings"));
}

#[test]
fn a_bad_problem_keeps_its_place_and_stops_no_other() {
    let folder = Folder::new();
    folder.write("list", "W:W28:B23\nW:W99:B1\nB:W28:B\n");
    let output = folder.run("solve list --depth 2 --json");
    let solved = objects(&String::from_utf8(output.stdout).unwrap());
    assert!(!output.status.success() && solved[1]["error"].as_str().unwrap().contains("line 2"));
    assert!(solved[0]["verdict"] == "win" && solved[2]["verdict"] == "loss");
    folder.write("empty", "");
    folder.fails("solve empty", "has no problems");
    folder.fails("solve missing", "cannot read missing");
}

#[test]
fn a_script_gets_each_answer_before_its_next_question() {
    let mut solver = Dialogue::start(command("solve - --depth 2"));
    solver.send("W:W28:B23");
    assert_eq!(solver.until("1."), ["1. W:W28:B23 (normal)"]);
}

#[test]
fn a_missed_combination_is_one_puzzle() {
    let folder = Folder::new();
    let game =
        "[White \"Ann\"] [Black \"Bob\"] [GameType \"20\"] 1. 32-28 18-23 2. 37-32 12-18 *\n";
    folder.write("a.pdn", game.repeat(2));
    let found =
        objects(&folder.succeeds("puzzles a.pdn --nodes 30000 --player bob --pdn b.pdn --json"));
    assert!(found.len() == 1 && found[0]["moves"][0] == "23-29" && found[0]["missed"] == true);
    assert!(folder.text("b.pdn").contains(&format!("[FEN {}]", found[0]["fen"])));
    assert_eq!(
        folder.json("pdn check b.pdn")["plies"],
        found[0]["moves"].as_array().unwrap().len()
    );
    assert_eq!(folder.succeeds("puzzles a.pdn --nodes 30000 --player Ann --json"), "");
    folder.fails("puzzles a.pdn --pdn b.pdn", "--overwrite");
    folder.fails("puzzles a.pdn --pdn a.pdn --overwrite", "is the input");
}

#[test]
fn a_win_by_blocking_is_proven_though_it_gives_away_half_the_men() {
    let folder = Folder::new();
    folder.write("list", "W:W5,K10,11,17,22,25,26,29,30,32:B1,2,4,12,15,19,20,23,27,28");
    let solved = folder.json("solve list --variant english");
    assert!(solved["verdict"] == "win" && solved["proven"] == true, "{solved}");
    assert_eq!(winner(Variant::ENGLISH, &solved), Some(Color::White));
}

#[test]
fn a_proof_ends_the_search_before_its_limit() {
    let folder = Folder::new();
    folder.write("list", "W:W26,31,32,43:B9,17,19,38");
    assert_eq!(folder.json("solve list --move-time 100000")["moves"][0], "26-21");
}

#[test]
fn three_kings_against_one_on_the_long_diagonal_are_no_puzzle() {
    let folder = Folder::new();
    folder.write(
        "a.pdn",
        "[GameType \"20\"] [FEN \"W:WK4,K16,K49:BK46\"] 1. 4-15 46-5 2. 16-11 5-46 *",
    );
    assert_eq!(folder.succeeds("puzzles a.pdn --json"), "");
}
