//! The hill and the promotion rows, in every command.

use crate::referee::tags;
use crate::support::*;

const HILL: &str = "set-param name=variant value=continental\nset-param name=hill value=23,28";

#[test]
fn a_fen_carries_the_spent_piece() {
    let lines = script(format!(
        "{HILL}\npos fen=W:W28,46:B5 moves=28-22\nstatus\npos fen=W:W22,46:B5:S22\nmoves"
    ));
    assert_eq!([field(&lines[0], "fen"), field(&lines[1], "list")], ["W:W22,46:B5:S22", "46-41"]);
    for (fen, cause) in [
        ("W:W22,46:B5:S5", "one of white's"),
        ("W:W22:B5:S22", "skipped"),
        ("W:W22:B5:S", "no square"),
    ] {
        assert!(script(format!("{HILL}\npos fen={fen}"))[0].contains(cause), "{fen}");
    }
    assert!(script("pos fen=W:W22,46:B5:S22")[0].contains("only under the hill rule"));
}

#[test]
fn the_search_wins_with_the_second_half_of_a_turn() {
    for search in ["full", "exact", "alphabeta", "minimax"] {
        let lines = script(format!(
            "{HILL}\nset-param name=search value={search}\npos fen=W:W23,37:B19,32\nlevel depth=3\ngo think"
        ));
        assert_eq!(field(final_infos(&lines)[0], "score"), "99.98", "{search}");
    }
}

#[test]
fn a_bad_value_or_another_game_is_refused() {
    for (line, cause) in [
        ("hill value=51", "hill: there is no square '51'"),
        ("hill value=\"\"", "give none, or squares"),
        ("promotion-rows value=3", "valid values: 1 2"),
    ] {
        let lines = script(format!("{HILL}\nset-param name={line}\nhub"));
        assert!(
            lines[0].contains(cause)
                && lines.contains(&"param name=hill value=23,28 type=string".into()),
            "{lines:?}"
        );
    }
    assert!(
        script("set-param name=hill value=28")[0]
            .contains("a house rule of continental, and the variant is normal")
    );
    Folder::new().fails(
        "perft --depth 1 --variant english --promotion-rows 2",
        "a house rule of continental",
    );
    Folder::new()
        .fails("dxp --listen 0 --variant continental --hill 28", "cannot carry the hill rule");
}

#[test]
fn a_new_house_rule_applies_to_the_position_that_was_set() {
    let lines = script(format!(
        "{HILL}\npos fen=W:W11:B20 moves=11-6\nset-param name=promotion-rows value=2\nstatus"
    ));
    assert_eq!(lines, ["status result=none reason=none fen=\"B:WK6:B20\""]);
}

#[test]
fn matches_are_played_and_written_by_the_house_rules() {
    let (folder, rules) = (Folder::new(), "--variant continental --hill 23,28 --promotion-rows 2");
    let report = folder.json(&format!(
        "match {rules} --games 4 --tt-size 12 --pdn a.pdn --engine depth=4 --engine depth=1"
    ));
    assert!(
        report["players"].as_array().unwrap().iter().all(|player| player["forfeits"] == 0),
        "{report}"
    );
    let text = folder.text("a.pdn");
    assert_eq!(
        ["Variant", "Hill", "PromotionRows"].map(|tag| tags(&text, tag)[3].clone()),
        ["continental", "23,28", "2"]
    );
    assert_eq!(folder.succeeds("pdn rewrite a.pdn"), text);

    folder.write("b.pdn", "[Hill \"28\"] 32-28 20-25 37-32 41-37 15-20 *");
    assert!(folder.succeeds("pdn rewrite b.pdn").contains("1. 32-28 20-25 2. 37-32 41-37 15-20 *"));
}

#[test]
fn a_net_is_trained_on_a_house_rule() {
    let (folder, rules) = (Folder::new(), "--variant continental --hill 28");
    folder.succeeds(&format!("selfplay {rules} --games 10 --nodes 50 --out games"));
    folder.succeeds("train games --epochs 1 --out a.net");
    assert!(folder.succeeds(&format!("bench {rules} --depth 3 --net a.net")).ends_with("nps\n"));
}
