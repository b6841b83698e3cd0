//! The long campaign: many generated programs through the cross-check. It is an example and no binary,
//! so that `cargo run` and `cargo install --git` find only `flang`.

#![allow(clippy::disallowed_methods)]

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

use clap::{Parser, ValueEnum};
use flang_fuzz::trial::{Failure, Totals, Trial, shrinking};
use flang_fuzz::{draw, imperative, program::programs, whole};
use flang_solver::Worker;
use flang_verify::testbed::{Tally, WholeProgramCheck};
use proptest::strategy::ValueTree;

const PATIENCE: Duration = Duration::from_secs(30);
const PROGRESS_INTERVAL: Duration = Duration::from_secs(15);
const STACK_BYTES: usize = 64 << 20;

/// Generates programs and checks the prover against the evaluator on each.
///
/// Exits with 1 on a mismatch, a panic or a rejected program, and with 2 if nothing could be run.
#[derive(Parser)]
struct Options {
    /// What to generate and check
    #[arg(long, value_enum, default_value = "claims")]
    property: Property,
    /// How many programs, over all shards
    #[arg(long, default_value_t = 1000)]
    programs: u64,
    /// A program depends only on this and its number [default: random]
    #[arg(long)]
    seed: Option<u64>,
    /// Programs checked at once [default: one for each core]
    #[arg(long)]
    jobs: Option<NonZeroUsize>,
    /// Take only the Ith of every N programs, counting from 1
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard)]
    shard: (u64, u64),
    /// Inputs for each function and proposition; comparing on them takes most of the time
    #[arg(long, default_value = "2")]
    cases: NonZeroUsize,
    /// Start no program after this long
    #[arg(long, value_name = "SECONDS")]
    time: Option<u64>,
    /// Where failing programs are written
    #[arg(long, value_name = "DIR", default_value = "target/fuzz-failures")]
    failures: PathBuf,
    /// Print the program with this number instead of checking any
    #[arg(long, value_name = "NUMBER", requires = "seed")]
    show: Option<u64>,
    #[arg(long, hide = true)]
    solver_worker: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Property {
    /// One module, whose verdicts and encoding must agree with the evaluator
    Claims,
    /// The same of a Burxt function with loops and mutation
    Imperative,
    /// Several modules, which must be safe to call if they are green, and mean the same under any importer
    Whole,
}

fn shard(text: &str) -> Result<(u64, u64), &'static str> {
    let parsed = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    parsed.filter(|(index, count)| (1..=*count).contains(index)).ok_or("expected I/N with I from 1 to N")
}

struct Checked {
    number: u64,
    took: Duration,
    outcome: Result<Passed, Failure>,
}

enum Passed {
    Claims(Tally),
    Whole(WholeProgramCheck),
}

struct Campaign {
    options: Options,
    seed: u64,
    started: Instant,
    taken: AtomicU64,
}

impl Campaign {
    fn run(&self) -> io::Result<ExitCode> {
        println!("seed {}", self.seed);
        let jobs = self.options.jobs.or(thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let (sender, results) = mpsc::channel();
        thread::scope(|scope| {
            for sender in vec![sender; jobs] {
                let mut command = Command::new(env::current_exe()?);
                command.arg("--solver-worker");
                let work = move || self.work(Worker::new(command, PATIENCE), &sender);
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
            }
            self.report(results)
        })
    }

    fn next_number(&self) -> Option<u64> {
        let (index, count) = self.options.shard;
        let number = self.taken.fetch_add(1, Ordering::Relaxed).checked_mul(count)?.checked_add(index - 1)?;
        let has_time = self.options.time.is_none_or(|limit| self.started.elapsed().as_secs() < limit);
        (has_time && number < self.options.programs).then_some(number)
    }

    fn work(&self, mut solver: Worker, results: &Sender<Checked>) {
        while let Some(number) = self.next_number() {
            let started = Instant::now();
            let cases = self.options.cases.get();
            let solver = &mut solver;
            let seed = self.seed.wrapping_add(number);
            let outcome = match self.options.property {
                Property::Imperative => Trial { name: "trial.bx", solver, seed, cases }
                    .run_and_shrink(draw(&imperative::programs(), self.seed, number))
                    .map(Passed::Claims),
                Property::Claims => Trial { name: "trial.flang", solver, seed, cases }
                    .run_and_shrink(draw(&programs(), self.seed, number))
                    .map(Passed::Claims),
                Property::Whole => {
                    let program = draw(&whole::programs(), self.seed, number);
                    shrinking(program, |files| whole::run(files, seed, solver)).map(Passed::Whole)
                }
            };
            if results.send(Checked { number, took: started.elapsed(), outcome }).is_err() {
                return;
            }
        }
    }

    fn report(&self, results: mpsc::Receiver<Checked>) -> io::Result<ExitCode> {
        let mut totals = Totals::default();
        let mut failed = 0;
        let mut timings = Vec::new();
        let mut whole_totals = whole::Totals::default();
        let mut last_progress = Instant::now();
        for Checked { number, took, outcome } in results {
            timings.push((took, number));
            match outcome {
                Ok(Passed::Claims(tally)) => totals.add(&tally),
                Ok(Passed::Whole(check)) => whole_totals.add(&check),
                Err(failure) => {
                    failed += 1;
                    self.save(number, &failure)?;
                }
            }
            if last_progress.elapsed() >= PROGRESS_INTERVAL {
                last_progress = Instant::now();
                eprintln!(
                    "{} s: {} passed, {failed} failed",
                    self.started.elapsed().as_secs(),
                    timings.len() - failed
                );
            }
        }
        if timings.is_empty() {
            return Err(io::Error::other("no program was checked"));
        }
        timings.sort();
        let slowest = timings.iter().rev().take(5).map(|(took, number)| format!("{number} ({took:.1?})"));
        match self.options.property {
            Property::Claims | Property::Imperative => println!("{totals}"),
            Property::Whole => println!("{whole_totals}"),
        }
        println!("slowest programs: {}", slowest.collect::<Vec<_>>().join(", "));
        let elapsed = self.started.elapsed();
        let median = timings[timings.len() / 2].0;
        println!("{failed} failed; seed {}; {elapsed:.1?} in all, median {median:.1?} a program", self.seed);
        Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn save(&self, number: u64, failure: &Failure) -> io::Result<()> {
        let extension = if matches!(self.options.property, Property::Imperative) { "bx" } else { "flang" };
        let path = self.options.failures.join(format!("{}-{number}.{extension}", self.seed));
        println!("program {number}: {:?}, see {}", failure.cause, path.display());
        fs::create_dir_all(&self.options.failures)?;
        fs::write(path, failure.to_string())
    }
}

fn main() -> ExitCode {
    let options = Options::parse();
    let seed = options.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
    let ended = if options.solver_worker {
        flang_solver::serve().map(|()| ExitCode::SUCCESS)
    } else if let Some(number) = options.show {
        match options.property {
            Property::Claims => print!("{}", draw(&programs(), seed, number).current()),
            Property::Imperative => print!("{}", draw(&imperative::programs(), seed, number).current()),
            Property::Whole => print!("{}", draw(&whole::programs(), seed, number).current()),
        }
        Ok(ExitCode::SUCCESS)
    } else {
        Campaign { options, seed, started: Instant::now(), taken: AtomicU64::new(0) }.run()
    };
    ended.unwrap_or_else(|error| {
        eprintln!("campaign: {error}");
        ExitCode::from(2)
    })
}
