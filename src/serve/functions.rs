//! The tools of `flang serve`: a program's own functions.

use std::sync::OnceLock;

use flang_lang::diagnostic::problem::{CallProblem, InputProblem};
use flang_lang::diagnostic::{Diagnostic, Lang, Localize};
use flang_lang::eval::json::{self, Form, Mismatch};
use flang_lang::eval::{Machine, Stop, StopKind};
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, ExprKind, FunctionId, Program, Type, Value};
use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};

use super::mcp::{Arguments, Error, INVALID_PARAMS, Tools, failure, text_result};
use crate::features::call::Runner;
use crate::features::schema::{RESULT_KEY, Tool};
use crate::report::{Style, render_diagnostic};

const ARGUMENTS: &str = "arguments";

pub struct Functions<'m> {
    program: &'m Program,
    runner: Runner<'m>,
    tools: Vec<(FunctionId, Tool)>,
    proofs: Proofs<'m>,
    lang: Lang,
}

/// Proofs that may come while the service runs. A postcondition is checked on every call until it is proved.
#[derive(Clone, Copy)]
pub struct Proofs<'p> {
    pub proved: &'p OnceLock<FxHashSet<ClaimId>>,
    /// No call is answered before they have come.
    pub are_awaited: bool,
}

/// Why a call has no result.
enum Failure {
    /// The caller can mend it.
    Input(String),
    Fault(String),
}

impl<'m> Functions<'m> {
    pub fn new(runner: Runner<'m>, tools: Vec<Tool>, proofs: Proofs<'m>) -> Self {
        let tools = tools.into_iter().filter_map(|tool| Some((tool.signature.function?, tool))).collect();
        Self { program: runner.typed.program, lang: runner.lang, runner, tools, proofs }
    }

    fn evaluate(&self, function: FunctionId, tool: &Tool, arguments: &str) -> Result<Json, Failure> {
        let args = self.read(function, tool, arguments).map_err(Failure::Input)?;
        let Proofs { proved, are_awaited } = self.proofs;
        let known = if are_awaited { Some(proved.wait()) } else { proved.get() };
        self.runner.with_machine(|machine| self.admit(machine, function, tool, &args))?;
        let call = |trusted| {
            self.runner.with_machine_trusting(trusted, |machine| machine.call_checked(function, &args))
        };
        let outcome = match call(known.cloned().unwrap_or_default()) {
            // It may be a postcondition that cannot be evaluated, or not in time, and that is about to be proved.
            Err(stop) if known.is_none() && matches!(stop.kind, StopKind::Limit | StopKind::Undetermined) => {
                call(proved.wait().clone())
            }
            outcome => outcome,
        };
        let value = outcome.map_err(|stop| self.fault(&stop))?;
        self.answer(function, tool, &value).map_err(Failure::Fault)
    }

    /// Other keys are ignored if the schema allows them.
    fn read(&self, function: FunctionId, tool: &Tool, arguments: &str) -> Result<Vec<Value>, String> {
        let program = self.program;
        let lang = self.lang;
        let given = json::parse_object(ARGUMENTS, arguments).map_err(|problem| problem.localize(lang))?;
        let params = program[function].scope.params().iter().zip(&tool.keys);
        let is_known =
            |key: &str| params.clone().any(|(param, own)| own == key || program.is_called(param.name, key));
        if let Some(key) = given.keys().find(|key| self.runner.has_strict_keys && !is_known(key)) {
            return Err(InputProblem::UnknownKey { key: json::shorten(key.to_owned(), 200) }.localize(lang));
        }
        params
            .map(|(param, key)| {
                // A name that the schema has given to another parameter means that one.
                let names =
                    program.spellings(param.name).filter(|name| tool.keys.iter().all(|it| it != name));
                let value = json::member(&given, [key.as_str()].into_iter().chain(names)).and_then(|found| {
                    let (_, written) = found.ok_or(InputProblem::Missing)?;
                    self.argument(written, &param.ty)
                });
                value.map_err(|mismatch| mismatch.problem(key).localize(lang))
            })
            .collect()
    }

    /// Some clients send an object or a list as a string of JSON. A string that fits as it is stays one.
    fn argument(&self, written: &json::Json, ty: &Type) -> Result<Value, Mismatch> {
        let decoder = self.runner.decoder();
        decoder.read(written, ty).or_else(|mismatch| {
            let text = written
                .as_str()
                .filter(|_| matches!(ty, Type::List(_) | Type::Data(..) | Type::Function(..)));
            let Some(text) = text.filter(|it| it.trim_start().starts_with(['{', '[', '`'])) else {
                return Err(mismatch);
            };
            let inner = json::parse(ARGUMENTS, text)
                .map_err(|it| InputProblem::BadJsonInString { cause: Box::new(it) })?;
            decoder.read(&inner, ty)
        })
    }

