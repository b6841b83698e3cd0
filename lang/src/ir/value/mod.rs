//! Run-time values: immutable but for arrays, shared by reference counting, and cheap to clone.
//!
//! Every container records a *height*, greater than that of anything it holds. Heights tell a list
//! when writing to a shared buffer cannot close a cycle, and a destructor when it may recurse deeply.

mod array;
mod decimal;
mod equal;
mod footprint;
mod list;
mod text;

use std::rc::Rc;

use dashu_int::IBig;
use dashu_ratio::RBig;

pub use array::Array;
pub use decimal::{BigDecimal, Decimal};
pub use footprint::footprint;
pub use list::List;
pub use text::Text;

use super::{ConstructorId, ExprId, FunctionId, Literal, Type, WordType, with_stack};

/// `==` is the language's `равен`: NaN equals NaN, and 0 differs from −0.
#[derive(Clone, Debug, Default)]
// A full-width tag keeps every payload aligned, so that values move as whole words.
#[repr(u64)]
pub enum Value {
    Number(f64),
    Bool(bool),
    Word(Word),
    Decimal(Decimal),
    #[default]
    Nothing,
    /// The `ничто` of an optional field that was left out. No program can tell the two apart, but output
    /// leaves such a field out again.
    Absent,
    /// Of any unbounded integer type.
    Integer(IBig),
    Fraction(Rc<RBig>),
    BigDecimal(Rc<BigDecimal>),
    Text(Text),
    List(List),
    Array(Array),
    Data(Rc<Data>),
    Closure(Rc<Closure>),
}

impl Value {
    /// The scalars and function values inside `values`.
    pub fn leaves(values: &[Value]) -> Vec<&Value> {
        // A shared value can be far larger as a tree than in memory.
        const MAX_LEAVES: usize = 100_000;
        let (mut leaves, mut pending): (Vec<_>, Vec<_>) = (Vec::new(), values.iter().collect());
        for _ in 0..MAX_LEAVES {
            match pending.pop() {
                None => break,
                Some(Value::List(list)) => pending.extend(list.iter().take(MAX_LEAVES)),
                Some(Value::Data(data)) => pending.extend(data.fields()),
                Some(leaf) => leaves.push(leaf),
            }
        }
        leaves
    }

    pub fn text(text: &str) -> Value {
        Value::Text(Text::from(text))
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
        Value::List(items.into_iter().collect())
    }

    pub fn fraction(fraction: RBig) -> Value {
        Value::Fraction(Rc::new(fraction))
    }

    pub fn big_decimal(count: IBig, scale: u8) -> Value {
        Value::BigDecimal(Rc::new(BigDecimal { count, scale }))
    }

    /// The decimal of type `ty` that has this count, if there is one.
    pub fn decimal_in(ty: &Type, count: IBig) -> Option<Value> {
        match *ty {
            Type::Decimal(scale) => Some(Value::Decimal(Decimal { count: count.try_into().ok()?, scale })),
            Type::BigDecimal(scale) => Some(Value::big_decimal(count, scale)),
            _ => None,
        }
    }

    /// `fields` are in declaration order.
    pub fn data(constructor: ConstructorId, fields: Vec<Value>) -> Value {
        Value::Data(Rc::new(Data { constructor, height: height_above(&fields), fields: fields.into() }))
    }

    /// `captures` pairs a parameter's position with its value, in rising order.
    pub fn closure(function: FunctionId, captures: Vec<(usize, Value)>) -> Value {
        let height = height_above(captures.iter().map(|(_, value)| value));
        let closure = Closure { function, height, captures: captures.into(), casts: Box::default() };
        Value::Closure(Rc::new(closure))
    }

    /// The bytes that a clone allocates: only the digits of a long integer are not shared.
    #[inline]
    pub fn unshared_bytes(&self) -> usize {
        match self {
            Value::Integer(integer) => digit_bytes(integer),
            _ => 0,
        }
    }

    /// A number, a flag or a short string, which it would take a call to drop for no effect.
    #[inline(always)]
    fn is_plain(&self) -> bool {
        matches!(self, Value::Number(_) | Value::Bool(_))
            || matches!(self, Value::Text(text) if text.is_inline())
    }

    /// The least height of a container that holds this.
    #[inline(always)]
    fn height_of_holder(&self) -> u32 {
        self.height().saturating_add(1)
    }

    #[inline(always)]
    fn height(&self) -> u32 {
        match self {
            Value::List(list) => list.height(),
            Value::Data(data) => data.height,
            Value::Closure(closure) => closure.height,
            _ => 0,
        }
    }
}

