//! The proof report as one page that needs no other file and no script.
//!
//! Anchors are made of positions, never of names: `f2` is a file, and `f2-c3`, `f2-n3`, `f2-s3`,
//! `f2-g3` and `f2-l3` are a claim, a notice, a site, a function and a line of it.

mod cards;
mod graph;
mod markup;
mod source;

use flang_lang::diagnostic::Lang;
use rustc_hash::FxHashSet;
use sha2::{Digest, Sha256};

use super::Status;
use super::dossier::{Claim, Concern, Dossier, FileRecord, Grade};
use markup::{concat, phrase, sentence, text, worded};

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("filter.js");

/// The class that gives a grade its colour and its sign.
fn tone(grade: Grade) -> &'static str {
    match grade {
        Grade::Violated => "violated",
        Grade::Declared => "declared",
        Grade::Grid => "grid",
        Grade::Conditional => "conditional",
        Grade::Proved => "proved",
    }
}

fn status_tone(status: Status, is_green: bool, known: usize) -> &'static str {
    match status {
        _ if is_green => "proved",
        Status::Done if known == 0 => "neutral",
        Status::Done | Status::Unproved | Status::Unexamined | Status::NotJudged => "declared",
        Status::OutOfMemory | Status::Rejected | Status::Mismatch => "violated",
    }
}

impl Dossier {
    pub fn html(&self, lang: Lang) -> String {
        let [style, script] = [STYLE, SCRIPT].map(|it| it.replace("\r\n", "\n"));
        let [style_hash, script_hash] = [&style, &script].map(|it| base64(&Sha256::digest(it)));
        let (tag, title) = (lang.pick("ru", "en"), text(&self.headline(lang)));
        let (russian, english) = lang.pick((" checked", ""), ("", " checked"));
        let told: FxHashSet<_> = self.claims().into_iter().map(std::ptr::from_ref).collect();
        let files =
            concat(self.files.iter().enumerate().map(|(at, file)| self.file_section(at, file, &told)));
        let main = [self.totals(), self.attention(), self.file_list(), files].concat();
        format!(
            r#"<!doctype html>
<html lang="{tag}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-{style_hash}'; script-src 'sha256-{script_hash}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>flang: {title}</title>
<style>{style}</style>
</head>
<body>
<header>
<p class="brand"><b>flang</b> {brand}</p>
<div class="switch">
<label><input type="radio" name="language" id="ru" autocomplete="off"{russian}>Русский</label>
<label><input type="radio" name="language" id="en" autocomplete="off"{english}>English</label>
</div>
</header>
<main>
<h1 class="{tone}">{headline}</h1>
<p class="scope">{scope}</p>
{main}</main>
<script>{script}</script>
</body>
</html>
"#,
            brand = phrase("ведомость доказательства", "proof report"),
            tone = status_tone(self.status(), self.is_green(), self.known_count()),
            headline = worded(|lang| self.headline(lang)),
            scope = worded(|lang| self.scope(lang)),
        )
    }

    /// Each tile is also the switch that shows its claims alone.
    fn totals(&self) -> String {
        let tile = |grade: Grade| {
            let (tone, count) = (tone(grade), self.count(grade));
            format!(
                "<label class=\"tile {tone}\"><input type=\"radio\" name=\"show\" id=\"only-{tone}\" autocomplete=\"off\">\
                 <b>{count}</b><strong>{}</strong><small>{}</small></label>\n",
                worded(|lang| grade.word(lang)),
                worded(|lang| grade.meaning(lang)),
            )
        };
        let tiles = concat(Grade::ALL.into_iter().filter(|grade| self.count(*grade) > 0).map(tile));
        format!(
            "{}<div class=\"tiles\">\n{tiles}</div>\n<div class=\"filter\">\
             <label class=\"all\"><input type=\"radio\" name=\"show\" id=\"everything\" autocomplete=\"off\" checked>{}</label>\
             <label id=\"search\" hidden>{}<input type=\"search\" autocomplete=\"off\"></label></div>\n\
             <p id=\"nothing\" role=\"status\" hidden>{}</p>\n",
            bar(|grade| self.count(grade)),
            phrase("Все вердикты", "All verdicts"),
            phrase("Фильтр", "Filter"),
            phrase("Ничего не найдено.", "Nothing matches."),
        )
    }

    fn attention(&self) -> String {
        let (mut urgent, mut faults) = (String::new(), String::new());
        for (at, concern) in self.concerns() {
            let card = cards::concern(at, &self.files[at], concern);
            (if matches!(concern, Concern::Site(..)) { &mut faults } else { &mut urgent }).push_str(&card);
        }
        let section = |id: &str, heading: String, cards: String| match cards.is_empty() {
            true => String::new(),
            false => {
                format!("<section id=\"{id}\" class=\"group\">\n<h2>{heading}</h2>\n{cards}</section>\n")
            }
        };
        section("attention", phrase("Требует внимания", "Needs attention"), urgent)
            + &section(
                "faults",
                phrase(
                    "Где вычисление может остановиться с ошибкой",
                    "Where evaluation can stop with an error",
                ),
                faults,
            )
    }

