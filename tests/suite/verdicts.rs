//! What a person is told about a position, with nothing set up.

use damengine::tablebase::Tablebase;
use damengine::{Color, Game, Limits, Options, Searcher, Variant};
use serde_json::json;

use crate::problems::{objects, winner};
use crate::support::*;

/// Three kings do not catch one that holds the long diagonal.
const LONE_KING: &str = "W:WK4,K16,K49:BK46";

#[test]
fn the_best_known_draw_is_proven_and_needs_no_home() {
    let folder = Folder::new();
    folder.write("list", LONE_KING);
    let mut solve = folder.command("solve list --nodes 3000");
    solve
        .env_remove("DAMENGINE_TABLES")
        .env_remove("XDG_DATA_HOME")
        .env_remove("XDG_CACHE_HOME")
        .env("HOME", folder.path("list"));
    assert!(stdout_of_success(solve.output().unwrap()).contains("A draw, proven."));

    let analysis = folder.json(&format!("analyze --fen {LONE_KING} --depth 4"));
    let best = &analysis["lines"][0];
    assert_eq!((&best["wdl"], &best["proven"]), (&json!([0, 1000, 0]), &json!(true)));

    let lines = script(format!(
        "set-param name=wdl value=true\ninit\npos fen={LONE_KING}\ngo think move-time=0.01"
    ));
    let shown = ["score", "wdl", "proven"].map(|key| field(final_infos(&lines)[0], key));
    assert_eq!(shown, ["0.00", "0 1000 0", "1"]);

    let mut play = Dialogue::start(command(&format!("play --fen {LONE_KING} --color white")));
    play.send("eval");
    assert!(play.finish().iter().any(|line| line.contains("Proven draw.")));
}

#[cfg(target_os = "linux")]
#[test]
fn a_damaged_or_foreign_cache_is_made_again() {
    let folder = Folder::new();
    let probe = |variant: &str| {
        let mut engine = folder.command(&format!("--variant {variant}"));
        engine.env("XDG_CACHE_HOME", folder.path("cache"));
        let mut engine = Dialogue::start(engine);
        engine.send("pos fen=W:WK29,K30,K31:BK1\nprobe");
        engine.finish()
    };
    assert_eq!([probe("english"), probe("pool")].map(|lines| lines.len()), [1; 2]);
    let name = "cache/damengine/english.tables";
    let sound = folder.bytes(name);
    for bad in [&sound[1..], &sound[..5000], &folder.bytes("cache/damengine/pool.tables"), &sound] {
        folder.write(name, bad);
        assert!(probe("english") == ["probe value=win"] && folder.bytes(name) == sound);
    }
}

#[test]
fn a_search_is_the_same_whenever_the_tables_were_solved() {
    let search = |first: &str| {
        let position = "pos fen=W:W21,22,26,27,30:B1,5,6,11,12";
        let lines = script(format!(
            "set-param name=variant value=english\n{first}{position}\ngo think nodes=300000"
        ));
        ["table-hits", "score", "pv"].map(|key| field(final_infos(&lines)[0], key).to_owned())
    };
    let cold = search("");
    assert!(cold[0] != "0" && cold == search("init\n"));
}

#[test]
fn a_win_that_comes_too_late_for_a_move_count_is_a_draw() {
    let folder = Folder::new();
    folder.write("list", "B:WK9,K49:BK37\nW:WK9,K20:BK15\nW:WK36,K38:BK24,K7");
    folder.write("a.pdn", "[GameType \"40\"] [FEN \"W:WK9,K29:BK37,39\"] 1. 29x49 37-46 *");
    let build = "tables build --variant frisian --pieces 4 --distances 2 --dir compact";
    assert!(folder.run(build).status.success());
    for tables in ["", "--tables compact"] {
        let solve = format!("solve list --variant frisian --nodes 100000 --json {tables}");
        let solved = objects(&folder.succeeds(&solve));
        assert!(solved.len() == 3 && solved.iter().all(|row| row["verdict"] == "draw"));
        let analyze =
            format!("analyze --variant frisian --fen W:WK36,K38:BK24,K7 --nodes 100000 {tables}");
        assert_eq!(folder.json(&analyze)["lines"][0]["score"], 0.0);
        let review = folder.json(&format!("analyze a.pdn --nodes 20000 {tables}"));
        assert_eq!(review["games"][0]["moves"][0]["wdl"], json!([0, 1000, 0]));
    }
}

