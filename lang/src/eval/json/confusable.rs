//! JSON that went through a word processor, or was typed by hand.

use std::borrow::Cow;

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
            _ => {}
        }
        None
    });
    match typo {
        Some(typo) => CallProblem::JsonTypo { flag, detail, typo },
        None => CallProblem::BadJson { flag, detail },
    }
}
