//! Which jobs a run does, and in which order.
//!
//! `plan` lists the obligations, `first_pass` tries each once, `deep_search` works on the claims that are
//! left, and `assemble` puts the verdicts together. `measures` comes before all of them.

mod assemble;
mod deep_search;
mod first_pass;
mod measures;
mod plan;

pub use measures::{derive_measures, find_measures};

use flang_kernel::Theory;
use flang_kernel::verdict::{ProofScope, Verdicts};
use flang_lang::callgraph::CallGraph;
use flang_lang::ir::{ClaimId, Value};

use crate::cache::JobCache;
use crate::derivation::Derivation;
use crate::lemma_store::LemmaStore;
use crate::pool::{SolverPool, Worker};
use crate::tactics::ProofContext;
use crate::{ProgramContext, USUAL_EFFORT};
use first_pass::{FirstPass, Group};
use plan::Plan;

/// All that a run proved, and how.
#[derive(Default)]
pub struct Proofs {
    pub(crate) lemmas: LemmaStore,
    /// Of what did not come from the cache.
    pub derivations: Vec<Derivation>,
}

/// What the stages of one run share.
struct Run<'r> {
    context: ProgramContext<'r>,
    theory: Theory<'r>,
    call_graph: CallGraph<'r>,
    cache: JobCache<'r>,
}

/// `effort` multiplies the budgets of the deep search, and from 1 up those of the first pass too.
pub fn verify(
    context: ProgramContext,
    scope: &ProofScope,
    effort: f64,
    pool: &mut dyn SolverPool,
) -> (Verdicts, Proofs) {
    verify_in(context, Theory::new(context.program, context.termination), scope, effort, pool)
}

fn verify_in(
    context: ProgramContext,
    theory: Theory,
    scope: &ProofScope,
    effort: f64,
    pool: &mut dyn SolverPool,
) -> (Verdicts, Proofs) {
    let cache = JobCache::new(context, theory, effort, pool.store());
    let run = &Run { context, theory, call_graph: CallGraph::of(context.program), cache };
    let plan = Plan::new(context, scope, &run.call_graph);
    let mut first = FirstPass::of(run, &plan, pool);
    let is_open = |Group { declarations, result }: &&Group| {
        let has_open_claim = *scope != ProofScope::CallSites && !result.stuck.is_empty();
        plan.is_reported(declarations[0]) && (has_open_claim || result.safety.is_open())
    };
    let open: Vec<_> = first.groups.iter().filter(is_open).flat_map(|it| it.declarations).copied().collect();

    let mut statuses = Default::default();
    if !open.is_empty() {
        // However little was asked about, an open claim gets all the lemmas that a full run would give it.
        let behind = run.call_graph.all_claims_behind(&open);
        let wider = (!behind.iter().all(|claim| plan.covers(*claim))).then(|| {
            FirstPass::of(run, &Plan::new(context, &ProofScope::Claims(behind), &run.call_graph), pool)
        });
        let lemmas;
        (statuses, lemmas) = deep_search::search(run, wider.as_ref().unwrap_or(&first), pool);
        first.lemmas.extend(lemmas.theorems().cloned());
        first.groups.retain(|group| plan.is_reported(group.declarations[0]));
        first.retry_safety(run, &plan, pool);
    }

    let mut log = std::mem::take(&mut *run.cache.log());
    let proofs = Proofs { lemmas: first.lemmas, derivations: std::mem::take(&mut log.derivations) };
    (assemble::verdicts(run, &plan, first.groups, &statuses, log), proofs)
}

/// An input that the solver suggests and the evaluator finds to violate `claim`. It uses no lemmas.
pub fn solve_for_violation(context: ProgramContext, claim: ClaimId, worker: Worker) -> Option<Vec<Value>> {
    let theory = Theory::new(context.program, context.termination);
    let proof = ProofContext { context, theory, lemmas: &LemmaStore::default(), effort: USUAL_EFFORT };
    proof.with_prover(worker, |mut prover, _| prover.refute_alone(claim))
}
