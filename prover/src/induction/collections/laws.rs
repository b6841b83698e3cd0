//! What is true of the observers themselves. The laws are proved like any other lemma.

use flang_kernel::logic::{Op, Sort, Term};

use super::Search;
use super::observers::{Observer, Test, is_zero, sum};
use super::proofs::{Instance, Lemma, Tier};
use crate::induction::cases::Wording;

impl Search<'_, '_> {
    /// No count is negative, and only a leaf has no size.
    pub fn sign_law(&mut self, observer: &Observer, sort: &Sort) -> Option<Lemma> {
        let logic = self.logic;
        let is_known =
            *observer == Observer::Position || (*observer == Observer::Size && sort.item().is_some());
        (!is_known).then_some(())?;
        let params = logic.params([sort.clone()].into_iter().chain(observer.index()));
        let count = self.observe(observer, params[0], params.get(1).copied());
        let mut parts = vec![logic.at_most(logic.integer(0), count)];
        if *observer == Observer::Size {
            let leaves = sort
                .constructors(logic.program)
                .into_iter()
                .filter(|it| !sort.fields(logic.program, *it).contains(sort));
            parts.push(
                logic.equal(is_zero(logic, count), logic.or(leaves.map(|ctor| logic.is(ctor, params[0])))),
            );
        }
        Some(Lemma { tier: Tier::Types, ..law(params, logic.and(parts), vec![count]) })
    }

    /// How two observations of one collection compare.
    pub fn comparison_law(&mut self, lesser: &Observer, greater: &Observer, sort: &Sort) -> Option<Lemma> {
        let logic = self.logic;
        let params = logic.params([sort.clone()].into_iter().chain(lesser.index()).chain(greater.index()));
        let own = lesser.index().map(|_| params[1]);
        let other = greater.index().and(params.last().copied());
        let low = self.observe(lesser, params[0], own);
        let high = self.observe(greater, params[0], other);
        let conclusion = match (lesser, greater) {
            (Observer::Tally(test), Observer::Size) if sort.item() == Some(&test.item) => {
                logic.at_most(low, high)
            }
            (Observer::Pairs(test), Observer::Size) if sort.item() == Some(&test.item) => {
                logic.implies(logic.at_most(high, logic.integer(1)), is_zero(logic, low))
            }
            (Observer::Tally(test), Observer::Pairs(repeats))
                if test == repeats && test.is_equality(logic) =>
            {
                sort.item().filter(|item| **item == test.item)?;
                logic.implies(is_zero(logic, high), logic.at_most(low, logic.integer(1)))
            }
            (Observer::Tally(narrow), Observer::Tally(wide)) if narrow == wide && !narrow.is_relation() => {
                return self.shrinking_law(narrow, sort);
            }
            (Observer::Tally(narrow), Observer::Tally(wide))
                if narrow.item == wide.item && narrow.is_relation() =>
            {
                logic.implies(self.inclusion(narrow, wide, own?, other)?, logic.at_most(low, high))
            }
            _ => return None,
        };
        // The proof of any other may compare a tally with the length.
        let tier = if matches!((lesser, greater), (Observer::Tally(_), Observer::Size)) {
            Tier::Size
        } else {
            Tier::Tally
        };
        Some(Lemma { tier, ..law(params, conclusion, vec![low, high]) })
    }

    /// A condition on which each item that passes `narrow` at `own` passes `wide` at `other`.
    fn inclusion(&self, narrow: &Test, wide: &Test, own: Term, other: Option<Term>) -> Option<Term> {
        let logic = self.logic;
        if narrow.is_equality(logic) {
            return (narrow != wide && wide.is_relation()).then(|| wide.at(logic, own, other));
        }
        let sides = narrow.sides(logic).filter(|sides| wide.sides(logic).as_ref() == Some(sides))?;
        let is_strict = logic.operands(Op::Less, narrow.formula).is_some();
        let formula = if is_strict { logic.at_most(sides[0], sides[1]) } else { wide.formula };
        Some(Test { formula, ..wide.clone() }.at(logic, own, other))
    }

    /// Numerals of one size are equal.
    pub fn numeral_law(&mut self, sort: &Sort) -> Lemma {
        let logic = self.logic;
        let params = logic.params([sort.clone(), sort.clone()]);
        let sizes = vec![self.size(params[0]), self.size(params[1])];
        let are_equal = logic.equal(params[0], params[1]);
        let before = |it: &Term| {
            sort.constructors(logic.program).into_iter().flat_map(|ctor| self.fields(ctor, *it)).next()
        };
        Lemma {
            instances: vec![Instance { lemma: None, args: params.iter().map(before).collect() }],
            triggers: vec![vec![are_equal]],
            ..law(params, logic.implies(logic.equal(sizes[0], sizes[1]), are_equal), sizes)
        }
    }

