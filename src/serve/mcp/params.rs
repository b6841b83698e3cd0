//! The parameters of a message.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

/// What cannot be read is missing, so that the refusal still carries the request's id.
#[derive(Default)]
pub struct Params {
    /// All but the arguments.
    pub others: Value,
    pub arguments: Arguments,
}

/// Those of a tool call, by key.
#[derive(Default)]
pub struct Arguments {
    values: Map<String, Value>,
    text: Option<String>,
}

impl Arguments {
    /// A null counts as missing.
    pub fn given(&self, key: &str) -> Option<&Value> {
        self.values.get(key).filter(|value| !value.is_null())
    }

    /// As they were sent: no numeral has been through a double, and no repeated key has been dropped.
    pub fn text(&self) -> &str {
        self.text.as_deref().unwrap_or("{}")
    }
}

impl<'d> Deserialize<'d> for Params {
    fn deserialize<D: serde::Deserializer<'d>>(deserializer: D) -> Result<Self, D::Error> {
        let text = <&RawValue>::deserialize(deserializer)?.get();
        let mut entries: BTreeMap<String, &RawValue> = serde_json::from_str(text).unwrap_or_default();
        let text = entries.remove("arguments").map(RawValue::get).filter(|text| *text != "null");
        let values = text.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
        let read = |(key, raw): (String, &RawValue)| {
            (key, serde_json::from_str::<Value>(raw.get()).unwrap_or_default())
        };
        let arguments = Arguments { values, text: text.map(str::to_owned) };
        Ok(Params { others: entries.into_iter().map(read).collect(), arguments })
    }
}
