//! Asking for proofs of the claims that are known to be violated.

use flang_kernel::verdict::{ClaimStatus, Verdict};
use flang_lang::diagnostic::problem::Discrepancy;
use flang_lang::eval::Compiled;
use flang_lang::ir::DeclarationId;
use flang_prover::{ProgramContext, Worker, proves_blindly};
use flang_solver::Solver;

use super::{Mismatch, Target};

impl Target {
    /// The violated claims of `declaration` that the prover proves when it does not test them first.
    pub fn false_proofs(
        &self,
        declaration: DeclarationId,
        effort: f64,
        solver: &mut dyn Solver,
    ) -> Vec<Mismatch> {
        let Target { program, termination, .. } = self;
        let context = ProgramContext { program, termination, compiled: &Compiled::new(program, termination) };
        let false_proof = |Verdict { claim, status, .. }: &Verdict| {
            let ClaimStatus::Violated(violation) = status else { return None };
            let input = violation.counterexamples.first()?.input.clone();
            let worker = Worker { solver, interrupted: &|| false };
            let mismatch =
                Mismatch { claim: Some(*claim), input, discrepancy: Discrepancy::ProvedButViolated };
            proves_blindly(context, &self.proofs, *claim, effort, worker).then_some(mismatch)
        };
        let own = self.verdicts.claims.iter().filter(|it| it.claim.declaration() == declaration);
        own.filter_map(false_proof).collect()
    }
}
