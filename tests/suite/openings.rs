//! `openings`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::*;

#[test]
fn openings_differ_have_their_lead_and_start_a_match() {
    let folder = Folder::new();
    let list = "openings --variant english --count 12 --lead 0.3-0.8 --nodes 2000 --seed 3";
    let fens = folder.succeeds(list);
    assert_eq!(BTreeSet::from_iter(fens.lines()).len(), 12);
    assert!(fens == folder.succeeds(&format!("{list} --threads 1")));
    assert!(fens != folder.succeeds(&format!("{list} --seed 4")));
    for (line, fen) in folder.succeeds(&format!("{list} --json")).lines().zip(fens.lines()) {
        let row: Value = serde_json::from_str(line).unwrap();
        assert!(row["fen"] == fen && (0.3..=0.8).contains(&row["score"].as_f64().unwrap().abs()));
    }
    folder.write("list", fens);
    folder.succeeds("match --variant english --games 2 --openings list --engine name=a --engine name=b --each depth=1");
}

#[test]
fn a_lead_that_makes_no_sense_or_cannot_be_found_is_refused() {
    let folder = Folder::new();
    folder.fails("openings --lead 0.5", "MIN-MAX");
    folder.fails("openings --lead -1-2", "MIN-MAX");
    folder.fails("openings --lead 2-1", "MIN must be below MAX");
    folder.fails("openings --variant english --lead 200-300", "only 0 openings");
}
