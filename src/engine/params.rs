//! The options as named parameters. One table declares each of them, and says how to read and show
//! it.

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use super::book::BookFile;
use super::options::{LINES, Options, SKILLS, TABLE_PIECES, THREADS, TT_SIZES};
use crate::cpu::Cpu;
use crate::error::{Error, Result, choose, name_of, names, quote, refuse};
use crate::eval::{Net, Rating, Terms};
use crate::notation::{Numbering, house};
use crate::rules::Variant;
use crate::search::Algorithm;
use crate::values::{boolean, integer, real};

const SEEDS: RangeInclusive<u64> = 0..=u64::MAX;
const BOOK_PLIES: RangeInclusive<u64> = 0..=1000;
const BOOK_MARGINS: RangeInclusive<u64> = 0..=10_000;
const OVERHEAD: RangeInclusive<f64> = 0.0..=60.0;

/// The values that a [`Parameter`] takes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Domain {
    /// `true` or `false`.
    Bool,
    /// A whole number.
    Int(RangeInclusive<u64>),
    /// Any number.
    Real(RangeInclusive<f64>),
    /// Free text, such as a path.
    Text,
    /// One of the names that this returns.
    Enum(fn() -> Vec<&'static str>),
}

/// One of the [`Options`] as text, for a front end that lists them.
///
/// ```
/// use damengine::{Domain, Options, Parameter};
///
/// let mut options = Options::default();
/// options.set("threads", "2")?;
/// let threads = Parameter::ALL.iter().find(|parameter| parameter.name == "threads").unwrap();
/// assert!(matches!(&threads.domain, Domain::Int(range) if range.contains(&2)));
/// assert_eq!((threads.value(&options).as_str(), threads.help), ("2", "How many threads to use"));
/// assert!(options.set(Parameter::IGNORED[0], "anything").is_ok());
/// # Ok::<(), damengine::Error>(())
/// ```
pub struct Parameter {
    /// Its name in `protocol.md`.
    pub name: &'static str,
    /// One line on what it does.
    pub help: &'static str,
    /// The values that it accepts.
    pub domain: Domain,
    get: fn(&Options) -> String,
    /// Takes the parameter's name, for errors, and the value.
    set: fn(&mut Options, &str, &str) -> Result<()>,
}

impl Parameter {
    /// Every parameter.
    pub const ALL: &[Self] = PARAMETERS;
    /// Scan's parameters that have no meaning here. lidraughts-bot sends them even though they are
    /// not declared, so they are accepted and ignored.
    pub const IGNORED: &[&str] = &["bb-size", "initial-time"];

    /// Its present value in `options`, as text.
    pub fn value(&self, options: &Options) -> String {
        (self.get)(options)
    }
}

macro_rules! house_rule {
    ($name:literal, $help:literal, $domain:expr) => {
        Parameter {
            name: $name,
            help: $help,
            domain: $domain,
            get: |p| p.variant.house_rule($name),
            set: |p, name, text| p.variant.with_house_rule(name, text).map(|new| p.variant = new),
        }
    };
}

