//! What the loops of an imperative program call for: a counter over a range, arrays that are read at an index,
//! something that falls in each round, and loops inside a round.

use flang_kernel::encode::Statement;
use flang_kernel::logic::{Head, ListFunction, Logic, LoopKind, Op, Sort, Term};
use flang_kernel::rules::LemmaId;
use flang_lang::ir::{Arithmetic, INT};

use super::engine::Engine;
use super::features::Features;
use super::houdini::Invariant;
use super::iteration::{Iteration, peel};
use super::shapes::{Call, integer_of, mentions, push_new, substitute};

const MOST_VARIANTS: usize = 16;
const MOST_PRODUCTS: usize = 3;
/// Of loops inside loops.
const MOST_LEVELS: usize = 2;

impl Iteration {
    /// The condition of a `while` loop: a fold over flags whose round leaves the state alone unless that holds.
    fn condition(&self, logic: &Logic) -> Option<Term> {
        let walk = self
            .walks
            .first()
            .filter(|it| self.rounds.is_some() && logic.sort(it.whole) == Sort::Bool.list())?;
        (!mentions(logic, self.next[0], &[walk.done])).then_some(())?;
        match logic.operands(Op::Ite, self.next[0])?[..] {
            [condition, _, same] if same == self.state[0] => Some(condition),
            [denial, same, _] if same == self.state[0] => Some(logic.not(denial)),
            _ => None,
        }
    }

    pub fn is_while(&self, logic: &Logic) -> bool {
        self.condition(logic).is_some()
    }

    /// Of a fold over a range: the integer that the next round gets.
    pub fn counter(logic: &Logic, list: Term, done: Term) -> Option<Term> {
        let from = integer_of(logic, logic.operands(Op::Range, list)?[0]);
        Some(if from == logic.integer(0) { done } else { logic.arithmetic(Arithmetic::Add, from, done) })
    }

    /// What the next round of a fold over `list` gets.
    pub fn item(logic: &Logic, list: Term, done: Term) -> Term {
        match Self::counter(logic, list, done) {
            Some(counter) => logic.op(Op::WordOf(INT), &[counter], Sort::Word(INT)),
            None => logic.list_call(ListFunction::Item, &[list, done]),
        }
    }

    /// That while the loop goes on, some quantity has fallen by as much as there have been rounds.
    pub fn variants(&self, logic: &Logic) -> Vec<Term> {
        let Some(condition) = self.condition(logic) else { return Vec::new() };
        let minus = |left, right| logic.arithmetic(Arithmetic::Subtract, left, right);
        let as_integer = |it: Term| match logic.sort(it) {
            Sort::Integer => Some(it),
            Sort::Word(_) => Some(integer_of(logic, it)),
            _ => None,
        };
        let mut quantities = Vec::new();
        let own = Features::of(logic, &self.state[..1]).integers;
        push_new(&mut quantities, own.iter().flat_map(|it| [it.term, minus(logic.integer(0), it.term)]));
        let sums = own
            .iter()
            .enumerate()
            .flat_map(|(at, one)| own[..at].iter().map(move |other| (one.term, other.term)));
        let sums: Vec<_> = sums.map(|(one, other)| logic.arithmetic(Arithmetic::Add, one, other)).collect();
        for test in logic
            .nodes(&[condition])
            .filter(|it| matches!(it.head, Head::Op(Op::Less | Op::AtMost | Op::Equal)))
        {
            let sides = as_integer(test.args[0]).zip(as_integer(test.args[1]));
            let sides = sides.filter(|_| test.args.iter().all(|it| mentions(logic, *it, &self.state)));
            push_new(&mut quantities, sides.into_iter().flat_map(|(a, b)| [minus(a, b), minus(b, a)]));
        }
        let has_fallen = |quantity: Term| {
            let fall = minus(self.at(logic, quantity, &self.start), quantity);
            logic.implies(condition, logic.at_most(self.walks[0].done, fall))
        };
        quantities.into_iter().chain(sums).take(MOST_VARIANTS).map(has_fallen).collect()
    }

