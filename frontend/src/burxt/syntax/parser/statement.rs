//! Bodies and statements.

use flang_lang::diagnostic::problem::Expectation;
use flang_lang::ir::{Arithmetic, Stream};

use super::{Parsed, Parser};
use crate::burxt::syntax::normal;
use crate::burxt::syntax::tree::{Arm, Block, Digest, ExprKind, Param, Pattern, Statement, StatementKind};

const ASSIGNMENTS: [(&str, Option<Arithmetic>); 4] = [
    ("=", None),
    ("+=", Some(Arithmetic::Add)),
    ("-=", Some(Arithmetic::Subtract)),
    ("*=", Some(Arithmetic::Multiply)),
];
/// Each with its stream, and whether it ends the line.
const PRINTS: [(&str, Stream, bool); 3] = [
    ("print", Stream::Output, true),
    ("print_exact", Stream::Output, false),
    ("print_error", Stream::Error, true),
];

impl Parser<'_> {
    pub(super) fn body(&mut self, params: &[Param]) -> Parsed<(Option<Block>, Digest)> {
        if !self.peek().is("{") {
            return Err(self.unexpected(Expectation::Sign { sign: "{" }));
        }
        let start = self.at;
        self.skip_balanced()?;
        let tokens = &self.tokens[start..self.at];
        let digest = Digest { normal: normal::of_tokens(tokens, params), names: normal::names_in(tokens) };
        self.at = start;
        Ok((Some(self.block()?), digest))
    }

    fn block(&mut self) -> Parsed<Block> {
        self.expect("{")?;
        let mut statements = Vec::new();
        while !self.eat("}") {
            statements.push(self.nested(Self::statement)?);
        }
        Ok(statements)
    }

    pub(super) fn statement(&mut self) -> Parsed<Statement> {
        let start = self.peek().span;
        let kind = if self.eat("if") {
            let condition = self.condition()?;
            let then = self.block()?;
            let otherwise = match self.eat("else") {
                true if self.peek().is("if") => vec![self.nested(Self::statement)?],
                true => self.block()?,
                false => Vec::new(),
            };
            StatementKind::If { condition, then, otherwise }
        } else if self.eat("match") {
            let scrutinee = self.condition()?;
            let mut arms = Vec::new();
            self.expect("{")?;
            while !self.eat("}") {
                arms.push(self.arm()?);
                self.eat(",");
            }
            StatementKind::Match { scrutinee, arms }
        } else if self.eat("while") {
            StatementKind::While { condition: self.condition()?, body: self.block()? }
        } else if self.eat("for") {
            let name = self.name()?;
            self.expect("in")?;
            let over = self.condition()?;
            let end = self.eat("..").then(|| self.condition()).transpose()?;
            StatementKind::For { name, over, end, body: self.block()? }
        } else if self.eat("region") {
            self.name()?;
            StatementKind::Region(self.block()?)
        } else {
            let kind = self.simple_statement()?;
            self.expect(";").map(|()| kind)?
        };
        Ok(Statement { kind, span: self.since(start) })
    }

    /// One that a `;` ends.
    fn simple_statement(&mut self) -> Parsed<StatementKind> {
        Ok(if self.eat("let") {
            let is_mutable = self.eat("mutable");
            let name = self.name()?;
            let ty = self.peek().is(":").then(|| self.annotation()).transpose()?;
            self.expect("=")?;
            StatementKind::Let { name, is_mutable, ty, value: self.expression()? }
        } else if self.eat("return") {
            StatementKind::Return { is_tail: self.eat("tail"), value: self.expression()? }
        } else if self.eat("break") {
            StatementKind::Break
        } else if self.eat("continue") {
            StatementKind::Continue
        } else if let Some((_, stream, ends_line)) = PRINTS.into_iter().find(|(word, ..)| self.eat(word)) {
            self.expect("(")?;
            let value = self.expression()?;
            self.expect(")").map(|()| StatementKind::Print { stream, ends_line, value })?
        } else if self.is_at_name() || self.peek().is("self") {
            let target = self.condition()?;
            match ASSIGNMENTS.into_iter().find(|(sign, _)| self.eat(sign)) {
                Some((_, operator)) => StatementKind::Assign { target, operator, value: self.expression()? },
                None if matches!(target.kind, ExprKind::Call(..) | ExprKind::Method(..)) => {
                    StatementKind::Call(target)
                }
                None => return Err(self.unexpected(Expectation::Sign { sign: "=" })),
            }
        } else {
            return Err(self.unexpected(Expectation::Statement));
        })
    }

    fn arm(&mut self) -> Parsed<Arm> {
        let start = self.peek().span;
        let pattern = if self.eat("_") {
            Pattern::Any
        } else if self.is_at_name() {
            let name = self.name()?.text;
            Pattern::Variant(name, if self.eat("(") { self.list(")", Self::name)? } else { Vec::new() })
        } else {
            Pattern::Literal(self.condition()?)
        };
        let span = self.since(start);
        self.expect("=>")?;
        Ok(Arm { pattern, span, body: self.block()? })
    }
}
