//! A finished game, as its PDN tags describe it.

use crate::Color;
use crate::pdn::{Record, read_result};

pub(super) const EVENT: &str = "damengine match";
/// The tags of our own, beside `Round`, which numbers the games from 1.
pub(super) const MATCH_TAG: &str = "MatchId";
pub(super) const TERMINATION_TAG: &str = "Termination";
pub(super) const USED_TAGS: [&str; 2] = ["WhiteUsed", "BlackUsed"];
pub(super) const FILES_TAGS: [&str; 2] = ["WhiteFiles", "BlackFiles"];
pub(super) const FORFEIT: &str = "forfeit";

/// What the standings need of a game.
pub(super) struct GameResult {
    pub(super) match_id: String,
    /// Counted from 0. Games `2n` and `2n + 1` are a pair.
    pub(super) number: u64,
    /// The side that opens comes first.
    pub(super) sides: [Side; 2],
    pub(super) is_forfeit: bool,
}

pub(super) struct Side {
    pub(super) name: String,
    pub(super) half_points: usize,
    pub(super) seconds: f64,
    pub(super) moves: u64,
}

pub(super) fn used_text(seconds: f64, moves: u64) -> String {
    format!("{seconds:.6} s in {moves} moves")
}

impl GameResult {
    /// `None` unless this is a finished game of some match.
    pub(super) fn of(record: &Record) -> Option<Self> {
        let variant = record.variant()?;
        let winner = read_result(variant, final_result(record)?)?;
        let side = |color: Color| {
            let used = record.tag(USED_TAGS[color as usize])?.strip_suffix(" moves")?;
            let (seconds, moves) = used.split_once(" s in ")?;
            Some(Side {
                name: record.tag(["White", "Black"][color as usize])?.into(),
                half_points: winner.map_or(1, |winner| 2 * usize::from(winner == color)),
                seconds: seconds.parse().ok()?,
                moves: moves.parse::<u32>().ok()?.into(),
            })
        };
        let opener = variant.opener();
        Some(Self {
            match_id: record.tag(MATCH_TAG)?.into(),
            number: record.tag("Round")?.parse::<u64>().ok()?.checked_sub(1)?,
            sides: [side(opener)?, side(!opener)?],
            is_forfeit: record.tag(TERMINATION_TAG)?.starts_with(FORFEIT),
        })
    }
}

/// Our games end in `*`, and those of release 0.1.0 in their result. One that is cut off in the move
/// `1-18` seems to end in a draw, so then the tag has to agree.
pub(super) fn final_result(record: &Record) -> Option<&str> {
    let ending = record.terminator()?;
    record.tag("Result").filter(|&result| ending == "*" || ending == result)
}
