//! The typo of the keyboard or the habit of another language, if there is one, behind a declaration that does not parse.

use std::ops::Range;

use flang_lang::diagnostic::problem::{SyntaxProblem, Typo};
use flang_lang::diagnostic::{Bilingual, Diagnostic, Localize};

use super::foreign;
use crate::flang::syntax::keyword;
use crate::flang::syntax::lexer::{Token, TokenKind};

/// The declaration is the `bytes` of `text`.
pub fn explain(text: &str, bytes: Range<usize>, tokens: &[Token], failure: Diagnostic) -> Diagnostic {
    let Some(start) = failure.span.map(|span| span.start as usize) else { return failure };
    let with_habits = |failure: Diagnostic| {
        let habits = foreign::habits(&text[bytes.clone()], start.wrapping_sub(bytes.start));
        let notes = habits.iter().map(|habit| Bilingual::from_fn(|lang| habit.localize(lang)));
        Diagnostic { notes: failure.notes.iter().cloned().chain(notes).collect(), ..failure }
    };
    if !failure.is_error() {
        let is_foreign = tokens.first().is_some_and(|first| foreign::OPENERS.contains(&&*first.value));
        return if is_foreign { with_habits(failure) } else { failure };
    }
    let line_end = text[start..].find('\n').map_or(text.len(), |length| start + length);
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let at = tokens.partition_point(|token| (token.span.start as usize) < start);
    let nearby = &tokens[at.saturating_sub(1)..tokens.len().min(at + 2)];

    let unclosed = [SyntaxProblem::UnclosedText, SyntaxProblem::UnclosedName];
    let is_unclosed = unclosed.into_iter().any(|problem| failure.problem == problem.into());
    let is_angle = |token: &Token| matches!(token.kind, TokenKind::Punctuation('<' | '>'));
    let quotes = || {
        let closes_with_angles = is_unclosed && text[start..line_end].contains(">>");
        let suspect = match (is_unclosed, nearby.iter().any(is_angle)) {
            (true, _) => &text[start..line_end],
            (_, true) => &text[line_start..line_end],
            _ => "",
        };
        Typo::wrong_quotes(suspect).or(closes_with_angles.then_some(Typo::AngleQuotes))
    };
    let comma = || {
        let is_number = |token: &Token| token.kind == TokenKind::Number;
        let around = &tokens[at.saturating_sub(2)..tokens.len().min(at + 3)];
        let mut pairs = around.windows(3).filter(|three| is_number(&three[0]) && is_number(&three[2]));
        pairs.find_map(|three| Typo::decimal_comma(text, three[1].span.start as usize))
    };
    let letter = || mistyped_keyword(tokens, at);
    match quotes().or_else(comma).or_else(letter) {
        Some(typo) => failure.with_suggestion(None).with_typo(Some(typo)),
        None => with_habits(failure),
    }
}

/// A name may mix scripts on purpose, so only what would be a keyword counts. Parsing failed `at`.
fn mistyped_keyword(tokens: &[Token], at: usize) -> Option<Typo> {
    let word = |at: usize| tokens.get(at).filter(|it| it.kind == TokenKind::Word).map(|word| &*word.value);
    let means = |typo: &Typo, test: &dyn Fn(&str) -> bool| typo.spellings().is_some_and(|(_, it)| test(it));
    let mixed = (0..tokens.len()).filter_map(word).flat_map(Typo::mixed_words);
    // A word that is all twins, such as a Latin `c`, is suspect only here, and only among Russian words.
    let is_russian = word(0).is_some_and(|first| !first.is_ascii());
    let respelt = |at| word(at).filter(|_| is_russian).into_iter().flat_map(Typo::respellings);
    let ends_phrase = |second: &str| {
        let phrase = word(at).and_then(|first| keyword::read(first, std::iter::once(second)).reserved);
        phrase.is_some_and(|phrase| phrase.words == 2)
    };
    let alone = mixed.chain(respelt(at)).find(|typo| means(typo, &keyword::has_word));
    alone.or_else(|| respelt(at + 1).find(|typo| means(typo, &ends_phrase)))
}
