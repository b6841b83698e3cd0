//! The built-in functions, and interpolation.

use flang_lang::diagnostic::Span;
use flang_lang::ir::{Arithmetic, Bitwise, Imperative, Prim, Shift};

use super::call::ensure_count;
use super::{Body, ensure_within, text, unknown};
use crate::burxt::declared::failure::Lowered;
use crate::burxt::declared::ty::Ty;
use crate::burxt::syntax::tree;
use crate::burxt::typed::{Expr, Operation};

impl Body<'_> {
    pub(super) fn builtin(&mut self, name: &str, args: &[tree::Expr], span: Span) -> Lowered<Expr> {
        let Some((operation, params, returns)) = plain_builtin(name) else {
            return self.overloaded_builtin(name, args, span);
        };
        ensure_count(name, params.len(), args.len(), span)?;
        let values: Vec<_> =
            args.iter().zip(&params).map(|(arg, ty)| self.stored(arg, ty)).collect::<Lowered<_>>()?;
        match name {
            "shift_left" | "shift_right_sign" | "shift_right_zeros" => ensure_within(&values[1], 0, 63)?,
            "byte_as_string" => ensure_within(&values[0], 0, 255)?,
            "c_bytes_at" => ensure_within(&values[1], 0, i64::MAX)?,
            "read_file" | "write_file" | "write_bytes" => self.ensure_touches("files", name, span)?,
            "argument" | "argument_count" => self.ensure_touches("input", name, span)?,
            _ => {}
        }
        Ok(Expr::new(operation, values, returns, span))
    }

    fn overloaded_builtin(&mut self, name: &str, args: &[tree::Expr], span: Span) -> Lowered<Expr> {
        match name {
            "push" | "truncate" => ensure_count(name, 2, args.len(), span)?,
            "len" | "to_string" | "hash" | "handle_of" | "handle_value" => {
                ensure_count(name, 1, args.len(), span)?
            }
            _ => return Err(unknown(name, span)),
        }
        let first = self.expr(&args[0], None)?;
        Ok(match (name, first.ty.clone()) {
            ("len", Ty::Text | Ty::Array(..)) => Expr::prim(Imperative::Length, [first], Ty::Int, span),
            ("to_string", _) => self.printed(first)?,
            ("hash", ty) if self.is_bounded_by(&ty, "Equatable") => {
                Expr::prim(Imperative::Hash, [self.key(first)], Ty::Int, span)
            }
            ("handle_of", ty @ Ty::Data(..)) => {
                Expr::prim(Imperative::NewHandle, [first], Ty::Handle(Box::new(ty)), span)
            }
            ("handle_value", Ty::Handle(held)) => Expr::prim(Imperative::ReadHandle, [first], *held, span),
            ("push" | "truncate", Ty::Array(item, None)) => {
                self.ensure_writable(&first)?;
                let (operation, ty) =
                    if name == "push" { (Operation::Push, *item) } else { (Operation::Truncate, Ty::Int) };
                Expr::new(operation, [first, self.stored(&args[1], &ty)?], Ty::Int, span)
            }
            _ => return Err(self.bad_operand(name, &first)),
        })
    }

    pub(super) fn ints<const N: usize>(
        &mut self,
        name: &str,
        args: &[tree::Expr],
        span: Span,
    ) -> Lowered<[Expr; N]> {
        ensure_count(name, N, args.len(), span)?;
        let values: Vec<_> = args.iter().map(|arg| self.stored(arg, &Ty::Int)).collect::<Lowered<_>>()?;
        values.try_into().map_err(|_| unknown(name, span))
    }

    pub(super) fn text_of(&mut self, expr: &tree::Expr) -> Lowered<Expr> {
        let value = self.expr(expr, None)?;
        self.printed(value)
    }

    fn printed(&self, value: Expr) -> Lowered<Expr> {
        let span = value.span;
        match value.ty {
            Ty::Text => Ok(value),
            Ty::Int | Ty::Decimal(..) => Ok(Expr::prim(Prim::ToText, [value], Ty::Text, span)),
            Ty::Bool => Ok(Expr::new(
                Operation::Choice,
                [value, text("true", span), text("false", span)],
                Ty::Text,
                span,
            )),
            _ => Err(self.bad_operand("to_string", &value)),
        }
    }

    pub(super) fn interpolation(&mut self, pieces: &[tree::Expr], span: Span) -> Lowered<Expr> {
        let first = self.text_of(&pieces[0])?;
        pieces[1..].iter().try_fold(first, |joined, piece| {
            Ok(Expr::prim(Prim::Concat, [joined, self.text_of(piece)?], Ty::Text, span))
        })
    }
}

/// The operation, the parameters and the result of one that has a single signature.
fn plain_builtin(name: &str) -> Option<(Operation, Vec<Ty>, Ty)> {
    use Ty::{Bool, Int, Pointer, Text};
    let on_ints = |operation| (operation, vec![Int, Int], Int);
    let on_bytes = |op: Imperative, params, returns| (Operation::Prim(op.into()), params, returns);
    let external = |params, returns| {
        (Operation::External { name: name.to_owned(), ranges: Vec::new() }, params, returns)
    };
    Some(match name {
        "divide_floor" => on_ints(Operation::FloorQuotient),
        "divide_toward_zero" => on_ints(Operation::Prim(Prim::Arithmetic(Arithmetic::Divide))),
        "remainder" => on_ints(Operation::Remainder),
        "bit_and" => on_ints(Operation::Prim(Prim::Bitwise(Bitwise::And))),
        "bit_or" => on_ints(Operation::Prim(Prim::Bitwise(Bitwise::Or))),
        "bit_xor" => on_ints(Operation::Prim(Prim::Bitwise(Bitwise::Xor))),
        "bit_not" => (Operation::Prim(Prim::BitNot), vec![Int], Int),
        "shift_left" => on_ints(Operation::Prim(Prim::Shift(Shift::Left))),
        "shift_right_sign" => on_ints(Operation::Prim(Prim::Shift(Shift::Right))),
        "shift_right_zeros" => on_ints(Operation::ShiftInZeros),
        "byte_at" => on_bytes(Imperative::Byte, vec![Text, Int], Int),
        "substring" => on_bytes(Imperative::Substring, vec![Text, Int, Int], Text),
        "byte_as_string" => on_bytes(Imperative::FromByte, vec![Int], Text),
        "read_file" => external(vec![Text], Text),
        "write_file" => external(vec![Text, Text], Int),
        "write_bytes" => external(vec![Text, Ty::array_of(Int)], Int),
        "argument" => external(vec![Int], Text),
        "argument_count" => external(Vec::new(), Int),
        "c_is_null" => external(vec![Pointer], Bool),
        "c_string_at" => external(vec![Pointer], Text),
        "c_bytes_at" => external(vec![Pointer, Int], Ty::array_of(Int)),
        "c_bytes_to" => external(vec![Pointer, Ty::array_of(Int)], Int),
        _ => return None,
    })
}
