//! Indices as sums of multiples, so that a position reached in two ways is one term.

use std::collections::BTreeMap;

use dashu_int::IBig;
use flang_lang::ir::{Arithmetic, with_stack};
use rustc_hash::FxHashMap;

use crate::logic::{Constant, Head, Logic, Op, Term};

#[derive(Clone, Default)]
struct Sum {
    constant: IBig,
    /// By the place of each term among the atoms. None is zero.
    multiples: BTreeMap<usize, IBig>,
}

impl Sum {
    fn plus(mut self, factor: &IBig, other: Sum) -> Sum {
        self.constant += factor * other.constant;
        for (atom, multiple) in other.multiples {
            *self.multiples.entry(atom).or_default() += factor * multiple;
        }
        self.multiples.retain(|_, multiple| !multiple.is_zero());
        self
    }
}

pub struct Indices<'a, 'p> {
    logic: &'a Logic<'p>,
    atoms: Vec<Term>,
    sums: FxHashMap<Term, Sum>,
}

impl<'a, 'p> Indices<'a, 'p> {
    pub fn new(logic: &'a Logic<'p>) -> Self {
        Self { logic, atoms: Vec::new(), sums: FxHashMap::default() }
    }

    /// A term that equals `left op right`.
    pub fn calculate(&mut self, op: Arithmetic, left: Term, right: Term) -> Term {
        self.normal(self.logic.arithmetic(op, left, right))
    }

    /// A term that equals `integer`.
    pub fn normal(&mut self, integer: Term) -> Term {
        let logic = self.logic;
        let Sum { constant, multiples } = self.sum(integer);
        let multiples = multiples.into_iter().map(|(atom, multiple)| match multiple.is_one() {
            true => self.atoms[atom],
            false => logic.arithmetic(Arithmetic::Multiply, logic.integer(multiple), self.atoms[atom]),
        });
        let constant = (!constant.is_zero()).then(|| logic.integer(constant));
        let sum = multiples.chain(constant).reduce(|sum, next| logic.arithmetic(Arithmetic::Add, sum, next));
        sum.unwrap_or_else(|| logic.integer(0))
    }

    /// Whether `left` is below `right` whatever the lengths in them are.
    pub fn is_below(&mut self, left: Term, right: Term) -> bool {
        let Sum { constant, multiples } = self.sum(right).plus(&IBig::NEG_ONE, self.sum(left));
        let is_length = |atom: usize| self.logic.operands(Op::TextLength, self.atoms[atom]).is_some();
        constant > IBig::ZERO && multiples.iter().all(|(atom, it)| *it > IBig::ZERO && is_length(*atom))
    }

    fn sum(&mut self, integer: Term) -> Sum {
        if let Some(known) = self.sums.get(&integer) {
            return known.clone();
        }
        let sum = with_stack(|| self.take_apart(integer)).unwrap_or_else(|| {
            self.atoms.push(integer);
            Sum { constant: IBig::ZERO, multiples: [(self.atoms.len() - 1, IBig::ONE)].into() }
        });
        self.sums.insert(integer, sum.clone());
        sum
    }

    fn take_apart(&mut self, integer: Term) -> Option<Sum> {
        let logic = self.logic;
        let node = logic.node(integer);
        Some(match (&node.head, &node.args[..]) {
            (Head::Constant(Constant::Integer(value)), _) => {
                Sum { constant: value.clone(), ..Sum::default() }
            }
            (Head::Op(Op::Arithmetic(Arithmetic::Add)), &[a, b]) => self.sum(a).plus(&IBig::ONE, self.sum(b)),
            (Head::Op(Op::Arithmetic(Arithmetic::Subtract)), &[a, b]) => {
                self.sum(a).plus(&IBig::NEG_ONE, self.sum(b))
            }
            (Head::Op(Op::Arithmetic(Arithmetic::Multiply)), &[a, b]) => {
                let Constant::Integer(factor) = logic.as_constant(a)? else { return None };
                Sum::default().plus(&factor, self.sum(b))
            }
            (Head::Op(Op::TextLength), &[text]) => {
                let halves = logic.operands(Op::Concat, text)?;
                self.sum(logic.text_length(halves[0]))
                    .plus(&IBig::ONE, self.sum(logic.text_length(halves[1])))
            }
            _ => return None,
        })
    }
}
