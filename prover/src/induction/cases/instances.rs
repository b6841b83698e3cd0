//! Adds to a graph the instances of lemmas and of the induction hypothesis that it has a use for.

use std::hash::BuildHasher;

use flang_kernel::encode::Statement;
use flang_kernel::logic::{Head, Sort, Term};
use flang_kernel::rules::{Fact, InductionScheme, Measure, Order};
use flang_lang::ir::EachKind;
use rustc_hash::FxBuildHasher;

use super::egraph::{EGraph, Id, Reason, TRUE};
use super::matching::{Index, Match};
use super::rule::{Rule, is_call, params_in};
use super::view::{Form, View};

const MAX_ROUNDS: usize = 6;
const MAX_GENERATION: usize = 5;
/// An instance that brings larger terms is made only of e-nodes this young.
const MAX_GROWING_GENERATION: usize = 1;
/// How many e-nodes the lemmas may add between one case split and the next.
const MAX_GROWTH: usize = 300;

pub(super) struct Hypothesis<'h> {
    pub scheme: &'h InductionScheme,
    formula: Term,
    /// A parameter that the pattern lacks keeps its value.
    patterns: Vec<Vec<Term>>,
}

impl<'h> Hypothesis<'h> {
    /// `statement` is that of the scheme, in normal form.
    pub fn new(view: &View, scheme: &'h InductionScheme, statement: &Statement) -> Self {
        let measured = match scheme.order() {
            Order::FromEnd(position) => 1 << (position % 64),
            Order::Descending(measures) => measures.iter().fold(0, |all, measure| match *measure {
                Measure::Part(position) => all | 1 << (position % 64),
                Measure::Falling(term) | Measure::Rising(term) => all | params_in(view, term),
            }),
        };
        let mut patterns = view.logic.subterms(&statement.formulas());
        patterns.retain(|part| is_call(view, *part) && params_in(view, *part) & measured != 0);
        let pairs =
            patterns.iter().enumerate().flat_map(|(at, a)| patterns[..at].iter().map(|b| vec![*b, *a]));
        let pairs = pairs.filter(|pair| differ_in_a_quantity(view, pair[0], pair[1]));
        let patterns = patterns.iter().map(|pattern| vec![*pattern]).chain(pairs).collect();
        Self { scheme, formula: statement.formula(view.logic), patterns }
    }
}

/// Whether two calls are of one function, and differ only in numeric parameters, as in a claim of monotonicity.
/// The hypothesis is then needed where both have moved on.
fn differ_in_a_quantity(view: &View, one: Term, other: Term) -> bool {
    let [one, other] = [one, other].map(|call| view.logic.node(call));
    let is_quantity = |arg: &Term| {
        let node = view.logic.node(*arg);
        matches!((&node.head, &node.sort), (Head::Param(_), Sort::Number | Sort::Integer | Sort::Word(_)))
    };
    matches!(one.head, Head::Call(_))
        && one.head == other.head
        && one.args.iter().zip(&other.args).all(|(a, b)| a == b || is_quantity(a) && is_quantity(b))
}

impl EGraph<'_, '_> {
    pub(super) fn saturate(&mut self, hypothesis: &Hypothesis, rules: &[Rule]) {
        self.close();
        let limit = self.enodes.len() + MAX_GROWTH;
        for _ in 0..MAX_ROUNDS {
            if self.is_contradictory() || self.is_full() {
                return;
            }
            let index = Index::of(self);
            let mut found = Vec::new();
            for (rule, trigger) in rules.iter().flat_map(|rule| std::iter::repeat(rule).zip(&rule.triggers)) {
                let oldest = if trigger.grows { MAX_GROWING_GENERATION } else { MAX_GENERATION };
                let matches = index.matches(self, &trigger.patterns, rule.statement.params.len(), oldest);
                found.extend(matches.into_iter().map(|it| (rule, trigger.grows, it)));
            }
            found.sort_by_key(|(rule, grows, found)| (!rule.defines, found.generation + usize::from(*grows)));

            let arity = hypothesis.scheme.variables().len();
            for pattern in &hypothesis.patterns {
                for found in index.matches(self, pattern, arity, MAX_GROWING_GENERATION + 1) {
                    self.assume_hypothesis(hypothesis, &found);
                }
            }
            self.assume_quantifiers();
            for (rule, _, found) in found {
                if self.enodes.len() < limit {
                    self.assume_lemma(rule, &found);
                }
            }
            if !self.is_changed {
                return;
            }
            self.close();
        }
    }

    /// Whether this is the first time that `source` is instantiated at these classes.
    fn is_new(&mut self, source: impl std::hash::Hash, bound: &[Option<Id>]) -> bool {
        let classes: Vec<_> = bound.iter().map(|id| id.map(|id| self.oldest(id))).collect();
        self.tried.insert(FxBuildHasher.hash_one((source, classes)))
    }

    fn assume_instance(&mut self, formula: Term, fact: Fact, generation: usize) {
        self.view.charge(100);
        let id = self.add(formula, generation);
        self.instances.push(id);
        self.learn(id, TRUE, Reason { fact: Some(fact), ..Reason::default() });
    }

    pub(super) fn assume_at(&mut self, rule: &Rule, args: Vec<Term>, generation: usize) {
        let formula = self.view.normalise(self.view.logic.instantiate(rule.formula, &args));
        self.assume_instance(formula, Fact::Instance(rule.lemma, args), generation);
    }

