//! Other programs' move lists and counts.

use std::ops::RangeBounds;

use rayon::prelude::*;

use crate::support::{field, script};

fn rows(table: &'static str) -> impl Iterator<Item = (String, Vec<&'static str>)> {
    table.lines().skip(1).map(|line| {
        let columns: Vec<_> = line.split('\t').collect();
        let position =
            if columns[1] == "start" { "start".into() } else { format!("fen={}", columns[1]) };
        // Going by way of another game drops the house rules of the row before.
        let params = format!("variant=normal variant={}", columns[0]);
        let set = |param: &str| format!("set-param name={}\n", param.replace('=', " value="));
        (format!("{}pos {position}", params.split(' ').map(set).collect::<String>()), columns)
    })
}

#[test]
fn every_move_list_holds() {
    let (questions, rows): (Vec<_>, Vec<_>) = rows(include_str!("../data/moves.tsv")).unzip();
    let answers = script(questions.join("\nmoves\n") + "\nmoves");
    assert_eq!(answers.len(), rows.len());
    for (answer, row) in answers.iter().zip(rows) {
        assert_eq!(field(answer, "list"), row[2], "{row:?}");
    }
}

#[test]
fn every_perft_count_holds() {
    check_perft(..MANY_NODES);
}

#[test]
#[ignore = "it takes a minute on two cores"]
fn the_deepest_perft_counts_hold() {
    check_perft(MANY_NODES..);
}

const MANY_NODES: u64 = 150_000_000;

fn check_perft(nodes: impl RangeBounds<u64>) {
    let rows = rows(include_str!("../data/perft.tsv"));
    let rows: Vec<_> = rows.filter(|(_, row)| nodes.contains(&row[3].parse().unwrap())).collect();
    rows.par_iter().for_each(|(question, row)| {
        let answers = script(format!("{question}\nperft depth={}", row[2]));
        assert_eq!(field(&answers[0], "nodes"), row[3], "{row:?}");
    });
}
