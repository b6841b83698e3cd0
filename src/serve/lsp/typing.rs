//! What only the checked program knows about a name in the source.

use flang_frontend::flang::syntax::tree::Name;
use flang_lang::diagnostic::{Lang, Span};
use flang_lang::ir::print::type_source;
use flang_lang::ir::{ConstructorId, DeclarationId, ExprId, ExprKind, Pattern, Program};

use super::workspace::covers;

/// Those of the root file, each with its declaration.
fn expressions(program: &Program) -> impl Iterator<Item = (DeclarationId, ExprId)> {
    program.declarations().filter(|id| program.is_own(*id)).flat_map(|id| {
        let claims = program.claims_of(id).into_iter().map(|claim| program.claim(claim));
        let mut roots: Vec<_> =
            program.scope(id).requires.iter().chain(claims).map(|it| it.condition).collect();
        if let Some(function) = id.as_function().map(|function| &program[function]) {
            roots.extend(function.measure.into_iter().chain([function.body]));
            roots.extend(function.examples.iter().flat_map(|it| it.args.iter().chain([&it.expected])));
        }
        roots.into_iter().flat_map(|root| program.walk(root)).map(move |expr| (id, expr))
    })
}

/// The type of the variable that is bound as `binder` and read at `uses`.
pub fn variable_type(program: &Program, binder: &Name, uses: &[Span], lang: Lang) -> Option<String> {
    let is_named = |id, slot: usize| program.is_called(program.scope(id).locals[slot].name, &binder.text);
    let read = expressions(program).find_map(|(id, expr)| match program[expr].kind {
        ExprKind::Local(slot) if uses.contains(&program[expr].span) && is_named(id, slot.index()) => {
            Some((id, slot.index()))
        }
        _ => None,
    });
    let only_one_so_named = || {
        let (id, _) = expressions(program).find(|(_, expr)| covers(program[*expr].span, binder.span))?;
        let mut named = (0..program.scope(id).locals.len()).filter(|slot| is_named(id, *slot));
        named.next().filter(|_| named.next().is_none()).map(|slot| (id, slot))
    };
    let (id, slot) = read.or_else(only_one_so_named)?;
    let scope = program.scope(id);
    Some(type_source(program, &scope.locals[slot].ty, &scope.type_params, lang))
}

/// The name of the type whose variant or field is written as `part`.
pub fn type_with_part<'p>(program: &'p Program, part: &Name) -> Option<&'p str> {
    let has_part = |constructor: &ConstructorId| {
        let fields = program[*constructor].fields.iter().map(|field| field.name);
        fields.chain([program[*constructor].name]).any(|name| program.is_called(name, &part.text))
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
