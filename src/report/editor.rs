//! A claim's verdict as an editor shows it, beside the source.

use flang_kernel::verdict::{ClaimStatus, ViolationClass};
use flang_lang::diagnostic::Lang;

use super::claims::Claim;
use super::violation::run;
use super::wording::if_known;

impl Claim {
    pub fn sign(&self) -> char {
        match self.verdict.status {
            ClaimStatus::Proved(_) if self.is_early => '…',
            ClaimStatus::Proved(_) if self.may_not_return => '!',
            ClaimStatus::Proved(_) => '✓',
            ClaimStatus::Conditional { .. } | ClaimStatus::Open(_) => '?',
            ClaimStatus::Violated(_) => '✗',
        }
    }

    /// For the end of the claim's line.
    pub fn inlay_hint(&self, lang: Lang) -> String {
        let words = match &self.verdict.status {
            ClaimStatus::Proved(_) if self.is_early => {
                say!(lang, "доказано; проверка идёт", "proved; the check goes on")
            }
            ClaimStatus::Proved(_) if self.may_not_return => {
                say!(lang, "доказано, если функция вернёт значение", "proved if the function returns")
            }
            ClaimStatus::Proved(_) => say!(lang, "доказано", "proved"),
            ClaimStatus::Conditional { .. } => say!(lang, "только при условии", "only on condition"),
            ClaimStatus::Open(_) => say!(lang, "не доказано", "not proved"),
            ClaimStatus::Violated(violation) => {
                let first =
                    violation.counterexamples.first().or(violation.examples.first().map(|(_, it)| it));
                let run = first.map(|counterexample| run(counterexample, lang)).unwrap_or_default();
                match violation.class() {
                    ViolationClass::SpecialOnly => say!(
                        lang,
                        "нарушено только особыми числами: {run}",
                        "violated by special numbers alone: {run}"
                    ),
                    _ => say!(lang, "нарушено: {run}", "violated: {run}"),
                }
            }
        };
        if_known(format!("{} {words}", self.sign()), self.is_known, lang)
    }
}
