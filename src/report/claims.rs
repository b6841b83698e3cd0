//! The words for one claim: its title, its verdict, and its counterexamples.

use flang_kernel::unknown::UnknownReason;
use flang_kernel::verdict::{
    ClaimStatus, Counterexample, Induction, Input, Remedy, Repair, Verdict, Verdicts, Violation,
};
use flang_lang::diagnostic::problem::ProofProblem;
use flang_lang::diagnostic::{
    Bilingual, Diagnostic, FileId, Lang, Localize, Position, Sources, inline_source,
};
use flang_lang::ir::print::type_source;
use flang_lang::ir::{ClaimId, Program};

use super::Findings;
use super::wording::{counted, if_known, in_both, shell_word};
use crate::driver::Typed;

pub fn claim_title(program: &Program, claim: ClaimId, lang: Lang) -> String {
    let name = program.name(program.claim(claim).name);
    match function_name(program, claim) {
        Some(function) => {
            say!(
                lang,
                "постусловие «{name}» функции «{function}»",
                "postcondition «{name}» of function «{function}»"
            )
        }
        None => say!(lang, "утверждение «{name}»", "proposition «{name}»"),
    }
}

pub fn function_name(program: &Program, claim: ClaimId) -> Option<&str> {
    let ClaimId::Postcondition(function, _) = claim else { return None };
    Some(program.name(program[function].name))
}

impl Findings<'_> {
    /// The verdict in one sentence.
    pub(super) fn says(&self, typed: Typed, verdict: &Verdict, lang: Lang) -> String {
        if_known(says(typed, verdict, &self.verdicts, lang), self.is_known(verdict.claim), lang)
    }
}

fn says(typed: Typed, verdict: &Verdict, verdicts: &Verdicts, lang: Lang) -> String {
    let fault = verdicts.reachable_fault(verdict.claim);
    let sentence = match &verdict.status {
        ClaimStatus::Proved(proof) => {
            let inputs = match verdicts.may_not_return(verdict.claim) {
                false => lang.pick("утверждение обо ВСЕХ входах", "a statement about ALL inputs"),
                true => lang.pick(
                    "верно всякий раз, когда функция возвращает значение",
                    "true whenever the function returns",
                ),
            };
            match proof
                .induction
                .as_ref()
                .map(|induction| induction_subject(typed, verdict.claim, induction, lang))
            {
                Some(subject) => say!(
                    lang,
                    "доказано индукцией по «{subject}»: {inputs}",
                    "proved by induction on «{subject}»: {inputs}"
                ),
                None if typed.program.is_from_library(verdict.claim.declaration()) => {
                    say!(lang, "доказано в библиотеке: {inputs}", "proved in the library: {inputs}")
                }
                None if proof.by_solver => {
                    say!(lang, "доказано решателем: {inputs}", "proved by the solver: {inputs}")
                }
                None => say!(lang, "доказано упрощением: {inputs}", "proved by simplification: {inputs}"),
            }
        }
        ClaimStatus::Conditional { .. } => {
            let condition = reason(typed.program, verdict, lang).unwrap_or_default();
            say!(lang, "доказано ПРИ УСЛОВИИ: {condition}", "proved ON CONDITION: {condition}")
        }
        ClaimStatus::Open(reason) => open(verdict, reason, lang),
        ClaimStatus::Violated(violation) => violated(typed.program, violation, lang),
    };
    match fault {
        Some((site, input)) => {
            let (Position { line, .. }, input) =
                (typed.sources.position(typed.program[site].span), input.localize(lang));
            say!(
                lang,
                "{sentence}; но на входе {input} функция останавливается с ошибкой (строка {line})",
                "{sentence}; but on input {input} the function stops with an error (line {line})"
            )
        }
        None => sentence,
    }
}

