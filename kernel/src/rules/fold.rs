//! **Fold invariants.** What holds of the start value, and is kept by a round on any item of the list,
//! holds of the result. An invariant may also speak of how many rounds are done. If every such round
//! returns, the fold returns.

use super::{Invariants, Tactic, UnfoldingTrace, Valid};
use crate::encode::{Encoder, Goal, Property};
use crate::logic::{Callee, Head, Logic, Loop, LoopKind, Outcome, Sort, Term};

/// One call of a fold.
#[derive(PartialEq)]
pub struct Fold {
    each: Loop,
    args: Vec<Term>,
    call: Outcome,
}

impl Fold {
    /// If `term` is the value of a fold, or says that one returns.
    pub fn of(logic: &Logic, term: Term) -> Option<Fold> {
        let node = logic.node(term);
        let (Head::Call(def) | Head::Returns(def)) = node.head else { return None };
        let Callee::Loop(each @ Loop { kind: LoopKind::Fold, .. }) = logic.callee(def) else { return None };
        let fold = Fold { each, args: node.args.clone(), call: logic.call(def, &node.args) };
        logic.has_only_params(term, &[]).then_some(fold)
    }

    pub fn value(&self) -> Term {
        self.call.value
    }

    pub fn list(&self) -> Term {
        self.args[0]
    }
}

/// A goal with what was proved of its folds as further assumptions.
pub struct Strengthening<'e, 'p> {
    encoder: &'e Encoder<'p>,
    original: Goal,
    goal: Goal,
    lemmas: Vec<Property>,
    folds: Vec<Invariants<Term>>,
}

impl<'e, 'p> Strengthening<'e, 'p> {
    /// `goal` says the same as `original`.
    pub(super) fn new(encoder: &'e Encoder<'p>, original: Goal, goal: Goal, lemmas: Vec<Property>) -> Self {
        Self { encoder, original, goal, lemmas, folds: Vec::new() }
    }

    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    pub fn has_facts(&self) -> bool {
        !self.folds.is_empty()
    }

    /// Assumes of the result of `fold` the largest part of `candidates` that `tactic` shows to be invariant.
    /// Their two parameters are the accumulator and the number of rounds done.
    pub fn add_invariants(&mut self, fold: Term, mut candidates: Vec<Term>, tactic: &mut Tactic) {
        let logic = &self.encoder.logic;
        let Some(Fold { each, args, call }) = Fold::of(logic, fold) else { return };
        let (list, start) = (args[0], args[1]);
        let params = [logic.sort(start), Sort::Integer];
        candidates.retain(|it| logic.sort(*it) == Sort::Bool && logic.has_only_params(*it, &params));

        let accumulator = logic.variable(logic.sort(start));
        let item = logic.item_variable(list);
        let round = logic.round(&each, &[&[list, accumulator], &args[2..]].concat(), item);
        let done = logic.variable(Sort::Integer);
        let length = logic.length(list);
        let at = |invariant, value, rounds| logic.instantiate(invariant, &[value, rounds]);
        let mut follows = |premises: &[Term], conclusion| self.follows(premises, conclusion, tactic);

        let holds_at_start = |it| Some((it, follows(&[], at(it, start, logic.integer(0)))?));
        let mut surviving: Vec<_> = candidates.into_iter().filter_map(holds_at_start).collect();
        let one_more = logic.offset(done, 1);
        let (before_round, kept) = loop {
            let mut before_round: Vec<_> =
                surviving.iter().map(|(it, _)| at(*it, accumulator, done)).collect();
            let counts_rounds = logic.subterms(&before_round).contains(&done);
            before_round.push(logic.contains(list, item));
            before_round.extend(counts_rounds.then(|| logic.between(logic.integer(1), one_more, length)));
            let after_round = [before_round.as_slice(), &[round.returns]].concat();
            let count = surviving.len();
            let mut kept = Vec::new();
            surviving.retain(|(it, _)| {
                follows(&after_round, at(*it, round.value, one_more)).map(|trace| kept.push(trace)).is_some()
            });
            // The others may have leant on one that dropped out.
            if surviving.len() == count {
                break (before_round, kept);
            }
        };

        let (invariants, mut traces): (Vec<_>, Vec<_>) = surviving.into_iter().unzip();
        traces.extend(kept);
        let of_result = |it: &Term| logic.implies(call.returns, at(*it, call.value, length));
        let mut facts: Vec<_> = invariants.iter().map(of_result).collect();
        let Outcome { value, returns } = self.goal.conclusion;
        if logic.as_bool(call.returns).is_none()
            && logic.subterms(&[value, returns]).contains(&call.returns)
            && let Some(trace) = self.follows(&before_round, round.returns, tactic)
        {
            facts.push(call.returns);
            traces.push(trace);
        }
        if !facts.is_empty() {
            self.folds.push(Invariants { fold: call.value, invariants, traces });
            self.goal.assumptions.extend(facts);
        }
    }

    fn follows(
        &mut self,
        premises: &[Term],
        conclusion: Term,
        tactic: &mut Tactic,
    ) -> Option<UnfoldingTrace<Term>> {
        let assumptions = [self.goal.assumptions.as_slice(), premises].concat();
        let goal = Goal::that(&self.encoder.logic, &[], assumptions, conclusion);
        let proof = tactic(&goal).filter(|proof| proof.proves(self.encoder, &goal))?;
        self.lemmas.extend(proof.lemmas());
        proof.trace
    }

    /// From a proof of the strengthened goal, one of the original.
    pub fn conclude(self, proof: Valid) -> Option<Valid> {
        if !proof.proves(self.encoder, &self.goal) {
            return None;
        }
        let mut lemmas = proof.lemmas().to_vec();
        for lemma in self.lemmas {
            if !lemmas.contains(&lemma) {
                lemmas.push(lemma);
            }
        }
        let mut original = Valid::new(self.encoder, self.original, lemmas);
        original.trace = proof.trace.map(|trace| UnfoldingTrace { folds: self.folds, ..trace });
        Some(original)
    }
}
