//! Moves that somebody has typed or pasted, to go on from a position. They are read as those of a file are.

use super::boards::or_undeclared;
use super::game_text::{GameText, Item, ONLY_CAPTURE, Problem};
use super::replay::Replay;
use super::split::TextReader;
use crate::error::{Result, error, quote, refuse};
use crate::notation::text::TextSource;
use crate::notation::{Notation, SquareForm};
use crate::rules::{Game, Move};

/// The game after the main line of `text`, and the warnings about that text.
pub fn after_pasted_moves(game: &Game, text: &str) -> Result<(Game, Vec<Problem>)> {
    let Some(text) = only_game(text)? else { return Ok((game.clone(), Vec::new())) };
    let replay = replay(game, &text, Notation::read_move)?;
    Ok((replay.end, [text.warnings, replay.warnings].concat()))
}

/// One move in a form that [`Notation::read_typed_move`] takes, or pasted moves of both sides. An
/// error names the rule that a move breaks.
pub fn typed_moves(game: &Game, text: &str) -> Result<Vec<Move>> {
    let pasted = match only_game(text) {
        Ok(pasted) => pasted.unwrap_or_default(),
        Err(error) => {
            // One square, or squares with only blanks between them, are no PDN.
            let (number, squares) = text.rsplit_once(['.', '…']).unwrap_or(("", text));
            let squares = squares.trim().trim_end_matches(['!', '?']);
            let is_square = |word: &str| word.len() <= 3 && !word.contains('-');
            if squares.is_empty()
                || number.contains(['-', 'x', ':'])
                || !squares.split(' ').all(is_square)
            {
                return Err(error);
            }
            return Ok(vec![Notation::printed(game.variant()).read_typed_move(game, squares)?]);
        }
    };
    let replay = replay(game, &pasted, Notation::read_typed_move)?;
    if !replay.setups.is_empty() {
        refuse!(IllegalMove, "a game has no passes, and no new positions on its way");
    }
    if replay.steps.is_empty() {
        refuse!(Syntax, "{} holds no move", quote(text.trim()));
    }
    Ok(replay.steps.iter().map(|step| step.played).collect())
}

fn only_game(text: &str) -> Result<Option<GameText>> {
    let mut reader = TextReader::new(TextSource::new(text.as_bytes(), None));
    let mut next = || reader.next().expect("text in memory can be read");
    let Some(game) = next() else { return Ok(None) };
    if let Some(problem) = &game.error {
        refuse!(Syntax, "{}", problem.message);
    }
    if next().is_some() {
        refuse!(Syntax, "the text holds more than one game");
    }
    if game.tags.fen().is_some() {
        refuse!(Syntax, "the text has a FEN tag; give the position apart from the moves");
    }
    Ok(Some(game))
}

/// `read` reads one move. It explains the first illegal one, and decides on any that is ambiguous.
fn replay(
    game: &Game,
    text: &GameText,
    read: fn(Notation, &Game, &str) -> Result<Move>,
) -> Result<Replay> {
    let variant = game.variant();
    let replay_in = |notation| Ok(text.replay_line(notation, game.clone(), 0));
    let usual = replay_in(Notation::printed(variant));
    // With numbers, a typo in a single move could well be a legal move on another board.
    let replay = match text.square_form() {
        Some(SquareForm::Algebraic) => or_undeclared(usual, text, variant, replay_in),
        _ => usual,
    };
    let replay = replay.expect("the game is there to start from");
    let written = |item: usize| match &text.items[item] {
        Item::Move { text, .. } => text.as_str(),
        _ => unreachable!("the item of a move is a move"),
    };
    for (step, ply) in replay.steps.iter().zip(1..).filter(|(step, _)| step.is_ambiguous) {
        let before = Game::starting_from(variant, step.before);
        read(replay.notation, &before, written(step.first_item))
            .map_err(|error| error.within(format!("ply {ply}")))?;
    }
    let Some(problem) = &replay.error else { return Ok(replay) };
    let explained = (replay.illegal_item.map(written))
        .filter(|&text| text != ONLY_CAPTURE && !text.chars().take(2).all(char::is_alphabetic))
        .and_then(|text| read(replay.notation, &replay.end, text).err());
    let error = explained.unwrap_or_else(|| error!(IllegalMove, "{}", problem.message));
    let is_alone = text.items.iter().filter(|item| matches!(item, Item::Move { .. })).count() == 1;
    Err(if is_alone { error } else { error.within(format!("ply {}", replay.steps.len() + 1)) })
}
