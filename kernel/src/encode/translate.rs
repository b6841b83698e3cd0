//! Symbolic evaluation of expressions, in the evaluator's order.

use flang_lang::ir::{
    Arm, Connective, ConstructorId, DeclarationId, ExprId, ExprKind, FunctionId, Imperative, Literal,
    Pattern, Prim, Scope, Slot, Type, with_stack,
};
use flang_lang::termination::Guard;
use rustc_hash::{FxHashMap, FxHashSet};

use super::refinement::Refinement;
use super::{Encoded, Encoder, fits, primitive};
use crate::logic::{Constant, Ctor, Head, Logic, LoopKind, Op, Outcome, Sort, Term};
use crate::unknown::UnknownReason;

/// Of one body or claim.
const MAX_EXPRESSIONS: usize = 200_000;

/// A place where evaluation needs something to be so.
#[derive(Clone, Debug)]
pub(super) struct Obligation {
    pub expr: ExprId,
    /// Evaluation gets here. Inside a loop this mentions a variable for the item, and is then only a
    /// necessary condition.
    pub reached: Term,
    pub in_loop: bool,
    pub kind: ObligationKind,
}

#[derive(Clone, Debug)]
pub(super) enum ObligationKind {
    /// Evaluation fails here unless this holds.
    NoFault(Term),
    /// A deferred typing obligation.
    Fits(Refinement),
    /// A call, or a function value applied to any arguments of the right types.
    Call { function: FunctionId, type_args: Vec<Type>, args: Vec<Term>, direct: bool },
}

/// The terms that the parts of an expression came to, by which an explanation finds its way back to the source.
#[derive(Default)]
pub struct Reading {
    pub values: FxHashMap<ExprId, Term>,
    /// Of each branch: what chooses it.
    pub conditions: FxHashMap<ExprId, Term>,
    /// What a loop binds is a variable.
    pub locals: Vec<Option<Term>>,
}

pub(super) struct Translation<'e, 'p> {
    encoder: &'e Encoder<'p>,
    pub(super) logic: &'e Logic<'p>,
    declaration: DeclarationId,
    scope: &'p Scope,
    type_args: &'e [Type],
    locals: Vec<Option<Term>>,
    /// What is true whenever evaluation is at the current point.
    path: Vec<Term>,
    null_checks: FxHashSet<ExprId>,
    pub(super) loop_depth: usize,
    expressions: usize,
    /// Collected only if this is set.
    pub obligations: Option<Vec<Obligation>>,
    reading: Option<Reading>,
}

impl<'e, 'p> Translation<'e, 'p> {
    pub fn new(encoder: &'e Encoder<'p>, of: DeclarationId, type_args: &'e [Type], args: &[Term]) -> Self {
        Self::in_scope(encoder, of, encoder.logic.program.scope(of), type_args, args)
    }

    /// `args` are the values of the first locals of `scope`.
    pub fn in_scope(
        encoder: &'e Encoder<'p>,
        declaration: DeclarationId,
        scope: &'p Scope,
        type_args: &'e [Type],
        args: &[Term],
    ) -> Self {
        let mut locals: Vec<_> = args.iter().copied().map(Some).collect();
        locals.resize(scope.locals.len(), None);
        Self {
            encoder,
            logic: &encoder.logic,
            declaration,
            scope,
            type_args,
            locals,
            path: Vec::new(),
            null_checks: FxHashSet::default(),
            loop_depth: 0,
            expressions: 0,
            obligations: None,
            reading: None,
        }
    }

    pub fn bind(&mut self, slot: Slot, value: Term) {
        self.locals[slot.index()] = Some(value);
    }

    pub fn assume(&mut self, condition: Term) {
        self.path.push(condition);
    }

    pub fn outcome(&mut self, expr: ExprId) -> Encoded<Outcome> {
        self.null_checks.extend(self.logic.program.null_checks(expr));
        self.under(self.logic.bool(true), expr)
    }

