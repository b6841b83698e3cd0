//! Source text in one layout, and perhaps with the keywords of one language.
//!
//! It works on tokens, so comments, sugar and the author's line breaks stay. Nothing here is trusted:
//! the result is parsed again, and given out only if it is the same program.

mod compare;
mod document;
mod indent;
mod lines;
mod render;
#[cfg(test)]
mod tests;
mod translate;
mod wording;

use flang_lang::diagnostic::problem::SyntaxProblem;
use flang_lang::diagnostic::{Diagnostic, Lang, MAX_SOURCE_MIB, Severity, Sources, Span};
use rustc_hash::FxHashSet;

use document::Document;
use lines::Respellings;
use translate::{Caution, Translator};

const BOM: &str = "\u{feff}";

#[derive(Default)]
pub struct FormatOptions {
    /// The language to translate the keywords into.
    pub keywords: Option<Lang>,
    /// What the imported modules declare. A type of theirs named `вес` is not the built-in one.
    pub imported: FxHashSet<Box<str>>,
}

pub struct Formatted {
    pub text: String,
    /// Of the declarations that are not judged, and so were left as they are.
    pub unjudged: Vec<Diagnostic>,
}

/// Keeps a BOM, and CRLF if the first line ends so. Diagnostics point into `text` as the root file.
pub fn format(text: &str, options: &FormatOptions) -> Result<Formatted, Vec<Diagnostic>> {
    let sources = sources_of(text);
    let original = Document::read(&sources);
    if original.diagnostics.iter().any(Diagnostic::is_error) {
        return Err(original.diagnostics);
    }
    let translator = options.keywords.map(|lang| Translator::new(&original, lang, &options.imported));
    let accept = |draft| {
        let unjudged = original.diagnostics.iter().filter(|it| it.severity == Severity::Unjudged);
        Ok(Formatted { text: saved_like(text, draft), unjudged: unjudged.cloned().collect() })
    };
    let refuse =
        |problem, span: Option<Span>| Err(vec![Diagnostic::error(problem, span.unwrap_or_default())]);
    let mut cautions = vec![Caution::None; original.declarations.len()];
    loop {
        let respellings = translator.as_ref().map_or_else(Respellings::default, |it| it.respell(&cautions));
        let Some(draft) = render::render(&original, &respellings, MAX_SOURCE_MIB << 20) else {
            return refuse(SyntaxProblem::TooLongOnceFormatted { limit: MAX_SOURCE_MIB }, None);
        };
        if draft == original.text {
            return accept(draft);
        }
        let draft_sources = sources_of(&draft);
        let reread = Document::read(&draft_sources);
        let misread: Vec<_> = compare::misread(&original, &reread).collect();
        if misread.is_empty() && compare::is_same_program(&original, &reread, translator.as_ref()) {
            return accept(draft);
        }
        let raised = misread.iter().filter(|&&at| translator.is_some() && cautions[at].raise()).count();
        if raised == 0 {
            let token = misread.first().and_then(|&at| original.declarations[at].tokens.first());
            return refuse(SyntaxProblem::Unformattable, token.map(|token| token.span));
        }
    }
}

fn sources_of(text: &str) -> Sources {
    let mut sources = Sources::default();
    sources.add("", text);
    sources
}

/// `text` with the BOM and the line ends of `original`.
pub fn saved_like(original: &str, text: String) -> String {
    let has_crlf = original.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    let text = if has_crlf { text.replace('\n', "\r\n") } else { text };
    if original.starts_with(BOM) { format!("{BOM}{text}") } else { text }
}
