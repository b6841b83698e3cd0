//! Chooses the facts for one query: equations, axioms, and instances of lemmas and of the hypothesis.

use flang_kernel::encode::Inlining;
use flang_kernel::logic::{Callee, Ctor, Head, ListFunction, LoopKind, Op, Sort, Term};
use flang_kernel::rules::Measure::{Falling, Part, Rising};
use flang_kernel::rules::{Fact, InductionChecker, InductionScheme, LemmaId, Order};
use flang_lang::ir::{EachKind, FunctionId, INT};
use rustc_hash::FxHashSet;

use super::polarity::Polarities;
use super::pool::{Entry, Origin, Pool, flatten};
use super::shapes::{Call, is_inductive, literals, push_new};
use crate::induction::cases::View;

const MAX_ROUNDS: usize = 8;
const MAX_FACTS: usize = 700;
const MAX_GENERATION: usize = 5;
const MAX_HYPOTHESES: usize = 8;
/// Of one sort.
const MAX_ITEMS: usize = 14;
/// A fold over a longer literal is left to its invariants.
const MAX_FOLDED_LITERAL: usize = 4;

/// A lemma, and when to instantiate it.
pub struct Trigger {
    pub lemma: LemmaId,
    /// All must be found.
    pub patterns: Vec<Term>,
    /// It is a claim of the program, which a proof may do without.
    pub is_claim: bool,
}

pub struct Facts<'v, 'p> {
    view: &'v View<'v, 'p>,
    pub scheme: InductionScheme,
    pub pool: Pool<'v, 'p>,
    pub facts: Vec<Fact>,
    /// The scheme's suppositions, inlined.
    pub suppositions: Vec<Term>,
    pub has_claims: bool,
    pub has_witnesses: bool,
    seen: FxHashSet<Fact>,
    polarities: Polarities,
    /// What the instances of lemmas conclude.
    concluded: FxHashSet<Term>,
    /// The calls that were unfolded because a constructor was in sight.
    reduced: FxHashSet<Term>,
    hypotheses: usize,
}

impl<'v, 'p> Facts<'v, 'p> {
    pub fn new(
        view: &'v View<'v, 'p>,
        scheme: InductionScheme,
        inlining: Inlining,
        contracted: &'v [FunctionId],
    ) -> Self {
        let formulas = scheme.suppositions(view.logic);
        let mut facts = Self {
            view,
            scheme,
            pool: Pool::new(view, inlining, contracted),
            facts: vec![Fact::NothingElse(inlining)],
            suppositions: Vec::new(),
            has_claims: false,
            has_witnesses: true,
            seen: FxHashSet::default(),
            polarities: Polarities::default(),
            concluded: FxHashSet::default(),
            reduced: FxHashSet::default(),
            hypotheses: 0,
        };
        for formula in formulas {
            let normal = facts.pool.add(formula, 0, Origin::Statement);
            facts.polarities.assume(view.logic, normal, &[]);
            facts.suppositions.extend(literals(view.logic, normal));
        }
        facts
    }

    pub fn inlining(&self) -> Inlining {
        self.pool.inlining
    }

    pub fn is_full(&self) -> bool {
        self.facts.len() > MAX_FACTS || self.pool.is_full()
    }

    /// The terms of `fact` that are new get this `generation`.
    pub fn add(&mut self, checker: &InductionChecker, fact: Fact, generation: usize) {
        let logic = self.view.logic;
        if self.is_full() || !self.seen.insert(fact.clone()) {
            return;
        }
        let Some(formula) = checker.formula(&self.scheme, &fact) else { return };
        self.view.charge(300);
        let origin = match &fact {
            Fact::Instance(lemma, _) => Origin::Lemma(*lemma),
            Fact::Membership(def, args, Some(_)) => Origin::Item(logic.call(*def, args).value),
            Fact::Membership(def, args, None) => Origin::Axiom(logic.call(*def, args).value),
            _ => Origin::Statement,
        };
        let normal = self.pool.add(formula, generation, origin);
        if logic.as_bool(normal) == Some(true) {
            return;
        }
        let subjects = match &fact {
            Fact::Membership(def, args, _) => {
                vec![logic.call(*def, args).value, logic.call(*def, args).returns]
            }
            _ => Vec::new(),
        };
        self.polarities.assume(logic, normal, &subjects);
        if let Fact::Instance(lemma, args) = &fact {
            let conclusion = logic.instantiate(checker.statement(*lemma).conclusion, args);
            self.concluded.extend(literals(logic, self.pool.add(conclusion, generation, origin)));
        }
        self.facts.push(fact);
    }

