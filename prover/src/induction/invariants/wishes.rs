//! Candidate invariants that the program itself suggests: what the goals say of the result, what a round
//! needs, and what can be said of all items of a list in the state.

use flang_kernel::encode::{Inlining, Statement, fits};
use flang_kernel::logic::{Callee, Head, ListFunction, Logic, LoopKind, Op, Sort, Term};
use flang_lang::ir::{EachKind, NumberKind, Type};

use super::engine::Engine;
use super::features::Features;
use super::iteration::{Iteration, Walk, branches};
use super::pool::{Origin, Pool, flatten};
use super::shapes::{Call, for_all, literals, mentions, push_new, substitute};

const MAX_CLAUSES: usize = 12;

impl Iteration {
    /// What `goal` says of the result, said of the state: of the whole input, and of the part that is behind.
    pub fn wishes(&self, logic: &Logic, goal: &Statement) -> Vec<Term> {
        let results: Vec<_> = self.calls.iter().map(|call| call.value(logic)).collect();
        let premises = goal.premises.iter().flat_map(|premise| literals(logic, *premise));
        let supposed = logic.and(premises.filter(|premise| mentions(logic, *premise, &results)));
        let mut wishes = Vec::new();
        for clause in clauses(logic, goal.conclusion).into_iter().filter(|it| mentions(logic, *it, &results))
        {
            for ending in &self.endings {
                for clause in [clause, logic.implies(supposed, clause)] {
                    let now = substitute(logic, clause, ending);
                    push_new(&mut wishes, [now]);
                    push_new(&mut wishes, self.up_to_counter(logic, now));
                    for limit in self.limits(logic) {
                        push_new(
                            &mut wishes,
                            [substitute(logic, clause, &[ending.as_slice(), &[limit]].concat())],
                        );
                    }
                    for walk in &self.walks {
                        for partial in self.partial_inputs(logic, walk) {
                            let so_far = substitute(logic, clause, &[ending.as_slice(), &partial].concat());
                            push_new(&mut wishes, [so_far]);
                        }
                    }
                }
            }
        }
        wishes.retain(|wish| mentions(logic, *wish, &self.state));
        wishes
    }

    /// That a number in the state bounds the items of a list in it, or those that are behind, or is one of them.
    pub fn orders_of_items(&self, logic: &Logic, own: &Features) -> Vec<Term> {
        let walked =
            self.walks.iter().filter(|walk| walk.rest.is_none() && logic.sort(walk.whole) != Sort::Text);
        let behind = walked.map(|walk| logic.list_call(ListFunction::Prefix, &[walk.whole, walk.done]));
        let lists = own.leaves.iter().copied().filter(|it| logic.sort(*it).item().is_some()).chain(behind);
        let is_clock = |it: &Term| self.walks.iter().any(|walk| walk.done == *it);
        let limits: Vec<_> = own.leaves.iter().copied().filter(|it| !is_clock(it)).collect();
        lists.flat_map(|list| limits.iter().flat_map(move |limit| bounded_by(logic, list, *limit))).collect()
    }

    /// The length of what `walk` goes through, and of each thing that it was made from item for item.
    pub fn lengths(&self, logic: &Logic, walk: &Walk) -> Vec<Term> {
        sources(logic, walk.whole).map(|source| logic.length(source)).collect()
    }

    /// Each input that a loop compares a part of its state with, and that part, which ends up as the input.
    fn limits(&self, logic: &Logic) -> Vec<(Term, Term)> {
        let comparisons =
            logic.nodes(&[self.goes_on]).filter(|it| matches!(it.head, Head::Op(Op::Less | Op::AtMost)));
        let pairs = comparisons.flat_map(|it| [(it.args[0], it.args[1]), (it.args[1], it.args[0])]);
        let is_input =
            |term: Term| matches!(logic.node(term).head, Head::Param(_)) && !self.state.contains(&term);
        pairs.filter(|(limit, part)| is_input(*limit) && self.state.contains(part)).collect()
    }

