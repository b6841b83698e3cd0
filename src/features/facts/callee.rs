//! What a claim may call.

use flang_lang::callgraph;
use flang_lang::ir::{FunctionId, Program};
use flang_lang::termination::Termination;

use super::refusal::Refusal;
use crate::driver::Typed;

pub fn find(Typed { program, termination, .. }: Typed, name: &str) -> Result<FunctionId, Refusal> {
    let function = name.to_owned();
    match program.function_in_scope(name) {
        Some(id) => require_total(program, termination, id).map(|()| id),
        None if program.has_unjudged(name) => Err(Refusal::NotJudged { function }),
        None if program.function_named(name).is_some() => Err(Refusal::Hidden { function }),
        None => Err(Refusal::NoFunction { function }),
    }
}

/// Everything on the way must be marked total, where the language has such a mark. A recursion or a loop that only the
/// solver shows to end runs under the step limit.
fn require_total(program: &Program, termination: &Termination, entry: FunctionId) -> Result<(), Refusal> {
    if program.dialect.conventions().infers_totality {
        return Ok(());
    }
    let name = |function: FunctionId| program.name(program[function].name).to_owned();
    if let Some(chain) = callgraph::chain_to(program, entry, |function| !program[function].total)
        && let Some((&last, callers)) = chain.split_last()
    {
        let chain: Vec<_> = callers.iter().map(|caller| format!("«{}»", name(*caller))).collect();
        return Err(match chain.is_empty() {
            true => Refusal::NotTotal { function: name(last) },
            false => Refusal::CalleeNotTotal { function: name(last), chain: chain.join(" → ") },
        });
    }
    let is_hopeless = |function| {
        termination.has_open_cycle(function)
            && termination.open_recursions().iter().all(|it| !it.members.contains(&function))
    };
    match callgraph::chain_to(program, entry, is_hopeless) {
        Some(_) => Err(Refusal::TerminationNotShown { function: name(entry) }),
        None => Ok(()),
    }
}
