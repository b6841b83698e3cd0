//! Answers for an AI agent, which must fit a conversation. Clients branch on the first line, so that
//! is Russian in either language.

use flang_kernel::verdict::ClaimStatus;
use flang_lang::diagnostic::{Diagnostic, Lang};

use super::ledger::GLOSSARY;
use super::wording::one_line;
use super::{Findings, Status, Style, render_diagnostic};
use crate::driver::Typed;

/// How many characters the names of proved claims may take.
const ROOM_FOR_NAMES: usize = 12_000;
/// How many of the library's claims are named.
const TRUSTED_LINES: usize = 20;

impl Findings<'_> {
    /// The answer on the whole program, or on the promise that was asked about.
    pub fn brief(&self, lang: Lang) -> String {
        let rejected = match self.promise() {
            Some(_) => "Программа НЕ ПРОШЛА проверку языка, доказывать нечего:",
            None => "Программа НЕ ПРОШЛА проверку языка, и ведомость доказательства поэтому не печатается.",
        };
        let Some(typed) = self.module.typed() else { return self.rejection(rejected, lang) };
        if let Some(promise) = self.promise()
            && let Some(unknown) = &promise.unknown
        {
            let known = render_diagnostic(unknown, typed.sources, lang, Style::Line);
            return format!(
                "{}\n\n{known}",
                one_line(&format!("Обещания «{}» в программе нет.", promise.name))
            );
        }
        let obstructed = |why: &str| {
            self.rejection(&format!("Ведомость НЕ ПЕЧАТАЕТСЯ, и препятствие названо: {why}"), lang)
        };
        let opening = match Status::of(&self.diagnostics) {
            Status::OutOfMemory | Status::Rejected | Status::Mismatch => self.rejection(rejected, lang),
            _ if self.diagnostics.iter().any(Diagnostic::is_error) => {
                obstructed(lang.pick("проверка не доведена до конца.", "the check was cut short."))
            }
            Status::NotJudged if self.promise().is_none() => obstructed(lang.pick(
                "в программе есть объявления, которые flang не судит.",
                "the program has declarations that flang does not judge.",
            )),
            _ => glossary(lang),
        };
        let sections = self.claim_sections(typed, lang).into_iter().chain([
            (
                lang.pick(
                    "где вычисление может остановиться с ошибкой:\n",
                    "where evaluation can stop with an error:\n",
                ),
                self.fault_lines(typed, lang),
            ),
            (
                lang.pick("что может не завершиться:\n", "what may never end:\n"),
                self.nonterminating_lines(typed, lang),
            ),
            (
                lang.pick("принято на веру:\n", "taken on trust:\n"),
                first_of(self.trust_lines(lang), TRUSTED_LINES, lang),
            ),
            (lang.pick("доказано:\n", "proved:\n"), self.proved_names(typed, lang).into_iter().collect()),
        ]);
        let sections = sections.filter(|(_, lines)| !lines.is_empty());
        sections.fold(opening, |text, (heading, lines)| format!("{text}\n\n{heading}{}", indented(lines)))
    }

    fn claim_sections(&self, typed: Typed, lang: Lang) -> Vec<(&'static str, Vec<String>)> {
        if self.promise().is_some() {
            return vec![("", self.answer_lines(lang))];
        }
        // A violated claim is among the diagnostics, with all that there is to say of it.
        let claims = self.own_claims().into_iter().chain(self.imported_claims());
        let open = claims.filter(|verdict| {
            matches!(verdict.status, ClaimStatus::Open(_) | ClaimStatus::Conditional { .. })
        });
        vec![
            (lang.pick("итог:\n", "totals:\n"), self.total_lines(typed, lang)),
            (
                lang.pick("не доказано:\n", "not proved:\n"),
                open.flat_map(|verdict| self.claim_lines(typed, verdict, lang)).collect(),
            ),
        ]
    }

    fn rejection(&self, first_line: &str, lang: Lang) -> String {
        let render =
            |diagnostic| render_diagnostic(diagnostic, &self.module.linked.sources, lang, Style::RootUnnamed);
        format!("{first_line}\n\n{}", self.problems().map(render).collect::<Vec<_>>().join("\n"))
    }

    fn proved_names(&self, typed: Typed, lang: Lang) -> Option<String> {
        let claims = self.own_claims().into_iter().chain(self.imported_claims());
        let proved = claims.filter(|verdict| verdict.is_proved() && self.promise().is_none());
        let names: Vec<_> = proved
            .map(|verdict| {
                one_line(&format!("«{}»", typed.program.name(typed.program.claim(verdict.claim).name)))
            })
            .collect();
        let mut length = 0;
        let fitting = names.iter().take_while(|name| {
            length += name.chars().count() + 1;
            length <= ROOM_FOR_NAMES
        });
        let (listed, others) = names.split_at(fitting.count());
        let (listed, others) = (listed.join(" "), others.len());
        match others {
            0 => Some(listed).filter(|listed| !listed.is_empty()),
            _ => Some(say!(lang, "{listed} и ещё {others}", "{listed} and {others} more")),
        }
    }
}

fn glossary(lang: Lang) -> String {
    let on_trust = lang.pick(
        "«на веру» — принято без проверки; эта служба принимает так лишь утверждения библиотеки.",
        "«on trust»: accepted unchecked; this service accepts only the claims of the library so.",
    );
    let words = GLOSSARY.iter().map(|[russian, english]| lang.pick(*russian, *english)).chain([on_trust]);
    let words = indented(words.map(str::to_owned).collect());
    format!("Слова ведомости, и они НЕ взаимозаменяемы:\n{words}\nНи одно из этих слов не сводится к «ок».")
}

fn first_of(mut lines: Vec<String>, count: usize, lang: Lang) -> Vec<String> {
    let others = lines.len().saturating_sub(count);
    lines.truncate(count);
    lines.extend((others > 0).then(|| say!(lang, "и ещё {others}", "and {others} more")));
    lines
}

fn indented(lines: Vec<String>) -> String {
    lines.iter().map(|line| format!("  {}", one_line(line))).collect::<Vec<_>>().join("\n")
}
