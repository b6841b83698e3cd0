//! Linear abstraction: what is not linear in the integers becomes an unknown function of its operands.

use rustc_hash::FxHashMap;

use crate::term::{Head, Node, Op, Sort, Term, Terms};

impl Terms {
    /// `formulas` with such a function for a product of unknowns, and for a quotient and a remainder by an unknown.
    /// Whatever satisfies the old ones satisfies the new.
    pub fn linearise(&self, formulas: &[Term]) -> Vec<Term> {
        let count = self.tables.borrow().nodes.len();
        let mut symbols = FxHashMap::default();
        let mut linear = Vec::<Term>::with_capacity(count);
        // Arguments are older than their terms.
        for term in (0..count as u32).map(Term) {
            let Node { head, args, sort } = self.inspect(term, Node::clone);
            let args: Vec<_> = args.iter().map(|arg| linear[arg.0 as usize]).collect();
            let is_unknown = |at: usize| self.as_numeral(args[at]).is_none();
            let opaque = match head {
                Head::Op(op @ Op::Multiply) if sort == Sort::Int && is_unknown(0) && is_unknown(1) => {
                    Some(op)
                }
                Head::Op(op @ (Op::EuclideanDivide | Op::EuclideanModulo)) if is_unknown(1) => Some(op),
                _ => None,
            };
            let symbol =
                opaque.map(|op| *symbols.entry(op).or_insert_with(|| self.declare(vec![sort; 2], sort)));
            linear.push(self.intern(symbol.map_or(head, Head::Symbol), args, sort));
        }
        formulas.iter().map(|formula| linear[formula.0 as usize]).collect()
    }
}
