//! `flang check --log-queries`: a file for each query, and an index.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use flang_lang::diagnostic::problem::CallProblem;
use flang_solver::{Answer, Query};

use crate::files;
use crate::report::Profile;

const INDEX: &str = "index.jsonl";

pub struct QueryDirectory {
    path: PathBuf,
    index: File,
    count: AtomicUsize,
    /// The first query that could not be written.
    failure: OnceLock<CallProblem>,
}

fn file_name(number: usize) -> String {
    format!("query-{number:06}.smt2")
}

fn is_of_log(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let number = name.strip_prefix("query-").and_then(|it| it.strip_suffix(".smt2")?.parse().ok());
    // The name alone is a common one.
    let is_index = || fs::read(path).is_ok_and(|it| it.is_empty() || it.starts_with(br#"{"query":"query-"#));
    name == INDEX && is_index() || number.is_some_and(|number| name == file_name(number))
}

impl QueryDirectory {
    /// Replaces an earlier log, and refuses a directory that holds anything else.
    pub fn start(path: &Path) -> Result<Self, CallProblem> {
        let unwritable = |error: io::Error| files::unwritable(path, &error);
        let entries = fs::create_dir_all(path).and_then(|()| fs::read_dir(path)).map_err(unwritable)?;
        let earlier: Vec<_> =
            entries.map(|it| Ok(it?.path())).collect::<Result<_, _>>().map_err(unwritable)?;
        if !earlier.iter().all(|it| is_of_log(it)) {
            return Err(CallProblem::NotALogDirectory { path: path.display().to_string() });
        }
        earlier.iter().try_for_each(fs::remove_file).map_err(unwritable)?;
        let index = File::create(path.join(INDEX)).map_err(unwritable)?;
        Ok(Self { path: path.to_owned(), index, count: AtomicUsize::new(1), failure: OnceLock::new() })
    }

    /// Returns its number.
    pub fn write_query(&self, query: &Query, answer: &Answer, cost: u64) -> usize {
        let number = self.count.fetch_add(1, Ordering::Relaxed);
        let path = self.path.join(file_name(number));
        let text = format!("; answer: {}\n; cost: {cost}\n{}", answer.word(), query.standalone());
        if let Err(error) = fs::write(&path, text) {
            self.failure.get_or_init(|| files::unwritable(&path, &error));
        }
        number
    }

    pub fn extend_index(&self, profile: &Profile) {
        let lines: String = profile.index(file_name).iter().map(|line| format!("{line}\n")).collect();
        if let Err(error) = (&self.index).write_all(lines.as_bytes()) {
            self.failure.get_or_init(|| files::unwritable(&self.path.join(INDEX), &error));
        }
    }

    pub fn finish(&self) -> Result<(), CallProblem> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }
}
