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
    let unrefined = folder.bytes("my nets/english.net");
    run_script("make-net.sh", &["--rounds=1", "english", "my nets", "2", "10"], &folder);
    assert!(folder.bytes("my nets/english.net") == folder.bytes("my nets/english-2-round-1.net"));
    assert!(folder.bytes("my nets/english-2.net") == unrefined);
    assert!(
        folder
            .succeeds("bench --depth 2 --variant english --net 'my nets/english.net'")
            .ends_with("nps\n")
    );
}

#[test]
fn polishing_starts_from_the_last_generation() {
    let folder = Folder::new();
    // Fewer games give too few steps to move a rounded weight.
    run_script("make-net.sh", &["--polish=2", "english", "nets", "1", "600"], &folder);
    let polished = folder.bytes("nets/english-1-polished-1.net");
    assert!(polished != folder.bytes("nets/english-1.net"));
    assert!(polished != folder.bytes("nets/english.net"));
    assert!(folder.bytes("nets/english.net") == folder.bytes("nets/english-1-polished-2.net"));
    run_script(
        "make-net.sh",
        &["--relative=nets/english-1.net", "english", "nets", "1", "600"],
        &folder,
    );
    assert!(polished == folder.bytes("nets/english-1-adopted.net"));
}

#[test]
fn the_steps_follow_in_the_order_given() {
    let folder = Folder::new();
    let relative = format!("--relative={}", project_file("nets/italian.net").display());
    let arguments = ["--long-polish", &relative, "--branched=1", "english", "nets", "1", "10"];
    run_script("make-net.sh", &arguments, &folder);
    assert!(
        folder.bytes("nets/english.net")
            == folder.bytes("nets/english-1-long-adopted-branched-1.net")
    );
    // The long polish plays six times the 10 games of a generation.
    assert_eq!(
        folder.json("train nets/english-1-long-games --epochs 1 --out a.net")["games"],
        6 * 10
    );
}

#[test]
fn a_relative_lends_its_knowledge_to_a_new_net() {
    let folder = Folder::new();
    let relative = format!("--relative={}", project_file("nets/italian.net").display());
    run_script("make-net.sh", &[&relative, "english", "nets", "1", "10"], &folder);
    let result = folder.json(
        "match --variant english --games 20 --each nodes=500 \
         --engine 'name=adopted option.net=nets/english.net' \
         --engine 'name=own option.net=nets/english-1.net'",
    );
    let adopted = result["players"].as_array().unwrap().iter().find(|it| it["name"] == "adopted");
    // Ten games teach a net almost nothing, so the adopted net has to be stronger beyond doubt: its
    // 95% interval lies above zero, or its score is too near 100% to have an interval.
    let figure = |key: &str| adopted.unwrap()[key].as_f64();
    let lowest_elo = figure("elo").zip(figure("elo-error")).map(|(elo, error)| elo - error);
    assert!(lowest_elo.map_or(figure("score") > Some(0.8), |elo| elo > 0.0), "{result}");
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

/// This build has no tuned parameters, so `seed` stands in for one.
#[test]
fn tuning_plays_matches_and_resumes() {
    let folder = Folder::new();
    folder.write("tuning.rs", "seed = 5000, step 100;\n");
    for (games, state) in [("--games=16", "[2,"), ("--games=24", "[3,")] {
        let arguments = [PROGRAM, "state.json", games, "--source=tuning.rs", "--each=nodes=50"];
        run_script("tune.py", &arguments, &folder);
        assert!(folder.text("state.json").starts_with(state));
    }
}

#[test]
fn tuning_moves_a_number_towards_the_winner() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    let higher_wins = r#"#!/usr/bin/env bash
[[ $* =~ option.margin=([0-9]+).*option.margin=([0-9]+) ]]
won=$((BASH_REMATCH[1] > BASH_REMATCH[2]))
echo '{"players": [{"name": "1", "wins": '$won', "losses": '$((1 - won))'}]}'"#;
    folder.write("referee", higher_wins);
    std::fs::set_permissions(folder.path("referee"), PermissionsExt::from_mode(0o755)).unwrap();
    let unmoved = "depth = 3, step 0;\ntime_usual = 65, step 15;\n";
    folder.write("tuning.rs", format!("{unmoved}margin = 500, step 100;\n"));
    let arguments = ["referee", "state.json", "--games=32", "--rate=1", "--source=tuning.rs"];
    run_script("tune.py", &arguments, &folder);
    // Four rounds, at 1, 0.8, 0.6 and 0.4 of the rate.
    assert_eq!(folder.text("tuning.rs"), format!("{unmoved}margin = 780, step 100;\n"));

    let by_family = |margin| {
        format!(
            "shared = 7, step 1;\nby_family {{\nmargin = 100, step 100, {margin}, Losing 9;\n}}"
        )
    };
    for (state, variant) in [("1.json", "--variant=english"), ("2.json", "--variant=italian")] {
        folder.write("tuning.rs", by_family("English 500"));
        run_script("tune.py", &[&["referee", state, variant], &arguments[2..]].concat(), &folder);
        assert_eq!(folder.text("tuning.rs"), by_family("English 780"), "{variant}");
    }
}
