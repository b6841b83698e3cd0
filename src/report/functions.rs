//! One function in the report model, and the words for why it terminates.

use std::collections::BTreeSet;
use std::rc::Rc;

use flang_kernel::verdict::{Fault, FaultStatus, Verdicts};
use flang_lang::callgraph;
use flang_lang::diagnostic::{Lang, Span};
use flang_lang::ir::{DeclarationId, FunctionId};
use flang_lang::termination::{Argument, TerminationKind};
use rustc_hash::FxHashMap;

use super::wording::sites;
use crate::driver::Typed;

/// Each with its key in JSON.
pub const TERMINATION_KINDS: [(TerminationKind, &str); 5] = [
    (TerminationKind::Composition, "composition"),
    (TerminationKind::Structure, "structure"),
    (TerminationKind::Exact, "exact"),
    (TerminationKind::Step, "step"),
    (TerminationKind::Measure, "measure"),
];

pub struct Function {
    pub id: FunctionId,
    pub name: String,
    pub span: Span,
    pub is_own: bool,
    /// Whether it is marked so.
    pub is_total: bool,
    terminates: bool,
    /// Why it ends, if it is marked total and does.
    pub termination_kind: Option<TerminationKind>,
    /// The parameters that descend.
    pub descending: Vec<String>,
    pub measure: Option<Span>,
    pub guard_sites: usize,
    /// The solver showed that none of its run-time guards can fail.
    has_safe_guards: bool,
    /// The names of the functions on its cycle of calls, if it is recursive. They all share this list.
    pub cycle: Option<Rc<[String]>>,
    /// What an own function calls, or takes as a value.
    pub callees: BTreeSet<FunctionId>,
}

/// Why `function` ends, if it is marked total and does.
pub fn argument(typed: Typed<'_>, function: FunctionId) -> Option<&Argument> {
    typed.termination.argument(function).filter(|_| typed.program[function].total)
}

/// The file's own functions, and the imported ones that they call.
pub fn gather(typed: Typed, verdicts: &Verdicts) -> Vec<Function> {
    let Typed { program, termination, .. } = typed;
    let is_own = |id: FunctionId| program.is_own(DeclarationId::Function(id));
    let name = |id: &FunctionId| program.name(program[*id].name).to_owned();
    let mut cycles = FxHashMap::<_, Rc<[_]>>::default();
    let mut describe = |id: FunctionId| {
        let function = &program[id];
        let argument = argument(typed, id);
        let descending = argument.iter().flat_map(|it| &it.params).map(|at| &function.scope.params()[*at]);
        let guard_sites = argument.map_or(0, |argument| argument.guard_sites);
        let is_safe_guard = |fault: &&Fault| {
            fault.function == id
                && termination.guard(fault.site).is_some()
                && matches!(fault.status, FaultStatus::Impossible(_))
        };
        let cycle = termination.is_recursive(id).then(|| {
            let members = termination.component(id);
            Rc::clone(cycles.entry(members[0]).or_insert_with(|| members.iter().map(name).collect()))
        });
        Function {
            id,
            name: name(&id),
            span: function.span,
            is_own: is_own(id),
            is_total: function.total,
            terminates: termination.terminates(id),
            termination_kind: argument.map(|argument| argument.termination_kind),
            descending: descending.map(|param| program.name(param.name).to_owned()).collect(),
            measure: function.measure.map(|measure| program[measure].span),
            guard_sites,
            has_safe_guards: guard_sites > 0
                && guard_sites == verdicts.faults.iter().filter(is_safe_guard).count(),
            cycle,
            callees: callgraph::named(program, is_own(id).then_some(function.body)).collect(),
        }
    };
    let mut functions: Vec<_> = program.function_ids().filter(|id| is_own(*id)).map(&mut describe).collect();
    let called: BTreeSet<_> = functions.iter().flat_map(|function| &function.callees).copied().collect();
    functions.extend(called.into_iter().filter(|id| !is_own(*id)).map(describe));
    functions
}

impl Function {
    pub fn shares_cycle_with(&self, other: &Function) -> bool {
        self.cycle.as_ref().zip(other.cycle.as_ref()).is_some_and(|(one, other)| Rc::ptr_eq(one, other))
    }

    pub fn says(&self, lang: Lang) -> String {
        let params = self.descending.iter().map(|name| format!("«{name}»")).collect::<Vec<_>>().join(", ");
        let sentence = match self.termination_kind {
            None if self.is_total => {
                say!(lang, "не доказано: завершение не показано", "not proved: termination was not shown")
            }
            None if self.terminates => say!(
                lang,
                "обещания нет: функция обычная, хотя и завершается",
                "no promise: not marked total, though it terminates"
            ),
            None => say!(lang, "обещания нет: функция обычная", "no promise: not marked total"),
            Some(TerminationKind::Composition) => {
                say!(lang, "доказано композицией: рекурсии нет", "proved by composition: no recursion")
            }
            Some(TerminationKind::Structure) => say!(
                lang,
                "доказано структурой: рекурсия идёт по частям {params}",
                "proved by structure: it recurses on parts of {params}"
            ),
            Some(TerminationKind::Exact) => say!(
                lang,
                "доказано точным шагом: {params} убывает до нуля",
                "proved by an exact step: {params} falls to zero"
            ),
            Some(TerminationKind::Step) => say!(
                lang,
                "доказано постоянным шагом: {params} убывает до границы",
                "proved by a constant step: {params} falls to a bound"
            ),
            Some(TerminationKind::Measure) if self.guard_sites == 0 => say!(
                lang,
                "доказано мерой: решатель показал, что она убывает на каждом круге вызовов",
                "proved by a measure: the solver showed that it falls around each cycle of calls"
            ),
            Some(TerminationKind::Measure) => say!(
                lang,
                "доказано объявленной мерой: она убывает при каждом вызове",
                "proved by the declared measure: it falls at each call"
            ),
        };
        let guards = sites(self.guard_sites, lang);
        match self.guard_sites {
            0 => sentence,
            _ if self.has_safe_guards => say!(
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
}

pub struct FunctionTotals {
    pub functions: usize,
    pub total: usize,
    /// In the order of [`TERMINATION_KINDS`].
    pub termination_kinds: [usize; 5],
    pub guard_sites: usize,
}

impl FunctionTotals {
    pub fn of<'f>(functions: impl Iterator<Item = &'f Function> + Clone) -> Self {
        let count = |kind| functions.clone().filter(|it| it.termination_kind == Some(kind)).count();
        Self {
            functions: functions.clone().count(),
            total: functions.clone().filter(|function| function.is_total).count(),
            termination_kinds: TERMINATION_KINDS.map(|(kind, _)| count(kind)),
            guard_sites: functions.clone().map(|function| function.guard_sites).sum(),
        }
    }
}
