//! One line in, and one line out.

use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use flang_lang::diagnostic::problem::CallProblem;

use super::Outcome;
use crate::features::facts::MAX_SNAPSHOT_MIB;
use crate::files::{Line, Lines, has_utf16_bom, unreadable};
use crate::report::Status;

/// `answer` says whether the line succeeded. It is done if every line did, and had its answer delivered.
pub fn answer_each_line(
    input: impl Read,
    path: &Path,
    flag: &'static str,
    answer: impl Fn(Result<&[u8], CallProblem>) -> (bool, String),
) -> Outcome {
    let mut lines = Lines::new(input, MAX_SNAPSHOT_MIB << 20);
    if has_utf16_bom(lines.peek().map_err(|error| unreadable(path, &error))?) {
        return Err(CallProblem::BatchInUtf16);
    }
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let mut all_succeeded = true;
    while let Some(line) = lines.read().map_err(|error| unreadable(path, &error))? {
        let (has_succeeded, text) = answer(match line {
            Line::Whole(bytes) => Ok(bytes),
            Line::TooLong => Err(CallProblem::TooLong { flag, limit: MAX_SNAPSHOT_MIB }),
        });
        all_succeeded &= has_succeeded;
        // The caller may be waiting for this answer before it sends the next line.
        let written =
            writeln!(out, "{text}").and_then(|()| if lines.has_line() { Ok(()) } else { out.flush() });
        if written.is_err() {
            return Ok(Status::Rejected);
        }
    }
    Ok(if all_succeeded { Status::Done } else { Status::Rejected })
}
