//! Theory exploration: try each order of induction, and where all get stuck, conjecture lemmas from the
//! open cases and prove those first, in the same way.

use flang_kernel::encode::Statement;
use flang_kernel::logic::{Def, Head, Op, Term};
use flang_kernel::rules::{InductionChecker, InductionProof, InductionScheme, LemmaId, Measure, Order};
use rustc_hash::{FxHashMap, FxHashSet};

use super::conjecturer::{Conjecture, Conjecturer};
use super::orders::orders;
use super::structural;
use super::subgoal::Subgoal;
use super::synthesise::EquationSizes;
use crate::induction::cases::{EGraph, Rule, SplitLimits, View, prove_by_cases};

/// How many cases on the way to an open one are read for conjectures.
const MAX_CASES_READ: usize = 5;
/// How often the conjectures for one statement are made anew.
const MAX_ROUNDS: usize = 6;

/// A conjecture that may need lemmas of its own ranks this much lower for each level of them.
const NESTING_RANK: usize = 4;

/// How hard one pass of the search tries.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    /// How many lemmas may stand one on another.
    pub nesting: usize,
    /// How many conjectures are tried for a statement.
    pub conjectures: usize,
    pub limits: SplitLimits,
    pub sizes: EquationSizes,
}

const fn pass(nesting: usize, conjectures: usize, cost: usize, [left, right, terms]: [usize; 3]) -> Pass {
    // A case that the solver can close seldom costs it much, while one that it cannot takes all it is given.
    let limits = SplitLimits { cost, cases: 30 * cost, solver: if nesting < 2 { 110_000 } else { 300_000 } };
    Pass { nesting, conjectures, limits, sizes: EquationSizes { left, right, terms } }
}

pub const PASSES: [Pass; 6] = [
    pass(0, 0, 18, [0, 0, 0]),
    pass(1, 10, 14, [2, 5, 1_500]),
    pass(2, 20, 14, [3, 5, 3_000]),
    pass(3, 36, 18, [3, 6, 8_000]),
    pass(3, 64, 24, [4, 7, 25_000]),
    pass(4, 128, 32, [4, 9, 100_000]),
];

/// For each order tried, the graphs on the way to a case that stayed open.
pub type Stuck<'g, 'p> = Vec<Vec<EGraph<'g, 'p>>>;

#[derive(Clone, Copy)]
struct Failure {
    nesting: usize,
    /// How many rules there were.
    rules: usize,
}

pub struct Explorer<'e, 'l, 'p> {
    pub view: &'e View<'e, 'p>,
    pub checker: InductionChecker<'l, 'p>,
    pub conjecturer: Conjecturer<'e, 'p>,
    pub rules: Vec<Rule>,
    /// How many of the rules were given, or follow from the form of a definition.
    pub structural_rules: usize,
    pass: Pass,
    proved: FxHashMap<Statement, LemmaId>,
    /// Whether a statement follows from the rules at once, and how many rules there were.
    redundant: FxHashMap<Statement, (bool, usize)>,
    failures: FxHashMap<Statement, Failure>,
    under_way: Vec<Statement>,
    /// Kept so that a second attempt asks the solver nothing that it has answered.
    schemes: FxHashMap<Statement, Vec<InductionScheme>>,
}

impl<'e, 'l, 'p> Explorer<'e, 'l, 'p> {
    pub fn new(view: &'e View<'e, 'p>, checker: InductionChecker<'l, 'p>, goal: &Statement) -> Self {
        Self {
            view,
            checker,
            conjecturer: Conjecturer::new(view, &view.normalise_statement(goal)),
            rules: Vec::new(),
            structural_rules: 0,
            pass: PASSES[0],
            proved: FxHashMap::default(),
            redundant: FxHashMap::default(),
            failures: FxHashMap::default(),
            under_way: Vec::new(),
            schemes: FxHashMap::default(),
        }
    }

    pub fn begin(&mut self, pass: Pass) {
        self.pass = pass;
        self.failures.clear();
    }

