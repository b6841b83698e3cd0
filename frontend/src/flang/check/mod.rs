//! Trees to the ir: names and types.
//!
//! One cause gives one diagnostic: whatever failed gets the type [`Ty::Error`], which fits anywhere.

mod bilingual;
mod body;
mod comparison;
mod data;
mod function;
mod host;
mod implied;
mod inputs;
mod invariant;
mod monad;
mod namespace;
mod plan;
mod proof_hint;
mod range;
mod subtype;
#[cfg(test)]
mod tests;
mod ty;
mod unify;
mod unjudged;
mod wildcard;

pub use bilingual::Mention;
pub use inputs::check_with_inputs;

use std::rc::Rc;

use flang_lang::diagnostic::{Bilingual, Code, Diagnostic, Problem, Span, closest};
use flang_lang::ir::{self, ConstructorId, Names, Program, Variance};
use rustc_hash::FxHashMap;

use self::data::{Alias, Implicit};
use self::namespace::Namespace;
use self::ty::Ty;
use self::unjudged::Judged;
use crate::flang::link::Modules;
use crate::flang::syntax::tree;
use crate::language::{Checked, Linked};

/// Looking for a near name takes time in proportion to the program, so only early errors get one.
const MAX_SUGGESTIONS: usize = 100;

/// A little below what usual programs have.
const SOURCE_BYTES_PER_EXPRESSION: usize = 16;

pub fn check(linked: &Linked) -> Checked {
    let checker = Checker::run(linked);
    let Judged { functions, types, .. } = &checker.judged;
    let (function_count, type_count) = (functions.len(), types.len());
    let total_count = functions.iter().filter(|function| function.total).count();
    let (program, diagnostics) = checker.finish();
    let of_syntax = [Code::Lex, Code::Parse, Code::SugarLoop, Code::SugarClass, Code::SugarInterface];
    let parsed = !linked.diagnostics.iter().any(|diagnostic| of_syntax.contains(&diagnostic.code()));
    Checked { program, rejected: None, diagnostics, function_count, total_count, type_count, parsed }
}

/// As far as names can be resolved, even if the program has errors.
pub fn mentions(linked: &Linked) -> Vec<Mention> {
    Checker::run(linked).mentions
}

/// A function's declared types, in which [`Ty::Param`] stands for its type parameters.
struct Signature {
    params: Vec<Ty>,
    returns: Ty,
}

/// The tables that all declarations share. Those beside `program` are indexed by its ids.
struct Checker<'a> {
    linked: &'a Linked,
    modules: &'a Modules,
    judged: Judged<'a>,
    namespace: Namespace<'a>,
    program: Program,
    aliases: Vec<Alias<'a>>,
    /// How many type parameters each data type has.
    arities: Vec<usize>,
    variances: Rc<[Vec<Variance>]>,
    field_types: Vec<Vec<Ty>>,
    field_positions: FxHashMap<(ConstructorId, &'a str), usize>,
    implicit: Implicit,
    /// `None` for one that is declared wrongly.
    monads: FxHashMap<ir::DataId, Option<Rc<monad::Monad>>>,
    plans: plan::Plans<'a>,
    comparisons: wildcard::Comparisons<'a>,
    signatures: Vec<Rc<Signature>>,
    binder_types: Vec<Rc<[Ty]>>,
    /// Outside the library.
    mentions: Vec<Mention>,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Checker<'a> {
    fn run(linked: &'a Linked) -> Self {
        let mut diagnostics = linked.diagnostics.clone();
        let modules = linked.modules();
        let judged = Judged::select(modules, &mut diagnostics);
        let mut checker = Self {
            linked,
            modules,
            namespace: Namespace::new(linked, &judged),
            judged,
            program: Program {
                dialect: linked.language,
                names: Names::new(linked.reader),
                ..Program::default()
            },
            aliases: Vec::new(),
            arities: Vec::new(),
            variances: Rc::default(),
            field_types: Vec::new(),
            field_positions: FxHashMap::default(),
            implicit: Implicit::default(),
            monads: FxHashMap::default(),
            plans: plan::Plans::default(),
            comparisons: wildcard::Comparisons::default(),
            signatures: Vec::new(),
            binder_types: Vec::new(),
            mentions: Vec::new(),
            diagnostics,
        };
        // Growing by doubling would touch twice the memory, and fresh pages are the dearest part of a check.
        let source_bytes: usize = linked.sources.texts().map(str::len).sum();
        _ = checker.program.exprs.try_reserve(source_bytes / SOURCE_BYTES_PER_EXPRESSION);
        checker.declare_types();
        checker.program.infer_variances(&checker.arities);
        checker.variances = checker.program.data.iter().map(|data| data.variances.clone()).collect();
        checker.declare_functions();
        checker.check_plans();
        checker.check_monads();
        checker.check_functions();
        checker.check_invariants();
        checker.check_propositions();
        checker.check_theorems();
        let is_from_library = |id: &_| modules.library.contains(&checker.program.span_of(*id).file);
        checker.program.library = checker.program.declarations().filter(is_from_library).collect();
        checker.program.shadowed = checker.namespace.functions.shadowed().collect();
        checker.program.out_of_scope = checker.namespace.out_of_scope(&checker.judged);
        checker.drop_hidden_english_names();
        checker.program.names.json = checker.json_language();
        checker.program.names.source = linked.lang;
        if !checker.has_errors() {
            checker.compare_literals();
            checker.add_plan_callers();
            implied::add_contracts(&mut checker.program);
        }
        checker
    }

    fn finish(mut self) -> (Option<Program>, Vec<Diagnostic>) {
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        // Sugar repeats a clause in several functions, and with it the clause's mistakes.
        self.diagnostics.dedup();
        ((!self.has_errors()).then_some(self.program), self.diagnostics)
    }

    fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    fn report(&mut self, problem: impl Into<Problem>, span: Span) {
        self.diagnostics.push(Diagnostic::error(problem, span));
    }

    /// An error about the unknown `name`, with the nearest of `known` as its suggestion.
    fn unknown<'k>(
        &self,
        problem: impl Into<Problem>,
        name: &tree::Name,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Diagnostic {
        let suggestion = (self.diagnostics.len() < MAX_SUGGESTIONS).then(|| closest(&name.text, known));
        Diagnostic::error(problem, name.span).with_suggestion(suggestion.flatten()).with_typo_in(&name.text)
    }

    fn print(&self, resolved: &Ty, type_params: &[tree::Name]) -> Bilingual {
        Bilingual::from_fn(|lang| resolved.print(lang, &self.program, type_params))
    }

    fn intern(&mut self, text: &str) -> ir::Name {
        self.program.names.get_or_intern(text)
    }
}
