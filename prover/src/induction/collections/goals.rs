//! The ways to prove a claim: from contracts alone, with a law about two of its lists, or by an induction of its own.

use flang_kernel::encode::{Inlining, Statement};
use flang_kernel::logic::{Head, Op, Sort, Term};
use flang_kernel::rules::{Fact, InductionProof, InductionScheme, Order};

use super::Search;
use super::calls::def_of;
use super::observers::{Observer, Test, is_zero};
use super::proofs::{Instance, Lemma, Request, Stage};
use crate::induction::lemmas::{Mask, only_bounds_lengths};

/// Of each kind of attempt.
const MAX_CHOICES: usize = 2;
const MAX_LISTS: usize = 4;

impl Search<'_, '_> {
    /// A proof of `goal` that is not yet confirmed.
    pub fn prove_goal(&mut self, goal: &Statement, is_tested: bool) -> Option<InductionProof> {
        let logic = self.logic;
        // The solver takes long to find a model where a string may be too long for memory.
        let is_needed = |premise: &Term| {
            let sides = logic.operands(Op::AtMost, *premise);
            !only_bounds_lengths(logic, *premise) || sides.is_some_and(|it| self.observation(it[0]).is_some())
        };
        let lighter =
            Statement { premises: goal.premises.iter().copied().filter(is_needed).collect(), ..goal.clone() };
        let mut plain = goal.map(logic, |term| self.inline(term));
        plain.premises.retain(|premise| !only_bounds_lengths(logic, *premise));
        if is_tested && self.samples.refute(&plain) {
            return None;
        }
        let attempt = |search: &mut Self, instances, stage| {
            search.argue(&Lemma { instances, stage, ..Lemma::goal(logic, &lighter) })
        };
        let laws = [self.equalities(&plain), self.inclusions(&plain)].concat();
        let mut proof = attempt(self, laws, Stage::Contracts);
        let mut calls = logic.subterms(&[&[plain.conclusion], &plain.premises[..]].concat());
        calls.retain(|call| {
            matches!(logic.node(*call).head, Head::Call(_)) && self.function_of(*call).is_some()
        });
        calls.retain(|call| self.is_collection(*call));
        for call in calls.into_iter().take(MAX_CHOICES) {
            proof = proof.or_else(|| {
                self.induction(&plain, call).and_then(|it| attempt(self, vec![it], Stage::Conclusion))
            });
        }
        let lemma = self.checker.enter(proof?);
        let scheme = InductionScheme::open(logic, goal, Order::Descending(Vec::new()));
        let facts =
            vec![Fact::NothingElse(Inlining::Flat), Fact::Instance(lemma, scheme.variables().to_vec())];
        Some(InductionProof { scheme, cases: Vec::new(), facts })
    }

    fn instances(&mut self, request: Request, args: &[Option<Term>]) -> Vec<Instance> {
        self.request(request)
            .iter()
            .map(|lemma| Instance { lemma: Some(*lemma), args: args.to_vec() })
            .collect()
    }

    /// For each equation of lists in the conclusion, the law that says when they are equal.
    fn equalities(&mut self, goal: &Statement) -> Vec<Instance> {
        let logic = self.logic;
        let admissible = self.samples.mask_of_all(&goal.premises);
        let equations =
            logic.subterms(&[goal.conclusion]).into_iter().filter_map(|it| logic.operands(Op::Equal, it));
        let mut instances = Vec::new();
        for sides in equations.filter(|sides| logic.sort(sides[0]).item().is_some()).take(MAX_CHOICES) {
            let has_pair = logic.less(logic.integer(1), logic.length(sides[0]));
            let mask = admissible & self.samples.mask(has_pair);
            let mut relations = self.relations(&logic.sort(logic.head(sides[0]))).into_iter();
            let order = relations.find(|test| {
                let is_ordered = is_zero(logic, self.pairs(test, sides[0]));
                test.sides(logic).is_some() && self.is_supported(mask, is_ordered)
            });
            let request = order.map_or(Request::Positions(logic.sort(sides[0])), Request::OrderedLists);
            instances.extend(self.instances(request, &[Some(sides[0]), Some(sides[1])]));
        }
        instances
    }

