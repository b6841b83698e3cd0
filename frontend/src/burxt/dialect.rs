//! How Burxt writes values, types and operations, and what its declarations leave unsaid.

use std::fmt::{self, Write};

use flang_lang::diagnostic::Lang;
use flang_lang::ir::print::{Printer, is_visible};
use flang_lang::ir::{Connective, Conventions, Dialect, Name, Prim, Rounding, Type, Value};

use super::syntax::rounding_name;
use super::syntax::tree::Operator;

#[derive(Debug)]
pub struct Burxt;

impl Dialect for Burxt {
    fn name(&self) -> &'static str {
        "Burxt"
    }

    fn conventions(&self) -> Conventions {
        Conventions {
            infers_totality: true,
            has_examples: false,
            has_named_clauses: false,
            has_outline: true,
            has_plain_json_integers: true,
            is_imperative: true,
        }
    }

    fn print_value(&self, printer: &mut Printer, value: &Value) -> Option<fmt::Result> {
        let program = printer.program;
        Some(match value {
            Value::Word(word) => write!(printer, "{}", word.value()),
            Value::Bool(flag) => write!(printer, "{flag}"),
            Value::Text(text) => print_string(printer, &text.chars()),
            Value::List(list) => printer.listed(("[", "]"), list.iter(), Printer::value),
            Value::Data(data) => {
                let constructor = &program[data.constructor];
                let ty = &program[constructor.data];
                let name = program.name(constructor.name);
                if name.is_empty()
                    && constructor.fields.first().is_some_and(|it| program.name(it.name) == "0")
                {
                    printer.listed(("(", ")"), data.fields(), Printer::value)
                } else if ty.is_record {
                    let fields = constructor.fields.iter().zip(data.fields());
                    printer.listed(
                        (format!("{name} {{ ").trim_start(), " }"),
                        fields,
                        |printer, (field, value)| {
                            write!(printer, "{}: ", program.name(field.name))
                                .and_then(|()| printer.value(value))
                        },
                    )
                } else {
                    let (open, close) = if constructor.fields.is_empty() { ("", "") } else { ("(", ")") };
                    let opener = format!("{}.{name}{open}", program.name(ty.name));
                    printer.listed((&opener, close), data.fields(), Printer::value)
                }
            }
            _ => return None,
        })
    }

    fn print_type(&self, printer: &mut Printer, ty: &Type, params: &[Name]) -> Option<fmt::Result> {
        let program = printer.program;
        let part = |printer: &mut Printer, ty: &Type| printer.ty(ty, params);
        Some(match ty {
            Type::Word(_) => printer.write_str("Int"),
            Type::Bool => printer.write_str("Bool"),
            Type::Text => printer.write_str("String"),
            Type::Decimal(scale) => write!(printer, "Decimal<{scale}>"),
            Type::List(item) => printer.listed(("[", "]"), [&**item], part),
            Type::Data(data, args) if program.name(program[*data].name).starts_with('(') => {
                printer.listed(("(", ")"), args.iter(), part)
            }
            Type::Data(data, args) if args.is_empty() => printer.write_str(program.name(program[*data].name)),
            Type::Data(data, args) => {
                printer.listed((&format!("{}<", program.name(program[*data].name)), ">"), args.iter(), part)
            }
            Type::Param(position) => printer.write_str(program.name(*params.get(*position as usize)?)),
            _ => return None,
        })
    }

    fn operation(&self, op: Prim, operands: &[String], _: Lang) -> Option<String> {
        let operator = match (op, operands) {
            (Prim::Not, [operand]) => return Some(format!("!{operand}")),
            (Prim::Compare(comparison), _) => Operator::Compare(comparison),
            (Prim::Arithmetic(op), _) => Operator::Arithmetic(op),
            (Prim::Equal, _) => Operator::Equal,
            (Prim::NotEqual, _) => Operator::NotEqual,
            _ => return None,
        };
        let [left, right] = operands else { return None };
        Some(format!("{left} {} {right}", operator.sign()))
    }

    fn connective(&self, connective: Connective, _: Lang) -> Option<String> {
        Some(Operator::Logic(connective).sign().to_owned())
    }

    fn rounding(&self, mode: Rounding, _: Lang) -> Option<&'static str> {
        Some(rounding_name(mode))
    }
}

/// Burxt has no escape for most invisible characters. `\u{…}` is ours, and only inputs may use it.
fn print_string(printer: &mut Printer, chars: &[char]) -> fmt::Result {
    printer.write_char('"')?;
    for &char in chars {
        match char {
            '\n' | '\r' | '\t' | '\0' => write!(printer, "{}", char.escape_debug())?,
            '\\' | '"' | '{' | '}' => write!(printer, "\\{char}")?,
            _ if is_visible(char) => printer.write_char(char)?,
            _ => write!(printer, "{}", char.escape_unicode())?,
        }
    }
    printer.write_char('"')
}
