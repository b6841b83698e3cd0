//! The entry point of the WebAssembly module: the commands that need no solver, and rules to call, on files that
//! the caller sends. Not a stable interface; `wasm/flang.mjs` is.

use std::path::Path;

use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Diagnostic, Lang, Severity, Sources};
use flang_lang::eval::json;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::bindings::{self, Options, Sent};
use crate::driver::NoSolver;
use crate::features::commands::policy::Unproven;
use crate::features::commands::run::{self, Call};
use crate::features::commands::test::{Layout, Suite, test_file};
use crate::features::commands::{Console, facts};
use crate::features::facts::{Decision, Question};
use crate::features::probe::probe;
use crate::report::{Findings, Status, Style, diagnostic_json, render_diagnostic};
use crate::rule::Rule;

const REQUEST: &str = "request";

/// Bytes stay out of the JSON: a `usize` here is the position of a part that came with it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    command: Option<Command>,
    path: String,
    source: usize,
    files: Vec<(String, usize)>,
    options: Options,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Command {
    Check {},
    Test { no_check: bool, json: bool },
    Run { function: String, args: String, cost: bool },
    Facts { claims: String, facts: usize },
    Probe { examples: bool, inputs: usize },
}

/// What is asked of a loaded rule. The arguments or the facts are the next part.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Inquiry {
    Call(String),
    Decide(Vec<String>),
    DecideText(Vec<String>),
}

/// `parts[0]` is the request as JSON. The answer is JSON with the exit code, standard error and the
/// diagnostics, and then standard output.
pub fn answer(parts: &[Vec<u8>]) -> [String; 2] {
    let mut transcript = Transcript::default();
    let request = read::<Request>(parts);
    transcript.lang = request.as_ref().ok().and_then(|it| it.options.lang()).unwrap_or(Lang::En);
    let status =
        request.and_then(|request| request.execute(parts, &mut transcript)).unwrap_or_else(|problem| {
            transcript.diagnostics(&[Diagnostic::error(problem, None)], &Sources::default(), transcript.lang);
            Status::NotJudged
        });
    let Transcript { stdout, stderr, diagnostics, .. } = transcript;
    [json!({ "exitCode": status.code(), "stderr": stderr, "diagnostics": diagnostics }).to_string(), stdout]
}

/// `parts[0]` is a request with no command. The error is JSON, as in [`bindings`].
pub fn load(parts: &[Vec<u8>]) -> Result<Rule, String> {
    let request = read::<Request>(parts).map_err(bindings::refusal)?;
    request.options.load(&request.sent(parts).map_err(bindings::refusal)?)
}

/// `parts[0]` is the inquiry as JSON.
pub fn ask(rule: &Rule, parts: &[Vec<u8>]) -> Result<String, String> {
    let refusal = |problem| rule.runner().bad_call(problem).to_json();
    let bytes = part(parts, 1).map_err(refusal)?;
    let marked = || str::from_utf8(bytes).map_err(|error| refusal(malformed(error)));
    match read(parts).map_err(refusal)? {
        Inquiry::Call(function) => bindings::call(rule, &function, marked()?),
        Inquiry::Decide(claims) => bindings::decide(rule, claims, marked()?).map(Decision::into_json),
        Inquiry::DecideText(claims) => Ok(Question::new(rule.runner(), claims).decide(bytes).into_json()),
    }
}

fn read<'p, T: Deserialize<'p>>(parts: &'p [Vec<u8>]) -> Result<T, CallProblem> {
    serde_json::from_slice(part(parts, 0)?).map_err(malformed)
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
        let (limits, has_strict_keys) = (self.options.limits(), self.options.strict_keys);
        let module = self.options.module(&self.sent(parts)?)?;
        let lang = module.linked.reader;
        console.lang = lang;
        match self.command.as_ref().ok_or_else(|| malformed("command"))? {
            Command::Check {} => {
                let findings = Findings::unexamined(&module);
                findings.opening_lines(lang).iter().for_each(|line| console.out(line));
                console.diagnostics(&findings.diagnostics, &module.linked.sources, lang);
                console.out(&findings.closing_line(lang, false));
                Ok(findings.status().max(Status::Unexamined))
            }
            &Command::Test { no_check, json } => {
                let result = test_file(path, (module, lang), no_check, None, limits, None, console);
                result.print(if json { Layout::Json } else { Layout::Text }, console);
                let suite = Suite { target: path, results: &[result] };
                if json {
                    console.out(&suite.json(None).to_string());
                }
                Ok(suite.status())
            }
            &Command::Run { ref function, ref args, cost } => {
                let args = json::with_plain_spaces(args);
                let args = &json::parse_object("--args", &args)?;
                let call = Call {
                    function,
                    args,
                    policy: Unproven::Allow,
                    baseline: None,
                    limits,
                    has_strict_keys,
                    cost,
                };
                Ok(run::call((module, lang), &call, &mut NoSolver, console))
            }
            &Command::Probe { examples, inputs } => {
                console.out(&probe(&module, lang, limits, examples, inputs).to_string());
                Ok(Status::Unexamined)
            }
            Command::Facts { claims, facts: snapshot } => {
                let claims = facts::parse_claims(claims)?;
                let Some(runner) = facts::runner((&module, lang), limits, has_strict_keys, console) else {
                    return Ok(Status::NotJudged);
                };
                let decision = Question::new(&runner, claims).try_decide(part(parts, *snapshot)?)?;
                let status = if decision.is_allowed() { Status::Done } else { Status::Rejected };
                console.stdout = decision.into_line();
                Ok(status)
            }
        }
    }

    fn sent<'r>(&'r self, parts: &'r [Vec<u8>]) -> Result<Sent<'r>, CallProblem> {
        let files = self.files.iter().map(|(path, position)| Ok((path.as_str(), part(parts, *position)?)));
        Ok(Sent {
            path: &self.path,
            source: part(parts, self.source)?,
            files: files.collect::<Result<_, CallProblem>>()?,
        })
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
