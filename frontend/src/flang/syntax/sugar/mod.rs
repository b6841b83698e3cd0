//! Loops, classes, interfaces and the laws of monads, lowered to the ordinary tree once a file has been read.
//!
//! What the author wrote keeps its span. A made-up node takes the span of the line that it stands for.

mod aliases;
mod body;
mod build;
mod classes;
mod forms;
mod interfaces;
mod loops;
mod monads;
mod parts;
#[cfg(test)]
mod tests;

pub use forms::{
    Budget, Class, Clauses, Each, Interface, Kept, Lines, Loop, Method, naming_language, next_round, receiver,
};

use flang_lang::diagnostic::problem::SugarProblem;
use flang_lang::diagnostic::{Diagnostic, Problem, Span};
use rustc_hash::FxHashMap;

use crate::flang::syntax::tree::{Function, Module, Name, Skipped, TypeDeclaration};

/// Invariants are repeated in every method and variables in every `дальше`, so a file could grow quadratically.
const MAX_COPIED_NODES: usize = 1_000_000;

type Lowered<T> = Result<T, Box<Diagnostic>>;

pub fn fail<T>(problem: impl Into<Problem>, span: Span) -> Lowered<T> {
    Err(Box::new(Diagnostic::error(problem, span)))
}

/// The declarations of one file that wait to be lowered.
#[derive(Default)]
pub struct Sugar {
    /// Those with a loop.
    pub functions: Vec<Function>,
    pub loops: Vec<Loop>,
    pub classes: Vec<Class>,
    pub interfaces: Vec<Interface>,
    /// Those with a class that was not read, which would lack a variant.
    pub incomplete_interfaces: Vec<Box<str>>,
}

impl Sugar {
    pub fn lower(self, module: &mut Module, diagnostics: &mut Vec<Diagnostic>) {
        monads::add_laws(module);
        if self.functions.is_empty() && self.classes.is_empty() && self.interfaces.is_empty() {
            return;
        }
        let mut lowering = Lowering {
            loops: self.loops.into_iter().map(|written| (written.header, written)).collect(),
            aliases: aliases::Aliases::of(module),
            ..Lowering::default()
        };
        for function in self.functions {
            lowering.declare(function.name.clone(), |lowering| lowering.function(function, None));
        }
        lowering.families(self.interfaces, self.classes, &self.incomplete_interfaces, module);

        module.types.append(&mut lowering.types);
        module.types.sort_by_key(|ty| ty.span);
        module.functions.append(&mut lowering.functions);
        module.functions.sort_by_key(|function| function.span);
        module.broken.items.append(&mut lowering.broken.items);
        module.broken.claims.append(&mut lowering.broken.claims);
        diagnostics.append(&mut lowering.diagnostics);
        diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    }
}

#[derive(Default)]
struct Lowering {
    /// Those not lowered yet, by their headers.
    loops: FxHashMap<Span, Loop>,
    aliases: aliases::Aliases,
    types: Vec<TypeDeclaration>,
    functions: Vec<Function>,
    broken: Skipped,
    diagnostics: Vec<Diagnostic>,
    copied: usize,
}

impl Lowering {
    /// Adds the function that `lower` makes. If it fails, uses of `name` raise no further errors.
    fn declare(&mut self, name: Name, lower: impl FnOnce(&mut Self) -> Lowered<Function>) {
        match lower(self) {
            Ok(function) => self.functions.push(function),
            Err(error) => {
                self.broken.items.push(name.text);
                self.diagnostics.push(*error);
            }
        }
    }

    fn count_copies(&mut self, nodes: usize, span: Span) -> Lowered<()> {
        self.copied += nodes;
        if self.copied > MAX_COPIED_NODES {
            return fail(SugarProblem::TooLarge { limit: MAX_COPIED_NODES }, span);
        }
        Ok(())
    }
}