    /// Whether it would help to know that `atom` is false.
    pub fn may_be_true(&self, atom: Term) -> bool {
        self.polarities.may_be(atom, true) && !self.concluded.contains(&atom)
    }

    /// Whether the statement asks that `value` equal something.
    pub fn is_equated(&self, value: Term) -> bool {
        let logic = self.view.logic;
        let has_side = |it: &Term| logic.operands(Op::Equal, *it).is_some_and(|sides| sides.contains(&value));
        logic.subterms(&self.suppositions).into_iter().filter(has_side).any(|it| self.may_be_false(it))
    }

    pub fn is_inductive(&self) -> bool {
        !self.subjects().is_empty()
    }

    pub fn may_be_false(&self, atom: Term) -> bool {
        self.polarities.may_be(atom, false)
            && !self.suppositions.contains(&atom)
            && !self.concluded.contains(&self.view.logic.not(atom))
    }

    /// The calls up to this generation, oldest first.
    pub fn calls(&self, generation: usize) -> Vec<(Entry, Call)> {
        let logic = self.view.logic;
        self.view.charge(self.pool.entries.len() as u64);
        let entries = self.pool.entries.iter().filter(|entry| entry.generation <= generation);
        let values = entries.filter(|entry| matches!(logic.node(entry.term).head, Head::Call(_)));
        values.filter_map(|entry| Some((*entry, Call::of(logic, entry.term)?))).collect()
    }

    /// Unfolds `fuel` times the recursions that the induction is about, and assumes the hypothesis of what is left.
    pub fn unfold(&mut self, checker: &InductionChecker, fuel: usize) {
        for generation in 0..fuel {
            for (_, call) in self.calls(generation) {
                if self.view.recurses(call.def) && self.depends_on_induction(&call) {
                    self.add(checker, Fact::Equation(call.def, call.args), generation + 1);
                }
            }
        }
        self.add_hypotheses(checker, fuel);
    }

    /// Unfolds, and then adds all that has a use.
    pub fn complete(&mut self, checker: &InductionChecker, triggers: &[&Trigger], fuel: usize) {
        self.unfold_inspected(checker);
        self.unfold(checker, fuel);
        for _ in 0..MAX_ROUNDS {
            let count = self.facts.len();
            self.reduce(checker);
            self.add_lemmas(checker, triggers);
            self.add_axioms(checker);
            if self.facts.len() == count {
                break;
            }
        }
    }

    fn depends_on_induction(&self, call: &Call) -> bool {
        let subjects = self.subjects();
        let logic = self.view.logic;
        subjects.is_empty() || logic.subterms(&call.args).iter().any(|part| subjects.contains(part))
    }

    /// The variables that the order speaks of.
    fn subjects(&self) -> Vec<Term> {
        let logic = self.view.logic;
        let variables = self.scheme.variables();
        match self.scheme.order() {
            Order::FromEnd(position) => vec![variables[*position]],
            Order::Descending(measures) => {
                let of_measure = |measure: &_| match *measure {
                    Part(position) => vec![variables[position]],
                    Falling(term) | Rising(term) => logic.variables(&[logic.instantiate(term, variables)]),
                };
                measures.iter().flat_map(of_measure).collect()
            }
        }
    }

