//! The calls of the prover: measures, then verdicts and the classes of violations, then repairs.

use flang_kernel::verdict::{ClaimStatus, ProofScope, Verdicts};
use flang_lang::eval::Compiled;
use flang_lang::ir::{DeclarationId, Program};
use flang_lang::termination::{self, Termination};
use flang_prover::derivation::Derivation;
use flang_prover::profile::{self, Method, Subject};
use flang_prover::{CachingSolver, ProgramContext, Proofs, SolverPool, WatchedSolver, Worker};

use super::examination::Prover;
use super::module::{MeasureSearch, Module};
use super::repair::{add_explanations, add_repairs};

/// Proves with the solvers and the cache of a pool.
pub struct PoolProver<'p> {
    pub pool: &'p mut dyn SolverPool,
    pub effort: f64,
}

impl Prover for PoolProver<'_> {
    fn prove(&mut self, module: &mut Module, scope: &ProofScope) -> Verdicts {
        self.prove_and_derive(module, scope).0
    }
}

impl PoolProver<'_> {
    /// Also says how, for what did not come from the cache.
    pub fn prove_and_derive(
        &mut self,
        module: &mut Module,
        scope: &ProofScope,
    ) -> (Verdicts, Vec<Derivation>) {
        let (mut verdicts, proofs) = self.prove_without_repairs(module, scope);
        let is_violated = verdicts.claims.iter().any(|it| matches!(it.status, ClaimStatus::Violated(_)));
        if let Some(typed) = module.typed().filter(|_| is_violated && *scope != ProofScope::CallSites) {
            with_context(typed.program, typed.termination, |context| {
                add_repairs(&module.linked, context, (&mut verdicts, &proofs), self.effort, self.pool)
            });
        }
        // A call that is about to be made waits for no advice.
        let is_read = !matches!(scope, ProofScope::CallSites)
            && !matches!(scope, ProofScope::File(it) if !it.is_empty());
        let is_open = verdicts.claims.iter().any(|it| matches!(it.status, ClaimStatus::Open(_)));
        if let Some(typed) = module.typed().filter(|_| is_open && is_read) {
            with_context(typed.program, typed.termination, |context| {
                add_explanations(&module.linked, context, (&mut verdicts, &proofs), self.effort, self.pool)
            });
        }
        (verdicts, proofs.derivations)
    }

    pub fn prove_without_repairs(&mut self, module: &mut Module, scope: &ProofScope) -> (Verdicts, Proofs) {
        module.find_measures(self.pool);
        let Some(typed) = module.typed() else { return Default::default() };
        let (mut verdicts, proofs) = verify(typed.program, typed.termination, scope, self.effort, self.pool);
        if *scope != ProofScope::CallSites {
            with_context(typed.program, typed.termination, |context| {
                flang_prover::classify_violations(context, &mut verdicts, self.effort, self.pool)
            });
        }
        let cached = module.measures.iter().flat_map(|search| &search.cached);
        verdicts.add_cached(typed.program, cached.copied().map(DeclarationId::Function));
        (verdicts, proofs)
    }
}

impl Module {
    /// Asks the solver about the recursions that the source alone does not show to end.
    ///
    /// It asks only once. A second search would see just the cycles that are still open, and forget the others.
    pub fn find_measures(&mut self, pool: &mut dyn SolverPool) {
        if self.measures.is_some() {
            return;
        }
        let Some(typed) = self.typed().filter(|typed| !typed.termination.open_recursions().is_empty()) else {
            return;
        };
        let _phase = profile::phase(Method::TERMINATION, Subject::File);
        let store = pool.store();
        let Worker { solver, interrupted } = pool.worker();
        let mut caching = CachingSolver::new(solver, store.as_deref());
        let mut watched = WatchedSolver::new(&mut caching);
        let termination =
            with_measures(typed.program, typed.termination, Worker { solver: &mut watched, interrupted });
        let cut_short = watched.failure.filter(|_| !termination.open_recursions().is_empty());
        let cached = typed.termination.open_recursions().iter().filter(|_| caching.has_recalled);
        let cached = cached.flat_map(|recursion| recursion.members.clone()).collect();
        self.measures = Some(MeasureSearch { cut_short, cached });
        self.termination = Some(termination);
        self.mark_total();
    }
}

/// What the source and the solver together show of a program that was built by hand.
pub fn analyse_termination(program: &Program, worker: Worker) -> Termination {
    let termination = termination::analyse(program);
    let is_settled = termination.open_recursions().is_empty();
    if is_settled { termination } else { with_measures(program, &termination, worker) }
}

fn with_measures(program: &Program, termination: &Termination, worker: Worker) -> Termination {
    with_context(program, termination, |context| {
        flang_prover::find_measures(context, worker.solver, worker.interrupted)
    })
}

/// The verdicts on a program whose termination has been analysed already.
pub fn verify(
    program: &Program,
    termination: &Termination,
    scope: &ProofScope,
    effort: f64,
    pool: &mut dyn SolverPool,
) -> (Verdicts, Proofs) {
    with_context(program, termination, |context| flang_prover::verify(context, scope, effort, pool))
}

/// Compiles `program`, and lends it in the form that the prover takes.
pub fn with_context<T>(
    program: &Program,
    termination: &Termination,
    work: impl FnOnce(ProgramContext) -> T,
) -> T {
    work(ProgramContext { program, termination, compiled: &Compiled::new(program, termination) })
}

#[cfg(feature = "z3")]
#[cfg(test)]
mod tests {
    use flang_solver::InProcess;

    use super::*;

    const COUNT: &str = "\
total function «Climb» accepts n: big integer returns big integer
  if n is at least 9 then n else «Climb» of (n plus 1)

function «Spin» accepts n: big integer returns big integer
  «Spin» of n
";

    #[test]
    fn proving_again_keeps_the_measures_while_another_cycle_stays_open() {
        let mut module = Module::from_text(COUNT);
        let ends = |module: &Module| {
            let typed = module.typed().unwrap();
            ["Climb", "Spin"]
                .map(|name| typed.termination.terminates(typed.program.function_named(name).unwrap()))
        };
        assert_eq!(ends(&module), [false, false]);
        let pool = &mut Worker { solver: &mut InProcess::default(), interrupted: &|| false };
        let mut prover = PoolProver { pool, effort: flang_prover::USUAL_EFFORT };
        for _ in 0..2 {
            prover.prove(&mut module, &ProofScope::File(Vec::new()));
            assert_eq!(ends(&module), [true, false]);
        }
    }
}
