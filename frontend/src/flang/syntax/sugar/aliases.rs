//! The type aliases of one file, through which a method may return its class.

use rustc_hash::FxHashMap;

use crate::flang::syntax::tree::{Definition, Module, Name, Type, TypeKind};

/// Aliases are not checked yet, and may form a cycle.
const MAX_STEPS: usize = 256;

#[derive(Default)]
pub struct Aliases(FxHashMap<Box<str>, (Vec<Name>, Type)>);

impl Aliases {
    pub fn of(module: &Module) -> Aliases {
        let aliases = module.types.iter().filter_map(|it| {
            let Definition::Alias(ty) = &it.definition else { return None };
            Some((it.name.text.clone(), (it.params.clone(), ty.clone())))
        });
        Aliases(aliases.collect())
    }

    /// A type with the outermost form that `ty` stands for.
    pub fn see_through<'a>(&'a self, ty: &'a Type) -> &'a Type {
        match self.resolve(ty, &[], &mut 0) {
            Head::Type(meaning) => meaning,
            Head::Param(_) => ty,
        }
    }

    /// `ty` is written where `params` hide other types.
    fn resolve<'a>(&'a self, ty: &'a Type, params: &[Name], steps: &mut usize) -> Head<'a> {
        *steps += 1;
        let TypeKind::Named { name, args } = &ty.kind else { return Head::Type(ty) };
        if let Some(position) = params.iter().position(|param| param.text == name.text) {
            return Head::Param(position);
        }
        let Some((own, meaning)) = self.0.get(&name.text).filter(|_| *steps < MAX_STEPS) else {
            return Head::Type(ty);
        };
        match self.resolve(meaning, own, steps) {
            Head::Param(at) => args.get(at).map_or(Head::Type(ty), |arg| self.resolve(arg, params, steps)),
            head => head,
        }
    }
}

enum Head<'a> {
    Type(&'a Type),
    Param(usize),
}
