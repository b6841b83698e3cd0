//! The source files of a git revision, read in place of those on disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::check::ModuleSource;
use crate::diagnostic::Bilingual;
use crate::diagnostic::problem::CallProblem;
use crate::files::{self, Disk};

pub struct Revision {
    tree: String,
    top: PathBuf,
    here: PathBuf,
    /// From `top`.
    files: BTreeSet<PathBuf>,
}

fn git(args: &[&str]) -> Result<Vec<u8>, String> {
    let output = Command::new("git").args(args).output().map_err(|error| format!("git: {error}"))?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(String::from_utf8_lossy(&output.stderr).trim().to_owned())
    }
}

impl Revision {
    /// Of the repository that the working directory is in.
    pub fn open(name: &str) -> Result<Self, CallProblem> {
        let ask = |args: &[&str]| {
            let refusal = |reason: String| CallProblem::Unreadable {
                path: name.to_owned(),
                reason: Bilingual::from_fn(|_| reason.clone()),
            };
            git(args)
                .map(|bytes| String::from_utf8_lossy(&bytes).trim_end_matches('\n').to_owned())
                .map_err(refusal)
        };
        let top = Disk.identify(Path::new(&ask(&["rev-parse", "--show-toplevel"])?));
        let tree = ask(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{tree}}")])?;
        let files = ask(&["ls-tree", "-r", "-z", "--name-only", "--full-tree", &tree])?
            .split_terminator('\0')
            .map(PathBuf::from)
            .collect();
        Ok(Self { tree, top, here: Disk.identify(Path::new(".")), files })
    }

    /// `None` outside the repository.
    fn inside(&self, path: &Path) -> Option<PathBuf> {
        self.identify(path).strip_prefix(&self.top).ok().map(Path::to_owned)
    }

    pub fn has(&self, path: &Path) -> bool {
        self.inside(path).is_some_and(|inner| self.files.contains(&inner))
    }

    /// The files at or under `target`, hidden ones apart, named as `target` is.
    pub fn files_under(&self, target: &Path) -> Vec<PathBuf> {
        let Some(inner) = self.inside(target) else { return Vec::new() };
        let below = self.files.iter().filter_map(|file| file.strip_prefix(&inner).ok());
        let visible = below.filter(|rest| !rest.iter().any(|part| part.to_string_lossy().starts_with('.')));
        visible
            .map(|rest| if rest.as_os_str().is_empty() { target.to_owned() } else { target.join(rest) })
            .collect()
    }
}

impl ModuleSource for Revision {
    fn read(&self, path: &Path) -> Result<String, Bilingual> {
        let Some(inner) = self.inside(path) else { return Disk.read(path) };
        let missing = || Bilingual::new("в этой ревизии такого файла нет", "this revision has no such file");
        let bytes = git(&["cat-file", "blob", &format!("{}:{}", self.tree, inner.display())])
            .map_err(|_| missing())?;
        files::decode(&bytes).map(|text| text.into_owned())
    }

    fn sources_in(&self, directory: &Path) -> Vec<PathBuf> {
        let Some(inner) = self.inside(directory) else { return Disk.sources_in(directory) };
        let direct = self
            .files
            .iter()
            .filter(|file| file.parent() == Some(&inner) && files::has_source_extension(file));
        direct.filter_map(|file| Some(directory.join(file.file_name()?))).collect()
    }

    /// By its spelling alone, since the file may no longer be on disk.
    fn identify(&self, path: &Path) -> PathBuf {
        files::without_dots(&self.here.join(path))
    }

    fn burxt_library(&self) -> Option<PathBuf> {
        Disk.burxt_library()
    }

    fn extra_directories(&self) -> Vec<PathBuf> {
        Disk.extra_directories()
    }
}
