//! Putting one program through the cross-check, shrinking a failure, and adding up the verdicts.

use std::collections::HashMap;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use flang_solver::Solver;
use flang_verify::testbed::{Tally, crosscheck};
use proptest::strategy::ValueTree;

/// Distinct programs tried while shrinking one failure.
const SHRINK_BUDGET: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    Mismatch,
    Panic,
    /// Either the generator or the checker is wrong about the language.
    Rejected,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub cause: Cause,
    pub detail: String,
    pub source: String,
}

impl fmt::Display for Failure {
    /// A module that reproduces the failure, which its opening comment describes.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "// {:?}", self.cause)?;
        self.detail.lines().try_for_each(|line| writeln!(out, "// {line}"))?;
        out.write_str(&self.source)
    }
}

pub struct Trial<'s> {
    pub solver: &'s mut dyn Solver,
    /// Of the file that a program stands for, which says its language.
    pub name: &'s str,
    /// Chooses the inputs.
    pub seed: u64,
    /// Inputs for each function and proposition.
    pub cases: usize,
}

impl Trial<'_> {
    pub fn run(&mut self, source: &str) -> Result<Tally, Failure> {
        catching(
            source,
            || crosscheck(self.name, source, self.seed, self.cases, self.solver),
            |tally| &tally.mismatches,
        )
    }

    pub fn run_and_shrink(&mut self, program: impl ValueTree<Value = String>) -> Result<Tally, Failure> {
        shrinking(program, |source| self.run(source))
    }
}

/// What `check` makes of `source`, unless it panics, rejects it or finds `mismatches`.
pub fn catching<T>(
    source: &str,
    check: impl FnOnce() -> Result<T, String>,
    mismatches: impl Fn(&T) -> &Vec<String>,
) -> Result<T, Failure> {
    let (cause, detail) = match catch_unwind(AssertUnwindSafe(check)) {
        Ok(Ok(found)) if mismatches(&found).is_empty() => return Ok(found),
        Ok(Ok(found)) => (Cause::Mismatch, mismatches(&found).join("\n")),
        Ok(Err(diagnostics)) => (Cause::Rejected, diagnostics),
        Err(panic) => {
            let message = panic.downcast_ref::<String>().map(String::as_str);
            (Cause::Panic, message.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default().to_owned())
        }
    };
    Err(Failure { cause, detail, source: source.to_owned() })
}

/// What `run` makes of `program`. A failure is the shortest found that has the same cause.
pub fn shrinking<T>(
    program: impl ValueTree<Value = String>,
    mut run: impl FnMut(&str) -> Result<T, Failure>,
) -> Result<T, Failure> {
    run(&program.current()).map_err(|mut shortest| {
        shrink(program, |source| match run(source) {
            Err(failure) if failure.cause == shortest.cause => {
                if failure.source.len() < shortest.source.len() {
                    shortest = failure;
                }
                true
            }
            _ => false,
        });
        shortest
    })
}

/// Offers `fails` ever simpler forms of a failing program.
pub fn shrink(mut program: impl ValueTree<Value = String>, mut fails: impl FnMut(&str) -> bool) {
    // Most steps change a choice too little to change the program.
    let mut known = HashMap::from([(program.current(), true)]);
    let mut has_moved = program.simplify();
    while has_moved && known.len() < SHRINK_BUDGET {
        let still_fails = *known.entry(program.current()).or_insert_with_key(|source| fails(source));
        has_moved = if still_fails { program.simplify() } else { program.complicate() || program.simplify() };
    }
}

#[derive(Debug, Default)]
pub struct Totals {
    pub programs: usize,
    pub comparisons: usize,
    pub proved_by_solver: usize,
    pub proved_without_solver: usize,
    /// These two count among the proved.
    pub proved_by_search: usize,
    pub proved_with_lemmas: usize,
    pub violated: usize,
    pub open: usize,
}

impl Totals {
    pub fn add(&mut self, tally: &Tally) {
        self.programs += 1;
        self.comparisons += tally.comparisons;
        self.proved_by_solver += tally.proved_by_solver;
        self.proved_without_solver += tally.proved_without_solver;
        self.proved_by_search += tally.proved_by_search;
        self.proved_with_lemmas += tally.proved_with_lemmas;
        self.violated += tally.violated;
        self.open += tally.open;
    }

    pub fn claims(&self) -> usize {
        self.proved_by_solver + self.proved_without_solver + self.violated + self.open
    }

    /// `count` as a percentage of all claims.
    pub fn share(&self, count: usize) -> f64 {
        100.0 * count as f64 / self.claims().max(1) as f64
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Totals { programs, comparisons, .. } = self;
        write!(
            out,
            "{programs} programs passed: {} claims, {comparisons} comparisons with the evaluator",
            self.claims()
        )?;
        let rows = [
            ("proved by Z3", self.proved_by_solver),
            ("  by the search", self.proved_by_search),
            ("  with new lemmas", self.proved_with_lemmas),
            ("proved without it", self.proved_without_solver),
            ("violated", self.violated),
            ("open", self.open),
        ];
        rows.iter().try_for_each(|(label, count)| {
            write!(out, "\n  {label:<18}{count:>7} {:>5.1}%", self.share(*count))
        })
    }
}
