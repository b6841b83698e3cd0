//! The type aliases of one file. Only they can stand for its classes, since imports make no cycle.

use rustc_hash::FxHashMap;

use crate::syntax::tree::{Definition, Module, Name, Type, TypeKind};

/// Aliases are not checked yet, and may form a cycle.
const MAX_STEPS: usize = 256;

#[derive(Default)]
pub struct Aliases(FxHashMap<Box<str>, (Vec<Name>, Type)>);

impl Aliases {
    pub fn of(module: &Module) -> Aliases {
        let aliases = module.types.iter().filter_map(|declared| match &declared.definition {
            Definition::Alias(ty) => {
                Some((declared.name.text.clone(), (declared.params.clone(), ty.clone())))
            }
            _ => None,
        });
        Aliases(aliases.collect())
    }

    /// A type with the outermost form that `ty` stands for.
    pub fn see_through<'a>(&'a self, ty: &'a Type) -> &'a Type {
        self.resolve(ty, &mut 0)
    }

    fn resolve<'a>(&'a self, ty: &'a Type, steps: &mut usize) -> &'a Type {
        *steps += 1;
        let TypeKind::Named { name, args } = &ty.kind else { return ty };
        let Some((params, meaning)) = self.0.get(&name.text).filter(|_| *steps < MAX_STEPS) else {
            return ty;
        };
        let meaning = self.resolve(meaning, steps);
        let is_meant =
            |param: &Name| matches!(&meaning.kind, TypeKind::Named { name, .. } if name.text == param.text);
        params
            .iter()
            .zip(args)
            .find(|(param, _)| is_meant(param))
            .map_or(meaning, |(_, arg)| self.resolve(arg, steps))
    }
}
