use std::io::BufReader;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::message::*;
use crate::board::Color;
use crate::files::frames::Frames;
use crate::notation::Notation;
use crate::rules::{Game, Variant};

fn parse(text: &str) -> String {
    let notation = Notation::standard(Variant::NORMAL);
    Message::parse(text.as_bytes(), notation)
        .map_or_else(|error| format!("{error:#}"), |read| read.write(notation))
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
fn the_error_for_a_bad_message_names_the_cause() {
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
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(1000) })]

    #[test]
    fn requests_and_moves_read_back(variant in select(Variant::ALL), choices in prop::collection::vec(any::<Index>(), 0..80), minutes in 0..1000_u64, name in "[!-~]{0,32}") {
        let (mut game, notation) = (Game::new(variant), Notation::standard(variant));
        for choice in choices {
            if game.outcome().is_none() {
                let played = *choice.get(&game.legal_moves());
                prop_assert_eq!(SentMove::of(played, notation).in_game(&game, notation).unwrap(), played);
                game.play(played).unwrap();
            }
        }
        // A request cannot say how often a Frisian king has just moved.
        let start = *notation.read_position(&notation.write_position(game.position())).unwrap().position();
        let time = Duration::from_secs(60 * minutes);
        let request = Message::Request(GameRequest { version: VERSION, name, follower: Color::Black, time, moves: 75, start });
        let moves = game.legal_moves().into_iter().map(|played| Message::Move { seconds: 3, played: SentMove::of(played, notation) });
        for message in moves.chain([request]) {
            prop_assert_eq!(Message::parse(message.write(notation).as_bytes(), notation).unwrap(), message);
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
    fn messages_are_found_however_the_stream_is_split_into_reads(
        messages in prop::collection::vec(prop::collection::vec(1..=u8::MAX, 0..=MAX_MESSAGE_LEN), 0..6), read in 1..300_usize,
    ) {
        let stream: Vec<u8> = messages.iter().flat_map(|message| message.iter().chain(&[0])).chain(b"M00").copied().collect();
        let found: Vec<_> = Frames::messages(BufReader::with_capacity(read, &stream[..]), MAX_MESSAGE_LEN).collect();
        prop_assert_eq!(found, messages);
    }
}
