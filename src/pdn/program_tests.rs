//! What we write for the readers of other programs.

use super::tests::{movetext, read};
use super::*;

fn written_for(program: Program, text: &str) -> String {
    Vec::from_iter(read(text)[0].to_pdn_for(program).unwrap().split_whitespace()).join(" ")
}

#[test]
fn a_comment_between_variations_is_written_in_the_second_and_read_back_outside() {
    let text = "1. 32-28 {a} (33-28) {b} {c} ({d} 31-27) {e} $4 19-23";
    let written = "1. 32-28 $4 {a} ( 1. 33-28 ) ( {b} {c} {} {d} 1. 31-27 ) {e} 19-23 *";
    assert_eq!([movetext(text), movetext(written)], [written; 2]);
    assert_eq!(read(written)[0].root().next().unwrap().comment(), "a b c e");
}

#[test]
fn a_paragraph_stays_one_unless_it_could_start_a_game() {
    let text = "32-28 {one\r\ntwo\r\n \r\n\r\nthree\n\n[four]\n\n% five}";
    let record = &read(read(text)[0].to_pdn(None).unwrap())[0];
    assert_eq!(record.plies()[0].comment, "one two\n\nthree [four] % five");
}

#[test]
fn a_draw_is_not_written_as_the_start_of_one_of_its_moves() {
    for (played, result) in [("1-12", "1/2-1/2"), ("1-23", "1-1")] {
        let text = format!("[GameType \"20\"] [FEN \"W:WK1:B5\"] {played} 1-1");
        assert_eq!(read(read(text)[0].to_pdn(None).unwrap())[0].result(), Some(result));
    }
}

#[test]
fn each_program_gets_the_forms_that_it_reads() {
    use Program::*;
    for (program, text, part) in [
        (Pydraughts, "32-28 {won 2-0 :) *}", "{won '2-0' :] '*'}"),
        (Pydraughts, "[GameType \"21\"] [FEN \"W:W23:B3\"] 1... 23-18 2. 3-8", "2. 23-18 3-8 *"),
        (PyDraughts, "[GameType \"20\"] [FEN \"W:W32:B18,28\"] 32x23x12", "1. 32x12 *"),
        (PyDraughts, "[GameType \"21\"] 11-15", "[FEN \"B:W21,22,"),
        (PyDraughts, "[Variant \"Spanish\"] [P1 \"a\"] c3-d4", "[White \"a\"] 1. 10-14"),
        (Lidraughts, "[Event \"[a]\"] (31-26) 32-28(?)", "[Event \"(a)\"] [GameType \"20\"]"),
        (Lidraughts, "(31-26) 32-28(?)", "{( 1. 31-26 )} 1. 32-28 {(?)} *"),
        (
            CheckerBoard,
            "11-15! {\"a\"} (9-14 (9-13)) {b}",
            "11-15 {! 'a' ( 1. 9-14 ( 1. 9-13 ) ) b} *",
        ),
        (CheckerBoard, "[GameType \"25\"] [FEN \"W:WK10:B4\"] 10-1", "1. 10-01 *"),
        (CheckerBoard, "[GameType \"26\"] c3-d4 1-0", "[Result \"0-1\"] 1. 22-18 *"),
        (CheckerBoard, "[GameType \"26\"] c3-d4 1-0", "[FEN \"W:W21,22,"),
    ] {
        let written = written_for(program, text);
        assert!(written.contains(part), "{written}");
        let ending = |text: &str| {
            read(text).iter().map(|it| (it.game().unwrap().fen(), it.winner())).collect::<Vec<_>>()
        };
        assert_eq!(ending(&written), ending(text), "{written}");
    }
}
