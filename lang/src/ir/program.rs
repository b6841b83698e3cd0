//! Declarations of a linked program.

use std::ops::Index;

use rustc_hash::FxHashSet;

use super::outline::Outline;
use super::{
    ClaimId, ConstructorId, DataId, DeclarationId, Dialect, Expr, ExprId, ExprKind, FunctionId, Name, Names,
    Prim, PropositionId, Slot, Type, Variance,
};
use crate::diagnostic::{FileId, Span};

/// The root module and all that it imports. A declaration's span says which file it is from.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub names: Names,
    pub data: Vec<DataType>,
    pub constructors: Vec<Constructor>,
    pub functions: Vec<Function>,
    pub propositions: Vec<Proposition>,
    pub hints: Vec<ProofHint>,
    /// A slice has none.
    pub plans: Vec<Plan>,
    pub exprs: Vec<Expr>,
    pub outline: Outline,
    pub dialect: &'static dyn Dialect,
    /// The declarations of the embedded library, whose claims are proved before it is released, and the
    /// functions that the checker made up, which have none.
    pub library: FxHashSet<DeclarationId>,
    /// Its functions in whose own bodies a fault is not ruled out.
    pub library_faults: FxHashSet<FunctionId>,
    /// The functions that no input can name, since another has their name.
    pub shadowed: FxHashSet<FunctionId>,
    pub out_of_scope: OutOfScope,
}

/// What a name from outside the program must not be taken for. Such a name means what it does in the root.
#[derive(Clone, Debug, Default)]
pub struct OutOfScope {
    /// Hidden by `exports` or `only`, or behind a namesake, which may be one that is not judged.
    pub functions: FxHashSet<FunctionId>,
    pub variants: FxHashSet<ConstructorId>,
    /// The names of the root's functions and claims that are not judged.
    pub unjudged: FxHashSet<Box<str>>,
}

#[derive(Clone, Debug, Hash)]
pub struct DataType {
    pub name: Name,
    /// A record has one constructor, named as the type is.
    pub is_record: bool,
    /// `любое`: a sum with a variant for each type that the program puts into it or takes out of it. Each has
    /// the value as its one field, and users write and read that value alone.
    pub is_wildcard: bool,
    pub constructors: Vec<ConstructorId>,
    /// Of its type parameters. One that is not listed is covariant.
    pub variances: Vec<Variance>,
    /// Of a class. A slice has none, since the contracts of its functions repeat them.
    pub invariants: Vec<Invariant>,
}

/// `всегда`. Its scope has the type parameters of the class, and the object as its one parameter.
#[derive(Clone, Debug, Hash)]
pub struct Invariant {
    pub scope: Scope,
    pub clause: Clause,
}

#[derive(Clone, Debug, Hash)]
pub struct Constructor {
    pub name: Name,
    pub data: DataId,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, Hash)]
pub struct Field {
    pub name: Name,
    pub ty: Type,
    /// Then it may also hold `ничто`, which is what leaving it out means. Only records have optional fields.
    pub optional: bool,
}

/// The inputs of a function or proposition, and every variable of its expressions.
#[derive(Clone, Debug, Default, Hash)]
pub struct Scope {
    pub type_params: Vec<Name>,
    /// The first `arity` locals are the parameters or binders.
    pub arity: usize,
    pub locals: Vec<Local>,
    /// The preconditions, or a proposition's guards, each of which is named by its own source text.
    pub requires: Vec<Clause>,
    /// How many of those, at the end, nobody wrote: they are the invariants of the objects in the inputs.
    pub implied: usize,
}

impl Scope {
    pub fn params(&self) -> &[Local] {
        &self.locals[..self.arity]
    }
}

#[derive(Clone, Debug, Hash)]
pub struct Local {
    pub name: Name,
    pub ty: Type,
}

/// A named condition. Its span starts at its keyword.
#[derive(Clone, Debug, Hash)]
pub struct Clause {
    pub name: Name,
    pub condition: ExprId,
    pub span: Span,
}

