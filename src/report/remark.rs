//! Verdicts as an editor shows them, beside the source.

use flang_kernel::verdict::{ClaimStatus, Edit, Verdict};
use flang_lang::diagnostic::{Diagnostic, Lang, Localize, Span};

use super::claims::{claim_title, repair_sentence, run};
use super::diagnostics::notes;
use super::wording::if_known;
use super::{Findings, one_line};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Proved,
    /// Proved of a function that is not shown to return.
    Partial,
    Conditional,
    Open,
    Violated,
}

impl Mark {
    pub fn sign(self) -> char {
        match self {
            Mark::Proved => '✓',
            Mark::Partial => '!',
            Mark::Conditional | Mark::Open => '?',
            Mark::Violated => '✗',
        }
    }
}

/// One claim's verdict, in words that need no program.
pub struct Remark {
    pub span: Span,
    pub mark: Mark,
    pub title: String,
    /// For the end of the claim's line.
    pub label: String,
    pub sentence: String,
    /// What each does, and its edits.
    pub repairs: Vec<(String, Vec<Edit>)>,
}

impl Findings<'_> {
    pub fn remarks(&self, lang: Lang) -> Vec<Remark> {
        let Some(typed) = self.module.typed() else { return Vec::new() };
        let remark = |verdict: &Verdict| {
            let (mark, words) = summary(verdict, self.verdicts.may_not_return(verdict.claim), lang);
            let repairs = if let ClaimStatus::Violated(it) = &verdict.status { &it.repairs[..] } else { &[] };
            Remark {
                span: typed.program.claim(verdict.claim).span,
                mark,
                title: claim_title(typed.program, verdict.claim, lang),
                label: if_known(format!("{} {words}", mark.sign()), self.is_known(verdict.claim), lang),
                sentence: self.says(typed, verdict, lang),
                repairs: repairs.iter().map(|it| (repair_sentence(it, lang), it.edits.clone())).collect(),
            }
        };
        self.verdicts.claims.iter().map(remark).collect()
    }
}

fn summary(verdict: &Verdict, can_stop: bool, lang: Lang) -> (Mark, String) {
    match &verdict.status {
        ClaimStatus::Proved(_) if can_stop => (
            Mark::Partial,
            say!(lang, "доказано, если функция вернёт значение", "proved if the function returns"),
        ),
        ClaimStatus::Proved(_) => (Mark::Proved, say!(lang, "доказано", "proved")),
        ClaimStatus::Conditional { .. } => {
            (Mark::Conditional, say!(lang, "только при условии", "only on condition"))
        }
        ClaimStatus::Open(_) => (Mark::Open, say!(lang, "не доказано", "not proved")),
        ClaimStatus::Violated(violation) => {
            let first = violation.counterexamples.first().or(violation.examples.first().map(|(_, it)| it));
            let run = first.map(|counterexample| run(counterexample, lang)).unwrap_or_default();
            (Mark::Violated, say!(lang, "нарушено: {run}", "violated: {run}"))
        }
    }
}

/// The problem, and then each note.
pub fn message_lines(diagnostic: &Diagnostic, lang: Lang) -> Vec<String> {
    let lines = std::iter::once(diagnostic.problem.localize(lang)).chain(notes(diagnostic, lang));
    lines.map(|line| one_line(&line)).collect()
}
