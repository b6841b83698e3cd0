//! The facts about texts by their lengths and codes.

use flang_lang::ir::Arithmetic::{Add, Multiply, Subtract};
use flang_lang::ir::Value;

use super::Sampler;
use super::logic_model::{confirmed, confirmed_on, with_logic};
use crate::axioms::positions::index::Indices;
use crate::axioms::positions::{self, laws};
use crate::logic::{Logic, Op, Sort, Term};

/// The last two are too long to be spelled out.
const LITERALS: [&str; 7] = ["", "a", ",,", "a,я", "abca😀", "aaaaaaaaaaaaaaaa,", "abcdefgh,abcdяё,😀"];

/// Each test is asked about both ways.
fn facts(logic: &Logic, tests: &[Term]) -> Vec<Term> {
    let formula: Vec<_> = tests.iter().flat_map(|test| [*test, logic.not(*test)]).collect();
    positions::facts(logic, &formula, &logic.subterms(&formula), 400).facts
}

#[test]
fn lengths_and_first_codes() {
    with_logic(|logic| {
        let [a, b] = [(); 2].map(|()| logic.variable(Sort::Text));
        let [offset, count, code] = [(); 3].map(|()| logic.variable(Sort::Integer));
        let terms = [
            logic.concat(a, b),
            logic.slice(a, offset, count),
            logic.op(Op::FromCode, &[code], Sort::Text),
            logic.op(Op::Code, &[a], Sort::Integer),
            logic.test(Op::StartsWith, &[a, b]),
        ];
        let codes = [-1, 0, 0xD7FF, 0xD800, 0xDFFF, 0xE000, 0x10_FFFF, 0x11_0000];
        let draw = |sampler: &mut Sampler| vec![(code, Value::Integer(sampler.pick::<i32>(&codes).into()))];
        let counts = terms.map(|term| confirmed_on(logic, &laws::of_term(logic, term), draw));
        assert_eq!(counts, [3, 3, 5, 3, 1]);
    });
}

#[test]
fn a_literal_is_a_table() {
    with_logic(|logic| {
        let index = logic.variable(Sort::Integer);
        let part = logic.variable(Sort::Text);
        let facts = [
            laws::of_literal_at(logic, "abc,bcdя", index),
            laws::of_search_in_literal(logic, "abc,bcdя", part),
        ];
        let draw = |sampler: &mut Sampler| {
            let sought = sampler.pick(&["", "`", "a", "b", "c", "d", "e", ",", "я", "ab", "ac"]);
            vec![(index, Value::Integer(sampler.draw(-1..10_i32).into())), (part, Value::text(sought))]
        };
        assert_eq!(confirmed_on(logic, &facts, draw), 9);
    });
}

#[test]
fn an_index_keeps_its_value_in_normal_form() {
    with_logic(|logic| {
        let [a, b] = [(); 2].map(|()| logic.variable(Sort::Text));
        let [i, j] = [(); 2].map(|()| logic.variable(Sort::Integer));
        let mut terms =
            vec![i, j, logic.integer(3), logic.text_length(logic.concat(a, b)), logic.text_length(a)];
        let mut sampler = Sampler::new();
        let mut indices = Indices::new(logic);
        let mut facts = Vec::new();
        for _ in 0..40 {
            let [left, right] = [(); 2].map(|()| sampler.pick(&terms));
            let term = logic.arithmetic(sampler.pick(&[Add, Add, Subtract, Subtract, Multiply]), left, right);
            facts.push(logic.equal(term, indices.normal(term)));
            facts.extend(indices.is_below(left, term).then(|| logic.less(left, term)));
            terms.push(term);
        }
        assert!(confirmed(logic, &facts) > 25);
    });
}

fn text(logic: &Logic, sampler: &mut Sampler, texts: &[Term], integers: &[Term], depth: usize) -> Term {
    let inner = |sampler: &mut Sampler| text(logic, sampler, texts, integers, depth - 1);
    match sampler.draw(0..if depth == 0 { 3 } else { 7 }) {
        0 | 1 => sampler.pick(texts),
        2 => logic.text(sampler.pick(&LITERALS)),
        3 | 4 => logic.concat(inner(sampler), inner(sampler)),
        5 => logic.slice(inner(sampler), sampler.pick(integers), sampler.pick(integers)),
        _ => logic.ite(logic.less(integers[0], integers[1]), inner(sampler), inner(sampler)),
    }
}

/// Whatever is stated along the links of a formula is true, so this covers each law at the places where it is used.
#[test]
fn the_facts_about_random_formulas() {
    with_logic(|logic| {
        let texts = [(); 3].map(|()| logic.variable(Sort::Text));
        let [i, j] = [(); 2].map(|()| logic.variable(Sort::Integer));
        let integers = [i, j, logic.integer(1), logic.integer(2), logic.text_length(texts[0])];
        let mut sampler = Sampler::new();
        let mut count = 0;
        for op in [Op::Equal, Op::StartsWith, Op::TextContains].repeat(12) {
            let tests = [op, sampler.pick(&[Op::Equal, Op::StartsWith, Op::TextContains])].map(|op| {
                logic.test(op, &[2, 1].map(|depth| text(logic, &mut sampler, &texts, &integers, depth)))
            });
            let draw = |sampler: &mut Sampler| vec![(texts[0], Value::text(sampler.pick(&LITERALS)))];
            count += confirmed_on(logic, &facts(logic, &tests), draw);
        }
        assert!(count > 1000, "{count}");
    });
}
