//! When every value of one type is a value of another.

use rustc_hash::FxHashSet;

use super::{DataId, NumberKind, Program, Type};

/// How a part stands in a type. Values come out of a positive position, as out of a list or a function's
/// result, and go into a negative one, as into a function's parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variance {
    pub positive: bool,
    pub negative: bool,
}

impl Variance {
    pub const COVARIANT: Self = Self { positive: true, negative: false };
    pub const CONTRAVARIANT: Self = Self { positive: false, negative: true };

    /// That of a position which stands at `inner` within this one.
    pub fn then(self, inner: Self) -> Self {
        Self {
            positive: (self.positive && inner.positive) || (self.negative && inner.negative),
            negative: (self.positive && inner.negative) || (self.negative && inner.positive),
        }
    }

    /// Of the parameter or the result at `position` in a function type.
    pub fn in_function(position: usize, arity: usize) -> Self {
        if position < arity { Self::CONTRAVARIANT } else { Self::COVARIANT }
    }
}

impl NumberKind {
    fn is_within(self, wide: NumberKind) -> bool {
        wide == NumberKind::Any
            || self.bounds().is_some_and(|(low, high)| wide.admits(low) && wide.admits(high))
    }
}

impl Program {
    /// Of the part of `ty` at `position`.
    pub fn variance(&self, ty: &Type, position: usize) -> Variance {
        match ty {
            Type::Data(data, _) => {
                self[*data].variances.get(position).copied().unwrap_or(Variance::COVARIANT)
            }
            Type::Function(params, _) => Variance::in_function(position, params.len()),
            _ => Variance::COVARIANT,
        }
    }

    /// Fills in the variances of the data types, each of which has as many parameters as `arities` says.
    pub fn infer_variances(&mut self, arities: &[usize]) {
        for (data, arity) in self.data.iter_mut().zip(arities) {
            data.variances = vec![Variance::default(); *arity];
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for data in (0..self.data.len()).filter(|data| arities[*data] > 0) {
                let mut found = vec![Variance::default(); arities[data]];
                let mut pending: Vec<_> =
                    self.field_types(DataId(data as u32)).map(|ty| (ty, Variance::COVARIANT)).collect();
                while let Some((ty, variance)) = pending.pop() {
                    if let Type::Param(position) = ty {
                        found[*position as usize].positive |= variance.positive;
                        found[*position as usize].negative |= variance.negative;
                    }
                    let parts = ty.parts().zip(0..);
                    pending.extend(parts.map(|(part, at)| (part, variance.then(self.variance(ty, at)))));
                }
                has_changed |= found != self.data[data].variances;
                self.data[data].variances = found;
            }
        }
    }

    /// A type parameter stands for whatever the other type has in its place.
    pub fn is_subtype(&self, narrow: &Type, wide: &Type) -> bool {
        self.relates(narrow, wide, Variance::COVARIANT)
    }

    fn relates(&self, a: &Type, b: &Type, variance: Variance) -> bool {
        let has_same_shape = match (a, b) {
            (Type::Param(_), _) | (_, Type::Param(_)) => return true,
            (Type::Number(a), Type::Number(b)) => {
                (!variance.positive || a.is_within(*b)) && (!variance.negative || b.is_within(*a))
            }
            (Type::List(_), Type::List(_)) => true,
            (Type::Data(a, _), Type::Data(b, _)) => a == b,
            (Type::Function(a, _), Type::Function(b, _)) => a.len() == b.len(),
            _ => a == b,
        };
        let mut parts = a.parts().zip(b.parts()).enumerate();
        has_same_shape && parts.all(|(at, (x, y))| self.relates(x, y, variance.then(self.variance(a, at))))
    }

    /// As they are declared, in all its constructors.
    pub fn field_types(&self, data: DataId) -> impl Iterator<Item = &Type> {
        self[data].constructors.iter().flat_map(|it| &self[*it].fields).map(|field| &field.ty)
    }

    /// The types of all that a value of `ty` may hold, itself included. A function value holds nothing.
    pub fn contents<'t>(&'t self, ty: &'t Type) -> impl Iterator<Item = &'t Type> {
        let mut pending = vec![ty];
        let mut seen = FxHashSet::default();
        // An instance of a type that grows shares its parts, and as a tree may be astronomical.
        let mut opened = FxHashSet::<*const Type>::default();
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            match next {
                Type::Function(..) => return Some(next),
                Type::Data(data, _) if seen.insert(*data) => pending.extend(self.field_types(*data)),
                _ => {}
            }
            if next.parts().next().is_some_and(|first| opened.insert(first)) {
                pending.extend(next.parts());
            }
            Some(next)
        })
    }

    pub fn holds_functions(&self, ty: &Type) -> bool {
        self.contents(ty).any(|part| matches!(part, Type::Function(..)))
    }
}
