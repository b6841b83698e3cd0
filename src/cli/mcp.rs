//! `flang --mcp-mode`.

use std::path::Path;
use std::sync::Mutex;
use std::{fs, io};

use flang_lang::diagnostic::Lang;
use flang_lang::diagnostic::problem::CallProblem;

use super::arguments::Service;
use super::{Context, Outcome, solver};
use crate::files::{Sandbox, project_root, unreadable};
use crate::report::Status;
use crate::serve::{Manual, Verifier, mcp};

pub fn execute(service: &Service, context: &Context) -> Outcome {
    let solver = Mutex::new(solver::worker().ok_or(CallProblem::NoSolver)?);
    let verifier = Verifier {
        sandbox: sandbox(service)?,
        solver,
        lang: context.lang,
        limits: context.limits,
        with_review: service.with_review,
        manual: service.with_docs.then(Manual::embedded),
    };
    let served = mcp::serve(&verifier, context.lang.unwrap_or(Lang::En), io::stdin().lock(), io::stdout());
    served.map(|()| Status::Done).map_err(|error| unreadable(Path::new("-"), &error))
}

/// Imports start from the working directory, unless that is outside the root.
fn sandbox(service: &Service) -> Result<Sandbox, CallProblem> {
    let resolve = |path: &Path| {
        fs::read_dir(path).and_then(|_| fs::canonicalize(path)).map_err(|error| unreadable(path, &error))
    };
    if service.no_files {
        return Ok(Sandbox::nowhere());
    }
    let here = resolve(Path::new("."));
    let root = match &service.root {
        Some(root) => resolve(root)?,
        None => here.clone().map(|here| project_root(&here).unwrap_or(&here).to_owned())?,
    };
    let base = here.ok().filter(|here| here.starts_with(&root)).unwrap_or_else(|| root.clone());
    Ok(Sandbox { base, root: Some(root) })
}
