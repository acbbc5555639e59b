use proptest::prelude::*;
use proptest::sample::Index;

use super::game_text::MAX_NESTING;
use super::split::MAX_GAME_LEN;
use super::token::MAX_TOKEN_LEN;
use super::*;
use crate::rules::Variant;
use crate::testing::{scattered_game, seeded};

pub(super) fn read(bytes: impl AsRef<[u8]>) -> Vec<Record> {
    Reader::new(bytes.as_ref(), None, None).map(|game| game.unwrap()).collect()
}

/// For each game, its plies or its error.
pub(super) fn outline(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let describe = |game: &Record| match game.error() {
        Some(error) => error.to_string(),
        None => game.ply_count().to_string(),
    };
    read(bytes).iter().map(describe).collect()
}

fn rewritten(text: &str) -> String {
    read(text).iter().map(|game| game.to_pdn(None).unwrap()).collect()
}

/// The moves of the only game, as we write them.
pub(super) fn movetext(text: &str) -> String {
    rewritten(text).split_once("\n\n").unwrap().1.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_tag_is_written_once_so_that_it_starts_no_other_game() {
    let text = rewritten(r#"[White "a"] [White "c"] [Black "b"] [Black "b"] 32-28 *"#);
    assert!(text.starts_with("[White \"a\"]\n[Black \"b\"]\n\n{White: c}"), "{text}");
}

#[test]
fn one_game_may_be_written_in_many_ways() {
    for text in [
        "1. 32-28 19-23 2. 28x19 14x23",
        "32-28\t19-23\r28x19\r\n14x23",
        "01.32-28 01... 19-23 02 . 28:19 14X23",
        "1. 32 - 28 19x23 2. 28-19 14x\n23",
        "1. d4-e5 g7f6 2. e5:g7 h8xf6",
        "1. de5 gf6 2. \u{435}:g7 h\u{445}f6",
        "1.32\u{2014}28 1\u{2026}19\u{2212}23\\r\n2. 28x19 14x23*",
        "1. 32\u{2013}28\u{a0}19-23 2. 28\u{d7}19 14x23\u{1a}",
        "1. 32-28 19-23 2. 28x19x23 14x23x19",
    ] {
        assert_eq!(movetext(text), "1. 32-28 19-23 2. 28x19 14x23 *", "{text}");
    }
}

#[test]
fn every_encoding_gives_the_same_text() {
    let text = "[White \"Andr\u{e9}\"]\n1. 32-28 {tr\u{e8}s bien} *\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
    };
    let latin1 = text.chars().map(|c| c as u8).collect();
    let expected = rewritten(text);
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        latin1,
    ] {
        let games = read(bytes);
        assert_eq!((games.len(), &games[0].to_pdn(None).unwrap()), (1, &expected));
    }
}

#[test]
fn games_end_in_many_ways() {
    for (text, expected) in [
        ("", &[][..]),
        ("{only a note}\n% and another", &[]),
        ("32-28 0-1[Event \"b\"] 31-26 19-23 1-1 33-28 *", &["1", "2", "1"]),
        (
            "[Event \"a\"] 32-28\n[Event \"b\"]\n\n[Event \"c\"]\n\n[Site \"c\"] 31-26",
            &["1", "0", "1"],
        ),
        ("[Result \"4-6\"] 32-28 4-6\n[Result \"1-9\"] 1-9", &["1", "0"]),
        ("[FEN \"W:WK1:B45\"] 1. 1-18 1-1", &["1"]),
        ("[Event \"forfeit\"] 1. 0-2 [Event \"unknown\"] 1. - - 2-0", &["0", "0"]),
        ("32-28 (31-26 1-0) 19-23 2-0 {resigned}", &["2"]),
        ("My best games\n\n[Event \"a\"] 32-28 *", &["1"]),
        ("[FEN \"?:W31:B20\"] 1. ... 20-25 *", &["1"]),
    ] {
        assert_eq!(outline(text), expected, "{text}");
    }
}

