//! A finding as it is stored. Of a violation or a fault only the input is kept, and the evaluator says
//! afresh what happens on it.

use flang_kernel::encode::{Encoder, Property};
use flang_kernel::unknown::UnknownReason;
use flang_kernel::verdict::{ClaimStatus, Fault, FaultStatus, Proof, Verdict, Verdicts};
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, Frozen, FunctionId, Program};
use serde::{Deserialize, Serialize};

use crate::ProgramContext;
use crate::counterexample::{Refuter, replay};
use crate::job::{Finding, Job, Sites};

#[derive(Serialize, Deserialize)]
pub struct Entry {
    learned: Vec<Property>,
    claims: Vec<KeptVerdict>,
    stuck: Vec<ClaimId>,
    faults: Vec<KeptFault>,
    faults_of_callers: Vec<KeptFault>,
    has_open_contract: bool,
    status: Option<Kept>,
}

#[derive(Serialize, Deserialize)]
struct KeptVerdict {
    claim: ClaimId,
    status: Kept,
    grid: usize,
    generated: usize,
}

#[derive(Serialize, Deserialize)]
enum Kept {
    Proved(Proof),
    Conditional { assumed: Vec<ClaimId>, needs_evaluation: bool },
    Violated { inputs: Vec<Frozen>, examples: Vec<(String, Frozen)> },
    Open(UnknownReason),
}

#[derive(Serialize, Deserialize)]
struct KeptFault {
    function: FunctionId,
    site: ExprId,
    is_impossible: bool,
    input: Option<Frozen>,
}

impl Entry {
    /// `None` for a finding that rejects the program, which is always worked out afresh.
    pub fn of(finding: &Finding, program: &Program) -> Option<Entry> {
        let Finding {
            learned,
            claims,
            stuck,
            sites: Sites { verdicts: sites, has_open_contract },
            status,
            derivations: _,
        } = finding;
        let verdict = |&Verdict { claim, ref status, grid, generated }| KeptVerdict {
            claim,
            status: Kept::of(status, program),
            grid,
            generated,
        };
        (claims.diagnostics.is_empty() && sites.diagnostics.is_empty()).then(|| Entry {
            learned: learned.clone(),
            claims: claims.claims.iter().map(verdict).collect(),
            stuck: stuck.clone(),
            faults: sites.faults.iter().map(KeptFault::of).collect(),
            faults_of_callers: sites.faults_of_callers.iter().map(KeptFault::of).collect(),
            has_open_contract: *has_open_contract,
            status: status.as_ref().map(|status| Kept::of(status, program)),
        })
    }

    pub fn has_inputs(&self) -> bool {
        let mut statuses = self.claims.iter().map(|verdict| &verdict.status).chain(&self.status);
        statuses.any(|status| matches!(status, Kept::Violated { .. }))
            || self.faults.iter().chain(&self.faults_of_callers).any(|fault| fault.input.is_some())
    }

    /// `None` if an input does not do what it is kept for. `context` is needed if it has any.
    pub fn revive(self, job: &Job, context: Option<ProgramContext>) -> Option<Finding> {
        let verdict = |KeptVerdict { claim, status, grid, generated }| {
            job.focus.contains(&claim.declaration()).then_some(())?;
            Some(Verdict { claim, status: status.revive(claim, context)?, grid, generated })
        };
        let faults =
            |faults: Vec<KeptFault>| faults.into_iter().map(|it| it.revive(context)).collect::<Option<_>>();
        let claims = self.claims.into_iter().map(verdict).collect::<Option<_>>()?;
        let sites = Verdicts {
            faults: faults(self.faults)?,
            faults_of_callers: faults(self.faults_of_callers)?,
            ..Verdicts::default()
        };
        let status = match self.status {
            Some(status) => Some(status.revive(job.claim()?, context)?),
            None => None,
        };
        Some(Finding {
            learned: self.learned,
            claims: Verdicts { claims, ..Verdicts::default() },
            stuck: self.stuck,
            sites: Sites { verdicts: sites, has_open_contract: self.has_open_contract },
            status,
            derivations: Vec::new(),
        })
    }
}

impl Kept {
    fn of(status: &ClaimStatus, program: &Program) -> Kept {
        match status.clone() {
            ClaimStatus::Proved(proof) => Kept::Proved(proof),
            ClaimStatus::Conditional { assumed, needs_evaluation } => {
                Kept::Conditional { assumed, needs_evaluation }
            }
            ClaimStatus::Violated(violation) => Kept::Violated {
                inputs: violation.counterexamples.into_iter().map(|it| it.values).collect(),
                examples: (violation.examples.into_iter())
                    .map(|(name, it)| (program.name(name).to_owned(), it.values))
                    .collect(),
            },
            ClaimStatus::Open(reason) => Kept::Open(reason),
        }
    }

    fn revive(self, claim: ClaimId, context: Option<ProgramContext>) -> Option<ClaimStatus> {
        Some(match self {
            Kept::Proved(proof) => ClaimStatus::Proved(proof),
            Kept::Conditional { assumed, needs_evaluation } => {
                ClaimStatus::Conditional { assumed, needs_evaluation }
            }
            Kept::Violated { inputs, examples } => {
                ClaimStatus::Violated(replay(context?, claim, &inputs, &examples)?)
            }
            Kept::Open(reason) => ClaimStatus::Open(reason),
        })
    }
}

impl KeptFault {
    fn of(&Fault { function, site, ref status }: &Fault) -> KeptFault {
        let input =
            if let FaultStatus::Reachable { values, .. } = status { Some(values.clone()) } else { None };
        KeptFault { function, site, is_impossible: matches!(status, FaultStatus::Impossible), input }
    }

    fn revive(self, context: Option<ProgramContext>) -> Option<Fault> {
        let KeptFault { function, site, is_impossible, input } = self;
        let status = match input {
            Some(input) => {
                let (context, program) = (context?, context?.program);
                let arity = program.functions.get(function.index())?.scope.arity;
                let input = input.thaw(program).filter(|input| input.len() == arity)?;
                let encoder = Encoder::new(program, context.termination);
                Refuter::new(context, &encoder).reachable(DeclarationId::Function(function), site, &input)?
            }
            None if is_impossible => FaultStatus::Impossible,
            None => FaultStatus::Unknown,
        };
        Some(Fault { function, site, status })
    }
}
