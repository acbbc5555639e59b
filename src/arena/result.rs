//! A finished game, as its PDN tags describe it.

use crate::board::Color;
use crate::pdn::{Record, read_result};

/// The `Event` tag, unless the user names the match.
pub const EVENT: &str = "damengine match";
/// The tags that we add. The standard tag `Round` numbers the games from 1.
pub(super) const MATCH_TAG: &str = "MatchId";
pub(super) const SEED_TAG: &str = "Seed";
pub(super) const TERMINATION_TAG: &str = "Termination";
pub(super) const USED_TAGS: [&str; 2] = ["WhiteUsed", "BlackUsed"];
pub(super) const FILES_TAGS: [&str; 2] = ["WhiteFiles", "BlackFiles"];
pub(super) const FORFEIT: &str = "forfeit";

/// What the standings need to know about a game.
pub(super) struct GameResult {
    pub(super) match_id: String,
    /// The game's number, counted from 0. Games `2n` and `2n + 1` are a pair.
    pub(super) number: u64,
    /// The two sides. The one that moves first in this variant comes first.
    pub(super) sides: [Side; 2],
    pub(super) winner: Option<Color>,
    pub(super) is_forfeit: bool,
}

pub(super) struct Side {
    pub(super) name: String,
    pub(super) color: Color,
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
                color,
                seconds: seconds.parse().ok()?,
                moves: moves.parse::<u32>().ok()?.into(),
            })
        };
        let opener = variant.opener();
        Some(Self {
            match_id: record.tag(MATCH_TAG)?.into(),
            number: record.tag("Round")?.parse::<u64>().ok()?.checked_sub(1)?,
            sides: [side(opener)?, side(!opener)?],
            winner,
            is_forfeit: record.tag(TERMINATION_TAG)?.starts_with(FORFEIT),
        })
    }
}

/// The `Result` tag of a game that was written completely. Its moves end in `*`, or in older files
/// in the result. A file that is cut off within the move `1-18` also seems to end in a result, so
/// such an ending has to agree with the tag.
pub(super) fn final_result(record: &Record) -> Option<&str> {
    let ending = record.terminator()?;
    record.tag("Result").filter(|&result| ending == "*" || ending == result)
}
