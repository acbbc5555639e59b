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
fn a_bad_list_is_refused_with_its_line() {
    let folder = Folder::new();
    folder.write("list.txt", "W:W31-50:B1-20 32-28\n\nW:W31-50:B1-20 32-26\n");
    folder.fails("tactics list.txt", "list.txt: line 3: illegal move");
    folder.write("list.txt", "# nothing\n");
    folder.fails("tactics list.txt", "holds no combination");
    folder.fails("tactics --variant english", "name a list for english");
}
