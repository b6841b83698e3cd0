//! A syntax tree back to source text. This file holds the writer; the others a part of the grammar.
//!
//! The tree records parentheses and guillemets, so they are written where it has them and nowhere
//! else. Names are never translated, not even `результат` or `нат`.

mod control;
mod declaration;
mod expr;
mod proof;
#[cfg(test)]
mod tests;
mod types;

use flang_lang::diagnostic::Lang;

use super::keyword::{self, Keyword};
use crate::flang::syntax::tree::{Module, Name};

/// Source text that parses to the same tree, with the keywords of `lang` and without comments.
pub fn print(module: &Module, lang: Lang) -> String {
    let second_names = module.second_names.clone();
    let mut printer = Printer { second_names, text: String::new(), lang, indent: 0, gap: Gap::None };
    printer.module(module);
    printer.text + "\n"
}

/// What separates the next word from the last one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gap {
    None,
    Space,
    Line,
    Paragraph,
}

struct Printer {
    text: String,
    lang: Lang,
    indent: usize,
    gap: Gap,
    second_names: Vec<(Name, Name)>,
}

impl Printer {
    fn word(&mut self, word: &str) {
        match self.gap {
            _ if self.text.is_empty() => {}
            Gap::None => {}
            Gap::Space => self.text.push(' '),
            Gap::Line => self.text.extend(["\n", &"  ".repeat(self.indent)]),
            Gap::Paragraph => self.text.push_str("\n\n"),
        }
        self.text.push_str(word);
        self.gap = Gap::Space;
    }

    /// A sign that clings to the word before it.
    fn sign(&mut self, sign: &str) {
        if self.gap == Gap::Space {
            self.gap = Gap::None;
        }
        self.word(sign);
    }

    fn comma(&mut self) {
        self.sign(",");
    }

    fn and(&mut self) {
        self.keyword(Keyword::And);
    }

    fn keyword(&mut self, keyword: Keyword) {
        self.word(keyword.spelling(self.lang));
    }

    /// Another of a keyword's spellings, by its place in the table, where grammar asks for it.
    fn inflected(&mut self, keyword: Keyword, russian: usize, english: usize) {
        let spelling = keyword.spellings(self.lang).nth(self.lang.pick(russian, english));
        self.word(spelling.unwrap_or(keyword.spelling(self.lang)));
    }

    fn name(&mut self, name: &Name) {
        if !name.quoted {
            self.word(&name.text);
        } else if unicode_normalization::is_nfc(&name.text) {
            self.word(&quote(&name.text, '«', '»'));
        } else {
            // Guillemets would normalise it.
            self.string(&name.text);
        }
        let is_first = |(first, _): &(Name, Name)| first.span == name.span && first.text == name.text;
        if let Some(at) = self.second_names.iter().position(is_first) {
            let (_, second) = self.second_names.remove(at);
            self.word("/");
            self.name(&second);
        }
    }

    fn named(&mut self, keyword: Keyword, name: &Name) {
        self.keyword(keyword);
        self.name(name);
    }

    fn string(&mut self, text: &str) {
        self.word(&quote(text, '"', '"'));
    }

    fn separated<T>(&mut self, items: &[T], separator: fn(&mut Self), item: impl Fn(&mut Self, &T)) {
        for (at, next) in items.iter().enumerate() {
            if at > 0 {
                separator(self);
            }
            item(self, next);
        }
    }

    /// `keyword` and the items, or nothing if there are none.
    fn listed<T>(&mut self, keyword: Keyword, items: &[T], between: fn(&mut Self), item: fn(&mut Self, &T)) {
        if !items.is_empty() {
            self.keyword(keyword);
            self.separated(items, between, item);
        }
    }

    fn bracketed(&mut self, opener: &str, closer: &str, inside: impl FnOnce(&mut Self)) {
        self.word(opener);
        self.gap = Gap::None;
        self.indent += 1;
        inside(self);
        self.indent -= 1;
        self.sign(closer);
    }

    fn line(&mut self) {
        self.gap = Gap::Line;
    }

    fn lines<T>(&mut self, items: &[T], item: impl Fn(&mut Self, &T)) {
        for next in items {
            item(self, next);
            self.line();
        }
    }

    fn block(&mut self, inside: impl FnOnce(&mut Self)) {
        self.indent += 1;
        self.line();
        inside(self);
        self.indent -= 1;
        self.line();
    }
}

/// The reserved keyword that a name without guillemets also is.
fn reserved(name: &Name) -> Option<Keyword> {
    let mut words = name.text.split(' ');
    let first = words.next().filter(|_| !name.quoted)?;
    keyword::read(first, words).reserved.map(|phrase| phrase.keyword)
}

fn quote(text: &str, opener: char, closer: char) -> String {
    let mut quoted = String::from(opener);
    for letter in text.chars() {
        match letter {
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            _ if letter == '\\' || letter == closer => quoted.extend(['\\', letter]),
            _ if letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{FEFF}') => {
                quoted.push_str(&format!("\\u{:04X}", u32::from(letter)));
            }
            _ => quoted.push(letter),
        }
    }
    quoted.push(closer);
    quoted
}
