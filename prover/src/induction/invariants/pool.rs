//! The terms of one query, inlined as the kernel will inline them, and the search for patterns among them.
//!
//! Matching is up to *possible* equality: a conditional may be either of its branches, and the sides of any
//! equation may be each other. So no case is split here. The solver finds out which instances matter.

use flang_kernel::encode::Inlining;
use flang_kernel::logic::{Callee, Def, Head, Op, Outcome, Sort, Term};
use flang_kernel::rules::LemmaId;
use flang_lang::ir::FunctionId;
use rustc_hash::FxHashMap;

use super::shapes::push_new;
use crate::induction::cases::View;

const MAX_TERMS: usize = 6_000;
const MAX_ALTERNATIVES: usize = 24;
const MAX_MATCHES: usize = 48;

/// The fact that first brought a term. It is not instantiated at that term again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Statement,
    Lemma(LemmaId),
    /// An axiom about this call as a whole.
    Axiom(Term),
    /// An axiom about this call and an item.
    Item(Term),
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub term: Term,
    /// How many facts lie between the statement and the term.
    pub generation: usize,
    pub origin: Origin,
}

#[derive(Clone)]
pub struct Match {
    pub bound: Vec<Option<Term>>,
    pub generation: usize,
}

pub struct Pool<'v, 'p> {
    view: &'v View<'v, 'p>,
    pub inlining: Inlining,
    /// The functions that have proved claims.
    contracted: &'v [FunctionId],
    normal: FxHashMap<Term, Term>,
    /// Oldest first, with the calls that were inlined.
    pub entries: Vec<Entry>,
    positions: FxHashMap<Term, usize>,
    by_head: FxHashMap<Head, Vec<usize>>,
    equals: FxHashMap<Term, Vec<Term>>,
    /// Of the terms now being added.
    birth: (usize, Origin),
}

/// `term` with every call inlined that is not recursive.
pub fn flatten(view: &View, term: Term) -> Term {
    Pool::new(view, Inlining::Flat, &[]).add(term, 0, Origin::Statement)
}

impl<'v, 'p> Pool<'v, 'p> {
    pub fn new(view: &'v View<'v, 'p>, inlining: Inlining, contracted: &'v [FunctionId]) -> Self {
        Self {
            view,
            inlining,
            contracted,
            normal: FxHashMap::default(),
            entries: Vec::new(),
            positions: FxHashMap::default(),
            by_head: FxHashMap::default(),
            equals: FxHashMap::default(),
            birth: (0, Origin::Statement),
        }
    }

    pub fn is_full(&self) -> bool {
        self.entries.len() > MAX_TERMS
    }

    pub fn entry(&self, term: Term) -> Option<Entry> {
        self.positions.get(&term).map(|position| self.entries[*position])
    }

    /// Gives the normal form of `term`.
    pub fn add(&mut self, term: Term, generation: usize, origin: Origin) -> Term {
        self.birth = (generation, origin);
        self.normalise(term)
    }

    fn normalise(&mut self, term: Term) -> Term {
        if let Some(known) = self.normal.get(&term) {
            return *known;
        }
        let logic = self.view.logic;
        self.view.charge(25);
        let rebuilt = logic.rebuild(term, |arg| self.normalise(arg));
        let node = logic.node(rebuilt);
        let normal = match node.head {
            _ if rebuilt != term => self.normalise(rebuilt),
            Head::Call(def) => self.open(def, &node.args, |it| it.value),
            Head::Returns(def) if self.view.encoder.is_infallible(def) => logic.bool(true),
            Head::Returns(def) => self.open(def, &node.args, |it| it.returns),
            _ => self.register(term),
        };
        self.normal.insert(term, normal);
        self.normal.entry(normal).or_insert(normal);
        normal
    }

    fn open(&mut self, def: Def, args: &[Term], part: fn(Outcome) -> Term) -> Term {
        let logic = self.view.logic;
        let call = logic.call(def, args);
        self.register(call.value);
        let Some(body) = self.body(def) else { return self.register(part(call)) };
        let inlined = self.normalise(logic.instantiate(part(body), args));
        if part(call) == call.value {
            push_new(self.equals.entry(inlined).or_default(), [call.value]);
        }
        inlined
    }

    /// If `def` is to be inlined.
    fn body(&self, def: Def) -> Option<Outcome> {
        let Callee::Function(function, _) = self.view.logic.callee(def) else { return None };
        let stays = match self.inlining {
            Inlining::Never => true,
            Inlining::Contracts => self.contracted.contains(&function),
            _ => false,
        };
        (!stays && !self.is_full() && !self.view.recurses(def))
            .then(|| self.view.encoder.definition(def).ok())?
    }

