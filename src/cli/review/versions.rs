//! Which files a review compares, and which is a version of which.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use flang_frontend::ModuleSource;
use flang_frontend::flang::syntax;
use flang_lang::diagnostic::Bilingual;
use flang_lang::diagnostic::problem::CallProblem;

use crate::cli::revision::Revision;
use crate::files::{self, Disk};

/// Two versions of one file, either of which may not exist.
pub struct Versions {
    /// `None` if this is the one file that was asked about.
    pub label: Option<String>,
    pub old: Option<PathBuf>,
    pub new: Option<PathBuf>,
    pub is_moved: bool,
}

impl Versions {
    fn labelled(name: &Path, old: Option<PathBuf>, new: Option<PathBuf>) -> Versions {
        Versions { label: Some(name.display().to_string()), old, new, is_moved: false }
    }
}

pub fn between(paths: &[PathBuf]) -> Result<Vec<Versions>, CallProblem> {
    let [old, new] = paths else {
        let detail = Bilingual::new(
            "нужны два пути, старый и новый, или --git",
            "review needs two paths, OLD and NEW, or --git",
        );
        return Err(CallProblem::Usage { detail });
    };
    if !old.is_dir() || !new.is_dir() {
        let [old, new] = [old, new].map(|path| Some(path.clone()));
        return Ok(vec![Versions { label: None, old, new, is_moved: false }]);
    }
    let mut names = BTreeSet::new();
    for root in [old, new] {
        let programs = match files::expand(root) {
            Err(CallProblem::NoSources { .. }) => Vec::new(),
            found => found?,
        };
        names.extend(programs.iter().filter_map(|path| path.strip_prefix(root).ok().map(Path::to_owned)));
    }
    if names.is_empty() {
        return Err(CallProblem::NoSources { pattern: new.display().to_string() });
    }
    let under = |root: &Path, name: &Path| Some(root.join(name)).filter(|path| path.is_file());
    let all = names.iter().map(|name| Versions::labelled(name, under(old, name), under(new, name)));
    Ok(follow_moves(all.collect(), Default::default(), &Disk))
}

pub fn since(revision: &Revision, paths: &[PathBuf]) -> Result<Vec<Versions>, CallProblem> {
    let here = [PathBuf::from(".")];
    let mut all = Vec::new();
    let mut seen = BTreeSet::new();
    for target in if paths.is_empty() { &here } else { paths } {
        let found = revision.programs_under(target)?;
        if found.is_empty() {
            return Err(CallProblem::NoSources { pattern: target.display().to_string() });
        }
        for path in found.iter().map(|path| path.strip_prefix(".").unwrap_or(path)) {
            // A link that only one side has leads to a file that both may have.
            let names = |other: &dyn ModuleSource| [path.to_owned(), revision.shown(&other.identify(path))];
            let old = names(&Disk).into_iter().find(|it| revision.has(it));
            let new = names(revision).into_iter().find(|it| revision.has_working(it));
            let home = |file: &Path| file.parent().unwrap_or(file).to_owned();
            let identity = |file: &Option<PathBuf>, source: &dyn ModuleSource| {
                file.as_ref().map(|file| [source.identify(file), source.identify(&home(file))])
            };
            if seen.insert([identity(&old, revision), identity(&new, &Disk)]) {
                all.push(Versions::labelled(path, old, new));
            }
        }
    }
    let mut all = follow_moves(all, revision.gone_and_arrived(), revision);
    if let ([only], [versions]) = (paths, all.as_mut_slice())
        && only.is_file()
    {
        versions.label = None;
    }
    Ok(all)
}

/// A file that only one side has.
struct Stray {
    path: PathBuf,
    /// Its place among the versions, unless it is outside the paths that were named.
    position: Option<usize>,
    module: Option<Box<str>>,
    lines: BTreeSet<String>,
}

impl Stray {
    /// The percentage of lines that two files share, if one may have become the other.
    fn likeness(&self, other: &Stray) -> Option<usize> {
        let shared = 200 * self.lines.intersection(&other.lines).count()
            / (self.lines.len() + other.lines.len()).max(1);
        let is_namesake = self.path.file_name() == other.path.file_name()
            || (self.module.is_some() && self.module == other.module);
        (self.position.or(other.position).is_some() && (shared >= 50 || is_namesake)).then_some(shared)
    }
}

/// Joins each file that is gone with the new one that is most like it. `outside` has more of both kinds.
fn follow_moves(
    mut all: Vec<Versions>,
    outside: [Vec<PathBuf>; 2],
    history: &dyn ModuleSource,
) -> Vec<Versions> {
    if all.iter().all(|it| it.old.is_some() && it.new.is_some()) {
        return all;
    }
    let strays = |side: usize, source: &dyn ModuleSource| {
        let alone =
            |it: &Versions| [&it.old, &it.new][side].clone().filter(|_| it.old.is_none() || it.new.is_none());
        let named = all.iter().enumerate().filter_map(|(at, it)| Some((alone(it)?, Some(at))));
        let mut seen = BTreeSet::new();
        let paths = named.chain(outside[side].iter().map(|path| (path.clone(), None)));
        let stray = |(path, position): (PathBuf, _)| {
            let text = source.read(&path).ok().filter(|_| seen.insert(source.identify(&path)))?;
            let lines =
                text.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect();
            Some(Stray { path, position, module: syntax::module_name(&text), lines })
        };
        paths.filter_map(stray).collect::<Vec<_>>()
    };
    let gone = strays(0, history);
    let arrived = strays(1, &Disk);
    let pairs = gone.iter().flat_map(|old| arrived.iter().map(move |new| (old, new)));
    let mut pairs: Vec<_> = pairs.filter_map(|(old, new)| Some((old.likeness(new)?, old, new))).collect();
    pairs.sort_by_key(|(likeness, old, new)| {
        std::cmp::Reverse((*likeness, old.path.file_name() == new.path.file_name()))
    });

    let mut taken = [BTreeSet::new(), BTreeSet::new()];
    for (_, old, new) in pairs {
        let Some(position) = new.position.or(old.position) else { continue };
        if taken[0].contains(&old.path) || taken[1].contains(&new.path) {
            continue;
        }
        taken[0].insert(&old.path);
        taken[1].insert(&new.path);
        old.position.into_iter().for_each(|at| all[at].old = None);
        let label = all[position].label.take();
        all[position] =
            Versions { label, old: Some(old.path.clone()), new: Some(new.path.clone()), is_moved: true };
    }
    all.retain(|it| it.old.is_some() || it.new.is_some());
    all
}
