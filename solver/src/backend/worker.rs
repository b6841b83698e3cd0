//! Z3 in a child process: one JSON line asks, one answers.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::{Answer, GaveUp, InProcess, Query, Solver};

const POLL_INTERVAL: Duration = Duration::from_millis(20);
const MEMORY_LIMIT_MEGABYTES: &str = "2048";
/// Z3 recurses over terms.
const SOLVER_STACK_BYTES: usize = 256 << 20;

/// Starts its process on the first query and keeps it. A process that hangs, crashes or is
/// interrupted is killed, and the next query starts another.
pub struct Worker {
    command: Command,
    patience: Duration,
    process: Option<Process>,
}

impl Worker {
    /// `command` must run [`serve`]. A query with no answer after `patience` counts as a hang.
    pub fn new(mut command: Command, patience: Duration) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        Self { command, patience, process: None }
    }

    fn ask(&mut self, query: &Query, interrupted: &dyn Fn() -> bool) -> Result<Answer, GaveUp> {
        let failed = |error: &dyn std::fmt::Display| GaveUp::Failed(error.to_string());
        let process = match self.process.take() {
            Some(process) => process,
            None => Process::start(&mut self.command).map_err(|error| failed(&error))?,
        };
        // If the process is gone, the wait below says so.
        let _ = process.requests.send(serde_json::to_string(query).map_err(|error| failed(&error))?);
        let asked = Instant::now();
        loop {
            match process.replies.recv_timeout(POLL_INTERVAL) {
                Ok(line) => {
                    let answer = serde_json::from_str(&line).map_err(|error| failed(&error))?;
                    self.process = Some(process);
                    return Ok(answer);
                }
                Err(RecvTimeoutError::Disconnected) => return Err(failed(&"the Z3 process ended")),
                Err(_) if interrupted() => return Err(GaveUp::Interrupted),
                Err(_) if asked.elapsed() > self.patience => return Err(failed(&"Z3 did not answer")),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}

impl Solver for Worker {
    fn solve(&mut self, query: &Query, interrupted: &dyn Fn() -> bool) -> Answer {
        if interrupted() {
            return Answer::Unknown(GaveUp::Interrupted);
        }
        self.ask(query, interrupted).unwrap_or_else(Answer::Unknown)
    }
}

/// Both pipes are served by threads, so that a stuck process cannot block the caller.
struct Process {
    child: Child,
    requests: Sender<String>,
    replies: Receiver<String>,
}

impl Process {
    fn start(command: &mut Command) -> io::Result<Self> {
        let (requests, outgoing) = mpsc::channel::<String>();
        let (incoming, replies) = mpsc::channel();
        let mut process = Self { child: command.spawn()?, requests, replies };
        let (mut input, output) =
            process.child.stdin.take().zip(process.child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        thread::Builder::new().spawn(move || {
            outgoing.into_iter().try_for_each(|line| input.write_all((line + "\n").as_bytes()))
        })?;
        thread::Builder::new().spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|line| incoming.send(line))
        })?;
        Ok(process)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The body of a worker process. Returns as soon as standard input closes, even in mid-query, so
/// that a worker never outlives its parent.
pub fn serve() -> io::Result<()> {
    let (queries, pending) = mpsc::channel::<Query>();
    thread::Builder::new().stack_size(SOLVER_STACK_BYTES).spawn(move || {
        z3::set_global_param("memory_max_size", MEMORY_LIMIT_MEGABYTES);
        pending.into_iter().try_for_each(|query| {
            let answer = std::panic::catch_unwind(|| InProcess.solve(&query, &|| false))
                .unwrap_or_else(|_| Answer::Unknown(GaveUp::Failed("Z3 reported an error".to_owned())));
            writeln!(io::stdout(), "{}", serde_json::to_string(&answer)?)
        })
    })?;
    for line in io::stdin().lock().lines() {
        queries.send(serde_json::from_str(&line?)?).map_err(io::Error::other)?;
    }
    Ok(())
}
