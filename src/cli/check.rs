//! `flang check`.

use std::path::Path;

use super::arguments::Check;
use super::solver::Prover;
use super::{Context, Outcome, console, refuse};
use crate::diagnostic::problem::CallProblem;
use crate::files;
use crate::prove::Extent;
use crate::report::{Findings, Promise, Status, unquoted};

/// Goes on after a file that fails, and exits as the worst one does.
pub fn execute(command: &Check, context: &Context) -> Outcome {
    let mut prover = Prover::within(&command.budget);
    if (command.proof || command.deny_faults) && !prover.is_available() {
        return Err(CallProblem::NoSolver);
    }
    let paths = command.paths.iter().map(|path| files::expand(path)).collect::<Result<Vec<_>, _>>()?;
    let check = |path: &std::path::PathBuf| {
        check_file(path, command, context, &mut prover)
            .unwrap_or_else(|problem| refuse(problem, context.lang))
    };
    Ok(paths.iter().flatten().map(check).max().unwrap_or(Status::Done))
}

fn check_file(path: &Path, command: &Check, context: &Context, prover: &mut Prover) -> Outcome {
    let (mut module, lang) = context.load(path)?;
    if !command.fast {
        prover.find_measures(&mut module);
    }
    let promise = command
        .claim
        .as_deref()
        .map(|name| Promise::find(&module, unquoted(name), command.of.as_deref().map(unquoted).as_deref()));
    let extent = promise.as_ref().map_or(Extent::Everything, Promise::extent);
    let mut findings = match command.fast {
        true => Findings::unexamined(&module),
        false => Findings::new(&module, prover.prove(&module, extent), context.limits, command.deny_faults),
    };
    promise.iter().for_each(|promise| findings.narrow_to(promise));
    let print_diagnostics = || console::diagnostics(&findings.diagnostics, &module.linked.sources, lang);
    if !command.proof {
        findings.opening_lines(lang).into_iter().for_each(console::out);
        print_diagnostics();
        console::out(findings.closing_line(lang, !command.fast));
        return Ok(findings.status().max(if command.fast { Status::Unexamined } else { Status::Done }));
    }
    if command.json {
        console::json(&findings.json(lang), command.pretty);
    } else if findings.has_ledger() {
        console::out(findings.ledger(lang));
    }
    print_diagnostics();
    match findings.proof_closing_line(lang, command.strict) {
        line if command.json || findings.has_ledger() => console::err(line),
        line => console::out(line),
    }
    Ok(findings.proof_status(command.strict))
}
