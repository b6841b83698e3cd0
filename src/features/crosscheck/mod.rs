//! Fuzzing one function or proposition: its proofs and its encoding are held against the evaluator, and
//! its unproved claims are searched for a counterexample.

pub mod corpus;
mod generator;
pub mod news;
pub mod report;
mod run;
mod source_input;
#[cfg(test)]
#[cfg(feature = "z3")]
mod tests;
#[cfg(feature = "testbed")]
mod untested;

use std::sync::Mutex;

use flang_frontend::Linked;
use flang_kernel::verdict::{Input, ProofScope, Verdicts};
use flang_lang::diagnostic::problem::Discrepancy;
use flang_lang::diagnostic::{Bilingual, Sources};
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, Program};
use flang_lang::termination::Termination;
use flang_prover::{Proofs, Worker};
use flang_solver::Solver;

use crate::driver::{Module, PoolProver};

/// A module with its verdicts, which threads can fuzz side by side.
pub struct Target {
    pub program: Program,
    pub sources: Sources,
    pub module_name: String,
    /// The functions and propositions of the root module that are to be fuzzed, in source order.
    pub declarations: Vec<DeclarationId>,
    pub verdicts: Verdicts,
    termination: Termination,
    proofs: Proofs,
    /// For reading inputs that are given as source text.
    linked: Mutex<Linked>,
}

#[derive(Clone, Copy)]
pub struct Options<'o> {
    pub seed: u64,
    /// How many admissible inputs to run, besides the saved ones and the examples.
    pub cases: usize,
    pub out_of_time: &'o dyn Fn() -> bool,
    /// Is shown the report so far, whenever that has gained a failure or a mismatch.
    pub on_failure: &'o dyn Fn(&DeclarationReport),
}

pub struct DeclarationReport {
    pub declaration: DeclarationId,
    /// How many inputs the solver was compared with the evaluator on.
    pub compared: usize,
    pub claims: Vec<ClaimReport>,
    pub mismatches: Vec<Mismatch>,
    /// The positions of the saved inputs that no longer fit the parameters.
    pub stale: Vec<usize>,
}

pub struct ClaimReport {
    pub claim: ClaimId,
    pub is_proved: bool,
    /// The distinct admissible inputs on which the claim was evaluated.
    pub inputs: usize,
    /// The branches that none of those entered.
    pub unreached: Vec<ExprId>,
    pub failure: Option<Failure>,
}

pub struct Failure {
    pub input: Input,
    /// The input and the result as an example's values. A proposition has no examples.
    pub example: Option<(Input, Bilingual)>,
}

pub struct Mismatch {
    pub claim: Option<ClaimId>,
    pub input: Input,
    pub discrepancy: Discrepancy,
}

impl Target {
    /// Proves what the `wanted` declarations need. `None` if the module does not type-check.
    pub fn new(
        mut module: Module,
        wanted: &dyn Fn(&str, &str) -> bool,
        effort: f64,
        solver: &mut dyn Solver,
        interrupted: &dyn Fn() -> bool,
    ) -> Option<Target> {
        let program = module.typed()?.program;
        let module_name = module.linked.module_name.clone();
        let mut declarations: Vec<_> = program.declarations().filter(|it| program.is_own(*it)).collect();
        let own = declarations.len();
        declarations.retain(|declaration| wanted(&module_name, program.name_of(*declaration)));
        declarations.sort_by_key(|declaration| program.span_of(*declaration));

        let claims = || declarations.iter().flat_map(|declaration| program.claims_of(*declaration)).collect();
        let is_whole = declarations.len() == own;
        let scope = if is_whole { ProofScope::File(Vec::new()) } else { ProofScope::Claims(claims()) };
        let mut prover = PoolProver { pool: &mut Worker { solver, interrupted }, effort };
        let (verdicts, proofs) = prover.prove_without_repairs(&mut module, &scope);
        let (program, termination) = module.checked.program.zip(module.termination)?;
        Some(Target {
            program,
            sources: module.linked.sources.clone(),
            module_name,
            declarations,
            verdicts,
            termination,
            proofs,
            linked: Mutex::new(module.linked),
        })
    }
}
