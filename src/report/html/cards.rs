//! One card for each claim, diagnostic and place that can fail.

use flang_kernel::verdict::Repair;
use flang_lang::diagnostic::{Bilingual, Diagnostic, Localize, Severity};
use maud::{Markup, html};

use super::{bilingual, localized, phrase, worded};
use crate::report::claims::{Claim, Refutation, Support};
use crate::report::diagnostics::{Place, message_lines, shown_line};
use crate::report::file::Site;
use crate::report::item::{Item, ItemKind};
use crate::report::label::CONDITIONAL;
use crate::report::violation::repair_sentence;
use crate::report::wording::{in_both, one_line, visible};

pub fn anchor(item: &Item) -> String {
    let letter = match item.kind {
        ItemKind::Claim(_) => 'c',
        ItemKind::Notice(_) => 'n',
        ItemKind::Site(_) => 's',
    };
    format!("f{}-{letter}{}", item.file_index, item.index)
}

/// The class that gives it its colour and its sign.
pub fn tone(item: &Item) -> &'static str {
    match (item.kind, item.diagnostic) {
        (ItemKind::Claim(claim), _) => claim.label().key,
        (_, Some(diagnostic)) if diagnostic.is_error() => "error",
        (ItemKind::Site(site), None) if !site.is_reachable() => "doubt",
        _ => "warning",
    }
}

pub const REJECTED: &str = "rejected";
pub const FAULT: &str = "fault";
pub const POSSIBLE_FAULT: &str = "possible-fault";

/// The tile of a card that is no claim.
pub fn kind(item: &Item) -> Option<&'static str> {
    match item.kind {
        ItemKind::Claim(_) => None,
        ItemKind::Notice(diagnostic) => (diagnostic.severity != Severity::Warning).then_some(REJECTED),
        ItemKind::Site(site) => Some(if site.is_reachable() { FAULT } else { POSSIBLE_FAULT }),
    }
}

pub fn card(item: &Item) -> Markup {
    let (title, body) = match item.kind {
        ItemKind::Claim(claim) => (claim_title(claim), claim_body(item, claim)),
        ItemKind::Notice(diagnostic) => (html! { (diagnostic.code()) }, notice_body(item, diagnostic)),
        ItemKind::Site(site) => (html! { bdi { (visible(&site.function)) } }, site_body(item, site)),
    };
    html! {
        "\n"
        article id=(anchor(item)) class={ "card item " (tone(item)) @if let Some(kind) = kind(item) { " " (kind) } } data-module=(visible(&item.file.module_name)) {
            h3 {
                span class="badge" { (worded(|lang| item.heading(lang))) } " "
                span class="title" { (title) } " "
                (link(item))
            }
            (body)
        }
        "\n"
    }
}

/// A link to the line, if it is in the file that the card belongs to.
fn link(item: &Item) -> Markup {
    let at = item.file_index;
    html! {
        @match item.place {
            None => a class="place" href={ "#f" (at) } { (visible(item.file.path())) },
            Some(place) if item.is_imported() => span class="place" { (visible(&place.to_string())) },
            Some(place) => a class="place" href={ "#f" (at) "-l" (place.start.line) } { (visible(&place.to_string())) },
        }
    }
}

/// A term and its values, or nothing if there are none.
fn row(russian: &str, english: &str, values: impl IntoIterator<Item = Markup>) -> Markup {
    html! {
        @for (at, value) in values.into_iter().enumerate() {
            @if at == 0 { dt { (phrase(russian, english)) } }
            dd { (value) }
        }
    }
}

fn code(source: &str) -> Markup {
    html! { code { (visible(source)) } }
}

fn value(source: &impl Localize) -> Markup {
    html! { code { (localized(source)) } }
}

fn claim_title(claim: &Claim) -> Markup {
    html! {
        @if let Some(function) = &claim.title.function { bdi class="owner" { (visible(function)) } " › " }
        bdi { (visible(&claim.title.name)) }
    }
}

