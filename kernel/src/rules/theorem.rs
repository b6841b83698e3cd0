//! Theorems, and the three ways to make one: discharge, and the two named assumptions.

use flang_lang::ir::{ClaimId, ExprId, FunctionId};

use crate::encode::{Encoder, Property};
use crate::theory::{Stamp, Theory};

/// What a theorem can say of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Assertion {
    Property(Property),
    /// The cycle of calls whose first member this is ends.
    Termination(FunctionId),
    /// On no admissible input does the function stop with an error at this expression of its own.
    NoFault(FunctionId, ExprId),
}

impl Assertion {
    pub fn claim(claim: ClaimId) -> Assertion {
        Assertion::Property(Property::Claim(claim))
    }

    /// Either of these settles `claim`.
    pub fn forms_of(claim: ClaimId) -> [Assertion; 2] {
        [Property::Claim(claim), Property::Bounded(claim)].map(Assertion::Property)
    }

    pub fn property(self) -> Option<Property> {
        if let Assertion::Property(property) = self { Some(property) } else { None }
    }
}

/// What a theorem may rest on besides the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assumption {
    Library,
    Cache,
}

/// An assertion that is true of its theory. No code outside the kernel can make or change one.
///
/// A caller can read one:
///
/// ```
/// use flang_kernel::{Assertion, Theorem};
/// fn read(theorem: Theorem) -> Assertion { theorem.clone().assertion() }
/// ```
///
/// It cannot build one from parts, or point one at something else:
///
/// ```compile_fail,E0451
/// use flang_kernel::{Assertion, Theorem};
/// fn forge(theorem: Theorem, assertion: Assertion) -> Theorem { Theorem { assertion, ..theorem } }
/// ```
///
/// ```compile_fail,E0616
/// use flang_kernel::{Assertion, Theorem};
/// fn redirect(theorem: &mut Theorem, assertion: Assertion) { theorem.assertion = assertion; }
/// ```
///
/// There is no default theorem, and none can be read from data:
///
/// ```compile_fail,E0277
/// let theorem: flang_kernel::Theorem = Default::default();
/// ```
///
/// ```compile_fail,E0277
/// let theorem = serde_json::from_str::<flang_kernel::Theorem>("{}");
/// ```
#[derive(Clone, Debug)]
pub struct Theorem {
    theory: Stamp,
    assertion: Assertion,
    assumptions: Vec<Assumption>,
}

impl Theorem {
    pub fn assertion(&self) -> Assertion {
        self.assertion
    }

    pub fn proves(&self, theory: Theory, assertion: Assertion) -> bool {
        self.theory == theory.stamp && self.assertion == assertion
    }

    /// Directly, or through its lemmas.
    pub fn rests_on(&self, assumption: Assumption) -> bool {
        self.assumptions.contains(&assumption)
    }

    /// The same theorem in the ids of another theory.
    pub(super) fn renamed(&self, theory: Theory, assertion: Assertion) -> Theorem {
        Theorem { theory: theory.stamp, assertion, assumptions: self.assumptions.clone() }
    }
}

/// An assertion that follows from its lemmas and its induction hypotheses.
#[derive(Clone, Debug)]
pub struct Conditional {
    theory: Stamp,
    assertion: Assertion,
    /// Assumed outright.
    lemmas: Vec<Assertion>,
    /// Assumed only of the calls that the body makes, so these may in turn rest on the assertion.
    hypotheses: Vec<Property>,
}

impl Conditional {
    pub(super) fn new(
        encoder: &Encoder,
        assertion: Assertion,
        lemmas: &[Property],
        hypotheses: &[Property],
    ) -> Self {
        let theory = encoder.theory();
        let supposed = theory.supposed.iter().copied().map(Assertion::Termination);
        let lemmas = lemmas.iter().copied().map(Assertion::Property).chain(supposed).collect();
        Conditional { theory: theory.stamp, assertion, lemmas, hypotheses: hypotheses.to_vec() }
    }
}

/// **Discharge.** If every lemma of every member of `group` is a theorem, and every induction hypothesis
/// is a theorem or a member, then all members hold.
///
/// A lemma is never taken from the group, so nothing is used in its own proof. The theorems come in the
/// order of `group`.
pub fn discharge(
    theory: Theory,
    group: &[Conditional],
    proved: &dyn Fn(Assertion) -> Option<Theorem>,
) -> Option<Vec<Theorem>> {
    let is_member = |assertion: &Assertion| group.iter().any(|member| member.assertion == *assertion);
    let mut assumptions = Vec::new();
    for member in group {
        if member.theory != theory.stamp {
            return None;
        }
        let hypotheses = member.hypotheses.iter().copied().map(Assertion::Property);
        for needed in hypotheses.filter(|it| !is_member(it)).chain(member.lemmas.iter().copied()) {
            let theorem = proved(needed).filter(|theorem| theorem.proves(theory, needed))?;
            for assumption in theorem.assumptions {
                if !assumptions.contains(&assumption) {
                    assumptions.push(assumption);
                }
            }
        }
    }
    let theorem = |assertion| Theorem { theory: theory.stamp, assertion, assumptions: assumptions.clone() };
    Some(group.iter().map(|member| theorem(member.assertion)).collect())
}

/// **The library.** A claim of the embedded standard library holds, because the tests prove that very text.
pub fn assume_library(theory: Theory, claim: ClaimId) -> Option<Theorem> {
    let is_embedded = theory.program.is_from_library(claim.declaration());
    is_embedded.then(|| assume(theory, Assertion::claim(claim), Assumption::Library))
}

/// **The cache.** What the rules of this build once proved of the very same slice holds. The kernel cannot
/// check that, so the `layers` test lets only the reader of cache entries call this.
pub fn assume_cached(theory: Theory, assertion: Assertion) -> Theorem {
    assume(theory, assertion, Assumption::Cache)
}

fn assume(theory: Theory, assertion: Assertion, assumption: Assumption) -> Theorem {
    Theorem { theory: theory.stamp, assertion, assumptions: vec![assumption] }
}
