//! Fold invariants. **Trusted:** what holds of the start value, and is kept by a round on any item of
//! the list, holds of the result. An invariant may also speak of how many rounds are done.

use super::guess;
use crate::prove::derivation::{Invariants, Route};
use crate::prove::encode::{Goal, Inlining, Property};
use crate::prove::logic::{Callee, Head, Logic, Loop, LoopKind, Outcome, Sort, Term};
use crate::prove::search::{Attempt, Effort, Search};

const MAX_FOLDS: usize = 4;

/// A goal with what was proved of its folds as further assumptions.
pub struct Strengthened {
    pub goal: Goal,
    pub folds: Vec<Invariants<Term>>,
    /// What those proofs were given.
    pub lemmas: Vec<Property>,
}

/// The calls in `goal` are already inlined. `None` if nothing was proved.
pub fn with_fold_invariants(search: &mut Search, goal: &Goal, inlining: Inlining) -> Option<Strengthened> {
    let logic = &search.encoder.logic;
    let roots = [&[goal.conclusion.value, goal.conclusion.returns], goal.assumptions.as_slice()].concat();
    let mut folds = Vec::new();
    for fold in logic.subterms(&roots).into_iter().filter_map(|term| Fold::of(logic, term)) {
        if !folds.contains(&fold) {
            folds.push(fold);
        }
    }
    let (mut strengthened, mut proofs, mut used) = (goal.clone(), Vec::new(), Vec::new());
    for fold in folds.iter().take(MAX_FOLDS) {
        let midway = logic.params([logic.sort(fold.call.value), Sort::Integer]);
        let (whole, length) = (fold.call.value, logic.length(fold.args[0]));
        let guesses = guess::invariants(logic, &strengthened, (whole, midway[0]), (length, midway[1]));
        let mut follows =
            |goal: &Goal| match search.attempt(goal, Effort { inlining, ..Effort::GLANCE }, &mut |_| false) {
                Attempt::Proved { lemmas, route, .. } => {
                    used.extend(lemmas);
                    Some(route)
                }
                _ => None,
            };
        let (facts, proof) = fold.facts(logic, &strengthened, guesses, &mut follows);
        proofs.extend((!facts.is_empty()).then_some(proof));
        strengthened.assumptions.extend(facts);
    }
    (!proofs.is_empty()).then_some(Strengthened { goal: strengthened, folds: proofs, lemmas: used })
}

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
        follows: &mut dyn FnMut(&Goal) -> Option<Route<Term>>,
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
                follows(&after_round, at(*it, round.value, one_more)).map(|route| kept.push(route)).is_some()
            });
            if standing.len() == count {
                break (before_round, kept);
            }
        };

        let (invariants, mut routes): (Vec<_>, Vec<_>) = standing.into_iter().unzip();
        routes.extend(kept);
        let of_result =
            |invariant: &Term| logic.implies(self.call.returns, at(*invariant, self.call.value, length));
        let mut facts: Vec<_> = invariants.iter().map(of_result).collect();
        let needs_return =
            logic.subterms(&[goal.conclusion.value, goal.conclusion.returns]).contains(&self.call.returns);
        if logic.as_bool(self.call.returns).is_none()
            && needs_return
            && let Some(route) = follows(&before_round, round.returns)
        {
            facts.push(self.call.returns);
            routes.push(route);
        }
        (facts, Invariants { fold: self.call.value, invariants, routes })
    }
}
