//! Where jobs are done: each on a slice of the program, or from the cache. **Trusted** to key a
//! result on all that it depends on.
//!
//! A job sees nothing but its slice, with or without a cache, and its key is a digest of the two. So
//! a stored result is the one that the job would give again.

mod entry;
mod queries;
mod selection;
mod store;

use std::cell::OnceCell;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use queries::{CachingSolver, Watched};
pub use store::{Key, Store};

use flang_kernel::derivation::Derivation;
use flang_kernel::unknown::UnknownReason;
use flang_kernel::verdict::ClaimStatus;
use flang_lang::eval::Compiled;
use flang_lang::ir::{ClaimId, DeclarationId, Program};
use flang_lang::termination::Termination;

use crate::ProgramContext;
use crate::job::{Finding, Job, JobKind};
use crate::pool::Worker;
use entry::Entry;
use selection::{Catalogue, Selection};

pub struct JobCache<'p> {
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
    pub cached: Vec<DeclarationId>,
    /// The jobs that the clock or a failing solver stopped, each with its claim if it had only one.
    pub cut_short: Vec<(Option<ClaimId>, UnknownReason)>,
}

/// A job in the terms of its slice.
struct Case<'c> {
    selection: Selection<'c>,
    job: Job,
    key: Key,
    /// Made only if something is to be run.
    slice: OnceCell<(Program, Termination)>,
}

impl Case<'_> {
    fn with_program<T>(&self, work: impl FnOnce(&Program) -> T) -> T {
        work(&self.slice.get_or_init(|| self.selection.slice()).0)
    }

    fn with_context<T>(&self, work: impl FnOnce(ProgramContext) -> T) -> T {
        let (program, termination) = self.slice.get_or_init(|| self.selection.slice());
        work(ProgramContext { program, termination, compiled: &Compiled::new(program, termination) })
    }
}

impl<'p> JobCache<'p> {
    pub fn new(context: ProgramContext<'p>, effort: f64, store: Option<Arc<dyn Store>>) -> Self {
        Self {
            catalogue: Catalogue::new(context.program, context.termination),
            effort,
            store,
            log: Mutex::default(),
        }
    }

    pub fn run(&self, job: &Job, worker: Worker) -> Finding {
        let case = self.open(job);
        self.look_up(job, &case).unwrap_or_else(|| {
            // An edit leaves many queries of the first pass as they were. The search asks too many to keep.
            let answers = self.store.as_deref().filter(|_| matches!(job.kind, JobKind::Survey(_)));
            let remembering = &mut CachingSolver::new(worker.solver, answers);
            let (mut solver, interrupted) = (Watched::new(remembering), worker.interrupted);
            let worker = Worker { solver: &mut solver, interrupted };
            let finding = case.with_context(|context| case.job.perform(context, self.effort, worker));
            let failure = solver.failure.or_else(|| interrupted().then_some(UnknownReason::Interrupted));
            if let Some(store) = self.store.as_ref().filter(|_| failure.is_none())
                && let Some(entry) = case.with_program(|program| Entry::of(&finding, program))
            {
                store::keep(&**store, &case.key, &entry);
            }
            let slice = case.slice.get().map(|(program, _)| program);
            let mut finding = case.selection.restore(finding, slice).unwrap_or_default();
            // The search passes over a failed query, and may then blame the budget of a later one.
            for verdict in finding.claims.claims.iter_mut().filter(|it| finding.stuck.contains(&it.claim)) {
                failure.iter().for_each(|reason| verdict.status = ClaimStatus::Open(reason.clone()));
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
        Case { selection, job, key, slice: OnceCell::new() }
    }

    fn look_up(&self, job: &Job, case: &Case) -> Option<Finding> {
        let entry: Entry = store::recall(self.store.as_deref()?, &case.key)?;
        let finding = match entry.has_inputs() {
            true => case.with_context(|context| entry.revive(&case.job, Some(context))),
            false => entry.revive(&case.job, None),
        };
        let finding = case.selection.restore(finding?, case.slice.get().map(|(program, _)| program))?;
        self.log().cached.extend(&job.focus);
        Some(finding)
    }
}
