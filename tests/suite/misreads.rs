//! Input that could be taken for something else is read as it is meant, or named.

use damengine::pdn::{Reader, Record, SquareForm, Winner};
use damengine::{Color, Game, Notation, Variant};
use serde_json::{Value, json};

use crate::support::*;

const WHITE_OPENS: &str = "[GameType \"23,W,8,8,A0,0\"] [P1 \"Winner\"] [P2 \"Loser\"]\n\
    [FEN \"W:Wc3,g1:Bd4,h8\"] 1. c3xe5 1-0";

fn read(text: &str) -> Record {
    Reader::new(text.as_bytes(), None, None).next().unwrap().unwrap()
}

fn warnings(text: &str) -> Vec<String> {
    read(text).warnings().map(|warning| warning.message.clone()).collect()
}

#[test]
fn a_route_in_full_is_that_capture_wherever_it_is_read() {
    let fen = "W:WKa1:Bb2,d4,d6,f6,b6,b4";
    let game = Game::from_fen(Variant::RUSSIAN, fen).unwrap();
    let capture = game.parse_move("a1xc3xe5xh8").unwrap();
    assert_eq!(capture.captures().count(), 3);
    let typed = Notation::printed(Variant::RUSSIAN).read_typed_move(&game, "a1 c3 e5 h8");
    assert_eq!(typed, Ok(capture));
    for moves in ["a1:c3:e5:h8", "a:c3:e5:h8", "a1:c3 c3:e5 e5:h8"] {
        let record = read(&format!("[GameType \"25\"] [FEN \"{fen}\"] 1. {moves} *"));
        assert_eq!((record.plies()[0].played, record.warnings().count()), (capture, 0), "{moves}");
    }
    let lines =
        script(format!("set-param name=variant value=russian\npos fen={fen} moves=a1xc3xe5xh8"));
    assert_eq!(lines, [""; 0]);
}

#[test]
fn a_variant_that_we_do_not_play_is_an_error_whatever_the_game_type() {
    let folder = Folder::new();
    for number in [25, 99] {
        folder.write("a", format!("[GameType \"{number}\"] [Variant \"towers\"] 1. c3-d4 *"));
        folder.fails("pdn check a", "Variant 'towers'");
        folder.write("b", folder.succeeds("pdn rewrite a --variant russian"));
        assert_eq!(folder.succeeds("pdn check b"), "b: 1 games, 0 bad\n");
    }
}

#[test]
fn a_result_that_the_board_rules_out_is_named_and_does_not_count() {
    let game = |tags, result| format!("{tags} [FEN \"W:W32:B18,28\"] 1. 32x12 {result}");
    for result in ["0-2", "1-1"] {
        let text = game("[GameType \"20\"]", result);
        assert_eq!(
            warnings(&text),
            [format!("the result is {result}, but white has won on the board")]
        );
        assert_eq!(read(&text).winner(), Some(Winner::Side(Color::White)));
    }
    for (tags, result) in [("[GameType \"20\"]", "2-0"), ("[GameType \"98\"]", "0-2"), ("", "*")] {
        assert_eq!(warnings(&game(tags, result)), [""; 0]);
    }
    let circle = "46-41 4-9 41-46 9-4 ".repeat(2);
    let drawn = warnings(&format!("[GameType \"20\"] [FEN \"W:WK46,50:BK4,1\"] {circle} 2-0"));
    assert!(drawn.len() == 1 && drawn[0].contains("a draw"), "{drawn:?}");
}

#[test]
fn rewriting_keeps_the_result_that_counts() {
    let text = read("[GameType \"20\"] [Result \"0-2\"] 1. 32-28 2-0").to_pdn(None).unwrap();
    assert_eq!(read(&text).winner(), Some(Winner::Side(Color::White)));
    assert!(text.contains("{The Result tag said 0-2.}"), "{text}");
}

#[test]
fn a_game_with_nothing_but_garbage_for_moves_is_bad() {
    let (game, problem) = ("[GameType \"20\"]\n\n", "[FEN \"W:W31:B1\"]\n\n");
    for (tags, moves) in [
        (game, "foo bar baz"),
        (game, "foo bar\n2-0"),
        (game, "@@@ ### *"),
        (game, "1... foo 2. bar *"),
        (problem, "12. foo bar 13. baz"),
        (problem, "foo bar *"),
    ] {
        let error = read(&format!("{tags}{moves}")).error().map(ToString::to_string);
        assert!(error.is_some_and(|error| error.contains("is not a move")), "{moves}");
    }
    for text in [
        format!("{game}2-0"),
        format!("{game}{{Forfeit}} 2-0\nThe next round"),
        format!("A title\n{game}-----\n*"),
        format!("{game}A fine game\n1. 32-28 *"),
        format!("{problem}White to play and win"),
    ] {
        assert_eq!(read(&text).error(), None, "{text}");
    }
}

#[test]
fn the_first_number_of_a_result_is_that_of_the_opener_whom_the_game_type_names() {
    let mut record = read(WHITE_OPENS);
    let numeric = read(&record.to_pdn(Some(SquareForm::Numeric)).unwrap());
    for record in [&record, &numeric] {
        assert_eq!(record.winner(), Some(Winner::Side(Color::White)));
        assert_eq!(record.player(Color::White), Some("Winner"));
    }
    record.set_winner(Some(Color::Black));
    assert_eq!(record.result(), Some("0-1"));

    let folder = Folder::new();
    folder.write("a", WHITE_OPENS);
    folder.succeeds("analyze a --depth 1 --html a.html");
    let header = r#""names":["Winner","Loser"],"opener":"White","result":"1-0","winner":"White""#;
    assert!(folder.text("a.html").contains(header));
    folder.succeeds("book import a --out book");
    let fen = record.start().unwrap().fen();
    assert_eq!(
        folder.json(&format!("book show --book-file book --fen {fen}"))["moves"][0]["wins"],
        1
    );
}

