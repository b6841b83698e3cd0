//! Candidate invariants read off samples: linear equations and bounds among the quantities of the state,
//! residues, and the same under a condition on the state.

use dashu_int::IBig;
use flang_kernel::encode::fits;
use flang_kernel::logic::{Constant, Head, Logic, Op, Sort, Term};
use flang_lang::ir::{Arithmetic, NumberKind, Type};

use super::engine::Engine;
use super::iteration::Iteration;
use super::shapes::{Call, integer_of, is_exact, is_inductive, mentions, push_new, scaled, sum};
use crate::induction::lemmas::{Mask, SAMPLES};

const MAX_OWN: usize = 8;
const MAX_FIXED: usize = 4;
const MAX_MODES: usize = 6;
const MAX_COEFFICIENT: i128 = 4096;
/// Fewer samples than this say nothing.
const MIN_SUPPORT: u32 = 6;

/// What can be read off some values, each with the variant in which it is there.
#[derive(Default)]
pub struct Features {
    integers: Vec<(Term, Option<Term>)>,
    numbers: Vec<(Term, Option<Term>)>,
    tests: Vec<Term>,
    pub lists: Vec<Term>,
    typings: Vec<Term>,
}

impl Features {
    pub fn read(&mut self, logic: &Logic, value: Term, variant: Option<Term>, depth: usize) {
        let sort = logic.sort(value);
        match &sort {
            Sort::Bool => push_new(&mut self.tests, [value]),
            Sort::Integer => push_new(&mut self.integers, [(value, variant)]),
            Sort::Word(_) => push_new(&mut self.integers, [(integer_of(logic, value), variant)]),
            Sort::Number => push_new(&mut self.numbers, [(value, variant)]),
            Sort::List(_) | Sort::Text => {
                push_new(&mut self.integers, [(logic.length(value), variant)]);
                push_new(&mut self.lists, Some(value).filter(|_| sort != Sort::Text && variant.is_none()));
            }
            _ => {
                if let Sort::Data(data, arguments) = &sort {
                    let typing = fits(logic, value, &Type::Data(*data, (**arguments).into()), false);
                    self.typings.extend(variant.is_none().then_some(typing));
                }
                let constructors = sort.constructors(logic.program);
                for ctor in constructors.iter().copied().take(MAX_MODES) {
                    let test = (constructors.len() > 1).then(|| logic.is(ctor, value));
                    push_new(&mut self.tests, test);
                    if depth > 0 && !is_inductive(logic, &sort) && (test.is_none() || variant.is_none()) {
                        for position in 0..sort.fields(logic.program, ctor).len() {
                            self.read(
                                logic,
                                logic.select(ctor, position, value),
                                test.or(variant),
                                depth - 1,
                            );
                        }
                    }
                }
            }
        }
    }
}

struct Quantity {
    term: Term,
    /// The iteration changes it.
    is_own: bool,
    is_length: bool,
    variant: Option<Term>,
    values: Vec<Option<i128>>,
}

/// The candidates, by how likely they are to be needed.
#[derive(Default)]
pub struct Relations {
    pub simple: Vec<Term>,
    pub further: Vec<Term>,
}

struct Miner<'m, 'p> {
    logic: &'m Logic<'p>,
    quantities: Vec<Quantity>,
    /// The whole numbers that the program names.
    constants: Vec<i128>,
    moduli: Vec<i128>,
    /// The positions of the quantities that count rounds.
    clocks: Vec<usize>,
}

