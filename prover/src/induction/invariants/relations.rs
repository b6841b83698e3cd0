//! Candidate invariants read off the samples: how the features of the state stand to each other, to their start
//! and to the inputs, always or in one mode of the state.

use flang_kernel::logic::{Constant, Head, ListFunction, Logic, Op, Sort, Term};
use flang_lang::ir::{Arithmetic, NumberKind};

use super::engine::Engine;
use super::features::{Feature, Features};
use super::iteration::Iteration;
use super::linear::{Miner, Quantity, Role};
use super::shapes::{Call, integer_of, is_exact, mentions, push_new};
use crate::induction::lemmas::Mask;

const MAX_CHANGING: usize = 10;
const MAX_FIXED: usize = 4;
const MAX_TESTS: usize = 6;
const MAX_IN_MODE: usize = 4;

/// The candidates, by how likely they are to be needed.
#[derive(Default)]
pub struct Relations {
    pub simple: Vec<Term>,
    pub further: Vec<Term>,
}

impl<'e, 'p> Engine<'e, '_, 'p> {
    /// The samples are of states, and `admissible` are the good ones. `own` are the features of the state, and
    /// `formulas` suggest what else to look at.
    pub fn relations(
        &mut self,
        iteration: &Iteration,
        own: &Features,
        formulas: &[Term],
        admissible: Mask,
    ) -> Relations {
        let logic = self.logic;
        let [measured, fixed] = self.readings(iteration, formulas);
        let mut found = Relations::default();
        for leaf in &own.leaves {
            let first = iteration.at(logic, *leaf, &iteration.start);
            let is_numeric = matches!(logic.sort(*leaf), Sort::Integer | Sort::Number | Sort::Word(_));
            if logic.nodes(&[first]).all(|it| !matches!(it.head, Head::Param(_))) {
                continue;
            }
            let orders = [(first, *leaf), (*leaf, first)].into_iter().filter(|_| is_numeric);
            found.simple.push(logic.equal(*leaf, first));
            if self.is_imperative() && logic.sort(*leaf).item().is_some() {
                let [now, before] = [*leaf, first].map(|it| logic.length(it));
                found.simple.extend([logic.equal(now, before), logic.at_most(before, now)]);
                // Its first item is often what a claim is about.
                let [now, before] =
                    [*leaf, first].map(|it| logic.list_call(ListFunction::Item, &[it, logic.integer(0)]));
                found.further.push(logic.equal(now, before));
            }
            found.simple.extend(orders.map(|(low, high)| logic.at_most(low, high)));
        }
        for number in own.numbers.iter().chain(&measured.numbers) {
            let has_kind = |kind| logic.test(Op::FitsKind(kind), &[number.term]);
            let says = |formula| number.says(logic, formula);
            found.simple.extend([is_exact(logic, number.term), has_kind(NumberKind::Weight)].map(says));
            found
                .further
                .extend([logic.test(Op::IsWhole, &[number.term]), has_kind(NumberKind::Integer)].map(says));
            let others = own.numbers.iter().chain(fixed.numbers.iter().take(MAX_FIXED));
            for other in
                others.filter(|it| *it != number && (it.variant.is_none() || it.variant == number.variant))
            {
                found.simple.extend(
                    [logic.at_most(number.term, other.term), logic.at_most(other.term, number.term)]
                        .map(says),
                );
            }
        }
        found.further.extend(&own.typings);

        let miner = self.miner(iteration, [own, &measured, &fixed], formulas, admissible);
        let everywhere = miner.laws(admissible, None);
        found.simple.extend(everywhere.equations.into_iter().chain(everywhere.bounds));
        let both_ways = |test: &Term| [*test, logic.not(*test)];
        let tests: Vec<_> =
            own.tests.iter().chain(&measured.tests).take(MAX_TESTS).flat_map(both_ways).collect();
        let outer: Vec<_> = fixed.tests.iter().take(MAX_FIXED).flat_map(both_ways).collect();
        found.simple.extend(&tests);

        let mut bounds_in_modes = Vec::new();
        let parting = miner.parting().filter(|_| iteration.calls.len() > 1);
        for (mode, subject) in tests.iter().map(|it| (*it, *it)).chain(parting).chain(miner.modes(admissible))
        {
            let rows = admissible & self.samples.mask(mode);
            let laws = miner.laws(rows, Some(mode));
            let mut firm: Vec<_> =
                tests.iter().chain(&outer).copied().filter(|it| self.always(rows, *it)).collect();
            firm.extend(laws.equations);
            for (laws, list) in [(firm, &mut found.further), (laws.bounds, &mut bounds_in_modes)] {
                // Most of what holds in a mode holds everywhere, or says only that this is the mode.
                let is_news = |law: &Term| {
                    let mut operands = logic.node(*law).args.clone().into_iter();
                    let is_of_mode = operands.all(|it| it == subject || logic.as_constant(it).is_some());
                    !is_of_mode && *law != mode && !rows.is_empty() && !self.always(admissible, *law)
                };
                list.extend(
                    laws.into_iter().filter(is_news).take(MAX_IN_MODE).map(|law| logic.implies(mode, law)),
                );
            }
        }
        found.further.extend(everywhere.further.into_iter().chain(bounds_in_modes));
        found
    }

    /// What `formulas` read off the state with calls, and what they read off the inputs alone.
    fn readings(&self, iteration: &Iteration, formulas: &[Term]) -> [Features; 2] {
        let logic = self.logic;
        let mut excluded: Vec<_> = iteration.calls.iter().map(|call| call.value(logic)).collect();
        let parts = logic.subterms(formulas);
        excluded.extend(
            parts.iter().filter(|it| Call::of(logic, **it).is_some_and(|it| it.is(ListFunction::Item))),
        );
        let is_reading = |part: &Term| {
            let node = logic.node(*part);
            match node.head {
                Head::Param(_) => !iteration.state.contains(part),
                Head::Call(_) => {
                    matches!(node.sort, Sort::Integer | Sort::Number | Sort::Bool)
                        && !self.view.is_typing(&node)
                        && !mentions(logic, *part, &excluded)
                }
                _ => false,
            }
        };
        let (mut measured, mut fixed): (Vec<_>, Vec<_>) =
            parts.into_iter().filter(is_reading).partition(|it| mentions(logic, *it, &iteration.state));
        if self.is_imperative() {
            measured.extend(iteration.products(logic, formulas));
            // What an earlier loop has left is as good as an input.
            let starts = Features::of(logic, &iteration.state).integers.into_iter();
            let starts = starts.map(|it| iteration.at(logic, it.term, &iteration.start));
            push_new(&mut fixed, starts.filter(|it| logic.as_constant(*it).is_none()));
        }
        // A state knows only what is behind it, unless it holds the items ahead.
        let indexed: Vec<_> =
            iteration.walks.iter().filter(|it| it.rest.is_none()).map(|it| it.whole).collect();
        fixed.retain(|it| {
            logic.sort(*it) == Sort::Bool || self.is_imperative() || !mentions(logic, *it, &indexed)
        });
        let [mut measured, mut fixed] = [measured, fixed].map(|values| Features::of(logic, &values));
        for walk in &iteration.walks {
            if iteration.rounds.is_some() && *walk != iteration.walks[0] {
                continue;
            }
            fixed.integers.retain(|it| !iteration.lengths(logic, walk).contains(&it.term));
            // A fold says by itself how its count stands to the length.
            if iteration.rounds.is_none() {
                fixed.integers.insert(0, Feature { term: logic.length(walk.whole), variant: None });
                measured.integers.insert(0, Feature { term: walk.done, variant: None });
            }
        }
        [measured, fixed]
    }

    /// The last of `sources` are fixed.
    fn miner(
        &mut self,
        iteration: &Iteration,
        sources: [&Features; 3],
        formulas: &[Term],
        admissible: Mask,
    ) -> Miner<'e, 'p> {
        let logic = self.logic;
        let mut miner = Miner { logic, quantities: Vec::new(), constants: vec![0, 1], moduli: Vec::new() };
        push_new(&mut miner.constants, self.literals.iter().filter_map(|it| whole(logic, *it)));
        for part in logic.subterms(formulas) {
            let operands = logic.operands(Op::Arithmetic(Arithmetic::Remainder), part);
            push_new(&mut miner.moduli, operands.and_then(|it| whole(logic, it[1])).filter(|it| *it > 1));
        }
        for (features, is_fixed) in sources.into_iter().zip([false, false, true]) {
            let most = if is_fixed { miner.quantities.len() + MAX_FIXED } else { MAX_CHANGING };
            let mut integers = features.integers.clone();
            for number in &features.numbers {
                if self.always(admissible, number.says(logic, logic.test(Op::IsWhole, &[number.term]))) {
                    integers.push(Feature { term: integer_of(logic, number.term), ..*number });
                }
            }
            for feature in integers {
                if miner.quantities.len() < most && miner.quantities.iter().all(|it| it.feature != feature) {
                    let role = match is_fixed {
                        true => Role::Fixed,
                        false if iteration.walks.iter().any(|walk| walk.done == feature.term) => Role::Clock,
                        false => Role::Changing,
                    };
                    miner.quantities.push(self.quantity(feature, role));
                }
            }
        }
        miner
    }

    fn quantity(&mut self, feature: Feature, role: Role) -> Quantity {
        let logic = self.logic;
        let column = self.samples.column(feature.term);
        let value = |id: &_| match self.samples.interpreter.constant(*id)? {
            Constant::Integer(integer) => i64::try_from(integer).ok().map(i128::from),
            _ => None,
        };
        let is_length = logic.operands(Op::TextLength, feature.term).is_some()
            || Call::of(logic, feature.term).is_some_and(|it| it.is(ListFunction::Length));
        Quantity { feature, role, is_length, values: column.iter().map(value).collect() }
    }

    pub fn always(&mut self, rows: Mask, formula: Term) -> bool {
        (rows & self.samples.mask(self.logic.not(formula))).is_empty()
    }
}

/// If `term` is a constant that is a whole number of moderate size.
fn whole(logic: &Logic, term: Term) -> Option<i128> {
    let integer = match logic.as_constant(term)? {
        Constant::Integer(integer) => i128::try_from(integer).ok()?,
        Constant::Number(bits) => Some(f64::from_bits(bits)).filter(|it| it.fract() == 0.0)? as i128,
        Constant::Word(_, value) => value,
        _ => return None,
    };
    (integer.unsigned_abs() < 1 << 50).then_some(integer)
}
