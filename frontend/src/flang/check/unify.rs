//! Unification of base types. Ranges take no part in it: `subtype` joins and compares them afterwards.

use std::rc::Rc;

use flang_lang::ir::Variance;

use super::range::Range;
use super::ty::{MAX_TYPE_SIZE, Ty, Var};

#[derive(Default)]
pub struct Unifier {
    bindings: Vec<Option<Ty>>,
    /// Of the parameters of each declared type.
    pub(super) variances: Rc<[Vec<Variance>]>,
}

impl Unifier {
    pub fn new(variances: Rc<[Vec<Variance>]>) -> Self {
        Self { bindings: Vec::new(), variances }
    }

    fn var(&mut self) -> Var {
        self.bindings.push(None);
        Var(self.bindings.len() as u32 - 1)
    }

    pub fn fresh(&mut self) -> Ty {
        Ty::Var(self.var())
    }

    pub fn never(&mut self) -> Ty {
        Ty::Never(self.var())
    }

    pub fn numeral(&mut self, range: Range) -> Ty {
        Ty::Numeral(self.var(), range)
    }

    /// `ty` with its outermost variable replaced by what is known of it. This is never a [`Ty::Never`].
    pub fn head(&self, ty: &Ty) -> Ty {
        let mut known = ty;
        while let Ty::Var(var) | Ty::Never(var) | Ty::Numeral(var, _) = known
            && let Some(bound) = &self.bindings[var.0 as usize]
        {
            known = bound;
        }
        if let Ty::Never(var) = known {
            return Ty::Var(*var);
        }
        ty.range().map_or_else(|| known.clone(), |own| known.map_range(|_| own))
    }

    /// `ty` with every variable replaced, or `None` if that is too large.
    pub fn resolve(&self, ty: &Ty) -> Option<Ty> {
        let mut size = 0;
        let resolved = self.resolve_counting(ty, &mut size);
        (size <= MAX_TYPE_SIZE).then_some(resolved)
    }

    fn resolve_counting(&self, ty: &Ty, size: &mut usize) -> Ty {
        *size += 1;
        if *size > MAX_TYPE_SIZE {
            return Ty::Error;
        }
        self.head(ty).map_parts(|part| self.resolve_counting(part, size))
    }

    /// Makes the two base types equal, if they can be.
    pub fn unify(&mut self, a: &Ty, b: &Ty) -> bool {
        self.unify_counting(a, b, &mut 0)
    }

    fn unify_counting(&mut self, a: &Ty, b: &Ty, size: &mut usize) -> bool {
        *size += 1;
        let (a, b) = (self.head(a), self.head(b));
        let same_shape = match (&a, &b) {
            _ if *size > MAX_TYPE_SIZE => false,
            (Ty::Var(x), Ty::Var(y)) => return self.merge(*x, *y, Ty::Var),
            (Ty::Numeral(x, _), Ty::Numeral(y, _)) => {
                return self.merge(*x, *y, |var| Ty::Numeral(var, Range::Any));
            }
            (Ty::Var(var), other) | (other, Ty::Var(var)) => return self.bind(*var, other),
            (Ty::Error, other) | (other, Ty::Error) => {
                if let Ty::Numeral(var, _) = other {
                    self.bind(*var, &Ty::Error);
                }
                return true;
            }
            (Ty::Numeral(var, _), other) | (other, Ty::Numeral(var, _)) => {
                return other.is_numeric() && self.bind(*var, other);
            }
            (Ty::Number(_), Ty::Number(_)) | (Ty::List(_), Ty::List(_)) => true,
            (Ty::Data(x, _), Ty::Data(y, _)) => x == y,
            (Ty::Function(x, _), Ty::Function(y, _)) => x.len() == y.len(),
            _ => a == b,
        };
        same_shape && a.parts().zip(b.parts()).all(|(a, b)| self.unify_counting(a, b, size))
    }

    /// The newer variable points to the older, which keeps chains short.
    fn merge(&mut self, x: Var, y: Var, as_type: fn(Var) -> Ty) -> bool {
        if x != y {
            self.bindings[x.max(y).0 as usize] = Some(as_type(x.min(y)));
        }
        true
    }

    fn bind(&mut self, var: Var, ty: &Ty) -> bool {
        let is_finite = self.resolve(ty).is_some_and(|ty| !ty.contains(&|part| *part == Ty::Var(var)));
        if is_finite {
            // The first value to meet a variable says nothing about the range of the others.
            self.bindings[var.0 as usize] = Some(self.widest(ty));
        }
        is_finite
    }
}
