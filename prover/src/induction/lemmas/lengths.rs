//! Comparisons of lengths as comparisons of integers. Those hold for lists of any length, so an
//! induction need not carry a bound along.

use dashu_ratio::RBig;
use flang_kernel::encode::Statement;
use flang_kernel::logic::{Constant, Head, Logic, Op, Sort, Term};
use flang_lang::ir::Arithmetic;

pub fn lengths_as_integers(logic: &Logic, formula: Term) -> Term {
    logic.rewrite(formula, &mut |part| {
        let node = logic.node(part);
        let Head::Op(op @ (Op::Equal | Op::Less | Op::AtMost)) = node.head else { return None };
        (logic.sort(node.args[0]) == Sort::Number).then_some(())?;
        Some(logic.test(op, &[as_integer(logic, node.args[0], 8)?, as_integer(logic, node.args[1], 8)?]))
    })
}

fn as_integer(logic: &Logic, number: Term, depth: usize) -> Option<Term> {
    let node = logic.node(number);
    let operand = |position: usize| as_integer(logic, node.args[position], depth.checked_sub(1)?);
    match node.head {
        Head::Op(Op::NumberOf) => Some(node.args[0]),
        Head::Constant(Constant::Number(bits)) => RBig::try_from(f64::from_bits(bits))
            .ok()
            .filter(RBig::is_int)
            .map(|whole| logic.integer(whole.floor())),
        Head::Op(Op::Arithmetic(op @ (Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply))) => {
            Some(logic.arithmetic(op, operand(0)?, operand(1)?))
        }
        _ => None,
    }
}

/// Whether a length is said to equal some other number, which can be so only because lists are bounded.
pub fn rounds_lengths(logic: &Logic, statement: &Statement) -> bool {
    let is_length = |part: Term| logic.node(part).head == Head::Op(Op::NumberOf);
    let parts = logic.subterms(&[statement.conclusion]).into_iter();
    let sides = parts.filter_map(|part| logic.operands(Op::Equal, part));
    sides.flatten().any(is_length)
}
