//! `flang test`.

use std::path::Path;
use std::time::Instant;

use serde_json::{Value as Json, json};

use super::arguments::Test;
use super::solver::Prover;
use super::{Context, Outcome, console, settings};
use crate::diagnostic::{Code, Diagnostic, FileId, Lang, Localize, Sources};
use crate::examine::ExampleRun;
use crate::files;
use crate::prove::Extent;
use crate::report::{Status, one_line};

struct FileResult {
    path: String,
    lang: Lang,
    /// Why the examples were not run.
    refusal: Option<Diagnostic>,
    status: Status,
    total: usize,
    /// The examples of the file itself, as against its imports.
    own: usize,
    failures: Vec<Failure>,
}

struct Failure {
    function: String,
    example: String,
    code: Option<Code>,
    message: String,
}

pub fn execute(command: &Test, context: &Context) -> Outcome {
    let started = Instant::now();
    let is_corpus = files::is_mask(&command.target) || command.target.is_dir();
    let mut prover = Prover::new(context);
    let mut results = Vec::new();
    for path in files::expand(&command.target)? {
        let result = match test_file(&path, command, context, &mut prover) {
            Err(problem) if is_corpus => {
                let (diagnostic, lang) = (
                    Diagnostic::error(problem, None),
                    context.lang.unwrap_or_else(settings::locale_language),
                );
                console::diagnostics([&diagnostic], &Sources::default(), lang);
                FileResult::refused(&path, lang, diagnostic, Status::Rejected)
            }
            result => result?,
        };
        result.print(command);
        results.push(result);
    }

    let sum = |count: fn(&FileResult) -> usize| results.iter().map(count).sum::<usize>();
    let (files, refused) = (results.len(), sum(|file| usize::from(file.refusal.is_some())));
    let (total, failed) = (sum(|file| file.total), sum(|file| file.failures.len()));
    let (passed, target) = (total - failed, command.target.display().to_string());
    let status = results.iter().map(|file| file.status).max().unwrap_or(Status::Done);
    if command.json {
        let report = json!({
            "valid": status == Status::Done,
            "corpus": target,
            "files": files,
            "taken": files - refused,
            "refused": refused,
            "total": total,
            "own": sum(|file| file.own * usize::from(file.refusal.is_none())),
            "noOwn": sum(|file| usize::from(file.refusal.is_none() && file.own == 0)),
            "lostOwn": sum(|file| file.own * usize::from(file.refusal.is_some())),
            "passed": passed,
            "failed": failed,
            "ms": started.elapsed().as_millis() as u64,
            "results": results.iter().map(FileResult::json).collect::<Json>(),
        });
        console::json(&report, command.pretty);
    } else if is_corpus && !command.ledger {
        console::out(one_line(&say!(
            results[0].lang,
            "корпус «{target}»: файлов {files}, не прошли проверку {refused}; примеров {total}, прошло {passed}, не прошло {failed}",
            "corpus «{target}»: files {files}, rejected {refused}; examples {total}, passed {passed}, failed {failed}"
        )));
    }
    Ok(status)
}

fn test_file(
    path: &Path,
    command: &Test,
    context: &Context,
    prover: &mut Prover,
) -> Result<FileResult, crate::diagnostic::problem::CallProblem> {
    let (mut module, lang) = context.load(path)?;
    if !command.no_check {
        prover.find_measures(&mut module);
    }
    let diagnostics = match command.no_check {
        true => module.checked.diagnostics.clone(),
        false => [module.diagnostics(), prover.prove(&module, Extent::CallSites).diagnostics].concat(),
    };
    console::diagnostics(&diagnostics, &module.linked.sources, lang);
    let status = Status::of(&diagnostics);
    let examples = module
        .typed()
        .into_iter()
        .flat_map(|typed| &typed.program.functions)
        .flat_map(|function| &function.examples);
    let own = examples.filter(|example| example.span.file == FileId::ROOT).count();
    let refusal = diagnostics.into_iter().find(Diagnostic::is_error);
    let mut result = FileResult { own, refusal, ..FileResult::empty(path, lang, status) };

    let Some(typed) = module.typed().filter(|_| result.refusal.is_none()) else { return Ok(result) };
    for ExampleRun { function, example, failure } in
        typed.run_examples(context.limits, Default::default(), &|_| true)
    {
        result.total += 1;
        let Some(failure) = failure else { continue };
        result.status =
            result.status.max(Status::of(&[failure.diagnostic(typed.program, function, example)]));
        result.failures.push(Failure {
            function: typed.program.name(typed.program[function].name).to_owned(),
            example: typed.program.name(example.name).to_owned(),
            code: failure.code(),
            message: failure.message(typed.program).localize(lang),
        });
    }
    Ok(result)
}

impl FileResult {
    fn empty(path: &Path, lang: Lang, status: Status) -> Self {
        Self {
            path: path.display().to_string(),
            lang,
            refusal: None,
            status,
            total: 0,
            own: 0,
            failures: Vec::new(),
        }
    }

    fn refused(path: &Path, lang: Lang, refusal: Diagnostic, status: Status) -> Self {
        Self { refusal: Some(refusal), ..Self::empty(path, lang, status) }
    }

    fn print(&self, command: &Test) {
        let (path, lang, total, own, failed) =
            (one_line(&self.path), self.lang, self.total, self.own, self.failures.len());
        for Failure { function, example, code, message } in &self.failures {
            let code = code.map(|code| format!("{code}: ")).unwrap_or_default();
            console::err(one_line(&say!(
                lang,
                "{code}пример «{example}» функции «{function}» не прошёл: {message}",
                "{code}example «{example}» of function «{function}» failed: {message}"
            )));
        }
        let passed = total - failed;
        match self.refusal {
            _ if command.json => {}
            _ if command.ledger => console::out(format!("{path}\t{total} {passed} {failed} {own}")),
            Some(_) => console::out(say!(
                lang,
                "{path}: примеры не запускались — программа не прошла проверку",
                "{path}: no example was run — the program did not pass the check"
            )),
            None => console::out(say!(
                lang,
                "{path}: примеров {total}, прошло {passed}, не прошло {failed}",
                "{path}: examples {total}, passed {passed}, failed {failed}"
            )),
        }
    }

    fn json(&self) -> Json {
        let failure = |Failure { function, example, code, message }: &Failure| json!({ "function": function, "example": example, "passed": false, "code": code.map(|code| code.to_string()), "message": message });
        json!({
            "file": self.path,
            "taken": self.refusal.is_none(),
            "total": self.total,
            "own": self.own,
            "passed": self.total - self.failures.len(),
            "failed": self.failures.len(),
            "code": self.refusal.as_ref().map(|refusal| refusal.code().to_string()),
            "message": self.refusal.as_ref().map(|refusal| refusal.problem.localize(self.lang)),
            "failures": self.failures.iter().map(failure).collect::<Json>(),
        })
    }
}
