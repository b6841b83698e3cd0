//! Products of two unknowns: those of too high a degree to ask about, which the solver sees as an unknown
//! function of two factors, and the order of those that share a factor.

use dashu_ratio::RBig;
use flang_lang::ir::MAX_SAFE_INTEGER;
use flang_solver::{Op, Sort, Term, Terms};

const MAX_PAIRS: usize = 12;
/// For one factor, besides 0.
const MAX_BOUNDS: usize = 2;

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

/// The factors of each product of two integers so far, unless one is a constant.
fn of_unknown_integers(smt: &Terms) -> Vec<Vec<Term>> {
    let mut products = smt.applications(Op::Multiply);
    products.retain(|it| it.iter().all(|it| smt.sort(*it) == Sort::Int && smt.as_numeral(*it).is_none()));
    products
}

/// The [`facts`] of each of those products.
pub fn signs(smt: &Terms) -> Vec<Term> {
    let products = of_unknown_integers(smt).into_iter();
    products.flat_map(|it| facts(smt, it[0], it[1], smt.apply(Op::Multiply, &it))).collect()
}

/// Of those products. Take two, `a·c` and `b·c`, and a numeral `k` that is 0 or that
/// `c` is compared with. Then `b·c − a·c` is on the side of `k·(b − a)` that the signs of `b − a` and `c − k`
/// put it on, since the two differ by the product of those.
pub fn order(smt: &Terms) -> Vec<Term> {
    let products = of_unknown_integers(smt);
    let pairs = products.iter().enumerate().flat_map(|(at, a)| products[..at].iter().map(move |b| (a, b)));
    let sharing = pairs.filter_map(|(one, other)| {
        let mut places = [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter();
        places.find(|(i, j)| one[*i] == other[*j]).map(|(i, j)| (one[1 - i], other[1 - j], one[i]))
    });
    let mut facts = Vec::new();
    for (a, b, c) in sharing.take(MAX_PAIRS) {
        for k in bounds(smt, c) {
            for (low, high) in [(a, b), (b, a)] {
                let rise = smt.subtract(smt.multiply(high, c), smt.multiply(low, c));
                let even_rise = smt.multiply(k, smt.subtract(high, low));
                let given = |side| smt.and([smt.at_most(low, high), side]);
                facts.push(smt.implies(given(smt.at_most(k, c)), smt.at_most(even_rise, rise)));
                facts.push(smt.implies(given(smt.at_most(c, k)), smt.at_most(rise, even_rise)));
            }
        }
    }
    facts
}

/// 0, and the first few numerals that `factor` is compared with. The ends of a type would tell nothing.
fn bounds(smt: &Terms, factor: Term) -> Vec<Term> {
    let limit = RBig::from(MAX_SAFE_INTEGER as i64);
    let is_modest = |term: &Term| smt.as_numeral(*term).is_some_and(|it| -&limit < it && it < limit);
    let comparisons = [Op::AtMost, Op::Less].into_iter().flat_map(|op| smt.applications(op));
    let mut bounds = vec![smt.int(0)];
    for bound in comparisons.filter(|sides| sides.contains(&factor)).flatten().filter(is_modest) {
        if bounds.len() <= MAX_BOUNDS && !bounds.contains(&bound) {
            bounds.push(bound);
        }
    }
    bounds
}
