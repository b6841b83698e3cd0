//! Which values are collections, what their items are, and by what the program compares those.

use flang_kernel::encode::Statement;
use flang_kernel::logic::{Callee, Ctor, Head, Op, Sort, Term};
use flang_lang::ir::EachKind;
use rustc_hash::FxHashMap;

use super::Search;
use super::observers::Test;
use crate::induction::cases::Form;
use crate::induction::lemmas::only_bounds_lengths;

const MAX_KEYS: usize = 3;
const MAX_FIELDS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// It has no fields, or none that we can follow.
    Plain,
    /// A record or a sum that holds no value of its own sort.
    Compound,
    /// Zero, or one more than another.
    Numeral,
    /// A list or a tree.
    Collection,
}

#[derive(Default)]
pub struct Shapes {
    /// The sorts of what the collections in the goal's reach hold.
    pub items: Vec<Sort>,
    /// Terms over an item that the program compares by size.
    keys: Vec<Term>,
    /// The fields of trees that the program calculates, such as a height. They hold no items.
    calculated: Vec<(Ctor, usize)>,
    /// The calls that make a tree from no other, each over the parameters of the function that has it.
    pub producers: Vec<Term>,
    /// The calls of the predicates on one tree.
    pub predicates: Vec<Term>,
    kinds: FxHashMap<Sort, Kind>,
    relations: FxHashMap<Sort, Vec<Test>>,
}

/// What a value consists of, where `guard` holds.
#[derive(Clone, Copy)]
pub struct Component {
    pub guard: Term,
    pub term: Term,
}

impl Search<'_, '_> {
    /// Reads the `goals` and all that they reach.
    pub fn survey(&mut self, goals: &[Statement]) {
        let logic = self.logic;
        let formulas: Vec<_> = goals.iter().flat_map(Statement::formulas).map(|it| self.inline(it)).collect();
        let mut scopes = vec![formulas.clone()];
        for def in self.view.reached_through_wrappers(&formulas) {
            let body = self.view.encoder.definition(def).ok();
            scopes.extend(body.map(|body| vec![self.inline(body.value)]));
        }
        let terms = logic.subterms(&scopes.concat());
        self.view.charge(30 * terms.len() as u64);
        for node in terms.iter().map(|term| logic.node(*term)) {
            if let (Head::Construct(ctor), Sort::Data(..)) = (&node.head, &node.sort)
                && self.kind(&node.sort) == Kind::Collection
            {
                let is_calculated =
                    |at: &usize| matches!(logic.node(node.args[*at]).head, Head::Op(Op::Arithmetic(_)));
                self.shapes
                    .calculated
                    .extend((0..node.args.len()).filter(is_calculated).map(|at| (*ctor, at)));
            }
        }
        for term in &terms {
            for item in self.items_of(&logic.sort(*term)) {
                if !self.shapes.items.contains(&item) {
                    self.shapes.items.push(item);
                }
            }
        }
        let mut rich = self.shapes.items.clone();
        rich.retain(|item| *item == Sort::Text || self.kind(item) == Kind::Compound);
        self.samples.interpreter.sampler.pooled = rich;
        terms.iter().for_each(|term| self.note_key(*term));
        scopes.iter().for_each(|scope| self.note_trees(scope));
        for term in logic.subterms(&formulas) {
            if let Head::Call(def) = logic.node(term).head
                && self.view.form(def) == Form::Each(EachKind::ForAll)
            {
                self.quantifiers.push(def);
            }
        }
        goals[0].premises.iter().for_each(|premise| self.note_exclusion(*premise));
    }

    fn note_key(&mut self, comparison: Term) {
        let logic = self.logic;
        let node = logic.node(comparison);
        let Head::Op(Op::Less | Op::AtMost) = node.head else { return };
        for item in self.shapes.items.clone() {
            let param = logic.param(0, item.clone());
            let key = |side: Term| {
                let parts = logic.subterms(&[side]).into_iter().rev();
                let is_given = |it: &Term| matches!(logic.node(*it).head, Head::Param(_) | Head::Select(..));
                let part = parts.filter(is_given).find(|part| logic.sort(*part) == item)?;
                Some(logic.replace(side, part, param))
                    .filter(|key| logic.is_template(*key, std::slice::from_ref(&item)))
            };
            if let Some(key) = key(node.args[0]).filter(|it| key(node.args[1]) == Some(*it))
                && !self.shapes.keys.contains(&key)
            {
                self.shapes.keys.push(key);
            }
        }
    }

    fn note_trees(&mut self, scope: &[Term]) {
        let logic = self.logic;
        for term in logic.subterms(scope) {
            let node = logic.node(term);
            let Head::Call(def) = node.head else { continue };
            let mut is_tree = |sort: &Sort| sort.item().is_none() && self.kind(sort) == Kind::Collection;
            if is_tree(&node.sort) {
                let is_source = |sort: &Sort| {
                    let parts = sort.parts(logic.program).unwrap_or_default();
                    !matches!(sort, Sort::Function(..)) && *sort != node.sort && !parts.contains(&node.sort)
                };
                if logic.nodes(&[term]).all(|it| !matches!(it.head, Head::Param(_)) || is_source(&it.sort)) {
                    self.shapes.producers.push(term);
                }
            } else if let (Sort::Bool, &[tree]) = (&node.sort, &node.args[..])
                && matches!(logic.callee(def), Callee::Function(..))
                && is_tree(&logic.sort(tree))
            {
                self.shapes.predicates.push(logic.call(def, &logic.params([logic.sort(tree)])).value);
            }
        }
    }

