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

/// The names and descriptions in the list of commands of a help text.
fn listed_commands(help: &str) -> Vec<(&str, &str)> {
    let list = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let rows = list.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let commands = rows.map(|row| row.trim().split_once(' ').unwrap_or((row.trim(), "")));
    commands.filter(|(name, _)| *name != "help").collect()
}

/// The commands are read from the help itself, so a new one cannot be left out.
#[test]
fn every_command_and_subcommand_has_help() {
    let (mut pending, mut checked) = (vec![String::new()], Vec::new());
    while let Some(command) = pending.pop() {
        let help = Folder::new().succeeds(&format!("{command} --help"));
        let usage = help.lines().find(|line| line.starts_with("Usage:"));
        assert!(usage.is_some_and(|usage| usage.contains(&command)), "{command}: {help}");
        for (name, description) in listed_commands(&help) {
            assert!(!description.is_empty(), "{command} {name} has no description");
            pending.push(format!("{command} {name}"));
        }
        checked.push(command.trim().to_owned());
    }
    // If the list could not be read, the loop above would have checked nothing.
    for command in ["hub", "completions", "book merge", "pdn rewrite", "tables verify"] {
        assert!(checked.iter().any(|found| found == command), "{command} is not in {checked:?}");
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

/// 27,117 and 302 are the published counts for international and English draughts.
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

/// These counts are the search's fingerprint. A change that is only meant to be faster or tidier
/// must leave them alone, and one that alters the search or a net has to update them.
#[test]
fn bench_counts_what_it_counted_before() {
    let nodes = |variant| {
        Folder::new().json(&format!("bench --depth 14 --variant {variant}"))["nodes"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(["normal", "english", "continental"].map(nodes), [1_025_435, 113_087, 2_221_786]);
}

#[test]
fn completions_know_the_commands_and_the_parameters() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Folder::new().succeeds(&format!("completions {shell}"));
        assert!(script.contains("analyze") && script.contains("skill"), "{shell}");
    }
}
