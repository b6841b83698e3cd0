//! Finding what is easy to type and hard to see. It only ever explains an error that has occurred.

use super::problem::Typo;

/// Latin letters, each with the Cyrillic one that looks the same.
const TWINS: [&str; 2] = ["aceopxykëABCEHKMOPTXYË", "асеорхукёАВСЕНКМОРТХУЁ"];
const LATIN: usize = 0;
const CYRILLIC: usize = 1;

fn script(letter: char) -> Option<usize> {
    match letter {
        'a'..='z' | 'A'..='Z' | 'ë' | 'Ë' => Some(LATIN),
        'Ѐ'..='џ' => Some(CYRILLIC),
        _ => None,
    }
}

fn twin(letter: char, wanted: usize) -> Option<char> {
    TWINS[1 - wanted].chars().zip(TWINS[wanted].chars()).find(|pair| pair.0 == letter).map(|pair| pair.1)
}

/// `word` in one script, if it has letters of the other and all of those have twins.
fn respell(word: &str, wanted: usize) -> Option<Typo> {
    let is_foreign = |letter: &char| script(*letter) == Some(1 - wanted);
    let letter = word.chars().find(is_foreign)?;
    let repaired = word.chars().map(|it| if is_foreign(&it) { twin(it, wanted) } else { Some(it) });
    let repaired = repaired.collect::<Option<_>>()?;
    let word = word.to_owned();
    Some(match wanted {
        CYRILLIC => Typo::LatinLetter { word, letter, repaired },
        _ => Typo::CyrillicLetter { word, letter, repaired },
    })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| script(letter).is_none()).filter(|word| !word.is_empty())
}

pub fn look_alike(one: &str, other: &str) -> bool {
    let skeleton = |letter| twin(letter, CYRILLIC).unwrap_or(letter);
    one.chars().map(skeleton).eq(other.chars().map(skeleton))
}

impl Typo {
    /// The words of `text` in which a letter of one script stands in for its twin of the other.
    pub fn mixed_words(text: &str) -> impl Iterator<Item = Typo> {
        words(text).filter_map(|word| {
            let cyrillic = word.chars().filter(|letter| script(*letter) == Some(CYRILLIC)).count();
            let latin = word.chars().count() - cyrillic;
            let likelier = if cyrillic >= latin { CYRILLIC } else { LATIN };
            (cyrillic > 0 && latin > 0)
                .then(|| respell(word, likelier).or_else(|| respell(word, 1 - likelier)))?
        })
    }

    /// The ways to spell `word` in one script that look the same as it does.
    pub fn respellings(word: &str) -> impl Iterator<Item = Typo> {
        [CYRILLIC, LATIN].into_iter().filter_map(|wanted| respell(word, wanted))
    }

    /// Why the name `written` is unknown. The typo may as well be in the declaration, `nearest`.
    pub fn in_name(written: &str, nearest: Option<&str>) -> Option<Typo> {
        let same = nearest.filter(|nearest| look_alike(written, nearest)).unwrap_or_default();
        let differing = || words(written).zip(words(same)).filter(|(used, declared)| used != declared);
        let mixed = differing()
            .find_map(|(used, declared)| Typo::mixed_words(used).chain(Typo::mixed_words(declared)).next());
        mixed
            .or_else(|| differing().find_map(|(used, _)| Typo::respellings(used).next()))
            .or_else(|| Typo::mixed_words(written).next())
    }

    /// The word as it was written, and as it was meant.
    pub fn spellings(&self) -> Option<(&str, &str)> {
        match self {
            Typo::LatinLetter { word, repaired, .. } | Typo::CyrillicLetter { word, repaired, .. } => {
                Some((word, repaired))
            }
            _ => None,
        }
    }

    /// If the comma at the offset `comma` stands between digits.
    pub fn decimal_comma(text: &str, comma: usize) -> Option<Typo> {
        let (before, after) = (&text[..comma], text[comma..].strip_prefix(',')?);
        let is_digit = |letter: char| letter.is_ascii_digit();
        let whole = &before[before.trim_end_matches(is_digit).len()..];
        let fraction = &after[..after.len() - after.trim_start_matches(is_digit).len()];
        (!whole.is_empty() && !fraction.is_empty())
            .then(|| Typo::DecimalComma { whole: whole.to_owned(), fraction: fraction.to_owned() })
    }

    /// The first curly quote of `text`, or a `<<` that a `>>` follows.
    pub fn wrong_quotes(text: &str) -> Option<Typo> {
        let curly = text.chars().find(|it| is_curly_quote(*it)).map(|quote| Typo::CurlyQuote { quote });
        curly.or_else(|| text.split_once("<<")?.1.contains(">>").then_some(Typo::AngleQuotes))
    }
}

pub fn is_curly_quote(letter: char) -> bool {
    matches!(letter, '\u{2018}'..='\u{201F}' | '‹' | '›')
}

/// How many spaces a character stands for, if it is one that word processors and web pages put in
/// place of a space, or add unseen.
pub fn odd_space_width(letter: char) -> Option<usize> {
    match letter {
        '\u{A0}' | '\u{2000}'..='\u{200A}' | '\u{202F}' | '\u{205F}' | '\u{3000}' => Some(1),
        '\u{200B}' | '\u{2060}' | '\u{FEFF}' => Some(0),
        _ => None,
    }
}

/// A character of a name as it counts: an odd space is a plain one, or nothing.
pub fn plain_space(letter: char) -> Option<char> {
    odd_space_width(letter).map_or(Some(letter), |width| (width > 0).then_some(' '))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_twin_among_letters_of_the_other_script_is_a_typo() {
        let repaired =
            |text| Typo::mixed_words(text).next().map(|typo| typo.spellings().unwrap().1.to_owned());
        assert_eq!(repaired("вся \u{63}умма").as_deref(), Some("сумма"));
        assert_eq!(repaired("pri\u{441}e").as_deref(), Some("price"));
        assert_eq!(["idЗаказа", "код_http", "cop", "сор"].map(repaired), [None, None, None, None]);
    }
}
