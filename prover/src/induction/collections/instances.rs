//! The facts for one proof. Each term in sight calls for some: an observer is unfolded where the shape of its
//! collection is known, and asks for a contract where that is the result of a call. The facts bring new terms into
//! sight, until nothing changes.

use std::rc::Rc;

use flang_kernel::logic::{Callee, Head, ListFunction, LoopKind, Op, Sort, Term};
use flang_kernel::rules::{Fact, InductionScheme};
use flang_lang::ir::EachKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Search;
use super::calls::{def_of, generalise};
use super::membership::MAX_NESTING;
use super::observers::{Observation, Observer};
use super::proofs::{Instance, Lemma, LemmaIndex, Request, Stage, Tier};
use super::shapes::Kind;
use crate::induction::cases::Form;
use crate::induction::lemmas::only_bounds_lengths;

const MAX_ROUNDS: usize = 40;
const MAX_STEPS: usize = 1_500;
const MAX_TERMS: usize = 12_000;
/// Of one sort.
const MAX_ITEMS: usize = 16;
/// How many calls may share out one collection.
const MAX_SHARES: usize = 3;

/// Which calls a proof unfolds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Subjects,
    /// Also those whose result a subject takes apart.
    Inspected,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Step {
    Fact(Fact),
    Citation(LemmaIndex, Vec<Term>),
}

/// The terms that one proof speaks of, and the facts taken for it so far.
pub struct Sight<'a, 's, 'p> {
    pub search: &'a mut Search<'s, 'p>,
    pub lemma: &'a Lemma,
    pub scheme: &'a InductionScheme,
    is_inductive: bool,
    seen: FxHashSet<Term>,
    /// Each formula in sight, with each value that the assumptions may force on it.
    pub truths: FxHashSet<(Term, bool)>,
    /// Those of the terms seen that may call for facts, in the order met.
    pub terms: Vec<Term>,
    /// The calls in the statement and in the bodies of its subjects.
    calls: Vec<Term>,
    /// The values whose constructor the statement or those bodies ask about.
    pub inspected: Vec<Term>,
    pub bodies: FxHashMap<Term, Term>,
    /// The items that the statement and the bodies name, and the witnesses of quantifiers.
    items: Vec<Term>,
    /// How many witnesses stand one inside another in each term that has any.
    pub witnesses: FxHashMap<Term, usize>,
    /// Each map in sight, with each item that it is known to give.
    pub images: FxHashSet<(Term, Term)>,
    /// A lemma says that the measure of the induction falls, so nothing else need be known of it.
    pub descends: bool,
    active: Vec<LemmaIndex>,
    pub taken: FxHashSet<Step>,
    steps: Vec<Step>,
}

impl Search<'_, '_> {
    /// `None` if there are too many, or no more at this `depth` than before.
    pub fn steps(&mut self, lemma: &Lemma, scheme: &InductionScheme, depth: Depth) -> Option<Vec<Step>> {
        let logic = self.logic;
        let mut sight = Sight {
            is_inductive: lemma.subjects.first().is_some_and(|subject| self.is_inductive(*subject)),
            search: self,
            lemma,
            scheme,
            seen: FxHashSet::default(),
            truths: FxHashSet::default(),
            terms: Vec::new(),
            calls: Vec::new(),
            inspected: Vec::new(),
            bodies: FxHashMap::default(),
            items: Vec::new(),
            witnesses: FxHashMap::default(),
            images: FxHashSet::default(),
            descends: false,
            active: Vec::new(),
            taken: FxHashSet::default(),
            steps: Vec::new(),
        };
        for formula in scheme.suppositions(logic) {
            sight.assume(formula);
            sight.read(formula);
        }
        for subject in lemma.subjects.iter().map(|subject| logic.instantiate(*subject, scheme.variables())) {
            let partners = sight.search.recursion(subject).partners;
            [subject].into_iter().chain(partners).for_each(|call| sight.open(call));
        }
        if let Some(subject) = lemma.subjects.first() {
            let mut args = Vec::new();
            generalise(logic, logic.instantiate(*subject, scheme.variables()), false, &mut args);
            let descent =
                sight.search.request(Request::Descent(generalise(logic, *subject, false, &mut Vec::new())));
            let is_cited = descent.iter().any(|index| sight.take(Step::Citation(*index, args.clone())));
            // Where the measure is the disorder, the facts about it also say why the recursion stops.
            sight.descends = is_cited && lemma.tier != Tier::Order;
        }
        if depth == Depth::Inspected {
            let mut calls = sight.inspected.clone();
            calls.retain(|it| sight.calls.contains(it) && !sight.bodies.contains_key(it));
            calls.retain(|call| sight.search.is_collection(*call));
            (!calls.is_empty()).then_some(())?;
            calls.into_iter().for_each(|call| sight.open(call));
        }
        for _ in 0..MAX_ROUNDS {
            let before = (sight.truths.len(), sight.steps.len(), sight.active.len());
            sight.round();
            if sight.is_full() || sight.search.view.is_exhausted() {
                return None;
            } else if before == (sight.truths.len(), sight.steps.len(), sight.active.len()) {
                break;
            }
        }
        Some(sight.steps)
    }
}

