//! An engine's process. It is killed when its handle is dropped.

use std::io::{self, BufReader, ErrorKind, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use crossbeam_channel::Receiver;
use process_wrap::std::{ChildWrapper, CommandWrap};

use super::{Conditions, EngineError};
use crate::files::TABLES_VARIABLE;
use crate::files::frames::{Frames, Stamped};

pub(super) const MAX_LINE_LEN: usize = 64 << 10;
/// How long an engine gets to exit by itself.
const EXIT_GRACE: Duration = Duration::from_millis(100);
const POLL: Duration = Duration::from_millis(1);

/// How to start an engine and set it up.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Launch {
    /// The engine's program, or `None` for this program.
    pub(crate) command: Option<PathBuf>,
    pub(crate) arguments: Vec<String>,
    pub(crate) folder: Option<PathBuf>,
    /// Lines to write to its stdin before the protocol starts.
    pub(crate) first_lines: Vec<String>,
    /// The parameters to set, by name. Only Hub can carry them.
    pub(crate) options: Vec<(String, String)>,
}

impl Launch {
    /// Finds the program. A relative path is looked for in the engine's folder, then in the current
    /// folder, and then on the `PATH`.
    pub(crate) fn program(&self) -> io::Result<PathBuf> {
        let Some(command) = &self.command else { return std::env::current_exe() };
        let in_folder = self.folder.iter().map(|folder| folder.join(command));
        let found = in_folder.chain([command.clone()]).find(|path| path.is_file());
        found.map_or_else(|| Ok(command.clone()), std::path::absolute)
    }
}

pub(crate) struct Process {
    child: Box<dyn ChildWrapper>,
}

impl Process {
    /// Starts the program. No shell is involved, so it gets the arguments exactly as they are.
    pub(crate) fn spawn(launch: &Launch, reads_stdout: bool) -> Result<Self, EngineError> {
        let spawn = || {
            let mut command = Command::new(launch.program()?);
            // A match must not depend on what the user's folder of tables holds.
            command.args(&launch.arguments).env(TABLES_VARIABLE, "").stdin(Stdio::piped());
            command.stdout(if reads_stdout { Stdio::piped() } else { Stdio::null() });
            let is_logged = log::log_enabled!(log::Level::Debug);
            command.stderr(if is_logged { Stdio::piped() } else { Stdio::null() });
            if let Some(folder) = &launch.folder {
                command.current_dir(folder);
            }
            let mut process = Self { child: in_own_group(command)?.spawn()? };
            if let Some(stderr) = process.child.stderr().take() {
                let (id, lines) =
                    (process.child.id(), Frames::lines(BufReader::new(stderr), MAX_LINE_LEN));
                let log_all =
                    move || lines.for_each(|line| log::debug!("{id} ! {}", line.escape_ascii()));
                std::thread::Builder::new().spawn(log_all)?;
            }
            #[cfg(unix)]
            rustix::io::ioctl_fionbio(
                process.child.stdin().as_ref().expect("stdin is piped"),
                true,
            )?;
            Ok(process)
        };
        spawn().map_err(|error: io::Error| {
            let program = launch
                .command
                .as_ref()
                .map_or("this program".into(), |path| path.display().to_string());
            EngineError::Fatal(anyhow!("cannot start {program}: {error}"))
        })
    }

    /// Returns a channel with the lines of the engine's stdout. It closes when stdout does.
    pub(crate) fn lines(&mut self) -> Result<Receiver<Stamped>, EngineError> {
        let stdout =
            BufReader::new(self.child.stdout().take().expect("stdout is piped, and taken once"));
        let lines = Frames::lines(stdout, MAX_LINE_LEN).on_thread();
        lines.map_err(|error| EngineError::Fatal(anyhow!("cannot start a thread: {error}")))
    }

    /// Writes whole lines. It gives up after the timeout, so that an engine that has stopped
    /// reading cannot hang the referee.
    pub(crate) fn send(&mut self, lines: &str, conditions: Conditions) -> Result<(), EngineError> {
        log::debug!("{} > {}", self.child.id(), lines.trim_end());
        let (began, mut unsent) = (Instant::now(), lines.as_bytes());
        while !unsent.is_empty() {
            match self.child.stdin().as_mut().expect("stdin is open").write(unsent) {
                Ok(written) => unsent = &unsent[written..],
                Err(error)
                    if !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) =>
                {
                    return Err(self.disconnected());
                }
                Err(_) if began.elapsed() > conditions.timeout => {
                    return Err(EngineError::Forfeit("hung: it stopped reading its input".into()));
                }
                Err(_) => conditions.pause(POLL)?,
            }
        }
        Ok(())
    }

    pub(crate) fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    /// The forfeit for an engine whose pipe or socket has closed, with its exit status if it has
    /// one.
    pub(crate) fn disconnected(&mut self) -> EngineError {
        self.await_exit();
        EngineError::Forfeit(match self.child.try_wait() {
            Ok(Some(status)) => {
                format!("crashed, with {}", status.to_string().replace(['(', ')'], ""))
            }
            _ => "crashed or closed its connection".into(),
        })
    }

    fn await_exit(&mut self) {
        let began = Instant::now();
        while !self.has_exited() && began.elapsed() < EXIT_GRACE {
            std::thread::sleep(POLL);
        }
    }

    /// Sends the protocol's command to quit, closes stdin, and gives the engine a moment to exit.
    pub(crate) fn ask_to_quit(&mut self, command: &str) {
        if let Some(mut stdin) = self.child.stdin().take() {
            let _ = stdin.write_all(command.as_bytes());
        }
        self.await_exit();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Kill the group, and then the engine itself, in case it has left that group.
        let _ = self.child.start_kill();
        let _ = self.child.inner_mut().kill();
    }
}

/// Puts the engine in a process group of its own, so that it can be killed together with any
/// processes that it starts.
fn in_own_group(command: Command) -> io::Result<CommandWrap> {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    // The engine must also end when the referee is killed and cannot clean up.
    #[cfg(target_os = "linux")]
    command.wrap(process_wrap::std::PropagateThreadDeath::new(signal_hook::consts::SIGKILL)?);
    Ok(command)
}
