//! Which way each formula of a query may have to go for the statement to fail.
//!
//! A quantifier needs a witness only if it may be false, and instances only if it may be true.

use flang_kernel::logic::{Head, Logic, Op, Sort, Term};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Polarities {
    noted: FxHashSet<(Term, bool)>,
    /// The sides of an equivalence that is assumed. It only passes on what is asked of either.
    links: FxHashMap<Term, Vec<Term>>,
}

impl Polarities {
    pub fn may_be(&self, formula: Term, truth: bool) -> bool {
        self.noted.contains(&(formula, truth))
    }

    /// Notes that `formula` is assumed. It asks nothing of the `subjects`, which it is a fact about.
    pub fn assume(&mut self, logic: &Logic, formula: Term, subjects: &[Term]) {
        let is_test = |term: Term| {
            logic.nodes(&[term]).any(|it| it.sort == Sort::Bool && matches!(it.head, Head::Call(_)))
        };
        let mut pending = vec![(formula, true)];
        while let Some((term, truth)) = pending.pop() {
            if subjects.contains(&term) || !self.noted.insert((term, truth)) {
                continue;
            }
            pending.extend(self.links.get(&term).into_iter().flatten().map(|other| (*other, truth)));
            let node = logic.node(term);
            match (&node.head, node.args.as_slice()) {
                (Head::Op(Op::Not), &[inner]) => pending.push((inner, !truth)),
                (Head::Op(Op::And | Op::Or), args) => pending.extend(args.iter().map(|arg| (*arg, truth))),
                (Head::Op(Op::Equal), &[left, right])
                    if truth && logic.sort(left) == Sort::Bool && is_test(left) && is_test(right) =>
                {
                    for (one, other) in [(left, right), (right, left)] {
                        self.links.entry(one).or_default().push(other);
                        let asked = [true, false].into_iter().filter(|truth| self.may_be(one, *truth));
                        pending.extend(asked.map(|truth| (other, truth)));
                    }
                }
                (_, args) => pending.extend(args.iter().flat_map(|arg| [(*arg, true), (*arg, false)])),
            }
        }
    }
}
