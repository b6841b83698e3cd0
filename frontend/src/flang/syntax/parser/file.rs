//! A whole file: one declaration after another, and how to go on after one that failed.

use flang_lang::diagnostic::problem::{SyntaxProblem, Wanted};
use flang_lang::diagnostic::{Diagnostic, FileId, Lang, MAX_SOURCE_MIB, Sources, Span};

use super::class::interface_of_broken_class;
use super::declaration::opens_declaration;
use super::{Parsed, Parser, Taken, TracedDeclaration, typo};
use crate::flang::syntax::keyword::{self, Keyword};
use crate::flang::syntax::lexer::{BLOCK_QUOTES, Chunk, Token, TokenKind, lex_declaration, unclosed};
use crate::flang::syntax::sugar::Sugar;
use crate::flang::syntax::tree::{Expr, Module, Skipped};

/// After an unclosed bracket or quote the rest of the file is read again, so this also bounds the work.
const MAX_ERRORS: usize = 100;

pub fn parse(sources: &Sources, file: FileId) -> (Module, Vec<Diagnostic>) {
    let (module, diagnostics, _) = read_file(sources, file, false);
    (module, diagnostics)
}

type Traced = (Module, Vec<Diagnostic>, Vec<TracedDeclaration>);

/// Also says where each declaration is, and what its words were taken for.
pub fn parse_traced(sources: &Sources, file: FileId) -> Traced {
    read_file(sources, file, true)
}

fn read_file(sources: &Sources, file: FileId, is_traced: bool) -> Traced {
    let mut traced = Vec::new();
    let text = sources.text(file);
    let mut module = Module::default();
    let mut diagnostics = Vec::new();
    if text.len() > MAX_SOURCE_MIB << 20 {
        let problem = SyntaxProblem::TooLong { limit: MAX_SOURCE_MIB };
        module.incomplete = true;
        return (module, vec![Diagnostic::error(problem, Span { file, start: 0, end: 0 })], traced);
    }
    let mut start = 0;
    let mut errors = 0;
    let mut lang = None;
    let without_keywords =
        if text.contains(|letter| ('Ѐ'..='џ').contains(&letter)) { Lang::Ru } else { Lang::En };
    module.lang = without_keywords;
    let mut recovering = false;
    let mut sugar = Sugar::default();
    while start < text.len() {
        if errors == MAX_ERRORS {
            let here = Span { file, start: start as u32, end: start as u32 };
            diagnostics.push(Diagnostic::error(SyntaxProblem::TooManyErrors { limit: MAX_ERRORS }, here));
            module.incomplete = true;
            break;
        }
        let chunk = lex_declaration(file, text, start);
        let from = std::mem::replace(&mut start, chunk.end);
        lang = lang.or_else(|| language(&chunk.tokens));
        module.lang = lang.unwrap_or(without_keywords);
        let failure = match read_declaration(&chunk, &mut module, &mut sugar, is_traced) {
            Ok(taken) => {
                traced.extend(is_traced.then_some(TracedDeclaration { bytes: from..start, taken }));
                recovering = false;
                continue;
            }
            Err(failure) => failure,
        };
        let runaway = runaway_literal(text, &chunk, &failure);
        if let Some(lost_track) = runaway.as_ref().or(chunk.error.as_ref()) {
            start = start.min(next_declaration(text, lost_track));
        }
        traced.extend(is_traced.then_some(TracedDeclaration { bytes: from..start, taken: None }));
        let failure = runaway.unwrap_or(*failure);
        errors += usize::from(failure.is_error() || chunk.error.is_some());
        let read = chunk.tokens.partition_point(|token| (token.span.start as usize) < start);
        let skipped = if failure.is_error() { &mut module.broken } else { &mut module.unjudged };
        remember_names(&chunk.tokens[..read], skipped);
        sugar.incomplete_interfaces.extend(interface_of_broken_class(&chunk.tokens[..read]));
        module.incomplete |= failure.is_error() && imports(&chunk.tokens[..read]);
        // Lines that lost their indentation are the remains of the declaration that failed.
        let is_debris = recovering && failure.is_error() && !is_declaration(&chunk.tokens, &failure);
        recovering = failure.is_error();
        if !is_debris {
            diagnostics.push(typo::explain(text, from..start, &chunk.tokens[..read], failure));
        }
    }
    sugar.lower(&mut module, &mut diagnostics);
    (module, diagnostics, traced)
}

fn read_declaration(
    chunk: &Chunk,
    module: &mut Module,
    sugar: &mut Sugar,
    is_traced: bool,
) -> Parsed<Option<Vec<Taken>>> {
    let mut parser = Parser { trace: is_traced.then(Vec::new), ..Parser::new(&chunk.tokens, module.lang) };
    parser.refuse_unjudged()?;
    match &chunk.error {
        Some(error) => return Err(Box::new(error.clone())),
        None if parser.at_kind(TokenKind::End) => {}
        None => parser.declaration(module, sugar)?,
    }
    Ok(parser.trace)
}

/// The name in a file's `модуль` line, read without parsing the rest.
pub fn module_name(text: &str) -> Option<Box<str>> {
    let mut sources = Sources::default();
    let file = sources.add("", text);
    let mut start = 0;
    loop {
        let chunk = lex_declaration(file, sources.text(file), start);
        let mut parser = Parser::new(&chunk.tokens, Lang::default());
        if !parser.at(Keyword::Note) {
            return parser.expect(Keyword::Module).and_then(|()| parser.name()).ok().map(|name| name.text);
        }
        start = chunk.end;
    }
}

