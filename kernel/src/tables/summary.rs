//! A formula with a new variable in the place of each table, and with what is true of all the rows of that table.

use flang_lang::ir::{NumberKind, with_stack};
use rustc_hash::FxHashMap;

use super::hull::Point;
use super::part::MOST_LISTED;
use super::{Part, Shape, Tables};
use crate::logic::{Head, Op, Sort, Term};

/// Of the choices that are compared with each other.
const MOST_RELATED: usize = 4;

struct Summary<'a, 'l, 'p> {
    tables: &'a Tables<'l, 'p>,
    /// Of each literal, choice and combination of comparisons: about how many rows it has.
    weights: FxHashMap<Term, Option<usize>>,
    done: FxHashMap<Term, Term>,
    /// Each table, with its variable.
    replaced: Vec<(Term, Term)>,
}

impl Tables<'_, '_> {
    /// It is true wherever the formula of `part` is, once each new variable has the value of its table.
    pub fn summary(&self, part: &Part) -> Term {
        let logic = self.logic;
        let mut summary = Summary {
            tables: self,
            weights: Default::default(),
            done: Default::default(),
            replaced: Vec::new(),
        };
        // The bounds of a key are worth keeping as they are.
        let (bounds, others): (Vec<_>, Vec<_>) = logic.conjuncts(part.formula).into_iter().partition(|it| {
            self.comparison(logic.operands(Op::Not, *it).map_or(*it, |inner| inner[0]))
                .is_some_and(|it| it.is_with_lower.is_some())
        });
        let mut facts = vec![self.condition(part), logic.and(others)];
        facts.extend(bounds);
        let mut choices = Vec::new();
        facts.iter_mut().for_each(|fact| *fact = summary.replace(*fact));
        for (choice, variable) in summary.replaced.clone() {
            if self.shape(choice) == Shape::Choice {
                facts.push(self.of_outcomes(choice, variable));
                let key = self.keys(choice).into_iter().max_by_key(Vec::len).map(|it| it[0].key);
                choices.extend(key.filter(|_| choices.len() < MOST_RELATED).map(|key| (choice, key)));
            }
        }
        let is_valid = |it: &Term| {
            let left = self.cases(&self.simplified(part.with_formula(logic.not(*it))), 0, &mut |term| term);
            left.is_some_and(|left| logic.as_bool(left) == Some(false))
        };
        for (at, first) in choices.iter().enumerate() {
            for second in &choices[..=at] {
                let (given, guesses) = self.relations(*first, *second);
                let relations = given.into_iter().chain(guesses.into_iter().filter(is_valid));
                facts.extend(relations.map(|it| summary.replace(it)));
            }
        }
        logic.and(facts)
    }

    /// A choice gives one of its outcomes. So a number lies between their ends, and is whole if all are.
    fn of_outcomes(&self, choice: Term, variable: Term) -> Term {
        let logic = self.logic;
        let outcomes = self.outcomes(choice);
        if outcomes.len() <= MOST_LISTED {
            return logic.and([
                logic.or(outcomes.iter().map(|it| logic.equal(variable, *it))),
                self.between_ends(&outcomes, variable),
            ]);
        }
        let tests = [Op::IsWhole, Op::FitsKind(NumberKind::Nat)];
        let holds_of_all = |test: &Op| {
            logic.sort(choice) == Sort::Number
                && outcomes.iter().all(|it| logic.as_bool(logic.test(*test, &[*it])) == Some(true))
        };
        let tests = tests.into_iter().filter(holds_of_all).map(|test| logic.test(test, &[variable]));
        logic.and(tests.chain([self.between_ends(&outcomes, variable)]))
    }

    fn between_ends(&self, outcomes: &[Term], variable: Term) -> Term {
        let logic = self.logic;
        let with_point = |it: &Term| Some((Point::of(&logic.as_constant(*it)?)?, *it));
        let points: Vec<_> = outcomes.iter().map(with_point).collect::<Option<_>>().unwrap_or_default();
        let ends = points.iter().min_by_key(|it| &it.0).zip(points.iter().max_by_key(|it| &it.0));
        ends.map_or(logic.bool(true), |(low, high)| logic.between(low.1, variable, high.1))
    }

    /// Of two choices, each with its key: what is true as they are written, and what may be.
    fn relations(&self, (a, a_key): (Term, Term), (b, b_key): (Term, Term)) -> (Option<Term>, Vec<Term>) {
        let logic = self.logic;
        let at_most = |low, high| logic.try_make(Head::Op(Op::AtMost), vec![low, high], None);
        let both_ways = |x, y| at_most(x, y).into_iter().chain(at_most(y, x));
        if a_key == b_key {
            return (None, both_ways(a, if a == b { a_key } else { b }).collect());
        }
        if logic.sort(a_key) != logic.sort(b_key) || logic.replace(a, a_key, b_key) != b {
            return (None, Vec::new());
        }
        let [same_key, same_value] = [logic.equal(a_key, b_key), logic.equal(a, b)];
        let monotone =
            both_ways(a_key, b_key).flat_map(|keys| both_ways(a, b).map(move |it| logic.implies(keys, it)));
        let given = Some(logic.implies(same_key, same_value));
        (given, monotone.chain([logic.implies(same_value, same_key)]).collect())
    }
}

impl Summary<'_, '_, '_> {
    fn weight(&mut self, term: Term) -> Option<usize> {
        if let Some(known) = self.weights.get(&term) {
            return *known;
        }
        let tables = self.tables;
        let node = tables.logic.node(term);
        let mut total = |args: &[Term]| {
            args.iter()
                .try_fold(0, |sum: usize, arg| Some(sum.saturating_add(with_stack(|| self.weight(*arg))?)))
        };
        let weight = match (&node.head, tables.shape(term)) {
            (_, Shape::Literal) => total(&node.args[node.args.len().saturating_sub(1)..]).map(|it| it + 1),
            (_, Shape::Choice) => total(&node.args[1..]),
            (Head::Op(Op::Not | Op::And | Op::Or | Op::Ite), _) if node.sort == Sort::Bool => {
                total(&node.args)
            }
            _ => tables.comparison(term).filter(|it| tables.shape(it.key) == Shape::Other).map(|_| 1),
        };
        self.weights.insert(term, weight);
        weight
    }

    fn is_table(&mut self, term: Term) -> bool {
        self.weight(term).is_some_and(|weight| weight > MOST_LISTED)
    }

    fn replace(&mut self, term: Term) -> Term {
        let logic = self.tables.logic;
        if let Some(known) = self.done.get(&term) {
            return *known;
        }
        let node = logic.node(term);
        let replaced = if self.is_table(term) && node.head != Head::Op(Op::Not) {
            let variable = logic.variable(node.sort.clone());
            self.replaced.push((term, variable));
            variable
        } else if let Head::Op(op @ (Op::And | Op::Or)) = node.head {
            // The comparisons of a table may stand in one junction with other things.
            let (rows, mut others): (Vec<_>, Vec<_>) =
                node.args.iter().partition(|it| self.weight(**it) == Some(1));
            let together = logic.test(op, &rows);
            others.extend(if self.is_table(together) { vec![together] } else { rows });
            let others: Vec<_> = others.into_iter().map(|it| with_stack(|| self.replace(it))).collect();
            logic.test(op, &others)
        } else {
            logic.rebuild(term, |arg| self.replace(arg))
        };
        self.done.insert(term, replaced);
        replaced
    }
}
