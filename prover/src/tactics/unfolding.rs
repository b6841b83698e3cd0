//! The order in which a goal is put to the solver: with more and more calls unfolded, in each encoding of
//! numbers that suits it.

use flang_kernel::encode::{Encoded, Encoder, Expansion, Goal, Inlining, Property};
use flang_kernel::logic::{Callee, Constant, Def, Head, Logic, LoopKind, Op, Sort, Term};
use flang_kernel::rules::{Failure, Negation, Unfolding, Valid};
use flang_kernel::smt::NumberEncoding;
use flang_kernel::unknown::UnknownReason;
use flang_lang::diagnostic::Bilingual;
use flang_lang::ir::{Arithmetic, FunctionId, Imperative, Prim, Value};
use flang_solver::Solver;

use super::invariants::with_fold_invariants;
use crate::counterexample::model;

/// How hard to try. Budgets count Z3 resource units, so they mean the same on every machine.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// Rounds of unfolding.
    pub fuel: usize,
    /// For each query on integers or reals.
    pub arithmetic: u32,
    /// Zero leaves that encoding out.
    pub floats: u32,
    pub invariants: bool,
    pub inlining: Inlining,
    /// A goal about a recursion is soon left to the deep search, which has better ways and comes back to this one.
    pub is_brief: bool,
    /// The most for a query about a recursion that has been unfolded, which is easy if it can be answered at all.
    pub unfolded: u32,
    /// Only how the body combines its calls is looked at, so a recursion ends the attempt.
    pub is_outline: bool,
}

/// What a brief effort spends on one query about a recursion, and on the guesses about folds.
const BRIEF_BUDGET: u32 = 100_000;
/// About what it costs the solver to simplify one term, before any search.
const UNITS_PER_TERM: usize = 16;

impl Effort {
    pub const FULL: Effort = Effort { fuel: 3, arithmetic: 600_000, floats: 1_000_000, ..Effort::LIGHT };
    /// For what does not decide a verdict.
    pub const LIGHT: Effort = Effort {
        fuel: 1,
        arithmetic: 150_000,
        floats: 0,
        invariants: true,
        inlining: Inlining::Eager,
        is_brief: false,
        unfolded: u32::MAX,
        is_outline: false,
    };
    /// For what the search for invariants has failed on.
    pub const RETRY: Effort = Effort { invariants: false, unfolded: 150_000, ..Effort::FULL };
    /// For guesses, most of which are wrong.
    pub const GLANCE: Effort = Effort { fuel: 0, invariants: false, ..Effort::LIGHT };

    /// A first look, with callees known by their claims, and opened one level at a time.
    const BY_CONTRACTS: Effort =
        Effort { fuel: 2, arithmetic: 60_000, inlining: Inlining::Contracts, ..Effort::LIGHT };

    /// With callees opened once at most.
    const OUTLINE: Effort = Effort {
        arithmetic: 60_000,
        invariants: false,
        inlining: Inlining::Modular,
        is_outline: true,
        ..Effort::LIGHT
    };

    pub fn times(self, factor: f64) -> Effort {
        let scale = |budget: u32| (f64::from(budget) * factor) as u32;
        let fuel = self.fuel + if self.fuel > 0 { factor.log2() as usize } else { 0 };
        Effort {
            fuel,
            arithmetic: scale(self.arithmetic),
            floats: scale(self.floats),
            unfolded: scale(self.unfolded),
            ..self
        }
    }
}

pub enum Attempt<Proof = Valid> {
    Proved(Proof),
    /// The replay accepted this input.
    Refuted(Vec<Value>),
    Stuck(UnknownReason),
}

impl<Proof> Attempt<Proof> {
    pub fn proof(self) -> Option<Proof> {
        if let Attempt::Proved(proof) = self { Some(proof) } else { None }
    }

    pub fn refutation(self) -> Option<Vec<Value>> {
        if let Attempt::Refuted(input) = self { Some(input) } else { None }
    }
}

/// Says whether the evaluator confirms an input as refuting the goal.
pub type Replay<'r> = &'r mut dyn FnMut(&[Value]) -> bool;

pub struct Search<'s, 'p> {
    pub encoder: &'s Encoder<'p>,
    pub solver: &'s mut dyn Solver,
    pub interrupted: &'s dyn Fn() -> bool,
    /// The properties of a function that may be assumed.
    pub lemmas: &'s dyn Fn(FunctionId) -> Vec<Property>,
}

