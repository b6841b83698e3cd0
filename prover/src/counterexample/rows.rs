//! Testing a table row by row. The other ways of testing know only the first few literals of a program.

use flang_lang::callgraph;
use flang_lang::ir::{ExprKind, Pattern, Value};

use super::oracle::Oracle;
use crate::ProgramContext;
use crate::inputs::{Editor, Inputs, MOST_LITERALS, replaced, shifted, unit};

/// What making an input costs, in evaluator steps.
const STEPS_PER_PLACE: u64 = 100;

/// Each literal stands in every place that it fits. A number also stands beside each neighbour, which is where two
/// tiers meet.
pub fn search(oracle: &mut Oracle) -> Option<Vec<Value>> {
    let ProgramContext { program, termination, .. } = oracle.context;
    let declaration = oracle.declaration();
    let mut literals = Vec::new();
    for expr in callgraph::reachable_from(program, declaration) {
        match &program[expr].kind {
            ExprKind::Literal(literal) => literals.push(Value::from(literal)),
            ExprKind::Match { arms, .. } => {
                literals.extend(arms.iter().filter_map(|arm| match &arm.pattern {
                    Pattern::Literal(literal) => Some(Value::from(literal)),
                    _ => None,
                }))
            }
            _ => {}
        }
    }
    literals.get(2 * MOST_LITERALS)?;
    let editor = Editor::new(program, termination, declaration, 0);
    // The first input has only zeros and empty values, which hide most mistakes.
    let base = Inputs::new(program, termination, declaration, 0).nth(1)?;
    let count = editor.places(&base)?.len();
    for literal in &literals {
        let [below, above] = [-1.0, 1.0].map(|side| shifted(literal, side * unit(literal)));
        let pairs = [below.as_ref().zip(Some(literal)), Some(literal).zip(above.as_ref().or(Some(literal)))];
        for (first, rest) in pairs.into_iter().flatten() {
            let mut input = base.clone();
            let mut next = first;
            for at in 0..count {
                let places = editor.places(&input)?;
                if places.get(at).is_some_and(|place| next.fits(program, &place.ty)) {
                    input = replaced(&input, &places, at, next.clone());
                    next = rest;
                }
            }
            if input != base && oracle.run_patiently(&input, STEPS_PER_PLACE * count as u64).is_hit {
                return Some(input);
            }
        }
        (!oracle.is_spent()).then_some(())?;
    }
    None
}
