//! Values to JSON text.

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};

use super::marks::Mark;
use super::{NESTED_FIELDS, NESTED_NAME, clashes_with_tag, date, is_enumeration, tag, write_string};
use crate::diagnostic::Lang;
use crate::diagnostic::problem::CallProblem;
use crate::ir::print::{digits, number_text, value_excerpt};
use crate::ir::{MAX_SAFE_INTEGER, Name, Program, Type, Value, with_stack};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// NaN and the infinities are the bare words that `к строке` gives.
    Bare,
    /// They are strings, which keeps the text valid and reads back as the same number.
    Quoted,
    /// Likewise, and every variant has its fields apart from its name.
    Nested,
    /// For a host language: with a [`Mark`] on each string, and an enumeration as the name of its variant.
    Marked,
}

/// A value that shares its parts can be far larger written out than in memory.
const MAX_BYTES: usize = 256 << 20;

/// One line of at most 256 MiB.
pub fn to_json_text(program: &Program, value: &Value, ty: &Type, form: Form) -> Result<String, CallProblem> {
    let mut writer = Writer { program, text: String::new(), form, is_within_any: false, problem: None };
    writer.value(value, ty);
    let too_large = (writer.text.len() > MAX_BYTES).then_some(CallProblem::ResultTooLarge);
    writer.problem.or(too_large).map_or(Ok(writer.text), Err)
}

/// Stands for a type that is not known; only the unbounded integers need to be told apart.
const UNKNOWN: Type = Type::Param(0);

struct Writer<'p> {
    program: &'p Program,
    text: String,
    form: Form,
    /// There a name or a date would be read back as a string.
    is_within_any: bool,
    problem: Option<CallProblem>,
}

impl Writer<'_> {
    fn value(&mut self, value: &Value, ty: &Type) {
        if let Some((held, ty)) = self.program.unwrapped(value) {
            let outer = std::mem::replace(&mut self.is_within_any, true);
            self.value(held, ty);
            self.is_within_any = outer;
        } else if self.text.len() <= MAX_BYTES {
            match (self.form == Form::Marked).then(|| self.marked(value, ty)).flatten() {
                Some((mark, text)) => self.string(&format!("{}{text}", mark.letter())),
                None => self.plain(value, ty),
            }
        }
    }

    /// What a host gets as a string.
    fn marked(&mut self, value: &Value, ty: &Type) -> Option<(Mark, String)> {
        let program = self.program;
        Some(match value {
            Value::Number(_) if matches!(ty, Type::Number(kind) if kind.is_integral()) => return None,
            Value::Number(number) if *number == 0.0 => (Mark::Number, number.to_string()),
            Value::Number(number) => (Mark::Number, number_text(*number)),
            Value::Integer(integer) => (Mark::Integer, integer.to_string()),
            Value::Word(word) if word.ty().bits == 64 => (Mark::Integer, word.value().to_string()),
            Value::Decimal(decimal) => (Mark::Decimal, decimal.to_string()),
            Value::BigDecimal(decimal) => (Mark::Decimal, decimal.to_string()),
            Value::Fraction(it) => (Mark::Fraction, format!("{}/{}", it.numerator(), it.denominator())),
            Value::Text(text) => (Mark::Text, text.to_string()),
            Value::Data(_) if self.is_within_any => return None,
            Value::Data(data) if is_enumeration(program, program[data.constructor].data) => {
                (Mark::Text, program.json_name(program[data.constructor].name).to_owned())
            }
            Value::Data(data) if date::is_date(program, program[data.constructor].data) => {
                let text = date::write(data.fields()).unwrap_or_else(|| {
                    let fields = data.fields().iter().map(|it| value_excerpt(program, it, Lang::En));
                    self.problem =
                        Some(CallProblem::ResultNotADate { fields: fields.collect::<Vec<_>>().join(", ") });
                    String::new()
                });
                (Mark::Date, text)
            }
            _ => return None,
        })
    }

    fn plain(&mut self, value: &Value, ty: &Type) {
        let program = self.program;
        match value {
            Value::Number(number) if !number.is_finite() && self.form != Form::Bare => {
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
        let mark = (self.form == Form::Marked).then_some(Mark::Text.letter());
        let name = serde_json::Value::from(String::from_iter(mark) + program.json_name(variant));
        let clashes =
            |(field, ..): &(Name, &Value, Type)| clashes_with_tag(program, program.json_name(*field));
        if self.form == Form::Nested || fields.iter().any(clashes) {
            self.text += &format!(r#"{{"{NESTED_NAME}":{name},"{NESTED_FIELDS}":"#);
            self.sequence('{', &fields, '}', Self::field);
        } else {
            self.text += &format!(r#"{{"{}":{name}"#, tag(program));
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
        write_string(string, &mut self.text);
    }
}
