//! The proof report as GitHub-flavoured Markdown, for a CI summary or a comment.
//!
//! Users' text appears only in code spans and code blocks. Backslashes would not do: GitHub finds
//! mentions and references in the text after it has parsed the Markdown.

use flang_lang::diagnostic::Lang;

use super::claims::Claim;
use super::diagnostics::{message_lines, notes};
use super::item::{Item, ItemKind};
use super::wording::{clipped, unless_zero, visible};
use super::{FileReport, RunReport};

/// The sections' shares of bytes. With the summary they stay below the 65,536 characters of a comment.
const CONCERNS_BYTES: usize = 36_000;
const FILES_BYTES: usize = 10_000;
const PROVED_BYTES: usize = 12_000;
const TRUSTED_BYTES: usize = 4_000;
const NAME_CHARS: usize = 160;
const LINE_CHARS: usize = 600;
const BLOCK_LINES: usize = 12;

impl RunReport<'_> {
    pub fn markdown(&self, lang: Lang) -> String {
        let sign = match self.status {
            _ if self.is_green() => "✅",
            status if status.is_failure() => "❌",
            _ => "⚠️",
        };
        let mut text = format!("## {sign} {}\n\n{}\n", self.headline(lang), self.scope(lang));
        if !self.tally.is_empty() {
            text += lang
                .pick("\n| Вердикт | Утверждений | Что это значит |\n", "\n| Verdict | Claims | Meaning |\n");
            text += "|---|--:|---|\n";
            for (label, count) in &self.tally {
                text += &format!("| {} | {count} | {} |\n", label.word(lang), label.meaning(lang));
            }
        }
        if !self.concerns.is_empty() {
            text += lang.pick("\n### Требует внимания\n", "\n### Needs attention\n");
            text += &within(CONCERNS_BYTES, self.concerns.iter().map(|it| concern(it, lang)), lang);
        }
        text += &self.file_table(lang);
        let proved = self.proved().filter_map(|item| Some(proved_entry(item, item.claim()?, lang))).collect();
        text += &folded(lang.pick("Доказано", "Proved"), PROVED_BYTES, proved, lang);
        let trusted = self.trusted(lang).iter().map(|line| format!("- {}\n", code(line))).collect();
        text + &folded(lang.pick("Принято на веру", "Taken on trust"), TRUSTED_BYTES, trusted, lang)
    }

    fn file_table(&self, lang: Lang) -> String {
        let labels = || self.tally.iter().map(|(label, _)| label);
        let row = |(_, file): (usize, &FileReport)| {
            // Parsers disagree about an escaped pipe after a backslash, so a cell holds no pipe at all.
            let path = code(&file.path().replace('|', "\\u007C"));
            let counts: String = labels().map(|label| format!(" {} |", file.count(label))).collect();
            format!("| {path} | {} |{counts}\n", self.outcome(file, lang))
        };
        let heading = lang.pick("### Файлы\n\n| Файл | Итог |", "### Files\n\n| File | Outcome |");
        let words: String = labels().map(|label| format!(" {} |", label.word(lang))).collect();
        let rows = within(FILES_BYTES, self.ranked_files().into_iter().map(row), lang);
        format!("\n{heading}{words}\n|---|---|{}\n{rows}", "--:|".repeat(self.tally.len()))
    }
}

/// A list that opens on a click, or nothing if it has no entries.
fn folded(heading: &str, bytes: usize, entries: Vec<String>, lang: Lang) -> String {
    let count = entries.len();
    let list = within(bytes, entries.into_iter(), lang);
    unless_zero(count, format!("\n<details><summary>{heading}: {count}</summary>\n\n{list}\n</details>\n"))
}

/// As many whole entries as fit, and a count of the rest.
fn within(bytes: usize, mut entries: impl ExactSizeIterator<Item = String>, lang: Lang) -> String {
    let mut text = String::new();
    while let Some(entry) = entries.next() {
        if text.len() + entry.len() > bytes {
            let rest = entries.len() + 1;
            return text + &say!(lang, "\n*Не показано: {rest}.*\n", "\n*Not shown: {rest}.*\n");
        }
        text += &entry;
    }
    text
}

fn concern(item: &Item, lang: Lang) -> String {
    let (subject, lines) = match item.kind {
        ItemKind::Claim(claim) => {
            let details = item.diagnostic.into_iter().flat_map(|diagnostic| notes(diagnostic, lang));
            (name(claim), [claim.says(lang)].into_iter().chain(details).collect())
        }
        ItemKind::Notice(notice) => (code(&notice.code().to_string()), message_lines(notice, lang)),
        ItemKind::Site(site) => {
            let source = item.file.source(site.span);
            (code(&site.function), [source].into_iter().chain(site.failure(lang)).collect())
        }
    };
    format!("\n**{}** {subject} — {}\n\n{}", item.heading(lang), place(item), block(&lines))
}

fn place(item: &Item) -> String {
    code(&item.place.map_or_else(|| item.file.path().to_owned(), |place| place.to_string()))
}

fn name(claim: &Claim) -> String {
    let function = claim.title.function.iter().map(|function| code(function) + " › ");
    function.chain([code(&claim.title.name)]).collect()
}

fn proved_entry(item: &Item, claim: &Claim, lang: Lang) -> String {
    let library = claim.supports.iter().filter(|support| support.is_from_library).count();
    let counts = [
        (lang.pick("лемм", "lemmas"), claim.supports.len() - library),
        (lang.pick("из библиотеки", "from the library"), library),
        (lang.pick("найденных лемм", "found lemmas"), claim.verdict.discovered().len()),
    ];
    let counts =
        counts.iter().filter(|(_, count)| *count > 0).map(|(word, count)| format!(" · {word}: {count}"));
    format!("- {} — {}{}\n", name(claim), place(item), counts.collect::<String>())
}

/// More backticks than `text` has in a row.
pub fn fence(text: &str, at_least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(at_least.max(longest + 1))
}

fn code(text: &str) -> String {
    code_span(&clipped(&visible(text), NAME_CHARS))
}

/// `text` must be on one line.
pub fn code_span(text: &str) -> String {
    let fence = fence(text, 1);
    let padding = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

fn block(lines: &[String]) -> String {
    let shown = lines.iter().take(BLOCK_LINES).map(|line| clipped(&visible(line), LINE_CHARS) + "\n");
    let text: String = shown.chain((lines.len() > BLOCK_LINES).then(|| "…\n".to_owned())).collect();
    let fence = fence(&text, 3);
    format!("{fence}text\n{text}{fence}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_closes_its_own_span_or_block() {
        assert_eq!(code("@all <b>"), "`@all <b>`");
        assert_eq!(code("`a``\n# b"), "``` `a``\\n# b ```");
        assert_eq!(block(&["````".to_owned()]), "`````text\n````\n`````\n");
    }
}
