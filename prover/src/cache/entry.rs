//! A job's result as it is stored. Of a violation or a fault only the input is kept, and the evaluator says
//! afresh what happens on it. Of a theorem only the assertion is kept.

use flang_kernel::encode::{Encoder, Property};
use flang_kernel::unknown::UnknownReason;
use flang_kernel::verdict::{ClaimStatus, Fault, FaultStatus, Induction, Proof, Verdict, Verdicts};
use flang_kernel::{Assertion, Theorem, rules};
use flang_lang::diagnostic::Bilingual;
use flang_lang::ir::{ClaimId, ExprId, Frozen, FunctionId, Program};
use serde::{Deserialize, Serialize};

use super::slice::JobSlice;
use crate::counterexample::{Refuter, replay};
use crate::job::{Job, JobResult, Safety};

#[derive(Serialize, Deserialize)]
pub struct Entry {
    learned: Vec<Property>,
    claims: Vec<StoredVerdict>,
    stuck: Vec<ClaimId>,
    faults: Vec<StoredFault>,
    faults_of_callers: Vec<StoredFault>,
    has_open_contract: bool,
    status: Option<StoredStatus>,
}

#[derive(Serialize, Deserialize)]
struct StoredVerdict {
    claim: ClaimId,
    status: StoredStatus,
    grid: usize,
    generated: usize,
}

#[derive(Serialize, Deserialize)]
enum StoredStatus {
    Proved {
        is_bounded: bool,
        by_solver: bool,
        induction: Option<Induction>,
        lemmas: Vec<ClaimId>,
        discovered: Vec<Bilingual>,
    },
    Conditional {
        assumed: Vec<ClaimId>,
        needs_evaluation: bool,
    },
    Violated {
        inputs: Vec<Frozen>,
        examples: Vec<(String, Frozen)>,
    },
    Open(UnknownReason),
}

#[derive(Serialize, Deserialize)]
struct StoredFault {
    function: FunctionId,
    site: ExprId,
    is_impossible: bool,
    input: Option<Frozen>,
}

/// `assertion` is in the ids of the slice, and the theorem in those of the whole program.
fn theorem(slice: &JobSlice, assertion: Assertion) -> Option<Theorem> {
    Some(rules::assume_cached(slice.whole(), slice.assertion(assertion)?))
}

impl Entry {
    /// `None` for a result that rejects the program, which is always worked out afresh.
    pub fn of(result: &JobResult, program: &Program) -> Option<Entry> {
        let JobResult { learned, claims, stuck, safety, status, derivations: _ } = result;
        let verdict = |&Verdict { claim, ref status, grid, generated }| {
            let status = StoredStatus::of(status, program);
            StoredVerdict { claim, status, grid, generated }
        };
        (claims.diagnostics.is_empty() && safety.verdicts.diagnostics.is_empty()).then(|| Entry {
            learned: learned.iter().filter_map(|theorem| theorem.assertion().property()).collect(),
            claims: claims.claims.iter().map(verdict).collect(),
            stuck: stuck.clone(),
            faults: safety.verdicts.faults.iter().map(StoredFault::of).collect(),
            faults_of_callers: safety.verdicts.faults_of_callers.iter().map(StoredFault::of).collect(),
            has_open_contract: safety.has_open_contract,
            status: status.as_ref().map(|status| StoredStatus::of(status, program)),
        })
    }

    /// `None` if an input does not do what it is kept for.
    pub fn load(self, job: &Job, slice: &JobSlice) -> Option<JobResult> {
        let verdict = |StoredVerdict { claim, status, grid, generated }| {
            job.focus.contains(&claim.declaration()).then_some(())?;
            Some(Verdict { claim, status: status.load(claim, slice)?, grid, generated })
        };
        let faults = |all: Vec<StoredFault>| all.into_iter().map(|it| it.load(slice)).collect::<Option<_>>();
        let claims = self.claims.into_iter().map(verdict).collect::<Option<_>>()?;
        let verdicts = Verdicts {
            faults: faults(self.faults)?,
            faults_of_callers: faults(self.faults_of_callers)?,
            ..Verdicts::default()
        };
        let status = match self.status {
            Some(status) => Some(status.load(job.claim()?, slice)?),
            None => None,
        };
        let learned = self.learned.into_iter().map(|property| theorem(slice, Assertion::Property(property)));
        Some(JobResult {
            learned: learned.collect::<Option<_>>()?,
            claims: Verdicts { claims, ..Verdicts::default() },
            stuck: self.stuck,
            safety: Safety { verdicts, has_open_contract: self.has_open_contract },
            status,
            derivations: Vec::new(),
        })
    }
}

impl StoredStatus {
    fn of(status: &ClaimStatus, program: &Program) -> Self {
        match status.clone() {
            ClaimStatus::Proved(Proof { theorem, by_solver, induction, lemmas, discovered }) => {
                let is_bounded = matches!(theorem.assertion(), Assertion::Property(Property::Bounded(_)));
                Self::Proved { is_bounded, by_solver, induction, lemmas, discovered }
            }
            ClaimStatus::Conditional { assumed, needs_evaluation } => {
                Self::Conditional { assumed, needs_evaluation }
            }
            ClaimStatus::Violated(violation) => Self::Violated {
                inputs: violation.counterexamples.into_iter().map(|it| it.values).collect(),
                examples: (violation.examples.into_iter())
                    .map(|(name, it)| (program.name(name).to_owned(), it.values))
                    .collect(),
            },
            ClaimStatus::Open(reason) => Self::Open(reason),
        }
    }

    fn load(self, claim: ClaimId, slice: &JobSlice) -> Option<ClaimStatus> {
        Some(match self {
            Self::Proved { is_bounded, by_solver, induction, lemmas, discovered } => {
                let property = if is_bounded { Property::Bounded(claim) } else { Property::Claim(claim) };
                let theorem = theorem(slice, Assertion::Property(property))?;
                ClaimStatus::Proved(Proof { theorem, by_solver, induction, lemmas, discovered })
            }
            Self::Conditional { assumed, needs_evaluation } => {
                ClaimStatus::Conditional { assumed, needs_evaluation }
            }
            Self::Violated { inputs, examples } => ClaimStatus::Violated(
                slice.with_context(|context| replay(context, claim, &inputs, &examples))?,
            ),
            Self::Open(reason) => ClaimStatus::Open(reason),
        })
    }
}

impl StoredFault {
    fn of(&Fault { function, site, ref status }: &Fault) -> Self {
        let input =
            if let FaultStatus::Reachable { values, .. } = status { Some(values.clone()) } else { None };
        Self { function, site, is_impossible: matches!(status, FaultStatus::Impossible(_)), input }
    }

    fn load(self, slice: &JobSlice) -> Option<Fault> {
        let Self { function, site, is_impossible, input } = self;
        let status = match input {
            Some(input) => slice.with_context(|context| {
                let arity = context.program.functions.get(function.index())?.scope.arity;
                let input = input.thaw(context.program).filter(|input| input.len() == arity)?;
                let encoder = Encoder::new(context.program, context.termination);
                Refuter::new(context, &encoder).reachable(function, site, &input)
            })?,
            None if !is_impossible => FaultStatus::Unknown,
            None => FaultStatus::Impossible(theorem(slice, Assertion::NoFault(function, site))?),
        };
        Some(Fault { function, site, status })
    }
}
