//! The envelope that every stored file shares. All numbers are little-endian.
//!
//! | Bytes | Content |
//! |---|---|
//! | 8 | magic, which names the format |
//! | 2 | the format's version |
//! | 2 + n | the variant with its house rules, as text behind its length |
//! | any | the format's own content |
//! | 4 | CRC-32 of everything before it |

use std::path::{Path, PathBuf};

use crate::error::{Error, ErrorKind, Result, error, refuse};
use crate::rules::Variant;

/// A kind of stored file.
pub(crate) struct Format {
    /// What messages call such a file.
    pub(crate) name: &'static str,
    pub(crate) magic: [u8; 8],
    /// The version that is written, and the newest that is read.
    pub(crate) version: u16,
    /// A longer file is refused without being read.
    pub(crate) max_bytes: u64,
}

impl Format {
    /// Reads a file and hands its bytes to `parse`. Any error names the file.
    pub(crate) fn load<T>(&self, path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        self.read(path)
            .and_then(|bytes| parse(&bytes))
            .map_err(|error| error.within(path.display()))
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let unreadable = |error| error!(Io, "cannot read the {}: {error}", self.name);
        // Check the file type before opening it, because opening a named pipe would block.
        let metadata = path.metadata().map_err(unreadable)?;
        if !metadata.is_file() {
            refuse!(Format, "not a {}: it is not a regular file", self.name);
        }
        if metadata.len() > self.max_bytes {
            refuse!(Format, "not a {}: it is larger than {} MB", self.name, self.max_bytes >> 20);
        }
        std::fs::read(path).map_err(unreadable)
    }

    /// Checks the envelope, and returns the variant and a reader for the content.
    pub(crate) fn open<'a>(&self, bytes: &'a [u8]) -> Result<(Variant, ByteReader<'a>)> {
        if !bytes.starts_with(&self.magic) {
            refuse!(Format, "not a damengine {}", self.name);
        }
        let (checked, checksum) = bytes.split_at(bytes.len() - 4);
        if crc32fast::hash(checked).to_le_bytes() != checksum {
            refuse!(Format, "the {} is damaged or truncated: its checksum is wrong", self.name);
        }
        let mut reader = ByteReader { rest: checked, version: 0 };
        reader.bytes(self.magic.len())?;
        let version = u16::from_le_bytes(reader.array()?);
        reader.version = version;
        if !(1..=self.version).contains(&version) {
            return Err(self.too_new(version));
        }
        Ok((
            Variant::from_label(reader.text()?)
                .map_err(|error| error.of_kind(ErrorKind::Format))?,
            reader,
        ))
    }

    pub(crate) fn too_new(&self, version: u16) -> Error {
        error!(
            Format,
            "the {} has format version {version}, which needs a newer damengine", self.name
        )
    }

    /// Puts the envelope around whatever `fill` appends.
    pub(crate) fn seal(&self, variant: Variant, fill: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
        let mut bytes = self.magic.to_vec();
        bytes.extend(self.version.to_le_bytes());
        put_text(&mut bytes, &variant.label());
        fill(&mut bytes);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

/// The unread part of a file's content.
pub(crate) struct ByteReader<'a> {
    rest: &'a [u8],
    /// The format version of the file. A format's reader has to handle every version that was ever
    /// written.
    pub(crate) version: u16,
}

impl<'a> ByteReader<'a> {
    pub(crate) fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..count).ok_or_else(|| error!(Format, "the file ends too soon"))
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.bytes(N)?.try_into().expect("N bytes were taken"))
    }

    /// Reads `count` numbers with one of the `from_le_bytes` functions.
    pub(crate) fn numbers<T, const N: usize>(
        &mut self,
        count: usize,
        decode: fn([u8; N]) -> T,
    ) -> Result<Vec<T>> {
        Ok(self.bytes(count * N)?.as_chunks().0.iter().map(|&bytes| decode(bytes)).collect())
    }

    pub(crate) fn text(&mut self) -> Result<&'a str> {
        let length = u16::from_le_bytes(self.array()?);
        str::from_utf8(self.bytes(length.into())?)
            .map_err(|_| error!(Format, "a text is not UTF-8"))
    }

    pub(crate) fn finish(self) -> Result<()> {
        if !self.rest.is_empty() {
            refuse!(Format, "the file has {} bytes too many", self.rest.len());
        }
        Ok(())
    }
}

/// Appends a short text in the form that [`ByteReader::text`] reads.
pub(crate) fn put_text(bytes: &mut Vec<u8>, text: &str) {
    bytes.extend(u16::try_from(text.len()).expect("stored texts are short").to_le_bytes());
    bytes.extend(text.as_bytes());
}

/// Writes a file atomically, so that a killed process leaves either the old content or the new. A
/// symbolic link is followed, and the file keeps its permissions.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// damengine::save_file(&folder.path().join("start.fen"), b"W:W31-50:B1-20")?;
/// assert_eq!(std::fs::read(folder.path().join("start.fen"))?, b"W:W31-50:B1-20");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg(feature = "build")]
pub fn save(path: &Path, bytes: &[u8]) -> std::result::Result<(), Error> {
    use std::io::Write;

    let write = || {
        // A device or a pipe must not be replaced by a file.
        if path.exists() && !path.is_file() {
            return std::fs::write(path, bytes);
        }
        let mut file = atomic_write_file::AtomicWriteFile::open(link_target(path))?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|error| Error::io("write", path, error))
}

/// Follows symbolic links. Unlike `canonicalize`, it also works if the target does not exist yet.
pub(crate) fn link_target(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.into()), follow).take(MAX_LINKS).last().unwrap_or_default()
}
