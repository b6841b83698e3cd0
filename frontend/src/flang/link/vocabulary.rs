//! The library's module of plans, which needs no import.

use std::sync::LazyLock;

use flang_lang::diagnostic::problem::Kind;
use flang_lang::diagnostic::{Diagnostic, FileId, Lang, Sources};
use flang_stdlib::LibraryModule;
use rustc_hash::FxHashSet;

use super::Linker;
use crate::flang::syntax;
use crate::flang::syntax::tree::{
    BuildKind, Definition, Expr, ExprKind, Module, Name, PatternKind, Type, TypeKind,
};

fn vocabulary() -> &'static LibraryModule {
    LibraryModule::named("Plans").expect("the library has the vocabulary of plans")
}

static WORDS: LazyLock<FxHashSet<Box<str>>> = LazyLock::new(|| {
    let mut sources = Sources::default();
    let file = sources.add("", vocabulary().text);
    declared(&syntax::parse(&sources, file).0).map(|(_, name)| name.into()).collect()
});

impl Linker<'_> {
    /// Gives it to each module that has a plan or uses one of its names. In a program with no plan, a name that
    /// some module declares is left to mean that, and no English name counts, since those are everyday words.
    pub(super) fn add_vocabulary(&mut self) -> Option<FileId> {
        let modules = || self.modules.iter().map(|(file, module)| (*file, &**module));
        let has_plans = modules().any(|(_, module)| !module.plans.is_empty());
        let mut taken = Vec::new();
        for (_, module) in modules().filter(|_| !has_plans) {
            taken.extend(declared(module).filter(|(_, name)| WORDS.contains(*name)));
        }
        // What did not parse may be a plan, and its one error is enough.
        let may_have_plans = has_plans || self.diagnostics.iter().any(Diagnostic::is_error);
        let is_word = |kind, name: &Name| {
            WORDS.contains(&name.text)
                && (may_have_plans || Lang::of_name(&name.text) == Lang::Ru)
                && !taken.contains(&(kind, &*name.text))
        };
        let users = modules().filter(|(file, module)| {
            !self.library.contains(file) && (!module.plans.is_empty() || mentions_any(module, is_word))
        });
        let users: Vec<_> = users.map(|(file, _)| file).collect();
        if users.is_empty() {
            return None;
        }
        let position = self.embed(vocabulary());
        let file = self.modules[position].0;
        for user in users {
            self.offers.entry(user).or_default().imports.push(file);
            self.offers.entry(file).or_default().taken_whole.insert(user);
        }
        Some(file)
    }
}

/// What could be meant where a type or a variant could. A bare name may be a variant or a function.
fn declared(module: &Module) -> impl Iterator<Item = (Kind, &str)> {
    let types = module.types.iter().flat_map(|ty| ty.params.iter().chain([&ty.name]));
    let types = types.chain(module.functions.iter().flat_map(|it| &it.type_params));
    let types = types.chain(module.propositions.iter().flat_map(|it| &it.type_params));
    let variants = module.types.iter().flat_map(|ty| ty.variants()).map(|variant| &variant.name);
    let functions = module.functions.iter().map(|function| &function.name);
    let names = (types.map(|name| (Kind::Type, name)))
        .chain(variants.flat_map(|name| [(Kind::Variant, name), (Kind::Function, name)]))
        .chain(functions.map(|name| (Kind::Function, name)));
    let skipped = module.broken.items.iter().chain(&module.unjudged.items);
    (names.flat_map(|(kind, name)| {
        [name].into_iter().chain(module.second_name(name)).map(move |it| (kind, &*it.text))
    }))
    .chain(skipped.flat_map(|name| [Kind::Type, Kind::Variant, Kind::Function].map(|kind| (kind, &**name))))
}

fn mentions_any(module: &Module, is_sought: impl Fn(Kind, &Name) -> bool) -> bool {
    let mut types: Vec<&Type> = Vec::new();
    let mut exprs: Vec<&Expr> = Vec::new();
    for ty in &module.types {
        exprs.extend(ty.invariants.iter().map(|it| &it.clause.condition));
        match &ty.definition {
            Definition::Record(fields) => types.extend(fields.iter().map(|field| &field.ty)),
            Definition::Sum(variants) => {
                types.extend(variants.iter().flat_map(|it| &it.fields).map(|it| &it.ty))
            }
            Definition::Alias(aliased) => types.push(aliased),
        }
    }
    for function in &module.functions {
        types.extend(function.params.iter().map(|param| &param.ty).chain([&function.returns]));
        exprs.extend(function.exprs());
    }
    for proposition in &module.propositions {
        types.extend(proposition.binders.iter().map(|binder| &binder.ty));
        exprs.extend(proposition.guards.iter().map(|guard| &guard.condition).chain([&proposition.claim]));
    }
    let in_type = |ty: &Type| matches!(&ty.kind, TypeKind::Named { name, .. } if is_sought(Kind::Type, name));
    let in_expr = |expr: &Expr| {
        match &expr.kind {
        ExprKind::Name(name) => is_sought(Kind::Function, name),
        ExprKind::Build { kind: BuildKind::Variant, name, .. } | ExprKind::Is { variant: name, .. } => is_sought(Kind::Variant, name),
        ExprKind::Match { cases, .. } => (cases.iter())
            .any(|case| matches!(&case.pattern.kind, PatternKind::Variant { name, .. } if is_sought(Kind::Variant, name))),
        _ => false,
    }
    };
    types.into_iter().flat_map(Type::walk).any(in_type) || exprs.into_iter().flat_map(Expr::walk).any(in_expr)
}
