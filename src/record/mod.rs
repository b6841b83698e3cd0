//! Proof records: what `check --record` writes, and what `recheck` makes of it. `docs/records.md` has
//! the format.

mod archive;
mod format;
mod make;
mod recheck;

pub use archive::{Archive, CHECKSUMS, listed_files};
pub use make::Recorder;
pub use recheck::{Doubt, Obligations, Outcome, Reply};

use flang_solver::Query;

/// A complete SMT-LIB script.
fn script(query: &Query) -> String {
    format!("(set-logic ALL)\n{}(check-sat)\n", query.script())
}
