//! One function with all that could notice a change to it, as a small program that is cheap to copy.

use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::{Edit, push};
use crate::core::excerpt::{Excerpt, Numbering};
use crate::core::{ClaimId, Expr, ExprId, ExprKind, FunctionId, Owner, Program, StatementId};
use crate::diagnostic::FileId;
use crate::eval::Compiled;
use crate::generate;
use crate::termination::{self, Termination};

/// The function under test comes first in its stage.
pub const TESTED: FunctionId = FunctionId(0);

/// Who names which function, in a body, a contract, an example or a theorem.
#[derive(Default)]
pub struct Mentions {
    named: FxHashMap<Owner, Vec<Owner>>,
    /// Only the declarations of the root file.
    naming: FxHashMap<Owner, Vec<Owner>>,
}

impl Mentions {
    pub fn of(program: &Program) -> Mentions {
        let mut mentions = Mentions::default();
        for owner in program.owners() {
            let examples = owner.as_function().into_iter().flat_map(|it| &program[it].examples);
            let theorems = program.theorems.iter().filter(|theorem| theorem.goal.owner() == owner);
            let roots = termination::roots(program, owner)
                .chain(examples.flat_map(|it| it.args.iter().chain([&it.expected])).copied())
                .chain(theorems.flat_map(|it| it.facts.iter().chain(&it.measures)).copied());
            for expr in roots.flat_map(|root| program.walk(root)) {
                if let ExprKind::Call { function, .. } | ExprKind::FunctionValue { function, .. } =
                    program[expr].kind
                {
                    mentions.named.entry(owner).or_default().push(Owner::Function(function));
                    if program.span_of(owner).file == FileId::ROOT {
                        mentions.naming.entry(Owner::Function(function)).or_default().push(owner);
                    }
                }
            }
        }
        mentions
    }
}

/// Adds all that `edges` lead to, nearest first.
fn close(owners: &mut Numbering<Owner>, edges: &FxHashMap<Owner, Vec<Owner>>) {
    let mut next = 0;
    while let Some(owner) = owners.items().get(next).copied() {
        edges.get(&owner).into_iter().flatten().for_each(|other| _ = owners.number(*other));
        next += 1;
    }
}

pub struct Stage {
    pub program: Program,
    /// The function itself, and the declarations of its file that reach it, nearest first.
    pub watchers: Vec<Owner>,
    /// From the expressions of the whole program.
    sites: FxHashMap<ExprId, ExprId>,
}

impl Stage {
    /// `proved` are the claims that are proved of the original.
    pub fn new(
        whole: &Program,
        mentions: &Mentions,
        proved: &FxHashSet<ClaimId>,
        function: FunctionId,
    ) -> Stage {
        let mut owners = Numbering::default();
        owners.number(Owner::Function(function));
        close(&mut owners, &mentions.naming);
        let focused = owners.items().len();
        // Any function of the file may serve as an input.
        if owners.items().iter().any(|owner| generate::with_helpers(whole, *owner).is_some()) {
            let own = whole.function_ids().filter(|it| whole[*it].span.file == FileId::ROOT);
            own.for_each(|it| _ = owners.number(Owner::Function(it)));
        }
        close(&mut owners, &mentions.named);

        let Excerpt { mut program, functions, exprs, .. } = Excerpt::new(whole, owners.items(), focused);
        let copy = |owner: &Owner| Some(Owner::Function(FunctionId(functions.get(owner.as_function()?)?)));
        // What cannot reach the function is as it was, and like the library need not be proved again.
        let is_settled = |owner: &&Owner| whole.claims_of(**owner).iter().all(|claim| proved.contains(claim));
        program.library = owners.items()[focused..].iter().filter(is_settled).filter_map(copy).collect();
        // No measure is sought for the library.
        for open in termination::analyse(&program).open_recursions() {
            open.members.iter().for_each(|member| _ = program.library.remove(&Owner::Function(*member)));
        }
        let statements = (0..program.statements.len() as u32).map(|it| Owner::Statement(StatementId(it)));
        let watchers = owners.items()[..focused].iter().filter_map(copy).chain(statements).collect();
        Stage { program, watchers, sites: exprs.into_iter().zip((0..).map(ExprId)).collect() }
    }

    pub fn edited(&self, edits: &[(ExprId, Edit)]) -> Program {
        let mut program = self.program.clone();
        edits.iter().for_each(|(site, edit)| edit.apply(&mut program, self.sites[site]));
        program
    }

    pub fn version(&self, edits: &[(ExprId, Edit)]) -> Version {
        Version::new(self.edited(edits), &self.watchers)
    }

    pub fn claims(&self) -> Vec<ClaimId> {
        self.watchers.iter().flat_map(|owner| self.program.claims_of(*owner)).collect()
    }
}

/// A program that is ready to run.
pub struct Version {
    pub program: Program,
    pub termination: Termination,
}

impl Version {
    /// With the helpers that the inputs of `owners` can hold.
    pub fn new(mut program: Program, owners: &[Owner]) -> Version {
        let termination = termination::analyse(&program);
        watch_numeric_types(&mut program);
        for owner in owners {
            program = generate::with_helpers(&program, *owner).unwrap_or(program);
        }
        Version { termination: termination.with_leaves(program.functions.len()), program }
    }

    pub fn compile(&self) -> Compiled<'_> {
        Compiled::new(&self.program, &self.termination)
    }

    pub fn all_claims(&self) -> FxHashSet<ClaimId> {
        self.program.owners().flat_map(|owner| self.program.claims_of(owner)).collect()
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
