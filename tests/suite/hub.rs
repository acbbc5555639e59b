//! The Hub protocol, with valid input.

use std::io::Write;

use crate::support::*;

const ENDLESS: &str = "level infinite\ngo analyze";

#[test]
fn the_handshake_declares_every_parameter_in_a_form_that_clients_parse() {
    let lines = script("hub\ninit");
    assert_eq!(field(&lines[0], "name"), "damengine");
    assert_eq!(lines[lines.len() - 2..], ["wait", "ready"]);
    let params = with_command(&lines, "param");
    assert_eq!(params.len(), lines.len() - 3);
    for param in params {
        let (name, value) = (field(param, "name"), field(param, "value"));
        if field(param, "type") == "enum" {
            assert!(field(param, "values").split(' ').any(|valid| valid == value), "{param}");
        }
        assert_eq!(script(format!("set-param name={name} value=\"{value}\"")), [""; 0]);
    }
}

#[test]
fn an_info_line_has_every_field_in_order() {
    let lines = script("level depth=10\ngo think");
    let info = final_infos(&lines)[0];
    let pv = field(info, "pv");
    let fields = info.replace(&format!("\"{pv}\""), "1");
    let pairs: Vec<_> =
        fields.split(' ').skip(1).map(|pair| pair.split_once('=').unwrap()).collect();
    assert_eq!(
        pairs.iter().map(|(key, _)| *key).collect::<Vec<_>>().join(" "),
        "depth mean-depth score nodes time nps pv cutoffs first-move-cutoffs skipped tt-hits \
         tt-cutoffs reductions forward-pruned ebf table-hits"
    );
    for (key, value) in pairs {
        let value: f64 = value.parse().unwrap();
        assert!(value > 0.0 || ["score", "time", "table-hits"].contains(&key), "{key}");
    }
    let pv: Vec<_> = pv.split(' ').collect();
    assert_eq!(lines.last().unwrap(), &format!("done move={} ponder={}", pv[0], pv[1]));
}

#[test]
fn wolf_gives_the_count_of_a_frisian_king() {
    let moves = |setup: &str| {
        let frisian = "set-param name=variant value=frisian";
        script(format!("{frisian}\npos fen=W:WK46,35:BK01,6 {setup}\nmoves")).remove(0)
    };
    let (free, resting) = (moves(""), "moves list=\"35-30\"");
    assert_eq!(moves("wolf=\"W46=3\""), resting);
    for harmless in ["W46=2 B01=3", "", "W41=3", "B46=3"] {
        assert_eq!(moves(&format!("wolf=\"{harmless}\"")), free, "{harmless}");
    }
    assert_eq!(moves("wolf=\"W46=2\" moves=\"46-41 06-11\""), resting);
    assert_eq!(moves("wolf=\"W46=2 B01=3\" moves=35-30"), "moves list=\"6-11\"");
    for (wolf, cause) in [
        ("W51=1", "no square"),
        ("W46=4", "0 to 3"),
        ("W46", "looks like W46=3"),
        ("W46=1 W46=2", "two counts"),
    ] {
        let error = moves(&format!("wolf=\"{wolf}\""));
        assert!(error.starts_with("error") && error.contains(cause), "{error}");
    }
    assert!(script("pos fen=W:WK46,35:B6 wolf=\"W46=3\"")[0].contains("only in Frisian"));
}

#[test]
fn a_level_lasts_until_it_is_used_and_replaced() {
    let lines = script(
        "level depth=3\npos start\ngo think\ngo think\n\
         level nodes=5000\npos start\nlevel depth=50\ngo think\nlevel depth=11\ngo think",
    );
    let infos = final_infos(&lines);
    assert_eq!([0, 1, 3].map(|search| field(infos[search], "depth")), ["3", "3", "11"]);
    assert_eq!(field(infos[2], "nodes"), "5000");
}

#[test]
fn every_form_of_level_ends_in_every_mode() {
    for level in [
        "depth=4",
        "nodes=1",
        "move-time=0.01",
        "move-time=0",
        "time=0.2",
        "time=-1 inc=-0.1",
        "moves=2 time=0,1",
    ] {
        for mode in ["think", "ponder", "analyze"] {
            let mut engine = Dialogue::engine();
            engine.send(format!("level {level}\ngo {mode}"));
            let lines = engine.until("done");
            assert!(
                final_infos(&lines).len() == 1 && lines.last().unwrap().contains("move="),
                "{lines:?}"
            );
        }
    }
}

#[test]
fn a_forced_move_is_searched_only_by_analyze() {
    let lines = script("pos moves=\"32-28 19-23\"\nlevel depth=9\ngo think\ngo analyze");
    // `go think` searches only four plies, to have a score and a reply to ponder on.
    assert_eq!(
        final_infos(&lines).iter().map(|info| field(info, "depth")).collect::<Vec<_>>(),
        ["4", "9"]
    );
}

