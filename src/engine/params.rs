//! The parameters: one table that declares, reads and shows each of them.

use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::memory;
use super::values::{integer, real, switch};
use crate::cpu::Cpu;
use crate::error::{Result, choose, name_of, names, quote, refuse};
use crate::eval::nnue::Nnue;
use crate::eval::{Evaluation, Rating};
use crate::notation::{Numbering, house};
use crate::rules::Variant;
use crate::search::{Algorithm, FULL_SKILL, Searcher, Settings, TranspositionTable};
use crate::tablebase::{Folder, MOST_PIECES, TableSet};

/// Clients send these to Scan whether or not they are declared, so they are no error.
pub(crate) const IGNORED_PARAMS: &[&str] =
    &["book", "book-ply", "book-margin", "bb-size", "initial-time"];

const THREADS: RangeInclusive<u64> = 1..=256;
const TABLE_BITS: RangeInclusive<u64> = 4..=36;
const TABLE_PIECES: RangeInclusive<u64> = 0..=MOST_PIECES as u64;
const LINES: RangeInclusive<u64> = 1..=256;
const SKILLS: RangeInclusive<u64> = 1..=FULL_SKILL as u64;
const SEEDS: RangeInclusive<u64> = 0..=u64::MAX;
const OVERHEAD: RangeInclusive<f64> = 0.0..=60.0;

pub(crate) const EVALUATIONS: &[(&str, Option<Rating>)] = &[
    ("net", None),
    ("basic", Some(Rating::Basic)),
    ("defensive", Some(Rating::Defensive)),
    ("central", Some(Rating::Central)),
    ("weighted", Some(Rating::Weighted)),
];

pub(crate) const ALGORITHMS: &[(&str, Algorithm)] = &[
    ("full", Algorithm::Full),
    ("exact", Algorithm::Exact),
    ("alphabeta", Algorithm::AlphaBeta),
    ("minimax", Algorithm::Minimax),
];

#[derive(Clone)]
pub(crate) struct Params {
    pub(crate) variant: Variant,
    pub(crate) numbering: Numbering,
    /// `None` for the net.
    pub(crate) rating: Option<Rating>,
    /// The file that replaces the built-in net, and what it held.
    net: Option<(String, Arc<Nnue>)>,
    pub(crate) tables: Arc<Folder>,
    table_pieces: u32,
    pub(crate) algorithm: Algorithm,
    pub(crate) threads: usize,
    pub(crate) table_bits: u32,
    pub(crate) ponders: bool,
    pub(crate) move_overhead: Duration,
    pub(crate) lines: usize,
    pub(crate) skill: u32,
    pub(crate) varies: bool,
    pub(crate) seed: u64,
    pub(crate) cpu: Cpu,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            variant: Variant::NORMAL,
            numbering: Numbering::Standard,
            rating: None,
            net: None,
            tables: Arc::default(),
            table_pieces: MOST_PIECES,
            algorithm: Algorithm::Full,
            threads: 1,
            table_bits: 22,
            ponders: false,
            move_overhead: Duration::from_millis(50),
            lines: 1,
            skill: FULL_SKILL,
            varies: false,
            seed: 0,
            cpu: Cpu::fastest(),
        }
    }
}

/// The values that a parameter takes.
pub(crate) enum Domain {
    Bool,
    Int(RangeInclusive<u64>),
    Real(RangeInclusive<f64>),
    Text,
    /// Names, separated by spaces.
    Enum(fn() -> String),
}

/// What setting a parameter does to the memory of earlier searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Harmless,
    /// The stored scores no longer hold.
    Scores,
    TableSize,
}

pub(crate) struct Param {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    pub(crate) domain: Domain,
    change: Change,
    pub(crate) get: fn(&Params) -> String,
    /// Takes the parameter's name, for errors, and the value.
    set: fn(&mut Params, &str, &str) -> Result<()>,
}

