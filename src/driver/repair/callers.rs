//! Passing a restriction on to a caller that cannot meet it with the inputs that it accepts.

use std::collections::{BTreeMap, BTreeSet};

use flang_frontend::Linked;
use flang_kernel::verdict::{Remedy, Repair};
use flang_lang::diagnostic::Span;
use flang_lang::ir::{DeclarationId, ExprId, ExprKind, FunctionId, NumberKind, Prim, Program, Slot, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::Editor;
use super::ordinary::{Finiteness, Premise};

/// An edit of the first function of the root file that has one of the `unmet` obligations. The parameters that
/// reach those places get the type that is needed there, or must be ordinary for the sake of the claim `reason`.
///
/// A proposition is never edited: it shows that its author meant the wider type.
pub fn restrict_caller(
    linked: &Linked,
    program: &Program,
    unmet: &[Span],
    (remedy, reason): (Remedy, &str),
    is_cautious: bool,
) -> Option<(FunctionId, Repair)> {
    let is_unmet = |expr: &ExprId| {
        let kind = &program[*expr].kind;
        let is_of_this_remedy = match remedy {
            Remedy::NarrowerType => matches!(kind, ExprKind::Refine { .. }),
            _ => kind.function().is_some(),
        };
        is_of_this_remedy && unmet.contains(&program[*expr].span)
    };
    let mut own = program.function_ids().filter(|it| program.is_own(DeclarationId::Function(*it)));
    let caller = own.find(|function| expressions(program, *function).any(|it| is_unmet(&it)))?;
    let editor = Editor::new(linked, program, DeclarationId::Function(caller))?;
    let sites = expressions(program, caller).filter(is_unmet);
    let flow = Flow::of(program, caller);
    let repair = if remedy == Remedy::NarrowerType {
        let declared = program[caller].scope.params();
        let mut types = BTreeMap::new();
        for site in sites {
            for at in flow.params_behind(site) {
                let ty = types.entry(at).or_insert_with(|| declared[at].ty.clone());
                *ty = narrowed(program, ty, &program[site].ty);
            }
        }
        types
            .retain(|at, ty| *ty != declared[*at].ty && (!is_cautious || editor.may_narrow_unasked(*at, ty)));
        (!types.is_empty()).then(|| editor.narrow(&Vec::from_iter(types)))?
    } else {
        let params: BTreeSet<_> = sites.flat_map(|site| flow.params_behind(site)).collect();
        let premise = Premise::of(&editor, Finiteness::ByDifference)?;
        let chosen = premise.tests_of(|param| params.contains(&param));
        let repair = editor.require(reason, &premise.condition(&editor, &chosen));
        (!chosen.is_empty()).then(|| premise.with_helpers(&editor, repair, &chosen))?
    };
    Some((caller, repair))
}

fn expressions(program: &Program, function: FunctionId) -> impl Iterator<Item = ExprId> {
    let declaration = DeclarationId::Function(function);
    let roots = program.contracts(declaration).chain(program.measure(declaration));
    roots.chain(program.body(declaration)).flat_map(|root| program.walk(root))
}

/// `declared`, a number or a list of them, with no number that `needed` leaves out.
fn narrowed(program: &Program, declared: &Type, needed: &Type) -> Type {
    match (declared, needed) {
        (Type::List(item), _) => Type::list_of(narrowed(program, item, needed)),
        (_, Type::List(item)) => narrowed(program, declared, item),
        (Type::Number(_), Type::Number(_)) if program.is_subtype(declared, needed) => declared.clone(),
        (Type::Number(_), Type::Number(_)) if program.is_subtype(needed, declared) => needed.clone(),
        (Type::Number(_), Type::Number(_)) => Type::Number(NumberKind::Nat),
        _ => declared.clone(),
    }
}

/// Where the numbers of one function come from.
struct Flow<'p> {
    program: &'p Program,
    arity: usize,
    /// What gives each local variable its value.
    origins: FxHashMap<Slot, Vec<ExprId>>,
}

impl<'p> Flow<'p> {
    fn of(program: &'p Program, function: FunctionId) -> Self {
        let mut origins = FxHashMap::default();
        for expr in expressions(program, function) {
            let from = match program[expr].kind {
                ExprKind::Let { value, .. } | ExprKind::Match { scrutinee: value, .. } => vec![value],
                ExprKind::Each { list, .. } => vec![list],
                ExprKind::Fold { list, start, .. } => vec![list, start],
                _ => continue,
            };
            origins.extend(program[expr].kind.clone().slots_mut().into_iter().map(|it| (*it, from.clone())));
        }
        Flow { program, arity: program[function].scope.arity, origins }
    }

    /// The positions of those whose numbers may be part of what `site` is given.
    fn params_behind(&self, site: ExprId) -> BTreeSet<usize> {
        let program = self.program;
        let mut params = BTreeSet::new();
        let mut seen = FxHashSet::default();
        let mut pending = program[site].kind.children();
        while let Some(expr) = pending.pop() {
            let has_numbers = program.contents(&program[expr].ty).any(|it| matches!(it, Type::Number(_)));
            match &program[expr].kind {
                _ if !has_numbers || !seen.insert(expr) => {}
                ExprKind::Local(slot) if slot.index() < self.arity => _ = params.insert(slot.index()),
                ExprKind::Local(slot) => pending.extend(self.origins.get(slot).into_iter().flatten()),
                ExprKind::Prim { op: Prim::Length, .. } => {}
                kind => pending.extend(kind.children()),
            }
        }
        params
    }
}
