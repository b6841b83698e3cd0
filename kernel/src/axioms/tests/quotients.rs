//! The facts that relate products and quotients to each other.

use dashu_ratio::RBig;
use flang_lang::ir::{Arithmetic, Prim, Value};
use flang_solver::{Head, Op, Sort, Term, Terms};

use super::smt_model::{Meaning, Model};
use super::{Sampler, evaluate};
use crate::axioms::{products, quotients};

type Facts = fn(&Terms) -> Vec<Term>;

/// By the evaluator, whose remainder has the sign of the dividend. Any result will do for a zero divisor.
fn calculate(op: Op, a: &RBig, b: &RBig) -> RBig {
    let run = |op| match evaluate(Prim::Arithmetic(op), &[a, b].map(|it| Value::Integer(it.trunc()))) {
        Some(Value::Integer(result)) => RBig::from(result),
        _ => RBig::ZERO,
    };
    let rest = run(Arithmetic::Remainder);
    let step = RBig::from(i32::from(rest < RBig::ZERO) * if *b < RBig::ZERO { -1 } else { 1 });
    match op {
        Op::Multiply => run(Arithmetic::Multiply),
        Op::EuclideanDivide => run(Arithmetic::Divide) - step,
        _ => rest + step * b,
    }
}

/// Whether each of `facts` holds of some related products and quotients of `values`. The one at `spoiled` is
/// given a result that is off by `error`.
fn judge(facts: Facts, values: [i128; 5], (spoiled, error): (usize, i128)) -> Vec<bool> {
    let smt = &Terms::default();
    let mut model = Model::new(smt);
    let [a, b, c, d, n] = values.map(|it| model.variable(Sort::Int, Meaning::Real(it.into())));
    smt.at_most(c, smt.int(3));
    let products = [(a, c), (b, c), (a, d)].map(|(x, y)| smt.multiply(x, y));
    let divisions = products.map(|it| [it, n]).into_iter();
    let divisions = divisions.chain([(a, 2), (b, 2), (a, 6)].map(|(it, by)| [it, smt.int(by)]));
    let results =
        divisions.flat_map(|it| [Op::EuclideanDivide, Op::EuclideanModulo].map(|op| smt.apply(op, &it)));
    for (at, term) in products.into_iter().chain(results).enumerate() {
        let node = smt.inspect(term, Clone::clone);
        let operands = [0, 1].map(|at| model.value(node.args[at]));
        let (Head::Op(op), [Meaning::Real(x), Meaning::Real(y)]) = (node.head, operands) else {
            panic!("an operator on two integers");
        };
        model.assign(
            term,
            Meaning::Real(calculate(op, &x, &y) + RBig::from(if at == spoiled { error } else { 0 })),
        );
    }
    facts(smt).into_iter().map(|fact| model.holds(fact)).collect()
}

#[test]
fn the_relations_hold_of_true_results_and_each_refuses_some_false_one() {
    let families: [(&str, Facts); 6] = [
        ("signs", products::signs),
        ("order of products", products::order),
        ("ranges", quotients::ranges),
        ("order of quotients", quotients::order),
        ("multiples", quotients::multiples),
        ("shares", quotients::shares),
    ];
    let mut sampler = Sampler::new();
    for (name, facts) in families {
        let mut has_refused = Vec::new();
        for _ in 0..3_000 {
            let [a, b, c, d] = [(); 4].map(|()| sampler.draw(-3..7_i128));
            let a = a + sampler.pick(&[0, 0, 0, 0, 1 << 64]);
            let others = [c + d, a + b, sampler.draw(-2..8_i128)];
            let values = [a, sampler.pick(&[b, b, a + 1]), c, d, sampler.pick(&others)];
            let truths = judge(facts, values, (0, 0));
            assert!(!truths.contains(&false), "{name}: {truths:?} of {values:?}");

            let spoiled =
                judge(facts, values, (sampler.draw(0..15_usize), sampler.pick(&[-9, -2, -1, 1, 2, 9])));
            has_refused.resize(spoiled.len(), false);
            has_refused.iter_mut().zip(spoiled).for_each(|(has_refused, holds)| *has_refused |= !holds);
        }
        assert!(!has_refused.is_empty() && !has_refused.contains(&false), "{name}: {has_refused:?}");
    }
}
