use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::rules::{Game, Variant};
use crate::testing::{any_variant, scattered_game, seeded};

fn fen_of(variant: Variant, fen: &str) -> String {
    Game::from_fen(variant, fen).map_or_else(|error| error.to_string(), |game| game.fen())
}

fn move_in(variant: Variant, fen: &str, text: &str) -> String {
    let game = Game::from_fen(variant, fen).unwrap();
    game.parse_move(text).map_or_else(|error| error.to_string(), |played| game.move_text(played))
}

#[test]
fn the_short_cut_for_two_numbers_reads_what_the_long_way_reads() {
    let numberings = Numbering::NAMES.iter().map(|&(_, numbering)| numbering);
    for variant in Variant::ALL.iter().copied() {
        let frames = numberings.clone().map(|numbering| Notation::new(variant, numbering));
        for notation in frames.chain([Notation::printed(variant)]) {
            for number in 0..100 {
                let read = |text: String| notation.squares_of_move(&text).ok();
                // A colon takes the long way.
                assert_eq!(read(format!("{number}-7")), read(format!("{number}:7")));
                assert_eq!(read(format!("12x{number:02}")), read(format!("12:{number:02}")));
            }
        }
    }
}

#[test]
fn fens_are_read_as_people_write_them() {
    for (written, meant) in [
        ("W:WK1-3,31:B20", "W:WK1,K2,K3,31:B20"),
        (" b : b20 , 05 : w31, k4, . ", "B:WK4,31:B5,20"),
        ("W:Wa1,Kb10:Bj10", "W:WK1,46:B5"),
        ("W::.", "W:W:B"),
        ("?:W31–32:B20:H0:F12", "W:W31,32:B20"),
        ("[FEN \"B:Wа1,\r\nКс1:B5\"]", "B:W46,K47:B5"),
    ] {
        assert_eq!(fen_of(Variant::NORMAL, written), meant);
    }
}

#[test]
fn the_name_of_a_game_may_be_several_words() {
    assert_eq!("American pool".parse(), Ok(Variant::POOL));
    assert_eq!(
        "american pool kings=short".parse(),
        Variant::POOL.with_house_rule("kings", "short")
    );
    assert!("kings=short".parse::<Variant>().is_err());
}

#[test]
fn a_bad_fen_is_told_why() {
    for (fen, cause) in [
        ("", "1 fields"),
        ("X:W31:B1", "'X', and must be W or B"),
        ("W:W51:B1", "no square '51'; normal has 1 to 50"),
        ("W:W0:B1", "no square '0'"),
        ("W:W99999999999:B1", "no square '99999999999'"),
        ("W:Wa2:B1", "'a2' is not a playable square"),
        ("W:W31,31:B1", "31 is named twice"),
        ("W:W31:B31", "31 is named twice"),
        ("W:W31:W32", "two lists for white"),
        ("W:31:B1", "must start with W or B"),
        ("W:W35-31:B1", "runs backwards"),
        ("W:W3x:B1", "'3x' is not a square or a range"),
        ("W:W3:B20", "white man on 3 would have been crowned"),
        ("W:W30-50:B1", "21 pieces, and the most is 20"),
    ] {
        let message = fen_of(Variant::NORMAL, fen);
        assert!(message.contains(cause), "{fen}: {message}");
    }
}

#[test]
fn every_form_of_a_move_is_read() {
    for text in ["32x12x18x28", "32x12x28x18", "32x12", "32x23x12", "32-12", "d4:f6:d8", "32X012"] {
        assert_eq!(move_in(Variant::NORMAL, "W:W32:B28,18", text), "32x12x18x28", "{text}");
    }
    assert_eq!(move_in(Variant::ENGLISH, "B:W21-32:B1-12", "c3-d4"), "11-15");
    assert_eq!(move_in(Variant::NORMAL, "W:W31-50:B1-20", "D4e5"), "32-28");
}

#[test]
fn a_path_tells_apart_captures_with_the_same_ends() {
    let fen = "W:W38:B32,22,33,23";
    assert_eq!(move_in(Variant::ENGLISH, "W:W31:B26,18,27,19", "31x22x15"), "31x15x18x26");
    assert_eq!(move_in(Variant::ENGLISH, "W:W31:B26,18,27,19", "31x24x15"), "31x15x19x27");
    assert_eq!(
        move_in(Variant::ENGLISH, "W:W31:B26,18,27,19", "31x15"),
        "ambiguous move '31x15': it could be 31x15x18x26 31x15x19x27"
    );
    assert_eq!(move_in(Variant::NORMAL, fen, "38x27x18x29x38"), "38x38x22x23x32x33");
}

