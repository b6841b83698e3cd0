mod builtins;
mod claims;
mod decimals;
mod json;
mod runs;

use flang_frontend::testing::{function, program};

use flang_lang::diagnostic::Lang;
use flang_lang::eval::*;
use flang_lang::ir::print::value_source;
use flang_lang::ir::{FunctionId, Program, Value};
use flang_lang::termination::analyse;

fn with_machine<R>(
    program: &Program,
    limits: Limits,
    checks: Checks,
    work: impl FnOnce(&mut Machine) -> R,
) -> R {
    work(&mut Machine::new(&Compiled::new(program, &analyse(program)), limits, checks))
}

fn contracts() -> Checks {
    Checks::Contracts { skip: Default::default() }
}

fn numbers(numbers: &[f64]) -> Vec<Value> {
    numbers.iter().copied().map(Value::Number).collect()
}

/// The value in source syntax, or the code of the error.
fn show(program: &Program, outcome: Result<Value, Stop>) -> String {
    match outcome {
        Ok(value) => value_source(program, &value, Lang::Ru),
        Err(stop) => stop.problem.code().to_string(),
    }
}

fn call(program: &Program, limits: Limits, checks: Checks, name: &str, args: &[f64]) -> String {
    show(
        program,
        with_machine(program, limits, checks, |machine| {
            machine.call(function(program, name), &numbers(args))
        }),
    )
}

fn run(program: &Program, name: &str, args: &[f64]) -> String {
    call(program, Limits::default(), Checks::Meaning, name, args)
}

#[test]
fn compiled_code_can_be_shared_between_threads() {
    let program = program("функция «Два»\n  возвращает число\n  1 плюс 1");
    let compiled = Compiled::new(&program, &analyse(&program));
    let two = || {
        Machine::new(&compiled, Limits::default(), Checks::Meaning).call(FunctionId(0), &[])
            == Ok(Value::Number(2.0))
    };
    assert!(std::thread::scope(|scope| scope.spawn(two).join().unwrap()));
}