impl Engine<'_, '_, '_> {
    /// The samples are of states, and `admissible` are the good ones. `formulas` are those that mention the
    /// state or the result.
    pub fn relations(
        &mut self,
        iteration: &Iteration,
        own: &Features,
        formulas: &[Term],
        admissible: Mask,
    ) -> Relations {
        let logic = self.logic;
        let mut found = Relations::default();
        let mut measured = Features::default();
        let mut fixed = Features::default();
        let results: Vec<_> = iteration.calls.iter().map(|call| call.value(logic)).collect();
        for part in logic.subterms(formulas) {
            let is_scalar = matches!(logic.sort(part), Sort::Integer | Sort::Number | Sort::Bool);
            let is_reading = is_scalar
                && matches!(logic.node(part).head, Head::Call(_))
                && !self.view.is_typing(&logic.node(part))
                && !mentions(logic, part, &results);
            let is_input =
                matches!(logic.node(part).head, Head::Param(_)) && !iteration.state.contains(&part);
            let reads_item = || {
                logic
                    .subterms(&[part])
                    .into_iter()
                    .filter_map(|it| Call::of(logic, it))
                    .any(|it| it.is(flang_kernel::logic::ListFunction::Item))
            };
            if is_input || is_reading && !reads_item() {
                let side = if mentions(logic, part, &iteration.state) { &mut measured } else { &mut fixed };
                side.read(logic, part, None, 1);
            }
        }
        for walk in &iteration.walks {
            // A fold says by itself how its count stands to the length.
            fixed.integers.retain(|(it, _)| !iteration.lengths(logic, walk).contains(it));
            if iteration.rounds.is_none() {
                fixed.integers.insert(0, (logic.length(walk.whole), None));
                measured.integers.insert(0, (walk.done, None));
            }
        }

        let mut miner = Miner {
            logic,
            quantities: Vec::new(),
            constants: vec![0, 1],
            moduli: Vec::new(),
            clocks: Vec::new(),
        };
        for (features, is_own, most) in
            [(own, true, MAX_OWN), (&measured, true, MAX_OWN + 3), (&fixed, false, MAX_OWN + 3 + MAX_FIXED)]
        {
            let mut integers = features.integers.clone();
            for (number, variant) in features.numbers.iter().copied() {
                let under = |it| logic.implies(variant.unwrap_or(logic.bool(true)), it);
                let is_whole = logic.test(Op::IsWhole, &[number]);
                if self.always(admissible, under(is_whole)) {
                    integers.push((integer_of(logic, number), variant));
                }
                if is_own {
                    let has_kind = |kind| under(logic.test(Op::FitsKind(kind), &[number]));
                    found.simple.extend([under(is_exact(logic, number)), has_kind(NumberKind::Weight)]);
                    found.further.extend([under(is_whole), has_kind(NumberKind::Integer)]);
                }
                for (other, _) in own
                    .numbers
                    .iter()
                    .filter(|(it, guard)| *it != number && (guard.is_none() || *guard == variant))
                {
                    found
                        .simple
                        .extend([logic.at_most(number, *other), logic.at_most(*other, number)].map(under));
                }
            }
            let most = most.min(miner.quantities.len() + if is_own { MAX_OWN } else { MAX_FIXED });
            for (term, variant) in integers {
                if miner.quantities.len() < most && miner.quantities.iter().all(|it| it.term != term) {
                    let column = self.samples.column(term);
                    let value = |id: &_| match self.samples.interpreter.constant(*id)? {
                        Constant::Integer(integer) => i64::try_from(integer).ok().map(i128::from),
                        _ => None,
                    };
                    miner.quantities.push(Quantity {
                        term,
                        is_own,
                        is_length: logic.node(term).args.first().is_some_and(|it| {
                            matches!(logic.sort(*it), Sort::List(_) | Sort::Text) && logic.length(*it) == term
                        }),
                        variant,
                        values: column.iter().map(value).collect(),
                    });
                }
            }
        }
        found.further.extend(&own.typings);
        push_new(&mut miner.constants, self.literals.iter().filter_map(|it| whole(logic, *it)));
        for operands in logic
            .subterms(formulas)
            .into_iter()
            .filter_map(|it| logic.operands(Op::Arithmetic(Arithmetic::Remainder), it))
        {
            push_new(&mut miner.moduli, whole(logic, operands[1]).filter(|it| *it > 1));
        }
        let is_clock =
            |at: &usize| iteration.walks.iter().any(|walk| walk.done == miner.quantities[*at].term);
        miner.clocks = (0..miner.quantities.len()).filter(is_clock).collect();

        let everywhere = miner.relations(admissible, None);
        found.simple.extend(&everywhere.simple);
        found.further.extend(&everywhere.further);
        let tests: Vec<_> = own.tests.iter().chain(&measured.tests).copied().take(MAX_MODES).collect();
        let outer: Vec<_> = fixed.tests.iter().copied().take(MAX_FIXED).collect();
        found.simple.extend(tests.iter().flat_map(|test| [*test, logic.not(*test)]));
        let mut modes: Vec<_> = tests.iter().flat_map(|test| [*test, logic.not(*test)]).collect();
        modes.extend(miner.small_values(admissible));
        for mode in modes {
            let rows = admissible & self.samples.mask(mode);
            if rows.count() < MIN_SUPPORT || rows == admissible {
                continue;
            }
            let Relations { simple, further } = miner.relations(rows, Some(mode));
            let others = tests.iter().chain(&outer).flat_map(|test| [*test, logic.not(*test)]);
            let mut here: Vec<_> = others.filter(|it| *it != mode && self.always(rows, *it)).collect();
            here.extend(simple.into_iter().chain(further));
            // Most of what holds in a mode holds everywhere, or says only that this is the mode.
            here.retain(|it| !self.always(admissible, *it));
            here.truncate(MAX_MODES);
            found.further.extend(here.into_iter().map(|it| logic.implies(mode, it)));
        }
        found
    }

    pub fn always(&mut self, rows: Mask, formula: Term) -> bool {
        (rows & self.samples.mask(self.logic.not(formula))).is_empty()
    }
}

