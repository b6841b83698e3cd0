//! Whether things are of one type, where no declaration says so: facts, and the values of type parameters.

use std::hash::Hash;
use std::mem::{Discriminant, discriminant};

use flang_lang::eval::json::{Json, NESTED_NAME, Object, RUSSIAN_NAME};
use flang_lang::ir::{ConstructorId, DataId, Program, Type, Value, with_stack};
use rustc_hash::FxHashMap;

/// What has been met at each place of a type. A place is a number, reached by a step from its parent.
struct Places<Step, Kind>(FxHashMap<(usize, Step), (usize, Kind)>);

const TOP: usize = 0;

impl<Step: Eq + Hash, Kind: Copy + Eq> Places<Step, Kind> {
    /// The place, unless something of another kind was met there.
    fn meet(&mut self, parent: usize, step: Step, kind: Kind) -> Option<usize> {
        let fresh = self.0.len() + 1;
        let (place, known) = *self.0.entry((parent, step)).or_insert((fresh, kind));
        (known == kind).then_some(place)
    }
}

#[derive(PartialEq, Eq, Hash)]
enum ValueStep {
    Param(u32),
    Item,
    Field(ConstructorId, usize),
}

/// The types that type parameters have taken so far.
pub struct TypeArguments<'p> {
    program: &'p Program,
    places: Places<ValueStep, (Discriminant<Value>, Option<DataId>)>,
}

impl<'p> TypeArguments<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self { program, places: Places(FxHashMap::default()) }
    }

    /// Whether `value`, which fits `ty`, gives each type parameter the type that earlier values gave it.
    pub fn admit(&mut self, value: &Value, ty: &Type) -> bool {
        with_stack(|| match (value, ty) {
            (_, Type::Param(position)) => self.meet(TOP, ValueStep::Param(*position), value),
            (Value::List(items), Type::List(ty)) => items.iter().all(|item| self.admit(item, ty)),
            (Value::Data(data), Type::Data(_, arguments)) if !arguments.is_empty() => {
                let mut fields = given_fields(self.program, data.constructor, data.fields());
                fields.all(|(_, value, ty)| self.admit(value, &ty.instantiate(arguments)))
            }
            _ => true,
        })
    }

    fn meet(&mut self, parent: usize, step: ValueStep, value: &Value) -> bool {
        let data =
            if let Value::Data(data) = value { Some(self.program[data.constructor].data) } else { None };
        let Some(place) = self.places.meet(parent, step, (discriminant(value), data)) else { return false };
        with_stack(|| match value {
            Value::List(items) => items.iter().all(|item| self.meet(place, ValueStep::Item, item)),
            Value::Data(data) => given_fields(self.program, data.constructor, data.fields())
                .all(|(at, value, _)| self.meet(place, ValueStep::Field(data.constructor, at), value)),
            _ => true,
        })
    }
}

/// Each with its position and its declared type. An optional field may be null whatever its type.
fn given_fields<'a>(
    program: &'a Program,
    constructor: ConstructorId,
    values: &'a [Value],
) -> impl Iterator<Item = (usize, &'a Value, &'a Type)> {
    let fields = program[constructor].fields.iter().zip(values).enumerate();
    fields
        .filter(|(_, (field, value))| !(field.optional && matches!(value, Value::Absent | Value::Nothing)))
        .map(|(at, (field, value))| (at, value, &field.ty))
}

#[derive(PartialEq, Eq, Hash)]
enum JsonStep<'j> {
    Item,
    Variant(&'j str),
    Key(&'j str),
}

/// The second part says whether it is a variant.
type JsonKind<'j> = (Discriminant<Json<'j>>, bool);

/// Whether some type has both. A key that is null or absent may be an optional field.
pub fn share_a_type<'j>(one: &'j Json<'j>, other: &'j Json<'j>) -> bool {
    let mut places = Places(FxHashMap::default());
    [one, other].into_iter().all(|json| meet_json(&mut places, TOP, JsonStep::Item, json))
}

fn meet_json<'j>(
    places: &mut Places<JsonStep<'j>, JsonKind<'j>>,
    parent: usize,
    step: JsonStep<'j>,
    json: &'j Json<'j>,
) -> bool {
    let variant = json.as_object().and_then(variant_name);
    let kind = (discriminant(json), variant.is_some());
    let Some(place) = places.meet(parent, step, kind) else { return false };
    with_stack(|| match json {
        Json::Array(items) => items.iter().all(|item| meet_json(places, place, JsonStep::Item, item)),
        Json::Object(object) => {
            let place =
                variant.and_then(|name| places.meet(place, JsonStep::Variant(name), kind)).unwrap_or(place);
            let mut given = object.0.iter().filter(|(_, value)| !matches!(value, Json::Null)).peekable();
            // Objects with no key in common are not of one type. The step to an item marks a place with keys.
            let is_known = |step| places.0.contains_key(&(place, step));
            let is_foreign =
                is_known(JsonStep::Item) && !object.0.iter().any(|(key, _)| is_known(JsonStep::Key(key)));
            given.peek().is_none()
                || !is_foreign
                    && places.meet(place, JsonStep::Item, kind).is_some()
                    && given.all(|(key, value)| meet_json(places, place, JsonStep::Key(key), value))
        }
        _ => true,
    })
}

fn variant_name<'j>(object: &'j Object<'j>) -> Option<&'j str> {
    object.get(RUSSIAN_NAME).or_else(|| object.get(NESTED_NAME))?.as_str()
}