impl Sight<'_, '_, '_> {
    pub fn is_full(&self) -> bool {
        self.steps.len() > MAX_STEPS || self.seen.len() > MAX_TERMS
    }

    /// Sees a term that may have any value.
    pub fn see(&mut self, term: Term) {
        self.assume(term);
        if self.search.logic.sort(term) == Sort::Bool {
            self.note_truths(term, false);
        }
    }

    /// Sees a formula that is taken to be true.
    pub fn assume(&mut self, formula: Term) {
        let logic = self.search.logic;
        let mut pending = vec![(self.search.inline(formula), false)];
        while let Some((term, has_args)) = pending.pop() {
            let node = logic.node(term);
            if !has_args {
                if self.seen.insert(term) {
                    pending.push((term, true));
                    pending.extend(node.args.iter().rev().map(|arg| (*arg, false)));
                }
                continue;
            }
            let is_witness = matches!(node.head, Head::Op(Op::Witness(_)));
            let inner = node.args.iter().filter_map(|arg| self.witnesses.get(arg)).max().copied();
            self.witnesses
                .extend(if is_witness { Some(inner.unwrap_or(0) + 1) } else { inner }.map(|it| (term, it)));
            match node.head {
                Head::Call(_) | Head::Returns(_) | Head::Is(_) | Head::Op(Op::Equal) => self.terms.push(term),
                _ if is_witness && self.witnesses[&term] <= MAX_NESTING => self.note_item(term),
                _ => {}
            }
        }
        self.note_truths(formula, true);
    }

    fn note_truths(&mut self, formula: Term, truth: bool) {
        let mut pending = vec![(self.search.inline(formula), truth)];
        while let Some((term, truth)) = pending.pop() {
            let node = self.search.logic.node(term);
            for arg in node.args.iter().filter(|_| !self.truths.contains(&(term, truth))) {
                match node.head {
                    Head::Op(Op::And | Op::Or) => pending.push((*arg, truth)),
                    Head::Op(Op::Not) => pending.push((*arg, !truth)),
                    _ => pending.extend([(*arg, true), (*arg, false)]),
                }
            }
            self.truths.insert((term, truth));
        }
    }

    /// Notes what a part of the statement, or a body, is about.
    fn read(&mut self, formula: Term) {
        let logic = self.search.logic;
        for term in logic.subterms(&[self.search.inline(formula)]) {
            let node = logic.node(term);
            let is_call = self.is_recursion(term);
            if is_call && !self.calls.contains(&term) {
                self.calls.push(term);
            }
            if let Head::Is(_) | Head::Select(..) = node.head
                && !self.inspected.contains(&node.args[0])
            {
                self.inspected.push(node.args[0]);
                if logic.sort(node.args[0]).item().is_some() {
                    self.note_item(logic.head(node.args[0]));
                }
            }
            if is_call || matches!(node.head, Head::Variable { .. } | Head::Select(..)) {
                self.note_item(term);
            }
        }
    }

    fn note_item(&mut self, term: Term) {
        let sort = self.search.logic.sort(term);
        if self.search.shapes.items.contains(&sort)
            && !self.items.contains(&term)
            && self.items_of(&sort).len() < MAX_ITEMS
        {
            self.items.push(term);
        }
    }

    pub fn items_of(&self, sort: &Sort) -> Vec<Term> {
        self.items.iter().copied().filter(|item| self.search.logic.sort(*item) == *sort).collect()
    }

    /// Whether `term` is a call that may have contracts.
    pub fn is_recursion(&self, term: Term) -> bool {
        matches!(self.search.logic.node(term).head, Head::Call(_)) && self.search.observation(term).is_none()
    }

    pub fn take(&mut self, step: Step) -> bool {
        let is_new = self.taken.insert(step.clone());
        self.steps.extend(is_new.then_some(step));
        is_new
    }

    /// Takes the equation of `call`, and gives its right-hand side if that is news.
    pub fn unfold(&mut self, call: Term) -> Option<[Term; 2]> {
        let logic = self.search.logic;
        let body = self.search.body(call)?;
        let is_new =
            self.take(Step::Fact(Fact::Equation(def_of(logic, call)?, logic.node(call).args.clone())));
        self.bodies.insert(call, body.value);
        is_new.then_some([body.value, body.returns])
    }

    fn open(&mut self, call: Term) {
        for body in self.unfold(call).into_iter().flatten() {
            self.see(body);
            self.read(body);
        }
    }

    fn round(&mut self) {
        let logic = self.search.logic;
        self.search.view.charge(60 * self.terms.len() as u64);
        let mut next = 0;
        while next < self.terms.len() && !self.is_full() {
            let term = self.terms[next];
            next += 1;
            let node = logic.node(term);
            match (self.search.observation(term), &node.head) {
                (Some(observation), _) => self.observed(term, &observation),
                (None, Head::Call(_)) => self.called(term),
                (None, Head::Returns(def)) if self.lemma.tier >= Tier::Returns => {
                    self.ask_about(logic.call(*def, &node.args).value, Request::Returns);
                }
                (None, Head::Op(Op::Equal)) if self.search.is_numeral(node.args[0]) => {
                    self.ask(Request::Numerals(logic.sort(node.args[0])));
                }
                (None, Head::Is(_)) if self.source(node.args[0]).is_some() => self.see_size(node.args[0]),
                _ => {}
            }
        }
        self.relate_observers();
        self.quantify();
        for index in self.active.clone() {
            let lemma = self.search.entry(index).lemma.clone();
            self.trigger(Some(index), &lemma);
        }
        self.trigger(None, self.lemma);
        for Instance { lemma, args } in &self.lemma.instances {
            let args = args.iter().map(|arg| arg.map(|arg| logic.instantiate(arg, self.scheme.variables())));
            self.complete(*lemma, args.collect());
        }
    }

    fn see_size(&mut self, value: Term) {
        let size = self.search.size(value);
        self.see(size);
    }

    /// The call of whose result `value` is a part.
    pub fn source(&self, value: Term) -> Option<Term> {
        let node = self.search.logic.node(value);
        if let Head::Select(..) = node.head {
            self.source(node.args[0])
        } else {
            Some(value).filter(|it| self.is_recursion(*it))
        }
    }

    /// `value` with the body of an unfolded call in place of the call.
    pub fn unfolded(&self, value: Term) -> Option<Term> {
        let node = self.search.logic.node(value);
        match node.head {
            Head::Select(ctor, position) => {
                Some(self.search.logic.select(ctor, position, self.unfolded(node.args[0])?))
            }
            _ => self.bodies.get(&value).copied(),
        }
    }

    fn observed(&mut self, term: Term, Observation { observer, value, index }: &Observation) {
        let logic = self.search.logic;
        let node = logic.node(*value);
        self.ask(Request::Sign(observer.clone(), node.sort.clone()));
        if node.sort.item().is_some() && matches!(observer, Observer::Size | Observer::Position) {
            self.take_axioms(term, None);
        }
        if matches!(node.head, Head::Construct(_)) || self.inspected.contains(value) {
            self.unfold(term).into_iter().for_each(|[body, _]| self.see(body));
        }
        // The solver relates these to `value` by congruence, or by its axioms.
        let mut others = Vec::from_iter(self.unfolded(*value));
        match node.head {
            Head::Op(Op::Ite) => others.extend(&node.args[1..]),
            Head::Select(..) if self.source(*value).is_some() && self.search.is_collection(node.args[0]) => {
                others.extend((*observer != Observer::Position).then_some(node.args[0]));
            }
            Head::Call(def) if *observer == Observer::Position && keeps_positions(&logic.callee(def)) => {
                others.push(node.args[0]);
            }
            _ => {}
        }
        for other in others {
            let observed = self.search.observe(observer, other, *index);
            self.see(observed);
        }
        if let Some(call) = self.source(*value) {
            let pattern = generalise(logic, call, false, &mut Vec::new());
            let contracts = self.ask(Request::Contract(pattern, observer.clone()));
            let is_exact = contracts.iter().any(|it| self.search.entry(*it).lemma.is_exact);
            if !is_exact && call == *value && matches!(observer, Observer::Size | Observer::Tally(_)) {
                self.ask_for_partitions(call, observer);
            }
        }
    }

    fn called(&mut self, call: Term) {
        let logic = self.search.logic;
        let node = logic.node(call);
        let Some(def) = def_of(logic, call) else { return };
        if let Callee::Fits { .. } = logic.callee(def) {
            if self.search.kind(&logic.sort(node.args[0])) == Kind::Compound
                && !self.search.excluded.is_empty()
            {
                self.unfold(call).into_iter().for_each(|[body, _]| self.see(body));
            }
            return;
        }
        if matches!(node.sort, Sort::Bool | Sort::Integer | Sort::Number) && !only_bounds_lengths(logic, call)
        {
            self.ask_about(call, Request::Meaning);
        }
        for test in self.search.excluded.clone() {
            if !self.search.is_collection(call) {
                self.ask_about(call, |pattern| Request::Contract(pattern, Observer::Tally(test)));
            }
        }
        let is_subject =
            self.lemma.subjects.iter().any(|subject| self.search.are_in_one_cycle(*subject, call));
        if self.is_about_sets() && !is_subject && self.calls.contains(&call) && node.sort.item().is_some() {
            self.ask_about(call, Request::Closure);
            let differs_once = |other: &Term| {
                let other = logic.node(*other);
                other.head == node.head
                    && other.args.iter().zip(&node.args).filter(|(a, b)| a != b).count() == 1
            };
            let compares_runs = (self.lemma.tier == Tier::Goal || self.lemma.subjects.len() > 1)
                && self.search.form(call) == Form::Other;
            if compares_runs && self.calls.iter().any(differs_once) && self.has_memberships() {
                self.ask_about(call, Request::Monotonicity);
            }
        }
    }

    fn ask_about(&mut self, call: Term, request: impl FnOnce(Term) -> Request) {
        self.ask(request(generalise(self.search.logic, call, false, &mut Vec::new())));
    }

    pub fn ask(&mut self, request: Request) -> Rc<[LemmaIndex]> {
        let lemmas = self.search.request(request);
        for index in lemmas.iter() {
            let entry = self.search.entry(*index);
            // Within a cycle, the functions that recurse only through another rest on the lemmas of that one.
            let comes_first = (entry.lemma.tier, !entry.is_inductive) < (self.lemma.tier, !self.is_inductive);
            // A claim comes to an induction of its own only once the contracts have failed it.
            let is_wanted = match self.lemma.stage {
                Stage::Contracts => true,
                Stage::Induction => {
                    matches!(entry.lemma.tier, Tier::Returns) || !self.is_about_subject(&entry.lemma)
                }
                Stage::Conclusion => matches!(entry.lemma.tier, Tier::Types | Tier::Meaning | Tier::Returns),
            };
            let is_earlier = comes_first || !self.is_about_subject(&entry.lemma);
            if is_wanted && is_earlier && !entry.hopes().is_empty() && !self.active.contains(index) {
                self.active.push(*index);
            }
        }
        lemmas
    }

    fn is_about_subject(&self, other: &Lemma) -> bool {
        let meets = |own: &Term| other.subjects.iter().any(|it| self.search.are_in_one_cycle(*own, *it));
        self.lemma.subjects.iter().any(meets)
    }

    /// Whether `call` and others on the same collection may share out its items.
    fn ask_for_partitions(&mut self, call: Term, observer: &Observer) {
        let logic = self.search.logic;
        for whole in logic.node(call).args.iter().filter(|arg| logic.sort(**arg) == logic.sort(call)) {
            let is_share =
                |it: &Term| logic.sort(*it) == logic.sort(call) && logic.node(*it).args.contains(whole);
            let shares: Vec<_> = self.calls.iter().copied().filter(is_share).take(2 * MAX_SHARES).collect();
            for chosen in
                (0u32..1 << shares.len()).filter(|it| (2..=MAX_SHARES).contains(&(it.count_ones() as usize)))
            {
                let mut calls: Vec<_> =
                    (0..shares.len()).filter(|at| chosen >> at & 1 == 1).map(|at| shares[at]).collect();
                if calls.contains(&call) {
                    calls.sort_by_key(|call| self.search.view.symbol(*call));
                    let mut originals = vec![*whole];
                    let calls =
                        calls.iter().map(|call| generalise(logic, *call, true, &mut originals)).collect();
                    let params = logic.params(originals.iter().map(|it| logic.sort(*it)));
                    self.ask(Request::Partition(calls, params.clone(), params[0], observer.clone()));
                }
            }
        }
    }

    /// Asks how the observers in sight compare, and which calls they bound. What is observed of one side of an
    /// equation is observed of the other.
    fn relate_observers(&mut self) {
        let logic = self.search.logic;
        let observations: Vec<_> =
            self.terms.iter().filter_map(|term| self.search.observation(*term)).collect();
        let mut observers = Vec::new();
        for it in observations.iter().map(|it| (it.observer.clone(), logic.sort(it.value))) {
            observers.extend((!observers.contains(&it)).then_some(it));
        }
        for (lesser, sort) in &observers {
            for (greater, _) in observers.iter().filter(|(_, other)| other == sort) {
                self.ask(Request::Comparison(lesser.clone(), greater.clone(), sort.clone()));
            }
            if let Observer::Tally(test) = lesser
                && test.is_relation()
            {
                for call in self.calls.clone().into_iter().filter(|call| logic.sort(*call) != Sort::Bool) {
                    self.ask_about(call, |pattern| Request::Bounds(pattern, test.clone()));
                }
            }
        }
        for sides in self.terms.clone().into_iter().filter_map(|term| logic.operands(Op::Equal, term)) {
            if !self.search.is_collection(sides[0]) {
                continue;
            }
            for (one, other) in [(sides[0], sides[1]), (sides[1], sides[0])] {
                // A call that returns its argument has then not grown.
                if self.is_recursion(one) && logic.node(one).args.contains(&other) {
                    self.see_size(one);
                }
                for it in observations.iter().filter(|it| it.value == one) {
                    let observed = self.search.observe(&it.observer, other, it.index);
                    self.see(observed);
                }
            }
        }
    }
}

/// Whether the axioms say that each item of the result stands where its source did.
fn keeps_positions(callee: &Callee) -> bool {
    match callee {
        Callee::Loop(each) => each.kind == LoopKind::Each(EachKind::Map),
        _ => matches!(callee, Callee::List(ListFunction::Append, _)),
    }
}
