//! What the page asks of the rules. Every position is a FEN and the moves since.

use anyhow::{Context, Result, bail, ensure};
use damengine::pdn::{Reader, Record, result_text};
use damengine::tablebase::Tablebase;
use damengine::{Color, Game, Limits, Notation, Options, Piece, Position, Variant};
use serde_json::{Value, json};

use crate::host;
use damengine::analysis::Analyst;
use damengine::analysis::review::steps::{Drawn, reviewed};
use damengine::analysis::wording::{outcome_text, player_name, side_name};
use damengine::pasted_moves;

const REVIEW_NODES: u64 = 100_000;
/// A list of games ends here.
const MAX_GAMES: usize = 5000;

pub(crate) fn answer(input: &[u8]) -> Result<Value> {
    let (line, file) =
        input.split_at(input.iter().position(|&byte| byte == b'\n').unwrap_or(input.len()));
    let asked: Value = serde_json::from_slice(line)?;
    let text = |key: &str| asked[key].as_str().unwrap_or_default();
    if text("what") == "variants" {
        return Ok(Variant::ALL.iter().map(ToString::to_string).collect());
    }
    let (variant, file) =
        (Variant::from_label(text("variant"))?, file.get(1..).unwrap_or_default());
    let game = || played(variant, text("fen"), text("moves"));
    let record = || {
        let mut records = Reader::new(file, asked["insist"].as_bool().map(|_| variant), None);
        records
            .nth(asked["game"].as_u64().unwrap_or(0) as usize)
            .context("the text holds no game")?
            .context("cannot read it")
    };
    match text("what") {
        "start" => Ok(tree(&Record::new("", ["", ""], &game()?))?),
        "position" => Ok(position(&game()?)),
        "line" => line_from(game()?, text("line")),
        "set-up" => set_up(variant, text("pieces"), text("turn")),
        "list" => Ok(list(file)),
        "read" => tree(&record()?),
        "rewrite" => Ok(sound(&record()?)?.to_pdn(None)?.into()),
        "review" => review(record()?, asked["nodes"].as_u64().unwrap_or(REVIEW_NODES)),
        other => bail!("there is no request {other}"),
    }
}

fn played(variant: Variant, fen: &str, moves: &str) -> Result<Game> {
    let mut game = if fen.is_empty() { Game::new(variant) } else { Game::from_fen(variant, fen)? };
    for text in pasted_moves(moves) {
        game.play(Notation::printed(variant).read_move(&game, text)?)?;
    }
    Ok(game)
}

fn position(game: &Game) -> Value {
    let board = Drawn::new(Notation::printed(game.variant()));
    let legal = if game.outcome().is_some() { Vec::new() } else { game.legal_moves() };
    let ending = |outcome: damengine::Outcome| json!({ "text": outcome_text(outcome), "result": result_text(game.variant(), outcome.winner) });
    json!({
        "turn": side_name(game.turn()),
        "legal": Vec::from_iter(legal.iter().map(|&next| board.step(game, next, ""))),
        "ending": game.outcome().map(ending),
    })
}

/// The steps of some moves that a person has typed, or that the engine expects.
fn line_from(mut game: Game, line: &str) -> Result<Value> {
    let (notation, mut steps) = (Notation::printed(game.variant()), Vec::new());
    let board = Drawn::new(notation);
    for text in pasted_moves(line) {
        let next = game.parse_move(text).or_else(|_| notation.read_typed_move(&game, text))?;
        steps.push(board.step(&game, next, ""));
        game = game.after(next);
    }
    Ok(steps.into())
}

fn set_up(variant: Variant, letters: &str, turn: &str) -> Result<Value> {
    let pieces = [Color::White, Color::Black].map(|side| [Piece::Man(side), Piece::King(side)]);
    let squares = Notation::printed(variant).drawn_squares().zip(letters.chars());
    let placed = squares.filter_map(|((.., square), letter)| {
        Some((square, *pieces.as_flattened().iter().find(|piece| piece.letter() == letter)?))
    });
    let turn = if turn == side_name(Color::White) { Color::White } else { Color::Black };
    Ok(Game::from_position(variant, Position::from_pieces(turn, placed))?.fen().into())
}

fn list(file: &[u8]) -> Value {
    let title = |record: Record| {
        let [white, black] = [Color::White, Color::Black].map(|side| player_name(&record, side));
        format!("{white} – {black} {}", record.tag("Event").unwrap_or_default())
    };
    Reader::new(file, None, None).map_while(Result::ok).take(MAX_GAMES).map(title).collect()
}

fn sound(record: &Record) -> Result<&Record> {
    let (Some(game), None) = (record.game(), record.error()) else {
        bail!("{}", record.error().expect("a game with no start has an error"));
    };
    ensure!(
        game.history().len() == record.ply_count(),
        "the game sets up a new position on its way"
    );
    Ok(record)
}

/// A game with all that the user has written in it.
fn tree(record: &Record) -> Result<Value> {
    let start = sound(record)?.start().context("it has no start")?;
    let (variant, board) = (start.variant(), Drawn::new(Notation::printed(start.variant())));
    let mut first = board.position(start);
    first["comment"] = record.first_comment().into();
    let mut tagged = Record::new("", ["?", "?"], start);
    record.tags().iter().for_each(|(name, value)| {
        // Moves are written in the game's own frame, so the tags that name one are ours.
        if !["gametype", "fen", "setup"].contains(&name.to_lowercase().as_str()) {
            tagged.set_tag(name, value);
        }
    });
    // A long `GameType` may have put the other side's points first.
    if let Some(winner) = record.result().and_then(|text| record.read_result(text)) {
        tagged.set_winner(winner.side());
    }
    Ok(json!({
        "variant": variant.label(),
        "opener": side_name(variant.opener()),
        "tags": tagged.tags(),
        "layout": board.layout(),
        "start": first,
        "moves": board.line(record, record.plies().iter(), 0),
    }))
}

fn review(record: Record, nodes: u64) -> Result<Value> {
    let variant = sound(&record)?.variant().context("it is of no game that we play")?;
    let mut options = Options::default();
    (options.net, options.tt_size) = (host::net(variant)?, 18);
    options.tablebase = Tablebase::built_in();
    let review =
        Analyst::new(&options, Limits::new().nodes(nodes)).review_with(&record, &host::advance)?;
    let mut whole = reviewed(&review.source, &review, Notation::printed(variant));
    for (place, judged) in review.moves.iter().enumerate() {
        whole["moves"][place]["note"] = judged.assessment.to_string().into();
    }
    Ok(whole)
}
