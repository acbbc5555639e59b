//! Comparing names as people type them.

use std::borrow::Cow;

use any_ascii::any_ascii_char;
use unicode_normalization::char::decompose_canonical;

/// The words of a text, to be looked for in others without regard to case, accents and punctuation.
pub(crate) struct Words(String);

impl Words {
    pub(crate) fn new(text: &str) -> Self {
        Self(in_ascii(text.trim()).into())
    }

    /// Whether each is a word of `text`, in any order.
    pub(crate) fn are_in(&self, text: &str) -> bool {
        let text = in_ascii(text);
        let is_there = |word: &str| words(&text).any(|other| other.eq_ignore_ascii_case(word));
        self.as_a_whole(&text).unwrap_or_else(|| words(&self.0).all(is_there))
    }

    /// Whether they stand in `text` one after the other.
    pub(super) fn are_a_phrase_in(&self, text: &str) -> bool {
        let text = in_ascii(text);
        self.as_a_whole(&text).unwrap_or_else(|| {
            let mut rest = words(&text);
            loop {
                let mut ahead = rest.clone();
                let is_next =
                    |word: &str| ahead.next().is_some_and(|it| it.eq_ignore_ascii_case(word));
                if words(&self.0).all(is_next) {
                    return true;
                }
                if rest.next().is_none() {
                    return false;
                }
            }
        })
    }

    /// Something like `*` or `?` has no words, so it has to be the whole text.
    fn as_a_whole(&self, text: &str) -> Option<bool> {
        words(&self.0).next().is_none().then(|| self.0 == text)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

/// Decomposing first makes a letter and its accent read the same, whether they are one character or two.
fn in_ascii(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match c.is_ascii() {
            true => plain.push(c),
            false => decompose_canonical(c, |part| plain += any_ascii_char(part)),
        }
    }
    plain.into()
}
