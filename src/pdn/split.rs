//! From tokens to games. A game ends at its result, where the next one starts, or with the file.

use std::fmt::Display;
use std::io::{self, Read};
use std::mem::{replace, take};

use compact_str::CompactString;

use super::game_text::{FORCED, GameText, Item, MAX_NESTING, ONLY_CAPTURE, Problem};
use super::lexer::{Gap, Lexer, Located};
use super::plain::Plain;
use super::result::points;
use super::tag_pair::{TagPair, starts_tag};
use super::token::{Token, not_a_move};
use crate::error::quote;
use crate::notation::text::TextSource;

/// The most bytes of one game that are kept.
pub(crate) const MAX_GAME_LEN: u64 = 2 << 20;
const MAX_TAGS: usize = 1000;
const MAX_WARNINGS: usize = 20;

pub(super) struct TextReader<R> {
    pub(super) lexer: Lexer<R>,
    game: Draft,
}

impl<R: Read> TextReader<R> {
    pub(super) fn new(source: TextSource<R>) -> Self {
        Self::resume(String::new(), source, 1, 0)
    }

    /// Starts in the middle of a file, at the game with which `text` begins.
    pub(super) fn resume(text: String, source: TextSource<R>, line: u64, offset: u64) -> Self {
        Self { lexer: Lexer::resume(text, source, line, offset), game: Draft::default() }
    }

    /// A game is returned only once the next has begun, since comments at the end of the file belong to
    /// the last game.
    pub(super) fn next(&mut self) -> io::Result<Option<GameText>> {
        let mut ended = None;
        while let Some(mut located) =
            self.lexer.next(self.game.is_among_moves(), !self.game.open.is_empty())?
        {
            let follows_move = replace(
                &mut self.game.follows_move,
                matches!(located.token, Token::Move(_) | Token::Mark(_)),
            );
            if self.is_punctuation(&located, follows_move) {
                continue;
            }
            if let Some(meant) = self.meaning_here(&located) {
                located.token = meant;
            }
            if self.game.is_game && self.starts_game(&located) {
                ended = Some(take(&mut self.game));
                self.game.follows_move = matches!(located.token, Token::Move(_));
            }
            self.game.add(located);
            if self.game.is_among_moves() && self.game.prose.is_none() {
                let end = self.game.text.offset + MAX_GAME_LEN;
                self.lexer.read_plain(end, |word, line| self.game.add_plain(word, line))?;
            }
            if self.game.is_game && ended.is_some() {
                return Ok(ended.and_then(Draft::finish));
            }
        }
        let rest = take(&mut self.game);
        let Some(mut last) = ended else { return Ok(rest.finish()) };
        last.text.items.extend(rest.text.items);
        last.text.warnings.extend(rest.text.warnings.into_iter().chain(rest.text.error));
        Ok(last.finish())
    }

    /// Whether it is a comma between moves, or the cross that books put right after a winning move.
    fn is_punctuation(&self, Located { token, gap, .. }: &Located, follows_move: bool) -> bool {
        match token {
            Token::Cross => follows_move && *gap == Gap::Nothing,
            Token::Noise(text) => matches!(&**text, "," | ";") && self.game.is_among_moves(),
            _ => false,
        }
    }

    /// What a token means at this point of the game, if that depends on the point.
    fn meaning_here(&self, Located { token, gap, .. }: &Located) -> Option<Token> {
        match token {
            &Token::BareNumber(turns) if self.game.may_be_next_number(turns) => {
                Some(Token::Number(Some(turns)))
            }
            Token::Cross if self.is_cross_a_move(*gap) => Some(Token::Move(ONLY_CAPTURE.into())),
            Token::Pass(text) if !self.game.is_among_moves() => Some(Token::Noise(text.clone())),
            Token::Unknown(word)
                if self.game.is_among_moves() && matches!(&**word, "pass" | "null") =>
            {
                Some(Token::Pass(word.clone()))
            }
            // In the main line, one dash after a number is a move that nobody knows.
            Token::Noise(dash) if matches!(&**dash, "-" | "–") && self.game.number.is_some() => {
                (!self.game.open.is_empty()).then(|| Token::Pass(dash.clone()))
            }
            Token::Result("*") if self.marks_forced_move(*gap) => Some(Token::Mark(FORCED.into())),
            Token::Tag(TagPair { name, value, has_quotes: false, .. }) if self.game.has_moves => {
                let leads_a_game = || {
                    let next = self.lexer.ahead().next();
                    matches!(next, Some((_, Token::Tag(_) | Token::Number(Some(0 | 1)))))
                };
                let is_tag = *gap >= Gap::LineBreak && (self.game.has_ended() || leads_a_game());
                (!is_tag).then(|| Token::Comment(format!("{name} {value}").trim_end().into()))
            }
            _ => None,
        }
    }

