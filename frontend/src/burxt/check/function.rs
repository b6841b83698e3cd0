//! Functions with their contracts, and which of them are judged.

use flang_lang::diagnostic::Diagnostic;
use flang_lang::diagnostic::problem::{BurxtProblem, Unsupported};
use flang_lang::ir::{Clause, ExprId, Function, FunctionId, Postcondition, Program, Scope};
use rustc_hash::FxHashMap;

use super::body::Body;
use super::declarations::{Declarations, Signature};
use super::failure::{Failure, LeftOut, Lowered, unjudged};
use crate::burxt::syntax::tree;
use crate::emit;

/// Where each written clause of a function is in the ir, if it is there.
pub struct Positions {
    pub requires: Vec<Option<usize>>,
    pub ensures: Vec<Option<usize>>,
    pub is_body_judged: bool,
}

pub fn lower_all(
    declarations: &Declarations,
    program: &mut Program,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Positions> {
    let left_out = find_left_out(declarations, program);
    let mut positions = Vec::new();
    for (id, signature) in (0..).map(FunctionId).zip(&declarations.signatures) {
        let body = Body::of(signature, declarations, &left_out, program);
        let (function, placed) = lower(body, signature, left_out.get(&id), diagnostics);
        program.functions.push(function);
        positions.push(placed);
    }
    positions
}

/// Lowers each function on trial. One that fails takes with it all that call it.
fn find_left_out(declarations: &Declarations, program: &mut Program) -> LeftOut {
    let nothing = LeftOut::default();
    let mut left_out = LeftOut::default();
    let mut callers = FxHashMap::<_, Vec<_>>::default();
    let mut pending = Vec::new();
    for (id, signature) in (0..).map(FunctionId).zip(&declarations.signatures) {
        let mut body = Body::of(signature, declarations, &nothing, program);
        let written = signature.written;
        // With a precondition missing, nothing says which inputs the body may be given.
        let outcome = statements(&mut body, signature).and_then(|_| {
            written.requires.iter().try_for_each(|clause| {
                let reason = Unsupported::Clause { clause: clause.text.clone() };
                body.clause(clause).map(drop).map_err(|_| Failure::Unsupported(reason, written.span))
            })
        });
        body.calls.into_iter().for_each(|(callee, span)| callers.entry(callee).or_default().push((id, span)));
        program.exprs.clear();
        if let Err(failure) = outcome {
            left_out.insert(id, failure);
            pending.push(id);
        }
    }
    while let Some(callee) = pending.pop() {
        for (caller, span) in callers.remove(&callee).into_iter().flatten() {
            left_out.entry(caller).or_insert_with(|| {
                pending.push(caller);
                let name = declarations.signatures[callee.index()].written.name.clone();
                Failure::Unsupported(Unsupported::DependsOn { name }, span)
            });
        }
    }
    left_out
}

fn statements<'a>(body: &mut Body<'_, 'a>, signature: &Signature<'a>) -> Lowered<ExprId> {
    let written = signature.written;
    let reason = match &written.body {
        Err(Unsupported::External) => Unsupported::External,
        _ if !written.effects.is_empty() => Unsupported::Effects { effects: written.effects.join(", ") },
        _ if written.params.iter().any(|param| param.is_mutable) => {
            Unsupported::Construct { written: "mutable".to_owned() }
        }
        Err(reason) => reason.clone(),
        Ok(block) => return body.attempt(|body| body.function_body(block, &signature.returns, written.span)),
    };
    Err(Failure::Unsupported(reason, written.span))
}

fn lower<'a>(
    mut body: Body<'_, 'a>,
    signature: &Signature<'a>,
    left_out: Option<&Failure>,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Function, Positions) {
    let written = signature.written;
    let name = signature.written.name.clone();
    let result = body.temporary("result", &signature.returns.to_ir());
    let lowered = left_out.cloned().map_or_else(|| statements(&mut body, signature), Err);
    let is_body_judged = lowered.is_ok();
    let root = lowered.unwrap_or_else(|failure| {
        diagnostics.extend(match failure {
            Failure::IllTyped(problem, span) => Some(Diagnostic::error(problem, span)),
            Failure::Unsupported(reason, span) => {
                unjudged(BurxtProblem::BodyNotJudged { name: name.clone(), reason }, span)
            }
        });
        body.stand_in(&name, &signature.returns, written.span)
    });

    let (mut requires, mut ensures) = (body.fixed_lengths(signature), Vec::new());
    let requires_at = clauses(&mut body, &name, &written.requires, &mut requires, diagnostics);
    body.enter_postconditions(signature, result);
    let ensures_at = clauses(&mut body, &name, &written.ensures, &mut ensures, diagnostics);
    let type_params = written.generics.iter().map(|name| body.intern(name)).collect();
    let name = body.intern(&name);
    let scope = Scope { type_params, arity: written.params.len(), locals: body.locals, requires, implied: 0 };
    let mut function = emit::function(name, scope, result, signature.returns.to_ir(), root, written.span);
    function.ensures.extend(ensures.into_iter().map(|clause| Postcondition { clause, induction_hint: None }));
    (function, Positions { requires: requires_at, ensures: ensures_at, is_body_judged })
}

/// Adds to `lowered` those that can be, and says where each went.
fn clauses<'a>(
    body: &mut Body<'_, 'a>,
    function: &str,
    written: &'a [tree::Clause],
    lowered: &mut Vec<Clause>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Option<usize>> {
    let place = |clause: &'a tree::Clause| match body.clause(clause) {
        Ok(condition) => {
            lowered.push(Clause { name: body.intern(&clause.text), condition, span: clause.span });
            Some(lowered.len() - 1)
        }
        Err(failure) => {
            let (name, reason) = (function.to_owned(), failure.into_reason().0);
            let problem = BurxtProblem::ClauseNotJudged { clause: clause.text.clone(), name, reason };
            diagnostics.extend(unjudged(problem, clause.span));
            None
        }
    };
    written.iter().map(place).collect()
}
