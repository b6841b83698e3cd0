//! What readers and scripts see: text and JSON views of one [`Findings`].

mod brief;
mod claims;
mod diagnostics;
mod dossier;
mod findings;
mod functions;
mod fuzz;
mod gather;
mod html;
mod json;
mod ledger;
mod lookup;
mod markdown;
mod mutants;
mod recheck;
mod remark;
mod review;
mod sarif;
mod shard;
mod status;
mod summary;
#[cfg(test)]
mod tests;
mod totals;
mod trust;
mod wording;

pub use claims::claim_title;
pub use diagnostics::{Style, diagnostic_json, render_diagnostic};
pub use dossier::{Dossier, FileRecord};
pub use findings::{Criteria, Findings, Selection};
#[cfg(feature = "testbed")]
pub use fuzz::mismatch_diagnostic;
pub use fuzz::{FuzzedFile, fuzz_json, fuzz_junit, fuzz_summary};
pub use lookup::{Promise, find_claims, find_function, find_nth_claim, unquoted};
pub use mutants::{MutantReport, MutantTotals};
pub use recheck::{Gap, Rechecked};
pub use remark::{Mark, Remark, message_lines};
pub use review::ReviewReport;
pub use shard::Shard;
pub use status::Status;
pub use totals::{ClaimTotals, Shortfall};
pub use wording::{one_line, shell_word};
