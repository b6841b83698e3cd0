//! Finding what a user names, or saying what there is instead.

use super::claims::{claim_title, function_name};
use crate::core::{ClaimId, FunctionId, Program};
use crate::diagnostic::problem::CallProblem;
use crate::diagnostic::{Bilingual, Diagnostic, FileId, closest};

/// How many names an error lists.
const LISTED_NAMES: usize = 40;

/// The claim called `name`, of the function `of` if that is given. The root module's own claims hide
/// imported ones, and a proposition hides postconditions, since `of` can still name those.
pub fn find_claim(program: &Program, name: &str, of: Option<&str>) -> Result<ClaimId, Diagnostic> {
    let name_of = |claim: &ClaimId| program.name(program.claim(*claim).name);
    let mut claims: Vec<_> = program.owners().flat_map(|owner| program.claims_of(owner)).collect();
    claims.retain(|claim| of.is_none() || function_name(program, *claim) == of);
    claims.sort_by_key(|claim| program.claim(*claim).span);

    let rank = |claim: &ClaimId| {
        (program.claim(*claim).span.file != FileId::ROOT, matches!(claim, ClaimId::Postcondition(..)))
    };
    let mut named: Vec<_> = claims.iter().filter(|claim| name_of(claim) == name).copied().collect();
    let best = named.iter().map(rank).min();
    named.retain(|claim| Some(rank(claim)) == best);
    match named[..] {
        [claim] => Ok(claim),
        [] => {
            let mut known: Vec<_> =
                claims.iter().take(LISTED_NAMES).map(|claim| format!("«{}»", name_of(claim))).collect();
            known.extend((claims.len() > LISTED_NAMES).then(|| "…".to_owned()));
            let known = if known.is_empty() { "—".to_owned() } else { known.join(", ") };
            let suggestion = closest(name, claims.iter().map(name_of));
            Err(Diagnostic::error(CallProblem::UnknownClaim { name: name.to_owned(), known }, None)
                .with_suggestion(suggestion))
        }
        _ => {
            let titles = |lang| {
                named.iter().map(|claim| claim_title(program, *claim, lang)).collect::<Vec<_>>().join(", ")
            };
            Err(Diagnostic::error(
                CallProblem::AmbiguousClaim { name: name.to_owned(), places: Bilingual::from_fn(titles) },
                None,
            ))
        }
    }
}

/// The root module's own functions hide those that its imports keep to themselves.
pub fn find_function(program: &Program, name: &str) -> Result<FunctionId, Diagnostic> {
    let name_of = |function: FunctionId| program.name(program[function].name);
    let named = program.function_ids().filter(|function| name_of(*function) == name);
    named.min_by_key(|function| program[*function].span).ok_or_else(|| {
        let suggestion = closest(name, program.function_ids().map(name_of));
        Diagnostic::error(CallProblem::NoSuchFunction { name: name.to_owned() }, None)
            .with_suggestion(suggestion)
    })
}
