//! The search for counterexamples. Whatever suggests an input, only the evaluator can confirm it.
//!
//! Read `test_run` first: it runs every claim on the examples and a few hundred inputs. `falsify` takes
//! the claims that survive. It gets inputs from `testing`, `steering`, `rows`, `unroll` and `bounded`, and has the `oracle`
//! judge them. `model` reads an input out of a solver's answer, `monitor` checks one obligation at run
//! time. `explain` shrinks a violating input, looks for one of greater `plainness`, and describes it.

mod bounded;
mod explain;
mod falsify;
pub(crate) mod model;
mod monitor;
mod oracle;
mod plainness;
mod rows;
mod steering;
mod test_run;
mod testing;
mod tripwire;
mod unroll;

pub use explain::{describe_input, replace_numbers};
pub(crate) use falsify::{Depth, falsify, find_fault, quick_tests, replay};
pub(crate) use monitor::{Monitor, ObligationFailure};
pub use plainness::special_numbers;
pub(crate) use test_run::{Evidence, TestRun};
pub(crate) use tripwire::Tripwire;

use flang_kernel::encode::Encoder;
use flang_lang::eval::{self, Checks, Judgement, Limits, Machine, Stop, StopKind};
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, ExprKind, FunctionId, Value};

use crate::{ProgramContext, inputs};

/// A suggested input may run this long, well within what `flang replay` allows.
const REPLAY_STEPS: u64 = 400_000;

pub struct Refuter<'a> {
    context: ProgramContext<'a>,
    encoder: &'a Encoder<'a>,
    machine: Machine<'a>,
}

impl<'a> Refuter<'a> {
    pub fn new(context: ProgramContext<'a>, encoder: &'a Encoder<'a>) -> Self {
        Self { context, encoder, machine: machine(context, REPLAY_STEPS + table_steps(context, 400)) }
    }

    pub fn admits(&mut self, declaration: DeclarationId, input: &[Value]) -> bool {
        self.machine.admits(declaration, input).is_ok()
    }

    pub fn returns(&mut self, declaration: DeclarationId, input: &[Value]) -> bool {
        self.admits(declaration, input)
            && declaration.as_function().is_none_or(|function| self.machine.call(function, input).is_ok())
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
            let type_args = self.encoder.generic_types(DeclarationId::Function(closure.function));
            !self.encoder.is_infallible(self.encoder.logic().function(closure.function, &type_args))
        })
    }

    /// The error that stops the body of `function` at `site`, on an admissible input.
    pub(crate) fn fault_at(&mut self, function: FunctionId, site: ExprId, input: &[Value]) -> Option<Stop> {
        self.machine.admits(DeclarationId::Function(function), input).ok()?;
        let stop = self.machine.call(function, input).err()?;
        (stop.kind == StopKind::Fault && is_fault_at(self.context, site, &stop)).then_some(stop)
    }
}

/// Whether `stop` is the fault of `site`. A call that has no guard is a site only if it leads into the
/// library, whose faults are shown where it is called.
fn is_fault_at(context: ProgramContext, site: ExprId, stop: &Stop) -> bool {
    match context.program[site].kind {
        _ if stop.site == Some(site) => true,
        ExprKind::Call { function, .. } | ExprKind::FunctionValue { function, .. } => {
            context.termination.guard(site).is_none()
                && eval::arises_in(context.program, vec![function], stop)
        }
        _ => false,
    }
}

/// Steps on top of a budget, since a run may have to go through a table several times. Only a large program gets any.
fn table_steps(context: ProgramContext, per_expression: u64) -> u64 {
    (per_expression * context.program.exprs.len().saturating_sub(1000) as u64)
        .min(Limits::default().steps * 3 / 4)
}

fn machine<'a>(context: ProgramContext<'a>, steps: u64) -> Machine<'a> {
    Machine::new(context.compiled, Limits { steps, ..Limits::default() }, Checks::Meaning)
}

/// The smallest input near `input` that `still_fails`.
pub fn shrink(
    context: ProgramContext,
    declaration: DeclarationId,
    input: Vec<Value>,
    still_fails: impl FnMut(&[Value]) -> bool,
) -> Vec<Value> {
    inputs::shrink(context.program, &inputs::param_types(context.program, declaration), input, still_fails)
}

#[cfg(test)]
mod tests;
