//! Programs as logic. It must say exactly what the evaluator does.
//!
//! No equation here needs termination. `Returns(f, x)` means that evaluating `f(x)` ends without an
//! error, and the defining equation of `f` is asserted only under it.

mod builtin;
mod decimal;
mod execution;
mod expand;
mod fits;
mod goal;
mod imperative;
mod loops;
mod measure;
mod primitive;
mod refinement;
mod statement;
mod translate;

use std::cell::{OnceCell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};

pub use execution::Execution;
pub use expand::{Expansion, Inlining};
pub use fits::{ensure_inhabited, fits, is_constrained, size};
pub use goal::{Goal, Property};
pub use measure::{Recursion, RecursiveCall};
pub use primitive::{ensure_comparable, is_partial};
pub use statement::Statement;
pub use translate::Reading;

use flang_lang::callgraph;
use flang_lang::ir::{Arithmetic, DeclarationId, FunctionId, Program, Type};
use flang_lang::termination::Termination;

pub use crate::axioms::lists::MAX_INPUT_LENGTH;
use crate::logic::{Callee, Def, Head, Logic, Op, Outcome, Sort, Term, is_oversized};
use crate::theory::Theory;
use crate::unknown::UnknownReason;
use translate::{Obligation, ObligationKind, Translation};

pub type Encoded<T> = Result<T, UnknownReason>;

const MOST_DEFINITIONS_SEARCHED: usize = 200;
/// One rounding takes two.
const SEALING_DIVISIONS: usize = 3;
/// Of one generic function or type.
const MOST_INSTANCES: usize = 64;

/// Gives the properties of a function that may be assumed.
pub type Lemmas<'a> = &'a dyn Fn(FunctionId) -> Vec<Property>;

type Cache<K, V> = RefCell<FxHashMap<K, V>>;

pub struct Encoder<'p> {
    pub(crate) logic: Logic<'p>,
    theory: Theory<'p>,
    termination: &'p Termination,
    is_lenient: bool,
    /// The functions whose bodies no proof may open. That only withholds facts.
    hidden: Vec<FunctionId>,
    definitions: Cache<Def, Encoded<Outcome>>,
    lemmas: Cache<(Property, Vec<Type>), Encoded<Term>>,
    infallible: Cache<Def, bool>,
    has_negative_occurrences: OnceCell<bool>,
}

impl<'p> Encoder<'p> {
    /// For queries that prove nothing.
    pub fn new(program: &'p Program, termination: &'p Termination) -> Self {
        Self::of(Theory::new(program, termination))
    }

    pub fn of(theory: Theory<'p>) -> Self {
        Self {
            logic: Logic::new(theory.program),
            theory,
            termination: theory.termination,
            is_lenient: false,
            hidden: Vec::new(),
            definitions: RefCell::default(),
            lemmas: RefCell::default(),
            infallible: RefCell::default(),
            has_negative_occurrences: OnceCell::new(),
        }
    }

    /// For the obligations at call sites, on which no claim rests and which are guarded at run time too.
    /// It refuses less: functions may be compared, and a value of a type parameter put into an optional field.
    pub fn lenient(theory: Theory<'p>) -> Self {
        Self { is_lenient: true, ..Self::of(theory) }
    }

    /// For the goals of `declaration`. An opaque function is open to its own group, and to a proposition that names it.
    pub fn for_goals_of(self, declaration: DeclarationId) -> Self {
        let program = self.logic.program;
        let mut hidden: Vec<_> = program.function_ids().filter(|it| program[*it].opaque).collect();
        if !hidden.is_empty() {
            let group = self.termination.proof_order().iter().find(|group| group.contains(&declaration));
            let claimed = program.contracts(declaration).filter(|_| declaration.as_function().is_none());
            let open = callgraph::named(program, claimed).map(DeclarationId::Function);
            let open: Vec<_> = open.chain(group.into_iter().flatten().copied()).collect();
            hidden.retain(|function| !open.contains(&DeclarationId::Function(*function)));
        }
        Self { hidden, ..self }
    }

    pub fn is_hidden(&self, def: Def) -> bool {
        !self.hidden.is_empty()
            && matches!(self.logic.callee(def), Callee::Function(it, _) if self.hidden.contains(&it))
    }

