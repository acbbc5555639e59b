//! What the engine says, as Hub lines.

use super::syntax::LineBuilder;
use crate::engine::{Domain, Options, Parameter};
use crate::error::Error;
use crate::eval::Chances;
use crate::notation::Notation;
use crate::rules::Game;
use crate::search::{Answer, Info};
use crate::tablebase::{Probe, Wdl};

/// The `id` line and one `param` line for each parameter.
pub(super) fn introduction(options: &Options) -> impl Iterator<Item = LineBuilder> {
    let id = LineBuilder::new("id")
        .with("name", "damengine")
        .with("version", env!("CARGO_PKG_VERSION"))
        .with("author", "The damengine developers");
    std::iter::once(id).chain(Parameter::ALL.iter().map(|param| {
        // pydraughts fails on an equals sign inside a value of this line.
        let value =
            param.value(options).replace('=', if param.name == "rating" { ":" } else { "?" });
        let line = LineBuilder::new("param").with("name", param.name).with("value", value);
        match &param.domain {
            Domain::Bool => line.with("type", "bool"),
            Domain::Int(range) => {
                line.with("type", "int").with("min", range.start()).with("max", range.end())
            }
            Domain::Real(range) => {
                line.with("type", "real").with("min", range.start()).with("max", range.end())
            }
            Domain::Text => line.with("type", "string"),
            Domain::Enum(names) => line.with("type", "enum").quoted("values", names().join(" ")),
        }
    }))
}

pub(super) fn info(info: &Info, notation: Notation, chances: Option<Chances>) -> LineBuilder {
    let wdl = chances.map(|chances| chances.thousandths().map(|part| part.to_string()).join(" "));
    let (counts, seconds) = (&info.statistics, info.time.as_secs_f64());
    let pv: Vec<_> = info.pv.iter().map(|&step| notation.write_move(step)).collect();
    LineBuilder::new("info")
        .with("depth", info.depth)
        .with("mean-depth", format_args!("{:.1}", counts.mean_depth()))
        .with("score", info.score)
        .with("nodes", counts.nodes)
        .with("time", format_args!("{seconds:.3}"))
        .with("nps", format_args!("{:.2}", counts.nodes as f64 / seconds.max(1e-6) / 1e6))
        // lidraughts ignores the line unless it starts with exactly these fields, in this order.
        .quoted("pv", pv.join(" "))
        .with("cutoffs", counts.cutoffs)
        .with("first-move-cutoffs", counts.first_move_cutoffs)
        .with("skipped", counts.skipped)
        .with("tt-hits", counts.tt_hits)
        .with("tt-cutoffs", counts.tt_cutoffs)
        .with("reductions", counts.reductions)
        .with("forward-pruned", counts.forward_pruned)
        .with("ebf", format_args!("{:.2}", info.branching_factor()))
        .with("table-hits", counts.table_hits)
        .maybe("wdl", wdl)
        .maybe("proven", (info.is_proven_draw || info.score.is_forced()).then_some(1))
        .maybe("multi-pv", info.rank)
        .maybe("book", info.is_book.then_some(1))
}

pub(super) fn done(answer: &Answer, notation: Notation) -> LineBuilder {
    let text = |choice: Option<_>| choice.map(|choice| notation.write_move(choice));
    LineBuilder::new("done").maybe("move", text(answer.best)).maybe("ponder", text(answer.ponder))
}

pub(super) fn status(game: &Game) -> LineBuilder {
    let (result, reason) = match game.outcome() {
        None => ("none".into(), "none".into()),
        Some(end) => {
            (end.winner.map_or("draw".into(), |side| side.to_string()), end.reason.to_string())
        }
    };
    LineBuilder::new("status")
        .with("result", result)
        .with("reason", reason)
        .quoted("fen", game.fen())
}

/// One line for each row, and one for the rest of the position.
pub(super) fn board(game: &Game) -> Vec<LineBuilder> {
    let (variant, cell) = (game.variant(), |_, letter| format!(" {letter} "));
    let rows = Notation::printed(variant).diagram(game.position(), variant.opener(), cell);
    let rows = rows.into_iter().map(|row| LineBuilder::new("board").quoted("row", row));
    rows.chain([LineBuilder::new("board").with("turn", game.turn()).quoted("fen", game.fen())])
        .collect()
}

pub(super) fn probe(found: Option<Probe>) -> LineBuilder {
    let value = found.map_or("unknown", |found| match found.wdl {
        Wdl::Win => "win",
        Wdl::Draw => "draw",
        Wdl::Loss => "loss",
    });
    LineBuilder::new("probe")
        .with("value", value)
        .maybe("plies", found.and_then(|found| found.plies))
}

pub(super) fn error(error: &Error) -> LineBuilder {
    LineBuilder::new("error").quoted("message", error)
}
