//! `analyze`.

use damengine::pdn::commands_in;
use serde_json::Value;

use crate::support::*;

/// 37-32 allows 23-29, which wins two men. Black overlooks it.
const GAME: &str = "[White \"Zoë\"]\n[Club \"x\"]\n[GameType \"20,W,10,10,N2,0\"]\n\n\
    {An old trap} 1. 32-28 {mine} (1. 31-27 {also good} 19-23) 18-23 2. 37-32 12-18! $1 {calm} \
    (2... 13-18) *\n";
const BAD: &str = "[GameType \"20\"]\n1. 32-28 19-23 2. 28-22 *\n";

fn faults(game: &Value) -> Vec<String> {
    let describe = |row: &Value| {
        let fault = row["fault"].as_object()?;
        Some(format!("{} {}", row["move"].as_str()?, fault["kind"].as_str()?))
    };
    game["moves"].as_array().unwrap().iter().filter_map(describe).collect()
}

/// The text on one line, with `S` for every score and without our checksums.
fn without_scores(pdn: &str) -> String {
    let mut text = Vec::from_iter(pdn.split_whitespace()).join(" ");
    for command in commands_in(&text.clone()).collect::<Vec<_>>().into_iter().rev() {
        match command.name {
            "eval" => text.replace_range(command.span, "S"),
            _ => text.replace_range(command.span.start - 1..command.span.end, ""),
        }
    }
    text
}

#[test]
fn a_trap_and_its_oversight_are_found_on_any_number_of_threads() {
    let folder = Folder::new();
    folder.write("a.pdn", GAME);
    let report = folder.json("analyze a.pdn --nodes 20000 --threads 1");
    let game = &report["games"][0];
    assert_eq!(faults(game), ["37-32 blunder", "12-18 missed combination"]);
    assert!(game["moves"][2]["score"].as_f64() < Some(-1.0));
    assert_eq!(game["moves"][3]["fault"]["moves"][0], "23-29");
    assert_eq!(report, folder.json("analyze a.pdn --nodes 20000 --threads 3"));
}

#[test]
fn the_users_tags_marks_comments_and_variations_stay() {
    let folder = Folder::new();
    folder.write("a.pdn", GAME);
    folder.succeeds("analyze a.pdn --nodes 20000 --pdn b.pdn");
    let written = without_scores(&folder.text("b.pdn"));
    for part in [
        "[White \"Zoë\"] [Club \"x\"] [GameType \"20,W,10,10,N2,0\"] [Annotator \"damengine ",
        "{An old trap} 1. 32-28 {S} {mine} ( 1. 31-27 {also good} 19-23 ) 18-23 {S}",
        "2. 37-32?? {S Blunder; ",
        "12-18! $1 {S Missed combination ??; 23-29 scores -",
        "} {calm} ( 2... 13-18 ) ( 2... 23-29 3. ",
    ] {
        assert!(written.contains(part), "{part}\nis not in\n{written}");
    }
    assert_eq!(folder.succeeds("pdn check b.pdn"), "b.pdn: 1 games, 0 bad\n");
}

#[test]
fn a_second_analysis_replaces_our_notes_and_no_others() {
    let folder = Folder::new();
    folder.write(
        "a.pdn",
        format!("[Annotator \"Ann\"]\n{GAME}\n[FEN \"W:W28,32:B18\"]\n1. 28-23 18x29 *"),
    );
    for (from, to, limit) in [("a", "b", 20000), ("b", "c", 1), ("c", "d", 20000), ("a", "e", 1)] {
        folder.succeeds(&format!(
            "analyze {from}.pdn --variant normal --nodes {limit} --pdn {to}.pdn"
        ));
    }
    assert!(
        folder.text("b.pdn") != folder.text("c.pdn")
            && folder.text("b.pdn").contains("Ann; damengine")
    );
    assert_eq!(folder.text("b.pdn"), folder.text("d.pdn"));
    assert_eq!(folder.text("c.pdn"), folder.text("e.pdn"));

    folder.write("own.pdn", "1. 32-28 {+0.30} 18-23 *");
    folder.succeeds("analyze own.pdn --depth 1 --pdn kept.pdn");
    assert!(folder.text("kept.pdn").contains("{+0.30}"));
}

#[test]
fn players_are_summed_up_over_files_in_every_form() {
    let folder = Folder::new();
    folder.write("a.pdn", GAME.replace("[Club \"x\"]", "[Black \"=cmd|' /c, \\\"x\\\"'\"]"));
    let report = folder.json("analyze a.pdn a.pdn --nodes 20000 --csv a.csv");
    let zoe = &report["players"][0];
    assert!(
        zoe["name"] == "Zoë" && zoe["moves"] == 4 && zoe["blunders"] == 2 && zoe["mistakes"] == 0
    );
    // Both games are the same, so the total's mean is that of each.
    assert_eq!(zoe["accuracy"], report["games"][0]["players"][0]["accuracy"]);

    let lines = folder.succeeds("analyze a.pdn a.pdn --nodes 20000 --json-lines");
    let games: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(&games, report["games"].as_array().unwrap());
    // No number has more than two decimals.
    assert!(
        lines
            .split('.')
            .skip(1)
            .all(|tail| tail.chars().take_while(char::is_ascii_digit).count() <= 2)
    );

    let sheet = folder.text("a.csv");
    assert_eq!(sheet.lines().count(), 9);
    let row = "a.pdn,1,Zoë,\"'=cmd|' /c, \"\"x\"\"'\",3,2.,white,Zoë,37-32,";
    assert!(sheet.contains(&format!("{row}{},", games[0]["moves"][2]["score"])), "{sheet}");
}

