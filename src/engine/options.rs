//! The options of the engine, and the evaluation and tables that they select for a game.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use super::book::BookFile;
use crate::cpu::Cpu;
use crate::error::{Result, refuse};
use crate::eval::{Evaluation, Net, Rating, Score, Terms};
use crate::notation::Numbering;
use crate::rules::{Game, Variant};
use crate::search::{self, Algorithm, SearchOptions, Technique};
use crate::tablebase::{MOST_PIECES, TableSet, Tablebase};

pub(super) const THREADS: RangeInclusive<u64> = 1..=256;
pub(super) const TT_SIZES: RangeInclusive<u64> = 4..=36;
pub(super) const TABLE_PIECES: RangeInclusive<u64> = 0..=MOST_PIECES as u64;
pub(super) const LINES: RangeInclusive<u64> = 1..=256;
pub(super) const SKILLS: RangeInclusive<u64> = 1..=Options::FULL_SKILL as u64;

/// The parameters of `protocol.md` as typed fields. [`Options::set`] sets them from text.
///
/// ```
/// use damengine::{Algorithm, Options, Rating, Technique, Variant};
///
/// let mut options = Options::default();
/// (options.rating, options.algorithm) = (Some(Rating::Basic), Algorithm::Exact);
/// options.without = Some(Technique::History);
/// assert!(options.check(Variant::ENGLISH).is_ok());
/// options.skill = Options::FULL_SKILL + 1;
/// assert!(options.check(Variant::ENGLISH).is_err());
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// The game of a Hub session or of self-play. A search uses the variant of its [`Game`]
    /// instead.
    pub variant: Variant,
    /// How the client of a Hub session numbers the squares.
    pub numbering: Numbering,
    /// A hand-written evaluation, or `None` to use the net.
    pub rating: Option<Rating>,
    /// The weights that `eval=custom` will use.
    pub(crate) terms: Terms,
    /// A net of your own, or `None` for the built-in one.
    pub net: Option<Net>,
    /// The endgame tables.
    pub tablebase: Tablebase,
    /// The tables are used only for positions with at most this many pieces.
    pub table_pieces: u32,
    /// The parameter `search`.
    pub algorithm: Algorithm,
    /// A technique to leave out, so as to measure what it saves.
    pub without: Option<Technique>,
    /// The number of search threads. With 1, a search starts no thread.
    pub threads: usize,
    /// Log2 of the transposition table's entries, which take 16 bytes each.
    pub tt_size: u32,
    /// Whether the opponent's time will be used too, so that a move may take more of our own.
    pub ponder: bool,
    /// The part of the clock that is never spent.
    pub move_overhead: Duration,
    /// How many of the best moves get an exact score.
    pub multi_pv: usize,
    /// Whether a session adds the [`Chances`](crate::Chances) to each `info`.
    pub wdl: bool,
    /// The playing strength, from 1 to [`Self::FULL_SKILL`].
    pub skill: u32,
    /// Whether an opening move may be slightly worse than the best.
    pub variety: bool,
    /// Seeds every random choice. Any value but 0 also shuffles the moves, which decides between
    /// those of equal value.
    pub seed: u64,
    /// Whether to play from the book. [`Mode::Analyze`](crate::Mode::Analyze) never does.
    pub book: bool,
    /// For this many plies, a book move is drawn at random from those within [`Self::book_margin`]
    /// of the best.
    pub book_ply: u32,
    /// How much worse than the best such a move may be, in hundredths of a man. `None` is the
    /// default of the game.
    pub book_margin: Option<u32>,
    pub(crate) book_file: Option<BookFile>,
    pub(crate) cpu: Cpu,
}

impl Default for Options {
    fn default() -> Self {
        let search = SearchOptions::default();
        Self {
            variant: Variant::NORMAL,
            numbering: Numbering::Standard,
            rating: None,
            terms: Terms::BASIC,
            net: None,
            tablebase: Tablebase::default(),
            table_pieces: MOST_PIECES,
            algorithm: search.algorithm,
            without: search.without,
            threads: search.threads,
            tt_size: 22,
            ponder: search.ponder,
            move_overhead: search.move_overhead,
            multi_pv: search.multi_pv,
            wdl: false,
            skill: search.skill,
            variety: search.variety,
            seed: search.seed,
            book: false,
            book_ply: 4,
            book_margin: None,
            book_file: None,
            cpu: search.cpu,
        }
    }
}

