//! `pdn check` and `pdn rewrite`.

use serde_json::Value;

use crate::support::*;

const MIXED: &str = "[Event \"a\"]\n1. 32-28 19-23 *\n\n[Event \"b\"]\n1. 32-28\n32-27 *\n\n[Event \"c\"]\n1. 31-26 *\n";

#[test]
fn every_game_is_printed_whatever_the_exit_status() {
    let folder = Folder::new();
    folder.write("a.pdn", MIXED);
    folder.fails(
        "pdn check missing.pdn . a.pdn",
        "1 of 3 games are bad; the first is in a.pdn, line 6",
    );
    folder.fails("pdn check missing.pdn", "cannot read missing.pdn");
    let printed =
        String::from_utf8(folder.run("pdn check --json missing.pdn a.pdn").stdout).unwrap();
    let games: Vec<Value> =
        printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        games.iter().map(|game| game["error"].is_null()).collect::<Vec<_>>(),
        [true, false, true]
    );
    assert!(
        games[0]["variant"] == "normal" && games[0]["plies"] == 2 && games[0]["guessed"] == true
    );
    assert!(games[2]["fen"].as_str().unwrap().starts_with("B:W26,32,"));
}

#[test]
fn a_guess_is_called_one_and_can_be_overridden() {
    let folder = Folder::new();
    folder.write("a.pdn", "1. 11-15 23-19");
    assert_eq!(
        folder.succeeds("pdn check a.pdn"),
        "a.pdn: 1 games, 0 bad; read as english, which is a guess\n"
    );
    folder.fails("pdn check a.pdn --variant normal", "illegal move '11-15'");
}

#[test]
fn rewriting_leaves_out_only_the_bad_game() {
    let folder = Folder::new();
    folder.write("a.pdn", MIXED);
    folder.write("b.pdn", folder.run("pdn rewrite a.pdn").stdout);
    assert_eq!(folder.succeeds("pdn check b.pdn"), "b.pdn: 2 games, 0 bad\n");
}
