//! The file `flang.baseline`: a line of JSON with the format's version, and then one for each entry.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use flang_lang::diagnostic::problem::{BaselineProblem, CallProblem};
use flang_lang::diagnostic::{Lang, Localize};
use serde::{Deserialize, Serialize};

use crate::files::{path_between, without_dots};

pub const FILE_NAME: &str = "flang.baseline";
const FORMAT: u64 = 1;

#[derive(Clone, Debug, PartialEq)]
pub struct Baseline {
    /// Absolute. The entries name files from here.
    pub directory: PathBuf,
    /// An entry is repeated as often as its finding is.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub file: String,
    /// The function. A proposition has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub of: Option<String>,
    /// The claim; or the operation that can fail, with the names in its operands.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Violated,
    Open,
    Fault,
    PossibleFault,
    MayNotEnd,
}

#[derive(Serialize, Deserialize)]
struct Header {
    baseline: u64,
}

impl Kind {
    /// The kind that a finding of this one takes once an input confirms it.
    pub fn graver(self) -> Kind {
        match self {
            Kind::Open => Kind::Violated,
            Kind::PossibleFault => Kind::Fault,
            Kind::Violated | Kind::Fault | Kind::MayNotEnd => self,
        }
    }
}

impl Localize for Entry {
    fn localize(&self, lang: Lang) -> String {
        let kind = match self.kind {
            Kind::Violated => lang.pick("нарушенное утверждение", "violated claim"),
            Kind::Open => lang.pick("недоказанное утверждение", "open claim"),
            Kind::Fault => lang.pick("достижимый сбой", "reachable fault"),
            Kind::PossibleFault => lang.pick("неисключённый сбой", "possible fault"),
            Kind::MayNotEnd => lang.pick("недоказанное завершение", "unproved termination"),
        };
        let name = self.name.iter().map(|name| format!(" «{name}»"));
        let of = self.of.iter().map(|of| say!(lang, " функции «{of}»", " of function «{of}»"));
        let subject: String = name.chain(of).collect();
        let file = &self.file;
        say!(lang, "{kind}{subject} в {file}", "{kind}{subject} in {file}")
    }
}

impl Baseline {
    pub fn empty(directory: &Path) -> Baseline {
        Baseline { directory: absolute(directory), entries: Vec::new() }
    }

    /// An empty text has no entries, so that `touch` can choose where a baseline stands.
    pub fn parse(directory: &Path, text: &str) -> Result<Baseline, CallProblem> {
        let mut baseline = Baseline::empty(directory);
        let refuse =
            |flaw| CallProblem::BadBaseline { path: directory.join(FILE_NAME).display().to_string(), flaw };
        let malformed = |line, error: serde_json::Error| {
            refuse(BaselineProblem::Malformed { line, detail: error.to_string() })
        };
        let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        if let Some((number, line)) = lines.next() {
            let Header { baseline: format } =
                serde_json::from_str(line).map_err(|error| malformed(number, error))?;
            if format != FORMAT {
                return Err(refuse(BaselineProblem::OtherFormat { format }));
            }
        }
        for (number, line) in lines {
            baseline.entries.push(serde_json::from_str(line).map_err(|error| malformed(number, error))?);
        }
        Ok(baseline)
    }

    pub fn text(&self) -> String {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort();
        let header = serde_json::json!(Header { baseline: FORMAT });
        let entries = entries.into_iter().map(|entry| serde_json::json!(entry));
        [header].into_iter().chain(entries).map(|line| format!("{line}\n")).collect()
    }

    /// The entries that `other` lacks, or has fewer times.
    pub fn entries_beyond(&self, other: &Baseline) -> Vec<Entry> {
        let others = counts(&other.entries);
        let surplus = |(entry, count): (Entry, usize)| {
            let count = count.saturating_sub(others.get(&entry).copied().unwrap_or_default());
            vec![entry; count]
        };
        counts(&self.entries).into_iter().flat_map(surplus).collect()
    }

    /// Takes out the entries whose file is gone.
    pub fn take_orphans(&mut self) -> Vec<Entry> {
        let is_orphan = |entry: &mut Entry| !without_dots(&self.directory.join(&entry.file)).exists();
        self.entries.extract_if(.., is_orphan).collect()
    }

    pub fn path(&self) -> PathBuf {
        self.directory.join(FILE_NAME)
    }

    /// What an entry calls `file`. Links are not followed, so the name is the same in every checkout.
    pub fn name_of(&self, file: &Path) -> String {
        let path = path_between(&self.directory, &absolute(file));
        path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    }
}

/// How often each entry occurs.
pub fn counts(entries: &[Entry]) -> BTreeMap<Entry, usize> {
    let mut counts = BTreeMap::new();
    entries.iter().for_each(|entry| *counts.entry(entry.clone()).or_default() += 1);
    counts
}

pub(super) fn absolute(path: &Path) -> PathBuf {
    without_dots(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
}
