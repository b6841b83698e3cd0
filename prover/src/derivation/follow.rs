//! Following a derivation. Each goal comes from the kernel, and the derivation only says which rules to
//! apply to it.

use flang_kernel::encode::{Encoder, Goal, Property, Statement};
use flang_kernel::logic::{Def, Head, Sort, Term};
use flang_kernel::rules::{
    self, Conditional, InductionChecker, InductionProof, InductionScheme, LemmaId, Measure, Order,
    Tabulation, Unfolding, UnfoldingTrace, Valid, VerificationCondition,
};
use flang_kernel::smt::NumberEncoding;
use flang_kernel::{Assertion, Theory};
use flang_lang::ir::FunctionId;
use flang_solver::Solver;

use super::read::Reader;
use super::{Argued, Derivation, Fact, Lemma, Method, map_terms};
use crate::lemma_store::lemmas_about;

/// The search stays far below this.
const MOST_UNFOLDINGS: usize = 64;

struct Follower<'c, 'p> {
    derivation: &'c Derivation,
    encoder: &'c Encoder<'p>,
    lemmas: &'c dyn Fn(FunctionId) -> Vec<Property>,
    solver: &'c mut dyn Solver,
    budget: u32,
}

impl Derivation {
    /// The assertion from its hypotheses and lemmas, if the rules give that by what `solver` answers.
    pub fn follow(&self, theory: Theory, solver: &mut dyn Solver, budget: u32) -> Option<Conditional> {
        let encoder = &match self.assertion.property() {
            Some(property) => Encoder::of(theory).for_goals_of(property.declaration()),
            None => Encoder::of(theory),
        };
        let lemmas = &|function| lemmas_about(function, &self.lemmas);
        let mut follower = Follower { derivation: self, encoder, lemmas, solver, budget };
        match (&self.method, self.assertion) {
            (Method::Unfolding { trace, terms }, Assertion::Property(property)) => {
                let condition =
                    VerificationCondition::of_property(encoder, property, &self.hypotheses).ok()?;
                let mut reader = Reader::new(encoder.logic(), self, terms);
                reader.inputs = encoder.logic().variables(&condition.goal().inputs);
                let trace = trace.try_map(&mut |position| reader.term(position))?;
                condition.conclude(&follower.unfolding(condition.goal(), &trace)?)
            }
            (Method::Induction(steps), _) => follower.induction(steps),
            (Method::Descent(traces), Assertion::Termination(first)) => {
                let mut traces = traces.iter();
                let mut tactic =
                    |goal: &Goal| follower.unfolding(goal, &traces.next()?.as_ref()?.try_map(&mut |_| None)?);
                rules::by_descent(encoder, first, &mut tactic).map(|(conditional, _)| conditional)
            }
            _ => None,
        }
    }
}

impl Follower<'_, '_> {
    fn unfolding(&mut self, goal: &Goal, trace: &UnfoldingTrace<Term>) -> Option<Valid> {
        if !trace.parts.is_empty() {
            let mut tabulation = Tabulation::new(self.encoder, self.lemmas, goal).ok()?;
            for part in &trace.parts {
                match part {
                    Some((consequence, trace)) => {
                        tabulation.close(*consequence, &mut |it| self.unfolding(it, trace))?
                    }
                    None => tabulation.split().then_some(())?,
                }
            }
            return tabulation.conclude();
        }
        let mut unfolding = Unfolding::new(self.encoder, self.lemmas, goal, trace.inlining).ok()?;
        if !trace.folds.is_empty() {
            let mut strengthening = unfolding.strengthen();
            for written in &trace.folds {
                let mut traces = written.traces.iter();
                let mut tactic = |goal: &Goal| self.unfolding(goal, traces.next()?);
                strengthening.add_invariants(written.fold, written.invariants.clone(), &mut tactic);
            }
            let rest = UnfoldingTrace { folds: Vec::new(), ..trace.clone() };
            let proof = self.unfolding(strengthening.goal(), &rest)?;
            return strengthening.conclude(proof);
        }
        unfolding.saturate().ok()?;
        for _ in 0..trace.unfoldings.min(MOST_UNFOLDINGS) {
            unfolding.deepen().ok()?;
        }
        let negation = unfolding.negation();
        let mut encodings = NumberEncoding::for_formula(self.encoder.logic(), negation.formula()).into_iter();
        encodings.find_map(|it| negation.refute(it, &[], self.budget, self.solver, &|| false).ok())
    }

