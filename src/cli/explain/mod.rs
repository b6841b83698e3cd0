//! `flang explain`: what a diagnostic's code means. The entries are in one file a stage, and
//! `tests/integration/explain.rs` sees that every code has one, runs their samples and writes `docs/codes.md`.

mod evaluation;
mod names;
mod proofs;
mod runs;
mod syntax;
mod types;

use clap::Args;
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Code, Diagnostic, Lang, Sources, closest};
use serde_json::{Value, json};

use super::{Context, Outcome, console};
use crate::report::Status;

const PREFIX: &str = "FLANG_";
const SAMPLE_FILE: &str = "sample.flang";
const WIDTH: usize = 100;

#[derive(Args)]
pub struct Explain {
    /// Such as FLANG_TYPE, or just type [default: list the codes]
    code: Option<String>,
    /// Print JSON, one line a code
    #[arg(long)]
    json: bool,
}

/// In Russian and in English.
#[derive(Clone, Copy)]
struct Text(&'static str, &'static str);

impl Text {
    fn get(self, lang: Lang) -> &'static str {
        lang.pick(self.0, self.1)
    }
}

struct Entry {
    code: Code,
    title: Text,
    meaning: Text,
    remedy: Text,
    sample: Option<Sample>,
}

/// A program, and a command that gives the entry's code on it and no other.
struct Sample {
    program: Text,
    /// The files that it imports, by name.
    neighbours: &'static [(&'static str, Text)],
    command: Text,
}

const fn checked(program: Text) -> Option<Sample> {
    importing(program, &[])
}

const fn importing(program: Text, neighbours: &'static [(&'static str, Text)]) -> Option<Sample> {
    Some(Sample {
        program,
        neighbours,
        command: Text("flang check sample.flang", "flang check sample.flang"),
    })
}

const fn run_by(command: Text, program: Text) -> Option<Sample> {
    Some(Sample { program, neighbours: &[], command })
}

impl Sample {
    fn files(&self, lang: Lang) -> impl Iterator<Item = (&'static str, &'static str)> {
        let files = [(SAMPLE_FILE, self.program)].into_iter().chain(self.neighbours.iter().copied());
        files.map(move |(name, text)| (name, text.get(lang)))
    }
}

fn entries() -> impl Iterator<Item = &'static Entry> {
    [syntax::ENTRIES, names::ENTRIES, types::ENTRIES, proofs::ENTRIES, evaluation::ENTRIES, runs::ENTRIES]
        .into_iter()
        .flatten()
}

pub fn execute(command: &Explain, context: &Context) -> Outcome {
    let lang = context.lang_without_module();
    let Some(written) = &command.code else {
        match command.json {
            true => console::lines(entries().map(|entry| entry.json(lang))),
            false => console::lines(
                entries().map(|entry| format!("{:<28}{}", entry.code.to_string(), entry.title.get(lang))),
            ),
        }
        return Ok(Status::Done);
    };
    // A code is often copied from a message, along with the colon after it.
    let upper = written.trim().trim_end_matches(':').to_uppercase().replace('-', "_");
    let name = upper.strip_prefix(PREFIX).unwrap_or(&upper);
    let Some(entry) = entries().find(|entry| entry.name() == name) else {
        let unknown = Diagnostic::error(CallProblem::UnknownCode { code: written.clone() }, None);
        console::diagnostics([&unknown.with_suggestion(nearest(name))], &Sources::default(), lang);
        return Ok(Status::NotJudged);
    };
    console::out(if command.json { entry.json(lang).to_string() } else { entry.page(lang) });
    Ok(Status::Done)
}

/// The code that `name` misspells, or else the first that it is a part of.
fn nearest(name: &str) -> Option<String> {
    let names: Vec<_> = entries().map(Entry::name).collect();
    closest(name, names.iter().map(String::as_str))
        .or_else(|| names.iter().find(|known| name.len() > 2 && known.contains(name)).cloned())
        .map(|name| format!("{PREFIX}{name}"))
}

impl Entry {
    fn name(&self) -> String {
        self.code.to_string().split_off(PREFIX.len())
    }

    fn page(&self, lang: Lang) -> String {
        let (code, title, remedy) = (self.code, self.title.get(lang), self.remedy.get(lang));
        let mut paragraphs = vec![
            format!("{code}: {title}"),
            wrap(self.meaning.get(lang)),
            wrap(&say!(lang, "Как исправить. {remedy}", "How to mend it. {remedy}")),
        ];
        if let Some(sample) = &self.sample {
            for (name, text) in sample.files(lang) {
                paragraphs.extend([say!(lang, "Файл {name}:", "The file {name}:"), indent(text)]);
            }
            paragraphs.push(say!(lang, "Этот код даёт команда:", "This command gives the code:"));
            paragraphs.push(indent(sample.command.get(lang)));
        }
        paragraphs.join("\n\n")
    }

    fn json(&self, lang: Lang) -> Value {
        let sample = self.sample.as_ref().map(|sample| {
            let files: Value = sample.files(lang).map(|(name, text)| (name, format!("{text}\n"))).collect();
            json!({"files": files, "command": sample.command.get(lang)})
        });
        json!({
            "code": self.code.to_string(),
            "title": self.title.get(lang),
            "meaning": self.meaning.get(lang),
            "remedy": self.remedy.get(lang),
            "sample": sample,
        })
    }
}

fn indent(text: &str) -> String {
    let lines = text.lines().map(|line| if line.is_empty() { String::new() } else { format!("    {line}") });
    lines.collect::<Vec<_>>().join("\n")
}

fn wrap(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < WIDTH => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}
