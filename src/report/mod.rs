//! What readers and scripts see.
//!
//! [`Findings`] decides what the verdicts on a module amount to: its diagnostics and its exit code. From
//! them comes the report model, a [`FileReport`] with its claims and functions, which needs no program.
//! Text, JSON, MCP and an editor show one file's model. The brief report, HTML, SARIF and Markdown show
//! those of a whole run, through a [`RunReport`]. No view reads the program, or classifies a verdict for itself.

mod brief;
mod claims;
mod comment;
mod diagnostics;
mod editor;
mod explanation;
mod file;
mod findings;
mod functions;
mod html;
#[cfg(not(target_family = "wasm"))]
mod indent;
mod item;
mod json;
mod label;
mod lookup;
mod markdown;
mod mcp;
#[cfg(not(target_family = "wasm"))]
mod profile;
mod run;
mod sarif;
mod shard;
mod shortfall;
mod status;
mod summary;
#[cfg(test)]
mod tests;
mod text;
mod violation;
mod wording;

pub use claims::{Claim, claim_title, function_name};
pub use comment::comment_above;
pub use diagnostics::{Style, diagnostic_json, message_lines, render_diagnostic, render_diagnostics};
pub use file::FileReport;
pub use findings::{Criteria, Findings, Selection};
#[cfg(not(target_family = "wasm"))]
pub use indent::indent;
pub use lookup::{NamedClaims, find_claims, find_function, find_nth_claim, unquoted};
pub use markdown::{code_span, fence};
#[cfg(not(target_family = "wasm"))]
pub use profile::Profile;
pub use run::RunReport;
pub use shard::Shard;
pub use status::Status;
pub use violation::{blame, early_line, input_json, repair_sentence, replay_command, violation_error};
pub use wording::{if_known, one_line, shell_word, unless_zero, visible};
