//! The files of a git revision, read in place of those on disk, and the working files that git sees.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use flang_frontend::ModuleSource;
use flang_lang::diagnostic::Bilingual;
use flang_lang::diagnostic::problem::CallProblem;

use crate::files::{self, Disk};

/// As many as Linux follows in one path.
const MAX_LINKS: usize = 40;
const LINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";

/// Every path in it is absolute, and leads through no link.
#[derive(Default)]
pub struct Revision {
    top: PathBuf,
    here: PathBuf,
    blobs: BTreeMap<PathBuf, Blob>,
    /// What is on disk and not ignored, in submodules too.
    working: BTreeSet<PathBuf>,
    /// The submodules that may have changed, and whose files at the revision git does not have.
    unknown: Vec<PathBuf>,
}

struct Blob {
    repository: PathBuf,
    id: String,
    is_link: bool,
    bytes: OnceCell<Result<Vec<u8>, String>>,
}

fn refusal(path: &Path, reason: Bilingual) -> CallProblem {
    CallProblem::Unreadable { path: path.display().to_string(), reason }
}

impl Revision {
    /// The merge base of `name` and `HEAD`, so that what `name` has gained since is not taken as removed.
    pub fn open(name: &str) -> Result<Self, CallProblem> {
        let here = Disk.identify(Path::new("."));
        let mut revision = Self { top: here.clone(), here, ..Self::default() };
        let failure = |reason: String| refusal(Path::new(name), Bilingual::from_fn(|_| reason.clone()));
        let top = revision.git_text(&revision.here, &["rev-parse", "--show-toplevel"]).map_err(failure)?;
        let top = Disk.identify(Path::new(&top));
        revision.top = top.clone();
        let commit = format!("{name}^{{commit}}");
        let commit = revision.git_text(&top, &["rev-parse", "--verify", "--end-of-options", &commit]);
        let commit = commit.map_err(failure)?;
        let base = revision.git_text(&top, &["merge-base", &commit, "HEAD"]).map_err(|_| {
            let reason = Bilingual::new(
                "у этой ревизии и HEAD нет общего предка; в неполном клоне загрузите историю",
                "it has no merge base with HEAD; in a shallow clone, fetch the history",
            );
            refusal(Path::new(name), reason)
        })?;
        revision.list_commit(&top, &base).and_then(|()| revision.list_working(&top)).map_err(failure)?;
        Ok(revision)
    }

    fn git(&self, repository: &Path, args: &[&str]) -> Result<Vec<u8>, String> {
        let mut command = Command::new("git");
        command.arg("-C").arg(repository).args(args);
        // A hook has these set for the repository that runs it.
        if repository != self.top {
            command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        }
        let output = command.output().map_err(|error| format!("git: {error}"))?;
        let complaint = || String::from_utf8_lossy(&output.stderr).trim().to_owned();
        if output.status.success() { Ok(output.stdout) } else { Err(complaint()) }
    }

    fn git_text(&self, repository: &Path, args: &[&str]) -> Result<String, String> {
        Ok(String::from_utf8_lossy(&self.git(repository, args)?).trim_end_matches('\n').to_owned())
    }

    fn list_commit(&mut self, repository: &Path, commit: &str) -> Result<(), String> {
        let listing = self.git_text(repository, &["ls-tree", "-r", "-z", "--full-tree", commit])?;
        for line in listing.split_terminator('\0') {
            let [mode, _, id, name] = line.splitn(4, [' ', '\t']).collect::<Vec<_>>()[..] else {
                return Err(format!("git ls-tree: {line}"));
            };
            let path = repository.join(name);
            if mode != SUBMODULE_MODE {
                let is_link = mode == LINK_MODE;
                let repository = repository.to_owned();
                self.blobs
                    .insert(path, Blob { repository, id: id.to_owned(), is_link, bytes: OnceCell::new() });
                continue;
            }
            let is_known = match path.join(".git").exists() {
                true => self.list_commit(&path, id).is_ok(),
                // One that is not checked out has nothing to compare, if it stays at its commit.
                false => {
                    self.git_text(repository, &["rev-parse", &format!(":0:{name}")]).is_ok_and(|it| it == id)
                }
            };
            self.unknown.extend((!is_known).then_some(path));
        }
        Ok(())
    }

    fn list_working(&mut self, repository: &Path) -> Result<(), String> {
        let listing =
            self.git_text(repository, &["ls-files", "-z", "--cached", "--others", "--exclude-standard"])?;
        for path in listing.split_terminator('\0').map(|name| repository.join(name)) {
            match fs::symlink_metadata(&path).map(|metadata| metadata.is_dir()) {
                Ok(true) if path.join(".git").exists() => self.list_working(&path)?,
                Ok(false) => _ = self.working.insert(path),
                _ => {}
            }
        }
        Ok(())
    }

