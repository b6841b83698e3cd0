//! The verdicts on the claims of one group.

use flang_kernel::Theorem;
use flang_kernel::encode::{Goal, Property};
use flang_kernel::logic::Outcome;
use flang_kernel::rules::{Conditional, Valid, VerificationCondition};
use flang_kernel::unknown::UnknownReason;
use flang_kernel::verdict::{ClaimStatus, Induction, Proof, Verdict};
use flang_lang::ir::{ClaimId, Value};
use rustc_hash::FxHashMap;

use super::Prover;
use super::unfolding::{Attempt, Effort, is_recursion_or_fold};
use crate::counterexample::Evidence;
use crate::derivation::Derivation;
use crate::pool::Worker;
use crate::profile::{self, Method};

/// A property that is proved if its induction hypotheses are.
struct Pending {
    conditional: Conditional,
    proof: Valid,
    is_inductive: bool,
    derivation: Option<Derivation>,
}

impl Prover<'_> {
    /// Each claim comes with the reason, if there is one, why it holds only vacuously. `helpers` are
    /// proved along with the claims, since either may be the other's induction hypothesis. Returns the
    /// claims that are neither proved nor refuted.
    pub fn settle_claims(
        &mut self,
        claims: Vec<(Evidence, Option<UnknownReason>)>,
        helpers: &[Property],
    ) -> Vec<ClaimId> {
        let (mut returns, results_fit): (Vec<_>, Vec<_>) =
            helpers.iter().partition(|it| matches!(it, Property::Returns(_)));
        let unrefuted =
            claims.iter().filter(|(evidence, vacuity)| evidence.failures.is_empty() && vacuity.is_none());
        let properties: Vec<_> =
            unrefuted.map(|(evidence, _)| Property::Claim(evidence.claim)).chain(results_fit).collect();

        // A claim may need a function to return, and returning may need a claim.
        let first_results = self.prove_together(&returns);
        let mut results = self.prove_together(&properties);
        if results.values().any(|attempt| matches!(attempt, Attempt::Proved(_))) {
            returns.retain(|property| matches!(first_results[property], Attempt::Stuck(_)));
            self.prove_together(&returns);
        }

        let mut stuck = Vec::new();
        for (mut evidence, vacuity) in claims {
            let claim = evidence.claim;
            let status = match results.remove(&Property::Claim(claim)) {
                Some(Attempt::Stuck(reason)) => {
                    stuck.push(claim);
                    ClaimStatus::Open(reason)
                }
                Some(Attempt::Proved(proof)) => ClaimStatus::Proved(proof),
                refuted => {
                    evidence.failures.extend(refuted.and_then(Attempt::refutation));
                    let worker = Worker { solver: self.solver, interrupted: self.interrupted };
                    let violated = self.refuter.violation(&evidence, worker).map(ClaimStatus::Violated);
                    violated.unwrap_or(ClaimStatus::Open(vacuity.unwrap_or(UnknownReason::NoReplay)))
                }
            };
            let Evidence { grid, generated, .. } = evidence;
            self.verdicts.claims.push(Verdict { claim, status, grid, generated });
        }
        stuck
    }

    pub fn prove_alone(&mut self, claim: ClaimId) -> Option<Proof> {
        let property = Property::Claim(claim);
        self.prove_together(&[property]).remove(&property)?.proof()
    }

    /// An input that violates `claim`, by the queries of the first pass. No proof is sought.
    pub fn refute_alone(&mut self, claim: ClaimId) -> Option<Vec<Value>> {
        let (goal, _) = self.encoder.goal(Property::Claim(claim), &[]).ok()?;
        let effort = Effort { invariants: false, ..Effort::FULL };
        self.attempt(&goal, effort, &[], &mut |refuter, input| refuter.violates(claim, input)).refutation()
    }

    /// Finds the largest subset of `properties` in which each follows with that subset as induction
    /// hypotheses, and makes those lemmas. When one drops out, all that leant on it are tried again.
    fn prove_together(&mut self, properties: &[Property]) -> FxHashMap<Property, Attempt<Proof>> {
        let mut results = FxHashMap::default();
        let mut pending = FxHashMap::<_, Pending>::default();
        let mut surviving = properties.to_vec();
        let mut queue = surviving.clone();
        while !queue.is_empty() {
            let property = queue.remove(0);
            let failure = match self.prove_assuming(property, &surviving) {
                Attempt::Proved(proof) => {
                    pending.insert(property, proof);
                    continue;
                }
                Attempt::Refuted(input) => Attempt::Refuted(input),
                Attempt::Stuck(reason) => Attempt::Stuck(reason),
            };
            results.insert(property, failure);
            surviving.retain(|other| *other != property);
            queue.extend(surviving.iter().filter(|it| pending.get(it).is_some_and(|it| it.is_inductive)));
            pending.retain(|_, proof| !proof.is_inductive);
        }

        let proofs: Vec<_> = surviving.iter().filter_map(|property| pending.remove(property)).collect();
        let group: Vec<_> = proofs.iter().map(|proof| proof.conditional.clone()).collect();
        for ((property, proof), theorem) in surviving.into_iter().zip(proofs).zip(self.discharge(&group)) {
            results.insert(property, Attempt::Proved(proof.describe(theorem.clone())));
            self.derivations.extend(proof.derivation);
            self.learned.push(theorem);
        }
        results
    }

    fn prove_assuming(&mut self, property: Property, hypotheses: &[Property]) -> Attempt<Pending> {
        let _span = profile::span(Method::UNFOLDING, property);
        let condition = match VerificationCondition::of_property(self.encoder, property, hypotheses) {
            Ok(condition) => condition,
            Err(reason) => return Attempt::Stuck(reason),
        };
        let goal = condition.goal();
        let attempt = match property {
            Property::Claim(claim) => {
                // The deep search takes claims one by one, so those that lean on each other cannot wait for it.
                let is_brief = self.is_first_try && self.effort > 0.0 && condition.hypotheses().is_empty();
                let effort =
                    Effort { is_brief, ..if self.is_first_try { Effort::FULL } else { Effort::RETRY } };
                // The deep search starts with the same tests.
                let is_tested_later = !self.is_first_try
                    || is_brief && self.encoder.meets(goal, |def| is_recursion_or_fold(self.encoder, def));
                let tested = Some(claim).filter(|_| !is_tested_later);
                self.attempt_testing(goal, effort, &[], tested, &mut |it, input| it.violates(claim, input))
            }
            _ => self.attempt(goal, Effort::LIGHT, &[], &mut |_, _| false),
        };
        match attempt {
            Attempt::Proved(proof) => Attempt::Proved(Pending {
                conditional: condition.conclude(&proof).expect("the proof is of this goal"),
                is_inductive: !condition.hypotheses().is_empty(),
                derivation: Derivation::by_unfolding(self.encoder.logic(), property, &condition, &proof),
                proof,
            }),
            Attempt::Refuted(input) => Attempt::Refuted(input),
            Attempt::Stuck(reason) => Attempt::Stuck(reason),
        }
    }

    /// A proof from the `open` claims, or of the inputs on which the claim can be evaluated. It makes no theorem.
    pub fn conditional(&mut self, claim: ClaimId, open: &[Property]) -> Option<ClaimStatus> {
        let logic = self.encoder.logic();
        let property = Property::Claim(claim);
        let (goal, _) = self.encoder.goal(property, &[property]).ok()?;
        let mut assumed_for = |goal: &Goal| {
            let proof = self
                .attempt(goal, Effort { is_brief: true, ..Effort::LIGHT }, open, &mut |_, _| false)
                .proof()?;
            Some(claims_among(proof.lemmas().iter().filter(|lemma| open.contains(lemma))))
        };
        if !open.is_empty()
            && let Some(assumed) = assumed_for(&goal).filter(|assumed| !assumed.is_empty())
        {
            return Some(ClaimStatus::Conditional { assumed, needs_evaluation: false });
        }
        let Outcome { value, returns } = goal.conclusion;
        if logic.as_bool(returns).is_some() {
            return None;
        }
        let lenient = Goal::that(logic, &goal.inputs, goal.assumptions, logic.implies(returns, value));
        assumed_for(&lenient).map(|assumed| ClaimStatus::Conditional { assumed, needs_evaluation: true })
    }
}

impl Pending {
    fn describe(&self, theorem: Theorem) -> Proof {
        let by_invariant = self.proof.trace.as_ref().is_some_and(|trace| !trace.folds.is_empty());
        let induction =
            self.is_inductive.then_some(Induction::Recursion).or(by_invariant.then_some(Induction::Fold));
        let lemmas = claims_among(self.proof.lemmas());
        Proof { theorem, by_solver: self.proof.by_solver, induction, lemmas, discovered: Vec::new() }
    }
}

pub fn claims_among<'p>(properties: impl IntoIterator<Item = &'p Property>) -> Vec<ClaimId> {
    let mut claims: Vec<_> = properties.into_iter().filter_map(|it| it.claim()).collect();
    claims.sort();
    claims.dedup();
    claims
}
