//! `selfplay` and `train`, and the files that they leave.

use crate::support::*;

const SELFPLAY: &str = "selfplay --variant english --eval basic --nodes 60";

fn contents(folder: &Folder, name: &str) -> Vec<Vec<u8>> {
    let mut files: Vec<_> =
        folder.path(name).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files.iter().map(|file| std::fs::read(file).unwrap()).collect()
}

#[test]
fn threads_shards_and_resuming_all_give_the_same_games() {
    let folder = Folder::new();
    folder.succeeds(&format!("{SELFPLAY} --games 450 --threads 1 --out whole"));
    for shard in ["2/2", "1/2"] {
        folder
            .succeeds(&format!("{SELFPLAY} --games 450 --threads 3 --shard {shard} --out shards"));
    }
    folder.succeeds(&format!("{SELFPLAY} --games 250 --out resumed"));
    assert_eq!(folder.json(&format!("{SELFPLAY} --games 450 --out resumed"))["resumed"], 250);
    assert!(contents(&folder, "whole") == contents(&folder, "shards"));
    assert!(contents(&folder, "whole") == contents(&folder, "resumed"));
}

#[test]
fn some_wins_are_played_to_their_end() {
    let folder = Folder::new();
    folder.succeeds("selfplay --variant english --nodes 300 --games 200 --out games");
    let files = damengine::train::games_files(&[folder.path("games")]).unwrap();
    let games = damengine::train::read_games(&files[0]).unwrap();
    // The net needs won endings to learn from. But playing out every game would waste most of the
    // time, so only one game in eight is exempt from adjudication.
    let ends: Vec<_> = games.iter().filter_map(|game| game.outcome()).collect();
    assert!(ends.iter().any(|end| end.winner.is_some()), "no win was played out");
    assert!(ends.len() < games.len() / 2, "{} games were played out", ends.len());
}

#[test]
fn killed_runs_resume_to_the_same_net() {
    let folder = Folder::new();
    let selfplay = format!("{SELFPLAY} --games 1000 --out games");
    let killed = Running::start(folder.command(&selfplay));
    wait_until(|| folder.path("games/english-0-000000.games").exists());
    drop(killed);
    let tally = folder.json(&selfplay);
    assert!(tally["games"] == 1000 && tally["resumed"].as_u64() >= Some(200));

    let train = "train games --epochs 12 --batch 512";
    let mut killed = Dialogue::start(folder.command(&format!("{train} --out resumed.net")));
    killed.until("epoch");
    drop(killed);
    folder.fails(&format!("{train} --seed 1 --out resumed.net"), "belongs to another run");
    let resumed = folder.json(&format!("{train} --out resumed.net"));
    assert!(resumed["epochs"][0]["epoch"].as_u64() > Some(1));
    let whole = folder.json(&format!("{train} --threads 1 --out whole.net"));
    assert!(folder.bytes("resumed.net") == folder.bytes("whole.net"));
    assert!(whole["epochs"][11]["error"].as_f64() < whole["epochs"][0]["error"].as_f64());
    assert!(!folder.path("resumed.net.checkpoint").exists());
}

#[test]
fn branches_add_positions_that_depend_only_on_the_seed() {
    let folder = Folder::new();
    folder.succeeds(&format!("{SELFPLAY} --games 210 --out games"));
    folder.fails("train games --branches 6 --out a.net", "--from");
    // The net of a related game may label them.
    std::fs::copy(project_file("nets/italian.net"), folder.path("start.net")).unwrap();
    let positions = |more: &str| {
        let fit = folder.json(&format!("train games --from start.net --epochs 1 {more}"));
        fit["positions"].as_u64().unwrap()
    };
    let added = positions("--branches 6 --threads 1 --out one.net") - positions("--out plain.net");
    assert!((3 * 210..=6 * 210).contains(&added), "{added}");
    positions("--branches 6 --threads 3 --out three.net");
    assert!(folder.bytes("one.net") == folder.bytes("three.net"));
}

#[test]
fn nothing_is_mixed_or_overwritten_unasked() {
    let folder = Folder::new();
    folder.succeeds(&format!("{SELFPLAY} --games 5 --out games"));
    folder.fails(
        "selfplay --variant english --games 5 --out games",
        "was played with nodes=60 eval=basic",
    );
    folder.fails("train games --variant normal --out a.net", "holds english games");
    folder.fails("train . --out a.net", "holds no .games files");
    folder.fails("train games --out missing/a.net", "cannot write missing/a.net");
    folder.fails("train games --out a.net --hindsight 2", "--hindsight");
    folder.write("a.net", "precious");
    folder.fails("train games --out a.net", "--overwrite");
    folder
        .write("games/english-0-000000.games", &folder.bytes("games/english-0-000000.games")[..99]);
    folder.fails(
        "train games --out a.net --overwrite",
        "english-0-000000.games: the games file is damaged",
    );
    assert_eq!(folder.text("a.net"), "precious");
}

/// The stored files never change, so any other score, count or time means that one is misread.
#[test]
fn files_of_every_format_version_still_open() {
    let folder = Folder::new();
    for name in ["v1.net", "v1.games", "v1-match.pdn"] {
        std::fs::copy(project_file("tests/data/formats").join(name), folder.path(name)).unwrap();
    }
    let mut engine = Dialogue::start(folder.command("--variant english --net v1.net"));
    engine.send("pos fen=W:W18,21,K30:B1,K2,9,12\neval");
    assert_eq!(engine.finish(), ["eval score=-1.05"]);
    let trained = folder.json("train v1.games --from v1.net --epochs 1 --out new.net");
    assert_eq!((trained["games"].as_u64(), trained["positions"].as_u64()), (Some(3), Some(258)));
    let resumed = folder.json(
        "match --games 2 --pdn v1-match.pdn --engine 'name=a depth=4' --engine 'name=b depth=1' --variant english",
    );
    assert!(resumed["players"][0]["wins"] == 2 && resumed["players"][0]["time"] == 0.150489);
}

#[test]
fn games_that_outgrow_the_memory_teach_as_much() {
    let folder = Folder::new();
    folder.succeeds(&format!("{SELFPLAY} --games 2000 --out games"));
    let fit = |more: &str| folder.json(&format!("train games --epochs 3 --batch 512 {more}"));
    let (kept, streamed) = (fit("--out kept.net"), fit("--memory 1 --out streamed.net"));
    assert_eq!(kept["positions"], streamed["positions"]);
    // At 37 bytes each, the positions must exceed 1 MB for the second run to stream them.
    assert!(37 * kept["positions"].as_u64().unwrap() > 1 << 20);
    // The error on the games that were learnt also shows what a net has memorised, so judge both on
    // others. At this rate, training only measures.
    folder.succeeds(&format!("{SELFPLAY} --games 400 --seed 77 --out fresh"));
    let [kept, streamed] = ["kept", "streamed"].map(|net| {
        let measure =
            format!("train fresh --from {net}.net --epochs 1 --rate 1e-9 --out {net}.same");
        folder.json(&measure)["epochs"][0]["error"].as_f64().unwrap()
    });
    assert!(kept != streamed && (streamed / kept - 1.0).abs() < 0.05, "{kept} {streamed}");
    fit("--memory 1 --threads 1 --out again.net");
    assert!(folder.bytes("again.net") == folder.bytes("streamed.net"));
}
