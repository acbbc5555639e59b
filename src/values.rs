//! Parsing numbers and booleans as people and other programs write them.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

pub use crate::error::quote;
use crate::error::{Result, choose, refuse};

pub fn integer<T>(what: &str, text: &str, range: RangeInclusive<T>) -> Result<T>
where
    T: FromStr + PartialOrd + Display,
{
    match text.trim().parse() {
        Ok(value) if range.contains(&value) => Ok(value),
        _ => refuse!(
            Value,
            "{what} must be a whole number from {} to {}, not {}",
            range.start(),
            range.end(),
            quote(text)
        ),
    }
}

/// Reads a finite number. A decimal comma is accepted too, because the Hub GUI sends one in many
/// locales.
pub fn real(what: &str, text: &str) -> Result<f64> {
    match text.trim().replace(',', ".").parse::<f64>() {
        Ok(value) if value.is_finite() => Ok(value),
        _ => refuse!(Value, "{what} must be a number such as 0.5, not {}", quote(text)),
    }
}

pub fn seconds(what: &str, text: &str) -> Result<Duration> {
    const MAX_SECONDS: f64 = 1e7;
    match real(what, text)? {
        seconds @ 0.0..=MAX_SECONDS => Ok(Duration::from_secs_f64(seconds.abs())),
        _ => refuse!(Value, "{what} must be from 0 to {MAX_SECONDS} seconds, not {}", quote(text)),
    }
}

pub fn boolean(what: &str, text: &str) -> Result<bool> {
    choose(&format!("{what} value"), text.trim(), &[("true", true), ("false", false)])
}
