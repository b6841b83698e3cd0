//! Loops, and the obligations inside them.

use dashu_int::IBig;
use flang_lang::ir::{ExprId, Slot};

use super::Encoded;
use super::translate::{ObligationKind, Translation};
use crate::logic::{Def, ListFunction, LoopKind, Op, Outcome, Sort, Term};

/// A loop ends if it cannot make 2 to this power of rounds. Any number would do, and this one is past what two
/// counters can count.
const ROUND_BITS: usize = 130;

impl Translation<'_, '_> {
    /// `slots` are the item and, in a fold, the accumulator; `operands` the list and the start value.
    pub(super) fn repeat(
        &mut self,
        kind: LoopKind,
        operands: &[ExprId],
        slots: &[Slot],
        body: ExprId,
    ) -> Encoded<Term> {
        let logic = self.logic;
        let operands = self.values(operands)?;
        let list = operands[0];
        let item = logic.item_variable(list);
        let accumulator = operands.get(1).map(|start| logic.variable(logic.sort(*start)));
        let bound: Vec<_> = std::iter::once(item).chain(accumulator).collect();
        slots.iter().zip(&bound).for_each(|(slot, variable)| self.bind(*slot, *variable));

        let first_inside = self.obligations.as_ref().map_or(0, Vec::len);
        self.loop_depth += 1;
        let step = self.under(logic.contains(list, item), body)?;
        self.loop_depth -= 1;
        let (def, args) = logic.close_loop(kind, &operands, &bound, step);
        if let Some(accumulator) = accumulator {
            self.place_in_fold(first_inside, [item, accumulator], def, &args);
        }
        Ok(self.proceed(logic.call(def, &args)))
    }

    /// A `while` loop is a fold whose rounds do nothing once the condition is false, over a list of which nothing is
    /// known. It returns if the condition is false after that fold. This is exact when the list is as long as the
    /// condition is often evaluated, and a loop that never ends returns for no list.
    pub(super) fn repeat_while(
        &mut self,
        expr: ExprId,
        start: ExprId,
        slot: Slot,
        condition: ExprId,
        body: ExprId,
    ) -> Encoded<Term> {
        let logic = self.logic;
        let start = self.value(start)?;
        let bound @ [_, state] = [Sort::Bool, logic.sort(start)].map(|sort| logic.variable(sort));
        self.bind(slot, state);

        let first_inside = self.obligations.as_ref().map_or(0, Vec::len);
        self.loop_depth += 1;
        let test = self.under(logic.bool(true), condition)?;
        let round = self.under(logic.holds(test), body)?;
        self.loop_depth -= 1;
        let step = self.choose(test.value, round, logic.total(state))?;
        let step = Outcome { returns: logic.and([test.returns, step.returns]), ..step };

        let any_rounds = logic.variable(Sort::Bool.list());
        let (def, mut args) = logic.close_loop(LoopKind::Fold, &[any_rounds, start], &bound, step);
        let test_after = |fold: Outcome| test.map(|term| logic.replace(term, state, fold.value));
        let unfinished = logic.call(def, &args);
        let goes_on = logic.and([unfinished.returns, logic.holds(test_after(unfinished))]);
        let are_few = logic.less(logic.length(any_rounds), logic.integer(IBig::ONE << ROUND_BITS));

        args[0] = logic.op(Op::Rounds(def), &args[1..], Sort::Bool.list());
        self.place_in_fold(first_inside, bound, def, &args);
        self.record(expr, goes_on, |_| ObligationKind::NoFault(are_few));
        let fold = logic.call(def, &args);
        let last = test_after(fold);
        let returns = logic.and([fold.returns, last.returns, logic.not(last.value)]);
        Ok(self.proceed(Outcome { returns, ..fold }))
    }

    /// For the obligations from `first` on, an accumulator is not just any value: it is the fold of the items before.
    fn place_in_fold(&mut self, first: usize, [item, accumulator]: [Term; 2], def: Def, args: &[Term]) {
        let logic = self.logic;
        let Some(obligations) = self.obligations.as_mut() else { return };
        let list = args[0];
        let done = logic.variable(Sort::Integer);
        let before = logic.list_call(ListFunction::Prefix, &[list, done]);
        let is_inside = logic.between(logic.integer(1), logic.offset(done, 1), logic.length(list));
        let so_far = logic.call(def, &[&[before], &args[1..]].concat());
        let is_counted = logic.operands(Op::Range, list).is_some();
        let position =
            is_counted.then(|| logic.equal(item, logic.list_call(ListFunction::Item, &[list, done])));
        for obligation in &mut obligations[first..] {
            obligation.change_terms(|term| logic.replace(term, accumulator, so_far.value));
            obligation.reached =
                logic.and([is_inside, so_far.returns, obligation.reached].into_iter().chain(position));
        }
    }
}
