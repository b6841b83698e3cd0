//! Declarations with two names, and the places where a program writes one of those.

use flang_lang::diagnostic::problem::Kind;
use flang_lang::diagnostic::{Bilingual, Lang, Span};
use flang_lang::ir;

use super::Checker;
use crate::flang::syntax::tree::Name;

/// A use of what has two names.
pub struct Mention {
    pub span: Span,
    pub kind: Kind,
    /// Of the name that is written.
    pub lang: Lang,
    pub names: Bilingual,
}

impl<'a> Checker<'a> {
    /// With its second name, if it has one.
    pub(super) fn intern_declared(&mut self, declared: &Name) -> ir::Name {
        if self.modules.second_name(declared).is_none() {
            return self.intern(&declared.text);
        }
        let [russian, english] = [Lang::Ru, Lang::En].map(|lang| &self.modules.name_in(declared, lang).text);
        self.program.names.bilingual(russian, english)
    }

    /// For a message.
    pub(super) fn shown(&self, declared: &'a Name) -> &'a str {
        &self.modules.name_in(declared, self.linked.reader).text
    }

    /// Notes that `written` was taken for `meant`.
    pub(super) fn mention(&mut self, kind: Kind, written: &Name, meant: ir::Name) {
        let file = written.span.file;
        if meant.is_bilingual() && !self.modules.library.contains(&file) && !self.modules.is_input(file) {
            let names = Bilingual::from_fn(|lang| self.program.name_in(meant, lang).to_owned());
            self.mentions.push(Mention {
                span: written.span,
                kind,
                lang: Lang::of_name(&written.text),
                names,
            });
        }
    }

    pub(super) fn mention_declared(&mut self, kind: Kind, written: &Name, meant: &Name) {
        if self.modules.second_name(meant).is_some() {
            let meant = self.intern_declared(meant);
            self.mention(kind, written, meant);
        }
    }

    /// The function that a plan or a monad names.
    pub(super) fn function_named(&mut self, name: &Name) -> Option<ir::FunctionId> {
        let function = self.namespace.functions.get(name)?;
        self.mention_declared(Kind::Function, name, &self.judged.functions[function.index()].name);
        Some(function)
    }

    /// English only if the program writes such types, all in English, so that no new call changes what its
    /// callers parse. If it writes none, its other names decide in the same way.
    pub(super) fn json_language(&self) -> Lang {
        let has_types = self.mentions.iter().any(|it| it.kind == Kind::Type);
        let mut deciding = self.mentions.iter().filter(|it| it.kind == Kind::Type || !has_types).peekable();
        if deciding.peek().is_some() && deciding.all(|it| it.lang == Lang::En) { Lang::En } else { Lang::Ru }
    }

    /// A message must not call a function by a name that means another.
    pub(super) fn drop_hidden_english_names(&mut self) {
        for function in self.namespace.functions.without_english_name() {
            let name = &mut self.program.functions[function.index()].name;
            *name = name.without_english();
        }
    }
}
