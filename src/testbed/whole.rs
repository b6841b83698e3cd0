//! The properties of a whole program: that green means safe to call, and that no importer changes a module.

use std::collections::BTreeSet;
use std::mem::discriminant;
use std::path::Path;
use std::sync::Arc;

use flang_kernel::verdict::{ProofScope, Verdicts};
use flang_lang::diagnostic::{Lang, Localize, Span};
use flang_lang::eval::{Checks, Compiled, Judgement, Limits, Machine, judge};
use flang_lang::ir::print::value_source;
use flang_lang::ir::{
    ClaimId, DataId, DeclarationId, Expr, ExprId, ExprKind, FunctionId, Invariant, Program, Proposition,
    PropositionId, Type, Value,
};
use flang_prover::inputs::Inputs;
use flang_prover::{Worker, describe_input};
use flang_solver::Solver;
use rustc_hash::FxHashMap;

use super::{CAMPAIGN_EFFORT, Cache, CachedWorker, Capped, SMALL_LIMITS, describe};
use crate::driver::{Module, PoolProver, Request, Typed, examine, verify};
use crate::files::{Confined, Sandbox};
use crate::report::{Criteria, Findings, Status};

const INPUTS_PER_FUNCTION: usize = 32;
const APPLICATIONS_PER_RESULT: usize = 8;

/// What became of one program.
#[derive(Clone, Debug, Default)]
pub struct WholeProgramCheck {
    /// `check --proof` exits 0 on its first file.
    pub is_green: bool,
    /// Of the functions of green modules, on admissible inputs.
    pub calls: usize,
    /// The verdicts that were compared under an importer.
    pub comparisons: usize,
    pub breaches: Vec<String>,
}

/// Checks the first `checked` of `files`, each a path with its text, as `check --proof` does. The first imports all the others. The
/// error is that one is not well typed.
pub fn check_whole_program(
    files: &[(&str, &str)],
    checked: usize,
    seed: u64,
    solver: &mut dyn Solver,
) -> Result<WholeProgramCheck, String> {
    let nowhere = Sandbox::nowhere();
    let imports = Confined::new(&nowhere, files.iter().copied());
    let worker = Worker { solver: &mut Capped(solver), interrupted: &|| false };
    let pool = &mut CachedWorker { worker, store: Some(Arc::new(Cache::default())) };
    let mut check = WholeProgramCheck::default();
    let mut alone = Vec::new();
    for (position, (path, text)) in files[..checked].iter().enumerate().rev() {
        let mut module = Module::load(Path::new(path), text, &imports);
        let prover = &mut PoolProver { pool, effort: CAMPAIGN_EFFORT };
        let examination = examine(&mut module, prover, Request::whole_file(SMALL_LIMITS));
        let findings = Findings::new(examination, Criteria::default());
        let module = findings.module;
        let typed = module.typed().ok_or_else(|| describe(&module.diagnostics(), &module.linked.sources))?;
        check.is_green = findings.proof_status(false) == Status::Done;
        if check.is_green {
            call_exports(typed, &|name| module.linked.root_exports(name), seed, &mut check);
        }
        if position > 0 {
            alone.push((path, outcomes(typed, &findings.verdicts, path)));
            continue;
        }
        let (verdicts, _) =
            verify(typed.program, typed.termination, &ProofScope::Everything, CAMPAIGN_EFFORT, pool);
        for (path, alone) in &alone {
            let imported = outcomes(typed, &verdicts, path);
            check.comparisons += alone.len();
            let changed = alone.symmetric_difference(&imported);
            check.breaches.extend(changed.map(|outcome| format!("an importer changes {path}: {outcome}")));
        }
    }
    Ok(check)
}

/// The verdicts, faults and errors in the file at `path`.
fn outcomes(Typed { program, sources, .. }: Typed, verdicts: &Verdicts, path: &str) -> BTreeSet<String> {
    let is_there = |span: Span| sources.path(span.file).ends_with(path);
    let at = |span: Span, what: String| is_there(span).then(|| format!("{what} at {}", span.start));
    let claims = verdicts.claims.iter().map(|verdict| {
        let clause = program.claim(verdict.claim);
        at(clause.span, format!("«{}» {:?}", program.name(clause.name), discriminant(&verdict.status)))
    });
    let faults = verdicts.faults.iter().filter(|fault| is_there(program[fault.function].span));
    let faults =
        faults.map(|fault| at(program[fault.site].span, format!("fault {:?}", discriminant(&fault.status))));
    let errors = verdicts.diagnostics.iter().map(|error| at(error.span?, error.code().to_string()));
    claims.chain(faults).chain(errors).flatten().collect()
}

