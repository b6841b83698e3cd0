//! `flang facts`.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flang_lang::diagnostic::Lang;
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::eval::Limits;

use super::arguments::Facts;
use super::batch::answer_each_line;
use super::console::Streams;
use super::{Context, Outcome, console};
use crate::driver::Module;
use crate::features::commands::facts::{parse_claims, runner};
use crate::features::facts::{MAX_SNAPSHOT_MIB, Question, SNAPSHOT};
use crate::files::unreadable;
use crate::report::{Status, indent};

const STANDARD_INPUT: &str = "-";

pub fn execute(command: &Facts, context: &Context) -> Outcome {
    context.with_module(&command.file, |module, lang| answer(command, context, module, lang))
}

fn answer(command: &Facts, context: &Context, module: Module, lang: Lang) -> Outcome {
    let claims = parse_claims(&command.claims)?;
    let limits = Limits { steps: command.steps.unwrap_or(context.limits.steps), ..context.limits };
    let Some(runner) = runner((&module, lang), limits, command.strict_keys, &mut Streams) else {
        return Ok(Status::NotJudged);
    };
    let question = Question::new(&runner, claims);

    let path = command.facts.as_deref().unwrap_or(Path::new(STANDARD_INPUT));
    if command.batch {
        return answer_each_line(open(path)?, path, SNAPSHOT, |line| {
            let decision =
                line.map_or_else(|problem| question.refuse(&problem, None), |it| question.decide(it));
            (decision.is_allowed(), decision.into_json())
        });
    }
    let snapshot = if command.facts.is_some() { read_snapshot(path)? } else { b"{}".to_vec() };
    let decision = question.try_decide(&snapshot)?;
    let status = if decision.is_allowed() { Status::Done } else { Status::Rejected };
    console::bytes(if command.pretty { indent(&decision.into_line()) } else { decision.into_line() });
    Ok(status)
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
