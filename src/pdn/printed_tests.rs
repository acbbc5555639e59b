//! Games as books and sites print them.

use super::tests::{movetext, outline, read};
use super::*;
use crate::board::Color;
use crate::rules::{Game, Variant};

const EXCHANGE: &str = "1. 32-28 19-23 2. 28x19 14x23 *";

fn warnings(text: &str) -> Vec<String> {
    read(text)[0].warnings().map(|warning| warning.message.clone()).collect()
}

#[test]
fn each_printed_style_is_the_same_game_and_needs_no_warning() {
    for text in [
        "32-28 (19-23) 28x19 (14x23)",
        "1. 32-28(19-23); 2. 28x19(14x23)",
        "1. 32-28 (1... 19-23) 2. 28x19 14x23",
        "1) 32-28, 19-23, 2) 28x19, 14x23",
        "1)32-28 1)... 19-23 2.) 28x19 14x23",
        "1º 32 - 28, 19 - 23; 2º 28 x 19, 14 x 23",
        "1 32-28 19-23 2 28x19 14x23",
        "1- 32-28 19-23 2: 28x19 14x23",
        "1 ) 32-28 19-23 2 ) 28x19 14x23",
        "1 - 32-28 19-23\n2 - 28x19 14x23",
        "1. 32-28 19-23 2. x 14x23",
        "1 32-28 19-23 2 X 14x23",
        "32-28 19-23 X 14x23",
        "32 - 28 19 - 23 x 14 - 23",
        "1) 32-28 (19-23) 2) × (14x23)",
        "1. 32-28 19-23 2. 28x19 14x23X",
        "1. 32-28 19-23 2. 28x19 14x23 х",
    ] {
        assert_eq!((movetext(text).as_str(), warnings(text)), (EXCHANGE, vec![]), "{text}");
    }
}

#[test]
fn a_move_in_brackets_is_a_variation_wherever_it_can_be_one() {
    for (text, written) in [
        ("32-28 (19-23)", "1. 32-28 19-23 *"),
        ("1 {a} 32-28 (19-23)* 2 {b} 28x19", "{a} 1. 32-28 19-23 $7 {b} 2. 28x19 *"),
        (
            "32-28 18-23 38-32 (2. ... 23x32) 12-18",
            "1. 32-28 18-23 2. 38-32 ( 2... 23x32 ) 12-18 *",
        ),
        ("32-28 (33-28)", "1. 32-28 ( 1. 33-28 ) *"),
        ("1. 32-28 (1. 19-23)", "1. 32-28 ( 1. 19-23 ) *"),
        ("(1. 32-28) 1. 19-23", "( 1. 32-28 ) 1. 19-23 *"),
        ("32-28 (19-23) x", "1. 32-28 19-23 2. 28x19 *"),
        ("32-28 (19-23) 18-23", "1. 32-28 ( 1. 19-23 ) 18-23 *"),
        (
            "32-28 (33-28) (19-23!) (18-23) 28x19",
            "1. 32-28 ( 1. 33-28 ) 19-23! ( 1... 18-23 ) 2. 28x19 *",
        ),
        (
            "32-28 (19-23 {sharp} (18-23 33-29)) 28x19",
            "1. 32-28 19-23 {sharp} ( 1... 18-23 2. 33-29 ) 2. 28x19 *",
        ),
        ("32-28 (33-29 (19-23) 35-30) 19-23", "1. 32-28 ( 1. 33-29 19-23 2. 35-30 ) 19-23 *"),
        ("[FEN \"B:W32:B19\"] (19-23) 32-27", "1... 19-23 2. 32-27 *"),
        ("[FEN \"B:W32:B19\"] (1... 19-23) *", "( 1... 19-23 ) *"),
    ] {
        assert_eq!(movetext(&format!("[GameType \"20\"] {text}")), written, "{text}");
    }
    assert!(warnings("32-28 19-23 28x19 (14x23)")[0].contains("could be the next move"));
}

