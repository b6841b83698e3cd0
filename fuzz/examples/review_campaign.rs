//! The long campaign for `flang review`: many generated edits, each judged by running both versions.

#![allow(clippy::disallowed_methods)]

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::time::Duration;
use std::{env, fs, io};

use clap::Parser;
use flang_fuzz::draw;
use flang_fuzz::review::revisions;
use flang_solver::Worker;
use proptest::strategy::ValueTree;

const PATIENCE: Duration = Duration::from_secs(30);

/// Generates edits of flang programs, and reviews those that let an old clause fail on some input.
///
/// Exits with 1 if such a review ends well, and with 2 if nothing could be run.
#[derive(Parser)]
struct Options {
    /// How many edits
    #[arg(long, default_value_t = 2000)]
    edits: u64,
    /// An edit depends only on this and its number
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Write both versions of each edit that loses a claim here
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    #[arg(long, hide = true)]
    solver_worker: bool,
}

fn run(options: &Options) -> io::Result<ExitCode> {
    let mut command = Command::new(env::current_exe()?);
    command.arg("--solver-worker");
    let mut solver = Worker::new(command, PATIENCE);
    let mut counts = BTreeMap::<_, [usize; 4]>::new();
    for number in 0..options.edits {
        let Some(loss) = draw(&revisions(), options.seed, number).current().loss() else { continue };
        if let Some(directory) = &options.keep {
            fs::create_dir_all(directory)?;
            for (side, source) in [("old", &loss.revision.old), ("new", &loss.revision.new)] {
                fs::write(directory.join(format!("{}-{number}.{side}.flang", loss.revision.kind)), source)?;
            }
        }
        let code = loss.review(&mut solver).unwrap_or_else(|report| {
            println!("edit {number}: {report}\nbut {loss}");
            0
        });
        counts.entry(loss.revision.kind).or_default()[usize::from(code)] += 1;
    }
    if counts.is_empty() {
        return Err(io::Error::other("no edit lost a claim"));
    }
    for (kind, [missed, weakened, _, undecided]) in &counts {
        println!("{kind}: {weakened} weakened, {undecided} undecided, {missed} missed");
    }
    Ok(if counts.values().all(|[missed, ..]| *missed == 0) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn main() -> ExitCode {
    let options = Options::parse();
    let ended =
        if options.solver_worker { flang_solver::serve().map(|()| ExitCode::SUCCESS) } else { run(&options) };
    ended.unwrap_or_else(|error| {
        eprintln!("review_campaign: {error}");
        ExitCode::from(2)
    })
}