    /// Two lists in order with the same items, each as often, are equal.
    pub fn ordered_lists_law(&mut self, test: &Test) -> Lemma {
        let logic = self.logic;
        let params = logic.params([test.item.clone().list(), test.item.clone().list()]);
        let (one, other) = (params[0], params[1]);
        let pairs = vec![self.pairs(test, one), self.pairs(test, other)];
        let mut premises = vec![self.within(one, other), self.within(other, one)];
        premises.extend(pairs.iter().map(|pairs| is_zero(logic, *pairs)));
        premises.extend(params.iter().flat_map(|list| self.has_no_excluded_item(*list)));
        let tails =
            Instance { lemma: None, args: params.iter().map(|list| Some(logic.tail(*list))).collect() };
        scheme(law(params, logic.implies(logic.and(premises), logic.equal(one, other)), pairs), tails)
    }

    /// Two lists of one length are equal, or differ at some index.
    pub fn positions_law(&mut self, list: &Sort) -> Lemma {
        let logic = self.logic;
        let params = logic.params([list.clone(), list.clone()]);
        let (one, other) = (params[0], params[1]);
        let zero = logic.integer(0);
        let tails = [logic.tail(one), logic.tail(other)];
        let wording = Wording {
            russian: "первое различие _ и _",
            english: "the first difference of _ and _",
            operands: params.clone(),
        };
        let def = self.define(&params, Sort::Integer, wording, |_, itself| {
            let differ =
                logic.or([logic.is_empty(other), logic.not(logic.equal(logic.head(one), logic.head(other)))]);
            vec![zero, logic.ite(differ, zero, logic.offset(itself(&tails), 1))]
        });
        let index = logic.call(def, &params).value;
        let [left, right] = [one, other].map(|list| self.observe(&Observer::Position, list, Some(index)));
        let differ = [
            logic.at_most(zero, index),
            logic.less(index, logic.length(one)),
            logic.not(logic.equal(left, right)),
        ];
        let is_settled = logic.or([logic.equal(one, other), logic.and(differ)]);
        let conclusion = logic.implies(logic.equal(logic.length(one), logic.length(other)), is_settled);
        scheme(law(params, conclusion, vec![index]), Instance { lemma: None, args: tails.map(Some).to_vec() })
    }

    /// The items of one list and then those of another.
    pub fn joined(&self, front: Term, back: Term) -> Term {
        let logic = self.logic;
        let params = logic.params([logic.sort(front), logic.sort(back)]);
        let wording =
            Wording { russian: "_, а затем _", english: "_ followed by _", operands: params.clone() };
        let def = self.define(&params, logic.sort(back), wording, |_, itself| {
            vec![params[1], logic.cons(logic.head(params[0]), itself(&[logic.tail(params[0]), params[1]]))]
        });
        logic.call(def, &[front, back]).value
    }

    /// The pigeonhole principle: a list within another is no longer, even with any one item left out of both.
    pub fn pigeonhole_law(&mut self, list: &Sort) -> Option<Lemma> {
        let logic = self.logic;
        let params = logic.params([list.clone(), list.clone(), list.item()?.clone()]);
        let (part, whole, item) = (params[0], params[1], params[2]);
        let own = logic.params([list.clone(), list.item()?.clone()]);
        let wording =
            Wording {
                russian: "_ без первого _", english: "_ without its first _", operands: own.clone()
            };
        let without = self.define(&own, list.clone(), wording, |_, itself| {
            let (head, tail) = (logic.head(own[0]), logic.tail(own[0]));
            vec![
                own[0],
                logic.ite(logic.equal(head, own[1]), tail, logic.cons(head, itself(&[tail, own[1]]))),
            ]
        });
        let lengths = [logic.length(part), logic.length(whole)];
        let left = sum(logic, [lengths[0], self.occurrences(whole, item)]);
        let right = sum(logic, [lengths[1], self.occurrences(part, item)]);
        let is_no_longer = logic.and([logic.at_most(lengths[0], lengths[1]), logic.at_most(left, right)]);
        let conclusion = logic.implies(self.within(part, whole), is_no_longer);
        let rest = [logic.tail(part), logic.call(without, &[whole, logic.head(part)]).value, item];
        let lemma = Lemma { pivots: vec![item], ..law(params, conclusion, vec![lengths[0]]) };
        Some(scheme(lemma, Instance { lemma: None, args: rest.map(Some).to_vec() }))
    }
}

/// It is proved by unfolding its `subjects`, and used wherever all of them are found.
pub fn law(params: Vec<Term>, conclusion: Term, subjects: Vec<Term>) -> Lemma {
    let triggers = vec![subjects.clone()];
    Lemma { params, parts: vec![conclusion], subjects, triggers, tier: Tier::Tally, ..Lemma::default() }
}

/// A law that is used only where a goal asks for it, and that has the induction hypothesis at this one `step`.
fn scheme(law: Lemma, step: Instance) -> Lemma {
    Lemma { triggers: Vec::new(), instances: vec![step], tier: Tier::Goal, ..law }
}