    /// The ways to say of the indices so far what `wish` says of all those up to a limit.
    pub fn up_to_counter(&self, logic: &Logic, wish: Term) -> Vec<Term> {
        let Some(first) = self.walks.first().filter(|_| self.rounds.is_some()) else { return Vec::new() };
        let word = |integer| logic.op(Op::WordOf(INT), &[integer], Sort::Word(INT));
        let counter = Self::counter(logic, first.whole, first.done);
        let mut counters = Vec::from_iter(counter.or((!self.is_while(logic)).then_some(first.done)));
        push_new(&mut counters, self.walks[1..].iter().map(|walk| walk.done));
        let ranges: Vec<_> = logic
            .subterms(&[wish])
            .into_iter()
            .filter_map(|it| Some((it, logic.operands(Op::Range, it)?)))
            .collect();
        let mut ways = Vec::new();
        for (range, ends) in &ranges {
            let shorter = |end: &Term| logic.op(Op::Range, &[ends[0], word(*end)], logic.sort(*range));
            ways.extend(counters.iter().map(|end| vec![(*range, shorter(end))]));
        }
        if ranges.is_empty() {
            let limit = logic.operands(Op::Range, first.whole).zip(counter);
            ways.extend(limit.map(|(ends, counter)| {
                vec![(integer_of(logic, ends[1]), counter), (ends[1], word(counter))]
            }));
            ways.extend(self.walks[1..].iter().map(|walk| vec![(logic.length(walk.whole), walk.done)]));
        }
        ways.iter().map(|way| substitute(logic, wish, way)).filter(|it| *it != wish).collect()
    }

    /// How two variables may stand before and after a round's test of one of them changes its answer. No sampled
    /// run is long enough to show a late phase.
    pub fn phases(&self, logic: &Logic) -> Vec<Term> {
        let [plus, minus] =
            [Arithmetic::Add, Arithmetic::Subtract].map(|op| move |a, b| logic.arithmetic(op, a, b));
        let as_integer = |it: Term| if logic.sort(it) == Sort::Integer { it } else { integer_of(logic, it) };
        let condition = logic.subterms(self.condition(logic).as_slice());
        let mut own: Vec<_> =
            Features::of(logic, &self.state[..1]).integers.iter().map(|it| it.term).collect();
        own.extend(self.walks.first().and_then(|it| Self::counter(logic, it.whole, it.done)));
        let mut found = Vec::new();
        for test in logic.subterms(&self.next[..1]).into_iter().filter(|it| !condition.contains(it)) {
            let sides = logic.operands(Op::Less, test).or_else(|| logic.operands(Op::AtMost, test));
            let is_whole = |it: &Vec<Term>| matches!(logic.sort(it[0]), Sort::Integer | Sort::Word(_));
            let Some(sides) = sides.filter(is_whole) else { continue };
            let Some(limit) = sides.iter().find(|it| !mentions(logic, **it, &self.state)) else { continue };
            let is_read = |it: &&Term| {
                mentions(logic, test, logic.operands(Op::IntegerOf, **it).as_deref().unwrap_or(&[**it]))
            };
            let Some(&tested) = own.iter().find(is_read) else { continue };
            for other in own.iter().copied().filter(|it| *it != tested) {
                let [first, other_first] = [tested, other].map(|it| self.at(logic, it, &self.start));
                for turn in [0, 1, -1].map(|by| logic.offset(as_integer(*limit), by)) {
                    let [way, past, ahead] = [minus(tested, first), minus(tested, turn), minus(turn, first)];
                    let moves =
                        |by| [plus(other_first, by), minus(other_first, by)].map(|it| logic.equal(other, it));
                    let before = [logic.equal(other, other_first)].into_iter().chain(moves(way));
                    let after = [past, ahead, minus(ahead, past)].into_iter().flat_map(moves);
                    found.extend(before.map(|law| logic.implies(logic.at_most(tested, turn), law)));
                    found.extend(after.map(|law| logic.implies(logic.at_most(turn, tested), law)));
                }
            }
        }
        found
    }

