//! Follows `use`, reading each file once. One that cannot be had is not judged, and is no error.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flang_lang::diagnostic::problem::BurxtProblem;
use flang_lang::diagnostic::{Bilingual, Diagnostic, Lang, Localize, Severity, Sources};
use flang_lang::say;
use rustc_hash::FxHashSet;

use super::dialect::Burxt;
use super::syntax::parse;
use super::syntax::tree::File;
use crate::language::{Language, Linked, MAX_FILES, MAX_PROGRAM_MIB, ModuleSource, beside};

/// The root first.
pub fn files(linked: &Linked) -> Arc<Vec<File>> {
    Arc::clone(&linked.trees).downcast().expect("a program is checked by the language that linked it")
}

pub fn link(path: &Path, text: &str, source: &dyn ModuleSource) -> Linked {
    let mut sources = Sources::default();
    let root = sources.add(path.display().to_string(), text);
    let (root, mut diagnostics) = parse(&sources, root);
    let mut pending: VecDeque<_> = root.uses.iter().map(|used| (path.to_owned(), used.clone())).collect();
    let known = FxHashSet::from_iter([source.identify(path)]);
    let mut reader = Reader { source, sources, known, bytes: text.len() };
    let mut files = vec![root];
    while let Some((importer, used)) = pending.pop_front() {
        match reader.follow(&used.text, &importer) {
            Ok(None) => {}
            Ok(Some((path, file))) => {
                pending.extend(file.uses.iter().map(|used| (path.clone(), used.clone())));
                files.push(file);
            }
            Err(reason) => {
                let problem = BurxtProblem::UseNotRead { path: used.text, reason };
                diagnostics.push(Diagnostic::error(problem, used.span).with_severity(Severity::Unjudged));
            }
        }
    }
    Linked {
        language: &Burxt,
        sources: reader.sources,
        diagnostics,
        module_name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        lang: Lang::En,
        reader: Lang::En,
        file_count: files.len(),
        trees: Arc::new(files),
    }
}

struct Reader<'a> {
    source: &'a dyn ModuleSource,
    sources: Sources,
    known: FxHashSet<PathBuf>,
    /// Of all the texts read.
    bytes: usize,
}

impl Reader<'_> {
    /// `None` for a file that was met before.
    fn follow(&mut self, written: &str, importer: &Path) -> Result<Option<(PathBuf, File)>, Bilingual> {
        let path: PathBuf = match written.strip_prefix("std/") {
            Some(name) => (self.source.directory_in("BURXT_LIB").map(|library| library.join(name)))
                .ok_or_else(|| Bilingual::new("не задана переменная BURXT_LIB", "BURXT_LIB is not set"))?,
            None => beside(importer, written),
        };
        if !Burxt.has_extension(&path) {
            return Err(Bilingual::new("это не файл .bx", "it is not a .bx file"));
        }
        if !self.known.insert(self.source.identify(&path)) {
            return Ok(None);
        }
        let text = self.source.read(&path)?;
        if self.known.len() > MAX_FILES || self.bytes + text.len() > MAX_PROGRAM_MIB << 20 {
            return Err(Bilingual::new(
                format!("программа превысила бы предел в {MAX_FILES} файлов или {MAX_PROGRAM_MIB} МиБ"),
                format!("the program would pass the limit of {MAX_FILES} files or {MAX_PROGRAM_MIB} MiB"),
            ));
        }
        self.bytes += text.len();
        let id = self.sources.add(path.display().to_string(), &text);
        let (file, errors) = parse(&self.sources, id);
        let Some(error) = errors.first() else { return Ok(Some((path, file))) };
        let line = error.span.map_or(1, |span| self.sources.position(span).line);
        Err(Bilingual::from_fn(|lang| {
            let problem = error.problem.localize(lang);
            say!(lang, "строка {line}: {problem}", "line {line}: {problem}")
        }))
    }
}
