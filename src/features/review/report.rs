//! The findings of a review as lines, as JSON, as Markdown, and as a version bump.

use std::cmp::Reverse;

use flang_lang::diagnostic::{Lang, Localize};
use serde_json::{Value, json};

use super::{Bump, Change, Class, Finding};
use crate::report::{Status, code_span, input_json, one_line, visible};

pub struct ReviewReport {
    /// Sorted.
    findings: Vec<Finding>,
    lang: Lang,
}

fn word(class: Class) -> &'static str {
    match class {
        Class::Weakened => "WEAKENED",
        Class::Undecided => "UNDECIDED",
        Class::Breaks => "BREAKS",
        Class::Changed | Class::Silent => "CHANGED",
        Class::Removed => "REMOVED",
        Class::Stricter => "STRICTER",
        Class::Added => "ADDED",
        Class::Equivalent => "SAME",
    }
}

fn level(bump: Bump) -> &'static str {
    match bump {
        Bump::Patch => "patch",
        Bump::Minor => "minor",
        Bump::Major => "major",
    }
}

fn title(finding: &Finding) -> String {
    finding.file.as_ref().map_or(finding.name.clone(), |file| format!("{file}: {}", finding.name))
}

/// `text` as code, in one cell of a table.
fn code_in_cell(text: &str) -> String {
    // Parsers disagree about an escaped pipe after a backslash.
    code_span(&visible(text).replace("\\|", "\\\\u007C").replace('|', "\\|"))
}

/// A message in one cell. What stands between its backticks is code. So is any other word that could be
/// markup or, to the sites that show Markdown, a mention or a link.
fn message_in_cell(message: &str) -> String {
    let is_plain = |word: &&str| {
        let bare = word.trim_start_matches(['(', '«']).trim_end_matches([')', '»', ',', ';', ':']);
        bare.chars().all(|it| it.is_alphanumeric() || it == '—')
    };
    let prose = |text: &str| {
        let words: Vec<_> = text.split(' ').collect();
        let runs = words.chunk_by(|one, other| is_plain(one) == is_plain(other));
        let run = |run: &[&str]| if is_plain(&run[0]) { run.join(" ") } else { code_in_cell(&run.join(" ")) };
        runs.map(run).collect::<Vec<_>>().join(" ")
    };
    match message.split('`').collect::<Vec<_>>()[..] {
        [text] => prose(text),
        // Spans that touched would run together.
        [before, code, after]
            if before.ends_with(' ') && after.split(' ').take(1).all(|it| is_plain(&it)) =>
        {
            format!("{}{}{}", prose(before), code_in_cell(code), prose(after))
        }
        // Some of the backticks are the user's.
        _ => code_in_cell(message),
    }
}

impl ReviewReport {
    pub fn new(mut findings: Vec<Finding>, lang: Lang) -> Self {
        findings.sort_by_cached_key(|finding| (finding.class, title(finding)));
        Self { findings, lang }
    }

