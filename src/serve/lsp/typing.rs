//! What only the checked program knows about a name in the source.

use super::workspace::covers;
use crate::core::print::type_source;
use crate::core::{ConstructorId, ExprId, ExprKind, Owner, Pattern, Program};
use crate::diagnostic::{Lang, Span};
use crate::syntax::tree::Name;

/// Those of the root file, each with its declaration.
fn expressions(program: &Program) -> impl Iterator<Item = (Owner, ExprId)> {
    program.owners().filter(|owner| program.is_own(*owner)).flat_map(|owner| {
        let claims = program.claims_of(owner).into_iter().map(|claim| program.claim(claim));
        let mut roots: Vec<_> =
            program.scope(owner).requires.iter().chain(claims).map(|it| it.condition).collect();
        if let Some(function) = owner.as_function().map(|function| &program[function]) {
            roots.extend(function.measure.into_iter().chain([function.body]));
            roots.extend(function.examples.iter().flat_map(|it| it.args.iter().chain([&it.expected])));
        }
        roots.into_iter().flat_map(|root| program.walk(root)).map(move |expr| (owner, expr))
    })
}

/// The type of the variable that is bound as `binder` and read at `uses`.
pub fn variable_type(program: &Program, binder: &Name, uses: &[Span], lang: Lang) -> Option<String> {
    let is_named = |owner, slot: usize| program.name(program.scope(owner).locals[slot].name) == &*binder.text;
    let read = expressions(program).find_map(|(owner, expr)| match program[expr].kind {
        ExprKind::Local(slot) if uses.contains(&program[expr].span) && is_named(owner, slot.index()) => {
            Some((owner, slot.index()))
        }
        _ => None,
    });
    let only_one_so_named = || {
        let (owner, _) = expressions(program).find(|(_, expr)| covers(program[*expr].span, binder.span))?;
        let mut named = (0..program.scope(owner).locals.len()).filter(|slot| is_named(owner, *slot));
        named.next().filter(|_| named.next().is_none()).map(|slot| (owner, slot))
    };
    let (owner, slot) = read.or_else(only_one_so_named)?;
    let scope = program.scope(owner);
    Some(type_source(program, &scope.locals[slot].ty, &scope.type_params, lang))
}

/// The name of the type whose variant or field is written as `part`.
pub fn type_with_part<'p>(program: &'p Program, part: &Name) -> Option<&'p str> {
    let has_part = |constructor: &ConstructorId| {
        let fields = program[*constructor].fields.iter().map(|field| field.name);
        fields.chain([program[*constructor].name]).any(|name| program.name(name) == &*part.text)
    };
    let around =
        expressions(program).map(|(_, expr)| &program[expr]).filter(|expr| covers(expr.span, part.span));
    let candidates =
        around.filter_map(|expr| Some((expr.span, constructors(&expr.kind).into_iter().find(has_part)?)));
    let (_, innermost) = candidates.min_by_key(|(span, _)| span.end - span.start)?;
    Some(program.name(program[program[innermost].data].name))
}

fn constructors(kind: &ExprKind) -> Vec<ConstructorId> {
    match kind {
        ExprKind::Construct { constructor, .. }
        | ExprKind::Update { constructor, .. }
        | ExprKind::Field { constructor, .. }
        | ExprKind::Is { constructor, .. } => vec![*constructor],
        ExprKind::Match { arms, .. } => (arms.iter())
            .filter_map(|arm| match arm.pattern {
                Pattern::Variant { constructor, .. } => Some(constructor),
                _ => None,
            })
            .collect(),
        _ => Vec::new(),
    }
}
