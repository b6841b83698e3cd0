//! What readers and scripts see: text and JSON views of one [`Findings`].

/// Formats the wording that `lang` calls for.
macro_rules! say {
    ($lang:expr, $russian:literal, $english:literal $(,)?) => {
        match $lang {
            $crate::diagnostic::Lang::Ru => format!($russian),
            $crate::diagnostic::Lang::En => format!($english),
        }
    };
}
pub(crate) use say;

mod claims;
mod diagnostics;
mod findings;
mod functions;
mod json;
mod ledger;
mod lookup;
mod summary;
mod totals;
mod wording;

pub use claims::claim_title;
pub use diagnostics::{Style, diagnostic_json, render_diagnostic};
pub use findings::{Findings, Status};
pub use lookup::{find_claim, find_function};
pub use totals::ClaimTotals;
pub use wording::{inline_source, one_line};
