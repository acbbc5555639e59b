//! Writing text in an encoding other than UTF-8.

use damengine::pdn::Encoding;
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy)]
pub(super) struct Encoder(&'static encoding_rs::Encoding);

impl Encoder {
    pub(super) fn new(encoding: Option<Encoding>) -> Self {
        let by_name =
            |named: Encoding| encoding_rs::Encoding::for_label(named.to_string().as_bytes());
        Self(encoding.and_then(by_name).unwrap_or(UTF_8))
    }

    pub(super) fn name(self) -> &'static str {
        self.0.name()
    }

    /// What a file starts with. UTF-16 is recognised only by its byte order mark.
    pub(super) fn head(self) -> Vec<u8> {
        self.utf_16("\u{feff}").unwrap_or_default()
    }

    /// `encoding_rs` reads UTF-16, but does not write it.
    fn utf_16(self, text: &str) -> Option<Vec<u8>> {
        let bytes = if self.0 == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        [UTF_16LE, UTF_16BE]
            .contains(&self.0)
            .then(|| text.encode_utf16().flat_map(bytes).collect())
    }

    /// Returns the bytes, and the characters that the encoding lacks. Those are written as their
    /// numbers, as in `&#321;`.
    pub(super) fn encode(self, text: String) -> (Vec<u8>, Vec<char>) {
        if let Some(bytes) = self.utf_16(&text) {
            return (bytes, Vec::new());
        }
        if self.0 == UTF_8 || text.is_ascii() {
            return (text.into_bytes(), Vec::new());
        }
        // The old encodings have accented letters, but no accents on their own.
        let (mut kept, mut lacking) = (String::new(), Vec::new());
        for c in text.nfc() {
            if c.is_ascii() || self.has(c) {
                kept.push(c);
                continue;
            }
            kept += &format!("&#{};", u32::from(c));
            if !lacking.contains(&c) {
                lacking.push(c);
            }
        }
        (self.0.encode(&kept).0.into(), lacking)
    }

    /// An encoder may put a similar character in silence, so this reads it back.
    fn has(self, c: char) -> bool {
        let text = c.to_string();
        self.0.decode_without_bom_handling(&self.0.encode(&text).0).0 == text
    }
}