    /// That each precondition holds. Each is evaluated only if those before it hold.
    pub fn preconditions(&mut self) -> Encoded<Vec<Term>> {
        let logic = self.logic;
        let mut conditions = Vec::new();
        for clause in &logic.program.scope(self.declaration).requires {
            let holds = logic.holds(self.outcome(clause.condition)?);
            self.assume(holds);
            conditions.push(holds);
        }
        Ok(conditions)
    }

    /// Evaluates `expr` in a branch taken on `condition`.
    pub(super) fn under(&mut self, condition: Term, expr: ExprId) -> Encoded<Outcome> {
        self.reading.iter_mut().for_each(|reading| _ = reading.conditions.insert(expr, condition));
        self.assume(condition);
        let mark = self.path.len();
        let value = self.value(expr)?;
        let returns = self.logic.and(self.path.drain(mark..));
        self.path.pop();
        Ok(Outcome { value, returns })
    }

    /// Goes on only if `outcome` returned.
    pub(super) fn proceed(&mut self, outcome: Outcome) -> Term {
        self.assume(outcome.returns);
        outcome.value
    }

    pub(super) fn record(&mut self, expr: ExprId, also: Term, kind: impl FnOnce(&Self) -> ObligationKind) {
        if self.obligations.is_some() {
            let reached = self.logic.and(self.path.iter().copied().chain([also]));
            let obligation = Obligation { expr, reached, in_loop: self.loop_depth > 0, kind: kind(self) };
            self.obligations.get_or_insert_default().push(obligation);
        }
    }

    fn fault_unless(&mut self, expr: ExprId, condition: Term) {
        self.record(expr, self.logic.bool(true), |_| ObligationKind::NoFault(condition));
        self.assume(condition);
    }

    fn ty(&self, expr: ExprId) -> Type {
        self.logic.program[expr].ty.instantiate(self.type_args)
    }

    fn sort(&self, expr: ExprId) -> Sort {
        Sort::of(&self.ty(expr))
    }

    pub(super) fn values(&mut self, exprs: &[ExprId]) -> Encoded<Vec<Term>> {
        exprs.iter().map(|expr| self.value(*expr)).collect()
    }

    /// It has an optional sort if it may be the `ничто` of an optional field.
    pub(super) fn value(&mut self, expr: ExprId) -> Encoded<Term> {
        self.expressions += 1;
        if self.expressions > MAX_EXPRESSIONS {
            return Err(UnknownReason::TooLarge);
        }
        let logic = self.logic;
        let value = with_stack(|| self.value_unguarded(expr))?;
        self.reading.iter_mut().for_each(|reading| _ = reading.values.insert(expr, value));
        if !self.null_checks.contains(&expr) {
            return Ok(value);
        }
        self.fault_unless(expr, logic.not(logic.is(Ctor::Null, value)));
        Ok(logic.select(Ctor::Present, 0, value))
    }

