//! Candidate invariants from Z3's solver of Horn clauses, which finds the disjunctions that no short run shows.
//!
//! It is given a rough picture of one loop: words are integers that never overflow, and whatever is not linear is a
//! variable. Its answer is only a guess, which is checked as any other.

use flang_kernel::encode::Statement;
use flang_kernel::logic::{Constant, Ctor, Head, ListFunction, Logic, Op, Sort, Term};
use flang_lang::ir::{Arithmetic, with_stack};
use flang_solver::{Answer, Datum, Query};
use rustc_hash::FxHashMap;

use super::engine::Engine;
use super::features::Features;
use super::iteration::Iteration;
use super::pool::flatten;
use super::shapes::{Call, integer_of, mentions, substitute, sum};
use crate::induction::cases::{QUERY_WORK, SOLVER_UNIT_WORK};

const BUDGET: u32 = 400_000;
const MOST_ARGUMENTS: usize = 24;
const MOST_TERMS: usize = 600;

impl Engine<'_, '_, '_> {
    /// Formulas that together may be inductive and give `goal`, which is flat. Those `proved` are invariant.
    pub fn by_horn_clauses(&mut self, iteration: &Iteration, proved: &[Term], goal: &Statement) -> Vec<Term> {
        let Self { view, logic, .. } = *self;
        let clock = iteration.rounds.map(|rounds| (iteration.walks[0].done, rounds));
        let counts = !iteration.is_while(logic);
        let own = Features::of(logic, &iteration.state);
        let mut state: Vec<_> = own.integers.iter().map(|it| it.term).chain(own.tests).collect();
        state.retain(|it| counts || clock.is_none_or(|(done, _)| *it != done));
        let known = self
            .about_goal
            .iter()
            .map(|it| self.checker.statement(*it))
            .filter(|it| iteration.sorts.starts_with(&it.params));
        let results: Vec<_> = iteration.calls.iter().map(|it| it.value(logic)).collect();
        let known = known.map(|it| it.formula(logic)).filter(|it| !mentions(logic, *it, &results));
        let (of_round, known): (Vec<_>, Vec<_>) =
            known.partition(|it| mentions(logic, *it, &iteration.state));
        let context = flatten(view, logic.and(iteration.context.iter().copied().chain(known)));
        let proved = logic.and(proved.iter().copied().filter(|it| !self.is_heavy(*it)));

        let first: Vec<_> = state.iter().map(|it| iteration.at(logic, *it, &iteration.start)).collect();
        let next: Vec<_> =
            state.iter().map(|it| flatten(view, iteration.at(logic, *it, &iteration.next))).collect();
        let round = flatten(
            view,
            logic.and(
                [proved, iteration.round_returns]
                    .into_iter()
                    .chain(of_round)
                    .chain(counts.then_some(iteration.goes_on)),
            ),
        );
        let is_over = match clock {
            Some((done, rounds)) => logic.and(counts.then(|| logic.equal(done, rounds))),
            None => logic.not(iteration.goes_on),
        };
        let ends =
            iteration.endings.iter().map(|ending| substitute(logic, logic.not(goal.formula(logic)), ending));
        let failure = flatten(view, logic.and([proved, is_over, logic.or(ends)]));
        if logic.subterms(&[&[context, round, failure], next.as_slice()].concat()).len() > MOST_TERMS {
            return Vec::new();
        }

        let mut sketch = Sketch { logic, names: FxHashMap::default(), atoms: Vec::new(), lets: Vec::new() };
        let [now, first, next] =
            [&state, &first, &next].map(|terms| terms.iter().map(|it| sketch.name(*it)).collect::<Vec<_>>());
        let [context, round, failure] = [context, round, failure].map(|it| sketch.name(it));
        let fixed: Vec<_> =
            sketch.atoms.iter().copied().filter(|it| !mentions(logic, *it, &iteration.state)).collect();
        let arguments = [state, fixed.clone()].concat();
        if arguments.len() > MOST_ARGUMENTS || arguments.is_empty() {
            return Vec::new();
        }
        let fixed: Vec<_> = fixed.into_iter().map(|it| sketch.name(it)).collect();
        let holds = |values: &[String]| format!("(inv {} {})", values.join(" "), fixed.join(" "));
        let clauses = [
            sketch.clause(&context, &holds(&first)),
            sketch.clause(&format!("{context} {} {round}", holds(&now)), &holds(&next)),
            sketch.clause(&format!("{context} {} {failure}", holds(&now)), "false"),
        ];
        let is_flag: Vec<_> = arguments.iter().map(|it| logic.sort(*it) == Sort::Bool).collect();
        let before = self.checker.solver.spent();
        let answer = self
            .checker
            .solver
            .solve(&Query::horn(&is_flag, &clauses.concat(), BUDGET), &|| view.is_exhausted());
        view.charge(QUERY_WORK + (self.checker.solver.spent() - before) * SOLVER_UNIT_WORK);
        let Answer::Satisfiable(model) = answer else { return Vec::new() };
        let as_integer =
            |it: Term| if matches!(logic.sort(it), Sort::Word(_)) { integer_of(logic, it) } else { it };
        let arguments: Vec<_> = arguments.into_iter().map(as_integer).collect();
        let parts = match model.first() {
            Some(Datum::Application(name, parts)) if name == "and" => parts,
            _ => &model,
        };
        parts.iter().filter_map(|part| read(logic, part, &arguments)).collect()
    }
}

