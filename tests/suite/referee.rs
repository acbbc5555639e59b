//! `match`, between engines that behave.

use serde_json::Value;

use crate::support::*;

const DUEL: &str = "match --tt-size 12 --engine 'name=deep depth=4' --engine 'name=flat depth=1'";

/// Each engine's wins, draws and losses.
pub fn results(report: &Value) -> Vec<[u64; 3]> {
    let of = |player: &Value| ["wins", "draws", "losses"].map(|key| player[key].as_u64().unwrap());
    report["players"].as_array().unwrap().iter().map(of).collect()
}

/// The values of one tag, game by game.
pub fn tags(pdn: &str, name: &str) -> Vec<String> {
    let start = format!("[{name} \"");
    pdn.lines()
        .filter_map(|line| Some(line.strip_prefix(&start)?.strip_suffix("\"]")?.into()))
        .collect()
}

#[test]
fn each_built_in_net_beats_material_counting() {
    for variant in ["normal", "english", "continental"] {
        let folder = Folder::new();
        let report = folder.json(&format!(
            "match --variant {variant} --games 40 --concurrency 2 --tt-size 14 --pdn a.pdn \
             --engine name=net --engine 'name=basic option.eval=basic' --each nodes=5000"
        ));
        let [wins, draws, losses] = results(&report)[0];
        // A net has to take three quarters of the points, or nearly all of the decided games where most
        // are drawn. A net that was damaged or made for another game does neither.
        assert!(2 * wins + draws >= 60 || wins >= 5 * losses.max(1), "{report}");
        assert!(report["players"][1]["time"].as_f64() > Some(0.0));
        assert_eq!(folder.succeeds("pdn check a.pdn"), "a.pdn: 40 games, 0 bad\n");
    }
}

#[test]
fn round_robins_and_gauntlets_pair_the_right_engines() {
    for (kind, expected) in [("", [6, 6, 6]), ("--gauntlet", [6, 3, 3])] {
        let report = Folder::new().json(&format!("{DUEL} --engine depth=2 --games 3 {kind}"));
        assert_eq!(
            results(&report).iter().map(|player| player.iter().sum()).collect::<Vec<u64>>(),
            expected
        );
    }
}

#[test]
fn each_opening_is_played_with_both_colours() {
    let folder = Folder::new();
    folder.write("o.txt", "\u{feff}# two\r\nB:W31-35:B11-15\r\n\r\nW:W41:B9,10");
    folder.succeeds(&format!("{DUEL} --games 4 --openings o.txt --pdn a.pdn"));
    let (first, second) = ("B:W31,32,33,34,35:B11,12,13,14,15", "W:W41:B9,10");
    assert_eq!(tags(&folder.text("a.pdn"), "FEN"), [first, first, second, second]);
    assert_eq!(tags(&folder.text("a.pdn"), "White"), ["deep", "flat", "deep", "flat"]);

    folder.write("o.pdn", "1. 9-13 24-20 *");
    assert_eq!(
        folder.json(&format!("{DUEL} --games 2 --openings o.pdn --pdn b.pdn"))["variant"],
        "english"
    );
    assert_eq!(folder.text("b.pdn").matches("\n1. 9-13 24-20 2. ").count(), 2);
    assert_eq!(tags(&folder.text("b.pdn"), "Black"), ["deep", "flat"]);
}

#[test]
fn a_killed_match_resumes_and_shards_merge_to_the_same_result() {
    let (folder, duel) = (Folder::new(), format!("{DUEL} --games 60 --seed 5"));
    let whole = folder.json(&duel);

    let killed = Running::start(folder.command(&format!("{duel} --pdn a.pdn --concurrency 2")));
    wait_until(|| folder.path("a.pdn").metadata().is_ok_and(|file| file.len() > 10_000));
    drop(killed);
    assert_eq!(folder.json(&format!("{duel} --pdn a.pdn"))["pairings"], whole["pairings"]);

    for shard in 1..=3 {
        folder.succeeds(&format!("{duel} --shard {shard}/3 --pdn {shard}.pdn"));
    }
    assert_eq!(
        folder.json("match --merge 3.pdn 1.pdn 2.pdn 1.pdn --pdn b.pdn")["pairings"],
        whole["pairings"]
    );
    assert_eq!(folder.succeeds("pdn check a.pdn b.pdn").matches("60 games, 0 bad").count(), 2);
}

#[test]
fn a_game_cut_off_at_any_point_is_played_again() {
    let (folder, duel) = (Folder::new(), format!("{DUEL} --games 2 --pdn a.pdn"));
    let whole = folder.json(&duel);
    let text = folder.text("a.pdn");
    let second = text.rfind("[Event").unwrap();
    let cuts = (0..text.len())
        .step_by(53)
        .chain(second - 6..second + 12)
        .chain(text.len() - 6..text.len());
    for cut in cuts {
        folder.write("a.pdn", &text[..cut]);
        assert_eq!(folder.json(&duel)["pairings"], whole["pairings"], "cut at {cut}");
        assert_eq!(folder.succeeds("pdn check a.pdn"), "a.pdn: 2 games, 0 bad\n", "cut at {cut}");
    }
}

