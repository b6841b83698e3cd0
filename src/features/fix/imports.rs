//! Which files import which.

use std::path::{Path, PathBuf};

use flang_frontend::flang::Flang;
use flang_frontend::{ModuleSource, is_flang, link};
use flang_lang::diagnostic::problem::CallProblem;
use rustc_hash::FxHashSet;

use super::draft::Draft;
use crate::files::{self, Disk, identity};

/// The files that an edit can affect, each with the identities of all that it links, and after all of those.
pub struct Imports(Vec<(PathBuf, Vec<PathBuf>)>);

impl Imports {
    /// The `given` files and the rest of their projects. Outside a project, the files beside them.
    pub fn around(given: &[PathBuf], draft: &Draft) -> Result<Imports, CallProblem> {
        let mut homes: Vec<_> =
            given.iter().filter_map(|path| Some(identity(path).parent()?.to_owned())).collect();
        homes.sort();
        homes.dedup();
        let mut projects: Vec<_> = homes.iter().filter_map(|home| files::project_root(home)).collect();
        projects.dedup();
        let mut paths = given.to_vec();
        paths.extend(homes.iter().flat_map(|home| Disk.sources_in(home, &Flang)));
        for project in projects {
            match files::expand(project) {
                Err(CallProblem::NoSources { .. }) => {}
                found => paths.extend(found?.into_iter().filter(|path| is_flang(path))),
            }
        }
        let mut seen = FxHashSet::default();
        paths.retain(|path| seen.insert(identity(path)));
        let source = draft.files();
        let with_links = |path: PathBuf| {
            let linked = link(&path, &source.read(&path).ok()?, &source);
            Some((
                path,
                linked.sources.files().map(|(file, _)| identity(Path::new(file))).collect::<Vec<_>>(),
            ))
        };
        let mut files: Vec<_> = paths.into_iter().filter_map(with_links).collect();
        files.sort_by_key(|(_, links)| links.len());
        Ok(Imports(files))
    }

    pub fn position(&self, path: &Path) -> Option<usize> {
        self.0.iter().position(|(file, _)| file == path)
    }

    pub fn importers_of(&self, path: &Path) -> Vec<PathBuf> {
        let imported = identity(path);
        self.0
            .iter()
            .filter(|(_, links)| links[1..].contains(&imported))
            .map(|(file, _)| file.clone())
            .collect()
    }
}
