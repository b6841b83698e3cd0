//! Which jobs a run does, and in which order.
//!
//! `plan` lists the obligations, `first_pass` tries each once, `deep_search` works on the claims that are
//! left, and `assemble` puts the verdicts together. `measures` comes before all of them, and `preview`
//! is for whoever watches.

mod assemble;
mod deep_search;
mod first_pass;
mod measures;
mod plan;
mod preview;

pub use measures::{derive_measures, find_measures};

use std::sync::Arc;

use flang_kernel::Theory;
use flang_kernel::verdict::{ClaimStatus, ProofScope, Verdict, Verdicts};
use flang_lang::callgraph::CallGraph;
use flang_lang::ir::{ClaimId, DeclarationId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cache::JobCache;
use crate::derivation::Derivation;
use crate::induction::lemmas::LONG_SEARCH;
use crate::job::{Job, JobResult};
use crate::lemma_store::LemmaStore;
use crate::pool::{Observer, SolverPool, Worker};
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
    /// With the declarations that the run answers for.
    observer: Option<(Arc<dyn Observer>, FxHashSet<DeclarationId>)>,
}

impl Run<'_> {
    fn perform(&self, job: &Job, lemmas: &LemmaStore, worker: Worker) -> JobResult {
        let Some((observer, reported)) = &self.observer else { return self.cache.run(job, lemmas, worker) };
        observer.started(self.context, job.focus[0]);
        let result = self.cache.run(job, lemmas, worker);
        let own = job.claim().zip(result.status.clone());
        let own = own.map(|(claim, status)| Verdict { claim, status, grid: 0, generated: 0 });
        for verdict in result.claims.claims.iter().chain(&own) {
            if deep_search::is_final(&verdict.status) && reported.contains(&verdict.claim.declaration()) {
                observer.settled(self.context, verdict);
            }
        }
        result
    }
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
    let call_graph = CallGraph::of(context.program);
    let plan = Plan::new(context, scope, &call_graph);
    let reported = || context.program.declarations().filter(|it| plan.is_reported(*it)).collect();
    let run =
        &Run { context, theory, call_graph, cache, observer: pool.observer().map(|it| (it, reported())) };
    if let Some((observer, _)) = run.observer.as_ref().filter(|(it, _)| it.is_waiting()) {
        preview::show_violations(run, &plan, &**observer, pool.worker().interrupted);
    }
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
        (statuses, lemmas) = deep_search::search(run, wider.as_ref().unwrap_or(&first), LONG_SEARCH, pool);
        first.lemmas.extend(lemmas.theorems().cloned());
        first.groups.retain(|group| plan.is_reported(group.declarations[0]));
        first.retry_safety(run, &plan, pool);
    }

    let mut log = std::mem::take(&mut *run.cache.log());
    let proofs = Proofs { lemmas: first.lemmas, derivations: std::mem::take(&mut log.derivations) };
    (assemble::verdicts(run, &plan, first.groups, &statuses, log), proofs)
}

/// The statuses of `claims` and of their lemmas, by a search whose longest round is shorter than usual and
/// that leaves safety alone. Also the declarations for which something came from the cache.
pub(crate) fn settle_briefly(
    context: ProgramContext,
    claims: &[ClaimId],
    effort: f64,
    pool: &mut dyn SolverPool,
) -> (FxHashMap<ClaimId, ClaimStatus>, Vec<DeclarationId>) {
    let theory = Theory::new(context.program, context.termination);
    let cache = JobCache::new(context, theory, effort, pool.store());
    let run = &Run { context, theory, call_graph: CallGraph::of(context.program), cache, observer: None };
    let declarations: Vec<_> = claims.iter().map(|claim| claim.declaration()).collect();
    let scope = ProofScope::Claims(run.call_graph.all_claims_behind(&declarations));
    let first = FirstPass::of(run, &Plan::new(context, &scope, &run.call_graph), pool);
    let verdicts = first.groups.iter().flat_map(|group| &group.result.claims.claims);
    let mut statuses: FxHashMap<_, _> = verdicts.map(|it| (it.claim, it.status.clone())).collect();
    if first.groups.iter().any(|group| group.result.stuck.iter().any(|claim| claims.contains(claim))) {
        statuses.extend(deep_search::search(run, &first, LONG_SEARCH / 5.0, pool).0);
    }
    (statuses, std::mem::take(&mut run.cache.log().cached))
}

/// An input that the solver suggests and the evaluator finds to violate `claim`. It uses no lemmas.
pub fn solve_for_violation(context: ProgramContext, claim: ClaimId, worker: Worker) -> Option<Vec<Value>> {
    let theory = Theory::new(context.program, context.termination);
    let proof = ProofContext {
        context,
        theory,
        focus: claim.declaration(),
        lemmas: &LemmaStore::default(),
        effort: USUAL_EFFORT,
    };
    proof.with_prover(worker, |mut prover, _| prover.refute_alone(claim))
}
