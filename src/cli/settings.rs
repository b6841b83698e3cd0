//! Settings from the environment, the project's `.flangrc` and the user's, in that order.

use std::env;
use std::path::{Path, PathBuf};

pub use crate::features::commands::policy::Unproven;
use flang_lang::diagnostic::Lang;
use flang_lang::diagnostic::problem::CallProblem;

use crate::files::{project_root, read_source};

const SETTINGS_FILE: &str = ".flangrc";

/// The error lists what is allowed.
pub fn parse_language(text: &str) -> Result<Lang, &'static str> {
    match text {
        "ru" => Ok(Lang::Ru),
        "en" => Ok(Lang::En),
        _ => Err("ru, en"),
    }
}

pub fn parse_unproven(text: &str) -> Result<Unproven, &'static str> {
    match text {
        "refuse" | "отказ" => Ok(Unproven::Refuse),
        "warn" | "предупреждение" => Ok(Unproven::Warn),
        "allow" | "разрешение" => Ok(Unproven::Allow),
        _ => Err("refuse, warn, allow"),
    }
}

/// The language for messages that concern no module, when none was chosen.
pub fn locale_language() -> Lang {
    let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(variable);
    if locale.is_some_and(|locale| locale.starts_with("ru")) { Lang::Ru } else { Lang::En }
}

pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

pub struct Settings {
    /// Each file's path and text, the project's first.
    files: Vec<(PathBuf, Result<String, CallProblem>)>,
}

impl Settings {
    pub fn load() -> Self {
        let project = env::current_dir().ok().and_then(|here| project_root(&here).map(Path::to_owned));
        let paths = project.into_iter().chain(env::home_dir()).map(|directory| directory.join(SETTINGS_FILE));
        let files = paths.filter(|path| path.is_file()).map(|path| (path.clone(), read_source(&path)));
        Self { files: files.collect() }
    }

    pub fn language(&self) -> Result<Option<Lang>, CallProblem> {
        self.get("FLANG_LANG", &["language"], parse_language)
    }

    pub fn unproven(&self) -> Result<Option<Unproven>, CallProblem> {
        self.get("FLANG_UNPROVEN", &["unproven", "недоказанное"], parse_unproven)
    }

    fn get<T>(
        &self,
        name: &str,
        keys: &[&str],
        parse: fn(&str) -> Result<T, &'static str>,
    ) -> Result<Option<T>, CallProblem> {
        let in_files = || {
            self.files.iter().find_map(|(path, text)| match text {
                Ok(text) => Some(Ok((path.display().to_string(), last_value(text, keys)?))),
                Err(problem) => Some(Err(problem.clone())),
            })
        };
        let found = variable(name).map(|value| Ok((name.to_owned(), value))).or_else(in_files).transpose()?;
        let Some((origin, value)) = found else { return Ok(None) };
        parse(&value).map(Some).map_err(|allowed| CallProblem::BadSetting { origin, value, allowed })
    }
}

fn last_value(text: &str, keys: &[&str]) -> Option<String> {
    text.rsplit(['\n', '\r']).find_map(|line| {
        let (key, value) = line.split('#').next()?.split_once('=')?;
        keys.contains(&key.trim()).then(|| value.trim().to_owned())
    })
}
