//! Text to tokens. Keywords are words like any other; the parser tells them apart.

use flang_lang::diagnostic::problem::{BurxtProblem, SyntaxProblem};
use flang_lang::diagnostic::{Diagnostic, FileId, MAX_SOURCE_MIB, Problem, Span};

pub const MAX_SCALE: usize = 18;
/// Each comes before those that it starts with.
const SIGNS: [&str; 31] = [
    "..", "+=", "-=", "*=", "->", "=>", "<=", ">=", "==", "!=", "&&", "||", ":", ";", ",", ".", "=", "+",
    "-", "*", "/", "(", ")", "{", "}", "[", "]", "<", ">", "!", "?",
];
const FOREIGN_WORDS: [(&str, &str); 8] = [
    ("fn", "function"),
    ("mut", "mutable"),
    ("impl", "implement"),
    ("dyn", "dynamic"),
    ("extern", "external"),
    ("struct", "class"),
    ("trait", "interface"),
    ("record", "class"),
];

/// - An `Int` is wide enough for the least one before its minus is applied.
/// - A `Text` is a string up to its end or to the `{` of an interpolation. After the matching `}` it goes
///   on as a token that is not `first`.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Word,
    Sign,
    Int(i128),
    Decimal(i128, u8),
    Text { text: String, first: bool, last: bool },
    End,
}

#[derive(Clone, Debug)]
pub struct Token<'t> {
    pub kind: Kind,
    pub written: &'t str,
    pub span: Span,
}

impl Token<'_> {
    pub fn is(&self, written: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Sign) && self.written == written
    }
}

/// Ends with [`Kind::End`]. An input may have `\u{…}`, since a counterexample can hold any character.
pub fn lex(text: &str, file: FileId, is_input: bool) -> Result<Vec<Token<'_>>, Diagnostic> {
    if text.len() > MAX_SOURCE_MIB << 20 {
        let start = Span { file, start: 0, end: 0 };
        return Err(Diagnostic::error(SyntaxProblem::TooLong { limit: MAX_SOURCE_MIB }, start));
    }
    let mut lexer = Lexer { text, at: 0, is_input, open_braces: None };
    let mut tokens: Vec<Token> = Vec::new();
    loop {
        lexer.skip_blanks();
        let start = lexer.at;
        let kind = lexer.token(tokens.last().is_some_and(|last| last.is(".")));
        let span = Span { file, start: start as u32, end: lexer.at as u32 };
        let kind = kind.map_err(|problem| Diagnostic::error(problem, span))?;
        let is_end = kind == Kind::End;
        tokens.push(Token { kind, written: &text[start..lexer.at], span });
        if is_end {
            return Ok(tokens);
        }
    }
}

struct Lexer<'t> {
    text: &'t str,
    at: usize,
    is_input: bool,
    /// Inside an interpolation, how many braces are open besides its own.
    open_braces: Option<usize>,
}

impl<'t> Lexer<'t> {
    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'t str {
        let rest = self.rest();
        let length = rest.find(|char| !wanted(char)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let is_there = self.rest().starts_with(prefix);
        self.at += if is_there { prefix.len() } else { 0 };
        is_there
    }