    /// A cross that is set off from the moves may be an ornament between two games.
    fn is_cross_a_move(&self, gap: Gap) -> bool {
        let game = &self.game;
        let next = || self.lexer.ahead().map(|(_, token)| token).find(|it| *it != Token::Cross);
        match (game.has_ended(), game.has_moves) {
            (true, _) => false,
            (_, true) if gap < Gap::BlankLine && !game.has_ornament || game.number.is_some() => {
                true
            }
            (_, true) => matches!(next(), Some(Token::Move(_) | Token::Number(Some(1..)))),
            _ if game.has_tags => game.text.tags.fen().is_some(),
            _ => {
                !matches!(next(), Some(Token::Tag(_) | Token::Number(Some(0)) | Token::Unknown(_)))
            }
        }
    }

    /// A `*` after a move ends the game, unless the moves go on.
    fn marks_forced_move(&self, gap: Gap) -> bool {
        let game = &self.game;
        let follows_move = match game.text.items[..] {
            [.., Item::Open, Item::Move { .. }, Item::Close] => gap == Gap::Nothing,
            [.., Item::Move { .. } | Item::Mark(_)] => true,
            _ => false,
        };
        if !follows_move || game.has_ended() {
            return false;
        }
        let is_attached = gap == Gap::Nothing;
        let is_remark = |token: &Token| matches!(token, Token::Comment(_) | Token::Mark(_));
        match self.lexer.ahead().find(|(_, token)| !is_remark(token)) {
            _ if !game.open.is_empty() => is_attached,
            Some((_, Token::Number(Some(turns)))) => {
                let goes_on = |last| (last + 1..=last + 2).contains(&turns);
                is_attached && turns > 0 || game.last_number.is_some_and(goes_on)
            }
            Some((next_gap, Token::Move(_) | Token::Cross | Token::Number(None))) => {
                is_attached || game.last_number.is_some() && next_gap < Gap::LineBreak
            }
            Some((_, Token::Open | Token::Setup(_) | Token::Result(_))) => is_attached,
            _ => false,
        }
    }

    fn starts_game(&self, Located { token, gap, .. }: &Located) -> bool {
        let (game, is_apart) = (&self.game, *gap == Gap::BlankLine);
        match token {
            Token::Tag(pair) => self.starts_header(pair, is_apart),
            Token::BrokenTag(_) => game.has_ended() || game.has_moves && is_apart,
            // A result between the tags and the moves is a heading.
            Token::Move(_) | Token::Number(_) | Token::Setup(_) if game.has_ended() => {
                game.has_moves || game.text.terminator.as_deref() == Some("*")
            }
            Token::Number(Some(0)) => self.numbers_start_again(*gap),
            Token::Comment(_) | Token::Prose { .. } | Token::Result(_) => {
                game.has_ended() && is_apart
            }
            _ => false,
        }
    }

    /// Whether a tag belongs to another game. A single repeated tag is taken for a typo.
    fn starts_header(&self, pair: &TagPair, is_apart: bool) -> bool {
        let text = &self.game.text;
        let repeats_later = || {
            let is_near = |(gap, _): &(Gap, Token)| *gap < Gap::BlankLine;
            let mut names = self.lexer.ahead().take_while(is_near).map_while(|next| match next {
                (_, Token::Tag(later)) => Some(later.name),
                _ => None,
            });
            names.any(|name| name != pair.name && text.tags.get(&name).is_some())
        };
        let game = &self.game;
        if game.has_moves || game.has_ended() {
            // A line between two tags may look like PDN, as `2-0` and `32-28 opening` do.
            let is_junk = match text.terminator.as_deref() {
                Some(result) => result != "*" && !game.has_moves,
                None => game.plies == 0 || game.plies == 1 && text.error.is_some(),
            };
            let is_new = || is_apart || text.tags.get(&pair.name).is_some() || repeats_later();
            return !is_junk || game.has_tags && is_new();
        }
        let is_spoiled = text.error.is_some() || !game.open.is_empty();
        match text.tags.get(&pair.name) {
            Some(fen) if pair.name.eq_ignore_ascii_case("FEN") && fen != pair.value.trim() => true,
            Some(_) => is_apart || repeats_later(),
            None => is_apart && game.has_tags && (is_spoiled || repeats_later()),
        }
    }

