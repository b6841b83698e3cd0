//! Which formulas are too large to ask about. Z3 reads and flattens a query before its budget counts.

use rustc_hash::FxHashMap;

use crate::encode::Encoded;
use crate::logic::{Constant, Head, Logic, Op, Sort, Term};
use crate::unknown::UnknownReason;

const MAX_TERMS: usize = 50_000;
/// Of one text with nothing shared: its known characters and its unknown parts.
const MAX_TEXT_PIECES: usize = 10_000;

/// `terms` has arguments before the terms that use them.
pub fn ensure_small(logic: &Logic, terms: &[Term]) -> Encoded<()> {
    if terms.len() > MAX_TERMS {
        return Err(UnknownReason::TooLarge);
    }
    let mut pieces = FxHashMap::<Term, usize>::default();
    for term in terms {
        let node = logic.node(*term);
        let of_args = node.args.iter().filter_map(|arg| pieces.get(arg).copied());
        let count = match &node.head {
            _ if node.sort != Sort::Text => continue,
            Head::Constant(Constant::Text(text)) => text.chars().count(),
            Head::Op(Op::Concat) => of_args.sum(),
            _ => of_args.max().unwrap_or(1),
        };
        if count > MAX_TEXT_PIECES {
            return Err(UnknownReason::TooLarge);
        }
        pieces.insert(*term, count);
    }
    Ok(())
}
