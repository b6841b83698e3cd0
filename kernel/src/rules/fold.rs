//! Fold invariants. **Trusted:** what holds of the start value, and is kept by a round on any item of
//! the list, holds of the result. An invariant may also speak of how many rounds are done.

use crate::derivation::{Invariants, UnfoldingTrace};
use crate::encode::Goal;
use crate::logic::{Callee, Head, Logic, Loop, LoopKind, Outcome, Sort, Term};

#[derive(PartialEq)]
pub struct Fold {
    each: Loop,
    pub args: Vec<Term>,
    pub call: Outcome,
}

impl Fold {
    /// If `term` is the value of a fold, or says that one returns.
    pub fn of(logic: &Logic, term: Term) -> Option<Fold> {
        let node = logic.node(term);
        let (Head::Call(def) | Head::Returns(def)) = node.head else { return None };
        let Callee::Loop(each @ Loop { kind: LoopKind::Fold, .. }) = logic.callee(def) else { return None };
        Some(Fold { each, args: node.args.clone(), call: logic.call(def, &node.args) })
    }

    pub fn value(&self) -> Term {
        self.call.value
    }

    /// What follows about this fold from the assumptions of `goal`, and how. `guesses` are conditions on
    /// the accumulator and the number of rounds done, which are their two parameters.
    pub fn facts(
        &self,
        logic: &Logic,
        goal: &Goal,
        guesses: Vec<Term>,
        follows: &mut dyn FnMut(&Goal) -> Option<UnfoldingTrace<Term>>,
    ) -> (Vec<Term>, Invariants<Term>) {
        let (list, start) = (self.args[0], self.args[1]);
        let (accumulator, item) = (logic.variable(logic.sort(start)), logic.item_variable(list));
        let round = logic.round(&self.each, &[&[list, accumulator], &self.args[2..]].concat(), item);
        let (done, length) = (logic.variable(Sort::Integer), logic.length(list));
        let at = |invariant, value, rounds| logic.instantiate(invariant, &[value, rounds]);
        let mut follows = |premises: &[Term], conclusion| {
            let assumptions = [goal.assumptions.as_slice(), premises].concat();
            follows(&Goal::that(logic, &[], assumptions, conclusion))
        };

        let holds_at_start = |guess| Some((guess, follows(&[], at(guess, start, logic.integer(0)))?));
        let mut standing: Vec<_> = guesses.into_iter().filter_map(holds_at_start).collect();
        let one_more = logic.offset(done, 1);
        let (before_round, kept) = loop {
            let mut before_round: Vec<_> =
                standing.iter().map(|(it, _)| at(*it, accumulator, done)).collect();
            let counts_rounds = logic.subterms(&before_round).contains(&done);
            before_round.push(logic.contains(list, item));
            before_round.extend(counts_rounds.then(|| logic.between(logic.integer(1), one_more, length)));
            let after_round = [before_round.as_slice(), &[round.returns]].concat();
            let (count, mut kept) = (standing.len(), Vec::new());
            standing.retain(|(it, _)| {
                follows(&after_round, at(*it, round.value, one_more)).map(|trace| kept.push(trace)).is_some()
            });
            if standing.len() == count {
                break (before_round, kept);
            }
        };

        let (invariants, mut traces): (Vec<_>, Vec<_>) = standing.into_iter().unzip();
        traces.extend(kept);
        let of_result =
            |invariant: &Term| logic.implies(self.call.returns, at(*invariant, self.call.value, length));
        let mut facts: Vec<_> = invariants.iter().map(of_result).collect();
        let needs_return =
            logic.subterms(&[goal.conclusion.value, goal.conclusion.returns]).contains(&self.call.returns);
        if logic.as_bool(self.call.returns).is_none()
            && needs_return
            && let Some(trace) = follows(&before_round, round.returns)
        {
            facts.push(self.call.returns);
            traces.push(trace);
        }
        (facts, Invariants { fold: self.call.value, invariants, traces })
    }
}
