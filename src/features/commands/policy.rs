//! What `run` and `serve` establish before they call anything.

use flang_kernel::verdict::ProofScope;
use flang_lang::diagnostic::problem::ProofProblem;
use flang_lang::diagnostic::{Diagnostic, Lang, Problem, Severity};
use flang_lang::eval::Limits;
use flang_lang::ir::FunctionId;

use crate::baseline::{Kind, Listing};
use crate::driver::{Module, Prover, Request, examine};
use crate::report::{Criteria, Findings, unless_zero};

/// What to do about claims that are not proved. A postcondition that is not is always checked on each call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unproven {
    Refuse,
    /// A violated claim is a warning too.
    Warn,
    /// No solver starts, and so a false claim forbids nothing. Every contract is checked as the program runs.
    Allow,
}

impl Unproven {
    /// `entries` may be called, or passed, from outside.
    pub fn check<'m>(
        self,
        module: &'m mut Module,
        entries: Vec<FunctionId>,
        (limits, baseline): (Limits, Option<&'m Listing>),
        prover: &mut dyn Prover,
    ) -> Findings<'m> {
        if self == Unproven::Allow {
            let mut findings = Findings::unexamined(module);
            findings.diagnostics =
                [module.diagnostics_without_solver(), module.examples_apart_from_claims(limits)].concat();
            return findings;
        }
        let mut examination =
            examine(module, prover, Request { scope: ProofScope::File(entries), limits, baseline });
        if self == Unproven::Warn {
            examination.excuse_broken_claims(limits);
        }
        let mut findings = Findings::new(examination, Criteria::default());
        let excused = findings.diagnostics.iter_mut().filter(|it| self == Unproven::Warn && is_violation(it));
        excused.for_each(|diagnostic| diagnostic.severity = Severity::Warning);
        findings
    }
}

pub fn is_violation(diagnostic: &Diagnostic) -> bool {
    let Problem::Proof(problem) = &diagnostic.problem else { return false };
    // The only fault that is an error here is a broken assertion.
    let is_assertion = diagnostic.is_error() && matches!(**problem, ProofProblem::ReachableFault { .. });
    is_assertion || matches!(**problem, ProofProblem::Violated { .. } | ProofProblem::BoundOnNan { .. })
}

/// What an opening line adds about the violated claims that the baseline does not list.
pub fn violations_note(findings: &Findings, lang: Lang) -> String {
    let count = findings.shortfall().count(Kind::Violated);
    let note = say!(
        lang,
        "; из них нарушено {count}; постусловия проверяются при каждом вызове",
        "; of those, violated {count}; postconditions are checked on each call"
    );
    unless_zero(count, note)
}
