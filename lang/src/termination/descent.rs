//! How the arguments of each call in a body compare with the caller's parameters.

use std::cmp::Ordering;

use dashu_int::IBig;
use rustc_hash::FxHashMap;

use super::size_change::Change;
use crate::ir::{
    Arithmetic, Comparison, Connective, ExprId, ExprKind, Function, Literal, NumberKind, Pattern, Prim,
    Program, Slot, Type, with_stack,
};

/// The call's `argument` comes from the caller's `param`; both are positions.
#[derive(Clone, Copy, Debug)]
pub struct Descent {
    pub param: usize,
    pub argument: usize,
    pub kind: DescentKind,
}

impl Descent {
    pub fn change(&self) -> Change {
        Change { from: self.param, to: self.argument, is_strict: self.kind != DescentKind::NoLarger }
    }
}

/// In the order in which they are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DescentKind {
    NoLarger,
    Part,
    /// Smaller, in a type that stops at zero.
    Exact,
    /// Smaller, and the parameter is above a bound.
    Bounded,
    /// The same, except that rounding, NaN or an infinity may undo the step.
    NeedsGuard,
    /// Smaller, but with no end in sight: good only for explaining a failure.
    Unbounded,
}

/// The descents of every direct call in the body of `function`.
pub fn descents(program: &Program, function: &Function) -> FxHashMap<ExprId, Vec<Descent>> {
    let scope = &function.scope;
    let origin = |param| (param < scope.arity).then_some(Origin { param, relation: Relation::Same });
    let mut walker = Walker {
        program,
        function,
        origins: (0..scope.locals.len()).map(origin).collect(),
        bounds: Vec::new(),
        required: Vec::new(),
        calls: FxHashMap::default(),
    };
    for clause in &scope.requires {
        walker.assume(clause.condition, true);
    }
    walker.required = std::mem::take(&mut walker.bounds);
    walker.origin(function.body);
    walker.calls
}

/// What a value is to one parameter.
#[derive(Clone, Copy)]
struct Origin {
    param: usize,
    relation: Relation,
}

#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Same,
    /// The parameter or a part of it.
    Within,
    Part,
    Minus(Step),
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    /// Positive literals.
    Constant {
        is_whole: bool,
    },
    Param(usize),
}

/// A parameter is known to be above some literal.
#[derive(Clone, Copy)]
struct Bound {
    param: usize,
    is_positive: bool,
}

struct Walker<'p> {
    program: &'p Program,
    function: &'p Function,
    /// By slot.
    origins: Vec<Option<Origin>>,
    /// From the conditions on the way to the current expression.
    bounds: Vec<Bound>,
    /// From the preconditions. Nothing enforces them at run time, so they only excuse a guarded step.
    required: Vec<Bound>,
    calls: FxHashMap<ExprId, Vec<Descent>>,
}

