//! "The input holds no special number", as an expression.
//!
//! It must be true of every ordinary input. It says nothing of functions, of values of a type parameter and of types
//! past a limit, which only makes the claim under it harder to prove.

use flang_lang::diagnostic::Span;
use flang_lang::ir::{
    Arm, ClaimId, Comparison, Connective, ConstructorId, DeclarationId, EachKind, Expr, ExprId, ExprKind,
    Function, FunctionId, Literal, Local, NumberKind, Pattern, Prim, Program, Scope, Slot, Type,
};

use crate::inputs::types_within;

/// A type that holds itself at ever larger arguments has instances without end.
const MOST_TYPES: usize = 200;

pub struct Builder {
    program: Program,
    /// The function that tests each record or sum, with the number of type parameters that it takes.
    tests: Vec<(Type, usize, FunctionId)>,
    span: Span,
}

/// Makes a fresh expression for one value, since no expression has two parents.
type Read<'r> = &'r dyn Fn(&mut Builder) -> ExprId;

impl Builder {
    pub fn new(program: &Program) -> Self {
        Builder { program: program.clone(), tests: Vec::new(), span: Span::default() }
    }

    pub fn finish(self) -> Program {
        self.program
    }

    pub fn add_premise(&mut self, claim: ClaimId) {
        let mut scope = self.program.scope(claim.declaration()).clone();
        let types: Vec<_> = scope.params().iter().map(|param| param.ty.clone()).collect();
        let right = self.program.claim(claim).condition;
        self.span = self.program[right].span;
        let tests =
            (0..).map(Slot).zip(&types).filter_map(|(slot, ty)| self.test_local(&mut scope, slot, ty));
        let tests = tests.collect();
        let left = self.all(tests);
        let condition = self.boolean(ExprKind::Logic { connective: Connective::Implies, left, right });
        self.replace(claim, scope, condition);
    }

    /// So that no time goes into it.
    pub fn make_trivial(&mut self, claim: ClaimId) {
        let condition = self.all(Vec::new());
        self.replace(claim, self.program.scope(claim.declaration()).clone(), condition);
    }

    fn replace(&mut self, claim: ClaimId, scope: Scope, condition: ExprId) {
        match claim {
            ClaimId::Postcondition(function, at) => {
                let function = &mut self.program.functions[function.index()];
                function.scope = scope;
                function.ensures[at].clause.condition = condition;
            }
            ClaimId::Proposition(proposition) => {
                let proposition = &mut self.program.propositions[proposition.index()];
                proposition.scope = scope;
                proposition.claim.condition = condition;
            }
        }
    }

    fn test_local(&mut self, scope: &mut Scope, slot: Slot, ty: &Type) -> Option<ExprId> {
        self.test(scope, &|it| it.push(ExprKind::Local(slot), ty), ty)
    }

    /// `None` if there is nothing to test.
    fn test(&mut self, scope: &mut Scope, read: Read, ty: &Type) -> Option<ExprId> {
        types_within(&self.program, vec![ty], false).iter().find(|it| matches!(it, Type::Number(_)))?;
        match ty {
            Type::Number(kind) => Some(self.test_number(read, *kind)),
            Type::List(item_type) => {
                let item = self.new_local(scope, item_type);
                let body = self.test_local(scope, item, item_type)?;
                let list = read(self);
                Some(self.boolean(ExprKind::Each { kind: EachKind::ForAll, list, item, body }))
            }
            Type::Data(..) => {
                let function = self.function_for(ty, scope)?;
                let type_args = (0..scope.type_params.len() as u32).map(Type::Param).collect();
                let args = vec![read(self)];
                Some(self.boolean(ExprKind::Call { function, type_args, args }))
            }
            _ => None,
        }
    }

    fn test_number(&mut self, read: Read, kind: NumberKind) -> ExprId {
        let bounds = [(Comparison::AtLeast, f64::MIN), (Comparison::AtMost, f64::MAX)];
        let bounds =
            bounds.into_iter().filter(|_| !kind.is_integral()).map(|(it, end)| (Prim::Compare(it), end));
        let tests = bounds.chain([(Prim::NotEqual, -0.0)]).map(|(op, number)| {
            let args = vec![read(self), self.push(ExprKind::Literal(Literal::Number(number)), &Type::NUMBER)];
            self.boolean(ExprKind::Prim { op, args })
        });
        let tests = tests.collect();
        self.all(tests)
    }