fn call_exports(typed: Typed, is_exported: &dyn Fn(&str) -> bool, seed: u64, check: &mut WholeProgramCheck) {
    let (program, invariants) = with_every_check(typed.program);
    let program = &program;
    let termination = typed.termination;
    let compiled = Compiled::new(program, termination);
    // Checking the type of every expression is costly, and only a call that never ends should run out of steps.
    let limits = Limits { steps: Limits::default().steps, ..SMALL_LIMITS };
    let machine = Machine::new(&compiled, limits, Checks::Contracts { skip: Default::default() });
    let mut oracle = Oracle { typed, machine, invariants, arguments: FxHashMap::default(), seed };
    for function in
        typed.program.functions_in_scope().filter(|it| program.is_own(DeclarationId::Function(*it)))
    {
        let declaration = DeclarationId::Function(function);
        let count = if program[function].scope.arity == 0 { 1 } else { INPUTS_PER_FUNCTION };
        let inputs = Inputs::new(typed.program, termination, declaration, seed).with_edges(count / 2, seed);
        for input in inputs.take(count).filter(|_| is_exported(program.name_of(declaration))) {
            if oracle.machine.admits(declaration, &input).is_err() {
                continue;
            }
            check.calls += 1;
            if let Err(breach) = oracle.call(function, &input) {
                let input = describe_input(program, declaration, &input).localize(Lang::En);
                check
                    .breaches
                    .push(format!("green, but «{}» on {input}: {breach}", program.name_of(declaration)));
                break;
            }
        }
    }
}

/// `program` with every expression of a body held to the type that the checker gave it, and with each invariant
/// of a class as a proposition about an object.
fn with_every_check(original: &Program) -> (Program, Vec<(DataId, ClaimId)>) {
    let mut program = original.clone();
    let refined = |program: &mut Program, value: ExprId, ty: &Type| {
        program.exprs.push(Expr {
            kind: ExprKind::Refine { value },
            ty: ty.clone(),
            span: original[value].span,
        });
        ExprId(program.exprs.len() as u32 - 1)
    };
    for (position, function) in original.functions.iter().enumerate() {
        for expr in original.walk(function.body) {
            let mut kind = original[expr].kind.clone();
            for child in kind.children_mut() {
                *child = refined(&mut program, *child, &original[*child].ty);
            }
            program.exprs[expr.index()].kind = kind;
        }
        program.functions[position].body = refined(&mut program, function.body, &function.returns);
    }
    let mut invariants = Vec::new();
    for (class, data) in (0..).map(DataId).zip(&original.data) {
        for Invariant { scope, clause } in data.invariants.iter().cloned() {
            invariants.push((class, ClaimId::Proposition(PropositionId(program.propositions.len() as u32))));
            program.propositions.push(Proposition { scope, claim: clause });
        }
    }
    (program, invariants)
}

struct Oracle<'m> {
    typed: Typed<'m>,
    machine: Machine<'m>,
    invariants: Vec<(DataId, ClaimId)>,
    /// For function values, by the types of their parameters.
    arguments: FxHashMap<Arc<[Type]>, Vec<Vec<Value>>>,
    seed: u64,
}

impl Oracle<'_> {
    fn call(&mut self, function: FunctionId, input: &[Value]) -> Result<(), String> {
        let result =
            self.machine.call_checked(function, input).map_err(|stop| stop.problem.localize(Lang::En))?;
        self.examine(DeclarationId::Function(function), &result, &self.typed.program[function].returns)
    }

    /// Looks at each part of a result. A function value is judged by what it gives.
    fn examine(&mut self, declaration: DeclarationId, value: &Value, ty: &Type) -> Result<(), String> {
        let Typed { program, termination, .. } = self.typed;
        let wrong = |what| Err(format!("{} {what}", value_source(program, value, Lang::En)));
        match (value, ty) {
            (Value::List(list), Type::List(ty)) => {
                list.iter().try_for_each(|item| self.examine(declaration, item, ty))
            }
            (Value::Data(data), Type::Data(class, arguments)) => {
                for (_, invariant) in self.invariants.iter().filter(|(of, _)| of == class) {
                    if judge(&mut self.machine, *invariant, std::slice::from_ref(value)) != Judgement::Holds {
                        return wrong("breaks an invariant");
                    }
                }
                let fields = program[data.constructor].fields.iter().zip(data.fields());
                let mut held = fields.filter(|(field, value)| !field.optional || **value != Value::Nothing);
                held.try_for_each(|(field, value)| {
                    self.examine(declaration, value, &field.ty.instantiate(arguments))
                })
            }
            (Value::Closure(closure), Type::Function(params, result)) => {
                let arguments = self.arguments.entry(Arc::clone(params)).or_insert_with(|| {
                    let inputs = Inputs::of_types(program, termination, declaration, params, self.seed);
                    inputs
                        .with_edges(APPLICATIONS_PER_RESULT, self.seed)
                        .take(APPLICATIONS_PER_RESULT)
                        .collect()
                });
                arguments.clone().into_iter().try_for_each(|args| {
                    let given =
                        self.machine.apply(closure, &args).map_err(|stop| stop.problem.localize(Lang::En))?;
                    self.examine(declaration, &given, result)
                })
            }
            _ if value.fits(program, ty) => Ok(()),
            _ => wrong("is outside its type"),
        }
    }
}