/// Terms in linear integer arithmetic, as SMT-LIB.
struct Sketch<'s, 'p> {
    logic: &'s Logic<'p>,
    names: FxHashMap<Term, String>,
    /// What stands as a variable.
    atoms: Vec<Term>,
    /// The start of a `let` for each other term, parts first.
    lets: Vec<String>,
}

impl Sketch<'_, '_> {
    fn clause(&self, premises: &str, conclusion: &str) -> String {
        let logic = self.logic;
        let declare = |it: &Term| {
            format!("({} {})", self.names[it], if logic.sort(*it) == Sort::Bool { "Bool" } else { "Int" })
        };
        let variables: String = self.atoms.iter().map(declare).collect();
        let is_length = |it: &&Term| {
            logic.operands(Op::TextLength, **it).is_some()
                || Call::of(logic, **it).is_some_and(|it| it.is(ListFunction::Length))
        };
        let lengths: String =
            self.atoms.iter().filter(is_length).map(|it| format!(" (<= 0 {})", self.names[it])).collect();
        let (lets, ends) = (self.lets.concat(), ")".repeat(self.lets.len()));
        format!("(assert (forall ({variables}) {lets}(=> (and {premises}{lengths}) {conclusion}){ends}))\n")
    }

    /// `term` is a boolean, an integer or a word.
    fn name(&mut self, term: Term) -> String {
        if let Some(name) = self.names.get(&term) {
            return name.clone();
        }
        let name = match with_stack(|| self.text(term)) {
            Some(text) if !text.starts_with('(') => text,
            Some(text) => {
                self.lets.push(format!("(let ((t{} {text})) ", self.lets.len()));
                format!("t{}", self.lets.len() - 1)
            }
            None => {
                self.atoms.push(term);
                format!("v{}", self.atoms.len() - 1)
            }
        };
        self.names.insert(term, name.clone());
        name
    }

    fn apply(&mut self, operator: &str, operands: &[Term]) -> String {
        format!("({operator} {})", operands.iter().map(|it| self.name(*it)).collect::<Vec<_>>().join(" "))
    }

