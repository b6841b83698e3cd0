//! Running and timing whole commands.

use std::io;
use std::path::Path;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use crate::table::Baseline;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub fn flang() -> Command {
    Command::new(std::env::var_os("FLANG_BIN").unwrap_or(env!("CARGO_BIN_EXE_flang").into()))
}

/// The pinned `z3` executable on a query that takes no solving.
pub fn trivial_z3(scratch: &Path) -> io::Result<Baseline<'static>> {
    let query = scratch.join("trivial.smt2");
    std::fs::write(&query, "(declare-const x Int) (assert (> x 0)) (check-sat)")?;
    let mut z3 = Command::new(Path::new(env!("Z3_LIB_DIR")).join("../../bin/z3"));
    z3.arg(query);
    Ok(Baseline { name: "`z3`, a trivial query", time: median(101, |_| time(&mut z3))? })
}

/// `once` is given the number of the run, from 0.
pub fn median(runs: usize, once: impl FnMut(usize) -> io::Result<Duration>) -> io::Result<Duration> {
    (0..runs).map(once).collect::<io::Result<_>>().map(middle)
}

pub fn middle(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

/// Of a command that must exit 0.
pub fn time(command: &mut Command) -> io::Result<Duration> {
    Ok(run(command, 0)?.0)
}

/// The wall-clock time from starting the process to having read all of its output, and that output.
pub fn run(command: &mut Command, exit_code: i32) -> io::Result<(Duration, String)> {
    let started = Instant::now();
    let output = command.output()?;
    Ok((started.elapsed(), printed(command, &output, exit_code)?))
}

/// The standard output of a command that has ended, which must have been with `exit_code`.
pub fn printed(command: &Command, output: &Output, exit_code: i32) -> io::Result<String> {
    if output.status.code() != Some(exit_code) {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(io::Error::other(format!("{command:?} ended with {}\n{complaint}", output.status)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Runs a function of `programs/baselines.py`: the time that it took inside the interpreter, and its answer.
pub fn python(function: &str, argument: &str) -> io::Result<(Duration, String)> {
    let script = Path::new(ROOT).join("benches/speed/programs/baselines.py");
    let (_, output) = run(Command::new("python3").arg(script).args([function, argument]), 0)?;
    let (seconds, answer) = output.split_once('\n').unwrap_or_default();
    Ok((Duration::from_secs_f64(seconds.parse().map_err(io::Error::other)?), answer.to_owned()))
}

/// A figure means nothing if the work was not what its row says.
pub fn require_equal<T: PartialEq + std::fmt::Debug>(what: &str, found: T, expected: T) -> io::Result<()> {
    match found == expected {
        true => Ok(()),
        false => Err(io::Error::other(format!("{what}: {found:?} instead of {expected:?}"))),
    }
}
