//! Functions as MCP tools: JSON Schemas derived from their types and preconditions.

mod clauses;
mod limits;
pub mod names;
mod pattern;
mod profile;
mod scalars;
pub mod signature;
#[cfg(test)]
mod tests;
mod types;
mod written;

use flang_lang::diagnostic::{Lang, Sources};
use flang_lang::ir::Program;
use serde_json::{Value as Json, json};

use clauses::Coverage;
use limits::Limits;
use scalars::Style;
pub use signature::{Precondition, Signature};

/// Revisions of MCP before 2026-07-28 want an object for a result, so each value goes under this key.
pub const RESULT_KEY: &str = "result";

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub lang: Lang,
    /// An object among the arguments may have no other keys than its fields.
    pub strict_keys: bool,
    /// Arguments are described only with the keywords that every model API takes.
    pub portable: bool,
    /// Bounds as strings, as Burxt prints them, which is not valid JSON Schema.
    pub quoted_bounds: bool,
}

pub struct Tool {
    pub name: String,
    /// The key of each parameter among the arguments.
    pub keys: Vec<String>,
    pub signature: Signature,
    /// Its entry in `tools/list`.
    pub entry: Json,
    /// Of each precondition.
    coverage: Vec<Coverage>,
}

/// In source order. `is_exported` is asked about the functions of a program with no outline.
pub fn tools(
    program: &Program,
    sources: &Sources,
    is_exported: &dyn Fn(&str) -> bool,
    options: &Options,
) -> Vec<Tool> {
    let conventions = program.dialect.conventions();
    let mut signatures = signature::of_exports(program, sources, is_exported, options.lang);
    signatures.retain(|it| conventions.infers_totality || it.function.is_some_and(|id| program[id].total));
    let plain_integers = conventions.has_plain_json_integers;
    let style = Style {
        is_result: false,
        plain_integers,
        quoted_bounds: options.quoted_bounds,
        strict_keys: options.strict_keys,
    };
    let describer = Describer { program, style, lang: options.lang, is_portable: options.portable };
    let originals: Vec<_> = signatures.iter().map(|signature| signature.name.as_str()).collect();
    let names = names::portable(&originals, "tool");
    names.into_iter().zip(signatures).map(|(name, signature)| describer.tool(name, signature)).collect()
}

/// Counts and names the preconditions that the schemas do not carry in full, if there are any.
pub fn note(tools: &[Tool], lang: Lang) -> Option<String> {
    let mut named = Vec::new();
    for Tool { signature, coverage, .. } in tools {
        for (clause, coverage) in left_out(signature, coverage) {
            let remark =
                if coverage == Coverage::Part { lang.pick(" (частично)", " (in part)") } else { "" };
            named.push(format!("{}: {}{remark}", signature.name, clause.quoted()));
        }
    }
    let count = named.len();
    let named = named.join("; ");
    (count > 0).then(|| {
        say!(
            lang,
            "примечание: предусловий, которые не выразить в JSON Schema: {count}. В схему они не вошли, но функции по-прежнему их проверяют: {named}",
            "note: {count} precondition(s) could not be expressed as JSON Schema and were left out. The functions still enforce them: {named}"
        )
    })
}

fn left_out<'t>(
    signature: &'t Signature,
    coverage: &'t [Coverage],
) -> impl Iterator<Item = (&'t Precondition, Coverage)> {
    signature.requires.iter().zip(coverage.iter().copied()).filter(|(_, it)| *it != Coverage::Whole)
}

struct Describer<'p> {
    program: &'p Program,
    style: Style,
    lang: Lang,
    is_portable: bool,
}

impl Describer<'_> {
    fn tool(&self, name: String, signature: Signature) -> Tool {
        let mut limits = Limits::default();
        let read = |clause: &Precondition| match signature.function.zip(clause.condition) {
            Some((function, condition)) => clauses::read(self.program, function, condition, &mut limits),
            None => Coverage::Nothing,
        };
        let coverage: Vec<_> = signature.requires.iter().map(read).collect();
        let originals: Vec<_> = signature.params.iter().map(|(name, _)| name.as_str()).collect();
        let keys = names::portable(&originals, "argument");

        let mut input = self.input(&signature, &keys, &limits);
        let rest: Vec<_> = left_out(&signature, &coverage).map(|(clause, _)| clause.quoted()).collect();
        if !rest.is_empty() {
            let rest = rest.join("; ");
            input["description"] = say!(self.lang, "Также требуется: {rest}", "Also required: {rest}").into();
        }
        let mut entry = json!({ "name": name });
        if name != signature.name {
            entry["title"] = signature.name.as_str().into();
        }
        entry["description"] = self.description(&signature).into();
        let mut output = self.output(&signature);
        if !self.style.quoted_bounds {
            [&mut input, &mut output].into_iter().for_each(profile::simplify);
        }
        if self.is_portable {
            profile::make_portable(&mut input, self.lang);
        }
        entry["inputSchema"] = input;
        entry["outputSchema"] = output;
        Tool { name, keys, signature, entry, coverage }
    }

    fn description(&self, signature: &Signature) -> String {
        let summary = signature
            .comment
            .clone()
            .unwrap_or_else(|| format!("{} -> {}", signature.name, signature.returns));
        let promises = signature.ensures.join("; ");
        match promises.is_empty() {
            true => summary,
            false => say!(self.lang, "{summary}\n\nОбещает: {promises}", "{summary}\n\nPromises: {promises}"),
        }
    }

    fn input(&self, signature: &Signature, keys: &[String], limits: &Limits) -> Json {
        let mut writer = types::Writer::new(self.program, self.style);
        let property = |(at, (name, ty)): (usize, &(String, String))| {
            let schema = match signature.function {
                Some(function) => {
                    writer.schema(&self.program[function].scope.locals[at].ty, limits.parts.get(&at))
                }
                None => written::schema(&self.program.outline, self.style, ty),
            };
            (keys[at].clone(), labelled(schema, (*name != keys[at]).then_some(name), ty))
        };
        let root = types::object(signature.params.iter().enumerate().map(property));
        writer.finish(self.style.closed(root))
    }

    fn output(&self, signature: &Signature) -> Json {
        let style = Style { is_result: true, ..self.style };
        let mut writer = types::Writer::new(self.program, style);
        let schema = match signature.function {
            Some(function) => writer.schema(&self.program[function].returns, None),
            None => written::schema(&self.program.outline, style, &signature.returns),
        };
        writer.finish(types::object([(RESULT_KEY.to_owned(), labelled(schema, None, &signature.returns))]))
    }
}

/// The labels follow `type`, where a person looks first.
fn labelled(mut schema: Json, title: Option<&String>, description: &str) -> Json {
    if let Json::Object(keywords) = &mut schema {
        let at = usize::from(keywords.contains_key("type"));
        keywords.shift_insert(at, "description".to_owned(), description.into());
        if let Some(title) = title {
            keywords.shift_insert(at, "title".to_owned(), title.as_str().into());
        }
    }
    schema
}
