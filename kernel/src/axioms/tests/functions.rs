//! The facts about function values, whose types the model decides by running them on every sample.

use flang_lang::ir::{NumberKind, Type};

use super::logic_model::{confirmed, named, with_logic};
use crate::axioms::functions;
use crate::logic::{Head, Op, Sort};

#[test]
fn a_function_that_fits_its_type() {
    with_logic(|logic| {
        let from = |kind| Type::Function([Type::Number(kind)].into(), Type::Number(kind).into());
        let sort = Sort::of(&from(NumberKind::Any));
        let fits = |value, ty: &Type| match ty {
            Type::Number(kind) => logic.test(Op::FitsKind(*kind), &[value]),
            _ => logic.make(Head::FitsFunction(ty.clone()), vec![value], Sort::Bool),
        };
        let confirm = |roots: &[_]| {
            let always_gives = |def, _: &Type| def == named(logic, "Square");
            confirmed(logic, &functions::facts(logic, &logic.subterms(roots), always_gives, fits))
        };

        let unknown = logic.variable(sort.clone());
        let applied = logic.op(Op::Apply, &[unknown, logic.variable(Sort::Number)], Sort::Number);
        assert_eq!(confirm(&[fits(unknown, &from(NumberKind::Any)), applied]), 1);
        assert_eq!(confirm(&[fits(unknown, &from(NumberKind::Weight)), applied]), 2);

        for (name, count) in [("Square", 1), ("Step", 0)] {
            let known = logic.make(Head::Closure(named(logic, name), [].into()), Vec::new(), sort.clone());
            assert_eq!(confirm(&[fits(known, &from(NumberKind::Any))]), count);
        }
    });
}
