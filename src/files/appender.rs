//! A file that grows one whole game at a time. `-` is the standard output.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Stdout, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{is_stream, take_stdout};
use crate::error::Error;
use crate::pdn::Record;

pub struct Appender {
    sink: Sink,
    path: PathBuf,
    length: u64,
    /// If this is set, the old content is replaced by this text when the first game is appended.
    head: Option<&'static str>,
}

enum Sink {
    File(File),
    Stdout(Stdout),
}

impl Appender {
    /// Creates the file or opens it unchanged, and locks it against other runs.
    pub fn open(path: &Path) -> Result<Self> {
        let unwritable = |error| Error::io("write", path, error);
        let (length, sink) = if is_stream(path) {
            (0, Sink::Stdout(take_stdout()?))
        } else {
            let Some(file) = open_exclusively(path).map_err(unwritable)? else {
                bail!("another run is writing {}", path.display());
            };
            (file.metadata().map_err(unwritable)?.len(), Sink::File(file))
        };
        Ok(Self { sink, path: path.into(), length, head: None })
    }

    /// [`Self::open`] for a file that must be new or empty, unless it may be overwritten. Its old
    /// content stays until something is appended, so a run that fails before that loses nothing.
    pub fn create(path: &Path, overwrite: bool) -> Result<Self> {
        let appender = Self::open(path)?;
        if !appender.is_empty() && !overwrite {
            bail!("{} exists; add --overwrite to replace it", path.display());
        }
        Ok(appender.starting_with(""))
    }

    pub fn starting_with(self, head: &'static str) -> Self {
        Self { head: Some(head), ..self }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Whether the next game will replace what the file holds.
    pub(crate) fn would_replace(&self) -> bool {
        self.head.is_some() && !self.is_empty()
    }

    pub(crate) fn truncate(&mut self, length: u64) -> Result<()> {
        if let Sink::File(file) = &self.sink
            && length < self.length
        {
            file.set_len(length).map_err(|error| Error::io("write", &self.path, error))?;
            self.length = length;
        }
        Ok(())
    }

    /// Replaces the old content now, for a run that may have no game to add.
    pub fn begin(&mut self) -> Result<()> {
        let Some(head) = self.head.take() else { return Ok(()) };
        self.truncate(0)?;
        self.append(head)
    }

    pub fn append_record(&mut self, record: &Record) -> Result<()> {
        self.append(&record.to_pdn(None)?)
    }

    /// Appends text. If the disk is full, no part of it is left in the file.
    pub fn append(&mut self, game: &str) -> Result<()> {
        self.begin()?;
        let written = match &mut self.sink {
            Sink::Stdout(out) => out.write_all(game.as_bytes()).and_then(|()| out.flush()),
            Sink::File(file) => {
                // A pipe cannot seek, and need not.
                let _ = file.seek(SeekFrom::End(0));
                file.write_all(game.as_bytes()).inspect_err(|_| drop(file.set_len(self.length)))
            }
        };
        written.map_err(|error| Error::io("write", &self.path, error))?;
        self.length += game.len() as u64;
        Ok(())
    }
}

/// Returns `None` if another run has the file open. It is not opened in append mode, because
/// Windows could then not truncate it.
#[cfg(not(windows))]
fn open_exclusively(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().create(true).write(true).truncate(false).open(path)?;
    let is_taken = file.metadata()?.is_file()
        && matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
    Ok((!is_taken).then_some(file))
}

/// On Windows a lock would also keep readers out, including this run, so the share mode is used
/// instead.
#[cfg(windows)]
fn open_exclusively(path: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ: u32 = 1;
    const SHARING_VIOLATION: i32 = 32;
    match File::options().create(true).write(true).truncate(false).share_mode(SHARE_READ).open(path)
    {
        Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}
