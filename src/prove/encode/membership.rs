//! Facts about the items and lengths of lists that would otherwise each need an induction.

use crate::core::EachKind;
use crate::prove::logic::{Callee, Def, ListFunction, Logic, Loop, LoopKind, Op, Term};

/// What is true of one call.
pub fn of_call(logic: &Logic, def: Def, args: &[Term]) -> Vec<Term> {
    let call = logic.call(def, args);
    match logic.callee(def) {
        Callee::List(function, _) => {
            of_list_function(logic, function, args, call.value).into_iter().collect()
        }
        Callee::Loop(each @ Loop { kind: LoopKind::Each(kind), .. }) => {
            let (list, culprit) = (args[0], witness(logic, def, args));
            let round = logic.round(&each, args, culprit);
            let blames = |succeeds, round_succeeds| {
                logic.or([succeeds, logic.and([logic.contains(list, culprit), logic.not(round_succeeds)])])
            };
            let lengths = |relation| {
                logic.implies(
                    call.returns,
                    logic.test(relation, &[call.value, list].map(|it| logic.length(it))),
                )
            };
            match kind {
                EachKind::ForAll => vec![blames(logic.holds(call), logic.holds(round))],
                EachKind::Map => vec![blames(call.returns, round.returns), lengths(Op::Equal)],
                EachKind::Filter => vec![blames(call.returns, round.returns), lengths(Op::AtMost)],
            }
        }
        _ => Vec::new(),
    }
}

fn of_list_function(logic: &Logic, function: ListFunction, args: &[Term], value: Term) -> Option<Term> {
    let (list, zero) = (args[0], logic.integer(0));
    Some(match function {
        ListFunction::Length => logic
            .and([logic.at_most(zero, value), logic.equal(logic.is_empty(list), logic.equal(value, zero))]),
        ListFunction::Append => logic.and([
            logic.equal(logic.length(value), logic.offset(logic.length(list), 1)),
            logic.contains(value, args[1]),
        ]),
        ListFunction::Item => {
            let inside = logic.and([logic.at_most(zero, args[1]), logic.less(args[1], logic.length(list))]);
            logic.implies(inside, logic.contains(list, value))
        }
        ListFunction::Characters => logic.equal(logic.length(value), logic.length(list)),
        ListFunction::Contains | ListFunction::NonDecreasing | ListFunction::Join | ListFunction::Split => {
            return None;
        }
    })
}

/// What is true of one call and any `item`. Nothing, if the item is of another sort.
pub fn of_item(logic: &Logic, def: Def, args: &[Term], item: Term) -> Vec<Term> {
    let (list, call) = (args[0], logic.call(def, args));
    let belongs =
        |list| (logic.sort(list).item() == Some(&logic.sort(item))).then(|| logic.contains(list, item));
    let (in_operand, in_result) = (belongs(list), belongs(call.value));
    let each = match (logic.callee(def), in_operand, in_result) {
        (Callee::List(ListFunction::Append, _), Some(before), Some(after)) => {
            return vec![logic.equal(after, logic.or([before, logic.equal(args[1], item)]))];
        }
        (Callee::Loop(each), ..) => each,
        _ => return Vec::new(),
    };
    let mut facts = Vec::new();
    if let Some(given) = in_operand {
        let round = logic.round(&each, args, item);
        facts.extend(match (each.kind, in_result) {
            (LoopKind::Each(EachKind::ForAll), _) => {
                Some(logic.implies(logic.and([call.value, given]), logic.holds(round)))
            }
            (LoopKind::Each(EachKind::Map), _) => Some(
                logic.implies(given, logic.and([round.returns, logic.contains(call.value, round.value)])),
            ),
            (LoopKind::Each(EachKind::Filter), Some(kept)) => Some(logic.and([
                logic.implies(given, round.returns),
                logic.equal(kept, logic.and([given, round.value])),
            ])),
            _ => None,
        });
    }
    if let (LoopKind::Each(EachKind::Map), Some(produced)) = (each.kind, in_result) {
        let source = witness(logic, def, &[args, &[item]].concat());
        let round = logic.round(&each, args, source);
        let origin = logic.and([logic.contains(list, source), round.returns, logic.equal(round.value, item)]);
        facts.push(logic.implies(produced, origin));
    }
    facts.into_iter().map(|fact| logic.implies(call.returns, fact)).collect()
}

/// An item of a prefix is an item of the whole.
pub fn of_prefix(logic: &Logic, list: Term, item: Term) -> Term {
    match logic.operands(Op::Prefix, list) {
        Some(whole) => logic.implies(logic.contains(list, item), logic.contains(whole[0], item)),
        None => logic.bool(true),
    }
}

/// Each number of `subject`s is used for one statement only, so a choice that suits it exists.
fn witness(logic: &Logic, def: Def, subject: &[Term]) -> Term {
    logic.op(Op::Witness(def), subject, logic.sort(logic.head(subject[0])))
}
