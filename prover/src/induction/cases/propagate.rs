//! What follows in a graph without lemmas or case splits.

use std::hash::Hasher;

use flang_kernel::encode::is_constrained;
use flang_kernel::logic::{Ctor, Head, Op, Sort};
use flang_lang::ir::Type;
use rustc_hash::{FxHashMap, FxHasher};

use super::egraph::{EGraph, ENode, FALSE, Id, Reason, TRUE};

impl EGraph<'_, '_> {
    pub(super) fn close(&mut self) {
        let mut signatures = FxHashMap::default();
        while std::mem::take(&mut self.is_changed) {
            signatures.clear();
            let mut id = 0;
            while id < self.enodes.len() && !self.is_contradictory() {
                if self.enodes[id].duplicate_of.is_none() && !self.enodes[id].args.is_empty() {
                    let signature = (!self.is_connective(id)).then(|| self.signature(id));
                    let older = signature.map_or(id, |it| *signatures.entry(it).or_insert(id));
                    match self.congruence(id, older) {
                        Some(equalities) => self.mark_duplicate(id, older, equalities),
                        None => self.propagate(id),
                    }
                }
                id += 1;
            }
            self.view.charge(2 * id as u64);
        }
    }

    /// All truths are equal, so by congruence one of these would stand for unrelated others.
    fn is_connective(&self, id: Id) -> bool {
        match self.enodes[id].node.head {
            Head::Op(Op::Not | Op::And | Op::Or) => true,
            Head::Op(Op::Equal) => self.enodes[id].args.iter().any(|arg| self.truth(*arg).is_some()),
            _ => false,
        }
    }

    fn signature(&self, id: Id) -> u64 {
        let enode = &self.enodes[id];
        let mut hasher = FxHasher::default();
        hasher.write_u32(enode.symbol);
        match enode.args[..] {
            [left, right] if matches!(enode.node.head, Head::Op(Op::Equal)) => {
                hasher.write_usize(self.root(left).min(self.root(right)));
                hasher.write_usize(self.root(left).max(self.root(right)));
            }
            _ => enode.args.iter().for_each(|arg| hasher.write_usize(self.root(*arg))),
        }
        hasher.finish()
    }

    /// The equalities of arguments that make two different e-nodes equal.
    fn congruence(&self, id: Id, other: Id) -> Option<Vec<(Id, Id)>> {
        let (this, that) = (&self.enodes[id], &self.enodes[other]);
        if id == other || this.symbol != that.symbol || this.args.len() != that.args.len() {
            return None;
        }
        let are_equal = |pairs: &Vec<(Id, Id)>| pairs.iter().all(|(a, b)| self.are_equal(*a, *b));
        let (these, those) = (this.args.iter().copied(), that.args.iter().copied());
        let is_symmetric = matches!(this.node.head, Head::Op(Op::Equal));
        let in_order = Some(these.clone().zip(those.clone()).collect()).filter(are_equal);
        in_order.or_else(|| is_symmetric.then(|| these.rev().zip(those).collect()).filter(are_equal))
    }

    fn mark_duplicate(&mut self, id: Id, older: Id, equalities: Vec<(Id, Id)>) {
        self.merge(id, older, || Reason::from(equalities));
        self.enodes[id].duplicate_of = Some(older);
        let generation = self.enodes[id].generation;
        let older = &mut self.enodes[older];
        older.generation = older.generation.min(generation);
    }

    /// `id` paired with its truth value, as a reason.
    fn known(&self, id: Id) -> (Id, Id) {
        (id, if self.truth(id) == Some(true) { TRUE } else { FALSE })
    }

    pub(super) fn reduce(&mut self, id: Id, reduct: Id, because: (Id, Id)) {
        self.merge(id, reduct, || Reason::from([because]));
        if self.canonical(reduct) != id {
            self.enodes[id].reduct = Some(reduct);
        }
    }

