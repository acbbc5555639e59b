//! Every command, in every game.

use damengine::Variant;
use serde_json::Value;

use crate::referee::tags;
use crate::support::*;

fn checked(folder: &Folder, file: &str) -> Vec<Value> {
    let printed = folder.succeeds(&format!("pdn check --json {file}"));
    printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_net_beats_material_and_the_games_read_back() {
    for variant in Variant::ALL.iter().map(Variant::to_string) {
        let folder = Folder::new();
        let engines = "--engine 'name=net nodes=2000' --engine 'option.eval=basic nodes=200'";
        let result =
            folder.json(&format!("match --variant {variant} --games 12 --pdn a.pdn {engines}"));
        let net = &result["players"][0];
        assert!(net["name"] == "net" && net["score"].as_f64() > Some(0.7), "{variant} {result}");
        let text = folder.text("a.pdn");
        assert!(tags(&text, "Termination").iter().all(|reason| !reason.contains("forfeit")));
        let games = checked(&folder, "a.pdn");
        assert!(games.iter().all(|game| game["variant"] == variant && game["guessed"] == false));

        // No move tells these from `normal`, or from `russian` with its free choice.
        if !["killer", "bt", "losing", "poddavki", "brazilian"].contains(&variant.as_str()) {
            let moves: Vec<_> = text.lines().filter(|line| !line.starts_with('[')).collect();
            folder.write("bare.pdn", moves.join("\n"));
            assert_eq!(checked(&folder, "bare.pdn")[0]["variant"], variant);
        }
    }
}

#[test]
fn each_game_is_written_in_its_own_way() {
    for (variant, moves, written) in [
        ("russian", "22-18 9-14 18x9", "[GameType \"25\"]\n\n1. c3-d4 b6-c5 2. d4xb6 *"),
        ("italian", "b3-a4", "[GameType \"22\"]\n\n1. 21-17 *"),
        ("spanish", "b3-a4", "[GameType \"24\"]\n\n1. 12-16 *"),
        ("pool", "c3-d4", "[GameType \"23\"]\n\n1. 11-15 *"),
        ("portuguese", "b3-a4", "[GameType \"24\"]\n\n1. 12-16 *"),
        ("turkish", "41-33", "[GameType \"30\"]\n\n1. a3-a4 *"),
        ("canadian", "c5-d6 30-36", "[GameType \"27\"]\n\n1. 44-38 30-36 *"),
        ("thai", "b2-c3", "[GameType \"31\"]\n\n1. 25-22 *"),
        ("spantsiretti", "27-22 j6-i5", "[GameType \"41\"]\n\n1. c3-d4 j6-i5 *"),
        ("poddavki", "22-18", "[Variant \"poddavki\"]\n\n1. c3-d4 *"),
        ("killer", "32-28", "[Variant \"killer\"]\n\n1. 32-28 *"),
        ("antidraughts", "32-28", "[GameType \"98\"]\n[Variant \"losing\"]\n\n1. 32-28 *"),
    ] {
        let folder = Folder::new();
        folder.write("a.pdn", moves);
        let rewritten = folder.succeeds(&format!("pdn rewrite a.pdn --variant {variant}"));
        assert_eq!(rewritten.trim_end(), written);
    }
}

#[test]
fn benchmarks_and_experiments_run() {
    for variant in Variant::ALL {
        let run = |command| Folder::new().json(&format!("{command} --variant {variant}"));
        assert!(run("bench --depth 4")["nodes"].as_u64() > Some(100), "{variant}");
        let playtest = run("playtest --games 4 --nodes 100");
        assert!(playtest.to_string().contains(&format!("\"{variant}\"")), "{playtest}");
    }
}

#[test]
fn tables_are_built_and_verified() {
    for variant in Variant::ALL {
        let (folder, options) = (Folder::new(), format!("--variant {variant} --dir t"));
        let built = folder.run(&format!("tables build --pieces 3 {options}"));
        let complaint = String::from_utf8(built.stderr).unwrap();
        // Up to three pieces there are 16 combinations of men and kings. `bt` needs only the three
        // without a king, and `turkish` none of the four with one piece each.
        let tables = match *variant {
            Variant::BREAKTHROUGH => 3,
            Variant::TURKISH => 12,
            _ => 16,
        };
        assert!(built.status.success() && !complaint.contains("refused"), "{complaint}");
        let report = folder.json(&format!("tables verify {options}"));
        assert_eq!(report["tables"].as_array().unwrap().len(), tables, "{variant}");
    }
}

#[test]
fn tables_and_the_search_agree_where_the_goal_is_another() {
    for (variant, fen, probe, score) in [
        ("losing", "W:W33:B22", "value=win plies=2", "99.98"),
        ("losing", "W:W28:B23", "value=loss plies=1", "-99.99"),
        ("bt", "W:W11:B35", "value=win plies=3", "99.97"),
        ("bt", "W:W16:B40", "value=loss plies=4", "-99.96"),
    ] {
        let folder = Folder::new();
        folder.succeeds(&format!("tables build --variant {variant} --pieces 2 --dir t"));
        let mut engine =
            Dialogue::start(folder.command(&format!("--variant {variant} --tables t")));
        engine.send(format!("pos fen={fen}\nprobe\nlevel depth=12\ngo analyze"));
        engine.send("set-param name=table-pieces value=0\ngo analyze");
        let lines = engine.finish();
        assert_eq!(lines[0], format!("probe {probe}"));
        let scores: Vec<_> = final_infos(&lines).iter().map(|info| field(info, "score")).collect();
        assert_eq!(scores, [score; 2], "{variant} {fen}");
    }
}