    fn value_unguarded(&mut self, expr: ExprId) -> Encoded<Term> {
        let logic = self.logic;
        Ok(match &logic.program[expr].kind {
            ExprKind::Literal(literal) => logic.constant(literal.into()),
            ExprKind::Local(slot) => self.locals[slot.index()].expect("a checked program binds before use"),
            ExprKind::Let { slot, value, body } | ExprKind::Exists { slot, witness: Some(value), body } => {
                let value = self.value(*value)?;
                self.bind(*slot, value);
                self.value(*body)?
            }
            ExprKind::If { condition, then, otherwise } => {
                let condition = self.value(*condition)?;
                let (then, otherwise) =
                    (self.under(condition, *then)?, self.under(logic.not(condition), *otherwise)?);
                self.proceed(self.choose(condition, then, otherwise)?)
            }
            ExprKind::Logic { connective, left, right } => {
                let left = self.value(*left)?;
                let goes_on = if *connective == Connective::Or { logic.not(left) } else { left };
                let early = logic.total(logic.bool(*connective != Connective::And));
                let right = self.under(goes_on, *right)?;
                self.proceed(self.choose(goes_on, right, early)?)
            }
            ExprKind::Match { scrutinee, arms } => self.match_on(*scrutinee, arms)?,
            ExprKind::Call { function, type_args, args } => self.call(expr, *function, type_args, args)?,
            ExprKind::FunctionValue { function, type_args, captures } => {
                self.closure(expr, *function, type_args, captures)?
            }
            ExprKind::Apply { callee, args } => {
                let operands = self.values(&[&[*callee], args.as_slice()].concat())?;
                self.assume(logic.test(Op::ApplyReturns, &operands));
                logic.op(Op::Apply, &operands, self.sort(expr))
            }
            ExprKind::Construct { constructor, fields } => {
                self.construct(expr, *constructor, fields, None)?
            }
            ExprKind::Update { record, constructor, fields } => {
                let original = self.value(*record)?;
                self.construct(expr, *constructor, fields, Some(original))?
            }
            ExprKind::Field { record, constructor, position } => {
                let record = self.value(*record)?;
                let has_field = logic.is(Ctor::Declared(*constructor), record);
                if !self.is_known_to_be(*constructor, record) {
                    self.fault_unless(expr, has_field);
                } else if logic.program[logic.program[*constructor].data].constructors.len() > 1 {
                    self.record(expr, logic.bool(true), |_| ObligationKind::NoFault(has_field));
                }
                logic.select(Ctor::Declared(*constructor), *position, record)
            }
            ExprKind::Is { value, constructor } => {
                logic.is(Ctor::Declared(*constructor), self.value(*value)?)
            }
            ExprKind::List(items) => {
                let empty = logic.nil(self.sort(expr));
                self.values(items)?.into_iter().rfold(empty, |tail, head| logic.cons(head, tail))
            }
            ExprKind::Prim { op: op @ (Prim::Equal | Prim::NotEqual), args } => {
                let equal = self.equality(args[0], args[1])?;
                if *op == Prim::Equal { equal } else { logic.not(equal) }
            }
            ExprKind::Prim { op, args } => {
                let is_unknown = *op == Imperative::Unknown.into();
                let operands = self.values(if is_unknown { &args[..1] } else { args })?;
                let typed: Vec<_> = operands.iter().zip(args).map(|(it, arg)| (*it, self.ty(*arg))).collect();
                let outcome = match super::decimal::apply(logic, *op, &typed, &self.ty(expr)) {
                    Some(outcome) => outcome,
                    None => primitive::apply(logic, *op, &operands, &self.ty(expr))?,
                };
                if primitive::is_partial(*op, &self.ty(args[0]), &self.ty(expr)) {
                    self.record(expr, logic.bool(true), |_| ObligationKind::NoFault(outcome.returns));
                }
                if *op == Imperative::Exit.into() {
                    self.assume(logic.bool(false));
                }
                self.proceed(outcome)
            }
            ExprKind::While { start, state, condition, body } => {
                self.repeat_while(expr, *start, *state, *condition, *body)?
            }
            ExprKind::Each { kind, list, item, body } => {
                self.repeat(LoopKind::Each(*kind), &[*list], &[*item], *body)?
            }
            ExprKind::Fold { list, start, accumulator, item, body } => {
                self.repeat(LoopKind::Fold, &[*list, *start], &[*item, *accumulator], *body)?
            }
            ExprKind::Exists { slot, witness: None, body } => {
                let ty = self.scope.locals[slot.index()].ty.instantiate(self.type_args);
                fits::ensure_inhabited(logic.program, &Sort::of(&ty))?;
                let witness = logic.variable(Sort::of(&ty));
                self.bind(*slot, witness);
                let fits = fits::fits(logic, witness, &ty, false);
                let body = self.under(fits, *body)?;
                logic.exists(witness, Outcome { returns: logic.and([fits, body.returns]), ..body })
            }
            ExprKind::Refine { value: inner } => {
                let value = self.value(*inner)?;
                self.record(expr, logic.bool(true), |this| {
                    ObligationKind::Fits(Refinement::new(logic, value, &this.ty(*inner), &this.ty(expr)))
                });
                value
            }
        })
    }

    /// Whether the path says in so many words that `constructor` built `value`, or that no other did.
    fn is_known_to_be(&self, constructor: ConstructorId, value: Term) -> bool {
        let logic = self.logic;
        let is = |constructor| logic.is(Ctor::Declared(constructor), value);
        let is_known = |fact| self.path.iter().any(|it| logic.conjuncts(*it).contains(&fact));
        let all = &logic.program[logic.program[constructor].data].constructors;
        all.iter().all(|other| *other == constructor || is_known(logic.not(is(*other))))
            || is_known(is(constructor))
    }