fn whole(logic: &Logic, term: Term) -> Option<i128> {
    let integer = match logic.as_constant(term)? {
        Constant::Integer(integer) => integer,
        Constant::Number(bits) => {
            Some(f64::from_bits(bits)).filter(|it| it.fract() == 0.0).map(|it| IBig::from(it as i64))?
        }
        Constant::Word(_, value) => value.into(),
        _ => return None,
    };
    i128::try_from(integer).ok().filter(|it| it.abs() < 1 << 50)
}

/// A sum of quantities, by their positions, with coefficients.
type Combination = Vec<(usize, i128)>;

impl Miner<'_, '_> {
    fn relations(&self, rows: Mask, mode: Option<Term>) -> Relations {
        let logic = self.logic;
        let is_there = |at: &usize| self.quantities[*at].variant.is_none_or(|it| Some(it) == mode);
        let all: Vec<_> = (0..self.quantities.len()).filter(is_there).collect();
        let is_known =
            |row: &usize| rows.has(*row) && all.iter().all(|at| self.quantities[*at].values[*row].is_some());
        let rows: Vec<_> = (0..SAMPLES).filter(is_known).collect();
        let mut found = Relations::default();
        if rows.len() < MIN_SUPPORT as usize {
            return found;
        }
        let own: Vec<_> = all.iter().copied().filter(|at| self.quantities[*at].is_own).collect();
        let is_own = |combination: &Combination| combination.iter().any(|(at, _)| own.contains(at));
        for (combination, constant) in self.equations(&all, &rows).into_iter().filter(|(it, _)| is_own(it)) {
            let (left, right) = self.sides(&combination, constant);
            found.simple.push(logic.equal(left, right));
        }
        let greatest = |combination: &Combination| {
            rows.iter().map(|row| self.value(combination, *row)).max().unwrap_or(0)
        };
        let at_most = |combination: &Combination, constant| {
            let (left, right) = self.sides(combination, constant);
            logic.at_most(left, right)
        };
        let tight = |combination: Combination| {
            let most = greatest(&combination);
            (most.abs() <= 1).then(|| at_most(&combination, most))
        };
        // What stands still on the samples has its equation, and bounds only in case that it moves elsewhere.
        let is_constant = |at: usize| greatest(&vec![(at, 1)]) == -greatest(&vec![(at, -1)]);
        for at in own.iter().copied() {
            let mut bounds = Vec::new();
            for sign in [-1, 1] {
                let combination = vec![(at, sign)];
                let most = greatest(&combination);
                let near = self.constants.iter().flat_map(|it| [it * sign, it * sign - i128::from(*it > 1)]);
                let least = near.filter(|limit| *limit >= most).min();
                let is_plain = if sign < 0 {
                    most == 0 && self.quantities[at].is_length
                } else {
                    self.clocks.contains(&at)
                };
                let list = if least == Some(most) { &mut bounds } else { &mut found.further };
                list.extend(least.filter(|_| !is_plain).map(|it| at_most(&combination, it)));
            }
            for other in all.iter().copied().filter(|other| *other != at && !is_constant(*other)) {
                bounds.extend(tight(vec![(at, 1), (other, -1)]));
                bounds.extend(tight(vec![(at, -1), (other, 1)]).filter(|_| !own.contains(&other)));
                for third in own.iter().copied().filter(|third| *third > at && *third != other) {
                    found.further.extend(
                        tight(vec![(at, 1), (third, 1), (other, -1)])
                            .filter(|_| !is_constant(at) && !is_constant(third)),
                    );
                }
            }
            (if is_constant(at) { &mut found.further } else { &mut found.simple }).extend(bounds);
            for modulus in &self.moduli {
                let residues: Vec<_> =
                    rows.iter().map(|row| self.value(&vec![(at, 1)], *row) % modulus).collect();
                let remainder = logic.arithmetic(
                    Arithmetic::Remainder,
                    self.quantities[at].term,
                    logic.integer(*modulus),
                );
                found.simple.extend(
                    residues
                        .iter()
                        .all(|it| *it == residues[0])
                        .then(|| logic.equal(remainder, logic.integer(residues[0]))),
                );
            }
            // A count stays exact only while it grows no faster than the rounds, times a little.
            for clock in self.clocks.iter().copied().filter(|clock| *clock != at && mode.is_none()) {
                for sign in [1, -1] {
                    let holds = |factor: &i128| greatest(&vec![(at, sign), (clock, -factor)]) <= 0;
                    let factor = [2, 3, 7].into_iter().find(holds).filter(|_| !holds(&1));
                    let factors = factor.into_iter().chain(factor.and(Some(7)));
                    found
                        .simple
                        .extend(factors.map(|factor| at_most(&vec![(at, sign), (clock, -factor)], 0)));
                }
            }
        }
        found
    }

