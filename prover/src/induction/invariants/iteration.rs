//! Folds and tail recursions as one thing: a state that starts somewhere and is changed by rounds.

use flang_kernel::encode::Statement;
use flang_kernel::logic::{Ctor, Head, ListFunction, Logic, LoopKind, Op, Outcome, Sort, Term};

use super::pool::flatten;
use super::shapes::{Call, integer_of, literals, mentions, push_new, substitute};
use crate::induction::cases::View;

const MAX_ITERATIONS: usize = 4;
/// A fold over a longer literal is not taken apart.
const MAX_PEELED: usize = 4;

/// All its terms are over the goal's parameters, followed by those of the state.
pub struct Iteration {
    pub sorts: Vec<Sort>,
    /// The premises of the goal that do not speak of the result.
    pub context: Vec<Term>,
    pub state: Vec<Term>,
    pub start: Vec<Term>,
    pub next: Vec<Term>,
    /// There is another round.
    pub goes_on: Term,
    /// That round ends without an error.
    pub round_returns: Term,
    /// As the goal has them.
    pub calls: Vec<Call>,
    /// Of a recursion: its call on the state.
    pub now: Call,
    /// Each gives what the calls would be if the iteration ended in this state.
    pub endings: Vec<Vec<(Term, Term)>>,
    pub walks: Vec<Walk>,
    /// For folds: how many rounds the goal speaks of. The last part of the state then counts the rounds, and the
    /// others are the accumulators of `calls`.
    pub rounds: Option<Term>,
}

/// A list or a text that is gone through from its front.
#[derive(Clone, Copy, PartialEq)]
pub struct Walk {
    pub whole: Term,
    /// How many items are behind.
    pub done: Term,
    /// The part of the state that holds the items ahead.
    pub rest: Option<Term>,
}

impl Iteration {
    /// Those in `goal`, which is flat, outer ones first.
    pub fn all(view: &View, goal: &Statement) -> Vec<Iteration> {
        let logic = view.logic;
        let mut calls = Vec::new();
        let formulas = [goal.premises.as_slice(), &[goal.conclusion]];
        let mentioned =
            formulas.into_iter().flat_map(|it| logic.subterms(it)).rev().filter_map(|it| Call::of(logic, it));
        push_new(&mut calls, mentioned.map(|call| call.value(logic)));
        let calls: Vec<_> = calls.into_iter().filter_map(|it| Call::of(logic, it)).collect();
        let mut found: Vec<Iteration> = Vec::new();
        for call in &calls {
            let is_known = |it: &Iteration| it.calls.iter().any(|it| it.value(logic) == call.value(logic));
            if found.len() == MAX_ITERATIONS || found.iter().any(is_known) {
                continue;
            }
            if call.as_loop(LoopKind::Fold).is_some() {
                let is_alongside = |it: &&Call| {
                    let is_later = it.args.iter().any(|arg| mentions(logic, *arg, &[call.value(logic)]));
                    it.as_loop(LoopKind::Fold).is_some() && it.args[0] == call.args[0] && !is_later
                };
                let alongside = calls
                    .iter()
                    .filter(is_alongside)
                    .filter(|it| !call.args.iter().any(|arg| mentions(logic, *arg, &[it.value(logic)])));
                found.extend(Self::of_folds(logic, goal, alongside.cloned().collect()));
            } else if call.is_function() {
                found.extend(Self::of_recursion(view, goal, call));
            }
        }
        found
    }

    fn blank(logic: &Logic, goal: &Statement, calls: Vec<Call>, start: Vec<Term>) -> Self {
        let sorts: Vec<_> =
            goal.params.iter().cloned().chain(start.iter().map(|it| logic.sort(*it))).collect();
        let results: Vec<_> = calls.iter().flat_map(|it| [it.value(logic), it.returns(logic)]).collect();
        let premises = goal.premises.iter().flat_map(|premise| literals(logic, *premise));
        Self {
            state: logic.params(sorts.iter().cloned()).split_off(goal.params.len()),
            sorts,
            context: premises.filter(|premise| !mentions(logic, *premise, &results)).collect(),
            start,
            next: Vec::new(),
            goes_on: logic.bool(true),
            round_returns: logic.bool(true),
            now: calls[0].clone(),
            calls,
            endings: Vec::new(),
            walks: Vec::new(),
            rounds: None,
        }
    }

