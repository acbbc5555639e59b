//! Building, verifying and using endgame tables.

use std::sync::LazyLock;

use serde_json::Value;

use crate::referee::tags;
use crate::support::*;

/// A folder with the tables of `normal` and `english` up to 4 pieces. It is built once, and shared
/// by the tests.
pub static FOUR_PIECES: LazyLock<String> = LazyLock::new(|| {
    let folder = format!("{}/tables", env!("CARGO_TARGET_TMPDIR"));
    let _ = std::fs::remove_dir_all(&folder);
    for variant in ["normal", "english"] {
        Folder::new()
            .succeeds(&format!("tables build --variant {variant} --pieces 4 --dir '{folder}'"));
    }
    folder
});

fn with_tables(commands: &str) -> Vec<String> {
    script(format!("set-param name=tables value=\"{}\"\n{commands}", *FOUR_PIECES))
}

pub fn rows(table: &'static str) -> Vec<Vec<&'static str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect()).collect()
}

pub fn verified(report: &Value, slice: &str) -> [String; 4] {
    let table =
        report["tables"].as_array().unwrap().iter().find(|table| table["slice"] == slice).unwrap();
    ["wins", "draws", "losses", "longest-win"].map(|key| table[key].to_string())
}

#[test]
fn the_counts_and_values_agree_with_other_programs() {
    let report = Folder::new().json(&format!("tables verify --dir '{}'", *FOUR_PIECES));
    for row in rows(include_str!("../data/slices.tsv")) {
        assert_eq!(verified(&report, row[0]), row[1..5], "{row:?}");
        assert_eq!(
            with_tables(&format!("pos fen={}\nprobe", row[5])),
            [format!("probe value=win plies={}", row[4])]
        );
    }
    let positions = rows(include_str!("../data/endgames.tsv"));
    let answers = with_tables(
        &positions.iter().map(|row| format!("pos fen={}\nprobe\n", row[1])).collect::<String>(),
    );
    let values: Vec<_> = answers.iter().map(|answer| field(answer, "value")).collect();
    assert_eq!(values, positions.iter().map(|row| row[2]).collect::<Vec<_>>());
}

#[test]
fn four_pieces_verify_on_the_small_board_too() {
    for variant in ["english", "russian", "italian"] {
        let (folder, options) = (Folder::new(), format!("--variant {variant} --dir t"));
        folder.succeeds(&format!("tables build --pieces 4 {options}"));
        let report = folder.json(&format!("tables verify {options}"));
        assert_eq!(report["tables"].as_array().unwrap().len(), 41);
    }
}

#[test]
fn the_longest_wins_take_exactly_as_long_as_the_tables_say() {
    let (folder, longest) = (Folder::new(), rows(include_str!("../data/slices.tsv")));
    folder.write("o.fen", longest.iter().map(|row| format!("{}\n", row[5])).collect::<String>());
    let games = 2 * longest.len();
    folder.succeeds(&format!("match --tables '{}' --games {games} --openings o.fen --pdn a.pdn --engine depth=1 --engine depth=1", *FOUR_PIECES));
    assert!(tags(&folder.text("a.pdn"), "Result").iter().all(|result| result == "2-0"));
    let checked = folder.succeeds("pdn check --json a.pdn");
    for (game, row) in checked.lines().step_by(2).zip(longest) {
        assert_eq!(
            serde_json::from_str::<Value>(game).unwrap()["plies"].to_string(),
            row[4],
            "{row:?}"
        );
    }
}

#[test]
fn a_win_is_forced_only_within_the_move_counts() {
    let score = |moves: &str| {
        let lines =
            with_tables(&format!("pos fen=W:WK40,K45,50:BK11 moves=\"{moves}\"\nprobe\ngo think"));
        (lines[0].clone(), field(&lines[1], "score").parse::<f64>().unwrap())
    };
    assert_eq!(score(""), ("probe value=win plies=31".into(), 99.69));
    // The capture that resets the count of 16 moves comes just in time after two wasted moves, but
    // not after three.
    assert_eq!(score("40-34 11-6 34-40 6-11").1, 99.69);
    let (probe, late) = score("40-34 11-6 34-29 6-17 29-40 17-11");
    assert_eq!((probe.as_str(), late), ("probe value=win plies=31", 0.0));
}

