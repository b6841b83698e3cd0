//! What an editor needs to know of text that is being typed, and that need not parse.

use std::ops::Range;

use flang_lang::diagnostic::{FileId, Lang};

use super::keyword::{self, Keyword};
use super::lexer::{Token, TokenKind, lex_declaration};
use super::names::builtin_type_names;
use super::quoted::find_closer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// After `uses`.
    Module,
    /// After a dot.
    Field,
    Other,
}

pub struct Typing {
    /// The word up to the cursor, or the whole name in guillemets around it. It may be empty.
    pub word: Range<usize>,
    pub place: Place,
    /// What seems to be bound earlier in the declaration, whether or not it is still in scope.
    pub bound_names: Vec<String>,
}

impl Typing {
    /// `None` inside a string or a comment.
    pub fn at(text: &str, cursor: usize) -> Option<Self> {
        let word = word_at(text, cursor)?;
        // Lexing from the declaration's own line keeps an unclosed bracket above it from swallowing it.
        let before = &text[..word.start];
        let mut line_starts = before.rmatch_indices('\n').map(|(at, _)| at + 1);
        let start = line_starts.find(|at| text[*at..].starts_with(char::is_alphabetic)).unwrap_or(0);
        let mut tokens = lex_declaration(FileId::ROOT, before, start).tokens;
        tokens.retain(|token| !token.kind.is_layout());
        let place = match tokens.last().filter(|last| !before[last.span.end as usize..].contains('\n')) {
            Some(last) if last.keyword() == Some(Keyword::Uses) => Place::Module,
            Some(last) if last.kind == TokenKind::Punctuation('.') => Place::Field,
            _ => Place::Other,
        };
        let bound = (0..tokens.len()).filter(|at| is_binder(&tokens, *at));
        Some(Self { word, place, bound_names: bound.map(|at| tokens[at].value.to_string()).collect() })
    }
}

/// Looks at the cursor's line alone, since a quote left open above it says nothing of this one.
fn word_at(text: &str, cursor: usize) -> Option<Range<usize>> {
    let mut at = text[..cursor].rfind('\n').map_or(0, |at| at + 1);
    while let Some(letter) = text[at..cursor].chars().next() {
        let (start, rest) = (at, &text[at..cursor]);
        at += letter.len_utf8();
        at += match letter {
            '/' if rest.starts_with("//") => return None,
            '/' if rest.starts_with("/*") => rest[2..].find("*/")? + 3,
            '"' | '\'' => find_closer(&rest[1..], &rest[..1])? + 1,
            '«' => match find_closer(&text[at..cursor], "»") {
                Some(length) => length + '»'.len_utf8(),
                None => {
                    let after = text[cursor..].split(['\n', '«']).next().unwrap_or_default();
                    return Some(start..cursor + find_closer(after, "»").map_or(0, |it| it + '»'.len_utf8()));
                }
            },
            _ => 0,
        };
    }
    let is_in_word = |letter: char| unicode_ident::is_xid_continue(letter) || matches!(letter, '-' | '$');
    Some(text[..cursor].trim_end_matches(is_in_word).len()..cursor)
}

fn is_binder(tokens: &[Token], at: usize) -> bool {
    let ends_before = |words: usize, wanted: &[Keyword]| {
        let readings = at.checked_sub(words).map(|start| tokens[start].readings).unwrap_or_default();
        let mut phrases = readings.reserved.into_iter().chain(readings.contextual);
        phrases.any(|phrase| usize::from(phrase.words) == words && wanted.contains(&phrase.keyword))
    };
    let is_introduced =
        ends_before(1, &[Keyword::Let, Keyword::As, Keyword::Where, Keyword::Any, Keyword::Accepts])
            || ends_before(1, &[Keyword::Head, Keyword::Tail])
            || ends_before(2, &[Keyword::ForAll, Keyword::ForEach, Keyword::ThereIs]);
    let is_announced = tokens.get(at + 1).is_some_and(|next| match next.kind {
        TokenKind::Punctuation(':') => tokens[at].contextual() != Some(Keyword::Continue),
        TokenKind::Arrow => ends_before(1, &[Keyword::And]),
        _ => next.keyword() == Some(Keyword::Is) && next.value == "является",
    });
    matches!(tokens[at].kind, TokenKind::Word | TokenKind::Quoted)
        && (is_announced || (is_introduced && tokens[at].keyword() != Some(Keyword::And)))
}

