//! An E-graph: terms in classes of equals, with the reason for every merge.

use std::rc::Rc;

use flang_kernel::logic::{Ctor, Head, Node, Term};
use flang_kernel::rules::Fact;
use flang_lang::ir::with_stack;
use rustc_hash::{FxHashMap, FxHashSet};

use super::View;

pub type Id = usize;

pub(super) const TRUE: Id = 0;
pub(super) const FALSE: Id = 1;

#[derive(Default)]
pub(super) struct Reason {
    pub equalities: Vec<(Id, Id)>,
    pub fact: Option<Fact>,
    /// The depth of the case split that assumed this.
    pub decision: Option<usize>,
}

impl Reason {
    pub fn from(equalities: impl IntoIterator<Item = (Id, Id)>) -> Self {
        Self { equalities: equalities.into_iter().collect(), ..Self::default() }
    }
}

#[derive(Clone)]
pub struct ENode {
    pub term: Term,
    pub node: Rc<Node>,
    pub symbol: u32,
    pub args: Rc<[Id]>,
    /// How many lemma instances it took to bring it about.
    pub generation: usize,
    /// An older e-node with the same head and equal arguments, which stands for this one.
    pub duplicate_of: Option<Id>,
    /// What it has been unfolded or simplified to.
    pub reduct: Option<Id>,
    /// The condition that its unfolding waits for.
    pub blocker: Option<Id>,
    root: Id,
    /// The members of a class form a ring.
    next: Id,
    /// An edge of the proof forest.
    link: Option<(Id, Rc<Reason>)>,
    /// These three describe a class, and are kept at its root.
    value: Option<Id>,
    oldest: Id,
    members: usize,
}

/// What a contradiction follows from, or what closed a case.
#[derive(Default)]
pub(super) struct Explanation {
    pub facts: Vec<Fact>,
    /// A bit for each depth of case split.
    pub decisions: u64,
}

#[derive(Clone)]
pub struct EGraph<'g, 'p> {
    pub view: &'g View<'g, 'p>,
    pub enodes: Vec<ENode>,
    ids: FxHashMap<Term, Id>,
    /// Two different values that were found equal.
    conflict: Option<(Id, Id)>,
    pub(super) is_changed: bool,
    /// The cost of the case splits that led here.
    pub split_cost: usize,
    /// The negated conclusion, and then everything else that was supposed or decided.
    pub(super) roots: Vec<Id>,
    /// The instances of lemmas and of the hypothesis.
    pub(super) instances: Vec<Id>,
    pub(super) facts: Vec<Rc<Reason>>,
    pub(super) tried: FxHashSet<u64>,
}

impl<'g, 'p> EGraph<'g, 'p> {
    pub(super) fn new(view: &'g View<'g, 'p>) -> Self {
        let mut graph = Self {
            view,
            enodes: Vec::new(),
            ids: FxHashMap::default(),
            conflict: None,
            is_changed: false,
            split_cost: 0,
            roots: Vec::new(),
            instances: Vec::new(),
            facts: Vec::new(),
            tried: FxHashSet::default(),
        };
        graph.add(view.logic.bool(true), 0);
        graph.add(view.logic.bool(false), 0);
        graph
    }

    pub(super) fn add(&mut self, term: Term, generation: usize) -> Id {
        if let Some(known) = self.ids.get(&term) {
            return *known;
        }
        self.view.charge(20);
        let node = self.view.logic.node(term);
        let args = node.args.iter().map(|arg| with_stack(|| self.add(*arg, generation))).collect();
        let id = self.enodes.len();
        let value = matches!(node.head, Head::Construct(_) | Head::Constant(_)).then_some(id);
        self.enodes.push(ENode {
            term,
            node,
            symbol: self.view.symbol(term),
            args,
            generation,
            duplicate_of: None,
            reduct: None,
            blocker: None,
            root: id,
            next: id,
            link: None,
            value,
            oldest: id,
            members: 1,
        });
        self.ids.insert(term, id);
        self.is_changed = true;
        id
    }

    pub fn find(&self, term: Term) -> Option<Id> {
        self.ids.get(&term).copied()
    }

    pub fn root(&self, id: Id) -> Id {
        self.enodes[id].root
    }

    /// The e-node that stands for `id` and its duplicates.
    pub fn canonical(&self, mut id: Id) -> Id {
        while let Some(duplicate_of) = self.enodes[id].duplicate_of {
            id = duplicate_of;
        }
        id
    }

    /// The constructor or constant in the class of `id`.
    pub fn value(&self, id: Id) -> Option<Id> {
        self.enodes[self.root(id)].value
    }

    pub fn oldest(&self, id: Id) -> Id {
        self.enodes[self.root(id)].oldest
    }

    pub fn truth(&self, id: Id) -> Option<bool> {
        self.value(id).filter(|value| *value <= FALSE).map(|value| value == TRUE)
    }

    /// The class of `id`, duplicates left out.
    pub fn members(&self, id: Id) -> impl Iterator<Item = Id> {
        let first = self.oldest(id);
        let next = move |at: &Id| Some(self.enodes[*at].next).filter(|next| *next != first);
        std::iter::successors(Some(first), next).filter(|member| self.enodes[*member].duplicate_of.is_none())
    }

