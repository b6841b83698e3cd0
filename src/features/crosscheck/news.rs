//! Failures as they are found, so that a run which is killed has still shown them.

use std::sync::{Mutex, PoisonError};

use flang_kernel::verdict::{ClaimStatus, Input};
use flang_lang::diagnostic::{FileId, Lang, Localize};
use flang_lang::ir::ClaimId;
use rustc_hash::FxHashSet;

use super::report::mismatch_diagnostic;
use super::{DeclarationReport, Target};
use crate::report::{claim_title, one_line};

/// Gives a line for each failure once, whichever thread finds it.
#[derive(Default)]
pub struct News(Mutex<FxHashSet<(String, String)>>);

impl News {
    /// What the prover has refuted before any input is drawn.
    pub fn of_proofs(&self, target: &Target, lang: Lang) -> Vec<String> {
        let ours =
            target.verdicts.claims.iter().filter(|it| target.declarations.contains(&it.claim.declaration()));
        let violations = ours.filter_map(|verdict| {
            let ClaimStatus::Violated(violation) = &verdict.status else { return None };
            self.violation(target, verdict.claim, &violation.counterexamples.first()?.input, lang)
        });
        violations.collect()
    }

    pub fn of_report(&self, target: &Target, report: &DeclarationReport, lang: Lang) -> Vec<String> {
        let violations = report
            .claims
            .iter()
            .filter_map(|it| self.violation(target, it.claim, &it.failure.as_ref()?.input, lang));
        let mismatches = report.mismatches.iter().filter_map(|mismatch| {
            let text =
                mismatch_diagnostic(&target.program, report.declaration, mismatch).problem.localize(lang);
            self.line(target, text.clone(), &text, lang)
        });
        violations.chain(mismatches).collect()
    }

    fn violation(&self, target: &Target, claim: ClaimId, input: &Input, lang: Lang) -> Option<String> {
        let (title, input) = (claim_title(&target.program, claim, lang), input.localize(lang));
        let text = say!(lang, "{title} нарушено на входе {input}", "{title} is violated on input {input}");
        self.line(target, format!("{claim:?}"), &text, lang)
    }

    fn line(&self, target: &Target, key: String, text: &str, lang: Lang) -> Option<String> {
        let path = target.sources.path(FileId::ROOT);
        let is_new = self.0.lock().unwrap_or_else(PoisonError::into_inner).insert((path.to_owned(), key));
        is_new.then(|| one_line(&say!(lang, "найдено в {path}: {text}", "found in {path}: {text}")))
    }
}