    /// `None` for an atom.
    fn text(&mut self, term: Term) -> Option<String> {
        let logic = self.logic;
        let node = logic.node(term);
        let is_plain = |it: &Term| matches!(logic.sort(*it), Sort::Bool | Sort::Integer | Sort::Word(_));
        let is_constant = |at: usize| logic.as_constant(node.args[at]).is_some();
        let numeral =
            |text: String| text.strip_prefix('-').map_or_else(|| text.clone(), |it| format!("(- {it})"));
        let operator = match &node.head {
            Head::Constant(Constant::Bool(truth)) => return Some(truth.to_string()),
            Head::Constant(Constant::Integer(value)) => return Some(numeral(value.to_string())),
            Head::Constant(Constant::Word(_, value)) => return Some(numeral(value.to_string())),
            Head::Call(_) => return self.length(&Call::of(logic, term)?).map(|it| self.name(it)),
            _ if !node.args.iter().all(is_plain) => return None,
            Head::Op(Op::IntegerOf | Op::WordOf(_)) => return Some(self.name(node.args[0])),
            Head::Op(Op::Overflows(_)) => return Some("false".to_owned()),
            // So is the test that a count or a length fits in a word.
            Head::Op(Op::AtMost)
                if node.args[0] == logic.integer(i64::MIN) || node.args[1] == logic.integer(i64::MAX) =>
            {
                return Some("true".to_owned());
            }
            Head::Op(Op::Arithmetic(op @ (Arithmetic::Divide | Arithmetic::Remainder))) if is_constant(1) => {
                let [a, b] = [0, 1].map(|at| self.name(node.args[at]));
                let op = if *op == Arithmetic::Divide { "div" } else { "mod" };
                return Some(format!("(ite (<= 0 {a}) ({op} {a} {b}) (- ({op} (- {a}) {b})))"));
            }
            Head::Op(Op::Arithmetic(Arithmetic::Multiply)) if is_constant(0) || is_constant(1) => "*",
            Head::Op(Op::Arithmetic(Arithmetic::Add)) => "+",
            Head::Op(Op::Arithmetic(Arithmetic::Subtract)) => "-",
            Head::Op(Op::Not) => "not",
            Head::Op(Op::And) => "and",
            Head::Op(Op::Or) => "or",
            Head::Op(Op::Ite) => "ite",
            Head::Op(Op::Equal) => "=",
            Head::Op(Op::Less) => "<",
            Head::Op(Op::AtMost) => "<=",
            _ => return None,
        };
        Some(self.apply(operator, &node.args))
    }

    /// If `call` is the length of a list that was made in a known way, that length in other terms.
    fn length(&self, call: &Call) -> Option<Term> {
        let logic = self.logic;
        let list = call.args.first().copied().filter(|_| call.is(ListFunction::Length))?;
        let node = logic.node(list);
        let zero = logic.integer(0);
        Some(match (&node.head, Call::of(logic, list)) {
            (Head::Construct(Ctor::Nil), _) => zero,
            (Head::Construct(Ctor::Cons), _) => logic.offset(logic.length(node.args[1]), 1),
            (Head::Op(Op::Ite), _) => {
                logic.ite(node.args[0], logic.length(node.args[1]), logic.length(node.args[2]))
            }
            (Head::Op(Op::Range), _) => {
                let [from, to] = [0, 1].map(|at| integer_of(logic, node.args[at]));
                logic.ite(logic.less(from, to), logic.arithmetic(Arithmetic::Subtract, to, from), zero)
            }
            (_, Some(made)) if made.is(ListFunction::Append) => logic.offset(logic.length(made.args[0]), 1),
            (_, Some(made)) if made.is(ListFunction::Store) => logic.length(made.args[0]),
            (_, Some(made)) if made.is(ListFunction::Prefix) => made.args[1],
            _ => return None,
        })
    }
}

/// The term that a part of the solver's formula stands for.
fn read(logic: &Logic, datum: &Datum, arguments: &[Term]) -> Option<Term> {
    let Datum::Application(name, operands) = datum else { return Some(logic.integer(datum.integer()?)) };
    let operands: Vec<_> = operands.iter().map(|it| read(logic, it, arguments)).collect::<Option<_>>()?;
    let apply = |op, left, right| logic.arithmetic(op, left, right);
    Some(match (&**name, &operands[..]) {
        ("true" | "false", []) => logic.bool(name == "true"),
        (_, []) => *arguments.get(name.strip_prefix('x')?.parse::<usize>().ok()?)?,
        ("and", _) => logic.and(operands),
        ("or", _) => logic.or(operands),
        ("not", &[only]) => logic.not(only),
        ("if" | "ite", &[condition, then, otherwise]) => logic.ite(condition, then, otherwise),
        ("=", &[left, right]) => logic.equal(left, right),
        ("<=", &[low, high]) | (">=", &[high, low]) => logic.at_most(low, high),
        ("<", &[low, high]) | (">", &[high, low]) => logic.less(low, high),
        ("+", _) => sum(logic, operands)?,
        ("-", &[only]) => apply(Arithmetic::Subtract, logic.integer(0), only),
        ("-", &[left, right]) => apply(Arithmetic::Subtract, left, right),
        ("*", &[left, right]) => apply(Arithmetic::Multiply, left, right),
        ("mod", &[value, by]) => apply(
            Arithmetic::Remainder,
            apply(Arithmetic::Add, apply(Arithmetic::Remainder, value, by), by),
            by,
        ),
        _ => return None,
    })
}
