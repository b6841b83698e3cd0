//! A command line that does not parse.

use std::path::Path;

use clap::error::{ContextKind, Error, ErrorKind};
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Bilingual, Lang};

use super::settings::{Settings, parse_language};
use crate::files;
use crate::report::Status;

pub fn report(error: &Error) -> Status {
    use ErrorKind::{DisplayHelp, DisplayHelpOnMissingArgumentOrSubcommand, DisplayVersion};
    if matches!(error.kind(), DisplayHelp | DisplayVersion | DisplayHelpOnMissingArgumentOrSubcommand) {
        let _ = error.print();
        return if error.use_stderr() { Status::NotJudged } else { Status::Done };
    }
    let words: Vec<_> = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let flag = words.windows(2).find(|pair| pair[0] == "--lang").and_then(|it| parse_language(&it[1]).ok());
    let lang = flag.or_else(|| Settings::load().language().ok().flatten());
    let lang = lang.or_else(|| words.iter().skip(1).map(Path::new).find_map(language_of_module));
    super::refuse(CallProblem::Usage { detail: Bilingual::from_fn(|lang| describe(error, lang)) }, lang)
}

fn language_of_module(path: &Path) -> Option<Lang> {
    let text =
        (files::has_program_extension(path) && path.is_file()).then(|| files::read_source(path).ok())??;
    Some(flang_frontend::link(path, &text, &files::Disk).lang)
}

fn describe(error: &Error, lang: Lang) -> String {
    let part = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let (flag, value, other) =
        (part(ContextKind::InvalidArg), part(ContextKind::InvalidValue), part(ContextKind::PriorArg));
    let command = part(ContextKind::InvalidSubcommand);
    let cause =
        std::error::Error::source(error).map_or_else(|| part(ContextKind::ValidValue), ToString::to_string);
    let allowed = if cause.is_empty() { cause } else { format!(" ({cause})") };
    let description = match error.kind() {
        ErrorKind::InvalidSubcommand => {
            say!(lang, "неизвестная команда «{command}»", "unknown command «{command}»")
        }
        ErrorKind::UnknownArgument => {
            say!(lang, "неизвестный аргумент «{flag}»", "unexpected argument «{flag}»")
        }
        ErrorKind::MissingRequiredArgument => say!(lang, "не хватает {flag}", "{flag} is missing"),
        ErrorKind::ArgumentConflict if flag == other => {
            say!(lang, "{flag} указан дважды", "{flag} is given twice")
        }
        ErrorKind::ArgumentConflict => {
            say!(lang, "{flag} нельзя сочетать с {other}", "{flag} cannot go with {other}")
        }
        ErrorKind::InvalidUtf8 => say!(lang, "аргумент записан не в UTF-8", "an argument is not UTF-8"),
        _ if value.is_empty() => say!(lang, "для {flag} нужно значение", "{flag} needs a value"),
        _ => say!(
            lang,
            "«{value}» не годится для {flag}{allowed}",
            "«{value}» is no value for {flag}{allowed}"
        ),
    };
    match part(ContextKind::SuggestedArg) + &part(ContextKind::SuggestedSubcommand) {
        near if near.is_empty() => description,
        near => say!(lang, "{description} (может быть, «{near}»?)", "{description} (did you mean «{near}»?)"),
    }
}
