//! Termination by the solver, for the recursions that the source alone does not show to end.
//! **Trusted** to report only the steps that were proved.
//!
//! The solver says which quantities each recursive call keeps or lowers, and the size-change
//! principle combines those, which covers measures in dictionary order and swapped arguments.

use flang_kernel::derivation::{Aim, Derivation, Method};
use flang_kernel::encode::{Encoder, Inlining, Property};
use flang_kernel::rules::descent;
use flang_kernel::verdict::ProofScope;
use flang_lang::callgraph::CallGraph;
use flang_lang::ir::{ClaimId, DeclarationId, ExprKind, Program};
use flang_lang::termination::{Measured, OpenRecursion};
use flang_solver::Solver;

use crate::tactics::unfolding::{Attempt, Effort, Search};
use crate::{LemmaStore, ProgramContext, Worker};

/// For the claims of callees, which are proved again once termination is known.
const LEMMA_EFFORT: f64 = 0.2;
/// A comparison is about the calls as they are written, so no recursion is inlined.
const EFFORT: Effort = Effort { invariants: false, inlining: Inlining::Flat, ..Effort::LIGHT };

pub fn find_measures(
    context: ProgramContext,
    solver: &mut dyn Solver,
    interrupted: &dyn Fn() -> bool,
) -> Measured {
    let mut measured = Measured::default();
    let is_own =
        |open: &&OpenRecursion| !context.program.is_from_library(DeclarationId::Function(open.members[0]));
    for open in context.termination.open_recursions().iter().filter(is_own) {
        let encoder = Encoder::new(context.program, context.termination);
        let attempt = |knowledge: &LemmaStore, solver: &mut dyn Solver| {
            let lemmas = |function| knowledge.lemmas(function, &[]);
            let mut search = Search { encoder: &encoder, solver, interrupted, lemmas: &lemmas };
            descent(&encoder, open, &mut |goal| search.proves(goal, EFFORT))
        };
        let found = attempt(&LemmaStore::default(), solver).or_else(|| {
            let claims =
                Some(claims_of_callees(context.program, open)).filter(|claims| !claims.is_empty())?;
            let (_, knowledge) = super::verify(
                context,
                &ProofScope::Claims(claims),
                LEMMA_EFFORT,
                &mut Worker { solver, interrupted },
            );
            attempt(&knowledge, solver)
        });
        measured.extend(found.into_iter().flatten());
    }
    measured
}

/// The same again as derivations, with the `proved` properties of callees as lemmas. `context` knows of
/// termination only what the source shows.
pub fn derive_measures(
    context: ProgramContext,
    proved: &[Property],
    solver: &mut dyn Solver,
) -> Vec<Derivation> {
    let call_graph = CallGraph::of(context.program);
    let derive = |open: &OpenRecursion| {
        let (encoder, first) = (Encoder::new(context.program, context.termination), open.members[0]);
        let is_below =
            |it: &&Property| !call_graph.reach(&[it.declaration()]).contains(&DeclarationId::Function(first));
        [false, true].into_iter().find_map(|takes_lemmas| {
            let of = |function| {
                proved
                    .iter()
                    .filter(move |it| takes_lemmas && it.declaration() == DeclarationId::Function(function))
            };
            let lemmas = |function| of(function).filter(is_below).copied().collect();
            let mut search = Search { encoder: &encoder, solver, interrupted: &|| false, lemmas: &lemmas };
            let (mut traces, mut used) = (Vec::new(), Vec::new());
            descent(&encoder, open, &mut |goal| {
                traces.push(match search.attempt(goal, EFFORT, &mut |_| false) {
                    Attempt::Proved { lemmas, trace, .. } => {
                        used.extend(lemmas);
                        trace.try_map(&mut |_| None)
                    }
                    _ => None,
                });
                traces.last().is_some_and(Option::is_some)
            })?;
            let lemmas = proved.iter().copied().filter(|lemma| used.contains(lemma)).collect();
            let (hypotheses, functions, data) = Default::default();
            Some(Derivation {
                aim: Aim::Termination(first),
                hypotheses,
                lemmas,
                functions,
                data,
                method: Method::Descent(traces),
            })
        })
    };
    context.termination.open_recursions().iter().filter_map(derive).collect()
}

/// What the functions outside the cycle promise, such as that a result is shorter than an argument.
fn claims_of_callees(program: &Program, open: &OpenRecursion) -> Vec<ClaimId> {
    let bodies = open.members.iter().flat_map(|member| program.walk(program[*member].body));
    let callees = bodies.filter_map(|expr| match program[expr].kind {
        ExprKind::Call { function, .. } if !open.members.contains(&function) => Some(function),
        _ => None,
    });
    callees.flat_map(|callee| program.claims_of(DeclarationId::Function(callee))).collect()
}
