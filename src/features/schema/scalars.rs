//! The schemas of numbers, strings and flags.

use flang_lang::eval::json::Numeral;
use flang_lang::ir::print::{DIGIT_BITS, number_text};
use flang_lang::ir::{MAX_SAFE_INTEGER, NumberKind, Value, WordType};
use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};

use super::limits::{Amount, Bound, Limits, Range};
use super::pattern::{self, Interval};

const SAFE: i128 = MAX_SAFE_INTEGER as i128;
pub const DECIMAL_COUNTS: Interval = (Some(i64::MIN as i128), Some(i64::MAX as i128));

#[derive(Clone, Copy)]
pub struct Style {
    /// A result has one spelling, where an argument may have several.
    pub is_result: bool,
    /// An integer argument is announced as `integer` alone, however large.
    pub plain_integers: bool,
    pub quoted_bounds: bool,
    pub strict_keys: bool,
}

impl Style {
    pub fn closed(self, mut object: Json) -> Json {
        if self.strict_keys && !self.is_result {
            object["additionalProperties"] = false.into();
        }
        object
    }

    pub fn number(self, kind: NumberKind, limits: &Limits) -> Json {
        let finite = |end: f64| end.is_finite().then_some(end as i128);
        let of_type = kind.bounds().map_or((None, None), |(low, high)| (finite(low), finite(high)));
        let range = limits.range.within(of_type);
        let non_finite = [
            (f64::NAN, !limits.is_ordered),
            (f64::INFINITY, range.upper.is_none()),
            (f64::NEG_INFINITY, range.lower.is_none()),
        ];
        let is_admitted =
            |&(it, fits): &(f64, bool)| fits && kind.admits(it) && limits.may_be(&Value::Number(it));
        let words: Vec<_> =
            non_finite.into_iter().filter(is_admitted).map(|(it, _)| number_text(it)).collect();
        let mut schema = match (kind.is_integral(), words.is_empty()) {
            (true, _) => json!({ "type": "integer" }),
            (false, true) => json!({ "type": "number" }),
            (false, false) => {
                json!({ "type": ["number", "string"], "pattern": format!("^({})$", words.join("|")) })
            }
        };
        self.add_bounds(&mut schema, &range, as_number);
        add_choices(&mut schema, limits);
        schema
    }

    pub fn word(self, word: WordType, limits: &Limits) -> Json {
        self.integer((Some(word.least()), Some(word.greatest())), limits)
    }

    /// Beyond ±(2^53 − 1) an integer is written as a string, so that no reader rounds it.
    pub fn integer(self, of_type: Interval, limits: &Limits) -> Json {
        let intervals = limits.intervals(of_type, 0);
        let is_safe = |end: &Option<i128>| end.is_some_and(|end| end.abs() <= SAFE);
        let is_narrow = intervals.iter().all(|(least, greatest)| is_safe(least) && is_safe(greatest));
        let has_strings = !is_narrow && (self.is_result || !self.plain_integers);
        let mut schema = json!({ "type": "integer" });
        if has_strings {
            let pattern =
                if self.is_result { pattern::written(0) } else { pattern::numerals(&intervals, None) };
            schema = json!({ "type": ["integer", "string"], "pattern": pattern });
        }
        // With quoted bounds, a plain integer has only those that are written.
        let of_type = if self.plain_integers && self.quoted_bounds { (None, None) } else { of_type };
        self.add_bounds(&mut schema, &limits.range.within(of_type), as_number);
        add_choices(&mut schema, limits);
        if let Some(Json::Array(choices)) = schema.get_mut("enum").filter(|_| has_strings) {
            choices.extend(choices.clone().iter().map(|choice| Json::from(choice.to_string())));
        }
        schema
    }

    pub fn natural(self, limits: &Limits) -> Json {
        if self.is_result { digit_list() } else { self.integer((Some(0), None), limits) }
    }

