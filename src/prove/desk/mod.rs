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
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use queries::{Remembering, Watched};
pub use store::{BUILD, Key, Store};

use super::Subject;
use super::crew::Bench;
use super::derivation::Derivation;
use super::job::{Errand, Finding, Job};
use crate::core::{ClaimId, Owner, Program};
use crate::eval::Compiled;
use crate::termination::Termination;
use crate::verdict::{Obstacle, Standing};
use entry::Entry;
use selection::{Catalogue, Selection};

pub struct Desk<'p> {
    catalogue: Catalogue<'p>,
    pub effort: f64,
    store: Option<Arc<dyn Store>>,
    log: Mutex<JobLog>,
}

/// How the jobs of a run went, in no fixed order.
#[derive(Default)]
pub struct JobLog {
    /// Of all that was proved and did not come from the cache.
    pub derivations: Vec<Derivation>,
    /// The focus of each job that took something from the cache.
    pub cached: Vec<Owner>,
    /// The jobs that the clock or a failing solver stopped, each with its claim if it had only one.
    pub cut_short: Vec<(Option<ClaimId>, Obstacle)>,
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
            log: Mutex::default(),
        }
    }

    pub fn run(&self, job: &Job, bench: Bench) -> Finding {
        let case = self.open(job);
        self.look_up(job, &case).unwrap_or_else(|| {
            // An edit leaves many queries of the first pass as they were. The search asks too many to keep.
            let answers = self.store.as_deref().filter(|_| matches!(job.errand, Errand::Survey(_)));
            let remembering = &mut Remembering::new(bench.solver, answers);
            let (mut solver, interrupted) = (Watched::new(remembering), bench.interrupted);
            let bench = Bench { solver: &mut solver, interrupted };
            let finding = case.with_subject(|subject| case.job.perform(subject, self.effort, bench));
            let failure = solver.failure.or_else(|| interrupted().then_some(Obstacle::Interrupted));
            if let Some(store) = self.store.as_ref().filter(|_| failure.is_none())
                && let Some(entry) = case.with_program(|program| Entry::of(&finding, program))
            {
                store::keep(&**store, &case.key, &entry);
            }
            let excerpt = case.excerpt.get().map(|(program, _)| program);
            let mut finding = case.selection.restore(finding, excerpt).unwrap_or_default();
            // The search passes over a failed query, and may then blame the budget of a later one.
            for verdict in finding.claims.claims.iter_mut().filter(|it| finding.stuck.contains(&it.claim)) {
                failure.iter().for_each(|reason| verdict.standing = Standing::Open(reason.clone()));
            }
            let mut log = self.log();
            log.derivations.append(&mut finding.derivations);
            log.cached.extend(job.focus.iter().filter(|_| remembering.has_recalled));
            log.cut_short.extend(failure.map(|reason| (job.claim(), reason)));
            finding
        })
    }

    pub fn log(&self) -> MutexGuard<'_, JobLog> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The stored result, if there is one.
    pub fn recall(&self, job: &Job) -> Option<Finding> {
        self.store.as_ref().and_then(|_| self.look_up(job, &self.open(job)))
    }

    fn open(&self, job: &Job) -> Case<'_> {
        let (selection, job) = self.catalogue.select(job);
        let key = Key::of(|state| ("job", &selection, &job, self.effort.to_bits()).hash(state));
        Case { selection, job, key, excerpt: OnceCell::new() }
    }

    fn look_up(&self, job: &Job, case: &Case) -> Option<Finding> {
        let entry: Entry = store::recall(self.store.as_deref()?, &case.key)?;
        let finding = match entry.has_inputs() {
            true => case.with_subject(|subject| entry.revive(&case.job, Some(subject))),
            false => entry.revive(&case.job, None),
        };
        let finding = case.selection.restore(finding?, case.excerpt.get().map(|(program, _)| program))?;
        self.log().cached.extend(&job.focus);
        Some(finding)
    }
}
