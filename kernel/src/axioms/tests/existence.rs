//! The facts about existentials, which the model decides by trying every value that could be a solution.

use flang_lang::ir::Arithmetic;

use super::logic_model::{BYTE, confirmed, with_logic};
use crate::axioms::existence;
use crate::logic::{Logic, Op, Outcome, Sort, Term};

fn of_existential(logic: &Logic, sought: Term, value: Term, returns: Term) -> usize {
    let exists = logic.exists(sought, Outcome { value, returns });
    confirmed(logic, &existence::facts(logic, &logic.subterms(&[exists])))
}

#[test]
fn a_body_that_may_fail() {
    with_logic(|logic| {
        let [sought, a, b] = [(); 3].map(|()| logic.variable(Sort::Word(BYTE)));
        let is_sum = logic.equal(logic.arithmetic(Arithmetic::Add, sought, a), b);
        let fits = logic.not(logic.test(Op::Overflows(Arithmetic::Add), &[sought, a]));
        // Two conclusions about the chosen value, and one for each of the guesses b − a, a, b, 0 and 1.
        assert_eq!(of_existential(logic, sought, is_sum, fits), 7);
    });
}

#[test]
fn a_number_and_a_text() {
    with_logic(|logic| {
        let [sought, bound] = [(); 2].map(|()| logic.variable(Sort::Number));
        // The chosen value, and the guesses bound − 1, 0 and 1. The other guesses are never below the bound.
        assert_eq!(of_existential(logic, sought, logic.less(sought, bound), logic.bool(true)), 4);

        let [rest, prefix, whole] = [(); 3].map(|()| logic.variable(Sort::Text));
        let is_rest = logic.equal(logic.concat(prefix, rest), whole);
        assert_eq!(of_existential(logic, rest, is_rest, logic.bool(true)), 9);
    });
}

#[test]
fn a_body_that_ignores_what_is_sought() {
    with_logic(|logic| {
        let [value, returns] = [(); 2].map(|()| logic.variable(Sort::Bool));
        assert_eq!(of_existential(logic, logic.variable(Sort::Number), value, returns), 1);
    });
}
