//! From a goal to a quantifier-free formula: calls are inlined or unfolded on a fuel count, and
//! lemmas are instantiated at the calls that occur. Every fact added is true for all values of the
//! variables, and whatever value a guarded call has where it does not return. So how many are added
//! affects only what can be proved, and proofs can be built one on another.

mod pieces;
mod tables;

use flang_lang::ir::{FunctionId, Type, with_stack};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Encoded, Encoder, Goal, Lemmas, Property, fits};
use crate::axioms::{existence, functions, lists, text};
use crate::logic::{Callee, Def, Head, ListFunction, Logic, Op, Outcome, Sort, Term};
use tables::TableReader;

/// Past this many rewritten terms, calls stay closed and no more facts are added.
const MAX_TERMS: usize = 12_000;
/// How deep a recursion on known arguments is followed.
const MAX_DEPTH: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Inlining {
    /// Every call that is not recursive is replaced by its body.
    Eager,
    /// The same, but a function with proved claims is opened only by fuel. The formula is smaller,
    /// and stays the same when a body that it does not open is edited.
    Contracts,
    /// As `Eager`, but a [sealed](Encoder::is_sealed) function is never opened.
    Sealed,
    /// The program's functions are opened only by fuel, so big ones are seen through their lemmas.
    Modular,
    /// No recursion is inlined, so a call of one stays the term that other facts speak of.
    Flat,
    /// No call is inlined at all.
    Never,
    /// As `Eager`, but a recursion is followed to the end of a written list, however long.
    Tables,
}

pub type Call = (Def, Vec<Term>);

pub struct Expansion<'e, 'p> {
    encoder: &'e Encoder<'p>,
    logic: &'e Logic<'p>,
    lemmas: Lemmas<'e>,
    inlining: Inlining,
    normal: FxHashMap<Term, Term>,
    outcomes: FxHashMap<Call, Outcome>,
    /// How many calls are being inlined.
    depth: usize,
    /// The calls that have been met twice. One that is still being inlined has then turned up inside its own body.
    met_again: FxHashSet<Call>,
    pub(crate) table_reader: Option<TableReader<'e, 'p>>,
    /// The calls left in the formula. The first `unfolded` have had their equation added.
    closed: Vec<Call>,
    unfolded: usize,
    awaiting_lemmas: Vec<Call>,
    /// While a lemma is added, the functions that it makes [a round trip](Self::ways_back) with.
    ways_back: Vec<Def>,
    instances: FxHashSet<(Term, Option<Term>)>,
    pieces: pieces::Progress,
    /// The goal's assumptions and the facts added since.
    pub assumptions: Vec<Term>,
    pub conclusion: Outcome,
    /// The lemmas that were instantiated.
    pub used: Vec<Property>,
}

impl<'e, 'p> Expansion<'e, 'p> {
    pub fn new(
        encoder: &'e Encoder<'p>,
        lemmas: Lemmas<'e>,
        goal: &Goal,
        inlining: Inlining,
    ) -> Encoded<Self> {
        let mut expansion = Self {
            encoder,
            logic: &encoder.logic,
            lemmas,
            inlining,
            normal: FxHashMap::default(),
            outcomes: FxHashMap::default(),
            depth: 0,
            met_again: FxHashSet::default(),
            table_reader: (inlining == Inlining::Tables).then(|| TableReader::new(&encoder.logic, goal)),
            closed: Vec::new(),
            unfolded: 0,
            awaiting_lemmas: Vec::new(),
            ways_back: Vec::new(),
            instances: FxHashSet::default(),
            pieces: pieces::Progress::default(),
            assumptions: Vec::new(),
            conclusion: goal.conclusion,
            used: Vec::new(),
        };
        expansion.conclusion = goal.conclusion.map(|term| expansion.normalise(term));
        expansion.assume_all(goal.assumptions.iter().copied());
        Ok(expansion)
    }

