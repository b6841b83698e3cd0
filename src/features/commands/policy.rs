//! What `run`, `io` and `serve` establish before they call anything.

use flang_kernel::verdict::ProofScope;
use flang_lang::diagnostic::problem::ProofProblem;
use flang_lang::diagnostic::{Diagnostic, Lang, Problem, Severity};
use flang_lang::eval::Limits;
use flang_lang::ir::{ExprKind, FunctionId, Program};
use rustc_hash::FxHashSet;

use super::Console;
use crate::baseline::{Kind, Listing};
use crate::driver::{Module, Prover, Request, Typed, examine};
use crate::report::{Criteria, Findings, claim_title, one_line, unless_zero};

/// How many unproved claims the opening line names.
const NAMED_CLAIMS: usize = 5;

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
            findings.diagnostics.extend(module.examples_apart_from_claims(limits));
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

    /// Says what the calls will rest on, and whether they may begin.
    pub fn announce(self, typed: Typed, findings: &Findings, lang: Lang, console: &mut dyn Console) -> bool {
        console.err(&one_line(&assurance(typed, findings, self, lang)));
        if self == Unproven::Warn && findings.shortfall().has(Kind::Violated) {
            let violations: Vec<_> =
                findings.diagnostics.iter().filter(|it| is_violation(it)).cloned().collect();
            console.diagnostics(&violations, typed.sources, lang);
        }
        self != Unproven::Refuse || findings.shortfall().count(Kind::Open) == 0
    }
}

/// The program, or the errors that reject it.
pub fn accepted<'m>(findings: &Findings<'m>) -> Result<Typed<'m>, Vec<Diagnostic>> {
    let errors = errors(findings.diagnostics.clone());
    findings.module.typed().filter(|_| errors.is_empty()).ok_or(errors)
}

pub fn errors(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.retain(Diagnostic::is_error);
    diagnostics
}

/// If one of the `callable` functions takes a function, all that a caller can name: those in scope that the program
/// makes values of.
pub fn passable_functions(
    program: &Program,
    callable: impl IntoIterator<Item = FunctionId>,
) -> Vec<FunctionId> {
    let mut params = callable.into_iter().flat_map(|it| program[it].scope.params());
    if !params.any(|param| program.holds_functions(&param.ty)) {
        return Vec::new();
    }
    let values = program.exprs.iter().filter(|expr| matches!(expr.kind, ExprKind::FunctionValue { .. }));
    let built: FxHashSet<_> = values.filter_map(|expr| expr.kind.function()).collect();
    program.functions_in_scope().filter(|function| built.contains(function)).collect()
}

/// The line that says what the run rests on, with the imports that it reaches.
fn assurance(typed: Typed, findings: &Findings, policy: Unproven, lang: Lang) -> String {
    if policy == Unproven::Allow {
        let total = typed.claims().count();
        return say!(
            lang,
            "на веру: утверждений {total}; постусловия проверяются во время вычисления",
            "on trust: claims {total}; postconditions are checked as the function runs"
        );
    }
    let total = findings.verdicts.claims.len();
    let unproved = findings.verdicts.claims.iter().filter(|verdict| !verdict.is_proved()).map(|it| it.claim);
    let (known, new): (Vec<_>, Vec<_>) = unproved.partition(|claim| findings.is_known(*claim));
    let named = if new.is_empty() { &known } else { &new };
    let open = named.len();
    let mut titles: Vec<_> =
        named.iter().take(NAMED_CLAIMS).map(|it| claim_title(typed.program, *it, lang)).collect();
    titles.extend((open > NAMED_CLAIMS).then(|| "…".to_owned()));
    let titles = titles.join(", ");
    let more: String = findings.shortfall().phrases(lang).iter().map(|it| format!("; {it}")).collect();
    if open == 0 {
        say!(lang, "доказано: утверждений {total}{more}", "proved: claims {total}{more}")
    } else if new.is_empty() {
        say!(
            lang,
            "с известными замечаниями: утверждений {total}: без доказательства {open} ({titles}){more}",
            "with known findings: claims {total}: unproved {open} ({titles}){more}"
        )
    } else if findings.shortfall().has(Kind::Violated) {
        let note = violations_note(findings, lang);
        say!(
            lang,
            "не доказано: утверждений {total}: без доказательства {open} ({titles}){note}{more}",
            "not proved: claims {total}: unproved {open} ({titles}){note}{more}"
        )
    } else {
        say!(
            lang,
            "не доказано: утверждений {total}: без доказательства {open} ({titles}){more}; выполнить на веру: --trust",
            "not proved: claims {total}: unproved {open} ({titles}){more}; to run on trust: --trust"
        )
    }
}

fn is_violation(diagnostic: &Diagnostic) -> bool {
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
