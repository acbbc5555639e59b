use proptest::prelude::*;

use super::graph::Graph;
use super::*;
use crate::pdn::Record;
use crate::testing::{played_game, seeded};
use crate::{Limits, Mode, Options, Searcher};

fn grown(variant: Variant, root: Position, positions: usize) -> Book {
    let folder = tempfile::tempdir().unwrap();
    let options = Options { variant, tt_size: 10, ..Options::default() };
    let mut grower = Grower::new(&options);
    (grower.nodes, grower.root) = (Some(60), root);
    grower.grow(&folder.path().join("book"), positions, &|_| {}).unwrap()
}

/// A book with the given lines from `fen`. Each line is a list of moves and the score of the last
/// one.
fn written(fen: &str, lines: &[(&str, i32)]) -> (Book, Game) {
    let start = Game::from_fen(Variant::ENGLISH, fen).unwrap();
    let mut book = Book::new(start.variant());
    book.start_at(start.position());
    for (line, hundredths) in lines {
        let mut game = start.clone();
        for text in line.split(' ') {
            let played = game.parse_move(text).unwrap();
            let entry = book.entries.entry(game.position().key()).or_default();
            entry.move_mut(played).score = Some(Score(hundredths * HUNDREDTH));
            game.play(played).unwrap();
        }
    }
    Graph::of(&book, &book.roots).back_up(&mut book);
    (Book::from_bytes(&book.to_bytes().unwrap()).unwrap(), start)
}

fn scores(book: &Book, game: &Game) -> Vec<(String, i32)> {
    let row = |known: &BookMove| (game.move_text(known.played), known.score.unwrap().0 / HUNDREDTH);
    book.moves(game).iter().map(row).collect()
}

#[test]
fn a_book_that_is_saved_after_any_round_grows_on_as_if_it_had_not_been() {
    let folder = tempfile::tempdir().unwrap();
    let options = Options { variant: Variant::RUSSIAN, tt_size: 10, ..Options::default() };
    let mut grower = Grower::new(&options);
    grower.nodes = Some(60);
    let [whole, resumed] = ["whole", "resumed"].map(|name| folder.path().join(name));
    let rounds = std::cell::RefCell::new(Vec::new());
    grower.grow(&whole, 600, &|done| rounds.borrow_mut().push(done)).unwrap();
    for done in rounds.take() {
        grower.grow(&resumed, done, &|_| {}).unwrap();
    }
    assert!(std::fs::read(whole).unwrap() == std::fs::read(resumed).unwrap());
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_book_of_any_game_is_consistent_and_reads_back(played in played_game()) {
        let start = played.restarted();
        prop_assume!(start.outcome().is_none() && start.position().is_plain());
        let book = grown(start.variant(), *start.position(), 25);
        let mut importer = Importer::new(book, Some(200)).unwrap();
        importer.add(&Record::new("", ["", ""], &played)).unwrap();
        let bytes = importer.finish().to_bytes().unwrap();
        let book = Book::from_bytes(&bytes).unwrap();
        prop_assert!(book.to_bytes().unwrap() == bytes && (1..=25).contains(&book.positions()));
        prop_assert_eq!(book.games(), 1);
        for known in book.moves(&start).iter().filter(|known| known.score.is_some()) {
            let next = start.after(known.played);
            if let Some(value) = book.moves(&next).first().and_then(|best| best.score) {
                prop_assert_eq!(known.score, Some(flip_view(next.position(), value)));
            }
        }
    }

    #[test]
    fn a_changed_file_is_refused_or_read_and_never_panics(index: usize, byte: u8) {
        let mut bytes = include_bytes!("../../tests/data/formats/v1.book").to_vec();
        let end = bytes.len() - 4;
        bytes[index % end] ^= byte.max(1);
        prop_assert!(Book::from_bytes(&bytes).is_err());
        let checksum = crc32fast::hash(&bytes[..end]);
        bytes[end..].copy_from_slice(&checksum.to_le_bytes());
        if let Ok(book) = Book::from_bytes(&bytes) {
            prop_assert!(Book::from_bytes(&book.to_bytes().unwrap()).is_ok());
        }
    }
}