#[test]
fn a_bad_game_names_its_line_and_spares_the_next() {
    let too_deep = "(".repeat(MAX_NESTING + 1);
    let long_comment = format!("{{{}}}", "x".repeat(MAX_TOKEN_LEN + 10));
    let long_game = "{x} ".repeat(MAX_GAME_LEN as usize / 3);
    for (moves, cause) in [
        ("32-28 32-27 *", "illegal move '32-27' for black"),
        ("32-28 19-99 *", "no square '99'"),
        ("32-28 e2e4x *", "not a"),
        ("32-28 {never closed 1-0", "a comment is never closed"),
        ("32-28 (31-26 *", "a variation is never closed"),
        ("32-28 ) *", "closes no variation"),
        ("W:W31:B1\n31-26 *", "is no tag"),
        ("32-28 /FEN \"W:W99:B1\"/ *", "no square '99'"),
        ("1. e4 e5 *", "'1. e4 e5 *' is not a move"),
        ("1. 3Z-28\n*", "'3Z-28' is not a move"),
        (&too_deep, "nested more than 100 deep"),
        (&long_comment, "longer than 256 KB"),
        (&long_game, "longer than 2 MB"),
    ] {
        let found = outline(format!(
            "[GameType \"20\"]\r\n\r\n{moves}\n\n[GameType \"20\"]\n31-26 {{fine}} *"
        ));
        assert!(
            found.len() == 2 && found[0].starts_with("line 3: ") && found[0].contains(cause),
            "{found:?}"
        );
        assert_eq!(found[1], "1");
    }
    assert!(outline("[GameType \"50\"] *")[0].contains("GameType '50' is not one of our games"));
}

#[test]
fn later_moves_settle_an_ambiguous_capture() {
    let start = "[GameType \"21\"] [FEN \"W:W31:B18,19,26,27\"] 31x15";
    assert_eq!(movetext(&format!("{start} 26-30")), "1. 31x24x15 26-30 *");
    assert_eq!(movetext(&format!("{start}!")), "1. 31x22x15! {31x15 fits other routes too.} *");
    assert_eq!(movetext(&format!("{start} 27-32")), "1. 31x22x15 27-32 *");
    assert!(
        read(start)[0].warnings().any(|warning| warning.message.contains("fits several routes"))
    );
}

#[test]
fn hops_written_as_moves_are_joined() {
    assert_eq!(movetext("[FEN \"W:W32:B5,18,28\"] 1. 32x23 23x12 2. 5-10"), "1. 32x23x12 5-10 *");
}

#[test]
fn the_game_is_taken_from_tags_or_else_from_the_moves() {
    for (text, variant, is_guess) in [
        ("[GameType \"21,B,8,8,N1,0\"] *", Variant::ENGLISH, false),
        ("[Variant \"continental\"] *", Variant::CONTINENTAL, false),
        ("32-28", Variant::NORMAL, true),
        ("c3-d4", Variant::RUSSIAN, true),
        ("11-15", Variant::ENGLISH, true),
        ("21-18 12-15", Variant::ITALIAN, true),
        ("46-41 5-10", Variant::FRYSK, true),
        ("[GameType \"20\"] [Variant \"Antidraughts\"] *", Variant::LOSING, false),
        ("[GameType \"96\"] *", Variant::BREAKTHROUGH, false),
        ("[GameType \"99\"] [Variant \"From Position\"] *", Variant::NORMAL, false),
        ("[Variant \"American/English\"] *", Variant::ENGLISH, false),
        ("[Variant \"Russian Draughts\"] *", Variant::RUSSIAN, false),
        ("[Game Type \"Pool checkers\"] *", Variant::POOL, false),
        ("[FEN \"W:W21:B9\"] *", Variant::ENGLISH, true),
        ("[FEN \"W:W23:B3\"] 23-18 3-8 *", Variant::ENGLISH, true),
        ("[FEN \"W:W21:B9\"] * [FEN \"W:W41:B9\"] *", Variant::NORMAL, true),
        ("32-28 17-21 28-32 21-17 32-28", Variant::CONTINENTAL, true),
        ("32-28 17-21 28-32 21-26 * 32-28 * 31-26 *", Variant::NORMAL, true),
    ] {
        assert!(
            read(text)
                .iter()
                .all(|game| (game.variant(), game.is_guess) == (Some(variant), is_guess)),
            "{text}"
        );
    }
}

