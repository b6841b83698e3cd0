//! What every language provides, and what it is given.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flang_lang::diagnostic::{Bilingual, Diagnostic, Lang, Sources, Span};
use flang_lang::ir::{DeclarationId, Dialect, FunctionId, Program};

/// The limits on one program with all its imports.
pub const MAX_FILES: usize = 5_000;
pub const MAX_PROGRAM_MIB: usize = 32;

/// The way from text to the ir. What the later stages ask of a program's language is its [`Dialect`].
pub trait Language: Dialect {
    /// In lower case, the usual one first.
    fn extensions(&self) -> &'static [&'static str];

    /// Parses `text` and all that it imports.
    fn link(&self, path: &Path, text: &str, source: &dyn ModuleSource) -> Linked;

    /// See [`Linked::check`].
    fn check(&self, linked: &Linked) -> Checked;

    /// See [`Linked::check_with_inputs`].
    fn check_with_inputs(&self, linked: &mut Linked, id: DeclarationId, inputs: &Inputs) -> WithInputs;

    /// See [`Linked::with_root_text`].
    fn with_root_text(&self, linked: &Linked, text: &str) -> Linked;

    /// Of the name at `cursor`, in a language whose tree an editor does not read for itself.
    fn meaning_at(&self, _linked: &Linked, _cursor: Span) -> Option<Meaning> {
        None
    }

    /// `None` if `text` does not parse, or the language has no formatter.
    fn format(&self, _text: &str) -> Option<String> {
        None
    }

    /// What editors and tools call it.
    fn id(&self) -> String {
        self.name().to_lowercase()
    }

    fn has_extension(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        self.extensions().contains(&extension.as_str())
    }
}

/// Each pairs a parameter's name with an expression.
pub type Inputs = [(String, String)];
pub type WithInputs = Result<(Program, Vec<FunctionId>), Vec<Diagnostic>>;

/// The files that imports may read.
pub trait ModuleSource {
    /// The error says why the file cannot be read.
    fn read(&self, path: &Path) -> Result<String, Bilingual>;

    /// The source files of any language directly in `directory`, sorted.
    fn programs_in(&self, directory: &Path) -> Vec<PathBuf>;

    fn sources_in(&self, directory: &Path, language: &dyn Language) -> Vec<PathBuf> {
        self.programs_in(directory).into_iter().filter(|path| language.has_extension(path)).collect()
    }

    /// One and the same path for every way of naming a file or a directory.
    fn identify(&self, path: &Path) -> PathBuf;

    /// Searched after the importer's own directory and its parents.
    fn extra_directories(&self) -> Vec<PathBuf>;

    /// The directory that this environment variable names, such as that of a language's library.
    fn directory_in(&self, _variable: &str) -> Option<PathBuf> {
        None
    }
}

/// For a program that may import only the library.
pub struct NoImports;

impl ModuleSource for NoImports {
    fn read(&self, _: &Path) -> Result<String, Bilingual> {
        Err(Bilingual::default())
    }

    fn programs_in(&self, _: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    fn identify(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    fn extra_directories(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// A root file and all that it imports, parsed.
#[derive(Clone)]
pub struct Linked {
    pub language: &'static dyn Language,
    /// The root's file is the first.
    pub sources: Sources,
    /// Of parsing and linking.
    pub diagnostics: Vec<Diagnostic>,
    /// Empty if the root has none.
    pub module_name: String,
    /// The language of the root's first keyword.
    pub lang: Lang,
    /// The language in which messages name what has two names. It starts as `lang`.
    pub reader: Lang,
    pub file_count: usize,
    /// Of a type that only `language` knows. Its checker panics on any other.
    pub(crate) trees: Arc<dyn Any + Send + Sync>,
}

impl Linked {
    /// The same files, with `text` for a root. It must import what the root does.
    pub fn with_root_text(&self, text: &str) -> Linked {
        self.language.with_root_text(self, text)
    }

    /// Resolves names and checks types.
    pub fn check(&self) -> Checked {
        let checked = self.language.check(self);
        let mut programs = checked.program.iter().chain(&checked.rejected);
        debug_assert_eq!(programs.try_for_each(Program::validate), Ok(()));
        checked
    }

    /// The program of [`check`](Self::check), followed by one function without parameters for each
    /// input of `declaration`; their ids come back in the order of the parameters.
    ///
    /// Each expression becomes a file of `sources`. It may use hidden declarations, and only its base type
    /// is checked.
    pub fn check_with_inputs(&mut self, declaration: DeclarationId, inputs: &Inputs) -> WithInputs {
        self.language.check_with_inputs(self, declaration, inputs)
    }
}

/// What a name stands for.
pub struct Meaning {
    /// Of the name, or of the expression that it heads.
    pub span: Span,
    pub definition: Span,
    /// The lines that declare it.
    pub code: Vec<String>,
    pub claims: Vec<Span>,
}

pub struct Checked {
    /// `None` exactly when some diagnostic is an error.
    pub program: Option<Program>,
    /// A program that parsed but has errors, if its language puts stand-ins for the bodies that are wrong.
    pub rejected: Option<Program>,
    /// Of parsing, linking and checking, in source order.
    pub diagnostics: Vec<Diagnostic>,
    pub function_count: usize,
    /// The functions marked `тотальная`.
    pub total_count: usize,
    pub type_count: usize,
    /// No linked file has a syntax error.
    pub parsed: bool,
}

/// The file that `importer` means by a `relative` path.
pub fn beside(importer: &Path, relative: &str) -> PathBuf {
    importer.parent().unwrap_or(Path::new("")).join(relative).components().collect()
}