    /// The goal as it now stands.
    pub fn goal(&self, inputs: &[Term]) -> Goal {
        Goal { inputs: inputs.to_vec(), assumptions: self.assumptions.clone(), conclusion: self.conclusion }
    }

    /// What is true of a counterexample.
    pub fn negation(&self) -> Vec<Term> {
        self.assumptions.iter().copied().chain([self.logic.not(self.logic.holds(self.conclusion))]).collect()
    }

    pub fn is_full(&self) -> bool {
        self.normal.len() > MAX_TERMS + self.table_reader.as_ref().map_or(0, |reader| reader.allowance)
    }

    /// The calls that the formula says nothing exact about yet.
    pub fn frontier(&self) -> &[Call] {
        &self.closed[self.unfolded..]
    }

    /// Adds what is known of the calls so far, without opening any.
    pub fn saturate(&mut self) -> Encoded<()> {
        // Facts mention new calls; a second pass relates those to the first.
        for _ in 0..2 {
            self.instantiate_lemmas()?;
            self.instantiate_at_terms();
            self.instantiate_membership();
        }
        self.instantiate_function_types();
        Ok(())
    }

    /// Adds only the axioms that are about no call.
    pub fn add_axioms_of_terms(&mut self) {
        self.instantiate_at_terms();
        self.instantiate_function_types();
    }

    /// Spends one unit of fuel: adds the defining equation of each call on the frontier.
    pub fn unfold(&mut self) -> Encoded<()> {
        let logic = self.logic;
        for (def, args) in self.frontier().to_vec() {
            if self.is_full() {
                break;
            }
            self.unfolded += 1;
            let call = logic.call(def, &args);
            let body = self.body(def, &args)?;
            self.assume(logic.equal(call.returns, body.returns));
            self.assume(logic.implies(call.returns, logic.equal(call.value, body.value)));
        }
        Ok(())
    }

    fn assume(&mut self, fact: Term) {
        let fact = self.normalise(fact);
        if self.logic.as_bool(fact) != Some(true) && self.instances.insert((fact, Some(fact))) {
            self.assumptions.push(fact);
        }
    }

    fn assume_all(&mut self, facts: impl IntoIterator<Item = Term>) {
        facts.into_iter().for_each(|fact| self.assume(fact));
    }

    fn body(&self, def: Def, args: &[Term]) -> Encoded<Outcome> {
        Ok(self.encoder.definition(def)?.map(|term| self.logic.instantiate(term, args)))
    }

    pub(crate) fn normalise(&mut self, term: Term) -> Term {
        if let Some(known) = self.normal.get(&term) {
            return *known;
        }
        let logic = self.logic;
        let rebuilt = logic.rebuild(term, |arg| self.normalise(arg));
        let node = logic.node(rebuilt);
        let normal = match node.head {
            Head::Call(def) => self.open(def, &node.args).value,
            Head::Returns(def) => self.open(def, &node.args).returns,
            // Simplification may have brought new calls to the top, as when a closure is applied.
            _ if rebuilt != term && !self.normal.contains_key(&rebuilt) => self.normalise(rebuilt),
            _ => rebuilt,
        };
        self.normal.insert(term, normal);
        self.normal.entry(normal).or_insert(normal);
        normal
    }

