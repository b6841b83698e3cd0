//! The longer search on the claims that the first pass left open.
//!
//! It goes in rounds. A claim sees only what earlier rounds proved, and is tried again only when that
//! has grown, so nothing is used in its own proof and no verdict depends on the order of the work.

use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashMap;

use super::Subject;
use super::claims::claims_among;
use super::crew::{Bench, Crew, SEARCH, share_out};
use super::encode::{Encoder, Property};
use super::lemmas::Task;
use super::prover::{Knowledge, Setting};
use super::refute::{Depth, hunt};
use super::related::Relations;
use super::survey::Survey;
use crate::core::ClaimId;
use crate::verdict::{Obstacle, Proof, Standing, Verdict};

/// In the units of [`Task::allowance`].
pub const SHORT_SEARCH: f64 = 15e6;
const LONG_SEARCH: f64 = 150e6;

struct Pending {
    verdict: Verdict,
    /// The lemmas that were open to it when it was last tried.
    lemmas: Option<Vec<Property>>,
}

struct Pursuit<'p> {
    subject: Subject<'p>,
    relations: &'p Relations<'p>,
    effort: f64,
    knowledge: Knowledge,
    pending: Vec<Pending>,
    settled: FxHashMap<ClaimId, Standing>,
}

/// The standing of each claim that `survey` left stuck, and all that is proved in the end.
pub fn pursue(
    subject: Subject,
    survey: &Survey,
    relations: &Relations,
    effort: f64,
    crew: &mut dyn Crew,
) -> (FxHashMap<ClaimId, Standing>, Knowledge) {
    let stuck = survey
        .groups
        .iter()
        .flat_map(|group| group.claims.claims.iter().filter(|it| group.stuck.contains(&it.claim)));
    let pending = stuck.map(|verdict| Pending { verdict: verdict.clone(), lemmas: None }).collect();
    let (knowledge, settled) = (survey.knowledge.clone(), FxHashMap::default());
    let mut pursuit = Pursuit { subject, relations, effort, knowledge, pending, settled };
    if effort > 0.0 {
        while pursuit.short_round(SHORT_SEARCH, crew) {}
        pursuit.long_round(crew);
        while pursuit.short_round(3.0 * SHORT_SEARCH, crew) {}
    }
    pursuit.find_conditions(crew);
    (pursuit.settled, pursuit.knowledge)
}

impl Pursuit<'_> {
    fn setting(&self) -> Setting<'_> {
        Setting { subject: self.subject, knowledge: &self.knowledge, effort: self.effort }
    }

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
                None => self.hunt(claim, Depth::Quick, &mut bench),
                Some(_) => self
                    .setting()
                    .with_prover(bench.bench(), |mut prover, _| prover.prove_alone(claim))
                    .map(Standing::Proved),
            };
            (claim, lemmas.clone(), first.or_else(|| self.induct(claim, lemmas, allowance, &mut bench)))
        });
        self.record(results)
    }

    /// A proof and a counterexample are sought side by side. At most one exists, so whichever is
    /// found first can stop the other search without changing the outcome.
    fn long_round(&mut self, crew: &mut dyn Crew) {
        let claims: Vec<_> =
            self.pending.iter().map(|it| (it.verdict.claim, AtomicBool::new(false))).collect();
        let searches: Vec<_> = claims.iter().flat_map(|claim| [(claim, true), (claim, false)]).collect();
        let results = share_out(crew, SEARCH, &searches, |((claim, is_settled), for_proof), bench| {
            let interrupted = || is_settled.load(Ordering::Relaxed) || (bench.interrupted)();
            let (mut bench, lemmas) =
                (Bench { solver: bench.solver, interrupted: &interrupted }, self.lemmas(*claim));
            let standing = match for_proof {
                _ if is_settled.load(Ordering::Relaxed) => None,
                true => self.induct(*claim, &lemmas, LONG_SEARCH, &mut bench),
                false => self.hunt(*claim, Depth::Deep, &mut bench),
            };
            is_settled.fetch_or(
                matches!(standing, Some(Standing::Proved(_) | Standing::Violated(_))),
                Ordering::Relaxed,
            );
            (*claim, lemmas, standing)
        });
        self.record(results);
    }

    fn hunt(&self, claim: ClaimId, depth: Depth, bench: &mut Bench) -> Option<Standing> {
        let violation = hunt(self.subject, claim, depth, self.effort, bench.solver, bench.interrupted);
        violation
            .map(Standing::Violated)
            .or_else(|| (bench.interrupted)().then_some(Standing::Open(Obstacle::Interrupted)))
    }

    fn induct(
        &self,
        claim: ClaimId,
        proved: &[Property],
        allowance: f64,
        bench: &mut Bench,
    ) -> Option<Standing> {
        let (subject, interrupted) = (self.subject, bench.interrupted);
        let encoder = Encoder::new(subject.program, subject.termination);
        let task = Task {
            subject,
            encoder: &encoder,
            proved,
            allowance: (allowance * self.effort) as u64,
            explains_failure: allowance == LONG_SEARCH,
            interrupted,
        };
        match task.prove(claim, bench.solver) {
            Ok(discovery) => Some(Standing::Proved(Proof {
                by_solver: true,
                induction: discovery.induction,
                lemmas: claims_among(&discovery.given),
                discovered: discovery.lemmas,
            })),
            Err(_) if interrupted() => Some(Standing::Open(Obstacle::Interrupted)),
            Err(stuck) => stuck.map(|goal| Standing::Open(Obstacle::StuckOn { goal })),
        }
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
            // Only what does not lead back to the claim, or two could each be the other's condition.
            let own = verdict.claim.owner();
            let reached = self.relations.reach(&[own]);
            let mut open: Vec<_> = self.pending.iter().map(|other| other.verdict.claim).collect();
            open.retain(|other| {
                reached.contains(&other.owner()) && !self.relations.reach(&[other.owner()]).contains(&own)
            });
            self.setting().with_prover(bench, |mut prover, _| prover.conditional(verdict, &open))
        });
        for (Pending { verdict, .. }, standing) in
            std::mem::take(&mut self.pending).into_iter().zip(standings)
        {
            self.settled.insert(verdict.claim, standing.unwrap_or(verdict.standing));
        }
    }
}