    /// Whether a `1.` starts another game. It may also be a mistyped number, or one for each side.
    fn numbers_start_again(&self, gap: Gap) -> bool {
        let next_number = || {
            self.lexer.ahead().find_map(|(_, token)| match token {
                Token::Number(turns) => turns,
                Token::Tag(_) | Token::Result(_) => Some(0),
                _ => None,
            })
        };
        match self.game.plies {
            _ if !self.game.open.is_empty() => false,
            0 => false,
            1 => gap == Gap::BlankLine,
            _ => next_number().map_or(gap >= Gap::LineBreak, |turns| {
                turns <= 2 && (turns > 0 || gap >= Gap::LineBreak)
            }),
        }
    }
}

/// Whether a line ends in `*`, or has several move numbers.
fn is_shaped_like_moves(text: &str) -> bool {
    let is_number =
        |word: &&str| word.split_once('.').is_some_and(|(n, _)| n.parse::<u8>().is_ok());
    text.ends_with(" *") || text.split_whitespace().filter(is_number).count() > 1
}

/// A game, as far as it has been read.
#[derive(Default)]
struct Draft {
    text: GameText,
    /// Whether there is more than comments and noise.
    is_game: bool,
    has_tags: bool,
    has_moves: bool,
    /// The moves of the main line since its position was set up, and the last number among them.
    plies: usize,
    last_number: Option<u32>,
    /// Whether the last token was a move or its mark.
    follows_move: bool,
    /// Whether a cross since the last move was ignored, so that more may follow in a row.
    has_ornament: bool,
    /// The number that waits for its move.
    number: Option<u32>,
    /// Prose may stand before the moves or after them, but not among them.
    prose: Option<Problem>,
    /// Prose that may be moves. It spoils the game, unless a tag or the first move follows.
    doubtful_prose: Option<Problem>,
    /// Text that stands where the moves belong. It spoils a game that turns out to have none.
    stand_in: Option<Problem>,
    /// The line of each open variation.
    open: Vec<u64>,
}

impl Draft {
    fn has_ended(&self) -> bool {
        self.text.terminator.is_some()
    }

    fn is_among_moves(&self) -> bool {
        self.has_moves && !self.has_ended()
    }

    /// A number with no dot counts only where that number is due, since it may be a move that has
    /// lost a sign or a digit.
    fn may_be_next_number(&self, turns: u32) -> bool {
        let is_free = !self.is_among_moves() || !self.open.is_empty() || self.plies == 0;
        let goes_on = |last: u32| (last / 2..=last / 2 + 1).contains(&(turns / 2));
        is_free
            || turns == 0
            || turns as usize == self.plies
            || self.last_number.is_some_and(goes_on)
    }

