//! High powers. Z3's arithmetic on polynomials counts little of its work, so on these a budget of the
//! usual size would leave it to a clock to end the query.

use dashu_int::ops::BitTest;
use rustc_hash::FxHashMap;

use crate::term::{Head, Node, Op, ProductFacts, Sort, Tables, Term, Terms};

/// Z3 tries every way to split a product in two before it looks at its budget again.
const MAX_DEGREE: u32 = 16;
/// A numeral this long counts as a factor, or squaring it again and again would fill the memory.
const LONG_NUMERAL_BITS: usize = 8_192;
/// How many equations in a row are followed when one's variable is a factor in the next.
const SUBSTITUTIONS: usize = 3;

/// How a query must be asked.
pub(crate) struct Restraint {
    pub budget: u32,
    /// Putting one power into another multiplies their degrees.
    pub may_substitute: bool,
}

impl Node {
    /// As a polynomial in whatever is not a sum or a product.
    pub(crate) fn degree(&self, degree_of: impl Fn(Term) -> u32) -> u32 {
        let of_args = self.args.iter().map(|arg| degree_of(*arg));
        match &self.head {
            Head::Int(value) => (value.bit_len() > LONG_NUMERAL_BITS).into(),
            Head::Real(value) => {
                (value.numerator().bit_len() + value.denominator().bit_len() > LONG_NUMERAL_BITS).into()
            }
            Head::Op(Op::Multiply) => of_args.fold(0, u32::saturating_add),
            Head::Op(Op::Add | Op::Negate | Op::ToReal | Op::Equal) => of_args.max().unwrap_or(0),
            _ => 1,
        }
    }
}

impl Terms {
    /// Every query will assert what `product_facts` says of each product that is kept opaque.
    pub fn with_product_facts(product_facts: ProductFacts) -> Self {
        Self { product_facts: Some(product_facts), ..Self::default() }
    }

    /// Stands for a product of too high a degree.
    pub(crate) fn opaque_product(&self, left: Term, right: Term) -> Option<Term> {
        let degrees = [left, right].map(|term| self.tables.borrow().degrees[term.0 as usize]);
        if degrees.contains(&0) || degrees[0] + degrees[1] <= MAX_DEGREE {
            return None;
        }
        let sort = self.sort(left);
        let known = self.tables.borrow().opaque_products.get(&sort).copied();
        let symbol = known.unwrap_or_else(|| self.declare(vec![sort, sort], sort));
        let product = self.call(symbol, vec![left.min(right), left.max(right)]);
        let facts = self.product_facts.map_or(Vec::new(), |facts| facts(self, left, right, product));
        let tables = &mut *self.tables.borrow_mut();
        tables.opaque_products.insert(sort, symbol);
        tables.facts.extend(facts);
        // What is built on it stays opaque too.
        tables.degrees[product.0 as usize] = MAX_DEGREE;
        Some(product)
    }
}

#[derive(Clone, Copy, Default)]
struct Polynomial {
    degree: u32,
    /// A bit for each unknown. Past 128 they share bits, which errs toward restraint.
    unknowns: u128,
    /// Those that are multiplied by another.
    factors: u128,
    has_power: bool,
}

impl Tables {
    /// A product of different unknowns is no power, and is left alone.
    pub(crate) fn restraint(&self, assertions: &[Term], is_used: impl Fn(usize) -> bool) -> Restraint {
        let equations = self.equations(assertions);
        let mut solved = FxHashMap::<u128, Polynomial>::default();
        let mut highest = 0;
        for _ in 0..=SUBSTITUTIONS {
            let polynomials = self.polynomials(&solved);
            let powers = polynomials.iter().enumerate().filter(|(index, it)| it.has_power && is_used(*index));
            highest = powers.fold(highest, |highest, (_, it)| highest.max(it.degree));
            for equation in equations.iter().map(|it| polynomials[it.0 as usize]).filter(|it| it.factors != 0)
            {
                let linear = equation.unknowns & !equation.factors;
                let bits = (0..u128::BITS).map(|at| 1 << at).filter(|bit| linear & bit != 0);
                solved.extend(bits.map(|bit| (bit, equation)));
            }
            if solved.is_empty() {
                break;
            }
        }
        match highest {
            0..=2 => Restraint { budget: u32::MAX, may_substitute: true },
            3..=4 => Restraint { budget: 40_000, may_substitute: true },
            _ => Restraint { budget: 10_000, may_substitute: false },
        }
    }

    /// Those that are asserted outright.
    fn equations(&self, assertions: &[Term]) -> Vec<Term> {
        let mut is_asserted = vec![false; self.nodes.len()];
        assertions.iter().for_each(|term| is_asserted[term.0 as usize] = true);
        let mut equations = Vec::new();
        for (index, node) in self.nodes.iter().enumerate().rev() {
            match node.head {
                _ if !is_asserted[index] => {}
                Head::Op(Op::And) => node.args.iter().for_each(|arg| is_asserted[arg.0 as usize] = true),
                Head::Op(Op::Equal) => equations.push(Term(index as u32)),
                _ => {}
            }
        }
        equations
    }

    /// Of every term. A variable in `solved` counts as what it equals.
    fn polynomials(&self, solved: &FxHashMap<u128, Polynomial>) -> Vec<Polynomial> {
        let mut polynomials = Vec::<Polynomial>::with_capacity(self.nodes.len());
        let mut next_bit = 1u128;
        for node in &self.nodes {
            let degree = node.degree(|arg| polynomials[arg.0 as usize].degree);
            let mut own = Polynomial { degree, ..Polynomial::default() };
            match node.head {
                Head::Op(op @ (Op::Multiply | Op::Add | Op::Negate | Op::ToReal | Op::Equal)) => {
                    let parts = node.args.iter().map(|arg| polynomials[arg.0 as usize]);
                    let multiplies = op == Op::Multiply && parts.clone().all(|part| part.degree > 0);
                    for part in parts {
                        own.has_power |= part.has_power || multiplies && own.unknowns & part.unknowns != 0;
                        own.unknowns |= part.unknowns;
                        own.factors |= if multiplies { part.unknowns } else { part.factors };
                    }
                }
                _ if own.degree > 0 && matches!(node.sort, Sort::Int | Sort::Real) => {
                    next_bit = next_bit.rotate_left(1);
                    if let Some(value) = solved.get(&next_bit).filter(|_| node.args.is_empty()) {
                        own = Polynomial { degree: value.degree, has_power: value.has_power, ..own };
                    }
                    own.unknowns = next_bit;
                }
                _ => {}
            }
            polynomials.push(own);
        }
        polynomials
    }
}
