//! Programs of several modules, with generics, optional fields, classes and function values.
//!
//! Each is right by construction, but for a *defect* or two: a value of a wider type than its place takes, a
//! missing test for `null`, a broken invariant. A program with a defect that matters must not be green.

mod expression;
mod modules;
mod ty;

use std::fmt;

use flang_solver::Solver;
use flang_verify::testbed::{WholeProgramCheck, check_whole_program};
use proptest::collection::vec;
use proptest::prelude::{Strategy, any};

use crate::program::tape::Tape;
use crate::trial::{Failure, catching};
use ty::Ty;

const CHOICES: usize = 500;

/// Opens each file in the text of a program, and is followed by its name.
const FILE_MARK: &str = "// file: ";

/// The files of a program as one text. The first imports the others.
pub fn programs() -> impl Strategy<Value = String> {
    vec(any::<u32>(), CHOICES)
        .prop_map(|choices| Builder { tape: Tape::new(choices), ..Builder::default() }.program())
}

/// Each path with its text.
pub fn files(program: &str) -> Vec<(&str, &str)> {
    program.split(FILE_MARK).skip(1).filter_map(|file| file.split_once('\n')).collect()
}

pub fn run(program: &str, seed: u64, solver: &mut dyn Solver) -> Result<WholeProgramCheck, Failure> {
    let files = files(program);
    // The last file is the same in every program.
    let checked = files.len() - usize::from(!seed.is_multiple_of(16));
    catching(program, || check_whole_program(&files, checked, seed, solver), |check| &check.breaches)
}

#[derive(Default)]
struct Builder {
    tape: Tape,
    variables: Vec<(String, Ty)>,
    /// Those that the current module may call.
    functions: Vec<Signature>,
    names: usize,
    defects_left: usize,
    /// A defect is being made, and its numbers and functions are to make use of their wider types.
    goes_outside: bool,
}

#[derive(Clone)]
struct Signature {
    name: String,
    params: Vec<(String, Ty)>,
    returns: Ty,
    /// It requires that its first parameter, a `nat`, be below 100.
    is_bounded: bool,
}

impl Builder {
    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    /// Whether to put a defect here.
    fn adds_defect(&mut self, percent: usize) -> bool {
        let is_due = self.defects_left > 0 && self.tape.chance(percent);
        self.defects_left -= usize::from(is_due);
        is_due
    }

    /// Builds with a new variable in scope, and gives its name too.
    fn with<T>(&mut self, ty: &Ty, build: impl FnOnce(&mut Self, &str) -> T) -> (String, T) {
        let name = self.name("x");
        self.variables.push((name.clone(), ty.clone()));
        let built = build(self, &name);
        self.variables.pop();
        (name, built)
    }
}

#[derive(Debug, Default)]
pub struct Totals {
    pub programs: usize,
    pub green: usize,
    pub calls: usize,
    pub comparisons: usize,
}

impl Totals {
    pub fn add(&mut self, check: &WholeProgramCheck) {
        self.programs += 1;
        self.green += usize::from(check.is_green);
        self.calls += check.calls;
        self.comparisons += check.comparisons;
    }

    pub fn green_percent(&self) -> f64 {
        100.0 * self.green as f64 / self.programs.max(1) as f64
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Totals { programs, green, calls, comparisons } = self;
        let percent = self.green_percent();
        write!(
            out,
            "{programs} programs passed: {green} green ({percent:.1}%), {calls} calls of green modules, \
             {comparisons} verdicts compared under an importer"
        )
    }
}
