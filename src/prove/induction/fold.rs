//! Fold invariants. **Trusted:** what holds of the start value, and is kept by a round on any item of
//! the list, holds of the result. An invariant may also speak of how many rounds are done.

use super::guess;
use crate::prove::encode::{Encoded, Goal, Inlining};
use crate::prove::logic::{Callee, Head, Loop, LoopKind, Outcome, Sort, Term};
use crate::prove::search::{Effort, Search};

const MAX_FOLDS: usize = 4;

/// `goal`, whose calls are already inlined, with what was proved of its folds as further assumptions.
pub fn with_fold_invariants(search: &mut Search, goal: &Goal, inlining: Inlining) -> Encoded<Option<Goal>> {
    let logic = &search.encoder.logic;
    let roots = [&[goal.conclusion.value, goal.conclusion.returns], goal.assumptions.as_slice()].concat();
    let mut folds = Vec::new();
    for node in logic.subterms(&roots).into_iter().map(|term| logic.node(term)) {
        if let Head::Call(def) | Head::Returns(def) = node.head
            && let Callee::Loop(each @ Loop { kind: LoopKind::Fold, .. }) = logic.callee(def)
        {
            let fold = Fold { each, args: node.args.clone(), call: logic.call(def, &node.args) };
            if !folds.contains(&fold) {
                folds.push(fold);
            }
        }
    }
    let mut strengthened = goal.clone();
    for fold in folds.iter().take(MAX_FOLDS) {
        let facts = fold.facts(search, &strengthened, Effort { inlining, ..Effort::GLANCE });
        strengthened.assumptions.extend(facts);
    }
    Ok((strengthened.assumptions.len() > goal.assumptions.len()).then_some(strengthened))
}

#[derive(PartialEq)]
struct Fold {
    each: Loop,
    args: Vec<Term>,
    call: Outcome,
}

impl Fold {
    /// What follows about this fold from the assumptions of `goal`.
    fn facts(&self, search: &mut Search, goal: &Goal, effort: Effort) -> Vec<Term> {
        let logic = &search.encoder.logic;
        let (list, start) = (self.args[0], self.args[1]);
        let (accumulator, item) = (logic.variable(logic.sort(start)), logic.item_variable(list));
        let round = logic.round(&self.each, &[&[list, accumulator], &self.args[2..]].concat(), item);
        let (done, length) = (logic.variable(Sort::Integer), logic.length(list));
        // The rounds go in first, since a count is never made of an accumulator.
        let at = |invariant, rounds, value| {
            logic.replace(logic.replace(invariant, done, rounds), accumulator, value)
        };
        let mut follows = |premises: &[Term], conclusion| {
            let assumptions = [goal.assumptions.as_slice(), premises].concat();
            search.proves(&Goal::that(logic, &[], assumptions, conclusion), effort)
        };

        let mut invariants = guess::invariants(logic, goal, (self.call.value, accumulator), (length, done));
        invariants.retain(|invariant| follows(&[], at(*invariant, logic.integer(0), start)));
        let one_more = logic.offset(done, 1);
        let before_round = loop {
            let mut before_round = [invariants.as_slice(), &[logic.contains(list, item)]].concat();
            if logic.subterms(&invariants).contains(&done) {
                before_round.push(logic.between(logic.integer(1), one_more, length));
            }
            let after_round = [before_round.as_slice(), &[round.returns]].concat();
            let count = invariants.len();
            invariants.retain(|invariant| follows(&after_round, at(*invariant, one_more, round.value)));
            if invariants.len() == count {
                break before_round;
            }
        };

        let of_result =
            |invariant: &Term| logic.implies(self.call.returns, at(*invariant, length, self.call.value));
        let mut facts: Vec<_> = invariants.iter().map(of_result).collect();
        let needs_return =
            logic.subterms(&[goal.conclusion.value, goal.conclusion.returns]).contains(&self.call.returns);
        if logic.as_bool(self.call.returns).is_none() && needs_return && follows(&before_round, round.returns)
        {
            facts.push(self.call.returns);
        }
        facts
    }
}
