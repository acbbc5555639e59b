//! An engine's process, which never outlives its handle.

use std::io::{self, BufReader, ErrorKind, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use crossbeam_channel::Receiver;
use process_wrap::std::{ChildWrapper, CommandWrap};

use super::{Conditions, Fault};
use crate::arena::spec::EngineSpec;
use crate::files::TABLES_VARIABLE;
use crate::files::frames::{Frames, Stamped};

pub(super) const MAX_LINE_LEN: usize = 64 << 10;
/// How long an engine gets to exit by itself.
const EXIT_GRACE: Duration = Duration::from_millis(100);
const POLL: Duration = Duration::from_millis(1);

pub(super) struct Process {
    child: Box<dyn ChildWrapper>,
}

impl Process {
    /// The arguments go to the program as they are: there is no shell.
    pub(super) fn spawn(
        spec: &EngineSpec,
        arguments: &[String],
        is_heard: bool,
    ) -> Result<Self, Fault> {
        let spawn = || {
            let mut command = Command::new(program(spec)?);
            // A match must not depend on what the user's folder of tables holds.
            command.args(arguments).env(TABLES_VARIABLE, "").stdin(Stdio::piped());
            command.stdout(if is_heard { Stdio::piped() } else { Stdio::null() });
            let is_logged = log::log_enabled!(log::Level::Debug);
            command.stderr(if is_logged { Stdio::piped() } else { Stdio::null() });
            if let Some(folder) = &spec.folder {
                command.current_dir(folder);
            }
            let mut process = Self { child: isolated(command)?.spawn()? };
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
            let program = spec
                .command
                .as_ref()
                .map_or("this program".into(), |path| path.display().to_string());
            Fault::Fatal(anyhow!("cannot start {program}: {error}"))
        })
    }

    /// The lines of its stdout. The channel closes when the engine does.
    pub(super) fn lines(&mut self) -> Result<Receiver<Stamped>, Fault> {
        let stdout =
            BufReader::new(self.child.stdout().take().expect("stdout is piped, and taken once"));
        let lines = Frames::lines(stdout, MAX_LINE_LEN).on_thread();
        lines.map_err(|error| Fault::Fatal(anyhow!("cannot start a thread: {error}")))
    }

    /// Writes whole lines. An engine that stops reading must not hang the referee.
    pub(super) fn send(&mut self, lines: &str, conditions: Conditions) -> Result<(), Fault> {
        log::debug!("{} > {}", self.child.id(), lines.trim_end());
        let (began, mut unsent) = (Instant::now(), lines.as_bytes());
        while !unsent.is_empty() {
            match self.child.stdin().as_mut().expect("stdin is open").write(unsent) {
                Ok(written) => unsent = &unsent[written..],
                Err(error)
                    if !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) =>
                {
                    return Err(self.departure());
                }
                Err(_) if began.elapsed() > conditions.timeout => {
                    return Err(Fault::Forfeit("hung: it stopped reading its input".into()));
                }
                Err(_) => conditions.pause(POLL)?,
            }
        }
        Ok(())
    }

    pub(super) fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    /// The fault of an engine whose pipe or socket has closed.
    pub(super) fn departure(&mut self) -> Fault {
        self.await_exit();
        Fault::Forfeit(match self.child.try_wait() {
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

    /// Sends the protocol's farewell, and gives the engine a moment to act on it.
    pub(super) fn dismiss(&mut self, farewell: &str) {
        if let Some(mut stdin) = self.child.stdin().take() {
            let _ = stdin.write_all(farewell.as_bytes());
        }
        self.await_exit();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // An engine may have left its group, so it is also killed by itself.
        let _ = self.child.start_kill();
        let _ = self.child.inner_mut().kill();
    }
}

/// A relative `cmd` is looked for in the engine's `dir`, then here, and then on the `PATH`.
pub(in crate::arena) fn program(spec: &EngineSpec) -> io::Result<PathBuf> {
    let Some(command) = &spec.command else { return std::env::current_exe() };
    let in_folder = spec.folder.iter().map(|folder| folder.join(command));
    let found = in_folder.chain([command.clone()]).find(|path| path.is_file());
    found.map_or_else(|| Ok(command.clone()), std::path::absolute)
}

/// In a group of its own, the engine can be killed with all that it has started.
fn isolated(command: Command) -> io::Result<CommandWrap> {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    // Even a referee that is killed outright takes its engines with it.
    #[cfg(target_os = "linux")]
    command.wrap(process_wrap::std::PropagateThreadDeath::new(signal_hook::consts::SIGKILL)?);
    Ok(command)
}
