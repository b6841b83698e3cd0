//! The order of types that have one base type. Lists are covariant, functions are contravariant in their
//! parameters, and a declared type follows its fields.
//!
//! This is the order during inference, on intervals, scales and unknowns. `Program::is_subtype` is the one on
//! settled types, and the two share [`Variance`].

use flang_lang::ir::Variance;

use super::range::{Fit, Range};
use super::ty::Ty;
use super::unify::Unifier;

impl Unifier {
    /// Of the part of `ty` at `position`.
    pub fn variance(&self, ty: &Ty, position: usize) -> Variance {
        match ty {
            Ty::Data(data, _) => {
                self.variances.get(data.index()).map_or(Variance::COVARIANT, |all| all[position])
            }
            Ty::Function(params, _) => Variance::in_function(position, params.len()),
            _ => Variance::COVARIANT,
        }
    }

    /// Whether values go into `ty` where `leaf` stands in it.
    pub fn takes(&self, ty: &Ty, leaf: &Ty) -> bool {
        let mut takes = false;
        self.map_leaves(ty, Variance::COVARIANT, &mut |part, variance| {
            takes |= part == leaf && variance.negative;
            part.clone()
        });
        takes
    }

    fn map_leaves(&self, ty: &Ty, variance: Variance, map: &mut dyn FnMut(&Ty, Variance) -> Ty) -> Ty {
        if ty.parts().next().is_none() {
            return map(ty, variance);
        }
        let mut variances = (0..).map(|at| variance.then(self.variance(ty, at)));
        ty.map_parts(|part| self.map_leaves(part, variances.next().unwrap_or_default(), map))
    }

    /// The supertype of `ty` that says nothing of the numbers that come out of it.
    pub fn widest(&self, ty: &Ty) -> Ty {
        self.map_leaves(&self.declarable(ty), Variance::COVARIANT, &mut |leaf, variance| {
            leaf.map_range(|range| if variance.negative { range } else { Range::Any })
        })
    }

    /// With each range widened to one that has a name.
    pub fn named(&self, ty: &Ty) -> Ty {
        self.map_leaves(ty, Variance::COVARIANT, &mut |leaf, _| leaf.map_range(Range::named))
    }

    /// A supertype of `ty` that could have been written, and so may stand where values go in.
    pub fn declarable(&self, ty: &Ty) -> Ty {
        self.map_leaves(ty, Variance::COVARIANT, &mut |leaf, _| match leaf {
            Ty::Never(var) => Ty::Var(*var),
            _ => leaf.map_range(Range::named),
        })
    }

    /// The least type that holds the values of both, if they have one base type. Where values both go in and
    /// come out there may be none; then it is as in `a`, and `b` does not [`fit`](Self::fit) it.
    pub fn join(&mut self, a: &Ty, b: &Ty) -> Option<Ty> {
        self.unify(a, b).then(|| self.bound(a, b, Variance::COVARIANT))
    }

    /// The greatest type whose values both hold, likewise.
    pub fn meet(&mut self, a: &Ty, b: &Ty) -> Option<Ty> {
        self.unify(a, b).then(|| self.bound(a, b, Variance::CONTRAVARIANT))
    }

    fn bound(&self, a: &Ty, b: &Ty, variance: Variance) -> Ty {
        match (a, b) {
            (Ty::Error, _) | (_, Ty::Error) => return Ty::Error,
            _ if variance.positive == variance.negative => return a.clone(),
            (never @ Ty::Never(_), other) | (other, never @ Ty::Never(_)) => {
                return if variance.positive { other } else { never }.clone();
            }
            _ => {}
        }
        let (a, b) = (self.head(a), self.head(b));
        if let Some(other) = b.range() {
            return a
                .map_range(|range| if variance.positive { range.hull(other) } else { range.meet(other) });
        }
        let mut others = b.parts().enumerate();
        a.map_parts(|part| match others.next() {
            Some((at, other)) => self.bound(part, other, variance.then(self.variance(&a, at))),
            None => part.clone(),
        })
    }

    /// Compares the ranges of two types that have been unified. Inside type arguments and function types
    /// an unscaled value may always take a scale.
    pub fn fit(&self, value: &Ty, declared: &Ty, gives_scale: bool) -> Fit {
        self.fit_at(value, declared, Variance::COVARIANT, gives_scale)
    }

    fn fit_at(&self, a: &Ty, b: &Ty, variance: Variance, gives_scale: bool) -> Fit {
        let (a_head, b_head) = (self.head(a), self.head(b));
        if a_head.parts().next().is_some() && ![a, b].iter().any(|ty| matches!(ty, Ty::Never(_))) {
            let gives_scale = gives_scale || !matches!(a_head, Ty::List(_));
            let fit =
                |(at, (x, y))| self.fit_at(x, y, variance.then(self.variance(&a_head, at)), gives_scale);
            return a_head.parts().zip(b_head.parts()).enumerate().map(fit).max().unwrap_or(Fit::Yes);
        }
        let flow = |value: &Ty, declared: &Ty| match (value, declared) {
            (Ty::Never(_), _) => Fit::Yes,
            (_, Ty::Never(_)) if self.may_have_ranges(value) => Fit::Unproved,
            _ => match self.head(value).range().zip(self.head(declared).range()) {
                Some((value, declared)) => value.fit(declared, gives_scale),
                None => Fit::Yes,
            },
        };
        let flows = [variance.positive.then(|| flow(a, b)), variance.negative.then(|| flow(b, a))];
        flows.into_iter().flatten().max().unwrap_or(Fit::Yes)
    }

    fn may_have_ranges(&self, ty: &Ty) -> bool {
        let is_open = |part: &Ty| part.range().is_some() || matches!(part, Ty::Var(_));
        self.resolve(ty).is_some_and(|ty| ty.contains(&is_open))
    }
}