impl Search<'_, '_> {
    pub fn attempt(&mut self, goal: &Goal, effort: Effort, replay: Replay) -> Attempt {
        if let Some(attempt) = self.by_tables(goal, effort, replay) {
            return attempt;
        }
        let is_eager = effort.inlining == Inlining::Eager && effort.fuel > 0;
        let Self { encoder, lemmas, .. } = *self;
        let mut first_looks = Vec::new();
        if is_eager && encoder.meets(goal, |def| encoder.is_sealed(def, lemmas)) {
            first_looks.push(Effort { floats: 0, inlining: Inlining::Sealed, ..effort });
        }
        if is_eager && encoder.meets(goal, |def| encoder.has_contract(def, lemmas)) {
            first_looks.push(Effort {
                invariants: effort.invariants,
                is_brief: effort.is_brief,
                ..Effort::BY_CONTRACTS
            });
        }
        let start = self.solver.spent();
        let mut may_outline = is_eager;
        let mut attempt = Attempt::Stuck(UnknownReason::Budget);
        for look in first_looks.into_iter().chain([effort]) {
            attempt = self.deepen(goal, look, replay).unwrap_or_else(Attempt::Stuck);
            if !matches!(attempt, Attempt::Stuck(_)) {
                break;
            }
            let has_laboured = self.solver.spent() - start >= Effort::OUTLINE.arithmetic.into();
            if has_laboured
                && std::mem::take(&mut may_outline)
                && let Some(proof) = self.by_outline(goal)
            {
                return Attempt::Proved(proof);
            }
        }
        attempt
    }

    /// Many claims follow from how a body combines its calls, however much is inside those or is known of them.
    fn by_outline(&mut self, goal: &Goal) -> Option<Valid> {
        let Self { encoder, interrupted, .. } = *self;
        let is_plain = |def| matches!(encoder.logic().callee(def), Callee::Function(it, _) if !encoder.theory().termination().is_recursive(it));
        encoder.meets(goal, is_plain).then_some(())?;
        let mut search = Search { encoder, solver: self.solver, interrupted, lemmas: &|_| Vec::new() };
        search.deepen(goal, Effort::OUTLINE, &mut |_| false).ok()?.proof()
    }

    pub fn prove(&mut self, goal: &Goal, effort: Effort) -> Option<Valid> {
        self.attempt(goal, effort, &mut |_| false).proof()
    }

