//! Guesses at what a recursion counts, made from its signature. Most are wrong, and the samples refute those.

use flang_kernel::encode::{self, MAX_INPUT_LENGTH, Statement};
use flang_kernel::logic::{Callee, Def, Head, ListFunction, Logic, LoopKind, Op, Sort, Term};
use flang_lang::ir::{Arithmetic, MAX_SAFE_INTEGER, NumberKind};

use crate::induction::cases::View;
use crate::induction::lemmas::structural;

const SAFE: i64 = MAX_SAFE_INTEGER as i64;
/// Two counts with a greater step could pass 2^53 together.
const GREATEST_STEP: i64 = (SAFE + 1) / (2 * MAX_INPUT_LENGTH as i64);

pub struct Guess {
    pub premises: Vec<Term>,
    pub conclusion: Term,
    /// What falls along the recursion, if no part of an argument does.
    pub measure: Option<Term>,
}

/// Guesses about one call, of which the first that is proved makes the others needless.
pub struct Family {
    pub params: Vec<Sort>,
    pub call: Term,
    pub guesses: Vec<Guess>,
}

/// A recursive function, called on its own parameters.
pub struct Recursion<'r, 'p> {
    logic: &'r Logic<'p>,
    pub def: Def,
    pub call: Term,
    pub params: Vec<Term>,
    /// The parameters for which some recursive call passes something else.
    pub changing: Vec<Term>,
    /// It adds or subtracts numbers.
    pub adds: bool,
}

/// A count is within `reach` of `start`.
struct Span {
    start: Term,
    reach: Term,
}

impl<'r, 'p> Recursion<'r, 'p> {
    pub fn of(view: &View<'r, 'p>, def: Def) -> Option<Self> {
        let logic = view.logic;
        let params = match logic.callee(def) {
            Callee::Function(..) if view.recurses(def) => structural::params(view, def)?,
            Callee::Auxiliary(auxiliary) => logic.params(auxiliary.params),
            _ => return None,
        };
        let nodes: Vec<_> = logic.nodes(&[view.definition(def)?.body.value]).collect();
        let calls = || nodes.iter().filter(|node| node.head == Head::Call(def));
        let changes = |at: &usize| calls().any(|call| call.args[*at] != params[*at]);
        let changing = (0..params.len()).filter(changes).map(|at| params[at]).collect();
        let sums = [Arithmetic::Add, Arithmetic::Subtract].map(|op| Head::Op(Op::Arithmetic(op)));
        let adds = nodes.iter().any(|node| node.sort == Sort::Number && sums.contains(&node.head));
        Some(Self { logic, def, call: logic.call(def, &params).value, params, changing, adds })
    }

    pub fn family(&self, guesses: Vec<Guess>) -> Family {
        Family {
            params: self.params.iter().map(|param| self.logic.sort(*param)).collect(),
            call: self.call,
            guesses,
        }
    }

    pub fn of_sort(&self, params: &[Term], sort: Sort) -> Vec<Term> {
        params.iter().copied().filter(|param| self.logic.sort(*param) == sort).collect()
    }

    /// 0, and each parameter that may be an accumulator, as an integer.
    fn starts(&self) -> Vec<Term> {
        let accumulators = self.of_sort(&self.changing, self.logic.sort(self.call)).into_iter();
        [self.logic.integer(0)].into_iter().chain(accumulators.map(|it| integer(self.logic, it))).collect()
    }

    /// From each start, a few steps for each item, part or round. The narrowest come first.
    fn spans(&self) -> Vec<Span> {
        let logic = self.logic;
        let extent = |param: &Term| match logic.sort(*param) {
            Sort::List(_) | Sort::Text => Some(logic.length(*param)),
            _ => encode::size(logic, *param),
        };
        let mut extents: Vec<_> = self.changing.iter().filter_map(extent).collect();
        let starts = self.starts();
        if let [first, second, ..] = extents[..] {
            extents.push(add(logic, first, second));
        } else if extents.is_empty() {
            extents.extend(starts[1..].iter().map(|rounds| positive_part(logic, *rounds)));
        }
        let mut spans = Vec::new();
        for (step, slack) in (1..=GREATEST_STEP).flat_map(|step| [(step, 0), (step, 1)]) {
            for extent in &extents {
                let reach = add(logic, logic.integer(slack), times(logic, logic.integer(step), *extent));
                spans.extend(starts.iter().map(|start| Span { start: *start, reach }));
            }
        }
        spans
    }

    /// An integer result is at least its start.
    pub fn rises(&self) -> Vec<Guess> {
        let guess = |start| Guess::that(Vec::new(), self.logic.at_most(start, self.call));
        self.starts().into_iter().map(guess).collect()
    }

