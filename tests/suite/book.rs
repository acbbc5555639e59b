//! `book`, and playing from a book.

use std::collections::BTreeSet;

use damengine::Game;
use damengine::book::Book;
use serde_json::{Value, json};

use crate::support::*;

const BUILD: &str = "book build --variant russian --nodes 200";
const GAMES: &str = "[Round \"1\"]\n1. 32-28 19-23 2-0\n\n[Round \"2\"]\n1. 32-28 18-23 2. 33-29 1-1\n\n\
    [Round \"3\"]\n1. 33-29 18-23 0-2\n\n[Round \"4\"]\n1. 32-28 19-23 *\n\n";

fn counts(shown: &Value) -> Vec<Value> {
    let row =
        |row: &Value| json!([row["move"], row["games"], row["wins"], row["draws"], row["losses"]]);
    shown["moves"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn a_build_is_the_same_on_any_threads_and_after_a_kill() {
    let folder = Folder::new();
    let build = format!("{BUILD} --positions 4000");
    folder.succeeds(&format!("{build} --threads 1 --out whole"));
    let killed = Running::start(folder.command(&format!("{build} --out resumed")));
    wait_until(|| folder.path("resumed").metadata().is_ok_and(|file| file.len() > 200));
    drop(killed);
    assert_eq!(folder.json(&format!("{build} --threads 3 --out resumed"))["positions"], 4000);
    assert!(folder.bytes("whole") == folder.bytes("resumed"));
    assert_eq!(folder.json("book build --positions 4100 --out whole")["positions"], 4100);
}

/// The positions at the fourth ply that a book has searched. Each belongs to one shard.
fn branches(folder: &Folder, name: &str) -> BTreeSet<String> {
    let book = Book::load(&folder.path(name)).unwrap();
    let mut games = vec![Game::new(book.variant())];
    for _ in 0..4 {
        let children = |game: &Game| {
            Vec::from_iter(book.moves(game).iter().map(|known| game.after(known.played)))
        };
        games = games.iter().flat_map(children).collect();
    }
    games.iter().filter(|game| !book.moves(game).is_empty()).map(Game::fen).collect()
}

#[test]
fn shards_divide_the_work_and_may_share_a_file() {
    const POSITIONS: u64 = 3000;
    let folder = Folder::new();
    let build =
        |shard, out| format!("{BUILD} --positions {POSITIONS} --shard {shard}/2 --out {out}");
    let size = |command: &str| folder.json(command)["positions"].as_u64().unwrap();
    // Each shard searches its half of the lines, and the first plies that all lines share.
    let sizes = [1, 2].map(|shard| size(&build(shard, shard)));
    assert!(sizes.iter().all(|size| (POSITIONS / 2..POSITIONS).contains(size)), "{sizes:?}");
    let [first, second] = ["1", "2"].map(|name| branches(&folder, name));
    assert!(!first.is_empty() && !second.is_empty() && first.is_disjoint(&second));

    let merged = size("book merge 1 2 --out merged");
    assert!(sizes[0].max(sizes[1]) < merged && merged < sizes[0] + sizes[1], "{sizes:?} {merged}");
    assert_eq!(branches(&folder, "merged"), &first | &second);

    // Two shards that write to one file at the same time must not overwrite each other's lines.
    for mut shard in [1, 2].map(|shard| Running::start(folder.command(&build(shard, 0)))) {
        assert_eq!(shard.finish(), (true, String::new()));
    }
    let shared = branches(&folder, "0");
    assert!(!shared.is_disjoint(&first) && !shared.is_disjoint(&second));
    assert!(size("book merge 0 --out 0") > sizes[0].max(sizes[1]));
}

#[test]
fn games_are_counted_once_and_keep_the_scores() {
    let folder = Folder::new();
    folder.write("games.pdn", GAMES);
    folder.succeeds("book build --nodes 100 --positions 1 --moves 32-28 --out book");
    assert_eq!(
        folder.json("book import games.pdn --variant normal --plies 2 --out book")["added"],
        4
    );
    let start = folder.json("book show --book-file book");
    assert_eq!(counts(&start), [json!(["32-28", 3, 1, 1, 0]), json!(["33-29", 1, 0, 0, 1])]);
    let next = folder.json("book show --book-file book --moves '1. 32-28'");
    assert!(
        counts(&next).contains(&json!(["19-23", 2, 0, 0, 1])) && next["moves"][0]["score"].is_f64()
    );
    assert_eq!(folder.json("book show --book-file book --moves '32-28 18-23'")["moves"], json!([]));

    folder.write("games.pdn", format!("{GAMES}[Round \"5\"]\n1. 33-29 2-0\n"));
    let again = folder.json("book import games.pdn --variant normal --out book");
    assert_eq!([&again["added"], &again["known"], &again["games"]], [1, 4, 5]);
    assert!(folder.succeeds("book show --book-file book").contains("33-29"));
    folder.fails("book import games.pdn --plies 3 --out book", "has counted 2 plies");
}

#[test]
fn a_bad_game_is_named_and_the_others_are_kept() {
    let folder = Folder::new();
    folder.write("games.pdn", format!("{GAMES}[Round \"5\"]\n1. 32-22 2-0\n"));
    let output = folder.run("book import games.pdn --variant normal --out book");
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("game 5"));
    assert_eq!(folder.json("book show --book-file book")["moves"][0]["games"], 3);
}

#[test]
fn nothing_else_is_overwritten_or_mixed() {
    let folder = Folder::new();
    folder.write("notes", "precious");
    folder.write("games.pdn", GAMES);
    folder.fails("book build --out notes", "not a damengine book");
    folder.fails("book import games.pdn --out notes", "not a damengine book");
    assert_eq!(folder.text("notes"), "precious");
    folder.succeeds(&format!("{BUILD} --positions 5 --out book"));
    folder.fails("book build --variant pool --out book", "the book is for russian");
    folder.fails("book show --variant pool --book-file book", "the book is for russian");
    folder.fails("book show --variant pool", "no built-in book");
    folder.fails("book build --out missing/book", "cannot write missing/book");
    folder.fails("book show --moves '32-28 32-28'", "ply 2");
}

#[test]
fn the_protocol_plays_from_a_book_only_when_asked() {
    let lines = script(
        "level depth=2\ngo think\nset-param name=book value=true\ngo think\ngo analyze\n\
        set-param name=variant value=pool\ngo think",
    );
    let is_book: Vec<_> = final_infos(&lines).iter().map(|info| info.contains(" book=1")).collect();
    assert_eq!(is_book, [false, true, false, false]);
    assert!(with_command(&lines, "error").is_empty());
}

#[test]
fn a_book_that_cannot_be_used_is_named_and_play_goes_on() {
    let folder = Folder::new();
    folder.succeeds(&format!("{BUILD} --positions 5 --out russian"));
    folder.write("damaged", &folder.bytes("russian")[..40]);
    folder.write("games.pdn", GAMES);
    folder.succeeds("book import games.pdn --variant normal --out counts");
    let causes = ["is for russian", "is damaged", "no scores", "cannot read"];
    for (name, cause) in ["russian", "damaged", "counts", "missing"].into_iter().zip(causes) {
        let mut engine =
            Dialogue::start(folder.command(&format!("--book true --book-file {name}")));
        engine.send("level depth=2\ngo think\ngo think");
        let lines = engine.finish();
        let errors = with_command(&lines, "error");
        assert!(
            errors.len() == 1 && errors[0].contains(name) && errors[0].contains(cause),
            "{lines:?}"
        );
        assert!(final_infos(&lines).iter().all(|info| field(info, "depth") == "2"));
    }
}

/// A book is of use only if it lasts for some moves, and does not play the same game every time.
#[test]
fn the_built_in_books_give_varied_and_long_lines() {
    for variant in ["normal", "english", "russian", "brazilian", "frisian", "turkish"] {
        let mut engine = Dialogue::start(command(&format!("--variant {variant} --book true")));
        let mut line = |seed| {
            let mut moves = Vec::new();
            loop {
                let position =
                    format!("set-param name=seed value={seed}\npos moves=\"{}\"", moves.join(" "));
                engine.send(format!("{position}\nlevel depth=1\ngo think"));
                let answer = engine.until("done");
                if !answer[0].contains(" book=1") {
                    return moves;
                }
                moves.push(field(&answer[1], "move").to_owned());
            }
        };
        let mut lines: Vec<_> = (1..=60).map(&mut line).collect();
        lines.sort_by_key(Vec::len);
        let (median, different) = (lines[30].len(), BTreeSet::from_iter(&lines).len());
        // With so many equal moves, a Turkish book can only be asked to outlast the four random plies.
        let least = if variant == "turkish" { 5 } else { 10 };
        assert!(median >= least && different >= 25, "{variant}: {median} plies, {different} lines");
    }
}

/// The expected values are those that the stored file holds.
#[test]
fn a_book_of_every_format_version_still_opens() {
    let book = project_file("tests/data/formats/v1.book");
    let shown = Folder::new().json(&format!("book show --book-file '{}'", book.display()));
    assert_eq!(
        shown["moves"][0],
        json!({"move": "11-15", "score": 0.06, "games": 1, "wins": 1, "draws": 0, "losses": 0})
    );
}
