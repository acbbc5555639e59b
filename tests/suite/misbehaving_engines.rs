//! `match`, against a mock engine that misbehaves in one way or another.

use crate::referee::{results, tags};
use crate::support::*;

fn against_mock(folder: &Folder, mock: &str) -> String {
    folder.write("o.fen", "W:W46:B5");
    std::os::unix::fs::symlink(project_file("tests/suite/mock_engine.sh"), folder.path("mock"))
        .unwrap();
    format!(
        "match --games 2 --openings o.fen --pdn a.pdn --engine 'name=mock cmd=./mock {mock}' --engine 'name=own depth=1 option.tt-size=10'"
    )
}

/// The file `pids` lists each mock engine and then its child. A `step` of 2 checks only the engines.
fn assert_nothing_is_left(folder: &Folder, step: usize) {
    for pid in folder.text("pids").lines().step_by(step) {
        // A process that only waits to be reaped is gone for every purpose.
        let state = || {
            std::process::Command::new("ps")
                .args(["-o", "stat=", "-p", pid])
                .output()
                .unwrap()
                .stdout
        };
        wait_until(|| state().trim_ascii().first().is_none_or(|&state| state == b'Z'));
    }
}

#[test]
fn each_kind_of_failure_forfeits_its_game_and_the_match_goes_on() {
    for (mock, timeout, reason) in [
        ("arg=dead", 60.0, "crashed, with exit status: 1"),
        ("arg=crash depth=1", 60.0, "crashed, with signal: 11"),
        ("arg=flood depth=1", 60.0, "flooded its output"),
        ("arg=endless-line depth=1", 60.0, "flooded its output"),
        ("arg=illegal depth=1", 60.0, "played the illegal move"),
        ("arg=moveless depth=1", 60.0, "gave no legal move"),
        ("arg=hang tc=0.05+0.01", 60.0, "lost on time"),
        ("arg=mute", 1.0, "hung: timeout with no greeting"),
        ("arg=hang move-time=0.01", 1.0, "hung: timeout with no move"),
        ("arg=hang depth=1", 1.0, "hung: timeout with no move"),
        ("arg=chatter depth=1", 1.0, "hung: timeout with no move"),
        ("arg=hang arg={port} protocol=dxp", 1.0, "hung: timeout before it connected"),
    ] {
        let folder = Folder::new();
        let report = folder.json(&format!("{} --timeout {timeout}", against_mock(&folder, mock)));
        assert_eq!(
            (results(&report)[0], &report["players"][0]["forfeits"]),
            ([0, 0, 2], &2.into()),
            "{mock}"
        );
        for termination in tags(&folder.text("a.pdn"), "Termination") {
            assert!(
                termination.starts_with(&format!("forfeit: mock {reason}")),
                "{mock}: {termination}"
            );
        }
        assert!(folder.succeeds("pdn check a.pdn").contains("2 games, 0 bad"));
        assert_nothing_is_left(&folder, 1);
    }
}

#[test]
fn an_engine_that_overruns_its_move_time_is_sent_stop() {
    let folder = Folder::new();
    folder.succeeds(&against_mock(&folder, "arg=waits-for-stop move-time=0.01"));
    assert!(folder.text("a.pdn").contains("\n1. 46-41 {0."));
}

#[test]
fn hub_1_is_spoken_as_scan_2_expects() {
    let folder = Folder::new();
    folder.succeeds(&against_mock(
        &folder,
        "arg=hub1 protocol=hub1 tc=40/60+1 option.book=false send=\"a b\"",
    ));
    let position = format!("weeeeb{}weeee", "e".repeat(40));
    let expected =
        format!("a b\nhub\nset book false\ninit\nnew\npos {position}\nlevel 40 60000 1000\ngo\n");
    assert!(folder.text("heard").starts_with(&expected), "{}", folder.text("heard"));
    assert!(folder.text("a.pdn").contains("1. 46-41 {-0.25/9 "));
}

#[test]
fn no_process_outlives_an_interrupted_match() {
    // After SIGKILL the referee can do nothing, and only Linux then ends the engines themselves.
    let killed = cfg!(target_os = "linux").then_some(("-KILL", 2));
    for (signal, step) in [("-INT", 1), ("-TERM", 1)].into_iter().chain(killed) {
        let folder = Folder::new();
        let mut referee =
            Running::start(folder.command(&against_mock(&folder, "arg=hang move-time=500")));
        wait_until(|| folder.path("heard").exists() && folder.text("heard").contains("go think"));
        let kill = |arguments: &[&str]| {
            std::process::Command::new("kill").args(arguments).output().unwrap()
        };
        kill(&[signal, &referee.0.id().to_string()]);
        let (succeeded, error) = referee.finish();
        assert!(
            !succeeded && (signal == "-KILL" || error.contains("interrupted after 0 games")),
            "{error}"
        );
        assert_nothing_is_left(&folder, step);
        if signal == "-KILL" {
            kill(&[folder.text("pids").lines().nth(1).unwrap()]);
        }
        assert_eq!(folder.text("a.pdn"), "");
    }
}

#[test]
fn a_signal_that_ends_an_engine_too_makes_no_forfeit() {
    let folder = Folder::new();
    let mut referee =
        Running::start(folder.command(&against_mock(&folder, "arg=hang move-time=500")));
    wait_until(|| folder.path("heard").exists() && folder.text("heard").contains("go think"));
    let (engine, own) = (folder.text("pids"), referee.0.id().to_string());
    let both = ["-TERM", &own, engine.lines().next().unwrap()];
    assert!(std::process::Command::new("kill").args(both).status().unwrap().success());
    assert!(referee.finish().1.contains("interrupted after 0 games"));
    assert_eq!(folder.text("a.pdn"), "");
}

#[test]
fn a_dxp_engine_may_end_a_game_and_is_told_the_whole_clock() {
    for (end, result, termination, confirmation) in [
        ("E20", [0, 2, 0], "ended by mock, which claimed a draw", "E00"),
        ("E01", [0, 2, 0], "ended by mock, which gave no reason", "E01"),
        ("E10", [0, 0, 2], "resignation", "E00"),
    ] {
        let folder = Folder::new();
        let mock = project_file("tests/suite/mock_dxp.sh");
        let report = folder.json(&format!(
            "match --games 2 --pdn a.pdn --engine 'name=mock cmd=\"{}\" protocol=dxp arg={{port}} arg={end} tc=40/60' --engine depth=1",
            mock.display()
        ));
        assert_eq!((results(&report)[0], &report["players"][0]["forfeits"]), (result, &0.into()));
        assert_eq!(tags(&folder.text("a.pdn"), "Termination"), [termination; 2]);
        let heard = folder.text("heard");
        let heard: Vec<_> = heard.lines().collect();
        assert_eq!((&heard[0][36..42], heard[1]), ("001040", confirmation));
    }
}

#[test]
fn a_dxp_engine_does_not_escape_a_loss_by_ending_the_game() {
    // The mock has the winning side in the first game, and the losing one in the second.
    for (end, result) in [("E20", [0, 1, 1]), ("E00", [0, 1, 1]), ("E30", [1, 0, 1])] {
        let folder = Folder::new();
        folder.write("o.fen", "W:W31-50:B1-5");
        let mock = project_file("tests/suite/mock_dxp.sh");
        let report = folder.json(&format!(
            "match --openings o.fen --engine 'name=mock cmd=\"{}\" protocol=dxp arg={{port}} arg={end}' --engine depth=1",
            mock.display()
        ));
        assert_eq!(results(&report)[0], result, "{end}");
    }
}