impl From<&Literal> for Value {
    fn from(literal: &Literal) -> Value {
        match literal {
            Literal::Number(number) => Value::Number(*number),
            Literal::Integer(integer) => Value::Integer(integer.clone()),
            Literal::Fraction(fraction) => Value::fraction(fraction.clone()),
            &Literal::Decimal { count, scale } => Value::Decimal(Decimal { count, scale }),
            Literal::BigDecimal(decimal) => Value::BigDecimal(Rc::new(decimal.clone())),
            Literal::Word(ty, value) => Value::Word(Word::new(*ty, *value)),
            Literal::Text(text) => Value::text(text),
            Literal::Bool(flag) => Value::Bool(*flag),
            Literal::Nothing => Value::Nothing,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    pub(super) ty: WordType,
    pub(super) low_bits: u64,
}

impl Word {
    /// Wraps `value` into the range of `ty`.
    pub fn new(ty: WordType, value: i128) -> Word {
        Word { ty, low_bits: ty.wrap(value) as u64 }
    }

    pub fn ty(self) -> WordType {
        self.ty
    }

    pub fn value(self) -> i128 {
        if self.ty.signed { i128::from(self.low_bits as i64) } else { i128::from(self.low_bits) }
    }
}

/// A record or a variant.
#[derive(Clone, Debug)]
pub struct Data {
    pub constructor: ConstructorId,
    height: u32,
    fields: Box<[Value]>,
}

impl Data {
    /// In declaration order.
    pub fn fields(&self) -> &[Value] {
        &self.fields
    }

    pub fn set_field(&mut self, position: usize, value: Value) {
        self.height = self.height.max(value.height_of_holder());
        self.fields[position] = value;
    }
}

impl Drop for Data {
    fn drop(&mut self) {
        release(self.height, &mut self.fields);
    }
}

/// A function with some of its parameters already given.
#[derive(Debug)]
pub struct Closure {
    pub function: FunctionId,
    height: u32,
    captures: Box<[(usize, Value)]>,
    casts: Box<[Cast]>,
}

/// A value that is known to be of type `from` must be of type `to`.
#[derive(Clone, Debug, PartialEq)]
pub struct Cast {
    pub from: Type,
    pub to: Type,
    /// What is to blame if it is not.
    pub site: ExprId,
}

impl Closure {
    pub(super) fn with_casts(&self, casts: Box<[Cast]>) -> Closure {
        Closure { captures: self.captures.clone(), casts, ..*self }
    }

    /// Each captured parameter's position and value, in rising order.
    pub fn captures(&self) -> &[(usize, Value)] {
        &self.captures
    }

    /// What is checked whenever it is applied, the earliest first.
    pub fn casts(&self) -> &[Cast] {
        &self.casts
    }
}

impl Drop for Closure {
    fn drop(&mut self) {
        release(self.height, &mut self.captures);
    }
}

/// A bound on the work of walking a value. Sharing can make a value exponentially larger than the
/// memory it takes, so walks on behalf of a running program pay as they go.
#[derive(Clone, Copy, Debug)]
pub struct Fuel(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfFuel;

pub type Metered<T> = Result<T, OutOfFuel>;

impl Fuel {
    pub const UNLIMITED: Fuel = Fuel(u64::MAX);

    #[inline]
    pub fn spend(&mut self, units: u64) -> Metered<()> {
        let enough = units <= self.0;
        self.0 = self.0.saturating_sub(units);
        if enough { Ok(()) } else { Err(OutOfFuel) }
    }

    /// Pays for reading or writing memory in bulk: one unit for the size of a value.
    #[inline]
    pub fn spend_on_bytes(&mut self, bytes: usize) -> Metered<()> {
        self.spend((bytes / size_of::<Value>()) as u64)
    }
}

/// Steps and memory are counted as if every machine had words of 64 bits, so that a limit stops a run at
/// the same place on all of them.
pub const WORD_BYTES: usize = 8;
const _: () = assert!(size_of::<Value>() == 4 * WORD_BYTES);

/// The size of an integer's magnitude.
pub fn digit_bytes(integer: &IBig) -> usize {
    size_of_val(integer.as_sign_words().1).next_multiple_of(WORD_BYTES)
}

/// The size of a fraction's numerator and denominator.
pub fn fraction_bytes(fraction: &RBig) -> usize {
    digit_bytes(fraction.numerator())
        + size_of_val(fraction.denominator().as_words()).next_multiple_of(WORD_BYTES)
}

/// Recursion over a value no higher than this fits in what `with_stack` always leaves free.
const SHALLOW: u32 = 32;

#[inline]
fn height_above<'v>(values: impl IntoIterator<Item = &'v Value>) -> u32 {
    values.into_iter().map(Value::height).max().unwrap_or(0).saturating_add(1)
}

/// Drops the contents of a deep container on a stack that has room for it.
#[inline]
fn release<T: Default>(height: u32, contents: &mut T) {
    if height > SHALLOW {
        with_stack(|| drop(std::mem::take(contents)));
    }
}

#[cfg(test)]
mod tests;
