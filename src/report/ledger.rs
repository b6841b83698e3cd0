//! The proof report as text.

use flang_kernel::verdict::{ClaimStatus, Fault, FaultStatus, Verdict, Verdicts};
use flang_lang::diagnostic::{Code, FileId, Lang, Localize, Position, Span};
use flang_lang::ir::FunctionId;

use super::findings::own_functions;
use super::functions::{self, FunctionTotals};
use super::wording::{if_known, one_line, unless_zero};
use super::{ClaimTotals, Findings, Promise, claims};
use crate::baseline::Subject;
use crate::driver::Typed;

/// Each verdict word and its meaning, in Russian and then in English.
pub(super) const GLOSSARY: [[&str; 2]; 6] = [
    [
        "«доказано» — верно на всех допустимых входах, на которых функция возвращает значение;",
        "«proved»: true on every admissible input on which the function returns;",
    ],
    [
        "«доказано индукцией по «Т»» — то же, и доказательство идёт по строению «Т»;",
        "«proved by induction on «T»»: the same, by a proof that follows the structure of «T»;",
    ],
    [
        "«доказано ПРИ УСЛОВИИ» — верно, если верно названное условие; доказанным не считается;",
        "«proved ON CONDITION»: true if the named condition is; it does not count as proved;",
    ],
    [
        "«сетка N» — верно на N примерах автора. ЭТО НЕ ДОКАЗАТЕЛЬСТВО;",
        "«grid of N»: true on N of the author's examples. THIS IS NOT A PROOF;",
    ],
    [
        "«объявлено, не доказано» — нет ни доказательства, ни примеров;",
        "«stated, not proved»: there is neither a proof nor an example;",
    ],
    [
        "«НАРУШЕНО» — ложно: утверждение вычислено на названном входе и не выполнилось.",
        "«VIOLATED»: false; the claim was evaluated on the named input and did not hold.",
    ],
];

