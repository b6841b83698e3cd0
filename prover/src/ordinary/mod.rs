//! Whether special numbers alone break a claim.
//!
//! A claim that only NaN, ±∞ or −0 was seen to break gets the `premise` that its input holds none of them, in a
//! copy of the program. The whole prover then either proves that, or finds the ordinary input that they hid.

mod premise;
#[cfg(test)]
mod tests;

use flang_kernel::verdict::{ClaimStatus, Verdicts, Violation, ViolationClass};
use flang_lang::eval::Compiled;
use flang_lang::ir::{ClaimId, Frozen, FunctionId};

use crate::ProgramContext;
use crate::counterexample::replay;
use crate::pool::SolverPool;
use crate::profile::{self, Method, Subject};
use crate::schedule::settle_briefly;
use premise::Builder;

/// Settles, where it can, the class of each violation that is [`ViolationClass::Special`].
pub fn classify_violations(
    context: ProgramContext,
    verdicts: &mut Verdicts,
    effort: f64,
    pool: &mut dyn SolverPool,
) {
    if !verdicts.claims.iter().any(|verdict| verdict.class() == Some(ViolationClass::Special)) {
        return;
    }
    let _phase = profile::phase(Method::CLASS, Subject::File);
    let mut builder = Builder::new(context.program);
    let mut asked = Vec::new();
    for verdict in verdicts.claims.iter().filter(|verdict| !verdict.is_proved()) {
        // All at once, since each may be a lemma of another.
        if verdict.class() == Some(ViolationClass::Special) {
            builder.add_premise(verdict.claim);
            asked.push(verdict.claim);
        } else {
            builder.make_trivial(verdict.claim);
        }
    }
    let program = &builder.finish();
    let termination = &context.termination.extended(program);
    let weakened = ProgramContext { program, termination, compiled: &Compiled::new(program, termination) };
    let (statuses, mut cached) = settle_briefly(weakened, &asked, effort, pool);

    // Helper functions come after the last function, which in the copy is a test of the premise.
    let tests = (program.functions.len() - context.program.functions.len()) as u32;
    let without_tests =
        |id: FunctionId| if id.index() < program.functions.len() { id } else { FunctionId(id.0 - tests) };
    for verdict in &mut verdicts.claims {
        let ClaimStatus::Violated(violation) = &mut verdict.status else { continue };
        match statuses.get(&verdict.claim).filter(|_| asked.contains(&verdict.claim)) {
            Some(ClaimStatus::Proved(_)) => violation.holds_on_ordinary_inputs = true,
            Some(ClaimStatus::Violated(found)) if found.class() == ViolationClass::Ordinary => {
                let mut input = found.counterexamples[0].values.clone();
                input.renumber(|constructor| constructor, without_tests);
                if let Some(merged) = merge(context, verdict.claim, input, violation) {
                    *violation = merged;
                }
            }
            _ => {}
        }
    }
    cached.retain(|declaration| asked.iter().any(|claim| claim.declaration() == *declaration));
    verdicts.add_cached(context.program, cached);
}

/// The `ordinary` input, and then the first `special` one, both run again on the program itself.
fn merge(
    context: ProgramContext,
    claim: ClaimId,
    ordinary: Frozen,
    special: &Violation,
) -> Option<Violation> {
    let inputs = [ordinary, special.counterexamples[0].values.clone()];
    let examples = special.examples.iter();
    let examples = examples.map(|(name, it)| (context.program.name(*name).to_owned(), it.values.clone()));
    replay(context, claim, &inputs, &Vec::from_iter(examples))
}
