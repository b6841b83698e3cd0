//! The two sides of a claim, and how they compare.

use std::borrow::Cow;
use std::cmp::Ordering;

use dashu_ratio::RBig;
use flang_lang::diagnostic::Lang;
use flang_lang::eval::json::{Decoder, Json, Mismatch, Numeral, shorten};
use flang_lang::ir::print::number_text;
use flang_lang::ir::{BigDecimal, Comparison, Program, Type, Value, with_stack};

use super::claim::Operator;
use super::typing::{TypeArguments, share_a_type};

/// How much of a value a sentence shows. The steps of an answer hold all of it.
pub const SHOWN_CHARACTERS: usize = 2_000;

pub enum Operand<'a> {
    /// A fact, which is borrowed, or a literal, which is owned. Neither has a declared type.
    Given(Cow<'a, Json<'a>>),
    Computed {
        value: Value,
        ty: &'a Type,
        json: String,
    },
}

enum Quantity<'a> {
    Double(f64),
    Exact(RBig),
    Written(Numeral<'a>),
}

impl Operand<'_> {
    pub fn json(&self) -> Cow<'_, str> {
        match self {
            Operand::Given(json) => json.to_text().into(),
            Operand::Computed { json, .. } => json.into(),
        }
    }

    /// As a sentence shows it.
    pub fn describe(&self, lang: Lang) -> String {
        match self {
            Operand::Given(json) => describe(json, lang),
            Operand::Computed { value, json, .. } => match value {
                Value::Number(number) if !number.is_finite() => number_text(*number),
                Value::Integer(integer) => shorten(integer.to_string(), SHOWN_CHARACTERS),
                Value::Fraction(fraction) => shorten(fraction.to_string(), SHOWN_CHARACTERS),
                Value::Decimal(decimal) => decimal.to_string(),
                Value::BigDecimal(decimal) => shorten(decimal.to_string(), SHOWN_CHARACTERS),
                Value::Word(word) => word.value().to_string(),
                _ => Json::parse(json).map_or_else(|_| "…".to_owned(), |json| describe(&json, lang)),
            },
        }
    }

    /// Decimals cross JSON as strings, so beside one a string of digits is a number.
    fn quantity_beside(&self, other: &Operand) -> Option<Quantity<'_>> {
        if let (
            Operand::Given(json),
            Operand::Computed { value: Value::Decimal(_) | Value::BigDecimal(_), .. },
        ) = (self, other)
            && let Some(text) = json.as_str()
        {
            let places = text.split_once('.').map_or(0, |(_, places)| places.len());
            return Some(Quantity::Exact(BigDecimal::parse(text, places.try_into().ok()?)?.value()));
        }
        match self {
            Operand::Given(json) => match **json {
                Json::Number(numeral) => Some(Quantity::Written(numeral)),
                _ => None,
            },
            Operand::Computed { value, .. } => match value {
                Value::Number(number) => Some(Quantity::Double(*number)),
                Value::Integer(integer) => Some(Quantity::Exact(integer.clone().into())),
                Value::Fraction(fraction) => Some(Quantity::Exact(RBig::clone(fraction))),
                Value::Decimal(decimal) => Some(Quantity::Exact(decimal.value())),
                Value::BigDecimal(decimal) => Some(Quantity::Exact(decimal.value())),
                Value::Word(word) => Some(Quantity::Exact(word.value().into())),
                _ => None,
            },
        }
    }
}

pub fn describe(json: &Json, lang: Lang) -> String {
    match json {
        Json::Null => lang.pick("ничто", "null").to_owned(),
        Json::Bool(true) => lang.pick("да", "true").to_owned(),
        Json::Bool(false) => lang.pick("нет", "false").to_owned(),
        Json::String(text) => format!("«{}»", shorten(text.to_string(), SHOWN_CHARACTERS)),
        _ => json.excerpt(SHOWN_CHARACTERS),
    }
}

/// Why two operands have no answer.
pub enum Incomparable {
    NotNumbers,
    /// With the place where a fact leaves the type of the other side, if that is known.
    DifferentTypes(Option<Mismatch>),
}

