//! Bodies. One that leaves the pure subset is skipped by counting its braces.

use flang_lang::diagnostic::problem::{Expectation, Unsupported};

use super::{Parsed, Parser};
use crate::burxt::syntax::lexer::{Kind, Token};
use crate::burxt::syntax::normal;
use crate::burxt::syntax::tree::{Arm, Block, Digest, Param, Pattern, Statement, StatementKind};

const IMPERATIVE_WORDS: [&str; 12] = [
    "while",
    "for",
    "mutable",
    "region",
    "print",
    "print_error",
    "print_exact",
    "break",
    "continue",
    "+=",
    "-=",
    "*=",
];

impl Parser<'_> {
    pub(super) fn body(&mut self, params: &[Param]) -> Parsed<(Result<Block, Unsupported>, Digest)> {
        if !self.peek().is("{") {
            return Err(self.unexpected(Expectation::Sign { sign: "{" }));
        }
        let start = self.at;
        self.skip_balanced()?;
        let tokens = &self.tokens[start..self.at];
        let digest = Digest { normal: normal::of_tokens(tokens, params), names: normal::names_in(tokens) };
        if let Some(reason) = outside_subset(tokens) {
            return Ok((Err(reason), digest));
        }
        self.at = start;
        Ok((Ok(self.block()?), digest))
    }

    fn block(&mut self) -> Parsed<Block> {
        self.expect("{")?;
        let mut statements = Vec::new();
        while !self.eat("}") {
            statements.push(self.nested(Self::statement)?);
        }
        Ok(statements)
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let start = self.peek().span;
        let kind = if self.eat("let") {
            let name = self.name()?;
            let ty = self.peek().is(":").then(|| self.annotation()).transpose()?;
            self.expect("=")?;
            let value = self.expression()?;
            self.expect(";").map(|()| StatementKind::Let { name, ty, value })?
        } else if self.eat("return") {
            self.eat("tail");
            let value = self.expression()?;
            self.expect(";").map(|()| StatementKind::Return(value))?
        } else if self.eat("if") {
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
        } else {
            return Err(self.unexpected(Expectation::Statement));
        };
        Ok(Statement { kind, span: self.since(start) })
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

fn outside_subset(tokens: &[Token]) -> Option<Unsupported> {
    match IMPERATIVE_WORDS.into_iter().find(|word| tokens.iter().any(|token| token.is(word))) {
        Some(word) => Some(Unsupported::Construct { written: word.to_owned() }),
        None => has_bare_statement(tokens).then_some(Unsupported::Action),
    }
}

/// Whether some `;` ends a call or an assignment: a statement that no `let` or `return` began.
fn has_bare_statement(tokens: &[Token]) -> bool {
    let mut is_in_subset = false;
    let mut open_squares = 0;
    for token in tokens.iter().filter(|token| matches!(token.kind, Kind::Word | Kind::Sign)) {
        match token.written {
            "let" | "return" => is_in_subset = true,
            "[" => open_squares += 1,
            "]" => open_squares -= 1,
            ";" if open_squares == 0 && !std::mem::take(&mut is_in_subset) => return true,
            _ => {}
        }
    }
    false
}
