//! Counts of verdicts.

use flang_kernel::verdict::{ClaimStatus, Verdict};
use flang_lang::diagnostic::Lang;

use crate::baseline::Kind;

#[derive(Clone, Copy, Debug, Default)]
pub struct ClaimTotals {
    pub total: usize,
    /// Those by induction included.
    pub proved: usize,
    pub induction: usize,
    pub conditional: usize,
    pub grid: usize,
    pub declared: usize,
    pub violated: usize,
}

impl ClaimTotals {
    pub fn of<'v>(verdicts: impl IntoIterator<Item = &'v Verdict>) -> Self {
        let mut totals = Self::default();
        for verdict in verdicts {
            totals.total += 1;
            match &verdict.status {
                ClaimStatus::Proved(proof) => {
                    totals.proved += 1;
                    totals.induction += usize::from(proof.induction.is_some());
                }
                ClaimStatus::Conditional { .. } => totals.conditional += 1,
                ClaimStatus::Violated(_) => totals.violated += 1,
                ClaimStatus::Open(_) if verdict.grid > 0 => totals.grid += 1,
                ClaimStatus::Open(_) => totals.declared += 1,
            }
        }
        totals
    }
}

/// Counts of the findings that keep a run from being green.
#[derive(Clone, Debug, Default)]
pub struct Shortfall {
    new: Vec<Kind>,
    /// How many more the baseline lists.
    pub known: usize,
}

impl Shortfall {
    /// Each finding comes with whether it is known.
    pub fn of(findings: impl IntoIterator<Item = (Kind, bool)>) -> Self {
        let (known, new): (Vec<_>, Vec<_>) = findings.into_iter().partition(|(_, is_known)| *is_known);
        Self { new: new.into_iter().map(|(kind, _)| kind).collect(), known: known.len() }
    }

    pub fn has_new(&self) -> bool {
        !self.new.is_empty()
    }

    /// Of those that are not known.
    pub fn count(&self, kind: Kind) -> usize {
        self.new.iter().filter(|other| **other == kind).count()
    }

    /// The counts that are not zero, claims apart.
    pub fn phrases(&self, lang: Lang) -> Vec<String> {
        let counts = [
            (lang.pick("достижимых сбоев", "reachable faults"), self.count(Kind::Fault)),
            (lang.pick("неисключённых сбоев", "faults not ruled out"), self.count(Kind::PossibleFault)),
            (
                lang.pick("функций без доказанного завершения", "functions not shown to end"),
                self.count(Kind::MayNotEnd),
            ),
            (lang.pick("принято известных замечаний", "known findings accepted"), self.known),
        ];
        counts
            .into_iter()
            .filter(|(_, count)| *count > 0)
            .map(|(what, count)| format!("{what} {count}"))
            .collect()
    }
}
