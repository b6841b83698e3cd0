//! From an invariant to a lemma about the result, by induction on the rounds.

use flang_kernel::encode::Statement;
use flang_kernel::logic::{Callee, Head, ListFunction, Op, Sort, Term};
use flang_kernel::rules::{Fact, LemmaId, Measure, Order};
use flang_lang::ir::DeclarationId;

use super::engine::{DIRECT, Engine, Setting};
use super::houdini::Invariant;
use super::iteration::Iteration;
use super::pool::flatten;
use super::shapes::{Call, for_all, literals, mentions, substitute};

impl Engine<'_, '_, '_> {
    /// What `invariant` gives for `goal`, which is flat: a lemma over its parameters.
    pub fn of_result(
        &mut self,
        iteration: &Iteration,
        invariant: &Invariant,
        goal: &Statement,
    ) -> Option<LemmaId> {
        match iteration.rounds {
            Some(rounds) => self.after_rounds(iteration, invariant, goal, rounds),
            None => self.after_recursion(iteration, invariant, goal),
        }
    }

    /// The invariant holds of folds over any prefix, and so over the one that the goal has.
    fn after_rounds(
        &mut self,
        iteration: &Iteration,
        invariant: &Invariant,
        goal: &Statement,
        rounds: Term,
    ) -> Option<LemmaId> {
        let logic = self.logic;
        let list = iteration.walks[0].whole;
        let holds = logic.and(invariant.parts.iter().copied());
        let never_fails = self.never_fails(iteration, holds, goal);
        let prefix = |count| logic.list_call(ListFunction::Prefix, &[list, count]);
        let state = |folded, count| -> Vec<_> {
            iteration.calls.iter().map(|fold| fold.with(0, folded).value(logic)).chain([count]).collect()
        };
        let of_folds = |folded, count| {
            let returns = logic.and(iteration.calls.iter().map(|fold| fold.with(0, folded).returns(logic)));
            let holds =
                logic.replace(iteration.at(logic, holds, &state(folded, count)), prefix(count), folded);
            if never_fails.is_some() { logic.and([returns, holds]) } else { logic.implies(returns, holds) }
        };
        let is_inside = |count| logic.between(logic.integer(0), count, logic.length(list));

        let arity = goal.params.len();
        let count = logic.param(arity, Sort::Integer);
        let sorts = [goal.params.clone(), vec![Sort::Integer]].concat();
        let premises = [iteration.context.as_slice(), &[is_inside(count)]].concat();
        let statement = Statement::new(logic, sorts, &premises, of_folds(prefix(count), count));
        let inputs = logic.params(goal.params.iter().cloned());
        let fewer = logic.offset(count, -1);
        let before = [inputs.clone(), state(prefix(fewer), fewer)].concat();
        let mut steps = vec![
            Fact::Hypothesis([inputs.as_slice(), &[fewer]].concat()),
            Fact::Instance(self.longer_prefix(&logic.sort(list))?, vec![list, count]),
        ];
        steps.extend(instances(&invariant.at_start, &inputs));
        steps.extend(instances(&[&invariant.kept, never_fails.as_slice()].concat(), &before));
        for call in [prefix(count), prefix(logic.integer(0))].into_iter().filter_map(|it| Call::of(logic, it))
        {
            steps.push(Fact::Equation(call.def, call.args));
        }
        if logic.operands(Op::Range, list).is_some() {
            let calls = [logic.list_call(ListFunction::Item, &[list, fewer]), logic.length(list)];
            steps.extend(
                calls
                    .into_iter()
                    .filter_map(|it| Call::of(logic, it))
                    .map(|it| Fact::Membership(it.def, it.args, None)),
            );
        }
        for walk in iteration.fixed_lists(logic).skip(1) {
            let done = iteration.at(
                logic,
                iteration.at(logic, walk.done, &iteration.next),
                &state(prefix(fewer), fewer),
            );
            steps.push(Fact::Instance(self.longer_prefix(&logic.sort(walk.whole))?, vec![walk.whole, done]));
        }
        for fold in &iteration.calls {
            let item = logic.list_call(ListFunction::Item, &[list, fewer]);
            steps.push(Fact::Instance(
                self.on_appended(fold)?,
                [fold.with(0, prefix(fewer)).args, vec![item]].concat(),
            ));
            steps.push(Fact::Equation(fold.def, fold.with(0, prefix(count)).args));
        }
        // The state after the round is written in two ways. Said of a list of one, the invariant is a single call,
        // and the solver sees that it is true of both without looking inside.
        let so_far = iteration.state[0];
        let alone = logic.cons(so_far, logic.nil(logic.sort(so_far).list()));
        let wrapped = for_all(logic, alone, |it| logic.replace(holds, so_far, it));
        let after = iteration.at(logic, iteration.after_round(logic, wrapped), &state(prefix(fewer), fewer));
        for call in [after, iteration.at(logic, wrapped, &state(prefix(count), count))] {
            let Some(call) = Call::of(logic, call) else { continue };
            steps.push(Fact::Equation(call.def, call.with(0, logic.tail(alone)).args));
            steps.push(Fact::Equation(call.def, call.args));
        }
        let of_prefixes =
            self.by_steps(&statement, Order::Descending(vec![Measure::Falling(count)]), steps)?;

        let folded = iteration.calls[0].args[0];
        let is_whole = folded == list;
        let conclusion = if is_whole {
            of_folds(folded, rounds)
        } else {
            logic.implies(is_inside(rounds), of_folds(folded, rounds))
        };
        let mut steps = vec![Fact::Instance(of_prefixes, [inputs, vec![rounds]].concat())];
        for call in [prefix(rounds), logic.length(list)].into_iter().filter_map(|it| Call::of(logic, it)) {
            steps.push(Fact::Membership(call.def, call.args, None));
        }
        self.by_steps(
            &Statement::new(logic, goal.params.clone(), &iteration.context, conclusion),
            DIRECT,
            steps,
        )
    }

    /// That every round returns, unless `goal` supposes as much.
    fn never_fails(&mut self, iteration: &Iteration, invariant: Term, goal: &Statement) -> Option<LemmaId> {
        let logic = self.logic;
        iteration.may_fail(self.view, goal).then_some(())?;
        let premises = [iteration.context.as_slice(), &[invariant, iteration.goes_on]].concat();
        self.prove_by_branches(
            &Statement::new(logic, iteration.sorts.clone(), &premises, iteration.round_returns),
            2,
        )
    }

    /// The goal is true of the recursion from any state that meets the invariant, and so from the first.
    fn after_recursion(
        &mut self,
        iteration: &Iteration,
        invariant: &Invariant,
        goal: &Statement,
    ) -> Option<LemmaId> {
        let logic = self.logic;
        let call = &iteration.calls[0];
        let now = iteration.now.clone();
        let results = [call.value(logic), call.returns(logic)];
        let supposed = goal
            .premises
            .iter()
            .flat_map(|it| literals(logic, *it))
            .filter(|it| mentions(logic, *it, &results));
        let wanted = logic.implies(logic.and(supposed), goal.conclusion);
        let wanted_of =
            |value, returns| substitute(logic, wanted, &[(results[0], value), (results[1], returns)]);
        let premises = [iteration.context.as_slice(), &invariant.parts].concat();
        let state = |more: &[Term], conclusion| {
            Statement::new(logic, iteration.sorts.clone(), &[&premises, more].concat(), conclusion)
        };

        // Either the round fails or it is the last, or the recursion goes on.
        let body = self.view.encoder.definition(call.def).ok()?.map(|it| logic.instantiate(it, &now.args));
        let ends = logic.not(logic.and([iteration.goes_on, iteration.round_returns]));
        let last = state(&[ends], wanted_of(body.value, iteration.round_returns));
        let last = self.prove_by_branches(&last, 2)?;
        let params = logic.params(iteration.sorts.iter().cloned());
        let inputs = &params[..goal.params.len()];
        let mut from_anywhere = None;
        for measure in self.measures(iteration, &now) {
            let order = Order::Descending(vec![measure]);
            let (old, rises) = match measure {
                Measure::Falling(term) => (Some(term), false),
                Measure::Rising(term) => (Some(term), true),
                Measure::Part(_) => (None, false),
            };
            let mut steps = vec![
                Fact::Equation(now.def, now.args.clone()),
                Fact::Hypothesis([inputs, &iteration.next].concat()),
                Fact::Instance(last, params.clone()),
            ];
            steps.extend(instances(&invariant.kept, &params));
            for walk in iteration.walks.iter().filter(|it| logic.sort(it.whole) != Sort::Text) {
                let count = iteration.at(logic, walk.done, &iteration.next);
                steps.push(Fact::Instance(
                    self.longer_prefix(&logic.sort(walk.whole))?,
                    vec![walk.whole, count],
                ));
            }
            if let Some(old) = old {
                let new = iteration.at(logic, old, &iteration.next);
                let is_positive =
                    (logic.sort(old) == Sort::Integer).then(|| logic.less(logic.integer(0), old));
                let descends = logic.and(is_positive.into_iter().chain([if rises {
                    logic.less(old, new)
                } else {
                    logic.less(new, old)
                }]));
                let descends = state(&[iteration.goes_on, iteration.round_returns], descends);
                let Some(lemma) = self.prove(&descends, &DIRECT, Setting::GOAL, 0) else { continue };
                steps.push(Fact::Instance(lemma, params.clone()));
            }
            from_anywhere =
                self.by_steps(&state(&[], wanted_of(now.value(logic), now.returns(logic))), order, steps);
            break;
        }
        let mut steps = instances(&invariant.at_start, inputs);
        steps.push(Fact::Instance(from_anywhere?, [inputs, &iteration.start].concat()));
        self.by_steps(&Statement::new(logic, goal.params.clone(), &iteration.context, wanted), DIRECT, steps)
    }

    /// What may fall in each round, likeliest first. `now` is the call on the state.
    fn measures(&self, iteration: &Iteration, now: &Call) -> Vec<Measure> {
        let logic = self.logic;
        let offset = iteration.sorts.len() - iteration.state.len();
        let shortened =
            |at: &usize| iteration.walks.iter().any(|walk| walk.rest == Some(iteration.state[*at]));
        let mut measures: Vec<_> =
            (0..iteration.state.len()).filter(shortened).map(|at| Measure::Part(offset + at)).collect();
        if let Callee::Function(function, type_args) = &now.callee
            && let Some(declared) = logic.program[*function].measure
            && let Ok(declared) = self.view.encoder.condition(
                DeclarationId::Function(*function),
                declared,
                type_args,
                &now.args,
                None,
            )
        {
            measures.push(Measure::Falling(declared.value));
        }
        for part in iteration.state.iter().copied() {
            match logic.sort(part) {
                Sort::Number | Sort::Word(_) => {
                    measures.extend([Measure::Falling(part), Measure::Rising(part)])
                }
                Sort::Integer => measures.push(Measure::Falling(part)),
                Sort::List(_) | Sort::Text => measures.push(Measure::Falling(logic.length(part))),
                _ => {}
            }
        }
        // An integer that counts up to a limit leaves less and less of the way.
        for node in logic.nodes(&[flatten(self.view, iteration.goes_on)]) {
            if matches!(node.head, Head::Op(Op::Less | Op::AtMost))
                && logic.sort(node.args[0]) == Sort::Integer
            {
                for (low, high) in [(node.args[0], node.args[1]), (node.args[1], node.args[0])] {
                    let gap = logic.arithmetic(flang_lang::ir::Arithmetic::Subtract, high, low);
                    measures.push(Measure::Falling(logic.offset(gap, 1)));
                }
            }
        }
        measures
    }
}

fn instances(lemmas: &[LemmaId], args: &[Term]) -> Vec<Fact> {
    lemmas.iter().map(|lemma| Fact::Instance(*lemma, args.to_vec())).collect()
}
