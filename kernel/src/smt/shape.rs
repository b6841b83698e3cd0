//! What is known of a number without the solver.

use flang_lang::ir::{Arithmetic, NumberKind};

use super::range::Range;

/// Every integer up to this magnitude is a double.
const EXACT_LIMIT: f64 = 9_007_199_254_740_992.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// Holds the number unless that is NaN.
    pub range: Range,
    pub may_be_nan: bool,
    /// Whether it may be finite and no integer.
    pub may_be_fraction: bool,
}

impl Shape {
    pub const ANY: Shape = Shape { range: Range::ALL, may_be_nan: true, may_be_fraction: true };

    pub fn whole(range: Range) -> Shape {
        Shape { range, may_be_nan: false, may_be_fraction: false }
    }

    pub fn between(low: f64, high: f64) -> Shape {
        Shape { range: Range { low, high }, may_be_nan: false, may_be_fraction: true }
    }

    pub fn of_constant(value: f64) -> Shape {
        let range = Range::point(if value.is_nan() { 0.0 } else { value });
        Shape { range, may_be_nan: value.is_nan(), may_be_fraction: value.fract().abs() > 0.0 }
    }

    pub fn of_kind(kind: NumberKind) -> Shape {
        let bounded =
            |(low, high)| Shape { may_be_fraction: !kind.is_integral(), ..Shape::between(low, high) };
        kind.bounds().map_or(Shape::ANY, bounded)
    }

    /// A finite range alone does not rule out NaN.
    pub fn is_finite(self) -> bool {
        !self.may_be_nan && self.range.is_finite()
    }

    /// Whether it is surely a finite integer.
    pub fn is_whole(self) -> bool {
        self.is_finite() && !self.may_be_fraction
    }

    pub fn either(self, other: Shape) -> Shape {
        Shape {
            range: self.range.hull(other.range),
            may_be_nan: self.may_be_nan || other.may_be_nan,
            may_be_fraction: self.may_be_fraction || other.may_be_fraction,
        }
    }

    /// A contradiction is left for the solver to find, so that no range is empty.
    pub fn both(self, other: Shape) -> Shape {
        let may_be_fraction = self.may_be_fraction && other.may_be_fraction;
        let (low, high) = (self.range.low.max(other.range.low), self.range.high.min(other.range.high));
        let range =
            if may_be_fraction { Range { low, high } } else { Range { low: low.ceil(), high: high.floor() } };
        let both = Shape { range, may_be_nan: self.may_be_nan && other.may_be_nan, may_be_fraction };
        if range.low <= range.high { both } else { self }
    }

    pub fn floor(self) -> Shape {
        Shape { range: self.range.floor(), may_be_fraction: false, ..self }
    }

    pub fn arithmetic(self, op: Arithmetic, other: Shape) -> Shape {
        let (a, b) =
            (self.range, if op == Arithmetic::Subtract { other.range.negate() } else { other.range });
        let may_be_fraction = op == Arithmetic::Divide || self.may_be_fraction || other.may_be_fraction;
        let or = |value: f64, otherwise| if value.is_nan() { otherwise } else { value };
        let corners = |op: &dyn Fn(f64, f64) -> Range| {
            op(a.low, b.low).hull(op(a.low, b.high)).hull(op(a.high, b.low)).hull(op(a.high, b.high))
        };
        let (range, is_undefined) = match op {
            Arithmetic::Add | Arithmetic::Subtract => (
                Range { low: or(a.low + b.low, f64::NEG_INFINITY), high: or(a.high + b.high, f64::INFINITY) },
                [(a, b), (b, a)].iter().any(|(x, y)| x.high == f64::INFINITY && y.low == f64::NEG_INFINITY),
            ),
            // Beside the corner of zero and infinity, the products are zero or those of other corners.
            Arithmetic::Multiply => (
                corners(&|a, b| Range::point(or(a * b, 0.0))),
                (!a.is_finite() && b.contains(0.0)) || (!b.is_finite() && a.contains(0.0)),
            ),
            Arithmetic::Divide => (
                corners(&|x, y| {
                    if b.contains(0.0) || (x / y).is_nan() { Range::ALL } else { Range::point(x / y) }
                }),
                (!a.is_finite() && !b.is_finite()) || (a.contains(0.0) && b.contains(0.0)),
            ),
            Arithmetic::Remainder => {
                let reach = b.low.abs().max(b.high.abs());
                let reach = if may_be_fraction { reach } else { (reach - 1.0).max(0.0) };
                (a.remainder(Range::point(reach)), !a.is_finite() || b.contains(0.0))
            }
        };
        Shape { range, may_be_nan: self.may_be_nan || other.may_be_nan || is_undefined, may_be_fraction }
    }

    /// Whether both are integers, and the integer result of `op` is too small to be rounded.
    pub fn stays_exact(self, op: Arithmetic, other: Shape) -> bool {
        let ends = |shape: Shape| [shape.range.low, shape.range.high];
        let is_small =
            |shape: Shape| shape.is_whole() && ends(shape).iter().all(|end| end.abs() <= EXACT_LIMIT);
        let result = |a: i128, b: i128| match op {
            Arithmetic::Add => a + b,
            Arithmetic::Subtract => a - b,
            Arithmetic::Multiply => a * b,
            Arithmetic::Divide | Arithmetic::Remainder => a,
        };
        let fits = |a: f64, b: f64| result(a as i128, b as i128).abs() <= EXACT_LIMIT as i128;
        is_small(self)
            && is_small(other)
            && ends(self).iter().all(|a| ends(other).iter().all(|b| fits(*a, *b)))
    }

    /// For an unbounded integer, of whose bounds only the safe ones were not rounded.
    pub fn loosened(self) -> Shape {
        let (Range { low, high }, safe) = (self.range, Range::SAFE);
        Shape::whole(Range {
            low: if low < safe.low { f64::NEG_INFINITY } else { low.min(safe.high) },
            high: if high > safe.high { f64::INFINITY } else { high.max(safe.low) },
        })
    }

    #[cfg(test)]
    fn admits(self, value: f64) -> bool {
        match value.is_nan() {
            true => self.may_be_nan,
            false => self.range.contains(value) && (self.may_be_fraction || value.floor() == value),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::smt::tests::{EDGES, OPERATORS, evaluate};

    #[test]
    fn a_shape_holds_every_result_of_its_operands() {
        let mut shapes = Vec::new();
        for (at, a) in EDGES.iter().enumerate() {
            for b in &EDGES[at..] {
                let shape = Shape::of_constant(*a).either(Shape::of_constant(*b));
                shapes
                    .push((shape, EDGES.iter().copied().filter(|it| shape.admits(*it)).collect::<Vec<_>>()));
            }
        }
        for op in OPERATORS {
            let results: Vec<Vec<_>> =
                EDGES.iter().map(|a| EDGES.map(|b| evaluate(op, *a, b)).to_vec()).collect();
            let position = |value: &f64| EDGES.iter().position(|it| it.to_bits() == value.to_bits()).unwrap();
            let positions: Vec<Vec<_>> =
                shapes.iter().map(|(_, values)| values.iter().map(position).collect()).collect();
            for ((left, _), lefts) in shapes.iter().zip(&positions) {
                for ((right, _), rights) in shapes.iter().zip(&positions) {
                    let shape = left.arithmetic(op, *right);
                    for (a, b) in lefts.iter().flat_map(|a| rights.iter().map(move |b| (*a, *b))) {
                        assert!(shape.admits(results[a][b]), "{op:?} {} {} {shape:?}", EDGES[a], EDGES[b]);
                    }
                }
            }
        }
    }
}