    fn register(&mut self, term: Term) -> Term {
        if self.positions.contains_key(&term) {
            return term;
        }
        let logic = self.view.logic;
        let node = logic.node(term);
        self.positions.insert(term, self.entries.len());
        self.by_head.entry(node.head.clone()).or_default().push(self.entries.len());
        self.entries.push(Entry { term, generation: self.birth.0, origin: self.birth.1 });
        if let (Head::Op(Op::Equal), &[left, right]) = (&node.head, node.args.as_slice())
            && matches!(logic.sort(left), Sort::List(_) | Sort::Data(..) | Sort::Optional(_) | Sort::Text)
            // The axioms say when a filter or a prefix is the whole list, which it seldom is.
            && !matches!(self.birth.1, Origin::Axiom(_) | Origin::Item(_))
        {
            for (one, other) in [(left, right), (right, left)] {
                if logic.as_constant(one).is_none() {
                    self.equals.entry(one).or_default().push(other);
                }
            }
        }
        term
    }

    /// What `term` may be, itself first.
    pub fn alternatives(&self, term: Term) -> Vec<Term> {
        self.alternatives_within(term, 3)
    }

    fn alternatives_within(&self, term: Term, depth: usize) -> Vec<Term> {
        let logic = self.view.logic;
        let mut found = vec![term];
        let mut next = 0;
        while next < found.len().min(MAX_ALTERNATIVES) {
            let node = logic.node(found[next]);
            let mut more = self.equals.get(&found[next]).cloned().unwrap_or_default();
            match node.head {
                Head::Op(Op::Ite) => more.extend(&node.args[1..]),
                Head::Select(ctor, position) if depth > 0 => {
                    let wholes = self.alternatives_within(node.args[0], depth - 1).into_iter();
                    let built =
                        wholes.filter_map(|it| logic.as_construction(it)).filter(|(it, _)| *it == ctor);
                    more.extend(built.map(|(_, fields)| fields[position]));
                }
                _ => {}
            }
            self.view.charge(4);
            push_new(&mut found, more);
            next += 1;
        }
        found
    }

    /// The ways to find all of `patterns` among the entries that are `usable`.
    pub fn matches(&self, patterns: &[Term], arity: usize, usable: &dyn Fn(&Entry) -> bool) -> Vec<Match> {
        let logic = self.view.logic;
        let mut partial = vec![Match { bound: vec![None; arity], generation: 0 }];
        for pattern in patterns {
            let node = logic.node(*pattern);
            // Whoever asks if a call returns has its value among the entries too.
            let head = if let Head::Returns(def) = node.head { Head::Call(def) } else { node.head.clone() };
            let entries = self.by_head.get(&head).into_iter().flatten().map(|at| &self.entries[*at]);
            let mut longer = Vec::new();
            for entry in entries.filter(|entry| usable(entry)) {
                for so_far in &partial {
                    if longer.len() < MAX_MATCHES {
                        let generation = so_far.generation.max(entry.generation);
                        let bound = self.match_all(&node.args, &logic.node(entry.term).args, &so_far.bound);
                        longer.extend(bound.into_iter().map(|bound| Match { bound, generation }));
                    }
                }
            }
            partial = longer;
        }
        partial
    }

    fn match_all(&self, patterns: &[Term], terms: &[Term], bound: &[Option<Term>]) -> Vec<Vec<Option<Term>>> {
        let start = Vec::from_iter((patterns.len() == terms.len()).then(|| bound.to_vec()));
        patterns.iter().zip(terms).fold(start, |partial, (pattern, term)| {
            partial.into_iter().flat_map(|it| self.match_one(*pattern, *term, it)).take(MAX_MATCHES).collect()
        })
    }

    fn match_one(&self, pattern: Term, term: Term, mut bound: Vec<Option<Term>>) -> Vec<Vec<Option<Term>>> {
        let logic = self.view.logic;
        let node = logic.node(pattern);
        self.view.charge(6);
        match node.head {
            _ if node.sort != logic.sort(term) => Vec::new(),
            Head::Param(position) => {
                let earlier = *bound[position].get_or_insert(term);
                Vec::from_iter(self.may_be_equal(earlier, term).then_some(bound))
            }
            _ => {
                let alike = self.alternatives(term).into_iter().map(|it| logic.node(it));
                let alike = alike.filter(|it| it.head == node.head);
                alike.flat_map(|it| self.match_all(&node.args, &it.args, &bound)).collect()
            }
        }
    }

    fn may_be_equal(&self, one: Term, other: Term) -> bool {
        one == other || {
            let others = self.alternatives(other);
            self.alternatives(one).iter().any(|it| others.contains(it))
        }
    }
}