/// The games in this file end in their result, where today's end in `*`.
#[test]
fn a_match_file_in_the_older_form_can_be_extended_and_merged() {
    let (folder, old) = (Folder::new(), include_str!("../data/formats/v1-match.pdn"));
    folder.write("old.pdn", old);
    folder.write("longer.pdn", old);
    let longer = folder.json(
        "match --variant english --games 4 --pdn longer.pdn --engine 'name=a depth=4' --engine 'name=b depth=1'",
    );
    assert!(folder.text("longer.pdn").starts_with(old));
    assert_eq!(tags(&folder.text("longer.pdn"), "Round"), ["1", "2", "3", "4"]);
    assert_eq!(folder.json("match --merge old.pdn longer.pdn")["pairings"], longer["pairings"]);
}

#[test]
fn no_file_is_overwritten_unasked() {
    let folder = Folder::new();
    folder.succeeds(&format!("{DUEL} --games 2 --seed 1 --pdn a.pdn"));
    for precious in [&folder.text("a.pdn"), "notes", "[Event \"mine\"] 32-28", "{a comment}"] {
        folder.write("a.pdn", precious);
        folder.fails(&format!("{DUEL} --games 2 --pdn a.pdn"), "--overwrite");
        assert_eq!(folder.text("a.pdn"), precious);
    }
    folder.fails("match --merge a.pdn --pdn ./a.pdn --overwrite", "also read");
    assert_eq!(folder.json(&format!("{DUEL} --games 2 --pdn a.pdn --overwrite"))["games"], 2);
}

#[test]
fn the_sprt_stops_either_way() {
    let sprt = "--sprt 'elo0=0 elo1=50' --tt-size 12";
    for (depths, verdict) in [([5, 1], "H1"), ([1, 5], "H0")] {
        let report = Folder::new().json(&format!(
            "match {sprt} --engine depth={} --engine depth={}",
            depths[0], depths[1]
        ));
        // With `--sprt` there is no limit on the games, so only the verdict can have ended the match.
        let sprt = &report["sprt"];
        let [llr, lower, upper] = ["llr", "lower", "upper"].map(|key| sprt[key].as_f64().unwrap());
        assert_eq!(sprt["verdict"], verdict, "{report}");
        assert!(if verdict == "H1" { llr >= upper } else { llr <= lower }, "{report}");
    }
}

#[test]
fn games_are_adjudicated_by_score() {
    let folder = Folder::new();
    folder.write("o.fen", "W:W31-50:B1-10");
    let report = folder.json(&format!(
        "{DUEL} --games 2 --openings o.fen --resign 'score=3 movecount=2' --pdn a.pdn"
    ));
    // White is ten men ahead, so each game ends after the two moves that `movecount` asks for.
    assert_eq!((results(&report)[0], &report["players"][0]["moves"]), ([1, 0, 1], &4.into()));
    assert_eq!(tags(&folder.text("a.pdn"), "Termination"), ["adjudication"; 2]);
}

#[test]
fn a_dxp_engine_plays_whole_games() {
    for variant in ["normal", "english"] {
        let report = Folder::new().json(&format!(
            "match --variant {variant} --games 4 --tt-size 12 --engine 'protocol=dxp depth=6' --engine depth=1"
        ));
        // The engine wins only if its depth has reached it, which the protocol itself cannot carry.
        let [wins, draws, losses] = results(&report)[0];
        assert!(wins > draws + losses && report["players"][0]["forfeits"] == 0, "{report}");
    }
}

#[test]
fn a_name_stays_text() {
    let (folder, name) = (Folder::new(), "a\"] [Result \"x\\ {} $(touch b)");
    let mut duel =
        folder.command("match --games 2 --pdn a.pdn --each depth=1 --engine name=b --engine");
    stdout_of_success(duel.arg(format!("name='{name}'")).output().unwrap());
    assert_eq!(folder.json("match --merge a.pdn")["players"][1]["name"], name);
    assert!(!folder.path("b").exists());
}

#[test]
fn a_match_that_cannot_be_played_says_why() {
    let folder = Folder::new();
    folder.write("bad.fen", "W:W31:B1\r\nW:W99:B1");
    for (arguments, cause) in [
        ("--engine nodez=5", "engine 3: unknown key 'nodez'"),
        ("--engine 'name=a b'", "cannot read 'b'"),
        ("--engine tc=fast", "[MOVES/]SECONDS[+INC]"),
        ("--engine option.evel=basic", "unknown parameter 'evel'"),
        (&format!("--engine 'cmd=\"{PROGRAM}\" option.evel=basic'"), "refused a setting"),
        ("--engine cmd=./missing", "cannot start ./missing"),
        ("--engine 'cmd=x protocol=dxp'", "{port}"),
        ("--engine depth=1 --sprt elo1=5", "two engines"),
        ("--sprt 'elo0=5 elo1=0'", "below elo1"),
        ("--shard 3/2", "counts from 1"),
        ("--openings bad.fen", "bad.fen: line 2: bad FEN"),
        ("--openings missing.fen", "cannot read missing.fen"),
        ("--pdn missing/a.pdn", "cannot write missing/a.pdn"),
    ] {
        folder.fails(&format!("{DUEL} {arguments}"), cause);
    }
}

