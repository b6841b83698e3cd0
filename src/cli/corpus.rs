//! The directory of saved failures. Entries are only ever added.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Lang, Localize};
use flang_lang::ir::DeclarationId;
use serde_json::{Value, json};

use super::console;
use crate::features::crosscheck::Target;
use crate::features::crosscheck::corpus::Entry;
use crate::features::crosscheck::report::FuzzedFile;
use crate::files;
use crate::report::{one_line, shell_word};

/// A mismatch is saved here when no corpus was named.
const FALLBACK_DIRECTORY: &str = "flang-mismatches";

pub struct Corpus {
    directory: Option<PathBuf>,
    entries: Vec<(PathBuf, Entry)>,
}

impl Corpus {
    /// A directory that does not exist yet is an empty corpus.
    pub fn open(directory: Option<&Path>) -> Result<Self, CallProblem> {
        let mut paths = match directory.map(|directory| (directory, fs::read_dir(directory))) {
            Some((_, Ok(listing))) => listing.flatten().map(|entry| entry.path()).collect(),
            Some((directory, Err(error))) if error.kind() != ErrorKind::NotFound => {
                return Err(files::unreadable(directory, &error));
            }
            _ => Vec::new(),
        };
        paths.retain(|path: &PathBuf| path.extension().is_some_and(|extension| extension == "json"));
        paths.sort();
        let read = |path: PathBuf| {
            Entry::parse(&path.display().to_string(), &files::read_source(&path)?).map(|entry| (path, entry))
        };
        let entries = paths.into_iter().map(read).collect::<Result<_, _>>()?;
        Ok(Self { directory: directory.map(Path::to_owned), entries })
    }

    fn entries_of<'c>(
        &'c self,
        target: &'c Target,
        declaration: DeclarationId,
    ) -> impl Iterator<Item = &'c (PathBuf, Entry)> {
        self.entries.iter().filter(move |(_, entry)| entry.belongs_to(target, declaration))
    }

    pub fn inputs_of(&self, target: &Target, declaration: DeclarationId) -> Vec<Vec<(String, String)>> {
        self.entries_of(target, declaration).map(|(_, entry)| entry.input()).collect()
    }

    /// Saves the failures of `file`, says which entries are stale, and returns the paths that it wrote.
    pub fn save(&self, file: &FuzzedFile, seed: u64) -> Result<Vec<String>, CallProblem> {
        let Ok(target) = file.target else { return Ok(Vec::new()) };
        let lang = file.lang;
        let mut written = Vec::new();
        let directory = self.directory.as_deref().unwrap_or(Path::new(FALLBACK_DIRECTORY));
        for report in &file.declarations {
            let entry_at = |at: &usize| self.entries_of(target, report.declaration).nth(*at);
            for (path, _) in report.stale.iter().filter_map(entry_at) {
                let path = one_line(&path.display().to_string());
                console::err(say!(
                    lang,
                    "{path}: вход больше не подходит к параметрам и пропущен",
                    "{path}: the input no longer fits the parameters, and is skipped"
                ));
            }
            // A mismatch is our bug, so its file carries all that a report of it needs.
            let mismatches = report.mismatches.iter().map(|mismatch| {
                let problem = mismatch.discrepancy.localize(Lang::En);
                let sources = target.sources.texts().collect::<Value>();
                let version = env!("CARGO_PKG_VERSION");
                (&mismatch.input, json!({ "mismatch": problem, "version": version, "sources": sources }))
            });
            let unproved = report.claims.iter().filter(|claim| self.directory.is_some() && !claim.is_proved);
            let failures = unproved.filter_map(|claim| {
                let name = target.program.name(target.program.claim(claim.claim).name);
                Some((&claim.failure.as_ref()?.input, json!({ "violates": name })))
            });
            for (input, mut about) in mismatches.chain(failures) {
                let mut entry = Entry::new(target, report.declaration, input);
                let path = directory.join(entry.file_name());
                let is_mismatch = about.get("mismatch").is_some();
                (about["file"], about["seed"]) = (file.path.as_str().into(), seed.to_string().into());
                entry.about = about;
                if is_mismatch || !path.exists() {
                    files::write_whole(&path, &format!("{:#}\n", json!(entry)))?;
                    let [shown, source, corpus] = [&path, Path::new(&file.path), directory]
                        .map(|path| shell_word(&path.display().to_string()));
                    console::err(say!(
                        lang,
                        "сохранено в {shown}; повторить: `flang fuzz {source} --corpus {corpus}`",
                        "saved in {shown}; to replay: `flang fuzz {source} --corpus {corpus}`"
                    ));
                    written.push(path.display().to_string());
                }
            }
        }
        Ok(written)
    }
}
