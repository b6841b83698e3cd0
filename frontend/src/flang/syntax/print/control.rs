//! The forms whose last part reaches as far as it can, their layout, and patterns.

use flang_lang::ir::{EachKind, with_stack};

use super::{Keyword, Printer, reserved};
use crate::flang::syntax::tree::{Expr, ExprKind, Name, Pattern, PatternKind};

/// A conditional with more nodes than this gets a line for each branch.
const SHORT_CONDITIONAL: usize = 16;

/// Whether a form may open blocks. Brackets allow none, and an operator cannot follow one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    Inline,
    Blocks,
}

/// Whether an expression is better written on several lines.
fn is_tall(expr: &Expr) -> bool {
    with_stack(|| match &expr.kind {
        ExprKind::Let { .. }
        | ExprKind::Assert { .. }
        | ExprKind::Match { .. }
        | ExprKind::InMonad { .. } => true,
        ExprKind::If { then, otherwise, .. } => {
            let needs_lines = |part: &Expr| matches!(part.kind, ExprKind::If { .. }) || is_tall(part);
            expr.walk().nth(SHORT_CONDITIONAL).is_some() || needs_lines(then) || needs_lines(otherwise)
        }
        ExprKind::Each { body, .. }
        | ExprKind::AnyItem { body, .. }
        | ExprKind::Fold { body, .. }
        | ExprKind::Exists { body, .. } => is_tall(body),
        _ => false,
    })
}

impl Printer {
    /// An expression that has its lines to itself.
    pub(super) fn body(&mut self, expr: &Expr) {
        self.laid_out(expr, if is_tall(expr) { Layout::Blocks } else { Layout::Inline });
    }

    /// An expression on this line, or in the block below it.
    pub(super) fn branch(&mut self, expr: &Expr) {
        self.part(expr, Layout::Blocks);
    }

    pub(super) fn part(&mut self, expr: &Expr, layout: Layout) {
        if layout == Layout::Blocks && is_tall(expr) {
            self.block(|printer| printer.laid_out(expr, layout));
        } else {
            self.expr(expr);
        }
    }

    /// `пусть х равно`, `дано х равно`.
    pub(super) fn defined(&mut self, keyword: Keyword, name: &Name) {
        self.named(keyword, name);
        self.inflected(Keyword::Equals, 2, 0);
    }

    /// What follows the name in a binding or an assertion.
    pub(super) fn then_body(&mut self, value: &Expr, body: &Expr, layout: Layout) {
        self.part(value, layout);
        self.line();
        if layout == Layout::Blocks { self.body(body) } else { self.expr(body) }
    }

    pub(super) fn monad_block(&mut self, monad: &Name, binds: usize, mut rest: &Expr) {
        self.named(Keyword::InMonad, monad);
        self.block(|printer| {
            for _ in 0..binds {
                let ExprKind::Let { name, value, body } = &rest.kind else { break };
                printer.defined(Keyword::Let, name);
                printer.branch(value);
                printer.line();
                rest = body;
            }
            printer.keyword(Keyword::Return);
            printer.branch(rest);
        });
    }

    pub(super) fn conditional(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr, layout: Layout) {
        self.after(Keyword::If, condition);
        self.keyword(Keyword::Then);
        self.part(then, layout);
        if layout == Layout::Blocks {
            self.line();
        }
        self.keyword(Keyword::Else);
        match otherwise.kind {
            ExprKind::If { .. } => self.laid_out(otherwise, layout),
            _ => self.part(otherwise, layout),
        }
    }

    /// All of a map, a filter or a quantifier but its body.
    pub(super) fn each(&mut self, kind: EachKind, list: &Expr, item: &Name) {
        let (opening, connective) = match kind {
            EachKind::Map => (Keyword::Map, Keyword::As),
            EachKind::Filter => (Keyword::Filter, Keyword::Where),
            EachKind::ForAll => {
                self.named(Keyword::ForAll, item);
                self.inflected(self.lang.pick(Keyword::From, Keyword::To), 0, 2);
                self.expr(list);
                return self.sign(":");
            }
        };
        self.after(opening, list);
        self.named(connective, item);
        self.word("→");
    }

    /// All of an existential but its body.
    pub(super) fn exists(&mut self, name: &Name, witness: Option<&Expr>) {
        self.named(Keyword::ThereIs, name);
        if let Some(witness) = witness {
            self.comma();
            self.after(Keyword::Namely, witness);
            self.comma();
        }
        self.keyword(self.lang.pick(Keyword::That, Keyword::SuchThat));
    }

    pub(super) fn case(&mut self, pattern: &Pattern) {
        self.keyword(Keyword::Case);
        match &pattern.kind {
            PatternKind::Empty => self.keyword(Keyword::Empty),
            PatternKind::Literal(literal) => self.literal(literal),
            PatternKind::Cons { head, tail } if matches!(reserved(head), None | Some(Keyword::Head)) => {
                self.name(head);
                self.named(Keyword::And, tail);
            }
            PatternKind::Cons { head, tail } => {
                self.named(Keyword::Head, head);
                self.and();
                self.named(Keyword::Tail, tail);
            }
            PatternKind::Variant { name, binds } => {
                self.named(Keyword::Variant, name);
                self.listed(Keyword::With, binds, Self::and, |printer, (field, variable)| {
                    printer.name(field);
                    printer.named(Keyword::As, variable);
                });
            }
            PatternKind::Any(None) => self.keyword(Keyword::Any),
            PatternKind::Any(Some(name)) => self.named(Keyword::Any, name),
        }
    }
}
