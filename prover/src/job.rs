//! One piece of the prover's work, as data: its result follows from it and the code that it reaches.

use flang_kernel::Theorem;
use flang_kernel::encode::Property;
use flang_kernel::unknown::UnknownReason;
use flang_kernel::verdict::{ClaimStatus, FaultStatus, Proof, Verdict, Verdicts};
use flang_lang::ir::{ClaimId, DeclarationId};

use crate::counterexample::{Depth, falsify};
use crate::derivation::Derivation;
use crate::induction::collections;
use crate::induction::lemmas::{Discovery, Task};
use crate::lemma_store::LemmaStore;
use crate::obligations::Obligations;
use crate::patience::Patience;
use crate::pool::{SolverPool, Worker};
use crate::profile::Method;
use crate::tactics::unfolding::Effort;
use crate::tactics::{ProofContext, Prover, claims_among};

/// In Z3 resource units: what the queries that get no answer may cost, in a retry and in the search for a condition.
const RETRY_PATIENCE: f64 = 1.8e6;
const CONDITION_PATIENCE: u64 = 600_000;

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

/// It has the obligations of each declaration in focus, or the position of a claim among its declaration's.
#[derive(Clone, Hash)]
pub enum JobKind {
    /// Tests and a few queries for the claims, and then for safety.
    FirstPass(Vec<Obligations>),
    /// Safety again, by induction too.
    RetrySafety(Vec<Obligations>),
    /// The queries of the first pass again, with their whole budgets and perhaps more lemmas.
    /// The first time, they may also be asked without the other claims.
    RetryClaim {
        claim: usize,
        is_first: bool,
    },
    Falsify(usize, Depth),
    /// These claims together, each with this allowance.
    Invariants(Vec<usize>, u64),
    /// A claim, and an allowance in the units of [`Task::allowance`].
    Contracts(usize, u64),
    Induct(usize, u64),
    FindCondition(usize),
}

#[derive(Default)]
pub struct JobResult {
    /// What the first pass proved.
    pub learned: Vec<Theorem>,
    /// With the contradictions among their clauses.
    pub claims: Verdicts,
    /// The claims on which the deep search may do better.
    pub stuck: Vec<ClaimId>,
    pub safety: Safety,
    /// Of a job on one claim.
    pub status: Option<ClaimStatus>,
    /// Of all that it proved. They are not stored.
    pub derivations: Vec<Derivation>,
}

/// What is known of the preconditions of calls, the numeric types and the faults in a group.
#[derive(Default)]
pub struct Safety {
    pub verdicts: Verdicts,
    pub has_open_contract: bool,
}

impl Job {
    pub fn new(focus: &[DeclarationId], kind: JobKind, known: Vec<Property>) -> Job {
        Job { focus: focus.to_vec(), kind, known, open: Vec::new() }
    }

    /// Of a job on one claim.
    pub fn claim(&self) -> Option<ClaimId> {
        match self.kind {
            JobKind::FirstPass(_) | JobKind::RetrySafety(_) | JobKind::Invariants(..) => None,
            JobKind::RetryClaim { claim, .. }
            | JobKind::Falsify(claim, _)
            | JobKind::Contracts(claim, _)
            | JobKind::Induct(claim, _)
            | JobKind::FindCondition(claim) => Some(self.focus[0].claim(claim)),
        }
    }

    /// What a profile calls it.
    pub fn method(&self) -> Method {
        match self.kind {
            JobKind::FirstPass(_) => Method::FIRST_PASS,
            JobKind::RetrySafety(_) => Method::SAFETY,
            JobKind::RetryClaim { .. } => Method::RETRY,
            JobKind::Falsify(..) => Method::FALSIFICATION,
            JobKind::Invariants(..) => Method::INVARIANTS,
            JobKind::Contracts(..) => Method::COLLECTIONS,
            JobKind::Induct(..) => Method::INDUCTION,
            JobKind::FindCondition(_) => Method::CONDITION,
        }
    }

