//! The schema of a Burxt type from its text, for a function that the core does not have.

use flang_lang::ir::WordType;
use flang_lang::ir::outline::{DeclarationKind, Outline};
use serde_json::{Value as Json, json};

use super::limits::Limits;
use super::scalars::{self, Style};
use super::types::object;

/// Classes may hold each other, so only this many types are written out for one value.
const MAX_TYPES: usize = 256;

/// A type with no JSON form, such as a pointer or an interface, gets the schema that says nothing.
pub fn schema(outline: &Outline, style: Style, text: &str) -> Json {
    Writer { outline, style, open: Vec::new(), written: 0 }.schema(text)
}

struct Writer<'o> {
    outline: &'o Outline,
    style: Style,
    /// The classes that are being written.
    open: Vec<&'o str>,
    written: usize,
}

impl<'o> Writer<'o> {
    fn schema(&mut self, text: &'o str) -> Json {
        let style = self.style;
        let none = Limits::default();
        let word = |signed, bits| style.word(WordType { signed, bits }, &none);
        let inside = |open: &str, close: char| text.strip_prefix(open)?.strip_suffix(close);
        self.written += 1;
        if self.written > MAX_TYPES {
            return json!({});
        }
        if let Some(scale) = inside("Decimal<", '>').and_then(|inner| split(inner, ',')[0].parse().ok()) {
            return if scale <= 18 {
                style.decimal(super::scalars::DECIMAL_COUNTS, scale, &none)
            } else {
                json!({ "type": "string" })
            };
        }
        if let Some(parts) = inside("[", ']').map(|inner| split(inner, ';')) {
            let mut schema = json!({ "type": "array", "items": self.schema(parts[0]) });
            if let Some(length) = parts.get(1).and_then(|length| length.parse::<u64>().ok()) {
                (schema["minItems"], schema["maxItems"]) = (length.into(), length.into());
            }
            return schema;
        }
        if let Some(parts) = inside("(", ')').map(|inner| split(inner, ',')) {
            let items: Vec<_> = parts.iter().map(|part| self.schema(part)).collect();
            return json!({ "type": "array", "prefixItems": items, "minItems": parts.len(), "maxItems": parts.len() });
        }
        match text {
            "Int" => word(true, 64),
            "CInt" | "i32" => word(true, 32),
            "u8" => word(false, 8),
            "u32" => word(false, 32),
            "u64" => word(false, 64),
            "CDouble" => json!({ "type": "number" }),
            "Bool" => scalars::flag(&none),
            "String" => scalars::text(&none),
            _ => self.declared(text),
        }
    }

    fn declared(&mut self, text: &'o str) -> Json {
        let name = text.split('<').next().unwrap_or(text);
        let declarations = &self.outline.declarations;
        let is = |kind| declarations.iter().any(|declared| declared.kind == kind && declared.name == name);
        if !is(DeclarationKind::Class) || self.open.contains(&name) {
            let is_object = is(DeclarationKind::Class) || is(DeclarationKind::Enum);
            return if is_object { json!({ "type": "object" }) } else { json!({}) };
        }
        self.open.push(name);
        let fields = declarations.iter().filter(|declared| declared.kind == DeclarationKind::Field);
        let schema = object(fields.filter_map(|field| {
            let key = field.name.strip_prefix(name)?.strip_prefix('.')?;
            Some((key.to_owned(), self.schema(&field.shape)))
        }));
        self.open.pop();
        self.style.closed(schema)
    }
}

/// At each `separator` outside brackets.
fn split(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0;
    let is_boundary = |letter: char| {
        depth += i32::from("[(<".contains(letter)) - i32::from("])>".contains(letter));
        depth == 0 && letter == separator
    };
    text.split(is_boundary).map(str::trim).collect()
}
