//! Reads the bytes of a table from a file or from memory, and checks the header that both kinds of
//! table start with.
//!
//! A large file is read block by block and never memory-mapped. If a mapped file shrank while in
//! use, the process would be killed by a signal. This way it gets an error.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

#[cfg(any(unix, windows))]
use positioned_io::RandomAccessFile;
use positioned_io::ReadAt;

use super::slice::Slice;
use crate::error::{Error, Result, error, refuse};
use crate::rules::Variant;
use crate::store::Format;

/// The header is padded to this fixed length, so that it can be read in one call.
pub(super) const HEADER_BYTES: usize = 128;

/// A stand-in for platforms without files, where tables can only be given as bytes.
#[cfg(not(any(unix, windows)))]
struct RandomAccessFile;

#[cfg(not(any(unix, windows)))]
impl RandomAccessFile {
    fn open(_: &Path) -> std::io::Result<Self> {
        Err(std::io::ErrorKind::Unsupported.into())
    }
}

#[cfg(not(any(unix, windows)))]
impl ReadAt for RandomAccessFile {
    fn read_at(&self, _: u64, _: &mut [u8]) -> std::io::Result<usize> {
        Ok(0)
    }
}

pub(super) struct Source {
    pub(super) variant: Variant,
    pub(super) slice: Slice,
    pub(super) length: usize,
    path: PathBuf,
    /// The whole content, if it is held in memory.
    pub(super) held: Option<Vec<u8>>,
    /// Opened on first use, because a folder may have more tables than a process may have open
    /// files.
    file: OnceLock<std::io::Result<RandomAccessFile>>,
}

impl Source {
    /// Opens a file and checks its header, its length, and that it holds the table that its name
    /// says.
    pub(super) fn open(
        format: &Format,
        path: PathBuf,
        variant: Variant,
        slice: Slice,
    ) -> Result<Self> {
        let read = || {
            let unreadable = |error| error!(Io, "cannot read the endgame table: {error}");
            // Check the file's type before opening it, because opening a named pipe would block.
            let metadata = path.metadata().map_err(unreadable)?;
            if !metadata.is_file() {
                refuse!(Format, "not an endgame table: it is not a regular file");
            }
            let mut header = vec![0; HEADER_BYTES.min(metadata.len() as usize)];
            RandomAccessFile::open(&path)
                .and_then(|file| file.read_exact_at(0, &mut header))
                .map_err(unreadable)?;
            Self::new(format, &header, metadata.len() as usize)
        };
        let source = read().map_err(|error| error.within(path.display()))?;
        if (source.variant, source.slice) != (variant, slice) {
            let (name, held, game) = (path.display(), source.slice, source.variant.label());
            refuse!(
                Mismatch,
                "{name}: it holds the table {held} of {game}, and not what its name says"
            );
        }
        Ok(Self { path, ..source })
    }

    pub(super) fn from_bytes(format: &Format, bytes: Vec<u8>) -> Result<Self> {
        let source = Self::new(format, &bytes[..bytes.len().min(HEADER_BYTES)], bytes.len())?;
        Ok(Self { held: Some(bytes), ..source })
    }

    fn new(format: &Format, header: &[u8], length: usize) -> Result<Self> {
        let (variant, mut header) = format.open(header)?;
        let (slice, written) = match header.version {
            1 => (Slice(header.array()?), u64::from_le_bytes(header.array()?)),
            version => return Err(format.too_new(version)),
        };
        if !slice.has_table(variant) {
            refuse!(Format, "there is no table {slice} of {}", variant.label());
        }
        if written != length as u64 {
            refuse!(
                Format,
                "the endgame table is damaged or truncated: it has {length} bytes of {written}"
            );
        }
        let path = Path::new(&format!("{variant}-{slice}")).into();
        Ok(Self { variant, slice, length, path, held: None, file: OnceLock::new() })
    }

    /// Reads the whole file into memory and closes it.
    pub(super) fn held(self) -> Result<Self> {
        Ok(Self { held: Some(self.read(0, self.length)?), file: OnceLock::new(), ..self })
    }

    pub(super) fn read(&self, start: usize, count: usize) -> Result<Vec<u8>> {
        if start.checked_add(count).is_none_or(|end| end > self.length) {
            return Err(self.damaged());
        }
        if let Some(bytes) = &self.held {
            return Ok(bytes[start..start + count].into());
        }
        let unreadable = |error: &std::io::Error| {
            error!(
                Io,
                "{}: the endgame table cannot be read any more: {error}",
                self.path.display()
            )
        };
        let (file, mut bytes) =
            (self.file.get_or_init(|| RandomAccessFile::open(&self.path)), vec![0; count]);
        file.as_ref()
            .map_err(unreadable)?
            .read_exact_at(start as u64, &mut bytes)
            .map_err(|error| unreadable(&error))?;
        Ok(bytes)
    }

    #[inline(never)]
    pub(super) fn check(&self, bytes: &[u8], checksum: u32) -> Result<()> {
        if crc32fast::hash(bytes) == checksum { Ok(()) } else { Err(self.damaged()) }
    }

    pub(super) fn damaged(&self) -> Error {
        error!(
            Format,
            "{}: the endgame table is damaged: a checksum or a length is wrong",
            self.path.display()
        )
    }
}

/// The header of a file that will be `length` bytes long, with capacity for the rest.
pub(super) fn seal_header(
    format: &Format,
    variant: Variant,
    slice: Slice,
    length: usize,
) -> Vec<u8> {
    let mut bytes = format.seal(variant, |header| {
        header.extend(slice.0);
        header.extend((length as u64).to_le_bytes());
        header.resize(HEADER_BYTES - size_of::<u32>(), 0);
    });
    bytes.reserve_exact(length - HEADER_BYTES);
    bytes
}
