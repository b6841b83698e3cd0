//! The source files under a directory or a mask. Whatever may hold one is searched, or is an error.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use flang_frontend::ModuleSource;
use flang_lang::diagnostic::problem::CallProblem;
use rustc_hash::FxHashSet;

use super::Disk;
use super::disk::{has_program_extension, unreadable};

pub fn is_mask(path: &Path) -> bool {
    path.to_string_lossy().contains(['*', '?']) && !path.exists()
}

pub fn expand_all(targets: &[PathBuf]) -> Result<Vec<PathBuf>, CallProblem> {
    Ok(targets.iter().map(|target| expand(target)).collect::<Result<Vec<_>, _>>()?.concat())
}

/// The file itself, or in sorted order the source files under a directory or a mask.
pub fn expand(target: &Path) -> Result<Vec<PathBuf>, CallProblem> {
    let pattern = target.display().to_string();
    let mut search = Search::default();
    if is_mask(target) {
        for matched in glob::glob(&pattern).into_iter().flatten() {
            search.postponed.push_back(matched.map_err(|error| unreadable(error.path(), error.error()))?);
        }
    } else if target.is_dir() {
        search.postponed.push_back(target.to_owned());
    } else {
        return Ok(vec![target.to_owned()]);
    }
    while let Some(start) = search.postponed.pop_front() {
        search.walk(start)?;
    }
    search.found.sort();
    if search.found.is_empty() { Err(CallProblem::NoSources { pattern }) } else { Ok(search.found) }
}

#[derive(Default)]
struct Search {
    found: Vec<PathBuf>,
    /// Links wait here, so that a file goes by its own path if it has one under the target.
    postponed: VecDeque<PathBuf>,
    /// The real paths of directories, which ends a cycle of links.
    directories: FxHashSet<PathBuf>,
    /// The real paths of a file and of the directory in which it looks for its imports.
    files: FxHashSet<[PathBuf; 2]>,
}

impl Search {
    fn walk(&mut self, start: PathBuf) -> Result<(), CallProblem> {
        let mut pending = vec![start];
        while let Some(path) = pending.pop() {
            let is_source = has_program_extension(&path);
            match fs::metadata(&path) {
                Ok(metadata) if metadata.is_dir() && self.directories.insert(Disk.identify(&path)) => {
                    let (links, plain): (Vec<_>, Vec<_>) =
                        visible_entries(&path)?.into_iter().partition(|entry| entry.is_symlink());
                    self.postponed.extend(links);
                    pending.extend(plain);
                }
                Ok(metadata) if metadata.is_file() && is_source => {
                    let home = path.parent().unwrap_or(Path::new(""));
                    if self.files.insert([&*path, home].map(|it| Disk.identify(it))) {
                        self.found.push(path);
                    }
                }
                // A link that leads nowhere may have been meant for a source file or a directory.
                Err(error) if is_source || path.extension().is_none() => {
                    return Err(unreadable(&path, &error));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn visible_entries(directory: &Path) -> Result<Vec<PathBuf>, CallProblem> {
    let listed = fs::read_dir(directory).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = listed.map_err(|error| unreadable(directory, &error))?;
    entries.retain(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    entries.sort_by_key(fs::DirEntry::file_name);
    Ok(entries.iter().map(fs::DirEntry::path).collect())
}
