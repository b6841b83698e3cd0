//! Whether a program is well formed, as every later stage takes for granted.
//!
//! Builds with debug assertions ask this of what a front end gives, and of every program before it is run
//! or proved. Types are compared as base types, since ranges are for the prover.

use rustc_hash::FxHashSet;

use super::{
    Arithmetic, ConstructorId, DataId, EachKind, Expr, ExprId, ExprKind, Function, FunctionId, Literal,
    Pattern, Prim, Program, Scope, Slot, Type, with_stack,
};

/// The error says what is wrong, to whoever works on the code that built the program.
type Valid<T = ()> = Result<T, String>;

fn ensure(holds: bool, fault: &str) -> Valid {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

fn entry<'t, T>(table: &'t [T], index: usize, what: &str) -> Valid<&'t T> {
    table.get(index).ok_or_else(|| format!("there is no {what} {index}"))
}

fn same(found: &Type, wanted: &Type) -> Valid {
    if found.erase() == wanted.erase() { Ok(()) } else { Err(format!("{found:?} stands for {wanted:?}")) }
}

impl Program {
    pub fn validate(&self) -> Valid {
        let scope = &Scope::default();
        let mut validator = Validator { program: self, scope, bound: Vec::new(), seen: FxHashSet::default() };
        let within = |name| move |fault| format!("in «{}»: {fault}", self.name(name));
        for (id, data) in (0..).map(DataId).zip(&self.data) {
            validator.data(id).map_err(within(data.name))?;
        }
        // Nothing runs an invariant where it stands, so a proposition may take it over.
        validator.seen.clear();
        for function in &self.functions {
            validator.function(function).map_err(within(function.name))?;
        }
        for proposition in &self.propositions {
            let claim = &proposition.claim;
            validator.enter(&proposition.scope).map_err(within(claim.name))?;
            validator.expect(claim.condition, &Type::Bool).map_err(within(claim.name))?;
        }
        for hint in &self.hints {
            let mut claims = self.declarations().flat_map(|declaration| self.claims_of(declaration));
            ensure(claims.any(|claim| claim == hint.goal), "a proof hint is about no claim")?;
            validator.enter(&hint.scope)?;
            hint.facts.iter().try_for_each(|fact| validator.expect(*fact, &Type::Bool))?;
            hint.roots().skip(hint.facts.len()).try_for_each(|root| validator.expr(root).map(drop))?;
        }
        Ok(())
    }
}

struct Validator<'p> {
    program: &'p Program,
    scope: &'p Scope,
    /// The variables in scope, the innermost last.
    bound: Vec<Slot>,
    seen: FxHashSet<ExprId>,
}

impl<'p> Validator<'p> {
    fn data(&mut self, id: DataId) -> Valid {
        let data = &self.program[id];
        ensure(!data.is_record || data.constructors.len() == 1, "a record has one constructor")?;
        for constructor in &data.constructors {
            let constructor = entry(&self.program.constructors, constructor.index(), "constructor")?;
            ensure(constructor.data == id, "a constructor is of another type")?;
            constructor.fields.iter().try_for_each(|field| self.ty(&field.ty, usize::MAX))?;
        }
        for invariant in &data.invariants {
            self.enter(&invariant.scope)?;
            self.expect(invariant.clause.condition, &Type::Bool)?;
        }
        Ok(())
    }

    fn function(&mut self, function: &'p Function) -> Valid {
        self.enter(&function.scope)?;
        self.expect(function.body, &function.returns)?;
        function.measure.map(|measure| self.expr(measure)).transpose()?;
        self.bind(function.result, &function.returns)?;
        function.ensures.iter().try_for_each(|it| self.expect(it.clause.condition, &Type::Bool))?;
        self.bound.clear();
        for example in &function.examples {
            ensure(example.args.len() == function.scope.arity, "an example has the wrong number of inputs")?;
            example.args.iter().chain([&example.expected]).try_for_each(|it| self.expr(*it).map(drop))?;
        }
        Ok(())
    }

    fn enter(&mut self, scope: &'p Scope) -> Valid {
        ensure(scope.arity <= scope.locals.len(), "a parameter has no variable")?;
        ensure(scope.implied <= scope.requires.len(), "an implied precondition is missing")?;
        self.scope = scope;
        self.bound = (0..scope.arity as u32).map(Slot).collect();
        scope.params().iter().try_for_each(|param| self.ty(&param.ty, scope.type_params.len()))?;
        scope.requires.iter().try_for_each(|clause| self.expect(clause.condition, &Type::Bool))
    }

    fn ty(&self, ty: &Type, type_params: usize) -> Valid {
        match ty {
            Type::Param(position) => {
                ensure((*position as usize) < type_params, "a type parameter is unbound")?
            }
            Type::Data(data, _) => _ = entry(&self.program.data, data.index(), "type")?,
            _ => {}
        }
        ty.parts().try_for_each(|part| self.ty(part, type_params))
    }

