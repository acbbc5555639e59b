//! House rules and custom ratings, in every command.

use damengine::{Game, Variant};

use crate::referee::tags;
use crate::support::*;

const HILL: &str = "set-param name=variant value=continental\nset-param name=hill value=23,28";

#[test]
fn a_fen_names_the_piece_that_has_moved_in_a_hill_turn() {
    let lines = script(format!(
        "{HILL}\npos fen=W:W28,46:B5 moves=28-22\nstatus\npos fen=W:W22,46:B5:S22\nmoves"
    ));
    assert_eq!([field(&lines[0], "fen"), field(&lines[1], "list")], ["W:W22,46:B5:S22", "46-41"]);
    for (fen, cause) in [
        ("W:W22,46:B5:S5", "one of white's"),
        ("W:W22:B5:S22", "skipped"),
        ("W:W22:B5:S", "no square"),
    ] {
        assert!(script(format!("{HILL}\npos fen={fen}"))[0].contains(cause), "{fen}");
    }
    assert!(script("pos fen=W:W22,46:B5:S22")[0].contains("only under the hill rule"));
}

#[test]
fn the_search_wins_with_the_second_half_of_a_turn() {
    // White takes both men in one turn. That is a win in two plies, which scores 100 - 0.02.
    for search in ["full", "exact", "alphabeta", "minimax"] {
        let lines = script(format!(
            "{HILL}\nset-param name=search value={search}\npos fen=W:W23,37:B19,32\nlevel depth=3\ngo think"
        ));
        assert_eq!(field(final_infos(&lines)[0], "score"), "99.98", "{search}");
    }
}

#[test]
fn a_bad_value_or_a_senseless_set_of_rules_is_refused() {
    for (line, cause) in [
        ("hill value=51", "hill: there is no square '51'"),
        ("hill value=\"\"", "give none, or squares"),
        ("promotion-rows value=3", "valid values: 1 2"),
    ] {
        let lines = script(format!("{HILL}\nset-param name={line}\nhub"));
        assert!(
            lines[0].contains(cause)
                && lines.contains(&"param name=hill value=23,28 type=string".into()),
            "{lines:?}"
        );
    }
    for (rules, cause) in [
        ("--variant frisian --hill 28", "frisian takes no house rules"),
        ("--variant english --men-rows 4", "from 1 to 3"),
        ("--goal first-king --kings short", "no king ever moves"),
        ("--variant english --hill 33", "no square '33'"),
    ] {
        Folder::new().fails(&format!("perft --depth 1 {rules}"), cause);
    }
    Folder::new()
        .fails("dxp --listen 0 --variant continental --hill 28", "cannot carry the hill rule");
}

#[test]
fn a_new_house_rule_applies_to_the_position_that_was_set() {
    let lines = script(format!(
        "{HILL}\npos fen=W:W11:B20 moves=11-6\nset-param name=promotion-rows value=2\nstatus"
    ));
    assert_eq!(lines, ["status result=none reason=none fen=\"B:WK6:B20\""]);
}

#[test]
fn matches_are_played_and_written_by_the_house_rules() {
    let (folder, rules) = (Folder::new(), "--variant continental --hill 23,28 --promotion-rows 2");
    let report = folder.json(&format!(
        "match {rules} --games 4 --tt-size 12 --pdn a.pdn --engine depth=4 --engine depth=1"
    ));
    assert!(
        report["players"].as_array().unwrap().iter().all(|player| player["forfeits"] == 0),
        "{report}"
    );
    let text = folder.text("a.pdn");
    assert_eq!(
        ["Variant", "Hill", "PromotionRows"].map(|tag| tags(&text, tag)[3].clone()),
        ["continental", "23,28", "2"]
    );
    assert_eq!(folder.succeeds("pdn rewrite a.pdn"), text);

    folder.write("b.pdn", "[Hill \"28\"] 32-28 20-25 37-32 41-37 15-20 *");
    assert!(folder.succeeds("pdn rewrite b.pdn").contains("1. 32-28 20-25 2. 37-32 41-37 15-20 *"));
}

#[test]
fn a_net_is_trained_on_a_house_rule() {
    let (folder, rules) = (Folder::new(), "--variant continental --hill 28");
    folder.succeeds(&format!("selfplay {rules} --games 10 --nodes 50 --out games"));
    folder.succeeds("train games --epochs 1 --out a.net");
    assert!(folder.succeeds(&format!("bench {rules} --depth 3 --net a.net")).ends_with("nps\n"));
}

#[test]
fn house_rules_that_amount_to_a_known_game_give_its_perft_counts() {
    let (ten, eight) = (
        "W:W27,28,K33,37,38,7,K46:B13,K14,18,19,22,K3,44",
        "W:W18,K22,27,6,K30:B7,10,K11,15,K2,25",
    );
    for (spelt, known, fen) in [
        ("normal men-move=both kings=continental", "continental", ten),
        ("continental men-move=forward kings=flying", "normal", ten),
        ("normal goal=no-move", "losing", ten),
        ("bt goal=last-move", "normal", ten),
        ("normal goal=first-king", "bt", "W:W11,12,27,28:B19,20,39,40"),
        ("english men-capture=both kings=flying", "pool", eight),
        ("pool men-capture=forward kings=short", "english", eight),
        ("pool capture-choice=most", "brazilian", eight),
        ("brazilian men-capture=forward capture-choice=czech", "czech", eight),
        ("czech capture-choice=spanish", "spanish", eight),
        ("russian goal=no-move", "poddavki", eight),
        ("english men-rows=2 kings=thai", "thai", eight),
    ] {
        let [spelt, known] = [spelt, known].map(|label| Variant::from_label(label).unwrap());
        let position = *Game::from_fen(known, fen).unwrap().position();
        let counts = |rules| {
            [Game::new(rules), Game::from_position(rules, position).unwrap()]
                .map(|game| game.perft(6).unwrap())
        };
        assert_eq!(counts(spelt), counts(known), "{}", spelt.label());
    }
}