const PARAMETERS: &[Parameter] = &[
    Parameter {
        name: "variant",
        help: "The game",
        domain: Domain::Enum(|| Variant::ALL.iter().map(|variant| variant.name()).collect()),
        get: |p| p.variant.name().into(),
        set: |p, _, text| {
            // Naming the same game again keeps its house rules, and naming another game drops them.
            let named = Variant::from_name(text)?;
            p.variant = if named.kind == p.variant.kind { p.variant } else { named };
            Ok(())
        },
    },
    house_rule!("goal", "What wins", Domain::Enum(|| names(house::GOALS))),
    house_rule!("men-rows", "The rows of men at the start", Domain::Int(1..=5)),
    house_rule!("men-move", "Which way men move", Domain::Enum(|| names(house::WAYS))),
    house_rule!("men-capture", "Which way men capture", Domain::Enum(|| names(house::WAYS))),
    house_rule!("kings", "How far kings reach", Domain::Enum(|| names(house::KINGS))),
    house_rule!(
        "capture-choice",
        "Which captures may be played",
        Domain::Enum(|| names(house::CHOICES))
    ),
    house_rule!(
        "draw-moves",
        "How many moves without progress draw the game; 0 for no limit",
        Domain::Int(0..=house::MAX_DRAW_MOVES)
    ),
    house_rule!("promotion-rows", "On how many far rows a man is crowned", Domain::Int(1..=2)),
    house_rule!(
        "hill",
        "Squares such as 23,28 that give their holder two moves a turn",
        Domain::Text
    ),
    Parameter {
        name: "eval",
        help: "The net, one of four hand-written ratings, or your own",
        domain: Domain::Enum(|| names(&Rating::names(Terms::BASIC))),
        get: |p| p.rating.map_or("net".into(), |rating| rating.to_string()),
        set: |p, name, text| {
            choose(name, text, &Rating::names(p.terms)).map(|rating| p.rating = rating)
        },
    },
    Parameter {
        name: "rating",
        help: "The weights for eval=custom, as in man=3,king=5,back-rank=0.5,centre=0.25,scaled=0",
        domain: Domain::Text,
        get: |p| p.terms.to_string(),
        set: |p, name, text| {
            p.terms = text.parse().map_err(|error: Error| error.within(name))?;
            if let Some(Rating::Custom(terms)) = &mut p.rating {
                *terms = p.terms;
            }
            Ok(())
        },
    },
    Parameter {
        name: "net",
        help: "A file to use in place of the built-in net",
        domain: Domain::Text,
        get: |p| p.net.as_ref().map(|net| net.path.clone()).unwrap_or_default(),
        set: |p, _, path| {
            p.net = (!path.is_empty()).then(|| Net::load(Path::new(path))).transpose()?;
            Ok(())
        },
    },
    Parameter {
        name: "search",
        help: "The algorithm",
        domain: Domain::Enum(|| names(Algorithm::NAMES)),
        get: |p| name_of(p.algorithm, Algorithm::NAMES).into(),
        set: |p, name, text| {
            choose(name, text, Algorithm::NAMES).map(|choice| p.algorithm = choice)
        },
    },
    Parameter {
        name: "threads",
        help: "How many threads to use",
        domain: Domain::Int(THREADS),
        get: |p| p.threads.to_string(),
        set: |p, name, text| integer(name, text, THREADS).map(|count| p.threads = count as usize),
    },
    Parameter {
        name: "tt-size",
        help: "Log2 of the transposition table's entries, which take 16 bytes each",
        domain: Domain::Int(TT_SIZES),
        get: |p| p.tt_size.to_string(),
        set: |p, name, text| integer(name, text, TT_SIZES).map(|bits| p.tt_size = bits as u32),
    },
    Parameter {
        name: "ponder",
        help: "Whether the client lets the engine think in the opponent's time",
        domain: Domain::Bool,
        get: |p| p.ponder.to_string(),
        set: |p, name, text| boolean(name, text).map(|ponder| p.ponder = ponder),
    },
    Parameter {
        name: "move-overhead",
        help: "Seconds of the clock that are kept back for delays",
        domain: Domain::Real(OVERHEAD),
        get: |p| p.move_overhead.as_secs_f64().to_string(),
        set: |p, name, text| {
            let seconds = real(name, text)?;
            if !OVERHEAD.contains(&seconds) {
                refuse!(
                    Value,
                    "{name} must be from 0 to {} seconds, not {}",
                    OVERHEAD.end(),
                    quote(text)
                );
            }
            p.move_overhead = Duration::from_secs_f64(seconds.abs());
            Ok(())
        },
    },
    Parameter {
        name: "multi-pv",
        help: "How many of the best moves to report",
        domain: Domain::Int(LINES),
        get: |p| p.multi_pv.to_string(),
        set: |p, name, text| integer(name, text, LINES).map(|lines| p.multi_pv = lines as usize),
    },
    Parameter {
        name: "wdl",
        help: "Whether info has the chances of a win, a draw and a loss",
        domain: Domain::Bool,
        get: |p| p.wdl.to_string(),
        set: |p, name, text| boolean(name, text).map(|wdl| p.wdl = wdl),
    },
    Parameter {
        name: "skill",
        help: "How well to play, from 1 for a beginner to 10 for full strength",
        domain: Domain::Int(SKILLS),
        get: |p| p.skill.to_string(),
        set: |p, name, text| integer(name, text, SKILLS).map(|skill| p.skill = skill as u32),
    },
    Parameter {
        name: "variety",
        help: "Whether to open each game differently",
        domain: Domain::Bool,
        get: |p| p.variety.to_string(),
        set: |p, name, text| boolean(name, text).map(|variety| p.variety = variety),
    },
    Parameter {
        name: "seed",
        help: "Decides every random choice, such as that between moves of equal value",
        domain: Domain::Int(SEEDS),
        get: |p| p.seed.to_string(),
        set: |p, name, text| integer(name, text, SEEDS).map(|seed| p.seed = seed),
    },
    Parameter {
        name: "book",
        help: "Whether to play from the opening book",
        domain: Domain::Bool,
        get: |p| p.book.to_string(),
        set: |p, name, text| boolean(name, text).map(|book| p.book = book),
    },
    Parameter {
        name: "book-ply",
        help: "For how many plies a book move is drawn at random",
        domain: Domain::Int(BOOK_PLIES),
        get: |p| p.book_ply.to_string(),
        set: |p, name, text| integer(name, text, BOOK_PLIES).map(|plies| p.book_ply = plies as u32),
    },
    Parameter {
        name: "book-margin",
        help: "By how many hundredths of a man such a move may be worse than the best",
        domain: Domain::Int(BOOK_MARGINS),
        get: |p| p.book_margin_or_default().to_string(),
        set: |p, name, text| {
            integer(name, text, BOOK_MARGINS).map(|margin| p.book_margin = Some(margin as u32))
        },
    },
    Parameter {
        name: "book-file",
        help: "A book to use in place of the built-in one",
        domain: Domain::Text,
        get: |p| p.book_file.as_ref().map(|file| file.path.clone()).unwrap_or_default(),
        set: |p, _, path| {
            p.book_file = (!path.is_empty()).then(|| BookFile::load(path));
            Ok(())
        },
    },
    Parameter {
        name: "tables",
        help: "The folder of endgame tables",
        domain: Domain::Text,
        get: |p| p.tablebase.folder.display().to_string(),
        set: |p, name, text| {
            let path = Path::new(text);
            if !text.is_empty() && !path.is_dir() && path != p.tablebase.folder {
                refuse!(Value, "{name}: there is no folder {text}");
            }
            p.tablebase = p.tablebase.with_folder(path);
            Ok(())
        },
    },
    Parameter {
        name: "table-pieces",
        help: "The most pieces for which to use endgame tables, the built-in ones too; 0 for none",
        domain: Domain::Int(TABLE_PIECES),
        get: |p| p.table_pieces.to_string(),
        set: |p, name, text| {
            integer(name, text, TABLE_PIECES).map(|pieces| p.table_pieces = pieces as u32)
        },
    },
    Parameter {
        name: "numbering",
        help: "How the client numbers the squares of an 8x8 board",
        domain: Domain::Enum(|| names(Numbering::NAMES)),
        get: |p| name_of(p.numbering, Numbering::NAMES).into(),
        set: |p, name, text| choose(name, text, Numbering::NAMES).map(|frame| p.numbering = frame),
    },
    Parameter {
        name: "simd",
        help: "The instruction set; all give the same results",
        domain: Domain::Enum(|| names(&Cpu::available())),
        get: |p| name_of(p.cpu, &Cpu::available()).into(),
        set: |p, _, text| {
            choose("instruction set on this CPU", text, &Cpu::available()).map(|cpu| p.cpu = cpu)
        },
    },
];

impl Options {
    /// Sets a [`Parameter`] from text. After an error nothing has changed.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        if Parameter::IGNORED.iter().any(|ignored| ignored.eq_ignore_ascii_case(name)) {
            return Ok(());
        }
        #[cfg(feature = "tune")]
        if let Some((_, number)) = crate::search::TUNED.iter().find(|(known, _)| *known == name) {
            number.store(real(name, value)? as i32, std::sync::atomic::Ordering::Relaxed);
            return Ok(());
        }
        let choices: Vec<_> = PARAMETERS.iter().map(|known| (known.name, known)).collect();
        let parameter = choose("parameter", name, &choices)?;
        (parameter.set)(self, parameter.name, value)
    }
}