    fn next_char(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|char| self.at += char.len_utf8())
    }

    fn skip_blanks(&mut self) {
        let in_string = self.open_braces.is_some();
        loop {
            self.take_while(|char| char.is_whitespace() && !(in_string && char == '\n'));
            if in_string || !self.eat("//") {
                return;
            }
            self.take_while(|char| char != '\n');
        }
    }

    fn token(&mut self, follows_dot: bool) -> Result<Kind, Problem> {
        match (self.rest().chars().next(), self.open_braces) {
            (None | Some('\n' | '"'), Some(_)) => Err(BurxtProblem::UnclosedInterpolation.into()),
            (None, None) => Ok(Kind::End),
            (Some('"'), None) => self.string(true),
            (Some('}'), Some(0)) => self.string(false),
            (Some('0'..='9' | '$'), _) => self.number(follows_dot),
            (Some('a'..='z' | 'A'..='Z' | '_'), _) => {
                let word = self.take_while(is_in_word);
                match FOREIGN_WORDS.into_iter().find(|(foreign, _)| *foreign == word) {
                    Some((word, instead)) => Err(BurxtProblem::ForeignWord { word, instead }.into()),
                    None => Ok(Kind::Word),
                }
            }
            (Some(char), open) => {
                if !SIGNS.iter().any(|sign| self.eat(sign)) {
                    self.at += char.len_utf8();
                    let letter = char.escape_debug().to_string();
                    let code = format!("U+{:04X}", char as u32);
                    return Err(SyntaxProblem::StrayCharacter { letter, code }.into());
                }
                self.open_braces =
                    open.map(|open| open + usize::from(char == '{') - usize::from(char == '}'));
                Ok(Kind::Sign)
            }
        }
    }

    /// After a dot digits are a position in a tuple, so `pair.0.1` has no fraction.
    fn number(&mut self, follows_dot: bool) -> Result<Kind, Problem> {
        let start = self.at;
        let kind = if self.eat("0x") || self.eat("0X") {
            let digits = self.take_while(is_in_word).replace('_', "");
            u64::from_str_radix(&digits, 16).ok().map(|bits| Kind::Int(i128::from(bits as i64)))
        } else {
            self.decimal_number(follows_dot)
        };
        let has_no_suffix = self.take_while(is_in_word).is_empty();
        let written = self.text[start..self.at].chars().take(40).collect();
        kind.filter(|_| has_no_suffix).ok_or_else(|| BurxtProblem::BadNumber { written }.into())
    }

    fn decimal_number(&mut self, follows_dot: bool) -> Option<Kind> {
        let is_money = self.eat("$");
        let whole = Some(self.take_while(|char| char.is_ascii_digit())).filter(|it| !it.is_empty())?;
        let has_fraction = !follows_dot && matches!(self.rest().as_bytes(), [b'.', b'0'..=b'9', ..]);
        let fraction =
            if has_fraction && self.eat(".") { self.take_while(|char| char.is_ascii_digit()) } else { "" };
        let count = i128::from(format!("{whole}{fraction}").parse::<u64>().ok()?);
        if is_money {
            return Some(Kind::Decimal(count * 10_i128.pow(2_usize.checked_sub(fraction.len())? as u32), 2));
        }
        match fraction.len() + if self.eat("%") { 2 } else { 0 } {
            0 => Some(Kind::Int(count)),
            scale => (scale <= MAX_SCALE).then_some(Kind::Decimal(count, scale as u8)),
        }
    }

    fn string(&mut self, first: bool) -> Result<Kind, Problem> {
        self.at += 1;
        let mut text = String::new();
        loop {
            match self.next_char() {
                None | Some('\n') => return Err(SyntaxProblem::UnclosedText.into()),
                Some(end @ ('"' | '{')) => {
                    self.open_braces = (end == '{').then_some(0);
                    return Ok(Kind::Text { text, first, last: end == '"' });
                }
                Some('}') => return Err(BurxtProblem::BareBrace.into()),
                Some('\\') => text.push(self.escape().ok_or(BurxtProblem::BadEscape)?),
                Some(char) => text.push(char),
            }
        }
    }

    fn escape(&mut self) -> Option<char> {
        match self.next_char()? {
            same @ ('\\' | '"' | '{' | '}') => Some(same),
            'n' => Some('\n'),
            't' => Some('\t'),
            'r' => Some('\r'),
            '0' => Some('\0'),
            'u' if self.is_input && self.eat("{") => {
                let code = u32::from_str_radix(self.take_while(|char| char.is_ascii_hexdigit()), 16).ok()?;
                char::from_u32(code).filter(|_| self.eat("}"))
            }
            _ => None,
        }
    }
}

fn is_in_word(char: char) -> bool {
    char.is_ascii_alphanumeric() || char == '_'
}
