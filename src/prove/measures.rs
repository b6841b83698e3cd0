//! Termination by the solver, for the recursions that the source alone does not show to end.
//! **Trusted** to report only the steps that were proved.
//!
//! The solver says which quantities each recursive call keeps or lowers, and the size-change
//! principle combines those, which covers measures in dictionary order and swapped arguments.

use flang_solver::Solver;

use super::derivation::{Aim, Derivation, Method};
use super::encode::{Encoder, Goal, Inlining, Property, Recursion};
use super::logic::{Head, Term};
use super::related::Relations;
use super::search::{Attempt, Effort, Search};
use super::{Bench, Extent, Knowledge, Subject};
use crate::core::{ClaimId, ExprKind, FunctionId, Owner, Program};
use crate::termination::{Measured, OpenRecursion, Step};

/// For one cycle of calls.
const MAX_GOALS: usize = 120;
/// For the claims of callees, which are proved again once termination is known.
const LEMMA_EFFORT: f64 = 0.2;
/// A comparison is about the calls as they are written, so no recursion is inlined.
const EFFORT: Effort = Effort { invariants: false, inlining: Inlining::Flat, ..Effort::LIGHT };

pub fn find_measures(subject: Subject, solver: &mut dyn Solver, interrupted: &dyn Fn() -> bool) -> Measured {
    let mut measured = Measured::default();
    let is_own = |open: &&OpenRecursion| !subject.program.is_from_library(Owner::Function(open.members[0]));
    for open in subject.termination.open_recursions().iter().filter(is_own) {
        let encoder = Encoder::new(subject.program, subject.termination);
        let attempt = |knowledge: &Knowledge, solver: &mut dyn Solver| {
            let lemmas = |function| knowledge.lemmas(function, &[]);
            let mut search = Search { encoder: &encoder, solver, interrupted, lemmas: &lemmas };
            descent(&encoder, open, &mut |goal| search.proves(goal, EFFORT))
        };
        let found = attempt(&Knowledge::default(), solver).or_else(|| {
            let claims =
                Some(claims_of_callees(subject.program, open)).filter(|claims| !claims.is_empty())?;
            let (_, knowledge) = super::verify(
                subject,
                &Extent::Claims(claims),
                LEMMA_EFFORT,
                &mut Bench { solver, interrupted },
            );
            attempt(&knowledge, solver)
        });
        measured.extend(found.into_iter().flatten());
    }
    measured
}

/// The same again as derivations, with the `proved` properties of callees as lemmas. `subject` knows of
/// termination only what the source shows.
pub fn derive_measures(subject: Subject, proved: &[Property], solver: &mut dyn Solver) -> Vec<Derivation> {
    let relations = Relations::of(subject.program);
    let derive = |open: &OpenRecursion| {
        let (encoder, first) = (Encoder::new(subject.program, subject.termination), open.members[0]);
        let is_below = |it: &&Property| !relations.reach(&[it.owner()]).contains(&Owner::Function(first));
        [false, true].into_iter().find_map(|takes_lemmas| {
            let of = |function| {
                proved.iter().filter(move |it| takes_lemmas && it.owner() == Owner::Function(function))
            };
            let lemmas = |function| of(function).filter(is_below).copied().collect();
            let mut search = Search { encoder: &encoder, solver, interrupted: &|| false, lemmas: &lemmas };
            let (mut routes, mut used) = (Vec::new(), Vec::new());
            descent(&encoder, open, &mut |goal| {
                routes.push(match search.attempt(goal, EFFORT, &mut |_| false) {
                    Attempt::Proved { lemmas, route, .. } => {
                        used.extend(lemmas);
                        route.try_map(&mut |_| None)
                    }
                    _ => None,
                });
                routes.last().is_some_and(Option::is_some)
            })?;
            let lemmas = proved.iter().copied().filter(|lemma| used.contains(lemma)).collect();
            let (hypotheses, functions, data) = Default::default();
            Some(Derivation {
                aim: Aim::Termination(first),
                hypotheses,
                lemmas,
                functions,
                data,
                method: Method::Descent(routes),
            })
        })
    };
    subject.termination.open_recursions().iter().filter_map(derive).collect()
}

/// What the functions outside the cycle promise, such as that a result is shorter than an argument.
fn claims_of_callees(program: &Program, open: &OpenRecursion) -> Vec<ClaimId> {
    let bodies = open.members.iter().flat_map(|member| program.walk(program[*member].body));
    let callees = bodies.filter_map(|expr| match program[expr].kind {
        ExprKind::Call { function, .. } if !open.members.contains(&function) => Some(function),
        _ => None,
    });
    callees.flat_map(|callee| program.claims_of(Owner::Function(callee))).collect()
}

/// For each member, the parameters in the quantities that fall; `None` if the cycles may not end.
pub(super) fn descent(
    encoder: &Encoder,
    open: &OpenRecursion,
    proves: &mut dyn FnMut(&Goal) -> bool,
) -> Option<Measured> {
    let logic = &encoder.logic;
    let members: Vec<Recursion> = open
        .members
        .iter()
        .map(|member| encoder.recursion(*member, &open.members).ok())
        .collect::<Option<_>>()?;
    let quantities = |function: FunctionId| {
        members.iter().filter(move |member| member.function == function).flat_map(|member| &member.quantities)
    };
    let mut questions = Vec::new();
    for (caller, call) in
        members.iter().flat_map(|caller| caller.calls.iter().map(move |call| (caller, call)))
    {
        for (to, quantity) in quantities(call.callee).enumerate() {
            let new = logic.instantiate(*quantity, &call.args);
            let olds = caller.quantities.iter().copied().enumerate();
            let related =
                olds.filter(|(from, old)| *from == to || *old == new || call.callee != caller.function);
            questions.extend(related.map(|(from, old)| (from, to, caller, call, old, new)));
        }
    }
    questions.sort_by_key(|(from, to, ..)| (*from.max(to), from != to));

    let (mut steps, mut falling, mut goals) = (Vec::new(), Vec::new(), 0);
    for (from, to, caller, call, old, new) in questions {
        let mut holds = |is_strict| {
            goals += 1;
            goals <= MAX_GOALS && proves(&caller.goal(logic, call, old, new, is_strict))
        };
        if old != new && !holds(false) {
            continue;
        }
        let is_strict = old != new && holds(true);
        steps.push(Step { site: call.site, from, to, is_strict });
        falling.extend(is_strict.then_some((caller.function, old)));
        if open.ends_by(logic.program, &steps) {
            return Some(open.members.iter().map(|it| (*it, parameters(encoder, *it, &falling))).collect());
        }
    }
    None
}

fn parameters(encoder: &Encoder, function: FunctionId, falling: &[(FunctionId, Term)]) -> Vec<usize> {
    let own: Vec<_> = falling.iter().filter(|(owner, _)| *owner == function).map(|(_, term)| *term).collect();
    let position =
        |term| if let Head::Param(position) = encoder.logic.node(term).head { Some(position) } else { None };
    let mut positions: Vec<_> = encoder.logic.subterms(&own).into_iter().filter_map(position).collect();
    positions.sort_unstable();
    positions
}
