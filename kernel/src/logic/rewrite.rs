//! Traversal and substitution. Terms have no binders, so nothing can be captured.

use std::rc::Rc;

use flang_lang::ir::with_stack;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Head, Logic, Node, Op, Outcome, Term};

impl<'p> Logic<'p> {
    /// Every distinct subterm of `roots`, arguments before the terms that use them.
    pub fn subterms(&self, roots: &[Term]) -> Vec<Term> {
        let mut order = Vec::new();
        let nodes = self.nodes.borrow();
        let mut seen = self.marks.borrow_mut();
        seen.resize(nodes.len(), false);
        let mut pending: Vec<_> = roots.iter().rev().map(|root| (*root, false)).collect();
        while let Some((term, expanded)) = pending.pop() {
            if expanded {
                order.push(term);
            } else if !std::mem::replace(&mut seen[term.0 as usize], true) {
                pending.push((term, true));
                pending.extend(nodes[term.0 as usize].args.iter().rev().map(|arg| (*arg, false)));
            }
        }
        order.iter().for_each(|term| seen[term.0 as usize] = false);
        order
    }

    /// The nodes of the [`subterms`](Self::subterms).
    pub fn nodes(&self, roots: &[Term]) -> impl Iterator<Item = Rc<Node>> + use<'_, 'p> {
        self.subterms(roots).into_iter().map(|term| self.node(term))
    }

    /// The variables in `roots`, in the order in which a model gives their values.
    pub fn variables(&self, roots: &[Term]) -> Vec<Term> {
        let is_variable = |term: &Term| matches!(self.node(*term).head, Head::Variable { .. });
        self.subterms(roots).into_iter().filter(is_variable).collect()
    }

    /// `term` with each argument changed. A branch that cannot be taken is not visited.
    pub fn rebuild(&self, term: Term, mut change: impl FnMut(Term) -> Term) -> Term {
        let node = self.node(term);
        let mut args = Vec::with_capacity(node.args.len());
        for arg in &node.args {
            let changed = with_stack(|| change(*arg));
            match (&node.head, self.as_bool(changed)) {
                (Head::Op(Op::Ite), Some(taken)) if args.is_empty() => {
                    return with_stack(|| change(node.args[if taken { 1 } else { 2 }]));
                }
                (Head::Op(Op::And), Some(false)) | (Head::Op(Op::Or), Some(true)) => return changed,
                _ => args.push(changed),
            }
        }
        if args == node.args { term } else { self.make(node.head.clone(), args, node.sort.clone()) }
    }

    /// Replaces the outermost subterms for which `replacement` answers, each by a term of the same sort.
    pub fn rewrite(&self, term: Term, replacement: &mut dyn FnMut(Term) -> Option<Term>) -> Term {
        self.rewrite_shared(term, replacement, &mut FxHashMap::default())
    }

    fn rewrite_shared(
        &self,
        term: Term,
        replacement: &mut dyn FnMut(Term) -> Option<Term>,
        done: &mut FxHashMap<Term, Term>,
    ) -> Term {
        if let Some(known) = done.get(&term) {
            return *known;
        }
        let result = replacement(term)
            .inspect(|new| assert_eq!(self.sort(*new), self.sort(term), "ill-sorted replacement"))
            .unwrap_or_else(|| self.rebuild(term, |arg| self.rewrite_shared(arg, replacement, done)));
        done.insert(term, result);
        result
    }

    pub fn replace(&self, term: Term, old: Term, new: Term) -> Term {
        self.rewrite(term, &mut |part| (part == old).then_some(new))
    }

    /// Fills the parameters of `template`.
    pub fn instantiate(&self, template: Term, args: &[Term]) -> Term {
        self.rewrite(template, &mut |part| match self.node(part).head {
            Head::Param(position) => Some(args[position]),
            _ => None,
        })
    }

    /// Makes a template of `outcome`. Its first parameters stand for `bound`, and the others for the
    /// largest subterms that do not depend on those, which are returned.
    pub(super) fn abstract_over(&self, bound: &[Term], outcome: Outcome) -> (Outcome, Vec<Term>) {
        let mut dependent: FxHashSet<Term> = bound.iter().copied().collect();
        for term in self.subterms(&[outcome.value, outcome.returns]) {
            if self.node(term).args.iter().any(|arg| dependent.contains(arg)) {
                dependent.insert(term);
            }
        }
        let mut holes = bound.to_vec();
        let mut open_hole = |term: Term| {
            let stays = dependent.contains(&term) || self.as_constant(term).is_some();
            let position = match holes.iter().position(|hole| *hole == term) {
                Some(position) => position,
                None if stays => return None,
                None => {
                    holes.push(term);
                    holes.len() - 1
                }
            };
            Some(self.param(position, self.sort(term)))
        };
        let template = outcome.map(|term| self.rewrite(term, &mut open_hole));
        (template, holes.split_off(bound.len()))
    }
}
