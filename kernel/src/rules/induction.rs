//! **Lemmas by induction.** A statement holds if the solver refutes each case of a least counterexample,
//! from facts that are true of it. The search only proposes such proofs. A lemma counts once the solver has
//! confirmed its proof and that of every lemma that it cites.

use flang_lang::callgraph;
use flang_lang::ir::{FunctionId, Type};
use flang_solver::{Answer, Solver};
use rustc_hash::FxHashMap;

use super::{Assertion, Conditional, InductionScheme, Valid};
use crate::encode::{Encoded, Encoder, Expansion, Goal, Inlining, Lemmas, Property, Statement};
use crate::logic::{Def, Term};
use crate::smt::NumberEncoding;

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
    /// The other facts are all that is needed, with calls inlined in this way. Without it, the lemmas of each
    /// call and the axioms about each item are added too.
    NothingElse(Inlining),
    /// The value of this term does not matter, so the solver sees a variable in its place.
    Opaque(Term),
}

/// The facts show that the counterexample does not meet all the conditions.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub conditions: Vec<Term>,
    pub facts: Vec<Fact>,
}

/// With the cases ruled out, the facts leave no counterexample.
#[derive(Clone, Debug)]
pub struct InductionProof {
    pub scheme: InductionScheme,
    pub cases: Vec<Case>,
    pub facts: Vec<Fact>,
}

impl InductionProof {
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
    /// Assumed. Whatever cites it has the property as a lemma.
    Given(Property, Vec<Type>),
    Argued(InductionProof),
    /// Nothing that cites it can be confirmed.
    Supposed,
}

/// What a confirmed lemma rests on.
#[derive(Debug)]
pub struct Support {
    /// Itself and the argued lemmas under it, each after those that it cites.
    pub argued: Vec<LemmaId>,
    pub given: Vec<Property>,
}

/// Formulas that may contradict each other, and the facts that say how to show them to the solver.
type Question = (Vec<Term>, Vec<Fact>);

pub struct InductionChecker<'l, 'p> {
    encoder: &'l Encoder<'p>,
    pub solver: &'l mut dyn Solver,
    interrupted: &'l dyn Fn() -> bool,
    proved: Lemmas<'l>,
    entries: Vec<(Statement, Basis)>,
    /// Each contradiction that the solver has confirmed, and the properties that it was given.
    contradictions: FxHashMap<Question, Vec<Property>>,
    /// The largest budget with which each other formula was asked about.
    refusals: FxHashMap<Question, u32>,
    pub queries: u64,
}

impl<'l, 'p> InductionChecker<'l, 'p> {
    pub fn new(
        encoder: &'l Encoder<'p>,
        solver: &'l mut dyn Solver,
        interrupted: &'l dyn Fn() -> bool,
        proved: Lemmas<'l>,
    ) -> Self {
        Self {
            encoder,
            solver,
            interrupted,
            proved,
            entries: Vec::new(),
            contradictions: FxHashMap::default(),
            refusals: FxHashMap::default(),
            queries: 0,
        }
    }

    pub fn statement(&self, lemma: LemmaId) -> &Statement {
        &self.entries[lemma.0].0
    }

    pub fn basis(&self, lemma: LemmaId) -> &Basis {
        &self.entries[lemma.0].1
    }

    pub fn give(&mut self, property: Property, type_args: &[Type]) -> Encoded<LemmaId> {
        Ok(self.add(self.encoder.statement(property, type_args)?, Basis::Given(property, type_args.to_vec())))
    }

    pub fn suppose(&mut self, statement: &Statement) -> LemmaId {
        self.add(statement.clone(), Basis::Supposed)
    }

    /// An argument can cite only lemmas that were entered before it, so none rests on itself.
    pub fn enter(&mut self, proof: InductionProof) -> LemmaId {
        self.add(proof.scheme.statement().clone(), Basis::Argued(proof))
    }