pub(crate) const PARAMS: &[Param] = &[
    Param {
        name: "variant",
        help: "The game",
        domain: Domain::Enum(Variant::names),
        change: Change::Harmless,
        get: |p| p.variant.to_string(),
        set: |p, _, text| {
            // House rules belong to their game, and last only as long as it does.
            let named: Variant = text.parse()?;
            p.variant = if named.kind == p.variant.kind { p.variant } else { named };
            Ok(())
        },
    },
    Param {
        name: house::PROMOTION_ROWS,
        help: "In continental, on how many far rows a man is crowned",
        domain: Domain::Int(1..=2),
        change: Change::Harmless,
        get: |p| p.variant.house.promotion_rows.to_string(),
        set: |p, name, text| {
            p.variant.with_house_rule(name, text).map(|variant| p.variant = variant)
        },
    },
    Param {
        name: house::HILL,
        help: "In continental, squares such as 23,28 that give their holder two moves a turn",
        domain: Domain::Text,
        change: Change::Harmless,
        get: |p| p.variant.hill_text(),
        set: |p, name, text| {
            p.variant.with_house_rule(name, text).map(|variant| p.variant = variant)
        },
    },
    Param {
        name: "eval",
        help: "The net, or one of four hand-written ratings",
        domain: Domain::Enum(|| names(EVALUATIONS)),
        change: Change::Scores,
        get: |p| name_of(p.rating, EVALUATIONS).into(),
        set: |p, name, text| choose(name, text, EVALUATIONS).map(|rating| p.rating = rating),
    },
    Param {
        name: "net",
        help: "A file to use in place of the built-in net",
        domain: Domain::Text,
        change: Change::Scores,
        get: |p| p.net.as_ref().map(|(path, _)| path.clone()).unwrap_or_default(),
        set: |p, _, path| {
            p.net = if path.is_empty() {
                None
            } else {
                Some((path.into(), Nnue::load(Path::new(path))?))
            };
            Ok(())
        },
    },
    Param {
        name: "search",
        help: "The algorithm",
        domain: Domain::Enum(|| names(ALGORITHMS)),
        change: Change::Scores,
        get: |p| name_of(p.algorithm, ALGORITHMS).into(),
        set: |p, name, text| choose(name, text, ALGORITHMS).map(|choice| p.algorithm = choice),
    },
    Param {
        name: "threads",
        help: "How many threads to use",
        domain: Domain::Int(THREADS),
        change: Change::Harmless,
        get: |p| p.threads.to_string(),
        set: |p, name, text| integer(name, text, THREADS).map(|count| p.threads = count as usize),
    },
    Param {
        name: "tt-size",
        help: "Log2 of the transposition table's entries, which take 16 bytes each",
        domain: Domain::Int(TABLE_BITS),
        change: Change::TableSize,
        get: |p| p.table_bits.to_string(),
        set: |p, name, text| integer(name, text, TABLE_BITS).map(|bits| p.table_bits = bits as u32),
    },
    Param {
        name: "ponder",
        help: "Whether the client lets the engine think in the opponent's time",
        domain: Domain::Bool,
        change: Change::Harmless,
        get: |p| p.ponders.to_string(),
        set: |p, name, text| switch(name, text).map(|ponders| p.ponders = ponders),
    },
    Param {
        name: "move-overhead",
        help: "Seconds of the clock that are kept back for delays",
        domain: Domain::Real(OVERHEAD),
        change: Change::Harmless,
        get: |p| p.move_overhead.as_secs_f64().to_string(),
        set: |p, name, text| {
            let seconds = real(name, text)?;
            if !OVERHEAD.contains(&seconds) {
                refuse!("{name} must be from 0 to {} seconds, not {}", OVERHEAD.end(), quote(text));
            }
            p.move_overhead = Duration::from_secs_f64(seconds.abs());
            Ok(())
        },
    },
    Param {
        name: "multi-pv",
        help: "How many of the best moves to report",
        domain: Domain::Int(LINES),
        change: Change::Harmless,
        get: |p| p.lines.to_string(),
        set: |p, name, text| integer(name, text, LINES).map(|lines| p.lines = lines as usize),
    },
    Param {
        name: "skill",
        help: "How well to play, from 1 for a beginner to 10 for full strength",
        domain: Domain::Int(SKILLS),
        change: Change::Harmless,
        get: |p| p.skill.to_string(),
        set: |p, name, text| integer(name, text, SKILLS).map(|skill| p.skill = skill as u32),
    },
    Param {
        name: "variety",
        help: "Whether to open each game differently",
        domain: Domain::Bool,
        change: Change::Harmless,
        get: |p| p.varies.to_string(),
        set: |p, name, text| switch(name, text).map(|varies| p.varies = varies),
    },
    Param {
        name: "seed",
        help: "Decides every random choice, such as that between moves of equal value",
        domain: Domain::Int(SEEDS),
        change: Change::Harmless,
        get: |p| p.seed.to_string(),
        set: |p, name, text| integer(name, text, SEEDS).map(|seed| p.seed = seed),
    },
    Param {
        name: "tables",
        help: "The folder of endgame tables",
        domain: Domain::Text,
        change: Change::Scores,
        get: |p| p.tables.path.display().to_string(),
        set: |p, name, text| {
            let path = Path::new(text);
            if !text.is_empty() && !path.is_dir() && path != p.tables.path {
                refuse!("{name}: there is no folder {text}");
            }
            p.tables = Arc::new(Folder::new(path.into()));
            Ok(())
        },
    },
    Param {
        name: "table-pieces",
        help: "The most pieces for which to use those tables; 0 for none",
        domain: Domain::Int(TABLE_PIECES),
        change: Change::Scores,
        get: |p| p.table_pieces.to_string(),
        set: |p, name, text| {
            integer(name, text, TABLE_PIECES).map(|pieces| p.table_pieces = pieces as u32)
        },
    },
    Param {
        name: "numbering",
        help: "The frame in which the client sees an 8x8 board",
        domain: Domain::Enum(|| names(Numbering::NAMES)),
        change: Change::Harmless,
        get: |p| name_of(p.numbering, Numbering::NAMES).into(),
        set: |p, name, text| choose(name, text, Numbering::NAMES).map(|frame| p.numbering = frame),
    },
    Param {
        name: "simd",
        help: "The instruction set; all give the same results",
        domain: Domain::Enum(|| names(&Cpu::available())),
        change: Change::Harmless,
        get: |p| name_of(p.cpu, &Cpu::available()).into(),
        set: |p, _, text| {
            choose("instruction set on this CPU", text, &Cpu::available()).map(|cpu| p.cpu = cpu)
        },
    },
];

