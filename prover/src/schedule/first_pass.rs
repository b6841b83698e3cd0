//! The first pass: each declaration once, callees first, by tests and a few queries.

use std::sync::OnceLock;

use flang_kernel::{Theorem, rules};
use flang_lang::ir::DeclarationId;
use rustc_hash::FxHashMap;

use super::Run;
use super::plan::Plan;
use crate::job::{Job, JobKind, JobResult};
use crate::lemma_store::LemmaStore;
use crate::pool::{SEARCH, SolverPool, Stage, share_out};
use crate::profile;

/// What is known of one group of declarations.
pub struct Group<'g> {
    pub declarations: &'g [DeclarationId],
    pub result: JobResult,
}

pub struct FirstPass<'s> {
    pub groups: Vec<Group<'s>>,
    pub lemmas: LemmaStore,
}

/// What one group proves. It is filled even after a panic, so that no other waits for ever.
struct Filling<'f>(&'f OnceLock<Vec<Theorem>>);

impl Drop for Filling<'_> {
    fn drop(&mut self) {
        self.0.get_or_init(Vec::new);
    }
}

impl<'s> FirstPass<'s> {
    pub fn of(run: &Run<'s>, plan: &Plan, pool: &mut dyn SolverPool) -> Self {
        let program = run.context.program;
        let mut lemmas = LemmaStore::default();
        let of_library = program.library.iter().flat_map(|declaration| program.claims_of(*declaration));
        lemmas.extend(of_library.filter_map(|claim| rules::assume_library(run.theory, claim)));

        let order = run.context.termination.proof_order();
        let with_obligations = |position: usize| {
            let obligations: Vec<_> = order[position].iter().map(|it| plan.obligations(*it)).collect();
            let has_work = obligations.iter().any(|it| it.needs_test_run || it.has_helpers);
            has_work.then_some((order[position].as_slice(), obligations))
        };
        // In layers, so that a group seldom has to wait for one that is still at work.
        let work: Vec<_> =
            run.call_graph.layers(order).concat().into_iter().filter_map(with_obligations).collect();
        let slots: Vec<_> = work.iter().map(|_| OnceLock::new()).collect();
        let mut slot_of = FxHashMap::default();
        for ((declarations, _), slot) in work.iter().zip(&slots) {
            slot_of.extend(declarations.iter().map(|declaration| (*declaration, slot)));
        }
        let stage = Stage { label: "check", total: Some(work.len()) };
        let groups = share_out(pool, stage, &work, |(declarations, obligations), worker| {
            let own = Filling(slot_of[&declarations[0]]);
            let reached = run.call_graph.reach(declarations);
            let below = reached[declarations.len()..].iter().filter_map(|it| slot_of.get(it));
            let mut known = LemmaStore::default();
            known.extend(below.flat_map(|slot| profile::idle(|| slot.wait())).cloned());
            known.extend(reached.iter().flat_map(|it| lemmas.about(*it)).map(|(_, theorem)| theorem.clone()));
            let job =
                Job::new(declarations, JobKind::FirstPass(obligations.clone()), known.properties(&reached));
            let result = run.perform(&job, &known, worker);
            own.0.get_or_init(|| result.learned.clone());
            Group { declarations, result }
        });
        lemmas.extend(groups.iter().flat_map(|group| &group.result.learned).cloned());
        Self { groups, lemmas }
    }

    /// Tries the open safety obligations again, where later lemmas or an induction may settle them.
    pub fn retry_safety(&mut self, run: &Run, plan: &Plan, pool: &mut dyn SolverPool) {
        let open: Vec<_> = self.groups.iter_mut().filter(|group| group.result.safety.is_open()).collect();
        let settled = share_out(pool, SEARCH, &open, |Group { declarations, .. }, worker| {
            let kind = JobKind::RetrySafety(declarations.iter().map(|it| plan.obligations(*it)).collect());
            let job =
                Job::new(declarations, kind, self.lemmas.properties(&run.call_graph.sources(declarations)));
            run.perform(&job, &self.lemmas, worker).safety
        });
        open.into_iter().zip(settled).for_each(|(group, safety)| group.result.safety = safety);
    }
}
