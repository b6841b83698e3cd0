//! The proof report for an AI agent, which must fit a conversation. Clients branch on the first line, so
//! that is Russian in either language.

use flang_lang::diagnostic::{Diagnostic, Lang};

use super::text::{Section, glossary, indented, with_sections};
use super::wording::{first_of, one_line};
use super::{FileReport, NamedClaims, Status, Style, render_diagnostic};

/// How many characters the names of proved claims may take.
const ROOM_FOR_NAMES: usize = 12_000;
/// How many of the library's claims are named.
const TRUSTED_LINES: usize = 20;

impl FileReport {
    /// The answer on the whole program, or on the claim that was asked about.
    pub fn mcp_answer(&self, lang: Lang) -> String {
        let rejected = match self.named {
            Some(_) => "Программа НЕ ПРОШЛА проверку языка, доказывать нечего:",
            None => "Программа НЕ ПРОШЛА проверку языка, и ведомость доказательства поэтому не печатается.",
        };
        if !self.is_typed {
            return self.rejection(rejected, lang);
        }
        if let Some(NamedClaims { name, unknown: Some(unknown), .. }) = &self.named {
            let known = render_diagnostic(unknown, &self.sources, lang, Style::Line);
            return format!("{}\n\n{known}", one_line(&format!("Обещания «{name}» в программе нет.")));
        }
        let obstructed = |why: &str| {
            self.rejection(&format!("Ведомость НЕ ПЕЧАТАЕТСЯ, и препятствие названо: {why}"), lang)
        };
        let opening = match Status::of(&self.problems) {
            status if status.is_failure() => self.rejection(rejected, lang),
            _ if self.problems.iter().any(Diagnostic::is_error) => {
                obstructed(lang.pick("проверка не доведена до конца.", "the check was cut short."))
            }
            Status::NotJudged if self.named.is_none() => obstructed(lang.pick(
                "в программе есть объявления, которые flang не судит.",
                "the program has declarations that flang does not judge.",
            )),
            _ => opening_glossary(lang),
        };
        let mut sections = match self.named {
            Some(_) => vec![("", self.answer_lines(lang))],
            None => vec![self.totals_section(lang), self.undecided_section(lang)],
        };
        let (heading, trusted) = self.trust_section(lang);
        let trust = (heading, first_of(trusted, TRUSTED_LINES, lang));
        sections.extend([self.fault_section(lang), self.recursion_section(lang), trust]);
        sections.extend(self.named.is_none().then(|| self.proved_section(lang)));
        with_sections(opening, sections)
    }

    fn rejection(&self, first_line: &str, lang: Lang) -> String {
        let render = |diagnostic| render_diagnostic(diagnostic, &self.sources, lang, Style::RootUnnamed);
        format!("{first_line}\n\n{}", self.problems.iter().map(render).collect::<Vec<_>>().join("\n"))
    }

    /// A violated claim is among the diagnostics, with all that there is to say of it.
    fn undecided_section(&self, lang: Lang) -> Section {
        let undecided = self.claims.iter().filter(|claim| claim.is_undecided());
        let lines = undecided.flat_map(|claim| self.claim_lines(claim, lang));
        (lang.pick("не доказано:", "not proved:"), lines.collect())
    }

    fn proved_section(&self, lang: Lang) -> Section {
        let proved = self.claims.iter().filter(|claim| claim.verdict.is_proved());
        let names: Vec<_> = proved.map(|claim| one_line(&format!("«{}»", claim.title.name))).collect();
        let mut length = 0;
        let fitting = names.iter().take_while(|name| {
            length += name.chars().count() + 1;
            length <= ROOM_FOR_NAMES
        });
        let fitting = fitting.count();
        let line = (!names.is_empty()).then(|| first_of(names, fitting, lang).join(" "));
        (lang.pick("доказано:", "proved:"), Vec::from_iter(line))
    }
}

fn opening_glossary(lang: Lang) -> String {
    let mut words = glossary(lang);
    words.push(say!(
        lang,
        "«на веру» — принято без проверки; эта служба принимает так лишь утверждения библиотеки.",
        "«on trust»: accepted unchecked; this service accepts only the claims of the library so."
    ));
    let words: String = indented(&words).collect();
    format!("Слова ведомости, и они НЕ взаимозаменяемы:{words}\nНи одно из этих слов не сводится к «ок».")
}
