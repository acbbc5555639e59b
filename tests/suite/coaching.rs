//! A coach's work: `pdn find`, `book export`, `pdn sheet`, and analysis that is saved.

use damengine::pdn::{Node, Record};
use serde_json::{Value, json};

use crate::problems::objects;
use crate::support::*;

const GAMES: &str = r#"[Event "Club 1"] [Date "1990.05.01"] [White "Müller, Ann"] [Black "Bob Tonks"] [GameType "20"]
1. 32-28 {mine} (1. 31-27) 18-23 2. 38-32 17-21 2-0

[Event "Club 11"] [Date "14-01-2005"] [White "Bob Tonks"] [Black "ANN MULLER"] [GameType "20"]
1. 32-28 18-23 2. 37-32 12-18 1-1

[Event "Cup"] [White "Ton"] [Black "Ann Müller"] [GameType "20"]
1. 32-28 17-21 2. 38-32 18-23 0-2

[Event "Cup"] [White "Łukasz"] [Black "Ton"] [GameType "21"]
1. 11-15 22-18 2. 15x22 25x18 1-0

[GameType "20"] [FEN "W:WK46,28,32:B19,K5"]
1. 28-23 19x28x37 *
"#;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("a.pdn", GAMES);
    folder
}

fn record(text: &str) -> Record {
    let record: Record = text.parse().unwrap();
    assert!(
        record.error().is_none() && record.nodes().all(|node| node.error().is_none()),
        "{text}"
    );
    record
}

fn texts(nodes: Vec<Node>) -> Vec<String> {
    nodes.into_iter().map(Node::text).collect()
}

#[test]
fn games_are_found_by_each_condition() {
    let folder = folder();
    for (conditions, games_and_plies) in [
        ("--player 'ann muller'", "1:0 2:0 3:0"),
        ("--player ton", "3:0 4:0"),
        ("--player bob --player MÜLLER --black ann", "2:0"),
        ("--white lukasz", "4:0"),
        ("--winner white", "1:0"),
        ("--winner black", "3:0 4:0"),
        ("--winner none", "2:0"),
        ("--year 1990", "1:0"),
        ("--year 1991-", "2:0"),
        ("--year -2005 --tag 'event=club 1'", "1:0"),
        ("--moves '1. 32-28 18-23'", "1:2 2:2"),
        ("--moves '32-28 17-21 38-32 18-23'", "1:4 3:4"),
        ("--moves 11-15", "4:1"),
        ("--fen B:WK46,23,32:B19,K5", "5:1"),
        ("--fen W:WK46,23,32:B19,K5", ""),
        ("--fen W:WK46,32:BK5,28,19 --either-color", "5:1"),
        ("--pattern W28,32:B23:E37", "2:3"),
        ("--pattern WK46:B37", "5:2"),
        ("--pattern W46:B37", ""),
        ("--pattern W28:B23,19:E14 --either-color", "2:3"),
        ("--material 0+1:1+1", "5:2"),
        ("--material 1+1:0+1 --either-color", "5:2"),
        ("--material 11:11 --pattern B15", "4:4"),
        ("--material 11:11 --pattern B15 --together", ""),
    ] {
        let found = objects(&folder.succeeds(&format!("pdn find a.pdn {conditions} --json")));
        let found = Vec::from_iter(found.iter().map(|it| format!("{}:{}", it["game"], it["ply"])));
        assert_eq!(found.join(" "), games_and_plies, "{conditions}");
        let count = folder.succeeds(&format!("pdn find a.pdn {conditions} --count"));
        assert_eq!(count, format!("{}\n", found.len()));
    }
    assert_eq!(folder.succeeds("pdn find a.pdn"), folder.succeeds("pdn rewrite a.pdn"));
    for (conditions, cause) in [
        ("--year 90", "bad years"),
        ("--material 3", "bad material"),
        ("--pattern X1", "W, B or E"),
        ("--pattern W31:E31", "twice"),
        ("--tag Event", "Event=Olympiad"),
        ("--moves 32-22", "illegal move"),
        ("--fen W:W51:B1", "no square"),
    ] {
        folder.fails(&format!("pdn find a.pdn {conditions}"), cause);
    }
    folder.write("english.pdn", "[GameType \"21\"] 1. 11-15 *");
    folder.fails("pdn find english.pdn --pattern W46", "the games are english");
}

#[test]
fn a_found_game_keeps_the_variant_that_its_file_showed() {
    let folder = Folder::new();
    folder.write(
        "a.pdn",
        "[White \"Ann\"] 1. c3-d4 *\n".to_owned()
            + &"[White \"Bob\"] 1. c3-d4 f6-e5 2. d4:f6 g7:e5 *\n".repeat(3),
    );
    folder.write("b.pdn", folder.run("pdn find a.pdn --white ann").stdout);
    let found = folder.json("pdn check b.pdn");
    assert_eq!((&found["variant"], &found["guessed"]), (&json!("russian"), &json!(false)));
}

