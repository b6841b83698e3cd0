//! Plans, monads, and `в монаде` blocks.

use flang_lang::diagnostic::problem::{SyntaxProblem, Wanted};
use flang_lang::diagnostic::{Bilingual, Localize, Span};

use super::{Parsed, Parser, fail};
use crate::flang::syntax::keyword::Keyword;
use crate::flang::syntax::tree::{Expr, ExprKind, Monad, Name, Plan};

fn required<T>(line: Option<T>, keyword: Keyword, name: &Name, header: Span) -> Parsed<T> {
    let word = Bilingual::from_fn(|lang| keyword.localize(lang));
    line.map_or_else(|| fail(SyntaxProblem::MissingLine { name: name.text.to_string(), word }, header), Ok)
}

impl Parser<'_> {
    pub(super) fn plan(&mut self) -> Parsed<Plan> {
        let opening = self.here();
        self.eat_contextual(Keyword::Plan);
        let name = self.name()?;
        let span = self.since(opening);
        let mut state = None;
        let mut start = None;
        let mut handler = None;
        self.block_of(Wanted::PlanLines, |parser| match parser.token().contextual() {
            Some(keyword @ Keyword::State) => parser.once(keyword, &mut state, Self::ty),
            Some(keyword @ Keyword::StartsWith) => parser.once(keyword, &mut start, Self::name),
            Some(keyword @ Keyword::Handles) => parser.once(keyword, &mut handler, Self::name),
            _ => parser.suggesting(&[Keyword::State, Keyword::Handles], parser.unexpected(Wanted::PlanLines)),
        })?;
        Ok(Plan {
            state: required(state, Keyword::State, &name, span)?,
            start: required(start, Keyword::StartsWith, &name, span)?,
            handler: required(handler, Keyword::Handles, &name, span)?,
            name,
            span,
        })
    }

    pub(super) fn monad(&mut self) -> Parsed<Monad> {
        let opening = self.here();
        self.eat_contextual(Keyword::Monad);
        let name = self.name()?;
        self.expect(Keyword::Of)?;
        let param = self.name()?;
        let span = self.since(opening);
        let mut unit = None;
        let mut flatten = None;
        self.block_of(Wanted::MonadLines, |parser| match parser.token().contextual() {
            Some(keyword @ Keyword::Return) => parser.once(keyword, &mut unit, Self::name),
            Some(keyword @ Keyword::Flatten) => parser.once(keyword, &mut flatten, Self::name),
            _ => {
                parser.suggesting(&[Keyword::Return, Keyword::Flatten], parser.unexpected(Wanted::MonadLines))
            }
        })?;
        Ok(Monad {
            unit: required(unit, Keyword::Return, &name, span)?,
            flatten: required(flatten, Keyword::Flatten, &name, span)?,
            laws: Vec::new(),
            name,
            param,
            span,
        })
    }

    /// What follows `в монаде`.
    pub(super) fn monad_block(&mut self) -> Parsed<ExprKind> {
        let monad = self.name()?;
        if !self.open_block() {
            return self.unexpected(Wanted::MonadBlock);
        }
        let mut binds = 0;
        let body = Box::new(self.monad_lines(&mut binds)?);
        self.close_block()?;
        Ok(ExprKind::InMonad { monad, binds, body })
    }

    fn monad_lines(&mut self, binds: &mut usize) -> Parsed<Expr> {
        let start = self.here();
        if self.eat_contextual(Keyword::Return) {
            return self.branch();
        }
        if !self.eat(Keyword::Let) {
            return self.unexpected(Wanted::MonadBlock);
        }
        *binds += 1;
        let (name, value) = self.bound_value()?;
        self.end_line()?;
        let body = Box::new(self.nested(|parser| parser.monad_lines(binds))?);
        self.node(ExprKind::Let { name, value, body }, start)
    }
}
