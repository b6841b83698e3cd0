//! One card for each claim, diagnostic and place that can fail.

use flang_lang::diagnostic::{Bilingual, Localize, Severity};

use super::markup::{code, command, concat, in_both, phrase, sentence, text, worded};
use super::tone;
use crate::report::dossier::{
    Claim, Concern, FileRecord, Fix, Grade, Notice, Origin, Place, Refutation, Site, Support,
};

pub fn concern(at: usize, file: &FileRecord, concern: Concern) -> String {
    match concern {
        Concern::Claim(position, it) => claim(at, file, position, it),
        Concern::Notice(position, it) => notice(at, file, position, it),
        Concern::Site(position, it) => site(at, file, position, it),
    }
}

pub fn notice_tone(notice: &Notice) -> &'static str {
    if notice.severity == Severity::Error { "error" } else { "warning" }
}

pub fn site_tone(site: &Site) -> &'static str {
    match (&site.notice, &site.reached) {
        (Some(notice), _) => notice_tone(notice),
        (None, Some(_)) => "warning",
        (None, None) => "doubt",
    }
}

fn card(id: &str, tone: &str, word: &str, title: &str, place: &str, body: &str) -> String {
    format!(
        "<article id=\"{id}\" class=\"card item {tone}\"><h3><span class=\"badge\">{word}</span> \
         <span class=\"title\">{title}</span> {place}</h3>{body}</article>\n"
    )
}

/// A link to the line, if it is in the file that the card belongs to.
fn link(at: usize, file: &FileRecord, place: &Place) -> String {
    let label = text(&place.to_string());
    match place.path == file.path {
        true => format!("<a class=\"place\" href=\"#f{at}-l{}\">{label}</a>", place.start.line),
        false => format!("<span class=\"place\">{label}</span>"),
    }
}

/// A term and its values, or nothing if there are none.
fn row(russian: &str, english: &str, values: impl IntoIterator<Item = String>) -> String {
    let values = concat(values.into_iter().map(|value| format!("<dd>{value}</dd>")));
    if values.is_empty() { values } else { format!("<dt>{}</dt>{values}", phrase(russian, english)) }
}

fn value(source: &Bilingual) -> String {
    format!("<code>{}</code>", sentence(source))
}

pub fn claim(at: usize, file: &FileRecord, position: usize, claim: &Claim) -> String {
    let function =
        claim.function.iter().map(|function| format!("<bdi class=\"owner\">{}</bdi> › ", text(function)));
    let title = format!("{}<bdi>{}</bdi>", concat(function), text(&claim.name));
    let supports = claim.supports.iter().map(|it| support(at, it));
    let helper = |helper: &Bilingual| {
        let lines = |lang| helper.localize(lang).lines().map(text).collect::<Vec<_>>().join("\n");
        format!("<pre>{}</pre>", in_both(lines))
    };
    let rows = [
        row("Обещано", "Promise", [code(&claim.condition)]),
        row("При условиях", "Provided", claim.preconditions.iter().map(|it| code(it))),
        row("Вердикт", "Verdict", [sentence(&claim.says)]),
        match claim.grade {
            Grade::Conditional => row("Не доказано", "Assumes", supports),
            _ => row("Леммы", "Lemmas", supports),
        },
        row("Найденные леммы", "Found lemmas", claim.found_lemmas.iter().map(value)),
        concat(claim.refutations.iter().map(refutation)),
        row("Функции входа", "Helpers", claim.helpers.iter().map(helper)),
        row("Как исправить", "Repairs", claim.repairs.iter().map(repair)),
    ];
    card(
        &format!("f{at}-c{position}"),
        tone(claim.grade),
        &worded(|lang| Concern::Claim(position, claim).word(lang)),
        &title,
        &link(at, file, &claim.place),
        &format!("<dl>{}</dl>", rows.concat()),
    )
}

fn support(at: usize, support: &Support) -> String {
    let title = sentence(&support.title);
    match &support.origin {
        Origin::Reported(position) => format!("<a href=\"#f{at}-c{position}\">{title}</a>"),
        Origin::Library => format!("{title} <span class=\"tag\">{}</span>", phrase("библиотека", "library")),
        Origin::Elsewhere(place) => {
            format!("{title} <span class=\"tag\">{}</span>", text(&place.to_string()))
        }
    }
}

fn refutation(refutation: &Refutation) -> String {
    let run = [value(&refutation.input)].into_iter().chain(refutation.result.iter().map(value));
    let replay = in_both(|lang| command(&refutation.replay.localize(lang)));
    [
        row(
            "Контрпример",
            "Counterexample",
            [format!("<mark>{}</mark>", run.collect::<Vec<_>>().join(" → "))],
        ),
        row("Не выполнено", "Failing part", [code(&refutation.failing_part)]),
        row("Ошибка", "Error", refutation.error.iter().map(sentence)),
        row("Причина", "Cause", refutation.cause.iter().map(sentence)),
        row("Повторить", "Replay", [format!("<pre class=\"command\">{replay}</pre>")]),
    ]
    .concat()
}

fn repair(fix: &Fix) -> String {
    in_both(|lang| {
        let says = fix.says.localize(lang);
        match says.split_once(&format!("`{}`", fix.source)) {
            Some((before, after)) => [text(before), code(&fix.source), text(after)].concat(),
            None => text(&says),
        }
    })
}

fn notice(at: usize, file: &FileRecord, position: usize, notice: &Notice) -> String {
    let place = match &notice.place {
        Some(place) => link(at, file, place),
        None => format!("<a class=\"place\" href=\"#f{at}\">{}</a>", text(&file.path)),
    };
    let lines =
        [&notice.message].into_iter().chain(&notice.notes).map(|line| format!("<p>{}</p>", sentence(line)));
    let excerpt = notice.place.iter().filter(|_| !notice.excerpt.is_empty()).map(|place| {
        let offset = |column: usize| {
            notice.excerpt.char_indices().nth(column - 1).map_or(notice.excerpt.len(), |(offset, _)| offset)
        };
        let start = offset(place.start.column);
        let end =
            if place.end.line == place.start.line { offset(place.end.column) } else { notice.excerpt.len() };
        let (before, rest) = notice.excerpt.split_at(start);
        let (marked, after) = rest.split_at(end.saturating_sub(start));
        format!("<pre>{}<mark>{}</mark>{}</pre>", text(before.trim_start()), text(marked), text(after))
    });
    card(
        &format!("f{at}-n{position}"),
        notice_tone(notice),
        &worded(|lang| Concern::Notice(position, notice).word(lang)),
        &notice.code.to_string(),
        &place,
        &concat(lines.chain(excerpt)),
    )
}

fn site(at: usize, file: &FileRecord, position: usize, site: &Site) -> String {
    let rows = row("Выражение", "Expression", [code(&site.source)])
        + &row("Сбой", "Fails", site.reached.iter().map(sentence));
    card(
        &format!("f{at}-s{position}"),
        site_tone(site),
        &worded(|lang| Concern::Site(position, site).word(lang)),
        &format!("<bdi>{}</bdi>", text(&site.function)),
        &link(at, file, &site.place),
        &format!("<dl>{rows}</dl>"),
    )
}