/// Parses a file that is one expression, in which NaN and the infinities may be spelt.
pub fn parse_input(sources: &Sources, file: FileId, lang: Lang) -> Result<Expr, Diagnostic> {
    let text = sources.text(file);
    let chunk = lex_declaration(file, text, 0);
    if let Some(error) = chunk.error {
        return Err(error);
    }
    let mut parser = Parser { in_value: true, ..Parser::new(&chunk.tokens, lang) };
    let expr = parser.expr().and_then(|expr| parser.end_line().map(|()| expr)).map_err(|error| *error)?;
    let following = lex_declaration(file, text, chunk.end);
    match [parser, Parser::new(&following.tokens, lang)].iter().find(|rest| !rest.at_kind(TokenKind::End)) {
        Some(rest) => rest.unexpected(Wanted::InputEnd).map_err(|error| *error),
        None => Ok(expr),
    }
}

fn language(tokens: &[Token]) -> Option<Lang> {
    let unjudged = tokens.first().filter(|token| token.contextual() == Some(Keyword::Unjudged));
    let first = unjudged.or_else(|| tokens.iter().find(|token| token.keyword().is_some()))?;
    Some(if first.value.is_ascii() { Lang::En } else { Lang::Ru })
}

/// A forgotten closing quote makes a literal run on to the next one, lines below. The error that
/// follows is then better explained by that literal.
fn runaway_literal(text: &str, chunk: &Chunk, failure: &Diagnostic) -> Option<Diagnostic> {
    let failed_at = failure.span.filter(|_| failure.is_error())?.start as usize;
    let runaway = chunk.tokens.iter().find(|token| {
        let (start, end) = (token.span.start as usize, token.span.end as usize);
        let is_followed_by_failure = || {
            text.get(end..failed_at).is_some_and(|between| chunk.error.is_some() || !between.contains('\n'))
        };
        text[start..end].contains('\n')
            && !text[start..].starts_with(BLOCK_QUOTES)
            && (token.kind == TokenKind::Quoted || is_followed_by_failure())
    })?;
    let first_line = text[runaway.span.start as usize..].find('\n')? as u32;
    let span = Span { end: runaway.span.start + first_line, ..runaway.span };
    Some(Diagnostic::error(unclosed(runaway.kind), span))
}

/// The first line after `error` that starts with the keyword of a declaration.
fn next_declaration(text: &str, error: &Diagnostic) -> usize {
    let from = error.span.map_or(text.len(), |span| span.start as usize);
    let mut line_starts = text[from..].match_indices('\n').map(|(at, _)| from + at + 1);
    let declares = |&start: &usize| {
        let word = text[start..].split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
        let readings = keyword::read(word, std::iter::empty());
        readings.alone.is_some_and(|word| Keyword::DECLARATIONS.contains(&word))
            || opens_declaration(readings.contextual.map(|phrase| phrase.keyword))
    };
    line_starts.find(declares).unwrap_or(text.len())
}

fn is_declaration(tokens: &[Token], failure: &Diagnostic) -> bool {
    tokens[0].keyword().is_some_and(|keyword| Keyword::DECLARATIONS.contains(&keyword))
        || opens_declaration(tokens[0].contextual())
        || failure.problem == SyntaxProblem::UnknownDeclaration { word: tokens[0].value.to_string() }.into()
}

fn imports(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| token.starts_line && token.keyword() == Some(Keyword::Uses))
        || tokens.first().is_some_and(|first| first.keyword() == Some(Keyword::Module))
}

/// Notes what a skipped declaration seems to declare, so that its uses raise no further errors.
fn remember_names(tokens: &[Token], skipped: &mut Skipped) {
    const ITEMS: [Keyword; 5] =
        [Keyword::Function, Keyword::Object, Keyword::Record, Keyword::Type, Keyword::Variant];
    let mut owner: Option<&str> = None;
    for (at, pair) in tokens.windows(2).enumerate().filter(|(_, pair)| pair[1].is_name()) {
        let word = &pair[0];
        let name = &*pair[1].value;
        let second = tokens.get(at + 3).filter(|_| tokens[at + 2].kind == TokenKind::Punctuation('/'));
        let names = [name].into_iter().chain(second.map(|it| &*it.value)).map(Box::from);
        let is_header = owner.is_none()
            && word.keyword() != Some(Keyword::Total)
            && pair[1].keyword() != Some(Keyword::Function);
        let opens_line = word.starts_line || tokens[at.saturating_sub(1)].keyword() == Some(Keyword::Total);
        if is_header {
            owner = Some(name);
        }
        match (word.keyword(), word.contextual()) {
            (Some(Keyword::Theorem | Keyword::Follows), _) => {}
            (Some(Keyword::Ensures | Keyword::Proposition), _) => skipped.claims.extend(names),
            _ if is_header => skipped.items.extend(names),
            (_, Some(Keyword::Method)) if opens_line => {
                skipped.items.extend([name.into(), format!("{}: {name}", owner.unwrap_or_default()).into()]);
            }
            (_, Some(Keyword::Loop)) if opens_line => skipped.items.push(name.into()),
            (Some(keyword), _) if opens_line && ITEMS.contains(&keyword) => skipped.items.extend(names),
            _ => {}
        }
    }
}
