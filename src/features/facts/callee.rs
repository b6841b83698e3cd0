//! What a claim may call.

use std::collections::VecDeque;

use flang_lang::ir::{ExprKind, FunctionId, Program};
use flang_lang::termination::Termination;
use rustc_hash::FxHashMap;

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
    let mut caller_of = FxHashMap::from_iter([(entry, None)]);
    let mut pending = VecDeque::from([entry]);
    while let Some(function) = pending.pop_front() {
        if !program[function].total {
            let callers = std::iter::successors(caller_of[&function], |caller| caller_of[caller]);
            let mut chain: Vec<_> = callers.map(|caller| format!("«{}»", name(caller))).collect();
            chain.reverse();
            return Err(match chain.is_empty() {
                true => Refusal::NotTotal { function: name(function) },
                false => Refusal::CalleeNotTotal { function: name(function), chain: chain.join(" → ") },
            });
        }
        for expr in program.walk(program[function].body) {
            if let ExprKind::Call { function: callee, .. }
            | ExprKind::FunctionValue { function: callee, .. } = program[expr].kind
            {
                caller_of.entry(callee).or_insert_with(|| {
                    pending.push_back(callee);
                    Some(function)
                });
            }
        }
    }
    if termination.terminates(entry) {
        Ok(())
    } else {
        Err(Refusal::TerminationNotShown { function: name(entry) })
    }
}
