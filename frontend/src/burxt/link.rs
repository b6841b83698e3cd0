//! Follows `use`, reading each file once. One that cannot be had is not judged, and is no error.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use flang_lang::diagnostic::problem::BurxtProblem;
use flang_lang::diagnostic::{Bilingual, Diagnostic, FileId, Lang, Localize, Severity, Sources};
use flang_lang::ir::outline::DeclarationKind;
use flang_lang::ir::with_stack;
use flang_lang::say;
use rustc_hash::FxHashSet;

use super::declared::{EFFECTS, MAIN};
use super::dialect::Burxt;
use super::syntax::parse;
use super::syntax::tree::{Digest, File, Function, Marks, Type};
use super::trees::{Trees, trees};
use super::{check, package};
use crate::language::{Language, Linked, MAX_FILES, MAX_PROGRAM_MIB, ModuleSource, beside};

/// What stands in for two files of Burxt's library when that is not at hand.
const BUILT_IN: [(&str, &str); 2] = [
    ("std/option.bx", "public enum Option<T> { None, Some(T) }\n"),
    ("std/result.bx", "use \"std/option.bx\";\npublic enum Result<T, E> { Ok(T), Error(E) }\n"),
];
/// In how many files of a directory the root of a fragment is sought.
const MOST_NEIGHBOURS: usize = 64;

pub fn link(path: &Path, text: &str, source: &dyn ModuleSource) -> Linked {
    let mut reader = Reader::starting_at(path, text, source);
    let main = main_of(&mut reader.files);
    let reached = reader.files.len();
    if let Some(whole) = reader.whole_program(path) {
        reader.follow(whole).ok();
    }
    Linked {
        language: &Burxt,
        sources: reader.sources,
        diagnostics: reader.diagnostics,
        module_name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        lang: Lang::En,
        reader: Lang::En,
        file_count: reader.files.len(),
        trees: Arc::new(Trees { files: reader.files, main, ids: reader.ids, reached }),
    }
}

pub fn with_root_text(linked: &Linked, text: &str) -> Linked {
    let old = trees(linked);
    let mut sources = Sources::default();
    for file in linked.sources.ids() {
        sources.add(
            linked.sources.path(file),
            if file == FileId::ROOT { text } else { linked.sources.text(file) },
        );
    }
    let (mut files, errors): (Vec<_>, Vec<_>) = old.ids.iter().map(|file| parse(&sources, *file)).unzip();
    let main = main_of(&mut files[..old.reached]);
    let trees = Arc::new(Trees { files, main, ids: old.ids.clone(), reached: old.reached });
    Linked {
        sources,
        diagnostics: errors.concat(),
        module_name: linked.module_name.clone(),
        trees,
        ..*linked
    }
}

fn main_of(files: &mut [File]) -> Option<Function> {
    let (root, used) = files.split_first_mut()?;
    let own = root.statements.first().map(|statement| statement.span);
    let body: Vec<_> = used.iter_mut().chain([root]).flat_map(|file| file.statements.drain(..)).collect();
    Some(Function {
        kind: DeclarationKind::Function,
        owner: None,
        name: MAIN.to_owned(),
        span: own.or(body.first().map(|statement| statement.span))?,
        marks: Marks::default(),
        generics: Vec::new(),
        params: Vec::new(),
        returns: Type::Named("Int".to_owned(), Vec::new()),
        effects: EFFECTS.map(str::to_owned).into(),
        requires: Vec::new(),
        ensures: Vec::new(),
        measure: None,
        next_precondition: None,
        body: Some(body),
        digest: Digest::default(),
    })
}

struct Reader<'a> {
    source: &'a dyn ModuleSource,
    sources: Sources,
    files: Vec<File>,
    ids: Vec<FileId>,
    diagnostics: Vec<Diagnostic>,
    known: FxHashSet<PathBuf>,
    /// Of all the texts read.
    bytes: usize,
}

