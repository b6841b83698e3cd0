//! One function with all that could notice a change to it, as a small program that is cheap to copy.

use flang_lang::callgraph::{CallGraph, breadth_first};
use flang_lang::diagnostic::FileId;
use flang_lang::eval::Compiled;
use flang_lang::ir::slice::Slice;
use flang_lang::ir::{ClaimId, DeclarationId, Expr, ExprId, ExprKind, FunctionId, Program};
use flang_lang::termination::{self, Termination};
use flang_prover::inputs;
use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::{Edit, push};

/// The function under test comes first in its slice.
pub const TESTED: FunctionId = FunctionId(0);

pub struct FunctionSlice {
    pub program: Program,
    /// The function itself, and the declarations of its file that reach it, nearest first.
    pub dependents: Vec<DeclarationId>,
    /// From the expressions of the whole program.
    sites: FxHashMap<ExprId, ExprId>,
}

impl FunctionSlice {
    /// `proved` are the claims that are proved of the original.
    pub fn new(
        whole: &Program,
        call_graph: &CallGraph,
        proved: &FxHashSet<ClaimId>,
        function: FunctionId,
    ) -> FunctionSlice {
        let is_own = |declaration: &DeclarationId| whole.span_of(*declaration).file == FileId::ROOT;
        let callers = |callee| call_graph.callers(callee).into_iter().filter(is_own);
        let mut declarations = breadth_first(vec![DeclarationId::Function(function)], callers);
        let focused = declarations.len();
        // Any function of the file may serve as an input.
        if declarations.iter().any(|declaration| inputs::with_helpers(whole, *declaration).is_some()) {
            let own = whole.function_ids().map(DeclarationId::Function).filter(is_own);
            declarations.extend(own.filter(|it| !declarations.contains(it)).collect::<Vec<_>>());
        }
        let declarations = call_graph.reach(&declarations);

        let Slice { mut program, functions, exprs, .. } = Slice::new(whole, &declarations, focused);
        let copy = |declaration: &DeclarationId| {
            Some(DeclarationId::Function(FunctionId(functions.get(declaration.as_function()?)?)))
        };
        // What cannot reach the function is as it was, and like the library need not be proved again.
        let is_settled = |it: &&DeclarationId| whole.claims_of(**it).iter().all(|it| proved.contains(it));
        program.library = declarations[focused..].iter().filter(is_settled).filter_map(copy).collect();
        // No measure is sought for the library.
        for member in termination::analyse(&program).open_recursions().iter().flat_map(|it| &it.members) {
            program.library.remove(&DeclarationId::Function(*member));
        }
        let propositions = program.declarations().filter(|it| it.as_function().is_none());
        let dependents = declarations[..focused].iter().filter_map(copy).chain(propositions).collect();
        FunctionSlice { program, dependents, sites: exprs.into_iter().zip((0..).map(ExprId)).collect() }
    }

    pub fn edited(&self, edits: &[(ExprId, Edit)]) -> Program {
        let mut program = self.program.clone();
        edits.iter().for_each(|(site, edit)| edit.apply(&mut program, self.sites[site]));
        program
    }

    pub fn version(&self, edits: &[(ExprId, Edit)]) -> Version {
        Version::new(self.edited(edits), &self.dependents)
    }

    pub fn claims(&self) -> Vec<ClaimId> {
        self.dependents.iter().flat_map(|declaration| self.program.claims_of(*declaration)).collect()
    }
}

/// A program that is ready to run.
pub struct Version {
    pub program: Program,
    pub termination: Termination,
}

impl Version {
    /// With the helpers that the inputs of `declarations` can hold.
    pub fn new(mut program: Program, declarations: &[DeclarationId]) -> Version {
        let termination = termination::analyse(&program);
        watch_numeric_types(&mut program);
        for declaration in declarations {
            program = inputs::with_helpers(&program, *declaration).unwrap_or(program);
        }
        Version { termination: termination.with_leaves(program.functions.len()), program }
    }

    pub fn compile(&self) -> Compiled<'_> {
        Compiled::new(&self.program, &self.termination)
    }
}

/// The checker saw that the original's arguments and fields fit types such as `нат`. A mutant's may not,
/// so they are checked as it runs.
fn watch_numeric_types(program: &mut Program) {
    for site in program.walk(program[TESTED].body).collect::<Vec<_>>() {
        let mut kind = program[site].kind.clone();
        let declared: Vec<_> = match &kind {
            ExprKind::Call { function, .. } => {
                program[*function].scope.params().iter().map(|param| Some(param.ty.clone())).collect()
            }
            ExprKind::Construct { constructor, fields } => (fields.iter())
                .map(|(at, _)| &program[*constructor].fields[*at])
                .map(|field| (!field.optional).then(|| field.ty.clone()))
                .collect(),
            _ => continue,
        };
        for (child, ty) in kind.children_mut().into_iter().zip(declared) {
            if let Some(ty) = ty.filter(|ty| *ty != ty.erase()) {
                let span = program[*child].span;
                *child = push(program, Expr { kind: ExprKind::Refine { value: *child }, ty, span });
            }
        }
        program.exprs[site.index()].kind = kind;
    }
}