    pub(super) fn deepen(&mut self, goal: &Goal, effort: Effort, replay: Replay) -> Encoded<Attempt> {
        let logic = self.encoder.logic();
        let mut unfolding = Unfolding::new(self.encoder, self.lemmas, goal, effort.inlining)?;
        unfolding.saturate()?;
        let shallow = unfolding.negation();

        let mut reason = UnknownReason::Budget;
        // An encoding that spent its budget would only do worse on a larger formula.
        let mut skipped = vec![NumberEncoding::Floats];
        // Reals are slow, and among whole numbers one more unfolding is the likelier help.
        let mut postponed = Vec::new();
        let mut may_seek_invariants = effort.invariants;
        for fuel in (0..=effort.fuel).rev() {
            let negation = unfolding.negation();
            let expansion = unfolding.expansion();
            let is_exact = expansion.frontier().is_empty();
            // Unfolding a recursion makes large formulas, which are better asked once, with all inlined.
            let closed = || expansion.frontier().iter().map(|(def, _)| *def);
            let gives_way =
                effort.inlining == Inlining::Contracts && closed().any(|def| is_recursion(self.encoder, def));
            let recurses = closed().any(|def| is_recursion_or_fold(self.encoder, def));
            let is_brief = effort.is_brief && recurses;
            let budget = match recurses {
                true if is_brief => effort.arithmetic.min(BRIEF_BUDGET),
                true if fuel < effort.fuel => effort.arithmetic.min(effort.unfolded),
                _ => effort.arithmetic,
            };
            let is_too_large = || logic.subterms(negation.formula()).len() * UNITS_PER_TERM > budget as usize;
            if effort.is_outline && recurses || is_brief && is_too_large() {
                return Ok(Attempt::Stuck(explain(self.encoder, expansion)));
            }
            let is_last =
                gives_way || (is_brief && fuel < effort.fuel) || fuel == 0 || is_exact || expansion.is_full();
            let encodings = NumberEncoding::for_formula(logic, negation.formula()).into_iter();
            let mut queries: Vec<_> =
                encodings.map(|encoding| Query { encoding, negation: negation.clone(), is_exact }).collect();
            if matches!(effort.inlining, Inlining::Contracts | Inlining::Sealed) || effort.is_outline {
                queries.retain(|query| query.encoding != NumberEncoding::Reals);
            } else if !NumberEncoding::has_fractions(logic, negation.formula()) {
                postponed.extend(queries.extract_if(.., |query| query.encoding == NumberEncoding::Reals));
            }
            if is_last {
                queries.append(&mut postponed);
            }
            for Query { encoding, negation, is_exact } in queries {
                // Among whole numbers, the reals are only a slower way to ask what the integers could not answer.
                let is_hopeless = encoding == NumberEncoding::Reals
                    && skipped.contains(&NumberEncoding::Integers)
                    && is_all_whole(logic, negation.formula());
                if is_hopeless || skipped.contains(&encoding) {
                    continue;
                }
                // A unit of the reals takes many times as long, and they too lack the induction.
                let is_slow = encoding == NumberEncoding::Reals && !is_exact && recurses;
                let budget = if is_slow {
                    budget.min(effort.arithmetic.max(Effort::FULL.arithmetic) / 4)
                } else {
                    budget
                };
                let before = self.solver.spent();
                match self.ask(goal, &negation, encoding, budget, replay)? {
                    Reply::Settled(attempt) => return Ok(attempt),
                    Reply::OverBudget if is_brief => {
                        return Ok(Attempt::Stuck(explain(self.encoder, expansion)));
                    }
                    Reply::Spurious => {
                        reason = explain(self.encoder, expansion);
                        // The next formula is about twice as large, which is too much for a full budget.
                        let full = effort.arithmetic.max(Effort::FULL.arithmetic);
                        if self.solver.spent() - before > u64::from(full) * 3 / 4 {
                            skipped.push(encoding);
                        }
                    }
                    Reply::OverBudget => {
                        skipped.push(encoding);
                        if is_exact {
                            reason = UnknownReason::Budget;
                        }
                    }
                }
            }
            // One unfolding settles what is said of an empty list; more seldom do for a fold.
            if (is_last || fuel < effort.fuel) && std::mem::take(&mut may_seek_invariants) {
                let glance = Effort { inlining: effort.inlining, is_brief, ..Effort::GLANCE };
                let glance = Effort {
                    arithmetic: glance.arithmetic.min(if is_brief { budget / 2 } else { u32::MAX }),
                    ..glance
                };
                let limit = if is_brief { self.solver.spent() + u64::from(budget) } else { u64::MAX };
                let mut tactic =
                    |goal: &Goal| (self.solver.spent() < limit).then(|| self.prove(goal, glance))?;
                let stronger = with_fold_invariants(logic, &unfolding, &mut tactic);
                if stronger.has_facts() {
                    let attempt =
                        self.deepen(stronger.goal(), Effort { invariants: false, ..effort }, replay)?;
                    let Attempt::Proved(proof) = attempt else { return Ok(attempt) };
                    return Ok(stronger.conclude(proof).map_or(Attempt::Stuck(reason), Attempt::Proved));
                }
            }
            if is_last {
                break;
            }
            unfolding.deepen()?;
        }

        // Bit-blasting cannot make up for a missing induction.
        let is_about_numbers = matches!(reason, UnknownReason::Budget | UnknownReason::NoReplay);
        if effort.floats > 0
            && is_about_numbers
            && NumberEncoding::for_formula(logic, shallow.formula()).contains(&NumberEncoding::Floats)
        {
            match self.ask(goal, &shallow, NumberEncoding::Floats, effort.floats, replay)? {
                Reply::Settled(attempt) => return Ok(attempt),
                Reply::OverBudget => reason = UnknownReason::Budget,
                Reply::Spurious => {}
            }
        }
        Ok(Attempt::Stuck(reason))
    }

    fn ask(
        &mut self,
        goal: &Goal,
        negation: &Negation,
        encoding: NumberEncoding,
        budget: u32,
        replay: Replay,
    ) -> Encoded<Reply> {
        let logic = self.encoder.logic();
        let inputs = logic.variables(&goal.inputs);
        match negation.refute(encoding, &inputs, budget, self.solver, self.interrupted) {
            Ok(proof) => Ok(Reply::Settled(Attempt::Proved(proof))),
            Err(Failure::Model(values)) => {
                let mut candidates = model::candidates(logic, encoding, &goal.inputs, &values).into_iter();
                let confirmed = candidates.find(|input| replay(input));
                Ok(confirmed.map_or(Reply::Spurious, |input| Reply::Settled(Attempt::Refuted(input))))
            }
            Err(Failure::OverBudget) => Ok(Reply::OverBudget),
            Err(Failure::Aborted(reason)) => Err(reason),
        }
    }
}

