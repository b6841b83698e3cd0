//! The schema of a type of the core, in the spelling that `eval::json` reads and writes.

use flang_lang::eval::json::{DATE_PATTERN, NESTED_FIELDS, NESTED_NAME, clashes_with_tag, is_date, tag};
use flang_lang::ir::{ConstructorId, DataId, Program, REFERENCE, Type, with_stack};
use rustc_hash::FxHashSet;
use serde_json::{Map, Value as Json, json};

use super::limits::Limits;
use super::names::portable;
use super::scalars::{self, Style};

/// Not every client follows `$ref`, so types are written in place until there are this many.
const MAX_IN_PLACE: usize = 64;
/// A generic type may hold itself with ever larger arguments.
const MAX_INSTANCES: usize = 16;

/// Writes the parts of one schema, and collects the `$defs` that they share.
pub struct Writer<'p> {
    program: &'p Program,
    style: Style,
    in_place: usize,
    /// There a string is never a variant or a date.
    is_within_any: bool,
    definitions: Vec<(DataId, Type, String, Json)>,
}

impl<'p> Writer<'p> {
    pub fn new(program: &'p Program, style: Style) -> Self {
        Self { program, style, in_place: 0, is_within_any: false, definitions: Vec::new() }
    }

    pub fn finish(self, mut root: Json) -> Json {
        if !self.definitions.is_empty() {
            root["$defs"] = self.definitions.into_iter().map(|(_, _, name, schema)| (name, schema)).collect();
        }
        root
    }

    pub fn schema(&mut self, ty: &Type, given: Option<&Limits>) -> Json {
        let none = Limits::default();
        let style = self.style;
        let limits = given.unwrap_or(&none);
        with_stack(|| match ty {
            Type::Number(kind) => style.number(*kind, limits),
            Type::ExactNatural => style.natural(limits),
            Type::BigInteger | Type::SignedExact => style.integer((None, None), limits),
            Type::Fraction => style.fraction(),
            Type::Word(word) => style.word(*word, limits),
            Type::Decimal(scale) => style.decimal(scalars::DECIMAL_COUNTS, *scale, limits),
            Type::BigDecimal(scale) => style.decimal((None, None), *scale, limits),
            Type::Text => scalars::text(limits),
            Type::Bool => scalars::flag(limits),
            Type::Nothing => json!({ "type": "null" }),
            Type::List(item) => {
                let mut schema =
                    json!({ "type": "array", "items": self.schema(item, limits.items.as_deref()) });
                scalars::add_lengths(&mut schema, &limits.length, ["minItems", "maxItems"]);
                schema
            }
            Type::Data(..) if ty.is_overgrown() => json!({ "type": "object" }),
            Type::Data(data, _) if self.program.name(self.program[*data].name) == REFERENCE => json!({}),
            Type::Data(data, arguments) => {
                if given.is_none() && (self.in_place >= MAX_IN_PLACE || self.is_recursive(*data)) {
                    return self.reference(ty, *data, arguments);
                }
                self.in_place += 1;
                self.data(*data, arguments, limits)
            }
            Type::Function(..) => json!({ "type": "object" }),
            Type::Param(_) => json!({}),
        })
    }

    fn reference(&mut self, ty: &Type, data: DataId, arguments: &[Type]) -> Json {
        let instances = || self.definitions.iter().filter(|(other, ..)| *other == data);
        let name = match instances().find(|(_, other, ..)| other == ty) {
            Some((_, _, name, _)) => name.clone(),
            None if instances().count() >= MAX_INSTANCES => return json!({ "type": "object" }),
            None => {
                let mut names: Vec<_> =
                    self.definitions.iter().map(|(_, _, name, _)| name.as_str()).collect();
                names.push(self.program.json_name(self.program[data].name));
                let at = self.definitions.len();
                let name = portable(&names, "type").swap_remove(at);
                self.definitions.push((data, ty.clone(), name.clone(), Json::Null));
                self.definitions[at].3 = self.data(data, arguments, &Limits::default());
                name
            }
        };
        json!({ "$ref": format!("#/$defs/{name}") })
    }

