//! Asking for proofs of the claims that are known to be violated.

use flang_solver::Solver;

use super::{Mismatch, Target};
use crate::core::Owner;
use crate::diagnostic::problem::Discrepancy;
use crate::eval::Compiled;
use crate::prove::{Bench, Subject, proves_blindly};
use crate::verdict::{Standing, Verdict};

impl Target {
    /// The violated claims of `owner` that the prover proves when it does not test them first.
    pub fn false_proofs(&self, owner: Owner, effort: f64, solver: &mut dyn Solver) -> Vec<Mismatch> {
        let compiled = Compiled::new(&self.program, &self.termination);
        let subject = Subject { program: &self.program, termination: &self.termination, compiled: &compiled };
        let false_proof = |Verdict { claim, standing, .. }: &Verdict| {
            let Standing::Violated(violation) = standing else { return None };
            let input = violation.counterexamples.first()?.input.clone();
            proves_blindly(subject, &self.knowledge, *claim, effort, Bench { solver, interrupted: &|| false })
                .then_some(Mismatch {
                    claim: Some(*claim),
                    input,
                    discrepancy: Discrepancy::ProvedButViolated,
                })
        };
        self.verdicts.claims.iter().filter(|it| it.claim.owner() == owner).filter_map(false_proof).collect()
    }
}