impl Options {
    /// The level at which nothing is held back.
    pub const FULL_SKILL: u32 = search::FULL_SKILL;

    /// Fails if a number is out of range, or if the net was made for another game than `variant`.
    pub fn check(&self, variant: Variant) -> Result<()> {
        self.check_ranges()?;
        match &self.net {
            Some(net) if self.rating.is_none() && !net.may_play(variant) => {
                let (path, own, variant) = (&net.path, net.variant().label(), variant.label());
                let sign = if path.is_empty() { "" } else { ": " };
                refuse!(Mismatch, "{path}{sign}the net is for {own}, and the game is {variant}")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_ranges(&self) -> Result<()> {
        for (name, value, range) in [
            ("threads", self.threads as u64, THREADS),
            ("tt_size", self.tt_size.into(), TT_SIZES),
            ("multi_pv", self.multi_pv as u64, LINES),
            ("skill", self.skill.into(), SKILLS),
        ] {
            if !range.contains(&value) {
                let (min, max) = range.into_inner();
                refuse!(Value, "{name} must be from {min} to {max}, not {value}");
            }
        }
        Ok(())
    }

    /// The static evaluation: the score for the side to move, without any search or thread. It
    /// fails as [`Self::check`] does.
    ///
    /// ```
    /// use damengine::{Game, Options, Variant};
    ///
    /// let two_men_up = Game::from_fen(Variant::NORMAL, "W:W31-50:B1-18")?;
    /// assert!(Options::default().evaluate(&two_men_up)?.men() > 1.0);
    /// # Ok::<(), damengine::Error>(())
    /// ```
    pub fn evaluate(&self, game: &Game) -> Result<Score> {
        self.check(game.variant())?;
        Ok(self.evaluation(game.variant()).of(game, self.cpu))
    }

    /// The part of the options that a search of `variant` needs.
    pub(super) fn for_search(&self, variant: Variant) -> SearchOptions {
        SearchOptions {
            evaluation: self.evaluation(variant),
            tables: self.tables(variant),
            table_pieces: self.table_pieces,
            algorithm: self.algorithm,
            without: self.without,
            threads: self.threads,
            ponder: self.ponder,
            move_overhead: self.move_overhead,
            multi_pv: self.multi_pv,
            skill: self.skill,
            variety: self.variety,
            seed: self.seed,
            cpu: self.cpu,
        }
    }

    /// The evaluation for `variant`. If the user's net is for another game, the built-in one is used.
    pub(crate) fn evaluation(&self, variant: Variant) -> Evaluation {
        match self.net_for(variant) {
            Some(net) => Evaluation::Nnue(net.nnue),
            None => Evaluation::Rating(self.rating.unwrap_or(Rating::Basic)),
        }
    }

    fn net_for(&self, variant: Variant) -> Option<Net> {
        let given = self.net.as_ref().filter(|net| net.may_play(variant));
        self.rating.is_none().then(|| given.cloned().or_else(|| Net::nearest(variant)))?
    }

    /// A message for the user if the net that will play was not made for exactly these rules, or if
    /// there is no net for them.
    pub fn net_notice(&self, variant: Variant) -> Option<String> {
        let player = match self.net_for(variant).map(|net| net.variant()) {
            own if self.rating.is_some() || own == Some(variant) => return None,
            Some(own) => format!("that of {}", own.label()),
            None => "eval basic".into(),
        };
        Some(format!("no net is set for these rules, so {player} plays; playtest makes one"))
    }

    /// Starts solving the built-in tables if a search of `game` will soon reach them, and waits for
    /// them as long as `may_wait` returns true. A search does this itself, unless it has to choose
    /// a move within a time limit.
    pub fn prepare_tables(&self, game: &Game, may_wait: impl FnMut() -> bool) {
        if let Some(tables) = self.tables(game.variant()) {
            search::prepare_tables(&tables, game, may_wait);
        }
    }

    pub(crate) fn tables(&self, variant: Variant) -> Option<Arc<TableSet>> {
        (self.table_pieces > 0).then(|| self.tablebase.of(variant))?
    }
}
