use std::time::Duration;

use proptest::prelude::*;

use super::command::{Command, Go};
use super::syntax::{Field, Line, LineBuilder};
use crate::search::{Limits, Mode};
use crate::testing::seeded;

fn parse(text: &str) -> Option<Command> {
    Command::parse(text.as_bytes(), None)
}

fn limits(lines: &[&str], mode: Mode) -> Limits {
    let level = |text: &&str| match parse(text) {
        Some(Command::Level(level)) => level,
        other => panic!("{other:?}"),
    };
    lines.iter().map(level).fold(Default::default(), super::level::Level::followed_by).limits(mode)
}

#[test]
fn typed_input_means_the_same() {
    for typed in ["\u{feff}go analyze", "  GO\tAnalyze  ", "go analyze # a \"comment"] {
        assert_eq!(
            parse(typed),
            Some(Command::Go(Ok(Go { mode: Mode::Analyze, level: None, moves: String::new() }))),
            "{typed}"
        );
    }
    assert_eq!(Command::parse(b"ping # caf\xe9", None), Some(Command::Ping));
    assert_eq!((parse(""), parse(" \t"), parse("#go think")), (None, None, None));
}

#[test]
fn a_parameter_value_may_have_spaces_without_quotes() {
    let expected = Some(Command::SetParam { name: "net".into(), value: "my  nets/a.net".into() });
    assert_eq!(parse("set-param name=net value=my  nets/a.net"), expected);
    assert_eq!(parse("set-param value=my  nets/a.net name=net # note"), expected);
    assert_eq!(parse("set-param name=net value=\"my  nets/a.net\""), expected);
}

#[test]
fn clocks_are_read_as_clients_send_them() {
    let clock = |left, increment, moves| {
        Limits::new().clock(
            Duration::from_secs_f64(left),
            Duration::from_secs_f64(increment),
            moves,
        )
    };
    for (line, expected) in [
        ("level time=6,000 inc=0,125", clock(6.125, 0.125, None)),
        ("level time=-1 inc=2", clock(1.0, 2.0, None)),
        ("level time=-0.44700000000000006 inc=-0.1", clock(0.0, 0.0, None)),
        ("level moves=9 time=1e-05", clock(1e-5, 0.0, Some(9))),
    ] {
        assert_eq!(limits(&[line], Mode::Think), expected, "{line}");
    }
}

#[test]
fn levels_combine_and_only_thinking_has_a_default() {
    let both = limits(&["level depth=3 nodes=9", "level depth=5"], Mode::Think);
    assert_eq!(both, Limits::new().depth(5).nodes(9));
    assert_eq!(limits(&[], Mode::Think), Limits::new().move_time(Duration::from_secs(1)));
    assert!(limits(&[], Mode::Analyze).is_endless());
    assert!(limits(&["level infinite"], Mode::Think).is_endless());
}

#[test]
fn a_line_that_is_too_long_costs_one_error_and_the_position() {
    let mut session = super::Session::new(Default::default()).unwrap();
    let lines = session.answer(&format!("pos {}\nmoves", "x".repeat(super::LONGEST_LINE - 3)));
    assert!(lines.len() == 2 && lines[0].contains("too long") && lines[1].contains("no position"));
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn whatever_is_written_reads_back_as_ascii(values in prop::collection::vec(r#"[ -~]{0,6}|.{0,9}|[ "=#\n]*"#, 0..4)) {
        let message = values.iter().fold(LineBuilder::new("info"), |line, value| line.with("value", value));
        prop_assert!(message.as_str().bytes().all(|byte| (b' '..=b'~').contains(&byte)));
        let line = Line::parse(message.as_str()).unwrap().unwrap();
        prop_assert_eq!(line.fields.len(), values.len());
        for (Field { value, .. }, written) in line.fields.iter().zip(&values) {
            prop_assert_eq!(value.unwrap().len(), written.chars().count());
        }
    }

    #[test]
    fn every_line_with_a_word_becomes_a_command(bytes in prop::collection::vec(any::<u8>(), 0..40)) {
        prop_assert!(Command::parse(&[b"x", &bytes[..]].concat(), None).is_some());
    }

    #[test]
    fn a_wrong_pos_or_go_is_still_a_pos_or_go(
        rest in r#"( (start|pos=|fen=|moves=|think|ponder|[a-z"=#0-9]{0,5}|\PC{0,3})){0,4}"#,
    ) {
        let (pos, go) = (parse(&format!("pos{rest}")), parse(&format!("go{rest}")));
        prop_assert!(matches!((pos, go), (Some(Command::Pos(_)), Some(Command::Go(_)))));
    }

    #[test]
    fn any_number_in_a_level_gives_limits_or_an_error(
        key in "depth|nodes|move-time|moves|time|inc",
        number in r"-?[0-9]{0,25}([.,][0-9]{0,3})?(e-?[0-9]{1,3})?|nan|inf",
    ) {
        match parse(&format!("level time=1 {key}={number}").replace("time=1 time", "time")) {
            Some(Command::Level(level)) => prop_assert!(level.limits(Mode::Think).clock.is_some()),
            Some(Command::Wrong(error)) => prop_assert!(error.to_string().contains(&key)),
            other => prop_assert!(false, "{:?}", other),
        }
    }
}