struct Query<'e, 'p> {
    encoding: NumberEncoding,
    negation: Negation<'e, 'p>,
    /// No call in it is left closed.
    is_exact: bool,
}

enum Reply {
    Settled(Attempt),
    /// There is a model, but the evaluator does not confirm it.
    Spurious,
    OverBudget,
}

fn is_recursion(encoder: &Encoder, def: Def) -> bool {
    matches!(encoder.logic().callee(def), Callee::Function(it, _) if encoder.theory().termination().is_recursive(it))
}

pub(super) fn is_recursion_or_fold(encoder: &Encoder, def: Def) -> bool {
    is_recursion(encoder, def)
        || matches!(encoder.logic().callee(def), Callee::Loop(it) if it.kind == LoopKind::Fold)
}

/// Whether `formula` has no fraction but in a quotient whose floor it takes, and multiplies no two unknown numbers.
fn is_all_whole(logic: &Logic, formula: &[Term]) -> bool {
    let is_quotient = |term: &Term| logic.operands(Op::Arithmetic(Arithmetic::Divide), *term).is_some();
    let is_number = |term: &Term| logic.sort(*term) == Sort::Number;
    logic.nodes(formula).filter(|node| node.args.iter().any(is_number)).all(|node| match node.head {
        Head::Op(Op::Floor) => true,
        Head::Op(Op::Arithmetic(Arithmetic::Multiply))
            if node.args.iter().all(|it| logic.as_constant(*it).is_none()) =>
        {
            false
        }
        _ => !node.args.iter().any(|arg| is_quotient(arg) || is_fraction(logic, *arg)),
    })
}

fn is_fraction(logic: &Logic, term: Term) -> bool {
    matches!(logic.as_constant(term), Some(Constant::Number(bits)) if f64::from_bits(bits).fract().abs() > 0.0)
}

/// The likeliest reason why the formula allows more than the program does.
fn explain(encoder: &Encoder, expansion: &Expansion) -> UnknownReason {
    let logic = encoder.logic();
    let names = |defs: &mut dyn Iterator<Item = Def>| {
        let mut names = Vec::new();
        for callee in defs.map(|def| logic.callee(def)) {
            let Callee::Function(function, _) = callee else { continue };
            let name = format!("«{}»", logic.program.name(logic.program[function].name));
            names.extend(Some(name).filter(|name| !names.contains(name)));
        }
        names
    };
    let functions = names(&mut expansion.frontier().iter().map(|(def, _)| *def));
    let opaque = names(
        &mut encoder.mentioned(&expansion.negation()).into_iter().filter(|def| encoder.is_hidden(*def)),
    );
    let unknown_form =
        logic.subterms(&expansion.negation()).into_iter().find_map(|term| match logic.node(term).head {
            Head::Op(Op::Uninterpreted(form) | Op::UninterpretedReturns(form)) => Some(form),
            _ => None,
        });
    let needs_witness = (logic.subterms(&[expansion.conclusion.value]).into_iter())
        .any(|term| matches!(logic.node(term).head, Head::Op(Op::Exists(_))));
    match unknown_form {
        _ if needs_witness => UnknownReason::ExistsWithoutWitness,
        _ if !opaque.is_empty() => UnknownReason::Opaque { functions: opaque.join(", ") },
        Some(Prim::Imperative(Imperative::Shared)) => UnknownReason::Sharing,
        Some(Prim::Imperative(Imperative::Unknown)) => UnknownReason::UnknownResult,
        Some(form) => UnknownReason::Uninterpreted { form: form_name(form) },
        None if !functions.is_empty() => UnknownReason::NeedsInduction { functions: functions.join(", ") },
        None if !expansion.frontier().is_empty() => UnknownReason::NeedsListInduction,
        None => UnknownReason::NoReplay,
    }
}

fn form_name(form: Prim) -> Bilingual {
    match form {
        Prim::ToText => Bilingual::new("к строке", "to text"),
        Prim::Imperative(Imperative::Hash) => Bilingual::new("hash", "hash"),
        Prim::Imperative(Imperative::Key) => Bilingual::new("==", "=="),
        Prim::Imperative(_) => Bilingual::new("<", "<"),
        Prim::Sha256 => Bilingual::new("хеш256", "hash256"),
        Prim::ToWord(word) => Bilingual::from_fn(|_| word.to_string()),
        Prim::FromDigits => {
            Bilingual::new("список цифр как точное число", "a list of digits as an exact number")
        }
        _ => Bilingual::new("к числу", "to number"),
    }
}
