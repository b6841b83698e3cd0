//! One piece of the prover's work, as data: its result follows from it and the code that it reaches.

use super::Subject;
use super::claims::claims_among;
use super::crew::Bench;
use super::derivation::Derivation;
use super::encode::{Encoder, Property};
use super::lemmas::{Discovery, Task};
use super::plan::Brief;
use super::prover::{Knowledge, Prover, Setting};
use super::refute::{Depth, hunt};
use crate::core::{ClaimId, Owner};
use crate::verdict::{FaultStatus, Obstacle, Proof, Standing, Verdicts};

#[derive(Clone, Hash)]
pub struct Job {
    /// A group of declarations that mention each other, or the owner of one claim.
    pub focus: Vec<Owner>,
    pub errand: Errand,
    /// The lemmas that are open to it.
    pub known: Vec<Property>,
    /// The unproved claims that a conditional proof may name.
    pub open: Vec<Property>,
}

/// It has a brief for each owner in focus, or the position of a claim among its owner's.
#[derive(Clone, Hash)]
pub enum Errand {
    /// The first pass: tests and a few queries for the claims, and then for the sites.
    Survey(Vec<Brief>),
    /// The sites again, by induction too.
    Revisit(Vec<Brief>),
    /// The queries of the first pass again, with more lemmas.
    Retry(usize),
    Hunt(usize, Depth),
    /// With an allowance in the units of [`Task::allowance`].
    Induct {
        claim: usize,
        allowance: u64,
        explains_failure: bool,
    },
    FindCondition(usize),
}

#[derive(Default)]
pub struct Finding {
    /// What the first pass proved.
    pub learned: Vec<Property>,
    /// With the contradictions among their clauses.
    pub claims: Verdicts,
    /// The claims on which a longer search may do better.
    pub stuck: Vec<ClaimId>,
    pub sites: Sites,
    /// Of an errand on one claim.
    pub standing: Option<Standing>,
    /// Of all that it proved. They are not stored.
    pub derivations: Vec<Derivation>,
}

/// What is known of the preconditions of calls, the numeric types and the faults in a group.
#[derive(Default)]
pub struct Sites {
    pub verdicts: Verdicts,
    pub has_open_contract: bool,
}

impl Job {
    pub fn new(focus: &[Owner], errand: Errand, known: Vec<Property>) -> Job {
        Job { focus: focus.to_vec(), errand, known, open: Vec::new() }
    }

    /// The claim of an errand on one claim.
    pub fn claim(&self) -> Option<ClaimId> {
        match self.errand {
            Errand::Survey(_) | Errand::Revisit(_) => None,
            Errand::Retry(claim)
            | Errand::Hunt(claim, _)
            | Errand::Induct { claim, .. }
            | Errand::FindCondition(claim) => Some(self.focus[0].claim(claim)),
        }
    }

    pub fn perform(&self, subject: Subject, effort: f64, bench: Bench) -> Finding {
        let mut knowledge = Knowledge::default();
        self.known.iter().for_each(|property| knowledge.learn(*property));
        let (setting, claim) =
            (Setting { subject, knowledge: &knowledge, effort }, |at| self.focus[0].claim(at));
        let standing = match self.errand {
            Errand::Survey(ref briefs) => return self.survey(briefs, setting, bench),
            Errand::Revisit(ref briefs) => return self.revisit(briefs, setting, bench),
            Errand::Retry(at) => {
                return setting.with_prover(bench, |mut prover, _| Finding {
                    standing: prover.prove_alone(claim(at)).map(Standing::Proved),
                    derivations: prover.derivations,
                    ..Finding::default()
                });
            }
            Errand::Hunt(at, depth) => {
                hunt(subject, claim(at), depth, effort, bench.solver, bench.interrupted)
                    .map(Standing::Violated)
                    .or_else(|| (bench.interrupted)().then_some(Standing::Open(Obstacle::Interrupted)))
            }
            Errand::Induct { claim: at, allowance, explains_failure } => {
                let (encoder, interrupted) =
                    (&Encoder::new(subject.program, subject.termination), bench.interrupted);
                let task =
                    Task { subject, encoder, proved: &self.known, allowance, explains_failure, interrupted };
                return induct(&task, claim(at), bench);
            }
            Errand::FindCondition(at) => {
                setting.with_prover(bench, |mut prover, _| prover.conditional(claim(at), &self.open))
            }
        };
        Finding { standing, ..Finding::default() }
    }

    fn survey(&self, briefs: &[Brief], setting: Setting, bench: Bench) -> Finding {
        setting.with_prover(bench, |mut prover, lenient| {
            let (mut trials, mut candidates, mut helpers) = (Vec::new(), Vec::new(), Vec::new());
            for (owner, brief) in self.focus.iter().zip(briefs).filter(|(_, brief)| brief.needs_trial) {
                let mut trial = prover.refuter.trial(*owner, brief.claims(*owner), prover.interrupted);
                let vacuity = prover.vacuity(*owner, &mut trial);
                candidates.extend(trial.claims.drain(..).map(|evidence| (evidence, vacuity.clone())));
                trials.push((*owner, brief, trial));
            }
            for (owner, brief) in self.focus.iter().zip(briefs) {
                helpers.extend(brief.helpers(setting.subject, prover.encoder, *owner));
            }
            let stuck = prover.settle_claims(candidates, &helpers);
            let claims = std::mem::take(&mut prover.verdicts);
            prover.encoder = lenient;
            trials.iter().for_each(|(owner, brief, trial)| prover.settle_sites(*owner, trial, brief));
            let (learned, derivations) = (prover.learned.clone(), std::mem::take(&mut prover.derivations));
            Finding { learned, claims, stuck, sites: Sites::found_by(prover), standing: None, derivations }
        })
    }

    fn revisit(&self, briefs: &[Brief], setting: Setting, bench: Bench) -> Finding {
        setting.with_prover(bench, |mut prover, lenient| {
            prover.encoder = lenient;
            prover.inducts_with = Some(self.known.clone());
            for (owner, brief) in self.focus.iter().zip(briefs).filter(|(_, brief)| brief.needs_trial) {
                let trial = prover.refuter.trial(*owner, Vec::new(), prover.interrupted);
                prover.settle_sites(*owner, &trial, brief);
            }
            Finding { sites: Sites::found_by(prover), ..Finding::default() }
        })
    }
}

fn induct(task: &Task, claim: ClaimId, bench: Bench) -> Finding {
    let (standing, derivation) = match task.prove(claim, bench.solver) {
        Ok(Discovery { given, lemmas: discovered, induction, derivation }) => {
            let proof = Proof { by_solver: true, induction, lemmas: claims_among(&given), discovered };
            (Some(Standing::Proved(proof)), derivation)
        }
        Err(_) if (bench.interrupted)() => (Some(Standing::Open(Obstacle::Interrupted)), None),
        Err(stuck) => (stuck.map(|goal| Standing::Open(Obstacle::StuckOn { goal })), None),
    };
    Finding { standing, derivations: derivation.into_iter().collect(), ..Finding::default() }
}

impl Sites {
    pub fn are_open(&self) -> bool {
        self.has_open_contract
            || self.verdicts.faults.iter().any(|fault| matches!(fault.status, FaultStatus::Unknown))
    }

    fn found_by(prover: Prover) -> Self {
        Self { verdicts: prover.verdicts, has_open_contract: prover.has_open_contract }
    }
}
