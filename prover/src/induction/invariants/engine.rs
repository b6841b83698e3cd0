//! Proves a statement with one query for each order of induction, and keeps what it has proved.

use flang_kernel::encode::{Inlining, Property, Statement};
use flang_kernel::logic::{Callee, Def, Logic, Term};
use flang_kernel::rules::{Fact, InductionChecker, InductionProof, InductionScheme, LemmaId, Order};
use flang_lang::diagnostic::Bilingual;
use flang_lang::ir::{DeclarationId, FunctionId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::asking::Reply;
use super::facts::{Facts, Trigger};
use crate::induction::cases::{Rule, View};
use crate::induction::lemmas::{Interpreter, Samples, Vocabulary, relevant};

pub const QUERY_BUDGET: u32 = 240_000;
/// How often the lemmas that a failed query calls for are sought before it is given up.
const MAX_REPAIRS: usize = 3;
pub const DIRECT: Order = Order::Descending(Vec::new());

/// What a query is given.
#[derive(Clone, Copy)]
pub struct Setting {
    pub inlining: Inlining,
    pub fuel: usize,
    pub has_claims: bool,
    /// The first parameters of the statement are those of the goal, so what is known of the goal applies.
    pub is_in_goal: bool,
    /// Whether the axioms are applied to items that only an axiom says to exist.
    pub has_witnesses: bool,
}

impl Setting {
    pub const LEMMA: Self =
        Self { inlining: Inlining::Flat, fuel: 1, has_claims: true, is_in_goal: false, has_witnesses: true };
    pub const GOAL: Self = Self { fuel: 0, is_in_goal: true, ..Self::LEMMA };
    pub const LIGHT: Self = Self { has_witnesses: false, ..Self::GOAL };
}

pub struct Engine<'e, 'l, 'p> {
    pub view: &'e View<'e, 'p>,
    pub logic: &'e Logic<'p>,
    pub checker: InductionChecker<'l, 'p>,
    pub samples: Samples<'e, 'p>,
    /// The constants of the program.
    pub literals: Vec<Term>,
    pub triggers: Vec<Trigger>,
    /// Lemmas over the goal's parameters, which hold whether or not a trigger is found.
    pub about_goal: Vec<LemmaId>,
    /// The lemmas that a reader would want to see.
    pub findings: FxHashMap<LemmaId, Bilingual>,
    /// The recursive predicates that are shown to be quantifiers.
    pub quantifiers: FxHashSet<Def>,
    /// The patterns about which lemmas have been sought.
    pub explored: FxHashSet<Vec<Term>>,
    /// Each statement that was tried, with what came of it.
    tried: FxHashMap<Statement, Option<LemmaId>>,
    /// The patterns whose lemmas are being proved.
    pub under_way: Vec<Term>,
    /// For each query.
    pub budget: u32,
    /// The solver has given up on a query that it could answer with the costly terms hidden.
    pub prefers_coarse: bool,
    pub contracted: &'e [FunctionId],
    /// If set, a conjecture that passes its tests goes here, and no proof of it is sought.
    pub conjectured: Option<Vec<Statement>>,
}

impl<'e, 'l, 'p> Engine<'e, 'l, 'p> {
    pub fn new(
        view: &'e View<'e, 'p>,
        checker: InductionChecker<'l, 'p>,
        goals: &[Statement],
        proved: &[Property],
        contracted: &'e [FunctionId],
    ) -> Self {
        let logic = view.logic;
        let formulas: Vec<_> = goals.iter().flat_map(|goal| goal.formulas().into_iter().rev()).collect();
        let literals =
            Vocabulary::of(view, &Statement::new(logic, Vec::new(), &formulas, formulas[0])).literals;
        let mut engine = Self {
            view,
            logic,
            checker,
            literals: literals.iter().map(|it| logic.constant(it.clone())).collect(),
            samples: Samples::new(Interpreter::new(view, literals)),
            triggers: Vec::new(),
            about_goal: Vec::new(),
            findings: FxHashMap::default(),
            quantifiers: FxHashSet::default(),
            explored: FxHashSet::default(),
            tried: FxHashMap::default(),
            under_way: Vec::new(),
            prefers_coarse: false,
            budget: QUERY_BUDGET,
            contracted,
            conjectured: None,
        };
        let reached = view.reached_through_wrappers(&formulas);
        let is_foreign =
            |def: &Def| matches!(logic.callee(*def), Callee::Function(..)) && !reached.contains(def);
        for (property, type_args) in relevant(view.encoder, proved, &reached) {
            let Ok(lemma) = engine.checker.give(property, &type_args) else { continue };
            let statement = engine.checker.statement(lemma);
            let patterns = match property.declaration() {
                DeclarationId::Function(function) => {
                    let params = logic.params(statement.params.iter().cloned());
                    vec![vec![logic.call(logic.function(function, &type_args), &params).value]]
                }
                // It would bring in code that the goals have nothing to do with.
                _ if view.encoder.mentioned(&[statement.conclusion]).iter().any(is_foreign) => Vec::new(),
                _ => Rule::new(view, lemma, statement).triggers.into_iter().map(|it| it.patterns).collect(),
            };
            let is_claim = property.claim().is_some();
            engine.triggers.extend(patterns.into_iter().map(|patterns| Trigger {
                lemma,
                patterns,
                is_claim,
            }));
        }
        engine
    }