    /// `proof` has a theorem for each of `known`.
    pub fn perform(&self, proof: ProofContext, worker: Worker) -> JobResult {
        let claim = |at| self.focus[0].claim(at);
        let interrupted = worker.interrupted;
        let mut derivations = Vec::new();
        let status = match self.kind {
            JobKind::FirstPass(ref obligations) => return self.first_pass(obligations, proof, worker),
            JobKind::RetrySafety(ref obligations) => return self.retry_safety(obligations, proof, worker),
            JobKind::Invariants(ref claims, allowance) => {
                return self.invariants(claims, allowance, proof, worker);
            }
            JobKind::RetryClaim { claim: at, is_first } => return retry(claim(at), is_first, proof, worker),
            JobKind::Falsify(at, depth) => {
                falsify(proof.context, claim(at), depth, proof.effort, worker.solver, interrupted)
                    .map(ClaimStatus::Violated)
                    .or_else(|| interrupted().then_some(ClaimStatus::Open(UnknownReason::Interrupted)))
            }
            JobKind::Contracts(at, allowance) => {
                let encoder = &proof.encoder();
                let task = Task { encoder, proved: &[], allowance, interrupted };
                collections::prove(&task, claim(at), true, worker.solver)
                    .map(|discovery| proved(discovery, proof, &mut derivations))
                    .or_else(|| interrupted().then_some(ClaimStatus::Open(UnknownReason::Interrupted)))
            }
            JobKind::Induct(at, allowance) => {
                let encoder = &proof.encoder();
                let task = Task { encoder, proved: &self.known, allowance, interrupted };
                (task.prove(claim(at), true, worker.solver))
                    .map(|discovery| proved(discovery, proof, &mut derivations))
                    .or_else(|| interrupted().then_some(ClaimStatus::Open(UnknownReason::Interrupted)))
            }
            JobKind::FindCondition(at) => Patience::new(CONDITION_PATIENCE).watch(worker, |worker| {
                proof.with_prover(worker, |mut prover, _| prover.conditional(claim(at), &self.open))
            }),
        };
        JobResult { status, derivations, ..JobResult::default() }
    }

    fn first_pass(&self, obligations: &[Obligations], proof: ProofContext, worker: Worker) -> JobResult {
        let asked = || self.focus.iter().copied().zip(obligations);
        proof.with_prover(worker, |mut prover, lenient| {
            prover.is_first_try = true;
            let mut test_runs = Vec::new();
            let mut candidates = Vec::new();
            for (declaration, obligations) in asked().filter(|(_, it)| it.needs_test_run) {
                let mut run =
                    prover.refuter.test_run(declaration, obligations.claims(declaration), prover.interrupted);
                let vacuity = prover.vacuity(declaration, &mut run);
                candidates.extend(run.claims.drain(..).map(|evidence| (evidence, vacuity.clone())));
                test_runs.push((declaration, obligations, run));
            }
            let helpers: Vec<_> = asked().flat_map(|(id, it)| it.helpers(prover.encoder, id)).collect();
            let stuck = prover.settle_claims(candidates, &helpers);
            let claims = std::mem::take(&mut prover.verdicts);
            prover.encoder = lenient;
            for (declaration, obligations, run) in &test_runs {
                prover.settle_safety(*declaration, run, obligations);
            }
            JobResult { claims, stuck, ..JobResult::of_safety(prover) }
        })
    }

    /// The result has a verdict for each claim that was proved.
    fn invariants(&self, claims: &[usize], allowance: u64, proof: ProofContext, worker: Worker) -> JobResult {
        let Worker { solver, interrupted } = worker;
        let encoder = &proof.encoder();
        let task = Task { encoder, proved: &self.known, allowance, interrupted };
        let claims: Vec<_> = claims.iter().map(|at| self.focus[0].claim(*at)).collect();
        let mut result = JobResult::default();
        for (claim, discovery) in task.prove_by_invariants(&claims, solver) {
            let status = proved(discovery, proof, &mut result.derivations);
            result.claims.claims.push(Verdict { claim, status, grid: 0, generated: 0 });
        }
        result
    }

