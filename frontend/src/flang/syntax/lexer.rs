//! Text to tokens, one top-level declaration at a time, so that an error costs only that declaration.

use std::borrow::Cow;

use flang_lang::diagnostic::problem::{SyntaxProblem, Typo};
use flang_lang::diagnostic::{Diagnostic, FileId, Span, is_curly_quote, odd_space_width, plain_space};
use unicode_normalization::UnicodeNormalization;

use super::keyword::{self, Keyword, Readings};
use super::quoted;

const PUNCTUATION: &str = "()[],.:={}<>;?|&+*/%!";
const FULL_WIDTH_OFFSET: u32 = 0xFEE0;
/// Of one declaration. A list of a million numbers, one a line, has three million.
const MAX_TOKENS: usize = 4_000_000;
pub const BLOCK_QUOTES: &str = "\"\"\"";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    /// A name in guillemets.
    Quoted,
    Text,
    Number,
    Punctuation(char),
    Arrow,
    Newline,
    Indent,
    Dedent,
    End,
}

impl TokenKind {
    pub fn is_layout(self) -> bool {
        matches!(self, Self::Newline | Self::Indent | Self::Dedent | Self::End)
    }
}

#[derive(Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    /// A name in NFC, a string with its escapes applied, or else the written text.
    pub value: Cow<'a, str>,
    pub span: Span,
    pub starts_line: bool,
    pub readings: Readings,
}

impl Token<'_> {
    pub fn keyword(&self) -> Option<Keyword> {
        self.readings.reserved.map(|phrase| phrase.keyword)
    }

    pub fn contextual(&self) -> Option<Keyword> {
        self.readings.contextual.map(|phrase| phrase.keyword)
    }

    /// How many tokens the keyword that starts here covers; 1 for any other token.
    pub fn width(&self) -> usize {
        self.readings.reserved.map_or(1, |phrase| phrase.words.into())
    }

    pub fn is_name(&self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Quoted | TokenKind::Text)
    }
}

/// The lines of one declaration.
pub struct Chunk<'a> {
    /// Every block is closed, and the last token is [`TokenKind::End`].
    pub tokens: Vec<Token<'a>>,
    /// The earliest error, if there is any.
    pub error: Option<Diagnostic>,
    /// Where the next declaration starts.
    pub end: usize,
}

/// Reads from the line at `start` up to the next line that is neither indented nor inside brackets.
pub fn lex_declaration(file: FileId, text: &str, start: usize) -> Chunk<'_> {
    let mut lexer = Lexer { file, text, at: start, tokens: Vec::with_capacity(256), ..Lexer::default() };
    while lexer.at < text.len() && lexer.line() {}
    lexer.finish()
}