    pub fn logic(&self) -> &Logic<'p> {
        &self.logic
    }

    pub fn theory(&self) -> Theory<'p> {
        self.theory
    }

    pub fn is_lenient(&self) -> bool {
        self.is_lenient
    }

    /// The type parameters of `declaration`, each as itself.
    pub fn generic_types(&self, declaration: DeclarationId) -> Vec<Type> {
        (0..self.logic.program.scope(declaration).type_params.len() as u32).map(Type::Param).collect()
    }

    /// The right-hand side of the equation of `def`, over its parameters.
    pub fn definition(&self, def: Def) -> Encoded<Outcome> {
        if let Some(known) = self.definitions.borrow().get(&def) {
            return known.clone();
        }
        let logic = &self.logic;
        let definition = match logic.callee(def) {
            callee if self.is_past_following(&callee) => Err(UnknownReason::EndlessTypes),
            Callee::Function(function, type_args) => {
                let declaration = DeclarationId::Function(function);
                let params = self.params(declaration, &type_args);
                Translation::new(self, declaration, &type_args, &params).outcome(logic.program[function].body)
            }
            Callee::Loop(each) => Ok(builtin::define_loop(logic, def, &each)),
            Callee::List(function, list) => Ok(logic.total(builtin::define_list(logic, function, list))),
            Callee::Auxiliary(it) => Ok(logic.total(builtin::define_auxiliary(logic, def, &it))),
            Callee::Fits { ty, bounded } => Ok(logic.total(fits::define(logic, &ty, bounded))),
        };
        self.definitions.borrow_mut().insert(def, definition.clone());
        definition
    }

    /// A function or a type may repeat itself at type arguments that grow, or branch, without end.
    fn is_past_following(&self, callee: &Callee) -> bool {
        let type_args: &[Type] = match callee {
            Callee::Function(_, type_args) => type_args,
            Callee::Fits { ty: Type::Data(_, type_args), .. } => type_args,
            _ => &[],
        };
        let is_sibling = |def: &&Def| match (callee, &self.logic.callee(**def)) {
            (Callee::Function(one, _), Callee::Function(other, _)) => one == other,
            (Callee::Fits { ty: Type::Data(a, _), .. }, Callee::Fits { ty: Type::Data(b, _), .. }) => a == b,
            _ => false,
        };
        type_args.iter().any(is_oversized)
            || !type_args.is_empty()
                && self.definitions.borrow().keys().filter(is_sibling).count() >= MOST_INSTANCES
    }

    fn params(&self, declaration: DeclarationId, type_args: &[Type]) -> Vec<Term> {
        let params = self.logic.program.scope(declaration).params();
        self.logic.params(params.iter().map(|param| Sort::of(&param.ty.instantiate(type_args))))
    }

    /// The definitions that `terms` call or take as values.
    pub fn mentioned(&self, terms: &[Term]) -> Vec<Def> {
        let defs_of = |term| match self.logic.node(term).head {
            Head::Call(def) | Head::Returns(def) | Head::Closure(def, _) => vec![def],
            Head::Op(Op::Exists(body)) => self.mentioned(&[body.value, body.returns]),
            _ => Vec::new(),
        };
        self.logic.subterms(terms).into_iter().flat_map(defs_of).collect()
    }

    /// Whether `def` is a function that could be inlined, and has claims among its `lemmas`.
    pub fn has_contract(&self, def: Def, lemmas: Lemmas) -> bool {
        matches!(self.logic.callee(def), Callee::Function(function, _) if !self.termination.is_recursive(function)
            && lemmas(function).iter().any(|lemma| lemma.claim().is_some()))
    }

    /// Whether `def` has a contract, and divides so often that its body is better left out of a formula, as that of a
    /// calendar is. The divisions of its callees count unless those have contracts of their own.
    pub fn is_sealed(&self, def: Def, lemmas: Lemmas) -> bool {
        if !self.has_contract(def, lemmas) {
            return false;
        }
        let (mut reached, mut divisions, mut next) = (vec![def], FxHashSet::default(), 0);
        while let Some(def) = reached.get(next).copied().filter(|_| next < MOST_DEFINITIONS_SEARCHED) {
            next += 1;
            for node in self.definition(def).into_iter().flat_map(|body| self.logic.nodes(&[body.value])) {
                match node.head {
                    Head::Op(Op::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder)) => {
                        divisions.insert((def, node.args.clone()));
                    }
                    Head::Call(it) if !reached.contains(&it) && !self.has_contract(it, lemmas) => {
                        reached.push(it)
                    }
                    _ => {}
                }
            }
        }
        divisions.len() >= SEALING_DIVISIONS
    }

    /// Whether `goal` leads to a definition that is `wanted`.
    pub fn meets(&self, goal: &Goal, wanted: impl Fn(Def) -> bool) -> bool {
        let roots = [goal.assumptions.as_slice(), &[goal.conclusion.value, goal.conclusion.returns]].concat();
        let (mut pending, mut seen) = (self.mentioned(&roots), FxHashSet::default());
        while let Some(def) = pending.pop().filter(|_| seen.len() < MOST_DEFINITIONS_SEARCHED) {
            if wanted(def) {
                return true;
            }
            let definition = seen.insert(def).then(|| self.definition(def).ok()).flatten();
            pending.extend(definition.into_iter().flat_map(|it| self.mentioned(&[it.value, it.returns])));
        }
        false
    }

    /// Whether `def` returns on all arguments of the right sorts: every recursion that it reaches is
    /// structural, and nothing else in it can go wrong.
    pub fn is_infallible(&self, def: Def) -> bool {
        if let Some(known) = self.infallible.borrow().get(&def) {
            return *known;
        }
        let (mut pending, mut reached) = (vec![def], FxHashSet::default());
        while let Some(next) = pending.pop() {
            let known = self.infallible.borrow().get(&next).copied();
            if known == Some(true) || !reached.insert(next) {
                continue;
            }
            if known == Some(false) || !self.returns_if_callees_do(next, &mut pending) {
                self.infallible.borrow_mut().insert(def, false);
                return false;
            }
        }
        self.infallible.borrow_mut().extend(reached.into_iter().map(|def| (def, true)));
        true
    }

    fn returns_if_callees_do(&self, def: Def, callees: &mut Vec<Def>) -> bool {
        let logic = &self.logic;
        if matches!(logic.callee(def), Callee::Function(function, _) if !self.termination.descends_structurally(function))
        {
            return false;
        }
        let Ok(definition) = self.definition(def) else { return false };
        let returns = logic.rewrite(definition.returns, &mut |term| match logic.node(term).head {
            Head::Returns(callee) => {
                callees.push(callee);
                Some(logic.bool(true))
            }
            _ => None,
        });
        logic.as_bool(returns) == Some(true)
    }
}