    /// `folds` are over one list.
    fn of_folds(logic: &Logic, goal: &Statement, folds: Vec<Call>) -> Option<Self> {
        let folded = folds.first()?.args[0];
        let (list, rounds) = match Call::of(logic, folded).filter(|it| it.is(ListFunction::Prefix)) {
            Some(prefix) => (prefix.args[0], prefix.args[1]),
            None => (folded, logic.length(folded)),
        };
        let start = folds.iter().map(|fold| fold.args[1]).chain([logic.integer(0)]).collect();
        let blank = Self::blank(logic, goal, folds.clone(), start);
        let done = *blank.state.last()?;
        let counter = Self::counter(logic, list, done);
        let item = Self::item(logic, list, done);
        let round =
            |(fold, so_far): (&Call, &Term)| {
                let round = logic.round(fold.as_loop(LoopKind::Fold)?, &fold.with(1, *so_far).args, item);
                Some(counter.map_or(round, |counter| {
                    round.map(|it| logic.replace(it, integer_of(logic, item), counter))
                }))
            };
        let each: Vec<_> = folds.iter().zip(&blank.state).map(round).collect::<Option<_>>()?;
        let ending = folds.iter().zip(&blank.state).flat_map(|(fold, so_far)| {
            [(fold.value(logic), *so_far), (fold.returns(logic), logic.bool(true))]
        });
        let mut iteration = Self {
            next: each.iter().map(|round| round.value).chain([logic.offset(done, 1)]).collect(),
            goes_on: logic.and([logic.at_most(logic.integer(0), done), logic.less(done, logic.length(list))]),
            round_returns: logic.and(each.iter().map(|round| round.returns)),
            endings: vec![ending.collect()],
            walks: vec![Walk { whole: list, done, rest: None }],
            rounds: Some(rounds),
            ..blank
        };
        if counter.is_some() || iteration.is_while(logic) {
            let indexed = iteration.indexed(logic, &[iteration.next[0], iteration.round_returns]);
            // Of `xs[i - 1]` and `xs[i]`, the plainer index says how far the loop has come.
            let plainest = indexed.iter().min_by_key(|(_, index)| logic.subterms(&[*index]).len());
            let walks = indexed.iter().filter(|it| Some(it.1) == plainest.map(|it| it.1));
            iteration.walks.extend(walks.take(2).map(|&(whole, done)| Walk { whole, done, rest: None }));
        }
        Some(iteration)
    }

