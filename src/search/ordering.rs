//! Move ordering: the move from the transposition table comes first, and then the quiet moves in
//! the order of their history scores.

use arrayvec::ArrayVec;

use super::tuning::*;
use crate::board::{Board, Color, Square, Word};
use crate::rules::{Move, Position, Ruleset, SharpSteps, quiet};

const SQUARE_PAIRS: usize = Square::INDICES * Square::INDICES;
/// Few of the possible pairs of moves ever occur, so the continuation history is a small hash table
/// with this many index bits.
const REPLY_BITS: u32 = 14;

/// Identifies a move within its position in 14 bits. A quiet move is coded by its two squares, with
/// as many bits for each as the board needs. Two captures can have the same squares, so a capture
/// is coded by its index in the move generator's list, counted from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct MoveCode(pub(super) u16);

impl MoveCode {
    pub(super) const NONE: Self = Self(0);

    #[inline(always)]
    pub(super) fn of_quiet<W: Word>(step: Move<W>) -> Self {
        Self((step.from.index() << W::BITS.ilog2() | step.to.index()) as u16)
    }

    #[inline(always)]
    fn to_quiet<W: Word>(self) -> Move<W> {
        let square = |bits: u32| Square::new(bits % W::BITS);
        Move::quiet(square(u32::from(self.0) / W::BITS), square(self.0.into()))
    }

    /// Decodes the move, given the legal `moves` of its position.
    pub(super) fn among(self, board: Board, moves: &[Move]) -> Option<Move> {
        match moves {
            [only] => Some(*only),
            [first, ..] if first.is_capture() => moves.get(self.index().checked_sub(1)?).copied(),
            _ if board.is_wide() => Some(self.to_quiet()).filter(|step| moves.contains(step)),
            _ => Some(self.to_quiet::<u64>().cast()).filter(|step| moves.contains(step)),
        }
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0) % SQUARE_PAIRS
    }
}

/// How often each quiet move has caused a cutoff: in any position (butterfly history), and as the
/// reply to a particular move (continuation history).
pub(super) struct HistoryTable(Box<[i16; 2 * SQUARE_PAIRS + (1 << REPLY_BITS)]>);

impl Default for HistoryTable {
    fn default() -> Self {
        Self(Box::new([0; _]))
    }
}

impl HistoryTable {
    #[inline(always)]
    fn indices<W: Word>(turn: Color, last: MoveCode, code: MoveCode) -> [usize; 2] {
        let butterfly = turn as usize * W::BITS.pow(2) as usize + code.index();
        let hash = (u32::from(last.0) << 16 | butterfly as u32).wrapping_mul(0x9e37_79b1);
        [butterfly, 2 * SQUARE_PAIRS + (hash >> (32 - REPLY_BITS)) as usize]
    }

    #[inline(always)]
    fn score<W: Word>(&self, turn: Color, last: MoveCode, code: MoveCode) -> i32 {
        let [butterfly, reply] = Self::indices::<W>(turn, last, code);
        (16 * i32::from(self.0[butterfly]) + reply_weight() * i32::from(self.0[reply])) >> 6
    }

    /// Adds `bonus` to both of the move's scores. The step shrinks as a score nears
    /// [`HISTORY_LIMIT`], so recent results count most.
    #[inline(always)]
    fn add<W: Word>(&mut self, turn: Color, last: MoveCode, code: MoveCode, bonus: i32) {
        for index in Self::indices::<W>(turn, last, code) {
            let score = &mut self.0[index];
            *score += (bonus - i32::from(*score) * bonus.abs() / HISTORY_LIMIT) as i16;
        }
    }
}

/// Yields the moves of one position, best first. It works lazily: a cutoff by the transposition
/// table's move saves generating the quiet moves, and a later cutoff saves sorting the rest.
pub(super) struct MovePicker {
    tt_move: MoveCode,
    /// The best move so far. It is `tt_move` until the search finds a move that raises alpha.
    pub(super) best: MoveCode,
    /// The move that led to the position.
    last: MoveCode,
    /// Where the position's captures start in the thread's list, and how many there are.
    first_capture: usize,
    captures: usize,
    /// Each quiet move with its history score in the upper 16 bits and its code in the lower 16.
    /// The moves that have been picked are at the front.
    quiets: ArrayVec<i32, { quiet::MAX_MOVES }>,
    has_generated: bool,
    /// Whether to generate only the quiet moves that pass [`SharpSteps`].
    pub(super) only_sharp: bool,
    /// How many quiet moves that has left out.
    pub(super) left_out: usize,
    picked: usize,
    latest: MoveCode,
}

impl MovePicker {
    #[inline(always)]
    pub(super) fn new(
        tt_move: MoveCode,
        last: MoveCode,
        first_capture: usize,
        captures: usize,
    ) -> Self {
        let (quiets, latest) = (ArrayVec::new(), MoveCode::NONE);
        Self {
            tt_move,
            best: tt_move,
            last,
            first_capture,
            captures,
            quiets,
            has_generated: false,
            only_sharp: false,
            left_out: 0,
            picked: 0,
            latest,
        }
    }

    #[inline(always)]
    pub(super) fn next<R: Ruleset>(
        &mut self,
        rules: R,
        position: &Position<R::Word>,
        captures: &[Move<R::Word>],
        history: &HistoryTable,
    ) -> Option<Move<R::Word>> {
        let picked = if self.captures > 0 {
            self.next_capture(captures)?
        } else {
            self.latest = self.next_quiet(rules, position, history)?;
            self.latest.to_quiet()
        };
        self.picked += 1;
        Some(picked)
    }

