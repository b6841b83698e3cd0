//! Expressions.

use flang_lang::diagnostic::Diagnostic;
use flang_lang::diagnostic::problem::{BurxtProblem, Expectation};

use super::{Parsed, Parser};
use crate::burxt::syntax::lexer::Kind;
use crate::burxt::syntax::tree::{Expr, ExprKind, Name, Operator};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.whole(true)
    }

    /// An expression that a block may follow.
    pub(super) fn condition(&mut self) -> Parsed<Expr> {
        self.whole(false)
    }

    fn whole(&mut self, allows_class_literal: bool) -> Parsed<Expr> {
        let outer = std::mem::replace(&mut self.allows_class_literal, allows_class_literal);
        let parsed = self.nested(|parser| parser.binary(0));
        self.allows_class_literal = outer;
        parsed
    }

    pub(super) fn operator(&mut self, level: usize) -> Option<Operator> {
        Operator::LEVELS[level].iter().find(|(sign, _)| self.eat(sign)).map(|(_, operator)| *operator)
    }

    fn binary(&mut self, level: usize) -> Parsed<Expr> {
        if level == Operator::LEVELS.len() {
            return self.prefixed();
        }
        let start = self.peek().span;
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = self.operator(level) {
            self.deepen()?;
            let right = self.nested(|parser| parser.binary(level + 1))?;
            let kind = ExprKind::Binary(operator, Box::new(left), Box::new(right));
            left = Expr { kind, span: self.since(start) };
            if level == Operator::COMPARISON_LEVEL {
                break;
            }
        }
        Ok(left)
    }

    fn prefixed(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        let kind = if self.eat("!") {
            ExprKind::Not(Box::new(self.nested(Self::prefixed)?))
        } else if !self.eat("-") {
            return self.postfixed();
        } else if matches!(self.peek().kind, Kind::Int(0..) | Kind::Decimal(..)) {
            self.number(-1)?
        } else {
            ExprKind::Negate(Box::new(self.nested(Self::prefixed)?))
        };
        Ok(Expr { kind, span: self.since(start) })
    }

    fn postfixed(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        let mut expr = Expr { kind: self.primary()?, span: self.since(start) };
        loop {
            let kind = if self.eat("?") {
                ExprKind::Try(Box::new(expr))
            } else if self.eat("[") {
                let index = self.expression()?;
                self.expect("]").map(|()| ExprKind::Index(Box::new(expr), Box::new(index)))?
            } else if !self.eat(".") {
                return Ok(expr);
            } else if let Kind::Int(position) = self.peek().kind {
                self.at += 1;
                ExprKind::Field(Box::new(expr), position.to_string())
            } else {
                let name = self.word()?.text;
                match self.eat("(") {
                    true => ExprKind::Method(Box::new(expr), name, self.list(")", Self::expression)?),
                    false => ExprKind::Field(Box::new(expr), name),
                }
            };
            self.deepen()?;
            expr = Expr { kind, span: self.since(start) };
        }
    }

    fn primary(&mut self) -> Parsed<ExprKind> {
        match self.peek().kind {
            Kind::Int(_) | Kind::Decimal(..) => return self.number(1),
            Kind::Text { first: true, .. } => return self.string(),
            _ => {}
        }
        if self.is_at_any(&["true", "false"]) {
            Ok(ExprKind::Bool(self.word()?.text == "true"))
        } else if self.eat("[") {
            Ok(ExprKind::Array(self.list("]", Self::expression)?))
        } else if self.eat("(") {
            let mut parts = self.list(")", Self::expression)?;
            Ok(if parts.len() == 1 { parts.remove(0).kind } else { ExprKind::Tuple(parts) })
        } else if self.is_at_name() || self.peek().is("self") {
            let name = self.word()?.text;
            if self.eat("(") {
                Ok(ExprKind::Call(name, self.list(")", Self::expression)?))
            } else if self.allows_class_literal && self.eat("{") {
                Ok(ExprKind::Class(name, self.list("}", Self::field_value)?))
            } else {
                Ok(self.variable(name))
            }
        } else {
            Err(self.unexpected(Expectation::Expression))
        }
    }

    fn variable(&self, name: String) -> ExprKind {
        ExprKind::Name(self.subject.clone().filter(|_| name == "it").unwrap_or(name))
    }

    fn field_value(&mut self) -> Parsed<(Name, Expr)> {
        let name = self.name()?;
        let value = match self.eat(":") {
            true => self.expression()?,
            false => Expr { kind: self.variable(name.text.clone()), span: name.span },
        };
        Ok((name, value))
    }

    fn number(&mut self, sign: i128) -> Parsed<ExprKind> {
        let token = self.peek().clone();
        self.at += 1;
        let refusal =
            || Diagnostic::error(BurxtProblem::BadNumber { written: token.written.into() }, token.span);
        let fitted = |value: i128| i64::try_from(sign * value).map_err(|_| refusal());
        match token.kind {
            Kind::Decimal(count, scale) => Ok(ExprKind::Decimal { count: fitted(count)?, scale }),
            Kind::Int(value) => Ok(ExprKind::Int(fitted(value)?)),
            _ => Err(self.unexpected(Expectation::Expression)),
        }
    }

    fn string(&mut self) -> Parsed<ExprKind> {
        let mut pieces = Vec::new();
        loop {
            let token = self.peek().clone();
            let Kind::Text { text, first, last } = token.kind else {
                return Err(self.unexpected(Expectation::Sign { sign: "}" }));
            };
            self.at += 1;
            if first && last {
                return Ok(ExprKind::Text(text));
            }
            pieces
                .extend((!text.is_empty()).then_some(Expr { kind: ExprKind::Text(text), span: token.span }));
            if last {
                return Ok(ExprKind::Interpolation(pieces));
            }
            self.deepen()?;
            pieces.push(self.expression()?);
        }
    }
}