    fn add(&mut self, Located { token, line, offset, .. }: Located) {
        if self.text.line == 0 {
            (self.text.line, self.text.offset) = (line, offset);
        }
        self.is_game |= match &token {
            Token::Comment(_) | Token::Noise(_) | Token::Cross | Token::Prose { .. } => false,
            Token::Tag(pair) => pair.has_quotes || !pair.value.is_empty(),
            _ => true,
        };
        if matches!(token, Token::Move(_) | Token::Number(_) | Token::Setup(_)) {
            self.text.terminator = None;
            let prose = self.prose.take();
            if replace(&mut self.has_moves, true) && self.text.error.is_none() {
                self.text.error = prose;
            }
        }
        if matches!(token, Token::Tag(_) | Token::Number(Some(0 | 1))) {
            self.doubtful_prose = None;
        }
        if offset - self.text.offset > MAX_GAME_LEN && !matches!(token, Token::Result(_)) {
            return self
                .fail(line, format_args!("the game is longer than {} MB", MAX_GAME_LEN >> 20));
        }
        let is_main = self.open.is_empty();
        match token {
            Token::Tag(pair) => self.add_tag(pair, line),
            Token::Number(turns) => self.add_number(turns),
            Token::Move(text) => self.add_move(text, line),
            Token::Setup(fen) => {
                self.plies *= usize::from(!is_main);
                self.text.items.push(Item::Setup { fen, line });
            }
            Token::Pass(_) => self.text.items.push(Item::Pass { line }),
            Token::Cross => {
                self.has_ornament = true;
                self.warn(line, "'x' is ignored");
            }
            Token::BareNumber(turns) => self.fail(line, not_a_move(&(turns / 2 + 1).to_string())),
            Token::Mark(mark) => self.text.items.push(Item::Mark(mark)),
            Token::Comment(text) => {
                let has_tag = || text.match_indices('[').any(|(at, _)| starts_tag(&text[at..]));
                let has_bracket = memchr::memchr2(b'{', b'[', text.as_bytes()).is_some();
                if has_bracket && (text.contains('{') || has_tag()) {
                    self.warn(line, "a comment holds a '{' or a tag, so it may have lost its '}'");
                }
                self.text.items.push(Item::Comment(text));
            }
            Token::Open if self.open.len() == MAX_NESTING => {
                self.fail(line, format_args!("variations are nested more than {MAX_NESTING} deep"));
            }
            Token::Open => {
                self.open.push(line);
                self.text.items.push(Item::Open);
            }
            Token::Close => match self.open.pop() {
                // PDN has no empty variation.
                Some(_) if self.text.items.pop_if(|last| *last == Item::Open).is_some() => {}
                Some(_) => self.text.items.push(Item::Close),
                None => self.fail(line, "')' closes no variation"),
            },
            Token::Result(text) if !is_main => self.text.items.push(Item::Comment(text.into())),
            Token::Result(text) => self.end_with(text, line),
            Token::Noise(text) => self.warn(line, format_args!("{} is ignored", quote(&text))),
            Token::Prose { text, has_move } => self.add_prose(text, has_move, line),
            Token::Unknown(word) => self.cannot_read(line, not_a_move(&word)),
            Token::Broken(message) => self.cannot_read(line, message),
            Token::BrokenTag(message) => {
                self.has_tags = true;
                self.fail(line, message);
            }
        }
    }

    /// [`Self::add`] for a word among the moves, with no prose before it.
    #[inline(always)]
    fn add_plain(&mut self, word: Plain, line: u64) {
        self.follows_move = matches!(word, Plain::Move(_));
        match word {
            Plain::Number(turns) => self.add_number(Some(turns)),
            Plain::Move(text) => self.add_move(text.into(), line),
        }
    }

    #[inline(always)]
    fn add_number(&mut self, turns: Option<u32>) {
        self.number = turns;
        self.last_number = turns.filter(|_| self.open.is_empty()).or(self.last_number);
    }

    #[inline(always)]
    fn add_move(&mut self, text: CompactString, line: u64) {
        /// Room for most games at once saves growing the list five times.
        const USUAL_ITEMS: usize = 128;
        if self.text.items.capacity() == 0 {
            self.text.items.reserve(USUAL_ITEMS);
        }
        self.plies += usize::from(self.open.is_empty());
        self.has_ornament = false;
        self.text.items.push(Item::Move { text, line, turns: self.number.take() });
    }

    /// An error in the text before a game's first tag becomes a warning, since that text is not the game's.
    fn add_tag(&mut self, TagPair { name, value, is_damaged, .. }: TagPair, line: u64) {
        if self.has_moves || self.has_ended() {
            self.warn(line, "what stands before this tag is no game, and is ignored");
            (self.text.terminator, self.text.error) = (None, None);
            (self.has_moves, self.plies, self.last_number, self.number) = (false, 0, None, None);
        }
        self.stand_in = None;
        if !replace(&mut self.has_tags, true) {
            self.text.warnings.extend(self.text.error.take());
            self.text.line = line;
        }
        if let Some(&line) = take(&mut self.open).first() {
            self.warn(line, "'(' is ignored");
        }
        self.text.items.retain(|item| matches!(item, Item::Comment(_)));
        if self.text.tags.0.len() == MAX_TAGS {
            return self.fail(line, format_args!("the game has more than {MAX_TAGS} tags"));
        }
        if self.text.tags.get(&name).is_some_and(|first| first != value.trim()) {
            self.warn(line, format_args!("the tag {} is repeated; the first counts", quote(&name)));
        } else if value.contains(|c| matches!(c, '\x01'..='\x08')) {
            let name = quote(&name);
            self.warn(line, format_args!("the tag {name} is not text; --encoding may settle it"));
        } else if is_damaged {
            let (name, value) = (quote(&name), quote(&value));
            self.warn(line, format_args!("the tag {name} is damaged, and is read as {value}"));
        }
        self.text.tags.0.push((name, value));
    }

