//! Scalar constants, and operators applied to them.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Rem, Sub};
use std::rc::Rc;

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use dashu_ratio::RBig;
use flang_lang::eval::apply_prim;
use flang_lang::ir::{Arithmetic, Literal, MAX_SAFE_INTEGER, Prim, Type, Value, Word, WordType};

use super::{Head, Logic, Op, Sort, Term};

/// Folding stops at this size, so that repeated doubling or squaring stays a small term.
const MAX_FOLDED_SIZE: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Bool(bool),
    Nothing,
    /// The bits of a binary64; there is one NaN.
    Number(u64),
    Integer(IBig),
    Rational(RBig),
    Word(WordType, i128),
    Text(Rc<str>),
}

impl Constant {
    pub fn number(value: f64) -> Self {
        Constant::Number(if value.is_nan() { f64::NAN } else { value }.to_bits())
    }

    pub fn sort(&self) -> Sort {
        match self {
            Constant::Bool(_) => Sort::Bool,
            Constant::Nothing => Sort::Nothing,
            Constant::Number(_) => Sort::Number,
            Constant::Integer(_) => Sort::Integer,
            Constant::Rational(_) => Sort::Rational,
            Constant::Word(word, _) => Sort::Word(*word),
            Constant::Text(_) => Sort::Text,
        }
    }

    /// Equal values are one constant, and a word is in range.
    pub(super) fn is_valid(&self) -> bool {
        match self {
            Constant::Number(bits) => *self == Constant::number(f64::from_bits(*bits)),
            Constant::Word(word, value) => word.admits(*value),
            _ => true,
        }
    }

    fn order(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Constant::Number(a), Constant::Number(b)) => f64::from_bits(*a).partial_cmp(&f64::from_bits(*b)),
            (Constant::Integer(a), Constant::Integer(b)) => Some(a.cmp(b)),
            (Constant::Rational(a), Constant::Rational(b)) => Some(a.cmp(b)),
            (Constant::Word(_, a), Constant::Word(_, b)) => Some(a.cmp(b)),
            _ => None,
        }
    }
}

impl From<&Literal> for Constant {
    fn from(literal: &Literal) -> Self {
        match literal {
            Literal::Number(value) => Constant::number(*value),
            Literal::Integer(value) => Constant::Integer(value.clone()),
            Literal::Fraction(value) => Constant::Rational(value.clone()),
            Literal::Decimal { count, .. } => Constant::Integer((*count).into()),
            Literal::BigDecimal(decimal) => Constant::Integer(decimal.count.clone()),
            Literal::Word(word, value) => Constant::Word(*word, *value),
            Literal::Text(text) => Constant::Text(Rc::from(&**text)),
            Literal::Bool(value) => Constant::Bool(*value),
            Literal::Nothing => Constant::Nothing,
        }
    }
}

impl Logic<'_> {
    pub fn constant(&self, constant: Constant) -> Term {
        assert!(constant.is_valid(), "ill-sorted constant {constant:?}");
        let sort = constant.sort();
        self.intern(Head::Constant(constant), Vec::new(), sort)
    }

    pub fn bool(&self, value: bool) -> Term {
        self.constant(Constant::Bool(value))
    }

    pub fn number(&self, value: f64) -> Term {
        self.constant(Constant::number(value))
    }

    pub fn integer(&self, value: impl Into<IBig>) -> Term {
        self.constant(Constant::Integer(value.into()))
    }

    pub fn word(&self, word: WordType, value: i128) -> Term {
        self.constant(Constant::Word(word, value))
    }

    pub fn text(&self, text: &str) -> Term {
        self.constant(Constant::Text(text.into()))
    }

    /// Zero of a numeric sort.
    pub fn zero(&self, sort: &Sort) -> Term {
        match sort {
            Sort::Integer => self.integer(0),
            Sort::Rational => self.constant(Constant::Rational(RBig::ZERO)),
            Sort::Word(word) => self.word(*word, 0),
            _ => self.number(0.0),
        }
    }

    pub fn as_constant(&self, term: Term) -> Option<Constant> {
        if let Head::Constant(constant) = &self.node(term).head { Some(constant.clone()) } else { None }
    }

    pub fn as_bool(&self, term: Term) -> Option<bool> {
        if let Head::Constant(Constant::Bool(value)) = self.node(term).head { Some(value) } else { None }
    }
}

