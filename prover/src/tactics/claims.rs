//! The verdicts on the claims of one group.

use flang_kernel::derivation::{Aim, Derivation};
use flang_kernel::encode::{Goal, Property};
use flang_kernel::logic::{Outcome, Sort};
use flang_kernel::unknown::UnknownReason;
use flang_kernel::verdict::{ClaimStatus, Induction, Proof, Verdict};
use flang_lang::ir::{ClaimId, Value};
use rustc_hash::FxHashMap;

use super::Prover;
use super::unfolding::{Attempt, Effort};
use crate::counterexample::Evidence;

/// What the attempt on a property came to, and whether it leant on an induction hypothesis.
type Results = FxHashMap<Property, (Attempt, bool)>;

impl Prover<'_> {
    /// Each claim comes with the reason, if there is one, why it holds only vacuously. `helpers` are
    /// proved along with the claims, since either may be the other's induction hypothesis. Returns the
    /// claims that are neither proved nor refuted.
    pub(crate) fn settle_claims(
        &mut self,
        claims: Vec<(Evidence, Option<UnknownReason>)>,
        helpers: &[Property],
    ) -> Vec<ClaimId> {
        let (returns, results_fit): (Vec<_>, Vec<_>) =
            helpers.iter().partition(|it| matches!(it, Property::Returns(_)));
        let unrefuted =
            claims.iter().filter(|(evidence, vacuity)| evidence.failures.is_empty() && vacuity.is_none());
        let properties: Vec<_> =
            unrefuted.map(|(evidence, _)| Property::Claim(evidence.claim)).chain(results_fit).collect();

        // A claim may need a function to return, and returning may need a claim.
        let first_results = self.prove_together(&returns);
        let mut results = self.prove_together(&properties);
        if results.values().any(|(attempt, _)| matches!(attempt, Attempt::Proved { .. })) {
            let is_open = |property: &Property| matches!(first_results[property].0, Attempt::Stuck(_));
            self.prove_together(&returns.into_iter().filter(is_open).collect::<Vec<_>>());
        }

        let mut stuck = Vec::new();
        for (mut evidence, vacuity) in claims {
            let claim = evidence.claim;
            let status = match results.remove(&Property::Claim(claim)) {
                Some((Attempt::Stuck(reason), _)) => {
                    stuck.push(claim);
                    ClaimStatus::Open(reason)
                }
                Some((Attempt::Proved { lemmas, trace, by_solver }, inductive)) => {
                    ClaimStatus::Proved(proof(&lemmas, by_solver, !trace.folds.is_empty(), inductive))
                }
                refuted => {
                    if let Some((Attempt::Refuted(input), _)) = refuted {
                        evidence.failures.push(input);
                    }
                    self.violation(&mut evidence)
                        .unwrap_or(ClaimStatus::Open(vacuity.unwrap_or(UnknownReason::NoReplay)))
                }
            };
            self.verdicts.claims.push(Verdict {
                claim,
                status,
                grid: evidence.grid,
                generated: evidence.generated,
            });
        }
        stuck
    }

    pub(crate) fn prove_alone(&mut self, claim: ClaimId) -> Option<Proof> {
        let property = Property::Claim(claim);
        match self.prove_assuming(property, &[property]) {
            (Attempt::Proved { lemmas, trace, by_solver }, inductive) => {
                Some(proof(&lemmas, by_solver, !trace.folds.is_empty(), inductive))
            }
            _ => None,
        }
    }

    /// An input that violates `claim`, by the queries of the first pass. No proof is sought.
    pub(crate) fn refute_alone(&mut self, claim: ClaimId) -> Option<Vec<Value>> {
        let (goal, _) = self.encoder.goal(Property::Claim(claim), &[]).ok()?;
        self.refute(claim, &goal, Effort::FULL)
    }

    fn refute(&mut self, claim: ClaimId, goal: &Goal, effort: Effort) -> Option<Vec<Value>> {
        let effort = Effort { invariants: false, ..effort };
        match self.attempt(goal, effort, &[], &mut |refuter, input| refuter.violates(claim, input)) {
            Attempt::Refuted(input) => Some(input),
            _ => None,
        }
    }

    /// Finds the largest subset of `properties` in which each follows with that subset as induction
    /// hypotheses, and makes those lemmas. When one drops out, all that leant on it are tried again.
    fn prove_together(&mut self, properties: &[Property]) -> Results {
        let (mut status, mut results) = (properties.to_vec(), Results::default());
        let mut pending = status.clone();
        while !pending.is_empty() {
            let property = pending.remove(0);
            let (attempt, inductive) = self.prove_assuming(property, &status);
            if !matches!(attempt, Attempt::Proved { .. }) {
                status.retain(|other| *other != property);
                let leant: Vec<_> = status
                    .iter()
                    .filter(|other| results.get(other).is_some_and(|(_, leant)| *leant))
                    .copied()
                    .collect();
                leant.iter().for_each(|other| drop(results.remove(other)));
                pending.extend(leant);
            }
            results.insert(property, (attempt, inductive));
        }
        self.learned.extend(status);
        results
    }

    fn prove_assuming(&mut self, property: Property, hypotheses: &[Property]) -> (Attempt, bool) {
        let (goal, inductive) = match self.encoder.goal(property, hypotheses) {
            Ok(goal) => goal,
            Err(reason) => return (Attempt::Stuck(reason), false),
        };
        let attempt = match property {
            Property::Claim(claim) => {
                self.attempt(&goal, Effort::FULL, &[], &mut |refuter, input| refuter.violates(claim, input))
            }
            _ => self.attempt(&goal, Effort::LIGHT, &[], &mut |_, _| false),
        };
        // A property may be tried again with fewer hypotheses, and then only that attempt counts.
        self.derivations.retain(|derivation| derivation.aim != Aim::Property(property));
        if let Attempt::Proved { lemmas, trace, .. } = &attempt {
            let (logic, hypotheses) = (&self.encoder.logic, if inductive { hypotheses } else { &[] });
            let inputs = logic.variables(&goal.inputs);
            self.derivations.extend(Derivation::by_unfolding(
                logic,
                property,
                inputs,
                trace,
                [hypotheses, lemmas],
            ));
        }
        (attempt, inductive)
    }

    /// A proof from the `open` claims, or of the inputs on which the claim can be evaluated.
    pub(crate) fn conditional(&mut self, claim: ClaimId, open: &[Property]) -> Option<ClaimStatus> {
        let (logic, property) = (&self.encoder.logic, Property::Claim(claim));
        let (goal, _) = self.encoder.goal(property, &[property]).ok()?;
        let mut attempt = |goal: &Goal, assumed: &[Property]| match self.attempt(
            goal,
            Effort::LIGHT,
            assumed,
            &mut |_, _| false,
        ) {
            Attempt::Proved { mut lemmas, .. } => {
                lemmas.retain(|lemma| assumed.contains(lemma));
                Some(claims_among(&lemmas))
            }
            _ => None,
        };
        if let Some(assumed) =
            (!open.is_empty()).then(|| attempt(&goal, open)).flatten().filter(|it| !it.is_empty())
        {
            return Some(ClaimStatus::Conditional { assumed, needs_evaluation: false });
        }
        let Outcome { value, returns } = goal.conclusion;
        if logic.as_bool(returns).is_some() {
            return None;
        }
        let lenient = Goal::that(logic, &goal.inputs, goal.assumptions, logic.implies(returns, value));
        attempt(&lenient, open).map(|assumed| ClaimStatus::Conditional { assumed, needs_evaluation: true })
    }

    fn violation(&mut self, evidence: &mut Evidence) -> Option<ClaimStatus> {
        if !evidence.failures.is_empty() && self.refuter.lacks_ordinary_failure(evidence) {
            evidence.failures.extend(self.finite_counterexample(evidence.claim));
        }
        self.refuter.violation(evidence).map(ClaimStatus::Violated)
    }

    /// An author who sees only NaN may rule it out and think the claim mended.
    fn finite_counterexample(&mut self, claim: ClaimId) -> Option<Vec<Value>> {
        let logic = &self.encoder.logic;
        let (mut goal, _) = self.encoder.goal(Property::Claim(claim), &[]).ok()?;
        let [low, high] = [f64::MIN, f64::MAX].map(|end| logic.number(end));
        let numbers = logic.variables(&goal.inputs).into_iter().filter(|it| logic.sort(*it) == Sort::Number);
        goal.assumptions.extend(numbers.map(|number| logic.between(low, number, high)));
        self.refute(claim, &goal, Effort::LIGHT)
    }
}

fn proof(lemmas: &[Property], by_solver: bool, by_invariant: bool, by_hypothesis: bool) -> Proof {
    let induction = by_hypothesis.then_some(Induction::Recursion).or(by_invariant.then_some(Induction::Fold));
    Proof { by_solver, induction, lemmas: claims_among(lemmas), discovered: Vec::new() }
}

pub fn claims_among(properties: &[Property]) -> Vec<ClaimId> {
    let mut claims: Vec<_> = properties
        .iter()
        .filter_map(|it| if let Property::Claim(claim) = it { Some(*claim) } else { None })
        .collect();
    claims.sort();
    claims.dedup();
    claims
}