/// The name that `source` spells, if it is one name and nothing else.
pub fn name_as_written(source: &str) -> Option<String> {
    // Sugar gives a name the span of a whole body, which is not worth lexing.
    if source.contains('\n') {
        return None;
    }
    let mut tokens = lex_declaration(FileId::ROOT, source, 0).tokens;
    tokens.retain(|token| !token.kind.is_layout());
    let words: Vec<_> = tokens.iter().map(|it| it.is_name().then_some(&*it.value)).collect::<Option<_>>()?;
    Some(words.join(" ")).filter(|name| !name.is_empty())
}

pub fn quoted_name(name: &str) -> String {
    format!("«{}»", name.replace('\\', r"\\").replace('»', r"\»").replace('\n', r"\n").replace('\r', r"\r"))
}

/// In guillemets only if it needs them.
pub fn variable_source(name: &str) -> String {
    let tokens = lex_declaration(FileId::ROOT, name, 0).tokens;
    let is_word = tokens.first().is_some_and(|first| first.kind == TokenKind::Word && first.value == name);
    let is_free = keyword::read(name, std::iter::empty()).alone.is_none_or(|it| it == Keyword::Result);
    if is_word && is_free { name.to_owned() } else { quoted_name(name) }
}

/// The usual spelling of each keyword of the core language, and the names of the built-in types.
pub fn usual_words(lang: Lang) -> impl Iterator<Item = &'static str> {
    let keywords = Keyword::all().filter(|keyword| *keyword != Keyword::Unjudged);
    let types = builtin_type_names().filter(move |name| name.is_ascii() == (lang == Lang::En));
    keywords.filter_map(move |keyword| keyword.spellings(lang).next()).chain(types)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn typing(marked: &str) -> Option<(String, Place, String)> {
        let text = marked.replace('|', "");
        let typing = Typing::at(&text, marked.find('|').unwrap())?;
        Some((text[typing.word].to_owned(), typing.place, typing.bound_names.join(" ")))
    }

    #[test]
    fn the_word_its_place_and_the_binders_are_found_in_broken_text() {
        let rows = [
            ("module «M»\n  uses «Li|", "«Li", Place::Module, ""),
            ("использует «Сп|иски» только", "«Списки»", Place::Module, ""),
            ("function «A» accepts a: nat (\nfunction «F» accepts b: «R»\n  b.x|", "x", Place::Field, "b"),
            ("функция «Ф»\n  пусть цена равно \"//\"\n  (це|", "це", Place::Other, "цена"),
            ("function «F»\n  fold l starting with 0 as sum and x -> |", "", Place::Other, "sum x"),
        ];
        for (text, word, place, bound) in rows {
            assert_eq!(typing(text), Some((word.to_owned(), place, bound.to_owned())), "{text}");
        }
        for text in ["a // b|", "a \"b|", "a /* b|"] {
            assert_eq!(typing(text), None, "{text}");
        }
    }

    #[test]
    fn the_textmate_grammar_has_every_spelling_and_no_other() {
        let grammar: serde_json::Value =
            serde_json::from_str(include_str!("../../../../editors/flang.tmLanguage.json")).unwrap();
        let listed = |rule: &str| -> Vec<String> {
            let pattern = grammar["repository"][rule]["match"].as_str().unwrap();
            let (_, rest) = pattern.split_once("(?i:").unwrap();
            rest.split_once(')').unwrap().0.split('|').map(|word| word.replace(r"\s+", " ")).collect()
        };
        let spellings = |unjudged: bool| -> BTreeSet<String> {
            let keywords = Keyword::all().filter(|keyword| (*keyword == Keyword::Unjudged) == unjudged);
            keywords
                .flat_map(|it| it.spellings(Lang::Ru).chain(it.spellings(Lang::En)))
                .map(String::from)
                .collect()
        };
        let types = builtin_type_names().map(String::from).collect();
        for (rule, wanted) in [("keyword", spellings(false)), ("unjudged", spellings(true)), ("type", types)]
        {
            let words = listed(rule);
            let differing: Vec<_> =
                BTreeSet::from_iter(words.clone()).symmetric_difference(&wanted).cloned().collect();
            assert!(
                differing.is_empty(),
                "rule «{rule}» of editors/flang.tmLanguage.json differs in {differing:?}"
            );
            // The first alternative that matches wins, so a phrase must come before its beginning.
            assert!(words.is_sorted_by_key(|word| std::cmp::Reverse(word.split(' ').count())), "{rule}");
        }
    }
}
