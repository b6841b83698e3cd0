//! A finding as it is stored. Of a violation or a fault only the input is kept, and the evaluator says
//! afresh what happens on it.

use serde::{Deserialize, Serialize};

use crate::core::{ClaimId, ExprId, Frozen, FunctionId, Owner, Program};
use crate::prove::Subject;
use crate::prove::encode::{Encoder, Property};
use crate::prove::job::{Finding, Job, Sites};
use crate::prove::refute::{Refuter, replay};
use crate::verdict::{Fault, FaultStatus, Obstacle, Proof, Standing, Verdict, Verdicts};

#[derive(Serialize, Deserialize)]
pub struct Entry {
    learned: Vec<Property>,
    claims: Vec<KeptVerdict>,
    stuck: Vec<ClaimId>,
    faults: Vec<KeptFault>,
    faults_of_callers: Vec<KeptFault>,
    has_open_contract: bool,
    standing: Option<Kept>,
}

#[derive(Serialize, Deserialize)]
struct KeptVerdict {
    claim: ClaimId,
    standing: Kept,
    grid: usize,
    generated: usize,
}

#[derive(Serialize, Deserialize)]
enum Kept {
    Proved(Proof),
    Conditional { assumed: Vec<ClaimId>, needs_evaluation: bool },
    Violated { inputs: Vec<Frozen>, examples: Vec<(String, Frozen)> },
    Open(Obstacle),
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
            standing,
            derivations: _,
        } = finding;
        let verdict = |&Verdict { claim, ref standing, grid, generated }| KeptVerdict {
            claim,
            standing: Kept::of(standing, program),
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
            standing: standing.as_ref().map(|standing| Kept::of(standing, program)),
        })
    }

    pub fn has_inputs(&self) -> bool {
        let mut standings = self.claims.iter().map(|verdict| &verdict.standing).chain(&self.standing);
        standings.any(|standing| matches!(standing, Kept::Violated { .. }))
            || self.faults.iter().chain(&self.faults_of_callers).any(|fault| fault.input.is_some())
    }

    /// `None` if an input does not do what it is kept for. `subject` is needed if it has any.
    pub fn revive(self, job: &Job, subject: Option<Subject>) -> Option<Finding> {
        let verdict = |KeptVerdict { claim, standing, grid, generated }| {
            job.focus.contains(&claim.owner()).then_some(())?;
            Some(Verdict { claim, standing: standing.revive(claim, subject)?, grid, generated })
        };
        let faults =
            |faults: Vec<KeptFault>| faults.into_iter().map(|it| it.revive(subject)).collect::<Option<_>>();
        let claims = self.claims.into_iter().map(verdict).collect::<Option<_>>()?;
        let sites = Verdicts {
            faults: faults(self.faults)?,
            faults_of_callers: faults(self.faults_of_callers)?,
            ..Verdicts::default()
        };
        let standing = match self.standing {
            Some(standing) => Some(standing.revive(job.claim()?, subject)?),
            None => None,
        };
        Some(Finding {
            learned: self.learned,
            claims: Verdicts { claims, ..Verdicts::default() },
            stuck: self.stuck,
            sites: Sites { verdicts: sites, has_open_contract: self.has_open_contract },
            standing,
            derivations: Vec::new(),
        })
    }
}

impl Kept {
    fn of(standing: &Standing, program: &Program) -> Kept {
        match standing.clone() {
            Standing::Proved(proof) => Kept::Proved(proof),
            Standing::Conditional { assumed, needs_evaluation } => {
                Kept::Conditional { assumed, needs_evaluation }
            }
            Standing::Violated(violation) => Kept::Violated {
                inputs: violation.counterexamples.into_iter().map(|it| it.values).collect(),
                examples: (violation.examples.into_iter())
                    .map(|(name, it)| (program.name(name).to_owned(), it.values))
                    .collect(),
            },
            Standing::Open(obstacle) => Kept::Open(obstacle),
        }
    }

    fn revive(self, claim: ClaimId, subject: Option<Subject>) -> Option<Standing> {
        Some(match self {
            Kept::Proved(proof) => Standing::Proved(proof),
            Kept::Conditional { assumed, needs_evaluation } => {
                Standing::Conditional { assumed, needs_evaluation }
            }
            Kept::Violated { inputs, examples } => {
                Standing::Violated(replay(subject?, claim, &inputs, &examples)?)
            }
            Kept::Open(obstacle) => Standing::Open(obstacle),
        })
    }
}

impl KeptFault {
    fn of(&Fault { function, site, ref status }: &Fault) -> KeptFault {
        let input =
            if let FaultStatus::Reachable { values, .. } = status { Some(values.clone()) } else { None };
        KeptFault { function, site, is_impossible: matches!(status, FaultStatus::Impossible), input }
    }

    fn revive(self, subject: Option<Subject>) -> Option<Fault> {
        let KeptFault { function, site, is_impossible, input } = self;
        let status = match input {
            Some(input) => {
                let (subject, program) = (subject?, subject?.program);
                let arity = program.functions.get(function.index())?.scope.arity;
                let input = input.thaw(program).filter(|input| input.len() == arity)?;
                let encoder = Encoder::new(program, subject.termination);
                Refuter::new(subject, &encoder).reachable(Owner::Function(function), site, &input)?
            }
            None if is_impossible => FaultStatus::Impossible,
            None => FaultStatus::Unknown,
        };
        Some(Fault { function, site, status })
    }
}