impl Findings<'_> {
    pub fn ledger(&self, lang: Lang) -> String {
        let Some(typed) = self.module.typed() else { return String::new() };
        let name = &self.module.linked.module_name;
        let word = |russian: &str, english: &str| lang.pick(russian, english).to_owned();
        let mut trusted = self.trust_lines(lang);
        if trusted.is_empty() {
            trusted.push(word("ничего", "nothing"));
        }
        let sections = [
            (
                word(
                    "слова ведомости, и они не взаимозаменяемы:",
                    "the words of this report, which are not interchangeable:",
                ),
                GLOSSARY.map(|[russian, english]| word(russian, english)).to_vec(),
            ),
            (
                word("чем несётся обещание «тотальная»:", "what upholds the promise «total»:"),
                termination_lines(typed, &self.verdicts, lang),
            ),
            (
                word(
                    "законы (сетка конечна, доказательством не является):",
                    "laws (a grid is finite, and no proof):",
                ),
                vec![word("нет", "none")],
            ),
            (
                word("что высказано и чем это несётся:", "what is claimed, and what upholds it:"),
                self.answer_lines(lang),
            ),
            (
                word(
                    "что высказано в импортах, на которые он опирается:",
                    "what is claimed in the imports that it reaches:",
                ),
                self.imported_claims()
                    .into_iter()
                    .flat_map(|verdict| self.claim_lines(typed, verdict, lang))
                    .collect(),
            ),
            (
                word(
                    "где вычисление может остановиться с ошибкой:",
                    "where evaluation can stop with an error:",
                ),
                self.fault_lines(typed, lang),
            ),
            (
                word("что может не завершиться:", "what may never end:"),
                self.nonterminating_lines(typed, lang),
            ),
            (word("принято на веру:", "taken on trust:"), trusted),
            (word("итог:", "totals:"), self.total_lines(typed, lang)),
        ];
        let mut text = one_line(&say!(
            lang,
            "── ведомость доказательства модуля «{name}» ──",
            "── proof report of module «{name}» ──"
        ));
        for (heading, lines) in sections.into_iter().filter(|(_, lines)| !lines.is_empty()) {
            text += &format!("\n\n{heading}");
            lines.iter().for_each(|line| text += &format!("\n  {}", one_line(line)));
        }
        text
    }

    /// The verdicts on the file's own claims, or on what was asked about by name.
    pub fn answer_lines(&self, lang: Lang) -> Vec<String> {
        let Some(typed) = self.module.typed() else { return Vec::new() };
        let mut lines: Vec<_> =
            self.own_claims().into_iter().flat_map(|it| self.claim_lines(typed, it, lang)).collect();
        if let Some(Promise { name, preconditions, .. }) = self.promise() {
            let outcome = match self
                .verdicts
                .diagnostics
                .iter()
                .find(|it| matches!(it.code(), Code::PreconditionCall | Code::CutShort))
            {
                None => lang.pick(
                    "доказано в каждом месте вызова; при вызове извне проверяется",
                    "proved at every call site; a call from outside is checked",
                ),
                Some(_) => lang.pick(
                    "не все места вызова установлены; см. замечания",
                    "not every call site is established; see the diagnostics",
                ),
            };
            lines.extend(preconditions.iter().map(|function| {
                let function = typed.program.name(typed.program[*function].name);
                say!(
                    lang,
                    "предусловие «{name}» функции «{function}» — {outcome}",
                    "precondition «{name}» of function «{function}» — {outcome}"
                )
            }));
        }
        lines
    }

    pub(super) fn claim_lines(&self, typed: Typed, verdict: &Verdict, lang: Lang) -> Vec<String> {
        let title = claims::claim_title(typed.program, verdict.claim, lang);
        let file = file_unless_root(typed, typed.program.claim(verdict.claim).span);
        let mut lines = vec![format!("{title}{file} — {}", self.says(typed, verdict, lang))];
        for lemma in verdict.discovered().iter().map(|lemma| lemma.localize(lang)) {
            lines.push(say!(
                lang,
                "    найдена и доказана лемма: {lemma}",
                "    lemma found and proved: {lemma}"
            ));
        }
        if let ClaimStatus::Violated(violation) = &verdict.status {
            // The verdict's own line shows the author's example if there is one.
            let smallest = violation.counterexamples.first().filter(|_| !violation.examples.is_empty());
            let smallest = smallest
                .map(|it| claims::run(it, lang))
                .map(|run| say!(lang, "контрпример: {run}", "counterexample: {run}"));
            let details = smallest.into_iter().chain(claims::details(typed, verdict.claim, violation, lang));
            lines.extend(details.map(|line| format!("    {line}")));
        }
        lines
    }

    pub(super) fn total_lines(&self, typed: Typed, lang: Lang) -> Vec<String> {
        let FunctionTotals { functions, total, termination_kinds: [a, b, c, d, e], guard_sites } =
            FunctionTotals::of(typed);
        let (ordinary, guards) = (functions - total, functions::sites(guard_sites, lang));
        let mut lines = vec![
            say!(
                lang,
                "функций {functions}: тотальных {total}, обычных {ordinary}",
                "functions {functions}: total {total}, ordinary {ordinary}"
            ),
            say!(
                lang,
                "обещание несёт: композиция {a}, структура {b}, точный шаг {c}, постоянный шаг {d}, объявленная мера {e}",
                "the promise is upheld by: composition {a}, structure {b}, exact step {c}, constant step {d}, declared measure {e}"
            ),
            say!(lang, "сторожей в рантайме: {guards}", "run-time guards: {guards}"),
            say!(
                lang,
                "законов на сетке: 0 (значений в сетках 0); на веру: 0",
                "laws on a grid: 0 (values in grids 0); on trust: 0"
            ),
        ];
        let ClaimTotals { total, proved, induction, conditional, grid, declared, violated } =
            ClaimTotals::of(self.own_claims());
        let unaided = self.proved_without_theorem(typed);
        if total > 0 {
            lines.push(
                [
                    say!(lang, "утверждений {total}: доказано {proved}", "claims {total}: proved {proved}"),
                    unless_zero(
                        induction,
                        say!(lang, " (из них индукцией {induction})", " (by induction {induction})"),
                    ),
                    unless_zero(
                        unaided,
                        say!(lang, " (из них без теоремы {unaided})", " (without a theorem {unaided})"),
                    ),
                    say!(
                        lang,
                        ", сетка {grid}, объявлено, не доказано {declared}",
                        ", grid {grid}, stated, not proved {declared}"
                    ),
                    unless_zero(
                        conditional,
                        say!(lang, ", условно {conditional}", ", conditional {conditional}"),
                    ),
                    unless_zero(violated, say!(lang, ", нарушено {violated}", ", violated {violated}")),
                ]
                .concat(),
            );
        }
        lines.extend(self.further_totals(lang));
        lines
    }

    pub(super) fn proved_without_theorem(&self, typed: Typed) -> usize {
        let has_theorem =
            |verdict: &Verdict| typed.program.hints.iter().any(|theorem| theorem.goal == verdict.claim);
        self.own_claims().into_iter().filter(|verdict| verdict.is_proved() && !has_theorem(verdict)).count()
    }
}

