//! Values and types in source syntax.

use std::fmt::{self, Write};

use dashu_int::UBig;
use dashu_int::ops::{BitTest, UnsignedAbs};

use super::{Name, NumberKind, Program, Type, Value, with_stack};
use crate::diagnostic::Lang;

/// An expression that reads back as `value` where its type is expected. Sharing can make a value
/// too large to write out, so the text is cut off with `…` after 16 MiB.
pub fn value_source(program: &Program, value: &Value, lang: Lang) -> String {
    Printer::print(program, lang, 16 << 20, |printer| printer.value(value))
}

/// Like [`value_source`], but with no arithmetic in it, as an example's values must be written.
pub fn example_source(program: &Program, value: &Value, lang: Lang) -> String {
    Printer::print(program, lang, 16 << 20, |printer| {
        printer.in_example = true;
        printer.value(value)
    })
}

/// As much of [`value_source`] as suits a message.
pub fn value_excerpt(program: &Program, value: &Value, lang: Lang) -> String {
    Printer::print(program, lang, 1000, |printer| printer.value(value))
}

/// `name` in guillemets, with escapes.
pub fn name_source(program: &Program, name: &str) -> String {
    Printer::print(program, Lang::En, 1 << 16, |printer| printer.quoted('«', name.chars(), '»'))
}

/// `type_params` are those of the declaration that `ty` is from.
pub fn type_source(program: &Program, ty: &Type, type_params: &[Name], lang: Lang) -> String {
    Printer::print(program, lang, 1 << 16, |printer| printer.ty(ty, type_params))
}

/// For an edit of the program's source. It names types as that does, since their names decide those of JSON.
pub fn type_for_edit(program: &Program, ty: &Type, type_params: &[Name], lang: Lang) -> String {
    Printer::print(program, lang, 1 << 16, |printer| {
        printer.names = program.names.json;
        printer.ty(ty, type_params)
    })
}

/// What `к строке` makes of a number: ECMAScript's `Number::toString`, in which −0 is `0`.
pub fn number_text(number: f64) -> String {
    ryu_js::Buffer::new().format(number).to_owned()
}

/// An exact integer is written as its digits in base 2^22, least significant first.
pub const DIGIT_BITS: usize = 22;

pub fn digits(natural: &UBig) -> Vec<u32> {
    let digit = |lowest: usize| (0..DIGIT_BITS).map(|bit| u32::from(natural.bit(lowest + bit)) << bit).sum();
    (0..natural.bit_len()).step_by(DIGIT_BITS).map(digit).collect()
}

pub struct Printer<'p> {
    pub program: &'p Program,
    lang: Lang,
    /// Which of two names to write.
    names: Lang,
    text: String,
    limit: usize,
    in_example: bool,
}

/// Fails once the text is over the limit, which ends the walk.
impl Write for Printer<'_> {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        if self.text.len() > self.limit {
            return Err(fmt::Error);
        }
        self.text.push_str(piece);
        Ok(())
    }
}

impl<'p> Printer<'p> {
    fn print(
        program: &'p Program,
        lang: Lang,
        limit: usize,
        walk: impl FnOnce(&mut Self) -> fmt::Result,
    ) -> String {
        let mut printer =
            Printer { program, lang, names: lang, text: String::new(), limit, in_example: false };
        if walk(&mut printer).is_err() {
            printer.text.push('…');
        }
        printer.text
    }

    fn say(&mut self, russian: &str, english: &str) -> fmt::Result {
        self.write_str(self.lang.pick(russian, english))
    }

