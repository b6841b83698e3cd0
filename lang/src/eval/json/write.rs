//! Values to JSON text.

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};

use super::{FLAT_NAME, NESTED_FIELDS, NESTED_NAME};
use crate::ir::print::{digits, number_text};
use crate::ir::{MAX_SAFE_INTEGER, Name, Program, Type, Value, with_stack};

/// How to write NaN and the infinities, which JSON does not have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NonFinite {
    /// As the bare words that `к строке` gives.
    Bare,
    /// As strings, which keeps the text valid and reads back as the same number.
    Quoted,
}

/// A value that shares its parts can be far larger written out than in memory.
const MAX_BYTES: usize = 256 << 20;

/// One line, or `None` if that would be longer than 256 MiB.
pub fn to_json_text(program: &Program, value: &Value, ty: &Type, non_finite: NonFinite) -> Option<String> {
    let mut writer = Writer { program, text: String::new(), non_finite };
    writer.value(value, ty);
    Some(writer.text).filter(|text| text.len() <= MAX_BYTES)
}

/// Stands for a type that is not known; only the unbounded integers need to be told apart.
const UNKNOWN: Type = Type::Param(0);

struct Writer<'p> {
    program: &'p Program,
    text: String,
    non_finite: NonFinite,
}

impl Writer<'_> {
    fn value(&mut self, value: &Value, ty: &Type) {
        let program = self.program;
        let (value, ty) = program.unwrapped(value).unwrap_or((value, ty));
        match value {
            _ if self.text.len() > MAX_BYTES => {}
            Value::Number(number) if !number.is_finite() && self.non_finite == NonFinite::Quoted => {
                self.string(&number_text(*number))
            }
            Value::Number(number) if *number == 0.0 && number.is_sign_negative() => self.text += "-0",
            Value::Number(number) => self.text += &number_text(*number),
            Value::Integer(integer) if *ty == Type::ExactNatural => self.digits(&integer.unsigned_abs()),
            Value::Integer(integer) => self.integer(integer),
            Value::Decimal(decimal) => self.string(&decimal.to_string()),
            Value::BigDecimal(decimal) => self.string(&decimal.to_string()),
            Value::Word(word) => self.integer(&word.value().into()),
            Value::Fraction(fraction) => {
                let parts = [&fraction.numerator().unsigned_abs(), fraction.denominator()];
                self.sequence('[', parts, ']', Self::digits);
            }
            Value::Text(text) => self.string(&text.to_string()),
            Value::Bool(flag) => self.text += &flag.to_string(),
            Value::Nothing | Value::Absent => self.text += "null",
            Value::List(list) => {
                let ty = if let Type::List(item) = ty { item } else { &UNKNOWN };
                self.sequence('[', list.iter(), ']', |writer, item| writer.value(item, ty));
            }
            Value::Data(data) => {
                let constructor = &program[data.constructor];
                let arguments = if let Type::Data(_, arguments) = ty { &**arguments } else { &[] };
                let fields = (constructor.fields.iter().zip(data.fields()))
                    .filter(|(_, value)| !matches!(value, Value::Absent))
                    .map(|(field, value)| (field.name, value, field.ty.instantiate(arguments)));
                let variant = (!program[constructor.data].is_record).then_some(constructor.name);
                self.object(variant, fields.collect());
            }
            Value::Array(_) => unreachable!("no array leaves a machine"),
            Value::Closure(closure) => {
                let function = &program[closure.function];
                let params = function.scope.params();
                let captures = closure.captures().iter();
                let captures = captures.map(|(at, value)| (params[*at].name, value, params[*at].ty.clone()));
                self.object(Some(function.name), captures.collect());
            }
        }
    }

    fn object(&mut self, variant: Option<Name>, fields: Vec<(Name, &Value, Type)>) {
        let program = self.program;
        let Some(variant) = variant else { return self.sequence('{', &fields, '}', Self::field) };
        let name = serde_json::Value::from(program.json_name(variant));
        if fields.iter().any(|(field, ..)| program.json_name(*field) == FLAT_NAME) {
            self.text += &format!(r#"{{"{NESTED_NAME}":{name},"{NESTED_FIELDS}":"#);
            self.sequence('{', &fields, '}', Self::field);
        } else {
            self.text += &format!(r#"{{"{FLAT_NAME}":{name}"#);
            for field in &fields {
                self.text.push(',');
                with_stack(|| self.field(field));
            }
        }
        self.text.push('}');
    }

    fn field(&mut self, (name, value, ty): &(Name, &Value, Type)) {
        self.string(self.program.json_name(*name));
        self.text.push(':');
        self.value(value, ty);
    }

    fn sequence<T>(
        &mut self,
        open: char,
        items: impl IntoIterator<Item = T>,
        close: char,
        write: impl Fn(&mut Self, T),
    ) {
        self.text.push(open);
        for (at, item) in items.into_iter().enumerate() {
            if at > 0 {
                self.text.push(',');
            }
            with_stack(|| write(self, item));
        }
        self.text.push(close);
    }

    /// Many readers of JSON would round a larger number, so that is a string.
    fn integer(&mut self, integer: &IBig) {
        if integer.unsigned_abs() <= UBig::from(MAX_SAFE_INTEGER as u64) {
            self.text += &integer.to_string();
        } else {
            self.string(&integer.to_string());
        }
    }

    fn digits(&mut self, natural: &UBig) {
        self.sequence('[', digits(natural), ']', |writer, digit| writer.text += &digit.to_string());
    }

    fn string(&mut self, string: &str) {
        self.text += &serde_json::Value::from(string).to_string();
    }
}
