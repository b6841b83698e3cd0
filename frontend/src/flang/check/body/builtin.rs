//! The built-in forms.

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::{Class, TypeProblem};
use flang_lang::ir::{ExprId, Prim, WordType};

use super::constraint::Constraint;
use super::conversion::written_number;
use super::{Body, Cause, Expected};
use crate::flang::check::range::Range;
use crate::flang::check::ty::Ty;
use crate::flang::syntax::tree::{Builtin, Expr};

impl<'a> Body<'_, 'a> {
    pub(super) fn builtin(
        &mut self,
        form: Builtin,
        args: &'a [Expr],
        expected: Option<&Expected<'a>>,
        span: Span,
    ) -> ExprId {
        let texts = || Ty::list_of(Ty::Text);
        let (op, params, result): (Prim, &[Ty], Ty) = match form {
            Builtin::Not => (Prim::Not, &[Ty::Bool], Ty::Bool),
            Builtin::Character => (Prim::Character, &[Ty::NUMBER, Ty::Text], Ty::Text),
            Builtin::Substring => (Prim::Substring, &[Ty::Text, Ty::NUMBER, Ty::NUMBER], Ty::Text),
            Builtin::Split => (Prim::Split, &[Ty::Text, Ty::Text], texts()),
            Builtin::Characters => (Prim::Characters, &[Ty::Text], texts()),
            Builtin::NonDecreasing => (Prim::NonDecreasing, &[Ty::list_of(Ty::NUMBER)], Ty::Bool),
            Builtin::CharacterCode => (Prim::CharacterCode, &[Ty::Text], Ty::Number(Range::CHARACTER_CODE)),
            Builtin::CharacterByCode => (Prim::CharacterByCode, &[Ty::NUMBER], Ty::Text),
            Builtin::Sha256 => (Prim::Sha256, &[Ty::Text], Ty::Text),
            Builtin::TryToNumber => {
                let outcome = self.checker.number_outcome();
                let variants = &self.checker.program[outcome].constructors;
                let op = Prim::TryToNumber { parsed: variants[0], failed: variants[1] };
                (op, &[Ty::Text], self.checker.generic_type(outcome))
            }

            Builtin::Length => {
                return self.of_class(form, Prim::Length, &args[0], Ty::Number(Range::LENGTH), span);
            }
            Builtin::IsEmpty => return self.of_class(form, Prim::IsEmpty, &args[0], Ty::Bool, span),
            Builtin::ToNumber => return self.of_class(form, Prim::ToNumber, &args[0], Ty::NUMBER, span),
            Builtin::ToText => return self.of_class(form, Prim::ToText, &args[0], Ty::Text, span),
            Builtin::ToWord(word) => return self.word(word, &args[0], span),
            Builtin::ToBigInteger => return self.big_integer(form, Ty::BigInteger, &args[0], span),
            Builtin::ToSignedExact => return self.big_integer(form, Ty::SignedExact, &args[0], span),
            Builtin::ToBigDecimal => return self.big_decimal(&args[0], span),
            Builtin::BitNot => return self.bit_not(&args[0], span),
            Builtin::Floor => return self.floor(&args[0], expected, span),
            Builtin::Head | Builtin::Tail => return self.head_or_tail(form, &args[0], span),
            Builtin::Item => return self.item(args, span),
            Builtin::Append | Builtin::Prepend => return self.grow(form, args, expected, span),
            Builtin::Concat | Builtin::Join => return self.concat_or_join(form, args, span),
        };
        let checked =
            params.iter().enumerate().map(|(at, ty)| self.operand(form, args, at, ty.clone())).collect();
        self.prim(op, checked, result, span)
    }

    fn operand(&mut self, form: Builtin, args: &'a [Expr], at: usize, ty: Ty) -> ExprId {
        self.check(&args[at], &Expected::new(ty, Cause::Operand(form, at + 1)))
    }

    /// A form whose one operand may have any of several types.
    fn of_class(&mut self, form: Builtin, op: Prim, operand: &'a Expr, result: Ty, span: Span) -> ExprId {
        let class = match form {
            Builtin::ToNumber => Class::TextOrWord,
            Builtin::ToText => Class::Scalar,
            Builtin::ToWord(_) => Class::Convertible,
            _ => Class::Sequence,
        };
        let operand = self.infer(operand);
        self.constrain(Constraint::Operand(form, class), operand);
        self.prim(op, vec![operand], result, span)
    }

    /// A literal is converted now, digit for digit.
    fn word(&mut self, word: WordType, operand: &'a Expr, span: Span) -> ExprId {
        let ty = Ty::Word(word);
        let Some(digits) = written_number(operand) else {
            return self.of_class(Builtin::ToWord(word), Prim::ToWord(word), operand, ty, span);
        };
        self.converted_literal(digits, ty, operand.span, span)
    }

    fn bit_not(&mut self, operand: &'a Expr, span: Span) -> ExprId {
        let word = self.infer(operand);
        let is_word = self.constrain(Constraint::Operand(Builtin::BitNot, Class::Word), word);
        self.prim(Prim::BitNot, vec![word], if is_word { self.ty(word) } else { Ty::Error }, span)
    }

    fn floor(&mut self, operand: &'a Expr, expected: Option<&Expected>, span: Span) -> ExprId {
        let value = self.infer(operand);
        let value = self.as_exact(value, &Ty::Fraction);
        if matches!(self.head(value), Ty::Var(_) | Ty::Numeral(..)) {
            let wants_exact = expected.is_some_and(|expected| expected.ty == Ty::ExactNatural);
            self.unifier.unify(&self.ty(value), &if wants_exact { Ty::Fraction } else { Ty::NUMBER });
        }
        let ty = match self.head(value) {
            _ if !self.constrain(Constraint::Operand(Builtin::Floor, Class::Fractional), value) => Ty::Error,
            Ty::Fraction => Ty::ExactNatural,
            _ => Ty::NUMBER,
        };
        self.prim(Prim::Floor, vec![value], ty, span)
    }

    fn head_or_tail(&mut self, form: Builtin, operand: &'a Expr, span: Span) -> ExprId {
        let sequence = self.infer(operand);
        let head = match self.head(sequence) {
            Ty::Text => Ty::Text,
            _ => self.item_type(sequence, Cause::Operand(form, 1)),
        };
        let (op, ty) =
            if form == Builtin::Head { (Prim::Head, head) } else { (Prim::Tail, self.ty(sequence)) };
        self.prim(op, vec![sequence], ty, span)
    }

    fn item(&mut self, args: &'a [Expr], span: Span) -> ExprId {
        let index = self.operand(Builtin::Item, args, 0, Ty::NUMBER);
        let list = self.infer(&args[1]);
        let item = self.item_type(list, Cause::Operand(Builtin::Item, 2));
        self.prim(Prim::Item, vec![index, list], item, span)
    }

    /// A declared range is asked of the new item and of the list apart: each is easier to prove.
    fn grow(&mut self, form: Builtin, args: &'a [Expr], wanted: Option<&Expected<'a>>, span: Span) -> ExprId {
        let (item_cause, list_cause) = (Cause::Operand(form, 1), Cause::Operand(form, 2));
        let wanted_item = wanted.and_then(|it| it.item(item_cause));
        let wanted_list = wanted_item.as_ref().map(|it| it.part(Ty::list_of(it.ty.clone()), list_cause));
        let item = self.expr(&args[0], wanted_item.as_ref());
        let list = self.expr(&args[1], wanted_list.as_ref());
        let others = self.item_type(list, list_cause);
        let item = self.as_exact(item, &others);
        let item = self.as_decimal(item, &others);
        let ty = self.join_with(&others, item, item_cause);
        let item = self.fit_to_join(item, &ty, item_cause);
        let op = if form == Builtin::Append { Prim::Append } else { Prim::Prepend };
        self.prim(op, vec![item, list], Ty::list_of(ty), span)
    }

    /// The first operand's type decides which is meant, and the connective only if that is unknown.
    fn concat_or_join(&mut self, form: Builtin, args: &'a [Expr], span: Span) -> ExprId {
        let (first, second) = (self.infer(&args[0]), self.infer(&args[1]));
        let (op, ty) = match (self.head(first), self.head(second), form) {
            (Ty::List(_), Ty::List(_), _) => {
                self.report(TypeProblem::ConcatOfLists, span);
                return self.failed(span);
            }
            (Ty::Text, ..) => (Prim::Concat, Ty::Text),
            (Ty::List(_), ..) | (.., Builtin::Join) => (Prim::Join, Ty::list_of(Ty::Text)),
            _ => (Prim::Concat, Ty::Text),
        };
        let first = self.coerce(first, &Expected::new(ty, Cause::Operand(form, 1)));
        let second = self.coerce(second, &Expected::new(Ty::Text, Cause::Operand(form, 2)));
        self.prim(op, vec![first, second], Ty::Text, span)
    }
}
