//! Telling text for people from PDN.

use super::chars::{before, is_line_end, is_space, skip_blanks, unwrapped};
use super::printed::after_move;
use super::tag_pair::TagPair;
use super::token::{Token, read_token};

/// No more tokens than this are looked at.
const MAX_WORDS: usize = 200;

/// The text from here to the end of the line, if it is not PDN. A tag, a comment or the start of
/// the moves ends it sooner.
pub(super) fn prose(input: &str) -> Option<(Token, &str)> {
    let (mut rest, mut has_word, mut has_move, mut has_pdn) = (input, false, false, false);
    for _ in 0..MAX_WORDS {
        let next = skip_blanks(rest);
        let is_new_line = before(rest, next).contains(is_line_end);
        if next.is_empty() || is_new_line || next.starts_with(['{', '%']) {
            break;
        }
        let (token, after) = read_token(next);
        match token {
            Token::Tag(TagPair { has_quotes: false, .. }) if has_word => {}
            Token::Tag(_) | Token::BrokenTag(_) | Token::Setup(_) => break,
            Token::Move(text) if is_date(&text) => has_word = true,
            Token::Move(_) if !has_word => return None,
            Token::Unknown(word) if !has_word && is_mistyped_move(&word) => return None,
            Token::Move(_) | Token::Number(Some(0 | 1)) if has_word && starts_with_move(after) => {
                break;
            }
            Token::Move(_) => has_move = true,
            Token::BareNumber(_) if !has_word && !ends_line(after) => return None,
            Token::Unknown(_) | Token::BareNumber(_) => has_word = true,
            Token::Number(_) | Token::Result(_) | Token::Open | Token::Cross | Token::Pass(_) => {
                has_pdn = true;
            }
            Token::Mark(glyph) if glyph.starts_with('$') => has_pdn = true,
            _ => {}
        }
        rest = after;
    }
    let text = before(input, rest).trim_end_matches("\\r");
    (has_word || !has_pdn && !text.is_empty())
        .then(|| (Token::Prose { text: text.into(), has_move }, rest))
}

/// Where a sentence would start.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) is_among_moves: bool,
    pub(super) starts_line: bool,
}

/// The paragraph that starts here, if it talks about moves and does not record them, as in
/// `Most players would answer 14-19 28x19 at once.`
pub(super) fn sentence(input: &str, place: Place) -> Option<(Token, &str)> {
    let (mut rest, mut whole) = (input, Wording::default());
    while whole.tokens < MAX_WORDS {
        let next = skip_blanks(rest);
        let is_first = whole.tokens == 0;
        let breaks = before(rest, next).replace("\r\n", "\n").matches(is_line_end).count();
        if !is_first && breaks != 1 {
            break;
        }
        let (line, after) = Wording::of_line(next)?;
        // The last line of a paragraph may hold nothing but a move and the full stop.
        let ends_it = place.is_among_moves && before(next, after).ends_with('.');
        if line.tokens == 0 || !is_first && (line.starts_game || line.words == 0 && !ends_it) {
            break;
        }
        (whole, rest) = (whole.followed_by(line), after);
    }
    let text = before(input, rest).trim_end_matches("\\r");
    let Wording { words, moves, ends_in_word, starts_game, has_result, .. } = whole;
    // Before a game, a caption may lead into its moves, and words may follow its result.
    let may_be_a_game = !place.is_among_moves || starts_game;
    if moves == 0 || may_be_a_game && (has_result || !ends_in_word) {
        return None;
    }
    let is_finished = ends_in_word || text.ends_with(['.', '!', '?']);
    let is_sentence = match place.starts_line && !starts_with_move(input) && !may_be_a_game {
        true => words > moves || is_finished && moves <= 2 * words,
        false => words >= 3 && words > moves && is_finished,
    };
    let is_set_off = place.starts_line || input.starts_with(char::is_uppercase);
    let has_move = !place.is_among_moves;
    (is_sentence && is_set_off)
        .then(|| (Token::Prose { text: unwrapped(text, " "), has_move }, rest))
}

/// What some text is made of.
#[derive(Clone, Copy, Default)]
struct Wording {
    tokens: usize,
    words: usize,
    moves: usize,
    /// Whether a word follows the last move.
    ends_in_word: bool,
    /// Whether it has a move with the number 1.
    starts_game: bool,
    has_result: bool,
}

impl Wording {
    /// Of the text up to the end of the line, a tag or a comment. `None` if it is surely PDN: it
    /// starts with a typo in a move, or its moves end in a result.
    fn of_line(input: &str) -> Option<(Self, &str)> {
        const MAX_LEADING_MOVES: usize = 2;
        let (mut rest, mut line) = (input, Self::default());
        while line.tokens < MAX_WORDS && !ends_line(rest) {
            let next = skip_blanks(rest);
            let (token, after) = read_token(next);
            match token {
                Token::Tag(TagPair { has_quotes: false, .. }) if line.words > 0 => {}
                Token::Tag(_) | Token::Setup(_) | Token::Comment(_) => break,
                Token::BrokenTag(_) | Token::Broken(_) => break,
                Token::Move(_) if line.words == 0 && line.moves == MAX_LEADING_MOVES => {
                    return Some((Self::default(), input));
                }
                Token::Move(text) if !is_date(&text) => {
                    (line.moves, line.ends_in_word) = (line.moves + 1, false);
                }
                Token::Unknown(word) if line.words == 0 && is_mistyped_move(&word) => return None,
                Token::Unknown(word) if word.contains(char::is_alphabetic) => {
                    (line.words, line.ends_in_word) = (line.words + 1, true);
                }
                Token::Number(Some(0)) | Token::BareNumber(0) => {
                    line.starts_game |= starts_with_move(after);
                }
                Token::Result(_) if line.moves > 0 && ends_line(after) => return None,
                Token::Result(_) => line.has_result = true,
                _ => {}
            }
            (line.tokens, rest) = (line.tokens + 1, after);
        }
        Some((line, rest))
    }

    fn followed_by(self, line: Self) -> Self {
        Self {
            tokens: self.tokens + line.tokens,
            words: self.words + line.words,
            moves: self.moves + line.moves,
            ends_in_word: line.ends_in_word,
            starts_game: self.starts_game || line.starts_game,
            has_result: self.has_result || line.has_result,
        }
    }
}

fn ends_line(input: &str) -> bool {
    let next = skip_blanks(input);
    next.is_empty() || before(input, next).contains(is_line_end)
}

fn starts_with_move(input: &str) -> bool {
    after_move(input.trim_start_matches(is_space)).is_some()
}

fn is_date(text: &str) -> bool {
    text.split('-').any(|part| part.len() == 4 && part.parse::<u16>().is_ok())
}

/// Such as `3Z-28`.
fn is_mistyped_move(word: &str) -> bool {
    let is_short = |part: &str| part.chars().count() <= 3;
    word.contains(|c: char| c.is_ascii_digit())
        && word.contains(['-', 'x', ':'])
        && !word.contains(":W")
        && word.split(['-', 'x', ':']).all(is_short)
}
