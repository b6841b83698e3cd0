//! Lemmas, and the one query that proves each. A lemma is conjectured when some proof first asks for it, and proved
//! only once that proof is known to go through with it.

use std::rc::Rc;

use flang_kernel::encode::{Inlining, Statement};
use flang_kernel::logic::{Logic, Sort, Term};
use flang_kernel::rules::{Case, Fact, InductionChecker, InductionProof, InductionScheme, LemmaId, Order};

use super::Search;
use super::calls::Pattern;
use super::instances::{Depth, Step};
use super::observers::{Observer, Test};
use crate::induction::cases::{QUERY_WORK, SOLVER_UNIT_WORK};

pub const QUERY_BUDGET: u32 = 400_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LemmaIndex(usize);

/// A lemma may cite another about the same recursion only from an earlier tier.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Types,
    Size,
    Occurrences,
    Tally,
    Partition,
    Bounds,
    Order,
    Meaning,
    Fixpoint,
    Returns,
    #[default]
    Goal,
}

#[derive(Clone, Copy, Default)]
pub enum Stage {
    #[default]
    Contracts,
    /// A claim, generalised for an induction of its own.
    Induction,
    /// The claim again, as an instance of that.
    Conclusion,
}

#[derive(Clone, Default)]
pub struct Lemma {
    pub params: Vec<Term>,
    pub premises: Vec<Term>,
    /// Its conclusion. If they cannot be proved together, each is tried alone.
    pub parts: Vec<Term>,
    /// The calls that its proof unfolds. The induction follows the recursion of the first.
    pub subjects: Vec<Term>,
    /// It is used, and so is its induction hypothesis, wherever all the terms of one of these are found.
    pub triggers: Vec<Vec<Term>>,
    /// A parameter that no trigger binds is tried at each item in sight. In the hypothesis only these are.
    pub pivots: Vec<Term>,
    /// What its proof needs besides.
    pub instances: Vec<Instance>,
    pub tier: Tier,
    pub stage: Stage,
    /// It leaves nothing more to say of its triggers.
    pub is_exact: bool,
}

#[derive(Clone)]
pub struct Instance {
    /// `None` for the induction hypothesis.
    pub lemma: Option<LemmaIndex>,
    /// `None` for each item in sight.
    pub args: Vec<Option<Term>>,
}

/// What a proof can ask for lemmas about. Each term is a call over parameters.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Request {
    Contract(Term, Observer),
    /// Of a call that gives a truth or a number.
    Meaning(Term),
    Returns(Term),
    Bounds(Term, Test),
    Members(Term),
    Descent(Term),
    Closure(Term),
    Monotonicity(Term),
    /// The calls, their parameters, and the parameter that they may share out.
    Partition(Vec<Term>, Vec<Term>, Term, Observer),
    Sign(Observer, Sort),
    Comparison(Observer, Observer, Sort),
    Numerals(Sort),
    OrderedLists(Test),
    Positions(Sort),
    Pigeonhole(Sort),
}

pub struct Entry {
    pub lemma: Rc<Lemma>,
    /// Its first subject calls itself.
    pub is_inductive: bool,
    state: State,
}

enum State {
    Supposed(LemmaId),
    UnderWay,
    /// The lemmas for those of its parts that are proved.
    Settled(Vec<LemmaId>),
}

impl Entry {
    pub fn proofs(&self) -> &[LemmaId] {
        if let State::Settled(proofs) = &self.state { proofs } else { &[] }
    }

    /// What may be cited for it if all goes well.
    pub fn hopes(&self) -> &[LemmaId] {
        if let State::Supposed(lemma) = &self.state { std::slice::from_ref(lemma) } else { self.proofs() }
    }
}

impl Lemma {
    pub fn about(
        logic: &Logic,
        pattern: &Pattern,
        tier: Tier,
        mut parts: Vec<Term>,
        triggers: Vec<Vec<Term>>,
    ) -> Lemma {
        parts.retain(|part| logic.as_bool(*part).is_none());
        let premises = [&pattern.premises[..], &[pattern.returns]].concat();
        let subjects = vec![pattern.call];
        Lemma {
            params: pattern.params.clone(),
            premises,
            parts,
            subjects,
            triggers,
            tier,
            ..Lemma::default()
        }
    }

    pub fn goal(logic: &Logic, goal: &Statement) -> Lemma {
        let params = logic.params(goal.params.iter().cloned());
        Lemma { params, premises: goal.premises.clone(), parts: vec![goal.conclusion], ..Lemma::default() }
    }

    pub fn with_params(mut self, more: &[Term]) -> Lemma {
        self.params.extend(more);
        self
    }

    pub fn statement(&self, logic: &Logic) -> Statement {
        let sorts = self.params.iter().map(|param| logic.sort(*param)).collect();
        Statement::new(logic, sorts, &self.premises, logic.and(self.parts.iter().copied()))
    }
}

impl Search<'_, '_> {
    pub fn entry(&self, index: LemmaIndex) -> &Entry {
        &self.entries[index.0]
    }

    pub fn request(&mut self, request: Request) -> Rc<[LemmaIndex]> {
        if let Some(known) = self.answers.get(&request) {
            return known.clone();
        }
        let lemmas = if self.view.is_exhausted() { Vec::new() } else { self.conjectures(&request) };
        let answer: Rc<[_]> = lemmas.into_iter().filter_map(|lemma| self.propose(lemma)).collect();
        self.answers.insert(request, answer.clone());
        answer
    }

