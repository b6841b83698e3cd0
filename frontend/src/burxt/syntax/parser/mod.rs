//! Tokens to trees. After an error the parser resumes at the next declaration that starts a line.

mod declaration;
mod expression;
mod function;
mod statement;

use flang_lang::diagnostic::problem::{BurxtProblem, Expectation, SyntaxProblem};
use flang_lang::diagnostic::{Diagnostic, FileId, Sources, Span};
use flang_lang::ir::with_stack;

use super::lexer::{Kind, Token, lex};
use super::tree::{Expr, File, Name};

const MAX_DEPTH: u32 = 500;
/// A level of nesting counts as this many links of a chain such as `a + b + c`.
const LINKS_PER_LEVEL: u32 = 20;
const DECLARATION_WORDS: [&str; 9] =
    ["public", "pure", "function", "external", "class", "enum", "interface", "implement", "const"];
/// The other words that cannot name a variable.
const KEYWORDS: [&str; 21] = [
    "let",
    "mutable",
    "return",
    "as",
    "tail",
    "private",
    "break",
    "continue",
    "if",
    "else",
    "while",
    "for",
    "in",
    "true",
    "false",
    "region",
    "match",
    "is",
    "self",
    "implements",
    "dynamic",
];

type Parsed<T> = Result<T, Diagnostic>;

pub fn parse(sources: &Sources, file: FileId) -> (File, Vec<Diagnostic>) {
    let mut parsed = File::default();
    let mut errors = Vec::new();
    let mut parser = match lex(sources.text(file), file, false) {
        Ok(tokens) => Parser::new(tokens),
        Err(error) => return (parsed, vec![error]),
    };
    while parser.peek().kind != Kind::End {
        let start = parser.at;
        if let Err(error) = parser.top_level(&mut parsed) {
            errors.push(error);
            parser.resume_after(start, sources);
        }
    }
    (parsed, errors)
}

/// The whole of `file` as one expression.
pub fn parse_input(sources: &Sources, file: FileId) -> Result<Expr, Diagnostic> {
    let mut parser = Parser::new(lex(sources.text(file), file, true)?);
    let value = parser.expression()?;
    if parser.peek().kind == Kind::End { Ok(value) } else { Err(parser.unexpected(Expectation::End)) }
}

struct Parser<'t> {
    tokens: Vec<Token<'t>>,
    at: usize,
    /// In links.
    depth: u32,
    /// How deep the deepest leaf lies of what the innermost [`Self::nested`] has read so far.
    deepest: u32,
    /// Off where `Name {` opens a block.
    allows_class_literal: bool,
    /// What `it` stands for, inside a bracket of contracts.
    subject: Option<String>,
}

impl<'t> Parser<'t> {
    fn new(tokens: Vec<Token<'t>>) -> Self {
        Self { tokens, at: 0, depth: 0, deepest: 0, allows_class_literal: true, subject: None }
    }

    fn resume_after(&mut self, start: usize, sources: &Sources) {
        (self.at, self.deepest, self.subject) = (start + 1, 0, None);
        while self.peek().kind != Kind::End
            && !(self.is_at_any(&DECLARATION_WORDS) && sources.position(self.peek().span).column == 1)
        {
            self.at += 1;
        }
    }

    fn peek(&self) -> &Token<'t> {
        self.ahead(0)
    }

    fn ahead(&self, distance: usize) -> &Token<'t> {
        &self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    fn is_at_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.peek().is(word))
    }

    fn eat(&mut self, written: &str) -> bool {
        let is_there = self.peek().is(written);
        self.at += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, sign: &'static str) -> Parsed<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.unexpected(Expectation::Sign { sign })) }
    }

    fn unexpected(&self, wanted: Expectation) -> Diagnostic {
        let problem = match self.peek() {
            Token { kind: Kind::End, .. } => BurxtProblem::EndsEarly { wanted },
            token => BurxtProblem::Unexpected { wanted, found: token.written.chars().take(40).collect() },
        };
        Diagnostic::error(problem, self.peek().span)
    }

    /// From `start` to the last token taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].span)
    }

    /// A name or a keyword.
    fn word(&mut self) -> Parsed<Name> {
        let Token { kind: Kind::Word, written, span } = *self.peek() else {
            return Err(self.unexpected(Expectation::Name));
        };
        self.at += 1;
        Ok(Name { text: written.to_owned(), span })
    }

    fn is_at_name(&self) -> bool {
        self.peek().kind == Kind::Word && !self.is_at_any(&KEYWORDS) && !self.is_at_any(&DECLARATION_WORDS)
    }

    fn name(&mut self) -> Parsed<Name> {
        if self.is_at_name() { self.word() } else { Err(self.unexpected(Expectation::Name)) }
    }

    /// Items between commas, up to and with `end`.
    fn list<T>(&mut self, end: &'static str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat_closer(end) {
            items.push(item(self)?);
            if self.eat_closer(end) {
                break;
            } else if !self.eat(",") {
                return Err(self.unexpected(Expectation::CommaOr { closer: end }));
            }
        }
        Ok(items)
    }

    /// In `let x: Decimal<2>= 1.00` the `>` is the first half of a token.
    fn eat_closer(&mut self, closer: &str) -> bool {
        if closer == ">" && self.peek().is(">=") {
            let token = &mut self.tokens[self.at];
            (token.written, token.span.start) = ("=", token.span.start + 1);
            return true;
        }
        self.eat(closer)
    }

    /// For a node that goes on top of what was just read, and so pushes all of that down.
    fn deepen(&mut self) -> Parsed<()> {
        self.deepest += 1;
        if self.deepest > MAX_DEPTH * LINKS_PER_LEVEL {
            return Err(Diagnostic::error(SyntaxProblem::TooDeep { limit: MAX_DEPTH }, self.peek().span));
        }
        Ok(())
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.depth += LINKS_PER_LEVEL;
        let outer = std::mem::replace(&mut self.deepest, self.depth - 1);
        let parsed = self.deepen().and_then(|()| with_stack(|| inner(self)));
        (self.depth, self.deepest) = (self.depth - LINKS_PER_LEVEL, self.deepest.max(outer));
        parsed
    }

    /// Takes one token, or from an opening brace to the one that closes it.
    fn skip_balanced(&mut self) -> Parsed<()> {
        let (opener, mut open) = (self.peek().span, 0_usize);
        while self.peek().kind != Kind::End {
            open = (open + usize::from(self.peek().is("{"))).saturating_sub(usize::from(self.peek().is("}")));
            self.at += 1;
            if open == 0 {
                return Ok(());
            }
        }
        Err(Diagnostic::error(SyntaxProblem::UnclosedBracket { opener: '{' }, opener))
    }
}
