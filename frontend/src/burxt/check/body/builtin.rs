//! The built-in functions that the ir can say exactly, indexing, and interpolation.

use flang_lang::diagnostic::Span;
use flang_lang::ir::{
    Arithmetic, Bitwise, Comparison, Connective, ExprId, ExprKind as Ir, Literal, Prim, Shift, Slot, Type,
};

use super::{Body, Typed, unknown};
use crate::burxt::check::failure::Lowered;
use crate::burxt::check::ty::{INT, Ty};
use crate::burxt::syntax::tree::Expr;

impl<'a> Body<'_, 'a> {
    pub(super) fn builtin(&mut self, name: &str, args: &'a [Expr], span: Span) -> Lowered<Typed> {
        let op = match (name, args) {
            ("len", [sequence]) => return self.length(sequence, span),
            ("to_string", [value]) => return self.text_of(value),
            ("divide_floor", [a, b]) => return self.floor_quotient([a, b], span),
            ("remainder", [a, b]) => return self.remainder([a, b], span),
            ("shift_left" | "shift_right_sign" | "shift_right_zeros", [a, b]) => {
                return self.shift(name, [a, b], span);
            }
            ("divide_toward_zero", [_, _]) => Prim::Arithmetic(Arithmetic::Divide),
            ("bit_and", [_, _]) => Prim::Bitwise(Bitwise::And),
            ("bit_or", [_, _]) => Prim::Bitwise(Bitwise::Or),
            ("bit_xor", [_, _]) => Prim::Bitwise(Bitwise::Xor),
            ("bit_not", [_]) => Prim::BitNot,
            _ => return Err(unknown(name, span)),
        };
        let args = args.iter().map(|arg| self.stored(arg, &Ty::Int)).collect::<Lowered<Vec<_>>>()?;
        Ok(self.prim(op, args, Ty::Int, span))
    }

    fn length(&mut self, sequence: &'a Expr, span: Span) -> Lowered<Typed> {
        let Typed { id, ty } = self.expr(sequence, None)?;
        match ty {
            Ty::Text => Ok(self.prim(Prim::ByteLength, [id], Ty::Int, span)),
            Ty::Array(..) => Ok(self.array_length(id, span)),
            _ => Err(self.unsupported_on("len", &ty, span)),
        }
    }

    pub(super) fn array_length(&mut self, array: ExprId, span: Span) -> Typed {
        let length = self.number(Prim::Length, vec![array], span);
        self.prim(Prim::ToWord(INT), [length], Ty::Int, span)
    }

    /// The ir counts and indexes lists in numbers.
    fn number(&mut self, op: Prim, args: Vec<ExprId>, span: Span) -> ExprId {
        self.add(Ir::Prim { op, args }, Type::NUMBER, span)
    }

    pub(super) fn item(&mut self, array: &'a Expr, index: &'a Expr, span: Span) -> Lowered<Typed> {
        let array = self.expr(array, None)?;
        let Ty::Array(item, _) = array.ty else { return Err(self.unsupported_on("[…]", &array.ty, span)) };
        let index = self.stored(index, &Ty::Int)?;
        self.with_values(&[array.id, index], span, |body, slots| {
            let (array, index) = (slots[0], slots[1]);
            let left = body.against_zero(index, Prim::Compare(Comparison::AtLeast), span);
            let [at, whole] = [index, array].map(|slot| body.read(slot, span));
            let length = body.array_length(whole, span).id;
            let right = body.prim(Prim::Compare(Comparison::Less), [at, length], Ty::Bool, span).id;
            let is_inside =
                body.node(Ir::Logic { connective: Connective::And, left, right }, Ty::Bool, span).id;
            // The ir counts from 1.
            let sum = [body.read(index, span), body.int(1, span).id];
            let position = body.prim(Prim::Arithmetic(Arithmetic::Add), sum, Ty::Int, span).id;
            let args = [body.number(Prim::ToNumber, vec![position], span), body.read(array, span)];
            let item = body.prim(Prim::Item, args, *item, span);
            Ok(body.provided(is_inside, "0 <= index < len(array)", item, span))
        })
    }

    fn against_zero(&mut self, slot: Slot, op: Prim, span: Span) -> ExprId {
        let sides = [self.read(slot, span), self.int(0, span).id];
        self.prim(op, sides, Ty::Bool, span).id
    }

    fn ints(&mut self, [a, b]: [&'a Expr; 2]) -> Lowered<[ExprId; 2]> {
        Ok([self.stored(a, &Ty::Int)?, self.stored(b, &Ty::Int)?])
    }

    fn literal_int(&self, expr: ExprId) -> Option<i128> {
        if let Ir::Literal(Literal::Word(_, value)) = self.program[expr].kind { Some(value) } else { None }
    }

    fn on_slots(&mut self, op: Arithmetic, slots: &[Slot], span: Span) -> Typed {
        let args: Vec<_> = slots.iter().map(|slot| self.read(*slot, span)).collect();
        self.prim(Prim::Arithmetic(op), args, Ty::Int, span)
    }

    /// One less than the truncated quotient, where that left a remainder against the divisor's sign.
    fn floor_quotient(&mut self, operands: [&'a Expr; 2], span: Span) -> Lowered<Typed> {
        let operands = self.ints(operands)?;
        self.with_values(&operands, span, |body, slots| {
            let parts =
                [Arithmetic::Divide, Arithmetic::Remainder].map(|op| body.on_slots(op, slots, span).id);
            body.with_values(&parts, span, |body, parts| {
                let [below, above] = [Comparison::Less, Comparison::Greater].map(Prim::Compare);
                let mut condition = body.against_zero(parts[1], below, span);
                if body.literal_int(operands[1]).is_none_or(|divisor| divisor < 0) {
                    let by_sign = Ir::If {
                        condition: body.against_zero(slots[1], above, span),
                        then: condition,
                        otherwise: body.against_zero(parts[1], above, span),
                    };
                    condition = body.node(by_sign, Ty::Bool, span).id;
                }
                let difference = [body.read(parts[0], span), body.int(1, span).id];
                let then = body.prim(Prim::Arithmetic(Arithmetic::Subtract), difference, Ty::Int, span).id;
                let otherwise = body.read(parts[0], span);
                Ok(body.node(Ir::If { condition, then, otherwise }, Ty::Int, span))
            })
        })
    }

    /// Burxt stops on the least `Int` and -1, where only the ir's quotient does.
    fn remainder(&mut self, operands: [&'a Expr; 2], span: Span) -> Lowered<Typed> {
        let operands = self.ints(operands)?;
        if self.literal_int(operands[1]).is_some_and(|divisor| divisor != -1) {
            return Ok(self.prim(Prim::Arithmetic(Arithmetic::Remainder), operands, Ty::Int, span));
        }
        self.with_values(&operands, span, |body, slots| {
            let quotient = body.on_slots(Arithmetic::Divide, slots, span).id;
            body.with_values(&[quotient], span, |body, _| {
                Ok(body.on_slots(Arithmetic::Remainder, slots, span))
            })
        })
    }

    /// Only by a constant from 0 to 63, since we do not know what Burxt makes of other counts.
    fn shift(&mut self, name: &str, operands: [&'a Expr; 2], span: Span) -> Lowered<Typed> {
        let operands = self.ints(operands)?;
        let count = self.literal_int(operands[1]).filter(|count| (0..64).contains(count));
        let count = count.ok_or_else(|| unknown(&format!("{name}(…, n)"), span))?;
        let direction = if name == "shift_left" { Shift::Left } else { Shift::Right };
        let shifted = self.prim(Prim::Shift(direction), operands, Ty::Int, span);
        if name != "shift_right_zeros" {
            return Ok(shifted);
        }
        let mask = self.int((u64::MAX >> count) as i64, span).id;
        Ok(self.prim(Prim::Bitwise(Bitwise::And), [shifted.id, mask], Ty::Int, span))
    }

    fn text_of(&mut self, expr: &'a Expr) -> Lowered<Typed> {
        let value = self.expr(expr, None)?;
        let span = expr.span;
        match value.ty {
            Ty::Text => Ok(value),
            Ty::Int | Ty::Decimal(..) => Ok(self.prim(Prim::ToText, [value.id], Ty::Text, span)),
            Ty::Bool => {
                let [then, otherwise] = ["true", "false"].map(|word| self.text(word, span).id);
                Ok(self.node(Ir::If { condition: value.id, then, otherwise }, Ty::Text, span))
            }
            _ => Err(self.unsupported_on("to_string", &value.ty, span)),
        }
    }

    pub(super) fn interpolation(&mut self, pieces: &'a [Expr], span: Span) -> Lowered<Typed> {
        let first = self.text_of(&pieces[0])?;
        pieces[1..].iter().try_fold(first, |joined, piece| {
            let piece = self.text_of(piece)?;
            Ok(self.prim(Prim::Concat, [joined.id, piece.id], Ty::Text, span))
        })
    }
}
