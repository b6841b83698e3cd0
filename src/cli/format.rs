//! `flang fmt`.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use flang_frontend::flang::syntax::{FormatOptions, format};
use flang_frontend::flang::translate_names;
use flang_frontend::{is_flang, language_of, link};
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Diagnostic, Lang, Sources};

use super::{Context, Outcome, console, refuse};
use crate::files;
use crate::report::{Status, one_line};

const STANDARD_INPUT: &str = "-";

#[derive(Args)]
pub struct Format {
    /// Files, or directories to search; - formats standard input to standard output
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Write nothing; name the files that would change, and exit 1 if there are any
    #[arg(long)]
    check: bool,
    /// Also translate the keywords and the names of the library: ru or en
    #[arg(long, value_name = "LANG", value_parser = super::settings::parse_language)]
    keywords: Option<Lang>,
}

/// Goes on after a file that fails, and exits as the worst one does.
pub fn execute(command: &Format, context: &Context) -> Outcome {
    let paths = command.paths.iter().map(|path| flang_files(path)).collect::<Result<Vec<_>, _>>()?;
    let format = |path: &PathBuf| {
        format_file(path, command, context).unwrap_or_else(|problem| refuse(problem, context.lang))
    };
    Ok(paths.iter().flatten().map(format).max().unwrap_or(Status::Done))
}

/// A file in another language is passed over unless it is the one named.
fn flang_files(target: &Path) -> Result<Vec<PathBuf>, CallProblem> {
    if target == Path::new(STANDARD_INPUT) {
        return Ok(vec![target.to_owned()]);
    }
    let mut paths = files::expand(target)?;
    paths.retain(|path| path == target || is_flang(path));
    let pattern = target.display().to_string();
    if paths.is_empty() { Err(CallProblem::NoSources { pattern }) } else { Ok(paths) }
}

fn format_file(path: &Path, command: &Format, context: &Context) -> Outcome {
    let is_piped = path == Path::new(STANDARD_INPUT);
    let shown = path.display().to_string();
    if !is_flang(path) {
        return Err(CallProblem::NotFormatted { path: shown, language: language_of(path).name() });
    }
    let read = if is_piped { files::read_bounded(io::stdin().lock()) } else { files::read_bytes(path) };
    let unreadable = |reason| CallProblem::Unreadable { path: shown.clone(), reason };
    let bytes = read.map_err(unreadable)?;
    let text = files::decode(&bytes).map_err(unreadable)?;
    let linked = || link(path, &text, &files::Disk);
    let report = |diagnostics: &[Diagnostic]| {
        let mut sources = Sources::default();
        sources.add(&*shown, &text);
        console::diagnostics(diagnostics, &sources, context.lang.unwrap_or_else(|| linked().lang));
    };
    let imported = command.keywords.map(|_| linked().imported_names()).unwrap_or_default();
    let formatted = match format(&text, &FormatOptions { keywords: command.keywords, imported }) {
        Ok(formatted) => formatted,
        Err(diagnostics) => {
            report(&diagnostics);
            return Ok(Status::Rejected);
        }
    };
    if command.keywords.is_some() && !formatted.unjudged.is_empty() {
        report(&formatted.unjudged);
    }
    let written = match command.keywords {
        Some(lang) => translate_names(path, &formatted.text, &files::Disk, lang),
        None => formatted.text,
    };
    let is_changed = written != text;
    let saved = || files::encode_like(&bytes, &written);
    match (command.check, is_piped) {
        (true, _) if is_changed => {
            console::out(one_line(&shown));
            return Ok(Status::Rejected);
        }
        (false, true) => console::bytes(saved()),
        (false, false) if is_changed => files::rewrite(path, &saved())?,
        _ => {}
    }
    Ok(Status::Done)
}
