//! The longer search on the claims that the first pass left open.
//!
//! It goes in rounds. A claim sees only what earlier rounds proved, and is tried again only when that
//! has grown, so nothing is used in its own proof and no verdict depends on the order of the work.

use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashMap;

use super::crew::{Bench, Crew, SEARCH, share_out};
use super::desk::Desk;
use super::encode::Property;
use super::job::{Errand, Job};
use super::prover::Knowledge;
use super::refute::Depth;
use super::related::Relations;
use super::survey::{Group, Survey};
use crate::core::ClaimId;
use crate::verdict::{Obstacle, Standing, Verdict};

/// In the units of [`Errand::Induct`].
pub const SHORT_SEARCH: f64 = 15e6;
const LONG_SEARCH: f64 = 150e6;

struct Pending {
    verdict: Verdict,
    /// The lemmas that were open to it when it was last tried.
    lemmas: Option<Vec<Property>>,
}

struct Pursuit<'p> {
    desk: &'p Desk<'p>,
    relations: &'p Relations<'p>,
    knowledge: Knowledge,
    pending: Vec<Pending>,
    settled: FxHashMap<ClaimId, Standing>,
}

/// The standing of each claim that `survey` left stuck, and all that is proved in the end.
pub fn pursue(
    survey: &Survey,
    relations: &Relations,
    desk: &Desk,
    crew: &mut dyn Crew,
) -> (FxHashMap<ClaimId, Standing>, Knowledge) {
    let stuck = (survey.groups.iter()).flat_map(|Group { finding, .. }| {
        finding.claims.claims.iter().filter(|it| finding.stuck.contains(&it.claim))
    });
    let pending = stuck.map(|verdict| Pending { verdict: verdict.clone(), lemmas: None }).collect();
    let (knowledge, settled) = (survey.knowledge.clone(), FxHashMap::default());
    let mut pursuit = Pursuit { desk, relations, knowledge, pending, settled };
    if desk.effort > 0.0 {
        while pursuit.short_round(SHORT_SEARCH, crew) {}
        pursuit.long_round(crew);
        while pursuit.short_round(3.0 * SHORT_SEARCH, crew) {}
    }
    pursuit.find_conditions(crew);
    (pursuit.settled, pursuit.knowledge)
}

