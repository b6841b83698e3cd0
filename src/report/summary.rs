//! The lines that open and close the output of `check`.

use super::wording::{one_line, unless_zero};
use super::{ClaimTotals, Findings, Status};
use crate::diagnostic::Lang;

/// How many functions without a termination proof are named.
const NAMED_FUNCTIONS: usize = 8;

impl Findings<'_> {
    /// What the module declares. Nothing, if it did not parse.
    pub fn opening_lines(&self, lang: Lang) -> Vec<String> {
        let (linked, checked) = (&self.module.linked, &self.module.checked);
        if !checked.parsed {
            return Vec::new();
        }
        let unproved: Vec<_> = self.module.typed().map_or_else(Vec::new, |typed| {
            let functions =
                typed.program.function_ids().filter(|id| super::functions::argument(typed, *id).is_none());
            functions.map(|id| format!("«{}»", typed.program.name(typed.program[id].name))).collect()
        });
        let (name, functions, types, files) =
            (&linked.module_name, checked.function_count, checked.type_count, linked.file_count);
        let total = if checked.program.is_some() {
            functions.saturating_sub(unproved.len())
        } else {
            checked.total_count
        };
        let mut lines = vec![
            say!(
                lang,
                "модуль «{name}»: функций {functions}, из них с доказанным завершением {total}; типов {types}",
                "module «{name}»: functions {functions}, with termination proved {total}; types {types}"
            ) + &unless_zero(
                files - 1,
                say!(lang, "; файлов вместе с импортами {files}", "; files including imports {files}"),
            ),
        ];
        if !unproved.is_empty() {
            let (named, others) = unproved.split_at(unproved.len().min(NAMED_FUNCTIONS));
            let (named, others) = (named.join(" "), others.len());
            let more = unless_zero(others, say!(lang, " и ещё {others}", " and {others} more"));
            lines.push(say!(
                lang,
                "без доказанного завершения: {named}{more}",
                "without proved termination: {named}{more}"
            ));
        }
        lines.iter().map(|line| one_line(line)).collect()
    }

    fn subject(&self, lang: Lang) -> String {
        let part = self.shard.map(|shard| say!(lang, " (часть {shard})", " (shard {shard})"));
        one_line(self.file()) + &part.unwrap_or_default()
    }

    /// Of `check` without `--proof`.
    pub fn closing_line(&self, lang: Lang, examined: bool) -> String {
        let file = self.subject(lang);
        match self.problems().count() {
            0 if examined => say!(
                lang,
                "{file}: проверено — разбор, типы, завершаемость, ядро и примеры; замечаний нет",
                "{file}: verified — parsing, types, termination, proof kernel and examples; no problems found"
            ),
            0 => say!(
                lang,
                "{file}: проверены разбор, типы и завершаемость; доказательства и примеры пропущены",
                "{file}: parsing, types and termination passed; proofs and examples were skipped"
            ),
            count => say!(
                lang,
                "{file}: не проверено — замечаний {count}",
                "{file}: not verified — problems found: {count}"
            ),
        }
    }

    pub fn proof_closing_line(&self, lang: Lang, strict: bool) -> String {
        let file = self.subject(lang);
        if !self.has_ledger() {
            return say!(
                lang,
                "{file}: не проверено — ведомость не печатается у программы с замечаниями",
                "{file}: not verified — a program with problems gets no proof report"
            );
        }
        let (totals, status) = (ClaimTotals::of(self.own_claims()), self.proof_status(strict));
        let ClaimTotals { total, proved, conditional, grid, declared, violated, .. } = totals;
        let (word, code) = (headline(totals, status, strict, lang), status.code());
        say!(
            lang,
            "{file}: {word} — утверждений {total}: доказано {proved}, условно {conditional}, сетка {grid}, объявлено, не доказано {declared}, отвергнуто 0, нарушено {violated}; законов на сетке 0, на веру 0 — код возврата {code}",
            "{file}: {word} — claims {total}: proved {proved}, conditional {conditional}, grid {grid}, stated, not proved {declared}, refused 0, violated {violated}; laws on a grid 0, on trust 0 — exit code {code}"
        )
    }
}

fn headline(totals: ClaimTotals, status: Status, strict: bool, lang: Lang) -> String {
    let word = |russian: &str, english: &str| lang.pick(russian, english).to_owned();
    let failed =
        |russian, english| word("НЕ УДАЛОСЬ ДОКАЗАТЬ — ", "COULD NOT PROVE — ") + &word(russian, english);
    let rests_on_unproved = totals.grid + totals.conditional > 0;
    match (status, strict) {
        (Status::Rejected | Status::OutOfMemory | Status::Mismatch, false) => {
            word("НЕ СОШЛОСЬ", "DOES NOT HOLD")
        }
        (Status::Rejected | Status::OutOfMemory | Status::Mismatch, true) => word("ОПРОВЕРГНУТО", "REFUTED"),
        (Status::NotJudged, true) => word("НЕ ПОДДЕРЖИВАЕТСЯ", "NOT SUPPORTED"),
        (Status::Done, false) => word("ПРОВЕРЕНО САМОСТОЯТЕЛЬНО", "VERIFIED"),
        (Status::Done, true) => word("ДОКАЗАНО", "PROVED"),
        (Status::Unproved, false) if totals.declared == 0 && rests_on_unproved => {
            word("НЕ ДОКАЗАНО — ОПОРА НЕ СУДИЛАСЬ", "NOT PROVED — IT RESTS ON SOMETHING UNPROVED")
        }
        (_, false) => word("НЕ ПРОВЕРЕНО", "NOT VERIFIED"),
        (_, true) if totals.declared > 0 => failed("ОБЪЯВЛЕНО, НЕ ДОКАЗАНО", "STATED, NOT PROVED"),
        (_, true) if totals.total == 0 => {
            failed("ПРОВЕРЕНО ВПУСТУЮ, утверждений нет", "NOTHING TO PROVE, there are no claims")
        }
        (_, true) => failed("ОПОРА НЕ СУДИЛАСЬ", "IT RESTS ON SOMETHING UNPROVED"),
    }
}
