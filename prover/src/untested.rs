//! The proof rules with no testing of the goal in front of them. Tests refute most false claims
//! first, which would hide a wrong rule from the fuzzer.

use flang_kernel::encode::Encoder;
use flang_lang::callgraph::CallGraph;
use flang_lang::ir::ClaimId;

use crate::induction::lemmas::Task;
use crate::schedule::deep_search::SHORT_SEARCH;
use crate::tactics::ProofContext;
use crate::{LemmaStore, ProgramContext, Worker};

/// Whether the first pass or the longer search proves `claim` from `knowledge`.
pub fn proves_blindly(
    context: ProgramContext,
    knowledge: &LemmaStore,
    claim: ClaimId,
    effort: f64,
    Worker { solver, interrupted }: Worker,
) -> bool {
    let first = ProofContext { context, knowledge, effort }
        .with_prover(Worker { solver, interrupted }, |mut prover, _| prover.prove_alone(claim));
    let task = Task {
        context,
        encoder: &Encoder::new(context.program, context.termination),
        proved: &knowledge.of(&CallGraph::of(context.program).sources(&[claim.declaration()])),
        allowance: (SHORT_SEARCH * effort) as u64,
        explains_failure: false,
        interrupted,
    };
    first.is_some() || task.prove_with(claim, false, solver).is_ok()
}