    pub fn fraction(self) -> Json {
        let pair = json!({ "type": "array", "items": digit_list(), "minItems": 2, "maxItems": 2 });
        let ratio = json!({ "type": "string", "pattern": "^[0-9]+/0*[1-9][0-9]*$" });
        if self.is_result {
            pair
        } else {
            json!({ "anyOf": [{ "type": "number", "minimum": 0 }, ratio, pair] })
        }
    }

    /// The pattern is what binds; the numeric keywords are for the reader.
    pub fn decimal(self, counts: Interval, scale: u8, limits: &Limits) -> Json {
        if self.is_result {
            return json!({ "type": "string", "pattern": pattern::written(scale) });
        }
        let intervals = limits.intervals(counts, scale);
        let mut schema = json!({ "type": "string" });
        let unrounded = |amount: &Amount| {
            as_number(amount)
                .filter(|number| Numeral(&number.to_string()).exact().as_ref() == Some(&amount.exact))
        };
        // Between counts there is nothing, so every bound is an inclusive one.
        let (least, greatest) = limits.range.counts(scale);
        let inclusive = |count: Option<i128>| {
            Some(Bound { amount: Amount::of(&Value::big_decimal(count?.into(), scale))?, is_strict: false })
        };
        let plain = Range { lower: inclusive(least), upper: inclusive(greatest) };
        self.add_bounds(&mut schema, if self.quoted_bounds { &limits.range } else { &plain }, unrounded);
        schema["pattern"] = pattern::numerals(&intervals, Some(scale)).into();
        schema
    }

    fn add_bounds(self, schema: &mut Json, range: &Range, number: impl Fn(&Amount) -> Option<Json>) {
        let ends =
            [(&range.lower, "minimum", "exclusiveMinimum"), (&range.upper, "maximum", "exclusiveMaximum")];
        for (bound, inclusive, exclusive) in ends {
            let Some(Bound { amount, is_strict }) = bound else { continue };
            let printed = if self.quoted_bounds { Some(amount.text.as_str().into()) } else { number(amount) };
            if let Some(printed) = printed {
                schema[if *is_strict { exclusive } else { inclusive }] = printed;
            }
        }
    }
}

pub fn text(limits: &Limits) -> Json {
    let mut schema = json!({ "type": "string" });
    add_lengths(&mut schema, &limits.length, ["minLength", "maxLength"]);
    add_choices(&mut schema, limits);
    schema
}

pub fn flag(limits: &Limits) -> Json {
    let mut schema = json!({ "type": "boolean" });
    add_choices(&mut schema, limits);
    schema
}

pub fn add_lengths(schema: &mut Json, length: &Range, [shortest, longest]: [&str; 2]) {
    let (least, greatest) = length.counts(0);
    let count = |count: i128| Json::from(count.clamp(0, u64::MAX.into()) as u64);
    if let Some(least) = least {
        schema[shortest] = count(least);
    }
    match greatest {
        Some(..0) => schema["not"] = json!({}),
        Some(greatest) => schema[longest] = count(greatest),
        None => {}
    }
}

fn digit_list() -> Json {
    json!({ "type": "array", "items": { "type": "integer", "minimum": 0, "maximum": (1 << DIGIT_BITS) - 1 } })
}

fn as_number(amount: &Amount) -> Option<Json> {
    serde_json::from_str(&amount.text).ok()
}

fn add_choices(schema: &mut Json, limits: &Limits) {
    let printed = |value: &Value| match value {
        Value::Text(text) => Some(text.to_string().into()),
        Value::Bool(flag) => Some((*flag).into()),
        Value::Number(number) if !number.is_finite() => Some(number_text(*number).into()),
        _ => as_number(&Amount::of(value)?),
    };
    let distinct = |values: &[Value]| {
        let mut seen = FxHashSet::default();
        values.iter().filter_map(printed).filter(|it| seen.insert(Json::clone(it))).collect::<Vec<_>>()
    };
    if let Some(among) = &limits.among {
        schema["enum"] = distinct(among).into();
    }
    if !limits.except.is_empty() && schema.get("not").is_none() {
        schema["not"] = json!({ "enum": distinct(&limits.except) });
    }
}