    fn propagate(&mut self, id: Id) {
        if self.enodes[id].reduct.is_some() {
            return;
        }
        let node = self.enodes[id].node.clone();
        let args = self.enodes[id].args.clone();
        match node.head {
            Head::Call(def) | Head::Returns(def) => self.unfold(id, def),
            Head::Is(ctor) => self.propagate_test(id, ctor, args[0]),
            Head::Select(ctor, position) => self.propagate_selection(id, ctor, position, args[0]),
            Head::Op(Op::Not) => {
                self.pass_truth(id, args[0], false, None);
                self.pass_truth(args[0], id, false, None);
            }
            Head::Op(op @ (Op::And | Op::Or)) => self.propagate_junction(id, op == Op::Or, &args),
            Head::Op(Op::Ite) => {
                if let Some(truth) = self.truth(args[0]) {
                    self.reduce(id, args[if truth { 1 } else { 2 }], self.known(args[0]));
                }
            }
            Head::Op(Op::Equal) => self.propagate_equality(id, args[0], args[1]),
            Head::Op(Op::Apply | Op::ApplyReturns) => self.propagate_application(id, &args),
            Head::Op(Op::Concat) if args.iter().any(|arg| self.is_empty_text(*arg)) => {
                let (empty, other) =
                    if self.is_empty_text(args[0]) { (args[0], args[1]) } else { (args[1], args[0]) };
                self.reduce(id, other, (empty, self.value(empty).unwrap_or(empty)));
            }
            Head::Op(_) => self.fold_constants(id, &args),
            Head::FitsFunction(Type::Function(_, ref result)) => {
                if let Head::Closure(def, _) = self.enodes[args[0]].node.head
                    && self.view.encoder.is_infallible(def)
                    && !is_constrained(self.view.logic.program, result, false)
                {
                    self.decide(id, true, Reason::default);
                }
            }
            _ => {}
        }
    }

    /// If `from` is decided, gives `to` the `same` truth or the opposite one.
    fn pass_truth(&mut self, from: Id, to: Id, same: bool, also: Option<(Id, Id)>) {
        if let Some(truth) = self.truth(from) {
            let because = self.known(from);
            self.decide(to, truth == same, || Reason::from(also.into_iter().chain([because])));
        }
    }

    /// One operand with the `absorbing` truth settles the whole.
    fn propagate_junction(&mut self, id: Id, absorbing: bool, args: &[Id]) {
        if let Some(decisive) = args.iter().find(|arg| self.truth(**arg) == Some(absorbing)) {
            return self.pass_truth(*decisive, id, true, None);
        }
        let mut open = args.iter().copied().filter(|arg| self.truth(*arg).is_none());
        let settled =
            || Reason::from(args.iter().filter(|it| self.truth(**it).is_some()).map(|it| self.known(*it)));
        match (open.next(), open.next()) {
            (None, _) if self.truth(id) != Some(!absorbing) => {
                let reason = settled();
                self.decide(id, !absorbing, || reason);
            }
            (Some(only), None) if !self.are_equal(only, id) => {
                let reason = settled();
                self.merge(id, only, || reason);
            }
            (Some(_), Some(_)) if self.truth(id) == Some(!absorbing) => {
                args.iter().for_each(|arg| self.pass_truth(id, *arg, true, None));
            }
            _ => {}
        }
    }

    fn propagate_equality(&mut self, id: Id, left: Id, right: Id) {
        if self.are_equal(left, right) {
            return self.decide(id, true, || Reason::from([(left, right)]));
        }
        if self.truth(id) == Some(true) {
            return self.merge(left, right, || Reason::from([(id, TRUE)]));
        }
        if self.enodes[left].node.sort == Sort::Bool {
            for (known, other) in [(left, right), (right, left)] {
                if let Some(truth) = self.truth(known) {
                    self.pass_truth(id, other, truth, Some(self.known(known)));
                    self.pass_truth(other, id, truth, Some(self.known(known)));
                }
            }
        } else if let Some((one, other)) = self.value(left).zip(self.value(right))
            && !self.is_full()
        {
            let fieldwise = self.view.logic.equal(self.enodes[one].term, self.enodes[other].term);
            let reduct = self.add(fieldwise, self.enodes[id].generation);
            self.merge(id, reduct, || Reason::from([(left, one), (right, other)]));
            self.enodes[id].reduct = Some(reduct);
        }
    }

    /// The constructor in the class of `id`, and the e-node that applies it.
    pub fn construction(&self, id: Id) -> Option<(Ctor, Id)> {
        let value = self.value(id)?;
        if let Head::Construct(ctor) = self.enodes[value].node.head { Some((ctor, value)) } else { None }
    }

