//! Results go to standard output, diagnostics to standard error. A reader that has gone away is no
//! error of ours.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use crate::diagnostic::{Diagnostic, Lang, Sources};
use crate::report::{Style, render_diagnostic};

pub fn out(text: impl Display) {
    let _ = writeln!(io::stdout().lock(), "{text}");
}

pub fn err(text: impl Display) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

pub fn json(value: &serde_json::Value, pretty: bool) {
    out(crate::core::with_stack(|| if pretty { format!("{value:#}") } else { value.to_string() }));
}

pub fn diagnostics<'d>(diagnostics: impl IntoIterator<Item = &'d Diagnostic>, sources: &Sources, lang: Lang) {
    let style = match io::stderr().is_terminal() {
        true => Style::Snippet { color: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) },
        false => Style::Line,
    };
    diagnostics.into_iter().for_each(|diagnostic| err(render_diagnostic(diagnostic, sources, lang, style)));
}
