//! A recursive-descent parser. This file holds the cursor; each of the others a part of the grammar.

mod class;
mod control;
mod decimal;
mod declaration;
mod file;
mod foreign;
mod function;
mod loops;
mod operator;
mod plan;
mod primary;
mod proof;
mod trace;
mod types;
mod typo;

pub use file::{module_name, parse, parse_input, parse_traced};
pub use trace::{Role, Taken, TracedDeclaration};

use flang_lang::diagnostic::problem::{Found, SyntaxProblem, Wanted};
use flang_lang::diagnostic::{Bilingual, Diagnostic, Lang, Localize, Span};
use flang_lang::ir::with_stack;
use rustc_hash::FxHashSet;

use super::keyword::Keyword;
use super::lexer::{Token, TokenKind};
use super::sugar::{Loop, fail};
use crate::flang::syntax::tree::{Expr, ExprKind, MAX_DEPTH, Name};

/// The first error ends a declaration.
type Parsed<T> = Result<T, Box<Diagnostic>>;

/// The tree is kept, and most of its lists are shorter than the least room that a growing vector takes.
fn fitted<T>(mut items: Vec<T>) -> Vec<T> {
    if items.len() == items.capacity() {
        return items;
    }
    // The allocator would shrink a block in place, and keep the rest of it.
    let mut exact = Vec::with_capacity(items.len());
    exact.append(&mut items);
    exact
}

/// Reads the tokens of one declaration.
#[derive(Default)]
struct Parser<'a> {
    tokens: &'a [Token<'a>],
    at: usize,
    /// The last token read that is not layout.
    previous: Span,
    depth: u32,
    /// The language in which to suggest keywords.
    lang: Lang,
    /// Values may spell NaN and the infinities.
    in_value: bool,
    in_type: bool,
    /// Kept only for the formatter.
    trace: Option<Vec<Taken>>,
    context: SugarContext,
    second_names: Vec<(Name, Name)>,
}

/// What decides whether the words of loops and methods are names, and the forms read so far.
#[derive(Default)]
struct SugarContext {
    in_body: bool,
    in_loop: bool,
    /// Inside a class, the language of its `этот`.
    class: Option<Lang>,
    /// Inside a class, the keywords that name its fields.
    reserved_fields: FxHashSet<Box<str>>,
    loops: Vec<Loop>,
    /// The fields that the current method changes.
    changed: Vec<Name>,
}

