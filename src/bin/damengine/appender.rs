//! A PDN file that grows one whole game at a time.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, bail};
use damengine::pdn::Record;

pub(crate) struct Appender {
    file: File,
    path: PathBuf,
    length: u64,
}

impl Appender {
    /// Creates the file or opens it unchanged, and keeps other runs out of it.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let unwritable = |error| anyhow!("cannot write {}: {error}", path.display());
        let Some(file) = open_alone(path).map_err(unwritable)? else {
            bail!("another run is writing {}", path.display());
        };
        let metadata = file.metadata().map_err(unwritable)?;
        Ok(Self { file, path: path.into(), length: metadata.len() })
    }

    /// [`Self::open`] for a file that must be new or empty, unless it may be overwritten.
    pub(crate) fn create(path: &Path, overwrite: bool) -> Result<Self> {
        let mut appender = Self::open(path)?;
        if !appender.is_empty() && !overwrite {
            bail!("{} exists; add --overwrite to replace it", path.display());
        }
        appender.cut_to(0)?;
        Ok(appender)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub(crate) fn cut_to(&mut self, length: u64) -> Result<()> {
        if length < self.length {
            self.file.set_len(length).map_err(|error| self.failure(&error))?;
            self.length = length;
        }
        Ok(())
    }

    pub(crate) fn append_record(&mut self, record: &Record) -> Result<()> {
        self.append(&record.to_pdn(None).context("a game that cannot be read cannot be written")?)
    }

    /// A game that does not fit on the disk leaves no part of itself behind.
    pub(crate) fn append(&mut self, game: &str) -> Result<()> {
        // A pipe cannot seek, and need not.
        let _ = self.file.seek(SeekFrom::End(0));
        if let Err(error) = self.file.write_all(game.as_bytes()) {
            let _ = self.file.set_len(self.length);
            return Err(self.failure(&error));
        }
        self.length += game.len() as u64;
        Ok(())
    }

    fn failure(&self, error: &io::Error) -> Error {
        anyhow!("cannot write {}: {error}", self.path.display())
    }
}

/// `None` if another run has it open. A handle that only appends could not be cut on Windows.
#[cfg(not(windows))]
fn open_alone(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().create(true).write(true).truncate(false).open(path)?;
    let is_taken = file.metadata()?.is_file()
        && matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
    Ok((!is_taken).then_some(file))
}

/// A lock would keep readers out too, this run among them.
#[cfg(windows)]
fn open_alone(path: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ: u32 = 1;
    const SHARING_VIOLATION: i32 = 32;
    match File::options().create(true).write(true).truncate(false).share_mode(SHARE_READ).open(path)
    {
        Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}