    /// The products in `formulas` of a part of the state and something else that varies.
    pub fn products(&self, logic: &Logic, formulas: &[Term]) -> Vec<Term> {
        let results: Vec<_> = self.calls.iter().map(|call| call.value(logic)).collect();
        let as_integer = |it: Term| if logic.sort(it) == Sort::Integer { it } else { integer_of(logic, it) };
        let mut found = Vec::new();
        for part in logic
            .subterms(formulas)
            .into_iter()
            .filter(|it| matches!(logic.sort(*it), Sort::Integer | Sort::Word(_)))
        {
            let factors = logic.operands(Op::Arithmetic(Arithmetic::Multiply), part);
            if let Some(factors) = factors.filter(|it| it.iter().all(|it| logic.as_constant(*it).is_none()))
                && mentions(logic, part, &self.state)
                && !mentions(logic, part, &results)
            {
                push_new(
                    &mut found,
                    [logic.arithmetic(Arithmetic::Multiply, as_integer(factors[0]), as_integer(factors[1]))],
                );
            }
        }
        found.truncate(MOST_PRODUCTS);
        found
    }

    /// The lists and texts that `round` reads at an index of the state, with that index.
    pub fn indexed(&self, logic: &Logic, round: &[Term]) -> Vec<(Term, Term)> {
        let mut found = Vec::new();
        for part in logic.subterms(round) {
            let item = Call::of(logic, part).filter(|it| it.is(ListFunction::Item)).map(|it| it.args);
            if let Some(args) = item.or_else(|| logic.operands(Op::Slice, part))
                && mentions(logic, args[1], &self.state)
            {
                push_new(&mut found, [(args[0], args[1])]);
            }
        }
        found
    }
}

impl Engine<'_, '_, '_> {
    /// Lemmas about what the loops inside a round of `outer` do, where `invariant` holds and `wishes` are to be kept.
    pub fn of_inner_loops(
        &mut self,
        outer: &Iteration,
        invariant: &Invariant,
        wishes: &[Term],
        level: usize,
    ) -> Vec<LemmaId> {
        let Self { view, logic, .. } = *self;
        let light =
            |terms: &[Term]| terms.iter().copied().filter(|it| !self.is_heavy(*it)).collect::<Vec<_>>();
        let round =
            outer.kept(logic, &light(&invariant.parts), &light(wishes)).0.map(logic, |it| peel(view, it));
        let is_inside = |it: &Iteration| {
            it.calls[0].as_loop(LoopKind::Fold).is_some()
                && mentions(logic, it.calls[0].value(logic), &outer.state)
        };
        let mut lemmas = Vec::new();
        for inner in
            Iteration::all(view, &round).iter().rev().filter(|it| level < MOST_LEVELS && is_inside(it))
        {
            let known = self.about_goal.len();
            self.about_goal.extend(&lemmas);
            let candidates = self.candidates(inner, &round, &[]);
            let mut found = Invariant::default();
            let deeper = self.of_inner_loops(inner, &found, &candidates.wishes, level + 1);
            self.about_goal.extend(deeper);
            let guesses = candidates.stages.iter().take(2).flatten().copied().collect::<Vec<_>>();
            self.houdini(inner, &mut found, &guesses, &[]);
            let supposed = Statement {
                premises: [round.premises.clone(), vec![inner.calls[0].returns(logic)]].concat(),
                ..round.clone()
            };
            lemmas.extend(
                (!found.parts.is_empty()).then(|| self.of_result(inner, &found, &supposed)).flatten(),
            );
            self.about_goal.truncate(known);
        }
        lemmas
    }
}