    /// What `builder` makes counts as much as what it is given: lists or trees, and single items.
    pub fn kept_by(&self, view: &View, builder: Def) -> Option<Family> {
        let logic = self.logic;
        let sort = logic.sort(self.params[0]);
        let given = match logic.callee(builder) {
            Callee::List(ListFunction::Append, list) => logic.params([list.clone(), list.item()?.clone()]),
            _ => Recursion::of(view, builder)?.params,
        };
        let built = logic.call(builder, &given).value;
        (logic.sort(built) == sort && self.changing == self.params[..1]).then_some(())?;
        let params = logic.params(given.iter().chain(&self.params[1..]).map(|param| logic.sort(*param)));
        let count = |whole| logic.call(self.def, &[&[whole], &params[given.len()..]].concat()).value;
        let items = given.iter().filter(|param| Some(&logic.sort(**param)) == sort.item());
        let singles: Vec<_> = items.map(|item| logic.cons(*item, logic.nil(sort.clone()))).collect();
        let wholes = self.of_sort(&given, sort.clone());
        let sum =
            |parts: Vec<Term>| parts.into_iter().fold(logic.integer(0), |sum, it| add(logic, sum, count(it)));
        let sums = [wholes.clone(), [wholes, singles].concat()].map(sum);
        let guesses = sums.map(|sum| Guess::that(Vec::new(), logic.equal(count(built), sum))).into();
        Some(Family {
            params: params.iter().map(|param| logic.sort(*param)).collect(),
            call: count(built),
            guesses,
        })
    }

    /// An integer result lies within a span.
    pub fn bounds(&self) -> Vec<Guess> {
        let spans = self.spans().into_iter();
        spans
            .flat_map(|span| span.holds(self.logic, self.call))
            .map(|it| Guess::that(Vec::new(), it))
            .collect()
    }

    /// While a span is within the safe integers, a `number` result is an integer within it, and is `twin` if there is one.
    pub fn exact_bounds(&self, twin: Option<Term>) -> Vec<Guess> {
        let logic = self.logic;
        let value = twin.unwrap_or(integer(logic, self.call));
        let mut guesses = Vec::new();
        for span in self.spans() {
            let [low, high] = span.ends(logic);
            let mut premises = self.whole_accumulators(value);
            premises
                .extend([logic.at_most(logic.integer(-SAFE), low), logic.at_most(high, logic.integer(SAFE))]);
            let conclusions = span.holds(logic, value).map(|within| logic.and([self.is(value), within]));
            guesses.extend(conclusions.map(|conclusion| Guess::that(premises.clone(), conclusion)));
        }
        guesses
    }

    /// A count that only rises is its `twin` as long as that is safe, however large the arguments are. Past that it
    /// does not fall back.
    pub fn exact_while_safe(&self, twin: Term) -> Vec<Guess> {
        let logic = self.logic;
        let is_safe = logic.at_most(twin, logic.integer(SAFE));
        let premises = self.whole_accumulators(twin);
        let stays_high = logic.at_most(logic.number(MAX_SAFE_INTEGER), self.call);
        match premises.is_empty() {
            true => vec![Guess::that(premises, logic.ite(is_safe, self.is(twin), stays_high))],
            false => vec![Guess::that([premises, vec![is_safe]].concat(), self.is(twin))],
        }
    }

    fn is(&self, integer: Term) -> Term {
        self.logic.equal(self.call, self.logic.op(Op::NumberOf, &[integer], Sort::Number))
    }

    /// That the changing numbers whose integer values `term` takes, or all if it takes that of the call, are integers.
    fn whole_accumulators(&self, term: Term) -> Vec<Term> {
        let logic = self.logic;
        let parts = logic.subterms(&[term]);
        let mut numbers = self.of_sort(&self.changing, Sort::Number);
        numbers.retain(|it| parts.contains(&self.call) || parts.contains(&integer(logic, *it)));
        let is_integer = |it| [logic.test(Op::FitsKind(NumberKind::Integer), &[it]), is_plain(logic, it)];
        numbers.into_iter().flat_map(is_integer).collect()
    }

    /// A text or list that is built by counting has the length that it started with, and a piece for each round.
    pub fn lengths(&self) -> Vec<Guess> {
        let logic = self.logic;
        let is_counter = |param: &&Term| matches!(logic.sort(**param), Sort::Number | Sort::Integer);
        let counters: Vec<_> = self.params.iter().filter(is_counter).copied().collect();
        let sequences = self.of_sort(&self.params, logic.sort(self.call));
        let lengths = || sequences.iter().map(|sequence| logic.length(*sequence));
        let count = |param: &Term| integer(logic, *param);

        // A count runs down to 0, or one quantity runs up to another. Each comes with the parameters in it.
        let mut distances: Vec<_> = counters.iter().map(|it| (count(it), vec![*it])).collect();
        for high in &counters {
            let counts = counters.iter().filter(|low| *low != high).map(|low| (count(low), *low));
            for (quantity, low) in counts.chain(lengths().zip(sequences.iter().copied())) {
                let gap = subtract(logic, count(high), quantity);
                distances.extend([gap, logic.offset(gap, 1)].map(|distance| (distance, vec![*high, low])));
            }
        }
        distances.retain(|(_, params)| params.iter().any(|param| self.changing.contains(param)));

        let mut guesses = Vec::new();
        for (distance, params) in distances {
            let numbers = self.of_sort(&params, Sort::Number).into_iter();
            let typed: Vec<_> =
                numbers.map(|it| logic.test(Op::FitsKind(NumberKind::Integer), &[it])).collect();
            let rounds = positive_part(logic, distance);
            let constants = (1..=GREATEST_STEP).map(|piece| (logic.integer(piece), None));
            let fixed = sequences.iter().filter(|it| !self.changing.contains(it)).map(|it| logic.length(*it));
            let one = logic.integer(1);
            let of_params = fixed.flat_map(|length| [(length, None), (one, Some(logic.equal(length, one)))]);
            for (piece, condition) in constants.chain(of_params) {
                for start in [logic.integer(0)].into_iter().chain(lengths()) {
                    let length = add(logic, start, times(logic, piece, rounds));
                    guesses.push(Guess {
                        premises: typed.iter().copied().chain(condition).collect(),
                        conclusion: logic.equal(logic.length(self.call), length),
                        measure: Some(distance),
                    });
                }
            }
        }
        guesses
    }