#[derive(Clone, Debug, Hash)]
pub struct Function {
    pub name: Name,
    /// Marked `тотальная`.
    pub total: bool,
    /// Marked `непрозрачная`: proofs about its callers go by its claims alone.
    pub opaque: bool,
    pub scope: Scope,
    pub returns: Type,
    pub body: ExprId,
    /// Holds `результат` in the postconditions.
    pub result: Slot,
    pub ensures: Vec<Postcondition>,
    /// `убывает`: a number or an exact integer, over the parameters.
    pub measure: Option<ExprId>,
    pub examples: Vec<Example>,
    /// The header line.
    pub span: Span,
}

#[derive(Clone, Debug, Hash)]
pub struct Postcondition {
    pub clause: Clause,
    /// The parameter named by `для всех п обеспечивает`.
    pub induction_hint: Option<Slot>,
}

/// Its expressions are closed. Nothing is proved of them: they are checked as they run.
#[derive(Clone, Debug, Hash)]
pub struct Example {
    pub name: Name,
    /// In the order of the parameters.
    pub args: Vec<ExprId>,
    pub expected: ExprId,
    pub span: Span,
}

impl Example {
    /// The arguments, and then the expected result.
    pub fn values(&self) -> impl Iterator<Item = ExprId> {
        self.args.iter().copied().chain([self.expected])
    }
}

#[derive(Clone, Debug, Hash)]
pub struct Proposition {
    pub scope: Scope,
    /// Carries the proposition's name and the span of its header.
    pub claim: Clause,
}

/// A state machine that gives orders to a host.
#[derive(Clone, Debug)]
pub struct Plan {
    pub name: Name,
    pub state: Type,
    /// Takes nothing, and gives the first state.
    pub start: FunctionId,
    /// Takes a state and the host's answer, and gives a continuation.
    pub handler: FunctionId,
    /// Made up by the checker to call those two as a host does, unless types show that nothing can go wrong.
    pub callers: Vec<FunctionId>,
    pub span: Span,
}

/// A proof script. It suggests lemmas and measures, and nothing in it is ever assumed.
#[derive(Clone, Debug, Hash)]
pub struct ProofHint {
    pub goal: ClaimId,
    pub steps: usize,
    /// The goal's parameters, then its result if it has one, then the names that the script binds.
    pub scope: Scope,
    /// What the steps say. One inside a case is true of the values that the case does not match.
    pub facts: Vec<ExprId>,
    pub measures: Vec<ExprId>,
    pub citations: Vec<Citation>,
}

/// A claim at these arguments. It goes by name, since any proved claim is true of any arguments that it takes.
#[derive(Clone, Debug, Hash)]
pub struct Citation {
    pub claim: Name,
    pub args: Vec<ExprId>,
}

impl ProofHint {
    pub fn roots(&self) -> impl Iterator<Item = ExprId> {
        self.facts.iter().chain(&self.measures).chain(self.citations.iter().flat_map(|it| &it.args)).copied()
    }
}

macro_rules! tables {
    ($($id:ty => $table:ident: $entry:ty,)*) => {$(
        impl Index<$id> for Program {
            type Output = $entry;

            #[inline]
            fn index(&self, id: $id) -> &$entry {
                &self.$table[id.index()]
            }
        }
    )*};
}

tables! {
    DataId => data: DataType,
    ConstructorId => constructors: Constructor,
    FunctionId => functions: Function,
    PropositionId => propositions: Proposition,
    ExprId => exprs: Expr,
}

impl Program {
    pub fn is_from_library(&self, declaration: DeclarationId) -> bool {
        self.library.contains(&declaration)
    }

    /// Whether the author of the root file declared it.
    pub fn is_own(&self, declaration: DeclarationId) -> bool {
        self.span_of(declaration).file == FileId::ROOT
            && !self.is_from_library(declaration)
            && !declaration.as_function().is_some_and(|it| self.is_plan_caller(it))
    }

    pub fn is_plan_caller(&self, function: FunctionId) -> bool {
        self.plans.iter().any(|plan| plan.callers.contains(&function))
    }

    /// Whether its body only holds the place of one that is not judged.
    pub fn is_stand_in(&self, function: FunctionId) -> bool {
        matches!(self[self[function].body].kind, ExprKind::Prim { op: Prim::Unjudged, .. })
    }