fn claim_body(item: &Item, claim: &Claim) -> Markup {
    let source = |span| code(&item.file.source(span));
    let supports = claim.supports.iter().map(|it| support(item, it));
    let class = claim.is_special().then(|| worded(|lang| claim.class_sentence(lang).unwrap_or_default()));
    html! {
        dl {
            (row("Обещано", "Promise", [source(claim.condition)]))
            (row("При условиях", "Provided", claim.preconditions.iter().copied().map(source)))
            (row("Вердикт", "Verdict", [worded(|lang| claim.says(lang))]))
            (row("Препятствие", "Obstacle", claim.explanation.iter().map(|it| worded(|lang| it.localize(lang)))))
            (row("Обычные входы", "Ordinary inputs", class))
            @match claim.label() {
                CONDITIONAL => (row("Не доказано", "Assumes", supports)),
                _ => (row("Леммы", "Lemmas", supports)),
            }
            (row("Найденные леммы", "Found lemmas", claim.verdict.discovered().iter().map(value)))
            @for it in &claim.refutations { (refutation(it)) }
            (row("Функции входа", "Helpers", claim.helpers().iter().map(helper)))
            (row("Как исправить", "Repairs", claim.repairs().iter().map(repair)))
        }
    }
}

fn support(item: &Item, support: &Support) -> Markup {
    let title = localized(&support.title);
    let place = Place::of(&item.file.sources, support.span).to_string();
    html! {
        @match item.file.own_claims().iter().position(|claim| claim.verdict.claim == support.id) {
            Some(index) => a href={ "#" (anchor(&Item { index, ..*item })) } { (title) },
            None if support.is_from_library => { (title) " " span class="tag" { (phrase("библиотека", "library")) } },
            None => { (title) " " span class="tag" { (visible(&place)) } },
        }
    }
}

fn refutation(Refutation { counterexample, failing_part, replay }: &Refutation) -> Markup {
    let run = html! {
        mark {
            (value(&counterexample.input))
            @if let Some(result) = &counterexample.result { " → " (value(result)) }
        }
    };
    // A shell command is copied, so it stays as it is. Its quoting has already spelled out the controls.
    let command = html! { pre class="command" { (bilingual(|lang| one_line(&replay.localize(lang)))) } };
    html! {
        (row("Контрпример", "Counterexample", [run]))
        (row("Не выполнено", "Failing part", [code(failing_part)]))
        (row("Ошибка", "Error", counterexample.error.iter().map(localized)))
        (row("Причина", "Cause", counterexample.cause.iter().map(localized)))
        (row("Повторить", "Replay", [command]))
    }
}

fn helper(source: &Bilingual) -> Markup {
    html! { pre { (bilingual(|lang| source.localize(lang).lines().map(visible).collect::<Vec<_>>().join("\n"))) } }
}

fn repair(repair: &Repair) -> Markup {
    bilingual(|lang| {
        let says = repair_sentence(repair, lang);
        match says.split_once(&format!("`{}`", repair.source)) {
            Some((before, after)) => html! { (visible(before)) (code(&repair.source)) (visible(after)) },
            None => html! { (visible(&says)) },
        }
    })
}

fn notice_body(item: &Item, diagnostic: &Diagnostic) -> Markup {
    let line =
        diagnostic.span.and_then(|span| shown_line(&item.file.sources, span)).filter(|it| !it.is_empty());
    html! {
        @for line in in_both(|lang| message_lines(diagnostic, lang)) { p { (localized(&line)) } }
        @if let Some((line, place)) = line.zip(item.place) { (excerpt(line, place)) }
    }
}

/// `line`, with the part that `place` covers marked.
fn excerpt(line: &str, Place { start, end, .. }: Place) -> Markup {
    let offset = |column: usize| line.char_indices().nth(column - 1).map_or(line.len(), |(offset, _)| offset);
    let end = if end.line == start.line { offset(end.column) } else { line.len() };
    let (before, rest) = line.split_at(offset(start.column));
    let (marked, after) = rest.split_at(end.saturating_sub(before.len()));
    html! { pre { (visible(before.trim_start())) mark { (visible(marked)) } (visible(after)) } }
}

fn site_body(item: &Item, site: &Site) -> Markup {
    let failure = site.is_reachable().then(|| worded(|lang| site.failure(lang).unwrap_or_default()));
    html! {
        dl {
            (row("Выражение", "Expression", [code(&item.file.source(site.span))]))
            (row("Сбой", "Fails", failure))
        }
    }
}
