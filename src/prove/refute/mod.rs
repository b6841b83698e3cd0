//! Counterexamples. Whatever suggests an input, only the evaluator can confirm it.

mod bounded;
mod counts;
mod explain;
mod hunt;
pub mod model;
mod quarry;
mod testing;
mod trial;
mod unroll;
mod watcher;

pub use hunt::{Depth, hunt, hunt_fault, replay};
pub use trial::{Evidence, Trial};
pub use watcher::{Breach, Watcher};

use super::Subject;
use super::encode::Encoder;
use crate::core::{ClaimId, ExprId, ExprKind, Owner, Type, Value};
use crate::eval::{self, Checks, Judgement, Limits, Machine, Stop, StopKind};
use crate::generate;

/// A suggested input may run this long, well within what `flang replay` allows.
const REPLAY_STEPS: u64 = 400_000;

pub struct Refuter<'a> {
    subject: Subject<'a>,
    encoder: &'a Encoder<'a>,
    machine: Machine<'a>,
}

impl<'a> Refuter<'a> {
    pub fn new(subject: Subject<'a>, encoder: &'a Encoder<'a>) -> Self {
        Self { subject, encoder, machine: machine(subject, REPLAY_STEPS, Checks::Meaning) }
    }

    pub fn admits(&mut self, owner: Owner, input: &[Value]) -> bool {
        self.machine.admits(owner, input).is_ok()
    }

    pub fn returns(&mut self, owner: Owner, input: &[Value]) -> bool {
        self.admits(owner, input)
            && match owner {
                Owner::Function(function) => self.machine.call(function, input).is_ok(),
                Owner::Statement(_) => true,
            }
    }

    pub fn violates(&mut self, claim: ClaimId, input: &[Value]) -> bool {
        let judgement = eval::judge(&mut self.machine, claim, input);
        self.is_violation(&judgement, input)
    }

    /// An input of function type stands for functions that return, so an error counts only if it
    /// cannot be the error of such an input.
    fn is_violation(&self, judgement: &Judgement, input: &[Value]) -> bool {
        match judgement {
            Judgement::Violated { error: None, .. } => true,
            Judgement::Violated { .. } => !self.holds_fallible_function(input),
            _ => false,
        }
    }

    fn holds_fallible_function(&self, input: &[Value]) -> bool {
        Value::leaves(input).iter().any(|leaf| {
            let Value::Closure(closure) = leaf else { return false };
            let generic = 0..self.subject.program[closure.function].scope.type_params.len() as u32;
            let type_args: Vec<_> = generic.map(Type::Param).collect();
            !self.encoder.is_infallible(self.encoder.logic.function(closure.function, &type_args))
        })
    }

    /// The error that stops the body of `owner` on an admissible input.
    pub fn fault(&mut self, owner: Owner, input: &[Value]) -> Option<Stop> {
        let Owner::Function(function) = owner else { return None };
        self.machine.admits(owner, input).ok()?;
        self.machine.call(function, input).err().filter(|stop| stop.kind == StopKind::Fault)
    }
}

/// Whether `stop` is the fault of `site`. A call that has no guard is a site only if it leads into the
/// library, whose faults are shown where it is called.
pub fn is_fault_at(subject: Subject, site: ExprId, stop: &Stop) -> bool {
    match subject.program[site].kind {
        _ if stop.site == Some(site) => true,
        ExprKind::Call { function, .. } | ExprKind::FunctionValue { function, .. } => {
            subject.termination.guard(site).is_none()
                && eval::arises_in(subject.program, vec![function], stop)
        }
        _ => false,
    }
}

fn machine<'a>(subject: Subject<'a>, steps: u64, checks: Checks) -> Machine<'a> {
    Machine::new(subject.compiled, Limits { steps, ..Limits::default() }, checks)
}

/// The smallest input near `input` that `still_fails`.
pub fn shrink(
    subject: Subject,
    owner: Owner,
    input: Vec<Value>,
    still_fails: impl FnMut(&[Value]) -> bool,
) -> Vec<Value> {
    let types: Vec<_> = subject.program.scope(owner).params().iter().map(|param| param.ty.clone()).collect();
    generate::shrink(subject.program, &types, input, still_fails)
}

pub use explain::describe_input;

#[cfg(all(test, feature = "z3"))]
mod tests;