#[test]
fn the_first_player_of_playstrategy_is_the_opener() {
    let folder = Folder::new();
    for (variant, first_move, names) in
        [("International", "32-28", ["ann", "bob"]), ("American/English", "11-15", ["bob", "ann"])]
    {
        folder
            .write("a", format!("[P1 \"ann\"] [P2 \"bob\"] [Variant \"{variant}\"] {first_move}"));
        let report = folder.json("analyze a --depth 1");
        assert_eq!(["white", "black"].map(|side| &report["games"][0][side]), names);
        assert_eq!([0, 1].map(|side| &report["players"][side]["name"]), names);
    }
}

#[test]
fn accuracy_over_no_moves_is_null() {
    let folder = Folder::new();
    folder.write("a", "[GameType \"20\"] 1. 32-28 *");
    let report = folder.json("analyze a --depth 1 --html a.html");
    for players in [&report["players"], &report["games"][0]["players"]] {
        assert!(players[0]["accuracy"].is_f64() && players[1]["accuracy"].is_null(), "{players}");
    }
    assert!(folder.text("a.html").contains("\"accuracy\":null"));
    assert!(folder.succeeds("analyze a --depth 1").ends_with(" -\n"));
}

#[test]
fn playing_on_in_a_lost_game_does_not_raise_accuracy() {
    // 37-32 loses two men.
    let lost = "[GameType \"20\"] 1. 32-28 18-23 2. 37-32 23-29 3. 34x23 17-22 4. 28x17 19x26";
    let accuracy = |more: &str| {
        let folder = Folder::new();
        folder.write("a", format!("{lost} {more} *"));
        folder.json("analyze a --nodes 20000")["players"][0]["accuracy"].as_f64().unwrap()
    };
    let (resigned, played_on) = (accuracy(""), accuracy("5. 41-37 11x22 6. 46-41 7-11 7. 40-34"));
    assert!((resigned - played_on).abs() < 2.0, "{resigned} became {played_on}");
}

#[test]
fn every_reader_takes_a_list_of_fens_as_a_spreadsheet_saves_it() {
    let (folder, fens) = (Folder::new(), ["W:W27,28,32,37:B12,13,17,18", "B:W31,32,33:BK5,18,19"]);
    let [a, b] = fens;
    for list in [
        format!("{a}\n{b}\n"),
        format!("\u{feff}\"{a}\"\r\n\"{b}\"\r\n"),
        format!("No,FEN,Note\n1,\"{a}\",easy\n,,\n2,\"{b}\",\"hard, \"\"very\"\"\"\n"),
        format!("sep=;\nfen;score\n{a};12\n;\n{b};0,5\n"),
        format!("first\t{a}\nsecond\t{b}\n"),
    ] {
        folder.write("list.txt", &list);
        let solved = folder.succeeds("solve list.txt --depth 1 --json");
        let solved = solved.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        assert_eq!(Vec::from_iter(solved.map(|problem| problem["fen"].clone())), fens, "{list}");
        let games = &folder.json("analyze list.txt --depth 1")["games"];
        assert_eq!([0, 1].map(|index| &games[index]["position"]["fen"]), fens, "{list}");
        folder.succeeds(
            "match --engine depth=1 --engine name=b --each depth=1 --openings list.txt --pdn a.pdn",
        );
        assert!(fens.iter().all(|fen| folder.text("a.pdn").contains(fen)), "{list}");
    }
    folder.write("bare.pdn", format!("FEN \"{a}\"\n1. 27-22 *"));
    assert_eq!(folder.json("analyze bare.pdn --depth 1")["games"][0]["moves"][0]["move"], "27-22");
    for row in ["W:W27:B12;13;17".into(), format!("\"{a}\",\"{b}\"")] {
        folder.write("list.csv", format!("{a}\n{row}\n"));
        folder.fails("analyze list.csv --depth 1", "line 2: bad FEN");
    }
}

#[test]
fn each_position_of_a_list_gets_its_score_and_line_in_every_output() {
    let folder = Folder::new();
    folder.write("own", folder.succeeds("openings --count 3 --nodes 100"));
    assert_eq!(folder.succeeds("analyze own --depth 2").matches("Position ").count(), 3);

    folder.write("won", "W:W32:B18,28\n");
    let report = folder.json("analyze won --depth 2 --pdn a.pdn --csv a.csv");
    let position = &report["games"][0]["position"];
    assert_eq!(
        [&position["moves"], &position["wdl"]],
        [&json!(["32x23x12"]), &json!([1000, 0, 0])]
    );
    let line = read(&folder.text("a.pdn")).tag("EngineLine").unwrap().to_owned();
    assert!(line.starts_with("White wins") && line.ends_with(" 32x23x12"), "{line}");
    let sheet = folder.text("a.csv");
    let [heading, row] = sheet.lines().collect::<Vec<_>>()[..] else { panic!("{sheet}") };
    let better = heading.split(',').position(|name| name == "better").unwrap();
    assert_eq!(row.split(',').nth(better), Some("32x23x12"));
}

#[test]
fn a_book_that_is_asked_for_and_does_not_exist_is_named() {
    let lines = script("set-param name=variant value=pool\nset-param name=book value=true\ninit");
    assert!(lines[0].starts_with("info message=") && lines[0].contains("no built-in book"));
    for (command, is_named) in [
        ("play --book true", true),
        ("play", false),
        ("match --games 1 --each depth=1 --engine option.book=true --engine name=b", true),
    ] {
        let output = Folder::new().run(&format!("{command} --variant pool"));
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.success(), said.contains("no built-in book")), (true, is_named));
    }
}