    /// The ways to put what is behind, or what is ahead, in place of the whole.
    fn partial_inputs(&self, logic: &Logic, walk: &Walk) -> Vec<Vec<(Term, Term)>> {
        let Walk { whole, done, rest } = *walk;
        let behind = |sequence| match logic.sort(sequence) {
            Sort::Text => logic.slice(sequence, logic.integer(0), done),
            _ => logic.list_call(ListFunction::Prefix, &[sequence, done]),
        };
        if let Some(rest) = rest {
            return vec![vec![(logic.length(whole), done)], vec![(whole, rest)]];
        }
        let lengths =
            self.lengths(logic, walk).into_iter().chain(self.rounds.filter(|_| *walk == self.walks[0]));
        let lengths: Vec<_> = lengths.map(|length| (length, done)).collect();
        let mut contents: Vec<_> = sources(logic, whole).map(|source| (source, behind(source))).collect();
        if let Some(pieces) = Call::of(logic, whole).filter(|it| it.is(ListFunction::Split)) {
            contents.push((
                pieces.args[0],
                logic.list_call(ListFunction::Join, &[behind(whole), pieces.args[1]]),
            ));
        }
        vec![lengths.clone(), [lengths, contents].concat()]
    }
}

impl Engine<'_, '_, '_> {
    /// What a round needs of the state alone: to return, and to use what is proved of the functions that it calls.
    pub fn needs(&self, iteration: &Iteration, goal: &Statement) -> Vec<Term> {
        let logic = self.logic;
        let mut pool = Pool::new(self.view, Inlining::Flat, &[]);
        let returns = pool.add(iteration.round_returns, 0, Origin::Statement);
        iteration.next.iter().for_each(|next| _ = pool.add(*next, 0, Origin::Statement));
        let mut needs =
            if iteration.may_fail(self.view, goal) { clauses(logic, returns) } else { Vec::new() };
        for trigger in &self.triggers {
            let statement = self.checker.statement(trigger.lemma);
            for found in pool.matches(&trigger.patterns, statement.params.len(), &|_| true) {
                let Some(args) = found.bound.into_iter().collect::<Option<Vec<_>>>() else { continue };
                let premises =
                    statement.premises.iter().map(|it| flatten(self.view, logic.instantiate(*it, &args)));
                push_new(&mut needs, premises.flat_map(|it| literals(logic, it)));
            }
        }
        let is_read = |part: &Term| {
            Call::of(logic, *part).is_some_and(|it| it.is(ListFunction::Item))
                || matches!(logic.node(*part).head, Head::Returns(_))
        };
        needs.retain(|need| {
            let parts = logic.subterms(&[*need]);
            parts.iter().any(|it| iteration.state.contains(it)) && !parts.iter().any(is_read)
        });
        needs
    }

    /// Each item that a round may put into `list`, with each thing that it has found out about that item.
    fn additions(&self, iteration: &Iteration, list: Term) -> Vec<(Term, Term)> {
        let logic = self.logic;
        let next = flatten(self.view, iteration.after_round(logic, list));
        let mut leaves = Vec::new();
        branches(logic, next, logic.bool(true), &mut leaves);
        let added = |leaf| match logic.as_construction(leaf) {
            Some((_, parts)) => parts.first().copied(),
            None => Call::of(logic, leaf).filter(|it| it.is(ListFunction::Append)).map(|it| it.args[1]),
        };
        let guarded =
            leaves.into_iter().filter_map(|(path, leaf)| Some((added(leaf)?, literals(logic, path))));
        let pairs = guarded.flat_map(|(item, guards)| guards.into_iter().map(move |guard| (item, guard)));
        pairs.filter(|(item, guard)| mentions(logic, *guard, &[*item])).collect()
    }

    /// What may be true of every item of `list`, a part of the state.
    pub fn of_items(&self, iteration: &Iteration, list: Term, formulas: &[Term]) -> Vec<Term> {
        let logic = self.logic;
        let sort = logic.sort(list);
        let results = iteration.calls.iter().map(|call| call.value(logic));
        let changing: Vec<_> = iteration.state.iter().copied().chain(results).collect();
        let mut found = Vec::new();
        for call in logic.subterms(formulas).into_iter().filter_map(|it| Call::of(logic, it)) {
            let is_predicate =
                logic.sort(call.value(logic)) == Sort::Bool && !matches!(call.callee, Callee::Fits { .. });
            let position = call.args.iter().position(|arg| logic.sort(*arg) == sort);
            if let Some(position) = position.filter(|_| is_predicate && !call.is(ListFunction::Contains)) {
                let moved = call.with(position, list);
                let is_fixed = |arg: &Term| *arg == list || !mentions(logic, *arg, &changing);
                found.extend(moved.args.iter().all(is_fixed).then(|| moved.value(logic)));
            }
        }
        for (added, guard) in self.additions(iteration, list) {
            let of_item = for_all(logic, list, |item| logic.replace(guard, added, item));
            let captured = Call::of(logic, of_item).map(|call| call.args[1..].to_vec()).unwrap_or_default();
            found.extend(captured.iter().all(|it| !mentions(logic, *it, &changing)).then_some(of_item));
        }
        for walk in iteration.walks.iter().filter(|walk| logic.sort(walk.whole) == sort) {
            found.push(for_all(logic, list, |item| logic.contains(walk.whole, item)));
        }
        let types = match sort.item() {
            Some(Sort::Number) => {
                [NumberKind::Nat, NumberKind::Integer, NumberKind::Weight].map(Type::Number).to_vec()
            }
            Some(Sort::Data(data, arguments)) => vec![Type::Data(*data, (**arguments).into())],
            _ => Vec::new(),
        };
        found.extend(types.into_iter().map(|ty| fits(logic, list, &Type::list_of(ty), false)));
        found
    }
}

