//! The Hub protocol, with bad input: each mistake gets one error that names it, and nothing is lost.

use crate::support::*;

const SET_UP: &str = "set-param name=eval value=basic\npos fen=W:W46,47,48:B1,2\nlevel depth=3";

fn assert_is_harmless(line: impl AsRef<[u8]>, cause: &str) {
    let mut engine = Dialogue::engine();
    engine.send(SET_UP);
    engine.send(line);
    engine.send("go think");
    let lines = engine.finish();
    let errors = with_command(&lines, "error");
    assert!(errors.len() == 1 && errors[0].contains(cause), "{cause}: {lines:?}");
    assert!(errors[0].is_ascii() && errors[0].len() < 500 && errors[0].matches('"').count() == 2);
    let info = final_infos(&lines)[0];
    // The level, the evaluation and the position of `SET_UP` still hold: White is one man up.
    assert_eq!((field(info, "depth"), field(info, "score")), ("3", "1.00"), "{cause}");
}

#[test]
fn a_wrong_line_changes_nothing() {
    for (line, cause) in [
        ("gp think", "unknown command 'gp'; valid values: hub init"),
        ("caf\u{e9}\u{1b}[0m", "unknown command 'caf??[0m'"),
        ("=", "cannot read '='"),
        ("ping pong", "takes no argument, and got 'pong'"),
        ("level depth=\"5", "never closed"),
        ("level dept=5", "unknown argument 'dept'; valid arguments: depth="),
        ("level depth=5 nodes=x", "nodes must be a whole number"),
        ("level depth=0", "from 1 to"),
        ("level depth", "'depth' needs a value"),
        ("level depth=5 depth=6", "given twice"),
        ("level time=nan", "time must be a number"),
        ("level move-time=-1", "0 or more"),
        ("level", "at least one of"),
        ("perft", "'depth' is missing"),
        ("perft depth=1000", "from 0 to 100"),
        ("set-param name=hash value=1", "unknown parameter 'hash'"),
        ("set-param name=eval", "'value' is missing"),
        ("set-param name=eval value=best", "valid values: net basic defensive central weighted"),
        ("set-param name=variant value=chess", "valid values: normal english continental"),
        ("set-param name=threads value=0", "from 1 to 256, not '0'"),
        ("set-param name=ponder value=maybe", "true false"),
        ("set-param name=move-overhead value=-1", "from 0 to 60 seconds"),
        ("set-param name=tt-size value=64", "from 4 to 36"),
        ("set-param name=tt-size value=36", "1048576 MB"),
        ("set-param name=net value=no such.net", "no such.net: cannot read the net"),
        ("set-param name=net value=.", "not a regular file"),
        ("set-param name=net value=Cargo.toml", "not a damengine net"),
    ] {
        assert_is_harmless(line, cause);
    }
}

#[test]
fn bytes_that_are_not_utf8_are_named() {
    assert_is_harmless(b"level depth=\xff\xfe", "is not UTF-8");
    assert_is_harmless(b"\x00\x9f\x92\x96", "is not UTF-8");
}

#[test]
fn a_line_of_100_megabytes_is_refused() {
    assert_is_harmless(vec![b'x'; 100 << 20], "the limit is 1048576 bytes");
}

#[test]
fn a_damaged_net_is_refused() {
    let (folder, net) = (Folder::new(), std::fs::read(project_file("nets/normal.net")).unwrap());
    let mut flipped = net.clone();
    flipped[1000] ^= 1;
    for damaged in [&flipped, &net[..net.len() / 2], &net[..9]] {
        folder.write("a.net", damaged);
        assert_is_harmless(
            format!("set-param name=net value={}", folder.path("a.net").display()),
            "damaged or truncated",
        );
    }
}

#[test]
fn a_net_may_come_before_its_variant_but_not_play_another() {
    let net = "set-param name=net value=nets/english.net";
    assert_eq!(script(format!("{net}\nset-param name=variant value=english\ninit")), ["ready"]);
    let lines = script(format!("{net}\neval\neval"));
    assert!(lines[0].contains("the net is for english, and the game is normal"));
    assert_eq!(lines[1..], script("eval\neval"));
}

