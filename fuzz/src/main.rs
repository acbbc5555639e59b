//! Feeds libFuzzer's inputs to the parser that `PARSER` names. Nothing may panic or hang, and what
//! has been read has to read the same once it is written.

#![no_main]

use std::sync::LazyLock;

use damengine::book::Book;
use damengine::pdn::Reader;
use damengine::protocol::dxp::Message;
use damengine::tablebase::Tablebase;
use damengine::{Game, Net, Notation, Options, Variant, hub, train};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    static PARSER: LazyLock<String> =
        LazyLock::new(|| std::env::var("PARSER").expect("PARSER is set"));
    let text = String::from_utf8_lossy(bytes);
    let variant = Variant::ALL[bytes.len() % Variant::ALL.len()];
    match PARSER.as_str() {
        "hub" => hub_lines(&text),
        "fen" => fen(variant, &text),
        "moves" => moves(variant, &text),
        "pdn" => pdn(bytes),
        "dxp" => dxp(variant, bytes),
        "stored" => stored(bytes.to_vec()),
        "checkpoint" => checkpoint(bytes),
        other => panic!("there is no parser {other}"),
    }
});

fn hub_lines(text: &str) {
    // These commands are meant to be slow or to open files, so they are left out.
    let is_quick = |line: &&str| {
        !["go", "perft", "tt-size", "net", "tables"]
            .iter()
            .any(|word| line.to_lowercase().contains(word))
    };
    let mut options = Options::default();
    options.tt_size = 4;
    let mut session = hub::Session::new(options).expect("the options are valid");
    let script = text.lines().filter(is_quick).collect::<Vec<_>>().join("\n");
    for line in
        session.answer(&script).into_iter().chain(session.answer("level nodes=20\ngo think"))
    {
        assert!(!line.contains(char::is_control), "{line:?}");
    }
}

fn fen(variant: Variant, text: &str) {
    let _ = Variant::from_label(text);
    for game in [Game::from_fen(variant, text), Notation::standard(variant).read_position(text)]
        .into_iter()
        .flatten()
    {
        assert_eq!(Game::from_fen(variant, &game.fen()).map(|again| again.fen()), Ok(game.fen()));
        assert!(game.outcome().is_some() || !game.legal_moves().is_empty());
    }
}

/// The first line may be a FEN.
fn moves(variant: Variant, text: &str) {
    let start = Game::from_fen(variant, text.lines().next().unwrap_or_default());
    let (mut game, notation) = (start.unwrap_or(Game::new(variant)), Notation::printed(variant));
    for line in text.lines() {
        if let Ok(played) = game.parse_move(line).or_else(|_| notation.read_typed_move(&game, line))
        {
            assert_eq!(game.parse_move(&game.move_text(played)), Ok(played));
            game.play(played).expect("a move that was read is legal");
        }
    }
}

fn pdn(bytes: &[u8]) {
    for record in Reader::new(bytes, None, None).flatten().filter(|record| record.error().is_none())
    {
        let text = record.to_pdn(None).expect("a good game can be written");
        let again: Vec<_> =
            Reader::new(text.as_bytes(), record.variant(), None).flatten().collect();
        let ends: Vec<_> =
            again.iter().map(|read| (read.error(), read.game().map(Game::fen))).collect();
        assert_eq!(ends, [(None, record.game().map(Game::fen))], "{text}");
        assert_eq!(record.plies().len(), again[0].ply_count(), "{text}");
    }
}

fn dxp(variant: Variant, bytes: &[u8]) {
    let notation = Notation::standard(variant);
    if let Ok(message) = Message::parse(bytes, notation) {
        let text = message.write(notation);
        assert_eq!(
            Message::parse(text.as_bytes(), notation)
                .expect("we read what we write")
                .write(notation),
            text
        );
        if let Message::Move { played, .. } = message {
            let _ = played.in_game(&Game::new(variant), notation);
        }
    }
}

/// The file's checksum is corrected first, since otherwise every changed input would be rejected
/// there.
fn stored(mut bytes: Vec<u8>) {
    const TABLE_HEADER: usize = 128;
    let end =
        if bytes.starts_with(b"DAMETAB") { bytes.len().min(TABLE_HEADER) } else { bytes.len() };
    let Some((content, checksum)) = bytes[..end].split_last_chunk_mut() else { return };
    *checksum = crc32fast::hash(content).to_le_bytes();
    let _ = Net::from_bytes(&bytes);
    if let Ok(book) = Book::from_bytes(&bytes) {
        let written = book.to_bytes().expect("a book that was read is not too large");
        let again = Book::from_bytes(&written).expect("we read what we write");
        assert_eq!(
            again.moves(&Game::new(book.variant())).len(),
            book.moves(&Game::new(book.variant())).len()
        );
    }
    let file = tempfile::NamedTempFile::new().expect("there is room for a file");
    std::fs::write(&file, &bytes).expect("there is room for a file");
    let _ = train::read_games(file.path());
    if let Ok(tables) = Tablebase::from_bytes([bytes]) {
        for &variant in Variant::ALL {
            for game in ["W:WK1:BK13", "B:W20:BK3", "W:W30:B9"]
                .iter()
                .flat_map(|fen| Game::from_fen(variant, fen))
            {
                tables.probe(&game);
            }
        }
    }
}

/// A checkpoint is too large to be an input, so each input is XORed into the start of a sound one.
fn checkpoint(start: &[u8]) {
    static RUN: LazyLock<(train::Trainer, train::Samples, Vec<u8>)> = LazyLock::new(|| {
        let (mut trainer, folder) =
            (train::Trainer::default(), tempfile::tempdir().expect("there is room"));
        trainer.epochs = 1;
        let games = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/data/formats/v1.games");
        let samples = trainer.read(&[games.into()], &|_| {}).expect("the games are sound");
        let mut sound = Vec::new();
        let keep = &mut |_| {
            sound = std::fs::read(folder.path().join("net.checkpoint")).expect("it was saved")
        };
        trainer.fit(&samples, &folder.path().join("net"), &|_| {}, keep).expect("there is room");
        (trainer, samples, sound)
    });
    let (trainer, samples, sound) = &*RUN;
    let mut bytes = sound.clone();
    bytes.iter_mut().zip(start).for_each(|(byte, change)| *byte ^= change);
    let (content, checksum) = bytes.split_last_chunk_mut().expect("it has a checksum");
    *checksum = crc32fast::hash(content).to_le_bytes();
    let folder = tempfile::tempdir().expect("there is room for a folder");
    std::fs::write(folder.path().join("net.checkpoint"), bytes).expect("there is room for a file");
    if trainer.fit(samples, &folder.path().join("net"), &|_| {}, &mut |_| {}).is_ok() {
        Net::load(&folder.path().join("net")).expect("we read what we write");
    }
}