    fn conjectures(&mut self, request: &Request) -> Vec<Lemma> {
        let one = |lemma: Option<Lemma>| Vec::from_iter(lemma);
        let mut about = |call: &Term, conjecture: &dyn Fn(&mut Self, &Pattern) -> Vec<Lemma>| {
            let pattern = self.pattern(*call);
            conjecture(self, &pattern)
        };
        match request {
            Request::Contract(call, observer) => about(call, &|it, pattern| match observer {
                Observer::Size | Observer::InnerSize => it.size_contracts(pattern, observer),
                Observer::Tally(test) => one(it.tally_contract(pattern, test)),
                Observer::Pairs(test) => it.order_contracts(pattern, test),
                Observer::Position => vec![it.position_contract(pattern)],
            }),
            Request::Meaning(call) => about(call, &|it, pattern| match it.logic.sort(*call) {
                Sort::Bool => one(it.meaning(pattern)),
                _ => one(it.count_contract(pattern)),
            }),
            Request::Returns(call) => about(call, &|it, pattern| {
                let returns = vec![pattern.returns];
                let lemma = Lemma::about(it.logic, pattern, Tier::Returns, returns.clone(), vec![returns]);
                vec![Lemma { premises: pattern.premises.clone(), ..lemma }]
            }),
            Request::Bounds(call, test) => about(call, &|it, pattern| vec![it.bounds(pattern, test)]),
            Request::Members(call) => about(call, &|it, pattern| one(it.members(pattern))),
            Request::Descent(call) => about(call, &|it, pattern| one(it.descent_lemma(pattern))),
            Request::Closure(call) => about(call, &|it, pattern| it.closure(pattern)),
            Request::Monotonicity(call) => about(call, &|it, pattern| it.monotonicity(pattern)),
            Request::Partition(calls, params, whole, observer) => {
                one(self.partition(calls, params, *whole, observer))
            }
            Request::Sign(observer, sort) => one(self.sign_law(observer, sort)),
            Request::Comparison(lesser, greater, sort) => one(self.comparison_law(lesser, greater, sort)),
            Request::Numerals(sort) => vec![self.numeral_law(sort)],
            Request::OrderedLists(test) => vec![self.ordered_lists_law(test)],
            Request::Positions(sort) => vec![self.positions_law(sort)],
            Request::Pigeonhole(sort) => one(self.pigeonhole_law(sort)),
        }
    }

    /// Keeps the parts of `lemma` that no sample refutes, if there are any.
    pub fn propose(&mut self, mut lemma: Lemma) -> Option<LemmaIndex> {
        let admissible = self.samples.mask_of_all(&lemma.premises);
        lemma.parts.retain(|part| self.holds(admissible, *part));
        (!lemma.parts.is_empty()).then_some(())?;
        let state = State::Supposed(self.checker.suppose(&lemma.statement(self.logic)));
        let is_inductive = lemma.subjects.first().is_some_and(|subject| self.is_inductive(*subject));
        self.entries.push(Entry { lemma: Rc::new(lemma), is_inductive, state });
        Some(LemmaIndex(self.entries.len() - 1))
    }

    fn establish(&mut self, index: LemmaIndex) {
        let State::Supposed(_) = self.entry(index).state else { return };
        self.entries[index.0].state = State::UnderWay;
        let lemma = self.entry(index).lemma.clone();
        let mut proofs = Vec::from_iter(self.argue(&lemma));
        if proofs.is_empty() && lemma.parts.len() > 1 {
            let alone = |part: &Term| Lemma { parts: vec![*part], ..Lemma::clone(&lemma) };
            proofs.extend(lemma.parts.iter().filter_map(|part| self.argue(&alone(part))));
        }
        self.entries[index.0].state =
            State::Settled(proofs.into_iter().map(|it| self.checker.enter(it)).collect());
    }

    /// A proof that the solver has confirmed, from lemmas that are proved.
    pub fn argue(&mut self, lemma: &Lemma) -> Option<InductionProof> {
        let order = match lemma.subjects.first() {
            Some(subject) => self.order(*subject, &lemma.params),
            None => Some(Order::Descending(Vec::new())),
        };
        let scheme = InductionScheme::open(self.logic, &lemma.statement(self.logic), order?);
        let facts = [Depth::Subjects, Depth::Inspected].into_iter().find_map(|depth| {
            let steps = self.steps(lemma, &scheme, depth)?;
            self.closing(&scheme, &steps, Entry::hopes)?;
            for step in &steps {
                if let Step::Citation(cited, _) = step {
                    self.establish(*cited);
                }
            }
            // This asks the solver nothing new unless some lemma has failed.
            self.closing(&scheme, &steps, Entry::proofs)
        })?;
        Some(InductionProof { scheme, cases: Vec::new(), facts })
    }

    /// The facts of `steps`, if they leave no counterexample.
    fn closing(
        &mut self,
        scheme: &InductionScheme,
        steps: &[Step],
        cite: fn(&Entry) -> &[LemmaId],
    ) -> Option<Vec<Fact>> {
        let mut case = Case { conditions: Vec::new(), facts: vec![Fact::NothingElse(Inlining::Flat)] };
        for step in steps {
            match step {
                Step::Fact(fact) => case.facts.push(fact.clone()),
                Step::Citation(index, args) => {
                    case.facts
                        .extend(cite(self.entry(*index)).iter().map(|it| Fact::Instance(*it, args.clone())));
                }
            }
        }
        (!self.view.is_exhausted()).then_some(())?;
        let work = |checker: &InductionChecker| {
            checker.queries * QUERY_WORK + checker.solver.spent() * SOLVER_UNIT_WORK
        };
        let before = work(&self.checker);
        let given = self.checker.rules_out(scheme, &case, QUERY_BUDGET);
        self.view.charge(work(&self.checker) - before);
        given.map(|_| case.facts)
    }
}
