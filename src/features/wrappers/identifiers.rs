//! Distinct ASCII identifiers for names that may be any text.

use rustc_hash::FxHashSet;

use crate::features::schema::names::transliterate;

#[derive(Clone, Copy)]
pub enum Case {
    Pascal,
    Camel,
    Snake,
}

pub struct Identifiers {
    case: Case,
    reserved: &'static str,
    taken: FxHashSet<String>,
}

impl Identifiers {
    /// `reserved` is words between spaces.
    pub fn new(case: Case, reserved: &'static str) -> Self {
        Self { case, reserved, taken: FxHashSet::default() }
    }

    pub fn claim(&mut self, name: &str) -> String {
        let latin = transliterate(name);
        let mut words: Vec<_> = latin.split(['_', '-']).filter(|word| !word.is_empty()).collect();
        if words.first().is_none_or(|word| word.starts_with(|letter: char| letter.is_ascii_digit())) {
            words.insert(0, "n");
        }
        let capital = |word: &&str| word[..1].to_ascii_uppercase() + &word[1..];
        let small = |word: &str| match word.bytes().any(|letter| letter.is_ascii_lowercase()) {
            true => word[..1].to_ascii_lowercase() + &word[1..],
            false => word.to_ascii_lowercase(),
        };
        let mut stem = match self.case {
            Case::Pascal => words.iter().map(capital).collect(),
            Case::Camel => words[1..].iter().fold(small(words[0]), |all, word| all + &capital(word)),
            Case::Snake => words.join("_").to_ascii_lowercase(),
        };
        stem.extend(self.reserved.split(' ').any(|word| word == stem).then_some('_'));
        let numbered = |attempt| if attempt == 1 { stem.clone() } else { format!("{stem}{attempt}") };
        (1..)
            .map(numbered)
            .find(|it| self.taken.insert(it.clone()))
            .expect("there are more numbers than names")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_names_become_distinct_identifiers() {
        let claimed = |case| {
            let mut identifiers = Identifiers::new(case, "class Class");
            ["Line total", "line-total", "Плата за день", "class", "2 for 1", "价格", "VAT rate"]
                .map(|it| identifiers.claim(it))
                .join(" ")
        };
        assert_eq!(claimed(Case::Snake), "line_total line_total2 plata_za_den class_ n_2_for_1 n vat_rate");
        assert_eq!(claimed(Case::Camel), "lineTotal lineTotal2 plataZaDen class_ n2For1 n vatRate");
        assert_eq!(claimed(Case::Pascal), "LineTotal LineTotal2 PlataZaDen Class_ N2For1 N VATRate");
    }
}
