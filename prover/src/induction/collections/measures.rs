//! The order of an induction that follows a recursion: a quantity that falls at each call on all samples.

use flang_kernel::logic::{Head, Logic, Op, Term};
use flang_kernel::rules::{Measure, Order};
use flang_lang::ir::{Arithmetic, with_stack};
use rustc_hash::FxHashSet;

use super::Search;
use super::calls::{Pattern, as_integer, def_of, generalise, matches};
use super::observers::sum;
use super::proofs::{Lemma, Tier};

/// For one walk through a body.
const MAX_STEPS: usize = 4_000;

/// The calls that one call makes of its own function, directly or through the others of its cycle.
#[derive(Default)]
pub struct Recursion {
    /// Each with the condition on which it is made.
    sites: Vec<(Term, Term)>,
    /// The calls of the others.
    pub partners: Vec<Term>,
    steps: usize,
}

impl Search<'_, '_> {
    /// It is empty if the others of the cycle also recurse without this function. Their lemmas then come first.
    pub fn recursion(&mut self, call: Term) -> Recursion {
        let mut recursion = Recursion::default();
        let found = self.follow(call, self.logic.bool(true), &mut vec![call], &mut recursion);
        found.map(|()| recursion).unwrap_or_default()
    }

    pub fn is_inductive(&mut self, call: Term) -> bool {
        !self.recursion(call).sites.is_empty()
    }

    /// `chain` holds the calls that led to `call`.
    fn follow(
        &mut self,
        call: Term,
        path: Term,
        chain: &mut Vec<Term>,
        recursion: &mut Recursion,
    ) -> Option<()> {
        let logic = self.logic;
        let body = self.body(call)?.value;
        let mut leading = FxHashSet::default();
        // The arguments are the caller's to walk.
        let given: FxHashSet<_> = logic.subterms(&logic.node(call).args).into_iter().collect();
        for term in logic.subterms(&[body]).into_iter().filter(|term| !given.contains(term)) {
            if self.is_member(term, call) || logic.node(term).args.iter().any(|arg| leading.contains(arg)) {
                leading.insert(term);
            }
        }
        let mut pending = Vec::from_iter(leading.contains(&body).then_some((body, path)));
        while let Some((term, path)) = pending.pop() {
            recursion.steps += 1;
            (recursion.steps < MAX_STEPS).then_some(())?;
            self.view.charge(30);
            pending.extend(
                operands(logic, term, path).into_iter().filter(|(operand, _)| leading.contains(operand)),
            );
            if !self.is_member(term, call) {
                continue;
            }
            match chain.iter().position(|earlier| def_of(logic, *earlier) == def_of(logic, term)) {
                Some(0) => recursion.sites.push((term, path)),
                Some(_) => return None,
                None if recursion.partners.contains(&term) => {}
                None => {
                    recursion.partners.push(term);
                    chain.push(term);
                    with_stack(|| self.follow(term, path, chain, recursion))?;
                    chain.pop();
                }
            }
        }
        Some(())
    }

    fn is_member(&self, term: Term, call: Term) -> bool {
        matches!(self.logic.node(term).head, Head::Call(_)) && self.are_in_one_cycle(term, call)
    }

    /// For a statement over `params` about `call`.
    pub fn order(&mut self, call: Term, params: &[Term]) -> Option<Order> {
        let logic = self.logic;
        let pattern = self.pattern(call);
        let mut originals = Vec::new();
        generalise(logic, call, false, &mut originals);
        let measure = match self.descent(&pattern)? {
            None => return Some(Order::Descending(Vec::new())),
            Some(Measure::Part(position)) => {
                Measure::Part(params.iter().position(|it| *it == originals[position])?)
            }
            Some(Measure::Falling(term) | Measure::Rising(term)) => {
                Measure::Falling(logic.instantiate(term, &originals))
            }
        };
        Some(Order::Descending(vec![measure]))
    }

    /// The positions of the parameters in the measure of the call that `returns` is about. `None` if it has none.
    pub fn measured_params(&mut self, returns: Term) -> Option<Vec<usize>> {
        let logic = self.logic;
        let pattern = self.pattern(logic.call(def_of(logic, returns)?, &logic.node(returns).args).value);
        let parts = match self.descent(&pattern)? {
            None => Vec::new(),
            Some(Measure::Part(position)) => vec![pattern.params[position]],
            Some(Measure::Falling(term) | Measure::Rising(term)) => logic.subterms(&[term]),
        };
        Some(
            (0..pattern.params.len()).filter(|position| parts.contains(&pattern.params[*position])).collect(),
        )
    }

    /// For each recursive call, what it gives the parameters of `pattern`, and the condition on which it is made.
    pub fn recursive_calls(&mut self, pattern: Term) -> Option<Vec<(Vec<Term>, Term)>> {
        let logic = self.logic;
        let mut params = Vec::new();
        generalise(logic, pattern, false, &mut params);
        let arguments = |(site, path)| {
            let mut bound = vec![None; params.len()];
            matches(logic, pattern, site, &mut bound).then_some(())?;
            Some((bound.into_iter().collect::<Option<_>>()?, path))
        };
        self.recursion(pattern).sites.into_iter().map(arguments).collect()
    }