#[test]
fn tags_comments_marks_and_variations_are_kept() {
    let text = r#"[Bianco "A \"B\" C\\"] [Site "the "Red" Lion"] [Dir "C:\x\"]
        {start} 32-28!? $2 19-23(?) (18-23 38-32 {[%clk 1:55:21]} (37-32 50-1)) 28x19 % last
        14x23 2-0"#;
    let expected = r#"[Bianco "A \"B\" C\\"]
[Site "the \"Red\" Lion"]
[Dir "C:\\x\\"]
[Result "2-0"]

{start} 1. 32-28!? $2 19-23(?) ( 1... 18-23 2. 38-32 {[%clk 1:55:21]} ( 2. 37-32
50-1 ) ) 2. 28x19 { last} 14x23 *

"#;
    assert_eq!(rewritten(text), expected);
    assert_eq!(rewritten(expected), expected);
}

#[test]
fn one_slip_neither_splits_nor_merges_games() {
    for (text, expected) in [
        ("1. 32-28 18-23 2. 37-32\n1. 31-26\n\n1. 33-28", &["3", "1", "1"][..]),
        ("1. 32-28 1. 18-23 2. 37-32 2. 12-18", &["4"]),
        ("1. 32-28 18-23\n1. 37-32 12-18 3. 41-37", &["5"]),
        ("1. 32-28*\n1. 31-26* 19-23 *\n1. 33-28 * 18-23 * 2. 39-33 *", &["1", "2", "3"]),
        ("[White \"a\"]\n[White \"a\"]\n[Black \"b\"] 32-28", &["1"]),
        ("[White \"a\"][Black \"b\"][White \"c\"][Black \"d\"] 32-28", &["0", "1"]),
        ("[FEN \"W:W41:B1\"]\n\n[Event \"b\"]\n[FEN \"W:W42:B1\"] 42-37", &["0", "1"]),
        ("[White \"a\"]\n\n2-0\n\n1. 32-28 2-0\n\nThe end", &["1"]),
        ("1. 32-28\nWhite resigns\n\n*** Round 2 ***\n[Event b]\n1. 31-26", &["1", "1"]),
        ("2020-03-12 Delft\n12.03.2020\nMoves: 1. 32-28 [good move] 19-23", &["2"]),
        ("[White \"a] [Black \"b\" [GameType 21] 11-15", &["1"]),
        ("1. 32-28\noops\n19-23", &["line 2: 'oops' is not a move"]),
        (
            "3.\n[Event \"a\"]\n2-0\n[Site \"b\"]\n32-28 opening\n[White \"c\"]\n1. Runde\n1. 31-26",
            &["1"],
        ),
        ("[Event \"a\"]\nWhite 32-28\n19-23", &["line 2: 'White 32-28' is not a move"]),
        ("some notes", &["line 1: 'some notes' is not a move"]),
    ] {
        assert_eq!(outline(text), expected, "{text}");
    }
}

#[test]
fn each_encoding_in_a_file_is_read_or_called_a_guess() {
    let white = |game: &Record| game.tag("White").unwrap().to_owned();
    for name in ["Zo\u{eb}", "Bj\u{f6}rn", "Ndjofang \u{e8}", "\u{c5}", "Pe\u{f1}a", "Niccol\u{f2}"]
    {
        let text = format!("[White \"{name}\"] 32-28 *\n");
        let latin1: Vec<_> = text.chars().map(|c| c as u8).collect();
        let games = read([text.as_bytes(), &latin1].concat());
        assert_eq!(games.iter().map(white).collect::<Vec<_>>(), [name; 2]);
        assert_eq!(games[1].guessed_encoding, "windows-1252".parse().ok());
    }
    let cyrillic =
        encoding_rs::WINDOWS_1251.encode("[White \"Игрок белыми\"] 1. с3–d4 {хороший ход}").0;
    assert_eq!(
        (white(&read(&cyrillic)[0]), outline(&cyrillic)),
        ("Игрок белыми".into(), vec!["1".into()])
    );
}

