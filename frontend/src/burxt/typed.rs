//! Functions whose names and types are resolved. They still have statements, and variables that change.

use std::cell::Cell;

use flang_lang::diagnostic::Span;
use flang_lang::ir::{Connective, ConstructorId, FunctionId, Literal, Prim, with_stack};

use super::declared::{Lowered, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub usize);

pub struct Variable {
    pub name: String,
    pub ty: Ty,
    pub is_mutable: bool,
    /// Of its name where it is bound, if it is written.
    pub span: Option<Span>,
    /// It can change, and a `dynamic` refers to it.
    pub is_cell: bool,
}

pub struct Function {
    /// The parameters, then `result`, then the locals.
    pub variables: Vec<Variable>,
    pub arity: usize,
    pub requires: Vec<Lowered<Expr>>,
    pub ensures: Vec<Lowered<Expr>>,
    pub measure: Option<Expr>,
    /// The error is why it is not judged.
    pub body: Lowered<Block>,
    /// It has a `return tail`, after which Burxt checks no postcondition.
    pub skips_postconditions: bool,
}

pub type Block = Vec<Statement>;

pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

pub enum StatementKind {
    Let(Var, Expr),
    /// `target` is a [place](Expr::place), or an item of one.
    Assign {
        target: Expr,
        value: Expr,
    },
    Evaluate(Expr),
    Return(Expr),
    If {
        condition: Expr,
        then: Block,
        otherwise: Block,
    },
    Match {
        scrutinee: Expr,
        arms: Vec<(Pattern, Block)>,
    },
    While {
        condition: Expr,
        body: Block,
    },
    /// Over a range, or over an array whose length the body cannot change.
    For {
        variable: Var,
        items: Expr,
        body: Block,
    },
    Break,
    Continue,
}

pub enum Pattern {
    Variant(ConstructorId, Vec<Var>),
    Literal(Literal),
    Any,
}

pub struct Expr {
    pub operation: Operation,
    /// In the order of evaluation.
    pub operands: Vec<Expr>,
    pub ty: Ty,
    pub span: Span,
    pub staleness: Cell<Staleness>,
}

/// What of a value may have been changed through another name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Staleness {
    #[default]
    Nothing,
    Items,
    Everything,
}

#[derive(Clone)]
pub enum Operation {
    Literal(Literal),
    Variable(Var),
    /// Of a class or a tuple, by position.
    Field(usize),
    /// One that changes no variable.
    Prim(Prim),
    Logic(Connective),
    /// A condition, and the two values.
    Choice,
    FloorQuotient,
    Remainder,
    ShiftInZeros,
    /// A class, a variant, or with no constructor a tuple.
    Construct(Option<ConstructorId>),
    Array,
    /// These two change their first operand, and give its new length.
    Push,
    Truncate,
    /// `?`, with the variants of its operand and the failure of the function's result.
    Try {
        success: ConstructorId,
        failure: ConstructorId,
        returned: ConstructorId,
    },
    Old,
    /// A variable as a `dynamic`.
    Borrow,
    Call(FunctionId, Vec<Ty>),
    /// One of these methods, by the class of the first operand: a `dynamic`, or a value of a type parameter.
    Dispatch {
        methods: Vec<FunctionId>,
        is_mutating: bool,
    },
    /// A call into C or the system, with the range of each argument that has a narrower one than `Int`.
    External {
        name: String,
        ranges: Vec<Option<(i64, i64)>>,
    },
}

impl Expr {
    pub fn new(operation: Operation, operands: impl Into<Vec<Expr>>, ty: Ty, span: Span) -> Expr {
        Expr { operation, operands: operands.into(), ty, span, staleness: Cell::default() }
    }

    pub fn prim(op: impl Into<Prim>, operands: impl Into<Vec<Expr>>, ty: Ty, span: Span) -> Expr {
        Expr::new(Operation::Prim(op.into()), operands, ty, span)
    }

    pub fn is(&self, op: impl Into<Prim>) -> bool {
        matches!(self.operation, Operation::Prim(own) if own == op.into())
    }

    /// The variable and the positions of the fields, if it is only those.
    pub fn place(&self) -> Option<(Var, Vec<usize>)> {
        let mut path = Vec::new();
        let mut expr = self;
        while let Operation::Field(position) = expr.operation {
            path.insert(0, position);
            expr = &expr.operands[0];
        }
        if let Operation::Variable(root) = expr.operation { Some((root, path)) } else { None }
    }

    /// It and all its parts, parents first.
    pub fn walk(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|expr| pending.extend(expr.operands.iter().rev())))
    }

    pub fn callees(&self) -> &[FunctionId] {
        match &self.operation {
            Operation::Call(function, _) => std::slice::from_ref(function),
            Operation::Dispatch { methods, .. } => methods,
            _ => &[],
        }
    }

    /// The operands whose storage the operation itself may change.
    pub fn changed_operands<'e>(&'e self, functions: &'e [Function]) -> impl Iterator<Item = &'e Expr> {
        let is_changed = move |at: usize| match self.operation {
            Operation::Call(function, _) => functions[function.index()].variables[at].is_mutable,
            Operation::Push | Operation::Truncate | Operation::Dispatch { is_mutating: true, .. } => at == 0,
            _ => false,
        };
        self.operands.iter().enumerate().filter(move |(at, _)| is_changed(*at)).map(|(_, operand)| operand)
    }
}

impl Drop for Expr {
    fn drop(&mut self) {
        if !self.operands.is_empty() {
            with_stack(|| self.operands.clear());
        }
    }
}

impl Statement {
    /// Its own, without those of its blocks.
    pub fn exprs(&self) -> Vec<&Expr> {
        use StatementKind::*;
        match &self.kind {
            Assign { target, value } => vec![value, target],
            Let(_, only) | Evaluate(only) | Return(only) => vec![only],
            If { condition: only, .. } | While { condition: only, .. } => vec![only],
            Match { scrutinee: only, .. } | For { items: only, .. } => vec![only],
            Break | Continue => Vec::new(),
        }
    }

    pub fn blocks(&self) -> Vec<&Block> {
        match &self.kind {
            StatementKind::If { then, otherwise, .. } => vec![then, otherwise],
            StatementKind::Match { arms, .. } => arms.iter().map(|(_, body)| body).collect(),
            StatementKind::While { body, .. } | StatementKind::For { body, .. } => vec![body],
            _ => Vec::new(),
        }
    }

    pub fn is_loop(&self) -> bool {
        matches!(self.kind, StatementKind::While { .. } | StatementKind::For { .. })
    }
}

/// The statements of `block` at any depth, but for those inside a statement that is not to be `entered`.
pub fn statements(block: &[Statement], entered: fn(&Statement) -> bool) -> impl Iterator<Item = &Statement> {
    let mut pending: Vec<_> = block.iter().rev().collect();
    std::iter::from_fn(move || {
        let next = pending.pop()?;
        pending.extend(next.blocks().into_iter().filter(|_| entered(next)).flatten().rev());
        Some(next)
    })
}

/// Every expression of `block`, at any depth.
pub fn exprs(block: &[Statement]) -> impl Iterator<Item = &Expr> {
    statements(block, |_| true).flat_map(Statement::exprs).flat_map(Expr::walk)
}