    fn data(&mut self, data: DataId, arguments: &[Type], limits: &Limits) -> Json {
        let declared = &self.program[data];
        let is_allowed = |id: &&ConstructorId| limits.variants.as_ref().is_none_or(|only| only.contains(id));
        let allowed: Vec<_> = declared.constructors.iter().filter(is_allowed).copied().collect();
        match allowed[..] {
            [] => json!({ "not": {} }),
            _ if declared.is_wildcard => {
                let program = self.program;
                let held = allowed.iter().filter_map(|it| program.wrapped_type(*it));
                let outer = std::mem::replace(&mut self.is_within_any, true);
                let schemas: Vec<_> = held.map(|ty| self.schema(ty, None)).collect();
                self.is_within_any = outer;
                json!({ "anyOf": schemas })
            }
            [record] if declared.is_record => self.fields(record, arguments, limits, None),
            _ => {
                let variants: Vec<_> = allowed.iter().map(|it| self.variant(*it, arguments)).collect();
                match self.shorthand(data, &allowed) {
                    Some(string) => json!({ "anyOf": Vec::from_iter([string].into_iter().chain(variants)) }),
                    None => json!({ "type": "object", "anyOf": variants }),
                }
            }
        }
    }

    /// The strings that an argument may be in place of an object.
    fn shorthand(&self, data: DataId, allowed: &[ConstructorId]) -> Option<Json> {
        let program = self.program;
        let bare = allowed.iter().map(|it| &program[*it]).filter(|it| it.fields.is_empty());
        let names: Vec<_> = bare.map(|it| program.json_name(it.name)).collect();
        match () {
            _ if self.style.is_result || self.is_within_any => None,
            _ if is_date(program, data) => {
                Some(json!({ "type": "string", "format": "date", "pattern": DATE_PATTERN }))
            }
            _ => (!names.is_empty()).then(|| json!({ "type": "string", "enum": names })),
        }
    }

    fn variant(&mut self, variant: ConstructorId, arguments: &[Type]) -> Json {
        let program = self.program;
        let none = Limits::default();
        let name = json!({ "const": program.json_name(program[variant].name) });
        if program[variant]
            .fields
            .iter()
            .all(|field| !clashes_with_tag(program, program.json_name(field.name)))
        {
            return self.fields(variant, arguments, &none, Some(name));
        }
        let fields = self.fields(variant, arguments, &none, None);
        self.style.closed(object([(NESTED_NAME.to_owned(), name), (NESTED_FIELDS.to_owned(), fields)]))
    }

    fn fields(&mut self, id: ConstructorId, arguments: &[Type], limits: &Limits, name: Option<Json>) -> Json {
        let program = self.program;
        let mut properties = Map::from_iter(name.map(|name| (tag(program).to_owned(), name)));
        let mut required: Vec<_> = properties.keys().cloned().collect();
        for (position, field) in program[id].fields.iter().enumerate() {
            let name = program.json_name(field.name).to_owned();
            let mut schema = self.schema(&field.ty.instantiate(arguments), limits.parts.get(&position));
            if field.optional {
                schema = json!({ "anyOf": [schema, { "type": "null" }] });
            } else {
                required.push(name.clone());
            }
            properties.insert(name, schema);
        }
        self.style.closed(json!({ "type": "object", "properties": properties, "required": required }))
    }

    fn is_recursive(&self, data: DataId) -> bool {
        let program = self.program;
        let field_types = |data: DataId| {
            program[data].constructors.iter().flat_map(|id| &program[*id].fields).map(|field| &field.ty)
        };
        let mut seen = FxHashSet::default();
        let mut pending = field_types(data).collect::<Vec<_>>();
        while let Some(ty) = pending.pop() {
            match ty {
                Type::List(item) => pending.push(item),
                Type::Data(other, _) if *other == data => return true,
                Type::Data(other, arguments) => {
                    pending.extend(arguments.iter());
                    if seen.insert(*other) {
                        pending.extend(field_types(*other));
                    }
                }
                _ => {}
            }
        }
        false
    }
}

/// An object that needs all of its properties.
pub fn object(properties: impl IntoIterator<Item = (String, Json)>) -> Json {
    let properties: Map<_, _> = properties.into_iter().collect();
    let required: Vec<_> = properties.keys().cloned().collect();
    json!({ "type": "object", "properties": properties, "required": required })
}
