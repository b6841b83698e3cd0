//! Operators, weakest first.

use flang_lang::diagnostic::problem::SyntaxProblem;
use flang_lang::ir::{Arithmetic, Connective};

use super::{Parsed, Parser, fail};
use crate::flang::syntax::keyword::Keyword;
use crate::flang::syntax::lexer::TokenKind;
use crate::flang::syntax::tree::{Builtin, Expr, ExprKind, Literal, MAX_DEPTH, Modifier, Name, Operator};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Implication,
    Disjunction,
    Conjunction,
    Comparison,
    Sum,
    Product,
}

fn level(operator: Operator) -> Level {
    match operator {
        Operator::Logic(Connective::Implies) => Level::Implication,
        Operator::Logic(Connective::Or) => Level::Disjunction,
        Operator::Logic(Connective::And) => Level::Conjunction,
        Operator::Equal
        | Operator::NotEqual
        | Operator::Compare(_)
        | Operator::Contains
        | Operator::StartsWith => Level::Comparison,
        Operator::Arithmetic(Arithmetic::Add | Arithmetic::Subtract)
        | Operator::Bitwise(_)
        | Operator::Shift(_) => Level::Sum,
        Operator::Arithmetic(_) | Operator::Percent => Level::Product,
    }
}

impl Parser<'_> {
    pub(super) fn expr(&mut self) -> Parsed<Expr> {
        let premise =
            self.chain(Level::Disjunction, |parser| parser.chain(Level::Conjunction, Self::negation))?;
        let Some(operator) = self.eat_operator(Level::Implication) else { return Ok(premise) };
        self.nested(Self::expr).and_then(|rest| self.binary(operator, None, premise, rest))
    }

    fn negation(&mut self) -> Parsed<Expr> {
        let start = self.here();
        let is_nan = self.in_value && self.token().contextual() == Some(Keyword::NotANumber);
        if is_nan || !self.eat(Keyword::Not) {
            return self.comparison();
        }
        let args = vec![self.nested(Self::negation)?];
        self.node(ExprKind::Builtin { form: Builtin::Not, args }, start)
    }

    fn comparison(&mut self) -> Parsed<Expr> {
        let left = self.sum()?;
        let start = left.span;
        let compared = if let Some(operator) = self.eat_operator(Level::Comparison) {
            let right = self.sum()?;
            self.binary(operator, None, left, right)?
        } else if self.at_variant_test(0) {
            self.advance(2);
            let variant = self.name()?;
            self.node(ExprKind::Is { value: Box::new(left), variant }, start)?
        } else if !self.after_block() && self.eat_contextual(Keyword::NonDecreasing) {
            self.node(ExprKind::Builtin { form: Builtin::NonDecreasing, args: vec![left] }, start)?
        } else {
            return Ok(left);
        };
        let next = self.here();
        match self.eat_operator(Level::Comparison) {
            Some(_) => fail(SyntaxProblem::ChainedComparison, self.since(next)),
            None => Ok(compared),
        }
    }

    pub(super) fn at_variant_test(&self, ahead: usize) -> bool {
        matches!(self.peek(ahead).keyword(), Some(Keyword::ItIs | Keyword::Is))
            && self.peek(ahead + 1).keyword() == Some(Keyword::Variant)
    }

    pub(super) fn sum(&mut self) -> Parsed<Expr> {
        self.chain(Level::Sum, |parser| parser.chain(Level::Product, Self::operand))
    }

    /// Operators of one level, grouped to the left, and the modifier that covers them all.
    fn chain(&mut self, level: Level, operand: fn(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        let first = operand(self)?;
        let mut rest = Vec::new();
        while let Some(operator) = self.eat_operator(level) {
            if operator == Operator::Percent {
                self.eat(Keyword::Of);
            }
            rest.push((operator, operand(self)?));
        }
        let modifier = match level {
            _ if rest.is_empty() => return Ok(first),
            Level::Sum | Level::Product if self.eat_contextual(Keyword::Wrapping) => Some(Modifier::Wrapping),
            Level::Product if self.eat_contextual(Keyword::DoubleWidth) => Some(Modifier::DoubleWidth),
            _ => None,
        };
        rest.into_iter().try_fold(first, |left, (op, right)| self.binary(op, modifier, left, right))
    }

    fn eat_operator(&mut self, wanted: Level) -> Option<Operator> {
        let readings = self.token().readings;
        let phrase = readings.reserved.or(readings.contextual)?;
        let operator =
            Operator::from_keyword(phrase.keyword).filter(|&operator| level(operator) == wanted)?;
        if self.after_block() {
            return None;
        }
        self.advance(phrase.words.into());
        Some(operator)
    }

    fn binary(&self, op: Operator, modifier: Option<Modifier>, left: Expr, right: Expr) -> Parsed<Expr> {
        let span = left.span.to(right.span);
        let last = right.span;
        let span = if modifier.is_some() { self.since(span) } else { span };
        let kind = ExprKind::Binary { operator: op, modifier, left: Box::new(left), right: Box::new(right) };
        Expr::new(kind, span).map_or_else(|| fail(SyntaxProblem::TooDeep { limit: MAX_DEPTH }, last), Ok)
    }

    /// A primary with its field reads and arguments. A call takes every `и` that follows.
    pub(super) fn operand(&mut self) -> Parsed<Expr> {
        self.nested(|parser| {
            let mut operand = parser.primary()?;
            while !parser.after_block() {
                let start = operand.span;
                let kind = if parser.eat_kind(TokenKind::Punctuation('.')) {
                    ExprKind::Field { record: Box::new(operand), field: parser.name()? }
                } else if parser.eat(Keyword::Of) {
                    if let ExprKind::Literal(Literal::Text(text)) = operand.kind {
                        operand.kind = ExprKind::Name(Name { text, quoted: true, span: start });
                    }
                    let args = parser.separated(Self::operand, |parser| parser.eat(Keyword::And))?;
                    ExprKind::Call { callee: Box::new(operand), args }
                } else {
                    break;
                };
                operand = parser.node(kind, start)?;
            }
            Ok(operand)
        })
    }
}
