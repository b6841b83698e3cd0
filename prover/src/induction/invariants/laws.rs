//! What is true of one definition by itself: how a loop treats one more item, that a recursive predicate is a
//! quantifier, that a text is a join, that a sum may start anywhere, and the range of a count.

use flang_kernel::encode::{Expansion, Goal, Inlining, MAX_INPUT_LENGTH, Statement};
use flang_kernel::logic::{Callee, Ctor, Head, ListFunction, LoopKind, Sort, Term};
use flang_kernel::rules::{Fact, LemmaId, Measure, Order};
use flang_lang::ir::{Arithmetic, EachKind};

use super::engine::{DIRECT, Engine, Setting};
use super::facts::Facts;
use super::pool::flatten;
use super::shapes::{Call, for_all, integer_of, is_exact, substitute};
use crate::induction::lemmas::structural;

impl Engine<'_, '_, '_> {
    /// Proves those that the calls in `facts` may need. Says whether there was a new one.
    pub fn prove_laws(&mut self, facts: &Facts) -> bool {
        let logic = self.logic;
        let known = self.triggers.len();
        for (_, call) in facts.calls(4).into_iter().filter(|(_, call)| self.view.recurses(call.def)) {
            let Some(first) = call.args.first() else { continue };
            let is_appended = |it: Term| Call::of(logic, it).is_some_and(|it| it.is(ListFunction::Append));
            match &call.callee {
                Callee::Loop(each) if each.kind != LoopKind::Each(EachKind::ForAll) => {
                    if facts.pool.alternatives(*first).into_iter().any(is_appended) {
                        self.on_appended(&call);
                    }
                    if each.kind == LoopKind::Fold && logic.node(*first).head == Head::Select(Ctor::Cons, 1) {
                        self.any_start(&call);
                        self.fold_as_join(&call);
                    }
                }
                Callee::Function(..) => self.of_recursion(&call),
                _ => {}
            }
        }
        self.triggers.len() > known
    }

    /// The lemmas that `prove` gives for `pattern`, which is asked once.
    fn laws(&mut self, pattern: Term, prove: impl FnOnce(&mut Self) -> Vec<LemmaId>) -> Vec<LemmaId> {
        if self.explored.insert(vec![pattern]) {
            prove(self).into_iter().for_each(|lemma| self.learn(lemma, pattern));
        }
        let own = self.triggers.iter().filter(|it| !it.is_claim && it.patterns == [pattern]);
        own.map(|it| it.lemma).collect()
    }

    /// By induction on the list at `position`, from the definitions alone.
    fn by_definition(&mut self, statement: &Statement, position: usize) -> Option<LemmaId> {
        let order = Order::Descending(vec![Measure::Part(position)]);
        let mut facts = self.open(statement, order, Inlining::Never);
        facts.unfold(&self.checker, 2);
        self.conclude(facts)
    }

    /// A prefix is the one before it and one more item. The parameters are the list and the count.
    pub fn longer_prefix(&mut self, list: &Sort) -> Option<LemmaId> {
        let logic = self.logic;
        let sorts = vec![list.clone(), Sort::Integer];
        let [list, count] = [0, 1].map(|position| logic.param(position, sorts[position].clone()));
        let prefix = logic.list_call(ListFunction::Prefix, &[list, count]);
        let parts = [ListFunction::Prefix, ListFunction::Item];
        let parts = parts.map(|function| logic.list_call(function, &[list, logic.offset(count, -1)]));
        let is_inside = logic.between(logic.integer(1), count, logic.length(list));
        let equation = logic.equal(prefix, logic.list_call(ListFunction::Append, &parts));
        let statement = Statement::new(logic, sorts, &[is_inside], equation);
        // No query has this pattern, so the lemma is instantiated only by those who ask for it.
        self.laws(logic.param(0, logic.sort(list)), |it| Vec::from_iter(it.by_definition(&statement, 0)))
            .pop()
    }

    /// What the loop of `call` makes of one more item. The parameters are the loop's, and then the item.
    pub fn on_appended(&mut self, call: &Call) -> Option<LemmaId> {
        let logic = self.logic;
        let equations = structural::on_appended(self.view, call.def)?;
        let sorts = equations.first()?.params.clone();
        let mut params = logic.params(sorts.iter().cloned());
        let item = params.pop()?;
        params[0] = logic.list_call(ListFunction::Append, &[params[0], item]);
        let statement =
            Statement::new(logic, sorts, &[], logic.and(equations.iter().map(|it| it.conclusion)));
        let pattern = logic.call(call.def, &params).value;
        let prove = |it: &mut Self| match call.as_loop(LoopKind::Fold) {
            Some(_) => it.one_more_round(call, &statement),
            None => it.by_definition(&statement, 0),
        };
        self.laws(pattern, |it| Vec::from_iter(prove(it))).pop()
    }

    /// The same of a fold. The fold so far is given a name first, so that each round is written in one way only
    /// and the solver need not look inside any.
    fn one_more_round(&mut self, fold: &Call, statement: &Statement) -> Option<LemmaId> {
        let logic = self.logic;
        let each = fold.as_loop(LoopKind::Fold)?;
        let before = self.general(fold);
        let params = logic.params(statement.params.iter().cloned().chain([logic.sort(before.args[1])]));
        let &[list, .., item, so_far] = params.as_slice() else { return None };
        let last = logic.round(each, &before.with(1, so_far).args, item);
        let longer = logic.list_call(ListFunction::Append, &[list, item]);
        let after = before.with(0, longer);
        let returns = logic.equal(after.returns(logic), logic.and([before.returns(logic), last.returns]));
        let conclusion = logic.and([logic.equal(after.value(logic), last.value), returns]);
        let sorts = params.iter().map(|param| logic.sort(*param)).collect();
        let named = Statement::new(logic, sorts, &[logic.equal(before.value(logic), so_far)], conclusion);

        let (head, tail, nil) = (logic.head(list), logic.tail(list), logic.nil(logic.sort(list)));
        let unfolded = [
            Call::of(logic, longer)?,
            before.with(0, logic.cons(head, logic.list_call(ListFunction::Append, &[tail, item]))),
            before.with(0, logic.cons(item, nil)).with(1, so_far),
            before.with(0, nil).with(1, last.value),
            before.clone(),
        ];
        let mut steps: Vec<_> =
            unfolded.into_iter().map(|call| Fact::Equation(call.def, call.args)).collect();
        steps.push(Fact::Hypothesis(
            [&[tail, logic.round(each, &before.args, head).value], &params[2..]].concat(),
        ));
        let named = self.by_steps(&named, Order::Descending(vec![Measure::Part(0)]), steps)?;
        let args = [&params[..params.len() - 1], &[before.value(logic)]].concat();
        self.by_steps(statement, DIRECT, vec![Fact::Instance(named, args)])
    }

    /// A fold that adds up integers gives its start value plus what it gives from zero.
    fn any_start(&mut self, call: &Call) {
        let logic = self.logic;
        let general = self.general(call);
        if logic.sort(general.args[1]) == Sort::Integer {
            let from_zero = general.with(1, logic.integer(0)).value(logic);
            let shifted = logic.arithmetic(Arithmetic::Add, general.args[1], from_zero);
            let statement = self.about(&general, &[], logic.equal(general.value(logic), shifted));
            self.laws(general.value(logic), |it| Vec::from_iter(it.if_true(&statement, 0)));
        }
    }

    fn of_recursion(&mut self, call: &Call) {
        let logic = self.logic;
        let general = self.general(call);
        let value = general.value(logic);
        let lists: Vec<_> =
            (0..call.args.len()).filter(|at| logic.sort(call.args[*at]).item().is_some()).collect();
        self.laws(value, |engine| {
            let mut of_list = |position: usize| match logic.sort(value) {
                Sort::Bool => engine.as_quantifier(&general, position),
                Sort::Integer | Sort::Number => engine.as_count(&general, position),
                Sort::Text => engine.as_join(&general, position, general.args[position]),
                _ => None,
            };
            Vec::from_iter(lists.into_iter().find_map(&mut of_list))
        });
    }

    /// A predicate may say of all items, or of some, what it says of a list of one.
    fn as_quantifier(&mut self, call: &Call, position: usize) -> Option<LemmaId> {
        let logic = self.logic;
        let list = call.args[position];
        let nil = logic.nil(logic.sort(list));
        let is_universal = logic.as_bool(self.evaluate(call.with(position, nil).value(logic))?)?;
        let signed = |formula| if is_universal { formula } else { logic.not(formula) };
        let stand_in = logic.param(call.args.len(), logic.sort(logic.head(list)));
        let of_one = self.evaluate(call.with(position, logic.cons(stand_in, nil)).value(logic))?;
        let all = for_all(logic, list, |item| signed(logic.replace(of_one, stand_in, item)));
        let statement = self.about(call, &[call.returns(logic)], logic.equal(call.value(logic), signed(all)));
        let lemma = logic.as_bool(all).is_none().then(|| self.if_true(&statement, position))??;
        self.quantifiers.insert(call.def);
        Some(lemma)
    }

    /// A fold that starts with the head of a list and goes through its tail may join that list.
    fn fold_as_join(&mut self, call: &Call) {
        let logic = self.logic;
        let general = self.general(call);
        let &[rest, first, ..] = general.args.as_slice() else { return };
        if logic.sort(first) != Sort::Text || logic.sort(rest).item() != Some(&Sort::Text) {
            return;
        }
        let of_whole = general.with(0, logic.tail(rest)).with(1, logic.head(rest));
        // The start is no parameter of this law, but the others keep their places.
        let mut params = general.args.clone();
        params.remove(1);
        let closed = logic.params(params.iter().map(|it| logic.sort(*it)));
        let renaming: Vec<_> = params.iter().copied().zip(closed.iter().copied()).collect();
        let renamed = |term| substitute(logic, term, &renaming);
        self.laws(renamed(of_whole.value(logic)), |engine| {
            let law = engine.as_join(&general, 0, logic.cons(first, rest)).and_then(|of_parts| {
                let args: Vec<_> = of_whole.args.iter().copied().map(renamed).collect();
                let said = logic.instantiate(engine.checker.statement(of_parts).formula(logic), &args);
                let whole = logic.replace(said, logic.cons(args[1], args[0]), closed[0]);
                let sorts = closed.iter().map(|it| logic.sort(*it)).collect();
                let statement = Statement::new(logic, sorts, &[logic.not(logic.is_empty(closed[0]))], whole);
                engine.by_steps(&statement, DIRECT, vec![Fact::Instance(of_parts, args)])
            });
            Vec::from_iter(law)
        });
    }

    /// That `call` joins `pieces`, by one of its arguments or a literal. It goes through the list at `position`.
    fn as_join(&mut self, call: &Call, position: usize, pieces: Term) -> Option<LemmaId> {
        let logic = self.logic;
        (logic.sort(pieces).item() == Some(&Sort::Text)).then_some(())?;
        let separators = call.args.iter().chain(&self.literals).copied();
        let separators: Vec<_> = separators.filter(|it| logic.sort(*it) == Sort::Text).collect();
        let statement = separators.into_iter().find_map(|separator| {
            let joined = logic.list_call(ListFunction::Join, &[pieces, separator]);
            let returns = flatten(self.view, call.returns(logic));
            let statement = self.about(call, &[returns], logic.equal(call.value(logic), joined));
            (!self.samples.refute(&statement)).then_some(statement)
        })?;
        let order = Order::Descending(vec![Measure::Part(position)]);
        let mut facts = self.open(&statement, order, Inlining::Flat);
        facts.unfold(&self.checker, 2);
        facts.reduce(&self.checker);
        self.conclude(facts)
    }

    /// A count is a whole number from zero to the length.
    fn as_count(&mut self, call: &Call, position: usize) -> Option<LemmaId> {
        let logic = self.logic;
        let value = call.value(logic);
        let length = logic.length(call.args[position]);
        let within = |count| logic.between(logic.integer(0), count, length);
        let mut premises = vec![call.returns(logic)];
        let mut conclusion = logic.bool(true);
        let count = if logic.sort(value) == Sort::Number {
            premises.push(logic.at_most(length, logic.integer(MAX_INPUT_LENGTH)));
            conclusion = is_exact(logic, value);
            integer_of(logic, value)
        } else {
            value
        };
        self.if_true(&self.about(call, &premises, logic.and([conclusion, within(count)])), position)
    }

    fn if_true(&mut self, statement: &Statement, position: usize) -> Option<LemmaId> {
        let order = Order::Descending(vec![Measure::Part(position)]);
        let setting = Setting { has_claims: false, ..Setting::LEMMA };
        (!self.samples.refute(statement)).then(|| self.prove(statement, &order, setting, 0))?
    }

    /// `call` on parameters.
    fn general(&self, call: &Call) -> Call {
        Call { args: self.logic.params(call.args.iter().map(|arg| self.logic.sort(*arg))), ..call.clone() }
    }

    fn about(&self, general: &Call, premises: &[Term], conclusion: Term) -> Statement {
        let sorts = general.args.iter().map(|param| self.logic.sort(*param)).collect();
        Statement::new(self.logic, sorts, premises, conclusion)
    }

    /// `term` with every recursion followed for as long as constructors are in sight.
    pub fn evaluate(&self, term: Term) -> Option<Term> {
        let logic = self.logic;
        let goal = Goal::that(logic, &[], Vec::new(), term);
        let value =
            Expansion::new(self.view.encoder, &|_| Vec::new(), &goal, Inlining::Eager).ok()?.conclusion.value;
        self.view.charge(2_000);
        // A variable stands for the value of a call that does not return, which nobody asks for.
        let returning = |term| {
            let branches = logic.operands(flang_kernel::logic::Op::Ite, term)?;
            matches!(logic.node(branches[2]).head, Head::Variable { .. }).then_some(branches[1])
        };
        let value = logic.rewrite(value, &mut { returning });
        logic.variables(&[value]).is_empty().then_some(value)
    }
}
