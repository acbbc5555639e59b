//! Nothing of the user's is lost or counted twice.

use std::fs::File;
use std::io::Write;

use serde_json::Value;

use crate::support::*;

const GAME: &str = "[GameType \"20\"]\n[Result \"1-0\"]\n1. 32-28 18-23 1-0\n";
const ENGINES: &str = "--each 'depth=1 option.tt-size=10' --engine name=a --engine name=b";

fn rewrite(folder: &Folder, arguments: &str, out: &str) {
    let output = folder.run(&format!("pdn rewrite {arguments}"));
    assert!(output.status.success(), "{output:?}");
    folder.write(out, output.stdout);
}

#[test]
fn the_scores_of_another_annotator_outlive_every_analysis() {
    let folder = Folder::new();
    let theirs = ["{+0.12}", "{+0.15}", "{-0.30}", "{-0.31}"];
    let moves = "1. 32-28 {+0.12} 18-23 {+0.15} 2. 33-29 {-0.30} 23x32 {-0.31} *";
    for annotator in ["", "Scan 3.1", "damengine 0.1.0; Scan 3.1"] {
        folder.write("0", format!("[GameType \"20\"] [Annotator \"{annotator}\"]\n{moves}"));
        for round in 0..3 {
            folder.succeeds(&format!("analyze {round} --depth 2 --overwrite --pdn {}", round + 1));
            let text = folder.text(&(round + 1).to_string());
            assert!(theirs.iter().all(|score| text.contains(score)), "{text}");
            assert_eq!(text.matches('{').count(), 8, "{text}");
        }
    }

    // Their scores may be the very ones that we find.
    folder.write("a", GAME);
    folder.succeeds("analyze a --depth 2 --pdn b");
    folder.write("c", folder.text("b").replace("damengine", "other"));
    folder.succeeds("analyze c --depth 2 --pdn d");
    folder.succeeds("analyze d --depth 3 --pdn e");
    assert_eq!(folder.text("e").matches('{').count(), 4);
}

#[test]
fn no_command_prints_into_the_file_that_it_reads() {
    let folder = Folder::new();
    folder.write("f", GAME);
    for arguments in
        ["pdn rewrite f", "pdn rewrite -", "pdn check f", "analyze f --pdn -", "puzzles f"]
    {
        let mut command = folder.command(arguments);
        command.stdin(File::open(folder.path("f")).unwrap());
        command.stdout(File::options().append(true).open(folder.path("f")).unwrap());
        let output = command.output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && error.contains("both the input and"), "{error}");
        assert_eq!(folder.text("f"), GAME, "{arguments}");
    }
}

#[test]
fn a_run_that_cannot_start_leaves_the_file_that_it_may_overwrite() {
    let folder = Folder::new();
    folder.write("old.pdn", GAME);
    folder.write("a.pdn", GAME);
    let net = project_file("nets/english.net");
    for (arguments, cause) in [
        ("match --engine depth=1 --engine cmd=./missing".into(), "missing"),
        (format!("match {ENGINES} --engine cmd=./missing"), "missing"),
        (format!("match {ENGINES} --engine option.book-file=missing"), "refused a setting"),
        (format!("match {ENGINES} --engine 'name=dead cmd=\"{PROGRAM}\" arg=nonsense'"), "dead"),
        (format!("analyze a.pdn --net '{}' --variant normal", net.display()), "is for english"),
    ] {
        folder.fails(&format!("{arguments} --pdn old.pdn --overwrite"), cause);
        assert_eq!(folder.text("old.pdn"), GAME, "{arguments}");
    }
    folder
        .succeeds(&format!("match {ENGINES} --engine name=c --games 2 --pdn old.pdn --overwrite"));
    assert_eq!(folder.succeeds("pdn check old.pdn"), "old.pdn: 6 games, 0 bad\n");
    folder.succeeds("puzzles a.pdn --nodes 100 --pdn old.pdn --overwrite");
    assert_eq!(folder.text("old.pdn"), "");
}

#[test]
fn a_dash_is_the_standard_output_and_never_a_file() {
    let folder = Folder::new();
    folder.write("a.pdn", GAME);
    for (arguments, start, end) in [
        ("analyze a.pdn --depth 1 --pdn -".into(), "[GameType", "*"),
        ("analyze a.pdn --depth 1 --csv -".into(), "\u{feff}file,game", "\""),
        ("analyze a.pdn --depth 1 --html -".into(), "<!", "</script>"),
        ("puzzles a.pdn --nodes 100 --pdn -".into(), "", ""),
        (format!("match {ENGINES} --games 2 --pdn -"), "[Event", "*"),
        ("pruning --depth 3 --svg -".into(), "<svg", "</svg>"),
    ] {
        let output = folder.run(&arguments);
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success() && !output.stderr.is_empty(), "{arguments}");
        assert!(text.starts_with(start) && text.trim_end().ends_with(end), "{arguments}: {text}");
    }
    folder.fails("analyze a.pdn --pdn - --csv -", "only one output");
    for command in ["book import a.pdn", "book build", "book merge a", "train games", "selfplay"] {
        folder.fails(&format!("{command} --out -"), "name a file");
    }
    assert!(!folder.path("-").exists());
}

#[cfg(unix)]
#[test]
fn saving_keeps_a_link_and_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    for command in ["book import a.pdn --out", "pruning --depth 3 --overwrite --svg"] {
        let folder = Folder::new();
        folder.write("a.pdn", GAME);
        std::fs::create_dir(folder.path("real")).unwrap();
        symlink("real/file", folder.path("link")).unwrap();
        folder.succeeds(&format!("{command} link"));
        let file = folder.path("real/file");
        std::fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
        folder.succeeds(&format!("{command} link"));
        assert!(folder.path("link").is_symlink());
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
        assert_eq!(folder.path("real").read_dir().unwrap().count(), 1);
    }
}