    /// That the measure falls, so that not every induction has to show it anew. Where one recursive call gets the
    /// result of another, that takes the induction hypothesis, and there is no such lemma.
    pub fn descent_lemma(&mut self, pattern: &Pattern) -> Option<Lemma> {
        let logic = self.logic;
        let Measure::Falling(measure) = self.descent(pattern)?? else { return None };
        let mut facts = Vec::new();
        for (args, path) in self.recursive_calls(pattern.call)? {
            let mut calls = logic.subterms(&[&args[..], &[path]].concat());
            calls.retain(|call| matches!(logic.node(*call).head, Head::Call(_)));
            (!calls.iter().any(|call| self.is_member(*call, pattern.call))).then_some(())?;
            let returns = calls
                .iter()
                .filter_map(|it| Some(logic.call(def_of(logic, *it)?, &logic.node(*it).args).returns));
            let is_reached = self.inline(logic.and(returns.chain([path])));
            facts.push(logic.implies(is_reached, falls(logic, measure, &args)));
        }
        let (params, premises) = (pattern.params.clone(), pattern.premises.clone());
        Some(Lemma {
            params,
            premises,
            parts: vec![logic.and(facts)],
            tier: Tier::Fixpoint,
            ..Lemma::default()
        })
    }

    /// `None` if there are recursive calls and nothing falls at all of them.
    fn descent(&mut self, pattern: &Pattern) -> Option<Option<Measure>> {
        let logic = self.logic;
        let steps = self.recursive_calls(pattern.call)?;
        if steps.is_empty() {
            return Some(None);
        }
        let shrinks =
            |at: &usize| steps.iter().all(|(args, _)| is_part(logic, args[*at], pattern.params[*at]));
        if let Some(position) = (0..pattern.params.len()).find(shrinks) {
            return Some(Some(Measure::Part(position)));
        }
        let admissible = self.samples.mask_of_all(&pattern.premises);
        let measure = self.measures(pattern).into_iter().find(|old| {
            steps.iter().all(|(args, path)| {
                let reached = admissible & self.samples.mask(*path);
                self.holds(reached, falls(logic, *old, args))
            })
        })?;
        Some(Some(Measure::Falling(measure)))
    }

    /// Simplest first.
    fn measures(&mut self, pattern: &Pattern) -> Vec<Term> {
        let logic = self.logic;
        let quantities = self.quantities(pattern);
        let mut measures = quantities.clone();
        measures.extend(pattern.counters.iter().map(|counter| logic.offset(as_integer(logic, *counter), 1)));
        for (position, one) in quantities.iter().enumerate() {
            measures.extend(quantities[..position].iter().map(|other| sum(logic, [*other, *one])));
        }
        let collections = self.collections(&pattern.inputs);
        for list in &collections {
            for set in collections.iter().filter(|set| *set != list) {
                let tests = self.absences(&logic.sort(*list), &logic.sort(*set));
                measures.extend(tests.iter().map(|test| self.tally(test, *list, Some(*set))));
            }
        }
        for one in &quantities {
            let gap = |other: &Term| logic.offset(logic.arithmetic(Arithmetic::Subtract, *one, *other), 1);
            measures.extend(quantities.iter().filter(|other| *other != one).map(gap));
        }
        for collection in collections {
            for item in self.items_of(&logic.sort(collection)) {
                measures.extend(self.relations(&item).iter().map(|test| self.pairs(test, collection)));
            }
        }
        measures
    }
}

fn falls(logic: &Logic, measure: Term, args: &[Term]) -> Term {
    logic.and([logic.less(logic.integer(0), measure), logic.less(logic.instantiate(measure, args), measure)])
}

/// Each with the condition on which it is evaluated.
fn operands(logic: &Logic, term: Term, mut path: Term) -> Vec<(Term, Term)> {
    let node = logic.node(term);
    let mut operands = Vec::new();
    for (position, arg) in node.args.iter().copied().enumerate() {
        let condition = match (&node.head, position) {
            (Head::Op(Op::Ite), 1) => node.args[0],
            (Head::Op(Op::Ite), 2) => logic.not(node.args[0]),
            _ => logic.bool(true),
        };
        operands.push((arg, logic.and([path, condition])));
        match node.head {
            Head::Op(Op::And) => path = logic.and([path, arg]),
            Head::Op(Op::Or) => path = logic.and([path, logic.not(arg)]),
            _ => {}
        }
    }
    operands
}

fn is_part(logic: &Logic, part: Term, whole: Term) -> bool {
    let node = logic.node(part);
    matches!(node.head, Head::Select(..)) && (node.args[0] == whole || is_part(logic, node.args[0], whole))
}
