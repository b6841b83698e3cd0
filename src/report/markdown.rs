//! The proof report as GitHub-flavoured Markdown, for a CI summary or a comment.
//!
//! Users' text appears only in code spans and code blocks. Backslashes would not do: GitHub finds
//! mentions and references in the text after it has parsed the Markdown.

use flang_lang::diagnostic::{Lang, Localize};

use super::Status;
use super::dossier::{Claim, Concern, Dossier, FileRecord, Grade, Notice, Origin};
use super::wording::{clipped, visible};

/// The sections' shares of bytes. With the summary they stay below the 65,536 characters of a comment.
const CONCERNS_BYTES: usize = 36_000;
const FILES_BYTES: usize = 10_000;
const PROVED_BYTES: usize = 12_000;
const TRUSTED_BYTES: usize = 4_000;
const NAME_CHARS: usize = 160;
const LINE_CHARS: usize = 600;
const BLOCK_LINES: usize = 12;

impl Dossier {
    pub fn markdown(&self, lang: Lang) -> String {
        let sign = match self.status() {
            _ if self.is_green() => "✅",
            Status::OutOfMemory | Status::Rejected | Status::Mismatch => "❌",
            _ => "⚠️",
        };
        let mut text = format!("## {sign} {}\n\n{}\n", self.headline(lang), self.scope(lang));
        let grades: Vec<_> = Grade::ALL.into_iter().filter(|grade| self.count(*grade) > 0).collect();
        if !grades.is_empty() {
            text += lang
                .pick("\n| Вердикт | Утверждений | Что это значит |\n", "\n| Verdict | Claims | Meaning |\n");
            text += "|---|--:|---|\n";
            for grade in &grades {
                text +=
                    &format!("| {} | {} | {} |\n", grade.word(lang), self.count(*grade), grade.meaning(lang));
            }
        }
        let concerns = self.concerns();
        if !concerns.is_empty() {
            text += lang.pick("\n### Требует внимания\n", "\n### Needs attention\n");
            let entries = concerns.iter().map(|(file, it)| concern(&self.files[*file], *it, lang));
            text += &within(CONCERNS_BYTES, entries, lang);
        }
        text += &self.file_table(&grades, lang);
        let proved: Vec<_> = self.claims().into_iter().filter(|claim| claim.grade == Grade::Proved).collect();
        if !proved.is_empty() {
            let (word, count) = (lang.pick("Доказано", "Proved"), proved.len());
            let list = within(PROVED_BYTES, proved.iter().map(|claim| proved_item(claim, lang)), lang);
            text += &format!("\n<details><summary>{word}: {count}</summary>\n\n{list}\n</details>\n");
        }
        let trusted = self.trusted(lang);
        if !trusted.is_empty() {
            let (word, count) = (lang.pick("Принято на веру", "Taken on trust"), trusted.len());
            let list = within(TRUSTED_BYTES, trusted.iter().map(|line| format!("- {}\n", code(line))), lang);
            text += &format!("\n<details><summary>{word}: {count}</summary>\n\n{list}\n</details>\n");
        }
        text
    }

    fn file_table(&self, grades: &[Grade], lang: Lang) -> String {
        let row = |(_, file): (usize, &FileRecord)| {
            // Parsers disagree about an escaped pipe after a backslash, so a cell holds no pipe at all.
            let path = code(&file.path.replace('|', "\\u007C"));
            let counts: String = grades.iter().map(|grade| format!(" {} |", file.count(*grade))).collect();
            format!("| {path} | {} |{counts}\n", self.outcome(file, lang))
        };
        let heading = lang.pick("### Файлы\n\n| Файл | Итог |", "### Files\n\n| File | Outcome |");
        let words: String = grades.iter().map(|grade| format!(" {} |", grade.word(lang))).collect();
        let rows = within(FILES_BYTES, self.ranked_files().into_iter().map(row), lang);
        format!("\n{heading}{words}\n|---|---|{}\n{rows}", "--:|".repeat(grades.len()))
    }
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

fn concern(file: &FileRecord, concern: Concern, lang: Lang) -> String {
    let word = concern.word(lang);
    let (subject, place, lines) = match concern {
        Concern::Claim(_, claim) => {
            let details = claim.notice.iter().flat_map(|notice| &notice.notes);
            let lines = [&claim.says].into_iter().chain(details).map(|line| line.localize(lang));
            (name(claim), claim.place.to_string(), lines.collect())
        }
        Concern::Notice(_, notice) => {
            let place = notice.place.as_ref().map_or_else(|| file.path.clone(), ToString::to_string);
            (code(&notice.code.to_string()), place, notice_lines(notice, lang))
        }
        Concern::Site(_, site) => {
            let reached = site.reached.iter().map(|reached| reached.localize(lang));
            let lines = [site.source.clone()].into_iter().chain(reached).collect();
            (code(&site.function), site.place.to_string(), lines)
        }
    };
    format!("\n**{word}** {subject} — {}\n\n{}", code(&place), block(&lines))
}

fn notice_lines(notice: &Notice, lang: Lang) -> Vec<String> {
    [&notice.message].into_iter().chain(&notice.notes).map(|line| line.localize(lang)).collect()
}

fn name(claim: &Claim) -> String {
    let function = claim.function.iter().map(|function| code(function) + " › ");
    function.chain([code(&claim.name)]).collect()
}

fn proved_item(claim: &Claim, lang: Lang) -> String {
    let library = claim.supports.iter().filter(|it| matches!(it.origin, Origin::Library)).count();
    let counts = [
        (lang.pick("лемм", "lemmas"), claim.supports.len() - library),
        (lang.pick("из библиотеки", "from the library"), library),
        (lang.pick("найденных лемм", "found lemmas"), claim.found_lemmas.len()),
    ];
    let counts =
        counts.iter().filter(|(_, count)| *count > 0).map(|(word, count)| format!(" · {word}: {count}"));
    format!("- {} — {}{}\n", name(claim), code(&claim.place.to_string()), counts.collect::<String>())
}

/// More backticks than `text` has in a row.
fn fence(text: &str, at_least: usize) -> String {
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
