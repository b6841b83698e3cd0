//! When the result of a call is in order, and which items bound it.

use flang_kernel::logic::Term;

use super::Search;
use super::calls::Pattern;
use super::observers::{Test, indicator, is_zero, sum};
use super::proofs::{Lemma, Tier};

impl Search<'_, '_> {
    /// Which items of the result pass `test` against no given item, and the other way round. For equality, also that
    /// an item in the result is one of those given.
    pub fn bounds(&mut self, pattern: &Pattern, test: &Test) -> Lemma {
        let logic = self.logic;
        let given: Vec<_> =
            pattern.inputs.iter().copied().filter(|it| !pattern.counters.contains(it)).collect();
        let is_item = |term: &Term| logic.sort(*term) == test.item;
        let mut parts = Vec::new();
        for result in &pattern.results {
            let mut facts = Vec::new();
            if is_item(&result.term) {
                let others = pattern.results.iter().map(|it| it.term).filter(|it| *it != result.term);
                let values: Vec<_> = given.iter().copied().chain(others).collect();
                facts.extend(values.into_iter().map(|value| self.none(test, value, Some(result.term))));
                if test.is_equality(logic) {
                    let all = sum(logic, given.iter().map(|value| self.occurrences(*value, result.term)));
                    facts.push(logic.less(logic.integer(0), all));
                }
            } else {
                facts.extend(
                    given.iter().filter(|it| is_item(it)).map(|it| self.none(test, result.term, Some(*it))),
                );
            }
            let mask = pattern.admissible & self.samples.mask(result.guard);
            facts.retain(|fact| logic.as_bool(*fact).is_none() && self.is_supported(mask, *fact));
            parts.extend(facts.into_iter().map(|fact| logic.implies(result.guard, fact)));
        }
        Lemma::about(logic, pattern, Tier::Bounds, parts, vec![vec![pattern.call]])
    }

    /// When no pair in the result passes `test`, and when fewer do than in the input.
    pub fn order_contracts(&mut self, pattern: &Pattern, test: &Test) -> Vec<Lemma> {
        let logic = self.logic;
        let zero = logic.integer(0);
        let target = self.pairs(test, pattern.call);
        let triggers = self.triggers(target);
        let about = |parts| Lemma::about(logic, pattern, Tier::Order, parts, triggers.clone());
        let is_ordered = is_zero(logic, target);
        if self.is_supported(pattern.admissible, is_ordered) {
            return vec![about(vec![is_ordered])];
        }
        let mut given: Vec<_> = pattern.inputs.iter().map(|input| self.pairs(test, *input)).collect();
        given.retain(|pairs| *pairs != zero);
        if let [before] = given[..]
            && let Some(progress) = self.progress(pattern, before, target)
        {
            return vec![about(progress)];
        }

        let pivot = logic.param(pattern.params.len(), test.item.clone());
        for further in self.separations(pattern, test, pivot) {
            let mut suffices = |premises: &[Term]| {
                let mask = pattern.admissible
                    & self.samples.mask_of_all(premises)
                    & self.samples.mask_of_all(&further);
                self.is_supported(mask, is_ordered)
            };
            let mut needed: Vec<_> = given.iter().map(|pairs| is_zero(logic, *pairs)).collect();
            if !suffices(&needed) {
                continue;
            }
            for premise in needed.clone() {
                let others: Vec<_> = needed.iter().copied().filter(|it| *it != premise).collect();
                if suffices(&others) {
                    needed = others;
                }
            }
            let lemma = about(vec![logic.implies(logic.and([needed, further.clone()].concat()), is_ordered)]);
            let pivots = Vec::from_iter(logic.subterms(&further).into_iter().filter(|it| *it == pivot));
            let lemma = lemma.with_params(&pivots);
            return vec![Lemma { pivots, ..lemma }];
        }
        Vec::new()
    }

    /// What may have to hold between the inputs, besides that each is in order. The first choice asks nothing.
    fn separations(&mut self, pattern: &Pattern, test: &Test, pivot: Term) -> Vec<Vec<Term>> {
        let logic = self.logic;
        let converse = test.converse(logic);
        let mut choices = vec![Vec::new()];
        for (collection, item) in
            self.searches(pattern).into_iter().filter(|(_, it)| logic.sort(*it) == test.item)
        {
            choices.extend([test, &converse].map(|test| vec![self.none(test, collection, Some(item))]));
        }
        let collections = self.collections(&pattern.inputs);
        for front in &collections {
            for back in collections.iter().filter(|back| *back != front) {
                if let Some(sides) = test.sides(logic) {
                    // The pivot itself may open the back.
                    let strict = Test { formula: logic.less(sides[0], sides[1]), ..test.clone() };
                    let mut apart = self.has_no_excluded_item(pivot);
                    apart.extend([
                        self.none(&converse, *front, Some(pivot)),
                        self.none(&strict, *back, Some(pivot)),
                    ]);
                    let is_empty = logic.sort(*back).item().map(|_| logic.is_empty(*back));
                    let between = pattern.inputs.iter().filter(|input| logic.sort(**input) == test.item);
                    for item in between {
                        choices.push(vec![
                            self.none(&converse, *front, Some(*item)),
                            self.none(test, *back, Some(*item)),
                        ]);
                    }
                    choices.push(vec![logic.or(is_empty.into_iter().chain([logic.and(apart)]))]);
                } else if test.is_equality(logic)
                    && [front, back].iter().all(|it| logic.sort(**it).item() == Some(&test.item))
                {
                    let item = logic.item_variable(*front);
                    choices.push(vec![logic.for_all(*front, item, logic.not(logic.contains(*back, item)))]);
                }
            }
        }
        choices
    }

    /// That a call lowers the count of pairs from `before` to `after`, unless it shows that there are none.
    fn progress(&mut self, pattern: &Pattern, before: Term, after: Term) -> Option<Vec<Term>> {
        let logic = self.logic;
        let mut signs: Vec<_> =
            self.flags(pattern).into_iter().flat_map(|flag| [flag, logic.not(flag)]).collect();
        let input = self.observation(before)?.value;
        let outputs = pattern.results.iter().filter(|it| logic.sort(it.term) == logic.sort(input));
        signs.extend(outputs.map(|output| logic.not(logic.equal(output.term, input))));
        let facts = |sign: Term| {
            let falls = logic.at_most(sum(logic, [after, indicator(logic, sign)]), before);
            vec![falls, logic.equal(logic.not(sign), is_zero(logic, before))]
        };
        let mut choices = signs.into_iter().map(facts);
        choices.find(|facts| self.is_supported(pattern.admissible, logic.and(facts.iter().copied())))
    }
}
