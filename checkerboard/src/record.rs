//! A move as CheckerBoard describes it.

use damengine::{Game, Move};

use crate::board::{Coordinates, GameType, GuiBoard};

const MAX_PATH: usize = 12;

/// CheckerBoard's move record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct MoveRecord {
    pub(crate) taken: i32,
    piece_after: i32,
    piece_before: i32,
    pub(crate) from: Coordinates,
    pub(crate) to: Coordinates,
    /// The start, and then each landing.
    path: [Coordinates; MAX_PATH],
    victims: [Coordinates; MAX_PATH],
    victim_pieces: [i32; MAX_PATH],
}

const _: () = assert!(size_of::<MoveRecord>() == 268);

impl MoveRecord {
    /// `None` for a capture of more pieces than the record holds.
    pub(crate) fn of(kind: GameType, game: &Game, played: Move) -> Option<Self> {
        let path: Vec<_> = [played.from()]
            .into_iter()
            .chain(game.route(played))
            .map(|square| kind.coordinates(square))
            .collect();
        let mut victims: Vec<_> =
            played.captures().map(|square| kind.coordinates(square)).collect();
        let mut next = game.clone();
        next.play(played).ok()?;
        let (board, from, to) = (kind.board(game), path[0], *path.last()?);
        let mut record = Self {
            taken: victims.len() as i32,
            piece_after: to.on(&kind.board(&next)),
            piece_before: from.on(&board),
            from,
            to,
            ..Self::default()
        };
        record.path.get_mut(..path.len())?.copy_from_slice(&path);
        for (hop, ends) in path.windows(2).enumerate().take(victims.len()) {
            let index =
                victims.iter().position(|&victim| lies_between(victim, ends[0], ends[1]))?;
            let victim = victims.swap_remove(index);
            (record.victims[hop], record.victim_pieces[hop]) = (victim, victim.on(&board));
        }
        Some(record)
    }

    pub(crate) fn applied_to(&self, mut board: GuiBoard) -> GuiBoard {
        for at in self.victims[..self.taken as usize].iter().chain([&self.from]) {
            at.put(&mut board, 0);
        }
        self.to.put(&mut board, self.piece_after);
        board
    }

    /// As an entry of the reply to `get movelist`.
    pub(crate) fn listed(&self, kind: GameType) -> String {
        let number = |at| kind.theirs.number(at);
        let Self { taken, piece_before, piece_after, from, to, .. } = *self;
        let hop = |hop: usize| {
            let (landing, victim) = (number(self.path[hop + 1]), number(self.victims[hop]));
            format!(",{landing},{victim},{}", self.victim_pieces[hop])
        };
        let hops: String = (0..taken as usize).map(hop).collect();
        format!("{taken},{piece_before},{piece_after},{},{}{hops};", number(from), number(to))
    }
}

fn lies_between(at: Coordinates, a: Coordinates, b: Coordinates) -> bool {
    let (along, across) = (at.x - a.x, at.y - a.y);
    along * (b.y - a.y) == across * (b.x - a.x) && along * (b.x - at.x) > 0
}
