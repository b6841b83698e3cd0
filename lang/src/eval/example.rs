//! The examples that an author writes beside a function.

use std::mem::discriminant;

use super::apply_prim;
use super::bytecode::Compiled;
use super::checks::Checks;
use super::constant::{constant, is_written_out};
use super::json::Numeral;
use super::machine::Machine;
use super::meter::Limits;
use super::stop::Stop;
use crate::diagnostic::problem::RuntimeProblem;
use crate::diagnostic::{Bilingual, Code, Diagnostic};
use crate::ir::print::value_excerpt;
use crate::ir::{
    Cast, DeclarationId, Example, ExprId, Fuel, FunctionId, Local, Name, Prim, Program, Type, Value,
    with_stack,
};
use crate::termination;

#[derive(Clone, Debug, PartialEq)]
pub enum ExampleFailure {
    Mismatch { expected: Value, actual: Value },
    Stopped(Stop),
}

impl Machine<'_> {
    /// An example's argument or expected result. One that is computed takes a run of its own.
    fn example_value(&mut self, root: ExprId) -> Result<Value, Stop> {
        let Some(&routine) = self.compiled.clauses.get(&root) else {
            return Ok(constant(self.program(), root));
        };
        self.start(self.checks.watch());
        self.run_with(routine, [], self.floor())
    }

    /// The name and the arguments of each example whose arguments can be computed.
    pub fn example_inputs(&mut self, declaration: DeclarationId) -> Vec<(Name, Vec<Value>)> {
        let program = self.program();
        let examples = declaration.as_function().into_iter().flat_map(|function| &program[function].examples);
        let input = |example: &Example| {
            let args = example.args.iter().map(|arg| self.example_value(*arg).ok());
            Some((example.name, args.collect::<Option<_>>()?))
        };
        examples.filter_map(input).collect()
    }

    /// What the function returns, and what it should.
    fn example_results(&mut self, function: FunctionId, example: &Example) -> Result<[Value; 2], Stop> {
        let program = self.program();
        // A function that is declared with another range may still keep to the parameter's in this run.
        let argument = |(arg, param): (&ExprId, &Local)| {
            let value = self.example_value(*arg)?;
            let cast = Cast { from: program[*arg].ty.clone(), to: param.ty.clone(), site: *arg };
            Ok(cast.apply(program, &value, &mut { Fuel::UNLIMITED }).unwrap_or(value))
        };
        let args = example.args.iter().zip(program[function].scope.params()).map(argument);
        let args = args.collect::<Result<Vec<_>, Stop>>()?;
        Ok([self.call_checked(function, &args)?, self.example_value(example.expected)?])
    }
}

/// The values of these parts of examples, for those who have no machine. One that stops is `None`.
pub fn example_values(program: &Program, roots: &[ExprId]) -> Vec<Option<Value>> {
    if roots.iter().all(|root| is_written_out(program, *root)) {
        return roots.iter().map(|root| Some(constant(program, *root))).collect();
    }
    let compiled = Compiled::new(program, &termination::analyse(program));
    let mut machine = Machine::new(&compiled, Limits::default(), Checks::Meaning);
    roots.iter().map(|root| machine.example_value(*root).ok()).collect()
}

/// An example is a call from outside, so it must meet the preconditions.
pub fn run_example(
    machine: &mut Machine<'_>,
    function: FunctionId,
    example: &Example,
) -> Result<(), ExampleFailure> {
    machine.runs_example = true;
    let results = machine.example_results(function, example);
    machine.runs_example = false;
    let [actual, expected] = results.map_err(ExampleFailure::Stopped)?;
    if actual == expected || is_alike(machine.program(), &actual, &expected) {
        Ok(())
    } else {
        Err(ExampleFailure::Mismatch { expected, actual })
    }
}

/// Equal but for the types of what `любое` holds, since a literal in an example cannot take its type from that.
fn is_alike(program: &Program, one: &Value, other: &Value) -> bool {
    let [one, other] = [one, other].map(|value| program.unwrapped(value).map_or(value, |(held, _)| held));
    let are_alike = |(one, other)| with_stack(|| is_alike(program, one, other));
    let amount =
        |value: &Value| match apply_prim(Prim::ToText, &[Type::Param(0)], std::slice::from_ref(value))? {
            Value::Text(digits) if !matches!(value, Value::Text(_)) => Numeral(&digits.to_string()).exact(),
            _ => None,
        };
    match (one, other) {
        (Value::List(one), Value::List(other)) => {
            one.len() == other.len() && one.iter().zip(other.iter()).all(are_alike)
        }
        (Value::Data(one), Value::Data(other)) => {
            one.constructor == other.constructor && one.fields().iter().zip(other.fields()).all(are_alike)
        }
        _ if discriminant(one) == discriminant(other) => one == other,
        _ => one == other || amount(one).is_some_and(|it| Some(it) == amount(other)),
    }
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