impl Walker<'_> {
    /// Records the calls within `expr` on the way.
    fn origin(&mut self, expr: ExprId) -> Option<Origin> {
        with_stack(|| self.origin_of_node(expr))
    }

    fn origin_of_node(&mut self, expr: ExprId) -> Option<Origin> {
        let program = self.program;
        match &program[expr].kind {
            ExprKind::Local(slot) => self.origins[slot.index()],
            ExprKind::Refine { value } => self.origin(*value),
            ExprKind::Field { record, .. } => self.origin(*record)?.part(),
            ExprKind::Let { slot, value, body } => {
                self.origins[slot.index()] = self.origin(*value);
                self.origin(*body)
            }
            ExprKind::If { condition, then, otherwise } => {
                self.origin(*condition);
                let then = self.origin_given(*condition, true, *then);
                let otherwise = self.origin_given(*condition, false, *otherwise);
                then?.join(otherwise?)
            }
            ExprKind::Logic { connective, left, right } => {
                self.origin(*left);
                self.origin_given(*left, *connective != Connective::Or, *right);
                None
            }
            ExprKind::Match { scrutinee, arms } => {
                let whole = self.origin(*scrutinee);
                let mut results = Vec::new();
                for arm in arms {
                    self.bind_pattern(&arm.pattern, whole, &program[*scrutinee].ty);
                    results.push(self.origin(arm.body));
                }
                results.into_iter().reduce(|a, b| a?.join(b?))?
            }
            ExprKind::Each { list, item, body, .. } => {
                self.bind_item(*item, *list);
                self.origin(*body);
                None
            }
            ExprKind::Fold { list, start, item, body, .. } => {
                self.bind_item(*item, *list);
                self.origin(*start);
                self.origin(*body);
                None
            }
            ExprKind::Prim { op, args } => {
                let origins: Vec<_> = args.iter().map(|arg| self.origin(*arg)).collect();
                match op {
                    Prim::Head => origins[0]?.head(&program[args[0]].ty),
                    Prim::Tail => origins[0]?.part(),
                    Prim::Item => origins[1]?.part(),
                    Prim::Arithmetic(Arithmetic::Subtract) => origins[0]?.minus(self.step(args[1])?),
                    _ => None,
                }
            }
            ExprKind::Call { args, .. } => {
                let origins: Vec<_> = args.iter().map(|arg| self.origin(*arg)).collect();
                let descents = origins.iter().enumerate().filter_map(|(argument, origin)| {
                    let origin = (*origin)?;
                    Some(Descent { param: origin.param, argument, kind: self.kind(origin, &origins)? })
                });
                let descents = descents.collect();
                self.calls.insert(expr, descents);
                None
            }
            other => {
                for child in other.children() {
                    self.origin(child);
                }
                None
            }
        }
    }

    fn origin_given(&mut self, condition: ExprId, holds: bool, expr: ExprId) -> Option<Origin> {
        let known = self.bounds.len();
        self.assume(condition, holds);
        let origin = self.origin(expr);
        self.bounds.truncate(known);
        origin
    }

    fn bind_item(&mut self, item: Slot, list: ExprId) {
        self.origins[item.index()] = self.origin(list).and_then(Origin::part);
    }

    fn bind_pattern(&mut self, pattern: &Pattern, whole: Option<Origin>, ty: &Type) {
        let part = whole.and_then(Origin::part);
        match pattern {
            Pattern::Cons { head, tail } => {
                self.origins[head.index()] = whole.and_then(|whole| whole.head(ty));
                self.origins[tail.index()] = part;
            }
            Pattern::Variant { binds, .. } => {
                binds.iter().for_each(|(_, slot)| self.origins[slot.index()] = part)
            }
            Pattern::Any(Some(slot)) => self.origins[slot.index()] = whole,
            Pattern::Any(None) | Pattern::Empty | Pattern::Literal(_) => {}
        }
    }

    /// A failed comparison counts as the opposite one. NaN makes that untrue, but only for the
    /// types whose steps are guarded.
    fn assume(&mut self, condition: ExprId, holds: bool) {
        match &self.program[condition].kind {
            ExprKind::Prim { op: Prim::Not, args } => with_stack(|| self.assume(args[0], !holds)),
            ExprKind::Logic { connective, left, right } if holds == (*connective == Connective::And) => {
                with_stack(|| self.assume(*left, *connective != Connective::Or));
                with_stack(|| self.assume(*right, holds));
            }
            ExprKind::Prim { op: Prim::Compare(comparison), args } => {
                let left_is_above = holds == matches!(comparison, Comparison::Greater | Comparison::AtLeast);
                let is_strict = holds == matches!(comparison, Comparison::Greater | Comparison::Less);
                let (above, below) = if left_is_above { (args[0], args[1]) } else { (args[1], args[0]) };
                if let (Some(param), Some((sign, _))) = (self.as_param(above), self.as_literal(below)) {
                    self.bounds.push(Bound { param, is_positive: sign.is_gt() || is_strict && sign.is_eq() });
                }
            }
            _ => {}
        }
    }

    fn step(&self, amount: ExprId) -> Option<Step> {
        match self.as_literal(amount) {
            Some((sign, is_whole)) => sign.is_gt().then_some(Step::Constant { is_whole }),
            None => self.as_param(amount).map(Step::Param),
        }
    }

    fn as_param(&self, expr: ExprId) -> Option<usize> {
        let ExprKind::Local(slot) = self.program[expr].kind else { return None };
        self.origins[slot.index()].filter(|it| it.relation == Relation::Same).map(|it| it.param)
    }

    /// The sign of a numeric literal, and whether it is whole.
    fn as_literal(&self, expr: ExprId) -> Option<(Ordering, bool)> {
        let ExprKind::Literal(literal) = &self.program[expr].kind else { return None };
        match literal {
            Literal::Number(number) => Some((number.partial_cmp(&0.0)?, number.fract() == 0.0)),
            Literal::Integer(integer) => Some((integer.cmp(&IBig::ZERO), true)),
            Literal::Fraction(fraction) => Some((fraction.numerator().cmp(&IBig::ZERO), fraction.is_int())),
            // A decimal falls by whole counts.
            Literal::Decimal { count, .. } => Some((count.cmp(&0), true)),
            Literal::BigDecimal(decimal) => Some((decimal.count.cmp(&IBig::ZERO), true)),
            Literal::Word(_, value) => Some((value.cmp(&0), true)),
            _ => None,
        }
    }

    /// `arguments` are the origins of all the arguments of the call.
    fn kind(&self, origin: Origin, arguments: &[Option<Origin>]) -> Option<DescentKind> {
        let step = match origin.relation {
            Relation::Same | Relation::Within => return Some(DescentKind::NoLarger),
            Relation::Part => return Some(DescentKind::Part),
            Relation::Minus(step) => step,
        };
        let ty = &self.function.scope.locals[origin.param].ty;
        let is_exact = match (step, ty) {
            (Step::Constant { is_whole }, Type::Number(kind)) => is_whole && kind.is_integral(),
            (Step::Constant { .. }, _) => true,
            // Ever smaller fractions can be taken away without end.
            (Step::Param(_), Type::Fraction) => return None,
            (Step::Param(amount), _) => {
                let is_guarded = matches!(ty, Type::Number(_));
                let mut known = self.bounds.iter().chain(self.required.iter().filter(|_| is_guarded));
                let is_kept = |other: &Origin| other.param == amount && other.relation == Relation::Same;
                if !known.any(|bound| bound.param == amount && bound.is_positive)
                    || !arguments.iter().flatten().any(is_kept)
                {
                    return None;
                }
                !is_guarded
            }
        };
        let stops_at_zero = match ty {
            Type::Number(NumberKind::Nat | NumberKind::Hundredths | NumberKind::Thousandths) => true,
            Type::Word(word) => !word.signed,
            _ => matches!(ty, Type::ExactNatural | Type::Fraction),
        };
        let is_bounded = self.bounds.iter().any(|bound| bound.param == origin.param);
        Some(match (is_exact, is_bounded) {
            (true, _) if stops_at_zero => DescentKind::Exact,
            (true, true) => DescentKind::Bounded,
            (false, true) => DescentKind::NeedsGuard,
            (_, false) => DescentKind::Unbounded,
        })
    }
}

