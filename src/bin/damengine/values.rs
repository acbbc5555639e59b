//! Numbers in flags and messages, and the quoting of text that is refused.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

/// On one line, and cut short so that a huge token is not echoed.
pub(crate) fn quote(text: &str) -> String {
    format!("'{}'", console::truncate_str(&text.replace(char::is_control, "?"), 63, "..."))
}

pub(crate) fn integer<T: FromStr + PartialOrd + Display>(
    what: &str,
    text: &str,
    range: RangeInclusive<T>,
) -> Result<T> {
    let (value, (least, most)) = (text.trim().parse().ok(), (range.start(), range.end()));
    let value = value.filter(|value| range.contains(value));
    value.with_context(|| {
        format!("{what} must be a whole number from {least} to {most}, not {}", quote(text))
    })
}

/// Takes a decimal comma too.
pub(crate) fn real(what: &str, text: &str) -> Result<f64> {
    let value = text.trim().replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite());
    value.with_context(|| format!("{what} must be a number such as 0.5, not {}", quote(text)))
}

pub(crate) fn seconds(what: &str, text: &str) -> Result<Duration> {
    const MOST: f64 = 1e7;
    let seconds = real(what, text)?;
    ensure!(
        (0.0..=MOST).contains(&seconds),
        "{what} must be from 0 to {MOST} seconds, not {}",
        quote(text)
    );
    Ok(Duration::from_secs_f64(seconds.abs()))
}
