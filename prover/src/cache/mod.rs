//! Where jobs are done: each on a slice of the program, or from the cache.
//!
//! A job sees nothing but its slice, with or without a cache, and its key is a digest of the two. So a
//! stored result is the one that the job would give again. The kernel's assumption about the cache rests on that.

mod entry;
mod queries;
mod slice;

use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use queries::{CachingSolver, WatchedSolver};

use flang_kernel::Theory;
use flang_kernel::unknown::UnknownReason;
use flang_kernel::verdict::ClaimStatus;
use flang_lang::ir::{ClaimId, DeclarationId};

use crate::ProgramContext;
use crate::derivation::Derivation;
use crate::job::{Job, JobKind, JobResult};
use crate::lemma_store::LemmaStore;
use crate::pool::Worker;
use crate::profile::{self, Guard, Subject};
use crate::store::{self, Key, MemoryStore, Store};
use crate::tactics::ProofContext;
use entry::Entry;
use slice::{Digests, JobSlice};

pub struct JobCache<'p> {
    digests: Digests<'p>,
    pub effort: f64,
    store: Option<Arc<dyn Store>>,
    /// To the queries of the deep search.
    answers: MemoryStore,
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

impl<'p> JobCache<'p> {
    pub fn new(
        context: ProgramContext<'p>,
        theory: Theory<'p>,
        effort: f64,
        store: Option<Arc<dyn Store>>,
    ) -> Self {
        Self {
            digests: Digests::new(context, theory),
            effort,
            store,
            answers: MemoryStore::default(),
            log: Mutex::default(),
        }
    }

    /// `lemmas` has a theorem for each property that `job` knows.
    pub fn run(&self, job: &Job, lemmas: &LemmaStore, Worker { solver, interrupted }: Worker) -> JobResult {
        let _span = span_of(job);
        let (slice, sliced, key) = self.slice(job);
        if let Some(result) = self.load(job, &slice, &sliced, &key) {
            return result;
        }
        let subtheory = slice.subtheory();
        let mut imported = LemmaStore::default();
        imported.extend(job.known.iter().filter_map(|property| subtheory.import(lemmas.get(*property)?)));

        // An edit leaves many queries of the first pass as they were. The deep search asks too many to keep,
        // but each of its rounds asks again much of what the one before did.
        let is_first_pass = matches!(job.kind, JobKind::FirstPass(_));
        let answers = if is_first_pass { self.store.as_deref() } else { Some(&self.answers as &dyn Store) };
        let caching = &mut CachingSolver::new(solver, answers);
        let mut solver = WatchedSolver::new(caching);
        let mut result = slice.with_context(|context| {
            let _ids = profile::in_slice(slice.functions.items(), slice.propositions.items());
            let proof = ProofContext {
                context,
                theory: subtheory.theory(),
                focus: sliced.focus[0],
                lemmas: &imported,
                effort: self.effort,
            };
            sliced.perform(proof, Worker { solver: &mut solver, interrupted })
        });
        let failure = solver.failure.or_else(|| interrupted().then_some(UnknownReason::Interrupted));
        if let Some(store) = self.store.as_ref().filter(|_| failure.is_none())
            && let Some(entry) = Entry::of(&result, &subtheory.slice().program)
        {
            store::put(&**store, &key, &entry);
        }
        for theorem in result.theorems_mut() {
            *theorem = subtheory.export(theorem).expect("a job proves only things about its slice");
        }
        let mut result = slice.restore(result).expect("a job speaks only of its slice");
        // The search passes over a failed query, and may then blame the budget of a later one.
        for verdict in result.claims.claims.iter_mut().filter(|it| result.stuck.contains(&it.claim)) {
            failure.iter().for_each(|reason| verdict.status = ClaimStatus::Open(reason.clone()));
        }
        note_settled(job, &result);
        let mut log = self.log();
        log.derivations.append(&mut result.derivations);
        log.cached.extend(job.focus.iter().filter(|_| caching.has_recalled));
        log.cut_short.extend(failure.map(|reason| (job.claim(), reason)));
        result
    }

    pub fn log(&self) -> MutexGuard<'_, JobLog> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The stored result, if there is one.
    pub fn get(&self, job: &Job) -> Option<JobResult> {
        let _span = span_of(job);
        let (slice, sliced, key) = self.store.is_some().then(|| self.slice(job))?;
        self.load(job, &slice, &sliced, &key)
    }

    /// What `job` needs, the job in the ids of that, and the key of the two.
    fn slice(&self, job: &Job) -> (JobSlice<'_>, Job, Key) {
        let (slice, sliced) = self.digests.slice(job);
        let key = Key::of(|state| ("job", &slice, &sliced, self.effort.to_bits()).hash(state));
        (slice, sliced, key)
    }

    fn load(&self, job: &Job, slice: &JobSlice, sliced: &Job, key: &Key) -> Option<JobResult> {
        let store = self.store.as_deref()?;
        let entry: Entry = store::get(store, key)?;
        let result = slice.restore(entry.load(sliced, slice)?)?;
        if store.outlives_run() {
            self.log().cached.extend(&job.focus);
            profile::note_cached();
        }
        note_settled(job, &result);
        Some(result)
    }
}

fn span_of(job: &Job) -> Guard {
    profile::span(job.method(), job.claim().map_or(Subject::Declarations(job.focus.clone()), Subject::Claim))
}

fn note_settled(job: &Job, result: &JobResult) {
    let statuses = result.claims.claims.iter().map(|it| (it.claim, &it.status));
    let statuses = statuses.chain(job.claim().zip(result.status.as_ref()));
    let settled = statuses.filter(|(_, it)| matches!(it, ClaimStatus::Proved(_) | ClaimStatus::Violated(_)));
    profile::note_settled(settled.map(|(claim, _)| claim));
}
