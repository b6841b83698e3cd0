//! The orders that run a child process. No shell is involved.

use std::io::{self, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{self, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use flang_lang::ir::print::number_text;
use flang_lang::ir::{NumberKind, Value};
use nix::sys::resource::{Resource, setrlimit};
use nix::sys::signal::Signal;

use super::{Failure, MAX_INPUT_MIB, group};
use crate::features::plan::Answer;

/// How often a child is asked whether it has ended.
const POLL: Duration = Duration::from_millis(2);
/// How long after its end we wait for its output to close, which a process that it left behind may prevent.
const LINGER: Duration = Duration::from_secs(1);

pub struct Child {
    program: String,
    command: Command,
    input: String,
    silence: Duration,
    /// The plan's own limit on the whole run.
    deadline: Option<Duration>,
}

enum End {
    Status(ExitStatus),
    Overdue(Duration),
}

impl Child {
    pub fn new(directory: &Path, program: String, arguments: Vec<String>, silence: Duration) -> Self {
        let mut command = Command::new(if program.contains('/') {
            directory.join(&program)
        } else {
            program.clone().into()
        });
        command
            .args(arguments)
            .current_dir(directory)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        Self { program, command, input: String::new(), silence, deadline: None }
    }

    pub fn with_input(self, input: String) -> Self {
        Self { input, ..self }
    }

    /// Zero is no limit.
    pub fn with_limits(mut self, kibibytes: f64, milliseconds: f64) -> Result<Self, Failure> {
        let limit = |number: f64| match NumberKind::Nat.admits(number) {
            true => Ok(Some(number as u64).filter(|it| *it > 0)),
            false => Err(Failure::BadLimit { number: number_text(number) }),
        };
        self.deadline = limit(milliseconds)?.map(Duration::from_millis);
        if let Some(bytes) = limit(kibibytes)?.map(|it| it << 10) {
            // SAFETY: between fork and exec this makes one system call, and allocates nothing.
            #[allow(unsafe_code)]
            unsafe {
                self.command.pre_exec(move || Ok(setrlimit(Resource::RLIMIT_AS, bytes, bytes)?));
            }
        }
        Ok(self)
    }

    pub fn run(mut self) -> Result<Answer, Failure> {
        let mut child = group::spawn(&mut self.command).map_err(|error| self.failure(&error))?;
        let mut printed = [Vec::new(), Vec::new()];
        let end = self.watch(&mut child, &mut printed);
        group::finish(child, matches!(end, Ok(End::Status(_))));
        let (name, first) = match end? {
            End::Overdue(deadline) => ("Process cut short", Value::Number(deadline.as_millis() as f64)),
            End::Status(status) => match status.signal() {
                Some(number) => {
                    let name =
                        Signal::try_from(number).map_or_else(|_| format!("SIG{number}"), |it| it.to_string());
                    ("Process killed", Value::text(&name))
                }
                None => ("Process ended", Value::Number(status.code().unwrap_or_default().into())),
            },
        };
        let [output, errors] = printed.map(|bytes| Value::text(&String::from_utf8_lossy(&bytes)));
        Ok(Answer::new(name, [first, output, errors]))
    }

    fn watch(&mut self, child: &mut process::Child, printed: &mut [Vec<u8>; 2]) -> Result<End, Failure> {
        let (sender, chunks) = mpsc::sync_channel(16);
        let (input, pipe) = (std::mem::take(&mut self.input), child.stdin.take());
        // A child need not read what it is given.
        thread::spawn(move || pipe.map(|mut pipe| pipe.write_all(input.as_bytes())));
        forward(0, child.stdout.take(), sender.clone());
        forward(1, child.stderr.take(), sender);

        let start = Instant::now();
        let (mut last_heard, mut ended) = (start, None);
        loop {
            let chunk = chunks.recv_timeout(POLL);
            if let Ok((stream, bytes)) = &chunk {
                printed[*stream].extend(bytes);
                last_heard = Instant::now();
            }
            if printed.iter().map(Vec::len).sum::<usize>() > MAX_INPUT_MIB << 20 {
                return Err(Failure::TooMuchOutput { program: self.program.clone(), limit: MAX_INPUT_MIB });
            }
            if ended.is_none() {
                ended =
                    child.try_wait().map_err(|error| self.failure(&error))?.map(|it| (it, Instant::now()));
            }
            let is_closed = chunk == Err(RecvTimeoutError::Disconnected);
            match (ended, self.deadline) {
                (Some((status, at)), _) if is_closed || at.elapsed() > LINGER => {
                    return Ok(End::Status(status));
                }
                (Some(_), _) => {}
                (None, Some(deadline)) if start.elapsed() >= deadline => return Ok(End::Overdue(deadline)),
                (None, _) if last_heard.elapsed() >= self.silence => {
                    let milliseconds = self.silence.as_millis() as u64;
                    return Err(Failure::Silent { program: self.program.clone(), milliseconds });
                }
                (None, _) if is_closed => thread::sleep(POLL),
                (None, _) => {}
            }
        }
    }

    fn failure(&self, error: &io::Error) -> Failure {
        Failure::Spawn { program: self.program.clone(), reason: error.to_string() }
    }
}

fn forward(stream: usize, pipe: Option<impl Read + Send + 'static>, sender: SyncSender<(usize, Vec<u8>)>) {
    thread::spawn(move || {
        let (mut pipe, mut buffer) = (pipe?, vec![0; 1 << 16]);
        while let length @ 1.. = pipe.read(&mut buffer).ok()? {
            sender.send((stream, buffer[..length].to_vec())).ok()?;
        }
        Some(())
    });
}
