//! JSON to values, directed by the type that is expected.

use std::borrow::Cow;
use std::fmt::Write;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::document::{Json, Object, normalized, shorten};
use super::typo::is_typo;
use super::{NESTED_FIELDS, NESTED_NAME, RUSSIAN_NAME, date};
use crate::diagnostic::problem::{InputProblem, RuntimeProblem};
use crate::diagnostic::{Bilingual, Lang, look_alike};
use crate::eval::prim::from_digits;
use crate::ir::print::{DIGIT_BITS, type_source};
use crate::ir::{
    BigDecimal, ConstructorId, DataId, ExprKind, Field, INT, Name, Program, Type, Value, Word, with_stack,
};

/// Where and why a piece of JSON is not a value of its type.
#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    /// From the inside out.
    steps: Vec<Step>,
    cause: Cause,
}

type Read<T = Value> = Result<T, Mismatch>;

#[derive(Clone, Debug, PartialEq)]
enum Step {
    Item(usize),
    Field(String),
}

#[derive(Clone, Debug, PartialEq)]
enum Cause {
    Type(InputProblem),
    UnbuiltFunction(String),
}

impl Mismatch {
    /// Such as `заказы[3].оплачен`, if the whole is called `заказы`. Items count from 0, as in JSON.
    pub fn path(&self, root: &str) -> String {
        let mut path = root.to_owned();
        for step in self.steps.iter().rev() {
            _ = match step {
                Step::Item(index) => write!(path, "[{index}]"),
                Step::Field(name) => write!(path, ".{name}"),
            };
        }
        path
    }

    /// `FLANG_TYPE` or `FLANG_APPLY`, with the [`path`](Self::path) in its message.
    pub fn problem(&self, root: &str) -> RuntimeProblem {
        let path = self.path(root);
        match self.cause.clone() {
            Cause::Type(cause) => RuntimeProblem::BadInput { path, cause: Box::new(cause) },
            Cause::UnbuiltFunction(function) => RuntimeProblem::UnbuiltFunction { path, function },
        }
    }

    fn within(mut self, step: Step) -> Mismatch {
        self.steps.push(step);
        self
    }
}

impl From<InputProblem> for Mismatch {
    fn from(problem: InputProblem) -> Mismatch {
        Mismatch { steps: Vec::new(), cause: Cause::Type(problem) }
    }
}

fn number(json: &Json) -> Option<f64> {
    match (json, json.as_str()) {
        (Json::Number(numeral), _) => Some(numeral.nearest()),
        (_, Some("NaN")) => Some(f64::NAN),
        (_, Some("Infinity")) => Some(f64::INFINITY),
        (_, Some("-Infinity")) => Some(f64::NEG_INFINITY),
        (_, Some("-0")) => Some(-0.0),
        _ => None,
    }
}

/// A number that is exactly an integer, or a string of digits.
fn integer(json: &Json) -> Option<IBig> {
    match json {
        Json::Number(numeral) => numeral.integer(),
        Json::String(text) => {
            let is_numeral = text.strip_prefix('-').unwrap_or(text).bytes().all(|byte| byte.is_ascii_digit());
            is_numeral.then(|| text.parse().ok())?
        }
        _ => None,
    }
}

/// An integer, or its list of digits.
fn natural(json: &Json) -> Option<UBig> {
    let Json::Array(digits) = json else { return integer(json)?.try_into().ok() };
    let digit = |digit: &Json| u64::try_from(integer(digit)?).ok().filter(|digit| *digit < 1 << DIGIT_BITS);
    Some(from_digits(&digits.iter().map(digit).collect::<Option<Vec<_>>>()?))
}

/// `3/4`.
fn ratio(text: &str) -> Option<RBig> {
    let part = |digits: &str| {
        digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse::<UBig>().ok())?
    };
    let (numerator, denominator) = text.split_once('/')?;
    Some(RBig::from_parts(part(numerator)?.into(), part(denominator).filter(|it| !it.is_zero())?))
}

/// A number, digit for digit, or the digit lists of a numerator and a denominator.
fn fraction(json: &Json) -> Option<RBig> {
    match json {
        Json::Number(numeral) => numeral.exact().filter(|exact| *exact >= RBig::ZERO),
        Json::Array(parts) => {
            let [numerator @ Json::Array(_), denominator @ Json::Array(_)] = &parts[..] else { return None };
            let denominator = natural(denominator).filter(|denominator| !denominator.is_zero())?;
            Some(RBig::from_parts(natural(numerator)?.into(), denominator))
        }
        _ => natural(json).map(RBig::from),
    }
}

