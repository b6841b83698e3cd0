//! The proof report as one page that needs no other file and no script.
//!
//! The templates escape all that is put into them. Users' text goes through [`visible`] as well, so that
//! controls and characters without width are seen.
//!
//! Anchors are made of positions, never of names: `f2` is a file, and `f2-c3`, `f2-n3`, `f2-s3`,
//! `f2-g3` and `f2-l3` are a claim, a notice, a site, a function and a line of it.

mod cards;
mod graph;
mod source;

use flang_lang::diagnostic::{Lang, Localize};
use maud::{DOCTYPE, Markup, PreEscaped, Render, html};
use sha2::{Digest, Sha256};

use super::claims::tally;
use super::item::{Item, ItemKind, fault_word};
use super::label::{DECLARED, Label, PROVED};
use super::wording::{in_both, visible};
use super::{FileReport, RunReport, Status};

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("filter.js");

/// Both wordings, of which the style sheet hides one.
fn bilingual<T: Render>(wording: impl Fn(Lang) -> T) -> Markup {
    let [russian, english] = [Lang::Ru, Lang::En].map(|lang| wording(lang).render());
    if russian.0 == english.0 {
        return russian;
    }
    html! { span lang="ru" { (russian) } span lang="en" { (english) } }
}

fn worded<T: AsRef<str>>(wording: impl Fn(Lang) -> T) -> Markup {
    bilingual(|lang| visible(wording(lang).as_ref()))
}

fn phrase(russian: &str, english: &str) -> Markup {
    bilingual(|lang| lang.pick(russian, english))
}

fn localized(text: &impl Localize) -> Markup {
    worded(|lang| text.localize(lang))
}

/// The class that gives an outcome its colour and its sign.
fn status_tone(status: Status, is_green: bool, known: usize) -> &'static str {
    match status {
        _ if is_green => "proved",
        _ if status.is_failure() => "violated",
        Status::Done if known == 0 => "neutral",
        _ => "declared",
    }
}

