//! What the spelling of a name decides: Russian inflection, and the names of built-in types.

use flang_lang::ir::{NumberKind, WordType};

use super::keyword::{self, Keyword};
use crate::flang::syntax::tree::{Name, Scalar};

const ENDINGS: &[&str] = &[
    "ями", "ами", "ыми", "ими", "ого", "его", "ому", "ему", "ов", "ев", "ёв", "ей", "ий", "ый", "ая", "яя",
    "ое", "ее", "ую", "юю", "ых", "их", "ах", "ях", "ам", "ям", "ом", "ем", "ём", "ой", "а", "я", "у", "ю",
    "ы", "и", "е", "о",
];
const SHORTEST_STEM: usize = 3;

/// What the case forms of a name have in common.
pub fn stem(name: &str) -> String {
    let mut lowered = name.to_lowercase();
    if !lowered.is_ascii() {
        let stems = ENDINGS.iter().filter_map(|ending| lowered.strip_suffix(ending));
        let length = stems.filter(|stem| stem.chars().count() >= SHORTEST_STEM).map(str::len).next();
        lowered.truncate(length.unwrap_or(lowered.len()));
    }
    lowered
}

/// The text by which a variable is found. `результат` and `result` are one variable.
pub fn variable_key(name: &Name) -> &str {
    match &*name.text {
        "result" => "результат",
        "Result" | "Результат" if !name.quoted => "результат",
        text => text,
    }
}

const TYPE_NAMES: &[(Scalar, &[&str])] = &[
    (Scalar::Number(NumberKind::Any), &["число", "number"]),
    (Scalar::Number(NumberKind::Nat), &["неотрицательное", "нат", "натуральное", "nat"]),
    (Scalar::Number(NumberKind::Integer), &["целое", "integer"]),
    (Scalar::Number(NumberKind::Weight), &["вес", "стоимость", "стоимости", "стоимостью", "weight"]),
    (Scalar::Number(NumberKind::Hundredths), &["сотых", "hundredths"]),
    (Scalar::Number(NumberKind::Thousandths), &["тысячных", "thousandths"]),
    (Scalar::Text, &["строка", "string"]),
    (Scalar::Bool, &["признак", "boolean", "bool"]),
    (Scalar::Nothing, &["ничто", "nothing", "unit"]),
];

/// The built-in type with this name, in any of its case forms. A declared type of that name wins.
pub fn builtin_type(name: &str) -> Option<Scalar> {
    let find = |matches: &dyn Fn(&str) -> bool| {
        let (scalar, _) = TYPE_NAMES.iter().find(|(_, names)| names.iter().any(|known| matches(known)))?;
        Some(*scalar)
    };
    let inflected = || {
        // The instrumental of `является целым` is not among the endings of variables.
        let written =
            name.starts_with(char::is_lowercase).then(|| stem(name.strip_suffix("ым").unwrap_or(name)))?;
        find(&|known| stem(known) == written)
    };
    find(&|known| known == name)
        .or_else(|| word_type(name).map(Scalar::Word))
        .or_else(|| keyword::read(name, std::iter::empty()).alone.and_then(keyword_type))
        .or_else(inflected)
}

pub fn builtin_type_names() -> impl Iterator<Item = &'static str> {
    TYPE_NAMES.iter().flat_map(|(_, names)| names.iter().copied())
}

pub(super) fn keyword_type(keyword: Keyword) -> Option<Scalar> {
    Some(match keyword {
        Keyword::Number | Keyword::Money => Scalar::Number(NumberKind::Any),
        Keyword::String | Keyword::Date => Scalar::Text,
        Keyword::Boolean => Scalar::Bool,
        Keyword::Null => Scalar::Nothing,
        Keyword::ExactInteger => Scalar::ExactNatural,
        Keyword::SignedExact => Scalar::SignedExact,
        Keyword::ExactFraction => Scalar::Fraction,
        _ => return None,
    })
}

pub(super) fn word_type(name: &str) -> Option<WordType> {
    let bits = match name.strip_prefix(['u', 'i'])? {
        "8" => 8,
        "16" => 16,
        "32" => 32,
        "64" => 64,
        _ => return None,
    };
    Some(WordType { signed: name.starts_with('i'), bits })
}
