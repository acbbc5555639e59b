//! Running the program, and reading what it says.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_damengine");
/// Only a hang takes this long. No test measures speed.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub fn project_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// The program with these arguments, which are split at spaces outside single quotes.
pub fn command(arguments: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    for (part, is_quoted) in arguments.split('\'').zip([false, true].iter().cycle()) {
        if *is_quoted {
            command.arg(part)
        } else {
            command.args(part.split_whitespace())
        };
    }
    command.env_remove("RUST_LOG").env("DAMENGINE_TABLES", "").env("DAMENGINE_NETS", "");
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

/// A temporary folder in which to run the program.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = command(arguments);
        command.current_dir(self.0.path());
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// The stdout of a run that has to succeed in silence.
    pub fn succeeds(&self, arguments: &str) -> String {
        stdout_of_success(self.run(arguments))
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.succeeds(&format!("{arguments} --json"))).unwrap()
    }

    /// Checks that a run fails with one line that names `cause`.
    pub fn fails(&self, arguments: &str, cause: &str) {
        let output = self.run(arguments);
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(
            matches!(output.status.code(), Some(1 | 2)),
            "{arguments}: {:?} {error}",
            output.status
        );
        assert!(error.lines().count() == 1 && error.contains(cause), "{arguments}: {error}");
    }
}

pub fn stdout_of_success(output: Output) -> String {
    let [out, error] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    // On a slow machine, even a short analysis lasts long enough to report its progress.
    let is_quiet = error.lines().all(|line| line.starts_with("depth "));
    assert!(output.status.success() && is_quiet, "{:?}\n{out}\n{error}", output.status);
    out
}

/// A child process that a failing test does not leave behind.
pub struct Running(pub Child);

impl Running {
    pub fn start(mut command: Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Self(command.spawn().unwrap())
    }

    /// Waits for the exit, and returns whether it was a success, and stderr.
    pub fn finish(&mut self) -> (bool, String) {
        wait_until(|| self.0.try_wait().unwrap().is_some());
        let error = std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap();
        (self.0.wait().unwrap().success(), error)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "waited in vain");
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// A running program whose lines can be awaited.
pub struct Dialogue {
    pub process: Running,
    lines: Receiver<String>,
}

impl Dialogue {
    pub fn start(command: Command) -> Self {
        let mut process = Running::start(command);
        let stdout = BufReader::new(process.0.stdout.take().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { process, lines }
    }

    pub fn engine() -> Self {
        Self::start(command("--tt-size=16"))
    }

    pub fn send(&mut self, text: impl AsRef<[u8]>) {
        let stdin = self.process.0.stdin.as_mut().unwrap();
        stdin.write_all(&[text.as_ref(), b"\n"].concat()).unwrap();
    }

    /// The lines up to and including the next one with this command.
    pub fn until(&mut self, command: &str) -> Vec<String> {
        let mut lines = Vec::new();
        while lines.last().is_none_or(|line: &String| first_word(line) != command) {
            let line = self.lines.recv_timeout(PATIENCE);
            lines.push(line.unwrap_or_else(|_| panic!("no {command} after {lines:?}")));
        }
        lines
    }

    /// Ends the input, and returns the remaining lines after a silent, successful exit.
    pub fn finish(mut self) -> Vec<String> {
        drop(self.process.0.stdin.take());
        assert_eq!(self.process.finish(), (true, String::new()));
        self.lines.iter().collect()
    }
}

/// What the engine answers to a piped script.
pub fn script(text: impl AsRef<[u8]>) -> Vec<String> {
    let mut engine = Dialogue::engine();
    engine.send(text);
    engine.finish()
}

pub fn first_word(line: &str) -> &str {
    line.split(' ').next().unwrap()
}

pub fn with_command<'a>(lines: &'a [String], command: &str) -> Vec<&'a str> {
    lines.iter().map(String::as_str).filter(|line| first_word(line) == command).collect()
}

pub fn field<'a>(line: &'a str, key: &str) -> &'a str {
    let (_, rest) =
        line.split_once(&format!(" {key}=")).unwrap_or_else(|| panic!("no {key} in {line}"));
    rest.strip_prefix('"')
        .map_or_else(|| first_word(rest), |quoted| quoted.split('"').next().unwrap())
}

/// The last `info` line of each search.
pub fn final_infos(lines: &[String]) -> Vec<&str> {
    let is_last =
        |pair: &&[String]| first_word(&pair[0]) == "info" && first_word(&pair[1]) == "done";
    lines.windows(2).filter(is_last).map(|pair| pair[0].as_str()).collect()
}
