//! Structural lemmas, which follow from the form of a definition. They are proved like any other.

use flang_kernel::encode::Statement;
use flang_kernel::logic::{Callee, Def, ListFunction, Logic, LoopKind, Sort, Term};
use flang_lang::ir::EachKind;

use crate::induction::cases::View;

/// The parameters of `def`.
pub fn params(view: &View, def: Def) -> Option<Vec<Term>> {
    let logic = view.logic;
    let sorts = match logic.callee(def) {
        Callee::Function(function, type_args) => {
            let params = logic.program[function].scope.params().iter();
            params.map(|it| Sort::of(&it.ty.instantiate(&type_args))).collect()
        }
        Callee::Loop(each) => each.params,
        Callee::List(ListFunction::Length, list) => vec![list],
        Callee::List(ListFunction::Contains, list) => vec![list.clone(), list.item()?.clone()],
        _ => return None,
    };
    Some(logic.params(sorts))
}

/// What a loop, a length or a search makes of a list with one more item at its end.
pub fn on_appended(view: &View, def: Def) -> Option<Vec<Statement>> {
    let logic = view.logic;
    let params = params(view, def)?;
    let item = logic.param(params.len(), logic.sort(*params.first()?).item()?.clone());
    let append = |list, item| logic.list_call(ListFunction::Append, &[list, item]);
    let before = logic.call(def, &params);
    let after = logic.call(def, &[&[append(params[0], item)], &params[1..]].concat());
    let (value, returns) = match logic.callee(def) {
        Callee::List(ListFunction::Length, _) => (logic.offset(before.value, 1), before.returns),
        Callee::List(..) => (logic.or([before.value, logic.equal(item, params[1])]), before.returns),
        Callee::Loop(each) => {
            let mut args = params.clone();
            if each.kind == LoopKind::Fold {
                args[1] = before.value;
            }
            let round = logic.round(&each, &args, item);
            let (value, goes_on) = match each.kind {
                LoopKind::Fold => (round.value, logic.bool(true)),
                LoopKind::Each(EachKind::Map) => (append(before.value, round.value), logic.bool(true)),
                LoopKind::Each(EachKind::Filter) => {
                    (logic.ite(round.value, append(before.value, item), before.value), logic.bool(true))
                }
                LoopKind::Each(EachKind::ForAll) => (logic.and([before.value, round.value]), before.value),
            };
            (value, logic.and([before.returns, logic.implies(goes_on, round.returns)]))
        }
        _ => return None,
    };
    let sorts: Vec<_> = params.iter().chain([&item]).map(|param| logic.sort(*param)).collect();
    let equations = [logic.equal(after.value, value), logic.equal(after.returns, returns)].into_iter();
    let equations = equations.filter(|equation| logic.as_bool(view.normalise(*equation)).is_none());
    Some(equations.map(|equation| Statement::new(logic, sorts.clone(), &[], equation)).collect())
}

/// What lets a text be taken apart like a list: each lemma, and the term that calls for it.
pub fn on_texts(logic: &Logic) -> Vec<(Statement, Term)> {
    let [front, back, third] = [0, 1, 2].map(|position| logic.param(position, Sort::Text));
    let join = |left, right| logic.concat(left, right);
    let joined = join(front, back);
    let has_front = logic.not(logic.is_empty(front));
    let lemma = |arity, premises: &[Term], conclusion| {
        Statement::new(logic, vec![Sort::Text; arity], premises, conclusion)
    };
    let begins_with_front = logic.and([
        logic.not(logic.is_empty(joined)),
        logic.equal(logic.head(joined), logic.head(front)),
        logic.equal(logic.tail(joined), join(logic.tail(front), back)),
    ]);
    let (head, tail) = (logic.head(front), logic.tail(front));
    let is_its_parts = logic.and([
        logic.equal(join(head, tail), front),
        logic.not(logic.is_empty(head)),
        logic.equal(logic.head(head), head),
        logic.is_empty(logic.tail(head)),
    ]);
    let regrouped = [join(joined, third), join(front, join(back, third))];
    vec![
        (lemma(2, &[has_front], begins_with_front), logic.is_empty(joined)),
        (lemma(1, &[has_front], is_its_parts), head),
        (lemma(3, &[], logic.equal(regrouped[0], regrouped[1])), regrouped[0]),
    ]
}
