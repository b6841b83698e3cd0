//! The typo of the keyboard, if there is one, behind a refused claim.

use flang_lang::diagnostic::problem::Typo;
use flang_lang::diagnostic::{Lang, Localize};
use flang_lang::eval::json::{Json, Object};

use super::refusal::Refusal;

/// The words for `refusal`, with its likely cause.
pub fn explain(refusal: &Refusal, claim: &str, facts: Option<&Object>, lang: Lang) -> String {
    let why = refusal.localize(lang);
    let typo = match refusal {
        Refusal::NoOperator | Refusal::BadTerm { .. } => Typo::wrong_quotes(claim)
            .or_else(|| claim.match_indices(',').find_map(|(at, _)| Typo::decimal_comma(claim, at)))
            .or_else(|| Typo::mixed_words(claim).next()),
        Refusal::NoFunction { function } => {
            Typo::wrong_quotes(function).or_else(|| Typo::in_name(function, None))
        }
        Refusal::NoFact { fact: name }
        | Refusal::NoArgument { fact: name, .. }
        | Refusal::NoField { field: name, .. } => {
            facts.and_then(|facts| in_keys(facts, name)).or_else(|| Typo::in_name(name, None))
        }
        Refusal::Stopped { .. } => facts.and_then(|facts| in_keys(facts, &why)),
        _ => None,
    };
    typo.map_or_else(|| why.clone(), |typo| format!("{why}; {}", typo.localize(lang)))
}

/// A key, at any depth, that was meant to be a word of `missing`.
fn in_keys(facts: &Object, missing: &str) -> Option<Typo> {
    let is_meant = |typo: &Typo| {
        let mut words = missing.split(|letter: char| !letter.is_alphabetic());
        typo.spellings().is_some_and(|(_, meant)| words.any(|word| word == meant))
    };
    let mut objects = vec![facts];
    let mut values = Vec::new();
    while let Some(object) = objects.pop() {
        if let Some(typo) = object.0.iter().flat_map(|(key, _)| Typo::mixed_words(key)).find(is_meant) {
            return Some(typo);
        }
        values.extend(object.0.iter().map(|(_, value)| value));
        while let Some(value) = values.pop() {
            match value {
                Json::Object(inner) => objects.push(inner),
                Json::Array(items) => values.extend(items),
                _ => {}
            }
        }
    }
    None
}
