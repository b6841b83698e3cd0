//! Calling one function.

use std::collections::BTreeSet;

use flang_lang::diagnostic::problem::{InputProblem, RuntimeProblem};
use flang_lang::diagnostic::{Code, Diagnostic, Lang, Problem};
use flang_lang::eval::Limits;
use flang_lang::eval::json::{self, Decoder, Form};
use flang_lang::ir::{FunctionId, Program, Value};

use super::Console;
use super::policy::{Unproven, accepted, errors};
use crate::baseline::Listing;
use crate::driver::{Module, Prover};
use crate::features::call::{Runner, arguments};
use crate::report::{Status, find_function, unquoted};

pub struct Call<'c> {
    pub function: &'c str,
    pub args: &'c json::Object<'c>,
    pub policy: Unproven,
    pub baseline: Option<&'c Listing>,
    pub limits: Limits,
    pub has_strict_keys: bool,
    /// Whether to say how many steps it took.
    pub cost: bool,
}

pub fn call(
    (mut module, lang): (Module, Lang),
    call: &Call,
    prover: &mut dyn Prover,
    console: &mut dyn Console,
) -> Status {
    try_call((&mut module, lang), call, prover, console).unwrap_or_else(|diagnostics| {
        console.diagnostics(&diagnostics, &module.linked.sources, lang);
        Status::of(&diagnostics)
    })
}

fn try_call(
    (module, lang): (&mut Module, Lang),
    call: &Call,
    prover: &mut dyn Prover,
    console: &mut dyn Console,
) -> Result<Status, Vec<Diagnostic>> {
    let &Call { args, policy, limits, has_strict_keys, cost, .. } = call;
    let Some(typed) = module.typed() else { return Err(errors(module.diagnostics())) };
    let function = find_function(typed.program, &unquoted(call.function));
    let decoder = Decoder::new(typed.program, has_strict_keys);
    let args = function.clone().and_then(|function| arguments(typed.program, decoder, function, args));
    if let Some(error) = args.as_ref().err().filter(|error| is_repetition(error)) {
        console.diagnostics(std::slice::from_ref(error), typed.sources, lang);
        return Ok(Status::NotJudged);
    }
    let mut entries = Vec::from_iter(function.clone());
    entries.extend(functions_in(args.as_deref().unwrap_or_default()));
    let findings = policy.check(module, entries.clone(), (limits, call.baseline), prover);
    let module = findings.module;
    let typed = accepted(&findings)?;
    // A function may be missing because it was not judged.
    let missing = |diagnostic| [module.diagnostics(), vec![diagnostic]].concat();
    let function = function.map_err(missing)?;
    if let Some(unbuilt) = args.as_ref().err().filter(|error| error.code() == Code::Apply) {
        return Err(missing(unbuilt.clone()));
    }
    if !entries.iter().all(|entry| is_judged(typed.program, *entry)) {
        return Err(module.diagnostics());
    }

    if !policy.announce(typed, &findings, lang, console) {
        return Ok(Status::Unproved);
    }
    let args = args.map_err(|diagnostic| vec![diagnostic])?;
    let runner = Runner::new(typed, lang, limits, has_strict_keys);
    let (result, steps) = runner.with_machine_trusting(findings.verdicts.proved(), |machine| {
        (machine.call_checked(function, &args), machine.steps_used())
    });
    if cost {
        console.err(&say!(lang, "цена: шагов {steps}", "cost: steps {steps}"));
    }
    let value = result.map_err(|stop| vec![stop.diagnostic(typed.program)])?;
    let text = json::to_json_text(typed.program, &value, &typed.program[function].returns, Form::Bare);
    console.out(&text.map_err(|problem| vec![Diagnostic::error(problem, None)])?);
    Ok(Status::Done)
}

/// A value under both of its names is a bad call, as a repeated key is.
fn is_repetition(error: &Diagnostic) -> bool {
    let Problem::Runtime(problem) = &error.problem else { return false };
    let RuntimeProblem::BadInput { cause, .. } = &**problem else { return false };
    matches!(**cause, InputProblem::BothNames { .. })
}

/// The functions that `values` hold at any depth. The call may apply them though no body names them.
fn functions_in(values: &[Value]) -> BTreeSet<FunctionId> {
    let mut functions = BTreeSet::new();
    let mut pending = Vec::from_iter(values);
    while let Some(value) = pending.pop() {
        match value {
            Value::List(list) => pending.extend(list.iter()),
            Value::Data(data) => pending.extend(data.fields()),
            Value::Closure(closure) => {
                functions.insert(closure.function);
                pending.extend(closure.captures().iter().map(|(_, captured)| captured));
            }
            _ => {}
        }
    }
    functions
}

/// A Burxt postcondition that is not judged can be neither proved nor checked.
fn is_judged(program: &Program, function: FunctionId) -> bool {
    !program.is_stand_in(function) && program.outline.unjudged_postconditions().all(|(of, _)| of != function)
}
