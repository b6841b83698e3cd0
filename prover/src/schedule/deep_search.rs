//! The deep search on the claims that the first pass left open.
//!
//! It goes in rounds. A claim sees only what earlier rounds proved, and is tried again only when that
//! has grown, so nothing is used in its own proof and no verdict depends on the order of the work.

use std::sync::atomic::{AtomicBool, Ordering};

use flang_kernel::encode::Property;
use flang_kernel::unknown::UnknownReason;
use flang_kernel::verdict::{ClaimStatus, Verdict};
use flang_lang::ir::ClaimId;
use rustc_hash::FxHashMap;

use super::Run;
use super::first_pass::{FirstPass, Group};
use crate::counterexample::Depth;
use crate::induction::collections::CONTRACT_SEARCH;
use crate::induction::invariants;
use crate::induction::lemmas::SHORT_SEARCH;
use crate::job::{Job, JobKind};
use crate::lemma_store::LemmaStore;
use crate::pool::{SEARCH, SolverPool, Worker, share_out};

struct Pending {
    verdict: Verdict,
    /// The lemmas that were open to it when it was last tried.
    lemmas: Option<Vec<Property>>,
    /// The same when invariants were last sought for it.
    for_invariants: Option<Vec<Property>>,
}

/// A claim, the lemmas with which an induction was tried on it if one was, and what came of the work.
type Outcome = (ClaimId, Option<Vec<Property>>, Option<ClaimStatus>);

struct DeepSearch<'p> {
    run: &'p Run<'p>,
    proved: LemmaStore,
    pending: Vec<Pending>,
    settled: FxHashMap<ClaimId, ClaimStatus>,
}

/// The status of each claim that `first` left stuck, and all that is proved in the end.
pub fn search(
    run: &Run,
    first: &FirstPass,
    long_allowance: f64,
    pool: &mut dyn SolverPool,
) -> (FxHashMap<ClaimId, ClaimStatus>, LemmaStore) {
    let stuck = (first.groups.iter()).flat_map(|Group { result, .. }| {
        result.claims.claims.iter().filter(|it| result.stuck.contains(&it.claim))
    });
    let pending = stuck
        .map(|verdict| Pending { verdict: verdict.clone(), lemmas: None, for_invariants: None })
        .collect();
    let mut search = DeepSearch { run, proved: first.lemmas.clone(), pending, settled: FxHashMap::default() };
    if run.cache.effort > 0.0 {
        search.falsify_quickly(pool);
        while search.invariant_round(pool) {}
        search.collection_round(pool);
        while search.invariant_round(pool) || search.short_round(SHORT_SEARCH, pool) {}
        search.long_round(long_allowance, pool);
        while search.short_round(3.0 * SHORT_SEARCH, pool) {}
    }
    while run.cache.effort == 0.0 && search.citation_round(pool) {}
    search.find_conditions(pool);
    (search.settled, search.proved)
}