    pub fn value(&mut self, value: &Value) -> fmt::Result {
        let program = self.program;
        if let Some(written) = program.dialect.print_value(self, value) {
            return written;
        }
        let value = self.plain(value);
        match value {
            Value::Number(number) if self.in_example && number.is_nan() => self.say("не число", "nan"),
            Value::Number(f64::INFINITY) if self.in_example => self.say("бесконечность", "infinity"),
            Value::Number(f64::NEG_INFINITY) if self.in_example => {
                self.say("минус бесконечность", "minus infinity")
            }
            Value::Number(number) => self.number(*number),
            Value::Integer(integer) => write!(self, "{integer}"),
            Value::Fraction(fraction) if fraction.denominator().is_one() => {
                write!(self, "{}", fraction.numerator())
            }
            Value::Fraction(fraction) if self.in_example => {
                let parts = [digits(&fraction.numerator().unsigned_abs()), digits(fraction.denominator())];
                write!(self, "{parts:?}")
            }
            Value::Fraction(fraction) => self.quotient(fraction.numerator(), fraction.denominator()),
            Value::Decimal(decimal) => write!(self, "{decimal}"),
            Value::BigDecimal(decimal) => write!(self, "{decimal}"),
            Value::Word(word) => write!(self, "{} {}", word.ty(), word.value()),
            Value::Text(text) => self.quoted('"', text.chars().iter().copied(), '"'),
            Value::Bool(true) => self.say("да", "true"),
            Value::Bool(false) => self.say("нет", "false"),
            Value::Nothing | Value::Absent => self.say("ничто", "null"),
            Value::List(list) => self.listed(("[", "]"), list.iter(), Self::nested_value),
            Value::Data(data) => {
                let constructor = &program[data.constructor];
                let is_record = program[constructor.data].is_record;
                if is_record {
                    self.say("запись ", "record ")
                } else {
                    self.say("вариант ", "variant ")
                }?;
                self.name(constructor.name)?;
                self.fields(constructor.fields.iter().map(|field| field.name).zip(data.fields()))
            }
            Value::Array(_) => unreachable!("no array leaves a machine"),
            Value::Closure(closure) => {
                let function = &program[closure.function];
                self.say("функция ", "function ")?;
                self.name(function.name)?;
                let locals = &function.scope.locals;
                self.fields(closure.captures().iter().map(|(at, value)| (locals[*at].name, value)))
            }
        }
    }

