//! The inference of type arguments. Whichever are chosen, every argument is then held to them.

use flang_lang::ir::{ExprId, Variance};

use super::flow::is_refined;
use super::{Body, Cause, Expected, Hint, Mode};
use crate::flang::check::range::Fit;
use crate::flang::check::ty::Ty;
use crate::flang::syntax::tree::Expr;

/// A value for a parameter or a field whose declared type may mention type parameters.
pub struct Argument<'a> {
    pub value: &'a Expr,
    pub declared: Ty,
    pub cause: Cause<'a>,
}

/// A function or a constructor with `count` type parameters.
#[derive(Clone, Copy)]
pub struct Generic<'t> {
    pub count: usize,
    pub result: &'t Ty,
    /// It is a constructor, whose result fits a type exactly when its arguments do.
    pub builds: bool,
}

/// What a type argument must hold, and what it must lie within.
#[derive(Clone, Default)]
pub struct Bounds {
    pub lower: Option<Ty>,
    upper: Option<Ty>,
}

impl<'a> Body<'_, 'a> {
    /// Checks the arguments, and infers the type arguments.
    pub(super) fn arguments(
        &mut self,
        arguments: Vec<Argument<'a>>,
        Generic { count, result, builds }: Generic,
        hint: Hint,
    ) -> (Vec<ExprId>, Vec<Ty>) {
        let mut wanted = vec![Bounds::default(); count];
        if let Some(hint) = hint.filter(|_| count > 0) {
            self.offer(result, hint, &mut wanted, Variance::CONTRAVARIANT);
        }
        // The context fixes a type argument beforehand only if it changes how values are read or judged.
        let fix = |Bounds { lower, upper }: &Bounds| {
            upper.as_ref().or(lower.as_ref()).cloned().filter(|ty| {
                self.mode == Mode::Example
                    || ty.contains(&Ty::has_digit_lists)
                    || (builds && (lower.is_some() || is_refined(ty)))
            })
        };
        let fixed: Vec<_> = wanted.iter().map(fix).collect();
        let fixed_types: Vec<Ty> = fixed.iter().map(|ty| ty.clone().unwrap_or(Ty::Error)).collect();
        let is_open =
            |ty: &Ty| ty.contains(&|part| matches!(part, Ty::Param(at) if fixed[*at as usize].is_none()));
        let expected = |Argument { declared, cause, .. }: &Argument<'a>, type_args: &[Ty]| match declared
            .contains(&|part| matches!(part, Ty::Param(_)))
        {
            true => Expected::inferred(declared.instantiate(type_args), *cause),
            false => Expected::new(declared.clone(), *cause),
        };

        let mut offered = vec![Bounds::default(); count];
        let mut values = Vec::with_capacity(arguments.len());
        for argument in &arguments {
            values.push(if is_open(&argument.declared) {
                let value = self.infer(argument.value);
                self.offer(&argument.declared, &self.ty(value), &mut offered, Variance::COVARIANT);
                value
            } else {
                self.check(argument.value, &expected(argument, &fixed_types))
            });
        }
        let mut type_args = Vec::with_capacity(count);
        for (at, (offered, wanted)) in offered.into_iter().zip(wanted).enumerate() {
            type_args.push(match &fixed[at] {
                Some(fixed) => fixed.clone(),
                None => self.choose(result, at, offered, wanted),
            });
        }
        for (value, argument) in values.iter_mut().zip(&arguments).filter(|(_, it)| is_open(&it.declared)) {
            *value = self.coerce(*value, &expected(argument, &type_args));
        }
        (values, type_args)
    }

    /// Those with which `value` fits `declared`.
    pub(super) fn type_arguments_for(&mut self, declared: &Ty, value: ExprId, generic: Generic) -> Vec<Ty> {
        let mut offered = vec![Bounds::default(); generic.count];
        self.offer(declared, &self.ty(value), &mut offered, Variance::COVARIANT);
        offered
            .into_iter()
            .enumerate()
            .map(|(at, it)| self.choose(generic.result, at, it, Bounds::default()))
            .collect()
    }

    fn choose(&mut self, result: &Ty, position: usize, offered: Bounds, wanted: Bounds) -> Ty {
        match self.unifier.takes(result, &Ty::Param(position as u32)) {
            true => self.choose_for_input(offered, wanted),
            false => self.choose_for_output(offered),
        }
    }

    fn is_within(&self, ty: &Ty, upper: Option<&Ty>) -> bool {
        upper.is_none_or(|upper| self.unifier.fit(ty, upper, true) == Fit::Yes)
    }

    /// The least says the most of the result. If the bounds cross, the obligation falls on the data, not on the
    /// function that takes it. With no bound at all, there is nowhere for a value to come from.
    fn choose_for_output(&mut self, Bounds { lower, upper }: Bounds) -> Ty {
        let lower = lower.filter(|lower| self.is_within(lower, upper.as_ref()));
        lower.or(upper).unwrap_or_else(|| self.unifier.never())
    }

    /// The result will be given further values: those that the context says, or else any.
    fn choose_for_input(&mut self, Bounds { lower, upper }: Bounds, wanted: Bounds) -> Ty {
        let least = wanted.lower.and_then(|it| self.unifier.join(lower.as_ref().unwrap_or(&it), &it));
        (least.map(|least| self.unifier.declarable(&least)))
            .filter(|least| self.is_within(least, upper.as_ref()))
            .or(upper)
            .or_else(|| lower.map(|lower| self.unifier.widest(&lower)))
            .unwrap_or_else(|| self.unifier.fresh())
    }

    /// Notes what it asks of each type parameter that `actual` be a subtype of `generic`, at this variance. The
    /// first offer decides the base type.
    pub(super) fn offer(&mut self, generic: &Ty, actual: &Ty, noted: &mut [Bounds], variance: Variance) {
        if let Ty::Param(position) = generic {
            let bounds = &mut noted[*position as usize];
            match bounds.lower.as_ref().or(bounds.upper.as_ref()) {
                Some(Ty::List(_)) if actual.has_digit_lists() => *bounds = Bounds::default(),
                Some(earlier) if self.unifier.head(actual).widens(&self.unifier.head(earlier)) => {
                    *bounds = Bounds::default()
                }
                Some(earlier) if !self.unifier.unify(earlier, actual) => return,
                _ => {}
            }
            if variance.positive || !variance.negative {
                bounds.lower = self.unifier.join(bounds.lower.as_ref().unwrap_or(actual), actual);
            }
            if variance.negative {
                bounds.upper = self.unifier.meet(bounds.upper.as_ref().unwrap_or(actual), actual);
            }
            return;
        }
        let parts: Vec<Ty> = match (generic, self.unifier.head(actual)) {
            (_, Ty::Error) => generic.parts().map(|_| Ty::Error).collect(),
            _ if matches!(actual, Ty::Never(_)) => return,
            (_, Ty::Var(_)) => self.fresh_types(generic.parts().count()),
            (Ty::List(_), Ty::List(item)) => vec![Ty::clone(&item)],
            (Ty::Data(declared, _), Ty::Data(found, args)) if *declared == found => args.to_vec(),
            (Ty::Function(declared, _), Ty::Function(found, result)) if declared.len() == found.len() => {
                found.iter().chain([&*result]).cloned().collect()
            }
            _ => return,
        };
        for (at, (part, actual)) in generic.parts().zip(&parts).enumerate() {
            self.offer(part, actual, noted, variance.then(self.unifier.variance(generic, at)));
        }
    }
}
