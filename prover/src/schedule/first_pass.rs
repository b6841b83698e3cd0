//! The first pass: each declaration once, callees first, by tests and a few queries.

use std::sync::OnceLock;

use flang_kernel::encode::Property;
use flang_lang::callgraph::CallGraph;
use flang_lang::ir::DeclarationId;
use rustc_hash::FxHashMap;

use super::plan::Plan;
use crate::ProgramContext;
use crate::cache::JobCache;
use crate::job::{Finding, Job, JobKind};
use crate::pool::{SEARCH, SolverPool, Stage, share_out};
use crate::tactics::LemmaStore;

/// What is known of one group of declarations.
pub struct Group<'g> {
    pub declarations: &'g [DeclarationId],
    pub finding: Finding,
}

pub struct Survey<'s> {
    pub groups: Vec<Group<'s>>,
    pub knowledge: LemmaStore,
}

/// What one group proves. It is filled even after a panic, so that no other waits for ever.
struct Filling<'f>(&'f OnceLock<Vec<Property>>);

impl Drop for Filling<'_> {
    fn drop(&mut self) {
        self.0.get_or_init(Vec::new);
    }
}

impl<'s> Survey<'s> {
    pub fn of(
        context: ProgramContext<'s>,
        plan: &Plan,
        call_graph: &CallGraph,
        cache: &JobCache,
        pool: &mut dyn SolverPool,
    ) -> Self {
        let (program, order) = (context.program, context.termination.proof_order());
        let mut survey = Self { groups: Vec::new(), knowledge: LemmaStore::default() };
        let of_library = program.library.iter().flat_map(|declaration| program.claims_of(*declaration));
        of_library.for_each(|claim| survey.knowledge.learn(Property::Claim(claim)));

        let briefed = |position: usize| {
            let briefs: Vec<_> = order[position].iter().map(|declaration| plan.brief(*declaration)).collect();
            let has_work = briefs.iter().any(|brief| brief.needs_trial || brief.has_helpers);
            has_work.then_some((order[position].as_slice(), briefs))
        };
        // In layers, so that a group seldom has to wait for one that is still at work.
        let work: Vec<_> = call_graph.layers(order).concat().into_iter().filter_map(briefed).collect();
        let slots: Vec<_> = work.iter().map(|_| OnceLock::<Vec<Property>>::new()).collect();
        let slot_of: FxHashMap<_, _> = work
            .iter()
            .zip(&slots)
            .flat_map(|((declarations, _), slot)| declarations.iter().map(move |it| (*it, slot)))
            .collect();
        let stage = Stage { label: "check", total: Some(work.len()) };
        survey.groups = share_out(pool, stage, &work, |(declarations, briefs), worker| {
            let (own, reached) = (Filling(slot_of[&declarations[0]]), call_graph.reach(declarations));
            let mut knowledge = LemmaStore::default();
            let below =
                reached[declarations.len()..].iter().filter_map(|declaration| slot_of.get(declaration));
            let learned = below.flat_map(|slot| slot.wait().iter().copied());
            learned.chain(survey.knowledge.of(&reached)).for_each(|property| knowledge.learn(property));
            let finding = cache.run(
                &Job::new(declarations, JobKind::Survey(briefs.clone()), knowledge.of(&reached)),
                worker,
            );
            own.0.get_or_init(|| finding.learned.clone());
            Group { declarations, finding }
        });
        let learned = survey.groups.iter().flat_map(|group| &group.finding.learned);
        learned.for_each(|property| survey.knowledge.learn(*property));
        survey
    }

    /// Tries the open sites of the groups again, where `knowledge` or an induction may settle them.
    pub fn revisit_sites(
        &mut self,
        knowledge: &LemmaStore,
        plan: &Plan,
        call_graph: &CallGraph,
        cache: &JobCache,
        pool: &mut dyn SolverPool,
    ) {
        let mut open: Vec<_> = self.groups.iter_mut().collect();
        open.retain(|group| group.finding.sites.are_open());
        let settled = share_out(pool, SEARCH, &open, |Group { declarations, .. }, worker| {
            let kind =
                JobKind::Revisit(declarations.iter().map(|declaration| plan.brief(*declaration)).collect());
            cache
                .run(&Job::new(declarations, kind, knowledge.of(&call_graph.sources(declarations))), worker)
                .sites
        });
        open.into_iter().zip(settled).for_each(|(group, sites)| group.finding.sites = sites);
    }
}
