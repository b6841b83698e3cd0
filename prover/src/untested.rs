//! The proof rules with no testing of the goal in front of them. Tests refute most false claims
//! first, which would hide a wrong rule from the fuzzer.

use flang_kernel::encode::{Encoder, Property};
use flang_lang::callgraph::CallGraph;
use flang_lang::ir::ClaimId;

use crate::counterexample::Refuter;
use crate::induction::collections::{self, CONTRACT_SEARCH};
use crate::induction::invariants;
use crate::induction::lemmas::{SHORT_SEARCH, Task};
use crate::tactics::unfolding::{Effort, Search};
use crate::{ProgramContext, Proofs, Worker};

/// Whether the first pass or the deep search derives `claim` from what `proofs` has.
pub fn proves_blindly(
    context: ProgramContext,
    proofs: &Proofs,
    claim: ClaimId,
    effort: f64,
    Worker { solver, interrupted }: Worker,
) -> bool {
    let encoder = &Encoder::new(context.program, context.termination);
    let property = Property::Claim(claim);
    let by_unfolding = encoder.goal(property, &[property]).is_ok_and(|(goal, _)| {
        let lemmas = &|function| proofs.lemmas.of(function);
        let mut refuter = Refuter::new(context, encoder);
        let mut search = Search { encoder, solver, interrupted, lemmas };
        let effort = Effort::FULL.times(effort.max(1.0));
        search.attempt(&goal, effort, &mut |input| refuter.violates(claim, input)).proof().is_some()
    });
    let task = Task {
        encoder: &Encoder::new(context.program, context.termination),
        proved: &proofs.lemmas.properties(&CallGraph::of(context.program).sources(&[claim.declaration()])),
        allowance: (SHORT_SEARCH * effort) as u64,
        interrupted,
    };
    let by_contracts = Task { allowance: (CONTRACT_SEARCH * effort) as u64, ..task };
    let by_invariants = Task { allowance: invariants::allowance(effort), ..task };
    by_unfolding
        || !by_invariants.prove_by_invariants(&[claim], solver).is_empty()
        || task.prove(claim, false, solver).is_some()
        || collections::prove(&by_contracts, claim, false, solver).is_some()
}