#[test]
fn kings_that_wander_in_a_game_with_no_move_limit_are_given_a_draw() {
    let fen = "W:WK47,K48:BK3,K4";
    let mut game = damengine::Game::from_fen(damengine::Variant::KILLER, fen).unwrap();
    let (mut seen, mut moves) = (std::collections::HashSet::new(), Vec::new());
    while moves.len() < 100 {
        let step = |&played: &damengine::Move| {
            let mut next = game.clone();
            next.play(played).unwrap();
            let is_new_and_calm = !next.legal_moves()[0].is_capture() && seen.insert(next.fen());
            is_new_and_calm.then(|| (game.move_text(played), next))
        };
        let (text, next) = game.legal_moves().iter().find_map(step).unwrap();
        moves.push(text);
        game = next;
    }
    let folder = Folder::new();
    folder.write("walk.pdn", format!("[FEN \"{fen}\"]\n{} *", moves.join(" ")));
    folder.succeeds(&format!("{DUEL} --variant killer --openings walk.pdn --games 1 --pdn a.pdn"));
    assert_eq!(tags(&folder.text("a.pdn"), "Termination"), ["adjudication: no progress"]);
}

#[test]
fn a_dxp_engine_gets_each_period_of_its_clock() {
    let folder = Folder::new();
    let report = folder.json(
        "match --games 2 --tt-size 12 --pdn a.pdn --engine 'protocol=dxp tc=3/600 depth=2' --engine depth=2",
    );
    // Each of the two games has to last for several periods of three moves, with no forfeit and
    // without the engine taking the end of a period for the end of the game.
    assert!(report["players"][0]["moves"].as_u64() > Some(2 * 3 * 3));
    assert_eq!(report["players"][0]["forfeits"], 0);
    assert!(
        tags(&folder.text("a.pdn"), "Termination").iter().all(|why| !why.contains("damengine"))
    );
}

#[test]
fn a_name_from_a_file_reaches_the_terminal_as_text() {
    let folder = Folder::new();
    folder.succeeds(&format!("{DUEL} --games 2 --pdn a.pdn"));
    folder.write("b.pdn", folder.text("a.pdn").replace("deep", "\u{1b}[2J\u{9b}deep"));
    for form in ["", "--json"] {
        let shown = folder.succeeds(&format!("match --merge b.pdn {form}"));
        assert!(shown.contains("deep") && !shown.contains(['\u{1b}', '\u{9b}']), "{shown:?}");
    }
}

#[test]
fn an_engine_can_join_a_finished_gauntlet() {
    let folder = Folder::new();
    let gauntlet = "match --variant english --gauntlet --games 4 --tt-size 10 --engine 'name=a depth=3' --engine 'name=b depth=1'";
    let (third, fourth) = ("--engine 'name=c depth=2'", "--engine 'name=d depth=4'");
    folder.succeeds(&format!("{gauntlet} --pdn grown.pdn"));
    let before = folder.text("grown.pdn");
    folder.succeeds(&format!("{gauntlet} {third} --pdn grown.pdn"));
    let grown = folder.json(&format!("{gauntlet} {third} {fourth} --pdn grown.pdn"));
    assert!(folder.text("grown.pdn").starts_with(&before));
    assert_eq!(folder.text("grown.pdn").matches("[Event").count(), 12);
    assert_eq!(grown["pairings"], folder.json(&format!("{gauntlet} {third} {fourth}"))["pairings"]);
    folder.fails(&format!("{gauntlet} {fourth} --pdn grown.pdn"), "other engines");
}

#[test]
fn a_game_has_the_date_and_the_clocks_of_the_standard() {
    let folder = Folder::new();
    let play = |limits: &str| {
        folder.succeeds(&format!(
            "match --games 1 --max-moves 2 --tt-size 12 --pdn a.pdn --overwrite {limits}"
        ));
        folder.text("a.pdn")
    };
    let even = play("--engine name=a --engine name=b --each 'depth=1 tc=61:40+600'");
    let date = Vec::from_iter(
        tags(&even, "Date")[0].split('.').map(|part| part.parse::<u16>().map(|_| part.len())),
    );
    assert_eq!(
        (date, tags(&even, "TimeControl")),
        (vec![Ok(4), Ok(2), Ok(2)], vec!["3700+600".into()])
    );
    // A move takes far less than the increment, so the clocks show its tens of minutes.
    assert_eq!(
        ["[%clk 1:1", "[%clk 1:2", "[%emt 0:0"].map(|it| even.matches(it).count()),
        [2, 2, 4]
    );
    let odds = play("--engine 'depth=1 tc=40/600' --engine depth=1");
    assert_eq!(
        ["TimeControlWhite", "TimeControlBlack"].map(|tag| tags(&odds, tag)),
        [["40/600"], ["-"]]
    );
}
