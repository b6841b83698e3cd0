//! Values and types as Burxt writes them.

use std::fmt::{self, Write};

use super::{Printer, is_visible};
use crate::ir::{Name, Rounding, Type, Value, with_stack};

pub fn rounding_name(mode: Rounding) -> &'static str {
    match mode {
        Rounding::HalfEven => "RoundHalfEven",
        Rounding::HalfUp => "RoundHalfUp",
    }
}

impl Printer<'_> {
    /// `None` for a value that both languages write alike.
    pub(super) fn burxt_value(&mut self, value: &Value) -> Option<fmt::Result> {
        let program = self.program;
        Some(match value {
            Value::Word(word) => write!(self, "{}", word.value()),
            Value::Bool(flag) => write!(self, "{flag}"),
            Value::Text(text) => self.burxt_string(&text.chars()),
            Value::List(list) => self.listed(("[", "]"), list.iter(), Self::value),
            Value::Data(data) => {
                let constructor = &program[data.constructor];
                let (ty, name) = (&program[constructor.data], program.name(constructor.name));
                if ty.is_record {
                    let fields = constructor.fields.iter().zip(data.fields());
                    self.listed((&format!("{name} {{ "), " }"), fields, |printer, (field, value)| {
                        write!(printer, "{}: ", program.name(field.name)).and_then(|()| printer.value(value))
                    })
                } else {
                    let (open, close) = if constructor.fields.is_empty() { ("", "") } else { ("(", ")") };
                    let opener = format!("{}.{name}{open}", program.name(ty.name));
                    self.listed((&opener, close), data.fields(), Self::value)
                }
            }
            _ => return None,
        })
    }

    /// `None` for a type that no Burxt program writes.
    pub(super) fn burxt_type(&mut self, ty: &Type, params: &[Name]) -> Option<fmt::Result> {
        let (program, part) = (self.program, |printer: &mut Self, ty: &Type| printer.ty(ty, params));
        Some(match ty {
            Type::Word(_) => self.write_str("Int"),
            Type::Bool => self.write_str("Bool"),
            Type::Text => self.write_str("String"),
            Type::Decimal(scale) => write!(self, "Decimal<{scale}>"),
            Type::List(item) => self.listed(("[", "]"), [&**item], part),
            Type::Data(data, args) if args.is_empty() => self.write_str(program.name(program[*data].name)),
            Type::Data(data, args) => {
                self.listed((&format!("{}<", program.name(program[*data].name)), ">"), args.iter(), part)
            }
            Type::Param(position) => self.write_str(program.name(*params.get(*position as usize)?)),
            _ => return None,
        })
    }

    fn listed<T>(
        &mut self,
        (opener, closer): (&str, &str),
        items: impl IntoIterator<Item = T>,
        print: impl Fn(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        self.write_str(opener)?;
        for (at, item) in items.into_iter().enumerate() {
            self.write_str(if at == 0 { "" } else { ", " })?;
            with_stack(|| print(self, item))?;
        }
        self.write_str(closer)
    }

    /// Burxt has no escape for most invisible characters. `\u{…}` is ours, and only inputs may use it.
    fn burxt_string(&mut self, chars: &[char]) -> fmt::Result {
        self.write_char('"')?;
        for &char in chars {
            match char {
                '\n' | '\r' | '\t' | '\0' => write!(self, "{}", char.escape_debug())?,
                '\\' | '"' | '{' | '}' => write!(self, "\\{char}")?,
                _ if is_visible(char) => self.write_char(char)?,
                _ => write!(self, "{}", char.escape_unicode())?,
            }
        }
        self.write_char('"')
    }
}