    /// The statement looks inside some lists, so it needs to know how they were made and how they are read.
    fn unfold_inspected(&mut self, checker: &InductionChecker) {
        let logic = self.view.logic;
        let mut inspected = Vec::new();
        let mut headed = Vec::new();
        for node in self.pool.entries.iter().map(|entry| logic.node(entry.term)) {
            if let Head::Is(Ctor::Nil) | Head::Select(Ctor::Cons, _) = node.head {
                push_new(&mut inspected, self.pool.alternatives(node.args[0]));
            }
            headed.extend(node.args.first().filter(|_| node.head == Head::Select(Ctor::Cons, 0)));
        }
        for (entry, call) in self.calls(0) {
            let is_read = self.scrutinised(&call).iter().any(|arg| inspected.contains(arg));
            if self.view.recurses(call.def) && (is_read || inspected.contains(&entry.term)) {
                self.add(checker, Fact::Equation(call.def, call.args), 1);
            }
        }
        for call in headed.into_iter().filter_map(|it| Call::of(logic, logic.contains(it, logic.head(it)))) {
            self.add(checker, Fact::Equation(call.def, call.args), 1);
        }
    }

    /// The arguments whose constructor decides whether a recursion goes on.
    fn scrutinised(&self, call: &Call) -> Vec<Term> {
        let logic = self.view.logic;
        if !call.is_function() {
            return call.args[..1].to_vec();
        }
        let Some(definition) = self.view.definition(call.def) else { return Vec::new() };
        let tests = logic.nodes(&[definition.body.value]).filter(|node| matches!(node.head, Head::Is(_)));
        let arg =
            |param| if let Head::Param(at) = logic.node(param).head { Some(call.args[at]) } else { None };
        tests.filter_map(|it| arg(it.args[0])).filter(|it| is_inductive(logic, &logic.sort(*it))).collect()
    }

    /// Unfolds each call that gets smaller by it.
    pub fn reduce(&mut self, checker: &InductionChecker) {
        let logic = self.view.logic;
        let mut next = 0;
        while next < self.pool.entries.len() && !self.is_full() {
            let entry = self.pool.entries[next];
            next += 1;
            let Head::Call(def) = logic.node(entry.term).head else { continue };
            let Some(call) = Call::of(logic, entry.term).filter(|_| self.view.recurses(def)) else {
                continue;
            };
            let is_smaller = match &call.callee {
                Callee::Fits { ty, .. } if !is_inductive(logic, &Sort::of(ty)) => true,
                Callee::List(ListFunction::Prefix, _) => call.args[1] == logic.integer(0),
                Callee::List(ListFunction::Item, _) if logic.as_constant(call.args[1]).is_none() => false,
                Callee::Loop(it) if it.kind == LoopKind::Fold && self.is_long_literal(call.args[0]) => false,
                _ => self.scrutinised(&call).into_iter().any(|arg| self.is_built(arg)),
            };
            if is_smaller && entry.generation <= MAX_GENERATION && self.reduced.insert(entry.term) {
                // A recursion that builds its own argument must not go on for ever.
                let generation = entry.generation + usize::from(call.is_function());
                self.add(checker, Fact::Equation(def, call.args), generation);
            }
        }
    }

    fn is_built(&self, term: Term) -> bool {
        let node = self.view.logic.node(term);
        match node.head {
            Head::Construct(_) => true,
            Head::Op(Op::Ite) => {
                node.args[1..].iter().any(|it| self.view.logic.as_construction(*it).is_some())
            }
            _ => self.reduced.contains(&term),
        }
    }

    fn is_long_literal(&self, list: Term) -> bool {
        let tail = |it: &Term| self.view.logic.as_construction(*it)?.1.get(1).copied();
        std::iter::successors(Some(list), tail).nth(MAX_FOLDED_LITERAL + 1).is_some()
    }

