//! `flang explain`: what a diagnostic's code means. The entries are in one TOML file a stage. The tests see
//! that every code has one, run their samples and write `docs/codes.md`.

use clap::Args;
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Diagnostic, Lang, Sources, closest};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Context, Outcome, console};
use crate::report::Status;

const PREFIX: &str = "FLANG_";
const SAMPLE_FILE: &str = "sample.flang";
const WIDTH: usize = 100;
const STAGES: [&str; 6] = [
    include_str!("syntax.toml"),
    include_str!("names.toml"),
    include_str!("types.toml"),
    include_str!("proofs.toml"),
    include_str!("evaluation.toml"),
    include_str!("runs.toml"),
];

#[derive(Args)]
pub struct Explain {
    /// Such as FLANG_TYPE, or just type [default: list the codes]
    code: Option<String>,
    /// Print JSON, one line a code
    #[arg(long)]
    json: bool,
}

#[derive(Deserialize)]
struct Stage {
    entry: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    code: String,
    ru: Explanation,
    en: Explanation,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Explanation {
    title: String,
    /// This and `remedy` are one paragraph each, wherever their lines break.
    meaning: String,
    remedy: String,
    /// A sample, on which `command` gives the entry's code and no other.
    program: Option<String>,
    /// If it is not plain `check`.
    command: Option<String>,
    /// Those beside the sample.
    #[serde(default, rename = "file")]
    files: Vec<File>,
}

#[derive(Deserialize)]
struct File {
    name: String,
    text: String,
}

fn entries() -> Vec<Entry> {
    let parse = |text| match toml::from_str::<Stage>(text) {
        Ok(stage) => stage.entry,
        Err(error) => unreachable!("the tests read every entry: {error}"),
    };
    STAGES.into_iter().flat_map(parse).collect()
}

pub fn execute(command: &Explain, context: &Context) -> Outcome {
    let lang = context.lang_without_module();
    let entries = entries();
    let Some(written) = &command.code else {
        console::lines(entries.iter().map(|entry| match command.json {
            true => entry.json(lang).to_string(),
            false => format!("{:<28}{}", entry.code, entry.explanation(lang).title),
        }));
        return Ok(Status::Done);
    };
    // A code is often copied from a message, along with the colon after it.
    let upper = written.trim().trim_end_matches(':').to_uppercase().replace('-', "_");
    let name = upper.strip_prefix(PREFIX).unwrap_or(&upper);
    let Some(entry) = entries.iter().find(|entry| entry.name() == name) else {
        let unknown = Diagnostic::error(CallProblem::UnknownCode { code: written.clone() }, None);
        console::diagnostics([&unknown.with_suggestion(nearest(&entries, name))], &Sources::default(), lang);
        return Ok(Status::NotJudged);
    };
    console::out(if command.json { entry.json(lang).to_string() } else { entry.page(lang) });
    Ok(Status::Done)
}

/// The code that `name` misspells, or else the first that it is a part of.
fn nearest(entries: &[Entry], name: &str) -> Option<String> {
    let names = || entries.iter().map(Entry::name);
    closest(name, names())
        .or_else(|| names().find(|known| name.len() > 2 && known.contains(name)).map(str::to_owned))
        .map(|name| format!("{PREFIX}{name}"))
}

impl Entry {
    fn name(&self) -> &str {
        self.code.trim_start_matches(PREFIX)
    }

    fn explanation(&self, lang: Lang) -> &Explanation {
        lang.pick(&self.ru, &self.en)
    }

    fn page(&self, lang: Lang) -> String {
        let explanation @ Explanation { title, meaning, remedy, .. } = self.explanation(lang);
        let mut paragraphs = vec![
            format!("{}: {title}", self.code),
            wrap(meaning),
            wrap(&say!(lang, "Как исправить. {remedy}", "How to mend it. {remedy}")),
        ];
        if let Some((files, command)) = explanation.sample() {
            for (name, text) in files {
                paragraphs.extend([say!(lang, "Файл {name}:", "The file {name}:"), indent(text)]);
            }
            paragraphs.push(say!(lang, "Этот код даёт команда:", "This command gives the code:"));
            paragraphs.push(indent(command));
        }
        paragraphs.join("\n\n")
    }

    fn json(&self, lang: Lang) -> Value {
        let explanation = self.explanation(lang);
        let unbroken = |paragraph: &str| paragraph.lines().collect::<Vec<_>>().join(" ");
        let sample = explanation.sample();
        json!({
            "code": self.code,
            "title": explanation.title,
            "meaning": unbroken(&explanation.meaning),
            "remedy": unbroken(&explanation.remedy),
            "sample": sample.map(|(files, command)| json!({ "files": Value::from_iter(files), "command": command })),
        })
    }
}

impl Explanation {
    /// The name and the text of each file, and the command.
    fn sample(&self) -> Option<(Vec<(&str, &str)>, &str)> {
        let mut files = vec![(SAMPLE_FILE, self.program.as_deref()?)];
        files.extend(self.files.iter().map(|file| (file.name.as_str(), file.text.as_str())));
        Some((files, self.command.as_deref().map_or("flang check sample.flang", str::trim_end)))
    }
}

fn indent(text: &str) -> String {
    let lines = text.lines().map(|line| if line.is_empty() { String::new() } else { format!("    {line}") });
    lines.collect::<Vec<_>>().join("\n")
}

fn wrap(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_ascii_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < WIDTH => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}