    /// That a quantity is zero or is not, and for one with few values, that it has each.
    fn small_values(&self, rows: Mask) -> Vec<Term> {
        let logic = self.logic;
        let mut modes = Vec::new();
        for quantity in self.quantities.iter().filter(|it| it.is_own && it.variant.is_none()).take(MAX_MODES)
        {
            let mut values = Vec::new();
            push_new(
                &mut values,
                (0..SAMPLES).filter(|row| rows.has(*row)).filter_map(|row| quantity.values[row]),
            );
            values.sort_unstable();
            let has = |value: &i128| logic.equal(quantity.term, logic.integer(*value));
            match values.len() {
                2..=4 => modes.extend(values.iter().map(has)),
                _ if values.first() == Some(&0) => modes.extend([has(&0), logic.not(has(&0))]),
                _ => {}
            }
        }
        modes
    }

    fn value(&self, combination: &Combination, row: usize) -> i128 {
        combination.iter().map(|(at, factor)| factor * self.quantities[*at].values[row].unwrap_or(0)).sum()
    }

    /// `combination` and `constant` with what is negative moved to the other side.
    fn sides(&self, combination: &Combination, constant: i128) -> (Term, Term) {
        let logic = self.logic;
        let side = |sign: i128, constant: i128| {
            let parts = combination.iter().filter(|(_, factor)| factor * sign > 0);
            let parts = parts.map(|(at, factor)| scaled(logic, factor * sign, self.quantities[*at].term));
            sum(logic, parts.chain((constant > 0).then(|| logic.integer(constant))))
                .unwrap_or(logic.integer(0))
        };
        (side(1, -constant), side(-1, constant))
    }

    /// A basis of the combinations of the quantities `used` that are constant on `rows`, with those constants.
    fn equations(&self, used: &[usize], rows: &[usize]) -> Vec<(Combination, i128)> {
        let unit = |at| (0..used.len()).map(|other| i128::from(other == at)).collect();
        let mut basis: Vec<Vec<i128>> = (0..used.len()).map(unit).collect();
        let combination = |factors: &[i128]| -> Combination {
            used.iter().copied().zip(factors.iter().copied()).filter(|(_, factor)| *factor != 0).collect()
        };
        for row in rows {
            let change =
                |it: &[i128]| self.value(&combination(it), *row) - self.value(&combination(it), rows[0]);
            let changes: Vec<_> = basis.iter().map(|it| change(it)).collect();
            let Some(at) = changes.iter().rposition(|it| *it != 0) else { continue };
            let pivot = basis[at].clone();
            for (factors, own) in basis.iter_mut().zip(&changes) {
                factors.iter_mut().zip(&pivot).for_each(|(it, other)| *it = *it * changes[at] - other * own);
                let divisor = factors.iter().fold(0, |divisor, it| gcd(divisor, it.abs())).max(1);
                factors.iter_mut().for_each(|it| *it /= divisor);
            }
            basis.retain(|factors| {
                factors.iter().any(|it| *it != 0) && factors.iter().all(|it| it.abs() <= MAX_COEFFICIENT)
            });
        }
        basis
            .iter()
            .map(|factors| (combination(factors), self.value(&combination(factors), rows[0])))
            .collect()
    }
}

fn gcd(one: i128, other: i128) -> i128 {
    if other == 0 { one } else { gcd(other, one % other) }
}