/// Black's man is blocked, so Black has no move once its king has to rest.
#[test]
fn frisian_tables_know_how_often_a_king_has_moved() {
    let probe = |position: &str| {
        script(format!("set-param name=variant value=frisian\npos {position}\nprobe")).concat()
    };
    let moves = "1-6 46-41 6-1 41-46 1-6 46-41";
    assert_eq!(probe(&format!("fen=B:WK46,50:BK1,45 moves=\"{moves}\"")), "probe value=loss");
    assert_ne!(probe("fen=B:WK41,50:BK6,45"), "probe value=loss");
    assert_ne!(probe("fen=W:W33,38:B13,18"), "probe value=unknown");
}

#[test]
fn a_win_by_a_compact_table_is_not_called_a_proof() {
    let (folder, fen) = (Folder::new(), "B:WK30,K31,K32:BK4");
    folder.write("list", fen);
    let solve = "solve list --variant english --depth 4";
    let solved = folder.json(solve);
    assert!(solved["verdict"] == "loss" && solved["proven"] == false, "{solved}");
    assert_eq!(winner(Variant::ENGLISH, &solved), Some(Color::White));
    let analyze = format!("analyze --variant english --fen {fen} --depth 4");
    for text in [folder.succeeds(solve), folder.succeeds(&analyze)] {
        assert!(text.contains("White should win") && !text.contains("wins"), "{text}");
    }
    assert_ne!(folder.json(&analyze)["lines"][0]["wdl"][0], 1000);
}

#[test]
fn a_lead_that_leads_nowhere_is_a_draw() {
    let folder = Folder::new();
    folder.succeeds("tables build --variant english --pieces 5 --per-side 3 --dir tables");
    assert!(folder.path("tables/english-0302.wdl").exists(), "5 pieces are compact by default");
    assert!(folder.path("tables/english-0202.table").exists());
    // In each, the net sees a lead of a man or more.
    folder.write("list", "B:W20,21,29:BK12,K31\nW:W9,K11,K19:BK1,K13\nB:WK10,K18:B3,4,K9\n");
    for tables in ["", "--tables tables"] {
        let solve = format!("solve list --variant english --nodes 30000 --json {tables}");
        let solved = objects(&folder.succeeds(&solve));
        assert!(solved.len() == 3 && solved.iter().all(|row| row["verdict"] == "draw"));
    }
}

#[test]
fn slow_wins_are_finished_with_few_nodes_before_a_count_runs_out() {
    for (variant, fen, side) in [
        (Variant::RUSSIAN, "B:W20,K5:B12,K3,K14", Color::Black),
        (Variant::ENGLISH, "W:WK29,K30,K31:BK1,K5", Color::White),
    ] {
        let mut game = Game::from_fen(variant, fen).unwrap();
        let mut options = Options::default();
        (options.tablebase, options.tt_size) = (Tablebase::built_in_for(&game).unwrap(), 18);
        let mut players = [(); 2].map(|()| Searcher::new(options.clone()).unwrap());
        while game.outcome().is_none() {
            let is_attacker = game.turn() == side;
            let limits = Limits::new().nodes(if is_attacker { 2000 } else { 100_000 });
            let answer = players[usize::from(is_attacker)].search(&game, limits).unwrap();
            game.play(answer.best.unwrap()).unwrap();
        }
        assert_eq!(game.outcome().unwrap().winner, Some(side), "{fen}");
    }
}

#[test]
fn the_loser_has_a_marked_move_though_the_search_sees_the_loss_late() {
    let game = project_file("tests/data/pdn/late-loss.pdn");
    let review = Folder::new().json(&format!("analyze '{}'", game.display()));
    let moves = review["games"][0]["moves"].as_array().unwrap();
    let faults = Vec::from_iter(moves.iter().filter(|row| !row["fault"].is_null()));
    assert!(faults.iter().any(|row| row["side"] == "white"));
    for row in faults {
        let gain = row["fault"]["score"].as_f64().unwrap() - row["score"].as_f64().unwrap();
        assert!(if row["side"] == "white" { gain } else { -gain } > 0.04, "{row}");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_analysis_gives_its_best_lines_so_far() {
    use std::io::{BufRead, BufReader, read_to_string};

    for (flag, heading) in [("", "Score  Depth  Line"), ("--json", "\"lines\":[{\"score\"")] {
        let mut analysis =
            Running::start(command(&format!("analyze --moves 32-28 --depth 99 {flag}")));
        let mut news = BufReader::new(analysis.0.stderr.take().unwrap()).lines();
        assert!(news.next().unwrap().unwrap().starts_with("depth "));
        let id = analysis.0.id().to_string();
        assert!(std::process::Command::new("kill").args(["-INT", &id]).status().unwrap().success());
        let out = read_to_string(analysis.0.stdout.take().unwrap()).unwrap();
        assert!(analysis.0.wait().unwrap().success() && out.contains(heading), "{out}");
    }
}
