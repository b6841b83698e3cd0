//! Results go to standard output, diagnostics to standard error. A reader that has gone away is no
//! error of ours.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use crate::diagnostic::{Diagnostic, Lang, Sources};
use crate::report::{Style, render_diagnostic};

pub fn out(text: impl Display) {
    let _ = writeln!(io::stdout().lock(), "{text}");
}

pub fn err(text: impl Display) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

pub fn lines(lines: impl IntoIterator<Item = impl Display>) {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let _ = lines.into_iter().try_for_each(|line| writeln!(out, "{line}"));
}

pub fn json(value: &impl serde::Serialize, pretty: bool) {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let written = crate::core::with_stack(|| match pretty {
        true => serde_json::to_writer_pretty(&mut out, value),
        false => serde_json::to_writer(&mut out, value),
    });
    let _ = written.map(|()| writeln!(out));
}

pub fn diagnostics<'d>(diagnostics: impl IntoIterator<Item = &'d Diagnostic>, sources: &Sources, lang: Lang) {
    let style = match io::stderr().is_terminal() {
        true => Style::Snippet { color: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) },
        false => Style::Line,
    };
    diagnostics.into_iter().for_each(|diagnostic| err(render_diagnostic(diagnostic, sources, lang, style)));
}
