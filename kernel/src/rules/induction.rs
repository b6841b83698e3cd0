//! Lemmas and the arguments for them. **Trusted:** the search only proposes an argument, and a lemma
//! counts once the solver has confirmed it and every lemma that it cites.

use flang_lang::ir::{FunctionId, Type};
use flang_solver::{Answer, Solver};
use rustc_hash::FxHashMap;

use super::InductionScheme;
use crate::encode::{Encoded, Encoder, Expansion, Goal, Inlining, Property, Statement};
use crate::logic::{Def, Term};
use crate::smt::Layer;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LemmaId(usize);

/// Something that may be assumed of a least counterexample.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    Equation(Def, Vec<Term>),
    /// What a built-in form says of the items of its list, or of this one.
    Membership(Def, Vec<Term>, Option<Term>),
    Instance(LemmaId, Vec<Term>),
    Hypothesis(Vec<Term>),
}

/// The facts show that the counterexample does not meet all the conditions.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub conditions: Vec<Term>,
    pub facts: Vec<Fact>,
}

/// With the cases ruled out, the facts leave no counterexample.
#[derive(Clone, Debug)]
pub struct Argument {
    pub scheme: InductionScheme,
    pub cases: Vec<Case>,
    pub facts: Vec<Fact>,
}

impl Argument {
    pub fn all_facts(&self) -> impl Iterator<Item = &Fact> {
        self.cases.iter().flat_map(|case| &case.facts).chain(&self.facts)
    }

    pub fn is_inductive(&self) -> bool {
        self.all_facts().any(|fact| matches!(fact, Fact::Hypothesis(_)))
    }

    pub fn citations(&self) -> impl Iterator<Item = LemmaId> {
        self.all_facts()
            .filter_map(|fact| if let Fact::Instance(lemma, _) = fact { Some(*lemma) } else { None })
    }
}

pub enum Basis {
    /// Proved before this checker was opened.
    Given(Property, Vec<Type>),
    Argued(Argument),
    /// Nothing that cites it can be confirmed.
    Supposed,
}

/// What a confirmed lemma rests on.
#[derive(Debug, Default)]
pub struct Support {
    /// Itself and the argued lemmas under it, each after those that it cites.
    pub argued: Vec<LemmaId>,
    pub given: Vec<Property>,
}

pub struct InductionChecker<'l, 'p> {
    encoder: &'l Encoder<'p>,
    pub solver: &'l mut dyn Solver,
    interrupted: &'l dyn Fn() -> bool,
    /// The proved properties of a function.
    proved: &'l dyn Fn(FunctionId) -> Vec<Property>,
    entries: Vec<(Statement, Basis)>,
    /// Each contradiction that the solver has confirmed, and the properties that it was given.
    contradictions: FxHashMap<Vec<Term>, Vec<Property>>,
    /// The largest budget with which each other formula was asked about.
    refusals: FxHashMap<Vec<Term>, u32>,
    pub queries: u64,
}

impl<'l, 'p> InductionChecker<'l, 'p> {
    pub fn new(
        encoder: &'l Encoder<'p>,
        solver: &'l mut dyn Solver,
        interrupted: &'l dyn Fn() -> bool,
        proved: &'l dyn Fn(FunctionId) -> Vec<Property>,
    ) -> Self {
        let (entries, contradictions, refusals) = Default::default();
        Self { encoder, solver, interrupted, proved, entries, contradictions, refusals, queries: 0 }
    }

    pub fn statement(&self, lemma: LemmaId) -> &Statement {
        &self.entries[lemma.0].0
    }

    pub fn basis(&self, lemma: LemmaId) -> &Basis {
        &self.entries[lemma.0].1
    }

    /// `property` must be proved.
    pub fn give(&mut self, property: Property, type_args: &[Type]) -> Encoded<LemmaId> {
        self.entries
            .push((self.encoder.statement(property, type_args)?, Basis::Given(property, type_args.to_vec())));
        Ok(LemmaId(self.entries.len() - 1))
    }

    pub fn suppose(&mut self, statement: &Statement) -> LemmaId {
        self.entries.push((statement.clone(), Basis::Supposed));
        LemmaId(self.entries.len() - 1)
    }

