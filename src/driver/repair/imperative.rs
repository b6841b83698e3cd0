//! Conditions that a repair may ask of the inputs, as an imperative program writes them.

use flang_lang::ir::Type;

use super::conditions::Operand;

/// Sums and products of a few numbers within these fit in a word.
const ROUND_BOUNDS: [f64; 2] = [1e9, 1e6];

/// The plainest come first. A length is among `operands`.
pub fn guess(operands: &[Operand], literals: &[f64]) -> Vec<String> {
    let is_ordered = |ty: &Type| matches!(ty, Type::Word(_) | Type::Decimal(_));
    let mut conditions = Vec::new();
    for (at, Operand { source: a, ty }) in operands.iter().enumerate() {
        conditions.extend([a.clone(), format!("!{a}")].into_iter().filter(|_| *ty == Type::Bool));
        for Operand { source: b, .. } in operands[..at].iter().filter(|it| it.ty == *ty && is_ordered(ty)) {
            conditions.extend(
                [(b, "<=", a), (a, "<=", b), (b, "<", a), (a, "<", b), (b, "!=", a)]
                    .map(|(a, is, b)| format!("{a} {is} {b}")),
            );
        }
    }
    for Operand { source: a, ty } in operands.iter().filter(|it| is_ordered(&it.ty)) {
        let places = if let Type::Decimal(scale) = ty { usize::from(*scale) } else { 0 };
        let written =
            |number: &f64| Some(format!("{number:.places$}")).filter(|it| it.parse() == Ok(*number));
        for b in literals.iter().filter_map(written) {
            // Leaving an array two or three items would mend any claim, and help nobody.
            let signs = if a.starts_with("len(") { &[">", ">="][..] } else { &[">=", ">", "<=", "<", "!="] };
            conditions.extend(signs.iter().map(|is| format!("{a} {is} {b}")));
        }
        for b in ROUND_BOUNDS.iter().filter_map(written) {
            conditions.extend([format!("{a} <= {b}"), format!("{a} >= -{b} && {a} <= {b}")]);
        }
    }
    conditions
}