    /// Captures come in the generator's order, except that `tt_move` is swapped with the first.
    #[inline(always)]
    fn next_capture<W: Word>(&mut self, captures: &[Move<W>]) -> Option<Move<W>> {
        if self.picked == self.captures {
            return None;
        }
        let tt_index = usize::from(self.tt_move.0).wrapping_sub(1);
        let tt_index = if tt_index < self.captures { tt_index } else { 0 };
        let index = match self.picked {
            0 => tt_index,
            index if index == tt_index => 0,
            index => index,
        };
        self.latest = MoveCode(if index + 1 < SQUARE_PAIRS { index as u16 + 1 } else { 0 });
        Some(captures[self.first_capture + index])
    }

    #[inline(always)]
    fn next_quiet<R: Ruleset>(
        &mut self,
        rules: R,
        position: &Position<R::Word>,
        history: &HistoryTable,
    ) -> Option<MoveCode> {
        if !self.has_generated {
            let has_tt_move =
                self.picked == 0 && self.tt_move != MoveCode::NONE && !self.only_sharp;
            if has_tt_move && quiet::allows(rules, position, self.tt_move.to_quiet()) {
                self.tt_move = MoveCode::of_quiet(self.tt_move.to_quiet::<R::Word>());
                return Some(self.tt_move);
            }
            self.generate(rules, position, history);
        }
        (self.picked < self.quiets.len()).then(|| self.bring_forward(self.picked))
    }

    #[inline(always)]
    fn generate<R: Ruleset>(
        &mut self,
        rules: R,
        position: &Position<R::Word>,
        history: &HistoryTable,
    ) {
        self.has_generated = true;
        let steps = match self.only_sharp {
            true => SharpSteps::of(rules, position),
            false => SharpSteps::all::<R>(position),
        };
        quiet::generate_onto(
            rules,
            position,
            #[inline(always)]
            |direction| steps.targets(direction),
            #[inline(always)]
            |step| {
                let code = MoveCode::of_quiet(step);
                let score = history.score::<R::Word>(position.turn, self.last, code);
                let score =
                    std::hint::select_unpredictable(code == self.tt_move, i16::MAX.into(), score);
                self.quiets.push(score << 16 | i32::from(code.0));
            },
        );
        if self.only_sharp {
            self.left_out = quiet::count(rules, position) as usize - self.quiets.len();
        } else if self.picked == 1 {
            self.bring_forward(0);
        }
    }

    /// Moves the best remaining move to `index`. This is one pass of a selection sort, written so
    /// that no branch depends on the scores.
    #[inline(always)]
    fn bring_forward(&mut self, index: usize) -> MoveCode {
        let (front, rest) = self.quiets[index..].split_first_mut().expect("a move is left");
        let mut best = *front;
        for other in rest {
            (best, *other) = (best.max(*other), best.min(*other));
        }
        *front = best;
        MoveCode(best as u16)
    }

    /// Puts the latest move back, to be picked again after all the others. Returns false for a
    /// capture, and for a move that has been postponed before.
    #[inline(always)]
    pub(super) fn postpone(&mut self) -> bool {
        let Some(latest) = self.quiets.get_mut(self.picked - 1) else { return false };
        let last_of_all = i32::MIN | i32::from(self.latest.0);
        let is_postponed = std::mem::replace(latest, last_of_all) != last_of_all;
        self.picked -= usize::from(is_postponed);
        is_postponed
    }

    /// The quiet moves that have been generated but not yet picked.
    #[inline(always)]
    pub(super) fn untried_quiets<W: Word>(&self) -> impl Iterator<Item = Move<W>> {
        self.quiets.iter().skip(self.picked).map(|&scored| MoveCode(scored as u16).to_quiet())
    }

    /// The move that was picked last.
    #[inline(always)]
    pub(super) fn latest(&self) -> MoveCode {
        self.latest
    }

    /// How many moves came before the latest.
    #[inline(always)]
    pub(super) fn tried_before(&self) -> usize {
        self.picked - 1
    }

    /// How late the latest move counts as. Moves that were left out count as tried before it,
    /// unless it is the transposition table's move.
    #[inline(always)]
    pub(super) fn lateness(&self) -> usize {
        self.tried_before() + if self.latest == self.tt_move { 0 } else { self.left_out }
    }

    /// How many generated moves have not been picked.
    #[inline(always)]
    pub(super) fn untried(&self) -> usize {
        (self.captures + self.quiets.len()).saturating_sub(self.picked)
    }

    /// Updates the history after a cutoff: the latest move gets a bonus, and the moves tried before
    /// it get a penalty.
    #[inline(always)]
    pub(super) fn update_history<W: Word>(
        &self,
        history: &mut HistoryTable,
        turn: Color,
        depth: i32,
    ) {
        if self.captures > 0 || self.tried_before() == 0 && depth <= history_silent_depth() {
            return;
        }
        let bonus = (history_per_ply() * depth).min(history_max_bonus());
        history.add::<W>(turn, self.last, self.latest, bonus);
        for &earlier in &self.quiets[..self.tried_before()] {
            history.add::<W>(turn, self.last, MoveCode(earlier as u16), -bonus);
        }
    }
}