/// The name of a variant or function value in either spelling, and the object that holds its fields.
fn named<'j>(object: &'j Object<'j>) -> Option<(Cow<'j, str>, &'j Object<'j>)> {
    if let Some(name) = object.get(RUSSIAN_NAME).and_then(Json::as_str) {
        return Some((normalized(name.into()), object));
    }
    let name = object.get(NESTED_NAME)?.as_str()?;
    Some((normalized(name.into()), object.get(NESTED_FIELDS).and_then(Json::as_object).unwrap_or(object)))
}

/// What `object` holds under one of the `keys`, which all name one thing, after that key.
pub fn member<'k, 'j, 't>(
    object: &'j Object<'t>,
    keys: impl Iterator<Item = &'k str>,
) -> Result<Option<(&'k str, &'j Json<'t>)>, Mismatch> {
    let mut given = keys.filter_map(|key| Some((key, object.get(key)?)));
    let Some((first, value)) = given.next() else { return Ok(None) };
    match given.find(|(key, _)| *key != first) {
        Some((second, _)) => {
            Err(InputProblem::BothNames { first: first.to_owned(), second: second.to_owned() }.into())
        }
        None => Ok(Some((first, value))),
    }
}

/// The same for a field or a captured parameter, which keeps its name if it is missing.
fn part<'p, 'j, 't>(
    program: &'p Program,
    object: &'j Object<'t>,
    name: Name,
) -> Read<(&'p str, Option<&'j Json<'t>>)> {
    let usual = program.json_name(name);
    let found =
        member(object, program.spellings(name)).map_err(|it| it.within(Step::Field(usual.to_owned())))?;
    Ok(found.map_or((usual, None), |(key, json)| (key, Some(json))))
}

fn misspelling(key: &str, field: &str) -> Option<InputProblem> {
    if !(key.is_ascii() && field.is_ascii()) && look_alike(key, field) {
        return Some(InputProblem::LookAlikeKey { key: key.to_owned() });
    }
    is_typo(key, field)
        .then(|| InputProblem::MisspeltKey { key: shorten(key.to_owned(), 200), field: field.to_owned() })
}

/// Keys that name no field are ignored, unless one was meant for a missing field.
pub fn from_json(program: &Program, json: &Json, ty: &Type) -> Result<Value, Mismatch> {
    Decoder::new(program, false).read(json, ty)
}

#[derive(Clone, Copy)]
pub struct Decoder<'p> {
    program: &'p Program,
    /// A key that names no field is refused.
    has_strict_keys: bool,
    /// There the spelling decides the type, so a string is no variant, and a decimal has only its own places.
    is_within_any: bool,
}

impl<'p> Decoder<'p> {
    pub fn new(program: &'p Program, has_strict_keys: bool) -> Self {
        Self { program, has_strict_keys, is_within_any: false }
    }

    /// The result fits `ty`.
    pub fn read(self, json: &Json, ty: &Type) -> Result<Value, Mismatch> {
        let program = self.program;
        let value = match (ty, json) {
            (Type::Bool | Type::Param(_), Json::Bool(flag)) => Some(Value::Bool(*flag)),
            (Type::Nothing | Type::Param(_), Json::Null) => Some(Value::Nothing),
            (Type::Text | Type::Param(_), Json::String(text)) => Some(Value::text(text)),
            (Type::Number(kind), Json::Number(numeral)) if kind.is_integral() && !numeral.is_integer() => {
                None
            }
            (Type::Number(_), Json::Number(numeral)) if self.is_within_any && !numeral.is_binary64() => None,
            (Type::Number(kind), _) => number(json).filter(|number| kind.admits(*number)).map(Value::Number),
            (Type::Param(_), Json::Number(_)) if program.dialect.conventions().is_imperative => {
                Some(self.read(json, &Type::Word(INT))?)
            }
            (Type::Param(_), Json::Number(numeral)) if !numeral.is_binary64() => {
                return Err(InputProblem::LosesDigits { number: json.excerpt(80) }.into());
            }
            (Type::Param(_), Json::Number(_)) => number(json).map(Value::Number),
            (Type::BigInteger | Type::SignedExact, _) => integer(json).map(Value::Integer),
            (Type::ExactNatural, _) => natural(json).map(|natural| Value::Integer(natural.into())),
            (Type::Fraction, Json::String(text)) if text.contains('/') && !self.is_within_any => {
                ratio(text).map(Value::fraction)
            }
            (Type::Fraction, _) => fraction(json).map(Value::fraction),
            (Type::Decimal(scale) | Type::BigDecimal(scale), _) => {
                self.decimal(json, *scale).and_then(|it| Value::decimal_in(ty, it.count))
            }
            (Type::Word(ty), _) => (integer(json).and_then(|integer| i128::try_from(integer).ok()))
                .filter(|value| ty.admits(*value))
                .map(|value| Value::Word(Word::new(*ty, value))),
            (Type::List(item), Json::Array(items)) => Some(self.list(items, item)?),
            (Type::Param(_), Json::Array(items)) => Some(self.list(items, ty)?),
            (Type::Data(data, _), _) if program[*data].is_wildcard => {
                let within = Decoder { is_within_any: true, ..self };
                program[*data].constructors.iter().find_map(|it| {
                    let held = with_stack(|| within.read(json, program.wrapped_type(*it)?).ok())?;
                    Some(Value::data(*it, vec![held]))
                })
            }
            (Type::Data(data, args), Json::Object(object)) => self.record_or_variant(object, *data, args)?,
            (Type::Data(data, _), Json::String(text)) if !program[*data].is_record && !self.is_within_any => {
                Some(self.shorthand(text, *data)?)
            }
            (Type::Function(..), Json::Object(object)) => {
                self.closure(object)?.filter(|it| it.fits(program, ty))
            }
            (Type::Param(_), Json::Object(object)) => Some(self.object_by_shape(object)?),
            _ => None,
        };
        value.ok_or_else(|| {
            let ty = Bilingual::from_fn(|lang| {
                if ty.is_overgrown() { "…".to_owned() } else { type_source(program, ty, &[], lang) }
            });
            InputProblem::Expected { ty, found: json.excerpt(80) }.into()
        })
    }

