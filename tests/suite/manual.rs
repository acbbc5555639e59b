//! The examples of `protocol.md`. In a `hub` block, `>` marks what the client sends. In what the
//! engine answers, `*` stands for any text, and `...` for any further lines like the next one.

use crate::support::*;

fn fits(line: &str, pattern: &str) -> bool {
    match pattern.split_once('*') {
        None => line == pattern,
        Some((start, rest)) => line
            .strip_prefix(start)
            .is_some_and(|tail| (0..=tail.len()).any(|skipped| fits(&tail[skipped..], rest))),
    }
}

fn all_fit(lines: &[String], patterns: &[&str]) -> bool {
    match (lines, patterns) {
        ([], []) => true,
        (_, ["...", next, ..]) => {
            let skippable =
                lines.iter().take_while(|line| first_word(line) == first_word(next)).count();
            (0..=skippable).any(|skipped| all_fit(&lines[skipped..], &patterns[1..]))
        }
        ([line, lines @ ..], [pattern, patterns @ ..]) => {
            fits(line, pattern) && all_fit(lines, patterns)
        }
        _ => false,
    }
}

#[test]
fn every_example_gives_the_answers_shown() {
    let manual = include_str!("../../protocol.md");
    let examples: Vec<_> =
        manual.split("```hub\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() >= 8);
    for example in examples {
        let (sent, expected): (Vec<_>, Vec<_>) =
            example.lines().partition(|line| line.starts_with("> "));
        let mut engine = Dialogue::start(command("hub"));
        sent.iter().for_each(|line| engine.send(&line[2..]));
        let answers = engine.finish();
        assert!(all_fit(&answers, &expected), "{example}\ngave\n{}", answers.join("\n"));
    }
}

#[test]
fn every_parameter_is_described() {
    for param in with_command(&script("hub"), "param") {
        let row = format!("| `{}` |", field(param, "name"));
        assert!(include_str!("../../protocol.md").contains(&row), "{row}");
    }
}