    /// A quantifier that fails does so at some item, and one that holds does so at each item in sight.
    fn assume_quantifiers(&mut self) {
        let view = self.view;
        let logic = view.logic;
        let (mut loops, mut memberships) = (Vec::new(), Vec::new());
        for (id, enode) in self.enodes.iter().enumerate() {
            let Head::Call(def) = enode.node.head else { continue };
            match view.form(def) {
                _ if enode.duplicate_of.is_some()
                    || enode.reduct.is_some()
                    || enode.generation > MAX_GROWING_GENERATION + 1 => {}
                Form::Each(kind) => loops.push((id, def, kind)),
                Form::Contains => memberships.push(id),
                Form::Other => {}
            }
        }
        for (id, def, kind) in loops {
            let enode = self.enodes[id].clone();
            let is_quantifier = kind == EachKind::ForAll;
            let is_about = |membership: &&Id| {
                let list = self.root(self.enodes[**membership].args[0]);
                list == self.root(enode.args[0]) || list == self.root(id)
            };
            let items = memberships.iter().filter(is_about).map(|it| Some(self.enodes[*it].args[1]));
            let wanted: Vec<_> = match self.truth(id) {
                Some(false) if self.value(enode.args[0]).is_none() => vec![None],
                None | Some(false) if is_quantifier => Vec::new(),
                _ => items.collect(),
            };
            for item in wanted {
                if self.is_new(id, &[item]) {
                    let args = enode.node.args.clone();
                    let item = item.map(|item| self.enodes[item].term);
                    let formula = view.normalise(view.encoder.membership(def, &args, item));
                    if logic.as_bool(formula).is_none() {
                        let fact = Fact::Membership(def, args, item);
                        self.assume_instance(formula, fact, enode.generation + 1);
                    }
                }
            }
        }
    }

    fn assume_lemma(&mut self, rule: &Rule, found: &Match) {
        if !self.is_new(rule.lemma, &found.bound) {
            return;
        }
        let view = self.view;
        let logic = view.logic;
        let args = found.bound.iter().zip(&rule.statement.params).map(|(id, sort)| match id {
            Some(id) => self.enodes[self.oldest(*id)].term,
            None => logic.variable(sort.clone()),
        });
        let args: Vec<_> = args.collect();
        let right = logic.node(rule.statement.conclusion).args.get(1).filter(|_| rule.defines).copied();
        let reduct = right.map(|right| view.normalise(logic.instantiate(right, &args)));
        let generation = found.generation + usize::from(!rule.defines);
        self.assume_at(rule, args, generation);
        if let Some(reduct) = reduct {
            self.enodes[found.at].reduct = Some(self.add(reduct, generation));
        }
    }

    fn assume_hypothesis(&mut self, hypothesis: &Hypothesis, found: &Match) {
        let view = self.view;
        let scheme = hypothesis.scheme;
        let pairs = found.bound.iter().zip(scheme.variables());
        let bound: Vec<_> = pairs.map(|(id, own)| id.or_else(|| self.find(*own))).collect();
        let term = |(id, own): (&Option<Id>, &Term)| id.map_or(*own, |id| self.enodes[self.oldest(id)].term);
        let mut args: Vec<_> = bound.iter().zip(scheme.variables()).map(term).collect();
        if self.descends(scheme, &bound, &mut args) && self.is_new((), &bound) {
            let instance = view.logic.instantiate(hypothesis.formula, &args);
            let formula = view.normalise(view.logic.implies(scheme.is_smaller(view.logic, &args), instance));
            self.assume_instance(formula, Fact::Hypothesis(args), found.generation + 1);
        }
    }

    /// Whether the classes may be smaller than the scheme's variables. Rewrites `args` so that it shows.
    fn descends(&self, scheme: &InductionScheme, bound: &[Option<Id>], args: &mut [Term]) -> bool {
        let is = |at: usize, term| bound[at].is_some_and(|id| self.is_in_class(term, id));
        let measures = match (scheme.order(), scheme.shortened()) {
            (Order::FromEnd(position), Some((front, _))) => {
                args[*position] = front;
                return is(*position, front);
            }
            (Order::Descending(measures), _) => measures,
            _ => return false,
        };
        for measure in measures {
            match *measure {
                Measure::Part(position) => {
                    let whole = scheme.variables()[position];
                    let part = bound[position].zip(self.find(whole));
                    if let Some(part) = part.and_then(|(part, class)| self.path_to(part, class, whole, 6)) {
                        args[position] = part;
                        return true;
                    } else if !is(position, whole) {
                        return false;
                    }
                    args[position] = whole;
                }
                Measure::Falling(term) | Measure::Rising(term) => {
                    let used = params_in(self.view, term);
                    let is_changed =
                        |at: usize| used >> (at % 64) & 1 == 1 && !is(at, scheme.variables()[at]);
                    if (0..args.len()).any(is_changed) {
                        return true;
                    }
                }
            }
        }
        false
    }

    fn is_in_class(&self, term: Term, class: Id) -> bool {
        self.find(term).is_some_and(|id| self.are_equal(id, class))
    }

    /// `part` as fields selected from `whole`, which is a term of `class`.
    fn path_to(&self, part: Id, class: Id, whole: Term, depth: usize) -> Option<Term> {
        let logic = self.view.logic;
        if self.enodes[class].node.sort == Sort::Text {
            let tails = std::iter::successors(Some(whole), |text| Some(logic.tail(*text)));
            return tails.skip(1).take(2).find(|tail| self.is_in_class(*tail, part));
        }
        let (ctor, value) = self.construction(class).filter(|_| depth > 0)?;
        self.enodes[value].args.iter().enumerate().find_map(|(position, field)| {
            let is_found = self.are_equal(*field, part);
            let selected =
                (is_found || self.value(*field).is_some()).then(|| logic.select(ctor, position, whole))?;
            if is_found { Some(selected) } else { self.path_to(part, *field, selected, depth - 1) }
        })
    }
}
