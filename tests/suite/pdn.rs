//! `pdn check` and `pdn rewrite`.

use std::io::Write;
use std::process::Output;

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
    assert!(folder.succeeds("pdn check b.pdn").starts_with("b.pdn: 2 games, 0 bad;"));
}

fn piped(folder: &Folder, arguments: &str, input: impl AsRef<[u8]>) -> Output {
    let mut running = Running::start(folder.command(arguments));
    running.0.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    let stdout = std::io::read_to_string(running.0.stdout.take().unwrap()).unwrap().into();
    let stderr = running.finish().1.into();
    Output { status: running.0.wait().unwrap(), stdout, stderr }
}

fn checked(folder: &Folder, arguments: &str) -> Vec<Value> {
    let printed = folder.succeeds(&format!("pdn check --json {arguments}"));
    printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn files_are_read_as_people_save_them() {
    let folder = Folder::new();
    for row in include_str!("../data/pdn/index.tsv").lines().skip(1) {
        let fields: Vec<_> = row.split('\t').collect();
        let [file, variant, arguments, _, plies, fen, text, outcome] = fields[..] else { panic!() };
        std::fs::copy(project_file("tests/data/pdn").join(file), folder.path(file)).unwrap();
        if outcome == "message" {
            folder.fails(&format!("pdn check {file}"), "is not one of our games; --variant");
            continue;
        }
        let arguments = format!("{file} {}", arguments.trim_end_matches('-'));
        folder.write("new.pdn", folder.run(&format!("pdn rewrite {arguments}")).stdout);
        assert!(text == "-" || folder.text("new.pdn").contains(text), "{file}");
        for games in [checked(&folder, &arguments), checked(&folder, "new.pdn")] {
            let lengths: Vec<_> = games.iter().map(|game| game["plies"].to_string()).collect();
            assert_eq!(lengths.join(","), plies, "{file}");
            assert!(games.iter().all(|game| game["variant"] == variant), "{file}");
            assert_eq!(games.last().unwrap()["fen"], fen, "{file}");
        }
    }
}

#[test]
fn rewriting_states_no_guess_as_a_fact() {
    let output = piped(&Folder::new(), "pdn rewrite -", b"[White \"Andr\xe9\"] 1. 11-15 23-19 1-0");
    let written = "[White \"André\"]\n[Result \"1-0\"]\n\n1. 11-15 23-19 *\n\n";
    assert_eq!(String::from_utf8(output.stdout).unwrap(), written);
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(
        said.contains("english, which is a guess")
            && said.contains("windows-1252, which is a guess")
    );
}

#[test]
fn the_squares_are_written_in_the_form_that_is_asked_for() {
    let folder = Folder::new();
    for (game_type, moves, form, written) in [
        ("25", "cd4 bc5 d:b6", "numeric", "25,W,8,8,N2,0\"]\n\n1. 22-18 9-14 2. 18x9 *"),
        ("21", "11-15 (9-14)", "algebraic", "21,B,8,8,A0,0\"]\n\n1. c3-d4 ( 1. g3-f4 ) *"),
        ("22", "21-17", "algebraic", "22,W,8,8,A0,1\"]\n\n1. b3-a4 *"),
        ("23,W,8,8,A0,0", "c3-d4", "numeric", "23,W,8,8,N2,0\"]\n\n1. 22-18 *"),
        ("20", "32-28", "algebraic", "20\"]\n\n1. 32-28 *"),
    ] {
        folder.write("a.pdn", format!("[GameType \"{game_type}\"] {moves}"));
        folder.write("b.pdn", folder.succeeds(&format!("pdn rewrite a.pdn --notation {form}")));
        assert_eq!(folder.text("b.pdn"), format!("[GameType \"{written}\n\n"));
        assert_eq!(checked(&folder, "a.pdn")[0]["fen"], checked(&folder, "b.pdn")[0]["fen"]);
    }
    folder.fails("pdn check a.pdn --encoding klingon", "is no encoding");
}

#[test]
fn every_command_takes_a_pipe_and_several_files() {
    let (folder, game) = (Folder::new(), "[GameType \"21\"] 1. 9-13 24-20 *\n");
    folder.write("a.pdn", game);
    let run = |arguments: &str, input: &str| stdout_of_success(piped(&folder, arguments, input));
    assert_eq!(run("pdn check a.pdn -", game), "a.pdn: 1 games, 0 bad\n-: 1 games, 0 bad\n");
    assert_eq!(
        run("analyze - a.pdn --depth 1 --tt-size 12", game).matches("1 games, 0 bad").count(),
        2
    );
    assert!(run("play --resume - --tt-size 12", game).contains("You play black in english"));

    let duel = "match --games 4 --tt-size 12 --engine depth=1 --engine depth=1";
    let more = "[GameType \"21\"] 1. 10-15 *\n".repeat(500);
    run(&format!("{duel} --openings - a.pdn --pdn b.pdn"), &format!("{game}{more}"));
    assert_eq!(folder.text("b.pdn").matches("\n1. 9-13 24-20 2. ").count(), 2);
    let fens = format!("W:W46:B1\n{}", "W:W47:B1\n".repeat(1500));
    run(&format!("{duel} --variant bt --openings - --pdn c.pdn"), &fens);
    assert_eq!(folder.text("c.pdn").matches("W:W46:B1").count(), 2);
    run("match --merge - --pdn d.pdn", &folder.text("b.pdn"));
    assert_eq!(folder.text("d.pdn"), folder.text("b.pdn"));
}

#[test]
fn the_moves_after_a_setup_command_are_analysed_and_played_on() {
    let folder = Folder::new();
    folder.write("a.pdn", "[GameType \"20\"] 1. 32-28 /FEN \"W:W32,33,34:B1\"/ 30. 32-27 1-6 *");
    let game = &folder.json("analyze a.pdn --depth 2 --eval basic --table-pieces 0 --pdn b.pdn")["games"]
        [0];
    let score = |ply: usize| game["moves"][ply]["score"].as_f64().unwrap();
    assert_eq!([0, 1].map(score), [0.0, 2.0], "{game}");
    let written = Vec::from_iter(folder.text("b.pdn").split_whitespace()).join(" ");
    assert!(written.contains("/FEN \"W:W32,33,34:B1\"/ 30. 32-27 {[%eval 2.00]"), "{written}");
    let played = piped(&folder, "play --resume b.pdn --json --tt-size 12", "").stdout;
    assert_eq!(serde_json::from_slice::<Value>(&played).unwrap()["fen"], "W:W27,33,34:B6");
}

#[cfg(unix)]
#[test]
fn no_control_character_reaches_the_terminal() {
    let (folder, name) = (Folder::new(), "a\x1b[2J\u{9b}.pdn");
    let game =
        "[White \"\x1b[31m\u{9b}\"]\n[Result \"\x07\u{9b}\"]\n\x1b]0;x\n1. 32-28 {\x1b[2J\x7f}";
    folder.write(name, format!("{game} *\n\n{game} \x1bc *"));
    for command in [
        "pdn check",
        "pdn check --json",
        "pdn rewrite",
        "analyze --depth 1",
        "play --json --resume",
    ] {
        let typed = if command.starts_with("play") { "save \x1b[1m.pdn\n\x1b[1m\n" } else { "" };
        let Output { stdout, stderr, .. } = piped(&folder, &format!("{command} {name}"), typed);
        let shown = String::from_utf8([stdout, stderr].concat()).unwrap();
        assert!(shown.contains("32-28") || shown.contains("2J"), "{command}: {shown:?}");
        assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{command}: {shown:?}");
    }
}

#[test]
fn match_records_that_end_in_their_result_resume_and_merge() {
    for (variant, fen) in [("russian", "B:WKa1,c3,e3:Bb6,h8"), ("frisian", "W:W27,32,33,38:B13")] {
        let (folder, file) = (Folder::new(), format!("tests/data/formats/v1-{variant}.pdn"));
        std::fs::copy(project_file(&file), folder.path("a.pdn")).unwrap();
        let old = folder.text("a.pdn");
        folder.write("o.fen", fen);
        let duel = format!(
            "match --variant {variant} --games 2 --openings o.fen --pdn a.pdn \
            --engine 'name=a depth=6' --engine 'name=b depth=1'"
        );
        let resumed = folder.json(&duel);
        assert_eq!((&resumed["players"][0]["wins"], folder.text("a.pdn")), (&1.into(), old));
        folder.succeeds("match --merge a.pdn --pdn b.pdn");
        assert_eq!(folder.json("match --merge b.pdn")["pairings"], resumed["pairings"]);
        assert_eq!(checked(&folder, "a.pdn")[1]["fen"], checked(&folder, "b.pdn")[1]["fen"]);
    }
}