#[test]
fn what_could_be_another_game_is_refused() {
    for (text, cause) in [
        ("32-28 (19-23) 28x19 (14x24)", "'14x24'"),
        ("32-28 (19-23) 28x19 (14x24) 37-32", "'14x24'"),
        ("1. 32-28 19-23 2. 28x19 x", "there are several captures"),
        ("1. 32-28 x 2. 37-32", "there is no capture"),
        ("1 32-28 19-23 7 28x19", "'7' is not a move"),
        ("1. 32-28 19 23 2. 28x19", "'19' is not a move"),
        ("1. 32-28\nHere most players answer 19-23 at once.\n19-23", "is not a move"),
        ("1. 32-28\nthen 19-23 28x19 14x23 37-32", "is not a move"),
        ("1. 32-28 and then came 19-23 at once", "'and' is not a move"),
        ("1. 32-28 Black answered at once with 19-23 *", "'Black' is not a move"),
    ] {
        let found = outline(format!("[GameType \"20\"] {text}"));
        assert!(found.len() == 1 && found[0].contains(cause), "{text}: {found:?}");
    }
}

#[test]
fn a_cross_takes_nothing_from_what_follows_it() {
    let start = "[GameType \"25\"] [FEN \"W:Wc1,d2:Bb4,d6\"] 1. d2-c3";
    for rest in ["x 2. x d6-c5 3. e3-d4 c5:e3X 0-1", "b4:d2 x d6-c5 e3-d4 X 0-1"] {
        let games = read(format!("{start} {rest}"));
        assert_eq!((games.len(), games[0].ply_count(), games[0].result()), (1, 6, Some("0-1")));
    }
    assert!(warnings(&format!("{start} X"))[0].contains("may mark a win"));
    assert_eq!(outline("[FEN \"W:W32:B18,28\"] 32x23x12x 2-0\n\n1. 31-26\n\nx x x\n"), ["1", "1"]);
    assert_eq!(outline("[FEN \"W:W32:B5,18,28\"] 1. 32 x 23 x 12 5 - 10"), ["2"]);
}

#[test]
fn a_sentence_that_names_moves_is_a_comment() {
    for sentence in [
        "\n\nHere most players would answer 14-19 at once.",
        "\nMost answer 14-19",
        "\nBetter was 2. 28x19 14x23.",
        "\n\n14-19 is the usual answer.",
        "\n\nAt this point\n14-19 (or 13-19) is usual, but Ann played\n18-22.",
        "\n\n50% of all players go on with 14-19 28x19 here",
        " Here most players answer 14-19.",
        " 2-0\nIt was better to play 14-19 28x19 at this point.",
    ] {
        for (next, plies) in [
            ("", &["3"][..]),
            ("\n\n[Event \"b\"] 31-26", &["3", "1"]),
            ("\n1. 31-26", &["3", "1"]),
        ] {
            let text = format!("[Event \"a\"] 1. 34-29 19-23 2. 40-34{sentence}{next}");
            assert_eq!(outline(&text), plies, "{text}");
            let last_word = sentence.split_whitespace().last().unwrap();
            assert!(read(&text)[0].plies()[2].comment.ends_with(last_word), "{text}");
        }
    }
    assert_eq!(
        outline("1. 34-29 19-23\nAnd here is the second game 1. 31-26 19-23 2. 36-31."),
        ["2", "3"]
    );
}

