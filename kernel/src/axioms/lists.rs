//! Facts about the items and lengths of lists that would otherwise each need an induction.

use flang_lang::ir::{Arithmetic, EachKind};

use super::text;
use crate::logic::{Callee, Def, Head, ListFunction, Logic, Loop, LoopKind, Op, Sort, Term};

/// No list or text that is an input is longer than this, and no such tree has more parts, since it would fit no
/// memory. The bound keeps sums of a few lengths exact.
pub const MAX_INPUT_LENGTH: u64 = 1 << 50;

/// What is true of one call.
pub fn of_call(logic: &Logic, def: Def, args: &[Term]) -> Vec<Term> {
    let call = logic.call(def, args);
    match logic.callee(def) {
        Callee::List(function, _) => of_list_function(logic, function, args, call.value),
        Callee::Loop(each @ Loop { kind: LoopKind::Each(kind), .. }) => {
            let list = args[0];
            let chosen = witness(logic, def, args);
            let round = logic.round(&each, args, chosen);
            let unless_one_fails = |succeeds, round_succeeds| {
                logic.or([succeeds, logic.and([logic.contains(list, chosen), logic.not(round_succeeds)])])
            };
            let lists = [call.value, list];
            let lengths = |op| logic.implies(call.returns, logic.test(op, &lists.map(|it| logic.length(it))));
            match kind {
                // A quantifier is true unless its body fails, or is false, on some item.
                EachKind::ForAll => vec![unless_one_fails(logic.holds(call), logic.holds(round))],
                // A map returns unless its body fails on some item, and it keeps the length.
                EachKind::Map => vec![unless_one_fails(call.returns, round.returns), lengths(Op::Equal)],
                // A filter returns unless its test fails on some item, and returns the list as it is unless the test
                // fails or is false on some item. One item serves both: one that fails if there is one, and else one
                // that is dropped. The result is no longer than the list, and is empty or has an item.
                EachKind::Filter => vec![
                    unless_one_fails(call.returns, round.returns),
                    unless_one_fails(
                        logic.and([call.returns, logic.equal(call.value, list)]),
                        logic.holds(round),
                    ),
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
    let list = args[0];
    let zero = logic.integer(0);
    let join = |pieces, separator| logic.list_call(ListFunction::Join, &[pieces, separator]);
    match function {
        // A length is not negative, and only that of the empty list is 0.
        // That of a range is the distance between its ends.
        ListFunction::Length => {
            let of_range = ends(logic, list).map(|[from, to]| {
                logic.equal(
                    value,
                    logic.ite(logic.less(from, to), logic.arithmetic(Arithmetic::Subtract, to, from), zero),
                )
            });
            let of_any =
                [logic.at_most(zero, value), logic.equal(logic.is_empty(list), logic.equal(value, zero))];
            of_any.into_iter().chain(of_range).collect()
        }
        // Storing an item keeps the length.
        ListFunction::Store => vec![logic.equal(logic.length(value), logic.length(list))],
        // Adding an item makes a list longer by one, and the list then contains it.
        ListFunction::Append => vec![
            logic.equal(logic.length(value), logic.offset(logic.length(list), 1)),
            logic.contains(value, args[1]),
        ],
        // A list contains the item at any index inside it.
        ListFunction::Item => {
            let inside = logic.and([logic.at_most(zero, args[1]), logic.less(args[1], logic.length(list))]);
            let facts =
                [logic.contains(list, value)].into_iter().chain(at_index(logic, list, args[1], value));
            facts.map(|fact| logic.implies(inside, fact)).collect()
        }
        // A prefix of a length that the list has is that long, and one of its whole length is the list.
        ListFunction::Prefix => {
            let (count, length) = (args[1], logic.length(list));
            vec![
                logic.implies(logic.between(zero, count, length), logic.equal(logic.length(value), count)),
                logic.implies(logic.at_most(length, count), logic.equal(value, list)),
            ]
        }
        // A list that contains something is not empty.
        // A range contains what lies between its ends.
        ListFunction::Contains => {
            let of_range = logic.operands(Op::Range, list).map(|ends| {
                logic.equal(value, logic.and([logic.at_most(ends[0], args[1]), logic.less(args[1], ends[1])]))
            });
            [logic.implies(value, logic.not(logic.is_empty(list)))].into_iter().chain(of_range).collect()
        }
        // A text has as many characters as its length says.
        ListFunction::Characters => vec![logic.equal(logic.length(value), logic.length(list))],
        ListFunction::Split => text::of_split(logic, list, args[1], value),
        ListFunction::Join => match as_call(logic, list) {
            // Joining by the separator undoes splitting.
            Some((_, Callee::List(ListFunction::Split, _), inner)) => {
                vec![logic.implies(logic.equal(inner[1], args[1]), logic.equal(value, inner[0]))]
            }
            // Joining the characters by nothing restores the text.
            Some((_, Callee::List(ListFunction::Characters, _), inner)) => {
                vec![logic.implies(logic.is_empty(args[1]), logic.equal(value, inner[0]))]
            }
            // One more piece adds a separator and that piece, unless it is the first.
            Some((_, Callee::List(ListFunction::Append, _), inner)) => {
                let longer = logic.concat(join(inner[0], args[1]), logic.concat(args[1], inner[1]));
                vec![logic.equal(value, logic.ite(logic.is_empty(inner[0]), inner[1], longer))]
            }
            _ => Vec::new(),
        },
        ListFunction::NonDecreasing => Vec::new(),
    }
}

/// Of a range, as integers.
fn ends(logic: &Logic, list: Term) -> Option<[Term; 2]> {
    let ends = logic.operands(Op::Range, list)?;
    Some([0, 1].map(|at| logic.op(Op::IntegerOf, &[ends[at]], Sort::Integer)))
}

/// A range is empty unless its first end is the lesser, and then it starts with that.
pub fn of_range(logic: &Logic, range: Term) -> Term {
    let [from, to] = [0, 1].map(|at| logic.node(range).args[at]);
    let starts = logic.and([logic.not(logic.is_empty(range)), logic.equal(logic.head(range), from)]);
    logic.ite(logic.less(from, to), starts, logic.is_empty(range))
}

fn as_call(logic: &Logic, term: Term) -> Option<(Def, Callee, Vec<Term>)> {
    let node = logic.node(term);
    if let Head::Call(def) = node.head { Some((def, logic.callee(def), node.args.clone())) } else { None }
}

/// Where `item`, at an `index` inside `list`, came from, if a built-in form made that list.
fn at_index(logic: &Logic, list: Term, index: Term, item: Term) -> Option<Term> {
    // A range counts up from its first end.
    if let Some([from, _]) = ends(logic, list) {
        let counted = logic.arithmetic(Arithmetic::Add, from, index);
        return Some(logic.equal(logic.op(Op::IntegerOf, &[item], Sort::Integer), counted));
    }
    let (def, callee, args) = as_call(logic, list)?;
    let source = || logic.list_call(ListFunction::Item, &[args[0], index]);
    Some(match callee {
        // Adding an item leaves the others in place, and puts it last.
        Callee::List(ListFunction::Append, _) => {
            logic.equal(item, logic.ite(logic.less(index, logic.length(args[0])), source(), args[1]))
        }
        // Storing an item and cutting a list short leave the others in place.
        Callee::List(ListFunction::Store, _) => {
            logic.equal(item, logic.ite(logic.equal(index, args[1]), args[2], source()))
        }
        Callee::List(ListFunction::Prefix, _) => logic.equal(item, source()),
        // The characters of a text are in their order.
        Callee::List(ListFunction::Characters, _) => {
            logic.equal(item, logic.slice(args[0], index, logic.integer(1)))
        }
        // A map that returns puts the image of each item at the index of that item.
        Callee::Loop(each) if each.kind == LoopKind::Each(EachKind::Map) => {
            let image = logic.round(&each, &args, source()).value;
            logic.implies(logic.call(def, &args).returns, logic.equal(item, image))
        }
        _ => return None,
    })
}

/// Whether [`of_item`] may have something to say of a call of `def`.
pub fn relates_items(logic: &Logic, def: Def) -> bool {
    use ListFunction::{Append, Characters, Join, Prefix, Split, Store};
    match logic.callee(def) {
        Callee::List(function, _) => matches!(function, Append | Characters | Join | Prefix | Split | Store),
        Callee::Loop(each) => each.kind != LoopKind::Fold,
        _ => false,
    }
}

/// What is true of one call and any `item`. Nothing, if the item is of another sort.
pub fn of_item(logic: &Logic, def: Def, args: &[Term], item: Term) -> Vec<Term> {
    of_item_in(logic, def, args, item, |_| true)
}

/// The same, but a map speaks of `item` only as an item of the lists that `is_wanted`.
pub fn of_item_in(
    logic: &Logic,
    def: Def,
    args: &[Term],
    item: Term,
    is_wanted: impl Fn(Term) -> bool,
) -> Vec<Term> {
    let list = args[0];
    let call = logic.call(def, args);
    let belongs =
        |list| (logic.sort(list).item() == Some(&logic.sort(item))).then(|| logic.contains(list, item));
    let in_operand = belongs(list);
    let in_result = belongs(call.value);
    let each = match (logic.callee(def), in_operand, in_result) {
        // After adding, a list contains what it did before and the new item, and nothing else.
        (Callee::List(ListFunction::Append, _), Some(before), Some(after)) => {
            return vec![logic.equal(after, logic.or([before, logic.equal(args[1], item)]))];
        }
        // After storing, a list contains nothing but the new item and those that it had.
        (Callee::List(ListFunction::Store, _), Some(before), Some(after)) => {
            return vec![logic.implies(after, logic.or([before, logic.equal(args[2], item)]))];
        }
        // An item of a prefix is an item of the whole.
        (Callee::List(ListFunction::Prefix, _), Some(whole), Some(part)) => {
            return vec![logic.implies(part, whole)];
        }
        // A joined text contains each of its pieces.
        (Callee::List(ListFunction::Join, _), Some(is_piece), _) => {
            return vec![logic.implies(is_piece, logic.text_contains(call.value, item))];
        }
        (Callee::List(ListFunction::Characters, _), _, Some(_)) => {
            return vec![text::of_character(logic, list, item)];
        }
        // Each piece of a text occurs in it, and has no separator inside unless that is empty.
        (Callee::List(ListFunction::Split, _), _, Some(is_piece)) => {
            let is_whole = logic.or([logic.is_empty(args[1]), logic.not(logic.text_contains(item, args[1]))]);
            return vec![logic.implies(is_piece, logic.and([is_whole, logic.text_contains(list, item)]))];
        }
        (Callee::Loop(each), ..) => each,
        _ => return Vec::new(),
    };
    // All that follows is said only of a loop that returns.
    let mut facts = Vec::new();
    if let Some(given) = in_operand {
        let round = logic.round(&each, args, item);
        facts.extend(match (each.kind, in_result) {
            // The body of a true quantifier is true of each item.
            (LoopKind::Each(EachKind::ForAll), _) => {
                Some(logic.implies(logic.and([call.value, given]), logic.holds(round)))
            }
            // The body of a map returns on each item, and the result contains that image.
            (LoopKind::Each(EachKind::Map), _) if is_wanted(list) => Some(
                logic.implies(given, logic.and([round.returns, logic.contains(call.value, round.value)])),
            ),
            // The test of a filter returns on each item. The result contains just those that pass, and is
            // shorter than the list if one does not.
            (LoopKind::Each(EachKind::Filter), Some(kept)) => Some(logic.and([
                logic.implies(given, round.returns),
                logic.equal(kept, logic.and([given, round.value])),
                logic.or([kept, logic.not(given), logic.less(logic.length(call.value), logic.length(list))]),
            ])),
            _ => None,
        });
    }
    // Each item of the result of a map is the image of some item.
    if let (LoopKind::Each(EachKind::Map), Some(produced)) = (each.kind, in_result)
        && is_wanted(call.value)
    {
        let source = witness(logic, def, &[args, &[item]].concat());
        let round = logic.round(&each, args, source);
        let origin = logic.and([logic.contains(list, source), round.returns, logic.equal(round.value, item)]);
        facts.push(logic.implies(produced, origin));
    }
    facts.into_iter().map(|fact| logic.implies(call.returns, fact)).collect()
}

/// An item that a fact says to exist. For one definition, each length of `context` serves one such choice
/// only, so no two facts ask different things of it.
fn witness(logic: &Logic, def: Def, context: &[Term]) -> Term {
    logic.op(Op::Witness(def), context, logic.sort(logic.head(context[0])))
}