/// The value of `op` on constants. `None` leaves the operator to the solver.
pub fn fold(op: Op, operands: &[Constant]) -> Option<Constant> {
    use Constant::{Bool, Integer, Number, Text, Word};
    let float = |bits: &u64| f64::from_bits(*bits);
    Some(match (op, operands) {
        (Op::Equal, [a, b]) => Bool(a == b),
        (Op::Less, [a, b]) => Bool(a.order(b).is_some_and(Ordering::is_lt)),
        (Op::AtMost, [a, b]) => Bool(a.order(b).is_some_and(Ordering::is_le)),
        (Op::Arithmetic(op), [Number(a), Number(b)]) => Constant::number(calculate(op, float(a), float(b))),
        (Op::Arithmetic(op), [Integer(a), Integer(b)]) => {
            let divides = matches!(op, Arithmetic::Divide | Arithmetic::Remainder);
            if (divides && b.is_zero()) || a.bit_len() + b.bit_len() > MAX_FOLDED_SIZE {
                return None;
            }
            Integer(calculate(op, a.clone(), b.clone()))
        }
        (Op::Floor, [Number(a)]) => Constant::number(float(a).floor()),
        (Op::FitsKind(kind), [Number(a)]) => Bool(kind.admits(float(a))),
        (Op::IsWhole, [Number(a)]) => Bool(float(a).fract() == 0.0),
        (Op::IntegerOf, [Number(a)]) => Integer(RBig::try_from(float(a)).ok()?.floor()),
        (Op::IntegerOf, [Word(_, a)]) => Integer((*a).into()),
        (Op::NumberOf, [Integer(a)]) => {
            Constant::number(a.to_f64().value().clamp(-MAX_SAFE_INTEGER, MAX_SAFE_INTEGER))
        }
        (Op::WordOf(word), [Integer(a)]) => Word(word, word.wrap(i128::try_from(a).ok()?)),
        (Op::WordOf(word), [Word(_, a)]) => Word(word, word.wrap(*a)),
        (Op::TextLength, [Text(a)]) => Integer(a.chars().count().into()),
        (Op::Concat, [Text(a), Text(b)]) if a.len() + b.len() <= MAX_FOLDED_SIZE => {
            Text(format!("{a}{b}").into())
        }
        (Op::Slice, [Text(a), Integer(offset), Integer(length)]) => {
            let offset = usize::try_from(offset).ok()?;
            let length = usize::try_from(length).ok()?;
            Text(a.chars().skip(offset).take(length).collect::<String>().into())
        }
        (Op::TextContains, [Text(a), Text(b)]) => Bool(a.contains(&**b)),
        (Op::StartsWith, [Text(a), Text(b)]) => Bool(a.starts_with(&**b)),
        (Op::IndexOf, [Text(a), Text(b)]) => {
            Integer(a.find(&**b).map_or(IBig::NEG_ONE, |at| a[..at].chars().count().into()))
        }
        (Op::Code, [Text(a)]) => Integer(u32::from(a.chars().next()?).into()),
        (Op::FromCode, [Integer(a)]) => Text(char::from_u32(u32::try_from(a).ok()?)?.to_string().into()),
        (Op::Uninterpreted(form), [operand]) => match convert(form, operand)?? {
            Value::Number(number) => Constant::number(number),
            Value::Word(word) => Word(word.ty(), word.value()),
            Value::Text(text) => Text(text.to_string().into()),
            _ => return None,
        },
        (Op::UninterpretedReturns(form), [operand]) => Bool(convert(form, operand)?.is_some()),
        _ => return None,
    })
}

/// What the evaluator makes of a conversion, with an inner `None` if it fails. The operand is kept so
/// small that no limit of the evaluator can be the cause.
fn convert(form: Prim, operand: &Constant) -> Option<Option<Value>> {
    let (ty, value) = match operand {
        _ if !matches!(form, Prim::ToText | Prim::ToNumber | Prim::ToWord(_) | Prim::Sha256) => return None,
        Constant::Number(bits) => (Type::NUMBER, Value::Number(f64::from_bits(*bits))),
        Constant::Word(word, value) => (Type::Word(*word), Value::Word(Word::new(*word, *value))),
        Constant::Text(text) if text.len() <= MAX_FOLDED_SIZE => (Type::Text, Value::text(text)),
        Constant::Integer(value) if value.bit_len() <= MAX_FOLDED_SIZE => {
            (Type::BigInteger, Value::Integer(value.clone()))
        }
        Constant::Rational(value)
            if value.numerator().bit_len() + value.denominator().bit_len() <= MAX_FOLDED_SIZE =>
        {
            (Type::Fraction, Value::fraction(value.clone()))
        }
        _ => return None,
    };
    Some(apply_prim(form, &[ty], &[value]))
}

fn calculate<T>(op: Arithmetic, a: T, b: T) -> T
where
    T: Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T> + Rem<Output = T>,
{
    match op {
        Arithmetic::Add => a + b,
        Arithmetic::Subtract => a - b,
        Arithmetic::Multiply => a * b,
        Arithmetic::Divide => a / b,
        Arithmetic::Remainder => a % b,
    }
}