#[test]
fn in_a_draw_the_move_with_most_losing_replies_is_played() {
    let pos = "pos fen=W:WK15,40:B18,K27 moves=";
    let lines = with_tables(&format!("{pos}\nmoves\ngo think"));
    assert_eq!(field(&lines[1], "score"), "0.00");
    let traps = |first: &str| {
        let after = with_tables(&format!("{pos}{first}\nprobe\nmoves"));
        let replies = field(&after[1], "list")
            .split(' ')
            .map(|reply| format!("{pos}\"{first} {reply}\"\nprobe\n"));
        let wins = with_tables(&replies.collect::<String>())
            .iter()
            .filter(|line| line.contains("=win"))
            .count();
        (after[0] == "probe value=draw").then_some(wins)
    };
    let most = field(&lines[0], "list").split(' ').filter_map(traps).max();
    assert!(most > Some(0) && traps(field(&lines[2], "move")) == most);
}

#[test]
fn the_search_probes_unless_it_is_capped_or_plain() {
    for (param, probes) in [
        ("table-pieces value=4", true),
        ("table-pieces value=0", false),
        ("search value=exact", false),
    ] {
        let lines = with_tables(&format!(
            "set-param name={param}\npos fen=W:W27,32,33:B12,18\nlevel depth=9\ngo think"
        ));
        assert_eq!(field(final_infos(&lines)[0], "table-hits") != "0", probes, "{param}");
    }
    assert_eq!(
        with_tables("set-param name=table-pieces value=2\npos fen=W:W27,32:B12\nprobe"),
        ["probe value=unknown"]
    );
    assert!(
        script("set-param name=tables value=nowhere")[0].contains("there is no folder nowhere")
    );
}

#[test]
fn only_a_playing_engine_finds_tables_unasked() {
    let found = |arguments| {
        let mut program = command(arguments);
        program.env("DAMENGINE_TABLES", &*FOUR_PIECES);
        program
    };
    let mut engine = Dialogue::start(found("hub"));
    engine.send("pos fen=W:W33:B2\nprobe");
    assert_eq!(engine.finish(), ["probe value=win plies=17"]);
    for arguments in ["bench --depth 12", "match --games 20 --engine depth=4 --engine depth=3"] {
        let [with, without] = [found(arguments), command(arguments)]
            .map(|mut run| stdout_of_success(run.output().unwrap()));
        assert_eq!(
            with.lines().last().unwrap().split(" nodes").next(),
            without.lines().last().unwrap().split(" nodes").next()
        );
    }
}

#[test]
fn matches_and_self_play_use_tables_that_are_named() {
    let (folder, tables) = (Folder::new(), &*FOUR_PIECES);
    folder.write("o.fen", "W:W33:B2\nW:WK46:BK4");
    folder.succeeds(&format!("match --adjudicate-tables '{tables}' --games 4 --openings o.fen --pdn a.pdn --engine depth=1 --engine depth=1"));
    assert_eq!(tags(&folder.text("a.pdn"), "Result"), ["2-0", "2-0", "1-1", "1-1"]);
    assert_eq!(tags(&folder.text("a.pdn"), "Termination"), ["adjudication by tables"; 4]);
    folder.succeeds(&format!("selfplay --tables '{tables}' --games 20 --nodes 100 --out games"));
    folder.fails("selfplay --games 20 --nodes 100 --out games", "table-pieces=4");
    assert_eq!(folder.json("train games --epochs 1 --out a.net")["games"], 20);
}

