//! From the text of a program to the ir of `flang_lang`. Each of `flang` and `burxt` is a [`Language`].
//!
//! - A language is added by implementing that trait and listing it here. No later stage names one, apart
//!   from the tools that exist for flang alone, such as the formatter.
//! - Parsing returns a tree and errors, and one cause gives one diagnostic.
//! - A program comes out only if it type-checked. What the ir cannot say exactly is named as not judged.
//! - Nothing here does I/O: files come through a [`ModuleSource`].

mod burxt;
mod emit;
pub mod flang;
mod language;
#[cfg(any(test, feature = "testing"))]
pub mod testing;

use std::path::Path;

pub use language::{Checked, Language, Linked, ModuleSource};

/// The first is that of a file whose extension names none.
pub const LANGUAGES: [&dyn Language; 2] = [&flang::Flang, &burxt::Burxt];

pub fn language_of(path: &Path) -> &'static dyn Language {
    LANGUAGES.into_iter().find(|language| language.has_extension(path)).unwrap_or(LANGUAGES[0])
}

pub fn is_flang(path: &Path) -> bool {
    language_of(path).name() == LANGUAGES[0].name()
}

/// What to put after the name of a text that is no file, so that it is read in the language with this `id`.
pub fn suffix_for(id: &str) -> Option<String> {
    let position = LANGUAGES.iter().position(|language| language.id() == id)?;
    Some(if position == 0 { String::new() } else { format!(".{}", LANGUAGES[position].extensions()[0]) })
}

/// Reads `text` and all that it imports. `path` gives its language, its name, and where to look for imports.
pub fn link(path: &Path, text: &str, source: &dyn ModuleSource) -> Linked {
    language_of(path).link(path, text, source)
}
