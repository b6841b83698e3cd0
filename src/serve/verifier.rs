//! The tools of `flang --mcp-mode`.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use flang_kernel::verdict::ProofScope;
use flang_lang::diagnostic::Lang;
use flang_lang::eval::Limits;
use flang_prover::{USUAL_EFFORT, Worker};
use flang_solver::Solver;
use serde_json::{Value, json};

use super::manual::{self, Manual};
use super::mcp::{Arguments, Error, INVALID_PARAMS, Tools, text_result};
use super::reviewer;
use crate::driver::{Module, PoolProver, Request, SOURCE_NAME, examine};
use crate::files::{Confined, Sandbox};
use crate::report::{Criteria, Findings, NamedClaims, Selection, unquoted};

const CHECK: &str = "flang_check";
const PROVE: &str = "flang_prove";
const PRIMER: &str = include_str!("../../docs/primer.md");

pub struct Verifier {
    pub sandbox: Sandbox,
    pub solver: Mutex<Box<dyn Solver + Send>>,
    /// If none was chosen, a program is answered in its own language, and anything else in English.
    pub lang: Option<Lang>,
    pub limits: Limits,
    pub with_review: bool,
    pub manual: Option<Manual>,
}

impl Verifier {
    pub(super) fn with_prover<T>(
        &self,
        cancelled: &dyn Fn() -> bool,
        work: impl FnOnce(&mut PoolProver) -> T,
    ) -> T {
        let mut solver = self.solver.lock().unwrap_or_else(PoisonError::into_inner);
        let pool = &mut Worker { solver: solver.as_mut(), interrupted: cancelled };
        work(&mut PoolProver { pool, effort: USUAL_EFFORT })
    }
}

impl Tools for Verifier {
    fn list(&self) -> Vec<Value> {
        let word = |russian, english| self.lang.unwrap_or(Lang::En).pick(russian, english);
        let text = |description| json!({ "type": "string", "description": description });
        let tool = |name, description, own: Vec<(&str, Value)>, required: &[&str]| {
            let source = text(word("Полный текст программы на flang.", "The whole text of a flang program."));
            let files = json!({
                "type": "object",
                "additionalProperties": { "type": "string" },
                "description": word("Соседние модули, которые программа использует: путь → текст.", "Neighbouring modules that the program uses: path → text."),
            });
            let format = json!({
                "type": "string",
                "enum": ["text", "json"],
                "description": word("json — отчёт flang check --proof --json вместо текста.", "json gives the report of flang check --proof --json in place of prose."),
            });
            let properties: Value = [("source", source)]
                .into_iter()
                .chain(own)
                .chain([("files", files), ("format", format)])
                .collect();
            json!({
                "name": name,
                "description": description,
                "inputSchema": { "type": "object", "properties": properties, "required": required },
                "annotations": { "readOnlyHint": true, "openWorldHint": false },
            })
        };
        let check = word(
            "Проверяет программу на flang: типы, завершаемость, примеры и все утверждения. О каждом утверждении говорит: доказано для всех входов, нарушено (с контрпримером) или не доказано. Исход читайте по первой строке; «сетка» — не доказательство.",
            "Checks a flang program: types, termination, examples and every claim. Each claim is proved for all inputs, violated (with a counterexample) or unproved. The first line tells the outcome; a «grid» is not a proof.",
        );
        let prove = word(
            "Доказывает или опровергает одно названное утверждение программы на flang и отвечает одним абзацем. Остальные утверждения не судятся, поэтому на большой программе это быстрее flang_check.",
            "Proves or refutes one named claim of a flang program, and answers in a paragraph. Other claims are not judged, so on a large program this is faster than flang_check.",
        );
        let claim = text(word(
            "Имя утверждения из строки «обеспечивает» или «утверждение».",
            "The claim's name, from its «ensures» or «proposition» line.",
        ));
        let of = text(word(
            "Функция, чьё это утверждение, если имя повторяется.",
            "The function whose claim it is, if the name repeats.",
        ));
        let mut tools = vec![
            tool(CHECK, check, Vec::new(), &["source"]),
            tool(PROVE, prove, vec![("claim", claim), ("of", of)], &["source", "claim"]),
        ];
        tools.extend(self.with_review.then(|| reviewer::description(self.lang.unwrap_or(Lang::En))));
        tools.extend(self.manual.as_ref().map(|_| manual::description(self.lang.unwrap_or(Lang::En))));
        tools
    }

