//! The examples that an author writes beside a function.

use super::constant::constant;
use super::machine::Machine;
use super::stop::Stop;
use crate::diagnostic::problem::RuntimeProblem;
use crate::diagnostic::{Bilingual, Code, Diagnostic};
use crate::ir::print::value_excerpt;
use crate::ir::{Cast, Example, ExprId, Fuel, FunctionId, Local, Program, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum ExampleFailure {
    Mismatch { expected: Value, actual: Value },
    Stopped(Stop),
}

/// An example is a call from outside, so it must meet the preconditions.
pub fn run_example(
    machine: &mut Machine<'_>,
    function: FunctionId,
    example: &Example,
) -> Result<(), ExampleFailure> {
    let program = machine.program();
    // A function that is declared with another range may still keep to the parameter's in this run.
    let argument = |(arg, param): (&ExprId, &Local)| {
        let value = constant(program, *arg);
        let cast = Cast { from: program[*arg].ty.clone(), to: param.ty.clone(), site: *arg };
        cast.apply(program, &value, &mut { Fuel::UNLIMITED }).unwrap_or(value)
    };
    let args: Vec<Value> = example.args.iter().zip(program[function].scope.params()).map(argument).collect();
    machine.runs_example = true;
    let outcome = machine.call_checked(function, &args);
    machine.runs_example = false;
    let actual = outcome.map_err(ExampleFailure::Stopped)?;
    let expected = constant(program, example.expected);
    if actual == expected { Ok(()) } else { Err(ExampleFailure::Mismatch { expected, actual }) }
}

impl ExampleFailure {
    /// What went wrong, without the names of the example and its function.
    pub fn message(&self, program: &Program) -> RuntimeProblem {
        let show = |value| Bilingual::from_fn(|lang| value_excerpt(program, value, lang));
        match self {
            Self::Mismatch { expected, actual } => {
                RuntimeProblem::WrongValue { expected: show(expected), actual: show(actual) }
            }
            Self::Stopped(stop) => stop.problem.clone(),
        }
    }

    /// The code of the error that stopped the example. A plain mismatch has none.
    pub fn code(&self) -> Option<Code> {
        let Self::Stopped(stop) = self else { return None };
        Some(match stop.problem.code() {
            Code::RecursionLimit => Code::StepLimit,
            code => code,
        })
    }

    pub fn diagnostic(&self, program: &Program, function: FunctionId, example: &Example) -> Diagnostic {
        let span = example.span;
        let cause = Box::new(self.message(program));
        let example = program.name(example.name).to_owned();
        let function = program.name(program[function].name).to_owned();
        let problem = match self.code() {
            Some(Code::StepLimit) => RuntimeProblem::ExampleTooLong { example, function, cause },
            Some(Code::Memory) => RuntimeProblem::ExampleTooLarge { example, function, cause },
            _ => RuntimeProblem::ExampleFailed { example, function, cause },
        };
        Diagnostic::error(problem, span)
    }
}
