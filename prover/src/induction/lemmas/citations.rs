//! The instances of proved claims that a theorem asks for.

use flang_kernel::encode::{Encoder, Property, Statement};
use flang_kernel::logic::Sort;
use flang_kernel::rules::{Fact, InductionChecker, InductionProof, InductionScheme, LemmaId, Order};
use flang_lang::ir::{Citation, ClaimId, ProofHint};

use super::relevance::bind;

/// Each as a lemma over `params`, which are those of `goal`.
pub fn cited(
    encoder: &Encoder,
    checker: &mut InductionChecker,
    proved: &[Property],
    goal: ClaimId,
    params: &[Sort],
) -> Vec<LemmaId> {
    let logic = encoder.logic();
    let program = logic.program;
    let generic = encoder.generic_types(goal.declaration());
    let mut instance = |property: Property, hint: &ProofHint, citation: &Citation| {
        let scope = program.scope(property.declaration());
        let mut types = vec![None; scope.type_params.len()];
        scope
            .params()
            .iter()
            .zip(&citation.args)
            .for_each(|(it, arg)| bind(&it.ty, &program[*arg].ty, &mut types));
        let types: Vec<_> = types.into_iter().map(|ty| Some(ty?.erase())).collect::<Option<_>>()?;
        let args = citation.args.iter().map(|arg| Some(encoder.in_hint(hint, *arg, &generic).ok()?.value));
        let args: Vec<_> = args.collect::<Option<_>>()?;
        let given = checker.give(property, &types).ok()?;
        let general = checker.statement(given);
        args.iter().map(|arg| logic.sort(*arg)).eq(general.params.iter().cloned()).then_some(())?;
        let statement =
            Statement::new(logic, params.to_vec(), &[], logic.instantiate(general.formula(logic), &args));
        let scheme = InductionScheme::open(logic, &statement, Order::Descending(Vec::new()));
        let args = args.iter().map(|arg| logic.instantiate(*arg, scheme.variables())).collect();
        Some(checker.enter(InductionProof {
            scheme,
            cases: Vec::new(),
            facts: vec![Fact::Instance(given, args)],
        }))
    };
    let mut lemmas = Vec::new();
    for (property, claim) in proved.iter().filter_map(|it| Some((*it, it.claim()?))) {
        lemmas.extend(program.citations(goal, claim).filter_map(|(hint, it)| instance(property, hint, it)));
    }
    lemmas
}
