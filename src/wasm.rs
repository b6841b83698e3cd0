//! The entry point of the WebAssembly module: the commands that need no solver, on files that the caller
//! sends. Not a stable interface; `wasm/flang.mjs` is.

use std::path::Path;

use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Diagnostic, Lang, Severity, Sources};
use flang_lang::eval::{Limits, json};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::driver::{Module, NoSolver};
use crate::features::commands::policy::Unproven;
use crate::features::commands::run::{self, Call};
use crate::features::commands::test::{Layout, Suite, test_file};
use crate::features::commands::{Console, facts};
use crate::files::{Confined, Sandbox, decode, read_bounded};
use crate::report::{Findings, Status, Style, diagnostic_json, render_diagnostic};

const REQUEST: &str = "request";

/// Bytes stay out of the JSON: a `usize` here is the position of a part that came with it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Request {
    command: Command,
    path: String,
    source: usize,
    files: Vec<(String, usize)>,
    lang: Option<Language>,
    step_limit: Option<u64>,
    depth_limit: Option<u64>,
    memory_limit: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Command {
    Check {},
    Test { no_check: bool, json: bool },
    Run { function: String, args: String, cost: bool },
    Facts { claims: String, facts: usize },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Language {
    Ru,
    En,
}

/// `parts[0]` is the request as JSON. The answer is JSON with the exit code, standard error and the
/// diagnostics, and then standard output.
pub fn answer(parts: &[Vec<u8>]) -> [String; 2] {
    let mut transcript = Transcript::default();
    let request = part(parts, 0).and_then(|text| serde_json::from_slice::<Request>(text).map_err(malformed));
    transcript.lang = request.as_ref().ok().and_then(Request::lang).unwrap_or_default();
    let status =
        request.and_then(|request| request.execute(parts, &mut transcript)).unwrap_or_else(|problem| {
            transcript.diagnostics(&[Diagnostic::error(problem, None)], &Sources::default(), transcript.lang);
            Status::NotJudged
        });
    let Transcript { stdout, stderr, diagnostics, .. } = transcript;
    [json!({ "exitCode": status.code(), "stderr": stderr, "diagnostics": diagnostics }).to_string(), stdout]
}

fn part(parts: &[Vec<u8>], position: usize) -> Result<&[u8], CallProblem> {
    parts.get(position).map(Vec::as_slice).ok_or_else(|| malformed(format!("parts[{position}]")))
}

fn malformed(detail: impl ToString) -> CallProblem {
    CallProblem::BadJson { flag: REQUEST, detail: detail.to_string() }
}

impl Request {
    fn execute(&self, parts: &[Vec<u8>], console: &mut Transcript) -> Result<Status, CallProblem> {
        let path = Path::new(&self.path);
        let limits = self.limits();
        match &self.command {
            Command::Check {} => {
                let (module, lang) = self.load(parts, console)?;
                let findings = Findings::unexamined(&module);
                findings.opening_lines(lang).iter().for_each(|line| console.out(line));
                console.diagnostics(&findings.diagnostics, &module.linked.sources, lang);
                console.out(&findings.closing_line(lang, false));
                Ok(findings.status().max(Status::Unexamined))
            }
            &Command::Test { no_check, json } => {
                let result = test_file(
                    path,
                    self.load(parts, console)?,
                    no_check,
                    None,
                    limits,
                    &mut NoSolver,
                    console,
                );
                result.print(if json { Layout::Json } else { Layout::Text }, console);
                let suite = Suite { target: path, results: &[result] };
                if json {
                    console.out(&suite.json(None).to_string());
                }
                Ok(suite.status())
            }
            Command::Run { function, args, cost } => {
                let loaded = self.load(parts, console)?;
                let args = json::with_plain_spaces(args);
                let args = &json::parse_object("--args", &args)?;
                let call =
                    Call { function, args, policy: Unproven::Allow, baseline: None, limits, cost: *cost };
                Ok(run::call(loaded, &call, &mut NoSolver, console))
            }
            Command::Facts { claims, facts: snapshot } => {
                let (module, lang) = self.load(parts, console)?;
                let claims = facts::parse_claims(claims)?;
                let Some(question) = facts::question((&module, lang), claims, limits, console) else {
                    return Ok(Status::NotJudged);
                };
                let decision = question.try_decide(part(parts, *snapshot)?)?;
                let status = if decision.is_allowed() { Status::Done } else { Status::Rejected };
                console.stdout = decision.into_line();
                Ok(status)
            }
        }
    }

    fn load(&self, parts: &[Vec<u8>], transcript: &mut Transcript) -> Result<(Module, Lang), CallProblem> {
        let read = |path: &str, position| {
            read_bounded(part(parts, position)?)
                .and_then(|bytes| decode(&bytes).map(|text| text.into_owned()))
                .map_err(|reason| CallProblem::Unreadable { path: path.to_owned(), reason })
        };
        let source = read(&self.path, self.source)?;
        let files = self.files.iter().map(|(path, position)| Ok((path.as_str(), read(path, *position)?)));
        let files = files.collect::<Result<Vec<_>, CallProblem>>()?;
        // The root is among them, as it would be on a disk, so that an import of it is seen as a cycle.
        let sent = files.iter().map(|(path, text)| (*path, text.as_str())).chain([(&*self.path, &*source)]);
        let module = Module::load_for(
            self.lang(),
            Path::new(&self.path),
            &source,
            &Confined::new(&Sandbox::nowhere(), sent),
        );
        transcript.lang = self.lang().unwrap_or(module.linked.lang);
        Ok((module, transcript.lang))
    }

    fn lang(&self) -> Option<Lang> {
        self.lang.map(|language| match language {
            Language::Ru => Lang::Ru,
            Language::En => Lang::En,
        })
    }

    fn limits(&self) -> Limits {
        let default = Limits::default();
        let size = |limit| usize::try_from(limit).unwrap_or(usize::MAX);
        Limits {
            steps: self.step_limit.unwrap_or(default.steps),
            depth: self.depth_limit.map_or(default.depth, size),
            memory: self
                .memory_limit
                .map_or(default.memory, |bytes| if bytes == 0 { usize::MAX } else { size(bytes) }),
        }
    }
}

#[derive(Default)]
struct Transcript {
    /// In which a bad call is refused: that of the module, once it is read.
    lang: Lang,
    stdout: String,
    stderr: String,
    diagnostics: Vec<Json>,
}

impl Console for Transcript {
    fn out(&mut self, line: &str) {
        self.stdout.extend([line, "\n"]);
    }

    fn err(&mut self, line: &str) {
        self.stderr.extend([line, "\n"]);
    }

    fn diagnostics(&mut self, diagnostics: &[Diagnostic], sources: &Sources, lang: Lang) {
        for diagnostic in diagnostics {
            self.err(&render_diagnostic(diagnostic, sources, lang, Style::Line));
            // As in the JSON report, which lists only what keeps a program from being accepted.
            if diagnostic.severity != Severity::Warning {
                self.diagnostics.push(diagnostic_json(diagnostic, sources, lang));
            }
        }
    }
}