    /// `None` unless the function of `call` calls itself, and only as the last thing that it does.
    fn of_recursion(view: &View, goal: &Statement, call: &Call) -> Option<Self> {
        let logic = view.logic;
        view.recurses(call.def).then_some(())?;
        let general = view.encoder.definition(call.def).ok()?;
        let mut leaves = Vec::new();
        branches(logic, general.value, logic.bool(true), &mut leaves)?;
        let recursive = |leaf: Term| Call::of(logic, leaf).filter(|it| it.def == call.def);
        let rounds: Vec<_> =
            leaves.iter().filter_map(|(path, leaf)| Some((*path, recursive(*leaf)?.args))).collect();
        let exits: Vec<_> =
            leaves.iter().map(|(_, leaf)| *leaf).filter(|leaf| recursive(*leaf).is_none()).collect();
        let inside =
            rounds.iter().flat_map(|(_, args)| args).chain(&exits).chain(leaves.iter().map(|(path, _)| path));
        if rounds.is_empty() || view.reached(&inside.copied().collect::<Vec<_>>()).contains(&call.def) {
            return None;
        }

        let changes =
            |at: &usize| rounds.iter().any(|(_, args)| logic.node(args[*at]).head != Head::Param(*at));
        let changing: Vec<_> = (0..call.args.len()).filter(changes).collect();
        let blank =
            Self::blank(logic, goal, vec![call.clone()], changing.iter().map(|at| call.args[*at]).collect());
        let mut now = call.clone();
        changing.iter().zip(&blank.state).for_each(|(at, part)| now.args[*at] = *part);
        let here = |term| logic.instantiate(term, &now.args);
        let next_at = |at: &usize| {
            let options = rounds.iter().rev().map(|(path, args)| (*path, args[*at]));
            options
                .reduce(|(_, later), (path, arg)| (path, logic.ite(path, arg, later)))
                .map(|(_, it)| here(it))
        };
        let next: Vec<_> = changing.iter().map(next_at).collect::<Option<_>>()?;
        let is_inner = |term| recursive(term).is_some() && logic.node(term).head == Head::Returns(call.def);
        let round_returns = logic.rewrite(general.returns, &mut |it| is_inner(it).then(|| logic.bool(true)));
        let mut endings = Vec::new();
        let ending = |exit| vec![(call.value(logic), here(exit)), (call.returns(logic), logic.bool(true))];
        push_new(&mut endings, exits.into_iter().map(ending));
        let mut iteration = Self {
            goes_on: here(logic.or(rounds.iter().map(|(path, _)| *path))),
            round_returns: here(round_returns),
            next,
            endings,
            now,
            ..blank
        };
        iteration.walks = iteration.find_walks(view);
        // With nothing but lists that get shorter, there is no state to speak of, and a plain induction will do.
        let is_shortened = |(part, next): (&Term, &Term)| {
            matches!(logic.sort(*part), Sort::List(_) | Sort::Text) && *next == logic.tail(*part)
        };
        (!iteration.state.iter().zip(&iteration.next).all(is_shortened)).then_some(iteration)
    }

    /// The lists that lose their head in a round, and those that are read at an index of the state.
    fn find_walks(&self, view: &View) -> Vec<Walk> {
        let logic = view.logic;
        let mut walks = Vec::new();
        for ((rest, whole), next) in self.state.iter().zip(&self.start).zip(&self.next) {
            let is_sequence = matches!(logic.sort(*rest), Sort::List(_) | Sort::Text);
            if is_sequence && *next == logic.tail(*rest) {
                let [all, left] = [*whole, *rest].map(|it| logic.length(it));
                let done = logic.arithmetic(flang_lang::ir::Arithmetic::Subtract, all, left);
                walks.push(Walk { whole: *whole, done, rest: Some(*rest) });
            }
        }
        let round: Vec<_> = self.next.iter().chain([&self.goes_on]).map(|it| flatten(view, *it)).collect();
        let indexed = self
            .indexed(logic, &round)
            .into_iter()
            .filter(|(whole, _)| !mentions(logic, *whole, &self.state));
        push_new(&mut walks, indexed.map(|(whole, done)| Walk { whole, done, rest: None }));
        walks.truncate(2);
        walks
    }

    /// `term` with `values` for the state.
    pub fn at(&self, logic: &Logic, term: Term, values: &[Term]) -> Term {
        substitute(logic, term, &self.state.iter().copied().zip(values.iter().copied()).collect::<Vec<_>>())
    }

    /// The walks through lists that no round changes.
    pub fn fixed_lists<'i>(&'i self, logic: &'i Logic) -> impl Iterator<Item = &'i Walk> {
        self.walks
            .iter()
            .filter(|it| logic.sort(it.whole) != Sort::Text && !mentions(logic, it.whole, &self.state))
    }