    fn propagate_test(&mut self, id: Id, ctor: Ctor, scrutinee: Id) {
        match (self.construction(scrutinee), self.truth(id)) {
            (Some((it, value)), _) => self.decide(id, it == ctor, || Reason::from([(scrutinee, value)])),
            (None, Some(true)) => self.take_apart(scrutinee, ctor, Some(self.known(id))),
            (None, Some(false)) => {
                let constructors = self.enodes[scrutinee].node.sort.constructors(self.view.logic.program);
                if let [one, other] = constructors[..] {
                    self.take_apart(scrutinee, if one == ctor { other } else { one }, Some(self.known(id)));
                }
            }
            (None, None) => {}
        }
    }

    fn propagate_selection(&mut self, id: Id, ctor: Ctor, position: usize, scrutinee: Id) {
        match self.construction(scrutinee) {
            Some((built, value)) if built == ctor => {
                self.reduce(id, self.enodes[value].args[position], (scrutinee, value));
            }
            Some(_) => {}
            None => {
                if let Sort::Data(data, _) = self.enodes[scrutinee].node.sort
                    && self.view.logic.program[data].constructors.len() == 1
                {
                    self.take_apart(scrutinee, ctor, None);
                }
            }
        }
    }

    /// Equates `scrutinee` with `ctor` applied to its own fields.
    fn take_apart(&mut self, scrutinee: Id, ctor: Ctor, because: Option<(Id, Id)>) {
        let logic = self.view.logic;
        let ENode { term: whole, generation, .. } = self.enodes[scrutinee];
        let sort = logic.sort(whole);
        let fields = (0..sort.fields(logic.program, ctor).len()).map(|at| logic.select(ctor, at, whole));
        let built = self.add(logic.construct(ctor, fields.collect(), sort), generation);
        self.merge(scrutinee, built, || Reason::from(because));
    }

    fn propagate_application(&mut self, id: Id, args: &[Id]) {
        let logic = self.view.logic;
        let node = self.enodes[id].node.clone();
        let is_closure = |it: &Id| matches!(self.enodes[*it].node.head, Head::Closure(..));
        let closure = self.members(args[0]).find(is_closure);
        if let Some(closure) = closure {
            let operands = [&[self.enodes[closure].term], &node.args[1..]].concat();
            let call = self.view.normalise(logic.make(node.head.clone(), operands, node.sort.clone()));
            let reduct = self.add(call, self.enodes[id].generation);
            self.reduce(id, reduct, (args[0], closure));
        } else if node.head == Head::Op(Op::ApplyReturns) && self.truth(id) != Some(true) {
            let accepts_all = |fitting: &Id| {
                let enode = &self.enodes[*fitting];
                matches!(&enode.node.head, Head::FitsFunction(Type::Function(params, _))
                    if self.are_equal(enode.args[0], args[0])
                        && !params.iter().any(|param| is_constrained(logic.program, param, false)))
            };
            let fitting = self.members(TRUE).find(accepts_all);
            if let Some(fitting) = fitting {
                let function = self.enodes[fitting].args[0];
                self.decide(id, true, || Reason::from([(fitting, TRUE), (function, args[0])]));
            }
        }
    }

    fn is_empty_text(&self, id: Id) -> bool {
        self.value(id).is_some_and(|value| self.enodes[value].term == self.view.logic.text(""))
    }

    fn fold_constants(&mut self, id: Id, args: &[Id]) {
        let constant = |arg: &Id| self.value(*arg).filter(|value| self.enodes[*value].args.is_empty());
        let Some(values) = args.iter().map(constant).collect::<Option<Vec<_>>>() else { return };
        let logic = self.view.logic;
        let node = self.enodes[id].node.clone();
        let operands = values.iter().map(|value| self.enodes[*value].term).collect();
        let folded = logic.make(node.head.clone(), operands, node.sort.clone());
        if logic.as_constant(folded).is_some() {
            let reduct = self.add(folded, self.enodes[id].generation);
            self.merge(id, reduct, || Reason::from(args.iter().copied().zip(values)));
            self.enodes[id].reduct = Some(reduct);
        }
    }
}
