//! The crate's one error type, and the quoting of user text inside its messages.

/// Why an input was refused. The message names the cause and, where it can, what would be right.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into() }
    }

    /// Puts the thing that was being read in front of the message.
    pub(crate) fn within(self, subject: impl std::fmt::Display) -> Self {
        Self::new(format!("{subject}: {self}"))
    }
}

/// Returns an [`Error`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error::Error::new(format!($($message)*)))
    };
}
pub(crate) use refuse;

/// User text for a message: quoted, on one line, and cut short so that a huge token is not echoed.
pub(crate) fn quote(text: &str) -> String {
    const LONGEST: usize = 60;
    let printable = |c: char| if c.is_control() { '?' } else { c };
    let shown: String = text.chars().take(LONGEST).map(printable).collect();
    let ellipsis = if text.chars().nth(LONGEST).is_some() { "..." } else { "" };
    format!("'{shown}{ellipsis}'")
}

/// Looks a name up among `choices`, ignoring case.
pub(crate) fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    match choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        Some(&(_, value)) => Ok(value),
        None => refuse!("unknown {what} {}; valid values: {}", quote(name), names(choices)),
    }
}

/// The names among `choices`, separated by spaces.
pub(crate) fn names<T>(choices: &[(&str, T)]) -> String {
    choices.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(" ")
}

/// The inverse of [`choose`].
pub(crate) fn name_of<T: PartialEq>(value: T, choices: &[(&'static str, T)]) -> &'static str {
    choices.iter().find(|(_, known)| *known == value).expect("every value has a name").0
}
