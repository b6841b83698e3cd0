//! How a value flows into a declared position, and how several values come to share one type.

use std::cell::Cell;

use flang_lang::diagnostic::problem::{Place, TypeProblem};
use flang_lang::diagnostic::{Bilingual, Localize};
use flang_lang::ir::{EachKind, ExprId, ExprKind};

use super::{Body, Mode};
use crate::flang::check::range::{Fit, Range};
use crate::flang::check::ty::Ty;
use crate::flang::syntax;
use crate::flang::syntax::tree::{Builtin, Operator};

/// Why a type is expected. It is put into words only if the value has another.
#[derive(Clone, Copy)]
pub enum Cause<'a> {
    Result(&'a str),
    Argument {
        function: &'a str,
        param: &'a str,
    },
    /// An argument of a function value, counted from 1.
    Applied(usize),
    Field(&'a str),
    Example(&'a str),
    Start,
    Item,
    Branch,
    Condition,
    Claim,
    Pattern,
    /// A factor or the divisor under `округлить`.
    Rounded,
    Left(Operator),
    Right(Operator),
    /// Counted from 1.
    Operand(Builtin, usize),
    /// The list of a map, a filter, a quantifier or, for `None`, a fold.
    Source(Option<EachKind>),
    Step(Option<EachKind>),
    /// The list of `есть такой`.
    Searched,
    /// After `пусть`, and after `возврат`, in a monad.
    Bound,
    Returned,
}

pub fn worded(word: impl Localize) -> Bilingual {
    Bilingual::from_fn(|lang| word.localize(lang))
}

impl Cause<'_> {
    fn place(self) -> Place {
        match self {
            Self::Result(function) => Place::Result { function: function.to_owned() },
            Self::Argument { function, param } => {
                Place::Argument { function: function.to_owned(), param: param.to_owned() }
            }
            Self::Applied(position) => Place::Applied { position },
            Self::Field(name) => Place::Field { name: name.to_owned() },
            Self::Example(name) => Place::Example { name: name.to_owned() },
            Self::Start => Place::Start,
            Self::Item => Place::Item,
            Self::Branch => Place::Branch,
            Self::Condition => Place::Condition,
            Self::Claim => Place::Claim,
            Self::Pattern => Place::Pattern,
            Self::Rounded => Place::Rounded,
            Self::Left(operator) => Place::Left { operator: worded(operator) },
            Self::Right(operator) => Place::Right { operator: worded(operator) },
            Self::Operand(form, position) => Place::Operand { form: worded(form), position },
            Self::Source(kind) => Place::Source { form: syntax::iteration_keyword(kind) },
            Self::Bound => Place::Bound,
            Self::Returned => Place::Returned,
            Self::Searched => Place::Source { form: syntax::search_keyword() },
            Self::Step(kind) => Place::Step { form: syntax::iteration_keyword(kind) },
        }
    }

    pub(super) fn mismatch(self, expected: Bilingual, found: Bilingual) -> TypeProblem {
        let place = self.place();
        match self {
            Self::Result(function) => {
                TypeProblem::ResultMismatch { function: function.to_owned(), expected, found }
            }
            Self::Applied(_) => TypeProblem::AppliedMismatch { place, expected, found },
            Self::Operand(Builtin::Not, _) => TypeProblem::Mismatch { place, expected, found },
            Self::Operand(..)
            | Self::Left(Operator::Contains | Operator::StartsWith)
            | Self::Right(Operator::Contains | Operator::StartsWith) => {
                TypeProblem::OperandMismatch { place, expected, found }
            }
            _ => TypeProblem::Mismatch { place, expected, found },
        }
    }
}

pub struct Expected<'a> {
    pub ty: Ty,
    cause: Cause<'a>,
    /// An unscaled value may take the declared scale.
    gives_scale: bool,
    /// Several branches that miss one declaration are one mistake.
    missed: Cell<bool>,
}

impl<'a> Expected<'a> {
    pub fn new(ty: Ty, cause: Cause<'a>) -> Self {
        Self { ty, cause, gives_scale: matches!(cause, Cause::Result(_)), missed: Cell::new(false) }
    }

    /// For a type that is not written at this position, but comes from inference.
    pub(super) fn inferred(ty: Ty, cause: Cause<'a>) -> Self {
        Self { gives_scale: true, ..Self::new(ty, cause) }
    }

    /// What the same declaration asks of a part of the value.
    pub(super) fn part(&self, ty: Ty, cause: Cause<'a>) -> Self {
        Self { gives_scale: self.gives_scale, ..Self::new(ty, cause) }
    }

    /// What it asks of each item of a list, if that is worth asking of the items one by one.
    pub(super) fn item(&self, cause: Cause<'a>) -> Option<Self> {
        let Ty::List(item) = &self.ty else { return None };
        is_refined(item).then(|| self.part(Ty::clone(item), cause))
    }
}

/// Whether a declared type asks more of a value than the value would have without being asked: a
/// range, a function type, or a reading of its lists as exact numbers.
pub fn is_refined(ty: &Ty) -> bool {
    ty.contains(&|part| match part {
        Ty::Number(range) => *range != Range::Any,
        Ty::Function(..) => true,
        _ => part.has_digit_lists(),
    })
}

