//! Z3 in a child process: one JSON line asks, one answers.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::Reply;
use crate::{Answer, GaveUp, Query, Solver};

const POLL_INTERVAL: Duration = Duration::from_millis(20);
const MEMORY_LIMIT_MEGABYTES: &str = "2048";
/// Z3 recurses over terms.
const SOLVER_STACK_BYTES: usize = 256 << 20;
/// Each context takes megabytes. These make glibc keep them for the next one, and not hand them back
/// to the kernel to be faulted in again. Huge pages halve the time to the first answer.
const ALLOCATOR_SETTINGS: [(&str, &str); 4] = [
    ("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1"),
    ("MALLOC_MMAP_THRESHOLD_", "33554432"),
    ("MALLOC_TRIM_THRESHOLD_", "67108864"),
    ("MALLOC_TOP_PAD_", "33554432"),
];

/// Starts its process on the first query and keeps it. A process that hangs, crashes or is
/// interrupted is killed, and the next query starts another.
pub struct Worker {
    command: Command,
    patience: Duration,
    process: Option<Process>,
    spent: u64,
}

impl Worker {
    /// `command` must run [`serve`]. A query with no answer after `patience` counts as a hang.
    pub fn new(mut command: Command, patience: Duration) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        command.envs(ALLOCATOR_SETTINGS);
        Self { command, patience, process: None, spent: 0 }
    }

    fn ask(&mut self, query: &Query, interrupted: &dyn Fn() -> bool) -> Result<Reply, GaveUp> {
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
                    let reply = serde_json::from_str(&line).map_err(|error| failed(&error))?;
                    self.process = Some(process);
                    return Ok(reply);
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
        let reply = self.ask(query, interrupted).unwrap_or_else(|reason| Reply::gave_up(query, reason));
        self.spent += reply.spent;
        reply.answer
    }

    fn spent(&self) -> u64 {
        self.spent
    }

    fn warm_up(&mut self) {
        self.process = self.process.take().or_else(|| Process::start(&mut self.command).ok());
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
        let pending = Mutex::new(pending);
        // A context is made before its query comes and dropped after its answer has gone, so that the
        // caller waits for neither.
        while z3::with_z3_config(&z3::Config::new(), || answer_next(&pending)).is_some() {}
    })?;
    for line in io::stdin().lock().lines() {
        queries.send(serde_json::from_str(&line?)?).map_err(io::Error::other)?;
    }
    Ok(())
}

/// `None` once there is nobody to answer.
fn answer_next(pending: &Mutex<Receiver<Query>>) -> Option<()> {
    let query = pending.lock().ok()?.recv().ok()?;
    let reply = std::panic::catch_unwind(|| super::reply(&query))
        .unwrap_or_else(|_| Reply::gave_up(&query, GaveUp::Failed("Z3 reported an error".to_owned())));
    writeln!(io::stdout(), "{}", serde_json::to_string(&reply).ok()?).ok()
}