impl DeepSearch<'_> {
    fn lemmas(&self, claim: ClaimId) -> Vec<Property> {
        self.proved.properties(&self.run.call_graph.sources(&[claim.declaration()]))
    }

    fn status(&self, job: &Job, worker: Worker) -> Option<ClaimStatus> {
        self.run.perform(job, &self.proved, worker).status
    }

    fn falsify_quickly(&mut self, pool: &mut dyn SolverPool) {
        let results = share_out(pool, SEARCH, &self.pending, |Pending { verdict, .. }, worker| {
            (verdict.claim, None, self.status(&falsify(verdict.claim, Depth::Quick), worker))
        });
        self.record(results);
    }

    /// The claims of a declaration share one search, which waits for those of its callees. Says whether any was due.
    fn invariant_round(&mut self, pool: &mut dyn SolverPool) -> bool {
        // What its siblings come to is known to the search that proves them.
        let of_others = |claim: ClaimId| {
            let mut lemmas = self.lemmas(claim);
            lemmas.retain(|it| it.declaration() != claim.declaration());
            lemmas
        };
        let mut due: Vec<(Vec<ClaimId>, Vec<Property>)> = Vec::new();
        for Pending { verdict: Verdict { claim, .. }, for_invariants, .. } in &self.pending {
            match due.iter_mut().find(|(group, _)| group[0].declaration() == claim.declaration()) {
                Some((group, _)) => group.push(*claim),
                None => due.extend(
                    Some((vec![*claim], of_others(*claim)))
                        .filter(|(_, it)| for_invariants.as_ref() != Some(it)),
                ),
            }
        }
        let reached: Vec<_> =
            due.iter().map(|(group, _)| self.run.call_graph.reach(&[group[0].declaration()])).collect();
        let waits =
            |own: &Vec<_>| reached.iter().any(|other| own.contains(&other[0]) && !other.contains(&own[0]));
        let mut waits = reached.iter().map(waits);
        due.retain(|_| waits.next() == Some(false));

        let allowance = invariants::allowance(self.run.cache.effort);
        let results = share_out(pool, SEARCH, &due, |(claims, _), worker| {
            let kind = JobKind::Invariants(claims.iter().map(|it| it.position()).collect(), allowance);
            let job = Job::new(&[claims[0].declaration()], kind, self.lemmas(claims[0]));
            self.run.perform(&job, &self.proved, worker).claims.claims
        });
        for pending in &mut self.pending {
            if let Some((_, lemmas)) = due.iter().find(|(group, _)| group.contains(&pending.verdict.claim)) {
                pending.for_invariants = Some(lemmas.clone());
            }
        }
        self.record(results.into_iter().flatten().map(|it| (it.claim, None, Some(it.status))).collect());
        !due.is_empty()
    }

    /// Contracts rest on no other claim, so once is enough. A brief induction comes first, since the lemmas that it
    /// finds are easier to read.
    fn collection_round(&mut self, pool: &mut dyn SolverPool) {
        let allowance = (CONTRACT_SEARCH * self.run.cache.effort) as u64;
        let results = share_out(pool, SEARCH, &self.pending, |pending, mut worker| {
            let claim = pending.verdict.claim;
            let brief = self.induct(claim, &self.lemmas(claim), SHORT_SEARCH / 4.0);
            let job =
                Job::new(&[claim.declaration()], JobKind::Contracts(claim.position(), allowance), Vec::new());
            (claim, None, self.status(&brief, worker.worker()).or_else(|| self.status(&job, worker)))
        });
        self.record(results);
    }

    /// Says whether it proved anything.
    fn short_round(&mut self, allowance: f64, pool: &mut dyn SolverPool) -> bool {
        let mut due: Vec<_> = self.pending.iter().map(|it| (it, self.lemmas(it.verdict.claim))).collect();
        due.retain(|(pending, lemmas)| pending.lemmas.as_ref() != Some(lemmas));
        let results = share_out(pool, SEARCH, &due, |(pending, lemmas), mut worker| {
            let claim = pending.verdict.claim;
            let kind = JobKind::RetryClaim { claim: claim.position(), is_first: pending.lemmas.is_none() };
            let retried = self.status(&self.on_callees(claim, kind), worker.worker());
            (
                claim,
                Some(lemmas.clone()),
                retried.or_else(|| self.status(&self.induct(claim, lemmas, allowance), worker)),
            )
        });
        self.record(results)
    }

    /// What a theorem cites takes no search, and so no effort. Says whether it proved anything.
    fn citation_round(&mut self, pool: &mut dyn SolverPool) -> bool {
        let citing = self.run.context.program.hints.iter().filter(|hint| !hint.citations.is_empty());
        let mut due: Vec<_> = citing.map(|hint| hint.goal).collect();
        due.retain(|claim| self.pending.iter().any(|it| it.verdict.claim == *claim));
        let results = share_out(pool, SEARCH, &due, |claim, worker| {
            (*claim, None, self.status(&self.induct(*claim, &self.lemmas(*claim), 0.0), worker))
        });
        self.record(results)
    }

    /// A proof and a counterexample are sought side by side. At most one exists, so whichever is
    /// found first can stop the other search without changing the outcome.
    fn long_round(&mut self, allowance: f64, pool: &mut dyn SolverPool) {
        let mut results = Vec::new();
        let mut races = Vec::new();
        for claim in self.pending.iter().map(|pending| pending.verdict.claim) {
            let lemmas = self.lemmas(claim);
            let jobs = [self.induct(claim, &lemmas, allowance), falsify(claim, Depth::Deep)];
            // The search that lost was cut off and is not stored. It need not start again.
            match jobs.iter().find_map(|job| self.run.cache.get(job)?.status.filter(is_final)) {
                Some(status) => results.push((claim, Some(lemmas), Some(status))),
                None => races.push((claim, lemmas, jobs, AtomicBool::new(false))),
            }
        }
        let searches: Vec<_> = races.iter().flat_map(|race| [(race, 0), (race, 1)]).collect();
        let raced =
            share_out(pool, SEARCH, &searches, |((claim, lemmas, jobs, is_settled), side), worker| {
                let interrupted = || is_settled.load(Ordering::Relaxed) || (worker.interrupted)();
                let worker = Worker { solver: worker.solver, interrupted: &interrupted };
                let is_due = !is_settled.load(Ordering::Relaxed);
                let status = is_due.then(|| self.status(&jobs[*side], worker)).flatten();
                is_settled.fetch_or(status.as_ref().is_some_and(is_final), Ordering::Relaxed);
                (*claim, Some(lemmas.clone()), status)
            });
        results.extend(raced);
        self.record(results);
    }

    /// With what is proved of the functions that `claim` reaches.
    fn on_callees(&self, claim: ClaimId, kind: JobKind) -> Job {
        let focus = [claim.declaration()];
        Job::new(&focus, kind, self.proved.properties(&self.run.call_graph.reach(&focus)))
    }

    fn induct(&self, claim: ClaimId, lemmas: &[Property], allowance: f64) -> Job {
        let kind = JobKind::Induct(claim.position(), (allowance * self.run.cache.effort) as u64);
        Job::new(&[claim.declaration()], kind, lemmas.to_vec())
    }

    /// Says whether anything was proved.
    fn record(&mut self, results: Vec<Outcome>) -> bool {
        let mut is_anything_proved = false;
        for (claim, lemmas, status) in results {
            let Some(position) = self.pending.iter().position(|it| it.verdict.claim == claim) else {
                continue;
            };
            let pending = &mut self.pending[position];
            pending.lemmas = lemmas.or(pending.lemmas.take());
            match (status, &mut pending.verdict.status) {
                (Some(ClaimStatus::Open(new @ UnknownReason::Interrupted)), ClaimStatus::Open(old)) => {
                    *old = new
                }
                (None | Some(ClaimStatus::Open(_)), _) => {}
                (Some(status), _) => {
                    if let ClaimStatus::Proved(proof) = &status {
                        self.proved.extend([proof.theorem.clone()]);
                        is_anything_proved = true;
                    }
                    self.settled.insert(claim, status);
                    self.pending.remove(position);
                }
            }
        }
        is_anything_proved
    }

    fn find_conditions(&mut self, pool: &mut dyn SolverPool) {
        let statuses = share_out(pool, SEARCH, &self.pending, |Pending { verdict, .. }, worker| {
            use UnknownReason::{Budget, Interrupted};
            let is_cut_short = matches!(verdict.status, ClaimStatus::Open(Budget | Interrupted));
            // With no input known to satisfy it, the condition may be one that nothing meets.
            if verdict.grid + verdict.generated == 0 || is_cut_short {
                return None;
            }
            // Only what does not lead back to the claim, or two could each be the other's condition.
            let own = verdict.claim.declaration();
            let reached = self.run.call_graph.reach(&[own]);
            let mut open: Vec<_> = self.pending.iter().map(|other| other.verdict.claim).collect();
            open.retain(|other| {
                reached.contains(&other.declaration())
                    && !self.run.call_graph.reach(&[other.declaration()]).contains(&own)
            });
            let job = self.on_callees(verdict.claim, JobKind::FindCondition(verdict.claim.position()));
            self.status(&Job { open: open.into_iter().map(Property::Claim).collect(), ..job }, worker)
        });
        for (Pending { verdict, .. }, status) in std::mem::take(&mut self.pending).into_iter().zip(statuses) {
            self.settled.insert(verdict.claim, status.unwrap_or(verdict.status));
        }
    }
}

pub fn is_final(status: &ClaimStatus) -> bool {
    matches!(status, ClaimStatus::Proved(_) | ClaimStatus::Violated(_))
}

fn falsify(claim: ClaimId, depth: Depth) -> Job {
    Job::new(&[claim.declaration()], JobKind::Falsify(claim.position(), depth), Vec::new())
}