    /// The normal form of a call whose arguments are normal.
    ///
    /// A guarded call has its body's value only where it returns: elsewhere its equation may have no
    /// solution. A call that turns up inside its own body stays closed.
    fn open(&mut self, def: Def, args: &[Term]) -> Outcome {
        let logic = self.logic;
        let call = (def, args.to_vec());
        if let Some(known) = self.outcomes.get(&call) {
            self.met_again.insert(call);
            return *known;
        }
        let settled = self.encoder.is_infallible(def).then(|| logic.bool(true));
        let closed = logic.call(def, args);
        let closed = Outcome { returns: settled.unwrap_or(closed.returns), ..closed };
        self.outcomes.insert(call.clone(), closed);
        // The way back of a round trip would bring its own round trip, and so on.
        if self.ways_back.contains(&def) {
            return closed;
        }
        self.awaiting_lemmas.push(call.clone());
        if self.encoder.is_hidden(def)
            || self.inlining == Inlining::Sealed && self.encoder.is_sealed(def, self.lemmas)
        {
            return closed;
        }
        let (awaiting, closed_before) = (self.awaiting_lemmas.len() - 1, self.closed.len());
        if let Some(body) = self.read_table(def, args).or_else(|| self.replacement(def, args)) {
            self.depth += 1;
            let mut inlined = Outcome { returns: settled.unwrap_or(body.returns), ..body }
                .map(|term| with_stack(|| self.normalise(term)));
            self.depth -= 1;
            if !self.met_again.contains(&call) {
                self.drop_needless_lemmas(def, awaiting, closed_before);
                if logic.as_bool(inlined.returns) != Some(true) && self.encoder.is_guarded(def) {
                    let any = logic.variable(logic.sort(closed.value));
                    inlined.value = logic.ite(inlined.returns, inlined.value, any);
                }
                self.outcomes.insert(call, inlined);
                return inlined;
            }
        }
        self.closed.push(call);
        closed
    }

    /// What to put in place of a call, if that is progress.
    fn replacement(&self, def: Def, args: &[Term]) -> Option<Outcome> {
        let logic = self.logic;
        if self.inlining == Inlining::Never
            || self.is_full()
            || (self.depth > MAX_DEPTH && self.table_reader.is_none())
            || self.postpones(def, args)
        {
            return None;
        }
        let is_recursive = !matches!(logic.callee(def), Callee::Function(function, _) if !self.encoder.termination.is_recursive(function));
        if self.inlining == Inlining::Flat && is_recursive {
            return None;
        }
        if let Callee::Function(..) = logic.callee(def) {
            if self.inlining == Inlining::Modular
                || (self.inlining == Inlining::Contracts && self.encoder.has_contract(def, self.lemmas))
            {
                return None;
            }
            if !is_recursive {
                return self.body(def, args).ok();
            }
        } else if let Some(branches) = logic.operands(Op::Ite, args[0]) {
            let [then, otherwise] = [1, 2].map(|at| logic.call(def, &[&[branches[at]], &args[1..]].concat()));
            let value = logic.ite(branches[0], then.value, otherwise.value);
            return Some(Outcome { value, returns: logic.ite(branches[0], then.returns, otherwise.returns) });
        }
        self.body(def, args).ok().filter(|body| self.makes_progress(def, args, *body))
    }

    /// Whether every recursive call in `body` is on a part of an argument, or on constants alone.
    fn makes_progress(&self, def: Def, args: &[Term], body: Outcome) -> bool {
        let logic = self.logic;
        let parts: Vec<_> =
            args.iter().filter_map(|arg| logic.as_construction(*arg)).flat_map(|(_, parts)| parts).collect();
        let is_recursive = |other: Def| match (logic.callee(def), logic.callee(other)) {
            (Callee::Function(this, _), Callee::Function(other, _)) => {
                self.encoder.termination.component(this).contains(&other)
            }
            (Callee::Fits { ty, .. }, Callee::Fits { .. } | Callee::Loop(_)) => {
                let sort = Sort::of(&ty);
                sort.parts(logic.program).is_none_or(|parts| parts.contains(&sort))
            }
            _ => other == def,
        };
        let new_terms = if self.table_reader.is_some() {
            self.unseen([body.value, body.returns])
        } else {
            let inside_args: FxHashSet<_> = logic.subterms(args).into_iter().collect();
            let terms = logic.subterms(&[body.value, body.returns]);
            terms.into_iter().filter(|term| !inside_args.contains(term)).collect()
        };
        new_terms.into_iter().map(|term| logic.node(term)).all(|node| match node.head {
            Head::Call(other) | Head::Returns(other) if is_recursive(other) => {
                let mut changed = node.args.iter().filter(|arg| !args.contains(arg)).peekable();
                let on_constants =
                    changed.peek().is_some() && changed.all(|arg| logic.as_constant(*arg).is_some());
                on_constants || node.args.iter().any(|arg| parts.contains(arg) && !args.contains(arg))
            }
            _ => true,
        })
    }

