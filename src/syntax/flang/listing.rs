//! What the `tokens` command shows.

use serde_json::{Value, json};

use super::keyword::{self, Keyword};
use super::lexer::{Token, TokenKind, lex_declaration};
use crate::diagnostic::{Diagnostic, FileId, Position, Sources};

/// A token in which the words of a keyword are already joined.
pub struct ListedToken {
    kind: TokenKind,
    is_keyword: bool,
    value: String,
    text: String,
    position: Position,
}

impl ListedToken {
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
        let (Position { line, column }, (_, kind)) = (self.position, self.kind_names());
        if self.kind.is_layout() {
            format!("{line}:{column}\t{kind}")
        } else {
            format!("{line}:{column}\t{kind} {}", self.value.replace('\n', "\\n"))
        }
    }

    pub fn to_json(&self) -> Value {
        json!({
            "kind": self.kind_names().0,
            "value": self.value,
            "text": self.text,
            "quoted": matches!(self.kind, TokenKind::Quoted | TokenKind::Text),
            "span": { "line": self.position.line, "column": self.position.column },
        })
    }
}

/// Every token of a file, or the first error of the lexer.
pub fn list_tokens(sources: &Sources, file: FileId) -> Result<Vec<ListedToken>, Diagnostic> {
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

fn list(sources: &Sources, first: &Token, last: &Token) -> ListedToken {
    let value = match first.kind {
        TokenKind::Punctuation(sign) => sign.to_string(),
        TokenKind::Arrow => "→".to_owned(),
        TokenKind::Newline => "\n".to_owned(),
        _ => first.keyword().map_or_else(|| first.value.to_string(), Keyword::id),
    };
    ListedToken {
        kind: first.kind,
        is_keyword: first.keyword().is_some(),
        value,
        text: sources.snippet(first.span.to(last.span)).to_owned(),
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