/// The type of the parameter that descends, or failing that the function itself.
pub(super) fn induction_subject(typed: Typed, claim: ClaimId, induction: &Induction, lang: Lang) -> String {
    if let Induction::On(subject) = induction {
        return subject.localize(lang);
    }
    let (program, scope) = (typed.program, typed.program.scope(claim.declaration()));
    let ClaimId::Postcondition(function, _) = claim else {
        return lang.pick("список", "list").to_owned();
    };
    let descending = typed.termination.argument(function).and_then(|argument| argument.params.first());
    match (induction, descending) {
        (Induction::Fold, _) => lang.pick("список", "list").to_owned(),
        (_, Some(param)) => {
            type_source(program, &scope.params()[*param].ty, &scope.type_params, lang).replace(['«', '»'], "")
        }
        (_, None) => program.name(program[function].name).to_owned(),
    }
}

/// Why a claim is not simply proved, unless it is proved or violated.
pub(super) fn reason(program: &Program, verdict: &Verdict, lang: Lang) -> Option<String> {
    match &verdict.status {
        ClaimStatus::Open(reason) => Some(reason.localize(lang)),
        ClaimStatus::Conditional { assumed, needs_evaluation } => {
            let titles = assumed.iter().map(|claim| claim_title(program, *claim, lang));
            let claims =
                titles.map(|title| say!(lang, "верно недоказанное {title}", "the unproved {title} is true"));
            let evaluation = needs_evaluation.then(|| {
                say!(
                    lang,
                    "вычисление самого утверждения кончается без ошибки",
                    "evaluating the claim itself ends without an error"
                )
            });
            Some(claims.chain(evaluation).collect::<Vec<_>>().join("; "))
        }
        ClaimStatus::Proved(_) | ClaimStatus::Violated(_) => None,
    }
}

fn open(verdict: &Verdict, reason: &UnknownReason, lang: Lang) -> String {
    let (reason, generated) = (reason.localize(lang), verdict.generated);
    let why = say!(
        lang,
        "Причина: {reason}. Сгенерированных входов прошло: {generated}",
        "Reason: {reason}. Generated inputs passed: {generated}"
    );
    if verdict.grid == 0 {
        return say!(
            lang,
            "объявлено, не доказано: ни теоремы, ни примеров. {why}",
            "stated, not proved: no proof and no examples. {why}"
        );
    }
    let values = counted(lang, verdict.grid, ["значение", "значения", "значений"], ["value", "values"]);
    say!(
        lang,
        "сетка {values} (примеры функции): Это не доказательство. {why}",
        "grid of {values} (the function's examples): This is not a proof. {why}"
    )
}

fn violated(program: &Program, violation: &Violation, lang: Lang) -> String {
    match (violation.examples.first(), violation.counterexamples.first()) {
        (Some((name, example)), _) => {
            let (name, run) = (program.name(*name), run(example, lang));
            say!(lang, "НАРУШЕНО на примере «{name}»: {run}", "VIOLATED on example «{name}»: {run}")
        }
        (None, first) => {
            let run = first.map(|counterexample| run(counterexample, lang)).unwrap_or_default();
            say!(lang, "НАРУШЕНО на входе {run}", "VIOLATED on input {run}")
        }
    }
}

/// The input, and what the function made of it.
pub(super) fn run(counterexample: &Counterexample, lang: Lang) -> String {
    let input = counterexample.input.localize(lang);
    match counterexample.result.as_ref().map(|result| result.localize(lang)) {
        Some(result) => say!(lang, "{input} (результат: {result})", "{input} (result: {result})"),
        None => input,
    }
}