    pub fn function_ids(&self) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.functions.len() as u32).map(FunctionId)
    }

    /// What the name means in an input of `replay`, which sees hidden functions too.
    pub fn function_named(&self, name: &str) -> Option<FunctionId> {
        self.function_ids().find(|id| self.is_called(self[*id].name, name) && !self.shadowed.contains(id))
    }

    pub fn functions_in_scope(&self) -> impl Iterator<Item = FunctionId> {
        self.function_ids().filter(|id| !self.out_of_scope.functions.contains(id))
    }

    /// What the name means in the root, and so to whoever calls the program.
    pub fn function_in_scope(&self, name: &str) -> Option<FunctionId> {
        self.functions_in_scope().find(|id| self.is_called(self[*id].name, name))
    }

    pub fn example_named(&self, function: FunctionId, name: &str) -> Option<Name> {
        self[function].examples.iter().map(|example| example.name).find(|it| self.is_called(*it, name))
    }

    /// Whether the root has a function or a claim of this name that is not judged.
    pub fn has_unjudged(&self, name: &str) -> bool {
        let in_root = self.outline.declarations.iter().filter(|it| it.span.file == FileId::ROOT);
        let mut clauses = in_root.flat_map(|it| it.requires.iter().chain(&it.ensures));
        self.out_of_scope.unjudged.contains(name)
            || clauses.any(|it| it.position.is_none() && it.text == name)
    }

    pub fn declarations(&self) -> impl Iterator<Item = DeclarationId> + use<> {
        let propositions = (0..self.propositions.len() as u32).map(PropositionId);
        self.function_ids().map(DeclarationId::Function).chain(propositions.map(DeclarationId::Proposition))
    }

    pub fn scope(&self, declaration: DeclarationId) -> &Scope {
        match declaration {
            DeclarationId::Function(function) => &self[function].scope,
            DeclarationId::Proposition(proposition) => &self[proposition].scope,
        }
    }

    pub fn body(&self, declaration: DeclarationId) -> Option<ExprId> {
        declaration.as_function().map(|function| self[function].body)
    }

    pub fn measure(&self, declaration: DeclarationId) -> Option<ExprId> {
        self[declaration.as_function()?].measure
    }

    /// The conditions of its preconditions, and then of its claims.
    pub fn contracts(&self, declaration: DeclarationId) -> impl Iterator<Item = ExprId> {
        let claims = self.claims_of(declaration).into_iter().map(|claim| self.claim(claim));
        self.scope(declaration).requires.iter().chain(claims).map(|clause| clause.condition)
    }

    pub fn name_of(&self, declaration: DeclarationId) -> &str {
        self.name(self.declared_name(declaration))
    }

    pub fn declared_name(&self, declaration: DeclarationId) -> Name {
        match declaration {
            DeclarationId::Function(function) => self[function].name,
            DeclarationId::Proposition(proposition) => self[proposition].claim.name,
        }
    }

    /// Of its header.
    pub fn span_of(&self, declaration: DeclarationId) -> Span {
        match declaration {
            DeclarationId::Function(function) => self[function].span,
            DeclarationId::Proposition(proposition) => self[proposition].claim.span,
        }
    }

    pub fn claims_of(&self, declaration: DeclarationId) -> Vec<ClaimId> {
        let count = declaration.as_function().map_or(1, |function| self[function].ensures.len());
        (0..count).map(|position| declaration.claim(position)).collect()
    }

    /// Whether the theorem on `goal` cites a claim with the name of `claim`, and how.
    pub fn citations(&self, goal: ClaimId, claim: ClaimId) -> impl Iterator<Item = (&ProofHint, &Citation)> {
        let hints = self.hints.iter().filter(move |hint| hint.goal == goal);
        let all = hints.flat_map(|hint| hint.citations.iter().map(move |citation| (hint, citation)));
        all.filter(move |(_, citation)| self.name(citation.claim) == self.name(self.claim(claim).name))
    }

    pub fn claim(&self, claim: ClaimId) -> &Clause {
        match claim {
            ClaimId::Postcondition(function, at) => &self[function].ensures[at].clause,
            ClaimId::Proposition(proposition) => &self[proposition].claim,
        }
    }

    /// `root` and everything below it, parents first, in written order.
    pub fn walk(&self, root: ExprId) -> impl Iterator<Item = ExprId> + '_ {
        let mut pending = Vec::with_capacity(16);
        pending.push(root);
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            let first_child = pending.len();
            self[next].kind.push_children(&mut pending);
            pending[first_child..].reverse();
            Some(next)
        })
    }
}