#[test]
fn a_check_gives_the_tags_and_the_outcome_on_the_board() {
    let folder = Folder::new();
    folder.write("a.pdn", "[Site \"x\"] [GameType \"20\"] [FEN \"W:W28:B23\"] 1. 28x19 *");
    let checked = folder.json("pdn check a.pdn");
    assert_eq!((&checked["tags"]["Site"], &checked["outcome"]), (&json!("x"), &json!("white")));
}

#[test]
fn another_encoding_loses_no_character() {
    let folder = folder();
    let output = folder.run("pdn rewrite a.pdn --output-encoding windows-1252");
    let has = |part: &[u8]| output.stdout.windows(part.len()).any(|window| window == part);
    assert!(has(b"M\xfcller") && has(b"&#321;ukasz") && !output.status.success());
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .contains("game 4: error: windows-1252 has no 'Ł'")
    );
    for label in ["windows-1250", "utf-16"] {
        let output = folder.run(&format!("pdn rewrite a.pdn --output-encoding {label}"));
        assert!(output.status.success());
        folder.write("b.pdn", output.stdout);
        let again = folder.succeeds(&format!("pdn rewrite b.pdn --encoding {label}"));
        assert_eq!(again, folder.succeeds("pdn rewrite a.pdn"));
    }
}

#[test]
fn an_opponents_games_become_a_tree_with_scores() {
    let folder = folder();
    folder.write("ann.pdn", folder.succeeds("pdn find a.pdn --player ann"));
    let tree = record(&folder.succeeds("book export ann.pdn --nodes 2000 --pdn -"));
    let first = tree.root().next().unwrap();
    assert_eq!(first.comment(), "3 games: +1 =1 -1");
    assert_eq!(texts(first.children()), ["18-23", "17-21"]);
    let moves = Vec::from_iter(tree.nodes().filter(|node| node.played().is_some()));
    assert!(moves.len() == 9 && moves.iter().all(|node| node.command("eval").is_some()));
    let blunder = moves.iter().find(|node| node.text() == "37-32").unwrap();
    assert!(blunder.command("eval").unwrap().parse::<f64>().unwrap() < -0.5);
    let shown = folder.json("book show ann.pdn --moves '32-28 18-23 37-32' --nodes 2000");
    assert!(shown["moves"][0]["score"].is_f64() && shown["moves"][0]["games"] == 1);

    folder.succeeds("book import ann.pdn --out ann.book");
    let export = "book export --book-file ann.book --moves 32-28 --pdn b.pdn";
    folder.succeeds(&format!("{export} --min-games 2"));
    assert_eq!(texts(record(&folder.text("b.pdn")).nodes().collect()), ["", "32-28", "18-23"]);
    folder.fails(export, "--overwrite");
    folder.fails("book export --book-file ann.book --pdn ann.book --overwrite", "is the input");
    folder.fails("book export --book-file ann.book --moves 35-30 --pdn c.pdn", "no move");
}

#[test]
fn a_large_book_is_cut_to_a_game_that_can_be_read() {
    let output = Folder::new().run("book export --variant english --pdn -");
    assert!(
        output.status.success()
            && String::from_utf8(output.stderr).unwrap().contains("most important")
    );
    assert_eq!(record(&String::from_utf8(output.stdout).unwrap()).root().children().len(), 7);
}

#[test]
fn the_lines_of_a_position_are_saved() {
    let folder = Folder::new();
    let analyze = "analyze --moves '32-28 18-23 37-32' --depth 6 --pdn a.pdn --html a.html";
    // On a slow machine the search reports its progress on stderr.
    let printed: Value =
        serde_json::from_slice(&folder.run(&format!("{analyze} --json")).stdout).unwrap();
    let lines = printed["lines"].as_array().unwrap().clone();
    let saved = record(&folder.text("a.pdn"));
    let firsts = saved.root().line().nth(2).unwrap().children();
    assert_eq!((firsts.len(), lines.len()), (3, 3));
    for (first, line) in firsts.into_iter().zip(lines) {
        assert_eq!(json!(texts([first].into_iter().chain(first.line()).collect())), line["moves"]);
        assert_eq!(first.command("eval").unwrap().parse().ok(), line["score"].as_f64());
    }
    assert!(folder.text("a.html").contains("23-29"));
    folder.fails(analyze, "--overwrite");
}

