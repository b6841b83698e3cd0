//! The results of `flang fuzz` as text, JSON and JUnit XML.

use std::path::Path;

use flang_kernel::verdict::{ClaimStatus, Violation};
use flang_lang::diagnostic::problem::ProofProblem;
use flang_lang::diagnostic::{
    Bilingual, Code, Diagnostic, FileId, Lang, Localize, Position, Span, inline_source,
};
use flang_lang::ir::print::name_source;
use flang_lang::ir::{ClaimId, DeclarationId, Program};
use serde_json::{Value, json};

use super::{ClaimReport, DeclarationReport, Failure, Mismatch, Target};
use crate::baseline::{Finding, Known, Listing, Subject};
use crate::report::{
    Status, claim_title, diagnostic_json, function_name, if_known, input_json, one_line, replay_command,
    unless_zero, violation_error,
};

const FORMAT_VERSION: u32 = 1;

/// What came of one file.
pub struct FuzzedFile<'t> {
    pub path: String,
    pub lang: Lang,
    /// The rendered diagnostics, if it could not be fuzzed.
    pub target: Result<&'t Target, &'t str>,
    pub declarations: Vec<DeclarationReport>,
    /// What the prover found wrong besides the claims that are fuzzed: types, calls and reached imports.
    pub problems: Vec<Diagnostic>,
    pub mismatches: Vec<Diagnostic>,
    known: Known,
}

pub fn mismatch_diagnostic(program: &Program, declaration: DeclarationId, mismatch: &Mismatch) -> Diagnostic {
    let name = program.name_of(declaration);
    let proposition = program.claims_of(declaration).pop().filter(|_| declaration.as_function().is_none());
    let subject = Bilingual::from_fn(|lang| match mismatch.claim.or(proposition) {
        Some(claim) => claim_title(program, claim, lang),
        None => say!(lang, "функция «{name}»", "function «{name}»"),
    });
    let input = Bilingual::from_fn(|lang| mismatch.input.localize(lang));
    let span = mismatch.claim.map_or(program.span_of(declaration), |claim| program.claim(claim).span);
    let discrepancy = mismatch.discrepancy.clone();
    Diagnostic::error(ProofProblem::Mismatch { subject, input, discrepancy }, span)
}

fn imported_violations(target: &Target) -> impl Iterator<Item = (ClaimId, &Violation)> {
    target.verdicts.claims.iter().filter_map(|verdict| {
        let ClaimStatus::Violated(violation) = &verdict.status else { return None };
        (target.program.claim(verdict.claim).span.file != FileId::ROOT).then_some((verdict.claim, violation))
    })
}

/// The word for JSON, and the exit that it calls for.
fn outcome(claim: &ClaimReport) -> (&'static str, Status) {
    match (&claim.failure, claim.is_proved) {
        (Some(_), true) => ("mismatch", Status::Mismatch),
        (Some(_), false) => ("violated", Status::Rejected),
        (None, _) if claim.inputs == 0 => ("no-inputs", Status::Unproved),
        (None, _) => ("passed", Status::Done),
    }
}

fn example_block(target: &Target, claim: &ClaimReport, failure: &Failure, lang: Lang) -> Option<String> {
    let program = &target.program;
    let (input, result) = failure.example.as_ref().filter(|_| program.dialect.conventions().has_examples)?;
    let title = program.name(program.claim(claim.claim).name);
    let result = result.localize(lang);
    let title = name_source(program, &say!(lang, "нарушает: {title}", "breaks: {title}"));
    let mut given = String::new();
    for (name, value) in input.in_language(lang) {
        let name = name_source(program, &name);
        given += &say!(lang, "    дано {name} равно {value}\n", "    given {name} equals {value}\n");
    }
    Some(say!(
        lang,
        "  пример {title}\n{given}    ожидается {result}",
        "  example {title}\n{given}    expected {result}"
    ))
}

impl<'t> FuzzedFile<'t> {
    pub fn new(
        path: &Path,
        lang: Lang,
        target: Result<&'t Target, &'t str>,
        declarations: Vec<DeclarationReport>,
        baseline: Option<&Listing>,
    ) -> Self {
        let path = path.display().to_string();
        let problems = Vec::new();
        let mismatches = Vec::new();
        let mut file =
            Self { path, lang, target, declarations, problems, mismatches, known: Known::default() };
        let Ok(target) = target else { return file };
        let program = &target.program;
        if let Some(listing) = baseline {
            let failing =
                file.claims().filter(|it| matches!(outcome(it).1, Status::Rejected | Status::Unproved));
            let failing = failing.map(|it| Finding::of_claim(program, it.claim, it.failure.is_some()));
            let imported = imported_violations(target).map(|(it, _)| Finding::of_claim(program, it, true));
            file.known = listing.accept(&failing.chain(imported).collect::<Vec<_>>());
        }
        let is_unmet =
            |it: &&Diagnostic| it.is_error() && matches!(it.code(), Code::Type | Code::PreconditionCall);
        let imported =
            imported_violations(target).filter(|(it, _)| !file.known.contains(Subject::Claim(*it)));
        let imported = imported.filter_map(|(claim, violation)| violation_error(program, claim, violation));
        file.problems =
            target.verdicts.diagnostics.iter().filter(is_unmet).cloned().chain(imported).collect();
        for report in &file.declarations {
            let diagnostic = |it| mismatch_diagnostic(program, report.declaration, it);
            file.mismatches.extend(report.mismatches.iter().map(diagnostic));
        }
        file
    }