    /// The calls of the statement that an induction changes, largest first.
    fn hypothesis_patterns(&self) -> Vec<Term> {
        let logic = self.view.logic;
        let subjects = self.subjects();
        if subjects.is_empty() {
            return Vec::new();
        }
        let mut patterns = logic.subterms(&[flatten(self.view, self.scheme.statement().formula(logic))]);
        patterns.retain(|pattern| {
            let is_changed = || {
                let variables = logic.variables(&[logic.instantiate(*pattern, self.scheme.variables())]);
                variables.iter().any(|it| subjects.contains(it))
            };
            Call::of(logic, *pattern).is_some() && is_changed()
        });
        patterns.reverse();
        patterns
    }

    fn add_hypotheses(&mut self, checker: &InductionChecker, fuel: usize) {
        let logic = self.view.logic;
        let own = self.scheme.variables().to_vec();
        let mut instances = Vec::new();
        if let (Order::FromEnd(position), Some((front, _))) = (self.scheme.order(), self.scheme.shortened()) {
            instances.push([&own[..*position], &[front], &own[position + 1..]].concat());
        } else {
            for pattern in self.hypothesis_patterns() {
                for found in self.pool.matches(&[pattern], own.len(), &|entry| entry.generation <= fuel) {
                    instances
                        .push(found.bound.iter().zip(&own).map(|(it, own)| it.unwrap_or(*own)).collect());
                }
            }
        }
        for args in instances {
            let may_descend =
                args != own && logic.as_bool(self.scheme.is_smaller(logic, &args)) != Some(false);
            let fact = Fact::Hypothesis(args);
            if may_descend && self.hypotheses < MAX_HYPOTHESES && !self.seen.contains(&fact) {
                self.hypotheses += 1;
                self.add(checker, fact, fuel + 1);
            }
        }
    }

    fn add_lemmas(&mut self, checker: &InductionChecker, triggers: &[&Trigger]) {
        for Trigger { lemma, patterns, is_claim } in triggers {
            let usable = |it: &Entry| it.generation <= MAX_GENERATION && it.origin != Origin::Lemma(*lemma);
            // A lemma about a nest of calls goes on with the inner ones, which it brought itself.
            let is_nested = patterns.iter().any(|it| self.is_nested(*it));
            let usable = |it: &Entry| usable(it) || is_nested && it.generation <= 3;
            for found in self.pool.matches(patterns, checker.statement(*lemma).params.len(), &usable) {
                if let Some(args) = found.bound.into_iter().collect() {
                    self.has_claims |= is_claim;
                    self.add(checker, Fact::Instance(*lemma, args), found.generation + 1);
                }
            }
        }
    }

    fn is_nested(&self, pattern: Term) -> bool {
        let logic = self.view.logic;
        logic.node(pattern).args.iter().any(|arg| Call::of(logic, *arg).is_some())
    }

    fn add_axioms(&mut self, checker: &InductionChecker) {
        let logic = self.view.logic;
        for (entry, call) in self.calls(MAX_GENERATION + 1) {
            let is_needed = match &call.callee {
                Callee::Loop(it) if it.kind == LoopKind::Each(EachKind::ForAll) => {
                    self.has_witnesses
                        && (self.may_be_false(entry.term) || self.may_be_false(call.returns(logic)))
                }
                // Its witnesses are two more items, and an induction seldom has a use for them.
                Callee::Loop(it) if it.kind == LoopKind::Each(EachKind::Filter) => {
                    entry.generation == 0 && self.subjects().is_empty()
                        || self.pool.entry(logic.length(entry.term)).is_some()
                }
                callee => matches!(callee, Callee::Loop(_) | Callee::List(..)),
            };
            if is_needed {
                self.add(checker, Fact::Membership(call.def, call.args.clone(), None), entry.generation + 1);
            }
            // These axioms go by how the list is written.
            if call.is(ListFunction::Item) || call.is(ListFunction::Join) {
                for list in self.pool.alternatives(call.args[0]) {
                    if Call::of(logic, list).is_some_and(|it| !it.is_function()) {
                        let fact = Fact::Membership(call.def, call.with(0, list).args, None);
                        self.add(checker, fact, entry.generation + 1);
                    }
                }
            }
        }
        self.add_axioms_of_items(checker);
    }

