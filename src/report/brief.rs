//! Answers for an AI agent, which must fit a conversation. Clients branch on the first line, so that
//! is Russian in either language.

use super::ledger::{GLOSSARY, fault_lines};
use super::lookup::Promise;
use super::wording::one_line;
use super::{Findings, Status, Style, render_diagnostic};
use crate::diagnostic::{Diagnostic, Lang};
use crate::examine::Typed;

/// How many characters the names of proved claims may take.
const ROOM_FOR_NAMES: usize = 12_000;

impl Findings<'_> {
    /// Totals, then everything that is not proved, then the proved claims by name.
    pub fn brief(&self, lang: Lang) -> String {
        let typed =
            match (self.module.typed(), Status::of(&self.diagnostics)) {
                (Some(typed), Status::Done) => typed,
                (Some(_), Status::NotJudged) => {
                    let why = lang.pick(
                        "в программе есть объявления, которые flang не судит.",
                        "the program has declarations that flang does not judge.",
                    );
                    return self
                        .rejection(&format!("Ведомость НЕ ПЕЧАТАЕТСЯ, и препятствие названо: {why}"), lang);
                }
                _ => return self.rejection(
                    "Программа НЕ ПРОШЛА проверку языка, и ведомость доказательства поэтому не печатается.",
                    lang,
                ),
            };
        let unproved = self.own_claims().into_iter().filter(|verdict| !verdict.is_proved());
        let sections = [
            (lang.pick("итог:", "totals:"), self.total_lines(typed, lang)),
            (
                lang.pick("не доказано:", "not proved:"),
                unproved.flat_map(|verdict| self.claim_lines(typed, verdict, lang)).collect(),
            ),
            (
                lang.pick(
                    "где вычисление может остановиться с ошибкой:",
                    "where evaluation can stop with an error:",
                ),
                fault_lines(typed, &self.verdicts.faults, lang),
            ),
            (lang.pick("доказано:", "proved:"), self.proved_names(typed, lang).into_iter().collect()),
        ];
        let sections = sections.into_iter().filter(|(_, lines)| !lines.is_empty());
        sections.fold(glossary(lang), |text, (heading, lines)| {
            format!("{text}\n\n{heading}\n{}", indented(lines))
        })
    }

    /// The paragraph on one promise, to which these findings were narrowed.
    pub fn brief_on(&self, promise: &Promise, lang: Lang) -> String {
        if let Some(unknown) = &promise.unknown {
            let known = render_diagnostic(unknown, &self.module.linked.sources, lang, Style::Line);
            return format!(
                "{}\n\n{known}",
                one_line(&format!("Обещания «{}» в программе нет.", promise.name))
            );
        }
        let Some(typed) = self.module.typed().filter(|_| !self.diagnostics.iter().any(Diagnostic::is_error))
        else {
            return self.rejection("Программа НЕ ПРОШЛА проверку языка, доказывать нечего:", lang);
        };
        let claims = self.verdicts.claims.iter().flat_map(|verdict| self.claim_lines(typed, verdict, lang));
        let preconditions = promise.preconditions.iter().map(|function| {
            let (name, function) = (&promise.name, typed.program.name(typed.program[*function].name));
            say!(
                lang,
                "предусловие «{name}» функции «{function}» — доказано в каждом месте вызова; при вызове извне проверяется",
                "precondition «{name}» of function «{function}» — proved at every call site; a call from outside is checked"
            )
        });
        format!("{}\n\n{}", glossary(lang), indented(claims.chain(preconditions).collect()))
    }

    fn rejection(&self, first_line: &str, lang: Lang) -> String {
        let render =
            |diagnostic| render_diagnostic(diagnostic, &self.module.linked.sources, lang, Style::RootUnnamed);
        format!("{first_line}\n\n{}", self.problems().map(render).collect::<Vec<_>>().join("\n"))
    }

    fn proved_names(&self, typed: Typed, lang: Lang) -> Option<String> {
        let proved = self.own_claims().into_iter().filter(|verdict| verdict.is_proved());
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
        "«на веру» — принято без проверки; эта служба на веру не принимает ничего.",
        "«on trust»: accepted unchecked; this service takes nothing on trust.",
    );
    let words = GLOSSARY.iter().map(|[russian, english]| lang.pick(*russian, *english)).chain([on_trust]);
    let words = indented(words.map(str::to_owned).collect());
    format!("Слова ведомости, и они НЕ взаимозаменяемы:\n{words}\nНи одно из этих слов не сводится к «ок».")
}

fn indented(lines: Vec<String>) -> String {
    lines.iter().map(|line| format!("  {}", one_line(line))).collect::<Vec<_>>().join("\n")
}
