//! Whether a new version of a program claims less than the old one.
//!
//! What has the same form on both sides is passed over. For the rest, `question` joins the two
//! programs into one and asks the prover whether one side's clause follows from the other's.

mod contracts;
mod copying;
mod correspondence;
mod examples;
mod finding;
mod fingerprint;
mod fitting;
mod functions;
mod guards;
mod impact;
mod interface;
mod invariants;
mod items;
mod mixing;
mod names;
mod numbers;
mod outline;
mod plans;
mod propositions;
mod question;
pub mod report;
mod signature;

use std::path::Path;

use rustc_hash::FxHashMap;

pub use finding::{Bump, Change, Class, Finding};

use flang_lang::diagnostic::{Bilingual, Code, Diagnostic, FileId, Localize, Severity, Span, inline_source};
use flang_lang::ir::{Clause, FunctionId, Program, Type};
use flang_prover::SolverPool;
use flang_stdlib::LibraryModule;

use crate::driver::{Module, PoolProver};
use correspondence::{Pair, Side};
use finding::Notes;
use impact::Compared;
use items::Item;
use outline::kind_name;

#[derive(Clone, Copy)]
pub struct Options<'o> {
    /// Compare what changed bodies do, too.
    pub behaviour: bool,
    /// Given the files of the old and the new version of a declaration, whether another review has it.
    pub is_elsewhere: &'o dyn Fn(Option<FileId>, Option<FileId>) -> bool,
}

/// One side. A file that is not there is a program with nothing in it.
#[derive(Clone, Copy)]
struct Version<'v> {
    program: &'v Program,
    module: Option<&'v Module>,
    /// The other side's version of each function that has one.
    counterparts: &'v FxHashMap<FunctionId, FunctionId>,
}

impl Version<'_> {
    fn text_of(&self, clause: &Clause) -> String {
        match self.module.filter(|_| self.program.dialect.conventions().has_named_clauses) {
            Some(module) => inline_source(module.linked.sources.snippet(self.program[clause.condition].span)),
            None => self.program.name(clause.name).to_owned(),
        }
    }

    fn is_embedded(&self, file: FileId) -> bool {
        let Some(sources) = self.module.map(|module| &module.linked.sources) else { return false };
        LibraryModule::with_text(sources.text(file))
            .is_some_and(|it| it.path() == Path::new(sources.path(file)))
    }

    /// Whether the body of `function` is a condition that can stand in place of a call.
    fn is_plain_predicate(&self, function: FunctionId) -> bool {
        let termination = self.module.and_then(|module| module.termination.as_ref());
        self.program[function].returns == Type::Bool
            && self.program[function].scope.type_params.is_empty()
            && termination.is_some_and(|it| !it.is_recursive(function))
    }
}

struct Review<'r, 'c> {
    pair: Pair<'r>,
    old: Version<'r>,
    new: Version<'r>,
    options: Options<'r>,
    pool: &'c mut dyn SolverPool,
    effort: f64,
    /// Why the prover first left some work undone: the time ran out, or the solver failed.
    cut_short: Option<Bilingual>,
}

