//! `burxt.package`, which names the directories that a `use` may start from.

use std::path::{Path, PathBuf};

use crate::language::ModuleSource;

const MANIFEST: &str = "burxt.package";

/// The file that `written` names, if its first segment is a dependency of the package that `importer` is in.
pub fn resolve(written: &str, importer: &Path, source: &dyn ModuleSource) -> Option<PathBuf> {
    let (name, rest) = written.split_once('/').filter(|(name, _)| !name.starts_with('.'))?;
    let importer = source.identify(importer);
    let mut directories = importer.ancestors().skip(1);
    let (root, manifest) = directories.find_map(|it| Some((it, source.read(&it.join(MANIFEST)).ok()?)))?;
    let directory = manifest.lines().find_map(|line| {
        match line.split('#').next()?.split_whitespace().collect::<Vec<_>>()[..] {
            ["dependency", own, directory] if own == name => Some(root.join(directory)),
            // Where `burxt fetch` has put it.
            ["dependency", own, url, tag] if own == name => {
                let key = format!("{}-{tag}", url.trim_end_matches('/'));
                Some(
                    root.join(".burxt/packages")
                        .join(key.replace(|it: char| !it.is_alphanumeric() && it != '_', "-")),
                )
            }
            _ => None,
        }
    })?;
    Some(directory.join(rest).components().collect())
}
