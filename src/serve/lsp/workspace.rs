//! The open documents, and what is known of the present text of each.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use flang_frontend::{Linked, ModuleSource};
use flang_lang::diagnostic::{FileId, Lang, Sources, Span};
use gen_lsp_types::{Location, Position, TextDocumentContentChangeEvent as Change, Uri};

use super::client::Abilities;
use super::position::{Encoding, Lines};
use super::proof::Judgement;
use super::{Host, Options, uri};
use crate::driver::Module;
use crate::files::{Buffers, Disk, Snapshot, identity};
use crate::report::Claim;

pub struct Document {
    pub path: PathBuf,
    /// Only a file has one, and so can be imported.
    pub identity: Option<PathBuf>,
    pub version: i32,
    pub text: Arc<str>,
    /// One that the latest edit had, and that `text` has as U+FFFD.
    pub lone_surrogate: Option<String>,
    is_edited: bool,
    /// Missing after an edit, and if the check panicked.
    pub analysis: Option<Analysis>,
}

/// It is replaced whole when the document or an import changes, so no verdict outlives its text.
pub struct Analysis {
    /// A later analysis has a greater one.
    pub stamp: u64,
    pub snapshot: Arc<Snapshot>,
    pub module: Module,
    pub judgement: Option<Judgement>,
    /// What is settled while there is no judgement yet.
    pub early: Vec<Claim>,
}

pub struct Workspace<'h> {
    pub host: &'h dyn Host,
    pub options: Options,
    pub abilities: Abilities,
    /// Where a document that is no file looks for its imports.
    pub root: PathBuf,
    /// By URI, as the editor spells it.
    pub documents: BTreeMap<String, Document>,
    stamps: u64,
}

impl<'h> Workspace<'h> {
    pub fn new(host: &'h dyn Host, options: Options) -> Self {
        let root = Disk.identify(Path::new("."));
        Self { host, options, abilities: Abilities::default(), root, documents: BTreeMap::new(), stamps: 0 }
    }

    pub fn open(&mut self, uri: String, language_id: &str, version: i32, text: &str) {
        let file = uri::to_path(&uri);
        let identity = file.as_ref().map(|path| identity(path));
        let path = file.unwrap_or_else(|| {
            let suffix = flang_frontend::suffix_for(language_id).unwrap_or_default();
            self.root.join(uri.replace(['/', '\\'], "-") + &suffix)
        });
        let document = Document {
            path,
            identity,
            version,
            text: text.into(),
            lone_surrogate: None,
            is_edited: true,
            analysis: None,
        };
        self.documents.insert(uri, document);
    }

    pub fn edit(&mut self, uri: &str, version: i32, changes: Vec<Change>) {
        let Some(document) = self.documents.get_mut(uri) else { return };
        (document.version, document.is_edited, document.analysis) = (version, true, None);
        for change in changes {
            document.text = changed(&document.text, change, self.abilities.encoding).into();
        }
    }

    /// Checks again what was edited, and what has an import that changed in a buffer or on disk.
    /// Returns the URIs of those documents.
    pub fn refresh(&mut self) -> Vec<String> {
        let buffers = self.documents.values().filter_map(|it| Some((it.identity.clone()?, it.text.clone())));
        let buffers = Arc::new(buffers.collect::<Buffers>());
        let present = Snapshot::new(buffers.clone());
        let is_due = |document: &Document| {
            document.is_edited
                || document.analysis.as_ref().is_some_and(|it| !it.snapshot.agrees_with(&present))
        };
        let mut due: Vec<_> = self.documents.iter_mut().filter(|(_, document)| is_due(document)).collect();
        // What is being typed gets the latest stamp, and so is proved first.
        due.sort_by_key(|(_, document)| document.is_edited);
        let mut renewed = Vec::new();
        for (uri, document) in due {
            self.stamps += 1;
            if document.analyse(Arc::new(Snapshot::new(buffers.clone())), self.stamps, self.options.lang) {
                renewed.push(uri.clone());
            }
        }
        renewed
    }