    /// `items` between `opener` and `closer`, with commas.
    pub fn listed<T>(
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

    /// What a value of `любое` holds, if the text of that shows its type. Any other is written as a variant
    /// that is named after the type, so that it reads back the same.
    fn plain<'v>(&self, value: &'v Value) -> &'v Value {
        let is_evident = |ty: &Type| match ty {
            Type::Data(data, arguments) => arguments.is_empty() && !self.program[*data].is_wildcard,
            _ => matches!(ty, Type::Number(_) | Type::Word(_) | Type::Text | Type::Bool | Type::Nothing),
        };
        match self.program.unwrapped(value) {
            Some((held @ Value::List(list), Type::List(item))) if !list.is_empty() && is_evident(item) => {
                held
            }
            Some((held, ty)) if is_evident(ty) => held,
            _ => value,
        }
    }

    fn nested_value(&mut self, value: &Value) -> fmt::Result {
        let value = self.plain(value);
        self.nested(matches!(value, Value::Data(_) | Value::Closure(_)), |printer| printer.value(value))
    }

    fn nested(&mut self, parenthesise: bool, inner: impl FnOnce(&mut Self) -> fmt::Result) -> fmt::Result {
        let (open, close) = if parenthesise { ("(", ")") } else { ("", "") };
        self.write_str(open)?;
        with_stack(|| inner(self))?;
        self.write_str(close)
    }

    fn fields<'v>(&mut self, fields: impl Iterator<Item = (Name, &'v Value)>) -> fmt::Result {
        for (at, (name, value)) in fields.filter(|(_, value)| !matches!(value, Value::Absent)).enumerate() {
            if at == 0 { self.say(" с ", " with ") } else { self.say(" и ", " and ") }?;
            self.name(name)?;
            self.say(" равным ", " equal to ")?;
            self.nested_value(value)?;
        }
        Ok(())
    }

    fn number(&mut self, number: f64) -> fmt::Result {
        if number.is_nan() {
            self.quotient(0, 0)
        } else if number.is_infinite() {
            self.quotient(number.signum(), 0)
        } else if number == 0.0 && number.is_sign_negative() {
            self.write_str("-0")
        } else {
            self.write_str(&number_text(number).replace('+', ""))
        }
    }

    fn quotient(&mut self, dividend: impl fmt::Display, divisor: impl fmt::Display) -> fmt::Result {
        let divided_by = self.lang.pick("делить на", "divided by");
        write!(self, "({dividend} {divided_by} {divisor})")
    }

    fn name(&mut self, name: Name) -> fmt::Result {
        self.quoted('«', self.program.name_in(name, self.names).chars(), '»')
    }

    fn quoted(&mut self, open: char, chars: impl Iterator<Item = char>, close: char) -> fmt::Result {
        self.write_char(open)?;
        for char in chars {
            match char {
                '\n' => self.write_str("\\n")?,
                '\r' => self.write_str("\\r")?,
                '\t' => self.write_str("\\t")?,
                _ if char == '\\' || char == close => write!(self, "\\{char}")?,
                _ if is_visible(char) => self.write_char(char)?,
                _ => char.encode_utf16(&mut [0; 2]).iter().try_for_each(|it| write!(self, "\\u{it:04X}"))?,
            }
        }
        self.write_char(close)
    }

    pub fn ty(&mut self, ty: &Type, params: &[Name]) -> fmt::Result {
        if let Some(written) = self.program.dialect.print_type(self, ty, params) {
            return written;
        }
        match ty {
            Type::Number(NumberKind::Any) => self.say("число", "number"),
            Type::Number(NumberKind::Weight) => self.say("вес", "weight"),
            Type::Number(NumberKind::Integer) => self.say("целое", "integer"),
            Type::Number(NumberKind::Nat) => self.say("нат", "nat"),
            Type::Number(NumberKind::Hundredths) => self.say("сотых", "hundredths"),
            Type::Number(NumberKind::Thousandths) => self.say("тысячных", "thousandths"),
            Type::ExactNatural => self.say("точное целое", "exact integer"),
            Type::BigInteger => self.say("большое целое", "big integer"),
            Type::SignedExact => self.say("точное целое со знаком", "signed exact integer"),
            Type::Fraction => self.say("точное дробное", "exact fraction"),
            Type::Decimal(scale) => write!(self, "{} {scale}", self.lang.pick("десятичное", "decimal")),
            Type::BigDecimal(scale) => {
                write!(self, "{} {scale}", self.lang.pick("большое десятичное", "big decimal"))
            }
            Type::Word(word) => write!(self, "{word}"),
            Type::Text => self.say("строка", "string"),
            Type::Bool => self.say("признак", "boolean"),
            Type::Nothing => self.say("ничто", "nothing"),
            Type::List(item) => {
                self.say("список ", "list of ")?;
                self.nested_type(item, params)
            }
            Type::Data(data, _) if self.program[*data].is_wildcard => self.say("любое", "any"),
            Type::Data(data, arguments) => {
                self.name(self.program[*data].name)?;
                self.type_list((" от ", " of "), arguments, params)
            }
            Type::Function(inputs, result) => {
                if let [input] = &**inputs {
                    self.nested_type(input, params)?;
                    self.say(" → ", " -> ")?;
                } else {
                    self.say("функция", "function")?;
                    self.type_list((" из ", " from "), inputs, params)?;
                    self.say(" в ", " to ")?;
                }
                self.nested_type(result, params)
            }
            Type::Param(position) => match params.get(*position as usize) {
                Some(name) => self.name(*name),
                None => self.write_char('_'),
            },
        }
    }

    fn type_list(&mut self, lead: (&str, &str), types: &[Type], params: &[Name]) -> fmt::Result {
        for (at, ty) in types.iter().enumerate() {
            if at == 0 { self.say(lead.0, lead.1) } else { self.say(" и ", " and ") }?;
            self.nested_type(ty, params)?;
        }
        Ok(())
    }

    fn nested_type(&mut self, ty: &Type, params: &[Name]) -> fmt::Result {
        let is_compound = match ty {
            Type::List(_) | Type::Function(..) => true,
            Type::Data(_, arguments) => !arguments.is_empty(),
            _ => false,
        };
        self.nested(is_compound, |printer| printer.ty(ty, params))
    }
}

/// The standard library knows which characters are controls, blanks, combining or unassigned: they
/// are those that `Debug` escapes.
pub fn is_visible(char: char) -> bool {
    char.is_ascii_graphic() || char.escape_debug().len() == 1
}