impl Pursuit<'_> {
    fn lemmas(&self, claim: ClaimId) -> Vec<Property> {
        self.knowledge.of(&self.relations.sources(&[claim.owner()]))
    }

    /// Says whether it proved anything.
    fn short_round(&mut self, allowance: f64, crew: &mut dyn Crew) -> bool {
        let mut due: Vec<_> =
            self.pending.iter().map(|pending| (pending, self.lemmas(pending.verdict.claim))).collect();
        due.retain(|(pending, lemmas)| pending.lemmas.as_ref() != Some(lemmas));
        let results = share_out(crew, SEARCH, &due, |(pending, lemmas), mut bench| {
            let claim = pending.verdict.claim;
            let first = match pending.lemmas {
                None => hunt(claim, Depth::Quick),
                Some(_) => self.on_callees(claim, Errand::Retry(claim.position())),
            };
            let mut run = |job: Job| self.desk.run(&job, bench.bench()).standing;
            (claim, lemmas.clone(), run(first).or_else(|| run(self.induct(claim, lemmas, allowance))))
        });
        self.record(results)
    }

    /// A proof and a counterexample are sought side by side. At most one exists, so whichever is
    /// found first can stop the other search without changing the outcome.
    fn long_round(&mut self, crew: &mut dyn Crew) {
        let is_final = |standing: &Standing| matches!(standing, Standing::Proved(_) | Standing::Violated(_));
        let (mut results, mut races) = (Vec::new(), Vec::new());
        for claim in self.pending.iter().map(|pending| pending.verdict.claim) {
            let lemmas = self.lemmas(claim);
            let jobs = [self.induct(claim, &lemmas, LONG_SEARCH), hunt(claim, Depth::Deep)];
            // The search that lost was cut off and is not stored. It need not start again.
            match jobs.iter().find_map(|job| self.desk.recall(job)?.standing.filter(is_final)) {
                Some(standing) => results.push((claim, lemmas, Some(standing))),
                None => races.push((claim, lemmas, jobs, AtomicBool::new(false))),
            }
        }
        let searches: Vec<_> = races.iter().flat_map(|race| [(race, 0), (race, 1)]).collect();
        results.extend(share_out(
            crew,
            SEARCH,
            &searches,
            |((claim, lemmas, jobs, is_settled), side), bench| {
                let interrupted = || is_settled.load(Ordering::Relaxed) || (bench.interrupted)();
                let bench = Bench { solver: bench.solver, interrupted: &interrupted };
                let is_due = !is_settled.load(Ordering::Relaxed);
                let standing = is_due.then(|| self.desk.run(&jobs[*side], bench).standing).flatten();
                is_settled.fetch_or(standing.as_ref().is_some_and(is_final), Ordering::Relaxed);
                (*claim, lemmas.clone(), standing)
            },
        ));
        self.record(results);
    }

    /// With what is proved of the functions that `claim` reaches.
    fn on_callees(&self, claim: ClaimId, errand: Errand) -> Job {
        Job::new(&[claim.owner()], errand, self.knowledge.of(&self.relations.reach(&[claim.owner()])))
    }

    fn induct(&self, claim: ClaimId, lemmas: &[Property], allowance: f64) -> Job {
        let errand = Errand::Induct {
            claim: claim.position(),
            allowance: (allowance * self.desk.effort) as u64,
            explains_failure: allowance == LONG_SEARCH,
        };
        Job::new(&[claim.owner()], errand, lemmas.to_vec())
    }

    /// Says whether anything was proved.
    fn record(&mut self, results: Vec<(ClaimId, Vec<Property>, Option<Standing>)>) -> bool {
        let mut is_anything_proved = false;
        for (claim, lemmas, standing) in results {
            let Some(position) = self.pending.iter().position(|it| it.verdict.claim == claim) else {
                continue;
            };
            let pending = &mut self.pending[position];
            pending.lemmas = Some(lemmas);
            match (standing, &mut pending.verdict.standing) {
                (Some(Standing::Open(obstacle)), Standing::Open(known)) if obstacle.says_more_than(known) => {
                    *known = obstacle
                }
                (None | Some(Standing::Open(_)), _) => {}
                (Some(standing), _) => {
                    if matches!(standing, Standing::Proved(_)) {
                        self.knowledge.learn(Property::Claim(claim));
                        is_anything_proved = true;
                    }
                    self.settled.insert(claim, standing);
                    self.pending.remove(position);
                }
            }
        }
        is_anything_proved
    }

    fn find_conditions(&mut self, crew: &mut dyn Crew) {
        let standings = share_out(crew, SEARCH, &self.pending, |Pending { verdict, .. }, bench| {
            // With no input known to satisfy it, the condition may be one that nothing meets.
            if verdict.grid + verdict.generated == 0
                || matches!(verdict.standing, Standing::Open(Obstacle::Budget | Obstacle::Interrupted))
            {
                return None;
            }
            // Only what does not lead back to the claim, or two could each be the other's condition.
            let own = verdict.claim.owner();
            let reached = self.relations.reach(&[own]);
            let mut open: Vec<_> = self.pending.iter().map(|other| other.verdict.claim).collect();
            open.retain(|other| {
                reached.contains(&other.owner()) && !self.relations.reach(&[other.owner()]).contains(&own)
            });
            let job = self.on_callees(verdict.claim, Errand::FindCondition(verdict.claim.position()));
            self.desk
                .run(&Job { open: open.into_iter().map(Property::Claim).collect(), ..job }, bench)
                .standing
        });
        for (Pending { verdict, .. }, standing) in
            std::mem::take(&mut self.pending).into_iter().zip(standings)
        {
            self.settled.insert(verdict.claim, standing.unwrap_or(verdict.standing));
        }
    }
}

fn hunt(claim: ClaimId, depth: Depth) -> Job {
    Job::new(&[claim.owner()], Errand::Hunt(claim.position(), depth), Vec::new())
}
