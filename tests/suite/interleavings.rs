//! Any order of `go`, `stop`, `ponder-hit` and `quit`, at any pace.

use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::*;

const STEPS: &[&str] = &[
    "level depth=7\ngo think",
    "level move-time=0.003\ngo think",
    "level time=0.1\ngo ponder",
    "level depth=7\ngo ponder",
    "level infinite\ngo ponder",
    "level infinite\ngo analyze",
    "stop",
    "ponder-hit",
    "ping",
    "new-game",
    "set-param name=threads value=3",
    "set-param name=tt-size value=18",
];

/// Each has one move that the others lack, which shows which position was searched.
const POSITIONS: [(&str, &str); 3] =
    [("W:W46:B5", "46-41"), ("W:W45:B1", "45-40"), ("W:W36:B5", "36-31")];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn every_go_gets_one_done_for_its_own_position(
        steps in prop::collection::vec((select(STEPS), 0..4_usize, 0..3_u64), 0..14),
        ending in select(&["", "quit", "stop\nquit"][..]),
    ) {
        let mut engine = Dialogue::engine();
        let mut expected = Vec::new();
        for &(step, position, pause) in &steps {
            if step.contains("go ") {
                let (fen, answer) = POSITIONS.get(position).copied().unwrap_or(("W:W31-50:B1-20", "3"));
                engine.send(format!("pos fen={fen}"));
                expected.push(answer);
            }
            engine.send(step);
            std::thread::sleep(Duration::from_millis(pause));
        }
        engine.send(ending);
        let lines = engine.finish();

        let answers = with_command(&lines, "done");
        prop_assert_eq!(answers.len(), expected.len());
        for (answer, expected) in answers.iter().zip(expected) {
            prop_assert!(field(answer, "move").starts_with(expected), "{:?}", lines);
        }
        let without_pongs: Vec<_> = lines.iter().filter(|line| *line != "pong").cloned().collect();
        prop_assert_eq!(final_infos(&without_pongs).len(), answers.len());
        prop_assert_eq!(lines.len() - without_pongs.len(), steps.iter().filter(|step| step.0 == "ping").count());
        prop_assert!(with_command(&lines, "error").is_empty());
    }

    #[test]
    fn one_stop_ends_every_search_before_it_and_none_after(count in 1..5_usize, pause in 0..3_u64) {
        let mut engine = Dialogue::engine();
        engine.send("level depth=99\ngo think\n".repeat(count));
        std::thread::sleep(Duration::from_millis(pause));
        engine.send("stop\nlevel depth=8\ngo think");
        (0..count).for_each(|_| drop(engine.until("done")));
        let last = engine.until("done");
        prop_assert_eq!(field(final_infos(&last)[0], "depth"), "8");
    }
}
