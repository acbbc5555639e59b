//! The arguments of one command.

use super::syntax::Field;
use crate::error::{Error, Result, error, quote, refuse};

/// The fields of a line that its command knows.
pub(super) struct Arguments<'a>(Vec<&'a Field<'a>>);

impl<'a> Arguments<'a> {
    /// Keeps the fields that `allowed` names, where a trailing `=` means that the field needs a
    /// value. The error for any other field goes to `unknown`, which can return it or ignore it.
    pub(super) fn checked(
        fields: &'a [Field<'a>],
        allowed: &[&str],
        mut unknown: impl FnMut(Error) -> Result<()>,
    ) -> Result<Self> {
        let mut known = Self(Vec::new());
        for field @ Field { key, value } in fields {
            let is_meant = |name: &&&str| name.trim_end_matches('=').eq_ignore_ascii_case(key);
            match allowed.iter().find(is_meant).map(|name| name.ends_with('=')) {
                None if allowed.is_empty() => {
                    unknown(error!(Syntax, "it takes no argument, and got {}", quote(key)))?;
                }
                None => {
                    let (key, valid) = (quote(key), allowed.join(" "));
                    unknown(error!(Syntax, "unknown argument {key}; valid arguments: {valid}"))?;
                }
                Some(true) if value.is_none() => refuse!(Syntax, "{} needs a value", quote(key)),
                Some(false) if value.is_some() => refuse!(Syntax, "{} takes no value", quote(key)),
                Some(_) if known.has(key) => refuse!(Syntax, "{} is given twice", quote(key)),
                Some(_) => known.0.push(field),
            }
        }
        Ok(known)
    }

    fn find(&self, key: &str) -> Option<&Field<'a>> {
        self.0.iter().copied().find(|field| field.key.eq_ignore_ascii_case(key))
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