    fn shown(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|it| it.class != Class::Silent)
    }

    fn count(&self, class: Class) -> usize {
        self.shown().filter(|finding| finding.class == class).count()
    }

    pub fn status(&self) -> Status {
        match (self.count(Class::Weakened), self.count(Class::Undecided)) {
            (0, 0) => Status::Done,
            (0, _) => Status::Unproved,
            _ => Status::Rejected,
        }
    }

    pub fn bump(&self) -> Bump {
        self.findings.iter().map(|finding| finding.bump).max().unwrap_or(Bump::Patch)
    }

    /// Why the review is not complete, if the time ran out or the solver failed.
    pub fn cut_short(&self) -> Option<String> {
        let finding = self.findings.iter().find(|it| matches!(it.change, Change::CutShort { .. }))?;
        Some(finding.change.localize(self.lang))
    }

    /// `change` is the wording of the finding, and `show` sets off its witness.
    fn detail(&self, finding: &Finding, change: String, show: impl Fn(&str) -> String) -> String {
        let lang = self.lang;
        let Some(witness) = finding.witness.as_ref().map(|it| show(&it.localize(lang))) else {
            return change;
        };
        say!(lang, "{change}; например, при {witness}", "{change}; for example at {witness}")
    }

    fn summary(&self) -> String {
        let lang = self.lang;
        let changes = self.shown().count() - self.count(Class::Equivalent);
        match (self.count(Class::Weakened), self.count(Class::Undecided)) {
            (0, 0) if changes == 0 => say!(lang, "ни одно обещание не изменилось.", "no promise changed."),
            (0, 0) => {
                say!(lang, "изменений: {changes}, ослаблений нет.", "{changes} change(s), none weakening.")
            }
            (0, _) if self.cut_short().is_some() => say!(
                lang,
                "сравнение не доведено до конца, и обещания могли ослабнуть.",
                "the review was cut short, and promises may be weaker."
            ),
            (0, open) => say!(
                lang,
                "не выяснено: {open}. Эти изменения должен прочитать человек.",
                "{open} undecided change(s). A person has to read them."
            ),
            (weak, _) => say!(
                lang,
                "ослаблено обещаний: {weak}. Тесты этого не покажут.",
                "{weak} weakened promise(s). Tests will not show this."
            ),
        }
    }

    pub fn text(&self) -> String {
        let line = |finding: &Finding| {
            let detail = self.detail(finding, finding.change.localize(self.lang), str::to_owned);
            one_line(&format!("{:<9} {:<34} {detail}", word(finding.class), title(finding))) + "\n"
        };
        let lines: String = self.shown().map(line).collect();
        format!("{lines}{}{}", if lines.is_empty() { "" } else { "\n" }, self.summary())
    }

    pub fn markdown(&self) -> String {
        let row = |finding: &Finding| {
            let show =
                if matches!(finding.change, Change::Shape { .. }) { code_in_cell } else { message_in_cell };
            let detail = self.detail(finding, show(&finding.change.localize(self.lang)), code_in_cell);
            format!("| {} | {} | {detail} |\n", word(finding.class), code_in_cell(&title(finding)))
        };
        let rows: String = self.shown().map(row).collect();
        if rows.is_empty() {
            return format!("**{}**", self.summary());
        }
        let header =
            self.lang.pick("| Вывод | Объявление | Что изменилось |", "| Verdict | Declaration | Change |");
        format!("**{}**\n\n{header}\n|---|---|---|\n{}", self.summary(), rows.trim_end())
    }

    pub fn json(&self, for_semver: bool) -> Value {
        let entry = |finding: &Finding| {
            json!({
                "verdict": word(finding.class),
                "file": finding.file,
                "name": finding.name,
                "detail": finding.change.localize(self.lang),
                "witness": finding.witness.as_ref().map(|witness| input_json(witness, self.lang)),
                "bump": level(finding.bump),
            })
        };
        let findings = self.findings.iter().filter(|finding| for_semver || finding.class != Class::Silent);
        json!({
            "review": 1,
            "weakened": self.count(Class::Weakened),
            "undecided": self.count(Class::Undecided),
            "cut_short": self.cut_short(),
            "bump": level(self.bump()),
            "findings": findings.map(entry).collect::<Vec<_>>(),
        })
    }

    /// `claimed` is the bump that the author means to make.
    pub fn semver(&self, claimed: Option<Bump>) -> String {
        let lang = self.lang;
        if let Some(reason) = self.cut_short().as_deref().map(one_line) {
            return say!(
                lang,
                "наименьшее повышение неизвестно — {reason}",
                "the minimum bump is not known — {reason}"
            );
        }
        let needed = level(self.bump());
        let reason =
            |it: &Finding| (Reverse(it.bump), format!("{}: {}", title(it), it.change.localize(lang)));
        let mut reasons: Vec<_> =
            self.findings.iter().filter(|it| it.bump > Bump::Patch).map(reason).collect();
        reasons.sort();
        let mut text = String::new();
        for (Reverse(bump), reason) in &reasons {
            text += &(one_line(&format!("{:<7} {reason}", level(*bump))) + "\n");
        }
        text += if reasons.is_empty() { "" } else { "\n" };
        text += &say!(
            lang,
            "наименьшее повышение: {needed}\n\nЭто нижняя граница: что делают тела, сравнивается только с --behaviour.",
            "minimum bump: {needed}\n\nThis is a lower bound: what bodies do is compared only with --behaviour."
        );
        if let Some(claimed) = claimed.filter(|claimed| *claimed < self.bump()).map(level) {
            text += &say!(
                lang,
                "\nОТКАЗ: заявлено `{claimed}`, а интерфейс требует `{needed}`.",
                "\nREFUSED: you claimed `{claimed}` and the interface demands `{needed}`."
            );
        }
        text
    }
}
