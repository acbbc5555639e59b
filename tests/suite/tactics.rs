//! `tactics`.

use crate::support::*;

#[test]
fn combinations_that_are_found_in_games_can_be_solved() {
    let folder = Folder::new();
    folder.succeeds("selfplay --games 1000 --nodes 30 --out games");
    let list = folder.succeeds("tactics --find games --count 2");
    folder.write("list.txt", format!("\u{feff}# mine\r\n{}", list.replace('\n', "\r\n")));
    assert!(folder.succeeds("tactics list.txt").ends_with("solved 2 of 2\n"), "{list}");
    let report = folder.json("tactics list.txt --nodes 1 --eval basic --search minimax");
    assert!(report["solved"] == 0 && report["combinations"][1]["nodes"].is_null());
}

#[test]
fn a_table_reads_like_a_list() {
    let (folder, fen) = (Folder::new(), "W:W28,32,33,38:B12,13,17,19");
    let keys = |text: String| {
        folder.write("list", text);
        let report = folder.json("tactics list --nodes 10");
        let rows = report["combinations"].as_array().unwrap().iter();
        rows.map(|row| format!("{} {}", row["fen"], row["move"])).collect::<Vec<_>>()
    };
    for table in [
        format!("{fen} 28-22"),
        format!("fen\tfrom\tto\tms\n{fen}\t28\t22\t0.5\n"),
        format!("Name,FEN,Key\r\nfirst,\"{fen}\",28-22\r\n"),
        format!("{fen};28-22;7\n;;\n"),
    ] {
        assert_eq!(keys(table), [format!("\"{fen}\" \"28-22\"")]);
    }
}

#[test]
fn a_bad_list_is_refused_with_its_line() {
    let folder = Folder::new();
    folder.write("list.txt", "W:W31-50:B1-20 32-28\n\nW:W31-50:B1-20 32-26\n");
    folder.fails("tactics list.txt", "list.txt: line 3: illegal move");
    folder.write("list.txt", "# nothing\n");
    folder.fails("tactics list.txt", "holds no combination");
    folder.fails("tactics --variant pool", "name a list for pool");
}