impl<'a> Body<'_, 'a> {
    /// `value` with the base type of `expected`, or else with [`Ty::Error`].
    pub(super) fn coerce_base(&mut self, value: ExprId, expected: &Expected) -> ExprId {
        let value = self.across_wildcard(value, &expected.ty);
        let value = self.as_exact(value, &expected.ty);
        let value = self.as_decimal(value, &expected.ty);
        self.narrow_rounding(value, &expected.ty);
        let found = self.ty(value);
        if self.unifier.unify(&found, &expected.ty) {
            return value;
        }
        let problem = match self.unifier.head(&expected.ty) {
            narrow @ Ty::Decimal(scale) if self.head(value).widens(&narrow) => {
                TypeProblem::MayNotFit { place: expected.cause.place(), scale: scale.into() }
            }
            _ => expected.cause.mismatch(self.print(&expected.ty), self.print(&found)),
        };
        self.miss(value, expected, problem)
    }

    /// `value` in the position `expected`, with a deferred obligation if intervals cannot vouch for it.
    pub(super) fn coerce(&mut self, value: ExprId, expected: &Expected) -> ExprId {
        let value = self.coerce_base(value, expected);
        let found = self.ty(value);
        let span = self.node(value).span;
        if self.mode == Mode::BaseTypes || found == Ty::Error {
            return value;
        }
        let declared = expected.ty.range();
        match (self.unifier.fit(&found, &expected.ty, expected.gives_scale), self.number(value)) {
            (Fit::Yes, _) if !declared.is_some_and(Range::is_scaled) => return value,
            (Fit::Yes, _) => {}
            (_, Some(number)) if declared.is_some_and(|range| range.kind().admits(number)) => {}
            (Fit::Unproved, None) if self.mode == Mode::Example => return value,
            (Fit::Unproved, None) => return self.add(ExprKind::Refine { value }, expected.ty.clone(), span),
            (Fit::Unproved, Some(_)) => {
                let written = self.checker.linked.sources.snippet(span).to_owned();
                let ty = self.print(&expected.ty);
                let problem = TypeProblem::OutOfRange { place: expected.cause.place(), value: written, ty };
                return self.miss(value, expected, problem);
            }
            (Fit::WrongScale, _) => {
                let place = expected.cause.place();
                let found = self.print(&found);
                let problem = TypeProblem::WrongScale { place, expected: self.print(&expected.ty), found };
                return self.miss(value, expected, problem);
            }
        }
        // It fits for a reason that its own type does not show, which would be lost in a join.
        self.node_mut(value).ty = expected.ty.clone();
        value
    }

    fn miss(&mut self, value: ExprId, expected: &Expected, problem: TypeProblem) -> ExprId {
        if !expected.missed.replace(true) {
            self.report(problem, self.node(value).span);
        }
        self.node_mut(value).ty = Ty::Error;
        value
    }

    /// The one type of branches or items, some of which may be exact numbers written as digits.
    pub(super) fn join(&mut self, values: &mut [ExprId], cause: Cause) -> Ty {
        let mut types = values.iter().map(|&value| self.ty(value));
        if let Some(exact) = types.find(|ty| ty.contains(&Ty::has_digit_lists)) {
            values.iter_mut().for_each(|value| *value = self.as_exact(*value, &exact));
        }
        self.align_decimals(values);
        let Some((&first, rest)) = values.split_first() else { return self.unifier.never() };
        let joined = rest.iter().fold(self.ty(first), |joined, &value| self.join_with(&joined, value, cause));
        values.iter_mut().for_each(|value| *value = self.fit_to_join(*value, &joined, cause));
        joined
    }

    /// The least type that holds `others` and `value`, which is reported if there is none.
    pub(super) fn join_with(&mut self, others: &Ty, value: ExprId, cause: Cause) -> Ty {
        let ty = self.ty(value);
        self.unifier.join(others, &ty).unwrap_or_else(|| {
            self.report(cause.mismatch(self.print(others), self.print(&ty)), self.node(value).span);
            Ty::Error
        })
    }

    /// A value may miss a join where that is invariant.
    pub(super) fn fit_to_join(&mut self, value: ExprId, joined: &Ty, cause: Cause) -> ExprId {
        match self.unifier.fit(&self.ty(value), joined, true) {
            Fit::Unproved => self.coerce(value, &Expected::inferred(joined.clone(), cause)),
            _ => value,
        }
    }

    /// The type of the items of `list`.
    pub(super) fn item_type(&mut self, list: ExprId, cause: Cause<'a>) -> Ty {
        match self.head(list) {
            Ty::List(item) => Ty::clone(&item),
            Ty::Error => Ty::Error,
            _ => {
                let item = self.unifier.fresh();
                self.coerce(list, &Expected::new(Ty::list_of(item.clone()), cause));
                if self.ty(list) == Ty::Error { Ty::Error } else { item }
            }
        }
    }
}
