use std::io::BufReader;
use std::time::Duration;

use proptest::prelude::*;

use super::message::*;
use crate::board::Color;
use crate::notation::Notation;
use crate::protocol::frames::Frames;
use crate::rules::Variant;
use crate::testing::{scattered_game, seeded};

fn parse(text: &str) -> String {
    let notation = Notation::standard(Variant::NORMAL);
    Message::parse(text.as_bytes(), notation)
        .map_or_else(|error| error.to_string(), |read| read.write(notation))
}

#[test]
fn each_message_has_its_fixed_form() {
    let name = format!("{:32}", "Anna");
    let set_up = format!("R01{name}Z005075BZz{}wWeeZ", "e".repeat(44));
    let (request, answer) = (format!("R01{name}W0.1000A"), format!("A{name}2"));
    for text in [
        &set_up,
        &request,
        &answer,
        "M0012322800",
        "M00003212021828",
        "E11",
        "Cgood luck",
        "B012Z",
        "K0",
    ] {
        assert_eq!(parse(text), text);
    }
    assert_eq!(parse("M00003212022818 "), "M00003212021828");
}

#[test]
fn a_bad_message_is_told_why() {
    for (text, cause) in [
        ("", "ends before its letter"),
        ("X1", "not one of R A M E C B K"),
        ("M0000322", "ends before its square"),
        ("M0000325100", "no square 51"),
        ("M00003212022828", "captures a square twice"),
        ("M000032280011", "'11' is left over"),
        ("E40", "its reason is 4"),
        ("B001X", "must be W or Z"),
        (&format!("R01{:32}W001000BW{}", "", "e".repeat(32)), "it has 32 squares"),
        (&format!("R01{:32}W-.1000A", ""), "minutes cannot be"),
        (&"C".repeat(128), "longer than 127"),
    ] {
        assert!(parse(text).contains(cause), "{}", parse(text));
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn requests_and_moves_read_back(game in scattered_game(20), minutes in 0..1000_u64, name in "[!-~]{0,32}") {
        let notation = Notation::standard(game.variant());
        let (time, start) = (Duration::from_secs(60 * minutes), *game.position());
        let request = Message::Request(Request { version: VERSION, name, follower: Color::Black, time, moves: 75, start });
        let moves = game.legal_moves().into_iter().map(|played| Message::Move { seconds: 3, played });
        for message in moves.chain([request]) {
            prop_assert_eq!(Message::parse(message.write(notation).as_bytes(), notation), Ok(message));
        }
    }

    #[test]
    fn any_text_makes_one_well_formed_message(text in ".{0,200}") {
        let notation = Notation::standard(Variant::NORMAL);
        for message in [Message::Chat(text.clone()), Message::Answer { name: text, code: Acceptance::Accepted }] {
            let written = message.write(notation);
            prop_assert!(!written.contains('\0') && Message::parse(written.as_bytes(), notation).is_ok());
        }
    }

    #[test]
    fn messages_are_found_however_the_reads_fall(
        messages in prop::collection::vec(prop::collection::vec(1..=u8::MAX, 0..=LONGEST), 0..6), read in 1..300_usize,
    ) {
        let stream: Vec<u8> = messages.iter().flat_map(|message| message.iter().chain(&[0])).chain(b"M00").copied().collect();
        let found: Vec<_> = Frames::messages(BufReader::with_capacity(read, &stream[..]), LONGEST).collect();
        prop_assert_eq!(found, messages);
    }
}