    /// A line that is not PDN is kept as a comment. It is an error if it may hold moves or a position.
    fn add_prose(&mut self, text: String, has_move: bool, line: u64) {
        // A row of dashes is harmless, and a problem may have a caption in place of moves.
        let is_ruled = text.chars().all(|c| "-=_~. ".contains(c));
        let is_caption = self.text.tags.fen().is_some() && !is_shaped_like_moves(&text);
        if !is_ruled && !is_caption && !self.has_ended() {
            self.stand_in.get_or_insert_with(|| Problem::new(line, not_a_move(&text)));
        }
        if !text.contains(char::is_alphanumeric) {
            return self.warn(line, format_args!("{} is ignored", quote(&text)));
        }
        // After `1.` may come moves in a notation that we do not know, unless it is a date.
        let first_move = text.strip_prefix("1.").and_then(|rest| rest.split_whitespace().next());
        if (has_move || first_move.is_some_and(|word| !word.contains('.'))) && !self.has_ended() {
            self.doubtful_prose.get_or_insert_with(|| Problem::new(line, not_a_move(&text)));
        }
        if text.contains(":W") && text.contains(":B") {
            let position = quote(&text);
            self.cannot_read(line, format!("{position} is no tag; write [FEN \"W:W31:B1\"]"));
        } else {
            self.warn(line, format_args!("{} is not PDN, and is read as a comment", quote(&text)));
            self.prose.get_or_insert_with(|| Problem::new(line, not_a_move(&text)));
        }
        self.text.items.push(Item::Comment(text));
    }

    fn end_with(&mut self, result: &str, line: u64) {
        let differs = |tag: &&str| result != "*" && points(tag) != points(result);
        if let Some(tag) = self.text.tags.get("Result").filter(differs) {
            let message =
                format!("the Result tag says {}, and the moves end with {result}", quote(tag));
            self.warn(line, message);
        }
        if self.text.terminator.as_deref().is_none_or(|earlier| earlier == "*") {
            self.text.terminator = Some(result.into());
        }
    }

    fn finish(mut self) -> Option<GameText> {
        if let Some(&line) = self.open.first() {
            self.fail(line, "a variation is never closed");
        }
        let has_no_move = !self.text.items.iter().any(|item| matches!(item, Item::Move { .. }));
        let stand_in = self.stand_in.take().filter(|_| self.is_game && has_no_move);
        let errors = [self.text.error.take(), self.doubtful_prose.take(), stand_in];
        let errors = errors.into_iter().flatten();
        self.text.error = errors.min_by_key(|error| error.line);
        // A score such as 4-6 looks like a move, but is the result if the tag says so.
        if !self.has_ended() {
            let last_move =
                self.text.items.iter().rposition(|item| matches!(item, Item::Move { .. }));
            if let Some(last) = last_move
                && let Item::Move { text, .. } = &self.text.items[last]
                && self.text.tags.get("Result") == Some(text)
            {
                self.text.terminator = Some(text.to_string());
                self.text.items.remove(last);
            }
        }
        // A file of nothing but prose is reported as one bad game, so that it does not pass as empty.
        if !self.is_game {
            self.text.error = Some(self.text.error.take().or(self.prose)?);
            self.text.warnings.clear();
        }
        Some(self.text)
    }

    fn cannot_read(&mut self, line: u64, message: String) {
        if self.has_ended() {
            self.warn(line, format_args!("after the result: {message}"));
        } else {
            self.fail(line, message);
        }
    }

    fn fail(&mut self, line: u64, message: impl Display) {
        self.text.error.get_or_insert_with(|| Problem::new(line, message));
    }

    fn warn(&mut self, line: u64, message: impl Display) {
        if self.text.warnings.len() < MAX_WARNINGS {
            self.text.warnings.push(Problem::new(line, message));
        }
    }
}
