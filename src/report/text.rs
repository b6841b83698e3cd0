//! The proof report as text.

use flang_lang::diagnostic::{Lang, Localize, Span};

use super::NamedClaims;
use super::claims::{Claim, tally};
use super::diagnostics::line_and_column;
use super::file::{FileReport, OpenRecursion, Site};
use super::functions::FunctionTotals;
use super::violation::run;
use super::wording::{if_known, one_line, sites, unless_zero};

/// A heading, which may be empty, and the lines below it.
pub(super) type Section = (&'static str, Vec<String>);

/// Each verdict word and its meaning, in Russian and then in English.
const GLOSSARY: [[&str; 2]; 6] = [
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

pub(super) fn glossary(lang: Lang) -> Vec<String> {
    GLOSSARY.iter().map(|[russian, english]| lang.pick(russian, english).to_string()).collect()
}

/// `text`, and below it the sections that have lines.
pub(super) fn with_sections(mut text: String, sections: impl IntoIterator<Item = Section>) -> String {
    for (heading, lines) in sections.into_iter().filter(|(_, lines)| !lines.is_empty()) {
        text += if heading.is_empty() { "\n" } else { "\n\n" };
        text += heading;
        text.extend(indented(&lines));
    }
    text
}

/// Each on a new line.
pub(super) fn indented(lines: &[String]) -> impl Iterator<Item = String> {
    lines.iter().map(|line| format!("\n  {}", one_line(line)))
}

impl FileReport {
    pub fn text(&self, lang: Lang) -> String {
        let name = &self.module_name;
        let title = say!(
            lang,
            "── ведомость доказательства модуля «{name}» ──",
            "── proof report of module «{name}» ──"
        );
        let words = lang.pick(
            "слова ведомости, и они не взаимозаменяемы:",
            "the words of this report, which are not interchangeable:",
        );
        let termination = lang.pick("чем несётся обещание «тотальная»:", "what upholds the promise «total»:");
        let laws = lang.pick(
            "законы (сетка конечна, доказательством не является):",
            "laws (a grid is finite, and no proof):",
        );
        let own = lang.pick("что высказано и чем это несётся:", "what is claimed, and what upholds it:");
        let imported = lang.pick(
            "что высказано в импортах, на которые он опирается:",
            "what is claimed in the imports that it reaches:",
        );
        let mut trust = self.trust_section(lang);
        if trust.1.is_empty() {
            trust.1.push(say!(lang, "ничего", "nothing"));
        }
        let sections = [
            (words, glossary(lang)),
            (termination, self.termination_lines(lang)),
            (laws, vec![say!(lang, "нет", "none")]),
            (own, self.answer_lines(lang)),
            (imported, self.imported_claims().iter().flat_map(|it| self.claim_lines(it, lang)).collect()),
            self.fault_section(lang),
            self.recursion_section(lang),
            trust,
            self.totals_section(lang),
        ];
        with_sections(one_line(&title), sections)
    }

    fn termination_lines(&self, lang: Lang) -> Vec<String> {
        let names: Vec<_> = self.own_functions().map(|function| format!("«{}»", function.name)).collect();
        let width = names.iter().map(|name| name.chars().count()).max().unwrap_or_default().min(80);
        let named = self.own_functions().zip(names);
        named.map(|(function, name)| format!("{name:width$}  {}", function.says(lang))).collect()
    }

    /// The verdicts on the file's own claims, or on what was asked about by name.
    pub fn answer_lines(&self, lang: Lang) -> Vec<String> {
        let mut lines: Vec<_> = self.own_claims().iter().flat_map(|it| self.claim_lines(it, lang)).collect();
        if let Some(NamedClaims { name, preconditions, .. }) = &self.named {
            let outcome = match self.has_open_calls {
                false => lang.pick(
                    "доказано в каждом месте вызова; при вызове извне проверяется",
                    "proved at every call site; a call from outside is checked",
                ),
                true => lang.pick(
                    "не все места вызова установлены; см. замечания",
                    "not every call site is established; see the diagnostics",
                ),
            };
            lines.extend(preconditions.iter().map(|function| {
                say!(
                    lang,
                    "предусловие «{name}» функции «{function}» — {outcome}",
                    "precondition «{name}» of function «{function}» — {outcome}"
                )
            }));
        }
        lines
    }

    pub(super) fn claim_lines(&self, claim: &Claim, lang: Lang) -> Vec<String> {
        let verdict =
            format!("{}{} — {}", claim.title.localize(lang), self.import_note(claim.span), claim.says(lang));
        let lemmas = claim.verdict.discovered().iter().map(|lemma| lemma.localize(lang));
        let lemmas =
            lemmas.map(|it| say!(lang, "найдена и доказана лемма: {it}", "lemma found and proved: {it}"));
        // The verdict's own line shows the author's example if there is one.
        let smallest = claim.refutations.first().filter(|_| !claim.examples.is_empty());
        let smallest = smallest
            .map(|it| run(&it.counterexample, lang))
            .map(|run| say!(lang, "контрпример: {run}", "counterexample: {run}"));
        let details = lemmas.chain(smallest).chain(claim.details(lang)).map(|line| format!("    {line}"));
        [verdict].into_iter().chain(details).collect()
    }

    /// The sites that are not ruled out, and a count of those that are.
    pub(super) fn fault_section(&self, lang: Lang) -> Section {
        let describe = |site: &Site| {
            let status = match site.failure(lang) {
                Some(failure) => say!(lang, "достижимо {failure}", "reachable {failure}"),
                None => say!(lang, "не исключено", "not ruled out"),
            };
            let place = self.place_in(&site.function, site.span, lang);
            if_known(format!("{place} — {status}"), site.is_known, lang)
        };
        let heading = lang
            .pick("где вычисление может остановиться с ошибкой:", "where evaluation can stop with an error:");
        (heading, self.open_sites().map(describe).chain(self.safe_sites(lang)).collect())
    }

    pub(super) fn recursion_section(&self, lang: Lang) -> Section {
        let describe = |recursion: &OpenRecursion| {
            let place = self.place_in(&recursion.function, recursion.span, lang);
            let status = lang.pick("завершение рекурсии не показано", "its recursion is not shown to end");
            if_known(format!("{place} — {status}"), recursion.is_known, lang)
        };
        let heading = lang.pick("что может не завершиться:", "what may never end:");
        (heading, self.open_recursions.iter().map(describe).collect())
    }

    pub(super) fn trust_section(&self, lang: Lang) -> Section {
        (lang.pick("принято на веру:", "taken on trust:"), self.trust_lines(lang))
    }

    pub(super) fn totals_section(&self, lang: Lang) -> Section {
        let FunctionTotals { functions, total, termination_kinds: [a, b, c, d, e], guard_sites } =
            FunctionTotals::of(self.own_functions());
        let ordinary = functions - total;
        let guards = sites(guard_sites, lang);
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
        lines.extend((!self.own_claims().is_empty()).then(|| self.claim_totals(lang)));
        lines.extend(self.further_totals(lang));
        (lang.pick("итог:", "totals:"), lines)
    }

    fn claim_totals(&self, lang: Lang) -> String {
        let total = self.own_claims().len();
        let [violated, declared, grid, conditional, proved] = tally(self.own_claims());
        let induction = self.count_own_claims(|claim| claim.induction.is_some());
        let unaided = self.count_own_claims(Claim::is_proved_without_hint);
        let by_induction = say!(lang, " (из них индукцией {induction})", " (by induction {induction})");
        let without_theorem = say!(lang, " (из них без теоремы {unaided})", " (without a theorem {unaided})");
        [
            say!(lang, "утверждений {total}: доказано {proved}", "claims {total}: proved {proved}"),
            unless_zero(induction, by_induction),
            unless_zero(unaided, without_theorem),
            say!(
                lang,
                ", сетка {grid}, объявлено, не доказано {declared}",
                ", grid {grid}, stated, not proved {declared}"
            ),
            unless_zero(conditional, say!(lang, ", условно {conditional}", ", conditional {conditional}")),
            unless_zero(violated, say!(lang, ", нарушено {violated}", ", violated {violated}")),
        ]
        .concat()
    }

    fn import_note(&self, span: Span) -> String {
        self.import_path(span).map(|path| format!(" ({path})")).unwrap_or_default()
    }

    fn place_in(&self, function: &str, span: Span, lang: Lang) -> String {
        let position = line_and_column(self.sources.position(span), lang);
        format!("«{function}»{}, {position}", self.import_note(span))
    }
}