    fn induction(self, steps: &[Lemma]) -> Option<Conditional> {
        let Follower { derivation, encoder, lemmas, solver, budget } = self;
        let logic = encoder.logic();
        let mut checker = InductionChecker::new(encoder, solver, &|| false, lemmas);
        let mut ids = Vec::new();
        for step in steps {
            ids.push(match step {
                Lemma::Given { lemma, types } => {
                    let given = *derivation.lemmas.get(*lemma)?;
                    let types = Reader::new(logic, derivation, &Vec::new()).types(types)?;
                    let is_complete = types.len() == encoder.generic_types(given.declaration()).len();
                    is_complete.then(|| checker.give(given, &types).ok())??
                }
                Lemma::Argued(argued) => {
                    checker.enter(Reader::new(logic, derivation, &argued.terms).argument(argued, &ids)?)
                }
            });
        }
        let proved = match derivation.assertion {
            Assertion::Property(property) => checker.prove_property(*ids.last()?, property, budget),
            Assertion::Termination(first) => {
                let members = encoder.theory().termination().component(first).len();
                checker.prove_termination(first, &ids[ids.len().checked_sub(members)?..], budget)
            }
            Assertion::NoFault(..) => None,
        };
        proved.map(|(conditional, _)| conditional)
    }
}

impl Reader<'_, '_> {
    /// `earlier` are the lemmas that it may cite.
    fn argument(&mut self, argued: &Argued, earlier: &[LemmaId]) -> Option<InductionProof> {
        let logic = self.logic;
        let params = self.sorts(&argued.params)?;
        let is_formula = |term: &Term| logic.sort(*term) == Sort::Bool;
        let mut formula = |position: &usize| self.template(*position, &params).filter(is_formula);
        let premises = argued.premises.iter().map(&mut formula).collect::<Option<_>>()?;
        let statement =
            Statement { conclusion: formula(&argued.conclusion)?, premises, params: params.clone() };
        let order = map_terms(&argued.order, |term| self.template(term, &params))?;
        // The kernel indexes the parameters by these positions.
        let is_in_range = |it: &Measure| !matches!(it, Measure::Part(at) if *at >= params.len());
        let order = Some(order).filter(|order| match order {
            Order::Descending(measures) => measures.iter().all(is_in_range),
            Order::FromEnd(position) => params.get(*position).and_then(Sort::item).is_some(),
        })?;
        let scheme = InductionScheme::open(logic, &statement, order);
        self.inputs = scheme.all_variables(logic);

        let mut cases = Vec::new();
        for case in &argued.cases {
            let conditions = self.values(&case.conditions).filter(|all| all.iter().all(is_formula))?;
            cases.push(rules::Case { conditions, facts: self.facts(&case.facts, earlier)? });
        }
        Some(InductionProof { scheme, cases, facts: self.facts(&argued.facts, earlier)? })
    }

    fn values(&mut self, positions: &[usize]) -> Option<Vec<Term>> {
        positions.iter().map(|position| self.value(*position)).collect()
    }

    fn call(&mut self, position: usize) -> Option<(Def, Vec<Term>)> {
        let node = self.logic.node(self.value(position)?);
        if let Head::Call(def) = node.head { Some((def, node.args.clone())) } else { None }
    }

    fn facts(&mut self, written: &[Fact], earlier: &[LemmaId]) -> Option<Vec<rules::Fact>> {
        let fact = |fact: &Fact| match fact {
            Fact::Equation(call) => self.call(*call).map(|(def, args)| rules::Fact::Equation(def, args)),
            Fact::Membership { call, item } => {
                let (def, args) = self.call(*call).filter(|(_, args)| !args.is_empty())?;
                Some(rules::Fact::Membership(def, args, self.values(item.as_slice())?.pop()))
            }
            Fact::Instance { lemma, args } => {
                Some(rules::Fact::Instance(*earlier.get(*lemma)?, self.values(args)?))
            }
            Fact::Hypothesis(args) => self.values(args).map(rules::Fact::Hypothesis),
            Fact::NothingElse(inlining) => Some(rules::Fact::NothingElse(*inlining)),
            Fact::Opaque(term) => self.value(*term).map(rules::Fact::Opaque),
        };
        written.iter().map(fact).collect()
    }
}
