//! `match` with the arguments of fastchess.

use crate::referee::{results, tags};
use crate::support::*;

const DUEL: &str = "match -engine name=a plies=3 -engine name=b plies=1 -each option.tt-size=10";

/// A folder with 12 openings, each of which has one white man and one black.
fn with_openings() -> (Folder, Vec<String>) {
    let (folder, fens) =
        (Folder::new(), Vec::from_iter((31..43).map(|man| format!("W:W{man}:B1"))));
    folder.write("o.fen", fens.join("\n"));
    (folder, fens)
}

/// The PDN of a new match.
fn played(folder: &Folder, arguments: &str) -> String {
    folder.succeeds(&format!("{arguments} -pgnout file=a.pdn append=false"));
    folder.text("a.pdn")
}

#[test]
fn they_give_the_same_match_as_ours() {
    let folder = Folder::new();
    let ours = "match --variant english --engine 'name=\"a b\" depth=3' --engine 'name=c depth=1' --each option.tt-size=10 \
        --games 4 --seed 7 --resign 'score=2 movecount=2' --pdn a.pdn";
    let theirs = "match -variant english -engine 'name=a b' plies=3 -engine name=c depth=1 -each option.tt-size=10 \
        -rounds 2 -games 2 -repeat -srand 7 -concurrency 2 -resign score=200 movecount=2 twosided=true -pgnout file=a.pdn";
    assert_eq!(folder.json(ours)["players"], folder.json(theirs)["players"]);
}

#[test]
fn each_overrides_an_engine_key_by_key() {
    let text = played(
        &Folder::new(),
        "match -each tc=10:00+1s timemargin=100 option.tt-size=10 -engine plies=2 tc=5 -engine plies=1 nodes=0 restart=on \
        -rounds 1 -maxmoves 3 -event Club night -site Delft",
    );
    assert_eq!(tags(&text, "TimeControl"), ["600+1"; 2]);
    assert_eq!(["/1 ", "/2 ", "[%clk "].map(|part| text.matches(part).count()), [6, 6, 12]);
    assert_eq!(tags(&text, "Termination"), ["adjudication: move limit"; 2]);
    assert_eq!([&tags(&text, "Event")[0], &tags(&text, "Site")[0]], ["Club night", "Delft"]);
}

#[test]
fn games_are_counted_for_each_round() {
    let (folder, fens) = with_openings();
    for (length, openings) in [
        ("-rounds 2", &[0, 0, 1, 1][..]),
        ("-games 2", &[0, 0, 1, 1]),
        ("-rounds 3 -games 1", &[0, 1, 2]),
        ("-games 1 -repeat -rounds 1", &[0, 0]),
        ("-games 3", &[0, 0, 1, 1, 2, 2]),
        ("start=12 -rounds 2 -srand 9", &[11, 11, 0, 0]),
    ] {
        let text = played(&folder, &format!("{DUEL} -openings file=o.fen {length}"));
        assert_eq!(
            tags(&text, "FEN"),
            Vec::from_iter(openings.iter().map(|&it| &*fens[it])),
            "{length}"
        );
        assert_eq!(tags(&text, "White")[..2], ["a", "b"]);
    }
    folder.write("o.pdn", "[GameType \"20\"] 32-28 19-23 28x19 *");
    let text = played(
        &folder,
        &format!("{DUEL} -openings file=o.pdn format=pgn plies=1 -rounds 1 -maxmoves 1"),
    );
    assert_eq!((text.matches("1. 32-28 ").count(), text.matches("[%emt").count()), (2, 4));
}

#[test]
fn a_random_order_draws_a_seed_and_resumes_with_it() {
    let (folder, _) = with_openings();
    let duel = format!("{DUEL} -openings file=o.fen order=random -games 1 -maxmoves 1");
    let whole = format!("{duel} -rounds 12");
    let (other, first) = (played(&folder, &whole), played(&folder, &format!("{duel} -rounds 3")));
    folder.succeeds(&format!("{whole} -pgnout file=a.pdn"));
    let resumed = folder.text("a.pdn");
    assert!(resumed.starts_with(&first) && tags(&resumed, "Seed") != tags(&other, "Seed"));
    let again = played(&folder, &format!("{whole} -srand {}", tags(&first, "Seed")[0]));
    assert_eq!(tags(&again, "FEN"), tags(&resumed, "FEN"));

    // A file that names no seed was shuffled by the seed 1.
    let old = played(&folder, &format!("{duel} -rounds 3 -srand 1")).replace("[Seed \"1\"]\n", "");
    folder.write("a.pdn", &old);
    assert_eq!(folder.json(&format!("{whole} -pgnout file=a.pdn"))["games"], 12);
}

#[test]
fn a_named_match_resumes_after_a_cut_in_its_first_tag() {
    let (folder, duel) =
        (Folder::new(), format!("{DUEL} -rounds 1 -maxmoves 1 -event The \"Cup\""));
    let text = played(&folder, &duel);
    for cut in [14, text.rfind("[Event").unwrap() + 14] {
        folder.write("a.pdn", &text[..cut]);
        assert_eq!(folder.json(&format!("{duel} -pgnout file=a.pdn"))["games"], 2);
    }
}

#[test]
fn an_engine_resigns_by_its_own_first_score() {
    let folder = Folder::new();
    folder.write("o.fen", "B:W31-50:B1-10");
    for (rule, moves) in [("", 1), ("movecount=2", 3), ("twosided=true", 2)] {
        let report = folder.json(&format!("{DUEL} -openings file=o.fen -resign score=300 {rule}"));
        assert_eq!(
            (results(&report)[0], &report["players"][0]["moves"]),
            ([1, 0, 1], &moves.into())
        );
    }
}

#[test]
fn the_sprt_names_its_model() {
    let folder = Folder::new();
    played(&folder, &format!("{DUEL} -rounds 3"));
    let test = |sprt: &str| folder.json(&format!("match --merge a.pdn {sprt}"))["sprt"].clone();
    let (normalized, logistic) = (test("-sprt elo0=0 elo1=5"), test("--sprt 'elo0=0 elo1=5'"));
    assert_eq!([&normalized["model"], &logistic["model"]], ["normalized", "logistic"]);
    assert_ne!(normalized["llr"], logistic["llr"]);
    assert_eq!(
        [test("--sprt model=normalized"), test("-sprt model=logistic")],
        [normalized, logistic]
    );
    assert!(folder.succeeds("match --merge a.pdn -sprt elo1=5").contains("5 normalized Elo"));
}

#[test]
fn what_we_cannot_do_is_refused_with_the_reason() {
    for (arguments, cause) in [
        ("-rounds 5 -games 4", "-games must be 1 or 2"),
        ("-sprt model=bayesian", "cannot count pairs"),
        ("-report penta=false", "always count pairs"),
        ("-noswap", "take turns to open"),
        ("-log file=a.log", "RUST_LOG"),
        ("-each proto=uci", "UCI is for chess"),
        ("-openings file=o.fen order=shuffled", "'order=shuffled' is not supported"),
        ("-openings file=o.fen order=random --shard 1/2", "give a --seed"),
        ("-pgnout file=a.pdn nodes=true", "'nodes=true' is not supported"),
        ("-tournament swiss", "valid values: roundrobin gauntlet"),
    ] {
        with_openings().0.fails(&format!("{DUEL} {arguments}"), cause);
    }
}