pub(crate) fn unforeseeable_seed() -> u64 {
    RandomState::new().hash_one(())
}

impl Params {
    pub(crate) fn set(&mut self, name: &str, value: &str) -> Result<Change> {
        if IGNORED_PARAMS.iter().any(|ignored| ignored.eq_ignore_ascii_case(name)) {
            return Ok(Change::Harmless);
        }
        #[cfg(feature = "tune")]
        if let Some((_, number)) = crate::search::TUNED.iter().find(|(known, _)| *known == name) {
            number.store(real(name, value)? as i32, std::sync::atomic::Ordering::Relaxed);
            return Ok(Change::Scores);
        }
        let choices: Vec<_> = PARAMS.iter().map(|param| (param.name, param)).collect();
        let param = choose("parameter", name, &choices)?;
        (param.set)(self, param.name, value)?;
        Ok(param.change)
    }

    /// Fails if a net file would be used for a game that it was not made for.
    pub(crate) fn check_net(&self, variant: Variant) -> Result<()> {
        match &self.net {
            Some((path, net))
                if self.rating.is_none() && net.weights().variant.kind != variant.kind =>
            {
                refuse!(
                    "{path}: the net is for {}, and the game is {variant}",
                    net.weights().variant
                )
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn evaluation(&self, variant: Variant) -> Evaluation {
        match (self.rating, &self.net) {
            (Some(rating), _) => Evaluation::Rating(rating),
            (_, Some((_, net))) if net.weights().variant.kind == variant.kind => {
                Evaluation::Nnue(net.clone())
            }
            _ => Evaluation::Nnue(Nnue::built_in(variant)),
        }
    }

    pub(crate) fn tables(&self, variant: Variant) -> Option<Arc<TableSet>> {
        (self.table_pieces > 0).then(|| self.tables.tables(variant))?
    }

    /// The table files that have been found unsound since the last call.
    pub(crate) fn take_table_problems(&self) -> Vec<crate::Error> {
        self.tables(self.variant).map(|tables| tables.take_problems()).unwrap_or_default()
    }

    pub(crate) fn settings(&self, variant: Variant) -> Settings {
        Settings {
            algorithm: self.algorithm,
            without: None,
            evaluation: self.evaluation(variant),
            tables: self.tables(variant),
            most_table_pieces: self.table_pieces,
            cpu: self.cpu,
            threads: self.threads,
            lines: self.lines,
            seed: if self.varies && self.seed == 0 { unforeseeable_seed() } else { self.seed },
            skill: self.skill,
            varies: self.varies,
            move_overhead: self.move_overhead,
            ponders: self.ponders,
        }
    }

    /// A searcher with an empty table of the chosen size.
    pub(crate) fn searcher(&self) -> Result<Searcher> {
        let bytes = TranspositionTable::ENTRY_BYTES << self.table_bits;
        if let Some(total) = memory::total_bytes().filter(|total| bytes > total / 4 * 3) {
            let (wanted, present) = (bytes >> 20, total >> 20);
            refuse!("a table of {wanted} MB is over three quarters of the {present} MB of memory");
        }
        TranspositionTable::new(self.table_bits).map(Searcher::new)
    }
}
