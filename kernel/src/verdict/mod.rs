//! What is known of each claim and each place that can fail. "Proved" and "impossible" hold a [`Theorem`].

mod explanation;
mod repair;

pub use explanation::{Explanation, Step, Turn};
pub use repair::{Edit, Remedy, Repair};

use flang_lang::diagnostic::{Bilingual, Diagnostic, Lang, Localize, Problem};
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, Frozen, FunctionId, Name, Program};
use flang_lang::phrases;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::rules::Theorem;
use crate::unknown::UnknownReason;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProofScope {
    /// Every declaration of every linked file.
    Everything,
    /// What the root file answers for, with the functions that are about to be called or passed from outside.
    File(Vec<FunctionId>),
    /// Only what decides whether the program is well formed: preconditions at call sites, deferred
    /// numeric types, and the claims that those may need as lemmas.
    CallSites,
    /// These claims, and everything about the functions that they reach.
    Claims(Vec<ClaimId>),
    /// Everything about these declarations, and about what they reach of all that the root file answers for.
    Declarations(Vec<DeclarationId>),
}

#[derive(Clone, Debug, Default)]
pub struct Verdicts {
    /// In source order.
    pub claims: Vec<Verdict>,
    /// Of open claims.
    pub explanations: FxHashMap<ClaimId, Explanation>,
    pub faults: Vec<Fault>,
    /// Sites in `faults` again, as reached from the inputs of a caller.
    pub faults_of_callers: Vec<Fault>,
    /// The functions of the library, and those that do not matter to what was asked about.
    pub passed_over: FxHashSet<FunctionId>,
    /// The functions on a cycle of calls that is not shown to end.
    pub nonterminating: Vec<FunctionId>,
    /// The functions that are not shown to return on every admissible input.
    pub partial: FxHashSet<FunctionId>,
    /// The claims of the library that were taken as proved.
    pub assumed: Vec<ClaimId>,
    /// The declarations for which some result came from the cache.
    pub cached: Vec<DeclarationId>,
    /// Contradictions, call sites and numeric types that were not established, and that the run was cut short.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct Verdict {
    pub claim: ClaimId,
    pub status: ClaimStatus,
    /// How many of the author's examples satisfy the claim.
    pub grid: usize,
    /// How many generated inputs were admissible and satisfied it.
    pub generated: usize,
}

#[derive(Clone, Debug)]
pub enum ClaimStatus {
    Proved(Proof),
    /// Proved from `assumed` claims that are not, or only where the claim's own evaluation succeeds.
    Conditional {
        assumed: Vec<ClaimId>,
        needs_evaluation: bool,
    },
    Violated(Violation),
    Open(UnknownReason),
}

#[derive(Clone, Debug)]
pub struct Proof {
    pub theorem: Theorem,
    /// Otherwise simplification alone was enough.
    pub by_solver: bool,
    pub induction: Option<Induction>,
    /// The proved claims that the proof was given as lemmas.
    pub lemmas: Vec<ClaimId>,
    /// The lemmas that the prover found and proved for it, in source syntax.
    pub discovered: Vec<Bilingual>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Induction {
    /// Along the function's own recursion.
    Recursion,
    /// By an invariant of a fold.
    Fold,
    /// On the values of this type.
    On(Bilingual),
}

#[derive(Clone, Debug)]
pub struct Violation {
    /// The plainest that was found, and perhaps a second, of which NaN is to blame for one.
    pub counterexamples: Vec<Counterexample>,
    /// The author's examples that break the claim.
    pub examples: Vec<(Name, Counterexample)>,
    /// One of the counterexamples refutes a claim about order by NaN.
    pub bound_on_nan: bool,
    /// The claim is proved of every input that holds no special number.
    pub holds_on_ordinary_inputs: bool,
    /// The declarations of the functions that the counterexamples use and the program lacks.
    pub helpers: Vec<Bilingual>,
    pub repairs: Vec<Repair>,
}

/// Which inputs break a claim, the most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ViolationClass {
    /// One that holds no special number does.
    Ordinary,
    /// Only inputs with special numbers were found, and others are not ruled out.
    Special,
    /// It is proved that no others do.
    SpecialOnly,
}

impl Violation {
    pub fn class(&self) -> ViolationClass {
        match self.counterexamples.iter().any(|it| it.special_numbers.is_empty()) {
            true => ViolationClass::Ordinary,
            false if self.holds_on_ordinary_inputs => ViolationClass::SpecialOnly,
            false => ViolationClass::Special,
        }
    }
}

/// The numbers that are not ordinary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SpecialNumber {
    Nan,
    Infinity,
    NegativeInfinity,
    NegativeZero,
}

