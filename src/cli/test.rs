//! `flang test`.

use std::time::Instant;

use flang_lang::diagnostic::{Diagnostic, Sources};

use super::arguments::Test;
use super::console::Streams;
use super::solver::Solvers;
use super::{Context, Outcome, console};
use crate::baseline::{Finder, Listing};
use crate::features::commands::test::{FileResult, Layout, Suite, test_file};
use crate::files::{self, Disk};
use crate::report::Status;

pub fn execute(command: &Test, context: &Context) -> Outcome {
    let started = Instant::now();
    let is_corpus = files::is_mask(&command.target) || command.target.is_dir();
    let layout = match (command.json, command.ledger) {
        (true, _) => Layout::Json,
        (_, true) => Layout::Table,
        _ => Layout::Text,
    };
    let mut prover = Solvers::new(context);
    let mut finder = Finder::new(&Disk);
    let mut results = Vec::new();
    for path in files::expand(&command.target)? {
        let result = match context.load(&path) {
            Ok(loaded) => {
                let baseline = Listing::find(&mut finder, &loaded.0.linked.sources)?;
                test_file(
                    &path,
                    loaded,
                    command.no_check,
                    baseline.as_ref(),
                    context.limits,
                    Some(&mut prover),
                    &mut Streams,
                )
            }
            Err(problem) if is_corpus => {
                let diagnostic = Diagnostic::error(problem, None);
                let lang = context.lang_without_module();
                console::diagnostics([&diagnostic], &Sources::default(), lang);
                FileResult::refused(&path, lang, diagnostic, Status::Rejected)
            }
            Err(problem) => return Err(problem),
        };
        result.print(layout, &mut Streams);
        results.push(result);
    }

    let suite = Suite { target: &command.target, results: &results };
    match layout {
        Layout::Json => console::json(&suite.json(Some(started.elapsed())), command.pretty),
        Layout::Text if is_corpus => console::lines(suite.closing_line()),
        _ => {}
    }
    Ok(suite.status())
}
