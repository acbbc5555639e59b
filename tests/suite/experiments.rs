//! `playtest`, `pruning` and `tournament`, at small sizes.

use serde_json::Value;

use crate::support::*;

const PLAYTEST: &str = "playtest --games 6 --nodes 30,100";
const PRUNING: &str = "pruning --depth 6";
const TOURNAMENT: &str = "tournament --depth 3 --games 20 --endings 2";

fn without_times_or_seed(mut report: Value) -> Value {
    match &mut report {
        Value::Object(object) => {
            object.remove("time");
            object.remove("seed");
            object.values_mut().for_each(|value| *value = without_times_or_seed(value.take()));
        }
        Value::Array(list) => {
            list.iter_mut().for_each(|value| *value = without_times_or_seed(value.take()))
        }
        _ => {}
    }
    report
}

#[test]
fn each_experiment_repeats_exactly_and_follows_its_seed() {
    for (experiment, heading) in [
        (PLAYTEST, "At 100 nodes a move"),
        (PRUNING, "saves at depth 6"),
        (TOURNAMENT, "As in the paper: depth 3"),
    ] {
        let folder = Folder::new();
        let run = |options| without_times_or_seed(folder.json(&format!("{experiment} {options}")));
        let first = run("--seed 1 --threads 1 --svg a.svg");
        assert_eq!(first, run("--seed 1 --threads 3 --svg b.svg"), "{experiment}");
        assert_ne!(first, run("--seed 2"), "{experiment}");
        assert!(
            folder.text("a.svg") == folder.text("b.svg")
                && folder.text("a.svg").contains("<circle")
        );
        folder.fails(&format!("{experiment} --svg a.svg"), "--overwrite");
        assert!(folder.succeeds(experiment).contains(heading), "{experiment}");
    }
}

#[test]
fn playtest_takes_the_papers_rule_sets_or_any_others() {
    for (options, expected) in [
        (
            "",
            &[
                "continental",
                "continental hill=28",
                "continental hill=23,28",
                "continental promotion-rows=2",
            ][..],
        ),
        ("--hill 22,29", &["continental", "continental hill=22,29"]),
        ("--variant english", &["english"]),
        (
            "--rules normal --rules 'hill=28 promotion-rows=2'",
            &["normal", "continental hill=28 promotion-rows=2"],
        ),
    ] {
        let report =
            Folder::new().json(&format!("playtest --games 4 --nodes 30 --svg a.svg {options}"));
        let results = report["results"].as_array().unwrap();
        assert_eq!(
            results.iter().map(|result| result["rules"].as_str().unwrap()).collect::<Vec<_>>(),
            expected
        );
        for result in results {
            let has_hill = result["rules"].as_str().unwrap().contains("hill");
            assert_eq!(result["measures"]["first-player-hill"].is_object(), has_hill);
            assert!(result["measures"]["plies"]["error"].as_f64() > Some(0.0));
        }
    }
    Folder::new().fails("playtest --rules 'frysk hill=1'", "no house rules");
}

#[test]
fn pruning_counts_every_call_of_minimax() {
    let report = Folder::new().json("pruning --depth 7 --positions 1");
    // Minimax visits the root and every position after 1, 2 and 3 plies, which perft counts too.
    let perft = |depth| Folder::new().json(&format!("perft --variant english --depth {depth}"));
    let positions: f64 = (0..=3).map(|depth| perft(depth)["nodes"].as_f64().unwrap()).sum();
    assert_eq!(report["depths"][0]["minimax"]["calls"], positions);
    let last = &report["depths"][4];
    for search in ["alphabeta", "exact", "full"] {
        let left =
            last[search]["calls"].as_f64().unwrap() / last["minimax"]["calls"].as_f64().unwrap();
        assert!(
            left < 0.1 && (last[search]["pruned"].as_f64().unwrap() + left - 1.0).abs() < 1e-6,
            "{last}"
        );
    }
    // A technique whose removal changes nothing is not really being switched off.
    for technique in report["techniques"].as_array().unwrap() {
        assert_ne!(technique["calls-without"], technique["calls-with"], "{technique}");
    }
    Folder::new().fails("pruning --search exact", "chooses --search itself");
}

#[test]
fn pruning_shows_the_papers_figures_only_for_the_papers_game() {
    for (variant, has_figures) in [("english", true), ("russian", false)] {
        let report = Folder::new().json(&format!("pruning --depth 3 --variant {variant}"));
        assert_eq!(report["depths"][0]["paper"].is_object(), has_figures, "{variant}");
    }
}

#[test]
fn the_tournaments_results_add_up_and_the_net_wins() {
    let report = Folder::new().json(TOURNAMENT);
    // Four players make 6 pairings of 2 games, and five make 10 pairings of 20.
    for (part, games) in [("as-in-the-paper", 6 * 2), ("from-openings", 10 * 20)] {
        let total = |key: &str| {
            report[part]["players"]
                .as_array()
                .unwrap()
                .iter()
                .map(|player| player[key].as_u64().unwrap())
                .sum::<u64>()
        };
        assert!(
            total("wins") == total("losses") && 2 * total("wins") + total("draws") == 2 * games,
            "{part}"
        );
    }
    let players = report["from-openings"]["players"].as_array().unwrap();
    assert!(
        players[..4].iter().all(|player| player["score"].as_f64() < players[4]["score"].as_f64())
    );
}
