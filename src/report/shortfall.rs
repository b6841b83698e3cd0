//! Counts of the findings that keep a run from being green.

use flang_lang::diagnostic::Lang;

use super::wording::nonzero_counts;
use crate::baseline::{Finding, Kind, Known};

#[derive(Clone, Debug, Default)]
pub struct Shortfall {
    new: Vec<Kind>,
    /// How many more the baseline lists.
    pub known: usize,
}

impl Shortfall {
    pub(super) fn of(findings: &[Finding], known: &Known) -> Self {
        let new: Vec<_> =
            findings.iter().filter(|it| !known.contains(it.subject)).map(|it| it.kind).collect();
        Self { known: findings.len() - new.len(), new }
    }

    pub fn has_new(&self) -> bool {
        !self.new.is_empty()
    }

    /// Among those that are not known.
    pub fn has(&self, kind: Kind) -> bool {
        self.new.contains(&kind)
    }

    /// Of those that are not known.
    pub fn count(&self, kind: Kind) -> usize {
        self.new.iter().filter(|other| **other == kind).count()
    }

    /// The counts that are not zero, claims apart.
    pub fn phrases(&self, lang: Lang) -> Vec<String> {
        let endless = lang.pick("функций без доказанного завершения", "functions not shown to end");
        nonzero_counts([
            (lang.pick("достижимых сбоев", "reachable faults"), self.count(Kind::Fault)),
            (lang.pick("неисключённых сбоев", "faults not ruled out"), self.count(Kind::PossibleFault)),
            (endless, self.count(Kind::MayNotEnd)),
            (lang.pick("принято известных замечаний", "known findings accepted"), self.known),
        ])
    }
}
