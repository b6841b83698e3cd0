//! Propositions and theorems.

use flang_lang::ir::with_stack;

use super::{Keyword, Printer};
use crate::flang::syntax::tree::{Premise, Proposition, Reason, Step, Theorem};

impl Printer {
    pub(super) fn proposition(&mut self, proposition: &Proposition) {
        self.header(Keyword::Proposition, &proposition.name, &proposition.type_params);
        self.block(|printer| {
            printer.listed(Keyword::ForAll, &proposition.binders, Self::comma, Self::param);
            printer.line();
            printer.lines(&proposition.guards, |printer, it| printer.after(Keyword::SuchThat, &it.condition));
            printer.keyword(Keyword::Claim);
            printer.branch(&proposition.claim);
        });
    }

    pub(super) fn theorem(&mut self, theorem: &Theorem) {
        self.named(Keyword::Theorem, &theorem.name);
        self.block(|printer| {
            printer.lines(&theorem.variables, |printer, variable| {
                printer.keyword(Keyword::Given);
                printer.param(variable);
            });
            printer.lines(&theorem.hypotheses, |printer, it| printer.after(Keyword::Given, it));
            printer.keyword(Keyword::Claim);
            printer.branch(&theorem.claim);
            printer.line();
            printer.lines(&theorem.proof, Self::step);
            if theorem.concluded {
                printer.keyword(Keyword::ThereforeProved);
            }
        });
    }

    fn step(&mut self, step: &Step) {
        with_stack(|| match step {
            Step::Induction { variable, measure, cases } => {
                self.named(Keyword::InductionOn, variable);
                if let Some(measure) = measure {
                    self.after(Keyword::Decreases, measure);
                }
                self.block(|printer| {
                    for (pattern, steps) in cases {
                        printer.case(pattern);
                        printer.block(|printer| printer.lines(steps, Self::step));
                    }
                });
            }
            Step::Inference { fact, reason } => {
                if let Some(fact) = fact {
                    self.after(Keyword::Next, fact);
                }
                if let Some(reason) = reason {
                    self.reason(reason);
                }
            }
        })
    }

    fn reason(&mut self, reason: &Reason) {
        match reason {
            Reason::Hypothesis => self.keyword(Keyword::ByHypothesis),
            Reason::Example(name) => self.named(Keyword::ByExample, name),
            Reason::Property(name, args) => {
                self.named(Keyword::ByProperty, name);
                self.listed(Keyword::Of, args, Self::and, Self::expr);
            }
            Reason::Law { name, premises } => {
                self.named(Keyword::UnderLaw, name);
                self.listed(Keyword::From, premises, Self::and, Self::premise);
            }
        }
    }

    fn premise(&mut self, premise: &Premise) {
        match premise {
            Premise::Step(number) => self.word(number),
            Premise::Line(number) => {
                self.inflected(Keyword::String, 1, 0);
                self.word(number);
            }
        }
    }
}