    fn bind(&mut self, slot: Slot, ty: &Type) -> Valid {
        ensure(!self.bound.contains(&slot), "a variable is bound twice")?;
        self.bound.push(slot);
        same(&entry(&self.scope.locals, slot.index(), "variable")?.ty, ty)
    }

    fn expect(&mut self, expr: ExprId, wanted: &Type) -> Valid {
        same(self.expr(expr)?, wanted)
    }

    fn expect_all(&mut self, args: &[ExprId], params: &[Type]) -> Valid {
        ensure(args.len() == params.len(), "a call has the wrong number of arguments")?;
        args.iter().zip(params).try_for_each(|(arg, param)| self.expect(*arg, param))
    }

    fn expr(&mut self, id: ExprId) -> Valid<&'p Type> {
        let expr = entry(&self.program.exprs, id.index(), "expression")?;
        ensure(self.seen.insert(id), "an expression has two parents")?;
        self.ty(&expr.ty, self.scope.type_params.len())?;
        let outer = self.bound.len();
        with_stack(|| self.node(expr))?;
        self.bound.truncate(outer);
        Ok(&expr.ty)
    }

    fn node(&mut self, Expr { kind, ty, .. }: &Expr) -> Valid {
        match kind {
            ExprKind::Literal(literal) => ensure(is_literal_of(literal, ty), "a literal has another type"),
            ExprKind::Local(slot) => {
                ensure(self.bound.contains(slot), "a variable is not in scope")?;
                same(&self.scope.locals[slot.index()].ty, ty)
            }
            ExprKind::Let { slot, value, body } => {
                let value = self.expr(*value)?;
                self.bind(*slot, value)?;
                self.expect(*body, ty)
            }
            ExprKind::If { condition, then, otherwise } => {
                self.expect_all(&[*condition, *then, *otherwise], &[Type::Bool, ty.clone(), ty.clone()])
            }
            ExprKind::Logic { left, right, .. } => {
                self.expect_all(&[*left, *right], &[Type::Bool, Type::Bool])?;
                same(ty, &Type::Bool)
            }
            ExprKind::Match { scrutinee, arms } => {
                let subject = self.expr(*scrutinee)?;
                let outer = self.bound.len();
                arms.iter().try_for_each(|arm| {
                    self.bound.truncate(outer);
                    self.pattern(&arm.pattern, subject)?;
                    self.expect(arm.body, ty)
                })
            }
            ExprKind::Call { function, type_args, args } => {
                let (params, returns) = self.signature(*function, type_args)?;
                self.expect_all(args, &params)?;
                same(ty, &returns)
            }
            ExprKind::FunctionValue { function, type_args, captures } => {
                let (mut params, returns) = self.signature(*function, type_args)?;
                ensure(captures.is_sorted_by(|a, b| a.0 < b.0), "captures are out of order")?;
                for (position, value) in captures.iter().rev() {
                    self.expect(*value, entry(&params, *position, "parameter")?)?;
                    params.remove(*position);
                }
                same(ty, &Type::Function(params.into(), returns.into()))
            }
            ExprKind::Apply { callee, args } => match self.expr(*callee)? {
                Type::Function(params, returns) => self.expect_all(args, params).and(same(ty, returns)),
                other => Err(format!("{other:?} is applied")),
            },
            ExprKind::Construct { constructor, fields } => {
                self.fields(*constructor, fields, ty)?;
                let mut declared = self.program[*constructor].fields.iter().enumerate();
                let is_given = |position| fields.iter().any(|(given, _)| *given == position);
                ensure(declared.all(|(at, it)| it.optional || is_given(at)), "a field is left out")
            }
            ExprKind::Update { record, constructor, fields } => {
                self.expect(*record, ty)?;
                self.fields(*constructor, fields, ty)
            }
            ExprKind::Field { record, constructor, position } => {
                let record = self.expr(*record)?;
                same(ty, entry(&self.field_types(*constructor, record)?, *position, "field")?)
            }
            ExprKind::Is { value, constructor } => {
                let value = self.expr(*value)?;
                self.field_types(*constructor, value).and(same(ty, &Type::Bool))
            }
            ExprKind::List(items) => items.iter().try_for_each(|item| self.expect(*item, item_of(ty)?)),
            ExprKind::Prim { op, args } => {
                let operands =
                    args.iter().map(|arg| Ok(self.expr(*arg)?.erase())).collect::<Valid<Vec<_>>>()?;
                let is_typed = self.is_operation(*op, &operands, &ty.erase());
                if is_typed { Ok(()) } else { Err(format!("{op:?} does not make {ty:?} of {operands:?}")) }
            }
            ExprKind::Each { kind, list, item, body } => {
                let list = self.expr(*list)?;
                self.bind(*item, item_of(list)?)?;
                match kind {
                    EachKind::Map => self.expect(*body, item_of(ty)?),
                    EachKind::Filter => self.expect(*body, &Type::Bool).and(same(ty, list)),
                    EachKind::ForAll => self.expect(*body, &Type::Bool).and(same(ty, &Type::Bool)),
                }
            }
            ExprKind::Fold { list, start, accumulator, item, body } => {
                let list = self.expr(*list)?;
                self.expect(*start, ty)?;
                self.bind(*accumulator, ty)?;
                self.bind(*item, item_of(list)?)?;
                self.expect(*body, ty)
            }
            ExprKind::While { start, state, condition, body } => {
                self.expect(*start, ty)?;
                self.bind(*state, ty)?;
                self.expect_all(&[*condition, *body], &[Type::Bool, ty.clone()])
            }
            ExprKind::Exists { slot, witness, body } => {
                let declared = &entry(&self.scope.locals, slot.index(), "variable")?.ty;
                witness.map(|witness| self.expect(witness, declared)).transpose()?;
                self.bind(*slot, declared)?;
                self.expect(*body, &Type::Bool).and(same(ty, &Type::Bool))
            }
            ExprKind::Refine { value } => self.expect(*value, ty),
        }
    }

    /// The types of the parameters and of the result.
    fn signature(&self, function: FunctionId, type_args: &[Type]) -> Valid<(Vec<Type>, Type)> {
        let Function { scope, returns, .. } = entry(&self.program.functions, function.index(), "function")?;
        ensure(type_args.len() == scope.type_params.len(), "a call has the wrong number of type arguments")?;
        let params = scope.locals.iter().take(scope.arity).map(|param| param.ty.instantiate(type_args));
        Ok((params.collect(), returns.instantiate(type_args)))
    }

    /// Within a value of type `owner`, which `constructor` must build.
    fn field_types(&self, constructor: ConstructorId, owner: &Type) -> Valid<Vec<Type>> {
        let constructor = entry(&self.program.constructors, constructor.index(), "constructor")?;
        match owner {
            Type::Data(data, arguments) if *data == constructor.data => {
                Ok(constructor.fields.iter().map(|field| field.ty.instantiate(arguments)).collect())
            }
            _ => Err(format!("a constructor of {:?} is used on {owner:?}", constructor.data)),
        }
    }

    fn fields(&mut self, constructor: ConstructorId, fields: &[(usize, ExprId)], owner: &Type) -> Valid {
        let types = self.field_types(constructor, owner)?;
        fields.iter().try_for_each(|(position, value)| {
            let wanted = entry(&types, *position, "field")?;
            match self.expr(*value)? {
                Type::Nothing if self.program[constructor].fields[*position].optional => Ok(()),
                found => same(found, wanted),
            }
        })
    }

    fn pattern(&mut self, pattern: &Pattern, subject: &Type) -> Valid {
        let element = || if *subject == Type::Text { Ok(subject) } else { item_of(subject) };
        match pattern {
            Pattern::Empty => element().map(drop),
            Pattern::Cons { head, tail } => self.bind(*head, element()?).and(self.bind(*tail, subject)),
            Pattern::Literal(Literal::Nothing) | Pattern::Any(None) => Ok(()),
            Pattern::Literal(literal) => {
                ensure(is_literal_of(literal, subject), "a literal has another type")
            }
            Pattern::Variant { constructor, binds } => {
                let types = self.field_types(*constructor, subject)?;
                binds.iter().try_for_each(|(at, slot)| self.bind(*slot, entry(&types, *at, "field")?))
            }
            Pattern::Any(Some(slot)) => self.bind(*slot, subject),
        }
    }

    /// All the types are base types.
    fn is_operation(&self, op: Prim, operands: &[Type], result: &Type) -> bool {
        use Type::{
            BigDecimal, BigInteger, Bool, Decimal, ExactNatural, Fraction, List, Nothing, Number,
            SignedExact, Text, Word,
        };
        let is_numeric = |ty: &Type| scale_of(ty).is_some() || *ty == Fraction;
        let builds = |constructor| self.field_types(constructor, result).is_ok();
        match (op, operands, result) {
            (Prim::Arithmetic(Arithmetic::Multiply), [a, b], Decimal(scale) | BigDecimal(scale)) => {
                let is_big = |ty: &Type| matches!(ty, BigDecimal(_));
                (is_big(a) || is_big(b)) == is_big(result)
                    && scale_of(a).zip(scale_of(b)).is_some_and(|(a, b)| a + b == *scale)
            }
            (Prim::Imperative(op), ..) => op.is_typed(operands, result),
            (Prim::Arithmetic(_), [a, b], _) => is_numeric(a) && a == b && a == result,
            (Prim::Widen, [Decimal(own)], BigDecimal(scale)) => own == scale,
            (Prim::Widen, [integer], BigInteger | SignedExact) => {
                scale_of(integer).is_some() && integer.places().is_none()
            }
            (Prim::Round(_), [_, ..], Decimal(_) | BigDecimal(_))
            | (Prim::RoundQuotient(_), [_, _, ..], Decimal(_) | BigDecimal(_)) => {
                operands.iter().all(|factor| scale_of(factor).is_some())
            }
            (Prim::Wrapping(_) | Prim::Bitwise(_), [a, b], Word(_)) => a == b && a == result,
            (Prim::WideMultiply(record), [Word(a), Word(b)], _) => a == b && builds(record),
            (Prim::BitNot, [word], Word(_)) | (Prim::Shift(_), [word, Word(_) | Number(_)], Word(_)) => {
                word == result
            }
            (Prim::Compare(_), [a, b], Bool) => is_numeric(a) && a == b,
            (Prim::Equal | Prim::NotEqual, [a, b], Bool) => a == b || operands.contains(&Nothing),
            (Prim::Head, [List(item)], _) | (Prim::Item, [Number(_), List(item)], _) => **item == *result,
            (Prim::Tail, [list @ List(_)], _) => list == result,
            (Prim::Append | Prim::Prepend, [new, list @ List(item)], _) => *new == **item && list == result,
            (Prim::Contains, [List(item), wanted], Bool) => **item == *wanted,
            (Prim::Join, [List(item), Text], Text)
            | (Prim::Split, [Text, Text], List(item))
            | (Prim::Characters, [Text], List(item)) => **item == Text,
            (Prim::NonDecreasing, [List(item)], Bool) => is_numeric(item),
            (Prim::TryToNumber { parsed, failed }, [Text], _) => builds(parsed) && builds(failed),
            (Prim::ToText, [value], Text) => is_numeric(value) || matches!(value, Text | Bool | Nothing),
            (Prim::ToWord(word), [Number(_) | Word(_) | Text], Word(made)) => word == *made,
            (Prim::Percent, [Number(_), Number(_)], Number(_))
            | (Prim::Not, [Bool], Bool)
            | (Prim::Length, [List(_) | Text], Number(_))
            | (Prim::IsEmpty, [List(_) | Text], Bool)
            | (Prim::Head | Prim::Tail | Prim::Sha256, [Text], Text)
            | (Prim::Character, [Number(_), Text], Text)
            | (Prim::Substring, [Text, Number(_), Number(_)], Text)
            | (Prim::Concat, [Text, Text], Text)
            | (Prim::Contains | Prim::StartsWith, [Text, Text], Bool)
            | (Prim::CharacterCode, [Text], Number(_))
            | (Prim::CharacterByCode, [Number(_)], Text)
            | (Prim::ToNumber, [Text | Word(_)], Number(_))
            | (Prim::Floor, [Number(_)], Number(_))
            | (Prim::Floor, [Fraction], ExactNatural)
            | (Prim::FromDigits, [List(_)], ExactNatural | Fraction)
            | (Prim::Require | Prim::Assert, [Bool, Text], Bool)
            | (Prim::Unjudged, [Text], _) => true,
            _ => false,
        }
    }
}