    pub(super) fn choose(&self, condition: Term, then: Outcome, otherwise: Outcome) -> Encoded<Outcome> {
        let logic = self.logic;
        let [first, second] = self.in_one_sort([then.value, otherwise.value])?;
        Ok(Outcome {
            value: logic.ite(condition, first, second),
            returns: logic.ite(condition, then.returns, otherwise.returns),
        })
    }

    /// An optional field of type `ничто` reads as null whether or not it is there.
    fn as_null_if_always(&self, value: Term) -> Term {
        match self.logic.sort(value) {
            Sort::Optional(held) if *held == Sort::Nothing => self.logic.constant(Constant::Nothing),
            _ => value,
        }
    }

    /// Makes both optional if one is.
    fn in_one_sort(&self, values: [Term; 2]) -> Encoded<[Term; 2]> {
        let [a, b] = values.map(|value| self.as_null_if_always(value));
        match [a, b].map(|it| self.logic.sort(it)).iter().find(|sort| matches!(sort, Sort::Optional(_))) {
            Some(sort) => Ok([self.as_optional(a, sort)?, self.as_optional(b, sort)?]),
            None => Ok([a, b]),
        }
    }

    /// `value` as the state of an optional field of `sort`.
    fn as_optional(&self, value: Term, sort: &Sort) -> Encoded<Term> {
        let logic = self.logic;
        let value = self.as_null_if_always(value);
        let null = || logic.construct(Ctor::Null, Vec::new(), sort.clone());
        let present = || logic.construct(Ctor::Present, vec![value], sort.clone());
        Ok(match logic.sort(value) {
            Sort::Optional(_) => value,
            Sort::Nothing => null(),
            // A type parameter may itself be `ничто`. What a null holds is left open, and so can stand for that.
            Sort::Opaque(_) if self.encoder.is_lenient => {
                logic.ite(logic.equal(value, logic.select(Ctor::Present, 0, null())), null(), present())
            }
            Sort::Opaque(_) => return Err(UnknownReason::FieldMayBeNothing),
            _ => present(),
        })
    }

    fn equality(&mut self, left: ExprId, right: ExprId) -> Encoded<Term> {
        let logic = self.logic;
        let (left, right) = (self.value(left)?, self.value(right)?);
        let sorts = [logic.sort(left), logic.sort(right)];
        if !sorts.contains(&Sort::Nothing) && !self.encoder.is_lenient {
            primitive::ensure_comparable(logic, &sorts[0])?;
        }
        let [left, right] = self.in_one_sort([left, right])?;
        match (logic.sort(left), logic.sort(right)) {
            (a, b) if a == b => Ok(logic.equal(left, right)),
            // Of the sorts that are left, only a type parameter can have null among its values.
            (Sort::Nothing, other) | (other, Sort::Nothing) if !matches!(other, Sort::Opaque(_)) => {
                Ok(logic.bool(false))
            }
            _ => Err(UnknownReason::FieldMayBeNothing),
        }
    }

    fn construct(
        &mut self,
        expr: ExprId,
        constructor: ConstructorId,
        given: &[(usize, ExprId)],
        original: Option<Term>,
    ) -> Encoded<Term> {
        let logic = self.logic;
        let ctor = Ctor::Declared(constructor);
        let sort = self.sort(expr);
        let field_sorts = sort.fields(logic.program, ctor);
        let mut fields = vec![None; field_sorts.len()];
        for (position, value) in given {
            let value = self.value(*value)?;
            fields[*position] = Some(match &field_sorts[*position] {
                optional @ Sort::Optional(_) => self.as_optional(value, optional)?,
                _ => value,
            });
        }
        let left_out = |position, sort| match original {
            Some(original) => logic.select(ctor, position, original),
            None => logic.construct(Ctor::Null, Vec::new(), sort),
        };
        let fields = fields.into_iter().zip(field_sorts).enumerate();
        let fields =
            fields.map(|(position, (field, sort))| field.unwrap_or_else(|| left_out(position, sort)));
        Ok(logic.construct(ctor, fields.collect(), sort))
    }