#[test]
fn the_parameters_of_scan_are_accepted() {
    // Clients written for Scan send these whether or not the engine declares them.
    for name in ["book-ply", "book-margin", "bb-size", "initial-time"] {
        assert_eq!(script(format!("set-param name={name} value=4\ninit")), ["ready"]);
    }
}

#[test]
fn no_position_is_answered_for_after_a_refused_one() {
    for (pos, cause) in [
        ("pos moves=\"32-28 32-27\"", "ply 2: illegal move '32-27' for black; legal moves: 16-21"),
        ("pos fen=W:WK46:B23 moves=46x23", "has to capture"),
        ("pos fen=W:WK25:B12,20,23,38 moves=25x43", "ambiguous move '25x43'"),
        ("pos fen=W:W51:B1", "no square '51'"),
        ("pos pos=Wbbb", "it has 3 squares, and normal has 50"),
        ("pos start fen=W:W31:B1", "only one of"),
        ("pos mvoes=32-28", "unknown argument 'mvoes'"),
        ("pos moves=\"32-28", "never closed"),
    ] {
        let lines = script(format!(
            "{pos}\ngo think\nmoves\nstatus\neval\nperft depth=1\npos start\nperft depth=1"
        ));
        let commands: Vec<_> = lines.iter().map(|line| first_word(line)).collect();
        assert_eq!(
            commands,
            ["error", "error", "done", "error", "error", "error", "error", "perft"],
            "{pos}"
        );
        assert!(lines[0].contains(cause) && lines[2] == "done", "{lines:?}");
    }
}

#[test]
fn a_wrong_go_still_gets_its_done() {
    let lines = script("go thnik");
    assert!(
        lines[0].contains("'thnik'; valid arguments: think ponder analyze")
            && lines[1..] == ["done"]
    );
}

#[test]
fn crowded_boards_are_searched() {
    for (variant, fen) in [
        ("normal", "W:WK31-50:BK1-20"),
        ("normal", "W:WK1-5,K46-50:B7-10,17-20,27-30,37-40"),
        ("frisian", "W:WK46,K50:B7-9,12-14,17-19,21,23,27-29,32-34,37-39"),
        ("frisian", "W:W48,K1:B7-10,13,17-20,22,24,27-30,33,37-39,42"),
        ("continental", "W:WK2,K48:B7-10,17-20,27-30,37-40,12,14,32,34"),
    ] {
        let lines = script(format!(
            "set-param name=variant value={variant}\npos fen={fen}\nlevel nodes=20000\ngo think"
        ));
        assert!(lines.last().unwrap().starts_with("done move="), "{lines:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_table_that_cannot_be_allocated_leaves_the_old_one() {
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "ulimit -v 500000 && exec \"$0\"", PROGRAM]);
    limited.env("DAMENGINE_TABLES", "");
    let mut engine = Dialogue::start(limited);
    engine.send("set-param name=tt-size value=25\nhub\nlevel depth=6\ngo think");
    let lines = engine.finish();
    assert!(lines[0].contains("cannot allocate a table of 512 MB"), "{lines:?}");
    assert!(lines.iter().any(|line| line.starts_with("param name=tt-size value=22 ")));
    assert_eq!(final_infos(&lines).len(), 1);
}

#[test]
fn a_common_mistake_gets_a_hint() {
    for (typed, form) in [
        ("W:W31-50:B1-20", "pos fen=W:W31-50:B1-20"),
        ("[FEN \"B:W32:BK1\"]", "pos fen=B:W32:BK1"),
        ("perft 3", "perft depth=3"),
        ("go analyse", "go analyze"),
        ("go depth 10", "go depth=10"),
        ("go movetime 500", "go move-time=0.5"),
        ("32-28 19-23", "pos moves='32-28 19-23'"),
    ] {
        assert!(script(typed)[0].ends_with(&format!("try: {form}\"")), "{:?}", script(typed));
    }
}

#[test]
fn after_hub_an_unknown_argument_spoils_nothing_but_a_position() {
    let lines =
        script("hub\nlevel depth=2 colour=red\ngo think fast\npos fen=W:W28:B1 frame=x\nstatus");
    let errors = with_command(&lines, "error");
    assert!(errors.len() == 4 && errors[0].contains("'colour'") && errors[1].contains("'fast'"));
    assert!(field(final_infos(&lines)[0], "depth") == "2" && errors[3].contains("no position"));
}