#[test]
fn the_attributes_of_game_type_lay_out_the_board() {
    for (game_type, moves, fen) in [
        ("23,W,8,8,A0,0", "c3-d4", "B:W18,21,23"),
        ("23,B,8,8,A1,1", "c3-d4", "W:W21,22,23"),
        ("21,W,8,8,N2,0", "22-18", "B:W18,21,23"),
        ("25,W,8,8,N0,0", "10-14", "B:W18,21,23"),
        ("20,W,10,10,N1,0", "32-28", "B:W28,31,33"),
    ] {
        let text = format!("[GameType \"{game_type}\"] {moves} *");
        for text in [rewritten(&text), text] {
            let end = read(&text)[0].game().unwrap().fen();
            assert!(end.starts_with(fen), "{text}: {end}");
        }
    }
}

#[test]
fn what_is_written_keeps_to_the_standard() {
    for (text, expected) in [
        ("[FEN \"B:W31:B20\"] 23... 20-25 24. 31-26 1-1", "23... 20-25 24. 31-26 *"),
        ("[FEN \"B:W31:B20\"] 23. 20-25 24. 31-26", "23... 20-25 24. 31-26 *"),
        ("[FEN \"B:W23:B3\"] 1. 3-8 23-18 2. 8-11", "1. 3-8 23-18 2. 8-11 *"),
        ("[GameType \"25\"] cd4 bc5 d4xb6", "1. c3-d4 b6-c5 2. d4xb6 *"),
        ("[FEN \"W:WK46:B37,19\"] 46x5", "1. 46x32x5 *"),
        ("[FEN \"B:W14,32:BK5\"] 5x46", "1... 5x19x46 *"),
        ("[FEN \"W:WK46:B37,19\"] 46x23x5", "1. 46x32x5 *"),
        (
            "1. ! 32-28* {a} ?! () 19-23 (09-1 ab3)",
            "$1 1. 32-28 $7 $6 {a} 19-23 ( 1... 9-1 {ab3} ) *",
        ),
        ("32-28 /FEN \"W::\"/ 2. 31-27", "1. 32-28 /FEN \"W:W28,31,33"),
    ] {
        assert!(movetext(text).starts_with(expected), "{text}: {}", movetext(text));
    }
    assert!(rewritten("[GameType \"40\"] 32-28 1-1").contains("[Result \"1/2-1/2\"]"));
    assert!(
        rewritten("[game-id \"1\"] [Белые \"a\"] *").starts_with("[Game_id \"1\"]\n\n{Белые: a} *")
    );
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn what_we_write_reads_back_whatever_its_texts(
        start in scattered_game(12), choices in prop::collection::vec(any::<Index>(), 0..20),
        text in r#"([\]\["\\{}()%*\n\r ]|1-0|\[Event "x"\]|\PC){0,12}"#,
    ) {
        let (mut record, mut game) = (Record::new(&text, [&text, "b"], &start), start.clone());
        let mut last = NodeId::ROOT;
        for choice in choices {
            let Some(&played) = game.legal_moves().get(choice.index(game.legal_moves().len().max(1))) else { break };
            last = record.add_move(last, played).unwrap();
            record.insert_comment(last, 0, &text).unwrap();
            game.play_unchecked(played);
        }
        let games = read(record.to_pdn(None).unwrap().repeat(2));
        prop_assert_eq!(games.len(), 2);
        prop_assert_eq!((games[1].error(), games[1].tags().len()), (None, record.tags().len()));
        prop_assert_eq!(games[1].game().unwrap().fen(), game.fen());
        prop_assert_eq!(&games[1].tags()[1].1, &text.replace("\r\n", " ").replace(['\n', '\r'], " "));
    }

    #[test]
    fn any_bytes_leave_the_next_game_readable(
        noise in prop::string::bytes_regex(r#"(?-u)([\[\]{}()"%$!.*x \n-]|32-28|19-23|1-0|\[A "|[0-9a-h]|[\x00-\xfd]){0,40}"#).unwrap(),
    ) {
        let games = read([&noise[..], b"\n*\n\n[Event \"next\"] [GameType \"20\"] 31-26 {c} *"].concat());
        let last = games.last().unwrap();
        prop_assert_eq!((last.tag("Event"), last.error()), (Some("next"), None));
    }
}