    /// Every item of the result is whole, perhaps only if the numbers that it is given are.
    pub fn whole_items(&self) -> Vec<Guess> {
        let logic = self.logic;
        let is_whole = |number| logic.test(Op::IsWhole, &[number]);
        let all_whole = |list| {
            let item = logic.item_variable(list);
            logic.for_all(list, item, is_whole(item))
        };
        let lists = self.of_sort(&self.changing, Sort::Number.list()).into_iter().map(all_whole);
        let numbers: Vec<_> = self.of_sort(&self.changing, Sort::Number).into_iter().map(is_whole).collect();
        let choices = [Vec::new(), numbers.clone(), numbers.into_iter().chain(lists).collect()];
        choices.map(|premises| Guess::that(premises, all_whole(self.call))).into()
    }
}

impl Guess {
    fn that(premises: Vec<Term>, conclusion: Term) -> Guess {
        Guess { premises, conclusion, measure: None }
    }
}

impl Span {
    fn ends(&self, logic: &Logic) -> [Term; 2] {
        [subtract(logic, self.start, self.reach), add(logic, self.start, self.reach)]
    }

    /// That `count` is in its upper half, and that it is anywhere in it.
    fn holds(&self, logic: &Logic, count: Term) -> [Term; 2] {
        let [low, high] = self.ends(logic);
        [self.start, low].map(|low| logic.between(low, count, high))
    }
}

/// A goal that equates a sum that starts at 0 with a total: from any start, the sum is that start plus the total.
pub fn from_any_start(view: &View, goal: &Statement) -> Option<Family> {
    let logic = view.logic;
    let is_sum_from_zero = |term| {
        let node = logic.node(term);
        let Head::Call(def) = node.head else { return false };
        matches!(logic.callee(def), Callee::Loop(each) if each.kind == LoopKind::Fold)
            && node.args[1] == logic.number(0.0)
    };
    let equations =
        logic.conjuncts(goal.conclusion).into_iter().filter_map(|it| logic.operands(Op::Equal, it));
    let (sum, total) = (equations.flat_map(|sides| [(sides[0], sides[1]), (sides[1], sides[0])]))
        .find(|(sum, total)| is_sum_from_zero(*sum) && !is_sum_from_zero(*total))?;
    let start = logic.param(goal.params.len(), Sort::Number);
    let call = logic.rebuild(sum, |arg| if arg == logic.node(sum).args[1] { start } else { arg });
    let end = logic.arithmetic(Arithmetic::Add, start, total);
    let is_nat = |number| logic.test(Op::FitsKind(NumberKind::Nat), &[number]);
    let premises = [goal.premises.as_slice(), &[is_nat(start), is_plain(logic, start), is_nat(end)]].concat();
    Some(Family {
        params: [goal.params.as_slice(), &[Sort::Number]].concat(),
        call,
        guesses: vec![Guess::that(premises, logic.equal(call, end))],
    })
}

/// That `number` is not −0, which adding 0 would change.
fn is_plain(logic: &Logic, number: Term) -> Term {
    logic.not(logic.equal(number, logic.number(-0.0)))
}

/// Of a number or an integer.
pub fn integer(logic: &Logic, value: Term) -> Term {
    if logic.sort(value) == Sort::Number { logic.op(Op::IntegerOf, &[value], Sort::Integer) } else { value }
}

fn positive_part(logic: &Logic, integer: Term) -> Term {
    let zero = logic.integer(0);
    logic.ite(logic.less(zero, integer), integer, zero)
}

fn add(logic: &Logic, left: Term, right: Term) -> Term {
    if left == logic.integer(0) { right } else { logic.arithmetic(Arithmetic::Add, left, right) }
}

fn subtract(logic: &Logic, left: Term, right: Term) -> Term {
    logic.arithmetic(Arithmetic::Subtract, left, right)
}

fn times(logic: &Logic, factor: Term, integer: Term) -> Term {
    if factor == logic.integer(1) { integer } else { logic.arithmetic(Arithmetic::Multiply, factor, integer) }
}
