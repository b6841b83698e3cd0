//! JSON that went through a word processor, or was typed by hand.

use std::borrow::Cow;
use std::ops::Range;

use crate::diagnostic::problem::{CallProblem, Typo};
use crate::diagnostic::{is_curly_quote, odd_space_width};

/// The characters that are not part of a string, with their offsets.
fn outside_strings(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut in_string, mut escaped) = (false, false);
    text.char_indices().filter(move |&(_, letter)| {
        in_string ^= letter == '"' && !escaped;
        escaped = in_string && !escaped && letter == '\\';
        !in_string && letter != '"'
    })
}

/// `text` with a plain space for each no-break space, or the like, between its tokens.
pub fn with_plain_spaces(text: &str) -> Cow<'_, str> {
    let mut plain = String::new();
    let mut copied = 0;
    for (at, space) in outside_strings(text).filter(|(_, letter)| odd_space_width(*letter).is_some()) {
        plain.extend([&text[copied..at], " "]);
        copied = at + space.len_utf8();
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(plain + &text[copied..]) }
}

/// The problem with `text`, of which the parser said `detail`.
pub fn not_json(flag: &'static str, text: &str, detail: String) -> CallProblem {
    let mut open = Vec::new();
    let typo = outside_strings(text).find_map(|(at, letter)| {
        match letter {
            '[' | '{' => open.push(letter == '{'),
            ']' | '}' => _ = open.pop(),
            // In an array, 19,99 is two numbers; but 19,05 is not.
            ',' if open.last() != Some(&false)
                || matches!(text.as_bytes()[at..], [_, b'0', b'0'..=b'9', ..]) =>
            {
                return Typo::decimal_comma(text, at);
            }
            quote if is_curly_quote(quote) || "«»'".contains(quote) => {
                return Some(Typo::JsonQuote { quote });
            }
            '`' | '~' if ["```", "~~~"].iter().any(|fence| text[at..].starts_with(fence)) => {
                return Some(Typo::JsonInFence);
            }
            '/' | '#' if ["//", "/*", "#"].iter().any(|start| text[at..].starts_with(start)) => {
                return Some(Typo::JsonComment);
            }
            'N' | 'I' | '-' => {
                let word =
                    ["NaN", "Infinity", "-Infinity"].into_iter().find(|it| text[at..].starts_with(it))?;
                let is_value = text[..at].trim_end().ends_with([':', ',', '[']);
                return is_value.then_some(Typo::BareNonFinite { word });
            }
            _ => {}
        }
        None
    });
    // Prose around a fence may hold anything, so the fence is the cause.
    let is_fenced = text.lines().any(|line| line.trim_start().starts_with("```"));
    let typo = is_fenced.then_some(Typo::JsonInFence).or(typo).or_else(|| lone_surrogate(text));
    match typo.or_else(|| text.trim().is_empty().then_some(Typo::EmptyJson)) {
        Some(typo) => CallProblem::JsonTypo { flag, detail, typo },
        None => CallProblem::BadJson { flag, detail },
    }
}

/// The first `\uD83D` or the like that is not half of a pair.
pub fn lone_surrogate(text: &str) -> Option<Typo> {
    lone_surrogates(text).next().map(|escape| Typo::LoneSurrogate { escape: text[escape].to_owned() })
}

/// Where each such escape stands.
pub fn lone_surrogates(text: &str) -> impl Iterator<Item = Range<usize>> {
    let unit = |at: usize| u16::from_str_radix(text[at..].strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut next = 0;
    text.match_indices('\\').filter_map(move |(at, _)| {
        let (length, is_lone) = match unit(at) {
            _ if at < next => return None,
            Some(0xD800..0xDC00) if matches!(unit(at + 6), Some(0xDC00..0xE000)) => (12, false),
            Some(0xD800..0xE000) => (6, true),
            _ => (2, false),
        };
        next = at + length;
        is_lone.then_some(at..next)
    })
}
