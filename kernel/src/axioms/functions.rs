//! What it means for a function value to fit its type.

use flang_lang::ir::Type;

use crate::logic::{Def, Head, Logic, Op, Sort, Term};

/// What is true of the function values among `terms`, the subterms of a formula:
///
/// - A function of the program fits a function type if it returns on all arguments, and only values of the
///   result type. `always_gives` says whether that is known.
/// - A function value that fits its type returns a fitting result on fitting arguments. `fits` says that
///   a value is of a type.
pub fn facts(
    logic: &Logic,
    terms: &[Term],
    always_gives: impl Fn(Def, &Type) -> bool,
    fits: impl Fn(Term, &Type) -> Term,
) -> Vec<Term> {
    let nodes: Vec<_> = terms.iter().map(|term| logic.node(*term)).collect();
    let mut facts = Vec::new();
    for (fitting, node) in terms.iter().zip(&nodes) {
        let Head::FitsFunction(ty @ Type::Function(params, result)) = &node.head else { continue };
        let function = logic.node(node.args[0]);
        if matches!(function.head, Head::Closure(def, _) if always_gives(def, result)) {
            facts.push(*fitting);
        }
        let applications =
            nodes.iter().filter(|it| matches!(it.head, Head::Op(Op::Apply | Op::ApplyReturns)));
        for operands in applications.map(|it| &it.args).filter(|args| logic.sort(args[0]) == function.sort) {
            let types = std::iter::once(ty).chain(params.iter());
            let admissible = logic.and(operands.iter().zip(types).map(|(operand, ty)| fits(*operand, ty)));
            let value = logic.op(Op::Apply, operands, Sort::of(result));
            let behaves = logic.and([logic.test(Op::ApplyReturns, operands), fits(value, result)]);
            facts.push(logic.implies(admissible, behaves));
        }
    }
    facts
}