    /// It has the type parameters of `caller`, which `ty` may mention.
    fn function_for(&mut self, ty: &Type, caller: &Scope) -> Option<FunctionId> {
        let Type::Data(data, _) = ty else { return None };
        let type_params = caller.type_params.clone();
        let known = self.tests.iter().find(|(tested, count, _)| tested == ty && *count == type_params.len());
        if let Some((.., function)) = known {
            return Some(*function);
        }
        if self.tests.len() >= MOST_TYPES || ty.is_overgrown() {
            return None;
        }
        let function = FunctionId(self.program.functions.len() as u32);
        self.tests.push((ty.clone(), type_params.len(), function));
        let mut scope = Scope { type_params, arity: 1, ..Scope::default() };
        let value = self.new_local(&mut scope, ty);
        let result = self.new_local(&mut scope, &Type::Bool);
        // Its place is taken first, since its body may call it.
        let declared = Function {
            name: self.program.names.get_or_intern("is ordinary"),
            total: true,
            opaque: false,
            scope: Scope::default(),
            returns: Type::Bool,
            body: ExprId(0),
            result,
            ensures: Vec::new(),
            measure: None,
            examples: Vec::new(),
            span: self.span,
        };
        self.program.functions.push(declared);
        self.program.library.insert(DeclarationId::Function(function));
        self.program.shadowed.insert(function);

        let constructors = self.program[*data].constructors.clone();
        let body = if self.program[*data].is_record {
            self.test_record(&mut scope, value, ty, constructors[0])
        } else {
            let arms = constructors.into_iter().map(|it| self.test_variant(&mut scope, ty, it)).collect();
            let scrutinee = self.push(ExprKind::Local(value), ty);
            self.boolean(ExprKind::Match { scrutinee, arms })
        };
        let declared = &mut self.program.functions[function.index()];
        declared.scope = scope;
        declared.body = body;
        Some(function)
    }

    fn test_record(
        &mut self,
        scope: &mut Scope,
        value: Slot,
        ty: &Type,
        constructor: ConstructorId,
    ) -> ExprId {
        let mut tests = Vec::new();
        for (position, field_type) in self.field_types(constructor, ty).iter().enumerate() {
            let read = |it: &mut Builder| {
                let record = it.push(ExprKind::Local(value), ty);
                it.push(ExprKind::Field { record, constructor, position }, field_type)
            };
            let Some(mut test) = self.test(scope, &read, field_type) else { continue };
            if self.program[constructor].fields[position].optional {
                let args = vec![read(self), self.push(ExprKind::Literal(Literal::Nothing), &Type::Nothing)];
                let left = self.boolean(ExprKind::Prim { op: Prim::Equal, args });
                test = self.boolean(ExprKind::Logic { connective: Connective::Or, left, right: test });
            }
            tests.push(test);
        }
        self.all(tests)
    }

    fn test_variant(&mut self, scope: &mut Scope, ty: &Type, constructor: ConstructorId) -> Arm {
        let mut binds = Vec::new();
        let mut tests = Vec::new();
        for (position, field_type) in self.field_types(constructor, ty).iter().enumerate() {
            let slot = self.new_local(scope, field_type);
            binds.push((position, slot));
            tests.extend(self.test_local(scope, slot, field_type));
        }
        Arm { pattern: Pattern::Variant { constructor, binds }, body: self.all(tests) }
    }

    fn field_types(&self, constructor: ConstructorId, ty: &Type) -> Vec<Type> {
        let arguments: Vec<_> = ty.parts().cloned().collect();
        self.program[constructor].fields.iter().map(|field| field.ty.instantiate(&arguments)).collect()
    }

    fn new_local(&mut self, scope: &mut Scope, ty: &Type) -> Slot {
        scope.locals.push(Local { name: self.program.names.get_or_intern("value"), ty: ty.clone() });
        Slot(scope.locals.len() as u32 - 1)
    }

    fn all(&mut self, tests: Vec<ExprId>) -> ExprId {
        let and = |left, right| self.boolean(ExprKind::Logic { connective: Connective::And, left, right });
        tests.into_iter().reduce(and).unwrap_or_else(|| self.boolean(ExprKind::Literal(Literal::Bool(true))))
    }

    fn boolean(&mut self, kind: ExprKind) -> ExprId {
        self.push(kind, &Type::Bool)
    }

    fn push(&mut self, kind: ExprKind, ty: &Type) -> ExprId {
        self.program.exprs.push(Expr { kind, ty: ty.clone(), span: self.span });
        ExprId(self.program.exprs.len() as u32 - 1)
    }
}
