//! The first pass: each declaration once, callees first, by tests and a few queries.

use super::Subject;
use super::crew::{Crew, SEARCH, Stage, share_out};
use super::plan::Plan;
use super::prover::{Knowledge, Prover, Setting};
use super::related::Relations;
use crate::core::{ClaimId, Owner};
use crate::verdict::{Fault, FaultStatus, Verdicts};

/// What is known of one group of declarations.
pub struct Group<'g> {
    pub owners: &'g [Owner],
    /// With the contradictions among their clauses.
    pub claims: Verdicts,
    /// The claims on which a longer search may do better.
    pub stuck: Vec<ClaimId>,
    pub sites: Sites,
}

/// What is known of the preconditions of calls, the numeric types and the faults in a group.
pub struct Sites {
    pub verdicts: Verdicts,
    pub has_open_contract: bool,
}

pub struct Survey<'s> {
    pub groups: Vec<Group<'s>>,
    pub knowledge: Knowledge,
}

impl<'s> Survey<'s> {
    pub fn of(
        subject: Subject<'s>,
        plan: &Plan,
        relations: &Relations,
        effort: f64,
        crew: &mut dyn Crew,
    ) -> Self {
        let order = subject.termination.proof_order();
        let mut survey = Self { groups: Vec::new(), knowledge: Knowledge::default() };
        for layer in relations.layers(order) {
            let setting = Setting { subject, knowledge: &survey.knowledge, effort };
            let settled = share_out(
                crew,
                Stage { label: "check", total: Some(order.len()) },
                &layer,
                |position, bench| {
                    let owners = order[*position].as_slice();
                    setting.with_prover(bench, |mut prover, lenient| {
                        let mut trials = Vec::new();
                        let mut candidates = Vec::new();
                        for owner in owners.iter().filter(|owner| plan.needs_trial(**owner)) {
                            let mut trial = prover.refuter.trial(*owner, plan.claims(*owner));
                            let vacuity = prover.vacuity(*owner, &mut trial);
                            candidates
                                .extend(trial.claims.drain(..).map(|evidence| (evidence, vacuity.clone())));
                            trials.push((*owner, trial));
                        }
                        let stuck = prover.settle_claims(candidates, &plan.helpers(prover.encoder, owners));
                        let claims = std::mem::take(&mut prover.verdicts);
                        prover.encoder = lenient;
                        trials.iter().for_each(|(owner, trial)| prover.settle_sites(*owner, trial, plan));
                        (
                            prover.learned.clone(),
                            Group { owners, claims, stuck, sites: Sites::found_by(prover) },
                        )
                    })
                },
            );
            for (learned, group) in settled {
                learned.into_iter().for_each(|property| survey.knowledge.learn(property));
                survey.groups.push(group);
            }
        }
        survey
    }

    /// Tries the open sites of the groups again, where `knowledge` or an induction may settle them.
    pub fn revisit_sites(
        &mut self,
        setting: Setting,
        plan: &Plan,
        relations: &Relations,
        crew: &mut dyn Crew,
    ) {
        let is_unknown = |fault: &Fault| matches!(fault.status, FaultStatus::Unknown);
        let knows_more = |owners: &[Owner]| {
            let reached = relations.reach(owners);
            setting.knowledge.of(&reached) != self.knowledge.of(&reached)
        };
        let mut open: Vec<_> = self.groups.iter_mut().collect();
        open.retain(|Group { sites, owners, .. }| {
            sites.has_open_contract || (sites.verdicts.faults.iter().any(is_unknown) && knows_more(owners))
        });
        let settled = share_out(crew, SEARCH, &open, |group, bench| {
            setting.with_prover(bench, |mut prover, lenient| {
                prover.encoder = lenient;
                prover.inducts_with = Some(setting.knowledge.of(&relations.sources(group.owners)));
                for owner in group.owners.iter().filter(|owner| plan.needs_trial(**owner)) {
                    let trial = prover.refuter.trial(*owner, Vec::new());
                    prover.settle_sites(*owner, &trial, plan);
                }
                Sites::found_by(prover)
            })
        });
        open.into_iter().zip(settled).for_each(|(group, sites)| group.sites = sites);
    }
}

impl Sites {
    fn found_by(prover: Prover) -> Self {
        Self { verdicts: prover.verdicts, has_open_contract: prover.has_open_contract }
    }
}
