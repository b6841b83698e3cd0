//! What readers and scripts see: text and JSON views of one [`Findings`].

mod brief;
mod claims;
mod diagnostics;
mod dossier;
mod findings;
mod functions;
mod gather;
mod html;
mod json;
mod ledger;
mod lookup;
mod markdown;
mod remark;
mod sarif;
mod shard;
mod status;
mod summary;
#[cfg(test)]
mod tests;
mod totals;
mod trust;
mod wording;

pub use claims::{claim_title, function_name, input_json, replay_command, violation_error};
pub use diagnostics::{Style, diagnostic_json, render_diagnostic};
pub use dossier::{Dossier, FileRecord};
pub use findings::{Criteria, Findings, Selection};
pub use lookup::{Promise, find_claims, find_function, find_nth_claim, unquoted};
pub use markdown::code_span;
pub use remark::{Mark, Remark, message_lines};
pub use shard::Shard;
pub use status::Status;
pub use totals::{ClaimTotals, Shortfall};
pub use wording::{if_known, one_line, shell_word, unless_zero, visible};