#[test]
fn house_rules_are_played_recorded_read_back_and_analysed() {
    let (folder, rules) =
        (Folder::new(), "--variant english --men-rows 2 --kings flying --draw-moves 5 --hill 15");
    folder.json(&format!(
        "match {rules} --games 2 --tt-size 12 --pdn a.pdn --engine depth=4 --engine depth=1"
    ));
    assert_eq!(tags(&folder.text("a.pdn"), "Rules")[1], "men-rows=2 kings=flying draw-moves=5");
    assert_eq!(folder.succeeds("pdn rewrite a.pdn --variant english"), folder.text("a.pdn"));
    let analysed = folder.run("analyze a.pdn --depth 2 --tt-size 12");
    assert!(
        analysed.status.success()
            && String::from_utf8_lossy(&analysed.stderr).contains("no net is set")
    );
    folder.write("b.pdn", "[Rules \"FMJD\"] [GameType \"20\"] 1. 32-28 *");
    assert_eq!(folder.json("pdn check b.pdn")["rules"], "normal");
}

#[test]
fn nothing_made_for_other_rules_is_used_silently() {
    let net = project_file("nets/normal.net");
    let lines = script(format!(
        "set-param name=kings value=short\nset-param name=book value=true\ngo depth=1\nset-param name=net value={}\ninit",
        net.display()
    ));
    assert!(
        lines[0].starts_with("info message=") && lines[0].contains("that of normal plays"),
        "{lines:?}"
    );
    assert!(
        !lines[1].contains("book=")
            && with_command(&lines, "error")[0].contains("the net is for normal")
    );
}

#[test]
fn giveaway_says_what_plays() {
    for (variant, player) in [("english", "poddavki"), ("spantsiretti", "eval basic plays")] {
        let lines = script(format!(
            "set-param name=variant value={variant}\nset-param name=goal value=no-move\ninit"
        ));
        assert!(lines[0].contains(player), "{lines:?}");
    }
}

#[test]
fn house_rules_stay_out_of_the_name_of_the_game() {
    let lines = script(format!("{HILL}\nset-param name=wdl value=true\nhub\ngo depth=1"));
    assert!(lines[1].starts_with("param name=variant value=continental "), "{lines:?}");
    // The chances are looked up by the name, even for a hill that has a net of its own.
    assert!(final_infos(&lines)[0].contains(" wdl="), "{lines:?}");
    for command in ["perft --depth 1", "bench --depth 1", "analyze --depth 1 --fen W:W31:B1"] {
        let report = Folder::new().json(&format!("{command} --variant continental --hill 28"));
        assert_eq!(report["variant"], "continental", "{command}");
    }
}

#[test]
fn playtest_learns_new_rules_once_and_compares_them_with_their_base() {
    let folder = Folder::new();
    let playtest = "playtest --variant english --goal no-move --games 12 --nodes 100 --nets kept";
    let first = folder.json(&format!("{playtest} --learn 1"));
    assert_eq!(first, folder.json(playtest));
    assert_eq!(
        [&first["results"][0]["rules"], &first["results"][1]["rules"]],
        ["english", "english goal=no-move"]
    );
    for key in [
        "first-player-score",
        "draws",
        "plies",
        "branching",
        "lead-changes",
        "deeper-score",
        "basic-score",
    ] {
        assert!(first["results"][1]["measures"][key]["error"].is_f64(), "{key}");
    }
    folder.succeeds(
        "bench --variant english --goal no-move --depth 2 --net kept/english-goal-no-move.net",
    );
}

#[test]
fn each_of_the_four_ratings_can_be_given_as_custom_weights() {
    let search = |rating: &str| {
        let lines = script(format!(
            "set-param name=variant value=english\n{rating}\npos moves=11-15\ngo depth=9"
        ));
        ["score", "nodes", "pv"].map(|key| field(final_infos(&lines)[0], key).to_owned())
    };
    for (name, weights) in [
        ("basic", "man=3,king=5"),
        ("defensive", "back-rank=0.5"),
        ("central", "man=3,king=5,back-rank=0.5,centre=0.25"),
        ("weighted", "back-rank=0.5,scaled=1"),
    ] {
        let custom =
            format!("set-param name=eval value=custom\nset-param name=rating value={weights}");
        assert_eq!(search(&custom), search(&format!("set-param name=eval value={name}")));
    }
    let report = Folder::new().json("tournament --depth 2 --games 2 --endings 1 --rating king=9");
    assert_eq!(report["from-openings"]["players"][5]["name"], "custom");
    Folder::new().fails("pruning --eval custom --rating queen=9", "unknown term 'queen'");
}
