//! Some declarations of a program as a program of their own.
//!
//! A slice numbers everything in the order of first mention and has no positions in the source, so
//! it is the same in whichever file those declarations stand and whatever stands beside them.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use super::{
    Citation, Clause, Constructor, ConstructorId, DataId, DataType, DeclarationId, Example, Expr, ExprId,
    ExprKind, Field, Function, FunctionId, Local, Name, Names, Pattern, Postcondition, Prim, Program,
    ProofHint, Proposition, PropositionId, Scope, Type, with_stack,
};
use crate::diagnostic::{FileId, Span};

/// Distinct items, in the order in which they were met.
#[derive(Clone)]
pub struct Numbering<T> {
    items: Vec<T>,
    numbers: FxHashMap<T, u32>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { items: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T: Copy + Eq + Hash> Numbering<T> {
    pub fn number(&mut self, item: T) -> u32 {
        *self.numbers.entry(item).or_insert_with(|| {
            self.items.push(item);
            self.items.len() as u32 - 1
        })
    }

    pub fn get(&self, item: T) -> Option<u32> {
        self.numbers.get(&item).copied()
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }
}

/// Each list says what the ids of `program` stand for in the whole.
pub struct Slice<'p> {
    whole: &'p Program,
    pub program: Program,
    /// Those that are copied, and then those that are only mentioned.
    pub functions: Numbering<FunctionId>,
    pub data: Numbering<DataId>,
    pub exprs: Vec<ExprId>,
    constructors: FxHashMap<ConstructorId, ConstructorId>,
}

/// What the span of a slice's expression or clause points at.
pub enum Origin {
    Expr(ExprId),
    /// The clause with this condition.
    Clause(ExprId),
}

impl Origin {
    pub fn of(span: Span) -> Origin {
        let expr = ExprId(span.start);
        if span.end == span.start { Origin::Expr(expr) } else { Origin::Clause(expr) }
    }
}

impl<'p> Slice<'p> {
    /// Only the first `focused` of `declarations` bring their examples and hints. It is a whole program if
    /// `declarations` mention no other function.
    pub fn new(whole: &'p Program, declarations: &[DeclarationId], focused: usize) -> Self {
        let mut slice = Slice {
            whole,
            program: Program {
                dialect: whole.dialect,
                names: Names::new(whole.names.reader),
                ..Program::default()
            },
            functions: Numbering::default(),
            data: Numbering::default(),
            exprs: Vec::new(),
            constructors: FxHashMap::default(),
        };
        for function in declarations.iter().filter_map(|declaration| declaration.as_function()) {
            slice.functions.number(function);
        }
        for (position, declaration) in declarations.iter().enumerate() {
            slice.declaration(*declaration, position < focused);
        }
        // Fields may mention further types.
        let mut next = 0;
        while let Some(data) = slice.data.items().get(next).copied() {
            for original in &whole[data].constructors {
                let fields = whole[*original].fields.iter().map(|field| slice.field(field)).collect();
                slice.program.constructors[slice.constructors[original].index()].fields = fields;
            }
            next += 1;
        }
        slice
    }

    fn declaration(&mut self, declaration: DeclarationId, is_focused: bool) {
        let whole = self.whole;
        let copy = match declaration {
            DeclarationId::Function(function) => DeclarationId::Function(self.function(function, is_focused)),
            DeclarationId::Proposition(proposition) => {
                let Proposition { scope, claim } = &whole[proposition];
                let copy = Proposition { scope: self.scope(scope), claim: self.clause(claim) };
                self.program.propositions.push(copy);
                DeclarationId::Proposition(PropositionId(self.program.propositions.len() as u32 - 1))
            }
        };
        for hint in whole.hints.iter().filter(|hint| is_focused && hint.goal.declaration() == declaration) {
            let ProofHint { goal, steps, scope, facts, measures, citations } = hint;
            let goal = copy.claim(goal.position());
            let scope = self.scope(scope);
            let (facts, measures) = (self.each(facts), self.each(measures));
            let cited = |it: &Citation| Citation { claim: self.name(it.claim), args: self.each(&it.args) };
            let citations = citations.iter().map(cited).collect();
            self.program.hints.push(ProofHint { goal, steps: *steps, scope, facts, measures, citations });
        }
    }

    fn function(&mut self, function: FunctionId, is_focused: bool) -> FunctionId {
        let Function {
            name,
            total,
            opaque,
            scope,
            returns,
            body,
            result,
            ensures,
            measure,
            examples,
            span: _,
        } = &self.whole[function];
        let span = Span { file: FileId::ROOT, start: 0, end: 0 };
        let copy = Function {
            name: self.name(*name),
            total: *total,
            opaque: *opaque,
            scope: self.scope(scope),
            returns: self.ty(returns),
            body: self.expr(*body),
            result: *result,
            ensures: ensures
                .iter()
                .map(|it| Postcondition { clause: self.clause(&it.clause), ..*it })
                .collect(),
            measure: measure.map(|measure| self.expr(measure)),
            examples: (examples.iter().filter(|_| is_focused))
                .map(|example| Example {
                    name: self.name(example.name),
                    args: self.each(&example.args),
                    expected: self.expr(example.expected),
                    span,
                })
                .collect(),
            span,
        };
        let id = FunctionId(self.program.functions.len() as u32);
        self.program.functions.push(copy);
        self.program.shadowed.extend(self.whole.shadowed.contains(&function).then_some(id));
        id
    }