    fn match_on(&mut self, scrutinee: ExprId, arms: &[Arm]) -> Encoded<Term> {
        let logic = self.logic;
        let matched = self.value(scrutinee)?;
        let mut unmatched = logic.bool(true);
        let mut is_null_taken = false;
        let mut branches = Vec::new();
        for arm in arms {
            let matches = match (&arm.pattern, logic.sort(matched)) {
                (Pattern::Literal(Literal::Nothing), Sort::Optional(_)) => logic.is(Ctor::Null, matched),
                (Pattern::Any(_), Sort::Optional(_)) if !is_null_taken => {
                    self.bind_pattern(&arm.pattern, matched)?
                }
                (pattern, Sort::Optional(_)) => {
                    let matches = self.bind_pattern(pattern, logic.select(Ctor::Present, 0, matched))?;
                    logic.and([logic.not(logic.is(Ctor::Null, matched)), matches])
                }
                (pattern, _) => self.bind_pattern(pattern, matched)?,
            };
            is_null_taken |= arm.pattern == Pattern::Literal(Literal::Nothing);
            branches.push((matches, self.under(logic.and([unmatched, matches]), arm.body)?));
            unmatched = logic.and([unmatched, logic.not(matches)]);
        }
        let (_, last) = branches.pop().expect("a checked match has an arm");
        let outcome =
            branches.into_iter().try_rfold(last, |rest, (matches, arm)| self.choose(matches, arm, rest))?;
        Ok(self.proceed(outcome))
    }

    /// Binds the pattern's names, and returns the condition on which it matches.
    fn bind_pattern(&mut self, pattern: &Pattern, matched: Term) -> Encoded<Term> {
        let logic = self.logic;
        Ok(match pattern {
            Pattern::Empty => logic.is_empty(matched),
            Pattern::Cons { head, tail } => {
                self.bind(*head, logic.head(matched));
                self.bind(*tail, logic.tail(matched));
                logic.not(logic.is_empty(matched))
            }
            Pattern::Literal(literal) => match logic.constant(Constant::from(literal)) {
                literal if logic.sort(literal) == logic.sort(matched) => logic.equal(matched, literal),
                _ if matches!(logic.sort(matched), Sort::Opaque(_)) => {
                    return Err(UnknownReason::FieldMayBeNothing);
                }
                _ => logic.bool(false),
            },
            Pattern::Variant { constructor, binds } => {
                let ctor = Ctor::Declared(*constructor);
                for (position, slot) in binds {
                    self.bind(*slot, logic.select(ctor, *position, matched));
                }
                logic.is(ctor, matched)
            }
            Pattern::Any(slot) => {
                slot.iter().for_each(|slot| self.bind(*slot, matched));
                logic.bool(true)
            }
        })
    }

    fn instantiate(&self, type_args: &[Type]) -> Vec<Type> {
        type_args.iter().map(|ty| ty.instantiate(self.type_args).erase()).collect()
    }

    fn call(&mut self, expr: ExprId, function: FunctionId, types: &[Type], args: &[ExprId]) -> Encoded<Term> {
        let logic = self.logic;
        let type_args = self.instantiate(types);
        let args = self.values(args)?;
        if let Some(guard) = self.encoder.termination.guard(expr) {
            let descends = self.descends(guard, function, &type_args, &args)?;
            self.fault_unless(expr, descends);
        }
        let outcome = logic.call(logic.function(function, &type_args), &args);
        let call = ObligationKind::Call { function, type_args, args, direct: true };
        self.record(expr, logic.bool(true), |_| call);
        Ok(self.proceed(outcome))
    }

