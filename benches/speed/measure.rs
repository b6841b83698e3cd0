//! Timing whole commands.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub fn flang() -> Command {
    Command::new(env!("CARGO_BIN_EXE_flang"))
}

/// The pinned `z3` executable on a query that takes no solving.
pub fn trivial_z3(scratch: &Path) -> io::Result<Command> {
    let query = scratch.join("trivial.smt2");
    std::fs::write(&query, "(declare-const x Int) (assert (> x 0)) (check-sat)")?;
    let mut command = Command::new(Path::new(env!("Z3_LIB_DIR")).join("../../bin/z3"));
    command.arg(query);
    Ok(command)
}

/// The median wall-clock time, from starting the process to having read all of its output.
pub fn median(runs: usize, command: &mut Command) -> io::Result<Duration> {
    let mut times = Vec::new();
    for _ in 0..runs {
        let started = Instant::now();
        let mut child = command.stdout(Stdio::piped()).spawn()?;
        child.stdout.take().map(|mut output| io::copy(&mut output, &mut io::sink())).transpose()?;
        if !child.wait()?.success() {
            return Err(io::Error::other(format!("{command:?} failed")));
        }
        times.push(started.elapsed());
    }
    times.sort();
    Ok(times[runs / 2])
}

pub fn print_header() {
    println!("| Work | Time | Baseline | Its time | Ratio |\n|---|---|---|---|---|");
}

pub fn print_row(work: &str, time: Duration, baseline: &str, baseline_time: Duration) {
    let ratio = time.as_secs_f64() / baseline_time.as_secs_f64();
    println!("| {work} | {time:.1?} | {baseline} | {baseline_time:.1?} | {ratio:.2} |");
}
