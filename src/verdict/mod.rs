//! What is known of each claim and each place that can fail, as plain data.

mod obstacle;
mod repair;

pub use obstacle::{Cause, Obstacle};
pub use repair::{Edit, Remedy, Repair};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::core::{ClaimId, ExprId, Frozen, FunctionId, Name, Owner, Program};
use crate::diagnostic::{Bilingual, Diagnostic, Lang, Localize, Problem};

#[derive(Clone, Debug, Default)]
pub struct Verdicts {
    /// In source order.
    pub claims: Vec<Verdict>,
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
    pub cached: Vec<Owner>,
    /// Contradictions, call sites and numeric types that were not established, and that the run was cut short.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct Verdict {
    pub claim: ClaimId,
    pub standing: Standing,
    /// How many of the author's examples satisfy the claim.
    pub grid: usize,
    /// How many generated inputs were admissible and satisfied it.
    pub generated: usize,
}

#[derive(Clone, Debug)]
pub enum Standing {
    Proved(Proof),
    /// Proved from `assumed` claims that are not, or only where the claim's own evaluation succeeds.
    Conditional {
        assumed: Vec<ClaimId>,
        needs_evaluation: bool,
    },
    Violated(Violation),
    Open(Obstacle),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Proof {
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
    /// One, or one on NaN and then one on ordinary values.
    pub counterexamples: Vec<Counterexample>,
    /// The author's examples that break the claim.
    pub examples: Vec<(Name, Counterexample)>,
    /// The first counterexample refutes a claim about order by NaN.
    pub bound_on_nan: bool,
    /// The declarations of the functions that the counterexamples use and the program lacks.
    pub helpers: Vec<Bilingual>,
    pub repairs: Vec<Repair>,
}

/// An input on which the evaluator found the claim false.
#[derive(Clone, Debug)]
pub struct Counterexample {
    pub input: Input,
    /// The same, for the cache to replay.
    pub values: Frozen,
    /// What the function returned. A statement has none.
    pub result: Option<Bilingual>,
    /// The smallest part of the claim that is to blame.
    pub failing_part: ExprId,
    /// Set if the claim gave an error and not `нет`.
    pub error: Option<Problem>,
    pub cause: Option<Cause>,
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
        if pairs.is_empty() {
            lang.pick("без аргументов", "no arguments").to_owned()
        } else {
            pairs.join(", ")
        }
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
    Impossible,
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
        matches!(self.standing, Standing::Proved(_))
    }

    pub fn discovered(&self) -> &[Bilingual] {
        if let Standing::Proved(proof) = &self.standing { &proof.discovered } else { &[] }
    }
}

impl Verdicts {
    /// A place where the function of `claim` was seen to stop, and the input that got there.
    pub fn reachable_fault(&self, claim: ClaimId) -> Option<(ExprId, &Input)> {
        let faults = self.faults.iter().chain(&self.faults_of_callers);
        faults.filter(|fault| Owner::Function(fault.function) == claim.owner()).find_map(|fault| match &fault
            .status
        {
            FaultStatus::Reachable { input, .. } => Some((fault.site, input)),
            _ => None,
        })
    }

    /// Whether `claim` is a postcondition that leaves out the inputs on which its function does not return.
    pub fn may_not_return(&self, claim: ClaimId) -> bool {
        let is_partial = claim.owner().as_function().is_some_and(|function| self.partial.contains(&function));
        is_partial || self.reachable_fault(claim).is_some()
    }

    pub fn add_cached(&mut self, program: &Program, owners: impl IntoIterator<Item = Owner>) {
        self.cached.extend(owners.into_iter().filter(|owner| !program.is_from_library(*owner)));
        self.cached.sort_by_key(|owner| (program.span_of(*owner), *owner));
        self.cached.dedup();
    }

    pub fn proved(&self) -> FxHashSet<ClaimId> {
        self.claims.iter().filter(|verdict| verdict.is_proved()).map(|verdict| verdict.claim).collect()
    }
}
