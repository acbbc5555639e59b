//! The crate's error type, and helpers for writing its messages.

/// Why an input was refused. The message names the cause and, where it can, what would be right.
///
/// ```
/// use damengine::{ErrorKind, Game, Variant};
///
/// let error = Game::new(Variant::NORMAL).parse_move("32-22").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::IllegalMove);
/// assert!(error.to_string().contains("legal moves: 31-26"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Text that cannot be read as a square, a move or a Hub line.
    Syntax,
    /// A position that cannot be read, or cannot arise.
    Position,
    /// A move that the rules forbid.
    IllegalMove,
    /// Text that fits several legal moves.
    AmbiguousMove,
    /// An unknown name, or a number out of range.
    Value,
    /// A net or a file that was made for another game or another run.
    Mismatch,
    /// A stored file that is damaged, foreign, or newer than this release.
    Format,
    /// A file that cannot be read or written.
    Io,
    /// Memory, disk space or a thread that the system does not grant.
    Resources,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// An error about a file. `action` is a verb, such as `read`.
    pub(crate) fn io(action: &str, path: &std::path::Path, error: std::io::Error) -> Self {
        Self::new(ErrorKind::Io, format!("cannot {action} {}: {error}", path.display()))
    }

    /// The kind of error, for a program that has to tell errors apart.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Puts the thing that was being read in front of the message.
    pub(crate) fn within(self, subject: impl std::fmt::Display) -> Self {
        Self::new(self.kind, format!("{subject}: {self}"))
    }

    pub(crate) fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }
}

/// An [`Error`] of a kind, with a formatted message.
macro_rules! error {
    ($kind:ident, $($message:tt)*) => {
        $crate::error::Error::new($crate::error::ErrorKind::$kind, format!($($message)*))
    };
}
pub(crate) use error;

/// Returns early with an [`Error`], whose arguments are those of `error!`.
macro_rules! refuse {
    ($($error:tt)*) => {
        return Err($crate::error::error!($($error)*))
    };
}
pub(crate) use refuse;

/// Quotes a user's text for a message. Control characters are replaced, and long text is cut short.
pub fn quote(text: &str) -> String {
    const MAX_LENGTH: usize = 60;
    let printable = |c: char| if c.is_control() { '?' } else { c };
    let shown: String = text.chars().take(MAX_LENGTH).map(printable).collect();
    let ellipsis = if text.chars().nth(MAX_LENGTH).is_some() { "..." } else { "" };
    format!("'{shown}{ellipsis}'")
}

/// Looks a name up among `choices`, ignoring case.
pub(crate) fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    match choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        Some(&(_, value)) => Ok(value),
        None => refuse!(
            Value,
            "unknown {what} {}; valid values: {}",
            quote(name),
            names(choices).join(" ")
        ),
    }
}

/// The names among `choices`.
pub(crate) fn names<'a, T>(choices: &[(&'a str, T)]) -> Vec<&'a str> {
    choices.iter().map(|(name, _)| *name).collect()
}

/// The inverse of [`choose`].
pub(crate) fn name_of<T: PartialEq>(value: T, choices: &[(&'static str, T)]) -> &'static str {
    choices.iter().find(|(_, known)| *known == value).expect("every value has a name").0
}