#[test]
fn a_lost_game_gets_a_bare_done_and_a_drawn_one_a_move() {
    assert_eq!(script("pos fen=W:W:B1\ngo think\nmoves"), ["done", "moves list=\"\""]);
    let moves = "48-43 2-7 43-48 7-2 ".repeat(2);
    let lines = script(format!(
        "pos fen=W:WK48,45:BK2,5 moves=\"{moves}\"\nstatus\nlevel depth=2\ngo think"
    ));
    assert!(lines[0].starts_with("status result=draw reason=repetition"));
    assert!(lines.last().unwrap().starts_with("done move="));
}

#[test]
fn ping_is_answered_during_a_search_and_other_commands_wait() {
    let mut engine = Dialogue::engine();
    engine.send(format!("{ENDLESS}\nmoves\nping"));
    assert!(engine.until("pong").iter().all(|line| ["info", "pong"].contains(&first_word(line))));
    engine.send("stop");
    assert!(with_command(&engine.until("done"), "moves").is_empty());
    assert_eq!(with_command(&engine.finish(), "moves").len(), 1);
}

#[test]
fn stop_and_ponder_hit_do_nothing_while_idle() {
    let lines = script("stop\nponder-hit\nlevel depth=12\ngo think");
    assert_eq!(field(final_infos(&lines)[0], "depth"), "12");
    assert_eq!(lines.len(), 12 + 1, "one info for each iteration, and done");
}

#[test]
fn quit_lets_finite_searches_finish_and_ends_the_others() {
    let lines = script(format!(
        "{ENDLESS}\nlevel depth=90\ngo ponder\nlevel depth=12\ngo ponder\nponder-hit\nquit\nping"
    ));
    let infos = final_infos(&lines);
    assert_eq!((infos.len(), field(infos[2], "depth")), (3, "12"));
    assert!(with_command(&lines, "pong").is_empty());
}

#[test]
fn stop_ends_a_count_that_would_take_years() {
    let lines = script("perft depth=40\nperft depth=2\nstop");
    assert!(
        lines[0].contains("perft of depth 40 was stopped") && field(&lines[1], "nodes") == "81"
    );
}

#[test]
#[cfg(unix)]
fn a_closed_stdout_ends_the_process_quietly() {
    for input in ["", ENDLESS, "perft depth=40"] {
        let mut engine = Running::start(command("hub"));
        writeln!(engine.0.stdin.as_mut().unwrap(), "{input}").unwrap();
        drop(engine.0.stdout.take());
        assert_eq!(engine.finish(), (true, String::new()));
    }
}

#[test]
fn a_new_game_repeats_a_search_exactly() {
    let lines = script("level depth=11\ngo think\ngo think\nnew-game\ngo think");
    let nodes: Vec<_> = final_infos(&lines).iter().map(|info| field(info, "nodes")).collect();
    assert!(nodes[0] == nodes[2] && nodes[0] != nodes[1], "{nodes:?}");
}

#[test]
fn no_score_outlives_the_evaluation_that_made_it() {
    let search = "set-param name=search value=exact\nlevel depth=6\n";
    let change = "set-param name=eval value=central\ngo think";
    let (fresh, changed) =
        (script(format!("{search}{change}")), script(format!("{search}go think\n{change}")));
    for key in ["score", "nodes", "pv"] {
        assert_eq!(field(final_infos(&fresh)[0], key), field(final_infos(&changed)[1], key));
    }
}

#[test]
fn several_lines_end_with_the_best() {
    let lines = script(
        "set-param name=multi-pv value=3\nset-param name=threads value=2\nlevel depth=8\ngo analyze",
    );
    let (done, infos) = lines.split_last().unwrap();
    let last = &infos[infos.len() - 3..];
    assert_eq!(
        last.iter().map(|info| field(info, "multi-pv")).collect::<Vec<_>>(),
        ["3", "2", "1"]
    );
    assert_eq!(first_word(field(&last[2], "pv")), field(done, "move"));
}

#[test]
fn a_long_script_is_served_in_full() {
    let lines = script(format!("level depth=14\ngo think\n{}", "probe\n".repeat(100_000)));
    assert_eq!(with_command(&lines, "probe").len(), 100_000);
}

#[test]
fn diagnostics_go_to_stderr_when_asked_for() {
    let mut logging = command("hub");
    logging.env("RUST_LOG", "debug");
    let mut engine = Dialogue::start(logging);
    engine.send("ping\nquit");
    assert!(engine.process.finish().1.contains("> pong"));
}

#[test]
fn a_reply_that_ends_the_game_is_not_offered_for_pondering() {
    assert_eq!(script("pos fen=W:W36:B26,27\ngo think").last().unwrap(), "done move=36-31");
}
