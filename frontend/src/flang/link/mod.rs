//! Reads a module and everything that it imports, each file once.

mod ast_json;
mod browse;
mod catalogue;
mod search;
mod visibility;
mod vocabulary;

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use flang_lang::diagnostic::problem::{CallProblem, LinkProblem};
use flang_lang::diagnostic::{Bilingual, Diagnostic, FileId, Localize, Sources, Span, closest};
use flang_lang::ir::with_stack;
use flang_stdlib::{LIBRARY, LibraryModule};
use rustc_hash::{FxHashMap, FxHashSet};

pub use browse::library_names;
pub use catalogue::library_exporter;
use search::{Found, Search};
use visibility::Offer;

use crate::flang::dialect::Flang;
use crate::flang::syntax;
use crate::flang::syntax::tree::{Import, Module};
use crate::language::{Linked, MAX_FILES, MAX_PROGRAM_MIB, ModuleSource, beside};

/// Files in one chain of imports, the root included.
const MAX_IMPORT_DEPTH: usize = 200;

/// The trees of a linked program.
pub struct Modules {
    /// The root first, then its imports in the order in which they were reached.
    pub trees: Vec<Module>,
    pub offers: FxHashMap<FileId, Offer>,
    /// The imports that have the text of a library module, and that import only such.
    pub library: FxHashSet<FileId>,
    /// The module of plans, if some module has got it without an import.
    pub vocabulary: Option<FileId>,
    /// Some declarations are missing, and their names are not known.
    pub incomplete: bool,
}

impl Linked {
    /// For the checker, which must never take another language's program for an empty one.
    pub(super) fn modules(&self) -> &Modules {
        self.flang_modules().expect("a program is checked by the language that linked it")
    }

    /// `None` for a program in another language.
    fn flang_modules(&self) -> Option<&Modules> {
        self.trees.downcast_ref()
    }

    pub(super) fn with_flang_root(&self, text: &str) -> Linked {
        let Some(old) = self.flang_modules() else { return self.clone() };
        let mut sources = Sources::default();
        let mut diagnostics = Vec::new();
        let mut trees = Vec::new();
        for file in old.files() {
            let text = if file == FileId::ROOT { text } else { self.sources.text(file) };
            sources.add(self.sources.path(file), text);
            let (tree, errors) = syntax::parse(&sources, file);
            trees.push(tree);
            diagnostics.extend(errors);
        }
        let modules = Modules { trees, offers: old.offers.clone(), library: old.library.clone(), ..*old };
        let module_name = self.module_name.clone();
        Linked { sources, diagnostics, module_name, trees: Arc::new(modules), ..*self }
    }
}

pub fn link(path: &Path, text: &str, source: &dyn ModuleSource) -> Linked {
    let mut linker = Linker {
        source,
        search: Search::new(source),
        sources: Sources::default(),
        diagnostics: Vec::new(),
        modules: Vec::new(),
        offers: FxHashMap::default(),
        known: FxHashMap::default(),
        embedded: FxHashMap::default(),
        library: FxHashSet::default(),
        open: Vec::new(),
        bytes: 0,
        incomplete: false,
    };
    linker.load(path, text, None);
    let file_count = linker.modules.len();
    let vocabulary = linker.add_vocabulary();
    let Linker { sources, mut diagnostics, modules, offers, library, incomplete, .. } = linker;
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    let trees: Vec<Module> = modules.into_iter().filter_map(|(_, module)| Rc::into_inner(module)).collect();
    let incomplete = incomplete || trees.iter().any(|module| module.incomplete);
    Linked {
        language: &Flang,
        sources,
        diagnostics,
        module_name: name_of(&trees[0]),
        lang: trees[0].lang,
        reader: trees[0].lang,
        file_count,
        trees: Arc::new(Modules { trees, offers, library, vocabulary, incomplete }),
    }
}

fn name_of(module: &Module) -> String {
    module.name.as_ref().map(|name| name.text.to_string()).unwrap_or_default()
}

