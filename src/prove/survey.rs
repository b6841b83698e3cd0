//! The first pass: each declaration once, callees first, by tests and a few queries.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::Subject;
use super::crew::{Crew, SEARCH, Stage, share_out};
use super::desk::Desk;
use super::encode::Property;
use super::job::{Errand, Finding, Job};
use super::plan::Plan;
use super::prover::Knowledge;
use super::related::Relations;
use crate::core::Owner;

/// What is known of one group of declarations.
pub struct Group<'g> {
    pub owners: &'g [Owner],
    pub finding: Finding,
}

pub struct Survey<'s> {
    pub groups: Vec<Group<'s>>,
    pub knowledge: Knowledge,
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
        subject: Subject<'s>,
        plan: &Plan,
        relations: &Relations,
        desk: &Desk,
        crew: &mut dyn Crew,
    ) -> Self {
        let (program, order) = (subject.program, subject.termination.proof_order());
        let mut survey = Self { groups: Vec::new(), knowledge: Knowledge::default() };
        let of_library = program.library.iter().flat_map(|owner| program.claims_of(*owner));
        of_library.for_each(|claim| survey.knowledge.learn(Property::Claim(claim)));

        let briefed = |position: usize| {
            let briefs: Vec<_> = order[position].iter().map(|owner| plan.brief(*owner)).collect();
            let has_work = briefs.iter().any(|brief| brief.needs_trial || brief.has_helpers);
            has_work.then_some((order[position].as_slice(), briefs))
        };
        // In layers, so that a group seldom has to wait for one that is still at work.
        let work: Vec<_> = relations.layers(order).concat().into_iter().filter_map(briefed).collect();
        let slots: Vec<_> = work.iter().map(|_| OnceLock::<Vec<Property>>::new()).collect();
        let slot_of: FxHashMap<_, _> = work
            .iter()
            .zip(&slots)
            .flat_map(|((owners, _), slot)| owners.iter().map(move |it| (*it, slot)))
            .collect();
        let stage = Stage { label: "check", total: Some(work.len()) };
        survey.groups = share_out(crew, stage, &work, |(owners, briefs), bench| {
            let (own, reached) = (Filling(slot_of[&owners[0]]), relations.reach(owners));
            let mut knowledge = Knowledge::default();
            let below = reached[owners.len()..].iter().filter_map(|owner| slot_of.get(owner));
            let learned = below.flat_map(|slot| slot.wait().iter().copied());
            learned.chain(survey.knowledge.of(&reached)).for_each(|property| knowledge.learn(property));
            let finding =
                desk.run(&Job::new(owners, Errand::Survey(briefs.clone()), knowledge.of(&reached)), bench);
            own.0.get_or_init(|| finding.learned.clone());
            Group { owners, finding }
        });
        let learned = survey.groups.iter().flat_map(|group| &group.finding.learned);
        learned.for_each(|property| survey.knowledge.learn(*property));
        survey
    }

    /// Tries the open sites of the groups again, where `knowledge` or an induction may settle them.
    pub fn revisit_sites(
        &mut self,
        knowledge: &Knowledge,
        plan: &Plan,
        relations: &Relations,
        desk: &Desk,
        crew: &mut dyn Crew,
    ) {
        let mut open: Vec<_> = self.groups.iter_mut().collect();
        open.retain(|group| group.finding.sites.are_open());
        let settled = share_out(crew, SEARCH, &open, |Group { owners, .. }, bench| {
            let errand = Errand::Revisit(owners.iter().map(|owner| plan.brief(*owner)).collect());
            desk.run(&Job::new(owners, errand, knowledge.of(&relations.sources(owners))), bench).sites
        });
        open.into_iter().zip(settled).for_each(|(group, sites)| group.finding.sites = sites);
    }
}
