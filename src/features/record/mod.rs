//! Proof records: what `check --record` writes, and what `recheck` makes of it. `docs/records.md` has
//! the format.

mod archive;
mod format;
mod make;
mod recheck;
pub mod report;

pub use archive::{Archive, CHECKSUMS, listed_files};
pub use format::RecordedCheck;
pub use make::Recorder;
pub use recheck::{Doubt, Obligations, Outcome, Reply};

use flang_lang::diagnostic::Sources;
use flang_solver::Query;
use flang_stdlib::LibraryModule;

/// Each path and text. The embedded library is left out: a record is held to that of the binary that reads it.
fn own_files(sources: &Sources) -> impl Iterator<Item = (&str, &str)> {
    sources.files().filter(|(path, _)| LibraryModule::shown_as(path).is_none())
}

/// A complete SMT-LIB script.
fn script(query: &Query) -> String {
    format!("(set-logic ALL)\n{}(check-sat)\n", query.script())
}
