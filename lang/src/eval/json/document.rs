//! JSON as it was written. Unlike `serde_json::Value` it keeps every digit of a number, so that an
//! exact type can refuse what it cannot hold, and it notices a repeated key.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::fmt;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use rustc_hash::FxHashSet;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use unicode_normalization::UnicodeNormalization;

use super::marks::Mark;
use crate::diagnostic::plain_space;
use crate::ir::with_stack;

pub const MAX_DEPTH: usize = 5_000;
/// A numeral with more digits than this, written or implied by its exponent, is not read exactly.
const MAX_EXACT_DIGITS: usize = 10_000;

#[derive(Clone, Debug)]
pub enum Json<'a> {
    Null,
    Bool(bool),
    Number(Numeral<'a>),
    /// Borrowed only if it needs no escapes.
    String(Cow<'a, str>),
    Array(Box<[Json<'a>]>),
    Object(Object<'a>),
}

/// Keys are in Unicode normal form C, as the names of a program are.
#[derive(Clone, Debug, Default)]
pub struct Object<'a>(pub Box<[Entry<'a>]>);

type Entry<'a> = (Cow<'a, str>, Json<'a>);

#[derive(Clone, Copy, Debug)]
pub struct Numeral<'a>(pub &'a str);

#[derive(Clone, Debug, PartialEq)]
pub enum Malformed {
    Syntax(String),
    TooDeep,
    /// Readers disagree on which of the two values counts, so neither does.
    RepeatedKey(String),
}

impl<'a> Json<'a> {
    pub fn parse(text: &'a str) -> Result<Json<'a>, Malformed> {
        let reader = Reader { unread: Cell::new(text), ..Reader::default() };
        let mut deserializer = serde_json::Deserializer::from_str(text);
        deserializer.disable_recursion_limit();
        let parsed =
            (&reader).deserialize(&mut deserializer).and_then(|json| deserializer.end().map(|()| json));
        parsed.map_err(|error| reader.refusal.take().unwrap_or_else(|| Malformed::Syntax(error.to_string())))
    }

    pub fn as_object(&self) -> Option<&Object<'a>> {
        if let Json::Object(object) = self { Some(object) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Json::String(text) = self { Some(text) } else { None }
    }

    /// Appends the value on one line, stopping soon after `out` is longer than `limit`.
    pub fn write(&self, out: &mut String, limit: usize) {
        match self {
            Json::Null => out.push_str("null"),
            Json::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
            Json::Number(numeral) => numeral.write(out),
            Json::String(text) => write_text(text, out),
            Json::Array(items) => {
                write_all(['[', ']'], items, out, limit, |item, out| item.write(out, limit))
            }
            Json::Object(object) => write_all(['{', '}'], &object.0, out, limit, |(key, value), out| {
                write_text(key, out);
                out.push(':');
                value.write(out, limit);
            }),
        }
    }

    pub fn to_text(&self) -> String {
        let mut text = String::new();
        self.write(&mut text, usize::MAX);
        text
    }

    /// At most `length` characters of it.
    pub fn excerpt(&self, length: usize) -> String {
        let mut text = String::new();
        match self {
            Json::Number(numeral) => text.push_str(numeral.0),
            _ => self.write(&mut text, 4 * length),
        }
        shorten(text, length)
    }
}

pub fn shorten(mut text: String, length: usize) -> String {
    if let Some((end, _)) = text.char_indices().nth(length) {
        text.replace_range(end.., "…");
    }
    text
}

#[expect(clippy::ptr_arg)]
fn write_text(text: &Cow<str>, out: &mut String) {
    match text {
        Cow::Borrowed(plain) => write_plain(plain, out),
        Cow::Owned(any) => write_string(any, out),
    }
}

fn write_plain(text: &str, out: &mut String) {
    out.push('"');
    out.push_str(text);
    out.push('"');
}

pub fn write_string(text: &str, out: &mut String) {
    if text.bytes().fold(true, |plain, byte| plain & (byte >= b' ') & (byte != b'"') & (byte != b'\\')) {
        write_plain(text, out);
    } else {
        out.push_str(&serde_json::Value::from(text).to_string());
    }
}

fn write_all<T>(
    brackets: [char; 2],
    items: &[T],
    out: &mut String,
    limit: usize,
    write: impl Fn(&T, &mut String),
) {
    out.push(brackets[0]);
    with_stack(|| {
        for (at, item) in items.iter().enumerate() {
            if out.len() > limit {
                break;
            }
            out.extend((at > 0).then_some(','));
            write(item, out);
        }
    });
    out.push(brackets[1]);
}

impl<'a> Object<'a> {
    pub fn get(&self, key: &str) -> Option<&Json<'a>> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(key, _)| &**key)
    }

    fn repeated_key(&self) -> Option<&str> {
        let mut keys = self.keys();
        if self.0.len() <= 16 {
            let is_repeated = |(at, key): &(usize, &str)| self.0[..*at].iter().any(|(other, _)| other == key);
            return keys.enumerate().find(is_repeated).map(|(_, key)| key);
        }
        let mut seen = FxHashSet::default();
        keys.find(|key| !seen.insert(*key))
    }
}

impl Numeral<'_> {
    /// A host's NaN, infinity or rounded number is none.
    fn is_json(self) -> bool {
        matches!(self.0.as_bytes(), [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..])
    }

    fn write(self, out: &mut String) {
        match self.0.strip_prefix(Mark::Rounded.letter()) {
            _ if self.is_json() => out.push_str(self.0),
            Some(digits) => out.push_str(digits),
            None => write_plain(self.0, out),
        }
    }

    /// Whether it is a binary64 as programs print one: with the fewest digits, or if it is no integer, with 17.
    pub fn is_binary64(self) -> bool {
        if !self.is_json() || self.0.len() <= 15 && !self.0.contains(['e', 'E']) {
            return true;
        }
        let (nearest, Some(exact)) = (self.nearest(), self.exact()) else { return false };
        let is_it = |printed: String| Numeral(&printed).exact().as_ref() == Some(&exact);
        is_it(format!("{nearest:e}")) || !exact.is_int() && is_it(format!("{nearest:.16e}"))
    }

    pub fn nearest(self) -> f64 {
        self.0.trim_start_matches(Mark::Rounded.letter()).parse().unwrap_or(f64::NAN)
    }

    pub fn exact(self) -> Option<RBig> {
        if let Ok(small) = self.0.parse::<i64>() {
            return Some(small.into());
        }
        let (mantissa, exponent) = self.0.split_once(['e', 'E']).unwrap_or((self.0, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let exponent = exponent.parse::<isize>().ok()?.checked_sub_unsigned(fraction.len())?;
        if mantissa.len().saturating_add(exponent.unsigned_abs()) > MAX_EXACT_DIGITS {
            return None;
        }
        let digits: IBig = format!("{whole}{fraction}").parse().ok()?;
        let scale = UBig::from(10u8).pow(exponent.unsigned_abs());
        Some(if exponent < 0 { RBig::from_parts(digits, scale) } else { (digits * scale).into() })
    }

    pub fn is_integer(self) -> bool {
        self.0.bytes().all(|byte| byte.is_ascii_digit()) || self.integer().is_some()
    }

    pub fn integer(self) -> Option<IBig> {
        self.exact().filter(RBig::is_int).map(|whole| whole.trunc())
    }
}

/// A name as a program has it. Only marks, odd spaces and letters beyond plain Cyrillic can be
/// outside that form.
#[inline]
pub fn normalized(text: Cow<str>) -> Cow<str> {
    let is_plain = text.bytes().fold(true, |plain, byte| plain & (byte < 0xC2 || byte & 0xFE == 0xD0));
    if is_plain { text } else { Cow::Owned(text.nfc().filter_map(plain_space).collect()) }
}

#[derive(Default)]
struct Reader<'a> {
    /// The text after the last numeral or plain string that was handed out.
    unread: Cell<&'a str>,
    /// Of the objects that are still open, so that each is allocated once and at its size.
    entries: RefCell<Vec<Entry<'a>>>,
    depth: Cell<usize>,
    refusal: RefCell<Option<Malformed>>,
}

impl<'a> Reader<'a> {
    /// The parser reports numbers in written order but rounded, so their text is found again here.
    fn next_numeral(&self) -> Json<'a> {
        let text = self.unread.get();
        let mut start = 0;
        let mut in_string = false;
        while let Some(byte) = text.as_bytes().get(start) {
            match byte {
                b'\\' => start += 1,
                b'"' => in_string = !in_string,
                b'-' | b'0'..=b'9' if !in_string => break,
                _ => {}
            }
            start += 1;
        }
        let rest = text.get(start..).unwrap_or_default();
        let length = rest.bytes().take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)).count();
        self.unread.set(&rest[length..]);
        Json::Number(Numeral(&rest[..length]))
    }

    fn refuse<E: Error>(&self, why: Malformed) -> E {
        self.refusal.replace(Some(why));
        E::custom("refused")
    }

    fn nested<E: Error>(&self, read: impl FnOnce() -> Result<Json<'a>, E>) -> Result<Json<'a>, E> {
        let depth = self.depth.replace(self.depth.get() + 1);
        let json = if depth < MAX_DEPTH { with_stack(read) } else { Err(self.refuse(Malformed::TooDeep)) };
        self.depth.set(depth);
        json
    }
}