#[test]
fn a_bad_move_is_told_why() {
    for (text, cause) in [
        ("32-27", "illegal move '32-27': white has to capture; legal moves: 32x12x18x28"),
        ("32x23", "illegal move"),
        ("32x12x18", "illegal move"),
        ("32x12x18x28x28", "illegal move"),
        ("32-77", "no square '77'"),
        ("32", "a move looks like"),
    ] {
        let message = move_in(Variant::NORMAL, "W:W32:B28,18", text);
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn the_frames_of_pydraughts_turn_the_english_board() {
    let text = "WeeBeeeeeeeeeeebeeeweeeeeeeeeeeWw";
    for (numbering, reply) in [(Numbering::Pydraughts, "14x23x18"), (Numbering::Index, "19x10x15")]
    {
        let notation = Notation::new(Variant::ENGLISH, numbering);
        let game = notation.read_position(text).unwrap();
        assert_eq!(game.fen(), "B:W18,K30:B1,K2,14");
        assert_eq!(notation.write_choices(&game.legal_moves()), reply);
    }
}

#[test]
fn each_board_has_its_own_corners() {
    for (variant, names, numbers) in [
        (Variant::RUSSIAN, ["b8", "h8", "a7", "a1", "g1"], [1, 4, 5, 29, 32]),
        (Variant::POOL, ["g1", "a1", "h2", "h8", "b8"], [1, 4, 5, 29, 32]),
        (Variant::ITALIAN, ["a8", "g8", "b7", "b1", "h1"], [1, 4, 5, 29, 32]),
        (Variant::SPANISH, ["h1", "b1", "g2", "g8", "a8"], [1, 4, 5, 29, 32]),
    ] {
        let notation = Notation::standard(variant);
        assert_eq!(names.map(|name| notation.number(notation.square(name).unwrap())), numbers);
    }
    assert_eq!(Game::new(Variant::SPANISH).fen(), fen_of(Variant::SPANISH, "W:W1-12:B21-32"));
    assert_eq!(Game::new(Variant::FRYSK).fen(), fen_of(Variant::FRYSK, "W:W46-50:B1-5"));
    assert!(fen_of(Variant::ITALIAN, "W:Wa1:B1").contains("not a playable square in italian"));
    assert!(fen_of(Variant::SPANISH, "W:W30:B20").contains("man on 30 would have been crowned"));
}

#[test]
fn pydraughts_counts_russian_squares_from_a1() {
    for (numbering, text) in [(Numbering::Pydraughts, "10-14"), (Numbering::Index, "22-18")] {
        let played = Game::new(Variant::RUSSIAN).parse_move("c3-d4").unwrap();
        assert_eq!(Notation::new(Variant::RUSSIAN, numbering).write_move(played), text);
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn what_is_written_reads_back(game in scattered_game(16), frame in select(Numbering::NAMES)) {
        let (variant, position) = (game.variant(), game.position());
        prop_assert_eq!(*Game::from_fen(variant, &game.fen()).unwrap().position(), *position);
        let notation = Notation::new(variant, frame.1);
        let text = notation.write_position(position);
        prop_assert_eq!(*notation.read_position(&text).unwrap().position(), *position);
        for played in game.legal_moves() {
            prop_assert_eq!(notation.read_move(&game, &notation.write_move(played)), Ok(played));
        }
    }

    #[test]
    fn a_variant_reads_back_with_its_house_rules(variant in crate::testing::any_variant()) {
        prop_assert_eq!(variant.to_string().parse(), Ok(variant));
    }

    #[test]
    fn a_full_path_names_its_capture(game in scattered_game(10)) {
        let notation = Notation::printed(game.variant());
        for capture in game.legal_moves().into_iter().filter(|played| played.is_capture()) {
            let path = notation.write_path(&game, capture);
            prop_assert_eq!(notation.read_move(&game, &path), Ok(capture));
            prop_assert_eq!(notation.read_typed_move(&game, &path), Ok(capture));
        }
    }

    #[test]
    fn any_text_is_read_or_named_in_an_error(
        variant in any_variant(),
        text in r"[WBwbKe0-9a-j:,.x -]{0,40}|[WB]:W[K0-9,-]{0,9}:B[K0-9,-]{0,9}|\PC{0,20}",
    ) {
        let start = Game::new(variant);
        let position = Notation::standard(variant).read_position(&text);
        let errors = [Game::from_fen(variant, &text).err(), start.parse_move(&text).err(), position.err()];
        for error in errors.into_iter().flatten() {
            prop_assert!(error.to_string().contains(&text));
        }
    }
}