    /// Quantifiers, maps and filters meet every item in sight. Other forms meet those that are sought in them.
    fn add_axioms_of_items(&mut self, checker: &InductionChecker) {
        let logic = self.view.logic;
        let calls = self.calls(MAX_GENERATION);
        let mut items: Vec<Entry> = Vec::new();
        for (entry, call) in calls.iter().filter(|(_, call)| call.is(ListFunction::Contains)) {
            if !self.has_witnesses && matches!(logic.node(call.args[1]).head, Head::Op(Op::Witness(_))) {
                continue;
            }
            let alike = items.iter().filter(|it| logic.sort(it.term) == logic.sort(call.args[1]));
            if alike.clone().count() < MAX_ITEMS && alike.clone().all(|it| it.term != call.args[1]) {
                items.extend(self.pool.entry(call.args[1]));
            }
            let lists = self.pool.alternatives(call.args[0]).into_iter().filter_map(|it| Call::of(logic, it));
            for list in lists {
                let is_needed = match &list.callee {
                    // That a list has the item just added to it calls for nothing more.
                    Callee::List(..) => entry.origin != Origin::Axiom(list.value(logic)),
                    Callee::Loop(each) if each.kind == LoopKind::Each(EachKind::Map) => {
                        self.polarities.may_be(entry.term, true)
                            && entry.origin != Origin::Item(list.value(logic))
                    }
                    _ => false,
                };
                if is_needed {
                    let fact = Fact::Membership(list.def, list.args.clone(), Some(call.args[1]));
                    self.add(
                        checker,
                        fact,
                        entry.generation
                            + usize::from(
                                entry.generation == 0
                                    || list.as_loop(LoopKind::Each(EachKind::Map)).is_some(),
                            ),
                    );
                }
            }
        }
        // A quantifier over a range meets every index in sight.
        let read = calls.iter().filter(|(entry, call)| call.is(ListFunction::Item) && entry.generation <= 2);
        let mut indices = Vec::new();
        push_new(
            &mut indices,
            read.filter(|(entry, _)| !matches!(entry.origin, Origin::Item(_))).map(|(_, call)| call.args[1]),
        );
        for (entry, call) in calls {
            if call.as_loop(LoopKind::Each(EachKind::ForAll)).is_some()
                && logic.operands(Op::Range, call.args[0]).is_some()
            {
                let is_known = self.polarities.may_be(entry.term, true);
                for index in indices.iter().take(MAX_ITEMS).filter(|_| is_known) {
                    let index = logic.op(Op::WordOf(INT), &[*index], Sort::Word(INT));
                    self.add(checker, Fact::Membership(call.def, call.args.clone(), Some(index)), 3);
                }
            }
            let is_needed = match &call.callee {
                Callee::Loop(each) if each.kind == LoopKind::Each(EachKind::ForAll) => {
                    self.polarities.may_be(entry.term, true)
                }
                Callee::Loop(each) => each.kind != LoopKind::Fold,
                _ => call.is(ListFunction::Join),
            };
            let is_about = |item: &&Entry| {
                is_needed
                    && logic.sort(call.args[0]).item() == Some(&logic.sort(item.term))
                    && item.origin != Origin::Item(entry.term)
                    // What a range speaks of is an index, and an item of an array seldom is one.
                    && (logic.operands(Op::Range, call.args[0]).is_none() || matches!(logic.node(item.term).head, Head::Op(Op::Witness(_))))
            };
            for item in items.iter().filter(is_about) {
                let fact = Fact::Membership(call.def, call.args.clone(), Some(item.term));
                self.add(checker, fact, entry.generation.max(item.generation) + 1);
            }
        }
    }
}
