//! Calling one function.

use std::collections::BTreeSet;

use flang_lang::diagnostic::problem::{CallProblem, InputProblem, RuntimeProblem};
use flang_lang::diagnostic::{Code, Diagnostic, Lang, Problem, closest};
use flang_lang::eval::{Checks, Limits, Machine, json};
use flang_lang::ir::{FunctionId, Program, Value};

use super::Console;
use super::policy::{Unproven, is_violation, violations_note};
use crate::baseline::{Kind, Listing};
use crate::driver::{Module, Prover, Typed};
use crate::report::{Findings, Status, claim_title, find_function, one_line, unquoted};

/// How many unproved claims the opening line names.
const NAMED_CLAIMS: usize = 5;

pub struct Call<'c> {
    pub function: &'c str,
    pub args: &'c json::Object<'c>,
    pub policy: Unproven,
    pub baseline: Option<&'c Listing>,
    pub limits: Limits,
    /// Whether to say how many steps it took.
    pub cost: bool,
}

pub fn call(
    (mut module, lang): (Module, Lang),
    call: &Call,
    prover: &mut dyn Prover,
    console: &mut dyn Console,
) -> Status {
    try_call((&mut module, lang), call, prover, console).unwrap_or_else(|diagnostics| {
        console.diagnostics(&diagnostics, &module.linked.sources, lang);
        Status::of(&diagnostics)
    })
}

fn try_call(
    (module, lang): (&mut Module, Lang),
    call: &Call,
    prover: &mut dyn Prover,
    console: &mut dyn Console,
) -> Result<Status, Vec<Diagnostic>> {
    let &Call { args, policy, limits, cost, .. } = call;
    let Some(typed) = module.typed() else { return Err(errors(module.diagnostics())) };
    let function = find_function(typed.program, &unquoted(call.function));
    let args = function.clone().and_then(|function| arguments(typed.program, function, args));
    if let Some(error) = args.as_ref().err().filter(|error| is_repetition(error)) {
        console.diagnostics(std::slice::from_ref(error), typed.sources, lang);
        return Ok(Status::NotJudged);
    }
    let mut entries = Vec::from_iter(function.clone());
    entries.extend(functions_in(args.as_deref().unwrap_or_default()));
    let findings = policy.check(module, entries.clone(), (limits, call.baseline), prover);
    let module = findings.module;
    let Some(typed) = module.typed().filter(|_| !findings.diagnostics.iter().any(Diagnostic::is_error))
    else {
        return Err(errors(findings.diagnostics));
    };
    // A function may be missing because it was not judged.
    let missing = |diagnostic| [module.diagnostics(), vec![diagnostic]].concat();
    let function = function.map_err(missing)?;
    if let Some(unbuilt) = args.as_ref().err().filter(|error| error.code() == Code::Apply) {
        return Err(missing(unbuilt.clone()));
    }
    if !entries.iter().all(|entry| is_judged(typed.program, *entry)) {
        return Err(module.diagnostics());
    }

    console.err(&one_line(&assurance(typed, &findings, policy, lang)));
    if policy == Unproven::Warn && findings.shortfall().has(Kind::Violated) {
        let violations: Vec<_> = findings.diagnostics.iter().filter(|it| is_violation(it)).cloned().collect();
        console.diagnostics(&violations, typed.sources, lang);
    }
    if policy == Unproven::Refuse && findings.shortfall().count(Kind::Open) > 0 {
        return Ok(Status::Unproved);
    }
    let args = args.map_err(|diagnostic| vec![diagnostic])?;
    let compiled = typed.compile();
    let mut machine = Machine::new(&compiled, limits, Checks::Contracts { skip: findings.verdicts.proved() });
    let result = machine.call_checked(function, &args);
    if cost {
        let steps = machine.steps_used();
        console.err(&say!(lang, "цена: шагов {steps}", "cost: steps {steps}"));
    }
    let returns = &typed.program[function].returns;
    match result.map(|value| json::to_json_text(typed.program, &value, returns, json::NonFinite::Bare)) {
        Ok(Some(text)) => console.out(&text),
        Ok(None) => return Err(vec![Diagnostic::error(CallProblem::ResultTooLarge, None)]),
        Err(stop) => return Err(vec![stop.diagnostic(typed.program)]),
    }
    Ok(Status::Done)
}

