//! The declarations of one version in a form that both languages share, and which are versions of which.

use flang_lang::diagnostic::{Bilingual, Lang, Span};
use flang_lang::ir::outline::{Declaration, DeclarationKind};
use flang_lang::ir::print::type_source;
use flang_lang::ir::{DeclarationId, Function, FunctionId, Program};

use super::correspondence::Pair;
use super::names::Names;
use super::outline::closure_text;
use crate::driver::Module;

pub struct Item<'i> {
    pub name: &'i str,
    /// What its versions share. The library is the same in both, whichever of its names a program leaves it.
    pub names: Names<'i>,
    pub kind: DeclarationKind,
    pub span: Span,
    pub is_public: bool,
    pub shape: Bilingual,
    pub function: Option<FunctionId>,
    /// Of Burxt.
    pub written: Option<&'i Declaration>,
}

impl<'i> Item<'i> {
    pub fn all(program: &'i Program, module: Option<&Module>) -> Vec<Self> {
        let of_declaration = |it: &'i Declaration| Item {
            name: &it.name,
            names: Names::single(&it.name),
            kind: it.kind,
            span: it.span,
            is_public: it.is_public,
            shape: Bilingual::from_fn(|_| it.shape.clone()),
            function: it.function,
            written: Some(it),
        };
        let of_function = |id: FunctionId| {
            let Function { name, scope, returns, span, .. } = &program[id];
            let is_library = program.is_from_library(DeclarationId::Function(id));
            let names = if is_library {
                Names::single(program.stored_name(*name))
            } else {
                Names::of(program, *name)
            };
            let name = program.name(*name);
            let print = |ty, lang| type_source(program, ty, &scope.type_params, lang);
            let shape = Bilingual::from_fn(|lang| {
                let params: Vec<_> = scope.params().iter().map(|param| print(&param.ty, lang)).collect();
                format!("({}) -> {}", params.join(", "), print(returns, lang))
            });
            let is_exported = module.is_some_and(|module| module.linked.root_exports(name));
            let is_public = is_exported && program.is_own(DeclarationId::Function(id));
            let kind = DeclarationKind::Function;
            Item { name, names, kind, span: *span, is_public, shape, function: Some(id), written: None }
        };
        // Nobody wrote or can call the functions that the checker makes up for invariants and plans.
        let is_made_up = |id: &FunctionId| {
            program.is_from_library(DeclarationId::Function(*id)) && program.shadowed.contains(id)
                || program.is_plan_caller(*id)
        };
        match program.outline.declarations.as_slice() {
            [] => program.function_ids().filter(|id| !is_made_up(id)).map(of_function).collect(),
            declarations => declarations.iter().map(of_declaration).collect(),
        }
    }

    pub fn is_judged(&self) -> bool {
        self.function.is_some() && self.written.is_none_or(|written| written.is_body_judged)
    }

    pub fn has_contracts(&self, program: &Program) -> bool {
        match (self.written, self.function.map(|function| &program[function])) {
            (Some(written), _) => !written.requires.is_empty() || !written.ensures.is_empty(),
            (None, function) => function.is_some_and(|it| {
                !(it.scope.requires.is_empty() && it.ensures.is_empty() && it.examples.is_empty())
            }),
        }
    }

    /// Whether `new` does by its form just what this does.
    pub fn has_same_body(&self, new: &Item, pair: Pair) -> bool {
        match (self.function.zip(new.function), self.written.zip(new.written)) {
            (Some((old_id, new_id)), _) if self.is_judged() && new.is_judged() => {
                pair.have_same_body(old_id, new_id)
            }
            (_, Some((old, new))) => {
                (&old.shape, &old.body) == (&new.shape, &new.body)
                    && closure_text(&pair.old.outline, &old.mentions)
                        == closure_text(&pair.new.outline, &new.mentions)
            }
            _ => false,
        }
    }
}

/// For each old item, the position of its new version: one that shares a name with it, or else a function or a
/// constant with a new name and the same body.
pub fn correspond(old: &[Item], new: &[Item], pair: Pair) -> Vec<Option<usize>> {
    let mut is_taken = vec![false; new.len()];
    let mut take = |suits: &dyn Fn(&Item) -> bool| {
        let position = (0..new.len()).find(|at| !is_taken[*at] && suits(&new[*at]))?;
        is_taken[position] = true;
        Some(position)
    };
    let is_field = |item: &Item| item.kind == DeclarationKind::Field;
    let mut versions = vec![None; old.len()];
    for langs in [&[Lang::Ru, Lang::En][..], &[Lang::Ru], &[Lang::En]] {
        for (old, version) in old.iter().zip(&mut versions).filter(|(_, version)| version.is_none()) {
            let is_namesake =
                |new: &Item| langs.iter().all(|lang| new.names.get(*lang) == old.names.get(*lang));
            *version = take(&|new| is_namesake(new) && is_field(new) == is_field(old));
        }
    }
    for (old, version) in old.iter().zip(&mut versions).filter(|(_, version)| version.is_none()) {
        use DeclarationKind::{Const, Constructor, Function, Method};
        if matches!(old.kind, Const | Constructor | Function | Method) {
            *version = take(&|new| new.kind == old.kind && old.has_same_body(new, pair));
        }
    }
    versions
}

/// Each function that is gone, with a new one that is called alike and so may be its rewriting.
pub fn successors(
    old: &[Item],
    new: &[Item],
    versions: &[Option<usize>],
    pair: Pair,
) -> Vec<(FunctionId, FunctionId)> {
    let judged = |item: &Item| item.function.filter(|_| item.is_judged());
    let mut gone: Vec<_> =
        old.iter().zip(versions).filter(|(_, new)| new.is_none()).filter_map(|(it, _)| judged(it)).collect();
    let unmatched = (0..new.len()).filter(|at| !versions.contains(&Some(*at)));
    let mut added: Vec<_> = unmatched.filter_map(|at| judged(&new[at])).collect();
    let has_same_names = |old: FunctionId, new: FunctionId| {
        let mut params = pair.old[old].scope.params().iter().zip(pair.new[new].scope.params());
        params.all(|(old, new)| Names::of(pair.old, old.name).overlaps(Names::of(pair.new, new.name)))
    };
    let mut successors = Vec::new();
    for needs_same_names in [true, false] {
        gone.retain(|old| {
            let suits = |new: &FunctionId| {
                pair.are_called_alike(*old, *new) && (!needs_same_names || has_same_names(*old, *new))
            };
            let found = added.iter().position(suits);
            successors.extend(found.map(|at| (*old, added.remove(at))));
            found.is_none()
        });
    }
    successors
}
