//! What the `tokens` command shows.

use std::borrow::Cow;

use flang_lang::diagnostic::{Diagnostic, FileId, Position, Sources};
use serde::ser::{Serialize, SerializeStruct, Serializer};
use serde_json::json;

use super::keyword;
use super::lexer::{Token, TokenKind, lex_declaration};

/// A token in which the words of a keyword are already joined.
pub struct ListedToken<'s> {
    kind: TokenKind,
    is_keyword: bool,
    value: Cow<'s, str>,
    text: &'s str,
    position: Position,
}

impl ListedToken<'_> {
    /// The kind as JSON names it, and as a line of text does.
    fn kind_names(&self) -> (&'static str, &'static str) {
        match self.kind {
            TokenKind::Word if self.is_keyword => ("keyword", "слово"),
            TokenKind::Word => ("name", "имя"),
            TokenKind::Quoted => ("name", "ёлочка"),
            TokenKind::Text => ("string", "строка"),
            TokenKind::Number => ("number", "число"),
            TokenKind::Punctuation(_) => ("punct", "знак"),
            TokenKind::Arrow => ("arrow", "стрелка"),
            TokenKind::Newline => ("newline", "/"),
            TokenKind::Indent => ("indent", "отступ"),
            TokenKind::Dedent => ("dedent", "выступ"),
            TokenKind::End => ("eof", "конец"),
        }
    }

    pub fn to_line(&self) -> String {
        let Position { line, column } = self.position;
        let (_, kind) = self.kind_names();
        if self.kind.is_layout() {
            format!("{line}:{column}\t{kind}")
        } else {
            format!("{line}:{column}\t{kind} {}", self.value.replace('\n', "\\n"))
        }
    }
}

impl Serialize for ListedToken<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut token = serializer.serialize_struct("Token", 5)?;
        token.serialize_field("kind", self.kind_names().0)?;
        token.serialize_field("value", &self.value)?;
        token.serialize_field("text", self.text)?;
        token.serialize_field("quoted", &matches!(self.kind, TokenKind::Quoted | TokenKind::Text))?;
        let Position { line, column } = self.position;
        token.serialize_field("span", &json!({ "line": line, "column": column }))?;
        token.end()
    }
}

/// Every token of a file, or the first error of the lexer.
pub fn list_tokens(sources: &Sources, file: FileId) -> Result<Vec<ListedToken<'_>>, Diagnostic> {
    let text = sources.text(file);
    let mut listed = Vec::new();
    let mut start = 0;
    loop {
        let chunk = lex_declaration(file, text, start);
        if let Some(error) = chunk.error {
            return Err(error);
        }
        start = chunk.end;
        let is_last = start == text.len();
        let mut rest = &chunk.tokens[..chunk.tokens.len() - usize::from(!is_last)];
        while let Some(first) = rest.first() {
            let words;
            (words, rest) = rest.split_at(first.width());
            listed.push(list(sources, first, &words[words.len() - 1]));
        }
        if is_last {
            return Ok(listed);
        }
    }
}

fn list<'s>(sources: &'s Sources, first: &Token<'s>, last: &Token) -> ListedToken<'s> {
    let value = match first.kind {
        TokenKind::Punctuation(sign) if !first.value.is_ascii() => sign.to_string().into(),
        TokenKind::Arrow => "→".into(),
        TokenKind::Newline => "\n".into(),
        _ => first.keyword().map_or_else(|| first.value.clone(), |keyword| keyword.id().into()),
    };
    ListedToken {
        kind: first.kind,
        is_keyword: first.keyword().is_some(),
        value,
        text: sources.snippet(first.span.to(last.span)),
        position: sources.position(first.span),
    }
}

/// The id of the reserved keyword that the whole of `phrase` spells.
pub fn keyword_id(phrase: &str) -> Option<String> {
    let mut words = phrase.split_whitespace();
    let count = words.clone().count();
    let reserved = keyword::read(words.next()?, words).reserved?;
    (usize::from(reserved.words) == count).then(|| reserved.keyword.id())
}
