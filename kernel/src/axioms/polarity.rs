//! Which way a formula depends on each of its tests. It only selects facts.

use rustc_hash::FxHashMap;

use crate::logic::{Head, Logic, Op, Sort, Term};

#[derive(Clone, Copy, Default)]
pub struct Polarity {
    /// The formula may need the test to be true.
    pub positive: bool,
    pub negative: bool,
}

impl Polarity {
    pub const BOTH: Polarity = Polarity { positive: true, negative: true };

    pub fn include(&mut self, other: Polarity) {
        self.positive |= other.positive;
        self.negative |= other.negative;
    }
}

/// `terms` are the subterms of `formula`, arguments first.
pub fn polarities(logic: &Logic, formula: &[Term], terms: &[Term]) -> FxHashMap<Term, Polarity> {
    let asserted = Polarity { positive: true, negative: false };
    let mut found: FxHashMap<_, _> = formula.iter().map(|term| (*term, asserted)).collect();
    for term in terms.iter().rev() {
        let node = logic.node(*term);
        let own = *found.entry(*term).or_default();
        for (position, arg) in node.args.iter().enumerate() {
            found.entry(*arg).or_default().include(match node.head {
                Head::Op(Op::Not) => Polarity { positive: own.negative, negative: own.positive },
                Head::Op(Op::And | Op::Or) => own,
                Head::Op(Op::Ite) if position > 0 && node.sort == Sort::Bool => own,
                _ => Polarity::BOTH,
            });
        }
    }
    found
}