#[test]
fn a_bad_file_is_named_and_left_out_until_it_is_built_again() {
    let (folder, build) = (Folder::new(), "tables build --pieces 3 --dir t");
    folder.succeeds(build);
    let (name, probes) = (
        "t/normal-1010.table",
        "pos fen=W:W33:B2\nprobe\nlevel depth=3\ngo think\npos fen=W:WK10:BK5\nprobe",
    );
    let sound = folder.bytes(name);
    let mut engine = Dialogue::start(folder.command("--tables t"));
    engine.send(probes);
    let expected = engine.finish();
    assert!(with_command(&expected, "probe").iter().all(|line| line.contains("plies=")));
    let mut flipped = sound.clone();
    flipped[500] ^= 1;
    for (bad, cause) in [
        (flipped, "damaged"),
        (sound[..sound.len() - 1].to_vec(), "truncated"),
        (folder.bytes("t/normal-0101.table"), "holds the table 0101"),
        (Vec::new(), "not a damengine endgame table"),
    ] {
        folder.write(name, bad);
        let mut engine = Dialogue::start(folder.command("--tables t"));
        engine.send(format!("init\n{probes}"));
        let lines = engine.finish();
        assert!(
            lines[0].contains(name)
                && lines[0].contains(cause)
                && with_command(&lines, "error").len() == 1,
            "{lines:?}"
        );
        // The built-in table replaces the damaged file, and gives the same answers.
        assert_eq!(with_command(&lines, "probe"), with_command(&expected, "probe"));
        assert_eq!(final_infos(&lines).len(), 1);
        folder.fails("tables verify --dir t", name);
        assert!(folder.run(build).status.success() && folder.bytes(name) == sound);
    }
}

#[test]
fn a_killed_build_resumes_to_the_same_files() {
    let (folder, build) = (Folder::new(), "tables build --variant english --pieces 4 --dir");
    let killed = Running::start(folder.command(&format!("{build} resumed")));
    wait_until(|| folder.path("resumed/english-1020.table").exists());
    drop(killed);
    assert!(folder.json(&format!("{build} resumed"))["kept"].as_u64() > Some(0));
    folder.succeeds(&format!("{build} whole --threads 1"));
    for name in folder
        .path("whole")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
    {
        assert!(
            folder.bytes(&format!("whole/{name}")) == folder.bytes(&format!("resumed/{name}")),
            "{name}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn what_cannot_fit_is_refused_and_a_full_disk_spoils_nothing() {
    let folder = Folder::new();
    folder.fails("tables build --pieces 8 --dir t", "these tables need");
    assert!(!folder.path("t").exists());
    folder.succeeds("tables build --pieces 2 --dir t");
    let limited =
        format!("trap '' XFSZ; ulimit -f 1; exec '{PROGRAM}' tables build --pieces 3 --dir t");
    let output = std::process::Command::new("bash")
        .args(["-c", &limited])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("File too large"));
    assert_eq!(std::fs::read_dir(folder.path("t")).unwrap().count(), 4);
    assert!(folder.succeeds("tables verify --dir t").contains("all 4 tables are right"));
}

/// The sizes are those of real builds, from `docs/endgames.md`. An estimate that is too low would
/// let a build fill the disk, so the tolerance is smaller on that side.
#[test]
fn the_estimate_of_the_disk_is_near_what_the_tables_took() {
    let compact = "tables build --distances 4 --dir t --dry-run";
    for (tables, gigabytes) in [
        ("--pieces 6", 1.02),
        ("--variant english --pieces 6", 0.051),
        ("--variant english --pieces 7", 0.54),
    ] {
        let estimate = &Folder::new().json(&format!("{compact} {tables}"))["estimate"];
        let ratio = estimate["disk"].as_f64().unwrap() / 1e9 / gigabytes;
        assert!((0.95..1.25).contains(&ratio), "{tables}: {ratio}");
    }
}

#[test]
fn a_table_of_format_version_1_still_opens() {
    let mut engine = Dialogue::start(command("--variant english --tables tests/data/formats"));
    engine.send("pos fen=W:WK1:BK13\nprobe");
    assert_eq!(engine.finish(), ["probe value=win plies=11"]);
    let report = Folder::new().json(&format!(
        "tables verify --variant english --dir '{}'",
        project_file("tests/data/formats").display()
    ));
    assert_eq!(verified(&report, "0101"), ["230", "654", "108", "11"]);
}