/// The limit on the size of files kills the program in the middle of its write.
#[cfg(target_os = "linux")]
#[test]
fn a_kill_during_a_save_leaves_the_old_file_and_no_other() {
    let folder = Folder::new();
    folder.write("a.svg", "old");
    let script = "ulimit -c 0; ulimit -f 1; exec \"$0\" pruning --depth 3 --overwrite --svg a.svg";
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", script, PROGRAM]).current_dir(folder.path("")).output().unwrap();
    assert!(!output.status.success());
    assert_eq!(folder.text("a.svg"), "old");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn imports_into_one_book_at_the_same_time_all_count() {
    let folder = Folder::new();
    let mut imports = [0; 3].map(|_| Running::start(folder.command("book import - --out book")));
    wait_until(|| folder.path("book.lock").exists());
    for (round, import) in imports.iter_mut().enumerate() {
        let game = format!("[Round \"{round}\"]\n{GAME}");
        import.0.stdin.take().unwrap().write_all(game.as_bytes()).unwrap();
    }
    imports.iter_mut().for_each(|import| assert_eq!(import.finish(), (true, String::new())));
    assert_eq!(folder.json("book show --book-file book")["moves"][0]["games"], 3);
}

#[test]
fn a_book_knows_a_game_however_it_is_written() {
    for game in [
        GAME,
        "[GameType \"20\"] [White \"A\tB\"] [Result \"?\"] 1. 32-28",
        "[GameType \"20\"] [Result \"0-2\"] 1. 32-28 2-0",
        "[GameType \"20\"] [FEN \"W:W31-50:B1-20:H0:F1\"] 1. 32-28 ½-½",
        "[GameType \"25\"] [FEN \"W:B1-3:W21-23.\"] 1. 22-18 2-0",
        "[GameType \"23,W,8,8,A0,0\"] [FEN \"W:Wc3,g1:Bd4,h8\"] 1. c3xe5 1-0",
    ] {
        let folder = Folder::new();
        folder.write("a", game);
        rewrite(&folder, "a", "b");
        rewrite(&folder, "a --notation numeric", "c");
        folder.succeeds("analyze a --depth 1 --pdn d");
        assert_eq!(folder.json("book import a b --out book")["games"], 1, "{game}");
        assert_eq!(folder.json("book import c d --out book")["games"], 1, "{game}");
    }
}

#[test]
fn a_book_of_the_first_release_keeps_its_counts_and_knows_its_games() {
    let folder = Folder::new();
    for (name, sample) in [("a", "v1-imported.pdn"), ("book", "v1-imported.book")] {
        folder.write(name, std::fs::read(project_file("tests/data/formats").join(sample)).unwrap());
    }
    rewrite(&folder, "a", "b");
    folder.write("c", folder.text("b") + &GAME.replace("32-28", "33-28"));
    let counts = |file| {
        let report = folder.json(&format!("book import {file} --out book"));
        ["added", "known", "games"].map(|key| report[key].as_u64().unwrap())
    };
    assert_eq!(["a", "b", "c", "c"].map(counts), [[0, 3, 3], [0, 3, 3], [1, 3, 4], [0, 4, 4]]);
    let first = &folder.json("book show --book-file book")["moves"][0];
    assert!(first["move"] == "32-28" && first["games"] == 2 && first["wins"] == 1, "{first}");
}

#[test]
fn a_game_with_a_position_set_up_on_its_way_counts_from_its_start() {
    let folder = Folder::new();
    folder.write("a", "[GameType \"20\"] 1. 32-28 /FEN \"W:W31:B1\"/ 1. 31-26 2-0");
    folder.succeeds("book import a --out book");
    assert_eq!(folder.json("book show --book-file book")["moves"][0]["move"], "32-28");
}

#[test]
fn every_rating_of_a_tournament_plays_and_other_commands_take_one() {
    let (folder, ratings) = (Folder::new(), "--rating king=4 --rating king=9");
    let report = folder.succeeds(&format!("tournament --depth 1 --games 2 --endings 0 {ratings}"));
    assert!(report.contains("custom - custom-2"), "{report}");
    folder.fails(&format!("pruning --eval custom {ratings}"), "--rating");
}

#[test]
fn a_match_does_not_repeat_its_openings_unasked() {
    let folder = Folder::new();
    folder.write("o.fen", "W:W46:B5\nW:W47:B4\n");
    for sprt in ["", "--sprt 'elo0=0 elo1=5'"] {
        let report = folder.json(&format!("match {ENGINES} --openings o.fen {sprt}"));
        let games = ["wins", "draws", "losses"].map(|key| &report["players"][0][key]);
        assert_eq!(games.into_iter().filter_map(Value::as_u64).sum::<u64>(), 4);
    }
}

#[test]
fn a_match_is_not_resumed_with_another_net_under_the_same_name() {
    let folder = Folder::new();
    let put = |net: &str| folder.write("new.net", std::fs::read(project_file(net)).unwrap());
    let run = |games| {
        format!(
            "match --each depth=1 --engine 'name=new option.net=new.net' --engine name=old --pdn a.pdn --games {games}"
        )
    };
    put("nets/normal.net");
    folder.succeeds(&run(2));
    folder.succeeds(&run(4));
    put("nets/killer.net");
    folder.fails(&run(4), "the program, net or book of new has changed");
    assert_eq!(folder.succeeds("pdn check a.pdn"), "a.pdn: 4 games, 0 bad\n");
}
