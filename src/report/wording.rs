//! Small pieces of prose, and quoting that keeps users' text from passing for ours.

use flang_lang::diagnostic::{Bilingual, Lang};

/// Escapes what would start a new line or steer a terminal, so that a name cannot forge a verdict.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' => line.push_str("\\n"),
            _ if is_unprintable(character) => line.push_str(&format!("\\u{:04X}", u32::from(character))),
            _ => line.push(character),
        }
    }
    line
}

/// [`one_line`], with the characters that have no width spelled out too.
pub fn visible(text: &str) -> String {
    let escape = |character: char| match character {
        '\u{61C}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{FEFF}' => {
            format!("\\u{:04X}", u32::from(character))
        }
        _ => character.to_string(),
    };
    one_line(text).chars().map(escape).collect()
}

/// At most `limit` characters, of which the last is an ellipsis if there were more.
pub fn clipped(text: &str, limit: usize) -> String {
    match text.chars().nth(limit) {
        Some(_) => text.chars().take(limit - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// One word of a shell command, on one line.
pub fn shell_word(text: &str) -> String {
    if !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || "-_./".contains(it)) {
        text.to_owned()
    } else if text.chars().any(is_unprintable) {
        let bytes =
            |character: char| character.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect();
        let escape =
            |it: char| if is_unprintable(it) || "'\\".contains(it) { bytes(it) } else { it.to_string() };
        format!("$'{}'", text.chars().map(escape).collect::<String>())
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// `count` and its noun. Russian has forms for one, for a few and for many.
pub fn counted(lang: Lang, count: usize, russian: [&str; 3], english: [&str; 2]) -> String {
    let noun = match (lang, count % 10, count % 100) {
        (Lang::En, ..) => english[usize::from(count != 1)],
        (_, _, 11..=14) => russian[2],
        (_, 1, _) => russian[0],
        (_, 2..=4, _) => russian[1],
        _ => russian[2],
    };
    format!("{count} {noun}")
}

pub fn sites(count: usize, lang: Lang) -> String {
    counted(lang, count, ["место", "места", "мест"], ["site", "sites"])
}

/// Each count that is not zero, after the words for it.
pub fn nonzero_counts<const N: usize>(counts: [(&str, usize); N]) -> Vec<String> {
    let nonzero = counts.into_iter().filter(|(_, count)| *count > 0);
    nonzero.map(|(what, count)| format!("{what} {count}")).collect()
}

/// The first `count` of `items`, and how many more there are.
pub fn first_of(mut items: Vec<String>, count: usize, lang: Lang) -> Vec<String> {
    let others = items.len().saturating_sub(count);
    items.truncate(count);
    items.extend((others > 0).then(|| say!(lang, "и ещё {others}", "and {others} more")));
    items
}

/// Lines that come in the same order in either language.
pub fn in_both(lines: impl Fn(Lang) -> Vec<String>) -> Vec<Bilingual> {
    let pairs = lines(Lang::Ru).into_iter().zip(lines(Lang::En));
    pairs.map(|(russian, english)| Bilingual::new(russian, english)).collect()
}

/// What is said beside a finding that the baseline lists.
pub fn known(lang: Lang) -> &'static str {
    lang.pick("известно: есть в flang.baseline", "known: listed in flang.baseline")
}

/// `text`, and that it is [`known`] if so.
pub fn if_known(text: String, is_known: bool, lang: Lang) -> String {
    if is_known { format!("{text} [{}]", known(lang)) } else { text }
}

/// `text`, unless `count` is zero.
pub fn unless_zero(count: usize, text: String) -> String {
    if count == 0 { String::new() } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn russian_nouns_agree_with_numbers() {
        let places = |count| sites(count, Lang::Ru);
        assert_eq!(
            [0, 1, 3, 11, 21, 112].map(places),
            ["0 мест", "1 место", "3 места", "11 мест", "21 место", "112 мест"]
        );
    }

    #[test]
    fn shell_words_are_quoted_only_when_they_must_be() {
        assert_eq!(shell_word("правила/a-1.flang"), "правила/a-1.flang");
        assert_eq!(shell_word("it's $(x)"), r"'it'\''s $(x)'");
        assert_eq!(shell_word("a\n'b"), r"$'a\012\047b'");
        assert_eq!(shell_word(""), "''");
    }
}