fn termination_lines(typed: Typed, verdicts: &Verdicts, lang: Lang) -> Vec<String> {
    let functions = own_functions(typed);
    let names: Vec<_> =
        functions.iter().map(|id| format!("«{}»", typed.program.name(typed.program[*id].name))).collect();
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or_default().min(80);
    functions
        .into_iter()
        .zip(names)
        .map(|(id, name)| format!("{name:width$}  {}", functions::says(typed, id, verdicts, lang)))
        .collect()
}

fn file_unless_root(typed: Typed, span: Span) -> String {
    if span.file == FileId::ROOT { String::new() } else { format!(" ({})", typed.sources.path(span.file)) }
}

impl Findings<'_> {
    /// The sites that are not ruled out, and a count of those that are.
    pub(super) fn fault_lines(&self, typed: Typed, lang: Lang) -> Vec<String> {
        let describe = |fault: &Fault| {
            let status = match &fault.status {
                FaultStatus::Impossible(_) => return None,
                FaultStatus::Unknown => say!(lang, "не исключено", "not ruled out"),
                FaultStatus::Reachable { input, error, .. } => {
                    let (input, error) = (input.localize(lang), error.localize(lang));
                    say!(lang, "достижимо на входе {input}: {error}", "reachable on input {input}: {error}")
                }
            };
            let place = place_in(typed, fault.function, typed.program[fault.site].span, lang);
            Some(if_known(
                format!("{place} — {status}"),
                self.known.contains(Subject::of_fault(typed.program, fault)),
                lang,
            ))
        };
        let faults = &self.verdicts.faults;
        let mut lines: Vec<_> = faults.iter().filter_map(describe).collect();
        if lines.len() < faults.len() {
            let sites = functions::sites(faults.len() - lines.len(), lang);
            lines.push(say!(lang, "доказано, что ошибки не будет: {sites}", "proved never to fail: {sites}"));
        }
        lines
    }

    pub(super) fn nonterminating_lines(&self, typed: Typed, lang: Lang) -> Vec<String> {
        let describe = |function: &FunctionId| {
            let place = place_in(typed, *function, typed.program[*function].span, lang);
            let line = say!(
                lang,
                "{place} — завершение рекурсии не показано",
                "{place} — its recursion is not shown to end"
            );
            if_known(line, self.known.contains(Subject::Termination(*function)), lang)
        };
        self.verdicts.nonterminating.iter().map(describe).collect()
    }
}

fn place_in(typed: Typed, function: FunctionId, span: Span, lang: Lang) -> String {
    let function = typed.program.name(typed.program[function].name);
    let file = file_unless_root(typed, span);
    let Position { line, column } = typed.sources.position(span);
    say!(
        lang,
        "«{function}»{file}, строка {line}, столбец {column}",
        "«{function}»{file}, line {line}, column {column}"
    )
}
