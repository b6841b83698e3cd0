//! Finding what a user names, or saying what there is instead.

use std::num::NonZeroUsize;

use flang_kernel::verdict::ProofScope;
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Bilingual, Diagnostic, FileId, closest};
use flang_lang::eval::json::normalized;
use flang_lang::ir::{ClaimId, DeclarationId, FunctionId, Program};

use super::claims::{claim_title, function_name};
use crate::driver::Module;

/// How many names an error lists.
const LISTED_NAMES: usize = 200;

/// The claims of the function `of`, or all of them, in source order.
fn claims_of(program: &Program, of: Option<&str>) -> Vec<ClaimId> {
    let mut claims: Vec<_> = program.declarations().flat_map(|it| program.claims_of(it)).collect();
    let is_of = |claim: &ClaimId, of| {
        claim
            .declaration()
            .as_function()
            .is_some_and(|function| program.is_called(program[function].name, of))
    };
    claims.retain(|claim| of.is_none_or(|of| is_of(claim, of)));
    claims.sort_by_key(|claim| program.claim(*claim).span);
    claims
}

fn namesakes(program: &Program, name: &str, of: Option<&str>) -> Vec<ClaimId> {
    let mut named = claims_of(program, of);
    named.retain(|claim| program.is_called(program.claim(*claim).name, name));
    named
}

/// The root module's own claims hide imported ones, and those hide the library's.
fn claims_named(program: &Program, name: &str, of: Option<&str>) -> Vec<ClaimId> {
    let mut named = namesakes(program, name, of);
    named.retain(|claim| may_be_meant(program, claim.declaration(), name, of));
    let named = prefer(named, |claim| !program.is_from_library(claim.declaration()));
    prefer(named, |claim| program.claim(*claim).span.file == FileId::ROOT)
}

/// An imported declaration never stands in for one that is not judged, nor for another function `of`.
fn may_be_meant(program: &Program, declaration: DeclarationId, name: &str, of: Option<&str>) -> bool {
    let is_another = |of| {
        program.has_unjudged(of)
            || program.function_in_scope(of).is_some_and(|it| DeclarationId::Function(it) != declaration)
    };
    program.span_of(declaration).file == FileId::ROOT
        || !(program.has_unjudged(name) || of.is_some_and(is_another))
}

fn prefer(mut claims: Vec<ClaimId>, is_preferred: impl Fn(&ClaimId) -> bool) -> Vec<ClaimId> {
    if claims.iter().any(&is_preferred) {
        claims.retain(is_preferred);
    }
    claims
}

fn unknown_claim(program: &Program, name: &str, of: Option<&str>) -> Diagnostic {
    let names: Vec<_> =
        claims_of(program, of).into_iter().map(|claim| program.name(program.claim(claim).name)).collect();
    let mut known: Vec<_> = names.iter().take(LISTED_NAMES).map(|name| format!("«{name}»")).collect();
    known.extend((names.len() > LISTED_NAMES).then(|| "…".to_owned()));
    let known = if known.is_empty() { "—".to_owned() } else { known.join(", ") };
    Diagnostic::error(CallProblem::UnknownClaim { name: name.to_owned(), known }, None)
        .with_suggestion(closest(name, names))
        .with_typo_in(name)
}

/// The claims called `name`, which are one or more of one declaration. A proposition hides
/// postconditions, since `of` can still name those.
pub fn find_claims(program: &Program, name: &str, of: Option<&str>) -> Result<Vec<ClaimId>, Diagnostic> {
    let named = prefer(claims_named(program, name, of), |claim| matches!(claim, ClaimId::Proposition(_)));
    match named[..] {
        [first, ..] if named.iter().all(|claim| claim.declaration() == first.declaration()) => Ok(named),
        [] => Err(unknown_claim(program, name, of)),
        _ => {
            let titles = |lang| named.iter().map(|it| claim_title(program, *it, lang)).collect::<Vec<_>>();
            let places = Bilingual::from_fn(|lang| titles(lang).join(", "));
            Err(Diagnostic::error(CallProblem::AmbiguousClaim { name: name.to_owned(), places }, None))
        }
    }
}

/// The claim at `position`, from 1, among all that have this name.
pub fn find_nth_claim(
    program: &Program,
    name: &str,
    of: Option<&str>,
    position: NonZeroUsize,
) -> Result<ClaimId, Diagnostic> {
    let named = namesakes(program, name, of);
    named.get(position.get() - 1).copied().ok_or_else(|| match named.len() {
        0 => unknown_claim(program, name, of),
        count => Diagnostic::error(CallProblem::FewerClaims { name: name.to_owned(), count }, None),
    })
}

/// What [`find_nth_claim`] needs to find `claim`, if its name and its function's do not.
pub(super) fn position_among_namesakes(program: &Program, claim: ClaimId) -> Option<usize> {
    let name = program.name(program.claim(claim).name);
    let of = function_name(program, claim);
    if find_claims(program, name, of).is_ok_and(|found| found.contains(&claim)) {
        return None;
    }
    namesakes(program, name, of).iter().position(|it| *it == claim).map(|at| at + 1)
}

pub fn find_function(program: &Program, name: &str) -> Result<FunctionId, Diagnostic> {
    program.function_in_scope(name).ok_or_else(|| {
        let suggestion =
            closest(name, program.functions_in_scope().flat_map(|id| program.spellings(program[id].name)));
        Diagnostic::error(CallProblem::NoSuchFunction { name: name.to_owned() }, None)
            .with_suggestion(suggestion)
            .with_typo_in(name)
    })
}

/// A name may be given in the guillemets that the source has around it.
pub fn unquoted(name: &str) -> String {
    normalized(name.strip_prefix('«').and_then(|name| name.strip_suffix('»')).unwrap_or(name).into())
        .into_owned()
}

/// What was asked about by name: every claim of that name, or failing those every precondition.
#[derive(Clone)]
pub struct NamedClaims {
    pub(super) name: String,
    pub(super) claims: Vec<ClaimId>,
    /// The functions that have a precondition of that name.
    pub(super) preconditions: Vec<String>,
    /// Set if the program type-checks and has no such name.
    pub(super) unknown: Option<Diagnostic>,
}

impl NamedClaims {
    pub fn find(module: &Module, name: String, of: Option<&str>) -> Self {
        let mut named = Self { name, claims: Vec::new(), preconditions: Vec::new(), unknown: None };
        let Some(program) = module.typed().map(|typed| typed.program) else { return named };
        named.claims = claims_named(program, &named.name, of);
        if named.claims.is_empty() {
            let has_it = |id: &FunctionId| {
                program[*id].scope.requires.iter().any(|clause| program.is_called(clause.name, &named.name))
                    && of.is_none_or(|of| program.is_called(program[*id].name, of))
                    && may_be_meant(program, DeclarationId::Function(*id), &named.name, of)
            };
            let functions = program.function_ids().filter(has_it).map(|id| program.name(program[id].name));
            named.preconditions = functions.map(str::to_owned).collect();
            named.unknown = named.preconditions.is_empty().then(|| unknown_claim(program, &named.name, of));
        }
        named
    }

    pub fn scope(&self) -> ProofScope {
        match self.preconditions.is_empty() {
            true => ProofScope::Claims(self.claims.clone()),
            false => ProofScope::CallSites,
        }
    }
}
