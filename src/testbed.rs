//! What the integration tests need from inside the crate. Not a stable interface.

use crate::diagnostic::{Diagnostic, Lang, Localize, Sources};
use crate::syntax::flang;
use crate::syntax::tree::Module;

/// The source printed from its tree, or its diagnostics.
pub fn reprint(source: &str, english: bool) -> Result<String, String> {
    let lang = if english { Lang::En } else { Lang::Ru };
    parse_cleanly(source).map(|module| flang::print(&module, lang))
}

/// The tree of the source without positions and keyword language, or its diagnostics.
pub fn tree(source: &str) -> Result<String, String> {
    parse_cleanly(source).map(|module| flang::outline(&module))
}

fn parse_cleanly(source: &str) -> Result<Module, String> {
    let mut sources = Sources::default();
    let file = sources.add("", source);
    let (module, diagnostics) = flang::parse(&sources, file);
    let describe = |diagnostic: &Diagnostic| {
        let at = sources.position(diagnostic.span.unwrap_or_default());
        format!(
            "{}:{}: {}: {}\n",
            at.line,
            at.column,
            diagnostic.code(),
            diagnostic.problem.localize(Lang::En)
        )
    };
    if diagnostics.is_empty() { Ok(module) } else { Err(diagnostics.iter().map(describe).collect()) }
}
