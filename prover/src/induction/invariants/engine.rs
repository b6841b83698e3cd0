//! Proves a statement with one query for each order of induction, and keeps what it has proved.

use flang_kernel::encode::{Expansion, Goal, Inlining, Property, Statement};
use flang_kernel::logic::{Def, Logic, Term};
use flang_kernel::rules::{Fact, InductionChecker, InductionProof, InductionScheme, LemmaId, Order};
use flang_kernel::smt::NumberEncoding;
use flang_lang::diagnostic::Bilingual;
use flang_lang::ir::{DeclarationId, FunctionId};
use flang_solver::{Answer, Datum};
use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{Facts, Trigger};
use super::shapes::Call;
use crate::induction::cases::{QUERY_WORK, Rule, SOLVER_UNIT_WORK, View};
use crate::induction::lemmas::{Interpreter, Samples, Vocabulary, relevant};

pub const QUERY_BUDGET: u32 = 240_000;
/// What it costs to put one term of a query to the solver.
const TERM_WORK: u64 = 800;
/// A query with more facts is first asked without the claims of the program.
const MANY_FACTS: usize = 120;
/// How often the lemmas that a failed query calls for are sought before it is given up.
const MAX_REPAIRS: usize = 3;
pub const DIRECT: Order = Order::Descending(Vec::new());

