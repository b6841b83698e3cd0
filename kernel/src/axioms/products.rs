//! Products of too high a degree to ask about, which the solver sees as an unknown function of two factors.

use flang_solver::{Sort, Term, Terms};

/// Terms whose queries assert [`facts`] of each such product.
pub fn terms() -> Terms {
    Terms::with_product_facts(facts)
}

/// `product` is `left` times `right`, all integers or all reals:
///
/// - It is zero just when a factor is.
/// - Unless it is zero, it is negative just when one factor is and the other is not.
/// - If `left` is at least 1 and `right` is not negative, it is at least `right`.
/// - The same holds with the factors exchanged.
pub fn facts(smt: &Terms, left: Term, right: Term, product: Term) -> Vec<Term> {
    let zero = smt.zero_like(left);
    let one = if smt.sort(left) == Sort::Int { smt.int(1) } else { smt.real(1) };
    let is_zero = |term| smt.equal(term, zero);
    let is_negative = |term| smt.less(term, zero);
    let grows = |factor, other| {
        let applies = smt.and([smt.at_most(one, factor), smt.at_most(zero, other)]);
        smt.implies(applies, smt.at_most(other, product))
    };
    let signs_differ = smt.not(smt.equal(is_negative(left), is_negative(right)));
    vec![
        smt.equal(is_zero(product), smt.or([is_zero(left), is_zero(right)])),
        smt.or([is_zero(product), smt.equal(is_negative(product), signs_differ)]),
        grows(left, right),
        grows(right, left),
    ]
}
