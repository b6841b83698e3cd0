//! What a predicate of the program says. It is recognised by its values on the samples, and never by its name.

use flang_kernel::logic::Term;

use super::Search;
use super::calls::Pattern;
use super::fitting::MIN_SUPPORT;
use super::observers::is_zero;
use super::proofs::{Lemma, Tier};
use crate::induction::cases::Form;

impl Search<'_, '_> {
    pub fn meaning(&mut self, pattern: &Pattern) -> Option<Lemma> {
        let logic = self.logic;
        let call = pattern.call;
        let about = |meaning| {
            Lemma::about(logic, pattern, Tier::Meaning, vec![logic.equal(call, meaning)], vec![vec![call]])
        };
        if let Some(test) = self.failure_test(call).filter(|test| self.excluded.contains(test)) {
            let meaning = self.none(&test, pattern.params[0], None);
            return Some(Lemma { premises: vec![pattern.returns], ..about(meaning) });
        }
        let varies = [call, logic.not(call)].map(|it| (pattern.admissible & self.samples.mask(it)).count());
        varies.iter().all(|count| *count >= MIN_SUPPORT).then_some(())?;
        let meanings = self.meanings(pattern).into_iter().flat_map(|it| [it, logic.not(it)]);
        let mut meanings = meanings.filter(|meaning| *meaning != call);
        let meaning = meanings.find(|it| self.is_supported(pattern.admissible, logic.equal(call, *it)))?;
        let mut lemma = about(meaning);
        // The axioms say enough of what a list contains until its items are counted.
        if self.form(call) == Form::Contains {
            lemma.triggers = self.triggers(meaning);
        }
        Some(lemma)
    }

    /// Simplest first.
    fn meanings(&mut self, pattern: &Pattern) -> Vec<Term> {
        let logic = self.logic;
        let mut meanings = Vec::new();
        for (collection, item) in self.searches(pattern) {
            meanings.extend(
                self.relations(&logic.sort(item)).iter().map(|it| self.none(it, collection, Some(item))),
            );
        }
        let collections = self.collections(&pattern.inputs);
        for collection in &collections {
            for item in self.items_of(&logic.sort(*collection)) {
                meanings.extend(
                    self.relations(&item).iter().map(|it| is_zero(logic, self.pairs(it, *collection))),
                );
            }
        }
        for (position, one) in pattern.inputs.iter().copied().enumerate() {
            for other in
                pattern.inputs[..position].iter().copied().filter(|it| logic.sort(*it) == logic.sort(one))
            {
                meanings.push(logic.equal(other, one));
                if self.is_numeral(one) {
                    let (left, right) = (self.size(other), self.size(one));
                    meanings.extend([logic.at_most(left, right), logic.at_most(right, left)]);
                } else if logic.sort(one).item().is_some() && self.function_of(pattern.call).is_some() {
                    let within = [self.within(other, one), self.within(one, other)];
                    meanings.extend([logic.and(within), self.subset(other, one), self.subset(one, other)]);
                    meanings.extend(within);
                }
            }
        }
        meanings
    }
}
