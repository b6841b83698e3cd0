//! Logic as SMT. **Trusted.**
//!
//! Each term must be able to take its true value in the query. The query may allow more: then a
//! model is only a candidate, which is why every one is replayed.

mod analysis;
mod size;
mod sorts;
mod terms;
#[cfg(test)]
mod tests;
mod texts;
mod word_integers;
mod words;

use flang_lang::ir::Arithmetic;
use flang_solver::{Datum, Query};

use crate::axioms::numbers::{floats, integers, reals};
use crate::axioms::{forms, products};
use crate::encode::Encoded;
use crate::logic::{Callee, Constant, Head, Logic, Op, Sort, Term};
use terms::Lowering;
use texts::TextEncoding;

/// Z3 builds the circuits of all operations before its budget counts, and hundreds take gigabytes.
const MAX_BLASTED_OPERATIONS: usize = 64;

/// How numbers are shown to the solver. Each encoding is sound alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberEncoding {
    /// Exact where operands are whole and results small. Of rounding it knows only the order.
    Integers,
    /// Reals, with what is true of rounding.
    Reals,
    /// Binary64 bit for bit, which is slow, and blind to lengths and indices.
    Floats,
}

impl NumberEncoding {
    pub fn name(self) -> &'static str {
        match self {
            NumberEncoding::Integers => "integers",
            NumberEncoding::Reals => "reals",
            NumberEncoding::Floats => "binary64",
        }
    }

    /// The encodings that may decide `formula`, in the order in which to try them.
    pub fn for_formula(logic: &Logic, formula: &[Term]) -> Vec<NumberEncoding> {
        let nodes: Vec<_> = logic.nodes(formula).collect();
        let numbers = || nodes.iter().filter(|node| node.sort == Sort::Number);
        let calculations = numbers().filter(|node| matches!(node.head, Head::Op(Op::Arithmetic(_)))).count();
        let mixes_integers = nodes.iter().any(|node| match node.head {
            Head::Op(Op::NumberOf) => true,
            Head::Op(Op::IntegerOf) => logic.sort(node.args[0]) == Sort::Number,
            _ => false,
        });
        let is_recursion = |def| matches!(logic.callee(def), Callee::Function(..) | Callee::Loop(_));
        let recurses = numbers().any(|node| matches!(node.head, Head::Call(def) if is_recursion(def)));
        let mut encodings = vec![NumberEncoding::Integers];
        // Error bounds say nothing of a sum of unknown length that its order does not.
        if calculations > 0 && (!recurses || Self::has_fractions(logic, formula)) {
            encodings.push(NumberEncoding::Reals);
        }
        if numbers().next().is_some() && !mixes_integers && calculations <= MAX_BLASTED_OPERATIONS {
            encodings.push(NumberEncoding::Floats);
        }
        encodings
    }

    pub fn has_fractions(logic: &Logic, formula: &[Term]) -> bool {
        logic.nodes(formula).any(|node| match node.head {
            Head::Op(Op::Arithmetic(Arithmetic::Divide)) => node.sort == Sort::Number,
            Head::Constant(Constant::Number(bits)) => f64::from_bits(bits).fract().abs() > 0.0,
            _ => false,
        })
    }

    /// Asks whether all of `formula` can hold, and for the values of `variables` if so.
    pub fn query(self, logic: &Logic, formula: &[Term], variables: &[Term], budget: u32) -> Encoded<Query> {
        let facts = forms::facts(logic, &logic.subterms(&[variables, formula].concat()));
        self.lower(logic, TextEncoding::Sequences, &[formula, &facts].concat(), variables, budget)
    }

    fn lower(
        self,
        logic: &Logic,
        texts: TextEncoding,
        formula: &[Term],
        variables: &[Term],
        budget: u32,
    ) -> Encoded<Query> {
        let smt = products::terms();
        match self {
            NumberEncoding::Integers => Lowering::new(logic, &smt, texts, integers::Integers::new(&smt))
                .query(formula, variables, budget),
            NumberEncoding::Reals => {
                let numbers = reals::Reals::new(&smt, mentions_integers(logic, formula));
                Lowering::new(logic, &smt, texts, numbers).query(formula, variables, budget)
            }
            NumberEncoding::Floats => {
                Lowering::new(logic, &smt, texts, floats::Floats::new(&smt)).query(formula, variables, budget)
            }
        }
    }

    /// Reads the value of a number variable, which may take several of a model's values.
    pub fn read_variable(self, values: &mut dyn Iterator<Item = Datum>) -> f64 {
        match self {
            NumberEncoding::Integers => integers::read(&values.take(4).collect::<Vec<_>>()),
            NumberEncoding::Reals => reals::read(&values.take(3).collect::<Vec<_>>()),
            NumberEncoding::Floats => values.next().map_or(0.0, |value| self.read_stored(&value)),
        }
    }

    /// Reads a number that is part of a larger value.
    pub fn read_stored(self, value: &Datum) -> f64 {
        match value {
            Datum::Float(bits) => f64::from_bits(*bits),
            Datum::Constructor(_, parts) if self == NumberEncoding::Integers => integers::read(parts),
            Datum::Constructor(_, parts) => reals::read(parts),
            _ => 0.0,
        }
    }
}

/// Whether it can matter to `formula` which results are integers.
fn mentions_integers(logic: &Logic, formula: &[Term]) -> bool {
    logic.nodes(formula).any(|node| match node.head {
        Head::Op(Op::FitsKind(kind)) => kind.is_integral(),
        Head::Op(Op::IsWhole | Op::IntegerOf | Op::Floor) => true,
        Head::Op(Op::Arithmetic(op)) => op == Arithmetic::Remainder,
        _ => false,
    })
}
