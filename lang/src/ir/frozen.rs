//! Values in a form that can cross threads and be stored.

use serde::{Deserialize, Serialize};

use super::{ConstructorId, Decimal, FunctionId, Program, Value, Word, WordType};

/// A row of values. Its ids mean something only in the program where it was made.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Frozen(Vec<Node>);

/// A container comes before its parts, and those come last first.
#[derive(Clone, Debug, Serialize, Deserialize)]
enum Node {
    Number(u64),
    Bool(bool),
    Word { signed: bool, bits: u8, low_bits: u64 },
    Decimal(i64, u8),
    BigDecimal(String, u8),
    Nothing,
    Absent,
    Integer(String),
    Fraction(String),
    Text(String),
    List(usize),
    Data(ConstructorId),
    Closure(FunctionId, Vec<usize>),
}

impl Frozen {
    pub fn of(values: &[Value]) -> Frozen {
        let mut nodes = Vec::new();
        let mut pending = values.to_vec();
        while let Some(value) = pending.pop() {
            nodes.push(match &value {
                Value::Number(number) => Node::Number(number.to_bits()),
                Value::Bool(flag) => Node::Bool(*flag),
                Value::Word(Word { ty, low_bits }) => {
                    Node::Word { signed: ty.signed, bits: ty.bits, low_bits: *low_bits }
                }
                Value::Decimal(decimal) => Node::Decimal(decimal.count, decimal.scale),
                Value::BigDecimal(decimal) => Node::BigDecimal(decimal.count.to_string(), decimal.scale),
                Value::Nothing => Node::Nothing,
                Value::Absent => Node::Absent,
                Value::Integer(integer) => Node::Integer(integer.to_string()),
                Value::Fraction(fraction) => Node::Fraction(fraction.to_string()),
                Value::Text(text) => Node::Text(text.chars().iter().collect()),
                Value::List(list) => {
                    pending.extend(list.iter().cloned());
                    Node::List(list.len())
                }
                Value::Data(data) => {
                    pending.extend_from_slice(data.fields());
                    Node::Data(data.constructor)
                }
                Value::Array(_) => unreachable!("no array leaves a machine"),
                Value::Closure(closure) => {
                    pending.extend(closure.captures().iter().map(|(_, value)| value.clone()));
                    Node::Closure(closure.function, closure.captures().iter().map(|(at, _)| *at).collect())
                }
            });
        }
        Frozen(nodes)
    }

    /// Puts them in the ids of another program.
    pub fn renumber(
        &mut self,
        constructor: impl Fn(ConstructorId) -> ConstructorId,
        function: impl Fn(FunctionId) -> FunctionId,
    ) {
        for node in &mut self.0 {
            match node {
                Node::Data(id) => *id = constructor(*id),
                Node::Closure(id, _) => *id = function(*id),
                _ => {}
            }
        }
    }

    /// `None` if `program` cannot hold these values.
    pub fn thaw(&self, program: &Program) -> Option<Vec<Value>> {
        let mut values = Vec::new();
        for node in self.0.iter().rev() {
            let mut parts = |count: usize| Some(values.split_off(values.len().checked_sub(count)?));
            let value = match node {
                Node::Number(bits) => Value::Number(f64::from_bits(*bits)),
                Node::Bool(flag) => Value::Bool(*flag),
                &Node::Word { signed, bits, low_bits } => {
                    Value::Word(Word { ty: WordType { signed, bits }, low_bits })
                }
                &Node::Decimal(count, scale) => Value::Decimal(Decimal { count, scale }),
                Node::BigDecimal(count, scale) => Value::big_decimal(count.parse().ok()?, *scale),
                Node::Nothing => Value::Nothing,
                Node::Absent => Value::Absent,
                Node::Integer(digits) => Value::Integer(digits.parse().ok()?),
                Node::Fraction(digits) => Value::fraction(digits.parse().ok()?),
                Node::Text(text) => Value::text(text),
                Node::List(length) => Value::list(parts(*length)?),
                Node::Data(constructor) => {
                    let fields = &program.constructors.get(constructor.index())?.fields;
                    Value::data(*constructor, parts(fields.len())?)
                }
                Node::Closure(function, captured) => {
                    program.functions.get(function.index())?;
                    Value::closure(*function, captured.iter().copied().zip(parts(captured.len())?).collect())
                }
            };
            values.push(value);
        }
        Some(values)
    }
}