    /// That a run-time termination guard passes.
    fn descends(&mut self, guard: Guard, callee: FunctionId, types: &[Type], args: &[Term]) -> Encoded<Term> {
        let logic = self.logic;
        let arity = logic.program.scope(self.declaration).arity;
        let params: Vec<_> = self.locals[..arity].iter().flatten().copied().collect();
        let (new, old) = match (guard, self.declaration) {
            (Guard::Step { param, argument }, _) => return Ok(logic.less(args[argument], params[param])),
            (Guard::Measure, DeclarationId::Function(caller)) => {
                (self.measure(callee, types, args)?, self.measure(caller, self.type_args, &params)?)
            }
            (Guard::Measure, DeclarationId::Proposition(_)) => return Err(UnknownReason::Measure),
        };
        let sort = logic.sort(new);
        if sort != logic.sort(old) || sort == Sort::Rational {
            return Err(UnknownReason::Measure);
        }
        let whole = if sort == Sort::Number { logic.test(Op::IsWhole, &[new]) } else { logic.bool(true) };
        Ok(logic.and([logic.less(new, old), logic.at_most(logic.zero(&sort), new), whole]))
    }

    fn measure(&mut self, function: FunctionId, type_args: &[Type], args: &[Term]) -> Encoded<Term> {
        let measure = self.logic.program[function].measure.ok_or(UnknownReason::Measure)?;
        let declaration = DeclarationId::Function(function);
        let outcome = self.encoder.condition(declaration, measure, type_args, args, None)?;
        Ok(self.proceed(outcome))
    }

    fn closure(
        &mut self,
        expr: ExprId,
        function: FunctionId,
        type_args: &[Type],
        captures: &[(usize, ExprId)],
    ) -> Encoded<Term> {
        let logic = self.logic;
        let type_args = self.instantiate(type_args);
        let (positions, values): (Vec<_>, Vec<_>) = captures.iter().copied().unzip();
        let captured = self.values(&values)?;
        let head = Head::Closure(logic.function(function, &type_args), positions.as_slice().into());
        if self.obligations.is_some() {
            let mut args = Vec::new();
            let mut fitting = Vec::new();
            for (position, param) in logic.program[function].scope.params().iter().enumerate() {
                let ty = param.ty.instantiate(&type_args);
                args.push(match positions.iter().position(|at| *at == position) {
                    Some(index) => captured[index],
                    None => {
                        let any = fits::input(logic, &ty);
                        fitting.push(fits::fits(logic, any, &ty, false));
                        any
                    }
                });
            }
            let call = ObligationKind::Call { function, type_args, args, direct: false };
            self.record(expr, logic.and(fitting), |_| call);
        }
        Ok(logic.make(head, captured, self.sort(expr)))
    }
}

impl Encoder<'_> {
    /// An expression of `declaration` on `args`, such as a precondition or a claim. A postcondition needs the `result`.
    pub fn condition(
        &self,
        declaration: DeclarationId,
        condition: ExprId,
        type_args: &[Type],
        args: &[Term],
        result: Option<Term>,
    ) -> Encoded<Outcome> {
        let mut translation = Translation::new(self, declaration, type_args, args);
        if let Some((function, result)) = declaration.as_function().zip(result) {
            translation.bind(self.logic.program[function].result, result);
        }
        translation.outcome(condition)
    }

    /// The same of `root`, with the terms of its parts.
    pub fn read(
        &self,
        declaration: DeclarationId,
        root: ExprId,
        type_args: &[Type],
        args: &[Term],
        result: Option<Term>,
    ) -> Encoded<(Outcome, Reading)> {
        let mut translation = Translation::new(self, declaration, type_args, args);
        translation.reading = Some(Reading::default());
        if let Some((function, result)) = declaration.as_function().zip(result) {
            translation.bind(self.logic.program[function].result, result);
        }
        let outcome = translation.outcome(root)?;
        Ok((outcome, Reading { locals: translation.locals, ..translation.reading.unwrap_or_default() }))
    }
}

impl Obligation {
    pub(super) fn change_terms(&mut self, change: impl Fn(Term) -> Term) {
        self.reached = change(self.reached);
        match &mut self.kind {
            ObligationKind::NoFault(term) | ObligationKind::Fits(Refinement { holds: term, .. }) => {
                *term = change(*term)
            }
            ObligationKind::Call { args, .. } => args.iter_mut().for_each(|arg| *arg = change(*arg)),
        }
    }
}