    pub fn view<'w>(&'w self, uri: &'w str) -> Option<View<'w>> {
        let document = self.documents.get(uri)?;
        let analysis = document.analysis.as_ref()?;
        let linked = &analysis.module.linked;
        let lines = Lines::new(linked.sources.text(FileId::ROOT), self.abilities.encoding);
        Some(View {
            workspace: self,
            uri,
            document,
            analysis,
            linked,
            sources: &linked.sources,
            lines: lines.shown_as(&document.text),
            lang: self.options.lang.unwrap_or(linked.lang),
        })
    }
}

fn changed(text: &str, change: Change, encoding: Encoding) -> String {
    match change {
        Change::TextDocumentContentChangeWholeDocument(whole) => whole.text,
        Change::TextDocumentContentChangePartial(part) => {
            let lines = Lines::new(text, encoding);
            let (start, end) = (lines.offset(part.range.start), lines.offset(part.range.end));
            [&text[..start], &part.text, &text[end.max(start)..]].concat()
        }
    }
}

impl Document {
    /// Returns whether the program is a new one. A search for a module also reads files that it passes over.
    fn analyse(&mut self, snapshot: Arc<Snapshot>, stamp: u64, reader: Option<Lang>) -> bool {
        self.is_edited = false;
        let module =
            catch_unwind(AssertUnwindSafe(|| Module::load_for(reader, &self.path, &self.text, &*snapshot)))
                .ok();
        if let Some((old, new)) = self.analysis.as_mut().zip(module.as_ref())
            && old.module.linked.has_same_files(&new.linked)
        {
            old.snapshot = snapshot;
            return false;
        }
        self.analysis =
            module.map(|module| Analysis { stamp, snapshot, module, judgement: None, early: Vec::new() });
        true
    }
}

/// All that a request about one document needs.
pub struct View<'w> {
    pub workspace: &'w Workspace<'w>,
    pub uri: &'w str,
    pub document: &'w Document,
    pub analysis: &'w Analysis,
    pub linked: &'w Linked,
    pub sources: &'w Sources,
    pub lines: Lines<'w>,
    /// Of messages.
    pub lang: Lang,
}

impl<'w> View<'w> {
    /// An empty span.
    pub fn cursor(&self, position: Position) -> Span {
        let offset = self.lines.offset(position) as u32;
        Span { file: FileId::ROOT, start: offset, end: offset }
    }

    /// On the claims of imports too.
    pub fn claims(&self) -> impl Iterator<Item = &'w Claim> + use<'w> {
        self.analysis.judgement.as_ref().map_or(&self.analysis.early, |judgement| &judgement.claims).iter()
    }

    pub fn own_claims(&self) -> impl Iterator<Item = &'w Claim> + use<'w> {
        self.claims().filter(|claim| claim.span.file == FileId::ROOT)
    }

    pub fn location(&self, span: Span) -> Option<Location> {
        if span.file == FileId::ROOT {
            return Some(Location { uri: Uri(self.uri.to_owned()), range: self.lines.range(span) });
        }
        let Workspace { host, abilities, documents, .. } = self.workspace;
        let path = Path::new(self.sources.path(span.file));
        let text = self.sources.text(span.file);
        let path = match self.linked.is_embedded(span.file) {
            true => host.library_file(Path::new(path.file_name()?), text)?,
            false => path.to_owned(),
        };
        let identity = identity(&path);
        let is_plain = path.is_absolute() && path.components().all(|part| part != Component::ParentDir);
        let (uri, buffer) = match documents.iter().find(|(_, it)| it.identity.as_ref() == Some(&identity)) {
            Some((uri, open)) => (uri.clone(), &*open.text),
            None => (uri::from_path(if is_plain { &path } else { &identity }), ""),
        };
        let range = Lines::new(text, abilities.encoding).shown_as(buffer).range(span);
        Some(Location { uri: Uri(uri), range })
    }
}

/// Whether `inner` is in `outer`, whose end counts: that is where the cursor is after a word.
pub fn covers(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && outer.start <= inner.start && inner.end <= outer.end
}
