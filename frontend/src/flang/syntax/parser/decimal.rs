//! `десятичное N` and `округлить Е до N …`.

use flang_lang::diagnostic::problem::{SyntaxProblem, Wanted};
use flang_lang::ir::{Decimal, Rounding};

use super::{Parsed, Parser, fail};
use crate::flang::syntax::keyword::Keyword;
use crate::flang::syntax::lexer::TokenKind;
use crate::flang::syntax::tree::ExprKind;

impl Parser<'_> {
    /// How many places a decimal has after the point.
    pub(super) fn scale(&mut self) -> Parsed<u8> {
        let token = self.token();
        if token.kind != TokenKind::Number {
            return self.unexpected(Wanted::Scale);
        }
        self.bump();
        let scale = token.value.parse().ok().filter(|scale| *scale <= Decimal::MAX_SCALE);
        let limit = Decimal::MAX_SCALE.into();
        scale.map_or_else(|| fail(SyntaxProblem::BadScale { limit }, token.span), Ok)
    }

    /// Whether `до N` or `to N` starts `ahead`.
    pub(super) fn at_target_scale(&self, ahead: usize) -> bool {
        let token = self.peek(ahead);
        (token.contextual() == Some(Keyword::UpTo) || token.keyword() == Some(Keyword::To))
            && self.peek(ahead + 1).kind == TokenKind::Number
    }

    /// At `округлить`, which is a name unless an operand and a scale follow.
    pub(super) fn at_rounding(&self) -> bool {
        self.starts_operand(1) && (2..self.tokens.len() - self.at).any(|ahead| self.at_target_scale(ahead))
    }

    /// What follows `округлить`.
    pub(super) fn rounding(&mut self) -> Parsed<ExprKind> {
        let value = Box::new(self.sum()?);
        if !self.eat_contextual(Keyword::UpTo) && !self.eat(Keyword::To) {
            return self.missing(Keyword::UpTo);
        }
        let scale = self.scale()?;
        let rounding = if self.eat_contextual(Keyword::HalfEven) {
            Rounding::HalfEven
        } else if self.eat_contextual(Keyword::HalfUp) {
            Rounding::HalfUp
        } else {
            return self.unexpected(Wanted::Rounding);
        };
        Ok(ExprKind::Round { value, scale, rounding })
    }
}
