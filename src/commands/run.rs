//! Calling one function.

use super::{Console, Proving};
use crate::core::{FunctionId, Program, Value};
use crate::diagnostic::problem::CallProblem;
use crate::diagnostic::{Diagnostic, Lang, closest};
use crate::eval::{Checks, Limits, Machine, json};
use crate::examine::{Module, Typed};
use crate::prove::Extent;
use crate::report::{Findings, Status, claim_title, find_function, one_line, unquoted};
use crate::verdict::Verdicts;

/// How many unproved claims the opening line names.
const NAMED_CLAIMS: usize = 5;

/// What `run` does about claims that are not proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unproven {
    Refuse,
    Warn,
    Allow,
}

pub struct Call<'c> {
    pub function: &'c str,
    pub args: &'c json::Object<'c>,
    pub policy: Unproven,
    pub limits: Limits,
    /// Whether to say how many steps it took.
    pub cost: bool,
}

pub fn call(
    (mut module, lang): (Module, Lang),
    call: &Call,
    prover: &mut dyn Proving,
    console: &mut dyn Console,
) -> Status {
    prover.find_measures(&mut module);
    try_call((&module, lang), call, prover, console).unwrap_or_else(|diagnostics| {
        console.diagnostics(&diagnostics, &module.linked.sources, lang);
        Status::of(&diagnostics)
    })
}

fn try_call(
    (module, lang): (&Module, Lang),
    &Call { function, args, policy, limits, cost }: &Call,
    prover: &mut dyn Proving,
    console: &mut dyn Console,
) -> Result<Status, Vec<Diagnostic>> {
    let (verdicts, errors) = examine(module, prover, policy, limits);
    let Some(typed) = module.typed().filter(|_| errors.is_empty()) else { return Err(errors) };
    let function = match find_function(typed.program, &unquoted(function)) {
        Ok(function) => function,
        // It may be missing because it was not judged.
        Err(diagnostic) => return Err([module.diagnostics(), vec![diagnostic]].concat()),
    };

    if !is_judged(typed.program, function, policy) {
        return Err(module.diagnostics());
    }

    let (line, all_proved) = assurance(typed, &verdicts, policy, lang);
    console.err(&one_line(&line));
    if !all_proved && policy == Unproven::Refuse {
        return Ok(Status::Unproved);
    }
    let args = arguments(typed.program, function, args).map_err(|diagnostic| vec![diagnostic])?;
    let compiled = typed.compile();
    let mut machine = Machine::new(&compiled, limits, Checks::Contracts { skip: verdicts.proved() });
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

/// A Burxt postcondition that is not judged can be neither proved nor checked, only taken on trust.
fn is_judged(program: &Program, function: FunctionId, policy: Unproven) -> bool {
    program.outline.declarations.iter().filter(|it| it.function == Some(function)).all(|it| {
        it.is_body_judged
            && (policy != Unproven::Refuse || it.ensures.iter().all(|clause| clause.position.is_some()))
    })
}

/// The verdicts, and the errors that forbid running. On trust a false claim is not one of those.
fn examine(
    module: &Module,
    prover: &mut dyn Proving,
    policy: Unproven,
    limits: Limits,
) -> (Verdicts, Vec<Diagnostic>) {
    let (verdicts, mut diagnostics) = if policy == Unproven::Allow {
        let verdicts = prover.prove(module, Extent::CallSites);
        let examples = module
            .typed()
            .map(|typed| typed.example_diagnostics(limits, typed.claims().collect(), &|_| true));
        let diagnostics =
            [module.diagnostics(), verdicts.diagnostics.clone(), examples.unwrap_or_default()].concat();
        (verdicts, diagnostics)
    } else {
        let findings = Findings::new(module, prover.prove(module, Extent::Everything), limits, false);
        (findings.verdicts, findings.diagnostics)
    };
    diagnostics.retain(Diagnostic::is_error);
    (verdicts, diagnostics)
}

/// The line that says what the run rests on, imports included, and whether all of that is proved.
fn assurance(typed: Typed, verdicts: &Verdicts, policy: Unproven, lang: Lang) -> (String, bool) {
    let proved = verdicts.proved();
    let unproved: Vec<_> = typed.claims().filter(|claim| !proved.contains(claim)).collect();
    let (total, open) = (proved.len() + unproved.len(), unproved.len());
    let mut titles: Vec<_> =
        unproved.iter().take(NAMED_CLAIMS).map(|claim| claim_title(typed.program, *claim, lang)).collect();
    titles.extend((open > NAMED_CLAIMS).then(|| "…".to_owned()));
    let titles = titles.join(", ");
    let line = match policy {
        Unproven::Allow => say!(
            lang,
            "на веру: утверждений {total}; постусловия проверяются во время вычисления",
            "on trust: claims {total}; postconditions are checked as the function runs"
        ),
        _ if open == 0 => say!(lang, "доказано: утверждений {total}", "proved: claims {total}"),
        _ => say!(
            lang,
            "не доказано: утверждений {total}: без доказательства {open} ({titles}); выполнить на веру: --trust",
            "not proved: claims {total}: unproved {open} ({titles}); to run on trust: --trust"
        ),
    };
    (line, open == 0)
}

fn arguments(program: &Program, id: FunctionId, given: &json::Object) -> Result<Vec<Value>, Diagnostic> {
    let (params, function) = (program[id].scope.params(), program.name(program[id].name).to_owned());
    let names = || params.iter().map(|param| program.name(param.name));
    if let Some(extra) = given.0.iter().map(|(key, _)| key).find(|key| names().all(|name| name != *key)) {
        let problem = CallProblem::ExtraArgument { param: extra.to_string(), function };
        return Err(Diagnostic::error(problem, None)
            .with_suggestion(closest(extra, names()))
            .with_slip_in(extra));
    }
    let argument = |(param, name): (&crate::core::Local, &str)| match given.get(name) {
        Some(value) => json::from_json(program, value, &param.ty)
            .map_err(|mismatch| Diagnostic::error(mismatch.problem(name), None)),
        None => Err(Diagnostic::error(
            CallProblem::MissingArgument { param: name.to_owned(), function: function.clone() },
            None,
        )),
    };
    params.iter().zip(names()).map(argument).collect()
}