    fn file_list(&self) -> String {
        if self.files.len() < 2 {
            return String::new();
        }
        let row = |(at, file): (usize, &FileRecord)| {
            format!(
                "<li class=\"item\"><a href=\"#f{at}\">{}</a>{}<span class=\"share\">{} / {}</span><span>{}</span></li>\n",
                text(&file.path),
                bar(|grade| file.count(grade)),
                file.count(Grade::Proved),
                file.claims.len(),
                self.badge(file),
            )
        };
        let (heading, rows) = (phrase("Файлы", "Files"), concat(self.ranked_files().into_iter().map(row)));
        format!("<section id=\"files\" class=\"group\">\n<h2>{heading}</h2>\n<ul>\n{rows}</ul>\n</section>\n")
    }

    /// Of the file's proved claims it shows those among `told`.
    fn file_section(&self, at: usize, file: &FileRecord, told: &FxHashSet<*const Claim>) -> String {
        let is_shown =
            |claim: &Claim| claim.grade == Grade::Proved && told.contains(&std::ptr::from_ref(claim));
        let claims = file.claims.iter().enumerate().filter(|(_, claim)| is_shown(claim));
        let claims = concat(claims.map(|(position, claim)| cards::claim(at, file, position, claim)));
        let open = if self.files.len() == 1 { " open" } else { "" };
        let part = |class: &str, heading: String, body: String| match body.is_empty() {
            true => String::new(),
            false => format!(
                "<details class=\"part {class}\"{open}><summary>{heading}</summary>\n{body}</details>\n"
            ),
        };
        let safe = file.safe_sites;
        let facts = [
            (!file.module.is_empty())
                .then(|| format!("{} «<bdi>{}</bdi>»", phrase("модуль", "module"), text(&file.module))),
            (safe > 0).then(|| {
                worded(|lang| {
                    let sites = super::functions::sites(safe, lang);
                    say!(lang, "доказано, что ошибки не будет: {sites}", "proved never to fail: {sites}")
                })
            }),
        ];
        let trusted = concat(file.trusted.iter().map(|line| format!("<p>{}</p>\n", sentence(line))));
        format!(
            "<section id=\"f{at}\" class=\"file group\">\n<h2><bdi>{}</bdi> {}</h2>\n<p class=\"scope\">{}</p>\n{}{}{}{}</section>\n",
            text(&file.path),
            self.badge(file),
            facts.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            part(
                "group",
                phrase("Что доказано и на чём это держится", "What is proved, and what it rests on"),
                claims
            ),
            part("trust", phrase("Принято на веру", "Taken on trust"), trusted),
            part("listing", phrase("Исходный текст", "Source"), source::listing(at, file)),
            part(
                "calls group",
                phrase("Вызовы и завершение", "Calls and termination"),
                graph::calls(at, file)
            ),
        )
    }

    fn badge(&self, file: &FileRecord) -> String {
        let tone = status_tone(file.status, file.is_green(), file.shortfall.known);
        format!("<span class=\"badge {tone}\">{}</span>", worded(|lang| self.outcome(file, lang)))
    }
}

/// The grades' shares. It is SVG because the page's policy allows no `style` attribute.
fn bar(count: impl Fn(Grade) -> usize) -> String {
    let (mut parts, mut total) = (String::new(), 0);
    for (grade, count) in Grade::ALL.map(|grade| (grade, count(grade))) {
        if count > 0 {
            parts +=
                &format!("<rect class=\"{}\" x=\"{total}\" width=\"{count}\" height=\"1\"/>", tone(grade));
            total += count;
        }
    }
    let width = total.max(1);
    format!(
        "<svg class=\"bar\" viewBox=\"0 0 {width} 1\" preserveAspectRatio=\"none\" aria-hidden=\"true\">{parts}</svg>"
    )
}

fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let group = |chunk: &[u8]| {
        let bits = (0..3).fold(0, |bits, at| (bits << 8) | usize::from(*chunk.get(at).unwrap_or(&0)));
        [0, 1, 2, 3]
            .map(|at| if at > chunk.len() { '=' } else { char::from(DIGITS[(bits >> (18 - 6 * at)) & 63]) })
    };
    bytes.chunks(3).flat_map(group).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn base64_pads_a_short_last_group() {
        assert_eq!(
            ["foo", "foob", "fooba"].map(|it| super::base64(it.as_bytes())),
            ["Zm9v", "Zm9vYg==", "Zm9vYmE="]
        );
    }
}
