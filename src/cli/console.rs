//! Results go to standard output, diagnostics to standard error. A reader that has gone away is no
//! error of ours.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Diagnostic, Lang, Sources};

use crate::features::commands::Console;
use crate::report::{Style, render_diagnostic};

/// The first failure to deliver a result, such as a full disk.
static LOST_OUTPUT: OnceLock<String> = OnceLock::new();
static READER_IS_GONE: AtomicBool = AtomicBool::new(false);

fn deliver(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    note_delivery(write(&mut out).and_then(|()| out.flush()));
}

pub fn note_delivery(outcome: io::Result<()>) {
    match outcome {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            READER_IS_GONE.store(true, Ordering::Relaxed)
        }
        Err(error) => _ = LOST_OUTPUT.get_or_init(|| error.to_string()),
    }
}

/// Whether every result so far was delivered.
pub fn has_reader() -> bool {
    !READER_IS_GONE.load(Ordering::Relaxed) && LOST_OUTPUT.get().is_none()
}

pub fn lost_output() -> Option<CallProblem> {
    Some(CallProblem::Unwritable { path: "stdout".to_owned(), detail: LOST_OUTPUT.get()?.clone() })
}

pub fn out(text: impl Display) {
    lines([text]);
}

pub fn bytes(bytes: impl AsRef<[u8]>) {
    deliver(|out| out.write_all(bytes.as_ref()));
}

pub fn err(text: impl Display) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

pub fn lines(lines: impl IntoIterator<Item = impl Display>) {
    deliver(|out| lines.into_iter().try_for_each(|line| writeln!(out, "{line}")));
}

pub fn json(value: &impl serde::Serialize, pretty: bool) {
    deliver(|out| {
        flang_lang::ir::with_stack(|| match pretty {
            true => serde_json::to_writer_pretty(&mut *out, value),
            false => serde_json::to_writer(&mut *out, value),
        })?;
        writeln!(out)
    });
}

pub fn has_color(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

pub fn diagnostics<'d>(diagnostics: impl IntoIterator<Item = &'d Diagnostic>, sources: &Sources, lang: Lang) {
    let style = match io::stderr().is_terminal() {
        true => Style::Snippet { color: has_color(&io::stderr()) },
        false => Style::Line,
    };
    diagnostics.into_iter().for_each(|diagnostic| err(render_diagnostic(diagnostic, sources, lang, style)));
}

/// The functions above, for the commands that WebAssembly shares.
pub struct Streams;

impl Console for Streams {
    fn out(&mut self, line: &str) {
        out(line);
    }

    fn err(&mut self, line: &str) {
        err(line);
    }

    fn diagnostics(&mut self, all: &[Diagnostic], sources: &Sources, lang: Lang) {
        diagnostics(all, sources, lang);
    }
}
