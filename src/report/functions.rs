//! Why each function terminates.

use flang_kernel::verdict::{Fault, FaultStatus, Verdicts};
use flang_lang::diagnostic::Lang;
use flang_lang::ir::FunctionId;
use flang_lang::termination::{Argument, TerminationKind};

use super::findings::own_functions;
use super::wording::counted;
use crate::driver::Typed;

pub const TERMINATION_KINDS: [(TerminationKind, &str); 5] = [
    (TerminationKind::Composition, "composition"),
    (TerminationKind::Structure, "structure"),
    (TerminationKind::Exact, "exact"),
    (TerminationKind::Step, "step"),
    (TerminationKind::Measure, "measure"),
];

/// What upholds the promise `тотальная`, if the function makes it and keeps it.
pub fn argument(typed: Typed<'_>, function: FunctionId) -> Option<&Argument> {
    typed.termination.argument(function).filter(|_| typed.program[function].total)
}

pub fn descending_params(typed: Typed<'_>, function: FunctionId) -> Vec<&str> {
    let params = typed.program[function].scope.params();
    let positions = argument(typed, function).into_iter().flat_map(|argument| &argument.params);
    positions.map(|position| typed.program.name(params[*position].name)).collect()
}

pub fn sites(count: usize, lang: Lang) -> String {
    counted(lang, count, ["место", "места", "мест"], ["site", "sites"])
}

pub fn says(typed: Typed, function: FunctionId, verdicts: &Verdicts, lang: Lang) -> String {
    let Some(argument) = argument(typed, function) else {
        return match (typed.program[function].total, typed.termination.terminates(function)) {
            (true, _) => {
                say!(lang, "не доказано: завершение не показано", "not proved: termination was not shown")
            }
            (false, true) => say!(
                lang,
                "обещания нет: функция обычная, хотя и завершается",
                "no promise: not marked total, though it terminates"
            ),
            (false, false) => say!(lang, "обещания нет: функция обычная", "no promise: not marked total"),
        };
    };
    let params = descending_params(typed, function)
        .iter()
        .map(|name| format!("«{name}»"))
        .collect::<Vec<_>>()
        .join(", ");
    let sentence = match argument.termination_kind {
        TerminationKind::Composition => {
            say!(lang, "доказано композицией: рекурсии нет", "proved by composition: no recursion")
        }
        TerminationKind::Structure => say!(
            lang,
            "доказано структурой: рекурсия идёт по частям {params}",
            "proved by structure: it recurses on parts of {params}"
        ),
        TerminationKind::Exact => say!(
            lang,
            "доказано точным шагом: {params} убывает до нуля",
            "proved by an exact step: {params} falls to zero"
        ),
        TerminationKind::Step => say!(
            lang,
            "доказано постоянным шагом: {params} убывает до границы",
            "proved by a constant step: {params} falls to a bound"
        ),
        TerminationKind::Measure if argument.guard_sites == 0 => say!(
            lang,
            "доказано мерой: решатель показал, что она убывает на каждом круге вызовов",
            "proved by a measure: the solver showed that it falls around each cycle of calls"
        ),
        TerminationKind::Measure => say!(
            lang,
            "доказано объявленной мерой: она убывает при каждом вызове",
            "proved by the declared measure: it falls at each call"
        ),
    };
    let guards = sites(argument.guard_sites, lang);
    let cannot_fail = |fault: &&Fault| {
        fault.function == function
            && typed.termination.guard(fault.site).is_some()
            && matches!(fault.status, FaultStatus::Impossible(_))
    };
    match argument.guard_sites {
        0 => sentence,
        count if count == verdicts.faults.iter().filter(cannot_fail).count() => say!(
            lang,
            "{sentence}; решатель показал, что сторож в рантайме ({guards}) не сработает",
            "{sentence}; the solver showed that its run-time guard ({guards}) cannot fail"
        ),
        _ => say!(
            lang,
            "{sentence}; это проверяет сторож в рантайме ({guards})",
            "{sentence}; a run-time guard checks that ({guards})"
        ),
    }
}

/// Counts over the file's own functions.
pub struct FunctionTotals {
    pub functions: usize,
    pub total: usize,
    /// In the order of [`TERMINATION_KINDS`].
    pub termination_kinds: [usize; 5],
    pub guard_sites: usize,
}

impl FunctionTotals {
    pub fn of(typed: Typed) -> Self {
        let own = own_functions(typed);
        let arguments: Vec<_> = own.iter().filter_map(|function| argument(typed, *function)).collect();
        Self {
            functions: own.len(),
            total: own.iter().filter(|function| typed.program[**function].total).count(),
            termination_kinds: TERMINATION_KINDS.map(|(termination_kind, _)| {
                arguments.iter().filter(|it| it.termination_kind == termination_kind).count()
            }),
            guard_sites: arguments.iter().map(|argument| argument.guard_sites).sum(),
        }
    }
}
