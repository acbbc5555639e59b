//! The shell scripts, run against this build.

use std::process::Command;

use crate::support::*;

fn run_script(name: &str, arguments: &[&str], folder: &Folder) -> String {
    let mut script = Command::new(project_file("scripts").join(name));
    script
        .args(arguments)
        .env("DAMENGINE", PROGRAM)
        .env("DAMENGINE_TABLES", "")
        .current_dir(folder.path(""));
    stdout_of_success(script.output().unwrap())
}

#[test]
fn best_move_prints_only_the_move() {
    assert_eq!(
        run_script("best-move.sh", &["W:W28,45:B23,1", "0.01"], &Folder::new()),
        "28x19x23\n"
    );
}

#[test]
fn the_referee_plays_a_game_to_its_end() {
    let text = run_script("referee.sh", &["english", "depth=2"], &Folder::new());
    assert!(text.lines().count() > 20 && !text.contains("result=none"), "{text}");
    assert_eq!(first_word(text.lines().last().unwrap()), "status");
}

#[test]
fn a_net_is_made_from_nothing() {
    let folder = Folder::new();
    run_script("make-net.sh", &["english", "my nets", "2", "10"], &folder);
    assert!(
        folder
            .succeeds("bench --depth 2 --variant english --net 'my nets/english.net'")
            .ends_with("nps\n")
    );
}

#[test]
fn shards_under_parallel_add_up_to_the_whole_match() {
    let folder = Folder::new();
    let engines =
        ["--engine", "name='a $(b)' depth=3", "--engine", "name=c depth=1", "--games", "10"];
    let merged =
        run_script("shards.sh", &[&["3", "my shards", "match"], &engines[..]].concat(), &folder);
    let whole = stdout_of_success(folder.command("match").args(engines).output().unwrap());
    assert_eq!(merged.lines().last(), whole.lines().last());
    run_script(
        "shards.sh",
        &["2", "games", "selfplay", "--games", "300", "--nodes", "20"],
        &folder,
    );
    assert_eq!(folder.json("train games --epochs 1 --out a.net")["games"], 300);
}
