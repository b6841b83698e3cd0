//! Counts of verdicts.

use crate::verdict::{Standing, Verdict};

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
            match &verdict.standing {
                Standing::Proved(proof) => {
                    totals.proved += 1;
                    totals.induction += usize::from(proof.induction.is_some());
                }
                Standing::Conditional { .. } => totals.conditional += 1,
                Standing::Violated(_) => totals.violated += 1,
                Standing::Open(_) if verdict.grid > 0 => totals.grid += 1,
                Standing::Open(_) => totals.declared += 1,
            }
        }
        totals
    }
}