    /// `term` in the next state. Where that has one more item behind it, the prefix is written so.
    pub fn after_round(&self, logic: &Logic, term: Term) -> Term {
        let mut pairs: Vec<_> = self.state.iter().copied().zip(self.next.iter().copied()).collect();
        for walk @ Walk { whole, done, .. } in self.fixed_lists(logic) {
            let parts =
                [ListFunction::Prefix, ListFunction::Item].map(|it| logic.list_call(it, &[*whole, *done]));
            let longer = logic.list_call(ListFunction::Append, &parts);
            let is_one_more = logic.equal(self.at(logic, *done, &self.next), logic.offset(*done, 1));
            let is_inside = logic.between(logic.integer(1), logic.offset(*done, 1), logic.length(*whole));
            let usual = logic.and([is_one_more, is_inside]);
            let otherwise = self.at(logic, parts[0], &self.next);
            pairs.push((
                parts[0],
                if self.rounds.is_some() && *walk == self.walks[0] {
                    longer
                } else {
                    logic.ite(usual, longer, otherwise)
                },
            ));
        }
        substitute(logic, term, &pairs)
    }

    /// Whether it is neither plain nor supposed by `goal` that the calls return.
    pub fn may_fail(&self, view: &View, goal: &Statement) -> bool {
        let logic = view.logic;
        let supposed: Vec<_> = goal.premises.iter().flat_map(|premise| literals(logic, *premise)).collect();
        let returns = flatten(view, logic.and(self.calls.iter().map(|call| call.returns(logic))));
        literals(logic, returns).iter().any(|it| !supposed.contains(it))
    }

    pub fn goal_sorts(&self) -> Vec<Sort> {
        self.sorts[..self.sorts.len() - self.state.len()].to_vec()
    }
}

/// The leaves of a tree of conditionals, each with the condition that leads to it; `None` if there are too many.
pub fn branches(logic: &Logic, term: Term, path: Term, leaves: &mut Vec<(Term, Term)>) -> Option<()> {
    const MAX_LEAVES: usize = 64;
    let node = logic.node(term);
    let (condition, then, otherwise) = match (&node.head, node.args.split_last()) {
        (Head::Op(Op::Ite), _) => (node.args[0], node.args[1], node.args[2]),
        (Head::Op(Op::And), Some((last, first))) => {
            (logic.and(first.iter().copied()), *last, logic.bool(false))
        }
        (Head::Op(Op::Or), Some((last, first))) => (logic.or(first.iter().copied()), logic.bool(true), *last),
        _ => {
            leaves.push((path, term));
            return (leaves.len() <= MAX_LEAVES).then_some(());
        }
    };
    branches(logic, then, logic.and([path, condition]), leaves)?;
    branches(logic, otherwise, logic.and([path, logic.not(condition)]), leaves)
}

/// `formula` flat, and with the rounds written out that its folds make on items that it names.
pub fn peel(view: &View, formula: Term) -> Term {
    let logic = view.logic;
    let mut formula = flatten(view, formula);
    for _ in 0..MAX_PEELED {
        let peeled = logic.rewrite(formula, &mut |part| {
            let outcome = peel_once(logic, &Call::of(logic, part)?)?;
            Some(if matches!(logic.node(part).head, Head::Call(_)) { outcome.value } else { outcome.returns })
        });
        if peeled == formula {
            break;
        }
        formula = flatten(view, peeled);
    }
    formula
}

fn peel_once(logic: &Logic, fold: &Call) -> Option<Outcome> {
    let each = fold.as_loop(LoopKind::Fold)?;
    let list = fold.args[0];
    if let Some(longer) = Call::of(logic, list).filter(|it| it.is(ListFunction::Append)) {
        let before = fold.with(0, longer.args[0]);
        let round = logic.round(each, &fold.with(1, before.value(logic)).args, longer.args[1]);
        return Some(Outcome { returns: logic.and([before.returns(logic), round.returns]), ..round });
    }
    let tail = |it: &Term| logic.as_construction(*it)?.1.get(1).copied();
    let is_short = std::iter::successors(Some(list), tail).nth(MAX_PEELED).is_none();
    match logic.as_construction(list).filter(|_| is_short)? {
        (Ctor::Cons, parts) => {
            let round = logic.round(each, &fold.args, parts[0]);
            let rest = fold.with(0, parts[1]).with(1, round.value);
            Some(Outcome {
                value: rest.value(logic),
                returns: logic.and([round.returns, rest.returns(logic)]),
            })
        }
        _ => Some(logic.total(fold.args[1])),
    }
}
