//! Values of the library's «Plans», by the English names of their variants and fields.

use flang_lang::diagnostic::Lang;
use flang_lang::ir::{Constructor, Program, Type, Value};

/// An order or a continuation. Asking for a field that it lacks is a mistake of ours.
#[derive(Clone, Copy)]
pub struct Variant<'v> {
    program: &'v Program,
    constructor: &'v Constructor,
    values: &'v [Value],
}

impl<'v> Variant<'v> {
    pub(super) fn of(program: &'v Program, value: &'v Value) -> Self {
        let Value::Data(data) = value else { unreachable!("the plan type-checks") };
        Self { program, constructor: &program[data.constructor], values: data.fields() }
    }

    pub fn name(self) -> &'v str {
        self.program.name_in(self.constructor.name, Lang::En)
    }

    pub fn shown_name(self) -> &'v str {
        self.program.name(self.constructor.name)
    }

    pub(super) fn field(self, name: &str) -> (&'v Value, &'v Type) {
        let mut fields = self.values.iter().zip(&self.constructor.fields);
        let found = fields.find(|(_, field)| self.program.is_called(field.name, name));
        found.map(|(value, field)| (value, &field.ty)).expect("the vocabulary has this field")
    }

    pub fn text(self, name: &str) -> String {
        text(self.field(name).0)
    }

    pub fn number(self, name: &str) -> f64 {
        number(self.field(name).0)
    }

    pub fn texts(self, name: &str) -> Vec<String> {
        self.items(name).map(text).collect()
    }

    /// The error is the first number that is not a whole one from 0 to 255.
    pub fn octets(self, name: &str) -> Result<Vec<u8>, f64> {
        self.items(name)
            .map(number)
            .map(|it| if f64::from(it as u8) == it { Ok(it as u8) } else { Err(it) })
            .collect()
    }

    fn items(self, name: &str) -> impl Iterator<Item = &'v Value> {
        let Value::List(list) = self.field(name).0 else { unreachable!("the plan type-checks") };
        list.iter()
    }
}

fn text(value: &Value) -> String {
    let Value::Text(text) = value else { unreachable!("the plan type-checks") };
    text.to_string()
}

fn number(value: &Value) -> f64 {
    let Value::Number(number) = value else { unreachable!("the plan type-checks") };
    *number
}

pub struct Answer {
    name: &'static str,
    /// In the order of their declaration.
    fields: Vec<Value>,
}

impl Answer {
    pub fn new(name: &'static str, fields: impl Into<Vec<Value>>) -> Self {
        Self { name, fields: fields.into() }
    }

    pub fn bare(name: &'static str) -> Self {
        Self::new(name, [])
    }

    pub fn octets(bytes: &[u8]) -> Self {
        Self::new("Octets", [Value::list(bytes.iter().map(|byte| Value::Number((*byte).into())))])
    }

    pub(super) fn into_value(self, program: &Program, ty: &Type) -> Value {
        let Type::Data(data, _) = ty else { unreachable!("the plan type-checks") };
        let found =
            program[*data].constructors.iter().find(|it| program.is_called(program[**it].name, self.name));
        Value::data(*found.expect("the vocabulary has this answer"), self.fields)
    }
}
