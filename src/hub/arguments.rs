//! The arguments of one command.

use super::syntax::Field;
use crate::error::{Result, error, quote, refuse};

/// The fields of a line, all of them known to its command.
pub(super) struct Arguments<'a>(&'a [Field<'a>]);

impl<'a> Arguments<'a> {
    /// In `allowed`, a trailing `=` asks for a value.
    pub(super) fn checked(fields: &'a [Field<'a>], allowed: &[&str]) -> Result<Self> {
        for (place, Field { key, value }) in fields.iter().enumerate() {
            let is_meant = |name: &&&str| name.trim_end_matches('=').eq_ignore_ascii_case(key);
            match allowed.iter().find(is_meant).map(|name| name.ends_with('=')) {
                None if allowed.is_empty() => {
                    refuse!(Syntax, "it takes no argument, and got {}", quote(key))
                }
                None => refuse!(
                    Syntax,
                    "unknown argument {}; valid arguments: {}",
                    quote(key),
                    allowed.join(" ")
                ),
                Some(true) if value.is_none() => refuse!(Syntax, "{} needs a value", quote(key)),
                Some(false) if value.is_some() => refuse!(Syntax, "{} takes no value", quote(key)),
                Some(_) if Self(&fields[..place]).has(key) => {
                    refuse!(Syntax, "{} is given twice", quote(key))
                }
                Some(_) => {}
            }
        }
        Ok(Self(fields))
    }

    fn find(&self, key: &str) -> Option<&Field<'a>> {
        self.0.iter().find(|field| field.key.eq_ignore_ascii_case(key))
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.find(key).is_some()
    }

    pub(super) fn value(&self, key: &str) -> Option<&'a str> {
        self.find(key)?.value
    }

    pub(super) fn required(&self, key: &str) -> Result<&'a str> {
        self.value(key).ok_or_else(|| error!(Syntax, "the argument {} is missing", quote(key)))
    }
}