    /// Shows which of `reached` always return, and what its loops do at the end of a list.
    pub fn prove_structural_lemmas(&mut self, reached: &[Def]) {
        let view = self.view;
        let logic = self.view.logic;
        for def in reached.iter().rev().filter(|def| !view.encoder.is_infallible(**def)) {
            let Some(params) = structural::params(view, *def) else { continue };
            let statement = self.conjecturer.state(&[], logic.call(*def, &params).returns);
            if !self.conjecturer.samples.refute(&statement) && self.prove(&statement, 0).is_some() {
                self.conjecturer.total.insert(*def);
            }
        }
        if reached.iter().any(|def| view.accumulates(*def)) {
            let limits = SplitLimits { solver: 0, ..self.pass.limits };
            for statement in reached.iter().filter_map(|def| structural::on_appended(view, *def)).flatten() {
                let scheme =
                    InductionScheme::open(logic, &statement, Order::Descending(vec![Measure::Part(0)]));
                if let Ok(proof) = prove_by_cases(view, &mut self.checker, &[], scheme, limits) {
                    let lemma = self.checker.enter(proof);
                    self.rules.push(Rule::defining(view, lemma, &statement));
                }
            }
        }
        let bodies: Vec<_> =
            reached.iter().filter_map(|def| Some(view.definition(*def)?.body.value)).collect();
        if logic.subterms(&bodies).into_iter().any(|part| logic.node(part).head == Head::Op(Op::Slice)) {
            for (statement, pattern) in structural::on_texts(logic) {
                // The solver knows these, and is asked only if a proof comes to use them.
                let scheme = InductionScheme::open(logic, &statement, Order::Descending(Vec::new()));
                let lemma =
                    self.checker.enter(InductionProof { scheme, cases: Vec::new(), facts: Vec::new() });
                self.rules.push(Rule::on(view, lemma, &statement, pattern));
            }
        }
        self.structural_rules = self.rules.len();
    }

    pub fn suggest(&mut self, statement: &Statement, measures: &[Term]) {
        self.schemes.insert(statement.clone(), schemes(self.view, statement, measures));
    }

    /// Proves something about the goal's own parameters.
    pub fn prove_step(&mut self, step: &Statement, nesting: usize) -> bool {
        let lemma = self.prove(step, nesting);
        self.rules.iter_mut().filter(|rule| Some(rule.lemma) == lemma).for_each(|rule| rule.is_step = true);
        lemma.is_some()
    }

    /// Proves `statement`, with lemmas found on the way that stand at most `nesting` deep.
    pub fn prove(&mut self, statement: &Statement, mut nesting: usize) -> Option<LemmaId> {
        if let Some(lemma) = self.proved.get(statement) {
            return Some(*lemma);
        }
        if self.under_way.contains(statement) || self.view.is_exhausted() {
            return None;
        }
        let earlier = self.failures.get(statement).copied().filter(|failure| failure.nesting >= nesting);
        match earlier {
            Some(failure) if failure.rules == self.rules.len() => return None,
            Some(_) => nesting = 0,
            None => {}
        }
        self.under_way.push(statement.clone());
        let lemma = self.prove_with_lemmas(statement, nesting);
        self.under_way.pop();
        match lemma {
            Some(lemma) => {
                self.proved.insert(statement.clone(), lemma);
                self.rules.push(Rule::new(self.view, lemma, statement));
            }
            None => {
                let nesting = earlier.map_or(nesting, |failure| failure.nesting);
                self.failures.insert(statement.clone(), Failure { nesting, rules: self.rules.len() });
            }
        }
        lemma
    }

    fn prove_with_lemmas(&mut self, statement: &Statement, nesting: usize) -> Option<LemmaId> {
        let mut stuck = match self.attempt(statement) {
            Ok(lemma) => return Some(lemma),
            Err(stuck) => stuck,
        };
        for _ in 0..if nesting > 0 { MAX_ROUNDS } else { 0 } {
            let conjectures = self.conjectures(statement, &stuck);
            let mut has_advanced = false;
            let mut attempts: Vec<_> =
                (0..nesting).flat_map(|inner| conjectures.iter().map(move |it| (it, inner))).collect();
            attempts.sort_by_key(|(conjecture, inner)| conjecture.rank + NESTING_RANK * inner);
            let mut left = self.pass.conjectures;
            for (Conjecture { statement: conjecture, closes_case, .. }, inner) in attempts {
                if left == 0 || self.view.is_exhausted() {
                    break;
                }
                if self.proved.contains_key(conjecture) || self.is_redundant(conjecture) {
                    continue;
                }
                left -= 1;
                if self.prove(conjecture, inner).is_some() {
                    has_advanced = true;
                    stuck = match self.attempt(statement) {
                        Ok(lemma) => return Some(lemma),
                        Err(stuck) => stuck,
                    };
                    if *closes_case {
                        break;
                    }
                }
            }
            if !has_advanced {
                break;
            }
        }
        None
    }

    /// Tries each order with the lemmas at hand.
    pub fn attempt(&mut self, statement: &Statement) -> Result<LemmaId, Stuck<'e, 'p>> {
        let view = self.view;
        let mut stuck = Vec::new();
        let schemes = self.schemes.entry(statement.clone()).or_insert_with(|| schemes(view, statement, &[]));
        // An induction makes the same splits as a proof without one, so that need not go far.
        let direct = SplitLimits { cost: 2, ..self.pass.limits };
        for (position, scheme) in schemes.iter().cloned().enumerate() {
            let limits = if position == 0 && schemes.len() > 1 { direct } else { self.pass.limits };
            match prove_by_cases(view, &mut self.checker, &self.rules, scheme, limits) {
                Ok(proof) => return Ok(self.checker.enter(proof)),
                Err(mut graphs) => {
                    graphs.truncate(MAX_CASES_READ + 1);
                    stuck.push(graphs);
                }
            }
        }
        Err(stuck)
    }