    fn instantiate_lemmas(&mut self) -> Encoded<()> {
        for (def, args) in std::mem::take(&mut self.awaiting_lemmas) {
            let Callee::Function(function, type_args) = self.logic.callee(def) else { continue };
            let is_sealed = self.encoder.is_sealed(def, self.lemmas);
            for property in (self.lemmas)(function) {
                let lemma = self.encoder.lemma(property, &type_args, &args)?;
                let ways_back = if is_sealed { self.ways_back(function, lemma) } else { Vec::new() };
                // A round trip matters only to a goal that goes both ways.
                if !ways_back.iter().all(|back| self.outcomes.keys().any(|(called, _)| called == back)) {
                    continue;
                }
                self.ways_back = ways_back;
                self.assume(lemma);
                self.ways_back.clear();
                if !self.used.contains(&property) {
                    self.used.push(property);
                }
            }
        }
        Ok(())
    }

    /// The sealed functions in a `lemma` about `function` whose own postconditions name `function`.
    fn ways_back(&self, function: FunctionId, lemma: Term) -> Vec<Def> {
        let program = self.logic.program;
        let leads_back = |other: FunctionId| {
            let mut exprs = program[other].ensures.iter().flat_map(|it| program.walk(it.clause.condition));
            other != function && exprs.any(|expr| program[expr].kind.function() == Some(function))
        };
        let mut defs = self.encoder.mentioned(&[lemma]);
        defs.retain(|def| matches!(self.logic.callee(*def), Callee::Function(other, _) if leads_back(other)));
        defs.retain(|def| self.encoder.is_sealed(*def, self.lemmas));
        defs
    }

    fn instantiate_at_terms(&mut self) {
        let roots = [&[self.conclusion.value, self.conclusion.returns], self.assumptions.as_slice()].concat();
        let terms = self.logic.subterms(&roots);
        let facts = [existence::facts(self.logic, &terms), text::of_named_characters(self.logic, &terms)];
        self.assume_all(facts.concat());
        self.instantiate_pieces();
    }

    fn instantiate_membership(&mut self) {
        let logic = self.logic;
        for (def, args) in self.closed.clone() {
            if self.instances.insert((logic.call(def, &args).value, None)) {
                self.assume_all(lists::of_call(logic, def, &args));
            }
        }
        let is_membership = |def| matches!(logic.callee(def), Callee::List(ListFunction::Contains, _));
        let memberships: Vec<_> =
            self.closed.iter().filter(|(def, _)| is_membership(*def)).cloned().collect();
        for (def, args) in self.closed.clone() {
            let relates_items = lists::relates_items(logic, def);
            let value = logic.call(def, &args).value;
            let is_followed = |list| pieces::is_followed(logic, value, list);
            let memberships = memberships.iter().filter(|(_, args)| relates_items && !is_followed(args[0]));
            for item in memberships.map(|(_, args)| args[1]) {
                if !self.is_full() && self.instances.insert((value, Some(item))) {
                    self.assume_all(lists::of_item(logic, def, &args, item));
                }
            }
        }
        self.follow_pieces();
    }

    fn instantiate_function_types(&mut self) {
        let logic = self.logic;
        let roots = [self.assumptions.as_slice(), &[self.conclusion.value, self.conclusion.returns]].concat();
        let always_gives = |def, result: &Type| {
            self.encoder.is_infallible(def) && !fits::is_constrained(logic.program, result, false)
        };
        let fits = |value, ty: &Type| fits::fits(logic, value, ty, false);
        self.assume_all(functions::facts(logic, &logic.subterms(&roots), always_gives, fits));
    }
}