    fn bytes<'b>(&self, blob: &'b Blob) -> Result<&'b [u8], &'b String> {
        blob.bytes.get_or_init(|| self.git(&blob.repository, &["cat-file", "blob", &blob.id])).as_deref()
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        if !path.starts_with(&self.top) {
            return fs::read_link(path).ok();
        }
        let blob = self.blobs.get(path).filter(|blob| blob.is_link)?;
        Some(String::from_utf8_lossy(self.bytes(blob).ok()?).into_owned().into())
    }

    pub fn has(&self, path: &Path) -> bool {
        self.blobs.contains_key(&self.identify(path))
    }

    /// Whether `path` is a file on disk that git does not ignore.
    pub fn has_working(&self, path: &Path) -> bool {
        self.working.contains(&Disk.identify(path))
    }

    /// The programs of the revision that are gone from the disk, and those on disk that it lacks.
    pub fn gone_and_arrived(&self) -> [Vec<PathBuf>; 2] {
        let gone = self.blobs.iter().filter(|(path, blob)| !blob.is_link && !self.working.contains(*path));
        let arrived =
            self.working.iter().filter(|path| !self.blobs.contains_key(*path) && !path.is_symlink());
        [gone.map(|(path, _)| path).collect::<Vec<_>>(), arrived.collect()].map(|paths| {
            let programs = paths.into_iter().filter(|path| files::has_program_extension(path));
            programs.map(|path| self.shown(path)).collect()
        })
    }

    /// An absolute path as seen from the working directory.
    pub fn shown(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.here).unwrap_or(path).to_owned()
    }

    /// The programs at or under `target`, at the revision or on disk, named as `target` is.
    pub fn programs_under(&self, target: &Path) -> Result<Vec<PathBuf>, CallProblem> {
        let mut found = self.search(target, self, self.blobs.keys())?;
        if target.exists() {
            found.extend(self.search(target, &Disk, self.working.iter())?);
        }
        Ok(found)
    }

    /// Among the `listed` files of `source`, hidden ones apart. What only a link leads to comes last.
    fn search<'l>(
        &self,
        target: &Path,
        source: &dyn ModuleSource,
        listed: impl Iterator<Item = &'l PathBuf> + Clone,
    ) -> Result<Vec<PathBuf>, CallProblem> {
        let mut found = Vec::new();
        let mut searched = BTreeSet::new();
        let mut pending = VecDeque::from([target.to_owned()]);
        while let Some(start) = pending.pop_front() {
            let real = source.identify(&self.here.join(&start));
            self.ensure_history(&start, &real)?;
            let is_first_visit = searched.insert(real.clone());
            for (file, rest) in listed.clone().filter_map(|it| Some((it, it.strip_prefix(&real).ok()?))) {
                if rest.as_os_str().is_empty() {
                    let is_wanted = start == target || files::has_program_extension(&start);
                    found.extend(is_wanted.then(|| start.clone()));
                } else if !is_first_visit || rest.iter().any(|part| part.to_string_lossy().starts_with('.')) {
                    continue;
                } else if source.identify(file) != *file {
                    pending.push_back(start.join(rest));
                } else if files::has_program_extension(file) {
                    found.push(start.join(rest));
                }
            }
        }
        Ok(found)
    }

    /// Refuses a path whose programs would all pass for new, or for unchanged.
    fn ensure_history(&self, path: &Path, real: &Path) -> Result<(), CallProblem> {
        if let Some(submodule) = self.unknown.iter().find(|it| it.starts_with(real) || real.starts_with(it)) {
            let reason = Bilingual::new(
                "у git нет файлов этого подмодуля в прежней ревизии",
                "git does not have the files of this submodule at the old revision",
            );
            return Err(refusal(&self.shown(submodule), reason));
        }
        let has_programs = || match real.is_dir() {
            true => !matches!(files::expand(real), Err(CallProblem::NoSources { .. })),
            false => files::has_program_extension(path),
        };
        if !real.starts_with(&self.top) && has_programs() {
            let reason =
                Bilingual::new("этот путь ведёт за пределы репозитория", "it leads outside the repository");
            return Err(refusal(path, reason));
        }
        Ok(())
    }
}

impl ModuleSource for Revision {
    fn read(&self, path: &Path) -> Result<String, Bilingual> {
        let real = self.identify(path);
        if !real.starts_with(&self.top) {
            return Disk.read(&real);
        }
        let missing = || Bilingual::new("в этой ревизии такого файла нет", "this revision has no such file");
        let blob = self.blobs.get(&real).ok_or_else(missing)?;
        let bytes = self.bytes(blob).map_err(|reason| Bilingual::from_fn(|_| reason.clone()))?;
        files::decode(bytes).map(|text| text.into_owned())
    }

    fn programs_in(&self, directory: &Path) -> Vec<PathBuf> {
        let real = self.identify(directory);
        if !real.starts_with(&self.top) {
            return Disk.programs_in(&real);
        }
        let sources = self.blobs.keys().filter(|file| files::is_source_in(file, &real) && self.has(file));
        files::listing(directory, sources)
    }

    /// By the links of the revision, since the file may no longer be on disk.
    fn identify(&self, path: &Path) -> PathBuf {
        let parts = |path: &Path| path.iter().rev().map(PathBuf::from).collect::<Vec<_>>();
        let mut real = self.here.clone();
        let mut pending = parts(path);
        let mut links = 0..MAX_LINKS;
        while let Some(part) = pending.pop() {
            real = files::without_dots(&real.join(part));
            if let Some(target) = self.link_target(&real).filter(|_| links.next().is_some()) {
                real.pop();
                pending.extend(parts(&target));
            }
        }
        real
    }

    fn directory_in(&self, variable: &str) -> Option<PathBuf> {
        Disk.directory_in(variable)
    }

    fn extra_directories(&self) -> Vec<PathBuf> {
        Disk.extra_directories()
    }
}
