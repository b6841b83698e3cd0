//! What a contract can say of a collection. The program need have no word for it: each observer is an auxiliary
//! function of the proof.

use flang_kernel::logic::{Auxiliary, Callee, Ctor, Def, Head, ListFunction, Logic, Op, Sort, Term};
use flang_lang::ir::Arithmetic;

use super::Search;
use super::shapes::Kind;
use crate::induction::cases::Wording;

/// A formula over an item, which is parameter 0, and perhaps an index, which is parameter 1.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Test {
    pub item: Sort,
    pub index: Option<Sort>,
    pub formula: Term,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Observer {
    /// The length of a list, the number of inner nodes of a tree, or the value of a numeral.
    Size,
    /// The sum of the sizes of the collections in a list.
    InnerSize,
    /// How many items pass the test, at any depth.
    Tally(Test),
    /// How many items pass the test against an earlier item, or against a node of a tree on whose wrong side they are.
    /// For "is less than" these are the inversions, and for "equals" the repeats.
    Pairs(Test),
    /// The item of a list at an index.
    Position,
}

/// An observer, applied.
#[derive(Clone)]
pub struct Observation {
    pub observer: Observer,
    pub value: Term,
    pub index: Option<Term>,
}

/// The items under one field of a tree's node that pass a test against another field.
struct Side {
    ctor: Ctor,
    test: Test,
    subtree: Term,
    key: Term,
}

impl Test {
    pub fn equality(logic: &Logic, item: &Sort) -> Test {
        let formula = logic.equal(logic.param(0, item.clone()), logic.param(1, item.clone()));
        Test { item: item.clone(), index: Some(item.clone()), formula }
    }

    pub fn is_equality(&self, logic: &Logic) -> bool {
        *self == Test::equality(logic, &self.item)
    }

    /// Whether it compares two items.
    pub fn is_relation(&self) -> bool {
        self.index.as_ref() == Some(&self.item)
    }

    /// For an order, the lesser side and the greater.
    pub fn sides(&self, logic: &Logic) -> Option<Vec<Term>> {
        let sides =
            logic.operands(Op::Less, self.formula).or_else(|| logic.operands(Op::AtMost, self.formula));
        sides.filter(|_| self.is_relation())
    }

    pub fn converse(&self, logic: &Logic) -> Test {
        let swapped = [1, 0].map(|position| logic.param(position, self.item.clone()));
        Test { formula: logic.instantiate(self.formula, &swapped), ..self.clone() }
    }

    pub fn at(&self, logic: &Logic, item: Term, index: Option<Term>) -> Term {
        logic.instantiate(self.formula, &[&[item], index.as_slice()].concat())
    }
}

impl Observer {
    pub fn index(&self) -> Option<Sort> {
        match self {
            Observer::Tally(test) => test.index.clone(),
            Observer::Position => Some(Sort::Integer),
            Observer::Size | Observer::InnerSize | Observer::Pairs(_) => None,
        }
    }
}

pub fn sum(logic: &Logic, terms: impl IntoIterator<Item = Term>) -> Term {
    let zero = logic.integer(0);
    let terms = terms.into_iter().filter(|term| *term != zero);
    terms.reduce(|sum, term| logic.arithmetic(Arithmetic::Add, sum, term)).unwrap_or(zero)
}

pub fn indicator(logic: &Logic, condition: Term) -> Term {
    logic.ite(condition, logic.integer(1), logic.integer(0))
}

pub fn is_zero(logic: &Logic, count: Term) -> Term {
    match logic.operands(Op::Ite, count) {
        Some(parts) if count == indicator(logic, parts[0]) => logic.not(parts[0]),
        _ => logic.equal(count, logic.integer(0)),
    }
}

impl Search<'_, '_> {
    pub fn size(&mut self, value: Term) -> Term {
        self.observe(&Observer::Size, value, None)
    }

    pub fn tally(&mut self, test: &Test, value: Term, index: Option<Term>) -> Term {
        self.observe(&Observer::Tally(test.clone()), value, index)
    }

    /// That no item of `value` passes `test`.
    pub fn none(&mut self, test: &Test, value: Term, index: Option<Term>) -> Term {
        is_zero(self.logic, self.tally(test, value, index))
    }

    pub fn occurrences(&mut self, value: Term, item: Term) -> Term {
        self.tally(&Test::equality(self.logic, &self.logic.sort(item)), value, Some(item))
    }

    pub fn pairs(&mut self, test: &Test, value: Term) -> Term {
        self.observe(&Observer::Pairs(test.clone()), value, None)
    }

