//! Arguments, `perft` and `bench`.

use crate::support::*;

#[test]
fn parameters_are_preset_on_either_side_of_hub() {
    for arguments in
        ["--variant=checkers", "hub --variant english --book=false", "--variant=english hub"]
    {
        let mut engine = Dialogue::start(command(arguments));
        engine.send("perft depth=1");
        assert_eq!(field(&engine.finish()[0], "nodes"), "7", "{arguments}");
    }
}

#[test]
fn every_command_has_help() {
    for name in [
        "",
        "hub",
        "perft",
        "bench",
        "selfplay",
        "train",
        "match",
        "dxp",
        "pdn check",
        "tables build",
        "tables verify",
        "playtest",
        "pruning",
        "tournament",
    ] {
        assert!(Folder::new().succeeds(&format!("{name} --help")).contains("Usage:"));
    }
}

#[test]
fn a_failure_is_one_line() {
    for (arguments, cause) in [
        ("perfd", "'perfd'"),
        ("--thread=2", "'--thread'"),
        ("--threads=0", "from 1 to 256"),
        ("--net=missing.net", "missing.net"),
        ("--eval=basic bench", "after the command"),
        ("perft", "--depth"),
        ("perft --depth 101", "101"),
        ("perft --depth 1 --fen W:W1:B2", "would have been crowned"),
        ("perft --depth 1 --variant chess", "unknown variant 'chess'"),
        ("bench --tt-size 36", "1048576 MB"),
    ] {
        Folder::new().fails(arguments, cause);
    }
}

#[test]
fn perft_counts_and_divides() {
    let folder = Folder::new();
    assert!(folder.succeeds("perft --depth 5").contains(" 27117 nodes"));
    assert_eq!(folder.json("perft --depth 0")["nodes"], 1);
    let divided = folder.json("perft --depth 3 --variant english --divide");
    let sum: u64 =
        divided["moves"].as_object().unwrap().values().map(|nodes| nodes.as_u64().unwrap()).sum();
    assert_eq!((sum, divided["nodes"].as_u64()), (302, Some(302)));
}

#[test]
fn bench_counts_the_same_nodes_with_portable_code() {
    for variant in ["normal", "english", "continental"] {
        let bench = format!("bench --depth 8 --variant {variant}");
        let text = Folder::new().succeeds(&bench);
        let words: Vec<_> = text.lines().last().unwrap().split(' ').collect();
        let portable = Folder::new().json(&format!("{bench} --simd portable"));
        assert_eq!(
            [words[0], words[1], words[3]],
            [&portable["nodes"].to_string(), "nodes", "nps"]
        );
    }
}

/// A change that is not meant to alter the search must leave these alone.
#[test]
fn bench_counts_what_it_counted_before() {
    let nodes = |variant| {
        Folder::new().json(&format!("bench --depth 14 --variant {variant}"))["nodes"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(["normal", "english", "continental"].map(nodes), [795_821, 120_213, 1_825_603]);
}

#[test]
fn completions_know_the_commands_and_the_parameters() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Folder::new().succeeds(&format!("completions {shell}"));
        assert!(script.contains("analyze") && script.contains("skill"), "{shell}");
    }
}
