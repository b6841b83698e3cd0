//! Imports for a program that we do not trust with the disk: the files sent with it, and source files
//! under one directory.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use flang_frontend::ModuleSource;
use flang_lang::diagnostic::Bilingual;

use super::Disk;
use super::disk::{has_program_extension, is_source_in, listing};

/// Both paths are absolute, with no symbolic links in them.
#[derive(Clone, Debug)]
pub struct Sandbox {
    /// Relative paths start here.
    pub base: PathBuf,
    /// `None` allows nothing to be read.
    pub root: Option<PathBuf>,
}

pub struct Confined<'s> {
    sandbox: &'s Sandbox,
    /// They hide files of the same path on disk.
    sent: BTreeMap<PathBuf, &'s str>,
}

impl<'s> Confined<'s> {
    pub fn new(sandbox: &'s Sandbox, sent: impl IntoIterator<Item = (&'s str, &'s str)>) -> Self {
        let sent = sent.into_iter().map(|(path, text)| (sandbox.absolute(Path::new(path)), text));
        Self { sandbox, sent: sent.collect() }
    }
}

/// Resolves `.` and `..` without looking at the disk.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = resolved.pop(),
            Component::CurDir => {}
            other => resolved.push(other),
        }
    }
    resolved
}

/// The way from `directory` to `file`. Both are absolute.
pub fn path_between(directory: &Path, file: &Path) -> PathBuf {
    let shared = directory.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    let up = directory.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(file.components().skip(shared)).collect()
}

impl Sandbox {
    pub fn nowhere() -> Sandbox {
        Sandbox { base: "/".into(), root: None }
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        without_dots(&self.base.join(path))
    }

    /// Where `path` really leads, if that exists and is under the root.
    fn admit(&self, path: &Path) -> Option<PathBuf> {
        let root = self.root.as_ref()?;
        fs::canonicalize(self.absolute(path)).ok().filter(|real| real.starts_with(root))
    }
}

impl ModuleSource for Confined<'_> {
    /// What is missing and what is forbidden get one answer, which so reveals nothing of the disk.
    fn read(&self, path: &Path) -> Result<String, Bilingual> {
        if let Some(text) = self.sent.get(&self.sandbox.absolute(path)) {
            return Ok((*text).to_owned());
        }
        let real = self.sandbox.admit(path).filter(|real| has_program_extension(real) && real.is_file());
        match (real, &self.sandbox.root) {
            (Some(real), _) => Disk.read(&real),
            (None, Some(root)) => {
                let root = root.display();
                let base = self.sandbox.base.display();
                Err(Bilingual::from_fn(|lang| {
                    say!(
                        lang,
                        "такого исходного файла нет ни среди переданных в «files», ни внутри {root} (пути отсчитываются от {base})",
                        "there is no such source file among those sent in «files», nor inside {root} (paths start at {base})"
                    )
                }))
            }
            (None, None) => Err(Bilingual::new(
                "такого файла нет среди переданных в «files», а с диска читать запрещено",
                "there is no such file among those sent in «files», and the disk may not be read",
            )),
        }
    }

    fn programs_in(&self, directory: &Path) -> Vec<PathBuf> {
        let absolute = self.sandbox.absolute(directory);
        let sent = self.sent.keys().filter(|path| is_source_in(path, &absolute));
        let on_disk = self.sandbox.admit(directory).map(|real| Disk.programs_in(&real)).unwrap_or_default();
        let on_disk = on_disk.iter().filter(|path| self.sandbox.admit(path).is_some());
        listing(directory, sent.chain(on_disk))
    }

    fn identify(&self, path: &Path) -> PathBuf {
        let absolute = self.sandbox.absolute(path);
        let is_sent = self.sent.contains_key(&absolute);
        if is_sent { absolute } else { self.sandbox.admit(path).unwrap_or(absolute) }
    }

    fn extra_directories(&self) -> Vec<PathBuf> {
        let mut directories = if self.sandbox.root.is_some() { Disk.extra_directories() } else { Vec::new() };
        directories.retain(|directory| self.sandbox.admit(directory).is_some());
        directories
    }
}