/// A value under both of its names is a bad call, as a repeated key is.
fn is_repetition(error: &Diagnostic) -> bool {
    let Problem::Runtime(problem) = &error.problem else { return false };
    let RuntimeProblem::BadInput { cause, .. } = &**problem else { return false };
    matches!(**cause, InputProblem::BothNames { .. })
}

fn errors(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.retain(Diagnostic::is_error);
    diagnostics
}

/// The functions that `values` hold at any depth. The call may apply them though no body names them.
fn functions_in(values: &[Value]) -> BTreeSet<FunctionId> {
    let mut functions = BTreeSet::new();
    let mut pending = Vec::from_iter(values);
    while let Some(value) = pending.pop() {
        match value {
            Value::List(list) => pending.extend(list.iter()),
            Value::Data(data) => pending.extend(data.fields()),
            Value::Closure(closure) => {
                functions.insert(closure.function);
                pending.extend(closure.captures().iter().map(|(_, captured)| captured));
            }
            _ => {}
        }
    }
    functions
}

/// A Burxt postcondition that is not judged can be neither proved nor checked.
fn is_judged(program: &Program, function: FunctionId) -> bool {
    !program.is_stand_in(function) && program.outline.unjudged_postconditions().all(|(of, _)| of != function)
}

/// The line that says what the run rests on, with the imports that it reaches.
fn assurance(typed: Typed, findings: &Findings, policy: Unproven, lang: Lang) -> String {
    if policy == Unproven::Allow {
        let total = typed.claims().count();
        return say!(
            lang,
            "на веру: утверждений {total}; постусловия проверяются во время вычисления",
            "on trust: claims {total}; postconditions are checked as the function runs"
        );
    }
    let total = findings.verdicts.claims.len();
    let unproved = findings.verdicts.claims.iter().filter(|verdict| !verdict.is_proved()).map(|it| it.claim);
    let (known, new): (Vec<_>, Vec<_>) = unproved.partition(|claim| findings.is_known(*claim));
    let named = if new.is_empty() { &known } else { &new };
    let open = named.len();
    let mut titles: Vec<_> =
        named.iter().take(NAMED_CLAIMS).map(|it| claim_title(typed.program, *it, lang)).collect();
    titles.extend((open > NAMED_CLAIMS).then(|| "…".to_owned()));
    let titles = titles.join(", ");
    let more: String = findings.shortfall().phrases(lang).iter().map(|it| format!("; {it}")).collect();
    if open == 0 {
        say!(lang, "доказано: утверждений {total}{more}", "proved: claims {total}{more}")
    } else if new.is_empty() {
        say!(
            lang,
            "с известными замечаниями: утверждений {total}: без доказательства {open} ({titles}){more}",
            "with known findings: claims {total}: unproved {open} ({titles}){more}"
        )
    } else if findings.shortfall().has(Kind::Violated) {
        let note = violations_note(findings, lang);
        say!(
            lang,
            "не доказано: утверждений {total}: без доказательства {open} ({titles}){note}{more}",
            "not proved: claims {total}: unproved {open} ({titles}){note}{more}"
        )
    } else {
        say!(
            lang,
            "не доказано: утверждений {total}: без доказательства {open} ({titles}){more}; выполнить на веру: --trust",
            "not proved: claims {total}: unproved {open} ({titles}){more}; to run on trust: --trust"
        )
    }
}

fn arguments(program: &Program, id: FunctionId, given: &json::Object) -> Result<Vec<Value>, Diagnostic> {
    let params = program[id].scope.params();
    let function = program.name(program[id].name).to_owned();
    let names = || params.iter().flat_map(|param| program.spellings(param.name));
    if let Some(extra) = given.0.iter().map(|(key, _)| key).find(|key| names().all(|name| name != *key)) {
        let problem = CallProblem::ExtraArgument { param: extra.to_string(), function };
        let error = Diagnostic::error(problem, None).with_suggestion(closest(extra, names()));
        return Err(error.with_typo_in(extra));
    }
    let argument = |param: &flang_lang::ir::Local| {
        let refusal = |mismatch: json::Mismatch, key| Diagnostic::error(mismatch.problem(key), None);
        let shown = program.name(param.name);
        let found = json::member(given, program.spellings(param.name)).map_err(|it| refusal(it, shown))?;
        let missing = || CallProblem::MissingArgument { param: shown.to_owned(), function: function.clone() };
        let (key, value) = found.ok_or_else(|| Diagnostic::error(missing(), None))?;
        json::from_json(program, value, &param.ty).map_err(|it| refusal(it, key))
    };
    params.iter().map(argument).collect()
}