    fn is_rejected(&self) -> bool {
        self.target.is_err() || !self.problems.is_empty()
    }

    /// On how many inputs the solver was compared with the evaluator.
    fn compared(&self) -> usize {
        self.declarations.iter().map(|declaration| declaration.compared).sum()
    }

    fn is_known(&self, claim: &ClaimReport) -> bool {
        self.known.contains(Subject::Claim(claim.claim))
    }

    fn status_of(&self, claim: &ClaimReport) -> Status {
        if self.is_known(claim) { Status::Done } else { outcome(claim).1 }
    }

    pub fn claims(&self) -> impl Iterator<Item = &ClaimReport> {
        self.declarations.iter().flat_map(|declaration| &declaration.claims)
    }

    pub fn status(&self) -> Status {
        let mismatch = (!self.mismatches.is_empty()).then_some(Status::Mismatch);
        let rejected = self.is_rejected().then_some(Status::Rejected);
        let of_claims = self.claims().map(|claim| self.status_of(claim)).max();
        mismatch.or(rejected).or(of_claims).unwrap_or(Status::Done)
    }

    pub fn text(&self) -> String {
        let lang = self.lang;
        let path = one_line(&self.path);
        let Ok(target) = self.target else {
            return say!(
                lang,
                "{path}: программа не прошла проверку",
                "{path}: the program did not pass the check"
            );
        };
        let compared = self.compared();
        let heading = say!(
            lang,
            "{path}: решатель сверен с вычислителем на входах: {compared}",
            "{path}: inputs on which the solver was compared with the evaluator: {compared}"
        );
        self.claims().fold(heading, |text, claim| text + "\n" + &self.claim_text(target, claim))
    }

    fn claim_text(&self, target: &Target, claim: &ClaimReport) -> String {
        let lang = self.lang;
        let Target { program, sources, .. } = target;
        let count = claim.inputs;
        let status = match (&claim.failure, count, claim.is_proved) {
            (Some(failure), ..) => {
                let input = failure.input.localize(lang);
                say!(lang, "НАРУШЕНО на входе {input}", "VIOLATED on input {input}")
            }
            (None, 0, _) => say!(lang, "НЕ ПРОВЕРЕНО", "NOT TESTED"),
            (None, _, true) => say!(lang, "доказано, и вычисление согласно", "proved, and evaluation agrees"),
            (None, _, false) => {
                say!(lang, "не доказано; контрпример не найден", "not proved; no counterexample found")
            }
        };
        let status = if_known(status, self.is_known(claim), lang);
        let title = claim_title(program, claim.claim, lang);
        let mut lines = vec![say!(
            lang,
            "  {title} — {status}; допустимых входов: {count}",
            "  {title} — {status}; admissible inputs: {count}"
        )];
        for span in claim
            .unreached
            .iter()
            .filter(|_| count > 0)
            .map(|branch| program[*branch].span)
            .filter(|it| it.start < it.end)
        {
            let Position { line, column } = sources.position(span);
            let source = flang_lang::eval::json::shorten(inline_source(sources.snippet(span)), 60);
            let is_imported = span.file != FileId::ROOT;
            let file = if is_imported { format!("{}, ", sources.path(span.file)) } else { String::new() };
            lines.push(say!(
                lang,
                "      ни один вход не дошёл до ветви `{source}` ({file}строка {line}, столбец {column})",
                "      no input reached the branch `{source}` ({file}line {line}, column {column})"
            ));
        }
        let mut lines: Vec<_> = lines.iter().map(|line| one_line(line)).collect();
        if let Some(failure) = &claim.failure {
            let command = replay_command(program, sources, claim.claim, &failure.input, lang);
            lines.push(say!(lang, "      повторить: `{command}`", "      to replay: `{command}`"));
            lines.extend(example_block(target, claim, failure, lang));
        }
        lines.join("\n")
    }

