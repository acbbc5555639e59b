//! An engine's process, which never outlives its handle.

#![allow(unsafe_code)]

use std::io::{self, BufReader, ErrorKind, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;

use super::{Conditions, Fault};
use crate::error::Error;
use crate::protocol::frames::{Frames, Stamped};
use crate::referee::spec::EngineSpec;
use crate::tablebase::Folder;

pub(super) const LONGEST_LINE: usize = 64 << 10;
/// How long an engine gets to exit by itself.
const EXIT_GRACE: Duration = Duration::from_millis(100);
const POLL: Duration = Duration::from_millis(1);

pub(super) struct Process {
    child: Child,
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
            command.args(arguments).env(Folder::VARIABLE, "").stdin(Stdio::piped());
            command.stdout(if is_heard { Stdio::piped() } else { Stdio::null() });
            let is_logged = log::log_enabled!(log::Level::Debug);
            command.stderr(if is_logged { Stdio::piped() } else { Stdio::null() });
            if let Some(folder) = &spec.folder {
                command.current_dir(folder);
            }
            system::isolate(&mut command);
            let mut process = Self { child: command.spawn()? };
            if let Some(stderr) = process.child.stderr.take() {
                let (id, lines) =
                    (process.child.id(), Frames::lines(BufReader::new(stderr), LONGEST_LINE));
                let log_all =
                    move || lines.for_each(|line| log::debug!("{id} ! {}", line.escape_ascii()));
                std::thread::Builder::new().spawn(log_all)?;
            }
            system::never_block(process.child.stdin.as_ref().expect("stdin is piped"))?;
            Ok(process)
        };
        spawn().map_err(|error: io::Error| {
            let program = spec
                .command
                .as_ref()
                .map_or("this program".into(), |path| path.display().to_string());
            Fault::Fatal(Error::new(format!("cannot start {program}: {error}")))
        })
    }

    /// The lines of its stdout. The channel closes when the engine does.
    pub(super) fn lines(&mut self) -> Result<Receiver<Stamped>, Fault> {
        let stdout =
            BufReader::new(self.child.stdout.take().expect("stdout is piped, and taken once"));
        let lines = Frames::lines(stdout, LONGEST_LINE).on_thread();
        lines.map_err(|error| Fault::Fatal(Error::new(format!("cannot start a thread: {error}"))))
    }

    /// Writes whole lines. An engine that stops reading must not hang the referee.
    pub(super) fn send(&mut self, lines: &str, conditions: Conditions) -> Result<(), Fault> {
        log::debug!("{} > {}", self.child.id(), lines.trim_end());
        let (began, mut unsent) = (Instant::now(), lines.as_bytes());
        while !unsent.is_empty() {
            match self.child.stdin.as_mut().expect("stdin is open").write(unsent) {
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
        if let Some(mut stdin) = self.child.stdin.take() {
            let _ = stdin.write_all(farewell.as_bytes());
        }
        self.await_exit();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        system::kill_group(&self.child);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A relative `cmd` is looked for in the engine's `dir`, then here, and then on the `PATH`.
fn program(spec: &EngineSpec) -> io::Result<PathBuf> {
    let Some(command) = &spec.command else { return std::env::current_exe() };
    let in_folder = spec.folder.iter().map(|folder| folder.join(command));
    let found = in_folder.chain([command.clone()]).find(|path| path.is_file());
    found.map_or_else(|| Ok(command.clone()), std::path::absolute)
}

#[cfg(unix)]
mod system {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, ChildStdin, Command};

    use rustix::process::{Pid, Signal, kill_process_group};

    /// In a group of its own, the engine can be killed with all that it has started.
    pub(super) fn isolate(command: &mut Command) {
        command.process_group(0);
        // Even a referee that is killed outright takes its engines with it.
        #[cfg(target_os = "linux")]
        // SAFETY: the closure makes one system call, which is safe between fork and exec.
        unsafe {
            command.pre_exec(|| {
                Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?)
            });
        }
    }

    pub(super) fn never_block(stdin: &ChildStdin) -> std::io::Result<()> {
        Ok(rustix::io::ioctl_fionbio(stdin, true)?)
    }

    pub(super) fn kill_group(child: &Child) {
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }
}

#[cfg(not(unix))]
mod system {
    use std::process::{Child, ChildStdin, Command};

    pub(super) fn isolate(_: &mut Command) {}

    pub(super) fn never_block(_: &ChildStdin) -> std::io::Result<()> {
        Ok(())
    }

    pub(super) fn kill_group(_: &Child) {}
}
