//! A file's text, with each verdict beside the line that it is about.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use flang_frontend::flang::syntax::list_tokens;
use flang_lang::diagnostic::Sources;

use super::cards::{notice_tone, site_tone};
use super::markup::{concat, text, worded};
use super::tone;
use crate::report::dossier::{FileRecord, Place};

/// Of a larger file only the lines with a verdict or a function's header are shown.
const LARGEST_LISTED_BYTES: usize = 512 << 10;
const LINE_CHARS: usize = 2000;

pub fn listing(at: usize, file: &FileRecord) -> String {
    if file.text.is_empty() {
        return String::new();
    }
    let marks = marks(at, file);
    let headers: BTreeSet<_> = file.functions.iter().filter_map(|function| function.line).collect();
    let is_whole = file.text.len() <= LARGEST_LISTED_BYTES;
    let inks = if is_whole { inks(file) } else { Vec::new() };
    let mut rows = String::new();
    for (number, line) in (1..).zip(file.text.split('\n')) {
        let marks = marks.get(&number);
        if is_whole || marks.is_some() || headers.contains(&number) {
            let tone =
                marks.and_then(|marks| marks.first()).map(|(tone, _)| format!(" class=\"marked {tone}\""));
            let badges =
                marks.map(|marks| format!("<span>{}</span>", concat(marks.iter().map(|it| it.1.clone()))));
            rows += &format!(
                "<div id=\"f{at}-l{number}\"{}><i>{number}</i><code>{}</code>{}</div>\n",
                tone.unwrap_or_default(),
                painted(line, inks.get(number - 1).map_or(&[], Vec::as_slice)),
                badges.unwrap_or_default(),
            );
        }
    }
    format!("<div class=\"source\">\n{rows}</div>\n")
}

/// For each line, the tones and the badges of what was found on it.
fn marks(at: usize, file: &FileRecord) -> BTreeMap<usize, Vec<(&'static str, String)>> {
    let mut marks = BTreeMap::<_, Vec<_>>::new();
    let mut add = |place: &Place, anchor: String, tone: &'static str, word: String| {
        if place.path == file.path {
            let badge = format!("<a class=\"badge {tone}\" href=\"#f{at}-{anchor}\">{word}</a>");
            marks.entry(place.start.line).or_default().push((tone, badge));
        }
    };
    for (position, notice) in file.notices.iter().enumerate() {
        if let Some(place) = &notice.place {
            add(place, format!("n{position}"), notice_tone(notice), worded(|lang| notice.word(lang)));
        }
    }
    for (position, claim) in file.claims.iter().enumerate() {
        add(&claim.place, format!("c{position}"), tone(claim.grade), worded(|lang| claim.grade.word(lang)));
    }
    for (position, site) in file.sites.iter().enumerate() {
        add(&site.place, format!("s{position}"), site_tone(site), worded(|lang| site.word(lang)));
    }
    marks
}

/// The class of each character of each line. There are none unless the file lexes as flang.
fn inks(file: &FileRecord) -> Vec<Vec<&'static str>> {
    let mut sources = Sources::default();
    let id = sources.add("", &file.text);
    let tokens = list_tokens(&sources, id).ok().filter(|_| flang_frontend::is_flang(Path::new(&file.path)));
    let Some(tokens) = tokens else { return Vec::new() };
    // What no token covers is a space or a comment.
    let uncovered = |character: char| if character.is_whitespace() { "" } else { "remark" };
    let mut inks: Vec<Vec<_>> =
        file.text.split('\n').map(|line| line.chars().map(uncovered).collect()).collect();
    for token in tokens.iter().filter_map(|token| serde_json::to_value(token).ok()) {
        let ink = match token["kind"].as_str() {
            Some("keyword") => "keyword",
            Some("string" | "number") => "literal",
            Some("name") if token["quoted"] == true => "name",
            _ => "",
        };
        let [line, column] =
            ["line", "column"].map(|key| token["span"][key].as_u64().unwrap_or(1) as usize - 1);
        let mut start = column;
        for (piece, inks) in
            token["text"].as_str().unwrap_or_default().split('\n').zip(inks.iter_mut().skip(line))
        {
            inks.iter_mut().skip(start).take(piece.chars().count()).for_each(|it| *it = ink);
            start = 0;
        }
    }
    inks
}

fn painted(line: &str, inks: &[&str]) -> String {
    let mut runs: Vec<(&str, String)> = Vec::new();
    for (at, character) in line.chars().take(LINE_CHARS).enumerate() {
        let ink = inks.get(at).copied().unwrap_or_default();
        match runs.last_mut() {
            Some((last, run)) if *last == ink || character == ' ' => run.push(character),
            _ => runs.push((ink, character.to_string())),
        }
    }
    runs.extend(line.chars().nth(LINE_CHARS).map(|_| ("remark", "…".to_owned())));
    concat(runs.into_iter().map(|(ink, run)| {
        let run = run.split('\t').map(text).collect::<Vec<_>>().join("\t");
        if ink.is_empty() { run } else { format!("<span class=\"{ink}\">{run}</span>") }
    }))
}
