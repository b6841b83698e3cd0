//! The lines that open and close the output of `check`.

use flang_lang::diagnostic::{FileId, Lang, Severity};
use flang_lang::ir::{DeclarationId, ExprKind};
use rustc_hash::FxHashSet;

use super::claims::tally;
use super::label::DECLARED;
use super::wording::{first_of, nonzero_counts, one_line, unless_zero};
use super::{FileReport, Findings, Shard, Status};
use crate::baseline::Kind;
use crate::driver::Typed;

/// How many functions without a termination proof are named.
const NAMED_FUNCTIONS: usize = 8;

impl Findings<'_> {
    /// What the module declares. Nothing, if it did not parse.
    pub fn opening_lines(&self, lang: Lang) -> Vec<String> {
        let linked = &self.module.linked;
        let checked = &self.module.checked;
        if !checked.parsed {
            return Vec::new();
        }
        let unproved: Vec<_> = self.module.typed().map_or_else(Vec::new, |typed| {
            // That a `while` loop ends is proved as a fault is ruled out.
            let loops = self
                .verdicts
                .faults
                .iter()
                .filter(|it| matches!(typed.program[it.site].kind, ExprKind::While { .. }));
            let ending: FxHashSet<_> =
                loops.map(|it| it.function).filter(|it| !self.verdicts.partial.contains(it)).collect();
            let functions = typed.program.function_ids().filter(|id| {
                super::functions::argument(typed, *id).is_none()
                    && !typed.program.is_plan_caller(*id)
                    && !ending.contains(id)
            });
            functions.map(|id| format!("«{}»", typed.program.name(typed.program[id].name))).collect()
        });
        let name = &linked.module_name;
        let functions = checked.function_count;
        let types = checked.type_count;
        let files = linked.file_count;
        let total = match checked.program {
            Some(_) => functions.saturating_sub(unproved.len()),
            None => checked.total_count,
        };
        let counts = say!(
            lang,
            "модуль «{name}»: функций {functions}, из них с доказанным завершением {total}; типов {types}",
            "module «{name}»: functions {functions}, with termination proved {total}; types {types}"
        );
        let imports = say!(lang, "; файлов вместе с импортами {files}", "; files including imports {files}");
        let mut lines = vec![counts + &unless_zero(files - 1, imports)];
        if !unproved.is_empty() {
            let heading = lang.pick("без доказанного завершения", "without proved termination");
            lines.push(format!("{heading}: {}", first_of(unproved, NAMED_FUNCTIONS, lang).join(" ")));
        }
        lines.iter().map(|line| one_line(line)).collect()
    }

    /// Of `check` without `--proof`.
    pub fn closing_line(&self, lang: Lang, examined: bool) -> String {
        let file = subject(self.module.linked.sources.path(FileId::ROOT), self.shard(), lang);
        let warnings = self.diagnostics.iter().filter(|it| it.severity == Severity::Warning).count();
        let counts = nonzero_counts([
            (lang.pick("предупреждений", "warnings"), warnings),
            (lang.pick("недоказанных утверждений", "claims not proved"), self.shortfall().count(Kind::Open)),
        ]);
        let reservations = [counts, self.shortfall().phrases(lang)].concat().join("; ");
        let outcome = match self.problems().count() {
            0 if !examined && self.module.typed().is_some_and(may_not_end) => say!(
                lang,
                "проверены разбор и типы; завершаемость не показана; доказательства и примеры пропущены",
                "parsing and types passed; termination is not shown; proofs and examples were skipped"
            ),
            0 if !examined => say!(
                lang,
                "проверены разбор, типы и завершаемость; доказательства и примеры пропущены",
                "parsing, types and termination passed; proofs and examples were skipped"
            ),
            0 if reservations.is_empty() => say!(
                lang,
                "проверено — разбор, типы, завершаемость, ядро и примеры; замечаний нет",
                "verified — parsing, types, termination, proof kernel and examples; no problems found"
            ),
            0 if self.status() == Status::Done => say!(
                lang,
                "принято с оговорками — {reservations}; подробности: --proof",
                "accepted with reservations — {reservations}; for details: --proof"
            ),
            0 => say!(lang, "не доказано — {reservations}", "not proved — {reservations}"),
            _ if self.status() == Status::Unproved => {
                say!(lang, "не проверено — проверка прервана", "not verified — the check was cut short")
            }
            count => say!(lang, "не проверено — замечаний {count}", "not verified — problems found: {count}"),
        };
        format!("{file}: {outcome}")
    }
}

fn may_not_end(Typed { program, termination, .. }: Typed) -> bool {
    program
        .function_ids()
        .any(|it| !program.is_from_library(DeclarationId::Function(it)) && !termination.terminates(it))
}