    fn note_exclusion(&mut self, premise: Term) {
        let logic = self.logic;
        if let Some(test) = self.failure_test(premise)
            && self.shapes.items.contains(&test.item)
            && !only_bounds_lengths(logic, premise)
            && !self.excluded.contains(&test)
        {
            self.excluded.push(test);
        }
    }

    /// For a quantifier that depends on nothing but its list, the test by which an item breaks it.
    pub fn failure_test(&mut self, quantifier: Term) -> Option<Test> {
        let logic = self.logic;
        let Head::Call(def) = logic.node(quantifier).head else { return None };
        let Callee::Loop(each) = logic.callee(def) else { return None };
        let [list] = &each.params[..] else { return None };
        (self.view.form(def) == Form::Each(EachKind::ForAll)).then_some(())?;
        let formula = logic.not(self.inline(logic.holds(each.step)));
        Some(Test { item: list.item()?.clone(), index: None, formula })
    }

    pub fn kind(&mut self, sort: &Sort) -> Kind {
        let program = self.logic.program;
        *self.shapes.kinds.entry(sort.clone()).or_insert_with(|| {
            let constructors = sort.constructors(program);
            let fields: Vec<_> = constructors.iter().flat_map(|ctor| sort.fields(program, *ctor)).collect();
            let leads_back =
                |it: &Sort| it != sort && it.parts(program).is_none_or(|parts| parts.contains(sort));
            if sort.item().is_some() {
                Kind::Collection
            } else if fields.is_empty() || fields.iter().any(leads_back) {
                Kind::Plain
            } else if !fields.contains(sort) {
                Kind::Compound
            } else if constructors.len() == 2 && fields.len() == 1 {
                Kind::Numeral
            } else {
                Kind::Collection
            }
        })
    }

    /// The fields of `ctor` that may hold items.
    pub fn fields(&self, ctor: Ctor, value: Term) -> Vec<Term> {
        let logic = self.logic;
        let positions = 0..logic.sort(value).fields(logic.program, ctor).len();
        let held = positions.filter(|position| !self.shapes.calculated.contains(&(ctor, *position)));
        held.map(|position| logic.select(ctor, position, value)).collect()
    }

    /// The sorts of the items of a collection, through any collections inside it.
    pub fn items_of(&mut self, sort: &Sort) -> Vec<Sort> {
        let logic = self.logic;
        let mut items = Vec::new();
        if self.kind(sort) != Kind::Collection {
            return items;
        }
        let value = logic.param(0, sort.clone());
        let fields: Vec<_> =
            sort.constructors(logic.program).into_iter().flat_map(|it| self.fields(it, value)).collect();
        for field in fields.into_iter().map(|field| logic.sort(field)).filter(|field| field != sort) {
            let inner = self.items_of(&field);
            for item in if inner.is_empty() { vec![field] } else { inner } {
                if !items.contains(&item) {
                    items.push(item);
                }
            }
        }
        items
    }

    pub fn is_collection(&mut self, term: Term) -> bool {
        self.kind(&self.logic.sort(term)) == Kind::Collection
    }

    /// `value`, or the fields of a record or a sum that is not itself an item.
    pub fn components(&mut self, value: Term) -> Vec<Component> {
        let logic = self.logic;
        let sort = logic.sort(value);
        let mut fields = Vec::new();
        if self.kind(&sort) == Kind::Compound && !self.shapes.items.contains(&sort) {
            for ctor in sort.constructors(logic.program) {
                fields
                    .extend(self.fields(ctor, value).into_iter().map(|field| (logic.is(ctor, value), field)));
            }
        }
        if fields.is_empty() || fields.len() > MAX_FIELDS {
            return vec![Component { guard: logic.bool(true), term: value }];
        }
        let mut components = Vec::new();
        for (guard, field) in fields {
            let inner = self.components(field).into_iter();
            components.extend(inner.map(|it| Component { guard: logic.and([guard, it.guard]), ..it }));
        }
        components.truncate(MAX_FIELDS);
        components
    }

    /// The ways to compare an item with another: equality first, then the order of each key, then equal fields.
    pub fn relations(&mut self, item: &Sort) -> Vec<Test> {
        if let Some(known) = self.shapes.relations.get(item) {
            return known.clone();
        }
        let logic = self.logic;
        let [one, other] = [0, 1].map(|position| logic.param(position, item.clone()));
        let mut keys = self.shapes.keys.clone();
        keys.retain(|key| logic.is_template(*key, std::slice::from_ref(item)));
        keys.truncate(MAX_KEYS);
        if self.kind(item) == Kind::Numeral {
            keys.push(self.size(one));
        }
        let sides = |key| [key, logic.instantiate(key, &[other])];
        let mut formulas = vec![logic.equal(one, other)];
        for [left, right] in keys.into_iter().map(sides) {
            formulas.extend([logic.less(left, right), logic.less(right, left)]);
            formulas.extend([logic.at_most(left, right), logic.at_most(right, left)]);
        }
        if let [only] = item.constructors(logic.program)[..] {
            let fields = self.fields(only, one).into_iter().take(MAX_FIELDS).map(sides);
            formulas.extend(fields.map(|[left, right]| logic.equal(left, right)));
        }
        let test = |formula| Test { item: item.clone(), index: Some(item.clone()), formula };
        let relations: Vec<_> = formulas.into_iter().map(test).collect();
        self.shapes.relations.insert(item.clone(), relations.clone());
        relations
    }
}
