//! The only ways for text to get into the page. Each function returns markup.

use flang_lang::diagnostic::{Bilingual, Lang, Localize};

use crate::report::wording::{one_line, visible};

/// Text on one line, with its invisible characters spelled out.
pub fn text(text: &str) -> String {
    entities(&visible(text))
}

/// A shell command is copied, so it stays as it is. Its quoting has already spelled out the controls.
pub fn command(command: &str) -> String {
    entities(&one_line(command))
}

fn entities(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn code(source: &str) -> String {
    format!("<code>{}</code>", text(source))
}

/// Both wordings, of which the style sheet hides one.
pub fn in_both(markup: impl Fn(Lang) -> String) -> String {
    match (markup(Lang::Ru), markup(Lang::En)) {
        (russian, english) if russian == english => russian,
        (russian, english) => format!("<span lang=\"ru\">{russian}</span><span lang=\"en\">{english}</span>"),
    }
}

pub fn worded<T: AsRef<str>>(wording: impl Fn(Lang) -> T) -> String {
    in_both(|lang| text(wording(lang).as_ref()))
}

pub fn phrase(russian: &str, english: &str) -> String {
    worded(|lang| lang.pick(russian, english))
}

pub fn sentence(sentence: &Bilingual) -> String {
    worded(|lang| sentence.localize(lang))
}

pub fn concat(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().collect()
}