struct Linker<'a> {
    source: &'a dyn ModuleSource,
    search: Search<'a>,
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
    modules: Vec<(FileId, Rc<Module>)>,
    offers: FxHashMap<FileId, Offer>,
    /// Positions in `modules`, each with the path that led there, by identified path.
    known: FxHashMap<PathBuf, Vec<(usize, PathBuf)>>,
    /// The same for embedded modules, by file name. No path on disk leads to these.
    embedded: FxHashMap<&'static str, usize>,
    library: FxHashSet<FileId>,
    /// The chain of imports being followed.
    open: Vec<usize>,
    /// Of all the texts loaded.
    bytes: usize,
    incomplete: bool,
}

impl Linker<'_> {
    fn load(&mut self, path: &Path, text: &str, embedded: Option<&LibraryModule>) -> usize {
        self.bytes += text.len();
        let file = self.sources.add(path.display().to_string(), text);
        let (module, diagnostics) = syntax::parse(&self.sources, file);
        let module = Rc::new(module);
        let position = self.modules.len();
        self.diagnostics.extend(diagnostics);
        self.offers.insert(file, Offer::new(&module));
        match embedded {
            Some(embedded) => _ = self.embedded.insert(embedded.file, position),
            None => {
                self.known.entry(self.source.identify(path)).or_default().push((position, path.to_owned()))
            }
        }
        self.modules.push((file, Rc::clone(&module)));
        self.open.push(position);
        let mut is_library =
            embedded.is_some() || (file != FileId::ROOT && LibraryModule::with_text(text).is_some());
        for import in &module.imports {
            // Nothing on disk can stand in for what an embedded module imports.
            let followed = match embedded.and(LibraryModule::named(&import.module.text)) {
                Some(imported) => Ok(self.embed(imported)),
                None => with_stack(|| self.follow(import, path)),
            };
            is_library &= followed.as_ref().is_ok_and(|at| self.library.contains(&self.modules[*at].0));
            match followed {
                Ok(imported) => {
                    self.offers.entry(file).or_default().imports.push(self.modules[imported].0);
                    self.take(file, import, imported);
                }
                Err(error) => {
                    self.diagnostics.push(error);
                    self.incomplete = true;
                }
            }
        }
        self.library.extend(is_library.then_some(file));
        self.open.pop();
        position
    }

    fn embed(&mut self, module: &LibraryModule) -> usize {
        let known = self.embedded.get(module.file).copied();
        known.unwrap_or_else(|| self.load(&module.path(), module.text, Some(module)))
    }

    /// A file that is there but cannot be read is an error, and no reason to take another.
    fn is_missing(&self, path: &Path) -> bool {
        let beside = self.source.sources_in(path.parent().unwrap_or(Path::new("")), &Flang);
        beside.iter().all(|other| other.file_name() != path.file_name())
    }

    fn follow(&mut self, import: &Import, importer: &Path) -> Result<usize, Diagnostic> {
        let module = import.module.text.to_string();
        // Tools expect a missing module to be reported at the start of its importer.
        let file_start = Span { start: 0, end: 0, ..import.span };
        let path: PathBuf = match &import.path {
            Some(relative) => beside(importer, relative),
            None => match self.search.find(&module, importer) {
                Found::One(path) => path,
                Found::Several(paths) => {
                    let problem = LinkProblem::ImportAmbiguous { module, paths: listed(&paths) };
                    return Err(Diagnostic::error(problem, import.span));
                }
                Found::Embedded(library) => return Ok(self.embed(library)),
                Found::Nothing { modules, .. } if modules.contains(&import.module.text) => {
                    importer.to_owned()
                }
                Found::Nothing { searched, modules, unreadable } => {
                    let library = LIBRARY.iter().flat_map(|it| it.names);
                    let suggestion = closest(&module, modules.iter().map(|name| &**name).chain(library));
                    let searched: Vec<_> = searched.iter().map(|it| self.source.identify(it)).collect();
                    let problem = LinkProblem::ImportNotFound { module, directories: listed(&searched) };
                    let notes = unreadable.into_iter().map(|(path, reason)| {
                        let problem = CallProblem::Unreadable { path: path.display().to_string(), reason };
                        Bilingual::from_fn(|lang| problem.localize(lang))
                    });
                    let error = Diagnostic::error(problem, file_start).with_notes(notes.collect());
                    return Err(error.with_suggestion(suggestion).with_typo_in(&import.module.text));
                }
            },
        };
        let loaded = self.known.get(&self.source.identify(&path)).cloned().unwrap_or_default();
        if let Some((position, _)) = loaded.iter().find(|(at, first)| self.imports_alike(*at, [first, &path]))
        {
            return Ok(*position);
        }
        if self.open.len() == MAX_IMPORT_DEPTH {
            let problem = LinkProblem::ImportsTooDeep { module, limit: MAX_IMPORT_DEPTH };
            return Err(Diagnostic::error(problem, import.span));
        }
        let text = match self.source.read(&path) {
            Ok(text) => text,
            Err(reason) => {
                if let Some(library) = LibraryModule::at(&path).filter(|_| self.is_missing(&path)) {
                    return Ok(self.embed(library));
                }
                let problem =
                    LinkProblem::ImportUnreadable { module, path: path.display().to_string(), reason };
                return Err(Diagnostic::error(problem, file_start));
            }
        };
        if self.modules.len() == MAX_FILES || self.bytes + text.len() > MAX_PROGRAM_MIB << 20 {
            let problem = LinkProblem::TooMuchImported { module, files: MAX_FILES, size: MAX_PROGRAM_MIB };
            return Err(Diagnostic::error(problem, import.span));
        }
        Ok(self.load(&path, &text, None))
    }

    /// A link to a file looks for imports beside the link, so one file may be two different modules.
    fn imports_alike(&mut self, position: usize, paths: [&Path; 2]) -> bool {
        let source = self.source;
        let home = |path: &Path| source.identify(path.parent().unwrap_or(Path::new("")));
        let finds_the_same = |import: &Import| {
            let [one, other] = paths.map(|importer| {
                let path = match &import.path {
                    Some(relative) => beside(importer, relative),
                    None => match self.search.find(&import.module.text, importer) {
                        Found::One(path) => path,
                        _ => return None,
                    },
                };
                Some((source.identify(&path), home(&path)))
            });
            one == other
        };
        home(paths[0]) == home(paths[1]) || self.modules[position].1.imports.iter().all(finds_the_same)
    }

    fn has_alias(&self, file: FileId, name: &str) -> bool {
        LibraryModule::named(name).is_some_and(|module| {
            module.text == self.sources.text(file)
                || self.embedded.get(module.file).is_some_and(|at| self.modules[*at].0 == file)
        })
    }

    /// Shows `importer` what `import` asks of the module at `position`.
    fn take(&mut self, importer: FileId, import: &Import, position: usize) {
        let (file, imported) = &self.modules[position];
        let module = import.module.text.to_string();
        if let Some(from) = self.open.iter().position(|&open| open == position) {
            let circle = self.open[from..].iter().chain([&position]);
            let names: Vec<String> =
                circle.map(|&at| format!("«{}»", name_of(&self.modules[at].1))).collect();
            let problem = LinkProblem::ImportCycle { chain: names.join(" → ") };
            self.diagnostics.push(Diagnostic::error(problem, import.span));
        } else if name_of(imported) != module && !imported.incomplete && !self.has_alias(*file, &module) {
            let (module, path) = (module.clone(), self.sources.path(*file).to_owned());
            let problem = match &imported.name {
                Some(name) => LinkProblem::OtherModule { module, path, declared: name.text.to_string() },
                None => LinkProblem::NotAModule { module, path },
            };
            self.diagnostics.push(Diagnostic::error(problem, import.module.span));
        }
        let offer = self.offers.entry(*file).or_default();
        offer.taken_whole.extend(import.only.is_none().then_some(importer));
        for wanted in import.only.iter().flatten() {
            let (module, name) = (module.clone(), wanted.text.to_string());
            let error = if offer.declared.contains(&wanted.text) {
                (!offer.is_exported(&name))
                    .then(|| Diagnostic::error(LinkProblem::NotExported { module, name }, wanted.span))
            } else {
                let suggestion = closest(&name, offer.declared.iter().map(|name| &**name));
                let error = Diagnostic::error(LinkProblem::NotDeclared { module, name }, wanted.span);
                (!imported.incomplete).then(|| error.with_suggestion(suggestion).with_typo_in(&wanted.text))
            };
            self.incomplete |= error.is_some();
            self.diagnostics.extend(error);
            offer.take(&wanted.text, importer);
        }
    }
}

fn listed(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ")
}
