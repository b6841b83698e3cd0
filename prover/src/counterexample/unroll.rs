//! Unrolling: the shape of the input is fixed, so that recursion comes to an end, and Z3 chooses the
//! scalars in it. This finds the rare number or string that testing never draws.

use flang_kernel::encode::{Encoder, Expansion, Goal, Inlining, Property};
use flang_kernel::logic::{Callee, Ctor, Logic, Sort, Term};
use flang_kernel::smt::NumberEncoding;
use flang_lang::ir::{ClaimId, Value, with_stack};
use flang_solver::{Answer, GaveUp, Solver};
use rustc_hash::FxHashMap;

use super::model;
use super::oracle::Oracle;
use super::plainness::Plainness;
use crate::inputs::{Grammar, Sampler};

/// For each round, the size of the shapes, and the value of the numbers that drive a recursion.
const SIZES: [u8; 9] = [0, 1, 2, 3, 4, 5, 6, 8, 12];
/// In Z3 resource units.
const BUDGET: u64 = 900_000;
const UNITS_PER_QUERY: u64 = 25_000;

pub fn search(
    oracle: &mut Oracle,
    claim: ClaimId,
    grammar: &Grammar,
    encoder: &Encoder,
    solver: &mut dyn Solver,
) -> Option<Vec<Value>> {
    let logic = encoder.logic();
    let no_lemmas = |_| Vec::new();
    let expand = |goal: &Goal| Expansion::new(encoder, &no_lemmas, goal, Inlining::Eager).ok();
    let (general, _) = encoder.goal(Property::Claim(claim), &[]).ok()?;
    // With no recursion, the attempt at a proof has asked all there is to ask about any input at all.
    if oracle.plainness == Plainness::Special && !logic.program.functions.iter().any(|it| it.opaque) {
        expand(&general)?.frontier().first()?;
    }

    let mut sampler = Sampler::new(grammar, 0);
    let mut asked = Vec::new();
    let mut left = oracle.scaled(BUDGET);
    for size in SIZES {
        let shape: Vec<_> = sampler.sized(size.into()).iter().map(|tree| tree.value.clone()).collect();
        let mut goal = shaped(logic, &general, &shape);
        let counters = counters(oracle, logic, &goal, &expand(&goal)?);
        pin(logic, &mut goal, &counters, size);
        for (shaped, input) in goal.inputs.iter().zip(&general.inputs) {
            let declared = logic.input_types.borrow().get(input).cloned();
            logic.input_types.borrow_mut().extend(declared.map(|ty| (*shaped, ty)));
        }
        let expansion = expand(&goal).filter(|expansion| !expansion.is_full())?;
        let fails = logic.not(logic.holds(expansion.conclusion));
        let scalars = logic.variables(&goal.inputs);
        let bounds = scalars.iter().flat_map(|scalar| oracle.plainness.bounds(logic, *scalar));
        let formula: Vec<_> = expansion.assumptions.iter().copied().chain(bounds).chain([fails]).collect();
        let encodings = NumberEncoding::for_formula(logic, &formula).into_iter();
        for encoding in encodings.filter(|encoding| *encoding != NumberEncoding::Floats) {
            let budget = u32::try_from(left / 3).unwrap_or(u32::MAX);
            let query = encoding.query(logic, &formula, &scalars, budget).ok()?;
            if asked.iter().any(|script| script == query.script()) {
                break;
            }
            asked.push(query.script().to_owned());
            // Z3 does not count the reading of a query.
            left = left.checked_sub(UNITS_PER_QUERY + query.script().len() as u64)?;
            let before = solver.spent();
            let answer = solver.solve(&query, oracle.interrupted);
            left = left.saturating_sub(solver.spent() - before);
            match answer {
                Answer::Unsatisfiable => break,
                Answer::Satisfiable(values) => {
                    let candidates = model::candidates(logic, encoding, &goal.inputs, &values);
                    if let Some(input) = candidates.into_iter().find(|input| oracle.confirms(input)) {
                        return Some(input);
                    }
                }
                Answer::Unknown(GaveUp::Budget) => {}
                Answer::Unknown(_) => return None,
            }
        }
    }
    None
}