    /// An argument can cite only lemmas that were entered before it, so none rests on itself.
    pub fn enter(&mut self, argument: Argument) -> LemmaId {
        self.entries.push((argument.scheme.statement.clone(), Basis::Argued(argument)));
        LemmaId(self.entries.len() - 1)
    }

    /// Has the solver check that `lemma` proves `goal`, with `budget` for each query.
    pub fn confirm(&mut self, lemma: LemmaId, goal: &Statement, budget: u32) -> Option<Support> {
        (self.statement(lemma) == goal).then_some(())?;
        let (mut needed, mut support) = (vec![false; lemma.0 + 1], Support::default());
        needed[lemma.0] = true;
        for id in (0..=lemma.0).rev().map(LemmaId) {
            match self.basis(id) {
                _ if !needed[id.0] => {}
                Basis::Supposed => return None,
                Basis::Given(property, _) => support.given.push(*property),
                Basis::Argued(argument) if argument.citations().any(|cited| cited >= id) => return None,
                Basis::Argued(argument) => {
                    argument.citations().for_each(|cited| needed[cited.0] = true);
                    support.argued.insert(0, id);
                }
            }
        }
        for id in support.argued.clone() {
            let Basis::Argued(Argument { scheme, cases, facts }) = self.basis(id) else { continue };
            let (logic, scheme) = (&self.encoder.logic, scheme.clone());
            scheme.statement.ensure_applicable(logic).ok()?;
            let ruled_out = cases.iter().map(|case| logic.not(logic.and(case.conditions.iter().copied())));
            let mut steps = cases.clone();
            // With the case of no conditions among them, nothing is left to show.
            steps.push(Case { conditions: ruled_out.collect(), facts: facts.clone() });
            for step in steps {
                support.given.extend(self.rules_out(&scheme, &step, budget)?);
            }
        }
        Some(support)
    }

    /// If the solver confirms `case`, the proved properties that it was given.
    pub fn rules_out(&mut self, scheme: &InductionScheme, case: &Case, budget: u32) -> Option<Vec<Property>> {
        let logic = &self.encoder.logic;
        let mut assumptions = [scheme.suppositions(logic), case.conditions.clone()].concat();
        for fact in &case.facts {
            assumptions.push(self.formula(scheme, fact)?);
        }
        if let Some(used) = self.contradictions.get(&assumptions) {
            return Some(used.clone());
        }
        if self.refusals.get(&assumptions).is_some_and(|tried| *tried >= budget) {
            return None;
        }
        let Some(used) = self.contradiction(assumptions.clone(), budget) else {
            self.refusals.insert(assumptions, budget);
            return None;
        };
        self.contradictions.insert(assumptions, used.clone());
        Some(used)
    }

    fn formula(&self, scheme: &InductionScheme, fact: &Fact) -> Option<Term> {
        let logic = &self.encoder.logic;
        let suit = |statement: &Statement, args: &[Term]| {
            args.iter().map(|arg| logic.sort(*arg)).eq(statement.params.iter().cloned())
        };
        match fact {
            Fact::Equation(def, args) => self.encoder.equation(*def, args).ok(),
            Fact::Membership(def, args, item) => Some(self.encoder.membership(*def, args, *item)),
            Fact::Instance(lemma, args) => {
                let statement = self.statement(*lemma);
                suit(statement, args).then(|| logic.instantiate(statement.formula(logic), args))
            }
            Fact::Hypothesis(args) => suit(&scheme.statement, args).then(|| scheme.hypothesis(logic, args)),
        }
    }

    fn contradiction(&mut self, assumptions: Vec<Term>, budget: u32) -> Option<Vec<Property>> {
        let logic = &self.encoder.logic;
        let goal = Goal::that(logic, &[], assumptions, logic.bool(false));
        let mut expansion = Expansion::new(self.encoder, self.proved, &goal, Inlining::Flat).ok()?;
        expansion.saturate().ok()?;
        let formula = expansion.assumptions;
        if logic.as_bool(logic.and(formula.iter().copied())) == Some(false) {
            return Some(expansion.used);
        }
        for layer in Layer::for_formula(logic, &formula).into_iter().filter(|layer| *layer != Layer::Floats) {
            self.queries += 1;
            let query = layer.query(logic, &formula, &[], budget).ok()?;
            if self.solver.solve(&query, self.interrupted) == Answer::Unsatisfiable {
                return Some(expansion.used);
            }
        }
        None
    }
}
