//! One piece of the prover's work, as data: its result follows from it and the code that it reaches.

use flang_kernel::derivation::Derivation;
use flang_kernel::encode::{Encoder, Property};
use flang_kernel::unknown::UnknownReason;
use flang_kernel::verdict::{ClaimStatus, FaultStatus, Proof, Verdicts};
use flang_lang::ir::{ClaimId, DeclarationId};

use crate::ProgramContext;
use crate::counterexample::{Depth, falsify};
use crate::induction::lemmas::{Discovery, Task};
use crate::pool::Worker;
use crate::schedule::plan::Brief;
use crate::tactics::claims::claims_among;
use crate::tactics::{LemmaStore, ProofContext, Prover};

#[derive(Clone, Hash)]
pub struct Job {
    /// A group of declarations that mention each other, or the declaration of one claim.
    pub focus: Vec<DeclarationId>,
    pub kind: JobKind,
    /// The lemmas that are open to it.
    pub known: Vec<Property>,
    /// The unproved claims that a conditional proof may name.
    pub open: Vec<Property>,
}

/// It has a brief for each declaration in focus, or the position of a claim among its declaration's.
#[derive(Clone, Hash)]
pub enum JobKind {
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
    /// Of a kind on one claim.
    pub status: Option<ClaimStatus>,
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
    pub fn new(focus: &[DeclarationId], kind: JobKind, known: Vec<Property>) -> Job {
        Job { focus: focus.to_vec(), kind, known, open: Vec::new() }
    }

    /// The claim of a kind on one claim.
    pub fn claim(&self) -> Option<ClaimId> {
        match self.kind {
            JobKind::Survey(_) | JobKind::Revisit(_) => None,
            JobKind::Retry(claim)
            | JobKind::Hunt(claim, _)
            | JobKind::Induct { claim, .. }
            | JobKind::FindCondition(claim) => Some(self.focus[0].claim(claim)),
        }
    }

    pub fn perform(&self, context: ProgramContext, effort: f64, worker: Worker) -> Finding {
        let mut knowledge = LemmaStore::default();
        self.known.iter().for_each(|property| knowledge.learn(*property));
        let (setting, claim) =
            (ProofContext { context, knowledge: &knowledge, effort }, |at| self.focus[0].claim(at));
        let status = match self.kind {
            JobKind::Survey(ref briefs) => return self.survey(briefs, setting, worker),
            JobKind::Revisit(ref briefs) => return self.revisit(briefs, setting, worker),
            JobKind::Retry(at) => {
                return setting.with_prover(worker, |mut prover, _| Finding {
                    status: prover.prove_alone(claim(at)).map(ClaimStatus::Proved),
                    derivations: prover.derivations,
                    ..Finding::default()
                });
            }
            JobKind::Hunt(at, depth) => {
                falsify(context, claim(at), depth, effort, worker.solver, worker.interrupted)
                    .map(ClaimStatus::Violated)
                    .or_else(|| {
                        (worker.interrupted)().then_some(ClaimStatus::Open(UnknownReason::Interrupted))
                    })
            }
            JobKind::Induct { claim: at, allowance, explains_failure } => {
                let (encoder, interrupted) =
                    (&Encoder::new(context.program, context.termination), worker.interrupted);
                let task =
                    Task { context, encoder, proved: &self.known, allowance, explains_failure, interrupted };
                return induct(&task, claim(at), worker);
            }
            JobKind::FindCondition(at) => {
                setting.with_prover(worker, |mut prover, _| prover.conditional(claim(at), &self.open))
            }
        };
        Finding { status, ..Finding::default() }
    }

    fn survey(&self, briefs: &[Brief], setting: ProofContext, worker: Worker) -> Finding {
        setting.with_prover(worker, |mut prover, lenient| {
            let (mut trials, mut candidates, mut helpers) = (Vec::new(), Vec::new(), Vec::new());
            for (declaration, brief) in self.focus.iter().zip(briefs).filter(|(_, brief)| brief.needs_trial) {
                let mut trial =
                    prover.refuter.test_run(*declaration, brief.claims(*declaration), prover.interrupted);
                let vacuity = prover.vacuity(*declaration, &mut trial);
                candidates.extend(trial.claims.drain(..).map(|evidence| (evidence, vacuity.clone())));
                trials.push((*declaration, brief, trial));
            }
            for (declaration, brief) in self.focus.iter().zip(briefs) {
                helpers.extend(brief.helpers(setting.context, prover.encoder, *declaration));
            }
            let stuck = prover.settle_claims(candidates, &helpers);
            let claims = std::mem::take(&mut prover.verdicts);
            prover.encoder = lenient;
            trials
                .iter()
                .for_each(|(declaration, brief, trial)| prover.settle_sites(*declaration, trial, brief));
            let (learned, derivations) = (prover.learned.clone(), std::mem::take(&mut prover.derivations));
            Finding { learned, claims, stuck, sites: Sites::found_by(prover), status: None, derivations }
        })
    }

    fn revisit(&self, briefs: &[Brief], setting: ProofContext, worker: Worker) -> Finding {
        setting.with_prover(worker, |mut prover, lenient| {
            prover.encoder = lenient;
            prover.inducts_with = Some(self.known.clone());
            for (declaration, brief) in self.focus.iter().zip(briefs).filter(|(_, brief)| brief.needs_trial) {
                let trial = prover.refuter.test_run(*declaration, Vec::new(), prover.interrupted);
                prover.settle_sites(*declaration, &trial, brief);
            }
            Finding { sites: Sites::found_by(prover), ..Finding::default() }
        })
    }
}

fn induct(task: &Task, claim: ClaimId, worker: Worker) -> Finding {
    let (status, derivation) = match task.prove(claim, worker.solver) {
        Ok(Discovery { given, lemmas: discovered, induction, derivation }) => {
            let proof = Proof { by_solver: true, induction, lemmas: claims_among(&given), discovered };
            (Some(ClaimStatus::Proved(proof)), derivation)
        }
        Err(_) if (worker.interrupted)() => (Some(ClaimStatus::Open(UnknownReason::Interrupted)), None),
        Err(stuck) => (stuck.map(|goal| ClaimStatus::Open(UnknownReason::StuckOn { goal })), None),
    };
    Finding { status, derivations: derivation.into_iter().collect(), ..Finding::default() }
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