    /// How many fields `id` selects one after another, and from what.
    pub(super) fn selections(&self, mut id: Id) -> (usize, Id) {
        let mut depth = 0;
        let program = self.view.logic.program;
        while let Head::Select(ctor, _) = self.enodes[id].node.head {
            // A record is taken apart with no case split.
            let is_free =
                matches!(ctor, Ctor::Declared(it) if program[program[it].data].constructors.len() == 1);
            depth += usize::from(!is_free);
            id = self.enodes[id].args[0];
        }
        (depth, id)
    }

    /// How many fields deep the class of `id` lies in a variable, if it is part of one.
    pub fn depth_in_variable(&self, id: Id) -> Option<usize> {
        let sources = self.members(id).map(|member| self.selections(member));
        let is_variable =
            |enode: &ENode| matches!(enode.node.head, Head::Variable { .. }) && enode.reduct.is_none();
        sources.filter(|(_, source)| is_variable(&self.enodes[*source])).map(|(depth, _)| depth).min()
    }

    pub fn are_equal(&self, one: Id, other: Id) -> bool {
        self.root(one) == self.root(other)
    }

    /// Whether the arguments of `id` are all equal.
    pub(super) fn are_alike(&self, id: Id) -> bool {
        self.enodes[id].args.windows(2).all(|pair| self.are_equal(pair[0], pair[1]))
    }

    pub(super) fn is_contradictory(&self) -> bool {
        self.conflict.is_some()
    }

    pub(super) fn decide(&mut self, id: Id, truth: bool, reason: impl FnOnce() -> Reason) {
        self.merge(id, if truth { TRUE } else { FALSE }, reason);
    }

    pub(super) fn merge(&mut self, left: Id, right: Id, reason: impl FnOnce() -> Reason) {
        if !self.are_equal(left, right) {
            self.unite(left, right, Rc::new(reason()));
        }
    }

    /// Merges for a reason that the solver may need to hear even if the two are already known equal.
    pub(super) fn learn(&mut self, left: Id, right: Id, reason: Reason) {
        let reason = Rc::new(reason);
        self.facts.push(reason.clone());
        self.unite(left, right, reason);
    }

    fn unite(&mut self, left: Id, right: Id, reason: Rc<Reason>) {
        let mut pending = vec![(left, right, reason)];
        while let Some((mut small, mut large, reason)) = pending.pop() {
            if self.are_equal(small, large) || self.conflict.is_some() {
                continue;
            }
            if self.enodes[self.root(small)].members > self.enodes[self.root(large)].members {
                std::mem::swap(&mut small, &mut large);
            }
            self.link_under(small, large, reason);
            let (lost, kept) = (self.root(small), self.root(large));
            let mut member = lost;
            for _ in 0..self.enodes[lost].members {
                self.enodes[member].root = kept;
                member = self.enodes[member].next;
            }
            let ENode { next, value, oldest, members, .. } = self.enodes[lost];
            self.enodes[lost].next = std::mem::replace(&mut self.enodes[kept].next, next);
            let class = &mut self.enodes[kept];
            let other_value = class.value;
            class.members += members;
            class.oldest = class.oldest.min(oldest);
            class.value = value.into_iter().chain(other_value).min();
            self.is_changed = true;
            self.view.charge(4);

            let Some((one, other)) = value.zip(other_value) else { continue };
            if self.enodes[one].symbol != self.enodes[other].symbol {
                self.conflict = Some((one, other));
            }
            let injective = Rc::new(Reason::from([(one, other)]));
            let fields = self.enodes[one].args.iter().zip(self.enodes[other].args.iter());
            pending.extend(fields.map(|(a, b)| (*a, *b, injective.clone())));
        }
    }

    /// Makes `id` the root of its proof tree, and links that under `parent`.
    fn link_under(&mut self, mut id: Id, parent: Id, reason: Rc<Reason>) {
        let mut link = (parent, reason);
        while let Some((above, reason)) = self.enodes[id].link.replace(link) {
            link = (id, reason);
            id = above;
        }
    }

    fn ancestors(&self, id: Id) -> Vec<Id> {
        std::iter::successors(Some(id), |at| Some(self.enodes[*at].link.as_ref()?.0)).collect()
    }

    pub(super) fn explanation(&self) -> Option<Explanation> {
        let mut explanation = Explanation::default();
        let mut pending = vec![self.conflict?];
        let mut followed = FxHashSet::default();
        while let Some((left, right)) = pending.pop() {
            let (mut lefts, mut rights) = (self.ancestors(left), self.ancestors(right));
            while !lefts.is_empty() && lefts.last() == rights.last() {
                lefts.pop();
                rights.pop();
            }
            for id in lefts.into_iter().chain(rights).filter(|id| followed.insert(*id)) {
                let Some((_, reason)) = &self.enodes[id].link else { continue };
                pending.extend(&reason.equalities);
                explanation.facts.extend(reason.fact.clone());
                explanation.decisions |= reason.decision.map_or(0, |depth| 1 << depth);
            }
        }
        Some(explanation)
    }
}
