//! A loaded program, and what can be learnt of it without a solver.

use std::path::Path;

use flang_frontend::{Checked, Linked, ModuleSource};
use flang_kernel::unknown::UnknownReason;
use flang_kernel::verdict::Verdicts;
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Bilingual, Diagnostic, Lang, Severity, Sources};
use flang_lang::eval::{self, Checks, Compiled, ExampleFailure, Limits, Machine};
use flang_lang::ir::{ClaimId, Example, FunctionId, Program};
use flang_lang::termination::{self, Termination};
use rustc_hash::FxHashSet;

use crate::baseline;
use crate::files::{self, Confined, Sandbox};

/// What diagnostics and replay commands call a program that has no file.
pub const SOURCE_NAME: &str = "<source>";

/// A root file with its imports, checked as far as needs neither the solver nor the evaluator.
pub struct Module {
    pub linked: Linked,
    pub checked: Checked,
    pub termination: Option<Termination>,
    /// `None` until the solver has been asked for measures.
    pub(super) measures: Option<MeasureSearch>,
}

/// How the search for measures went.
pub(super) struct MeasureSearch {
    /// What stopped it, if it did not finish.
    pub cut_short: Option<UnknownReason>,
    /// The functions whose measures rest on answers from the cache.
    pub cached: Vec<FunctionId>,
}

/// A module that type-checked. It may still have been rejected as not total.
#[derive(Clone, Copy)]
pub struct Typed<'m> {
    pub program: &'m Program,
    pub termination: &'m Termination,
    pub sources: &'m Sources,
}

pub struct ExampleRun<'m> {
    pub function: FunctionId,
    pub example: &'m Example,
    pub failure: Option<ExampleFailure>,
}

impl Module {
    pub fn load(path: &Path, text: &str, imports: &dyn ModuleSource) -> Module {
        Module::load_for(None, path, text, imports)
    }

    /// Messages name the library in the language of `reader`, or else in the module's own.
    pub fn load_for(reader: Option<Lang>, path: &Path, text: &str, imports: &dyn ModuleSource) -> Module {
        let mut linked = flang_frontend::link(path, text, imports);
        linked.reader = reader.unwrap_or(linked.lang);
        let mut checked = linked.check();
        if let Some(program) = &mut checked.program {
            program.library_faults = baseline::library_faults(program, &linked.sources);
        }
        let termination = checked.program.as_ref().map(termination::analyse);
        let mut module = Module { linked, checked, termination, measures: None };
        module.mark_total();
        module
    }

    pub fn read(reader: Option<Lang>, source: &dyn ModuleSource, path: &Path) -> Result<Module, CallProblem> {
        Ok(Module::load_for(reader, path, &files::read_from(source, path)?, source))
    }

    /// A program that may import only the library. The disk is not touched.
    pub fn from_text(text: &str) -> Module {
        Module::load(Path::new(SOURCE_NAME), text, &Confined::new(&Sandbox::nowhere(), []))
    }

    /// In a language with no word for `тотальная`, a function is total once it is shown to end.
    pub(super) fn mark_total(&mut self) {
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
        Some(Typed { program, termination, sources: &self.linked.sources })
    }

    /// Those of parsing, linking, types and termination.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut diagnostics = self.checked.diagnostics.clone();
        let of_termination = self.termination.iter().flat_map(Termination::diagnostics).cloned();
        match self.measures.as_ref().and_then(|search| search.cut_short.as_ref()) {
            // The solver might yet have shown that these recursions end.
            Some(reason) => {
                diagnostics.extend(of_termination.map(|it| it.with_severity(Severity::Warning)));
                diagnostics.push(reason.cut_short());
            }
            None => diagnostics.extend(of_termination),
        }
        diagnostics
    }

    /// The same, but a recursion that the solver may yet show to end has only a warning.
    pub fn diagnostics_without_solver(&self) -> Vec<Diagnostic> {
        let note = Bilingual::new(
            "завершение ещё может доказать решатель, а без него вычисление ограничено пределом шагов",
            "the solver may yet show that it ends; without the solver it runs under the step limit",
        );
        let softened = |mut diagnostic: Diagnostic| {
            if self.termination.as_ref().is_some_and(|it| it.is_provisional(&diagnostic)) {
                diagnostic.severity = Severity::Warning;
                diagnostic.notes.push(note.clone());
            }
            diagnostic
        };
        self.diagnostics().into_iter().map(softened).collect()
    }

    /// What is wrong whether or not the claims hold: in the source, at the calls that `verdicts` speak of, and in the
    /// examples, which run with no claim checked.
    pub fn diagnostics_apart_from_claims(&self, verdicts: &Verdicts, limits: Limits) -> Vec<Diagnostic> {
        [self.diagnostics(), verdicts.diagnostics.clone(), self.examples_apart_from_claims(limits)].concat()
    }

    pub fn examples_apart_from_claims(&self, limits: Limits) -> Vec<Diagnostic> {
        let failed = |typed: Typed| typed.failed_examples(limits, typed.claims().collect(), &|_| true);
        self.typed().map(failed).unwrap_or_default()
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
                let failure = eval::run_example(&mut machine, function, example).err();
                runs.push(ExampleRun { function, example, failure });
            }
        }
        runs
    }

    pub(super) fn failed_examples(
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
