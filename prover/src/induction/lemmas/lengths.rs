//! Statements about lists of any length, so that an induction need not carry a bound along. Lengths are
//! compared as integers, and the premises that only bound them are dropped.

use dashu_ratio::RBig;
use flang_kernel::encode::{MAX_INPUT_LENGTH, Statement, is_constrained};
use flang_kernel::logic::{Callee, Constant, Head, Logic, LoopKind, Op, Sort, Term};
use flang_lang::ir::{Arithmetic, EachKind};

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
        Head::Constant(Constant::Number(bits)) => {
            Some(logic.integer(RBig::try_from(f64::from_bits(bits)).ok().filter(RBig::is_int)?.floor()))
        }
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

/// Whether `condition` says only that some lists or strings are of possible length.
pub fn only_bounds_lengths(logic: &Logic, condition: Term) -> bool {
    let node = logic.node(condition);
    match node.head {
        Head::Op(Op::AtMost) => node.args[1] == logic.integer(MAX_INPUT_LENGTH),
        Head::Op(Op::And) => node.args.iter().all(|part| only_bounds_lengths(logic, *part)),
        Head::Call(def) => match logic.callee(def) {
            Callee::Loop(each) => {
                each.kind == LoopKind::Each(EachKind::ForAll) && only_bounds_lengths(logic, each.step.value)
            }
            Callee::Fits { ty, .. } => !is_constrained(logic.program, &ty, false),
            _ => false,
        },
        _ => false,
    }
}
