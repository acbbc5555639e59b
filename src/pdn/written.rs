//! The moves of one line of a [`GameText`], as they are written.

use super::game_text::{GameText, Item, ONLY_CAPTURE, PASS};

#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    pub(super) text: &'a str,
    pub(super) line: u64,
    /// Its index among the items.
    pub(super) item: usize,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Move,
    /// A move that is alone in a pair of brackets. That is a variation in PDN, but Dutch writers
    /// put all of Black's moves so.
    Bracketed,
    Setup,
    Pass,
}

impl GameText {
    /// The line whose items start at `first`. Of its variations, it has those that are one move,
    /// unless their number is that of a move next to them, which they then replace.
    pub(super) fn written_line(&self, first: usize) -> Vec<Written<'_>> {
        let mut line = Vec::with_capacity(self.items.len().min(256));
        // The first thing that the open variation plays, and whether it still is the only one. A
        // cross after it does not count, since that may mark a win.
        let (mut depth, mut bracketed, mut is_single) = (0, None, false);
        // The number of the line's last move, as written or counted on.
        let mut last_turns = None;
        let is_numbered = |written: &Written, turns: Option<u32>| {
            turns.is_some() && self.items[written.item].turns() == turns
        };
        for (item, content) in self.items.iter().enumerate().skip(first) {
            let (text, number, kind) = match content {
                Item::Move { text, line, .. } => (text.as_str(), *line, Kind::Move),
                Item::Setup { fen, line } => (fen.as_str(), *line, Kind::Setup),
                Item::Pass { line } => (PASS, *line, Kind::Pass),
                Item::Open => {
                    is_single = depth == 0 || is_single && bracketed.is_some();
                    depth += 1;
                    continue;
                }
                Item::Close if depth == 0 => break,
                Item::Close => {
                    depth -= 1;
                    let single = bracketed.take_if(|_| depth == 0).filter(|_| is_single);
                    line.extend(single.filter(|single| !is_numbered(single, last_turns)));
                    continue;
                }
                Item::Mark(_) | Item::Comment(_) => continue,
            };
            let written = Written { text, line: number, item, kind };
            if depth == 0 {
                let turns = content.turns();
                let replaces =
                    |it: &mut Written| it.kind == Kind::Bracketed && is_numbered(it, turns);
                while line.pop_if(replaces).is_some() {}
                last_turns = turns.or(last_turns.map(|last| last + 1));
                line.push(written);
            } else if depth == 1 && !(text == ONLY_CAPTURE && bracketed.is_some()) {
                is_single &= bracketed.is_none() && kind == Kind::Move;
                bracketed = Some(Written { kind: Kind::Bracketed, ..written });
            }
        }
        line
    }
}
