//! Calls of functions, constructors and methods, and the inference of type arguments.

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::{BurxtProblem, Unsupported};
use flang_lang::ir::outline::DeclarationKind;
use flang_lang::ir::{ExprId, ExprKind as Ir};

use super::{Body, Hint, Place, Typed, doubtful, unknown};
use crate::burxt::check::failure::{Failure, Lowered};
use crate::burxt::check::ty::Ty;
use crate::burxt::syntax::tree::Expr;

impl<'a> Body<'_, 'a> {
    pub(super) fn call(&mut self, name: &str, args: &'a [Expr], hint: Hint, span: Span) -> Lowered<Typed> {
        match (name, args) {
            _ if self.declarations.function_names.contains(name) => self.apply(name, None, args, hint, span),
            ("old", [value]) if self.place == Place::Clause => self.on_entry(value, hint),
            _ => self.builtin(name, args, span),
        }
    }

    pub(super) fn method(
        &mut self,
        receiver: &'a Expr,
        name: &str,
        args: &'a [Expr],
        hint: Hint,
        span: Span,
    ) -> Lowered<Typed> {
        if let Some(data) = self.type_named_by(receiver) {
            let member = format!("{}.{name}", self.declarations.data[data.index()].name.text);
            return match self.variant_named(data, name) {
                Some(variant) => self.variant(variant, args, hint, span),
                None => self.apply(&member, None, args, hint, span),
            };
        }
        let receiver = self.expr(receiver, None)?;
        let Ty::Data(data, _) = receiver.ty else {
            return Err(self.unsupported_on(&format!(".{name}()"), &receiver.ty, span));
        };
        let member = format!("{}.{name}", self.declarations.data[data.index()].name.text);
        self.apply(&member, Some(receiver), args, hint, span)
    }

    fn apply(
        &mut self,
        name: &str,
        receiver: Option<Typed>,
        args: &'a [Expr],
        hint: Hint,
        span: Span,
    ) -> Lowered<Typed> {
        let declarations = self.declarations;
        let depends = || Failure::Unsupported(Unsupported::DependsOn { name: name.to_owned() }, span);
        if self.place == Place::Input || !declarations.function_names.contains(name) {
            return Err(unknown(name, span));
        }
        let function = declarations.function_named.get(name).filter(|it| !self.left_out.contains_key(it));
        let function = *function.ok_or_else(depends)?;
        let signature = &declarations.signatures[function.index()];
        let written = signature.written;
        if (written.kind == DeclarationKind::Method) != receiver.is_some() {
            return Err(unknown(name, span));
        }
        if let Some(owner) = written.owner.as_deref().filter(|_| written.marks.is_private) {
            self.ensure_inside(owner, name, span)?;
        }
        self.calls.push((function, span));

        let mut type_args = vec![None; written.generics.len()];
        let mut params = &signature.params[..];
        let mut values = Vec::new();
        if let Some(receiver) = receiver {
            params[0].infer(&receiver.ty, &mut type_args);
            values.push(receiver.id);
            params = &params[1..];
        }
        ensure_count(name, params.len(), args.len(), span)?;
        for (arg, param) in args.iter().zip(params) {
            values.push(self.argument(arg, param, &mut type_args)?);
        }
        hint.inspect(|hint| signature.returns.infer(hint, &mut type_args));
        let known = all_inferred(name, &type_args, span)?;
        let returns = signature.returns.instantiate(&type_args).ok_or_else(depends)?;
        let type_args = known.iter().map(Ty::to_ir).collect();
        if self.place != Place::Clause || written.requires.is_empty() {
            return Ok(self.node(Ir::Call { function, type_args, args: values }, returns, span));
        }
        self.with_values(&values, span, |body, slots| {
            let args = slots.iter().map(|slot| body.read(*slot, span)).collect();
            let call = body.node(Ir::Call { function, type_args, args }, returns, span);
            body.guarded(function, slots, call, span)
        })
    }

    /// `arg` for a parameter or a field of type `declared`, which may settle some of `type_args`.
    pub(super) fn argument(
        &mut self,
        arg: &'a Expr,
        declared: &Ty,
        type_args: &mut [Option<Ty>],
    ) -> Lowered<ExprId> {
        if type_args.is_empty() {
            return self.stored(arg, declared);
        }
        let value = self.expr(arg, declared.instantiate(type_args).as_ref()).map_err(doubtful)?;
        declared.infer(&value.ty, type_args);
        let unfit = || self.unsupported_on("<…>", &value.ty, arg.span);
        let wanted = declared.instantiate(type_args).ok_or_else(unfit)?;
        self.ensure_stored(&value.ty, &wanted, arg.span).map(|()| value.id).map_err(doubtful)
    }
}

pub fn ensure_count(name: &str, wanted: usize, found: usize, span: Span) -> Lowered<()> {
    if wanted == found {
        return Ok(());
    }
    Err(Failure::IllTyped(BurxtProblem::ArgumentCount { name: name.to_owned(), wanted, found }, span))
}

pub fn all_inferred(name: &str, type_args: &[Option<Ty>], span: Span) -> Lowered<Vec<Ty>> {
    let not_inferred = || Failure::Unsupported(Unsupported::TypeArguments { name: name.to_owned() }, span);
    type_args.iter().cloned().collect::<Option<_>>().ok_or_else(not_inferred)
}