    fn add(&mut self, statement: Statement, basis: Basis) -> LemmaId {
        self.entries.push((statement, basis));
        LemmaId(self.entries.len() - 1)
    }

    /// `property` holds if `lemma` states it and is confirmed, with `budget` for each query.
    pub fn prove_property(
        &mut self,
        lemma: LemmaId,
        property: Property,
        budget: u32,
    ) -> Option<(Conditional, Support)> {
        let encoder = Some(self.encoder).filter(|encoder| !encoder.is_lenient())?;
        let type_args = encoder.generic_types(property.declaration());
        let support = self.confirm(lemma, &encoder.statement(property, &type_args).ok()?, budget)?;
        Some((Conditional::new(encoder, Assertion::Property(property), &support.given, &[]), support))
    }

    /// The same of a goal.
    pub fn prove_goal(&mut self, lemma: LemmaId, goal: &Goal, budget: u32) -> Option<Valid> {
        let support = self.confirm(lemma, &Statement::of_goal(&self.encoder.logic, goal), budget)?;
        Some(Valid::new(self.encoder, goal.clone(), support.given))
    }

    /// The open cycle whose first member is `first` ends if each member returns on every admissible input.
    /// `lemmas` state that, in the order of the members.
    pub fn prove_termination(
        &mut self,
        first: FunctionId,
        lemmas: &[LemmaId],
        budget: u32,
    ) -> Option<(Conditional, Support)> {
        let cycles = self.encoder.theory().termination().open_recursions();
        let cycle = cycles.iter().find(|it| it.members[0] == first && it.members.len() == lemmas.len())?;
        // A precondition that calls a member would suppose the very thing that is to be shown.
        let program = self.encoder.logic.program;
        let clauses = cycle.members.iter().flat_map(|member| &program[*member].scope.requires);
        let supposed = callgraph::reached(program, clauses.map(|clause| clause.condition));
        if cycle.members.iter().any(|member| supposed.contains(member)) {
            return None;
        }
        let mut all = Support { argued: Vec::new(), given: Vec::new() };
        for (member, lemma) in cycle.members.iter().zip(lemmas) {
            let (_, support) = self.prove_property(*lemma, Property::Returns(*member), budget)?;
            all.argued.extend(support.argued);
            all.given.extend(support.given);
        }
        all.argued.sort();
        all.argued.dedup();
        Some((Conditional::new(self.encoder, Assertion::Termination(first), &all.given, &[]), all))
    }

    fn confirm(&mut self, lemma: LemmaId, statement: &Statement, budget: u32) -> Option<Support> {
        let logic = &self.encoder.logic;
        let mut support = self.support(lemma).filter(|_| self.statement(lemma) == statement)?;
        for id in &support.argued {
            let Basis::Argued(proof) = self.basis(*id) else { continue };
            let InductionProof { scheme, mut cases, facts } = proof.clone();
            if !scheme.is_applicable(logic) {
                return None;
            }
            // The last case is whatever the others leave.
            let ruled_out = cases.iter().map(|case| logic.not(logic.and(case.conditions.iter().copied())));
            cases.push(Case { conditions: ruled_out.collect(), facts });
            for case in cases {
                support.given.extend(self.rules_out(&scheme, &case, budget)?);
            }
        }
        Some(support)
    }

    /// `None` if `lemma` rests on a supposition, or on a lemma that is not earlier than the one citing it.
    fn support(&self, lemma: LemmaId) -> Option<Support> {
        let mut support = Support { argued: Vec::new(), given: Vec::new() };
        let mut needed = vec![false; lemma.0 + 1];
        needed[lemma.0] = true;
        for id in (0..=lemma.0).rev().map(LemmaId) {
            match self.basis(id) {
                _ if !needed[id.0] => {}
                Basis::Supposed => return None,
                Basis::Given(property, _) => support.given.push(*property),
                Basis::Argued(proof) if proof.citations().any(|cited| cited >= id) => return None,
                Basis::Argued(proof) => {
                    proof.citations().for_each(|cited| needed[cited.0] = true);
                    support.argued.insert(0, id);
                }
            }
        }
        Some(support)
    }

