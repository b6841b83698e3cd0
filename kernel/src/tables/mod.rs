//! Case analysis on the keys of tables. **Trusted.**
//!
//! Once its calls are inlined, a lookup is a long conditional that compares one *key* with many literals. A solver
//! takes quadratic time over two of those. Here the values of a key are halved, which decides half of its comparisons
//! and so halves the conditional. A [`Part`] whose formula has become false is done, and the few that are left are small.
//!
//! `part` splits, and `pass` simplifies with the intervals of `hull`. `choices` brings lookups into one form, and
//! `summary` replaces a table by what is true of all its rows.

mod choices;
mod hull;
mod part;
mod pass;
mod summary;
#[cfg(test)]
mod tests;

pub use part::Part;

use std::cell::{Cell, RefCell};

use flang_lang::ir::with_stack;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::logic::{Ctor, Head, Logic, Op, Term};
use hull::Hull;

/// The fewest rows of what counts as a table.
pub const LEAST_ROWS: usize = 24;

/// What is known of terms whatever the part.
pub struct Tables<'l, 'p> {
    logic: &'l Logic<'p>,
    shapes: RefCell<FxHashMap<Term, Shape>>,
    hulls: RefCell<FxHashMap<Term, Hull>>,
    /// How many terms have been simplified.
    work: Cell<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    /// Constants and constructors alone. Two such terms are equal only if they are one term.
    Literal,
    /// A conditional that gives a literal in every branch.
    Choice,
    Other,
}

/// A test of a term against a literal.
#[derive(Clone, Copy)]
struct Comparison {
    key: Term,
    literal: Term,
    /// For a test of order: whether it puts the literal itself with the values below it.
    is_with_lower: Option<bool>,
}

impl<'l, 'p> Tables<'l, 'p> {
    pub fn new(logic: &'l Logic<'p>) -> Self {
        Self { logic, shapes: RefCell::default(), hulls: RefCell::default(), work: Cell::new(0) }
    }

    pub fn is_literal(&self, term: Term) -> bool {
        self.shape(term) == Shape::Literal
    }

    fn shape(&self, term: Term) -> Shape {
        if let Some(known) = self.shapes.borrow().get(&term) {
            return *known;
        }
        let node = self.logic.node(term);
        let are = |args: &[Term], most| args.iter().all(|arg| with_stack(|| self.shape(*arg)) <= most);
        let shape = match node.head {
            Head::Constant(_) | Head::Construct(_) if are(&node.args, Shape::Literal) => Shape::Literal,
            Head::Op(Op::Ite) if are(&node.args[1..], Shape::Choice) => Shape::Choice,
            _ => Shape::Other,
        };
        self.shapes.borrow_mut().insert(term, shape);
        shape
    }

    /// Of a numeric literal or choice.
    fn hull(&self, term: Term) -> Hull {
        if let Some(known) = self.hulls.borrow().get(&term) {
            return known.clone();
        }
        let node = self.logic.node(term);
        let hull = match &node.head {
            Head::Constant(constant) => Hull::of(constant),
            _ => with_stack(|| self.hull(node.args[1]).either(self.hull(node.args[2]))),
        };
        self.hulls.borrow_mut().insert(term, hull.clone());
        hull
    }

    /// The literals that a choice can give, each once.
    fn outcomes(&self, choice: Term) -> Vec<Term> {
        let mut outcomes = self.walk(choice, |head| usize::from(*head == Head::Op(Op::Ite)));
        outcomes.retain(|term| self.is_literal(*term));
        outcomes
    }

    /// The subterms of `root`, without the insides of literals and the `skipped` first arguments of each term.
    fn walk(&self, root: Term, skipped: impl Fn(&Head) -> usize) -> Vec<Term> {
        let mut order = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = vec![root];
        while let Some(term) = pending.pop() {
            if seen.insert(term) {
                order.push(term);
                let node = self.logic.node(term);
                pending
                    .extend(node.args[skipped(&node.head)..].iter().rev().filter(|_| !self.is_literal(term)));
            }
        }
        self.work.set(self.work.get() + order.len() / 4);
        order
    }

    fn comparison(&self, term: Term) -> Option<Comparison> {
        let logic = self.logic;
        let node = logic.node(term);
        let (left, right, is_with_lower) = match (&node.head, &node.args[..]) {
            (Head::Op(Op::Equal), &[left, right]) => (left, right, None),
            (Head::Op(op @ (Op::Less | Op::AtMost)), &[left, right]) => {
                (left, right, Some(*op == Op::AtMost))
            }
            (Head::Is(ctor @ Ctor::Declared(id)), &[key]) if logic.program[*id].fields.is_empty() => {
                (key, logic.construct(*ctor, Vec::new(), logic.sort(key)), None)
            }
            _ => return None,
        };
        match (self.is_literal(left), self.is_literal(right)) {
            (false, true) => Some(Comparison { key: left, literal: right, is_with_lower }),
            (true, false) => {
                Some(Comparison { key: right, literal: left, is_with_lower: is_with_lower.map(|it| !it) })
            }
            _ => None,
        }
    }

    /// The comparisons in `formula`, for each key. A choice is no key: its own keys decide it.
    fn keys(&self, formula: Term) -> Vec<Vec<Comparison>> {
        let mut keys: Vec<Vec<Comparison>> = Vec::new();
        let mut positions = FxHashMap::default();
        let comparisons = self.walk(formula, |_| 0).into_iter().filter_map(|term| self.comparison(term));
        for comparison in comparisons.filter(|it| self.shape(it.key) == Shape::Other) {
            let position = *positions.entry(comparison.key).or_insert(keys.len());
            keys.resize_with(keys.len().max(position + 1), Vec::new);
            keys[position].push(comparison);
        }
        keys
    }

    /// The most literals that `formula` compares one key with.
    pub fn rows(&self, formula: Term) -> usize {
        self.keys(formula).iter().map(Vec::len).max().unwrap_or(0)
    }
}