    fn is_redundant(&mut self, statement: &Statement) -> bool {
        if let Some(&(follows, rules)) = self.redundant.get(statement)
            && (follows || rules == self.rules.len())
        {
            return follows;
        }
        let follows = follows(self.view, &mut self.checker, &self.rules, statement);
        self.redundant.insert(statement.clone(), (follows, self.rules.len()));
        follows
    }

    /// Likeliest first.
    fn conjectures(&mut self, statement: &Statement, stuck: &Stuck) -> Vec<Conjecture> {
        let mut conjectures = Vec::new();
        let mut patterns = FxHashSet::default();
        let mut read = FxHashSet::default();
        let limit = 2 * self.conjecturer.rank(statement) + 14;
        let own: Vec<_> = self.under_way.iter().map(|goal| self.conjecturer.restate(goal)).collect();
        for (order, graphs) in stuck.iter().enumerate() {
            // Every order starts from the same graph.
            for (depth, graph) in graphs.iter().enumerate().skip(usize::from(order > 0)) {
                let subgoal = Subgoal::of(graph);
                if self.view.is_exhausted() || !read.insert(subgoal.context.clone()) {
                    continue;
                }
                let closing = self.conjecturer.generalisations(&subgoal, depth <= 3);
                let laws = (depth <= 3)
                    .then(|| self.conjecturer.equations(&subgoal, self.pass.sizes, &mut patterns));
                for (mut found, spacing) in [(closing, 2), (laws.unwrap_or_default(), 0)] {
                    let mut seen = FxHashSet::default();
                    found.sort_by_key(|conjecture| conjecture.rank);
                    found.retain(|it| {
                        it.rank <= limit && !own.contains(&it.statement) && seen.insert(it.statement.clone())
                    });
                    // Every case gets its best conjectures tried, however large its terms are.
                    for (place, conjecture) in found.iter_mut().enumerate() {
                        conjecture.rank =
                            conjecture.rank / 2 + spacing * place + (graph.split_cost + depth) / 3;
                    }
                    conjectures.extend(found);
                }
            }
        }
        let mut seen = FxHashSet::default();
        conjectures.sort_by_key(|conjecture| conjecture.rank);
        conjectures
            .retain(|it| !self.proved.contains_key(&it.statement) && seen.insert(it.statement.clone()));
        self.postpone_consequences(conjectures)
    }

    /// What follows at once from likelier conjectures is worth trying only if those fail.
    fn postpone_consequences(&mut self, conjectures: Vec<Conjecture>) -> Vec<Conjecture> {
        let view = self.view;
        let mut supposed = Vec::new();
        let mut kept = Vec::new();
        for mut conjecture in conjectures {
            if supposed.len() == self.pass.conjectures || view.is_exhausted() {
                break;
            } else if self.is_redundant(&conjecture.statement) {
                continue;
            } else if follows(view, &mut self.checker, &supposed, &conjecture.statement) {
                conjecture.rank += if conjecture.closes_case { 2 } else { 3 * NESTING_RANK };
            } else {
                let lemma = self.checker.suppose(&conjecture.statement);
                supposed.push(Rule::new(view, lemma, &conjecture.statement));
            }
            kept.push(conjecture);
        }
        kept
    }
}

/// With no induction, then by each of `measures`, then in the usual orders.
fn schemes(view: &View, statement: &Statement, measures: &[Term]) -> Vec<InductionScheme> {
    let suggested = measures.iter().map(|measure| Order::Descending(vec![Measure::Falling(*measure)]));
    let usual = orders(view, &view.normalise_statement(statement));
    let orders = [Order::Descending(Vec::new())].into_iter().chain(suggested).chain(usual);
    orders.map(|order| InductionScheme::open(view.logic, statement, order)).collect()
}

/// Whether `statement` follows from `rules` with no case split.
fn follows<'p>(
    view: &View<'_, 'p>,
    checker: &mut InductionChecker<'_, 'p>,
    rules: &[Rule],
    statement: &Statement,
) -> bool {
    let scheme = InductionScheme::open(view.logic, statement, Order::Descending(Vec::new()));
    prove_by_cases(view, checker, rules, scheme, SplitLimits { cost: 0, cases: 0, solver: 0 }).is_ok()
}