/// What there is to say of a violation beyond its first counterexample's [`run`].
pub(super) fn details(typed: Typed, claim: ClaimId, violation: &Violation, lang: Lang) -> Vec<String> {
    let mut lines = Vec::new();
    for (position, counterexample) in violation.counterexamples.iter().enumerate() {
        if position > 0 {
            let run = run(counterexample, lang);
            lines.push(say!(
                lang,
                "нарушено и на обычном входе {run}",
                "also violated on the ordinary input {run}"
            ));
        }
        let part = failing_part(typed, counterexample);
        lines.push(match counterexample.error.as_ref().map(|error| error.localize(lang)) {
            Some(error) => {
                say!(lang, "ошибка в части `{part}`: {error}", "the part `{part}` gives an error: {error}")
            }
            None => say!(lang, "ложна часть `{part}`", "the false part is `{part}`"),
        });
        lines.extend(counterexample.cause.as_ref().map(|cause| cause.localize(lang)));
        let command = replay_command(typed.program, typed.sources, claim, &counterexample.input, lang);
        lines.push(say!(lang, "повторить: `{command}`", "to replay: `{command}`"));
    }
    for helper in &violation.helpers {
        lines.push(say!(
            lang,
            "вход использует вспомогательную функцию:",
            "the input uses a helper function:"
        ));
        lines.extend(helper.localize(lang).lines().map(|line| format!("  {line}")));
    }
    lines.extend(violation.repairs.iter().map(|repair| repair_sentence(repair, lang)));
    lines
}

pub(super) fn repair_sentence(repair: &Repair, lang: Lang) -> String {
    let source = &repair.source;
    let change = match repair.remedy {
        Remedy::NarrowerType => say!(lang, "объявить `{source}`", "declare `{source}`"),
        Remedy::Precondition => say!(lang, "добавить `{source}`", "add `{source}`"),
        Remedy::Qualification => say!(lang, "обещать только `{source}`", "promise only `{source}`"),
    };
    let caveat = match repair.binds_callers {
        true => lang.pick(
            " (вызовы функции должны будут это обеспечить)",
            " (calls of the function must then ensure it)",
        ),
        false => "",
    };
    say!(lang, "будет доказано, если {change}{caveat}", "it is proved if you {change}{caveat}")
}

pub(super) fn failing_part(typed: Typed, counterexample: &Counterexample) -> String {
    inline_source(typed.sources.snippet(typed.program[counterexample.failing_part].span))
}

pub fn input_json(input: &Input, lang: Lang) -> serde_json::Value {
    input.in_language(lang).into_iter().collect()
}

pub fn replay_command(
    program: &Program,
    sources: &Sources,
    claim: ClaimId,
    input: &Input,
    lang: Lang,
) -> String {
    let file = sources.path(FileId::ROOT);
    let file = if file.starts_with('-') { format!("./{file}") } else { file.to_owned() };
    let input = input_json(input, lang).to_string();
    let mut words = vec!["flang", "replay", &file, "--claim", program.name(program.claim(claim).name)];
    words.extend(function_name(program, claim).into_iter().flat_map(|function| ["--of", function]));
    let position = super::lookup::position_among_namesakes(program, claim).map(|it| it.to_string());
    words.extend(position.iter().flat_map(|position| ["--nth", position]));
    words.extend(["--input", &input]);
    words.into_iter().map(shell_word).collect::<Vec<_>>().join(" ")
}

/// The error that a violated claim is, with its details as notes.
pub(super) fn diagnostic(typed: Typed, verdict: &Verdict) -> Option<Diagnostic> {
    let ClaimStatus::Violated(violation) = &verdict.status else { return None };
    let notes = in_both(|lang| details(typed, verdict.claim, violation, lang));
    Some(violation_error(typed.program, verdict.claim, violation)?.with_notes(notes))
}

pub fn violation_error(program: &Program, id: ClaimId, violation: &Violation) -> Option<Diagnostic> {
    let first = violation.counterexamples.first()?;
    let claim = Bilingual::from_fn(|lang| claim_title(program, id, lang));
    let counterexample = Bilingual::from_fn(|lang| run(first, lang));
    let problem = match violation.bound_on_nan {
        true => ProofProblem::BoundOnNan { claim, counterexample },
        false => ProofProblem::Violated { claim, counterexample },
    };
    Some(Diagnostic::error(problem, program.claim(id).span))
}
