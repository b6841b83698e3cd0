//! Whether a new version of a program promises less than the old one.
//!
//! What has the same form on both sides is passed over. For the rest, `question` joins the two
//! programs into one and asks the prover whether one side's clause follows from the other's.

mod contracts;
mod correspondence;
mod finding;
mod fingerprint;
mod fitting;
mod functions;
mod impact;
mod items;
mod outline;
mod question;
mod signature;
mod statements;

use rustc_hash::FxHashMap;

pub use finding::{Bump, Class, Finding};

use crate::core::{FunctionId, Program};
use crate::diagnostic::{FileId, Severity, Span, inline_source};
use crate::examine::Module;
use crate::prove::Crew;
use correspondence::{Pair, Side};
use finding::{Change, Notes};
use items::Item;

#[derive(Clone, Copy)]
pub struct Options {
    /// Compare what changed bodies do, too.
    pub behaviour: bool,
    /// Leave out the declarations of imported files, which get a review of their own.
    pub root_only: bool,
    pub effort: f64,
}

/// One side. A file that is not there is a program with nothing in it.
#[derive(Clone, Copy)]
struct Version<'v> {
    program: &'v Program,
    module: Option<&'v Module>,
}

impl Version<'_> {
    fn text(&self, span: Span) -> String {
        inline_source(self.module.map_or("", |module| module.linked.sources.snippet(span)))
    }
}

struct Review<'r, 'c> {
    pair: Pair<'r>,
    old: Version<'r>,
    new: Version<'r>,
    /// Each old function that has a new version, with it.
    functions: Vec<(FunctionId, FunctionId)>,
    options: Options,
    crew: &'c mut dyn Crew,
}

/// A module that is given must have its declarations. A Burxt one need not type-check for that.
pub fn review(
    old: Option<&Module>,
    new: Option<&Module>,
    options: Options,
    crew: &mut dyn Crew,
) -> Vec<Finding> {
    let (nothing, modules) = (Program::default(), [old, new]);
    let [old, new] = modules.map(|module| {
        let program = module.and_then(Module::declared).unwrap_or(&nothing);
        Version { program, module }
    });
    let texts = [old, new]
        .map(|version| version.module.map(|module| module.linked.sources.texts().collect::<Vec<_>>()));
    let (pair, mut findings) = (Pair { old: old.program, new: new.program }, Vec::new());
    let mut review = Review { pair, old, new, functions: Vec::new(), options, crew };

    let outcomes = review.compare_declarations(&mut findings);
    let statements = review.compare_statements(&mut findings);
    if texts[0] != texts[1] {
        if modules.iter().all(Option::is_some) {
            review.assess_impact(&outcomes, &statements, &mut findings);
        }
        let is_partly_judged =
            |module: &Module| module.checked.diagnostics.iter().any(|it| it.severity == Severity::Unjudged);
        if !old.program.is_burxt()
            && let Some(module) = modules[0].filter(|it| is_partly_judged(it))
        {
            let mut notes =
                Notes { findings: &mut findings, name: module.linked.module_name.clone(), is_public: true };
            notes.add(Class::Undecided, Bump::Major, Change::UnjudgedChanged);
        }
    }
    findings
}

impl<'r> Review<'r, '_> {
    fn version(&self, side: Side) -> Version<'r> {
        if side == Side::Old { self.old } else { self.new }
    }

    fn covers(&self, span: Span) -> bool {
        !self.options.root_only || span.file == FileId::ROOT
    }

    fn compare_declarations(
        &mut self,
        findings: &mut Vec<Finding>,
    ) -> FxHashMap<FunctionId, contracts::Outcome> {
        let (old_items, new_items) = (Item::all(self.old), Item::all(self.new));
        let versions = items::correspond(&old_items, &new_items, self.pair);
        let pairs = || old_items.iter().zip(&versions).map(|(old, new)| (old, new.map(|at| &new_items[at])));
        self.functions = pairs().filter_map(|(old, new)| old.function.zip(new?.function)).collect();

        let mut outcomes = FxHashMap::default();
        for (old, new) in pairs() {
            let mut notes = Notes { findings, name: old.name.to_owned(), is_public: old.is_public };
            match new {
                _ if !self.covers(old.span) => {}
                Some(new) => {
                    outcomes.extend(new.function.zip(Some(self.compare_items(old, new, &mut notes))))
                }
                None if old.has_promises(self.pair.old) => {
                    notes.add(
                        Class::Weakened,
                        Bump::Major,
                        Change::GoneWithContracts { kind: old.kind_name() },
                    );
                }
                None => notes.add(Class::Removed, Bump::Major, Change::Gone { kind: old.kind_name() }),
            }
        }
        for (_, new) in new_items
            .iter()
            .enumerate()
            .filter(|(at, new)| !versions.contains(&Some(*at)) && self.covers(new.span))
        {
            let (kind, is_private) = (new.kind_name(), new.written.is_some_and(|it| it.is_private));
            let mut notes =
                Notes { findings, name: new.name.to_owned(), is_public: new.is_public && !is_private };
            notes.add(
                Class::Added,
                Bump::Minor,
                if is_private { Change::NewPrivate { kind } } else { Change::New { kind } },
            );
        }
        outcomes
    }
}
