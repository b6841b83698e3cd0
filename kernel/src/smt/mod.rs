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
use crate::logic::{Callee, Constant, Head, Logic, Node, Op, Sort, Term};
use terms::Lowering;
use texts::TextEncoding;
use word_integers::WordUse;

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
    /// As `Integers`, and words are integers even under masks and shifts, of which it then knows only some.
    Words,
    /// As `Integers`, but a product of unknowns, or a quotient by one, is known only by the axioms about it.
    Linear,
}

impl NumberEncoding {
    pub fn name(self) -> &'static str {
        match self {
            NumberEncoding::Integers => "integers",
            NumberEncoding::Reals => "reals",
            NumberEncoding::Floats => "binary64",
            NumberEncoding::Words => "words as integers",
            NumberEncoding::Linear => "linear integers",
        }
    }

    /// The encodings that may decide `formula`, in the order in which to try them.
    pub fn for_formula(logic: &Logic, formula: &[Term]) -> Vec<NumberEncoding> {
        let terms = logic.subterms(formula);
        let nodes: Vec<_> = terms.iter().map(|term| logic.node(*term)).collect();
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
        let words = WordUse::of(logic, &terms);
        if words.calculates && words.works_on_bits {
            // The circuit of a wide division seldom decides anything.
            encodings.insert(usize::from(!words.divides), NumberEncoding::Words);
        }
        // Z3's own reasoning about a share takes ten times as long as the axioms do.
        if nodes.iter().any(|node| is_share(logic, node)) {
            encodings.insert(0, NumberEncoding::Linear);
        }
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
        let integers = || Lowering::new(logic, &smt, texts, integers::Integers::new(&smt));
        match self {
            NumberEncoding::Integers => integers().query(formula, variables, budget),
            NumberEncoding::Words => integers().with_words_as_integers().query(formula, variables, budget),
            NumberEncoding::Linear => integers().linear().query(formula, variables, budget),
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
            NumberEncoding::Integers | NumberEncoding::Words | NumberEncoding::Linear => {
                integers::read(&values.take(4).collect::<Vec<_>>())
            }
            NumberEncoding::Reals => reals::read(&values.take(3).collect::<Vec<_>>()),
            NumberEncoding::Floats => values.next().map_or(0.0, |value| self.read_stored(&value)),
        }
    }

    /// Reads a number that is part of a larger value.
    pub fn read_stored(self, value: &Datum) -> f64 {
        match value {
            Datum::Float(bits) => f64::from_bits(*bits),
            Datum::Constructor(_, parts) if self == NumberEncoding::Reals => reals::read(parts),
            Datum::Constructor(_, parts) => integers::read(parts),
            _ => 0.0,
        }
    }
}

/// Whether `node` divides a product of integers, in a way that is not linear.
fn is_share(logic: &Logic, node: &Node) -> bool {
    let is_unknown = |term: &Term| logic.as_constant(*term).is_none();
    let is_quotient = node.head == Head::Op(Op::Arithmetic(Arithmetic::Divide)) && node.sort == Sort::Integer;
    is_quotient
        && (logic.operands(Op::Arithmetic(Arithmetic::Multiply), node.args[0]))
            .is_some_and(|factors| is_unknown(&node.args[1]) || factors.iter().all(is_unknown))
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
