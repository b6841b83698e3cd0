//! The stages in order: from a source text to everything that is known about it.

use std::path::Path;

use flang_frontend::{Checked, Linked, ModuleSource};
use flang_kernel::derivation::Derivation;
use flang_kernel::unknown::UnknownReason;
use flang_kernel::verdict::{ProofScope, Verdicts};
use flang_lang::diagnostic::{Diagnostic, Severity, Sources};
use flang_lang::eval::{self, Checks, Compiled, ExampleFailure, Limits, Machine};
use flang_lang::ir::{ClaimId, DeclarationId, Example, FunctionId, Program};
use flang_lang::termination::{self, Termination};
use flang_prover::{CachingSolver, ProgramContext, SolverPool, Watched, Worker};
use flang_solver::Solver;
use rustc_hash::FxHashSet;

use crate::baseline;

/// A root file with its imports, checked as far as needs neither the solver nor the evaluator.
pub struct Module {
    pub linked: Linked,
    pub checked: Checked,
    pub termination: Option<Termination>,
    /// What stopped the search for measures, if it did not finish.
    measures_cut_short: Option<UnknownReason>,
    /// The functions whose measures rest on answers from the cache.
    cached_measures: Vec<FunctionId>,
}

/// A module that type-checked. It may still have been rejected as not total.
#[derive(Clone, Copy)]
pub struct Typed<'m> {
    pub program: &'m Program,
    pub termination: &'m Termination,
    pub sources: &'m Sources,
    linked: &'m Linked,
    cached_measures: &'m [FunctionId],
}

pub struct ExampleRun<'m> {
    pub function: FunctionId,
    pub example: &'m Example,
    pub failure: Option<ExampleFailure>,
}

impl Module {
    pub fn load(path: &Path, text: &str, imports: &dyn ModuleSource) -> Module {
        let linked = flang_frontend::link(path, text, imports);
        let mut checked = linked.check();
        if let Some(program) = &mut checked.program {
            program.library_faults = baseline::library_faults(program, &linked.sources);
        }
        let termination = checked.program.as_ref().map(termination::analyse);
        let mut module =
            Module { linked, checked, termination, measures_cut_short: None, cached_measures: Vec::new() };
        module.mark_total();
        module
    }

    /// In a language with no word for `тотальная`, a function is total once it is shown to end.
    fn mark_total(&mut self) {
        let program =
            self.checked.program.as_mut().filter(|program| program.dialect.conventions().infers_totality);
        if let Some((program, termination)) = program.zip(self.termination.as_ref()) {
            for function in program.function_ids() {
                program.functions[function.index()].total = termination.terminates(function);
            }
        }
    }

    /// The program for its declarations and contracts alone, which a Burxt one has if it parses.
    pub fn declared(&self) -> Option<&Program> {
        self.checked.program.as_ref().or(self.checked.rejected.as_ref())
    }

    pub fn typed(&self) -> Option<Typed<'_>> {
        let (program, termination) = self.checked.program.as_ref().zip(self.termination.as_ref())?;
        Some(Typed {
            program,
            termination,
            sources: &self.linked.sources,
            linked: &self.linked,
            cached_measures: &self.cached_measures,
        })
    }

    /// Asks the solver about the recursions that the source alone does not show to end.
    pub fn find_measures(&mut self, solver: &mut dyn Solver, interrupted: &dyn Fn() -> bool) {
        let Some(typed) = self.typed().filter(|typed| !typed.termination.open_recursions().is_empty()) else {
            return;
        };
        let context = ProgramContext {
            program: typed.program,
            termination: typed.termination,
            compiled: &typed.compile(),
        };
        let mut solver = Watched::new(solver);
        let measured = flang_prover::find_measures(context, &mut solver, interrupted);
        let termination = termination::analyse_with(typed.program, &measured);
        self.measures_cut_short = solver.failure.filter(|_| !termination.open_recursions().is_empty());
        self.termination = Some(termination);
        self.mark_total();
    }

    /// The same, with the answers that `pool` has stored.
    pub fn find_measures_with(&mut self, pool: &mut dyn SolverPool) {
        let (store, Worker { solver, interrupted }) = (pool.store(), pool.worker());
        let open = self.termination.iter().flat_map(Termination::open_recursions);
        let members = open.flat_map(|recursion| recursion.members.clone()).collect();
        let mut solver = CachingSolver::new(solver, store.as_deref());
        self.find_measures(&mut solver, interrupted);
        if solver.has_recalled {
            self.cached_measures = members;
        }
    }

    /// Those of parsing, linking, types and termination.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut diagnostics = self.checked.diagnostics.clone();
        let of_termination = self.termination.iter().flat_map(Termination::diagnostics).cloned();
        match &self.measures_cut_short {
            // The solver might yet have shown that these recursions end.
            Some(reason) => {
                diagnostics.extend(of_termination.map(|it| it.with_severity(Severity::Warning)));
                diagnostics.push(reason.cut_short());
            }
            None => diagnostics.extend(of_termination),
        }
        diagnostics
    }
}

impl<'m> Typed<'m> {
    /// Imported ones too.
    pub fn claims(self) -> impl Iterator<Item = ClaimId> + 'm {
        self.program.declarations().flat_map(|declaration| self.program.claims_of(declaration))
    }

    pub fn compile(self) -> Compiled<'m> {
        Compiled::new(self.program, self.termination)
    }

    pub fn prove(self, scope: &ProofScope, effort: f64, pool: &mut dyn SolverPool) -> Verdicts {
        self.prove_and_derive(scope, effort, pool).0
    }

    /// Also says how, for what did not come from the cache.
    pub fn prove_and_derive(
        self,
        scope: &ProofScope,
        effort: f64,
        pool: &mut dyn SolverPool,
    ) -> (Verdicts, Vec<Derivation>) {
        let context = ProgramContext {
            program: self.program,
            termination: self.termination,
            compiled: &self.compile(),
        };
        let (mut verdicts, knowledge) = flang_prover::verify(context, scope, effort, pool);
        verdicts.add_cached(self.program, self.cached_measures.iter().copied().map(DeclarationId::Function));
        if *scope != ProofScope::CallSites {
            let store = pool.store();
            let Worker { solver, interrupted } = pool.worker();
            let solver = &mut CachingSolver::new(solver, store.as_deref());
            crate::features::repair::add_repairs(self.linked, context, &mut verdicts, solver, interrupted);
        }
        (verdicts, knowledge.into_derivations())
    }

    /// Runs the examples of the `wanted` functions, imported ones too, with all contracts checked but those in `skip`.
    pub fn run_examples(
        self,
        limits: Limits,
        skip: FxHashSet<ClaimId>,
        wanted: &dyn Fn(FunctionId) -> bool,
    ) -> Vec<ExampleRun<'m>> {
        let compiled = self.compile();
        let mut machine = Machine::new(&compiled, limits, Checks::Contracts { skip });
        let mut runs = Vec::new();
        for function in self.program.function_ids().filter(|function| wanted(*function)) {
            for example in &self.program[function].examples {
                runs.push(ExampleRun {
                    function,
                    example,
                    failure: eval::run_example(&mut machine, function, example).err(),
                });
            }
        }
        runs
    }

    pub fn example_diagnostics(
        self,
        limits: Limits,
        skip: FxHashSet<ClaimId>,
        wanted: &dyn Fn(FunctionId) -> bool,
    ) -> Vec<Diagnostic> {
        let diagnostic =
            |run: ExampleRun| Some(run.failure?.diagnostic(self.program, run.function, run.example));
        self.run_examples(limits, skip, wanted).into_iter().filter_map(diagnostic).collect()
    }
}