    fn instructions(&self) -> Option<&str> {
        Some(PRIMER)
    }

    fn call(&self, name: &str, arguments: &Arguments, cancelled: &dyn Fn() -> bool) -> Result<Value, Error> {
        if self.with_review && name == reviewer::REVIEW {
            return self.review(arguments, cancelled);
        }
        let lang = self.lang.unwrap_or(Lang::En);
        if let Some(manual) = self.manual.as_ref().filter(|_| name == manual::DOCS) {
            return manual.answer(arguments, lang);
        }
        if ![CHECK, PROVE].contains(&name) {
            let known =
                Vec::from_iter(self.list().iter().filter_map(|it| it["name"].as_str().map(str::to_owned)))
                    .join(", ");
            let message = say!(
                lang,
                "служба flang не знает средства «{name}». Есть: {known}",
                "the flang service has no tool «{name}». It has: {known}"
            );
            return Err(Error::new(INVALID_PARAMS, message));
        }
        let call = Call::read(name, arguments, lang).map_err(Error::bad_input)?;
        let mut module = Module::load_for(
            self.lang,
            Path::new(SOURCE_NAME),
            call.source,
            &Confined::new(&self.sandbox, call.files),
        );
        let lang = self.lang.unwrap_or(module.linked.lang);
        let of = call.of.map(unquoted);
        let named = call.claim.map(|name| NamedClaims::find(&module, unquoted(name), of.as_deref()));

        let scope = named.as_ref().map_or(ProofScope::File(Vec::new()), NamedClaims::scope);
        let request = Request { scope, limits: self.limits, baseline: None };
        let examination = self.with_prover(cancelled, |prover| examine(&mut module, prover, request));
        let selection = named.as_ref().map_or(Selection::Whole, Selection::Named);
        let findings = Findings::new(examination, Criteria { selection, ..Criteria::default() });
        let report = findings.report(false);
        let text = if call.as_json { report.json(lang).to_string() } else { report.mcp_answer(lang) };
        Ok(text_result(&text))
    }
}

struct Call<'a> {
    source: &'a str,
    claim: Option<&'a str>,
    of: Option<&'a str>,
    files: Vec<(&'a str, &'a str)>,
    as_json: bool,
}

impl<'a> Call<'a> {
    fn read(tool: &str, arguments: &'a Arguments, lang: Lang) -> Result<Self, String> {
        let text = |key| arguments.given(key).and_then(Value::as_str).filter(|text| !text.is_empty());
        let source = text("source").ok_or(lang.pick(
            "в запросе нет поля «source» — текста программы на flang",
            "the request has no «source», the text of a flang program",
        ))?;
        let claim = text("claim").filter(|_| tool == PROVE);
        if tool == PROVE && claim.is_none() {
            return Err(say!(
                lang,
                "средству {PROVE} нужно поле «claim» — имя утверждения",
                "{PROVE} needs «claim», the name of a claim"
            ));
        }
        let files = arguments.given("files").map_or(Some(Vec::new()), |files| {
            files.as_object()?.iter().map(|(path, text)| Some((path.as_str(), text.as_str()?))).collect()
        });
        let files = files.ok_or(lang.pick(
            "поле «files» должно быть объектом: путь → текст",
            "«files» must be an object from paths to texts",
        ))?;
        let format = arguments.given("format").map_or(Some("text"), Value::as_str);
        let format = format.filter(|format| ["text", "json"].contains(format)).ok_or(
            lang.pick("поле «format» бывает \"text\" или \"json\"", "«format» is \"text\" or \"json\""),
        )?;
        Ok(Call { source, claim, of: text("of"), files, as_json: format == "json" })
    }
}