/// That `limit` is at least, or at most, each item of `list` or one field of each.
pub fn bounded_by(logic: &Logic, list: Term, limit: Term) -> Vec<Term> {
    let sort = logic.sort(limit);
    let item = logic.item_variable(list);
    let mut keys = Features::of(logic, &[item]).leaves;
    keys.retain(|key| {
        logic.sort(*key) == sort && matches!(sort, Sort::Integer | Sort::Number | Sort::Word(_))
    });
    let orders = keys
        .into_iter()
        .flat_map(|key| [logic.at_most(key, limit), logic.at_most(limit, key), logic.less(key, limit)]);
    orders.map(|order| logic.for_all(list, item, order)).collect()
}

/// `sequence`, what it is the characters or the image of, and so on.
fn sources<'l>(logic: &'l Logic, sequence: Term) -> impl Iterator<Item = Term> + 'l {
    std::iter::successors(Some(sequence), |made| {
        let call = Call::of(logic, *made)?;
        (call.is(ListFunction::Characters) || call.as_loop(LoopKind::Each(EachKind::Map)).is_some())
            .then(|| call.args[0])
    })
}

/// Formulas whose conjunction is `formula`.
pub fn clauses(logic: &Logic, formula: Term) -> Vec<Term> {
    clauses_within(logic, formula, 4)
}

fn clauses_within(logic: &Logic, formula: Term, depth: usize) -> Vec<Term> {
    let Some(depth) = depth.checked_sub(1) else { return vec![formula] };
    let inner = |part| clauses_within(logic, part, depth);
    let node = logic.node(formula);
    let found: Vec<_> = match (&node.head, node.args.split_last()) {
        (Head::Op(Op::And), _) => return node.args.iter().copied().flat_map(inner).collect(),
        (Head::Op(Op::Or), Some((last, others))) => {
            inner(*last).into_iter().map(|clause| logic.or(others.iter().copied().chain([clause]))).collect()
        }
        _ => return vec![formula],
    };
    if found.len() <= MAX_CLAUSES { found } else { vec![formula] }
}