    /// That no item occurs more often in the list `part` than in `whole`.
    pub fn within(&mut self, part: Term, whole: Term) -> Term {
        let logic = self.logic;
        let item = logic.item_variable(part);
        logic.for_all(part, item, logic.at_most(self.occurrences(part, item), self.occurrences(whole, item)))
    }

    /// That `whole` contains each item of `part`.
    pub fn subset(&self, part: Term, whole: Term) -> Term {
        let item = self.logic.item_variable(part);
        self.logic.for_all(part, item, self.logic.contains(whole, item))
    }

    /// The constant 0 where the observer has nothing to count.
    pub fn observe(&mut self, observer: &Observer, value: Term, index: Option<Term>) -> Term {
        let logic = self.logic;
        let sort = logic.sort(value);
        let zero = logic.integer(0);
        let args = [&[value], index.as_slice()].concat();
        match (observer, self.kind(&sort)) {
            (Observer::Position, _) => logic.list_call(ListFunction::Item, &args),
            (Observer::Size, _) if sort.item().is_some() => logic.length(value),
            (Observer::Tally(test), _) if test.item == sort => indicator(logic, test.at(logic, value, index)),
            (Observer::Tally(_) | Observer::Pairs(_), _) if self.shapes.items.contains(&sort) => zero,
            (Observer::InnerSize, _) if sort.item().is_none_or(|it| self.kind(it) != Kind::Collection) => {
                zero
            }
            (Observer::Size, Kind::Compound) | (_, Kind::Plain) => zero,
            (_, Kind::Compound) => sort.constructors(logic.program).into_iter().fold(zero, |others, ctor| {
                let fields = self.fields(ctor, value).into_iter();
                let inside = sum(logic, fields.map(|field| self.observe(observer, field, index)));
                logic.ite(logic.is(ctor, value), inside, others)
            }),
            _ => self.definition(observer, &sort).map_or(zero, |def| logic.call(def, &args).value),
        }
    }

    /// Each observation in `term`, as a trigger.
    pub fn triggers(&self, term: Term) -> Vec<Vec<Term>> {
        let mut triggers = Vec::new();
        self.logic.rewrite(term, &mut |part| {
            let is_count = self.observation(part).is_some_and(|it| it.observer != Observer::Size);
            triggers.extend(is_count.then(|| vec![part]));
            is_count.then_some(part)
        });
        triggers
    }

    pub fn observation(&self, term: Term) -> Option<Observation> {
        let node = self.logic.node(term);
        let Head::Call(def) = node.head else { return None };
        let observer = self.observers.get(&def).cloned().or_else(|| match self.logic.callee(def) {
            Callee::List(ListFunction::Length, _) => Some(Observer::Size),
            Callee::List(ListFunction::Item, _) => Some(Observer::Position),
            _ => None,
        })?;
        Some(Observation { observer, value: node.args[0], index: node.args.get(1).copied() })
    }

    fn definition(&mut self, observer: &Observer, sort: &Sort) -> Option<Def> {
        let key = (observer.clone(), sort.clone());
        if let Some(known) = self.definitions.get(&key) {
            return *known;
        }
        // A list inside a tree that holds lists of itself leads back here, and counts for nothing.
        self.definitions.insert(key.clone(), None);
        let logic = self.logic;
        let params = logic.params([sort.clone()].into_iter().chain(observer.index()));
        let sides =
            if let Observer::Pairs(test) = observer { self.sides(test, params[0]) } else { Vec::new() };
        let def = self.summation(&params, wording(logic, observer, &params), |search, ctor| {
            let (own, others): (Vec<_>, Vec<_>) =
                search.fields(ctor, params[0]).into_iter().partition(|field| logic.sort(*field) == *sort);
            let mut terms: Vec<_> = match observer {
                Observer::Size => return logic.integer(i32::from(!own.is_empty())),
                Observer::InnerSize => others.into_iter().map(|field| search.size(field)).collect(),
                _ => others
                    .into_iter()
                    .map(|it| search.observe(observer, it, params.get(1).copied()))
                    .collect(),
            };
            let sides = sides.iter().filter(|side| side.ctor == ctor);
            terms.extend(sides.map(|side| search.tally(&side.test, side.subtree, Some(side.key))));
            sum(logic, terms)
        });
        if let Some(def) = def {
            self.observers.entry(def).or_insert(observer.clone());
        }
        self.definitions.insert(key, def);
        def
    }