    fn name(&mut self, name: Name) -> Name {
        self.program.names.copy(&self.whole.names, name)
    }

    fn scope(&mut self, Scope { type_params, arity, locals, requires, implied }: &Scope) -> Scope {
        Scope {
            type_params: type_params.iter().map(|name| self.name(*name)).collect(),
            arity: *arity,
            locals: locals.iter().map(|it| Local { name: self.name(it.name), ty: self.ty(&it.ty) }).collect(),
            requires: requires.iter().map(|clause| self.clause(clause)).collect(),
            implied: *implied,
        }
    }

    fn clause(&mut self, clause: &Clause) -> Clause {
        let name = self.name(clause.name);
        let condition = self.expr(clause.condition);
        Clause {
            name,
            condition,
            span: Span { file: FileId::ROOT, start: condition.0, end: condition.0 + 1 },
        }
    }

    fn field(&mut self, field: &Field) -> Field {
        Field { name: self.name(field.name), ty: self.ty(&field.ty), optional: field.optional }
    }

    fn ty(&mut self, ty: &Type) -> Type {
        match ty {
            Type::List(item) => Type::list_of(self.ty(item)),
            Type::Data(data, arguments) => {
                Type::Data(self.data_type(*data), arguments.iter().map(|it| self.ty(it)).collect())
            }
            Type::Function(params, result) => {
                Type::Function(params.iter().map(|it| self.ty(it)).collect(), self.ty(result).into())
            }
            _ => ty.clone(),
        }
    }

    fn data_type(&mut self, original: DataId) -> DataId {
        let whole = self.whole;
        let data = DataId(self.data.number(original));
        if data.index() == self.program.data.len() {
            let mut constructors = Vec::new();
            for constructor in &whole[original].constructors {
                let id = ConstructorId(self.program.constructors.len() as u32);
                let name = self.name(whole[*constructor].name);
                self.program.constructors.push(Constructor { name, data, fields: Vec::new() });
                self.constructors.insert(*constructor, id);
                constructors.push(id);
            }
            let name = self.name(whole[original].name);
            self.program.data.push(DataType {
                name,
                variances: whole[original].variances.clone(),
                is_record: whole[original].is_record,
                is_wildcard: whole[original].is_wildcard,
                constructors,
                invariants: Vec::new(),
            });
        }
        data
    }

    fn each(&mut self, exprs: &[ExprId]) -> Vec<ExprId> {
        exprs.iter().map(|expr| self.expr(*expr)).collect()
    }

    fn expr(&mut self, original: ExprId) -> ExprId {
        let Expr { kind, ty, span: _ } = &self.whole[original];
        let mut kind = kind.clone();
        let ty = self.ty(ty);
        if let ExprKind::Call { function, type_args, .. }
        | ExprKind::FunctionValue { function, type_args, .. } = &mut kind
        {
            *function = FunctionId(self.functions.number(*function));
            type_args.iter_mut().for_each(|ty| *ty = self.ty(ty));
        }
        for constructor in constructors_in(&mut kind) {
            self.data_type(self.whole[*constructor].data);
            *constructor = self.constructors[constructor];
        }
        for child in kind.children_mut() {
            *child = with_stack(|| self.expr(*child));
        }
        let id = self.exprs.len() as u32;
        self.exprs.push(original);
        self.program.exprs.push(Expr { kind, ty, span: Span { file: FileId::ROOT, start: id, end: id } });
        ExprId(id)
    }
}

fn constructors_in(kind: &mut ExprKind) -> Vec<&mut ConstructorId> {
    match kind {
        ExprKind::Construct { constructor, .. }
        | ExprKind::Update { constructor, .. }
        | ExprKind::Field { constructor, .. }
        | ExprKind::Is { constructor, .. }
        | ExprKind::Prim { op: Prim::WideMultiply(constructor), .. } => vec![constructor],
        ExprKind::Prim { op: Prim::TryToNumber { parsed, failed }, .. } => vec![parsed, failed],
        ExprKind::Match { arms, .. } => (arms.iter_mut())
            .filter_map(|arm| match &mut arm.pattern {
                Pattern::Variant { constructor, .. } => Some(constructor),
                _ => None,
            })
            .collect(),
        _ => Vec::new(),
    }
}

impl Hash for Slice<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Taken apart in full, so that a new table cannot be left out unnoticed. Some stay empty here.
        let Program {
            names,
            data,
            constructors,
            functions,
            propositions,
            hints,
            exprs,
            dialect,
            shadowed,
            outline: _,
            plans: _,
            library: _,
            out_of_scope: _,
            library_faults: _,
        } = &self.program;
        names.hash(state);
        (data, constructors, functions, propositions, hints, exprs, dialect.name()).hash(state);
        self.program.function_ids().for_each(|function| shadowed.contains(&function).hash(state));
    }
}
