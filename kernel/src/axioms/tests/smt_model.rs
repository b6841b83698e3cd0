//! The value of an SMT term, by the meaning that SMT-LIB gives its operators.

use dashu_int::IBig;
use dashu_ratio::RBig;
use flang_solver::{Head, Op, Sort, Term, Terms};
use rustc_hash::FxHashMap;

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Bool(bool),
    /// Or an integer.
    Real(RBig),
    /// The bits, with one NaN.
    Float(u64),
    /// A datatype's fields, or a sequence.
    Parts(Vec<Meaning>),
}

pub fn float(value: f64) -> Meaning {
    Meaning::Float(if value.is_nan() { f64::NAN } else { value }.to_bits())
}

/// An infinity is ±2^1024, and NaN is 0.
pub fn real(value: f64) -> RBig {
    match value.is_infinite() {
        true => RBig::from(IBig::from(value.signum() as i8) << 1024),
        false => RBig::try_from(value).unwrap_or_default(),
    }
}

pub struct Model<'t> {
    smt: &'t Terms,
    known: FxHashMap<Term, Meaning>,
    /// If set, rounding and the remainder of reals give the exact result times this, as no machine does.
    pub distortion: Option<RBig>,
}

impl<'t> Model<'t> {
    pub fn new(smt: &'t Terms) -> Self {
        Self { smt, known: FxHashMap::default(), distortion: None }
    }

    pub fn assign(&mut self, term: Term, meaning: Meaning) {
        self.known.insert(term, meaning);
    }

    pub fn variable(&mut self, sort: Sort, meaning: Meaning) -> Term {
        let variable = self.smt.fresh(sort);
        self.assign(variable, meaning);
        variable
    }

    pub fn holds(&mut self, formula: Term) -> bool {
        self.value(formula) == Meaning::Bool(true)
    }

    pub fn value(&mut self, term: Term) -> Meaning {
        if let Some(known) = self.known.get(&term) {
            return known.clone();
        }
        let node = self.smt.inspect(term, Clone::clone);
        let args: Vec<_> = node.args.iter().map(|arg| self.value(*arg)).collect();
        let value = match (node.head, args.as_slice()) {
            (Head::Bool(truth), _) => Meaning::Bool(truth),
            (Head::Int(integer), _) => Meaning::Real(integer.into()),
            (Head::Real(real), _) => Meaning::Real(real),
            (Head::Float(bits), _) => Meaning::Float(bits),
            (Head::Construct { .. }, _) => Meaning::Parts(args),
            (Head::Select { field, .. }, [Meaning::Parts(fields)]) => fields[field].clone(),
            (Head::Symbol(_), _) => {
                Meaning::Real(self.function(self.smt.sort(node.args[0]), node.sort, &args))
            }
            (Head::Op(op), _) => operator(op, &args),
            (head, _) => panic!("no test gives {head:?} a meaning"),
        };
        self.assign(term, value.clone());
        value
    }

    /// What the number encodings mean by their uninterpreted functions, which their sorts tell apart.
    fn function(&self, operand: Sort, result: Sort, args: &[Meaning]) -> RBig {
        let distorted = |exact: &RBig| self.distortion.as_ref().map(|factor| exact * factor);
        let quotient = |a: &RBig, b: &RBig| RBig::from(divide(a, b).trunc());
        match (operand, result, args) {
            (Sort::Real, Sort::Int, [Meaning::Real(a)]) => a.floor().into(),
            (_, _, [Meaning::Real(a)]) => distorted(a).unwrap_or_else(|| real(a.to_f64().value())),
            (Sort::Int, _, [Meaning::Real(a), Meaning::Real(b)]) => a * b,
            (_, Sort::Int, [Meaning::Real(a), Meaning::Real(b)]) => quotient(a, b),
            (_, _, [Meaning::Real(a), Meaning::Real(b)]) => {
                let rest = a - quotient(a, b) * b;
                distorted(&rest).unwrap_or(rest)
            }
            _ => panic!("a function of {args:?} was given no value"),
        }
    }
}

/// SMT-LIB leaves a zero divisor open, so any result will do.
fn divide(a: &RBig, b: &RBig) -> RBig {
    if b.is_zero() { RBig::ZERO } else { a / b }
}

fn operator(op: Op, args: &[Meaning]) -> Meaning {
    use Meaning::{Bool, Float, Real};
    let euclidean =
        |a, b: &RBig| RBig::from(if *b < RBig::ZERO { divide(a, b).ceil() } else { divide(a, b).floor() });
    let double = |bits: &u64| f64::from_bits(*bits);
    match (op, args) {
        (Op::Not, [Bool(a)]) => Bool(!a),
        (Op::And, _) => Bool(!args.contains(&Bool(false))),
        (Op::Or, _) => Bool(args.contains(&Bool(true))),
        (Op::Ite, [Bool(condition), then, otherwise]) => if *condition { then } else { otherwise }.clone(),
        (Op::Equal, [a, b]) => Bool(a == b),
        (Op::Less, [Real(a), Real(b)]) => Bool(a < b),
        (Op::AtMost, [Real(a), Real(b)]) => Bool(a <= b),
        (Op::ToReal, [a]) => a.clone(),
        (Op::Negate, [Real(a)]) => Real(-a),
        (Op::Add, [Real(a), Real(b)]) => Real(a + b),
        (Op::Multiply, [Real(a), Real(b)]) => Real(a * b),
        (Op::Divide, [Real(a), Real(b)]) => Real(divide(a, b)),
        (Op::EuclideanDivide, [Real(a), Real(b)]) => Real(euclidean(a, b)),
        (Op::EuclideanModulo, [Real(a), Real(b)]) => Real(a - euclidean(a, b) * b),
        (Op::FloatAdd, [Float(a), Float(b)]) => float(double(a) + double(b)),
        (Op::FloatSubtract, [Float(a), Float(b)]) => float(double(a) - double(b)),
        (Op::FloatMultiply, [Float(a), Float(b)]) => float(double(a) * double(b)),
        (Op::FloatDivide, [Float(a), Float(b)]) => float(double(a) / double(b)),
        (Op::FloatFloor, [Float(a)]) => float(double(a).floor()),
        (Op::FloatAbs, [Float(a)]) => float(double(a).abs()),
        (Op::FloatLess, [Float(a), Float(b)]) => Bool(double(a) < double(b)),
        (Op::FloatAtMost, [Float(a), Float(b)]) => Bool(double(a) <= double(b)),
        (Op::FloatIsNan, [Float(a)]) => Bool(double(a).is_nan()),
        (Op::FloatIsNegative, [Float(a)]) => Bool(!double(a).is_nan() && double(a).is_sign_negative()),
        (Op::SequenceEmpty, []) => Meaning::Parts(Vec::new()),
        _ => panic!("no test gives {op:?} a meaning on {args:?}"),
    }
}
