//! Functions with their contracts and examples.

use flang_lang::diagnostic::problem::{SyntaxProblem, Wanted};
use flang_lang::diagnostic::{Bilingual, Diagnostic, Localize, Span, closest};

use super::{Parsed, Parser, fail, fitted};
use crate::flang::syntax::keyword::Keyword;
use crate::flang::syntax::lexer::TokenKind;
use crate::flang::syntax::sugar::Clauses;
use crate::flang::syntax::tree::{Clause, Example, Expr, Function, Init, Postcondition};

const CLAUSES: [Keyword; 6] = [
    Keyword::Accepts,
    Keyword::Returns,
    Keyword::Requires,
    Keyword::Ensures,
    Keyword::Decreases,
    Keyword::Example,
];

impl Parser<'_> {
    pub(super) fn function(&mut self) -> Parsed<Function> {
        let start = self.here();
        let total = self.eat(Keyword::Total);
        if !self.eat(Keyword::Function) {
            return self.suggesting(&[Keyword::Function], self.missing(Keyword::Function));
        }
        let (name, type_params) = (self.declared_name()?, self.type_params()?);
        let (clauses, span) = self.clauses(start)?;
        let Clauses { params, returns, opaque, requires, ensures, measure, examples, body } = clauses;
        let Some(body) = body else {
            return fail(SyntaxProblem::NoBody { function: name.text.into() }, span);
        };
        let Some(returns) = returns else {
            return fail(SyntaxProblem::NoResultType { function: name.text.into() }, span);
        };
        Ok(Function {
            name,
            total,
            opaque,
            type_params,
            params: fitted(params),
            returns,
            requires: fitted(requires),
            ensures: fitted(ensures),
            measure,
            examples: fitted(examples),
            body,
            span,
        })
    }

    /// The rest of the header that began at `start` and the lines under it, and the span of that header.
    pub(super) fn clauses(&mut self, start: Span) -> Parsed<(Clauses, Span)> {
        let mut clauses = Clauses::default();
        while self.at(Keyword::Accepts) || self.at(Keyword::Returns) {
            self.clause(&mut clauses)?;
        }
        let span = self.since(start);
        if !self.at_kind(TokenKind::Newline) {
            return self.unexpected(Wanted::LineEnd);
        }
        self.lines(|parser| parser.clause(&mut clauses))?;
        Ok((clauses, span))
    }

    fn clause(&mut self, clauses: &mut Clauses) -> Parsed<()> {
        let start = self.here();
        match self.token().keyword() {
            Some(Keyword::Accepts) => {
                self.bump();
                clauses.params.extend(self.separated(Self::param, Self::eat_comma_or_and)?);
            }
            Some(Keyword::Returns) => self.once(Keyword::Returns, &mut clauses.returns, Self::ty)?,
            Some(Keyword::Decreases) => self.once(Keyword::Decreases, &mut clauses.measure, Self::branch)?,
            Some(Keyword::Requires) => clauses.requires.push(self.contract(start)?),
            Some(Keyword::Ensures) => {
                let clause = self.contract(start)?;
                clauses.ensures.push(Postcondition { clause, induction_hint: None, guard: None });
            }
            Some(Keyword::ForAll) if self.at_induction_hint() => {
                self.bump();
                let induction_hint = Some(self.name()?);
                let guard = if self.eat(Keyword::SuchThat) { Some(self.expr()?) } else { None };
                if !self.at(Keyword::Ensures) {
                    return self.missing(Keyword::Ensures);
                }
                clauses.ensures.push(Postcondition { clause: self.contract(start)?, induction_hint, guard });
            }
            Some(Keyword::Example) => clauses.examples.push(self.example()?),
            None if self.at_opaque(clauses) => clauses.opaque = self.eat_contextual(Keyword::Opaque),
            _ => {
                self.context.in_body = true;
                if self.at_misspelt_keyword() {
                    return self.suggesting(&CLAUSES, self.unexpected(Wanted::Clause));
                }
                let body = self.expr()?;
                self.context.in_body = false;
                if clauses.body.replace(body).is_some() {
                    return fail(SyntaxProblem::SecondBody, self.since(start));
                }
            }
        }
        Ok(())
    }

    /// The word alone on a line. With no other body, it is the body, and a name.
    fn at_opaque(&self, clauses: &Clauses) -> bool {
        self.token().contextual() == Some(Keyword::Opaque)
            && self.peek(1).kind == TokenKind::Newline
            && (clauses.body.is_some() || self.has_body_below())
    }

    /// Whether a later line of this block is no clause.
    fn has_body_below(&self) -> bool {
        let mut depth = 0;
        for ahead in 1.. {
            match self.peek(ahead).kind {
                TokenKind::Indent => depth += 1,
                TokenKind::Dedent if depth > 0 => depth -= 1,
                TokenKind::Dedent | TokenKind::End => break,
                TokenKind::Newline => {}
                _ if depth == 0 && self.peek(ahead - 1).kind.is_layout() && !self.is_clause_line(ahead) => {
                    return true;
                }
                _ => {}
            }
        }
        false
    }

    fn is_clause_line(&self, ahead: usize) -> bool {
        let goes_on = |word| CLAUSES.contains(&word) || matches!(word, Keyword::Then | Keyword::Else);
        let mut line = (ahead..)
            .map(|at| self.peek(at))
            .take_while(|it| !it.kind.is_layout() && it.kind != TokenKind::End);
        self.peek(ahead).keyword().is_some_and(goes_on)
            || line.any(|it| it.keyword() == Some(Keyword::Ensures))
    }

    fn at_induction_hint(&self) -> bool {
        self.after_name(self.token().width())
            .is_some_and(|next| matches!(next.keyword(), Some(Keyword::Ensures | Keyword::SuchThat)))
    }

    /// Two names in a row start no expression, so the first is likely a misspelt keyword.
    pub(super) fn at_misspelt_keyword(&self) -> bool {
        let is_plain_word = self.at_kind(TokenKind::Word) && self.token().keyword().is_none();
        is_plain_word
            && self.peek(1).is_name()
            && self.starts_operand(1)
            && !self.at_contextual_form()
            && !self.at_changes()
    }

    /// Adds to a failure the one of `keywords` that the current word is a typo for.
    pub(super) fn suggesting<T>(&self, keywords: &[Keyword], failure: Parsed<T>) -> Parsed<T> {
        let meant = closest(&self.token().value, keywords.iter().flat_map(|it| it.spellings(self.lang)));
        failure.map_err(|error| Box::new(Diagnostic::with_suggestion(*error, meant)))
    }

    pub(super) fn once<T>(
        &mut self,
        keyword: Keyword,
        slot: &mut Option<T>,
        rule: fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<()> {
        if slot.is_some() {
            let word = Bilingual::from_fn(|lang| keyword.localize(lang));
            return fail(SyntaxProblem::RepeatedLine { word }, self.here());
        }
        if !self.eat_contextual(keyword) {
            self.bump();
        }
        *slot = Some(rule(self)?);
        Ok(())
    }

    fn contract(&mut self, start: Span) -> Parsed<Clause> {
        self.bump();
        self.named_condition(start)
    }

    /// What follows the keyword, written at `start`, of a contract's clause or an invariant.
    pub(super) fn named_condition(&mut self, start: Span) -> Parsed<Clause> {
        if self.at_kind(TokenKind::Word) && !self.starts_expr(self.name_width(0)) && !self.at_two_names(0) {
            return self.unexpected(Wanted::ClauseName);
        }
        let name = self.declared_name()?;
        let condition = self.branch()?;
        Ok(Clause { name, condition, span: self.since(start) })
    }

    fn example(&mut self) -> Parsed<Example> {
        let start = self.here();
        self.bump();
        let name = self.declared_name()?;
        let span = self.since(start);
        let (mut given, mut expected) = (Vec::new(), None);
        self.block_of(Wanted::ExampleLines, |parser| {
            if parser.eat(Keyword::Given) {
                let name = parser.name()?;
                parser.expect(Keyword::Equals)?;
                given.push(Init { name, value: parser.value()? });
                Ok(())
            } else if parser.at(Keyword::Expected) {
                parser.once(Keyword::Expected, &mut expected, |parser| {
                    parser.eat(Keyword::Result);
                    parser.eat(Keyword::Equals);
                    parser.value()
                })
            } else {
                parser
                    .suggesting(&[Keyword::Given, Keyword::Expected], parser.unexpected(Wanted::ExampleLines))
            }
        })?;
        match expected {
            Some(expected) => Ok(Example { name, given, expected, span }),
            None => fail(SyntaxProblem::NoExpectation { example: name.text.into() }, span),
        }
    }

    /// An expression that may spell NaN and the infinities.
    fn value(&mut self) -> Parsed<Expr> {
        self.in_value = true;
        let value = self.branch();
        self.in_value = false;
        value
    }
}