    /// The pigeonhole principle, for the lists whose sizes matter and of which one or two seem to be within another.
    fn inclusions(&mut self, goal: &Statement) -> Vec<Instance> {
        let logic = self.logic;
        let mut lists = Vec::new();
        // No sample is a counterexample, but some are if sizes are left aside.
        let mut setting = Vec::new();
        for formula in goal.premises.iter().copied().chain([logic.not(goal.conclusion)]) {
            let measured: Vec<_> =
                logic.subterms(&[formula]).into_iter().filter_map(|it| self.measured_list(it)).collect();
            setting.extend(measured.is_empty().then_some(formula));
            for list in measured {
                lists.extend((!lists.contains(&list) && lists.len() < MAX_LISTS).then_some(list));
            }
        }
        let setting = self.samples.mask_of_all(&setting);
        let mut instances = Vec::new();
        for whole in &lists {
            let sort = logic.sort(*whole);
            let mut parts: Vec<_> =
                lists.iter().copied().filter(|it| it != whole && logic.sort(*it) == sort).collect();
            parts.retain(|part| self.seems_within(*part, *whole, setting));
            let repeats = Test::equality(logic, &logic.sort(logic.head(*whole)));
            for part in &parts {
                let law = Request::Comparison(
                    Observer::Tally(repeats.clone()),
                    Observer::Pairs(repeats.clone()),
                    sort.clone(),
                );
                let is_set = is_zero(logic, self.pairs(&repeats, *part));
                if self.holds(setting, is_set) {
                    instances.extend(self.instances(law, &[Some(*part), None]));
                }
            }
            if let [one, other] = parts[..]
                && self.seems_within(self.joined(one, other), *whole, setting)
            {
                parts = vec![self.joined(one, other)];
            }
            for part in parts {
                instances.extend(
                    self.instances(Request::Pigeonhole(sort.clone()), &[Some(part), Some(*whole), None]),
                );
            }
        }
        instances
    }

    /// The list of which `term` gives a size.
    fn measured_list(&mut self, term: Term) -> Option<Term> {
        let node = self.logic.node(term);
        let (Head::Call(_), &[list]) = (&node.head, &node.args[..]) else { return None };
        let is_count = matches!(node.sort, Sort::Integer | Sort::Number) || self.is_numeral(term);
        (is_count && self.logic.sort(list).item().is_some()).then_some(list)
    }

    fn seems_within(&mut self, part: Term, whole: Term, setting: Mask) -> bool {
        let is_within = self.within(part, whole);
        let mask = setting & !self.samples.mask(self.logic.is_empty(part));
        !mask.is_empty() && self.holds(mask, is_within)
    }

    /// The goal with a parameter for each argument of `call`, to be proved along the recursion of that call.
    fn induction(&mut self, goal: &Statement, call: Term) -> Option<Instance> {
        let logic = self.logic;
        let mut lemma = Lemma::goal(logic, goal);
        let mut args = lemma.params.clone();
        let original = logic.node(call);
        let def = def_of(logic, call)?;
        let mut general = original.args.clone();
        for arg in &mut general {
            if !matches!(logic.node(*arg).head, Head::Param(_) | Head::Closure(..)) {
                args.push(*arg);
                *arg = logic.param(lemma.params.len(), logic.sort(*arg));
                lemma.params.push(*arg);
            }
        }
        let old = logic.call(def, &original.args);
        let new = logic.call(def, &general).value;
        let change =
            |it: &Term| logic.replace(logic.replace(*it, old.returns, logic.bool(true)), old.value, new);
        lemma.parts = lemma.parts.iter().map(change).collect();
        lemma.premises = lemma.premises.iter().map(change).collect();
        lemma.premises.extend(self.premises_at(new));
        let lemma = self.propose(Lemma {
            subjects: vec![new],
            triggers: vec![vec![new]],
            stage: Stage::Induction,
            ..lemma
        })?;
        Some(Instance { lemma: Some(lemma), args: args.into_iter().map(Some).collect() })
    }
}
