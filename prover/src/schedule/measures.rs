//! Termination by the solver, for the recursions that the source alone does not show to end.

use flang_kernel::Theory;
use flang_kernel::encode::{Encoder, Inlining, Property};
use flang_kernel::rules::by_descent;
use flang_kernel::verdict::ProofScope;
use flang_lang::callgraph::CallGraph;
use flang_lang::ir::{ClaimId, DeclarationId, ExprKind, Program};
use flang_lang::termination::{Measured, OpenRecursion, Termination};
use flang_solver::Solver;

use crate::derivation::Derivation;
use crate::induction::collections::{self, CONTRACT_SEARCH, Ending};
use crate::induction::lemmas::Task;
use crate::lemma_store::{LemmaStore, lemmas_about};
use crate::tactics::unfolding::{Effort, Search};
use crate::{ProgramContext, Worker};

/// For the claims of callees, which are proved again once termination is known.
const LEMMA_EFFORT: f64 = 0.2;
/// A comparison is about the calls as they are written, so no recursion is inlined.
const EFFORT: Effort = Effort { invariants: false, inlining: Inlining::Flat, ..Effort::LIGHT };

/// What is known of termination once the solver has had its say. `context` has what the source shows.
pub fn find_measures(
    context: ProgramContext,
    solver: &mut dyn Solver,
    interrupted: &dyn Fn() -> bool,
) -> Termination {
    let theory = Theory::new(context.program, context.termination);
    let mut theorems = Vec::new();
    let mut measured = Measured::default();
    let is_own =
        |open: &&OpenRecursion| !context.program.is_from_library(DeclarationId::Function(open.members[0]));
    for open in context.termination.open_recursions().iter().filter(is_own) {
        let encoder = Encoder::of(theory);
        let attempt = |proved: &LemmaStore, solver: &mut dyn Solver| {
            let lemmas = |function| proved.of(function);
            let mut search = Search { encoder: &encoder, solver, interrupted, lemmas: &lemmas };
            let (conditional, parameters) =
                by_descent(&encoder, open.members[0], &mut |goal| search.prove(goal, EFFORT))?;
            Some((proved.discharge(theory, &[conditional], &[]), parameters))
        };
        let found = attempt(&LemmaStore::default(), solver).or_else(|| {
            let claims = Some(claims_of_callees(context.program, open)).filter(|it| !it.is_empty())?;
            let worker = &mut Worker { solver, interrupted };
            let (_, proofs) =
                super::verify_in(context, theory, &ProofScope::Claims(claims), LEMMA_EFFORT, worker);
            attempt(&proofs.lemmas, solver)
        });
        let found = found.or_else(|| {
            let Ending { conditional, measured, .. } = by_contracts(theory, open, solver, interrupted)?;
            Some((LemmaStore::default().discharge(theory, &[conditional], &[]), measured))
        });
        if let Some((theorem, parameters)) = found {
            theorems.extend(theorem);
            measured.extend(parameters);
        }
    }
    theory.termination_given(&theorems, &measured)
}

/// The same again as derivations, with the `proved` properties of callees as lemmas.
pub fn derive_measures(
    program: &Program,
    plain: &Termination,
    proved: &[Property],
    solver: &mut dyn Solver,
) -> Vec<Derivation> {
    let call_graph = CallGraph::of(program);
    let derive = |open: &OpenRecursion| {
        let encoder = Encoder::new(program, plain);
        let first = open.members[0];
        let is_below =
            |it: &Property| !call_graph.reach(&[it.declaration()]).contains(&DeclarationId::Function(first));
        let by_descent = [&[], proved].into_iter().find_map(|offered| {
            let lemmas = |function| lemmas_about(function, offered).into_iter().filter(is_below).collect();
            let mut search = Search { encoder: &encoder, solver, interrupted: &|| false, lemmas: &lemmas };
            let mut proofs = Vec::new();
            by_descent(&encoder, first, &mut |goal| {
                let proof = search.prove(goal, EFFORT);
                proofs.push(proof.clone());
                proof
            })?;
            Some(Derivation::by_descent(encoder.logic(), first, &proofs))
        });
        by_descent.or_else(|| by_contracts(Theory::new(program, plain), open, solver, &|| false)?.derivation)
    };
    plain.open_recursions().iter().filter_map(derive).collect()
}

/// By a measure on collections, with contracts found for the callees.
fn by_contracts(
    theory: Theory,
    open: &OpenRecursion,
    solver: &mut dyn Solver,
    interrupted: &dyn Fn() -> bool,
) -> Option<Ending> {
    let encoder = &Encoder::of(theory);
    let task = Task { encoder, proved: &[], allowance: CONTRACT_SEARCH as u64, interrupted };
    collections::prove_termination(&task, &open.members, solver)
}

/// What the functions outside the cycle claim, such as that a result is shorter than an argument.
fn claims_of_callees(program: &Program, open: &OpenRecursion) -> Vec<ClaimId> {
    let bodies = open.members.iter().flat_map(|member| program.walk(program[*member].body));
    let callees = bodies.filter_map(|expr| match program[expr].kind {
        ExprKind::Call { function, .. } if !open.members.contains(&function) => Some(function),
        _ => None,
    });
    callees.flat_map(|callee| program.claims_of(DeclarationId::Function(callee))).collect()
}