#[derive(Default)]
struct Lexer<'a> {
    file: FileId,
    text: &'a str,
    at: usize,
    tokens: Vec<Token<'a>>,
    /// The indentation of each open block.
    levels: Vec<usize>,
    brackets: Vec<(char, Span)>,
    error: Option<Diagnostic>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn span_from(&self, start: usize) -> Span {
        Span { file: self.file, start: start as u32, end: self.at as u32 }
    }

    #[inline]
    fn push(&mut self, kind: TokenKind, start: usize, value: impl Into<Cow<'a, str>>) {
        let value = value.into();
        let span = self.span_from(start);
        self.tokens.push(Token { kind, value, span, starts_line: false, readings: Readings::default() });
    }

    fn push_layout(&mut self, kind: TokenKind) {
        self.push(kind, self.at, "");
    }

    fn report(&mut self, problem: SyntaxProblem, span: Span) {
        if self.error.as_ref().is_none_or(|earliest| Some(span) < earliest.span) {
            self.error = Some(Diagnostic::error(problem, span));
        }
    }

    /// Reads one line, unless it starts the next declaration.
    fn line(&mut self) -> bool {
        let line_start = self.at;
        let indentation = self.rest().chars().map_while(blank_width).sum();
        if self.skip_blanks().is_some() {
            if self.brackets.is_empty() {
                if indentation == 0 && !self.tokens.is_empty() {
                    self.at = line_start;
                    return false;
                }
                self.indent_to(indentation);
            }
            let first = self.tokens.len();
            while let Some(letter) = self.skip_blanks() {
                self.token(letter);
                if self.tokens.len() > MAX_TOKENS {
                    self.brackets.clear();
                    self.give_up(SyntaxProblem::TooManyTokens { limit: MAX_TOKENS }, "");
                }
            }
            if matches!(self.brackets.last(), None | Some(('[', _))) {
                self.push_layout(TokenKind::Newline);
            }
            self.read_keywords(first);
        }
        self.at = self.text.len().min(self.at + 1);
        true
    }

    /// Skips spaces and comments, and returns the next character of the line.
    fn skip_blanks(&mut self) -> Option<char> {
        loop {
            let rest = self.rest();
            match rest.as_bytes() {
                [b' ' | b'\t', ..] => self.at += 1,
                [b'/', b'/', ..] => self.at += rest.find('\n').unwrap_or(rest.len()),
                [b'/', b'*', ..] => match rest[2..].find("*/") {
                    Some(length) => self.at += length + 4,
                    None => self.give_up(SyntaxProblem::UnclosedComment, "/*"),
                },
                [] | [b'\n', ..] => return None,
                &[visible @ b'!'..=b'~', ..] => return Some(visible.into()),
                _ => match rest.chars().next() {
                    Some(space) if odd_space_width(space).is_some() => self.at += space.len_utf8(),
                    next => return next,
                },
            }
        }
    }

    fn give_up(&mut self, problem: SyntaxProblem, opener: &str) {
        let start = self.at;
        self.at += opener.len();
        self.report(problem, self.span_from(start));
        self.at = self.text.len();
    }

    fn indent_to(&mut self, indentation: usize) {
        let current = |levels: &[usize]| levels.last().copied().unwrap_or(0);
        if indentation > current(&self.levels) {
            self.levels.push(indentation);
            return self.push_layout(TokenKind::Indent);
        }
        while indentation < current(&self.levels) {
            self.levels.pop();
            self.push_layout(TokenKind::Dedent);
        }
        if indentation != current(&self.levels) {
            self.report(SyntaxProblem::UnevenIndentation, self.span_from(self.at));
        }
    }

    fn token(&mut self, letter: char) {
        let (start, rest) = (self.at, self.rest());
        match letter {
            _ if starts_word(letter) => self.word(),
            '«' => self.quoted("«", "»"),
            '"' if rest.starts_with(BLOCK_QUOTES) => self.quoted(BLOCK_QUOTES, BLOCK_QUOTES),
            '"' => self.quoted("\"", "\""),
            '\'' => self.quoted("'", "'"),
            '0'..='9' => self.number(),
            '-' if rest[1..].starts_with(|next: char| next.is_ascii_digit()) => self.number(),
            _ => match ["→", "->", "=>"].into_iter().find(|arrow| rest.starts_with(arrow)) {
                Some(arrow) => {
                    self.at += arrow.len();
                    self.push(TokenKind::Arrow, start, arrow);
                }
                None => self.punctuation(letter),
            },
        }
    }

    fn word(&mut self) {
        let (start, rest) = (self.at, self.rest());
        let ends = |&(at, letter): &(usize, char)| {
            !continues_word(letter) && (letter != '-' || rest[at..].starts_with("->"))
        };
        let usual = usual_letters(rest);
        let length = match rest.as_bytes().get(usual) {
            Some(b' ' | b'\n' | b')' | b'.' | b',' | b':') => usual,
            _ => rest.char_indices().skip(1).find(ends).map_or(rest.len(), |(at, _)| at),
        };
        self.at += length;
        let word = Cow::Borrowed(&rest[..length]);
        self.push(TokenKind::Word, start, if length == usual { word } else { normalise(word) });
    }

    fn number(&mut self) {
        let start = self.at;
        self.at += usize::from(self.rest().starts_with('-'));
        let padded = matches!(self.rest().as_bytes(), [b'0', b'0'..=b'9', ..]);
        self.digits_after(&[""]);
        self.digits_after(&["."]);
        self.digits_after(&["e", "e+", "e-", "E", "E+", "E-"]);
        let junk = self.rest().len() - self.rest().trim_start_matches(continues_word).len();
        self.at += junk;
        let written = &self.text[start..self.at];
        if padded || junk > 0 {
            self.report(SyntaxProblem::BadNumber { written: written.to_owned() }, self.span_from(start));
        }
        self.push(TokenKind::Number, start, written);
    }

    /// Skips one of `prefixes` and the digits after it, if there are any.
    fn digits_after(&mut self, prefixes: &[&str]) {
        let rest = self.rest();
        for digits in prefixes.iter().filter_map(|prefix| rest.strip_prefix(prefix)) {
            let after = digits.trim_start_matches(|digit: char| digit.is_ascii_digit());
            if after.len() < digits.len() {
                self.at = self.text.len() - after.len();
            }
        }
    }

    fn quoted(&mut self, opener: &str, closer: &str) {
        let (start, inside) = (self.at, &self.rest()[opener.len()..]);
        let kind = if opener == "«" { TokenKind::Quoted } else { TokenKind::Text };
        let Some(length) = quoted::find_closer(inside, closer)
            .filter(|length| kind == TokenKind::Text || !runs_on(&inside[..*length]))
        else {
            return self.give_up(unclosed(kind), opener);
        };
        self.at += opener.len() + length + closer.len();
        let value = match opener {
            BLOCK_QUOTES => quoted::text_block(&inside[..length]).map(Cow::Owned),
            "«" => quoted::unescape(&inside[..length]).map(normalise),
            _ => quoted::unescape(&inside[..length]),
        };
        match value {
            Ok(value) => self.push(kind, start, value),
            Err(problem) => self.report(problem, self.span_from(start)),
        }
    }

    fn punctuation(&mut self, written: char) {
        let start = self.at;
        self.at += written.len_utf8();
        let span = self.span_from(start);
        let narrow = (written as u32).checked_sub(FULL_WIDTH_OFFSET).and_then(char::from_u32);
        let mut readings = [Some(written), narrow].into_iter().flatten();
        let Some(sign) = readings.find(|&sign| PUNCTUATION.contains(sign)) else {
            let problem = match written {
                '-' => SyntaxProblem::LoneMinus,
                quote if is_curly_quote(quote) => {
                    SyntaxProblem::Mistyped { typo: Typo::CurlyQuote { quote } }
                }
                _ => SyntaxProblem::StrayCharacter {
                    letter: written.escape_debug().to_string(),
                    code: format!("U+{:04X}", written as u32),
                },
            };
            return self.report(problem, span);
        };
        match sign {
            '(' | '[' | '{' => self.brackets.push((sign, span)),
            ')' | ']' | '}' => {
                while let Some((opener, at)) = self.brackets.pop() {
                    if matches!((opener, sign), ('(', ')') | ('[', ']') | ('{', '}')) {
                        break;
                    }
                    self.report(SyntaxProblem::UnclosedBracket { opener }, at);
                }
            }
            _ => {}
        }
        self.push(TokenKind::Punctuation(sign), start, &self.text[start..self.at]);
    }

    /// Finds the keywords of the line whose tokens start at `first`.
    fn read_keywords(&mut self, first: usize) {
        for at in first..self.tokens.len() {
            let words = self.tokens[at..].iter().take_while(|token| token.kind == TokenKind::Word);
            let mut words = words.map(|word| &*word.value);
            let readings = words.next().map(|word| keyword::read(word, words)).unwrap_or_default();
            self.tokens[at].readings = readings;
            self.tokens[at].starts_line = at == first;
        }
    }

    fn finish(mut self) -> Chunk<'a> {
        // After an unclosed string or comment, an open bracket is only a consequence.
        let cut_short = |error: &Diagnostic| {
            [SyntaxProblem::UnclosedText, SyntaxProblem::UnclosedName, SyntaxProblem::UnclosedComment]
                .into_iter()
                .any(|problem| error.problem == problem.into())
        };
        if let Some(&(opener, span)) = self.brackets.first()
            && !self.error.as_ref().is_some_and(cut_short)
        {
            self.report(SyntaxProblem::UnclosedBracket { opener }, span);
        }
        let end = self.at;
        self.at = self.tokens.last().map_or(end, |last| last.span.end as usize);
        self.indent_to(0);
        self.push_layout(TokenKind::End);
        Chunk { tokens: self.tokens, error: self.error, end }
    }
}