#[test]
fn a_dash_is_a_pass_only_if_the_next_move_needs_one() {
    let threat = movetext("1. 32-28 18-23 2. 38-32 (2. -- 23x32 3. 37x28) 12-18");
    assert!(threat.contains("( /FEN \"B:W28,31,33") && threat.contains("/ 2... 23x32 3. 37x28 )"));
    assert_eq!(movetext("1. 32-28 18-23 2. 38-32 (2. - 23x32 3. 37x28) 12-18"), threat);
    assert_eq!(movetext("1. 32-28 18-23 2. 38-32 (2. pass 23x32 3. 37x28) 12-18"), threat);
    assert!(movetext("32-28 19-23 (-- 33-29)").ends_with("/ 2. 33-29 ) *"));
    assert_eq!(warnings("1. 32-28 -- 2. 33-29"), ["'--' is read as a pass"]);
    for (text, written) in [
        ("[FEN \"B:W31:B20\"] 1. -- 20-25 2. 31-26", "1... 20-25 2. 31-26 *"),
        ("1. 32-28 — 19-23 2. 28x19 -- 14x23 --", EXCHANGE),
        ("1. 32--28 19 -- 23\n--\n2. 28x19 14x23", EXCHANGE),
    ] {
        assert_eq!(movetext(text), written, "{text}");
    }
}

#[test]
fn the_boards_of_other_programs_are_recognised() {
    let saved = |first, second, rest| {
        format!("[Event \"\"] [Date \"\"] [{first} \"a\"] [{second} \"b\"] [Result \"1-0\"] {rest}")
    };
    let czech = saved("White", "Black", "1. 10-14 23-19 2. 14x23 28x19 *");
    let brazilian = saved("Black", "White", "1. 11-15 22-18 2. 15x22 25x18 *");
    let set_up = saved("Black", "White", "[FEN \"W:WK29:BK3\"] 1. ... 29-25 *");
    let spanish = "[Variant \"Spanish\"] 1. c3-d4 f6-e5 2. d4xf6 g7xe5 1-0".to_owned();
    for (text, variant, fen, winner) in [
        (
            czech,
            Variant::CZECH,
            "W:W21,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,9,10,12,15",
            Color::White,
        ),
        (
            brazilian,
            Variant::BRAZILIAN,
            "B:W18,21,23,24,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,12",
            Color::Black,
        ),
        (set_up, Variant::BRAZILIAN, "B:WK25:BK3", Color::Black),
        (
            spanish,
            Variant::SPANISH,
            "W:W1,2,3,4,5,6,7,8,9,11,12:B19,21,22,24,25,26,27,29,30,31,32",
            Color::White,
        ),
    ] {
        let record = Reader::new(text.as_bytes(), Some(variant), None).next().unwrap().unwrap();
        for record in [&record, &read(record.to_pdn(None).unwrap())[0]] {
            assert_eq!(
                (record.error(), record.game().unwrap().fen()),
                (None, fen.into()),
                "{text}"
            );
            assert_eq!(record.winner(), Some(Winner::Side(winner)), "{text}");
        }
    }
}

#[test]
fn typed_moves_are_explained_and_pasted_ones_are_counted() {
    let game = Game::new(Variant::NORMAL);
    let typed =
        |text| typed_moves(&game, text).map(|moves| moves.len()).map_err(|it| it.to_string());
    assert_eq!(
        ["32 28", "35", "1. 32 28!", "32-28 (19-23) x"].map(typed),
        [Ok(1), Ok(1), Ok(1), Ok(3)]
    );
    for (text, error) in [
        ("32-23", "a man moves one square"),
        ("32-28 19-23 37-32", "ply 3: you have to capture: 28x19"),
        ("32-28 -- 33-29", "a game has no passes"),
        ("1. 32-28 * 1. 31-26", "the text holds more than one game"),
        ("{only a note}", "'{only a note}' holds no move"),
    ] {
        assert!(
            typed(text).is_err_and(|said| said.starts_with(error)),
            "{text}: {:?}",
            typed(text)
        );
    }
    let ambiguous = Game::from_fen(Variant::ENGLISH, "W:W31:B18,19,26,27").unwrap();
    assert!(after_pasted_moves(&ambiguous, "31x15").unwrap_err().to_string().contains("ambiguous"));
    let (end, _) = after_pasted_moves(&Game::new(Variant::SPANISH), "c3-d4 f6-e5").unwrap();
    assert_eq!(end.history().len(), 2);
}
