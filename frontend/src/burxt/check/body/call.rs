//! Calls of functions, constructors and methods, and the inference of type arguments.

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::{BurxtProblem, Unsupported};
use flang_lang::ir::outline::DeclarationKind;

use super::{Body, Hint, Place, misplaced, unknown};
use crate::burxt::declared::declarations::{c_range, short_name};
use crate::burxt::declared::failure::{Failure, Lowered};
use crate::burxt::declared::ty::Ty;
use crate::burxt::syntax::tree::{self, ExprKind, Generic, Type};
use crate::burxt::typed::{Expr, Operation};

impl Body<'_> {
    pub(super) fn call(&mut self, name: &str, args: &[tree::Expr], hint: Hint, span: Span) -> Lowered<Expr> {
        match (name, args) {
            _ if self.place == Place::Input => Err(unknown(name, span)),
            _ if self.declarations.function_names.contains(name) => self.apply(name, None, args, hint, span),
            ("old", [value]) if self.place == Place::Postcondition => {
                self.place = Place::Precondition;
                let value = self.expr(value, hint);
                self.place = Place::Postcondition;
                let value = value?;
                let ty = value.ty.clone();
                if ty.is_scalar() {
                    Ok(Expr::new(Operation::Old, [value], ty, span))
                } else {
                    Err(self.bad_operand(name, &value))
                }
            }
            ("old", _) => Err(misplaced("old", span)),
            ("exit", _) => Err(misplaced("exit", span)),
            _ => self.builtin(name, args, span),
        }
    }

    pub(super) fn method(
        &mut self,
        receiver: &tree::Expr,
        name: &str,
        args: &[tree::Expr],
        hint: Hint,
        span: Span,
    ) -> Lowered<Expr> {
        let member = |body: &Self, data: flang_lang::ir::DataId| {
            format!("{}.{name}", body.declarations.data[data.index()].name.text)
        };
        if let Some(data) = self.type_named_by(receiver) {
            return match self.variant_named(data, name) {
                Some(variant) => self.variant(variant, args, hint, span),
                None if !self.declarations.data[data.index()].is_class => {
                    Err(self.no_member(&Ty::Data(data, Vec::new()), name, span))
                }
                None => self.apply(&member(self, data), None, args, hint, span),
            };
        }
        let receiver = self.expr(receiver, None)?;
        match (&receiver.ty, self.interface_of(&receiver.ty)) {
            (Ty::Data(data, _), _) => self.apply(&member(self, *data), Some(receiver), args, hint, span),
            (_, Some(Ty::Dynamic(interface, type_args))) => {
                self.dispatch(receiver, (interface, &type_args), name, args, span)
            }
            _ => Err(self.no_member(&receiver.ty, name, span)),
        }
    }

    fn apply(
        &mut self,
        name: &str,
        receiver: Option<Expr>,
        args: &[tree::Expr],
        hint: Hint,
        span: Span,
    ) -> Lowered<Expr> {
        let declarations = self.declarations;
        if self.place == Place::Input || !declarations.function_names.contains(name) {
            return Err(unknown(name, span));
        }
        let depends = || Failure::Unsupported(Unsupported::DependsOn { name: name.to_owned() }, span);
        let function = *declarations.function_named.get(name).ok_or_else(depends)?;
        let signature = &declarations.signatures[function.index()];
        let written = signature.written;
        if (written.kind == DeclarationKind::Method) != receiver.is_some() {
            return Err(unknown(name, span));
        }
        if let Some(owner) = written.owner.as_deref().filter(|_| written.marks.is_private) {
            self.ensure_inside(owner, name, span)?;
        }
        // A clause may call what is not marked, since whether that has effects is worked out.
        if !written.marks.is_pure
            && (self.place == Place::Statements || written.body.is_none() || !written.effects.is_empty())
        {
            self.ensure_impure(name, span)?;
        }
        written.effects.iter().try_for_each(|effect| self.ensure_touches(effect, name, span))?;

        let mut type_args = vec![None; written.generics.len()];
        let mut values = Vec::from_iter(receiver);
        values.iter().for_each(|receiver| signature.params[0].infer(&receiver.ty, &mut type_args));
        let params = &signature.params[values.len()..];
        ensure_count(name, params.len(), args.len(), span)?;
        let by_result = |type_args: &mut [Option<Ty>]| {
            hint.iter().for_each(|hint| signature.returns.infer(hint, type_args))
        };
        values.extend(self.arguments(&Vec::from_iter(args), params, &mut type_args, by_result)?);
        let type_args = self.settled(name, &signature.generics, &type_args, span)?;
        for (value, _) in values.iter().zip(&written.params).filter(|(_, param)| param.is_mutable) {
            self.ensure_writable(if matches!(value.operation, Operation::Borrow) {
                &value.operands[0]
            } else {
                value
            })?;
        }
        let returns = signature.returns.instantiate(&type_args);
        let operation = match written.body {
            Some(_) => Operation::Call(function, type_args),
            None => Operation::External {
                name: name.to_owned(),
                ranges: written.params.iter().map(|it| c_range(&it.ty)).collect(),
            },
        };
        Ok(Expr::new(operation, values, returns, span))
    }

    pub(super) fn ensure_touches(&self, effect: &str, callee: &str, span: Span) -> Lowered<()> {
        if self.signature.is_some_and(|it| it.written.effects.iter().any(|own| own == effect)) {
            return Ok(());
        }
        Err(Failure::IllTyped(
            BurxtProblem::UndeclaredEffect { name: callee.to_owned(), effect: effect.to_owned() },
            span,
        ))
    }

    /// The `dynamic` type that `ty` is, or that bounds it.
    fn interface_of(&self, ty: &Ty) -> Option<Ty> {
        match ty {
            Ty::Dynamic(..) => Some(ty.clone()),
            _ => self.declarations.resolve(self.bound_of(ty)?, self.generics()),
        }
    }

    fn bound_of(&self, ty: &Ty) -> Option<&Type> {
        if let Ty::Param(position) = ty { self.generics()[*position].bound.as_ref() } else { None }
    }

    pub(super) fn is_bounded_by(&self, ty: &Ty, bound: &str) -> bool {
        match ty {
            Ty::Bool => bound == "Equatable",
            _ => ty.is_scalar() || matches!(self.bound_of(ty), Some(Type::Named(own, _)) if own == bound),
        }
    }

    fn dispatch(
        &mut self,
        receiver: Expr,
        (interface, type_args): (usize, &[Ty]),
        name: &str,
        args: &[tree::Expr],
        span: Span,
    ) -> Lowered<Expr> {
        let declarations = self.declarations;
        let written = declarations.interfaces[interface].methods.iter().find(|it| short_name(it) == name);
        let written = written.ok_or_else(|| self.no_member(&receiver.ty, name, span))?;
        let signature = declarations
            .signature(written)
            .map_err(|ty| Failure::Unsupported(Unsupported::Type { ty }, span))?;
        if self.place != Place::Statements || written.params[1..].iter().any(|it| it.is_mutable) {
            return Err(Failure::Unsupported(
                Unsupported::Operation { operation: format!(".{name}()"), ty: self.print(&receiver.ty) },
                span,
            ));
        }
        let is_mutating = written.params[0].is_mutable;
        if is_mutating {
            self.ensure_writable(&receiver)?;
        }
        ensure_count(name, signature.params.len() - 1, args.len(), span)?;
        let mut values = vec![receiver];
        for (arg, param) in args.iter().zip(&signature.params[1..]) {
            values.push(self.stored(arg, &param.instantiate(type_args))?);
        }
        let classes = declarations
            .implementations
            .iter()
            .filter(|(_, it)| matches!(it, Ty::Dynamic(own, _) if *own == interface));
        let methods: Option<Vec<_>> = classes.map(|(class, _)| declarations.method(*class, name)).collect();
        let methods = methods.ok_or_else(|| {
            Failure::Unsupported(Unsupported::DependsOn { name: written.name.clone() }, span)
        })?;
        Ok(Expr::new(
            Operation::Dispatch { methods, is_mutating },
            values,
            signature.returns.instantiate(type_args),
            span,
        ))
    }

    /// `args` for parameters or fields of the types `declared`, which settles `type_args`. What cannot be typed in its
    /// turn, such as `Option.None`, waits for the others and for what `infer_more` adds.
    pub(super) fn arguments(
        &mut self,
        args: &[&tree::Expr],
        declared: &[Ty],
        type_args: &mut [Option<Ty>],
        infer_more: impl FnOnce(&mut [Option<Ty>]),
    ) -> Lowered<Vec<Expr>> {
        let mut values = Vec::new();
        for (arg, declared) in args.iter().zip(declared) {
            values.push(match self.argument(arg, declared, type_args) {
                Err(Failure::Unsupported(Unsupported::TypeArguments { .. }, _))
                    if type_args.contains(&None) =>
                {
                    None
                }
                value => Some(value?),
            });
        }
        infer_more(type_args);
        let values = values.into_iter().zip(args.iter().zip(declared));
        values
            .map(|(value, (arg, declared))| value.map_or_else(|| self.argument(arg, declared, type_args), Ok))
            .collect()
    }

    fn argument(&mut self, arg: &tree::Expr, declared: &Ty, type_args: &mut [Option<Ty>]) -> Lowered<Expr> {
        if let Some(wanted) = declared.try_instantiate(type_args) {
            return self.stored(arg, &wanted);
        }
        let value = match &arg.kind {
            ExprKind::Array(items) => self.array(items, Some((declared, type_args)), arg.span)?,
            _ => self.expr(arg, None)?,
        };
        let interfaces =
            self.declarations.interfaces_of(&value.ty).filter(|_| matches!(declared, Ty::Dynamic(..)));
        interfaces.chain([value.ty.clone()]).for_each(|actual| declared.infer(&actual, type_args));
        let wanted = declared.try_instantiate(type_args).unwrap_or_else(|| declared.clone());
        self.converted(value, &wanted)
    }

    /// The arguments for `generics`, which must all be known, and within their bounds.
    pub(super) fn settled(
        &self,
        name: &str,
        generics: &[Generic],
        type_args: &[Option<Ty>],
        span: Span,
    ) -> Lowered<Vec<Ty>> {
        let not_inferred =
            || Failure::Unsupported(Unsupported::TypeArguments { name: name.to_owned() }, span);
        let known: Vec<_> = type_args.iter().cloned().collect::<Option<_>>().ok_or_else(not_inferred)?;
        for (generic, ty) in generics.iter().zip(&known) {
            let Some(bound @ Type::Named(word, _)) = &generic.bound else { continue };
            let is_met = match self.declarations.resolve(bound, generics).map(|it| it.instantiate(&known)) {
                Some(wanted) => {
                    self.declarations.interfaces_of(ty).chain(self.interface_of(ty)).any(|own| own == wanted)
                }
                None if word == "Ordered" || word == "Equatable" => self.is_bounded_by(ty, word),
                None => return Err(unknown(word, span)),
            };
            if !is_met {
                return Err(Failure::IllTyped(
                    BurxtProblem::Unbounded { ty: self.print(ty), bound: bound.to_string() },
                    span,
                ));
            }
        }
        Ok(known)
    }
}

pub fn ensure_count(name: &str, wanted: usize, found: usize, span: Span) -> Lowered<()> {
    if wanted == found {
        return Ok(());
    }
    Err(Failure::IllTyped(BurxtProblem::ArgumentCount { name: name.to_owned(), wanted, found }, span))
}
