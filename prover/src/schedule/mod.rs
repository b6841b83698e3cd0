//! Which jobs a run does, and in which order.

mod assemble;
pub mod deep_search;
mod first_pass;
mod measures;
pub mod plan;

pub use measures::{derive_measures, find_measures};

use flang_kernel::verdict::{ProofScope, Verdicts};
use flang_lang::callgraph::CallGraph;
use flang_lang::ir::{ClaimId, Value};

use crate::cache::JobCache;
use crate::pool::{SolverPool, Worker};
use crate::tactics::{LemmaStore, ProofContext};
use crate::{ProgramContext, USUAL_EFFORT};
use first_pass::{Group, Survey};
use plan::Plan;

/// `effort` multiplies the budgets of the longer search, and from 1 up those of the first pass too.
pub fn verify(
    context: ProgramContext,
    scope: &ProofScope,
    effort: f64,
    pool: &mut dyn SolverPool,
) -> (Verdicts, LemmaStore) {
    let call_graph = CallGraph::of(context.program);
    let plan = Plan::new(context, scope, &call_graph);
    let cache = JobCache::new(context, effort, pool.store());
    let mut survey = Survey::of(context, &plan, &call_graph, &cache, pool);
    let is_open = |Group { declarations, finding }: &&Group| {
        let has_open_claim = *scope != ProofScope::CallSites && !finding.stuck.is_empty();
        plan.is_reported(declarations[0]) && (has_open_claim || finding.sites.are_open())
    };
    let open: Vec<_> =
        survey.groups.iter().filter(is_open).flat_map(|group| group.declarations).copied().collect();

    let mut standings = Default::default();
    if !open.is_empty() {
        // However little was asked about, an open claim gets all the lemmas that a full run would give it.
        let behind = call_graph.all_claims_behind(&open);
        let wider = (!behind.iter().all(|claim| plan.covers(*claim))).then(|| {
            let behind = ProofScope::Claims(behind);
            Survey::of(context, &Plan::new(context, &behind, &call_graph), &call_graph, &cache, pool)
        });
        let mut knowledge;
        (standings, knowledge) =
            deep_search::pursue(wider.as_ref().unwrap_or(&survey), &call_graph, &cache, pool);
        knowledge.absorb(&survey.knowledge);
        survey.groups.retain(|group| plan.is_reported(group.declarations[0]));
        survey.revisit_sites(&knowledge, &plan, &call_graph, &cache, pool);
        survey.knowledge = knowledge;
    }

    let mut log = std::mem::take(&mut *cache.log());
    survey.knowledge.derivations = std::mem::take(&mut log.derivations);
    (assemble::verdicts(context, &plan, &call_graph, survey.groups, &standings, log), survey.knowledge)
}

/// An input that the solver suggests and the evaluator finds to violate `claim`. It uses no lemmas.
pub fn solve_for_violation(context: ProgramContext, claim: ClaimId, worker: Worker) -> Option<Vec<Value>> {
    let setting = ProofContext { context, knowledge: &LemmaStore::default(), effort: USUAL_EFFORT };
    setting.with_prover(worker, |mut prover, _| prover.refute_alone(claim))
}