fn subject(path: &str, shard: Option<Shard>, lang: Lang) -> String {
    let part = shard.map(|shard| say!(lang, " (часть {shard})", " (shard {shard})"));
    one_line(path) + &part.unwrap_or_default()
}

impl FileReport {
    /// Of `check --proof`.
    pub fn closing_line(&self, lang: Lang) -> String {
        let file = subject(self.path(), self.shard, lang);
        if !self.is_typed {
            return say!(
                lang,
                "{file}: не проверено — ведомость не печатается у программы с замечаниями",
                "{file}: not verified — a program with problems gets no proof report"
            );
        }
        let total = self.own_claims().len();
        let [violated, declared, grid, conditional, proved] = tally(self.own_claims());
        let word = self.headline(lang);
        let more: String = self.further_totals(lang).iter().map(|phrase| format!("; {phrase}")).collect();
        let code = self.status.code();
        say!(
            lang,
            "{file}: {word} — утверждений {total}: доказано {proved}, условно {conditional}, сетка {grid}, объявлено, не доказано {declared}, отвергнуто 0, нарушено {violated}; законов на сетке 0, на веру 0{more} — код возврата {code}",
            "{file}: {word} — claims {total}: proved {proved}, conditional {conditional}, grid {grid}, stated, not proved {declared}, refused 0, violated {violated}; laws on a grid 0, on trust 0{more} — exit code {code}"
        )
    }

    /// What counts towards the exit code besides the file's own claims.
    pub(super) fn further_totals(&self, lang: Lang) -> Vec<String> {
        let total = self.imported_claims().len();
        let [.., proved] = tally(self.imported_claims());
        let line = say!(
            lang,
            "утверждений в импортах {total}: доказано {proved}",
            "imported claims {total}: proved {proved}"
        );
        (total > 0).then_some(line).into_iter().chain(self.shortfall.phrases(lang)).collect()
    }

    fn headline(&self, lang: Lang) -> String {
        let word = |russian: &str, english: &str| lang.pick(russian, english).to_owned();
        let failed =
            |russian, english| word("НЕ УДАЛОСЬ ДОКАЗАТЬ — ", "COULD NOT PROVE — ") + &word(russian, english);
        let has = |kind| self.shortfall.has(kind);
        let declared = self.count_own_claims(|claim| claim.label() == DECLARED && !claim.is_known);
        match (self.status, self.is_strict) {
            (status, false) if status.is_failure() => word("НЕ СОШЛОСЬ", "DOES NOT HOLD"),
            (status, true) if status.is_failure() => word("ОПРОВЕРГНУТО", "REFUTED"),
            (Status::NotJudged, false) => word("НЕ ПРОВЕРЕНО", "NOT VERIFIED"),
            (Status::NotJudged, true) => word("НЕ ПОДДЕРЖИВАЕТСЯ", "NOT SUPPORTED"),
            (Status::Done, _) if self.shortfall.known > 0 => {
                word("ПРИНЯТО С ИЗВЕСТНЫМИ ЗАМЕЧАНИЯМИ", "ACCEPTED WITH KNOWN FINDINGS")
            }
            (Status::Done, false) => word("ПРОВЕРЕНО САМОСТОЯТЕЛЬНО", "VERIFIED"),
            (Status::Done, true) => word("ДОКАЗАНО", "PROVED"),
            _ if self.is_cut_short => word("ПРЕРВАНО", "CUT SHORT"),
            (_, false) if declared > 0 => word("НЕ ПРОВЕРЕНО", "NOT VERIFIED"),
            (_, true) if declared > 0 => failed("ОБЪЯВЛЕНО, НЕ ДОКАЗАНО", "STATED, NOT PROVED"),
            (_, false) if has(Kind::Open) => {
                word("НЕ ДОКАЗАНО — ОПОРА НЕ СУДИЛАСЬ", "NOT PROVED — IT RESTS ON SOMETHING UNPROVED")
            }
            (_, true) if has(Kind::Open) => failed("ОПОРА НЕ СУДИЛАСЬ", "IT RESTS ON SOMETHING UNPROVED"),
            _ if has(Kind::Fault) => word("СБОЙ ДОСТИЖИМ", "A FAULT IS REACHABLE"),
            _ if has(Kind::PossibleFault) => word("СБОЙ НЕ ИСКЛЮЧЁН", "A FAULT IS NOT RULED OUT"),
            _ if has(Kind::MayNotEnd) => word("ЗАВЕРШЕНИЕ НЕ ПОКАЗАНО", "TERMINATION IS NOT SHOWN"),
            _ => failed("ПРОВЕРЕНО ВПУСТУЮ, утверждений нет", "NOTHING TO PROVE, there are no claims"),
        }
    }
}
