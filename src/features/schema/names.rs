//! Names that every MCP client accepts: up to 64 of `A-Z a-z 0-9 _ -`. The protocol allows a little
//! more, but the model APIs behind the clients refuse a whole request over one such name.

use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const MAX_LENGTH: usize = 64;
/// For `а` to `я`.
const CYRILLIC: [&str; 32] = [
    "a", "b", "v", "g", "d", "e", "zh", "z", "i", "y", "k", "l", "m", "n", "o", "p", "r", "s", "t", "u", "f",
    "kh", "ts", "ch", "sh", "shch", "", "y", "", "e", "yu", "ya",
];

/// Distinct names, in order. One that is acceptable as it stands is never given away to another.
pub fn portable(originals: &[&str], fallback: &str) -> Vec<String> {
    let reserved: FxHashSet<&str> = originals.iter().copied().filter(|name| is_portable(name)).collect();
    let mut taken = FxHashSet::default();
    let name = |original: &&str| {
        let stem = Some(transliterate(original)).filter(|stem| !stem.is_empty());
        let stem = stem.unwrap_or_else(|| fallback.to_owned());
        let numbered = |attempt: usize| {
            let suffix = if attempt == 1 { String::new() } else { format!("_{attempt}") };
            format!("{}{suffix}", &stem[..stem.len().min(MAX_LENGTH - suffix.len())])
        };
        let take =
            |it: &String| (it == original || !reserved.contains(it.as_str())) && taken.insert(it.clone());
        (1..).map(numbered).find(take).expect("there are more suffixes than names")
    };
    originals.iter().map(name).collect()
}

fn is_allowed(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "_-".contains(letter)
}

fn is_portable(name: &str) -> bool {
    (1..=MAX_LENGTH).contains(&name.len()) && name.chars().all(is_allowed)
}

pub fn transliterate(name: &str) -> String {
    if is_portable(name) {
        return name.to_owned();
    }
    let mut latin = String::new();
    for letter in name.chars() {
        let lower = letter.to_lowercase().next().unwrap_or(letter);
        let spelling = match lower {
            'а'..='я' => CYRILLIC[lower as usize - 'а' as usize],
            'ё' => "yo",
            _ => {
                let bare = letter.nfkd().filter(|part| !is_combining_mark(*part));
                latin.extend(bare.map(|part| if is_allowed(part) { part } else { ' ' }));
                continue;
            }
        };
        let capital = |(at, part): (usize, char)| match at == 0 && lower != letter {
            true => part.to_ascii_uppercase(),
            false => part,
        };
        latin.extend(spelling.chars().enumerate().map(capital));
    }
    latin.split_whitespace().collect::<Vec<_>>().join("_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_printed_in_latin_and_never_collide() {
        let names = ["Плата за стоянку", "цена", "tsena", "цена!", "Café.new", "价格", "数量", "Ёж"];
        assert_eq!(
            portable(&names, "tool"),
            ["Plata_za_stoyanku", "tsena_2", "tsena", "tsena_3", "Cafe_new", "tool", "tool_2", "Yozh"]
        );
        let long = portable(&[&"щ".repeat(30), &"щ".repeat(31)], "tool");
        assert!(long[0] != long[1] && long.iter().all(|name| is_portable(name)), "{long:?}");
    }
}