    /// Zeros beyond the last place lose no digit.
    fn decimal(self, json: &Json, scale: u8) -> Option<BigDecimal> {
        let text = match json {
            Json::Number(numeral) if numeral.0.contains(['e', 'E']) => {
                return BigDecimal::exactly(&numeral.exact()?, scale);
            }
            Json::Number(numeral) => numeral.0,
            _ => json.as_str()?,
        };
        let (whole, places) = text.split_once('.').unwrap_or((text, ""));
        let kept = match places.split_at_checked(scale.into()) {
            Some((_, extra)) if self.is_within_any || !extra.bytes().all(|byte| byte == b'0') => text,
            Some(("", extra)) if !extra.is_empty() => whole,
            Some((_, extra)) => &text[..text.len() - extra.len()],
            None => text,
        };
        BigDecimal::parse(kept, scale)
    }

    fn list(self, items: &[Json], ty: &Type) -> Read {
        let item = |(at, json)| self.read(json, ty).map_err(|mismatch| mismatch.within(Step::Item(at)));
        with_stack(|| items.iter().enumerate().map(item).collect::<Result<_, _>>().map(Value::List))
    }

    /// A date, or the name of a variant that has no fields.
    fn shorthand(self, text: &str, data: DataId) -> Read {
        let program = self.program;
        if date::is_date(program, data) {
            let fields =
                date::parse(text).ok_or_else(|| InputProblem::NotADate { text: shorten(text.into(), 80) })?;
            return Ok(Value::data(program[data].constructors[0], fields));
        }
        let variant = self.variant(&normalized(text.into()), data)?;
        match program[variant].fields[..] {
            [] => Ok(Value::data(variant, Vec::new())),
            _ => {
                Err(InputProblem::VariantHasFields { variant: text.to_owned(), tag: super::tag(program) }
                    .into())
            }
        }
    }

    fn variant(self, name: &str, data: DataId) -> Read<ConstructorId> {
        let (program, data) = (self.program, &self.program[data]);
        let found = data.constructors.iter().find(|it| program.is_called(program[**it].name, name));
        found.copied().ok_or_else(|| {
            let ty = program.name(data.name).to_owned();
            InputProblem::UnknownVariant { variant: shorten(name.to_owned(), 200), ty }.into()
        })
    }

    fn record_or_variant(self, object: &Object, data: DataId, args: &[Type]) -> Read<Option<Value>> {
        if self.program[data].is_record {
            return self.construct(object, object, self.program[data].constructors[0], args).map(Some);
        }
        let Some((name, fields)) = named(object) else { return Ok(None) };
        let variant = self.variant(&name, data)?;
        let is_field =
            self.program[variant].fields.iter().any(|it| self.program.is_called(it.name, NESTED_NAME));
        let other = object.get(NESTED_NAME).and_then(Json::as_str).filter(|_| !is_field);
        if other.is_some_and(|it| !self.program.is_called(self.program[variant].name, &normalized(it.into())))
        {
            return Err(
                InputProblem::BothNames { first: RUSSIAN_NAME.into(), second: NESTED_NAME.into() }.into()
            );
        }
        self.construct(object, fields, variant, args).map(Some)
    }

