//! Source files on disk.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::{env, fs};

use flang_frontend::{LANGUAGES, ModuleSource};
use flang_lang::diagnostic::problem::{CallProblem, SyntaxProblem};
use flang_lang::diagnostic::{Bilingual, Localize, MAX_SOURCE_MIB};

const PROJECT_MARKERS: [&str; 3] = [".flangrc", ".git", "flang.package"];

pub struct Disk;

impl ModuleSource for Disk {
    fn read(&self, path: &Path) -> Result<String, Bilingual> {
        super::decode(&read_bytes(path)?).map(|text| text.into_owned())
    }

    fn programs_in(&self, directory: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(or_here(directory)).into_iter().flatten().flatten();
        let paths = entries.map(|entry| directory.join(entry.file_name()));
        listing(directory, paths.filter(|path| has_program_extension(path) && path.is_file()))
    }

    fn identify(&self, path: &Path) -> PathBuf {
        fs::canonicalize(or_here(path)).unwrap_or_else(|_| path.to_owned())
    }

    fn extra_directories(&self) -> Vec<PathBuf> {
        let listed = env::var_os("FLANG_MODULE_DIR").unwrap_or_default();
        env::split_paths(&listed).filter(|directory| !directory.as_os_str().is_empty()).collect()
    }

    fn directory_in(&self, variable: &str) -> Option<PathBuf> {
        env::var_os(variable).filter(|directory| !directory.is_empty()).map(PathBuf::from)
    }
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Bilingual> {
    read_bounded(fs::File::open(path).map_err(|error| reason(&error))?)
}

/// A device or a pipe has no length to ask for, and may have no end.
pub fn read_bounded(source: impl Read) -> Result<Vec<u8>, Bilingual> {
    let limit = MAX_SOURCE_MIB << 20;
    let mut bytes = Vec::new();
    if source.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|error| reason(&error))? > limit {
        let problem = SyntaxProblem::TooLong { limit: MAX_SOURCE_MIB };
        return Err(Bilingual::from_fn(|lang| problem.localize(lang)));
    }
    Ok(bytes)
}

pub fn reason(error: &io::Error) -> Bilingual {
    match error.kind() {
        ErrorKind::NotFound => Bilingual::new("такого файла нет", "there is no such file"),
        ErrorKind::PermissionDenied => Bilingual::new("нет прав на чтение", "permission denied"),
        ErrorKind::IsADirectory => Bilingual::new("это каталог", "it is a directory"),
        ErrorKind::NotADirectory => Bilingual::new("это не каталог", "it is not a directory"),
        _ => Bilingual::from_fn(|_| error.to_string()),
    }
}

pub fn unreadable(path: &Path, error: &io::Error) -> CallProblem {
    CallProblem::Unreadable { path: path.display().to_string(), reason: reason(error) }
}

/// The nearest directory at or above `start` that is the top of a project.
pub fn project_root(start: &Path) -> Option<&Path> {
    start.ancestors().find(|directory| PROJECT_MARKERS.iter().any(|marker| directory.join(marker).exists()))
}

/// The parent of a bare file name is the empty path.
fn or_here(directory: &Path) -> &Path {
    if directory.as_os_str().is_empty() { Path::new(".") } else { directory }
}

/// Whether `path` is directly in `directory`, and in flang, whose imports never find a file in another language.
pub fn is_source_in(path: &Path, directory: &Path) -> bool {
    path.parent() == Some(directory) && has_program_extension(path)
}

/// The names of `files` as paths in `directory`, sorted and each once.
pub fn listing(directory: &Path, files: impl Iterator<Item = impl AsRef<Path>>) -> Vec<PathBuf> {
    let paths: BTreeSet<_> = files.filter_map(|it| Some(directory.join(it.as_ref().file_name()?))).collect();
    paths.into_iter().collect()
}

/// Of any language.
pub fn has_program_extension(path: &Path) -> bool {
    LANGUAGES.iter().any(|language| language.has_extension(path))
}

pub fn read_source(path: &Path) -> Result<String, CallProblem> {
    read_from(&Disk, path)
}

pub fn read_from(source: &dyn ModuleSource, path: &Path) -> Result<String, CallProblem> {
    source.read(path).map_err(|reason| CallProblem::Unreadable { path: path.display().to_string(), reason })
}
