//! Tables without distances.

use std::sync::LazyLock;

use crate::endgames::{FOUR_PIECES, rows, verified};
use crate::referee::tags;
use crate::support::*;

/// `normal` with distances for 3 pieces and values for 4.
static COMPACT: LazyLock<String> = LazyLock::new(|| {
    let folder = format!("{}/compact", env!("CARGO_TARGET_TMPDIR"));
    let _ = std::fs::remove_dir_all(&folder);
    Folder::new().succeeds(&format!("tables build --pieces 4 --distances 3 --dir '{folder}'"));
    folder
});

fn with_tables(commands: &str) -> Vec<String> {
    script(format!("set-param name=tables value=\"{}\"\n{commands}", *COMPACT))
}

fn files(folder: &Folder, name: &str) -> Vec<(String, Vec<u8>)> {
    let names = folder
        .path(name)
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut files: Vec<_> =
        names.map(|file| (file.clone(), folder.bytes(&format!("{name}/{file}")))).collect();
    files.sort();
    files
}

#[test]
fn the_counts_and_values_agree_with_other_programs() {
    let report = Folder::new().json(&format!("tables verify --dir '{}'", *COMPACT));
    for row in rows(include_str!("../data/slices.tsv")) {
        assert_eq!(verified(&report, row[0])[..3], row[1..4], "{row:?}");
    }
    assert_eq!(verified(&report, "0301")[3], "null");
    let positions = rows(include_str!("../data/endgames.tsv"));
    let answers = with_tables(
        &positions.iter().map(|row| format!("pos fen={}\nprobe\n", row[1])).collect::<String>(),
    );
    assert!(
        answers.iter().map(|answer| field(answer, "value")).eq(positions.iter().map(|row| row[2]))
    );
}

#[test]
fn a_value_comes_without_plies_even_where_a_capture_is_due() {
    let answers = with_tables("pos fen=W:WK40,K45,50:BK11\nprobe\npos fen=W:W33,47:B18,28\nprobe");
    assert_eq!(answers, ["probe value=win"; 2]);
}

#[test]
fn each_line_shows_what_the_tables_know_of_its_move() {
    let pos = "pos fen=W:WK40,K45,50:BK11";
    let lines =
        with_tables(&format!("set-param name=multi-pv value=30\n{pos}\nlevel depth=3\ngo analyze"));
    let mut values = Vec::new();
    for line in lines.iter().filter(|line| line.contains(" depth=3 ")) {
        let first = field(line, "pv").split(' ').next().unwrap();
        let reply = with_tables(&format!("{pos} moves={first}\nprobe")).remove(0);
        let score: f64 = field(line, "score").parse().unwrap();
        assert_eq!(
            (score > 80.0, score == 0.0),
            (reply.contains("=loss"), reply.contains("=draw")),
            "{line}"
        );
        values.push(score > 80.0);
    }
    assert!(values.is_sorted() && values.contains(&true) && values.contains(&false));
}

#[test]
fn the_longest_wins_are_finished_against_the_best_defence() {
    let (folder, longest) = (Folder::new(), rows(include_str!("../data/slices.tsv")));
    folder.write("o.fen", longest.iter().map(|row| format!("{}\n", row[5])).collect::<String>());
    let [compact, whole] =
        [&COMPACT, &FOUR_PIECES].map(|tables| format!("--engine 'option.tables=\"{}\"'", **tables));
    folder.succeeds(&format!(
        "match --games {} --openings o.fen --pdn a.pdn --each nodes=100000 {compact} {whole}",
        2 * longest.len()
    ));
    let results = tags(&folder.text("a.pdn"), "Result");
    assert!(results.iter().all(|result| result == "2-0"), "{results:?}");
}

#[test]
fn shards_twins_and_resumed_builds_make_the_same_files() {
    let (folder, build) = (
        Folder::new(),
        "tables build --variant english --pieces 5 --per-side 3 --distances 2 --dir",
    );
    folder.succeeds(&format!("{build} whole --threads 1"));
    let whole = files(&folder, "whole");
    assert!(
        whole.iter().any(|(name, _)| name == "english-3020.wdl")
            && whole.iter().all(|(name, _)| !name.contains("0401"))
    );

    let shards = ["1/2", "2/2", "2/2"]
        .map(|shard| Running::start(folder.command(&format!("{build} shared --shard {shard}"))));
    assert!(shards.into_iter().all(|mut shard| shard.finish() == (true, String::new())));
    assert!(files(&folder, "shared") == whole);

    std::fs::remove_file(folder.path("shared/english-2111.wdl")).unwrap();
    folder.write("shared/english-1011.wdl", "torn");
    let resumed = folder.run(&format!("{build} shared --json"));
    assert!(String::from_utf8(resumed.stdout).unwrap().contains("\"built\":4"));
    assert!(files(&folder, "shared") == whole);
}

#[test]
fn distances_can_be_added_later_and_are_never_taken_away() {
    let (folder, build) = (Folder::new(), "tables build --variant english --pieces 3 --dir t");
    let built = ["--distances 0", "", "--distances 0"]
        .map(|flag| folder.json(&format!("{build} {flag}"))["built"].as_u64().unwrap());
    assert_eq!(built, [16, 16, 0]);
}

#[test]
fn a_compact_table_of_format_version_1_still_opens() {
    let folder = Folder::new();
    folder.write("english-0101.wdl", include_bytes!("../data/formats/v1-english-0101.wdl"));
    let report = folder.json("tables verify --variant english --dir .");
    assert_eq!(verified(&report, "0101"), ["230", "654", "108", "null"]);
}
