//! `flang run` with no function: the statements of a Burxt file, run as its compiler's binary would run them.

use std::io::{self, BufWriter, Write};

use flang_lang::diagnostic::problem::{BurxtProblem, RuntimeProblem};
use flang_lang::diagnostic::{Diagnostic, Lang};
use flang_lang::eval::{Checks, Limits, Machine, StopKind};
use flang_lang::ir::Stream;

use super::console;
use crate::driver::Module;
use crate::report::Status;

/// The function that a front end makes of the statements.
const MAIN: &str = "main";
/// What a Burxt program ends with when it stops with an error.
const FAULT: u8 = 70;
/// A whole program runs for as long as it takes, and about as deep as a native stack lets it.
pub const LIMITS: Limits = Limits { steps: u64::MAX, depth: 1_000_000, memory: 1 << 30 };

pub fn run(module: &Module, limits: Limits, lang: Lang) -> Status {
    let report = |diagnostics: &[Diagnostic]| {
        console::diagnostics(diagnostics, &module.linked.sources, lang);
        Status::of(diagnostics)
    };
    let Some(typed) = module.typed() else { return report(&module.diagnostics()) };
    let program = typed.program;
    let main = match program.function_named(MAIN).filter(|_| program.dialect.conventions().is_imperative) {
        Some(main) if program.is_stand_in(main) => {
            return report(&module.diagnostics()).max(Status::NotJudged);
        }
        Some(main) => main,
        None => {
            report(&[Diagnostic::error(BurxtProblem::NoProgram, None)]);
            return Status::NotJudged;
        }
    };
    let mut output = BufWriter::new(io::stdout().lock());
    let mut failure = None;
    let mut print = |stream, bytes: &[u8]| match stream {
        Stream::Output => output.write_all(bytes).map_err(|error| failure = Some(error)).is_ok(),
        Stream::Error => output
            .flush()
            .and_then(|()| io::stderr().write_all(bytes))
            .map_err(|error| failure = Some(error))
            .is_ok(),
    };
    let compiled = typed.compile();
    let outcome = {
        let mut machine = Machine::new(&compiled, limits, Checks::Contracts { skip: Default::default() });
        machine.print_to(&mut print);
        machine.call(main, &[])
    };
    console::note_delivery(failure.map_or_else(|| output.flush(), Err));
    let Err(stop) = outcome else { return Status::Done };
    if let RuntimeProblem::Exited { status } = stop.problem {
        return Status::of_program(status);
    }
    let status = report(&[stop.diagnostic(program)]);
    match stop.kind {
        StopKind::Fault | StopKind::Contract => Status::of_program(FAULT),
        StopKind::Limit if matches!(stop.problem, RuntimeProblem::TooDeep { .. }) => {
            Status::of_program(FAULT)
        }
        StopKind::Limit => status,
        StopKind::Undetermined => Status::NotJudged,
    }
}
