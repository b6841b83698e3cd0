//! Propositions and theorems.

use flang_lang::diagnostic::problem::{SyntaxProblem, Wanted};

use super::{Parsed, Parser, fail};
use crate::flang::syntax::keyword::Keyword;
use crate::flang::syntax::lexer::TokenKind;
use crate::flang::syntax::tree::{Guard, Pattern, PatternKind, Premise, Proposition, Reason, Step, Theorem};

impl Parser<'_> {
    pub(super) fn proposition(&mut self) -> Parsed<Proposition> {
        let start = self.here();
        self.bump();
        let (name, type_params) = (self.declared_name()?, self.type_params()?);
        let span = self.since(start);
        let mut binders = Vec::new();
        let mut guards = Vec::new();
        let mut claim = None;
        self.block_of(Wanted::PropositionLines, |parser| match parser.token().keyword() {
            Some(Keyword::ForAll) => {
                parser.bump();
                binders.extend(parser.separated(Self::typed_name, Self::eat_comma_or_and)?);
                if parser.at(Keyword::SuchThat) {
                    guards.push(parser.guard()?);
                }
                parser.lines(|parser| parser.guard().map(|guard| guards.push(guard)))
            }
            Some(Keyword::SuchThat) => parser.guard().map(|guard| guards.push(guard)),
            Some(Keyword::Claim) => parser.once(Keyword::Claim, &mut claim, Self::branch),
            _ => parser.unexpected(Wanted::PropositionLines),
        })?;
        match claim {
            Some(claim) => Ok(Proposition { name, type_params, binders, guards, claim, span }),
            None => fail(SyntaxProblem::NoClaim { name: name.text.into() }, span),
        }
    }

    fn guard(&mut self) -> Parsed<Guard> {
        let start = self.here();
        self.expect(Keyword::SuchThat)?;
        Ok(Guard { condition: self.expr()?, span: self.since(start) })
    }

    pub(super) fn theorem(&mut self) -> Parsed<Theorem> {
        let start = self.here();
        let mut concluded = self.at(Keyword::Follows);
        self.bump();
        let name = self.name()?;
        let span = self.since(start);
        let mut variables = Vec::new();
        let mut hypotheses = Vec::new();
        let mut claim = None;
        let mut proof = Vec::new();
        self.block_of(Wanted::ProofLine, |parser| {
            if parser.eat(Keyword::Given) {
                if parser.at_variable() {
                    variables.extend(parser.separated(Self::typed_name, Self::eat_comma_or_and)?);
                } else {
                    hypotheses.push(parser.expr()?);
                }
            } else if parser.at(Keyword::Claim) {
                parser.once(Keyword::Claim, &mut claim, Self::branch)?;
            } else if parser.eat(Keyword::ThereforeProved) {
                concluded = true;
            } else {
                proof.push(parser.step()?);
            }
            Ok(())
        })?;
        match claim {
            Some(claim) => Ok(Theorem { name, variables, hypotheses, claim, proof, concluded, span }),
            None => fail(SyntaxProblem::NoClaim { name: name.text.into() }, span),
        }
    }

    /// `x is T` declares a variable, but `x is variant V` and `xs is nondecreasing` are hypotheses.
    fn at_variable(&self) -> bool {
        self.at_typed_name(0) && {
            let after_name = self.name_width(0);
            !self.at_variant_test(after_name)
                && self.peek(after_name).contextual() != Some(Keyword::NonDecreasing)
        }
    }

    fn step(&mut self) -> Parsed<Step> {
        if self.eat(Keyword::InductionOn) {
            let variable = self.name()?;
            let measure = if self.eat(Keyword::Decreases) { Some(self.expr()?) } else { None };
            let cases = self.nested(Self::induction_cases)?;
            return Ok(Step::Induction { variable, measure, cases });
        }
        let announced = self.eat(Keyword::Next);
        if let Some(reason) = self.reason()? {
            return Ok(Step::Inference { fact: None, reason: Some(reason) });
        }
        if !announced {
            return self.unexpected(Wanted::ProofLine);
        }
        Ok(Step::Inference { fact: Some(self.expr()?), reason: self.reason()? })
    }

    /// Steps that stand under no `случай` hold in every case.
    fn induction_cases(&mut self) -> Parsed<Vec<(Pattern, Vec<Step>)>> {
        if !self.at_block() {
            return Ok(Vec::new());
        }
        if self.peek(2).keyword() == Some(Keyword::Case) {
            return self.block_of(Wanted::Cases, Self::induction_case);
        }
        let any = Pattern { kind: PatternKind::Any(None), span: self.previous };
        Ok(vec![(any, self.block_of(Wanted::ProofLine, Self::step)?)])
    }

    fn induction_case(&mut self) -> Parsed<(Pattern, Vec<Step>)> {
        self.expect(Keyword::Case)?;
        let pattern = self.pattern()?;
        if self.eat(Keyword::Then) && !self.at_block() {
            return Ok((pattern, vec![self.step()?]));
        }
        let steps = self.block_of(Wanted::ProofLine, |parser| {
            parser.eat(Keyword::Then);
            parser.step()
        })?;
        Ok((pattern, steps))
    }

    fn reason(&mut self) -> Parsed<Option<Reason>> {
        Ok(Some(if self.eat(Keyword::ByHypothesis) {
            Reason::Hypothesis
        } else if self.eat(Keyword::ByExample) {
            Reason::Example(self.name()?)
        } else if self.eat(Keyword::ByProperty) {
            let name = self.name()?;
            let is_applied = self.eat(Keyword::Of);
            let args = is_applied.then(|| self.separated(Self::operand, |it| it.eat(Keyword::And)));
            Reason::Property(name, args.transpose()?.unwrap_or_default())
        } else if self.eat(Keyword::UnderLaw) {
            let name = self.name()?;
            let premises = if self.eat(Keyword::From) {
                self.separated(Self::premise, Self::eat_comma_or_and)?
            } else {
                Vec::new()
            };
            Reason::Law { name, premises }
        } else {
            return Ok(None);
        }))
    }

    fn premise(&mut self) -> Parsed<Premise> {
        let premise = if self.eat(Keyword::String) { Premise::Line } else { Premise::Step };
        let number = self.token();
        if self.eat_kind(TokenKind::Number) {
            Ok(premise(Box::from(&*number.value)))
        } else {
            self.unexpected(Wanted::StepNumber)
        }
    }
}