impl<'a> Parser<'a> {
    fn new(tokens: &'a [Token<'a>], lang: Lang) -> Self {
        Self { tokens, lang, ..Self::default() }
    }

    fn peek(&self, ahead: usize) -> &'a Token<'a> {
        &self.tokens[(self.at + ahead).min(self.tokens.len() - 1)]
    }

    fn token(&self) -> &'a Token<'a> {
        self.peek(0)
    }

    fn here(&self) -> Span {
        self.token().span
    }

    fn since(&self, start: Span) -> Span {
        start.to(self.previous)
    }

    fn advance(&mut self, count: usize) {
        self.trace_step(count);
        let last = self.peek(count - 1);
        if !last.kind.is_layout() {
            self.previous = last.span;
        }
        self.at = (self.at + count).min(self.tokens.len() - 1);
    }

    /// Steps over the token, or over all the words of the keyword that it starts.
    fn bump(&mut self) {
        self.advance(self.token().width());
    }

    fn at(&self, keyword: Keyword) -> bool {
        self.token().keyword() == Some(keyword)
    }

    fn at_kind(&self, kind: TokenKind) -> bool {
        self.token().kind == kind
    }

    fn at_sign(&self, sign: char) -> bool {
        self.at_kind(TokenKind::Punctuation(sign))
    }

    fn bump_if(&mut self, found: bool) -> bool {
        if found {
            self.bump();
        }
        found
    }

    fn eat(&mut self, keyword: Keyword) -> bool {
        self.bump_if(self.at(keyword))
    }

    fn eat_kind(&mut self, kind: TokenKind) -> bool {
        self.bump_if(self.at_kind(kind))
    }

    fn eat_sign(&mut self, sign: char) -> bool {
        self.eat_kind(TokenKind::Punctuation(sign))
    }

    fn eat_contextual(&mut self, keyword: Keyword) -> bool {
        let phrase = self.token().readings.contextual.filter(|phrase| phrase.keyword == keyword);
        let Some(phrase) = phrase else { return false };
        self.advance(phrase.words.into());
        self.trace_as(Role::Keyword(keyword));
        true
    }

    /// Takes a one-word keyword even if a longer phrase starts with it.
    fn eat_word(&mut self, keywords: &[Keyword]) -> Option<Keyword> {
        self.token().readings.alone.filter(|word| keywords.contains(word)).inspect(|_| self.advance(1))
    }

    fn eat_comma_or_and(&mut self) -> bool {
        self.eat_sign(',') || self.eat(Keyword::And)
    }

    fn expect(&mut self, keyword: Keyword) -> Parsed<()> {
        if self.eat(keyword) { Ok(()) } else { self.missing(keyword) }
    }

    fn expect_word(&mut self, keywords: &[Keyword]) -> Parsed<Keyword> {
        self.eat_word(keywords).map_or_else(|| self.missing(keywords[0]), Ok)
    }

    fn expect_sign(&mut self, sign: char) -> Parsed<()> {
        if self.eat_sign(sign) { Ok(()) } else { self.unexpected(Wanted::Sign { sign }) }
    }

    fn missing<T>(&self, keyword: Keyword) -> Parsed<T> {
        let word = match keyword {
            Keyword::To => Bilingual::new("к» или «в", "to"),
            Keyword::UpTo => Bilingual::new("до", "to"),
            Keyword::Equals => Bilingual::new("равно", "equals"),
            _ => Bilingual::from_fn(|lang| keyword.localize(lang)),
        };
        self.unexpected(Wanted::Word { word })
    }

    fn unexpected<T>(&self, wanted: Wanted) -> Parsed<T> {
        let token = self.token();
        let found = match token.kind {
            TokenKind::Newline => Found::LineEnd,
            TokenKind::Indent => Found::Indent,
            TokenKind::Dedent | TokenKind::End => Found::BlockEnd,
            TokenKind::Text => Found::Text,
            _ => Found::Token { text: self.written(token.width()) },
        };
        let meant = match token.kind {
            TokenKind::Punctuation('+') => Some(Keyword::Plus),
            TokenKind::Punctuation('*') => Some(Keyword::Times),
            TokenKind::Punctuation('/') => Some(Keyword::DividedBy),
            TokenKind::Punctuation('%') => Some(Keyword::Modulo),
            TokenKind::Punctuation('<') if self.peek(1).value == "=" => Some(Keyword::AtMost),
            TokenKind::Punctuation('>') if self.peek(1).value == "=" => Some(Keyword::AtLeast),
            TokenKind::Punctuation('!') if self.peek(1).value == "=" => Some(Keyword::NotEquals),
            TokenKind::Punctuation('<') => Some(Keyword::Less),
            TokenKind::Punctuation('>') => Some(Keyword::Greater),
            TokenKind::Punctuation('!') => Some(Keyword::Not),
            TokenKind::Punctuation('=') => Some(Keyword::Equals),
            TokenKind::Punctuation('|') => Some(Keyword::Or),
            TokenKind::Punctuation('&') => Some(Keyword::AndAlso),
            _ => self.at(Keyword::And).then_some(Keyword::AndAlso),
        };
        let span = token.span.to(self.peek(token.width() - 1).span);
        let error = Diagnostic::error(SyntaxProblem::Unexpected { wanted, found }, span);
        Err(Box::new(error.with_suggestion(meant.map(|keyword| keyword.localize(self.lang)))))
    }

    /// The text of the next `count` tokens.
    fn written(&self, count: usize) -> String {
        (0..count).map(|ahead| &*self.peek(ahead).value).collect::<Vec<_>>().join(" ")
    }

    /// How many tokens the name that starts `ahead` covers. A keyword stands for its own text, but
    /// for two phrases that are a name and what follows it: `как голова и хвост`, `для всех список из`.
    fn name_width(&self, ahead: usize) -> usize {
        match self.peek(ahead).keyword() {
            Some(Keyword::HeadAndTail | Keyword::ListOf) => 1,
            _ => self.peek(ahead).width(),
        }
    }

    /// The token after the name that starts `ahead`, if a name starts there.
    fn after_name(&self, ahead: usize) -> Option<&'a Token<'a>> {
        self.peek(ahead).is_name().then(|| self.peek(ahead + self.name_width(ahead)))
    }

    fn name(&mut self) -> Parsed<Name> {
        let token = self.token();
        if !token.is_name() {
            return self.unexpected(Wanted::Name);
        }
        let width = self.name_width(0);
        let text = if width == 1 { Box::from(&*token.value) } else { self.written(width).into() };
        self.advance(width);
        self.trace_as(Role::Name);
        Ok(Name { text, quoted: token.kind != TokenKind::Word, span: self.since(token.span) })
    }

    /// The name of what is being declared, which a name in the other language may follow. Classes and loops
    /// make further names of theirs, and so have one each.
    fn declared_name(&mut self) -> Parsed<Name> {
        let first = self.name()?;
        if !self.context.in_body && self.context.class.is_none() && self.eat_sign('/') {
            let second = self.name()?;
            if Lang::of_name(&first.text) == Lang::of_name(&second.text) {
                return fail(SyntaxProblem::SecondNameInSameLanguage, second.span);
            }
            self.second_names.push((first.clone(), second));
        }
        Ok(first)
    }

    fn separated<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
        eat_separator: impl Fn(&mut Self) -> bool,
    ) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while eat_separator(self) {
            items.push(item(self)?);
        }
        Ok(fitted(items))
    }

    /// Whether a construct has just ended with its block, so that the line is over too.
    fn after_block(&self) -> bool {
        self.at > 0 && self.tokens[self.at - 1].kind == TokenKind::Dedent
    }

    fn end_line(&mut self) -> Parsed<()> {
        let is_over = self.after_block() || self.eat_kind(TokenKind::Newline);
        if is_over { Ok(()) } else { self.unexpected(Wanted::LineEnd) }
    }

    fn at_block(&self) -> bool {
        self.at_kind(TokenKind::Newline) && self.peek(1).kind == TokenKind::Indent
    }

    fn open_block(&mut self) -> bool {
        let found = self.at_block();
        if found {
            self.advance(2);
        }
        found
    }

    fn close_block(&mut self) -> Parsed<()> {
        self.end_line()?;
        if self.eat_kind(TokenKind::Dedent) { Ok(()) } else { self.unexpected(Wanted::BlockEnd) }
    }

    /// Reads each line of the indented block that follows, if one does.
    fn lines(&mut self, mut line: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        if self.open_block() {
            while !self.eat_kind(TokenKind::Dedent) {
                line(self)?;
                self.end_line()?;
            }
        }
        Ok(())
    }

    /// Reads a block that must follow, an item a line.
    fn block_of<T>(&mut self, what: Wanted, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        if !self.at_block() {
            return self.unexpected(what);
        }
        let mut items = Vec::new();
        self.lines(|parser| item(parser).map(|item| items.push(item)))?;
        Ok(fitted(items))
    }

    /// Every recursive rule goes through here.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return fail(SyntaxProblem::TooDeep { limit: MAX_DEPTH }, self.here());
        }
        self.depth += 1;
        let parsed = with_stack(|| rule(self));
        self.depth -= 1;
        parsed
    }

    /// An expression that reaches from `start` to the last token read.
    fn node(&self, kind: ExprKind, start: Span) -> Parsed<Expr> {
        Expr::new(kind, self.since(start))
            .map_or_else(|| fail(SyntaxProblem::TooDeep { limit: MAX_DEPTH }, self.previous), Ok)
    }
}
