//! The declarations of monads.

use std::rc::Rc;

use flang_lang::diagnostic::problem::{MonadProblem, TypeProblem};
use flang_lang::ir::{ConstructorId, DataId, FunctionId};

use super::Checker;
use super::ty::Ty;
use crate::flang::syntax::tree::{self, Definition, Name, Proposition};

pub struct Monad {
    pub data: DataId,
    /// The position of the type parameter that a block binds.
    pub param: usize,
    /// The variants that hold a value of that type, each with the position of the field.
    pub carriers: Vec<(ConstructorId, usize)>,
    pub unit: FunctionId,
    pub flatten: FunctionId,
}

impl<'a> Checker<'a> {
    pub(super) fn check_monads(&mut self) {
        for written in self.judged.monads.clone() {
            let name = written.name.text.to_string();
            let Some((Ty::Data(data, _), _)) = self.named_type(&written.name) else {
                self.report(
                    MonadProblem::NoType { name, param: written.param.text.to_string() },
                    written.span,
                );
                continue;
            };
            if self.monads.contains_key(&data) {
                self.report(MonadProblem::Repeated { name }, written.span);
                continue;
            }
            let monad = self.check_monad(written, data).map(Rc::new);
            self.monads.insert(data, monad);
        }
    }

    fn check_monad(&mut self, written: &'a tree::Monad, data: DataId) -> Option<Monad> {
        let name = || written.name.text.to_string();
        let Some(param) = self.monad_param(written) else {
            self.report(
                MonadProblem::NoType { name: name(), param: written.param.text.to_string() },
                written.span,
            );
            return None;
        };
        let Some(carriers) = self.carriers(data, param) else {
            self.report(
                MonadProblem::BadShape { name: name(), param: written.param.text.to_string() },
                written.span,
            );
            return None;
        };
        let [unit, flatten] = [&written.unit, &written.flatten].map(|name| self.monad_function(name));
        let (unit, flatten) = unit.zip(flatten)?;
        let inside = |ty: &Ty| match ty {
            Ty::Data(it, arguments) if *it == data => Some(arguments[param].clone()),
            _ => None,
        };
        let [wraps, flattens] = [unit, flatten].map(|function| {
            let signature = &self.signatures[function.index()];
            let held = inside(&signature.returns).filter(|it| matches!(it, Ty::Param(_)));
            let [taken] = &signature.params[..] else { return None };
            Some((taken.clone(), held?, signature.returns.clone()))
        });
        if wraps.is_none_or(|(taken, held, _)| taken != held) {
            self.report(
                MonadProblem::BadUnit { function: written.unit.text.to_string(), name: name() },
                written.unit.span,
            );
        } else if flattens.is_none_or(|(taken, _, returned)| inside(&taken) != Some(returned)) {
            let problem =
                MonadProblem::BadFlatten { function: written.flatten.text.to_string(), name: name() };
            self.report(problem, written.flatten.span);
        } else {
            return Some(Monad { data, param, carriers, unit, flatten });
        }
        None
    }

    /// `None` unless the monad's own file declares its type as a sum with that parameter.
    fn monad_param(&self, written: &tree::Monad) -> Option<usize> {
        let mut own = self.judged.types.iter().filter(|ty| ty.span.file == written.span.file);
        let ty =
            own.find(|ty| self.modules.spellings(&ty.name).any(|name| name.text == written.name.text))?;
        let position = ty.params.iter().position(|param| param.text == written.param.text);
        position.filter(|_| matches!(ty.definition, Definition::Sum(_)))
    }

    /// A block rebuilds a value with another type for `param`, which it can do only where that is a whole field.
    fn carriers(&self, data: DataId, param: usize) -> Option<Vec<(ConstructorId, usize)>> {
        let param = Ty::Param(param as u32);
        let mut carriers = Vec::new();
        for variant in &self.program[data].constructors {
            let fields = self.field_types[variant.index()].iter().enumerate();
            match fields.filter(|(_, ty)| ty.contains(&|part| *part == param)).collect::<Vec<_>>()[..] {
                [] => {}
                [(position, ty)] if *ty == param => carriers.push((*variant, position)),
                _ => return None,
            }
        }
        Some(carriers).filter(|carriers| !carriers.is_empty())
    }

    fn monad_function(&mut self, name: &Name) -> Option<FunctionId> {
        let function = self.function_named(name);
        if function.is_none() {
            let problem = TypeProblem::UnknownFunction { name: name.text.to_string() };
            let error = self.unknown_item(problem, name, self.namespace.functions.names());
            self.diagnostics.extend(error);
        }
        function
    }

    /// Reports a name that is no monad's, unless an earlier error explains that.
    pub(super) fn monad_named(&mut self, name: &Name) -> Option<Rc<Monad>> {
        if let Some((Ty::Data(data, _), _)) = self.named_type(name)
            && let Some(monad) = self.monads.get(&data)
        {
            return monad.clone();
        }
        let is_declared = self.judged.monads.iter().any(|monad| monad.name.text == name.text);
        if !(is_declared && self.has_errors() || self.modules.incomplete || self.namespace.is_broken(name)) {
            self.report(MonadProblem::Undeclared { name: name.text.to_string() }, name.span);
        }
        None
    }

    /// What is wrong with such a law has been reported of the monad.
    pub(super) fn is_law_of_broken_monad(&mut self, proposition: &Proposition) -> bool {
        let has_it = |monad: &&&tree::Monad| monad.laws.iter().any(|law| std::ptr::eq(law, proposition));
        let Some(&monad) = self.judged.monads.iter().find(has_it) else { return false };
        self.monad_named(&monad.name).is_none()
    }
}
