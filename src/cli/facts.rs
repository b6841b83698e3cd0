//! `flang facts`.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use flang_lang::diagnostic::Lang;
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::eval::Limits;

use super::arguments::Facts;
use super::console::Streams;
use super::{Context, Outcome, console};
use crate::driver::Module;
use crate::features::commands::facts::{parse_claims, question};
use crate::features::facts::{Decision, MAX_SNAPSHOT_MIB, Question};
use crate::files::{Line, Lines, has_utf16_bom, unreadable};
use crate::report::Status;

const STANDARD_INPUT: &str = "-";

pub fn execute(command: &Facts, context: &Context) -> Outcome {
    context.with_module(&command.file, |module, lang| answer(command, context, module, lang))
}

fn answer(command: &Facts, context: &Context, module: Module, lang: Lang) -> Outcome {
    let claims = parse_claims(&command.claims)?;
    let limits = Limits { steps: command.steps.unwrap_or(context.limits.steps), ..context.limits };
    let Some(question) = question((&module, lang), claims, limits, &mut Streams) else {
        return Ok(Status::NotJudged);
    };

    let path = command.facts.as_deref().unwrap_or(Path::new(STANDARD_INPUT));
    let allowed = if command.batch {
        decide_each_line(&question, path)?
    } else {
        let snapshot = if command.facts.is_some() { read_snapshot(path)? } else { b"{}".to_vec() };
        let decision = question.try_decide(&snapshot)?;
        let allowed = decision.is_allowed();
        console::bytes(if command.pretty { indent(&decision.into_line()) } else { decision.into_line() });
        allowed
    };
    Ok(if allowed { Status::Done } else { Status::Rejected })
}

fn open(path: &Path) -> Result<Box<dyn Read>, CallProblem> {
    if path == Path::new(STANDARD_INPUT) {
        return Ok(Box::new(io::stdin().lock()));
    }
    Ok(Box::new(File::open(path).map_err(|error| unreadable(path, &error))?))
}

/// One byte past the limit is enough to be refused.
fn read_snapshot(path: &Path) -> Result<Vec<u8>, CallProblem> {
    let size = std::fs::metadata(path).map_or(0, |metadata| metadata.len() as usize);
    let mut snapshot = Vec::with_capacity(size.min(MAX_SNAPSHOT_MIB << 20) + 1);
    let read = open(path)?.take((MAX_SNAPSHOT_MIB as u64) << 20 | 1).read_to_end(&mut snapshot);
    read.map(|_| snapshot).map_err(|error| unreadable(path, &error))
}

/// Says whether every line was allowed, and its answer delivered.
fn decide_each_line(question: &Question, path: &Path) -> Result<bool, CallProblem> {
    let mut lines = Lines::new(open(path)?, MAX_SNAPSHOT_MIB << 20);
    if has_utf16_bom(lines.peek().map_err(|error| unreadable(path, &error))?) {
        return Err(CallProblem::BatchInUtf16);
    }
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let mut all_allowed = true;
    while let Some(line) = lines.read().map_err(|error| unreadable(path, &error))? {
        let decision: Decision = match line {
            Line::Whole(snapshot) => question.decide(snapshot),
            Line::TooLong => question.refuse(&Question::too_long(), None),
        };
        all_allowed &= decision.is_allowed();
        // The caller may be waiting for this answer before it sends the next line.
        let written = writeln!(out, "{}", decision.json())
            .and_then(|()| if lines.has_line() { Ok(()) } else { out.flush() });
        if written.is_err() {
            return Ok(false);
        }
    }
    Ok(all_allowed)
}

/// Indents compact JSON by two spaces. Parsing it again would round the numbers of the facts.
fn indent(json: &str) -> String {
    let mut text = String::new();
    let mut depth = 0;
    let mut in_string = false;
    let mut escaped = false;
    let mut characters = json.chars().peekable();
    let new_line =
        |text: &mut String, depth| text.extend(std::iter::once("\n").chain(std::iter::repeat_n("  ", depth)));
    while let Some(character) = characters.next() {
        if !in_string && "]}".contains(character) {
            depth -= 1;
            new_line(&mut text, depth);
        }
        text.push(character);
        match character {
            '"' if !escaped => in_string = !in_string,
            _ if in_string => {}
            ':' => text.push(' '),
            ',' => new_line(&mut text, depth),
            '[' | '{' => match characters.next_if(|next| "]}".contains(*next)) {
                Some(closer) => text.push(closer),
                None => {
                    depth += 1;
                    new_line(&mut text, depth);
                }
            },
            _ => {}
        }
        escaped = !escaped && character == '\\';
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn indenting_matches_serde() {
        let value = serde_json::json!({ "a": [], "b\\": [{ "c": "\"{,:", "d": {} }, 1] });
        assert_eq!(super::indent(&value.to_string()), format!("{value:#}"));
    }
}
