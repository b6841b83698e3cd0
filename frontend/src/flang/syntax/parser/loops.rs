//! `цикл` with its lines, and `дальше`.

use flang_lang::diagnostic::problem::{SugarProblem, Wanted};
use flang_lang::diagnostic::{Bilingual, Localize, Span};
use rustc_hash::FxHashSet;

use super::{Parsed, Parser, fail};
use crate::flang::syntax::keyword::Keyword;
use crate::flang::syntax::lexer::TokenKind;
use crate::flang::syntax::sugar::{Budget, Each, Kept, Lines, Loop, next_round};
use crate::flang::syntax::tree::{Expr, ExprKind, Init, Name, Postcondition};
use crate::flang::syntax::variable_key;

const LINES: [Keyword; 8] = [
    Keyword::ForEach,
    Keyword::While,
    Keyword::Decreases,
    Keyword::StepsAtMost,
    Keyword::Keep,
    Keyword::AtTheEnd,
    Keyword::Always,
    Keyword::Continue,
];

/// The lines read so far.
#[derive(Default)]
struct Draft {
    lines: Lines,
    end: Option<Expr>,
    body: Option<Expr>,
}

impl Parser<'_> {
    pub(super) fn at_loop(&self) -> bool {
        let name = self.peek(1);
        let next = self.peek(2);
        self.token().contextual() == Some(Keyword::Loop)
            && match name.kind {
                TokenKind::Quoted => true,
                TokenKind::Word if name.keyword().is_none() => {
                    next.keyword() == Some(Keyword::Returns)
                        || next.kind == TokenKind::Newline && self.peek(3).kind == TokenKind::Indent
                }
                _ => false,
            }
    }

    /// Sets the loop aside to be lowered, and gives what holds its place.
    pub(super) fn loop_form(&mut self) -> Parsed<ExprKind> {
        let start = self.here();
        self.eat_contextual(Keyword::Loop);
        let name = self.name()?;
        let returns = if self.eat(Keyword::Returns) { Some(self.ty()?) } else { None };
        let header = self.since(start);
        let text = name.text.to_string();
        if !self.context.in_body {
            return fail(SugarProblem::MisplacedLoop { name: text }, header);
        }
        if !self.at_block() {
            return self.unexpected(Wanted::LoopLine);
        }
        let mut draft = Draft::default();
        let was_in_loop = std::mem::replace(&mut self.context.in_loop, true);
        self.lines(|parser| parser.loop_line(&mut draft))?;
        self.context.in_loop = was_in_loop;

        let Draft { lines, end, body } = draft;
        let Lines { each, condition, measure, budget, kept, .. } = &lines;
        let Some(end) = end else { return fail(SugarProblem::NoEnd { name: text }, header) };
        if each.is_none() && condition.is_none() {
            return fail(SugarProblem::NoSource { name: text }, header);
        }
        if each.is_none() && measure.is_none() && budget.is_none() {
            return fail(SugarProblem::NoBound { name: text }, header);
        }
        let Some(body) = body else { return fail(SugarProblem::NoNext { name: text }, header) };
        check_distinct(each.iter().map(|it| &it.item).chain(kept.iter().map(|it| &it.variable.name)))?;
        let written = Loop { name, header, returns, lines, end, body };
        let stand_in = written.stand_in();
        self.context.loops.push(written);
        Ok(stand_in)
    }

    fn loop_line(&mut self, Draft { lines, end, body }: &mut Draft) -> Parsed<()> {
        let start = self.here();
        if self.eat_contextual(Keyword::ForEach) {
            fill(&mut lines.each, self.each(start)?, Keyword::ForEach, start)
        } else if self.eat_contextual(Keyword::While) {
            fill(&mut lines.condition, self.branch()?, Keyword::While, start)
        } else if self.eat(Keyword::Decreases) {
            fill(&mut lines.measure, self.branch()?, Keyword::Decreases, start)
        } else if self.eat_contextual(Keyword::StepsAtMost) {
            fill(&mut lines.budget, self.budget(start)?, Keyword::StepsAtMost, start)
        } else if self.eat_contextual(Keyword::AtTheEnd) {
            fill(end, self.branch()?, Keyword::AtTheEnd, start)
        } else if self.eat_contextual(Keyword::Keep) {
            self.separated(Self::kept, |parser| parser.eat_sign(',')).map(|kept| lines.kept.extend(kept))
        } else if self.eat_contextual(Keyword::Always) {
            self.named_condition(start).map(|clause| lines.invariants.push(clause))
        } else if self.eat(Keyword::Ensures) {
            let clause = self.named_condition(start)?;
            lines.ensures.push(Postcondition { clause, induction_hint: None, guard: None });
            Ok(())
        } else if body.is_some() || self.at_misspelt_keyword() {
            self.suggesting(&LINES, self.unexpected(Wanted::LoopLine))
        } else {
            self.expr().map(|expr| *body = Some(expr))
        }
    }

    fn each(&mut self, start: Span) -> Parsed<Each> {
        let item = self.name()?;
        let ty = if self.eat_sign(':') { Some(self.ty()?) } else { None };
        self.expect_word(&[Keyword::From, Keyword::To])?;
        Ok(Each { item, ty, list: self.branch()?, span: self.since(start) })
    }

    fn budget(&mut self, start: Span) -> Parsed<Budget> {
        let steps = self.expr()?;
        self.eat_sign(',');
        if !self.eat(Keyword::Else) {
            return fail(SugarProblem::NoOtherwise, self.since(start));
        }
        Ok(Budget { steps, otherwise: self.branch()?, span: self.since(start) })
    }

    fn kept(&mut self) -> Parsed<Kept> {
        let start = self.here();
        if !self.at_typed_name(0) {
            return fail(SugarProblem::BadKept, start);
        }
        let variable = self.typed_name()?;
        if !(self.eat(Keyword::Equals) || self.eat_sign('=')) {
            return fail(SugarProblem::BadKept, self.since(start));
        }
        Ok(Kept { variable, start: self.branch()? })
    }

    /// Whether a branch may start here. Only there are `дальше` and `станет` words of the language.
    pub(super) fn at_branch_start(&self) -> bool {
        let before = &self.tokens[self.at.saturating_sub(1)];
        self.token().starts_line
            || matches!(before.keyword(), Some(Keyword::Then | Keyword::Else))
            || before.kind == TokenKind::Punctuation('(')
    }

    pub(super) fn at_next_round(&self) -> bool {
        if !self.context.in_loop || self.token().contextual() != Some(Keyword::Continue) {
            return false;
        }
        let next = self.peek(1);
        let is_alone = matches!(next.kind, TokenKind::Newline | TokenKind::Punctuation(')'))
            || next.keyword() == Some(Keyword::Else);
        let has_updates = next.kind == TokenKind::Punctuation(':') && self.at_update(2);
        has_updates || self.at_branch_start() && (is_alone || next.kind == TokenKind::Punctuation(':'))
    }

    pub(super) fn next_round(&mut self) -> Parsed<ExprKind> {
        let word = self.here();
        self.eat_contextual(Keyword::Continue);
        let updates = if self.eat_sign(':') { self.updates()? } else { Vec::new() };
        Ok(next_round(word, updates))
    }

    /// Whether `имя станет` starts `ahead`.
    pub(super) fn at_update(&self, ahead: usize) -> bool {
        self.after_name(ahead).is_some_and(|next| next.contextual() == Some(Keyword::Becomes))
    }

    pub(super) fn updates(&mut self) -> Parsed<Vec<Init>> {
        let update = |parser: &mut Self| {
            let name = parser.name()?;
            if !parser.eat_contextual(Keyword::Becomes) {
                return parser.missing(Keyword::Becomes);
            }
            Ok(Init { name, value: parser.branch()? })
        };
        self.separated(update, |parser| parser.eat_sign(','))
    }
}

fn fill<T>(slot: &mut Option<T>, line: T, keyword: Keyword, start: Span) -> Parsed<()> {
    let word = || Bilingual::from_fn(|lang| keyword.localize(lang));
    slot.replace(line).map_or(Ok(()), |_| fail(SugarProblem::SecondLine { word: word() }, start))
}

fn check_distinct<'n>(mut variables: impl Iterator<Item = &'n Name>) -> Parsed<()> {
    let mut seen = FxHashSet::default();
    match variables.find(|name| !seen.insert(variable_key(name))) {
        Some(name) => fail(SugarProblem::SecondVariable { name: name.text.to_string() }, name.span),
        None => Ok(()),
    }
}
