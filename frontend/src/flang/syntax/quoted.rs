//! The contents of strings, text blocks and names in guillemets.

use std::borrow::Cow;

use flang_lang::diagnostic::problem::SyntaxProblem;

use super::lexer::blank_width;

/// The offset in `text` of the first `closer` that no backslash escapes.
pub fn find_closer(text: &str, closer: &str) -> Option<usize> {
    let text = text.as_bytes();
    let closer = closer.as_bytes();
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        if byte == closer[0] && text[at..].starts_with(closer) {
            return Some(at);
        }
        at += if byte == b'\\' { 2 } else { 1 };
    }
    None
}

pub fn unescape(raw: &str) -> Result<Cow<'_, str>, SyntaxProblem> {
    if !raw.contains('\\') {
        return Ok(Cow::Borrowed(raw));
    }
    let mut text = String::with_capacity(raw.len());
    let mut rest = raw;
    while let Some((plain, escaped)) = rest.split_once('\\') {
        text.push_str(plain);
        let mut letters = escaped.chars();
        let letter = letters.next();
        rest = letters.as_str();
        text.extend(match letter {
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('u') => Some(code_point(&mut rest)?),
            other => other,
        });
    }
    Ok(Cow::Owned(text + rest))
}

/// Reads what follows `\u`, and the second escape too if the first is half of a surrogate pair.
fn code_point(rest: &mut &str) -> Result<char, SyntaxProblem> {
    let first = code_unit(rest)?;
    if let Some(letter) = char::from_u32(first.into()) {
        return Ok(letter);
    }
    *rest = rest.strip_prefix("\\u").ok_or(SyntaxProblem::LoneSurrogate)?;
    let letter = char::decode_utf16([first, code_unit(rest)?]).next();
    letter.and_then(Result::ok).ok_or(SyntaxProblem::LoneSurrogate)
}

fn code_unit(rest: &mut &str) -> Result<u16, SyntaxProblem> {
    let is_hex = |(digits, _): &(&str, &str)| digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let (digits, after) = rest.split_at_checked(4).filter(is_hex).ok_or(SyntaxProblem::BadEscape)?;
    *rest = after;
    u16::from_str_radix(digits, 16).map_err(|_| SyntaxProblem::BadEscape)
}

/// The value of a text block, given all that stands between its quotes.
pub fn text_block(raw: &str) -> Result<String, SyntaxProblem> {
    let indentation = |line: &str| line.chars().map_while(blank_width).count();
    let is_blank = |line: &str| line.chars().all(|letter| blank_width(letter).is_some());
    let opened = raw.split_once('\n').filter(|(opening, _)| is_blank(opening));
    let (_, body) = opened.ok_or(SyntaxProblem::TextAfterBlockOpener)?;
    let closing_line = body.rsplit('\n').next();
    let margin = body.split('\n').filter(|line| !is_blank(line)).chain(closing_line).map(indentation).min();
    // Past the margin a no-break space is text, even if it is alone on its line.
    let lines = body.split('\n').map(|line| {
        let text = line.char_indices().nth(margin.unwrap_or(0)).map_or("", |(at, _)| &line[at..]);
        if text.trim_start_matches([' ', '\t']).is_empty() { "" } else { text }
    });
    let lines: Vec<&str> = lines.collect();
    unescape(&lines.join("\n")).map(Cow::into_owned)
}