    /// `object` holds the fields. It is the `whole` value, unless that is a variant in the nested spelling.
    fn construct(self, whole: &Object, object: &Object, id: ConstructorId, args: &[Type]) -> Read {
        let program = self.program;
        let is_field = |key: &str| program[id].fields.iter().any(|it| program.is_called(it.name, key));
        let mut extra_keys = None;
        let fields = program[id].fields.iter().map(|declared| {
            let (name, json) = part(program, object, declared.name)?;
            if json.is_none() {
                let keys: &Vec<_> =
                    extra_keys.get_or_insert_with(|| object.keys().filter(|it| !is_field(it)).collect());
                let misspelt = |name| keys.iter().find_map(|key| misspelling(key, name));
                if let Some(problem) = program.spellings(declared.name).find_map(misspelt) {
                    return Err(Mismatch::from(problem).within(Step::Field(name.to_owned())));
                }
            }
            match json {
                None if declared.optional => Ok(Value::Absent),
                Some(Json::Null) if declared.optional => Ok(Value::Nothing),
                json if args.is_empty() => self.field(name, json, &declared.ty),
                json => self.field(name, json, &declared.ty.instantiate(args)),
            }
        });
        let value = Value::data(id, fields.collect::<Result<_, _>>()?);
        self.check_keys(whole, object, !program[program[id].data].is_record, &is_field).map(|()| value)
    }

    fn check_keys(
        self,
        whole: &Object,
        fields: &Object,
        is_named: bool,
        is_field: &dyn Fn(&str) -> bool,
    ) -> Read<()> {
        if !self.has_strict_keys {
            return Ok(());
        }
        let unknown = if std::ptr::eq(whole, fields) {
            let tag = [RUSSIAN_NAME, NESTED_NAME].into_iter().find(|it| is_named && whole.get(it).is_some());
            whole.keys().find(|key| Some(*key) != tag && !is_field(key))
        } else {
            let outer = whole.keys().filter(|key| ![NESTED_NAME, NESTED_FIELDS].contains(key));
            outer.chain(fields.keys().filter(|key| !is_field(key))).next()
        };
        unknown
            .map_or(Ok(()), |key| Err(InputProblem::UnknownKey { key: shorten(key.to_owned(), 200) }.into()))
    }

    fn field(self, name: &str, json: Option<&Json>, ty: &Type) -> Read {
        let value = match json {
            Some(json) => with_stack(|| self.read(json, ty)),
            None => Err(InputProblem::Missing.into()),
        };
        value.map_err(|mismatch| mismatch.within(Step::Field(name.to_owned())))
    }

    /// Only a function value that the program itself builds has been checked for being applied.
    fn closure(self, object: &Object) -> Read<Option<Value>> {
        let program = self.program;
        let Some((name, fields)) = named(object) else { return Ok(None) };
        let meant = program.function_in_scope(&name);
        let built = program.exprs.iter().find_map(|expr| {
            let ExprKind::FunctionValue { function, captures, .. } = &expr.kind else { return None };
            let params = program[*function].scope.params();
            let given = (0..params.len())
                .filter(|at| program.spellings(params[*at].name).any(|key| fields.get(key).is_some()));
            (Some(*function) == meant && given.eq(captures.iter().map(|(at, _)| *at)))
                .then_some((*function, params, captures))
        });
        let Some((function, params, captures)) = built else {
            return Err(Mismatch { steps: Vec::new(), cause: Cause::UnbuiltFunction(name.into_owned()) });
        };
        self.check_keys(object, fields, true, &|key| {
            params.iter().any(|it| program.is_called(it.name, key))
        })?;
        let captures = captures.iter().map(|(at, _)| {
            let (name, json) = part(program, fields, params[*at].name)?;
            Ok((*at, self.field(name, json, &params[*at].ty)?))
        });
        Ok(Some(Value::closure(function, captures.collect::<Result<_, Mismatch>>()?)))
    }

    /// Where any type will do: the variant that the object names, or else the first record that has
    /// each of its keys and needs no other.
    fn object_by_shape(self, object: &Object) -> Read {
        let program = self.program;
        let variant = named(object);
        let first_in = |lang: &Lang| {
            (0..).map(ConstructorId).zip(&program.constructors).find(|(id, constructor)| match &variant {
                Some((name, _)) => {
                    !program[constructor.data].is_record
                        && program.name_in(constructor.name, *lang) == *name
                        && !program.out_of_scope.variants.contains(id)
                }
                None => {
                    let is_given = |field: &&Field| object.get(program.name_in(field.name, *lang)).is_some();
                    program[constructor.data].is_record
                        && constructor.fields.iter().filter(is_given).count() == object.0.len()
                        && constructor.fields.iter().all(|field| field.optional || is_given(&field))
                }
            })
        };
        // A name that is the only one of its declaration goes before an English name of the library.
        let found = [Lang::Ru, Lang::En].iter().find_map(first_in);
        match found {
            Some((id, _)) => self.construct(object, variant.map_or(object, |(_, fields)| fields), id, &[]),
            None => self.closure(object)?.ok_or_else(|| InputProblem::UnknownShape.into()),
        }
    }
}
