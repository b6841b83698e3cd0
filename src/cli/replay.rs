//! `flang replay`. Exit 1 means "violated" and nothing else, so every other failure is a bad call.

use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Diagnostic, Lang, Localize, Sources, inline_source};
use flang_lang::eval::{self, Checks, Compiled, Judgement, Machine, Stop, json};
use flang_lang::ir::print::value_excerpt;
use flang_lang::ir::{ClaimId, Program, Value};
use flang_lang::termination;

use super::arguments::Replay;
use super::{Context, Outcome, console};
use crate::driver::{Module, declare_helpers};
use crate::report::{Status, blame, claim_title, find_claims, find_nth_claim, one_line, unquoted};

pub fn execute(command: &Replay, context: &Context) -> Outcome {
    context.with_module(&command.file, |module, lang| replay_in(command, context, module, lang))
}

fn replay_in(command: &Replay, context: &Context, mut module: Module, lang: Lang) -> Outcome {
    let inputs = parse_inputs(&command.input)?;
    let bad_call = |diagnostics: &[Diagnostic], sources: &Sources| {
        console::diagnostics(diagnostics, sources, lang);
        Ok(Status::NotJudged)
    };
    let Some(typed) = module.typed() else { return bad_call(&module.diagnostics(), &module.linked.sources) };
    let name = unquoted(&command.claim);
    let of = command.of.as_deref().map(unquoted);
    let found = match command.nth {
        Some(nth) => find_nth_claim(typed.program, &name, of.as_deref(), nth).map(|claim| vec![claim]),
        None => find_claims(typed.program, &name, of.as_deref()),
    };
    let claims = match found {
        Ok(claims) => claims,
        Err(diagnostic) => return bad_call(&[diagnostic], typed.sources),
    };
    if let Some(extended) = declare_helpers(&module.linked, typed.program, &inputs) {
        module.linked = extended;
    }
    let (program, constants) = match module.linked.check_with_inputs(claims[0].declaration(), &inputs) {
        Ok(extended) => extended,
        Err(diagnostics) => return bad_call(&diagnostics, &module.linked.sources),
    };

    let termination = termination::analyse(&program);
    let compiled = Compiled::new(&program, &termination);
    let mut machine = Machine::new(&compiled, context.limits, Checks::Meaning);
    let input = match constants.iter().map(|id| machine.call(*id, &[])).collect::<Result<Vec<_>, _>>() {
        Ok(input) => input,
        Err(stop) => return bad_call(&[stop.diagnostic(&program)], &module.linked.sources),
    };
    let replay = |claim| {
        let (status, verdict) = judge(&mut machine, &program, &module.linked.sources, claim, &input, lang);
        console::out(one_line(&format!("{} — {verdict}", claim_title(&program, claim, lang))));
        status
    };
    Ok(claims.into_iter().map(replay).max().unwrap_or(Status::Done))
}

/// A JSON number or boolean is its own source text.
fn parse_inputs(text: &str) -> Result<Vec<(String, String)>, CallProblem> {
    let source = |value: &json::Json| value.as_str().map_or_else(|| value.to_text(), str::to_owned);
    let text = json::with_plain_spaces(text);
    let object = json::parse_object("--input", &text)?;
    Ok(object.0.iter().map(|(name, value)| (name.to_string(), source(value))).collect())
}

fn judge(
    machine: &mut Machine,
    program: &Program,
    sources: &Sources,
    claim: ClaimId,
    input: &[Value],
    lang: Lang,
) -> (Status, String) {
    let why = |stop: &Stop| format!("{} [{}]", stop.problem.localize(lang), stop.problem.code());
    let judgement = match eval::judge(machine, claim, input) {
        // An input of function type must be a function that returns.
        Judgement::Violated { error: Some(stop), .. } if eval::is_fault_of_input(program, input, &stop) => {
            Judgement::Inadmissible(stop)
        }
        other => other,
    };
    match judgement {
        Judgement::Holds => (Status::Done, say!(lang, "на этом входе выполняется", "holds on this input")),
        Judgement::Violated { result, error } => {
            let part =
                inline_source(sources.snippet(program[eval::failing_part(machine, claim, input)].span));
            let result = result.map(|result| value_excerpt(program, &result, lang));
            let result =
                result.map(|it| say!(lang, " (результат: {it})", " (result: {it})")).unwrap_or_default();
            let verdict = lang.pick("НАРУШЕНО на этом входе", "VIOLATED on this input");
            (Status::Rejected, format!("{verdict}{result}: {}", blame(&part, error.as_ref().map(why), lang)))
        }
        Judgement::Inadmissible(stop) => {
            let why = why(&stop);
            (Status::NotJudged, say!(lang, "вход недопустим: {why}", "the input is not admissible: {why}"))
        }
        Judgement::BodyStopped(stop) | Judgement::Unknown(stop) => {
            let verdict = lang.pick("ответа нет, вычисление остановлено", "no answer, evaluation stopped");
            (Status::Unproved, format!("{verdict}: {}", why(&stop)))
        }
    }
}