impl<'a> Reader<'a> {
    fn starting_at(path: &Path, text: &str, source: &'a dyn ModuleSource) -> Self {
        let mut sources = Sources::default();
        let root = sources.add(path.display().to_string(), text);
        let (root, diagnostics) = parse(&sources, root);
        let known = FxHashSet::from_iter([source.identify(path)]);
        let mut reader = Reader {
            source,
            sources,
            files: Vec::new(),
            ids: vec![FileId::ROOT],
            diagnostics,
            known,
            bytes: text.len(),
        };
        reader.follow_uses(&root, path);
        reader.files.insert(0, root);
        reader
    }

    /// If the root uses names that it does not get by itself: the file beside it that has it in the largest program.
    fn whole_program(&self, path: &Path) -> Option<PathBuf> {
        (self.diagnostics.is_empty() && check::lacks_names(&self.files)).then_some(())?;
        let source = self.source;
        let own = source.identify(path);
        let mut neighbours = source.sources_in(path.parent()?, &Burxt);
        neighbours.retain(|other| !self.known.contains(&source.identify(other)));
        let size = |other: &PathBuf| {
            let known = Reader::starting_at(other, &source.read(other).ok()?, source).known;
            known.contains(&own).then_some(known.len())
        };
        let sized =
            neighbours.into_iter().take(MOST_NEIGHBOURS).filter_map(|other| Some((size(&other)?, other)));
        sized.max().map(|(_, root)| root)
    }

    fn follow_uses(&mut self, file: &File, path: &Path) {
        for used in &file.uses {
            if let Err(reason) = with_stack(|| self.follow_use(&used.text, path)) {
                let problem = BurxtProblem::UseNotRead { path: used.text.clone(), reason };
                self.diagnostics
                    .push(Diagnostic::error(problem, used.span).with_severity(Severity::Unjudged));
            }
        }
    }

    fn follow_use(&mut self, written: &str, importer: &Path) -> Result<(), Bilingual> {
        let Some(name) = written.strip_prefix("std/") else {
            let path = package::resolve(written, importer, self.source);
            return self.follow(path.unwrap_or_else(|| beside(importer, written)));
        };
        match (self.source.directory_in("BURXT_LIB"), BUILT_IN.into_iter().find(|(path, _)| *path == written))
        {
            (Some(library), _) => self.follow(library.join(name)),
            (None, Some((path, text))) if self.known.insert(path.into()) => self.add(Path::new(path), text),
            (None, Some(_)) => Ok(()),
            (None, None) => Err(Bilingual::new("не задана переменная BURXT_LIB", "BURXT_LIB is not set")),
        }
    }

    fn follow(&mut self, path: PathBuf) -> Result<(), Bilingual> {
        if !Burxt.has_extension(&path) {
            return Err(Bilingual::new("это не файл .bx", "it is not a .bx file"));
        }
        match self.known.insert(self.source.identify(&path)) {
            true => self.add(&path, &self.source.read(&path)?),
            false => Ok(()),
        }
    }

    fn add(&mut self, path: &Path, text: &str) -> Result<(), Bilingual> {
        if self.known.len() > MAX_FILES || self.bytes + text.len() > MAX_PROGRAM_MIB << 20 {
            return Err(Bilingual::new(
                format!("программа превысила бы предел в {MAX_FILES} файлов или {MAX_PROGRAM_MIB} МиБ"),
                format!("the program would pass the limit of {MAX_FILES} files or {MAX_PROGRAM_MIB} MiB"),
            ));
        }
        self.bytes += text.len();
        let id = self.sources.add(path.display().to_string(), text);
        let (file, errors) = parse(&self.sources, id);
        if let Some(error) = errors.first() {
            let line = error.span.map_or(1, |span| self.sources.position(span).line);
            return Err(Bilingual::from_fn(|lang| {
                let problem = error.problem.localize(lang);
                say!(lang, "строка {line}: {problem}", "line {line}: {problem}")
            }));
        }
        self.follow_uses(&file, path);
        self.files.push(file);
        self.ids.push(id);
        Ok(())
    }
}
