//! The stages that follow loading, in order.

use flang_kernel::verdict::{ProofScope, Verdicts};
use flang_lang::diagnostic::Diagnostic;
use flang_lang::eval::Limits;

use super::module::Module;
use crate::baseline::{self, Finding, Known, Listing, Subject};

/// The stages that need a solver.
pub trait Prover {
    /// Finds the measures of `module`, and then verdicts and repairs. It finds nothing in one that did not type-check.
    fn prove(&mut self, module: &mut Module, scope: &ProofScope) -> Verdicts;
}

/// Proves nothing, so every contract is checked as the program runs.
#[cfg(any(feature = "wasm", feature = "testbed"))]
pub struct NoSolver;

#[cfg(any(feature = "wasm", feature = "testbed"))]
impl Prover for NoSolver {
    fn prove(&mut self, _: &mut Module, _: &ProofScope) -> Verdicts {
        Verdicts::default()
    }
}

pub struct Request<'r> {
    pub scope: ProofScope,
    /// For the examples.
    pub limits: Limits,
    pub baseline: Option<&'r Listing>,
}

impl Request<'_> {
    /// All that the root file answers for, with no baseline.
    pub fn whole_file(limits: Limits) -> Self {
        Request { scope: ProofScope::File(Vec::new()), limits, baseline: None }
    }
}

/// What all the stages found in one module.
pub struct Examination<'m> {
    pub module: &'m Module,
    pub verdicts: Verdicts,
    /// The claims that are not proved, and the faults and endless recursions that are not ruled out.
    pub unsettled: Vec<Finding>,
    pub baseline: Option<&'m Listing>,
    pub known: Known,
    pub failed_examples: Vec<Diagnostic>,
}

pub fn examine<'m>(module: &'m mut Module, prover: &mut dyn Prover, request: Request<'m>) -> Examination<'m> {
    let verdicts = prover.prove(module, &request.scope);
    Examination::after_proving(module, verdicts, request.limits, request.baseline)
}

impl<'m> Examination<'m> {
    /// The second half of [`examine`], for a caller that has to see the verdicts first.
    pub fn after_proving(
        module: &'m Module,
        verdicts: Verdicts,
        limits: Limits,
        baseline: Option<&'m Listing>,
    ) -> Self {
        let typed = module.typed();
        let unsettled = typed.map(|typed| baseline::findings(typed.program, &verdicts)).unwrap_or_default();
        let known = typed.and(baseline).map(|listing| listing.accept(&unsettled)).unwrap_or_default();
        // An example that breaks a known claim is that same finding.
        let unchecked =
            verdicts.claims.iter().filter(|it| it.is_proved() || known.contains(Subject::Claim(it.claim)));
        let skip = unchecked.map(|verdict| verdict.claim).collect();
        let is_wanted = |function| !verdicts.passed_over.contains(&function);
        let failed_examples =
            typed.map(|typed| typed.failed_examples(limits, skip, &is_wanted)).unwrap_or_default();
        Examination { module, verdicts, unsettled, baseline, known, failed_examples }
    }

    /// For a run that goes ahead on violated claims, so that an example which breaks one has not failed for that.
    pub fn excuse_broken_claims(&mut self, limits: Limits) {
        if let Some(typed) = self.module.typed().filter(|_| !self.failed_examples.is_empty()) {
            let is_wanted = |function| !self.verdicts.passed_over.contains(&function);
            self.failed_examples = typed.failed_examples(limits, typed.claims().collect(), &is_wanted);
        }
    }
}
