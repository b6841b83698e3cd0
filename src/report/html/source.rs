//! A file's text, with each verdict beside the line that it is about.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use flang_frontend::flang::syntax::list_tokens;
use flang_frontend::is_flang;
use flang_lang::diagnostic::FileId;
use maud::{Markup, html};

use super::cards::{anchor, tone};
use super::worded;
use crate::report::FileReport;
use crate::report::item::{Item, ItemKind};
use crate::report::wording::visible;

/// Of a larger file only the lines with a verdict or a function's header are shown.
const LARGEST_LISTED_BYTES: usize = 512 << 10;
const LINE_CHARS: usize = 2000;

pub fn listing(at: usize, file: &FileReport) -> Markup {
    let text = file.sources.text(FileId::ROOT);
    let marks = marks(at, file);
    let headers: BTreeSet<_> = file.own_functions().map(|it| file.sources.position(it.span).line).collect();
    let is_whole = text.len() <= LARGEST_LISTED_BYTES;
    let colours = if is_whole { colours(file) } else { Vec::new() };
    html! {
        @if !text.is_empty() {
            div class="source" {
                @for (number, line) in (1..).zip(text.split('\n')) {
                    @let marks = marks.get(&number);
                    @if is_whole || marks.is_some() || headers.contains(&number) {
                        div id={ "f" (at) "-l" (number) } class=[marks.map(|it| format!("marked {}", tone(&it[0])))] {
                            i { (number) }
                            code { (highlighted(line, colours.get(number - 1).map_or(&[], Vec::as_slice))) }
                            @if let Some(marks) = marks {
                                span { @for item in marks { (badge(item)) } }
                            }
                        }
                        "\n"
                    }
                }
            }
        }
    }
}

/// What was found on each line. Notices come first, since the first mark gives the line its tone.
fn marks(at: usize, file: &FileReport) -> BTreeMap<usize, Vec<Item<'_>>> {
    let mut items = file.items(at);
    items.sort_by_key(|item| !matches!(item.kind, ItemKind::Notice(_)));
    let mut marks = BTreeMap::<_, Vec<_>>::new();
    for item in items {
        if let Some(place) = item.place.filter(|_| !item.is_imported()) {
            marks.entry(place.start.line).or_default().push(item);
        }
    }
    marks
}

fn badge(item: &Item) -> Markup {
    html! { a class={ "badge " (tone(item)) } href={ "#" (anchor(item)) } { (worded(|lang| item.word(lang))) } }
}

/// The class of each character of each line. There are none unless the file lexes as flang.
fn colours(file: &FileReport) -> Vec<Vec<&'static str>> {
    let tokens = list_tokens(&file.sources, FileId::ROOT).ok();
    let Some(tokens) = tokens.filter(|_| is_flang(Path::new(file.path()))) else { return Vec::new() };
    // What no token covers is a space or a comment.
    let uncovered = |character: char| if character.is_whitespace() { "" } else { "remark" };
    let lines = file.sources.text(FileId::ROOT).split('\n');
    let mut colours: Vec<Vec<_>> = lines.map(|line| line.chars().map(uncovered).collect()).collect();
    for token in tokens.iter().filter_map(|token| serde_json::to_value(token).ok()) {
        let colour = match token["kind"].as_str() {
            Some("keyword") => "keyword",
            Some("string" | "number") => "literal",
            Some("name") if token["quoted"] == true => "name",
            _ => "",
        };
        let [line, column] =
            ["line", "column"].map(|key| token["span"][key].as_u64().unwrap_or(1) as usize - 1);
        let mut start = column;
        let pieces = token["text"].as_str().unwrap_or_default().split('\n');
        for (piece, colours) in pieces.zip(colours.iter_mut().skip(line)) {
            colours.iter_mut().skip(start).take(piece.chars().count()).for_each(|it| *it = colour);
            start = 0;
        }
    }
    colours
}

fn highlighted(line: &str, colours: &[&str]) -> Markup {
    let mut runs: Vec<(&str, String)> = Vec::new();
    for (at, character) in line.chars().take(LINE_CHARS).enumerate() {
        let colour = colours.get(at).copied().unwrap_or_default();
        match runs.last_mut() {
            Some((last, run)) if *last == colour || character == ' ' => run.push(character),
            _ => runs.push((colour, character.to_string())),
        }
    }
    runs.extend(line.chars().nth(LINE_CHARS).map(|_| ("remark", "…".to_owned())));
    html! {
        @for (colour, run) in runs {
            @let run = run.split('\t').map(visible).collect::<Vec<_>>().join("\t");
            @if colour.is_empty() { (run) } @else { span class=(colour) { (run) } }
        }
    }
}
