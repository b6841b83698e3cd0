//! Where jobs are done: each on an excerpt of the program, or from the cache. **Trusted** to key a
//! result on all that it depends on.
//!
//! A job sees nothing but its excerpt, with or without a cache, and its key is a digest of the two. So
//! a stored result is the one that the job would give again.

mod entry;
mod queries;
mod selection;
mod store;

use std::cell::OnceCell;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

pub use queries::Remembering;
pub use store::{BUILD, Key, Store};

use super::Subject;
use super::crew::Bench;
use super::derivation::Derivation;
use super::job::{Errand, Finding, Job};
use crate::core::Program;
use crate::eval::Compiled;
use crate::termination::Termination;
use entry::Entry;
use queries::Watched;
use selection::{Catalogue, Selection};

pub struct Desk<'p> {
    catalogue: Catalogue<'p>,
    pub effort: f64,
    store: Option<Arc<dyn Store>>,
    derivations: Mutex<Vec<Derivation>>,
}

/// A job in the terms of its excerpt.
struct Case<'c> {
    selection: Selection<'c>,
    job: Job,
    key: Key,
    /// Made only if something is to be run.
    excerpt: OnceCell<(Program, Termination)>,
}

impl Case<'_> {
    fn with_program<T>(&self, work: impl FnOnce(&Program) -> T) -> T {
        work(&self.excerpt.get_or_init(|| self.selection.excerpt()).0)
    }

    fn with_subject<T>(&self, work: impl FnOnce(Subject) -> T) -> T {
        let (program, termination) = self.excerpt.get_or_init(|| self.selection.excerpt());
        work(Subject { program, termination, compiled: &Compiled::new(program, termination) })
    }
}

impl<'p> Desk<'p> {
    pub fn new(subject: Subject<'p>, effort: f64, store: Option<Arc<dyn Store>>) -> Self {
        Self {
            catalogue: Catalogue::new(subject.program, subject.termination),
            effort,
            store,
            derivations: Mutex::default(),
        }
    }

    pub fn run(&self, job: &Job, bench: Bench) -> Finding {
        let case = self.open(job);
        self.look_up(&case).unwrap_or_else(|| {
            // An edit leaves many queries of the first pass as they were. The search asks too many to keep.
            let answers = self.store.as_deref().filter(|_| matches!(job.errand, Errand::Survey(_)));
            let remembering = &mut Remembering::new(bench.solver, answers);
            let (mut solver, interrupted) = (Watched::new(remembering), bench.interrupted);
            let bench = Bench { solver: &mut solver, interrupted };
            let finding = case.with_subject(|subject| case.job.perform(subject, self.effort, bench));
            if let Some(store) = self.store.as_ref().filter(|_| solver.has_answered_all && !interrupted())
                && let Some(entry) = case.with_program(|program| Entry::of(&finding, program))
            {
                store::keep(&**store, &case.key, &entry);
            }
            let excerpt = case.excerpt.get().map(|(program, _)| program);
            let mut finding = case.selection.restore(finding, excerpt).unwrap_or_default();
            self.derivations.lock().unwrap_or_else(PoisonError::into_inner).append(&mut finding.derivations);
            finding
        })
    }

    /// Of all that was proved here and did not come from the cache, in no fixed order.
    pub fn into_derivations(self) -> Vec<Derivation> {
        self.derivations.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// The stored result, if there is one.
    pub fn recall(&self, job: &Job) -> Option<Finding> {
        self.store.as_ref().and_then(|_| self.look_up(&self.open(job)))
    }

    fn open(&self, job: &Job) -> Case<'_> {
        let (selection, job) = self.catalogue.select(job);
        let key = Key::of(|state| ("job", &selection, &job, self.effort.to_bits()).hash(state));
        Case { selection, job, key, excerpt: OnceCell::new() }
    }

    fn look_up(&self, case: &Case) -> Option<Finding> {
        let entry: Entry = store::recall(self.store.as_deref()?, &case.key)?;
        let finding = match entry.has_inputs() {
            true => case.with_subject(|subject| entry.revive(&case.job, Some(subject))),
            false => entry.revive(&case.job, None),
        };
        case.selection.restore(finding?, case.excerpt.get().map(|(program, _)| program))
    }
}
