//! The slip of the keyboard, if there is one, behind a refused claim.

use super::refusal::Refusal;
use crate::diagnostic::problem::Slip;
use crate::diagnostic::{Lang, Localize};
use crate::eval::json::{Json, Object};

/// The words for `refusal`, with its likely cause.
pub fn explain(refusal: &Refusal, claim: &str, facts: Option<&Object>, lang: Lang) -> String {
    let why = refusal.localize(lang);
    let slip = match refusal {
        Refusal::NoOperator | Refusal::BadTerm { .. } => Slip::wrong_quotes(claim)
            .or_else(|| claim.match_indices(',').find_map(|(at, _)| Slip::decimal_comma(claim, at)))
            .or_else(|| Slip::mixed_words(claim).next()),
        Refusal::NoFunction { function } => {
            Slip::wrong_quotes(function).or_else(|| Slip::in_name(function, None))
        }
        Refusal::NoFact { fact: name }
        | Refusal::NoArgument { fact: name, .. }
        | Refusal::NoField { field: name, .. } => {
            facts.and_then(|facts| in_keys(facts, name)).or_else(|| Slip::in_name(name, None))
        }
        Refusal::Stopped { .. } => facts.and_then(|facts| in_keys(facts, &why)),
        _ => None,
    };
    slip.map_or_else(|| why.clone(), |slip| format!("{why}; {}", slip.localize(lang)))
}

/// A key, at any depth, that was meant to be a word of `missing`.
fn in_keys(facts: &Object, missing: &str) -> Option<Slip> {
    let is_meant = |slip: &Slip| {
        let mut words = missing.split(|letter: char| !letter.is_alphabetic());
        slip.spellings().is_some_and(|(_, meant)| words.any(|word| word == meant))
    };
    let (mut objects, mut values) = (vec![facts], Vec::new());
    while let Some(object) = objects.pop() {
        if let Some(slip) = object.0.iter().flat_map(|(key, _)| Slip::mixed_words(key)).find(is_meant) {
            return Some(slip);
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
