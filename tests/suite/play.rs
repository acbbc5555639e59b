//! `play`, from a script. `tests/clients/play_in_a_terminal.py` types at it.

use std::io::Write;

use serde_json::Value;

use crate::support::*;

/// What it says, and its JSON.
fn play(folder: &Folder, options: &str, typed: &str) -> (String, Value) {
    let command = folder.command(&format!("play --json --depth 3 --tt-size 12 {options}"));
    let mut running = Running::start(command);
    running.0.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    let (is_success, said) = running.finish();
    assert!(is_success, "{said}");
    (said, serde_json::from_reader(running.0.stdout.take().unwrap()).unwrap())
}

#[test]
fn a_game_is_won_and_then_takes_no_more_moves() {
    let typed = "\u{feff}32-27\r\nhint\r\n32x23\r\n32\r\n12-7\r\n";
    let (said, game) = play(&Folder::new(), "--fen W:W32:B18,28", typed);
    for part in ["have to capture", "Try 32x23x12", "go on while", "A win for white", "is over"] {
        assert!(said.contains(part), "{part}\nis not in\n{said}");
    }
    assert_eq!((&game["result"], &game["fen"]), (&"2-0".into(), &"B:W12:B".into()));
}

#[test]
fn undo_takes_back_both_moves_and_a_resignation() {
    let (said, game) = play(&Folder::new(), "", "undo\n31-26\nundo\n35-30\nresign\nundo\n");
    assert!(said.contains("you have made no move"));
    let moves = game["moves"].as_array().unwrap();
    assert!(moves.len() == 2 && moves[0] == "35-30" && game["result"] == "*", "{game}");
}

#[test]
fn every_variant_is_saved_and_resumed_with_its_side_and_skill() {
    let variants = damengine::Variant::ALL.iter().map(ToString::to_string);
    for rules in variants.chain(["continental --hill 23,28".into()]) {
        let folder = Folder::new();
        let engine_opens =
            ["white", "black"][usize::from(!["english", "pool", "thai"].contains(&&*rules))];
        let options = format!("--variant {rules} --color {engine_opens}");
        let (_, saved) = play(&folder, &options, "skill 2\nsave my game.pdn\n");
        assert_eq!(saved["moves"].as_array().unwrap().len(), 1, "{rules}");
        let (said, resumed) = play(&folder, "--resume 'my game.pdn'", "resign\nsave\n");
        assert!(said.contains("skill 2") && said.contains("Saved in my game.pdn"), "{said}");
        assert!(["variant", "color", "fen"].iter().all(|key| saved[key] == resumed[key]));
    }
}

#[test]
fn saving_never_replaces_other_content() {
    let (folder, annotated) = (Folder::new(), "1. 32-28 {my note} 19-23 *\n");
    folder.write("a.pdn", annotated);
    let (said, _) =
        play(&folder, "--resume a.pdn", "save\nsave a.pdn\nsave no/folder\nsave b.pdn\n");
    assert_eq!(said.matches("holds something else").count(), 2, "{said}");
    assert!(said.contains("cannot write no/folder") && said.contains("Saved in b.pdn"), "{said}");
    assert_eq!(folder.text("a.pdn"), annotated);
    folder.write("bad.pdn", "[GameType \"20\"] 1. 32-26");
    folder.fails("play --resume bad.pdn", "illegal move '32-26'");
}

#[test]
fn pasted_moves_are_played_whole_or_not_at_all_and_can_be_redone() {
    let typed = "1. 32-28 19-23 2. 28-22\n1. 32-28 19-23 2. 28x19 14x23\nfen\nundo\nundo\nredo\nredo\nredo\neval\n";
    let (said, game) = play(&Folder::new(), "", typed);
    for part in ["No: ply 3: you have to capture", "W:W31,33,34", "nothing to redo", "% to draw"] {
        assert!(said.contains(part), "{part}\nis not in\n{said}");
    }
    assert_eq!(game["moves"], serde_json::json!(["32-28", "19-23", "28x19", "14x23"]));
}

#[test]
fn a_draw_is_taken_only_when_it_is_fair_and_a_new_game_starts_afresh() {
    let (said, game) = play(&Folder::new(), "", "draw\n32-28\nnew\n");
    assert!(
        said.contains("declines")
            && said.contains("from its book")
            && game["moves"] == serde_json::json!([]),
        "{said}"
    );
    let (said, game) = play(&Folder::new(), "--fen W:W31-35:B1", "draw\n");
    assert!(said.contains("accepts") && game["result"] == "1-1", "{said}");
}

#[test]
fn a_fallen_flag_loses() {
    let (said, game) = play(&Folder::new(), "--clock 0.000001", "32-28\n");
    assert!(said.contains("flag of white") && game["result"] == "0-2", "{said}");
    let (said, game) = play(&Folder::new(), "--clock 36000+5", "32-28\nclock\n");
    assert!(said.contains("Clocks: white 600:") && game["result"] == "*", "{said}");
}

#[test]
fn a_game_that_ended_off_the_board_is_resumed_as_over() {
    for (start, ending, result) in
        [("", "32-28\nresign", "0-2"), ("--fen W:W31-35:B1", "31-26\ndraw", "1-1")]
    {
        let folder = Folder::new();
        let (_, saved) = play(&folder, start, &format!("{ending}\nsave a.pdn\n"));
        let (said, resumed) = play(&folder, "--resume a.pdn", "33-29\nsave\nsave -\n");
        for part in [&format!("The game is over: {result}"), "Saved in a.pdn", "name a file"] {
            assert!(said.contains(part), "{part}\nis not in\n{said}");
        }
        assert_eq!(saved, resumed);
        assert_eq!(play(&folder, "--resume a.pdn", "undo\n").1["result"], "*");
    }
}