pub fn unclosed(kind: TokenKind) -> SyntaxProblem {
    if kind == TokenKind::Quoted { SyntaxProblem::UnclosedName } else { SyntaxProblem::UnclosedText }
}

/// Whether a name was closed with the wrong quote, and so swallowed the lines up to the next name.
fn runs_on(name: &str) -> bool {
    name.split_once('\n').is_some_and(|(first, rest)| {
        rest.contains('«') && (first.contains(is_curly_quote) || first.contains(">>"))
    })
}

/// How far a character indents, if it is a blank.
pub fn blank_width(letter: char) -> Option<usize> {
    match letter {
        ' ' => Some(1),
        '\t' => Some(2),
        _ => odd_space_width(letter),
    }
}

fn starts_word(letter: char) -> bool {
    matches!(letter, '_' | '$') || unicode_ident::is_xid_start(letter)
}

fn continues_word(letter: char) -> bool {
    matches!(letter, '$' | '\u{200C}' | '\u{200D}') || unicode_ident::is_xid_continue(letter)
}

/// How many bytes at the start of `text` are digits or letters of the English and Russian alphabets.
/// These need neither decoding nor normalising.
fn usual_letters(text: &str) -> usize {
    let mut rest = text.as_bytes();
    while let [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9', after @ ..]
    | [0xD0, _, after @ ..]
    | [0xD1, ..=0x9F, after @ ..] = rest
    {
        rest = after;
    }
    text.len() - rest.len()
}

fn normalise(name: Cow<'_, str>) -> Cow<'_, str> {
    let is_plain = |letter| matches!(letter, '\0'..='\u{9F}' | '\u{A1}'..='\u{2FF}' | 'Ѐ'..='џ');
    let is_normal = name.is_ascii() || name.chars().all(is_plain);
    if is_normal { name } else { Cow::Owned(name.nfc().filter_map(plain_space).collect()) }
}