impl Origin {
    fn with(self, relation: Relation) -> Option<Origin> {
        Some(Origin { relation, ..self })
    }

    fn part(self) -> Option<Origin> {
        self.with(Relation::Part)
    }

    /// The head of a string of one character is that same string.
    fn head(self, ty: &Type) -> Option<Origin> {
        match (ty, self.relation) {
            (Type::Text, Relation::Same | Relation::Within) => self.with(Relation::Within),
            _ => self.part(),
        }
    }

    fn minus(self, step: Step) -> Option<Origin> {
        match self.relation {
            Relation::Same => self.with(Relation::Minus(step)),
            Relation::Minus(earlier) => self.with(Relation::Minus(earlier.join(step)?)),
            Relation::Within | Relation::Part => None,
        }
    }

    /// What is true of both.
    fn join(self, other: Origin) -> Option<Origin> {
        match (self.relation, other.relation) {
            _ if self.param != other.param => None,
            (Relation::Minus(a), Relation::Minus(b)) => self.with(Relation::Minus(a.join(b)?)),
            (Relation::Minus(_), _) | (_, Relation::Minus(_)) => None,
            (a, b) if a == b => Some(self),
            _ => self.with(Relation::Within),
        }
    }
}

impl Step {
    fn join(self, other: Step) -> Option<Step> {
        match (self, other) {
            (Step::Constant { is_whole: a }, Step::Constant { is_whole: b }) => {
                Some(Step::Constant { is_whole: a && b })
            }
            _ => (self == other).then_some(self),
        }
    }
}