#[test]
fn accuracy_is_the_mean_over_the_choices_of_what_each_move_has_kept() {
    let folder = Folder::new();
    folder.write("a.pdn", GAME);
    let report = folder.json("analyze a.pdn --nodes 20000 --csv a.csv");
    let sheet = folder.text("a.csv");
    let mut rows = sheet.lines().map(|row| Vec::from_iter(row.split(',')));
    let cost = rows.next().unwrap().iter().position(|&name| name == "cost").unwrap();
    let costs = rows.step_by(2).map(|row| row[cost].parse::<f64>().unwrap());
    // A move that costs a quarter of the point keeps nothing. White has had two choices.
    let expected = costs.map(|cost| 100.0 * (1.0 - 4.0 * cost).max(0.0)).sum::<f64>() / 2.0;
    // The sheet rounds each cost to 0.001, which is 0.2 of accuracy either way.
    let accuracy = report["players"][0]["accuracy"].as_f64().unwrap();
    assert!((accuracy - expected).abs() <= 0.25, "{accuracy} is not {expected}");
}

#[test]
fn a_lost_game_has_a_marked_move_even_without_a_blunder() {
    let folder = Folder::new();
    folder.succeeds("match --variant killer --games 6 --engine nodes=4000 --engine nodes=400 --pdn a.pdn --resign 'score=2 movecount=2'");
    let report = folder.json("analyze a.pdn --nodes 4000 --tt-size 14");
    let mut slides = 0;
    for game in report["games"].as_array().unwrap() {
        let moves = game["moves"].as_array().unwrap();
        let last = moves[moves.len() - 1]["score"].as_f64().unwrap();
        let loser = if last > 0.0 { "black" } else { "white" };
        let is_marked = |row: &Value| row["side"] == loser && !row["fault"].is_null();
        assert!(last.abs() < 1.0 || moves.iter().any(is_marked), "{game}");
        slides += faults(game).iter().filter(|fault| fault.ends_with("slow slide")).count();
    }
    assert!(slides > 0);
}

#[test]
fn a_bad_game_stops_no_other() {
    let folder = Folder::new();
    folder.write("a.pdn", format!("{BAD}\n[FEN \"W:W99:B1\"]\n*\n\n{GAME}"));
    let output = folder.run("analyze a.pdn --depth 6 --json --pdn b.pdn --html b.html");
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("2 of 3 games are bad"));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let plies = |game: &Value| (game["moves"].as_array().unwrap().len(), game["error"].is_null());
    let games: Vec<_> = report["games"].as_array().unwrap().iter().map(plies).collect();
    assert_eq!(games, [(2, false), (0, false), (4, true)]);
    assert!(folder.text("b.pdn").contains("2. 28-22") && folder.text("b.pdn").contains("Zoë"));
    assert_eq!(folder.json("analyze a.pdn --depth 1 --game 3")["games"][0]["white"], "Zoë");
}

#[test]
fn no_file_is_overwritten_by_mistake() {
    let folder = Folder::new();
    folder.write("a.pdn", GAME);
    folder.write("old", "precious");
    folder.write("empty.pdn", "");
    std::fs::hard_link(folder.path("a.pdn"), folder.path("link.pdn")).unwrap();
    for (arguments, cause) in [
        ("a.pdn --pdn ./a.pdn --overwrite", "is the input"),
        ("a.pdn --pdn old --html link.pdn --overwrite", "is the input"),
        ("a.pdn --html old", "add --overwrite"),
        ("a.pdn --pdn new --html ./new", "the same file"),
        ("a.pdn --pdn old --html no/folder --overwrite", "cannot write"),
        ("a.pdn --pdn old --game 2 --overwrite", "has no game 2"),
        ("empty.pdn --pdn old --overwrite", "has no games"),
        ("missing.pdn --pdn old --overwrite", "cannot read missing.pdn"),
    ] {
        folder.fails(&format!("analyze {arguments}"), cause);
    }
    assert_eq!([folder.text("a.pdn"), folder.text("old")], [GAME, "precious"]);
}

#[test]
fn the_games_of_every_variant_can_be_analysed_to_their_end() {
    let variants = damengine::Variant::ALL.iter().map(ToString::to_string);
    for rules in variants.chain(["continental --hill 23,28".into()]) {
        let folder = Folder::new();
        folder.succeeds(&format!(
            "match --variant {rules} --games 1 --tt-size 12 --engine depth=4 --engine depth=1 --pdn a.pdn"
        ));
        folder.succeeds("analyze a.pdn --depth 3 --tt-size 12 --pdn b.pdn --html b.html");
        let ends = |file| folder.json(&format!("pdn check {file}"))["fen"].clone();
        assert_eq!(ends("a.pdn"), ends("b.pdn"), "{rules}");
    }
}

#[test]
fn a_position_gets_its_board_and_its_best_lines() {
    let folder = Folder::new();
    let shown = folder.succeeds("analyze --variant russian --fen B:Wc1,c3:BKh8 --depth 8");
    assert!(shown.starts_with("     .     .     .     B "), "{shown}");
    assert!(shown.contains("a1    c1") && shown.contains("h8x"), "{shown}");
    let lines = &folder.json("analyze --fen B:W31-50:B1 --depth 4")["lines"];
    assert!(lines.as_array().unwrap().len() == 2 && lines[0]["score"].as_f64() > Some(3.0));
    assert!(folder.succeeds("analyze --fen B:W31:B").ends_with("white: there is no move left.\n"));
    let won = folder.succeeds("analyze --fen W:W28,33:B18 --moves '1. 28-22' --depth 9");
    assert!(won.contains("With black to move") && won.contains("18x27"), "{won}");
    assert!(folder.succeeds("analyze --fen W:W28:B23 --depth 2").contains("White wins in 1"));
    folder.fails("analyze --fen W:W51:B1", "there is no square '51'");
}