    fn retry_safety(&self, obligations: &[Obligations], proof: ProofContext, worker: Worker) -> JobResult {
        proof.with_prover(worker, |mut prover, lenient| {
            prover.encoder = lenient;
            prover.inducts_with = Some(self.known.clone());
            for (id, obligations) in self.focus.iter().zip(obligations).filter(|(_, it)| it.needs_test_run) {
                let run = prover.refuter.test_run(*id, Vec::new(), prover.interrupted);
                prover.settle_safety(*id, &run, obligations);
            }
            JobResult::of_safety(prover)
        })
    }
}

/// A lemma can cost a proof only by making a query too hard. So if that may have happened, `claim` is also tried
/// as if no other claim had been written.
fn retry(claim: ClaimId, is_first: bool, proof: ProofContext, mut worker: Worker) -> JobResult {
    let attempt = |proof: ProofContext, worker: Worker| {
        Patience::new((RETRY_PATIENCE * proof.effort.max(1.0)) as u64).watch(worker, |worker| {
            proof.with_prover(worker, |mut prover, _| {
                let status = prover.prove_alone(claim).map(ClaimStatus::Proved);
                JobResult { status, derivations: prover.derivations, ..JobResult::default() }
            })
        })
    };
    let before = worker.solver.spent();
    let result = attempt(proof, worker.worker());
    let has_laboured = worker.solver.spent() - before >= Effort::FULL.arithmetic.into();
    let (of_claims, others): (Vec<_>, Vec<_>) = proof
        .lemmas
        .theorems()
        .partition(|it| it.assertion().property().is_some_and(|it| it.claim().is_some()));
    if result.status.is_some() || !is_first || !has_laboured || of_claims.is_empty() {
        return result;
    }
    let mut lemmas = LemmaStore::default();
    lemmas.extend(others.into_iter().cloned());
    attempt(ProofContext { lemmas: &lemmas, ..proof }, worker)
}

fn proved(discovery: Discovery, proof: ProofContext, derivations: &mut Vec<Derivation>) -> ClaimStatus {
    let Discovery { conditional, given, lemmas: discovered, induction, derivation } = discovery;
    let theorem = proof.lemmas.discharge(proof.theory, &[conditional], &[]).remove(0);
    derivations.extend(derivation);
    ClaimStatus::Proved(Proof {
        theorem,
        by_solver: true,
        induction,
        lemmas: claims_among(&given),
        discovered,
    })
}

impl JobResult {
    fn of_safety(Prover { verdicts, has_open_contract, learned, derivations, .. }: Prover) -> Self {
        Self { learned, derivations, safety: Safety { verdicts, has_open_contract }, ..Self::default() }
    }

    pub fn theorems_mut(&mut self) -> impl Iterator<Item = &mut Theorem> {
        let statuses = self.claims.claims.iter_mut().map(|it| &mut it.status).chain(&mut self.status);
        let of_claims = statuses.filter_map(|status| match status {
            ClaimStatus::Proved(proof) => Some(&mut proof.theorem),
            _ => None,
        });
        let Verdicts { faults, faults_of_callers, .. } = &mut self.safety.verdicts;
        let of_faults = faults.iter_mut().chain(faults_of_callers).filter_map(|it| match &mut it.status {
            FaultStatus::Impossible(theorem) => Some(theorem),
            _ => None,
        });
        self.learned.iter_mut().chain(of_claims).chain(of_faults)
    }
}

impl Safety {
    pub fn is_open(&self) -> bool {
        self.has_open_contract
            || self.verdicts.faults.iter().any(|fault| matches!(fault.status, FaultStatus::Unknown))
    }
}