    /// The sum of `local` over the nodes of the first of `params`. `None` if that is plainly 0.
    fn summation(
        &mut self,
        params: &[Term],
        wording: Wording,
        mut local: impl FnMut(&mut Self, Ctor) -> Term,
    ) -> Option<Def> {
        let logic = self.logic;
        let sort = logic.sort(params[0]);
        let locals: Vec<_> =
            sort.constructors(logic.program).into_iter().map(|it| (it, local(self, it))).collect();
        locals.iter().any(|(_, local)| *local != logic.integer(0)).then_some(())?;
        Some(self.define(params, Sort::Integer, wording, |search, itself| {
            let case = |(ctor, local)| {
                let own =
                    search.fields(ctor, params[0]).into_iter().filter(|field| logic.sort(*field) == sort);
                sum(
                    logic,
                    [local].into_iter().chain(own.map(|field| itself(&[&[field], &params[1..]].concat()))),
                )
            };
            locals.into_iter().map(case).collect()
        }))
    }

    /// `cases` gets the way to call the function that it defines.
    pub fn define(
        &self,
        params: &[Term],
        result: Sort,
        wording: Wording,
        cases: impl FnOnce(&Self, &dyn Fn(&[Term]) -> Term) -> Vec<Term>,
    ) -> Def {
        let logic = self.logic;
        let params = params.iter().map(|param| logic.sort(*param)).collect();
        let auxiliary = Auxiliary { params, result: result.clone(), cases: Vec::new() };
        let itself = auxiliary.itself(logic);
        let cases = cases(self, &|args| logic.op(Op::Apply, &[&[itself], args].concat(), result.clone()));
        let def = logic.define(Callee::Auxiliary(Auxiliary { cases, ..auxiliary }));
        self.view.wordings.borrow_mut().insert(def, wording);
        def
    }

    /// Where no item should pass `test`. For a tree, that is wherever none does in the trees that the program makes.
    fn sides(&mut self, test: &Test, whole: Term) -> Vec<Side> {
        let logic = self.logic;
        let sort = logic.sort(whole);
        let mut sides = Vec::new();
        for ctor in sort.constructors(logic.program) {
            let fields = self.fields(ctor, whole);
            let of_sort =
                |sort: &Sort| Vec::from_iter(fields.iter().copied().filter(|it| logic.sort(*it) == *sort));
            for key in of_sort(&test.item) {
                for subtree in of_sort(&sort) {
                    let tests =
                        [test.clone()].into_iter().chain(sort.item().is_none().then(|| test.converse(logic)));
                    sides.extend(tests.map(|test| Side { ctor, test, subtree, key }));
                }
            }
        }
        if sort.item().is_some() {
            return sides;
        }
        let made = self.shapes.producers.iter().map(|tree| (*tree, logic.bool(true)));
        let accepted = self.shapes.predicates.iter().map(|call| (logic.node(*call).args[0], *call));
        let sources: Vec<_> = made.chain(accepted).filter(|(tree, _)| logic.sort(*tree) == sort).collect();
        let Some(&(tree, condition)) = sources.first() else { return Vec::new() };
        sides.retain(|side| {
            let wording = wording(logic, &Observer::Pairs(side.test.clone()), &[whole]);
            let def = self.summation(&[whole], wording, |search, ctor| match ctor == side.ctor {
                true => search.tally(&side.test, side.subtree, Some(side.key)),
                false => logic.integer(0),
            });
            def.is_some_and(|def| {
                let mask = self.samples.mask(condition);
                self.holds(mask, is_zero(logic, logic.call(def, &[tree]).value))
            })
        });
        sides
    }
}

fn wording(logic: &Logic, observer: &Observer, params: &[Term]) -> Wording {
    let (russian, english, operands) = match observer {
        Observer::Tally(test) => {
            let item = logic.variable(test.item.clone());
            let operands = vec![item, params[0], test.at(logic, item, params.get(1).copied())];
            ("число таких _ в _, что _", "the count of _ in _ where _", operands)
        }
        Observer::Pairs(test) => {
            let [earlier, later] = [(); 2].map(|()| logic.variable(test.item.clone()));
            let operands = vec![earlier, later, params[0], test.at(logic, later, Some(earlier))];
            ("число пар _ перед _ в _, где _", "the count of _ before _ in _ where _", operands)
        }
        Observer::InnerSize => ("сумма размеров в _", "the sum of the sizes in _", params.to_vec()),
        Observer::Size | Observer::Position => ("размер _", "the size of _", params.to_vec()),
    };
    Wording { russian, english, operands }
}