pub enum Reply {
    Refuted,
    /// With the truth of each probe. The facts may allow more than the program does.
    Model(Vec<bool>),
    OverBudget,
}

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
    contracted: &'e [FunctionId],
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
            budget: QUERY_BUDGET,
            contracted,
        };
        for (property, type_args) in relevant(view.encoder, proved, &view.reached_through_wrappers(&formulas))
        {
            let Ok(lemma) = engine.checker.give(property, &type_args) else { continue };
            let statement = engine.checker.statement(lemma);
            let patterns = match property.declaration() {
                DeclarationId::Function(function) => {
                    let params = logic.params(statement.params.iter().cloned());
                    vec![vec![logic.call(logic.function(function, &type_args), &params).value]]
                }
                _ => Rule::new(view, lemma, statement).triggers.into_iter().map(|it| it.patterns).collect(),
            };
            let is_claim = matches!(property, Property::Claim(_));
            engine.triggers.extend(patterns.into_iter().map(|patterns| Trigger {
                lemma,
                patterns,
                is_claim,
            }));
        }
        engine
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
            let arity = self.checker.statement(*lemma).params.len();
            facts.add(&self.checker, Fact::Instance(*lemma, facts.scheme.variables()[..arity].to_vec()), 0);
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

    /// Whether `facts` contradict each other. `probes` are over the scheme's variables.
    pub fn ask(&mut self, facts: &Facts, probes: &[Term]) -> Reply {
        let Self { view, logic, .. } = *self;
        let flags: Vec<_> = probes.iter().map(|probe| logic.variable(logic.sort(*probe))).collect();
        let mut assumptions = facts.formulas.clone();
        assumptions.extend(flags.iter().zip(probes).map(|(flag, probe)| logic.equal(*flag, *probe)));
        let goal = Goal::that(logic, &[], assumptions, logic.bool(false));
        let claims = |function| Vec::from_iter(self.stand_in_for_claims(function));
        let Ok(mut expansion) = Expansion::new(view.encoder, &claims, &goal, facts.inlining()) else {
            return Reply::OverBudget;
        };
        expansion.add_axioms_of_terms();
        let formula = expansion.assumptions;
        if logic.as_bool(logic.and(formula.iter().copied())) == Some(false) {
            return Reply::Refuted;
        }
        let mut encodings = vec![NumberEncoding::Integers];
        encodings.extend(NumberEncoding::has_fractions(logic, &formula).then_some(NumberEncoding::Reals));
        let mut reply = Reply::OverBudget;
        for encoding in encodings.into_iter().filter(|_| !view.is_exhausted()) {
            let before = self.checker.solver.spent();
            let stops = || view.is_exhausted();
            let Ok(answer) =
                encoding.solve(logic, &formula, &flags, self.budget, self.checker.solver, &stops)
            else {
                break;
            };
            let size = logic.subterms(&formula).len() as u64;
            view.charge(
                QUERY_WORK + TERM_WORK * size + (self.checker.solver.spent() - before) * SOLVER_UNIT_WORK,
            );
            match answer {
                Answer::Unsatisfiable => return Reply::Refuted,
                Answer::Satisfiable(values) => {
                    reply = Reply::Model(values.iter().map(|it| *it != Datum::Bool(false)).collect());
                }
                Answer::Unknown(_) => {}
            }
        }
        reply
    }

    /// Inlining by contracts asks only whether a function has a claim.
    fn stand_in_for_claims(&self, function: FunctionId) -> Option<Property> {
        let claim = DeclarationId::Function(function).claim(0);
        self.contracted.contains(&function).then_some(Property::Claim(claim))
    }

    pub fn enter(&mut self, facts: Facts) -> LemmaId {
        self.checker.enter(InductionProof { scheme: facts.scheme, cases: Vec::new(), facts: facts.facts })
    }

    pub fn conclude(&mut self, facts: Facts) -> Option<LemmaId> {
        matches!(self.ask(&facts, &[]), Reply::Refuted).then(|| self.enter(facts))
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

    /// Asks about `statement`, and gives the facts that were asked about. `probes` are over its parameters.
    ///
    /// The claims of the program can cost a proof only by making the query too large or too hard. Then it is
    /// also asked without them, and with them in place of the bodies.
    pub fn ask_with_care(
        &mut self,
        statement: &Statement,
        order: &Order,
        setting: Setting,
        probes: &[Term],
    ) -> (Facts<'e, 'p>, Reply) {
        let ask = |engine: &mut Self, facts: Facts<'e, 'p>| {
            let here = |probe: &Term| engine.logic.instantiate(*probe, facts.scheme.variables());
            let reply = engine.ask(&facts, &probes.iter().map(here).collect::<Vec<_>>());
            (facts, reply)
        };
        let full = self.gather_with_laws(statement, order, setting);
        if !full.has_claims {
            return ask(self, full);
        }
        let without_claims =
            |it: &mut Self| ask(it, it.gather(statement, order, Setting { has_claims: false, ..setting }));
        let has_contracts = self.has_contracts(&full);
        let mut lean = (full.facts.len() > MANY_FACTS).then(|| without_claims(self));
        if let Some(proved) = lean.take_if(|(_, reply)| matches!(reply, Reply::Refuted)) {
            return proved;
        }
        // A proof seldom costs much, while a model of so many facts takes all that it is given.
        let budget = self.budget;
        self.budget /= if lean.is_some() { 3 } else { 1 };
        let mut answer = ask(self, full);
        let is_open = |(facts, reply): &(Facts, Reply)| match reply {
            Reply::Refuted => false,
            Reply::Model(_) => facts.is_full(),
            Reply::OverBudget => true,
        };
        if is_open(&answer) && has_contracts {
            answer = ask(
                self,
                self.gather(statement, order, Setting { inlining: Inlining::Contracts, ..setting }),
            );
        }
        self.budget = budget;
        if !is_open(&answer) && (matches!(answer.1, Reply::Refuted) || answer.0.inlining() == Inlining::Flat)
        {
            return answer;
        }
        match lean.unwrap_or_else(|| without_claims(self)) {
            (_, Reply::OverBudget) => answer,
            lean => lean,
        }
    }

    /// Whether `facts` have a call that can be either inlined or left to its claims.
    pub fn has_contracts(&self, facts: &Facts) -> bool {
        let is_contracted = |call: &Call| matches!(call.callee, flang_kernel::logic::Callee::Function(it, _) if self.contracted.contains(&it));
        facts.calls(usize::MAX).iter().any(|(_, call)| is_contracted(call) && !self.view.recurses(call.def))
    }
}