impl SpecialNumber {
    pub fn of(number: f64) -> Option<Self> {
        match number {
            f64::INFINITY => Some(Self::Infinity),
            f64::NEG_INFINITY => Some(Self::NegativeInfinity),
            _ if number.is_nan() => Some(Self::Nan),
            _ => (number == 0.0 && number.is_sign_negative()).then_some(Self::NegativeZero),
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Nan => "NaN",
            Self::Infinity => "∞",
            Self::NegativeInfinity => "−∞",
            Self::NegativeZero => "−0",
        }
    }
}

/// An input on which the evaluator found the claim false.
#[derive(Clone, Debug)]
pub struct Counterexample {
    pub input: Input,
    /// The same, to be run again.
    pub values: Frozen,
    /// What the function returned. A proposition has none.
    pub result: Option<Bilingual>,
    /// The smallest part of the claim that is to blame.
    pub failing_part: ExprId,
    /// Set if the claim gave an error and not `нет`.
    pub error: Option<Problem>,
    pub cause: Option<Cause>,
    /// Those in the input, each once.
    pub special_numbers: Vec<SpecialNumber>,
}

phrases! {
    /// A property of numbers that makes a counterexample work, and that few authors expect.
    pub enum Cause {
        Nan =>
            "«не число» (NaN) входит в тип «число» и стоит вне порядка: любое сравнение с ним даёт «нет»",
            "NaN is a value of «number» and is outside the order: every comparison with it is false";
        NegativeZero =>
            "−0 входит во все числовые типы, даже в «нат»; он не меньше и не больше нуля, но ему не равен",
            "−0 is a value of every numeric type, even «nat»; it is neither below nor above 0, but does not equal it";
        Rounding =>
            "выше 2^53 числа идут с пропусками, и целый результат округляется",
            "above 2^53 there are gaps between numbers, so an integer result is rounded";
    }
}

/// Each parameter's name, and its value in source syntax.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input(pub Vec<(String, Bilingual)>);

impl Input {
    pub fn in_language(&self, lang: Lang) -> Vec<(String, String)> {
        self.0.iter().map(|(name, value)| (name.clone(), value.localize(lang))).collect()
    }
}

impl Localize for Input {
    fn localize(&self, lang: Lang) -> String {
        let pairs: Vec<_> =
            self.0.iter().map(|(name, value)| format!("{name} = {}", value.localize(lang))).collect();
        let nothing = lang.pick("без аргументов", "no arguments");
        if pairs.is_empty() { nothing.to_owned() } else { pairs.join(", ") }
    }
}

/// A place in a function's body where evaluation can stop with an error.
#[derive(Clone, Debug)]
pub struct Fault {
    pub function: FunctionId,
    pub site: ExprId,
    pub status: FaultStatus,
}

#[derive(Clone, Debug)]
pub enum FaultStatus {
    Impossible(Theorem),
    /// The evaluator stopped here on this admissible input.
    Reachable {
        input: Input,
        /// The same, for the cache to replay.
        values: Frozen,
        error: Problem,
    },
    Unknown,
}

impl Verdict {
    pub fn is_proved(&self) -> bool {
        matches!(self.status, ClaimStatus::Proved(_))
    }

    /// `None` unless it is violated.
    pub fn class(&self) -> Option<ViolationClass> {
        if let ClaimStatus::Violated(violation) = &self.status { Some(violation.class()) } else { None }
    }

    pub fn discovered(&self) -> &[Bilingual] {
        if let ClaimStatus::Proved(proof) = &self.status { &proof.discovered } else { &[] }
    }
}

impl Verdicts {
    /// A place where the function of `claim` was seen to stop.
    pub fn reachable_fault(&self, claim: ClaimId) -> Option<ExprId> {
        let faults = self.faults.iter().chain(&self.faults_of_callers);
        let mut own = faults.filter(|it| DeclarationId::Function(it.function) == claim.declaration());
        own.find(|fault| matches!(fault.status, FaultStatus::Reachable { .. })).map(|fault| fault.site)
    }

    /// Whether `claim` is a postcondition that leaves out the inputs on which its function does not return.
    pub fn may_not_return(&self, claim: ClaimId) -> bool {
        let is_partial = claim.declaration().as_function().is_some_and(|it| self.partial.contains(&it));
        is_partial || self.reachable_fault(claim).is_some()
    }

    pub fn add_cached(&mut self, program: &Program, declarations: impl IntoIterator<Item = DeclarationId>) {
        self.cached.extend(declarations.into_iter().filter(|it| !program.is_from_library(*it)));
        self.cached.sort_by_key(|declaration| (program.span_of(*declaration), *declaration));
        self.cached.dedup();
    }

    pub fn proved(&self) -> FxHashSet<ClaimId> {
        self.claims.iter().filter(|verdict| verdict.is_proved()).map(|verdict| verdict.claim).collect()
    }
}
