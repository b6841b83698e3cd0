//! Schemas in fewer keywords, for the model APIs that take only a part of JSON Schema.

use flang_lang::diagnostic::Lang;
use flang_lang::ir::with_stack;
use serde_json::{Map, Value as Json, json};

type Keywords = Map<String, Json>;

const EXCLUSIVE: [(&str, &str, i128); 2] =
    [("exclusiveMinimum", "minimum", 1), ("exclusiveMaximum", "maximum", -1)];
/// How many references are written out in one schema.
const MAX_INLINED: usize = 64;

fn for_each_part(schema: &mut Keywords, mut visit: impl FnMut(&mut Json)) {
    for (keyword, value) in schema {
        with_stack(|| match (keyword.as_str(), value) {
            ("items", part) => visit(part),
            ("anyOf" | "prefixItems", Json::Array(parts)) => parts.iter_mut().for_each(&mut visit),
            ("properties" | "$defs", Json::Object(parts)) => parts.values_mut().for_each(&mut visit),
            _ => {}
        });
    }
}

/// The plainest schema that admits the same values.
pub fn simplify(schema: &mut Json) {
    let Json::Object(keywords) = schema else { return };
    if let Some(name) = keywords.shift_remove("const") {
        keywords.extend([("type".to_owned(), json!("string")), ("enum".to_owned(), json!([name]))]);
    }
    if keywords.get("type").is_some_and(Json::is_array) {
        split_by_type(keywords);
    }
    if keywords.get("type").is_some_and(|it| it == "integer") {
        simplify_integer(keywords);
    }
    for_each_part(keywords, simplify);
}

/// Of a number that may also come as a string.
fn split_by_type(keywords: &mut Keywords) {
    let (labels, rest): (Keywords, Keywords) = std::mem::take(keywords)
        .into_iter()
        .partition(|(keyword, _)| ["title", "description"].contains(&keyword.as_str()));
    let alternative = |ty: &Json| {
        let is_string = ty == "string";
        let mut own = rest.clone();
        own["type"] = ty.clone();
        own.retain(|keyword, _| if is_string { !keyword.ends_with("imum") } else { keyword != "pattern" });
        if let Some(Json::Array(choices)) = own.get_mut("enum") {
            choices.retain(|choice| choice.is_string() == is_string);
            if choices.is_empty() {
                return None;
            }
        }
        Some(Json::Object(own))
    };
    let alternatives: Vec<_> =
        rest["type"].as_array().into_iter().flatten().filter_map(alternative).collect();
    *keywords = labels;
    match &alternatives[..] {
        [] => _ = keywords.insert("not".to_owned(), json!({})),
        [Json::Object(only)] => keywords.extend(only.clone()),
        _ => _ = keywords.insert("anyOf".to_owned(), alternatives.into()),
    }
}

fn simplify_integer(keywords: &mut Keywords) {
    let whole = |value: &Json| value.as_number()?.as_i128();
    for (exclusive, inclusive, step) in EXCLUSIVE {
        if let Some(next) =
            keywords.get(exclusive).and_then(whole).and_then(|it| serde_json::Number::from_i128(it + step))
        {
            keywords.shift_remove(exclusive);
            keywords.insert(inclusive.to_owned(), next.into());
        }
    }
    // Choices without a gap are a range.
    let Some(Json::Array(choices)) = keywords.get("enum") else { return };
    let bound = |keyword, default| keywords.get(keyword).map_or(Some(default), whole);
    let Some((least, greatest)) = bound("minimum", i128::MIN).zip(bound("maximum", i128::MAX)) else {
        return;
    };
    let Some(mut choices) = choices.iter().map(whole).collect::<Option<Vec<_>>>() else { return };
    choices.retain(|it| (least..=greatest).contains(it));
    choices.sort_unstable();
    if let Some((first, last)) =
        choices.first().zip(choices.last()).filter(|_| choices.windows(2).all(|it| it[1] - it[0] == 1))
    {
        keywords.extend([("minimum".to_owned(), json!(first)), ("maximum".to_owned(), json!(last))]);
        keywords.shift_remove("enum");
    }
}

/// What the remaining keywords cannot say goes into `description`. The result may admit more, and never less.
pub fn make_portable(schema: &mut Json, lang: Lang) {
    let definitions = schema.as_object_mut().and_then(|it| it.shift_remove("$defs")).unwrap_or_default();
    Portable { definitions, open: Vec::new(), inlined: 0, lang }.rewrite(schema);
}

struct Portable {
    definitions: Json,
    /// The definitions that are being written out.
    open: Vec<String>,
    inlined: usize,
    lang: Lang,
}

impl Portable {
    fn rewrite(&mut self, schema: &mut Json) {
        let Json::Object(keywords) = schema else { return };
        let lang = self.lang;
        let depth = self.open.len();
        let mut remarks = Vec::new();
        if let Some(Json::String(reference)) = keywords.shift_remove("$ref") {
            let name = reference.trim_start_matches("#/$defs/").to_owned();
            remarks.push(say!(lang, "Значение типа {name}.", "A value of the type {name}."));
            if let Some(definition) = self.definitions[&name]
                .as_object()
                .filter(|_| !self.open.contains(&name) && self.inlined < MAX_INLINED)
            {
                keywords.extend(definition.clone());
                self.open.push(name);
                self.inlined += 1;
            }
        }
        for (exclusive, inclusive, step) in EXCLUSIVE {
            let Some(bound) = keywords.shift_remove(exclusive) else { continue };
            remarks.push(match step {
                1 => say!(lang, "Больше {bound}.", "Greater than {bound}."),
                _ => say!(lang, "Меньше {bound}.", "Less than {bound}."),
            });
            keywords.insert(inclusive.to_owned(), bound);
        }
        if keywords.get("type").is_none_or(|it| it != "string")
            && let Some(choices) = keywords.shift_remove("enum")
        {
            remarks.push(say!(lang, "Одно из {choices}.", "One of {choices}."));
        }
        if let Some(excluded) = keywords.shift_remove("not") {
            remarks.push(match excluded.get("enum") {
                Some(choices) => say!(lang, "Ни одно из {choices}.", "None of {choices}."),
                None => say!(lang, "Не подходит ни одно значение.", "No value is admitted."),
            });
        }
        if let Some(parts) = keywords.shift_remove("prefixItems") {
            keywords.insert("items".to_owned(), json!({ "anyOf": parts }));
            remarks.push(say!(
                lang,
                "Элементы идут в порядке этих типов.",
                "The items come in the order of these types."
            ));
        }
        if keywords.shift_remove("additionalProperties").is_some() {
            remarks.push(say!(lang, "Других ключей быть не должно.", "No other keys are allowed."));
        }
        if keywords.shift_remove("format").is_some() {
            remarks.push(say!(lang, "Дата в виде 2026-01-31.", "A date, written as 2026-01-31."));
        }
        if !remarks.is_empty() {
            let own = keywords
                .get("description")
                .and_then(Json::as_str)
                .map(|it| format!("{it}. "))
                .unwrap_or_default();
            keywords.insert("description".to_owned(), (own + &remarks.join(" ")).into());
        }
        for_each_part(keywords, |part| self.rewrite(part));
        self.open.truncate(depth);
    }
}
