//! Results on stdout, progress and failures on stderr.

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result};
use comfy_table::{CellAlignment, Table, presets};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;

use damengine::analysis::wording::round;

/// The stream for results. It is stdout, unless a file named `-` has taken that.
pub(crate) fn results() -> Box<dyn Write> {
    match damengine::files::is_stdout_taken() {
        true => Box::new(std::io::stderr()),
        false => Box::new(std::io::stdout()),
    }
}

/// Prints lines, with control characters escaped so that users' text cannot command the terminal.
pub(crate) fn print(lines: impl std::fmt::Display) -> Result<()> {
    print_styled(escaped(&lines.to_string()))
}

/// Prints one line of JSON, with its numbers rounded to six decimals.
pub(crate) fn print_json(value: impl serde::Serialize) -> Result<()> {
    print(rounded(serde_json::to_value(value)?))
}

pub(crate) fn rounded(value: Value) -> Value {
    match value {
        Value::Number(number) if number.is_f64() => {
            number.as_f64().map(|real| round(real, 6)).into()
        }
        Value::Array(items) => items.into_iter().map(rounded).collect(),
        Value::Object(items) => items.into_iter().map(|(key, item)| (key, rounded(item))).collect(),
        other => other,
    }
}

/// Replaces each control character, except line ends and tabs, with an escape that is also valid in
/// JSON.
pub(crate) fn escaped(text: &str) -> String {
    let escape = |c: char| match c.is_control() && !matches!(c, '\n' | '\t') {
        true => format!("\\u{:04x}", u32::from(c)),
        false => c.into(),
    };
    text.chars().map(escape).collect()
}

/// Prints text without escaping it, for our own colours. Unlike `println!`, it does not panic when
/// stdout has been closed.
pub(crate) fn print_styled(line: impl std::fmt::Display) -> Result<()> {
    writeln!(results(), "{line}").context("cannot write to stdout")
}

/// Whether the error is that the reader has closed the pipe, as `head` does. That is not a failure.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = error.downcast_ref::<std::io::Error>();
    cause.is_some_and(|cause| cause.kind() == std::io::ErrorKind::BrokenPipe)
}

/// Prints one line on stderr.
pub(crate) fn warn(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "damengine: {}", printable(&format!("{message:#}")));
}

/// Replaces control characters with spaces, so that users' text stays on one line and cannot
/// command the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

pub(crate) fn fail(message: &str, status: u8) -> ExitCode {
    warn(message);
    ExitCode::from(status)
}

/// A bar that shows only on a terminal, and vanishes when it is dropped.
pub(crate) fn progress(what: &'static str, total: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len}, {eta} left");
    ProgressBar::new(total).with_style(style.expect("the template is valid")).with_message(what)
}

/// A table without borders. The first column is aligned left, and the others right.
pub(crate) fn columns(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        let (gap, side) =
            if index == 0 { (0, CellAlignment::Left) } else { (1, CellAlignment::Right) };
        column.set_padding((gap, 0)).set_cell_alignment(side);
    }
    table.trim_fmt()
}