    /// If the solver confirms `case`, the properties that it was given.
    pub fn rules_out(&mut self, scheme: &InductionScheme, case: &Case, budget: u32) -> Option<Vec<Property>> {
        let question = self.question(scheme, case)?;
        if let Some(used) = self.contradictions.get(&question) {
            return Some(used.clone());
        }
        if self.refusals.get(&question).is_some_and(|tried| *tried >= budget) {
            return None;
        }
        let Some(used) = self.contradiction(question.clone(), budget) else {
            self.refusals.insert(question, budget);
            return None;
        };
        self.contradictions.insert(question, used.clone());
        Some(used)
    }

    /// The formula that rules `case` out if it is unsatisfiable.
    pub fn negation(&self, scheme: &InductionScheme, case: &Case) -> Option<Vec<Term>> {
        self.expand(self.question(scheme, case)?).map(|(formula, _)| formula)
    }

    fn question(&self, scheme: &InductionScheme, case: &Case) -> Option<Question> {
        let mut assumptions = [scheme.suppositions(&self.encoder.logic), case.conditions.clone()].concat();
        for fact in &case.facts {
            assumptions.push(self.formula(scheme, fact)?);
        }
        let manner = case.facts.iter().filter(|it| matches!(it, Fact::NothingElse(_) | Fact::Opaque(_)));
        Some((assumptions, manner.cloned().collect()))
    }

    pub fn formula(&self, scheme: &InductionScheme, fact: &Fact) -> Option<Term> {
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
            Fact::Hypothesis(args) => suit(scheme.statement(), args).then(|| scheme.hypothesis(logic, args)),
            Fact::NothingElse(_) | Fact::Opaque(_) => Some(logic.bool(true)),
        }
    }

    /// With the properties that went into it.
    fn expand(&self, (assumptions, manner): Question) -> Option<(Vec<Term>, Vec<Property>)> {
        let logic = &self.encoder.logic;
        let goal = Goal::that(logic, &[], assumptions, logic.bool(false));
        let only =
            manner.iter().find_map(|it| if let Fact::NothingElse(how) = it { Some(*how) } else { None });
        let mut expansion =
            Expansion::new(self.encoder, self.proved, &goal, only.unwrap_or(Inlining::Flat)).ok()?;
        match only {
            Some(_) => expansion.add_axioms_of_terms(),
            None => expansion.saturate().ok()?,
        }
        let opaque =
            manner.iter().filter_map(|it| if let Fact::Opaque(term) = it { Some(*term) } else { None });
        let unknowns: FxHashMap<_, _> = opaque.map(|term| (term, logic.variable(logic.sort(term)))).collect();
        let hide = |formula: &Term| logic.rewrite(*formula, &mut |part| unknowns.get(&part).copied());
        let formula = if unknowns.is_empty() {
            expansion.assumptions
        } else {
            expansion.assumptions.iter().map(hide).collect()
        };
        Some((formula, expansion.used))
    }

    fn contradiction(&mut self, question: Question, budget: u32) -> Option<Vec<Property>> {
        let logic = &self.encoder.logic;
        let (formula, used) = self.expand(question)?;
        if logic.as_bool(logic.and(formula.iter().copied())) == Some(false) {
            return Some(used);
        }
        let encodings = NumberEncoding::for_formula(logic, &formula);
        for encoding in encodings.into_iter().filter(|it| *it != NumberEncoding::Floats) {
            self.queries += 1;
            let answer = encoding.solve(logic, &formula, &[], budget, self.solver, self.interrupted);
            if answer.ok()? == Answer::Unsatisfiable {
                return Some(used);
            }
        }
        None
    }
}