#[test]
fn variations_are_judged_on_request_and_only_once() {
    let folder = Folder::new();
    folder.write("a.pdn", "[GameType \"20\"] 1. 32-28 18-23 2. 33-29 (2. 37-32 {mine} 23-29 (2... 12-18)) (2. 50-1) 23x32 *");
    let plain = folder.json("analyze a.pdn --nodes 20000");
    assert_eq!(plain["games"][0]["variations"], Value::Null);
    let report = folder.json("analyze a.pdn --nodes 20000 --variations --pdn b.pdn --csv b.csv");
    let facts =
        |it: &Value| json!([it["ply"], it["level"], it["number"], it["moves"][0]["fault"]["kind"]]);
    let variations =
        Vec::from_iter(report["games"][0]["variations"].as_array().unwrap().iter().map(facts));
    assert_eq!(
        variations,
        [json!([2, 1, "2.", "blunder"]), json!([2, 2, "2...", "missed combination"])]
    );
    assert_eq!(report["players"], plain["players"]);
    let notes = folder.text("b.pdn");
    assert!(notes.contains("37-32??") && notes.contains("{mine}") && notes.contains("50-1"));
    assert!(folder.text("b.csv").lines().any(|row| row.contains("12-18,") && row.ends_with(",2")));
    for flag in ["--variations", ""] {
        folder.succeeds(&format!("analyze b.pdn --nodes 20000 {flag} --pdn c.pdn --overwrite"));
        assert_eq!(folder.text("c.pdn"), notes);
    }
}

#[test]
fn a_sheet_takes_whatever_puzzles_and_solve_write() {
    let folder = folder();
    folder.write("list", "W:W28,32,37:B10,17,19\n".repeat(13));
    let (puzzles, solve) =
        ("puzzles a.pdn --player 'muller ann' --missed --nodes 30000", "solve list --depth 6");
    folder.succeeds(&format!("{solve} --pdn solved.pdn"));
    for (input, diagrams, side, key) in [
        (folder.succeeds(puzzles), 1, "Black", "23-29"),
        (folder.succeeds(&format!("{puzzles} --json")), 1, "Black", "23-29"),
        (folder.succeeds(solve), 13, "White", "28-22"),
        (folder.succeeds(&format!("{solve} --json")), 13, "White", "28-22"),
        (folder.text("solved.pdn"), 13, "White", "28-22"),
    ] {
        folder.write("input", &input);
        folder.succeeds("pdn sheet input --html sheet.html --overwrite");
        let page = folder.text("sheet.html");
        let (problems, solutions) = page.split_once("<section class=\"solutions\">").unwrap();
        assert_eq!(problems.matches(&format!("{side} to move")).count(), diagrams, "{input}");
        assert_eq!(problems.matches("<section").count(), diagrams.div_ceil(12));
        assert!(!problems.contains(key) && solutions.matches(key).count() == diagrams);
    }
    folder.fails("pdn sheet list --html sheet.html", "--overwrite");

    folder.write("odd.pdn", "[Event \"<i>\"] [GameType \"20\"] [FEN \"W:W28:B23\"] 28x19 {<script>} *\n[GameType \"20\"] [FEN \"W:W99:B1\"] *");
    let output = folder.run("pdn sheet odd.pdn --title '<u>' --html -");
    let page = String::from_utf8(output.stdout).unwrap();
    assert!(!output.status.success() && page.matches("<svg").count() == 1);
    assert!(["&lt;i&gt;", "&lt;script&gt;", "&lt;u&gt;"].iter().all(|text| page.contains(text)));
}

#[test]
fn the_experiments_save_their_games() {
    let folder = Folder::new();
    let report = folder.json("playtest --rules english --games 6 --nodes 100 --pdn a.pdn");
    let games = objects(&folder.succeeds("pdn check a.pdn --json"));
    let draws = games.iter().filter(|game| game["result"] == "1/2-1/2").count() as f64;
    assert_eq!(games.len(), 6);
    assert!(
        (report["results"][0]["measures"]["draws"]["value"].as_f64().unwrap() - draws / 6.0).abs()
            < 1e-5
    );
    folder.fails("playtest --pdn a.pdn", "--overwrite");

    let report = folder.json(
        "tournament --depth 2 --games 2 --endings 0 --rating king=4 --rating king=9 --pdn b.pdn",
    );
    let find = "pdn find b.pdn --tag Event=openings --count";
    let count =
        |flags: &str| folder.succeeds(&format!("{find} {flags}")).trim().parse::<u64>().unwrap();
    let own = &report["from-openings"]["players"][6];
    assert_eq!((&own["name"], count("--player custom-2")), (&json!("custom-2"), 12));
    assert_eq!(
        own["wins"],
        count("--white custom-2 --winner white") + count("--black custom-2 --winner black")
    );
}
