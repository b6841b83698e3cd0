use flang_lang::ir::FunctionId;
use flang_lang::termination::{Measured, OpenRecursion, Step};

use crate::encode::{Encoder, Goal, Recursion};
use crate::logic::{Head, Term};

/// For one cycle of calls.
const MAX_GOALS: usize = 120;

/// For each member, the parameters in the quantities that fall; `None` if the cycles may not end.
pub fn descent(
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
    let own: Vec<_> =
        falling.iter().filter(|(declaration, _)| *declaration == function).map(|(_, term)| *term).collect();
    let position =
        |term| if let Head::Param(position) = encoder.logic.node(term).head { Some(position) } else { None };
    let mut positions: Vec<_> = encoder.logic.subterms(&own).into_iter().filter_map(position).collect();
    positions.sort_unstable();
    positions
}
