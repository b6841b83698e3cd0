//! **Descent.** A cycle of calls ends if every endless chain of them would lower some integer quantity of
//! the arguments for ever. The solver says which quantities each call keeps or lowers, and the size-change
//! principle combines those, which covers measures in dictionary order and swapped arguments.

use flang_lang::ir::FunctionId;
use flang_lang::termination::{self, Measured, Step, Termination};

use super::{Assertion, Conditional, Tactic, Theorem};
use crate::encode::{Encoder, Recursion, RecursiveCall};
use crate::logic::{Head, Logic, Term};
use crate::theory::Theory;

/// For one cycle of calls.
const MAX_GOALS: usize = 120;

/// A quantity of a caller beside one of its callee, at one call.
struct Comparison<'r> {
    caller: &'r Recursion,
    call: &'r RecursiveCall,
    /// The positions of the two among the quantities of their functions.
    from: usize,
    to: usize,
    old: Term,
    new: Term,
}

/// That the open cycle whose first member is `first` ends, and for each member the parameters in the
/// quantities that fall. `tactic` is given the goals in a fixed order.
pub fn by_descent(
    encoder: &Encoder,
    first: FunctionId,
    tactic: &mut Tactic,
) -> Option<(Conditional, Measured)> {
    let logic = &encoder.logic;
    let cycles = encoder.theory().termination.open_recursions();
    let cycle = cycles.iter().find(|cycle| cycle.members[0] == first).filter(|_| !encoder.is_lenient())?;
    let members = cycle.members.iter().map(|member| encoder.recursion(*member, &cycle.members).ok());
    let members: Vec<_> = members.collect::<Option<_>>()?;

    let mut steps = Vec::new();
    let mut falling = Vec::new();
    let mut lemmas = Vec::new();
    let mut goals = 0;
    for Comparison { caller, call, from, to, old, new } in comparisons(logic, &members) {
        let mut holds = |is_strict| {
            goals += 1;
            let goal = (goals <= MAX_GOALS).then(|| caller.goal(logic, call, old, new, is_strict));
            let proof = goal.and_then(|goal| tactic(&goal).filter(|proof| proof.proves(encoder, &goal)));
            proof.map(|proof| lemmas.extend(proof.lemmas())).is_some()
        };
        if old != new && !holds(false) {
            continue;
        }
        let is_strict = old != new && holds(true);
        steps.push(Step { site: call.site, from, to, is_strict });
        falling.extend(is_strict.then_some((caller.function, old)));
        if cycle.ends_by(logic.program, &steps) {
            let measured = cycle.members.iter().map(|it| (*it, parameters(logic, *it, &falling))).collect();
            return Some((Conditional::new(encoder, Assertion::Termination(first), &lemmas, &[]), measured));
        }
    }
    None
}

/// The likeliest first.
fn comparisons<'r>(logic: &Logic, members: &'r [Recursion]) -> Vec<Comparison<'r>> {
    let mut comparisons = Vec::new();
    for caller in members {
        for call in &caller.calls {
            let callee = members.iter().filter(|member| member.function == call.callee);
            for (to, quantity) in callee.flat_map(|callee| &callee.quantities).enumerate() {
                let new = logic.instantiate(*quantity, &call.args);
                for (from, old) in caller.quantities.iter().copied().enumerate() {
                    if from == to || old == new || call.callee != caller.function {
                        comparisons.push(Comparison { caller, call, from, to, old, new });
                    }
                }
            }
        }
    }
    comparisons.sort_by_key(|it| (it.from.max(it.to), it.from != it.to));
    comparisons
}

fn parameters(logic: &Logic, function: FunctionId, falling: &[(FunctionId, Term)]) -> Vec<usize> {
    let own: Vec<_> = falling.iter().filter(|(of, _)| *of == function).map(|(_, term)| *term).collect();
    let position = |term| if let Head::Param(at) = logic.node(term).head { Some(at) } else { None };
    let mut positions: Vec<_> = logic.subterms(&own).into_iter().filter_map(position).collect();
    positions.sort_unstable();
    positions
}

impl Theory<'_> {
    /// What is known of termination once `theorems` are. `measured` only names parameters for reports.
    pub fn termination_given(self, theorems: &[Theorem], measured: &Measured) -> Termination {
        let ends = |first| theorems.iter().any(|it| it.proves(self, Assertion::Termination(first)));
        self.analyse(&ends, measured)
    }

    /// Runs `work` as if the cycles with these first members ended. All that it proves has that as a lemma.
    pub fn supposing_termination<T>(self, cycles: &[FunctionId], work: impl FnOnce(Theory) -> T) -> T {
        if cycles.is_empty() {
            return work(self);
        }
        let termination = self.analyse(&|first| cycles.contains(&first), &Measured::default());
        work(Theory { termination: &termination, supposed: cycles, ..self })
    }

    fn analyse(self, ends: &dyn Fn(FunctionId) -> bool, measured: &Measured) -> Termination {
        let ending = self.termination.open_recursions().iter().filter(|cycle| ends(cycle.members[0]));
        let members = ending.flat_map(|cycle| &cycle.members);
        let members = members.map(|it| (*it, measured.get(it).cloned().unwrap_or_default()));
        termination::analyse_with(self.program, &members.collect())
    }
}
