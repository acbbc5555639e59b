//! Decoding files whose text encoding may be unknown.

use std::io::{self, BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::error::{Error, error, quote};

const CHUNK_BYTES: u64 = 256 << 10;
/// The detector takes a country code as a hint. This one makes it choose Windows-1252 when in
/// doubt.
const WESTERN: &[u8] = b"nl";

/// A text encoding. It parses from a WHATWG label such as `windows-1251`, and prints as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl std::str::FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self, Error> {
        let unknown = || {
            error!(
                Value,
                "{} is no encoding; try utf-8, windows-1252 or windows-1251",
                quote(label)
            )
        };
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())
            .map(Self)
            .ok_or_else(unknown)
    }
}

impl std::fmt::Display for Encoding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.0.name())
    }
}

/// Turns a stream into UTF-8 by its byte order mark, or else by `encoding`. With neither, the bytes
/// pass unchanged.
///
/// ```
/// let text = damengine::pdn::decoded(&b"Andr\xe9"[..], Some("latin1".parse()?));
/// assert_eq!(std::io::read_to_string(text)?, "André");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn decoded<R: Read>(source: R, encoding: Option<Encoding>) -> impl BufRead {
    decoder(source, encoding)
}

fn decoder<R: Read>(
    source: R,
    encoding: Option<Encoding>,
) -> BufReader<DecodeReaderBytes<R, Vec<u8>>> {
    let (mut builder, encoding) = (DecodeReaderBytesBuilder::new(), encoding.map(|named| named.0));
    BufReader::new(builder.encoding(encoding).bom_override(true).utf8_passthru(true).build(source))
}

/// The text of a stream, a chunk at a time.
pub(crate) struct TextSource<R> {
    bytes: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    detector: EncodingDetector,
    /// The encoding of the lines that are not UTF-8.
    pub(crate) guess: Option<Encoding>,
}

impl<R: Read> TextSource<R> {
    pub(crate) fn new(source: R, encoding: Option<Encoding>) -> Self {
        let detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        Self { bytes: decoder(source, encoding), detector, guess: None }
    }

    /// Appends a chunk to `text`, and returns whether there was one.
    pub(crate) fn read_more(&mut self, text: &mut String) -> io::Result<bool> {
        let mut bytes = Vec::new();
        let count = self.bytes.by_ref().take(CHUNK_BYTES).read_to_end(&mut bytes)?;
        // Read on to the next space, so that the chunk does not end inside a character.
        self.bytes.by_ref().take(CHUNK_BYTES).read_until(b' ', &mut bytes)?;
        if bytes.contains(&0) {
            bytes.retain(|&byte| byte != 0);
        }
        match str::from_utf8(&bytes) {
            Ok(chunk) => *text += chunk,
            Err(_) => self.append_guessed(&bytes, text),
        }
        Ok(count > 0)
    }

    /// Decodes line by line, because collections are often joined from files in different
    /// encodings.
    fn append_guessed(&mut self, bytes: &[u8], text: &mut String) {
        let lines = bytes.split_inclusive(|byte| b"\r\n".contains(byte));
        for line in lines.clone().filter(|line| str::from_utf8(line).is_err()) {
            self.detector.feed(line, false);
        }
        let guess = self.detector.guess(Some(WESTERN), Utf8Detection::Deny);
        self.guess = Some(Encoding(guess));
        for line in lines {
            match str::from_utf8(line) {
                Ok(line) => *text += line,
                Err(_) => *text += &guess.decode_without_bom_handling(line).0,
            }
        }
    }
}