impl RunReport<'_> {
    pub fn html(&self, lang: Lang) -> String {
        let [style, script] = [STYLE, SCRIPT].map(|it| it.replace("\r\n", "\n"));
        let [style_hash, script_hash] =
            [&style, &script].map(|it| data_encoding::BASE64.encode(&Sha256::digest(it)));
        let policy = format!(
            "default-src 'none'; style-src 'sha256-{style_hash}'; script-src 'sha256-{script_hash}'; \
             base-uri 'none'; form-action 'none'"
        );
        let (sites, others): (Vec<_>, Vec<_>) =
            self.concerns.iter().partition(|it| matches!(it.kind, ItemKind::Site(_)));
        let faults =
            phrase("Где вычисление может остановиться с ошибкой", "Where evaluation can stop with an error");
        let title = |lang| format!("flang: {}", self.headline(lang));
        let page = html! {
            (DOCTYPE)
            html lang=(lang.pick("ru", "en")) {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(policy);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title data-ru=(title(Lang::Ru)) data-en=(title(Lang::En)) { (title(lang)) }
                    style { (PreEscaped(style)) }
                }
                body {
                    header {
                        p class="brand" { b { "flang" } " " (phrase("ведомость доказательства", "proof report")) }
                        div class="switch" {
                            label { (radio("language", "ru", lang == Lang::Ru)) "Русский" }
                            label { (radio("language", "en", lang == Lang::En)) "English" }
                        }
                    }
                    main {
                        h1 class=(status_tone(self.status, self.is_green(), self.known)) {
                            (worded(|lang| self.headline(lang)))
                        }
                        p class="scope" { (worded(|lang| self.scope(lang))) }
                        (self.totals())
                        (group("attention", phrase("Требует внимания", "Needs attention"), &others))
                        (group("faults", faults, &sites))
                        @if self.files.len() > 1 { (self.file_list()) }
                        @for (at, file) in self.files.iter().enumerate() { (self.file_section(at, file)) }
                    }
                    script { (PreEscaped(script)) }
                }
            }
            "\n"
        };
        page.into_string()
    }

    /// Each tile is also the switch that shows its cards alone.
    fn totals(&self) -> Markup {
        let count = |key| self.concerns.iter().filter(|item| cards::kind(item) == Some(key)).count();
        let fault = |is_reachable| worded(|lang| fault_word(is_reachable, lang));
        let rejected = self
            .files
            .iter()
            .filter(|file| file.items(0).iter().any(|it| cards::kind(it) == Some(cards::REJECTED)));
        let others = [
            (
                cards::REJECTED,
                "error",
                rejected.count(),
                phrase("отвергнуто или не проверено", "rejected or not judged"),
                phrase(
                    "Файлы с ошибками или проверенные не целиком.",
                    "Files with errors, or not judged in full.",
                ),
            ),
            (
                cards::FAULT,
                "warning",
                count(cards::FAULT),
                fault(true),
                phrase(
                    "Вычисление останавливается на названном входе.",
                    "Evaluation stops on a named input.",
                ),
            ),
            (
                cards::POSSIBLE_FAULT,
                "doubt",
                count(cards::POSSIBLE_FAULT),
                fault(false),
                phrase("Нет ни входа, ни доказательства.", "Neither an input nor a proof."),
            ),
        ];
        let tile = |key: &str, tone: &str, count: usize, word: &Markup, meaning: &Markup| {
            html! {
                label class={ "tile " (tone) } { (radio("show", &format!("only-{key}"), false)) b { (count) } strong { (word) } small { (meaning) } }
            }
        };
        html! {
            (bar(tally(self.claims.iter().filter_map(Item::claim))))
            div class="tiles" {
                @for (key, tone, count, word, meaning) in others.iter().filter(|it| it.2 > 0) { (tile(key, tone, *count, word, meaning)) }
                @for (label, count) in &self.tally {
                    (tile(label.key, label.key, *count, &worded(|lang| label.word(lang)), &worded(|lang| label.meaning(lang))))
                }
            }
            div class="filter" {
                label class="all" { (radio("show", "everything", true)) (phrase("Все вердикты", "All verdicts")) }
                label id="search" hidden { (phrase("Фильтр", "Filter")) input type="search" autocomplete="off" data-verdicts=(verdict_words()); }
            }
            p id="nothing" role="status" hidden { (phrase("Ничего не найдено.", "Nothing matches.")) }
        }
    }

    fn file_list(&self) -> Markup {
        html! {
            section id="files" class="group" {
                h2 { (phrase("Файлы", "Files")) }
                ul {
                    @for (at, file) in self.ranked_files() {
                        li class="item" data-module=(visible(&file.module_name)) {
                            a href={ "#f" (at) } { (visible(file.path())) }
                            (bar(tally(&file.claims)))
                            span class="share" { (file.count(PROVED)) " / " (file.claims.len()) }
                            span { (self.badge(file)) }
                        }
                    }
                }
            }
        }
    }

    fn file_section(&self, at: usize, file: &FileReport) -> Markup {
        let part = |class: &str, heading: Markup, body: Markup| {
            html! {
                @if !body.0.is_empty() {
                    details class={ "part " (class) } open[self.files.len() == 1] { summary { (heading) } (body) }
                }
            }
        };
        let proved =
            html! { @for item in self.proved().filter(|item| item.file_index == at) { (cards::card(item)) } };
        let trusted =
            html! { @for line in in_both(|lang| file.trust_lines(lang)) { p { (localized(&line)) } } };
        let safe_sites = worded(|lang| file.safe_sites(lang).unwrap_or_default());
        html! {
            section id={ "f" (at) } class="file group" {
                h2 { bdi { (visible(file.path())) } " " (self.badge(file)) }
                p class="scope" {
                    @if !file.module_name.is_empty() {
                        (phrase("модуль", "module")) " «" bdi { (visible(&file.module_name)) } "»"
                        @if !safe_sites.0.is_empty() { " · " }
                    }
                    (safe_sites)
                }
                (part("group", phrase("Что доказано и на чём это держится", "What is proved, and what it rests on"), proved))
                (part("trust", phrase("Принято на веру", "Taken on trust"), trusted))
                (part("listing", phrase("Исходный текст", "Source"), source::listing(at, file)))
                (part("calls group", phrase("Вызовы и завершение", "Calls and termination"), graph::calls(at, file)))
            }
        }
    }

    fn badge(&self, file: &FileReport) -> Markup {
        let tone = status_tone(file.status, file.is_green(), file.shortfall.known);
        html! { span class={ "badge " (tone) } { (worded(|lang| self.outcome(file, lang))) } }
    }
}

/// For the filter, as JSON: the words for each verdict, with the cards that they stand for. What is "not proved" is
/// every open claim.
fn verdict_words() -> String {
    let selector = |label: &Label| match label == DECLARED {
        true => ".declared, .grid, .conditional".to_owned(),
        false => format!(".{}", label.key),
    };
    let words = Label::ALL
        .into_iter()
        .flat_map(|label| [Lang::Ru, Lang::En].map(|lang| (label.word(lang), selector(label))));
    words.collect::<serde_json::Value>().to_string()
}

fn radio(name: &str, id: &str, is_checked: bool) -> Markup {
    html! { input type="radio" name=(name) id=(id) autocomplete="off" checked[is_checked]; }
}

/// A section of cards, or nothing if there are none.
fn group(id: &str, heading: Markup, items: &[&Item]) -> Markup {
    html! {
        @if !items.is_empty() {
            section id=(id) class="group" { h2 { (heading) } @for item in items { (cards::card(item)) } }
        }
    }
}

/// The share of each of [`Label::ALL`]. It is SVG because the page's policy allows no `style` attribute.
fn bar(counts: [usize; 5]) -> Markup {
    let before = |at: usize| counts[..at].iter().sum::<usize>();
    let width = before(counts.len()).max(1);
    html! {
        svg class="bar" viewBox={ "0 0 " (width) " 1" } preserveAspectRatio="none" aria-hidden="true" {
            @for (at, label) in Label::ALL.iter().enumerate().filter(|(at, _)| counts[*at] > 0) {
                rect class=(label.key) x=(before(at)) width=(counts[at]) height="1" {}
            }
        }
    }
}
