//! Facts about the items and lengths of lists that would otherwise each need an induction.

use flang_lang::ir::EachKind;

use super::text;
use crate::logic::{Callee, Def, Head, ListFunction, Logic, Loop, LoopKind, Op, Sort, Term};

/// What is true of one call.
pub fn of_call(logic: &Logic, def: Def, args: &[Term]) -> Vec<Term> {
    let call = logic.call(def, args);
    match logic.callee(def) {
        Callee::List(function, _) => of_list_function(logic, function, args, call.value),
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
                // The culprit is an item on which the test fails if there is one, and else one that is dropped.
                EachKind::Filter => vec![
                    blames(call.returns, round.returns),
                    blames(logic.and([call.returns, logic.equal(call.value, list)]), logic.holds(round)),
                    lengths(Op::AtMost),
                    logic.or([
                        logic.is_empty(call.value),
                        logic.contains(call.value, witness(logic, def, &[args, &[call.value]].concat())),
                    ]),
                ],
            }
        }
        _ => Vec::new(),
    }
}

fn of_list_function(logic: &Logic, function: ListFunction, args: &[Term], value: Term) -> Vec<Term> {
    let (list, zero) = (args[0], logic.integer(0));
    let join = |pieces, separator| logic.list_call(ListFunction::Join, &[pieces, separator]);
    match function {
        ListFunction::Length => {
            vec![logic.at_most(zero, value), logic.equal(logic.is_empty(list), logic.equal(value, zero))]
        }
        ListFunction::Append => vec![
            logic.equal(logic.length(value), logic.offset(logic.length(list), 1)),
            logic.contains(value, args[1]),
        ],
        ListFunction::Item => {
            let inside = logic.and([logic.at_most(zero, args[1]), logic.less(args[1], logic.length(list))]);
            let facts =
                [logic.contains(list, value)].into_iter().chain(at_index(logic, list, args[1], value));
            facts.map(|fact| logic.implies(inside, fact)).collect()
        }
        ListFunction::Contains => vec![logic.implies(value, logic.not(logic.is_empty(list)))],
        ListFunction::Characters => vec![logic.equal(logic.length(value), logic.length(list))],
        ListFunction::Split => text::of_split(logic, list, args[1], value),
        ListFunction::Join => match as_call(logic, list) {
            Some((_, Callee::List(ListFunction::Split, _), inner)) => {
                vec![logic.implies(logic.equal(inner[1], args[1]), logic.equal(value, inner[0]))]
            }
            Some((_, Callee::List(ListFunction::Characters, _), inner)) => {
                vec![logic.implies(logic.is_empty(args[1]), logic.equal(value, inner[0]))]
            }
            Some((_, Callee::List(ListFunction::Append, _), inner)) => {
                let concat = |left, right| logic.op(Op::Concat, &[left, right], Sort::Text);
                let longer = concat(join(inner[0], args[1]), concat(args[1], inner[1]));
                vec![logic.equal(value, logic.ite(logic.is_empty(inner[0]), inner[1], longer))]
            }
            _ => Vec::new(),
        },
        ListFunction::NonDecreasing => Vec::new(),
    }
}

fn as_call(logic: &Logic, term: Term) -> Option<(Def, Callee, Vec<Term>)> {
    let node = logic.node(term);
    if let Head::Call(def) = node.head { Some((def, logic.callee(def), node.args.clone())) } else { None }
}

/// Where `item`, at an `index` inside `list`, came from, if a built-in form made that list.
fn at_index(logic: &Logic, list: Term, index: Term, item: Term) -> Option<Term> {
    let (def, callee, args) = as_call(logic, list)?;
    let source = || logic.list_call(ListFunction::Item, &[args[0], index]);
    Some(match callee {
        Callee::List(ListFunction::Append, _) => {
            logic.equal(item, logic.ite(logic.less(index, logic.length(args[0])), source(), args[1]))
        }
        Callee::List(ListFunction::Characters, _) => {
            logic.equal(item, logic.slice(args[0], index, logic.integer(1)))
        }
        Callee::Loop(each) if each.kind == LoopKind::Each(EachKind::Map) => {
            let image = logic.round(&each, &args, source()).value;
            logic.implies(logic.call(def, &args).returns, logic.equal(item, image))
        }
        _ => return None,
    })
}

/// Whether [`of_item`] may have something to say of a call of `def`.
pub fn relates_items(logic: &Logic, def: Def) -> bool {
    use ListFunction::{Append, Characters, Join, Split};
    match logic.callee(def) {
        Callee::List(function, _) => matches!(function, Append | Characters | Join | Split),
        Callee::Loop(each) => each.kind != LoopKind::Fold,
        _ => false,
    }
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
        (Callee::List(ListFunction::Join, _), Some(is_piece), _) => {
            return vec![logic.implies(is_piece, logic.test(Op::TextContains, &[call.value, item]))];
        }
        (Callee::List(ListFunction::Characters, _), _, Some(_)) => {
            return vec![text::of_character(logic, list, item)];
        }
        (Callee::List(ListFunction::Split, _), _, Some(is_piece)) => {
            let is_whole = logic
                .or([logic.is_empty(args[1]), logic.not(logic.test(Op::TextContains, &[item, args[1]]))]);
            return vec![
                logic.implies(is_piece, logic.and([is_whole, logic.test(Op::TextContains, &[list, item])])),
            ];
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
                logic.or([kept, logic.not(given), logic.less(logic.length(call.value), logic.length(list))]),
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

/// Each number of `context`s is used for one statement only, so a choice that suits it exists.
fn witness(logic: &Logic, def: Def, context: &[Term]) -> Term {
    logic.op(Op::Witness(def), context, logic.sort(logic.head(context[0])))
}