fn item_of(list: &Type) -> Valid<&Type> {
    if let Type::List(item) = list { Ok(item) } else { Err(format!("{list:?} stands for a list")) }
}

/// Of a type that may be a factor of a decimal.
fn scale_of(ty: &Type) -> Option<u8> {
    match ty {
        Type::Number(_) | Type::ExactNatural | Type::BigInteger | Type::SignedExact | Type::Word(_) => {
            Some(0)
        }
        _ => ty.places(),
    }
}

fn is_literal_of(literal: &Literal, ty: &Type) -> bool {
    match literal {
        Literal::Number(_) => matches!(ty, Type::Number(_)),
        Literal::Integer(_) => matches!(ty, Type::ExactNatural | Type::BigInteger | Type::SignedExact),
        Literal::BigDecimal(decimal) => *ty == Type::BigDecimal(decimal.scale),
        Literal::Fraction(_) => *ty == Type::Fraction,
        Literal::Decimal { scale, .. } => *ty == Type::Decimal(*scale),
        Literal::Word(word, value) => *ty == Type::Word(*word) && word.admits(*value),
        Literal::Text(_) => *ty == Type::Text,
        Literal::Bool(_) => *ty == Type::Bool,
        Literal::Nothing => *ty == Type::Nothing,
    }
}
