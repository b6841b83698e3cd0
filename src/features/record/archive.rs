//! The files of a record, and the checksums that show whether any was edited.

use std::collections::BTreeMap;

use flang_lang::diagnostic::Bilingual;
use flang_lang::diagnostic::problem::Flaw;

use super::format::{FORMAT, Record};
use crate::features::call::sha256;

/// In the form that `sha256sum --check` reads.
pub const CHECKSUMS: &str = "SHA256SUMS";
const INDEX: &str = "record.json";

pub struct Archive {
    pub record: Record,
    /// The queries, by path.
    pub(super) files: BTreeMap<String, String>,
}

/// Each checksum and path; `None` if a path is not one that a record has.
pub fn listed_files(checksums: &str) -> Option<Vec<(&str, &str)>> {
    let is_plain = |name: &str| name.chars().all(|it| it.is_ascii_alphanumeric() || ".-".contains(it));
    let is_ours = |path: &str| match path.split_once('/') {
        Some(("queries", name)) => is_plain(name) && name.ends_with(".smt2"),
        _ => path == INDEX,
    };
    checksums.lines().map(|line| line.split_once("  ").filter(|(_, path)| is_ours(path))).collect()
}

impl Archive {
    /// Each path and its text. The checksums come last.
    pub fn into_files(self) -> Vec<(String, String)> {
        let index = serde_json::to_string(&self.record).unwrap_or_default() + "\n";
        let mut files: Vec<_> = [(INDEX.to_owned(), index)].into_iter().chain(self.files).collect();
        let checksums = files.iter().map(|(path, text)| format!("{}  {path}\n", sha256(text))).collect();
        files.push((CHECKSUMS.to_owned(), checksums));
        files
    }

    pub fn open(read: &dyn Fn(&str) -> Result<String, Bilingual>) -> Result<Archive, Flaw> {
        // A checkout may have changed the line ends. None is inside a string here.
        let read = |file: &str| match read(file) {
            Ok(text) => Ok(text.replace("\r\n", "\n")),
            Err(reason) => Err(Flaw::Missing { file: file.to_owned(), reason }),
        };
        let edited = |file: &str| Flaw::Edited { file: file.to_owned() };
        let checksums = read(CHECKSUMS)?;
        let mut files = BTreeMap::new();
        for (checksum, path) in listed_files(&checksums).ok_or_else(|| edited(CHECKSUMS))? {
            let text = Some(read(path)?).filter(|it| sha256(it) == checksum).ok_or_else(|| edited(path))?;
            files.insert(path.to_owned(), text);
        }
        let index = files.remove(INDEX).ok_or_else(|| edited(CHECKSUMS))?;
        let malformed = |error: serde_json::Error| Flaw::Malformed { detail: error.to_string() };
        let index: serde_json::Value = serde_json::from_str(&index).map_err(malformed)?;
        match index["record"].as_u64() {
            Some(format) if format > FORMAT => Err(Flaw::Newer { format }),
            _ => Ok(Archive { record: serde_json::from_value(index).map_err(malformed)?, files }),
        }
    }
}
