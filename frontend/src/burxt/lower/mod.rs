//! From the typed form to the ir, which has values and no variables that change.
//!
//! Each write binds a new slot, `flow` joins the paths of a branch, and `loops` makes the changed variables the
//! state of a fold or a `while`. A function gives the final values of its `mutable` parameters beside its result.
//! Nothing is lowered twice, so the ir grows as the source does.

mod calls;
mod counting;
mod expression;
mod flow;
mod function;
mod lengths;
mod loops;
mod statement;
mod types;

use flang_lang::diagnostic::Span;
use flang_lang::ir::{
    DeclarationId, ExprId, ExprKind, FunctionId, INT, Literal, Local, Prim, Program, Slot, Type,
};
use rustc_hash::FxHashMap;

use self::flow::Flow;
use self::loops::Loop;
use self::types::Types;
use super::declared::{Declarations, Ty};
use super::dialect::Burxt;
use super::sharing::Summary;
use super::typed::{Expr, Function, Var};
use crate::emit;

pub struct Lowerer<'l> {
    declarations: &'l Declarations<'l>,
    functions: &'l [Function],
    summaries: &'l [Summary],
    program: Program,
    types: Types,
    /// What the callers of a function with an unknown result call in its place.
    stubs: FxHashMap<FunctionId, FunctionId>,
}

/// The function of the ir that is being written.
struct Body<'b, 'l> {
    out: &'b mut Lowerer<'l>,
    locals: Vec<Local>,
    frame: Frame<'l>,
    flow: Flow,
    /// The innermost one.
    within: Option<Loop>,
    /// The counter that tells unknown values apart. It comes after the variables.
    tick: Var,
    /// The value that the measure had on entry.
    measure: Option<Slot>,
}

/// The function whose variables an expression names. In a callee's contract it is that callee.
#[derive(Default)]
struct Frame<'l> {
    function: Option<(FunctionId, &'l Function)>,
    /// What its type parameters stand for, unless that is themselves.
    type_args: Vec<Ty>,
    /// By variable.
    slots: Vec<Option<Slot>>,
    is_clause: bool,
    /// The operands of `old` that have been evaluated.
    olds: FxHashMap<*const Expr, Slot>,
    /// In a postcondition: the slot of what the function gave, and the parameters whose final values are in it.
    outcome: Option<(Slot, Vec<Var>)>,
}

impl<'l> Lowerer<'l> {
    pub fn lower_all(
        declarations: &'l Declarations,
        functions: &'l [Function],
        summaries: &'l [Summary],
    ) -> Self {
        let mut program = Program { dialect: &Burxt, ..Program::default() };
        program.names.source = flang_lang::diagnostic::Lang::En;
        let types = Types::declare(declarations, &mut program);
        let ids = || (0..functions.len() as u32).map(FunctionId);
        let unknown: Vec<_> = ids()
            .filter(|it| summaries[it.index()].is_unknown && functions[it.index()].body.is_ok())
            .collect();
        let stubs = unknown.iter().copied().zip((functions.len() as u32..).map(FunctionId)).collect();
        let mut lowerer = Lowerer { declarations, functions, summaries, program, types, stubs };
        for id in ids() {
            let function = lowerer.body().function(id);
            lowerer.program.functions.push(function);
        }
        for id in unknown {
            let stub = lowerer.body().stub(id);
            lowerer.program.functions.push(stub);
            let stub = lowerer.stubs[&id];
            lowerer.program.library.insert(DeclarationId::Function(stub));
            lowerer.program.shadowed.insert(stub);
            lowerer.program.out_of_scope.functions.insert(stub);
        }
        lowerer
    }

    /// A function with no parameters that gives `value`.
    pub fn constant(&mut self, name: &str, value: &Expr) -> FunctionId {
        let function = self.body().constant(name, value);
        self.program.functions.push(function);
        FunctionId(self.program.functions.len() as u32 - 1)
    }

    pub fn finish(self) -> Program {
        self.program
    }

    fn body(&mut self) -> Body<'_, 'l> {
        Body {
            out: self,
            locals: Vec::new(),
            frame: Frame::default(),
            flow: Flow::none(),
            within: None,
            tick: Var(0),
            measure: None,
        }
    }

    /// The parameters of `id` whose final values it gives beside its result.
    fn returned(&self, id: FunctionId) -> Vec<Var> {
        let function = &self.functions[id.index()];
        let staleness = &self.summaries[id.index()].staleness;
        (0..function.arity).map(Var).filter(|it| function.is_returned(*it, staleness[it.0])).collect()
    }
}

impl Body<'_, '_> {
    fn ty(&mut self, ty: &Ty) -> Type {
        self.out.types.of(&mut self.out.program, &ty.instantiate(&self.frame.type_args))
    }

    fn type_of(&self, expr: ExprId) -> Type {
        self.out.program[expr].ty.clone()
    }

    fn slot(&mut self, name: &str, ty: Type) -> Slot {
        self.locals.push(Local { name: self.out.program.names.get_or_intern(name), ty });
        Slot(self.locals.len() as u32 - 1)
    }

    fn name_of(&self, variable: Var) -> String {
        let declared = self.frame.function.and_then(|(_, function)| function.variables.get(variable.0));
        declared.map_or("_", |it| &it.name).to_owned()
    }

    fn node(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        emit::expr(&mut self.out.program, kind, ty, span)
    }

    fn prim(&mut self, op: impl Into<Prim>, args: impl Into<Vec<ExprId>>, ty: Type, span: Span) -> ExprId {
        self.node(ExprKind::Prim { op: op.into(), args: args.into() }, ty, span)
    }

    fn local(&mut self, slot: Slot, span: Span) -> ExprId {
        self.node(ExprKind::Local(slot), self.locals[slot.index()].ty.clone(), span)
    }

    fn int(&mut self, value: i64, span: Span) -> ExprId {
        self.node(ExprKind::Literal(Literal::Word(INT, value.into())), Type::Word(INT), span)
    }

    fn flag(&mut self, value: bool, span: Span) -> ExprId {
        self.node(ExprKind::Literal(Literal::Bool(value)), Type::Bool, span)
    }

    /// For a message, and so not in bytes.
    fn words(&mut self, text: &str, span: Span) -> ExprId {
        self.node(ExprKind::Literal(Literal::Text(text.into())), Type::Text, span)
    }

    fn choice(&mut self, [condition, then, otherwise]: [ExprId; 3], span: Span) -> ExprId {
        self.node(ExprKind::If { condition, then, otherwise }, self.type_of(then), span)
    }

    /// Goes on if `condition` holds, and otherwise stops with a fault that quotes `rule`.
    fn require(&mut self, condition: ExprId, rule: &str, span: Span) {
        let rule = self.words(rule, span);
        let check = self.prim(Prim::Require, [condition, rule], Type::Bool, span);
        self.bind("_", check);
    }
}

/// For a node that stands for nothing in the source.
fn made_up(span: Span) -> Span {
    Span { end: span.start, ..span }
}
