//! Names, calls and function values.

use std::rc::Rc;

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::{Kind, TypeProblem};
use flang_lang::ir::{ExprId, ExprKind, FunctionId};

use super::generic::{Argument, Generic};
use super::scope::Lookup;
use super::{Body, Cause, Expected, Hint};
use crate::flang::check::ty::Ty;
use crate::flang::syntax::tree::{self, Expr, Init, Name};
use crate::flang::syntax::variable_key;

impl<'a> Body<'_, 'a> {
    /// A name by itself: a variable, a function without parameters, or a variant without fields.
    pub fn name(&mut self, name: &'a Name, hint: Hint) -> ExprId {
        match self.variables.find(name) {
            Lookup::Found(slot) => {
                self.checker.mention(Kind::Parameter, name, self.variables.name(slot));
                let ty = self.variables.read(slot);
                return self.add(ExprKind::Local(slot), ty, name.span);
            }
            Lookup::Ambiguous(candidates) => {
                let problem = TypeProblem::AmbiguousName { name: name.text.to_string(), candidates };
                self.report(problem, name.span);
                return self.failed(name.span);
            }
            Lookup::Missing => {}
        }
        let function = self.checker.namespace.functions.get(name);
        let takes_nothing = function.is_some_and(|id| self.checker.signatures[id.index()].params.is_empty());
        let variant_is_nearer = || self.checker.namespace.is_variant_nearer(name);
        let variant = if takes_nothing && !variant_is_nearer() { None } else { self.variant(name, hint) };
        match (variant, function) {
            (Some(variant), _) => self.construct(variant, name, &[], hint, name.span),
            (None, Some(function)) => self.call_function((function, name), &[], hint, name.span),
            (None, None) => {
                self.report_unknown_name(name);
                self.failed(name.span)
            }
        }
    }

    fn report_unknown_name(&mut self, name: &Name) {
        if variable_key(name) == "результат" {
            return self.report(TypeProblem::ResultOutsideClaim, name.span);
        }
        let checker = &self.checker;
        let problem = TypeProblem::UnknownName { name: name.text.to_string() };
        let declared = checker.namespace.functions.names().chain(checker.namespace.variants.names());
        let known = self.variables.names().chain(declared);
        // A missing import can hardly explain a name that is written like a variable.
        let error = if checker.modules.incomplete && !name.quoted && !name.is_capitalised() {
            Some(checker.unknown(problem, name, known))
        } else {
            checker.unknown_item(problem, name, known)
        };
        self.checker.diagnostics.extend(error);
    }

    fn report_unknown_function(&mut self, name: &Name) {
        let problem = TypeProblem::UnknownFunction { name: name.text.to_string() };
        let error = self.checker.unknown_item(problem, name, self.checker.namespace.functions.names());
        self.checker.diagnostics.extend(error);
    }

    pub(super) fn call(&mut self, callee: &'a Expr, args: &'a [Expr], hint: Hint, span: Span) -> ExprId {
        let tree::ExprKind::Name(name) = &callee.kind else { return self.apply(callee, args, span) };
        let named = self.checker.namespace.functions.get(name);
        // The calls that loops and interfaces stand for point at the declaration itself.
        let is_direct =
            named.is_some_and(|id| self.checker.judged.functions[id.index()].name.span == name.span);
        // A variable hides a function of its name only if it could itself be applied.
        let is_value = !is_direct
            && self.variable_type(name).is_some_and(|ty| {
                matches!(self.unifier.head(&ty), Ty::Function(..) | Ty::Var(_) | Ty::Error) || named.is_none()
            });
        if is_value {
            return self.apply(callee, args, span);
        }
        let Some(function) = named else {
            self.report_unknown_function(name);
            return self.failed_with(args, span);
        };
        self.call_function((function, name), args, hint, span)
    }

    fn call_function(
        &mut self,
        (function, written): (FunctionId, &Name),
        args: &'a [Expr],
        hint: Hint,
        span: Span,
    ) -> ExprId {
        let declaration = self.checker.judged.functions[function.index()];
        let signature = Rc::clone(&self.checker.signatures[function.index()]);
        self.checker.mention_declared(Kind::Function, written, &declaration.name);
        let name = self.checker.shown(&declaration.name);
        let expected = signature.params.len();
        let found = args.len();
        if found != expected {
            let name = name.to_string();
            let problem = match found {
                0 => TypeProblem::Uncalled { name },
                _ => TypeProblem::Arity { name, expected, found },
            };
            self.report(problem, span);
            return self.failed_with(args, span);
        }
        let arguments = args.iter().enumerate().map(|(at, arg)| self.argument(function, at, arg)).collect();
        let generic =
            Generic { count: declaration.type_params.len(), result: &signature.returns, builds: false };
        let (args, type_args) = self.arguments(arguments, generic, hint);
        let call = ExprKind::Call { function, type_args: Vec::new(), args };
        self.instance(call, &signature.returns, type_args, span)
    }

    /// A call of a function with one parameter, on a value that has been checked already.
    pub(super) fn call_on(&mut self, function: FunctionId, value: ExprId, span: Span) -> ExprId {
        let declaration = self.checker.judged.functions[function.index()];
        let signature = Rc::clone(&self.checker.signatures[function.index()]);
        let generic =
            Generic { count: declaration.type_params.len(), result: &signature.returns, builds: false };
        let type_args = self.type_arguments_for(&signature.params[0], value, generic);
        let cause = self.argument_cause(function, 0);
        let value =
            self.coerce(value, &Expected::inferred(signature.params[0].instantiate(&type_args), cause));
        let call = ExprKind::Call { function, type_args: Vec::new(), args: vec![value] };
        self.instance(call, &signature.returns, type_args, span)
    }

    fn argument_cause(&self, function: FunctionId, position: usize) -> Cause<'a> {
        let declaration = self.checker.judged.functions[function.index()];
        let [function, param] =
            [&declaration.name, &declaration.params[position].name].map(|it| self.checker.shown(it));
        Cause::Argument { function, param }
    }

    fn argument(&self, function: FunctionId, position: usize, value: &'a Expr) -> Argument<'a> {
        let declared = self.checker.signatures[function.index()].params[position].clone();
        Argument { value, declared, cause: self.argument_cause(function, position) }
    }

    fn instance(&mut self, kind: ExprKind, generic: &Ty, type_args: Vec<Ty>, span: Span) -> ExprId {
        let id = self.add(kind, generic.instantiate(&type_args), span);
        if !type_args.is_empty() {
            self.instances.push((id, type_args));
        }
        id
    }

    pub(super) fn function_value(&mut self, name: &Name, args: &'a [Init], hint: Hint, span: Span) -> ExprId {
        let values = || args.iter().map(|init| &init.value);
        let Some(function) = self.checker.namespace.functions.get(name) else {
            self.report_unknown_function(name);
            return self.failed_with(values(), span);
        };
        let declaration = self.checker.judged.functions[function.index()];
        let signature = Rc::clone(&self.checker.signatures[function.index()]);
        self.checker.mention_declared(Kind::Function, name, &declaration.name);
        let mut positions = Vec::new();
        for init in args {
            let Some(position) = self.parameter(declaration, &init.name) else {
                return self.failed_with(values(), span);
            };
            if positions.last().is_some_and(|&last| last >= position) {
                self.report(TypeProblem::CaptureOrder { function: name.text.to_string() }, init.name.span);
                return self.failed_with(values(), span);
            }
            positions.push(position);
        }
        let open = signature.params.iter().enumerate().filter(|(at, _)| positions.binary_search(at).is_err());
        let ty = Ty::Function(open.map(|(_, ty)| ty.clone()).collect(), Rc::new(signature.returns.clone()));
        let arguments =
            positions.iter().zip(values()).map(|(&at, value)| self.argument(function, at, value)).collect();
        let generic = Generic { count: declaration.type_params.len(), result: &ty, builds: false };
        let (captured, type_args) = self.arguments(arguments, generic, hint);
        let captures = positions.into_iter().zip(captured).collect();
        let value = ExprKind::FunctionValue { function, type_args: Vec::new(), captures };
        self.instance(value, &ty, type_args, span)
    }

    fn apply(&mut self, callee: &'a Expr, args: &'a [Expr], span: Span) -> ExprId {
        let callee = self.infer(callee);
        if matches!(self.head(callee), Ty::Var(_)) {
            let shape = Ty::Function(self.fresh_types(args.len()).into(), Rc::new(self.unifier.fresh()));
            self.unifier.unify(&self.ty(callee), &shape);
        }
        match self.head(callee) {
            Ty::Function(params, result) if params.len() == args.len() => {
                let mut check = |(at, arg)| {
                    self.check(arg, &Expected::new(Ty::clone(&params[at]), Cause::Applied(at + 1)))
                };
                let args = args.iter().enumerate().map(&mut check).collect();
                return self.add(ExprKind::Apply { callee, args }, Ty::clone(&result), span);
            }
            Ty::Function(params, _) => {
                self.report(TypeProblem::AppliedArity { expected: params.len(), found: args.len() }, span)
            }
            Ty::Error => {}
            other => {
                self.report(TypeProblem::NotAFunction { found: self.print(&other) }, self.node(callee).span)
            }
        }
        self.failed_with(args, span)
    }
}