    fn json(&self) -> Value {
        let lang = self.lang;
        let Ok(target) = self.target else {
            return json!({ "file": self.path, "rejected": self.target.err() });
        };
        let Target { program, sources, .. } = target;
        let claim_json = |claim: &ClaimReport| {
            let place = |span: Span| json!({ "file": sources.path(span.file), "line": sources.position(span).line, "column": sources.position(span).column });
            json!({
                "name": program.name(program.claim(claim.claim).name),
                "of": function_name(program, claim.claim),
                "proved": claim.is_proved,
                "outcome": outcome(claim).0,
                "known": self.is_known(claim),
                "inputs": claim.inputs,
                "unreached": claim.unreached.iter().map(|branch| place(program[*branch].span)).collect::<Value>(),
                "counterexample": claim.failure.as_ref().map(|failure| json!({
                    "input": input_json(&failure.input, lang),
                    "example": example_block(target, claim, failure, lang),
                    "replay": replay_command(program, sources, claim.claim, &failure.input, lang),
                })),
            })
        };
        json!({
            "file": self.path,
            "compared": self.compared(),
            "claims": self.claims().map(claim_json).collect::<Value>(),
            "problems": self.problems.iter().map(|it| diagnostic_json(it, sources, lang)).collect::<Value>(),
            "mismatches": self.mismatches.iter().map(|it| diagnostic_json(it, sources, lang)).collect::<Value>(),
        })
    }

    /// A case for each claim, and one for the file as a whole.
    fn junit_suite(&self, seed: u64) -> String {
        let lang = self.lang;
        let rejection = |message| ("check".to_owned(), Some(("rejected", message)));
        let mut cases = Vec::new();
        match self.target {
            Err(diagnostics) => cases.push(rejection(diagnostics.to_owned())),
            Ok(target) => {
                for claim in self.claims() {
                    let has_failed = self.status_of(claim) != Status::Done;
                    let failure = has_failed.then(|| (outcome(claim).0, self.claim_text(target, claim)));
                    cases.push((claim_title(&target.program, claim.claim, lang), failure));
                }
                cases.extend(self.problems.iter().map(|it| rejection(it.problem.localize(lang))));
                let messages: Vec<_> = self.mismatches.iter().map(|it| it.problem.localize(lang)).collect();
                let failure = (!messages.is_empty()).then(|| ("mismatch", messages.join("\n")));
                cases.push(("solver against evaluator".to_owned(), failure));
            }
        }
        let file = xml(&self.path);
        let tests = cases.len();
        let failures = cases.iter().filter(|(_, failure)| failure.is_some()).count();
        let mut suite = format!(
            "  <testsuite name=\"{file}\" tests=\"{tests}\" failures=\"{failures}\">\n    <properties><property name=\"seed\" value=\"{seed}\"/></properties>\n"
        );
        for (name, failure) in cases {
            suite += &format!("    <testcase classname=\"{file}\" name=\"{}\">", xml(&name));
            if let Some((kind, text)) = failure {
                suite += &format!("<failure type=\"{kind}\" message=\"{kind}\">{}</failure>", xml(&text));
            }
            suite += "</testcase>\n";
        }
        suite + "  </testsuite>\n"
    }
}

/// XML cannot hold most control characters even as references.
fn xml(text: &str) -> String {
    let lines: Vec<_> = text.split('\n').map(one_line).collect();
    maud::Render::render(&lines.join("\n").replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")).into_string()
}

pub fn fuzz_junit(files: &[FuzzedFile], seed: u64) -> String {
    let suites: String = files.iter().map(|file| file.junit_suite(seed)).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"flang fuzz\">\n{suites}</testsuites>\n"
    )
}

/// The seed is a string, since many readers of JSON would round it.
pub fn fuzz_json(files: &[FuzzedFile], seed: u64, saved: &[String]) -> Value {
    json!({ "format": FORMAT_VERSION, "seed": seed.to_string(), "files": files.iter().map(FuzzedFile::json).collect::<Value>(), "saved": saved })
}

pub fn fuzz_summary(files: &[FuzzedFile], seed: u64, lang: Lang) -> String {
    let count = |word| files.iter().flat_map(FuzzedFile::claims).filter(|it| outcome(it).0 == word).count();
    let [passed, violated, untested] = ["passed", "violated", "no-inputs"].map(count);
    let mismatches: usize = files.iter().map(|file| file.mismatches.len()).sum();
    let rejected = files.iter().filter(|file| file.is_rejected()).count();
    let known: usize = files.iter().map(|file| file.claims().filter(|it| file.is_known(it)).count()).sum();
    let known =
        unless_zero(known, say!(lang, " (из них известных {known})", " (known findings accepted {known})"));
    say!(
        lang,
        "утверждений: выдержали {passed}, нарушено {violated}, без входов {untested}{known}; расхождений {mismatches}; файлов отвергнуто {rejected}; --seed {seed}",
        "claims: passed {passed}, violated {violated}, without inputs {untested}{known}; mismatches {mismatches}; files rejected {rejected}; --seed {seed}"
    )
}
