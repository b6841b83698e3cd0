//! The premises that only bound the lengths of inputs.

use flang_kernel::encode::{MAX_INPUT_LENGTH, is_constrained};
use flang_kernel::logic::{Callee, Head, Logic, LoopKind, Op, Term};
use flang_lang::ir::EachKind;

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