pub fn holds<'a>(
    program: &Program,
    decoder: Decoder,
    left: &Operand<'a>,
    operator: Operator,
    right: &Operand<'a>,
) -> Result<bool, Incomparable> {
    let quantities = left.quantity_beside(right).zip(right.quantity_beside(left));
    let Operator::Order(comparison) = operator else {
        let equal =
            quantities.map_or_else(|| same_data(program, decoder, left, right), |(a, b)| Ok(a.same(&b)))?;
        return Ok(equal == (operator == Operator::Equal));
    };
    let (a, b) = quantities.ok_or(Incomparable::NotNumbers)?;
    Ok(a.order(&b).is_some_and(match comparison {
        Comparison::Less => Ordering::is_lt,
        Comparison::AtMost => Ordering::is_le,
        Comparison::Greater => Ordering::is_gt,
        Comparison::AtLeast => Ordering::is_ge,
    }))
}

impl Quantity<'_> {
    fn nearest(&self) -> f64 {
        match self {
            Quantity::Double(number) => *number,
            Quantity::Exact(exact) => exact.to_f64().value(),
            Quantity::Written(numeral) => numeral.nearest(),
        }
    }

    /// Digits beside a `число` mean the nearest one, as they do in a program. All else is exact.
    fn order(&self, other: &Self) -> Option<Ordering> {
        let exactly = |this: &Self, other: &Self| match (this, other) {
            (Quantity::Written(_), Quantity::Double(_)) => None,
            (Quantity::Written(numeral), _) => numeral.exact(),
            (Quantity::Double(number), _) => RBig::try_from(*number).ok(),
            (Quantity::Exact(exact), _) => Some(exact.clone()),
        };
        match exactly(self, other).zip(exactly(other, self)) {
            Some((a, b)) => Some(a.cmp(&b)),
            None => self.nearest().partial_cmp(&other.nearest()),
        }
    }

    /// As `равен`: NaN equals itself, and 0 differs from −0.
    fn same(&self, other: &Self) -> bool {
        let (a, b) = (self.nearest(), other.nearest());
        (a.is_nan() && b.is_nan())
            || (self.order(other) == Some(Ordering::Equal) && a.is_sign_negative() == b.is_sign_negative())
    }
}

fn same_data<'a>(
    program: &Program,
    decoder: Decoder,
    left: &Operand<'a>,
    right: &Operand<'a>,
) -> Result<bool, Incomparable> {
    use Operand::{Computed, Given};
    let same_values = |a: &Value, b: &Value| {
        let mut arguments = TypeArguments::new(program);
        let is_same = a == b;
        (is_same || [a, b].iter().all(|it| arguments.admit(it, &Type::Param(0)))).then_some(is_same)
    };
    let answer = match (left, right) {
        (Given(a), Given(b)) if same_json(a, b) => Some(true),
        // Any fact may be an optional one, so a claim may ask whether it is null.
        (Given(Cow::Owned(Json::Null)), Given(Cow::Borrowed(_)))
        | (Given(Cow::Borrowed(_)), Given(Cow::Owned(Json::Null))) => Some(false),
        (Given(a), Given(b)) => share_a_type(a, b).then_some(false),
        (Computed { value: a, ty: a_type, .. }, Computed { value: b, ty: b_type, .. }) => {
            same_values(a, b).filter(|_| program.is_subtype(&a_type.erase(), &b_type.erase()))
        }
        // The string "NaN" is a way to pass a number in, and is not that number.
        (Computed { value: Value::Number(_), .. }, _) | (_, Computed { value: Value::Number(_), .. }) => None,
        (Computed { value, ty, .. }, Given(json)) | (Given(json), Computed { value, ty, .. }) => {
            let given = decoder.read(json, &ty.erase());
            same_values(value, &given.map_err(|mismatch| Incomparable::DifferentTypes(Some(mismatch)))?)
        }
    };
    answer.ok_or(Incomparable::DifferentTypes(None))
}

/// A key that is null is the same as one that is absent.
fn same_json(left: &Json, right: &Json) -> bool {
    with_stack(|| match (left, right) {
        (Json::Null, Json::Null) => true,
        (Json::Bool(a), Json::Bool(b)) => a == b,
        (Json::String(a), Json::String(b)) => a == b,
        (Json::Number(a), Json::Number(b)) => Quantity::Written(*a).same(&Quantity::Written(*b)),
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_json(a, b))
        }
        (Json::Object(a), Json::Object(b)) => {
            let [mut a, mut b] = [&a.0, &b.0].map(|entries| {
                entries.iter().filter(|(_, value)| !matches!(value, Json::Null)).collect::<Vec<_>>()
            });
            [&mut a, &mut b].into_iter().for_each(|entries| entries.sort_by(|x, y| x.0.cmp(&y.0)));
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && same_json(&a.1, &b.1))
        }
        _ => false,
    })
}
