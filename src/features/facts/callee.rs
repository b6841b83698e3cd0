//! What a claim may call.

use flang_lang::callgraph;
use flang_lang::ir::{FunctionId, Program};
use flang_lang::termination::Termination;

use super::refusal::Refusal;

pub fn find(program: &Program, termination: &Termination, name: &str) -> Result<FunctionId, Refusal> {
    let function = name.to_owned();
    match program.function_in_scope(name) {
        Some(id) => require_total(program, termination, id).map(|()| id),
        None if program.has_unjudged(name) => Err(Refusal::NotJudged { function }),
        None if program.function_named(name).is_some() => Err(Refusal::Hidden { function }),
        None => Err(Refusal::NoFunction { function }),
    }
}

/// A decision must come, so everything on the way must be marked total and shown to be.
fn require_total(program: &Program, termination: &Termination, entry: FunctionId) -> Result<(), Refusal> {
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
    let is_shown = termination.terminates(entry);
    if is_shown { Ok(()) } else { Err(Refusal::TerminationNotShown { function: name(entry) }) }
}
