//! Functions with their contracts, and which of them are judged.

use flang_lang::diagnostic::Diagnostic;
use flang_lang::diagnostic::problem::{BurxtProblem, Unsupported};
use flang_lang::ir::{FunctionId, with_stack};

use super::body::{Body, Place};
use crate::burxt::declared::declarations::{Declarations, Signature};
use crate::burxt::declared::failure::{Failure, Lowered, unjudged};
use crate::burxt::declared::ty::Ty;
use crate::burxt::sharing::{self, Summary};
use crate::burxt::typed::{self, Expr, Function};

/// How many preconditions of callees, and of theirs, a clause may have written out in it.
const MOST_GUARDS: usize = 2_000;

pub fn check(declarations: &Declarations, signature: &Signature) -> Function {
    let written = signature.written;
    let mut checker = Body::of(signature, declarations);
    let requires =
        written.requires.iter().map(|it| checker.clause(it, Place::Precondition, &Ty::Bool)).collect();
    let ensures =
        written.ensures.iter().map(|it| checker.clause(it, Place::Postcondition, &Ty::Bool)).collect();
    let measure =
        written.measure.as_ref().map(|it| checker.clause(it, Place::Precondition, &Ty::Int)).transpose();
    let body = match (&measure, &written.body) {
        (Err(failure), _) => Err(failure.clone()),
        (_, None) => Err(Failure::Unsupported(Unsupported::External, written.span)),
        (_, Some(block)) => checker.function_body(block),
    };
    Function {
        arity: written.params.len(),
        requires,
        ensures,
        measure: measure.ok().flatten(),
        body,
        skips_postconditions: checker.has_tail_call,
        variables: checker.variables,
    }
}

pub fn check_all(declarations: &Declarations) -> (Vec<Function>, Vec<Summary>) {
    let mut functions: Vec<_> = declarations.signatures.iter().map(|it| check(declarations, it)).collect();
    let summaries = sharing::analyse(declarations, &functions);
    for (function, summary) in functions.iter_mut().zip(&summaries) {
        if let Some(span) = summary.aliased_at {
            function.body = Err(Failure::Unsupported(Unsupported::Aliased, span));
        }
    }
    while leave_out_dependants(declarations, &mut functions, &summaries) {}
    (functions, summaries)
}

/// Leaves out each clause and body that needs what is not judged. Says whether there was such a body.
fn leave_out_dependants(
    declarations: &Declarations,
    functions: &mut [Function],
    summaries: &[Summary],
) -> bool {
    let mut has_changed = false;
    let name = |callee: FunctionId| declarations.signatures[callee.index()].written.name.clone();
    for at in 0..functions.len() {
        let of_call = |call: &Expr| {
            let callee = call.callees().iter().find(|it| functions[it.index()].body.is_err())?;
            Some(Failure::Unsupported(Unsupported::DependsOn { name: name(*callee) }, call.span))
        };
        let of_clause = |clause: &Expr| {
            let writing = clause.walk().find_map(|call| {
                let callee = call.callees().iter().find(|it| !summaries[it.index()].is_mathematical())?;
                Some(Failure::Unsupported(Unsupported::Writes { name: name(*callee) }, call.span))
            });
            let is_too_large = || count_guards(functions, clause, &mut { MOST_GUARDS }).is_none();
            (clause.walk().find_map(of_call).or(writing)).or_else(|| {
                is_too_large().then_some(Failure::Unsupported(Unsupported::TooLarge, clause.span))
            })
        };
        let of_clauses = |clauses: &[Lowered<Expr>]| -> Vec<_> {
            clauses.iter().map(|clause| clause.as_ref().ok().and_then(of_clause)).collect()
        };
        let Function { requires, ensures, measure, body, .. } = &functions[at];
        let failures = [of_clauses(requires), of_clauses(ensures)].concat();
        let of_body = body.iter().flat_map(|body| typed::exprs(body)).find_map(of_call);
        let of_body = of_body.or_else(|| measure.as_ref().and_then(of_clause));

        let Function { requires, ensures, body, .. } = &mut functions[at];
        for (clause, failure) in requires.iter_mut().chain(ensures).zip(failures) {
            if let Some(failure) = failure {
                *clause = Err(failure);
            }
        }
        // With a precondition missing, nothing says which inputs the body may be given.
        let written = declarations.signatures[at].written;
        let missing = requires.iter().zip(&written.requires).find(|(typed, _)| typed.is_err());
        let missing = missing.map(|(_, it)| Unsupported::Clause { clause: it.text.clone() });
        if let Some(failure) =
            of_body.or(missing.map(|it| Failure::Unsupported(it, written.span))).filter(|_| body.is_ok())
        {
            *body = Err(failure);
            has_changed = true;
        }
    }
    has_changed
}

/// `None` if more are written out in `clause` than are `left`, as when they lead back to it.
fn count_guards(functions: &[Function], clause: &Expr, left: &mut usize) -> Option<()> {
    let callees = clause.walk().flat_map(Expr::callees);
    callees.flat_map(|callee| functions[callee.index()].requires.iter().flatten()).try_for_each(|guard| {
        *left = left.checked_sub(1)?;
        with_stack(|| count_guards(functions, guard, left))
    })
}

pub fn diagnostics(declarations: &Declarations, functions: &[Function]) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for (Signature { written, .. }, function) in declarations.signatures.iter().zip(functions) {
        let name = || written.name.clone();
        diagnostics.extend(match function.body.as_ref().err().cloned() {
            Some(Failure::IllTyped(problem, span)) => Some(Diagnostic::error(problem, span)),
            // It has no body to judge.
            None | Some(Failure::Unsupported(Unsupported::External, _)) => None,
            Some(Failure::Unsupported(reason, span)) => {
                unjudged(BurxtProblem::BodyNotJudged { name: name(), reason }, span)
            }
        });
        let typed = function.requires.iter().chain(&function.ensures);
        for (clause, typed) in written.requires.iter().chain(&written.ensures).zip(typed) {
            diagnostics.extend(match typed.as_ref().err().cloned() {
                None => None,
                Some(Failure::IllTyped(problem, span)) => Some(Diagnostic::error(problem, span)),
                Some(Failure::Unsupported(reason, _)) => unjudged(
                    BurxtProblem::ClauseNotJudged { clause: clause.text.clone(), name: name(), reason },
                    clause.span,
                ),
            });
        }
    }
    diagnostics
}
