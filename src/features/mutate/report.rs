//! The report of `check --mutate`.

use flang_lang::diagnostic::{FileId, Lang, Localize};
use serde_json::{Value, json};

use super::{Difference, Fate, Mutant};
use crate::driver::Typed;
use crate::report::{Status, input_json, one_line};

const VERSION: u32 = 1;
/// Longer source and values are cut in the text report.
const MOST_CHARACTERS: usize = 240;

#[derive(Default)]
pub struct MutantTotals {
    by_example: usize,
    by_claim: usize,
    unnoticed: usize,
    no_difference: usize,
    invalid: usize,
    not_tried: usize,
}

impl MutantTotals {
    pub fn add(&mut self, mutants: &[Mutant]) {
        for mutant in mutants {
            *match mutant.fate {
                Fate::NoticedByExample => &mut self.by_example,
                Fate::NoticedByClaim => &mut self.by_claim,
                Fate::Unnoticed(_) => &mut self.unnoticed,
                Fate::NoDifference => &mut self.no_difference,
                Fate::Invalid => &mut self.invalid,
                Fate::NotTried => &mut self.not_tried,
            } += 1;
        }
    }

    pub fn status(&self) -> Status {
        if self.unnoticed + self.not_tried == 0 { Status::Done } else { Status::Unproved }
    }

    fn noticed(&self) -> usize {
        self.by_example + self.by_claim
    }

    /// Rounded down to a tenth, so that 100 means all.
    fn percent(&self) -> Option<f64> {
        let tenths = (self.noticed() * 1000).checked_div(self.noticed() + self.unnoticed)?;
        Some(tenths as f64 / 10.0)
    }

    pub fn line(&self, title: &str, lang: Lang) -> String {
        let Self { unnoticed, no_difference, invalid, not_tried, .. } = self;
        let noticed = self.noticed();
        let changed = noticed + unnoticed;
        let share = self.percent().map(|percent| format!(" ({percent:.1}%)")).unwrap_or_default();
        let mut line = say!(
            lang,
            "{title}: замечено мутантов, меняющих поведение: {noticed} из {changed}{share}; не замечено: \
             {unnoticed}; отличий не найдено: {no_difference}; недопустимых: {invalid}",
            "{title}: noticed {noticed} of {changed} mutants that change behaviour{share}; unnoticed: \
             {unnoticed}; no difference found: {no_difference}; invalid: {invalid}"
        );
        if *not_tried > 0 {
            line += &say!(lang, "; не хватило времени: {not_tried}", "; out of time: {not_tried}");
        }
        one_line(&line)
    }

    fn json(&self) -> Value {
        json!({ "noticed": self.noticed(),
            "byExample": self.by_example,
            "byClaim": self.by_claim,
            "unnoticed": self.unnoticed,
            "noDifference": self.no_difference,
            "invalid": self.invalid,
            "notTried": self.not_tried,
            "percent": self.percent(),
        })
    }
}

pub struct MutantReport<'a> {
    pub typed: Typed<'a>,
    pub mutants: &'a [Mutant],
    pub lang: Lang,
}

impl MutantReport<'_> {
    fn file(&self) -> &str {
        self.typed.sources.path(FileId::ROOT)
    }

    fn function(&self, mutant: &Mutant) -> &str {
        self.typed.program.name(self.typed.program[mutant.function].name)
    }

    fn totals(&self) -> MutantTotals {
        let mut totals = MutantTotals::default();
        totals.add(self.mutants);
        totals
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for mutant in self.mutants {
            let Fate::Unnoticed(difference) = &mutant.fate else { continue };
            lines.extend(self.entry(mutant, difference).iter().map(|line| one_line(line)));
        }
        lines.push(self.totals().line(self.file(), self.lang));
        lines
    }

    fn entry(&self, mutant: &Mutant, difference: &Difference) -> Vec<String> {
        let lang = self.lang;
        let function = self.function(mutant);
        let position = self.typed.sources.position(mutant.change.span);
        let place = format!("{}:{}:{}", self.file(), position.line, position.column);
        let input = difference.input.localize(lang);
        let original = cut(&difference.original.localize(lang));
        let outcome = match &difference.mutant {
            Ok(value) => cut(&value.localize(lang)),
            Err(error) => format!("{}: {}", lang.pick("ошибка", "error"), error.localize(lang)),
        };
        let mut lines = vec![
            say!(lang, "{place}: не замечено в «{function}»", "{place}: unnoticed in «{function}»"),
            format!("  - {}", cut(&mutant.change.before)),
            format!("  + {}", cut(&mutant.change.after)),
            say!(lang, "  вход: {input}", "  input: {input}"),
            say!(lang, "  было: {original}", "  original: {original}"),
            say!(lang, "  стало: {outcome}", "  mutant: {outcome}"),
        ];
        for helper in &difference.helpers {
            lines.extend(helper.localize(lang).lines().map(|line| format!("    {line}")));
        }
        if !difference.is_proved {
            lines.push(say!(
                lang,
                "  нарушений не найдено, но не все обещания о мутанте доказаны",
                "  no violation was found, but not every promise was proved of the mutant"
            ));
        }
        lines
    }

    pub fn json(&self) -> Value {
        let mutants: Vec<_> = self.mutants.iter().map(|mutant| self.mutant_json(mutant)).collect();
        json!({ "mutation": VERSION, "file": self.file(), "totals": self.totals().json(), "mutants": mutants })
    }

    fn mutant_json(&self, mutant: &Mutant) -> Value {
        let lang = self.lang;
        let position = self.typed.sources.position(mutant.change.span);
        let class = match mutant.fate {
            Fate::NoticedByExample => "noticed-by-example",
            Fate::NoticedByClaim => "noticed-by-claim",
            Fate::Unnoticed(_) => "unnoticed",
            Fate::NoDifference => "no-difference",
            Fate::Invalid => "invalid",
            Fate::NotTried => "not-tried",
        };
        let mut entry = json!({
            "class": class,
            "of": self.function(mutant),
            "line": position.line,
            "column": position.column,
            "kind": mutant.change.kind,
            "before": mutant.change.before,
            "after": mutant.change.after,
        });
        if let Fate::Unnoticed(Difference { input, helpers, original, mutant, is_proved }) = &mutant.fate {
            entry["difference"] = json!({
                "input": input_json(input, lang),
                "helpers": helpers.iter().map(|helper| helper.localize(lang)).collect::<Vec<_>>(),
                "original": original.localize(lang),
                "mutant": mutant.as_ref().ok().map(|value| value.localize(lang)),
                "error": mutant.as_ref().err().map(|error| error.localize(lang)),
                "promisesProved": is_proved,
            });
        }
        entry
    }
}

fn cut(text: &str) -> String {
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