/// `goal` for the inputs whose lists and trees are laid out as those of `shape` are.
fn shaped(logic: &Logic, goal: &Goal, shape: &[Value]) -> Goal {
    let mut replacements = FxHashMap::default();
    let mut pending: Vec<(Term, &Value)> = goal.inputs.iter().copied().zip(shape).collect();
    while let Some((term, value)) = pending.pop() {
        match (logic.as_construction(term), value) {
            (Some((_, fields)), Value::Data(data)) => pending.extend(fields.into_iter().zip(data.fields())),
            (None, Value::List(_) | Value::Data(_)) => {
                replacements.insert(term, skeleton(logic, logic.sort(term), value));
            }
            _ => {}
        }
    }
    let inputs = goal.inputs.iter().map(|input| substitute(logic, *input, &replacements)).collect();
    Goal { inputs, ..substituted(logic, goal, &replacements) }
}

/// A term like `value`, with a variable for each scalar and for each variant that holds no recursion.
fn skeleton(logic: &Logic, sort: Sort, value: &Value) -> Term {
    let program = logic.program;
    let is_recursive = |sort: &Sort| sort.parts(program).is_none_or(|parts| parts.contains(sort));
    match (&sort, value) {
        _ if sort.is_oversized() => logic.variable(sort),
        (Sort::List(item_sort), Value::List(list)) => {
            let item = |item| with_stack(|| skeleton(logic, Sort::clone(item_sort), item));
            let items: Vec<_> = list.iter().map(item).collect();
            items.into_iter().rfold(logic.nil(sort.clone()), |tail, head| logic.cons(head, tail))
        }
        (Sort::Data(id, _), Value::Data(data))
            if program[*id].constructors.len() == 1
                || sort.parts(program).is_none_or(|parts| parts.iter().any(is_recursive)) =>
        {
            let ctor = Ctor::Declared(data.constructor);
            let fields = sort.fields(program, ctor).into_iter().zip(data.fields());
            let fields = fields.map(|(sort, field)| with_stack(|| skeleton(logic, sort, field))).collect();
            logic.construct(ctor, fields, sort)
        }
        _ => logic.variable(sort),
    }
}

/// The numeric inputs on which the recursions that are still open descend.
fn counters(oracle: &Oracle, logic: &Logic, goal: &Goal, expansion: &Expansion) -> Vec<Term> {
    let mut descending = Vec::new();
    for (def, args) in expansion.frontier() {
        let Callee::Function(function, _) = logic.callee(*def) else { continue };
        match oracle.context.termination.argument(function).filter(|argument| !argument.params.is_empty()) {
            Some(argument) => descending.extend(argument.params.iter().map(|at| args[*at])),
            None => descending.extend(args),
        }
    }
    descending.retain(|arg| matches!(logic.sort(*arg), Sort::Number | Sort::Integer));
    let inputs = logic.variables(&goal.inputs);
    logic.variables(&descending).into_iter().filter(|variable| inputs.contains(variable)).collect()
}

fn pin(logic: &Logic, goal: &mut Goal, counters: &[Term], count: u8) {
    let constant = |counter: &Term| match logic.sort(*counter) {
        Sort::Number => Some((*counter, logic.number(count.into()))),
        Sort::Integer => Some((*counter, logic.integer(count))),
        _ => None,
    };
    let constants: Vec<_> = counters.iter().filter_map(constant).collect();
    *goal = substituted(logic, goal, &constants.iter().copied().collect());
    // The model must still give each of them its value.
    goal.assumptions.extend(constants.into_iter().map(|(counter, constant)| logic.equal(counter, constant)));
}

/// Leaves the inputs as they are.
fn substituted(logic: &Logic, goal: &Goal, replacements: &FxHashMap<Term, Term>) -> Goal {
    let mut goal = goal.clone();
    goal.assumptions.iter_mut().for_each(|term| *term = substitute(logic, *term, replacements));
    goal.conclusion = goal.conclusion.map(|term| substitute(logic, term, replacements));
    goal
}

fn substitute(logic: &Logic, term: Term, replacements: &FxHashMap<Term, Term>) -> Term {
    logic.rewrite(term, &mut |part| replacements.get(&part).copied())
}