#[test]
fn a_value_comes_back_along_every_order_of_moves() {
    let lines = [("9-13 21-17", 0), ("11-15 24-20 8-11", 0), ("12-16 23-19", -5)];
    let (book, start) = written("B:W21-32:B1-12", &lines);
    assert_eq!(scores(&book, &start)[0], ("12-16".into(), 5));

    let lines = [("9-13 24-20 11-15", 0), ("11-15 24-20 9-13 22-18", 30)];
    let (book, start) = written("B:W21-32:B1-12", &lines);
    assert_eq!(scores(&book, &start), [("9-13".into(), -30), ("11-15".into(), -30)]);
}

#[test]
fn a_circle_is_a_draw_unless_a_side_can_do_better() {
    let circle = ("1-5 32-28 5-1 28-32", 70);
    let (book, start) = written("B:WK32:BK1", &[circle, ("1-6", -20)]);
    assert_eq!(scores(&book, &start), [("1-5".into(), 0), ("1-6".into(), -20)]);
    let (book, start) = written("B:WK32:BK1", &[circle, ("1-6", -20), ("1-5 32-27", 40)]);
    assert_eq!(scores(&book, &start), [("1-6".into(), -20), ("1-5".into(), -40)]);
}

#[test]
fn the_book_is_left_when_its_move_would_repeat_a_position() {
    let (book, mut game) = written("B:WK32:BK1", &[("1-5 32-28 5-1 28-32", 0)]);
    for is_book in [true, true, true, false] {
        let line = book.choose(&game, &Options::default());
        assert_eq!(line.is_some(), is_book);
        line.into_iter().for_each(|line| game.play(line.pv[0]).unwrap());
    }
}

#[test]
fn the_margin_holds_for_its_plies_and_the_seed_decides() {
    let (book, start) = written("B:W21-32:B1-12", &[("11-15", 3), ("9-14", -1), ("9-13", -2)]);
    let chosen = |book_ply, seed| {
        let options = Options { book_ply, seed, ..Options::default() };
        start.move_text(book.choose(&start, &options).unwrap().pv[0])
    };
    let all = |book_ply| {
        std::collections::BTreeSet::from_iter((1..40).map(|seed| chosen(book_ply, seed)))
    };
    assert!(all(1).iter().eq(["11-15", "9-14"]) && all(0).iter().eq(["11-15"]));
    assert!((1..40).all(|seed| chosen(1, seed) == chosen(1, seed)));
    assert!((0..60).any(|_| chosen(1, 0) != chosen(1, 0)));
}

#[test]
fn only_a_search_for_a_move_uses_the_book() {
    let mut searcher =
        Searcher::new(Options { book: true, tt_size: 10, ..Options::default() }).unwrap();
    for (mode, is_book) in [(Mode::Think, true), (Mode::Analyze, false), (Mode::Ponder, false)] {
        let answer =
            searcher.search(&Game::new(Variant::NORMAL), Limits::new().depth(2).mode(mode));
        assert_eq!(answer.unwrap().info.is_book, is_book);
    }
}

#[test]
fn the_english_book_plays_on_from_every_three_move_opening() {
    let book = Book::built_in(Variant::ENGLISH).unwrap();
    let mut games = vec![Game::new(Variant::ENGLISH)];
    for _ in 0..3 {
        let next =
            |game: &Game| Vec::from_iter(game.legal_moves().iter().map(|&legal| game.after(legal)));
        games = games.iter().flat_map(next).collect();
    }
    assert_eq!(games.len(), 302);
    for game in games {
        let is_decided = book.moves(&game)[0].score.unwrap().0.abs() >= DECISIVE.0;
        assert!(is_decided || book.choose(&game, &Options::default()).is_some(), "{}", game.fen());
    }
}

#[test]
fn the_built_in_books_are_small() {
    for (variant, bytes) in BUILT_IN {
        assert!(bytes.len() <= 300_000 && Book::from_bytes(bytes).unwrap().variant == variant);
    }
}