/// A module that is given must have its declarations. A Burxt one need not type-check for that.
pub fn review<'m>(
    mut old: Option<&'m mut Module>,
    mut new: Option<&'m mut Module>,
    options: Options,
    prover: &mut PoolProver,
) -> Vec<Finding> {
    let texts =
        [&old, &new].map(|it| it.as_ref().map(|module| module.linked.sources.texts().collect::<Vec<_>>()));
    if texts[0] == texts[1] {
        return Vec::new();
    }
    // Types and messages are compared by their text.
    if let Some((old, new)) = old.as_mut().and_then(|it| it.checked.program.as_mut()).zip(new.as_ref()) {
        old.names.reader = new.linked.reader;
    }
    old.iter_mut().chain(&mut new).for_each(|module| module.find_measures(prover.pool));
    let modules @ [old, new] = [old.as_deref(), new.as_deref()];
    let nothing = Program::default();
    let programs = modules.map(|module| module.and_then(Module::declared).unwrap_or(&nothing));
    let pair = Pair::of(programs[0], programs[1]);
    let [old_items, new_items] = [0, 1].map(|at| Item::all(programs[at], modules[at]));
    let versions = items::correspond(&old_items, &new_items, pair);
    let matched = old_items.iter().zip(&versions);
    let functions = matched.filter_map(|(old, new)| old.function.zip(new_items[(*new)?].function));
    let counterparts = [functions.clone().collect(), functions.map(|(old, new)| (new, old)).collect()];
    let version =
        |at: usize| Version { program: programs[at], module: modules[at], counterparts: &counterparts[at] };
    let effort = prover.effort;
    let pool = &mut *prover.pool;
    let mut review =
        Review { pair, old: version(0), new: version(1), options, pool, effort, cut_short: None };

    let mut findings = Vec::new();
    let declarations = review.compare_declarations(&old_items, &new_items, &versions, &mut findings);
    review.compare_invariants(&mut findings);
    review.compare_plans(&mut findings);
    let propositions = review.compare_propositions(&mut findings);
    if old.is_some() && new.is_some() {
        let successors = items::successors(&old_items, &new_items, &versions, pair);
        review.assess_impact(&declarations, &successors, &propositions, &mut findings);
    }
    let name = old.or(new).map_or("", |module| module.linked.module_name.as_str());
    let mut notes = Notes::public(&mut findings, name);
    let is_partly_judged =
        |module: &Module| module.checked.diagnostics.iter().any(|it| it.severity == Severity::Unjudged);
    if !pair.old.dialect.conventions().has_outline && old.is_some_and(is_partly_judged) {
        notes.add(Class::Undecided, Bump::Major, Change::UnjudgedChanged);
    }
    if let Some(reason) = review.cut_short {
        notes.add(Class::Undecided, Bump::Major, Change::CutShort { reason });
    }
    findings
}

impl<'r> Review<'r, '_> {
    fn version(&self, side: Side) -> Version<'r> {
        if side == Side::Old { self.old } else { self.new }
    }

    /// Whether this review answers for a declaration whose versions stand there.
    fn covers(&self, old: Option<Span>, new: Option<Span>) -> bool {
        let [old, new] = [old, new].map(|span| Some(span?.file));
        match (old, new) {
            // The library comes and goes with an import, and its claims are not the author's.
            (Some(file), None) if self.old.is_embedded(file) => false,
            (None, Some(file)) if self.new.is_embedded(file) => false,
            _ => !(self.options.is_elsewhere)(old, new),
        }
    }

    fn note_if_cut_short(&mut self, diagnostics: &[Diagnostic]) {
        if let Some(error) = diagnostics.iter().find(|it| it.code() == Code::CutShort) {
            self.cut_short.get_or_insert_with(|| Bilingual::from_fn(|lang| error.problem.localize(lang)));
        }
    }

    /// `versions` has, for each old item, the position of its new version.
    fn compare_declarations<'i>(
        &mut self,
        old_items: &'i [Item<'i>],
        new_items: &'i [Item<'i>],
        versions: &[Option<usize>],
        findings: &mut Vec<Finding>,
    ) -> Vec<Compared<'i>> {
        let mut compared = Vec::new();
        let new_names: Vec<_> = new_items.iter().filter(|it| it.is_public).map(|it| it.names).collect();
        for (old, new) in old_items.iter().zip(versions) {
            let mut notes = Notes { findings, name: old.name.to_owned(), is_public: old.is_public };
            let kind = kind_name(old.kind);
            match new.map(|at| &new_items[at]) {
                new if !self.covers(Some(old.span), new.map(|new| new.span)) => {}
                Some(new) => {
                    if let Some(name) = old.names.moved_from(new.names, &new_names).filter(|_| old.is_public)
                    {
                        notes.add(Class::Weakened, Bump::Major, Change::MovedName { name: name.to_owned() });
                    }
                    compared.push(Compared { old, new, outcome: self.compare_items(old, new, &mut notes) })
                }
                None if old.has_contracts(self.pair.old) => {
                    notes.add(Class::Weakened, Bump::Major, Change::GoneWithContracts { kind });
                }
                None => notes.add(Class::Removed, Bump::Major, Change::Gone { kind }),
            }
        }
        for (at, new) in new_items.iter().enumerate() {
            if versions.contains(&Some(at)) || !self.covers(None, Some(new.span)) {
                continue;
            }
            let kind = kind_name(new.kind);
            let is_private = new.written.is_some_and(|it| it.is_private);
            let change = if is_private { Change::NewPrivate { kind } } else { Change::New { kind } };
            let mut notes =
                Notes { findings, name: new.name.to_owned(), is_public: new.is_public && !is_private };
            notes.add(Class::Added, Bump::Minor, change);
        }
        compared
    }
}
