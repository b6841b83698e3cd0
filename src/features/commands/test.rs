//! Running the examples of a file, and adding up the results of several.

use std::path::Path;
use std::time::Duration;

use flang_kernel::verdict::ProofScope;
use flang_lang::diagnostic::{Code, Diagnostic, FileId, Lang, Localize};
use flang_lang::eval::Limits;
use serde_json::{Value as Json, json};

use super::Console;
use crate::baseline::Listing;
use crate::driver::{ExampleRun, Module, Prover};
use crate::report::{Status, one_line};

#[derive(Clone, Copy)]
pub enum Layout {
    Text,
    /// A row of counts for each file.
    Table,
    /// Nothing is printed for a file but its failures, until [`Suite::json`].
    Json,
}

pub struct FileResult {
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

/// The files that one target stands for.
pub struct Suite<'s> {
    pub target: &'s Path,
    pub results: &'s [FileResult],
}

impl Suite<'_> {
    pub fn status(&self) -> Status {
        self.results.iter().map(|file| file.status).max().unwrap_or(Status::Done)
    }

    /// `elapsed` is `None` where there is no clock.
    pub fn json(&self, elapsed: Option<Duration>) -> Json {
        let [files, refused, total, passed, failed] = self.counts();
        json!({
            "valid": self.status() == Status::Done,
            "corpus": self.target.display().to_string(),
            "files": files,
            "taken": files - refused,
            "refused": refused,
            "total": total,
            "own": self.sum(|file| file.own * usize::from(file.refusal.is_none())),
            "noOwn": self.sum(|file| usize::from(file.refusal.is_none() && file.own == 0)),
            "lostOwn": self.sum(|file| file.own * usize::from(file.refusal.is_some())),
            "passed": passed,
            "failed": failed,
            "ms": elapsed.map(|elapsed| elapsed.as_millis() as u64),
            "results": self.results.iter().map(FileResult::json).collect::<Json>(),
        })
    }

    pub fn closing_line(&self) -> Option<String> {
        let [files, refused, total, passed, failed] = self.counts();
        let target = self.target.display();
        Some(one_line(&say!(
            self.results.first()?.lang,
            "корпус «{target}»: файлов {files}, не прошли проверку {refused}; примеров {total}, прошло {passed}, не прошло {failed}",
            "corpus «{target}»: files {files}, rejected {refused}; examples {total}, passed {passed}, failed {failed}"
        )))
    }

    fn counts(&self) -> [usize; 5] {
        let refused = self.sum(|file| usize::from(file.refusal.is_some()));
        let total = self.sum(|file| file.total);
        let failed = self.sum(|file| file.failures.len());
        [self.results.len(), refused, total, total - failed, failed]
    }

    fn sum(&self, count: fn(&FileResult) -> usize) -> usize {
        self.results.iter().map(count).sum()
    }
}

pub fn test_file(
    path: &Path,
    (mut module, lang): (Module, Lang),
    no_check: bool,
    baseline: Option<&Listing>,
    limits: Limits,
    prover: Option<&mut dyn Prover>,
    console: &mut dyn Console,
) -> FileResult {
    let diagnostics = match prover {
        _ if no_check => module.checked.diagnostics.clone(),
        Some(prover) => {
            let verdicts = prover.prove(&mut module, &ProofScope::CallSites);
            [module.diagnostics(), verdicts.diagnostics].concat()
        }
        None => module.diagnostics_without_solver(),
    };
    console.diagnostics(&diagnostics, &module.linked.sources, lang);
    let status = Status::of(&diagnostics);
    let functions = module.typed().into_iter().flat_map(|typed| &typed.program.functions);
    let own = functions.flat_map(|it| &it.examples).filter(|it| it.span.file == FileId::ROOT).count();
    let refusal = diagnostics.into_iter().find(Diagnostic::is_error);
    let mut result = FileResult { own, refusal, ..FileResult::empty(path, lang, status) };

    let Some(typed) = module.typed().filter(|_| result.refusal.is_none()) else { return result };
    let mut runs = typed.run_examples(limits, Default::default(), &|_| true);
    let failed = |runs: &[ExampleRun]| runs.iter().filter(|run| run.failure.is_some()).count();
    if let Some(listing) = baseline.filter(|_| failed(&runs) > 0) {
        // An example that breaks a known claim is that same finding.
        let lenient = typed.run_examples(limits, listing.violated_claims(typed.program), &|_| true);
        let excused = failed(&runs).saturating_sub(failed(&lenient));
        if excused > 0 {
            let path = one_line(&result.path);
            console.err(&say!(
                lang,
                "{path}: примеров, нарушающих утверждения из flang.baseline: {excused}",
                "{path}: examples that break claims listed in flang.baseline: {excused}"
            ));
        }
        runs = lenient;
    }
    for ExampleRun { function, example, failure } in runs {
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
    result
}

impl FileResult {
    fn empty(path: &Path, lang: Lang, status: Status) -> Self {
        let path = path.display().to_string();
        Self { path, lang, refusal: None, status, total: 0, own: 0, failures: Vec::new() }
    }

    pub fn refused(path: &Path, lang: Lang, refusal: Diagnostic, status: Status) -> Self {
        Self { refusal: Some(refusal), ..Self::empty(path, lang, status) }
    }

    pub fn print(&self, layout: Layout, console: &mut dyn Console) {
        let &FileResult { lang, total, own, .. } = self;
        let path = one_line(&self.path);
        let failed = self.failures.len();
        for Failure { function, example, code, message } in &self.failures {
            let code = code.map(|code| format!("{code}: ")).unwrap_or_default();
            console.err(&one_line(&say!(
                lang,
                "{code}пример «{example}» функции «{function}» не прошёл: {message}",
                "{code}example «{example}» of function «{function}» failed: {message}"
            )));
        }
        let passed = total - failed;
        match (layout, &self.refusal) {
            (Layout::Json, _) => {}
            (Layout::Table, _) => console.out(&format!("{path}\t{total} {passed} {failed} {own}")),
            (Layout::Text, Some(_)) => console.out(&say!(
                lang,
                "{path}: примеры не запускались — программа не прошла проверку",
                "{path}: no example was run — the program did not pass the check"
            )),
            (Layout::Text, None) => console.out(&say!(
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