    /// Tries the preconditions one by one, so that even one that ends in an error can be named.
    fn admit(
        &self,
        machine: &mut Machine,
        function: FunctionId,
        tool: &Tool,
        args: &[Value],
    ) -> Result<(), Failure> {
        for clause in &tool.signature.requires {
            let Some(condition) = clause.condition else { continue };
            let cause = match machine.condition(DeclarationId::Function(function), condition, args, None) {
                Ok(Value::Bool(true)) => continue,
                Ok(_) => String::new(),
                Err(stop) if matches!(stop.kind, StopKind::Limit | StopKind::Undetermined) => {
                    return Err(self.fault(&stop));
                }
                Err(stop) => format!(": {}", stop.problem.localize(self.lang)),
            };
            let subject = self.subject(tool, condition);
            let rule = clause.quoted();
            return Err(Failure::Input(say!(
                self.lang,
                "{subject}: не выполнено предусловие {rule}{cause}",
                "{subject}: the precondition {rule} is not met{cause}"
            )));
        }
        Ok(())
    }

    /// The keys of the arguments that `condition` reads, or else the tool's name.
    fn subject(&self, tool: &Tool, condition: ExprId) -> String {
        let is_read = |at: usize| {
            let mut kinds = self.program.walk(condition).map(|expr| &self.program[expr].kind);
            kinds.any(|kind| matches!(kind, ExprKind::Local(slot) if slot.index() == at))
        };
        let keys: Vec<_> = (0..tool.keys.len()).filter(|at| is_read(*at)).map(|at| &*tool.keys[at]).collect();
        if keys.is_empty() { tool.name.clone() } else { keys.join(", ") }
    }

    fn fault(&self, stop: &Stop) -> Failure {
        Failure::Fault(self.render(&stop.diagnostic(self.program)))
    }

    fn render(&self, diagnostic: &Diagnostic) -> String {
        render_diagnostic(diagnostic, self.runner.typed.sources, self.lang, Style::Line)
    }

    fn answer(&self, function: FunctionId, tool: &Tool, value: &Value) -> Result<Json, String> {
        let returns = &self.program[function].returns;
        let declared = &tool.signature.returns;
        let text = json::to_json_text(self.program, value, returns, Form::Quoted)
            .map_err(|problem| self.render(&Diagnostic::error(problem, None)))?;
        // The output schema is a guarantee to the client, so it does not rest on the checker alone.
        if !value.fits(self.program, returns) {
            let excerpt = json::shorten(text, 200);
            return Err(say!(
                self.lang,
                "результат {excerpt} не принадлежит типу {declared}",
                "the result {excerpt} is outside the type {declared}"
            ));
        }
        let structured: Json =
            serde_json::from_str(&text).map_err(|_| CallProblem::ResultTooDeep.localize(self.lang))?;
        let mut result = text_result(structured.as_str().unwrap_or(&text));
        result["structuredContent"] = json!({ RESULT_KEY: structured });
        Ok(result)
    }
}

impl Tools for Functions<'_> {
    fn list(&self) -> Vec<Json> {
        self.tools.iter().map(|(_, tool)| tool.entry.clone()).collect()
    }

    /// An evaluation is not interrupted: its limits end it.
    fn call(&self, name: &str, arguments: &Arguments, _: &dyn Fn() -> bool) -> Result<Json, Error> {
        let named = |is_it: &dyn Fn(&Tool) -> bool| self.tools.iter().find(|(_, tool)| is_it(tool));
        let found = named(&|tool| tool.name == name).or_else(|| named(&|tool| tool.signature.name == name));
        let Some((function, tool)) = found else {
            let message =
                say!(self.lang, "у службы нет средства «{name}»", "the service has no tool «{name}»");
            return Err(Error::new(INVALID_PARAMS, message));
        };
        match self.evaluate(*function, tool, arguments.text()) {
            Ok(result) => Ok(result),
            Err(Failure::Input(message)) => Err(Error::bad_input(message)),
            Err(Failure::Fault(message)) => Ok(failure(&message)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::driver::Module;
    use crate::features::schema::{self, Options};

    #[test]
    fn until_the_proofs_come_a_call_is_answered_and_its_claims_are_checked() {
        let text =
            "total function «F» accepts n: nat returns nat\n  ensures «small» result is less than 9\n  n\n";
        let module = Module::from_text(text);
        let typed = module.typed().unwrap();
        let options = Options::default();
        let tools = schema::tools(typed.program, typed.sources, &|_| true, &options);
        let proofs = Proofs { proved: &OnceLock::new(), are_awaited: false };
        let functions =
            Functions::new(Runner::new(typed, Lang::En, Default::default(), false), tools, proofs);
        let (function, tool) = &functions.tools[0];
        assert!(functions.evaluate(*function, tool, r#"{"n": 8}"#).is_ok());
        let broken = functions.evaluate(*function, tool, r#"{"n": 9}"#);
        assert!(matches!(broken, Err(Failure::Fault(text)) if text.contains("«small»")));
    }
}
