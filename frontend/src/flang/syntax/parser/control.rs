//! The forms whose last part reaches as far as it can, their layout, and patterns.

use flang_lang::diagnostic::problem::Wanted;
use flang_lang::ir::EachKind;

use super::{Parsed, Parser};
use crate::flang::syntax::keyword::Keyword;
use crate::flang::syntax::lexer::TokenKind;
use crate::flang::syntax::tree::{Case, Expr, ExprKind, Name, Pattern, PatternKind};

impl Parser<'_> {
    /// An expression on this line, or in the block below it.
    pub(super) fn branch(&mut self) -> Parsed<Expr> {
        if !self.open_block() {
            return self.expr();
        }
        let expr = self.expr()?;
        self.close_block()?;
        Ok(expr)
    }

    /// What follows `пусть` on its line.
    pub(super) fn bound_value(&mut self) -> Parsed<(Name, Box<Expr>)> {
        let name = self.name()?;
        if !(self.eat(Keyword::Is) || self.eat_sign('=')) {
            self.expect(Keyword::Equals)?;
        }
        Ok((name, Box::new(self.branch()?)))
    }

    pub(super) fn binding(&mut self) -> Parsed<ExprKind> {
        let (name, value) = self.bound_value()?;
        Ok(ExprKind::Let { name, value, body: self.rest_of_body()? })
    }

    /// Two names in a row start no expression, so the word remains free for a variable.
    pub(super) fn at_assertion(&self) -> bool {
        self.token().contextual() == Some(Keyword::Assert)
            && self.peek(1).kind == TokenKind::Quoted
            && (self.starts_expr(2) || self.peek(3).kind == TokenKind::Indent)
    }

    pub(super) fn assertion(&mut self) -> Parsed<ExprKind> {
        self.eat_contextual(Keyword::Assert);
        let name = self.name()?;
        Ok(ExprKind::Assert { name, condition: Box::new(self.branch()?), body: self.rest_of_body()? })
    }

    fn rest_of_body(&mut self) -> Parsed<Box<Expr>> {
        // Inside parentheses a line break is a space, so nothing need separate the two.
        if !self.at_block() {
            self.eat_kind(TokenKind::Newline);
        }
        if matches!(self.token().kind, TokenKind::Dedent | TokenKind::End) {
            return self.unexpected(Wanted::LetBody);
        }
        self.branch().map(Box::new)
    }

    /// `то` and `иначе` may each follow on the same line, on the next, or indented on the next.
    pub(super) fn conditional(&mut self) -> Parsed<ExprKind> {
        let condition = Box::new(self.expr()?);
        let mut open_blocks = 0;
        self.continue_with(Keyword::Then, &mut open_blocks)?;
        let then = Box::new(self.branch()?);
        self.continue_with(Keyword::Else, &mut open_blocks)?;
        let otherwise = Box::new(self.branch()?);
        for _ in 0..open_blocks {
            self.close_block()?;
        }
        Ok(ExprKind::If { condition, then, otherwise })
    }

    fn continue_with(&mut self, keyword: Keyword, open_blocks: &mut usize) -> Parsed<()> {
        let line_break = usize::from(self.at_kind(TokenKind::Newline));
        let (shift, blocks) = match self.peek(line_break).kind {
            TokenKind::Indent => (1, *open_blocks + 1),
            TokenKind::Dedent if *open_blocks > 0 => (1, *open_blocks - 1),
            _ => (0, *open_blocks),
        };
        if self.peek(line_break + shift).keyword() != Some(keyword) {
            return self.missing(keyword);
        }
        self.advance(line_break + shift + 1);
        *open_blocks = blocks;
        Ok(())
    }

    pub(super) fn matching(&mut self) -> Parsed<ExprKind> {
        Ok(ExprKind::Match {
            scrutinee: Box::new(self.expr()?),
            cases: self.block_of(Wanted::Cases, Self::case)?,
        })
    }

    fn case(&mut self) -> Parsed<Case> {
        self.expect(Keyword::Case)?;
        let pattern = self.pattern()?;
        if !self.open_block() {
            self.expect(Keyword::Then)?;
            return Ok(Case { pattern, body: self.branch()? });
        }
        if self.eat(Keyword::Then) && !self.at_block() {
            self.eat_kind(TokenKind::Newline);
        }
        let body = self.branch()?;
        self.close_block()?;
        Ok(Case { pattern, body })
    }

    pub(super) fn pattern(&mut self) -> Parsed<Pattern> {
        let start = self.here();
        let kind = if let Some(literal) = self.literal() {
            PatternKind::Literal(literal)
        } else if self.eat(Keyword::Empty) || self.eat(Keyword::EmptyList) {
            PatternKind::Empty
        } else if self.eat(Keyword::Any) {
            let is_named = self.token().is_name() && !self.at(Keyword::Then);
            PatternKind::Any(if is_named { Some(self.name()?) } else { None })
        } else if self.eat(Keyword::Variant) {
            PatternKind::Variant { name: self.name()?, binds: self.binds()? }
        } else if self.at(Keyword::Head)
            && self.after_name(1).is_some_and(|next| next.keyword() == Some(Keyword::And))
        {
            self.bump();
            let head = self.name()?;
            self.expect(Keyword::And)?;
            self.expect(Keyword::Tail)?;
            PatternKind::Cons { head, tail: self.name()? }
        } else if self.token().is_name() && !self.at(Keyword::Then) {
            let name = self.name()?;
            if self.eat(Keyword::And) {
                PatternKind::Cons { head: name, tail: self.name()? }
            } else if name.is_capitalised() {
                PatternKind::Variant { name, binds: self.binds()? }
            } else {
                PatternKind::Any(Some(name))
            }
        } else {
            return self.unexpected(Wanted::Pattern);
        };
        Ok(Pattern { kind, span: self.since(start) })
    }

    fn binds(&mut self) -> Parsed<Vec<(Name, Name)>> {
        if self.eat_word(&[Keyword::With, Keyword::Contains]).is_none() {
            return Ok(Vec::new());
        }
        let bind = |parser: &mut Self| Ok((parser.name()?, parser.name_after(Keyword::As)?));
        self.separated(bind, Self::eat_comma_or_and)
    }

    fn name_after(&mut self, keyword: Keyword) -> Parsed<Name> {
        self.expect(keyword)?;
        self.name()
    }

    pub(super) fn map_or_filter(&mut self, kind: EachKind, connective: Keyword) -> Parsed<ExprKind> {
        let list = Box::new(self.expr()?);
        Ok(ExprKind::Each { kind, list, item: self.name_after(connective)?, body: self.lambda()? })
    }

    pub(super) fn fold(&mut self) -> Parsed<ExprKind> {
        let list = Box::new(self.expr()?);
        self.expect(Keyword::StartingWith)?;
        let start = Box::new(self.expr()?);
        let (accumulator, item) = (self.name_after(Keyword::As)?, self.name_after(Keyword::And)?);
        Ok(ExprKind::Fold { list, start, accumulator, item, body: self.lambda()? })
    }

    pub(super) fn for_all(&mut self) -> Parsed<ExprKind> {
        let item = self.name()?;
        self.expect_word(&[Keyword::From, Keyword::To])?;
        let list = Box::new(self.expr()?);
        Ok(ExprKind::Each { kind: EachKind::ForAll, list, item, body: self.lambda()? })
    }

    pub(super) fn exists(&mut self) -> Parsed<ExprKind> {
        let name = self.name()?;
        if self.eat_word(&[Keyword::From, Keyword::To]).is_some() {
            let list = Box::new(self.expr()?);
            let body = if self.eat_such_that() { Box::new(self.branch()?) } else { self.lambda()? };
            return Ok(ExprKind::AnyItem { list, item: name, body });
        }
        self.eat_sign(',');
        let witness = if self.eat(Keyword::Namely) { Some(Box::new(self.expr()?)) } else { None };
        if !self.eat_such_that() {
            return self.missing(Keyword::That);
        }
        Ok(ExprKind::Exists { name, witness, body: Box::new(self.branch()?) })
    }

    fn eat_such_that(&mut self) -> bool {
        self.eat_sign(',');
        self.eat(Keyword::SuchThat) || self.eat_contextual(Keyword::That)
    }

    fn lambda(&mut self) -> Parsed<Box<Expr>> {
        if self.eat_kind(TokenKind::Arrow) || self.eat_sign(':') || self.at_block() {
            self.branch().map(Box::new)
        } else {
            self.unexpected(Wanted::Sign { sign: '→' })
        }
    }
}