    pub fn is_imperative(&self) -> bool {
        self.logic.program.dialect.conventions().is_imperative
    }

    /// Makes `lemma` known wherever `pattern` is found.
    pub fn learn(&mut self, lemma: LemmaId, pattern: Term) {
        self.triggers.push(Trigger { lemma, patterns: vec![pattern], is_claim: false });
    }

    /// No facts yet.
    pub fn open(&self, statement: &Statement, order: Order, inlining: Inlining) -> Facts<'e, 'p> {
        Facts::new(self.view, InductionScheme::open(self.logic, statement, order), inlining, self.contracted)
    }

    /// The facts that the lemmas at hand give.
    pub fn gather(&self, statement: &Statement, order: &Order, setting: Setting) -> Facts<'e, 'p> {
        let mut facts = self.open(statement, order.clone(), setting.inlining);
        self.complete(&mut facts, setting);
        facts
    }

    pub fn complete(&self, facts: &mut Facts, setting: Setting) {
        for lemma in self.about_goal.iter().filter(|_| setting.is_in_goal) {
            // One about a loop inside a round speaks of the state of that round too.
            let params = &self.checker.statement(*lemma).params;
            if facts.scheme.statement().params.starts_with(params) {
                facts.add(
                    &self.checker,
                    Fact::Instance(*lemma, facts.scheme.variables()[..params.len()].to_vec()),
                    0,
                );
            }
        }
        let triggers: Vec<_> = self.triggers.iter().filter(|it| setting.has_claims || !it.is_claim).collect();
        facts.has_witnesses = setting.has_witnesses;
        facts.complete(&self.checker, &triggers, setting.fuel);
    }

    /// The same, once the laws of the definitions among them are proved.
    pub fn gather_with_laws(
        &mut self,
        statement: &Statement,
        order: &Order,
        setting: Setting,
    ) -> Facts<'e, 'p> {
        loop {
            let facts = self.gather(statement, order, setting);
            if !self.prove_laws(&facts) {
                return facts;
            }
        }
    }

    pub fn enter(&mut self, facts: Facts) -> LemmaId {
        self.checker.enter(InductionProof { scheme: facts.scheme, cases: Vec::new(), facts: facts.facts })
    }

    pub fn conclude(&mut self, mut facts: Facts) -> Option<LemmaId> {
        matches!(self.ask(&mut facts, &[]), Reply::Refuted).then(|| self.enter(facts))
    }

    /// `statement` from just these facts, whose terms are over its parameters. No function is opened.
    pub fn by_steps(&mut self, statement: &Statement, order: Order, steps: Vec<Fact>) -> Option<LemmaId> {
        let logic = self.logic;
        let mut facts = self.open(statement, order, Inlining::Never);
        let variables = facts.scheme.variables().to_vec();
        let here = |args: Vec<Term>| args.into_iter().map(|arg| logic.instantiate(arg, &variables)).collect();
        for step in steps {
            let step = match step {
                Fact::Equation(def, args) => Fact::Equation(def, here(args)),
                Fact::Membership(def, args, item) => Fact::Membership(def, here(args), item),
                Fact::Instance(lemma, args) => Fact::Instance(lemma, here(args)),
                Fact::Hypothesis(args) => Fact::Hypothesis(here(args)),
                other => other,
            };
            facts.add(&self.checker, step, 0);
        }
        self.conclude(facts)
    }

    /// What `prove` gives, unless `statement` was tried before.
    pub fn remembering(
        &mut self,
        statement: &Statement,
        prove: impl FnOnce(&mut Self) -> Option<LemmaId>,
    ) -> Option<LemmaId> {
        if let Some(known) = self.tried.get(statement) {
            return *known;
        }
        let lemma = prove(self);
        if lemma.is_some() || !self.view.is_exhausted() {
            self.tried.insert(statement.clone(), lemma);
        }
        lemma
    }

    /// Proves `statement` in one order, with lemmas found on the way that stand at most `nesting` deep.
    pub fn prove(
        &mut self,
        statement: &Statement,
        order: &Order,
        setting: Setting,
        nesting: usize,
    ) -> Option<LemmaId> {
        for _ in 0..=MAX_REPAIRS {
            if self.view.is_exhausted() {
                return None;
            }
            let (facts, reply) = self.ask_with_care(statement, order, setting, &[]);
            if let Reply::Refuted = reply {
                return Some(self.enter(facts));
            }
            if nesting == 0 || !self.prove_effects(&facts, nesting - 1) {
                break;
            }
        }
        None
    }
}