impl<'a> DeserializeSeed<'a> for &Reader<'a> {
    type Value = Json<'a>;

    fn deserialize<D: serde::Deserializer<'a>>(self, deserializer: D) -> Result<Json<'a>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for &Reader<'a> {
    type Value = Json<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json<'a>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Json<'a>, E> {
        Ok(Json::Bool(flag))
    }

    fn visit_i64<E>(self, _: i64) -> Result<Json<'a>, E> {
        Ok(self.next_numeral())
    }

    fn visit_u64<E>(self, _: u64) -> Result<Json<'a>, E> {
        Ok(self.next_numeral())
    }

    fn visit_f64<E>(self, _: f64) -> Result<Json<'a>, E> {
        Ok(self.next_numeral())
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Json<'a>, E> {
        // No numeral hides before the quotation mark that closes this string.
        let unread = self.unread.get();
        self.unread.set(&unread[text.as_ptr().addr() + text.len() + 1 - unread.as_ptr().addr()..]);
        Ok(Json::String(Cow::Borrowed(text)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json<'a>, E> {
        Ok(Json::String(Cow::Owned(text.to_owned())))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut access: A) -> Result<Json<'a>, A::Error> {
        self.nested(|| {
            let items = std::iter::from_fn(|| access.next_element_seed(self).transpose());
            Ok(Json::Array(items.collect::<Result<_, _>>()?))
        })
    }

    fn visit_map<A: MapAccess<'a>>(self, mut access: A) -> Result<Json<'a>, A::Error> {
        self.nested(|| {
            let first = self.entries.borrow().len();
            while let Some(Json::String(key)) = access.next_key_seed(self)? {
                let entry = (normalized(key), access.next_value_seed(self)?);
                self.entries.borrow_mut().push(entry);
            }
            let object = Object(self.entries.borrow_mut().drain(first..).collect());
            match object.repeated_key() {
                Some(key) => Err(self.refuse(Malformed::RepeatedKey(key.to_owned()))),
                None => Ok(Json::Object(object)),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numerals_keep_their_digits_among_strings_that_look_like_them() {
        let text = r#"{"1\"2":[-0,"\\",1.50,"-3",1E+2],"\u0439":123456789012345678901234567890}"#;
        assert_eq!(Json::parse(text).unwrap().to_text(), text.replace(r"\u0439", "й"));
    }

    #[test]
    fn a_numeral_is_an_integer_only_if_it_is_exactly_one() {
        let integer = |text| Numeral(text).integer().map(|integer| integer.to_string());
        assert_eq!(["12.0", "1.2e1", "1200e-2"].map(integer), [(); 3].map(|()| Some("12".to_owned())));
        assert_eq!(
            ["1.00000000000000000001", "1e-400", "1e-99999999999999999999"].map(integer),
            [None, None, None]
        );
    }

    #[test]
    fn repeated_keys_and_endless_nesting_are_refused() {
        let many: String = (0..40).map(|key| format!(r#""{key}":0,"#)).collect();
        for text in [r#"[{"й":1,"и\u0306":2}]"#.to_owned(), format!(r#"{{"й":0,{many}"й":0}}"#)] {
            assert_eq!(Json::parse(&text).unwrap_err(), Malformed::RepeatedKey("й".to_owned()));
        }
        assert_eq!(Json::parse(&"[".repeat(100_000)).unwrap_err(), Malformed::TooDeep);
    }
}
