//! `flang init`: a rule, facts for it, and a workflow that keeps it proved.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use flang_lang::diagnostic::Lang;
use flang_lang::diagnostic::problem::CallProblem;

use super::{Context, Outcome, console};
use crate::files::unwritable;
use crate::report::{Status, one_line, shell_word};

const RULE: &str = "rules/order.flang";
const FACTS: &str = "facts/order.json";
const WORKFLOW: &str = ".github/workflows/flang.yml";
/// The repository and the commit that this was built from, as far as `build.rs` could tell.
const ORIGIN: Option<&str> = option_env!("FLANG_ORIGIN");
const COMMIT: Option<&str> = option_env!("FLANG_COMMIT");

#[derive(Args)]
pub struct Init {
    /// Where to write; it is created if need be [default: .]
    #[arg(value_name = "DIR")]
    directory: Option<PathBuf>,
    /// Where the workflow gets flang: a git URL, perhaps with @REVISION, or a wheel [default: where this one came from]
    #[arg(long, value_name = "URL", value_parser = requirement)]
    source: Option<String>,
}

pub fn execute(command: &Init, context: &Context) -> Outcome {
    let lang = context.lang_without_module();
    let source = command.source.clone().or_else(|| requirement(ORIGIN?).ok());
    // A JSON string is a YAML one.
    let setting = format!("FLANG_SOURCE: {}", serde_json::json!(source.as_deref().unwrap_or_default()));
    let workflow = include_str!("init/workflow.yml").replacen("FLANG_SOURCE: \"\"", &setting, 1);
    let files = [
        (RULE, lang.pick(include_str!("init/order.ru.flang"), include_str!("init/order.en.flang"))),
        (FACTS, lang.pick(include_str!("init/order.ru.json"), include_str!("init/order.en.json"))),
        (WORKFLOW, &workflow),
    ]
    .map(|(name, text)| (command.directory.clone().unwrap_or_default().join(name), text));
    // A dangling link is in the way too.
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(CallProblem::AlreadyExists { path: path.display().to_string() });
    }
    for (done, (path, text)) in files.iter().enumerate() {
        if let Err(error) = create(path, text) {
            // What is left of a failed attempt would stop the next one.
            files[..done].iter().for_each(|(path, _)| _ = fs::remove_file(path));
            return Err(unwritable(path, &error));
        }
    }
    console::lines(files.iter().map(|(path, _)| {
        let path = one_line(&path.display().to_string());
        say!(lang, "создан {path}", "created {path}")
    }));
    console::out(hint(command.directory.as_deref(), lang));
    console::out(match source {
        Some(source) => say!(
            lang,
            "\nGitHub Actions установит flang из {source}.",
            "\nGitHub Actions will install flang from {source}."
        ),
        None => say!(
            lang,
            "\nЭта сборка не знает, откуда она взята. Для GitHub Actions впишите это в FLANG_SOURCE в {WORKFLOW}.",
            "\nThis build does not know where it came from. For GitHub Actions, write that into FLANG_SOURCE in {WORKFLOW}."
        ),
    });
    Ok(Status::Done)
}

/// What pip is to install. A repository with no revision gets that of this build.
fn requirement(source: &str) -> Result<String, &'static str> {
    const EXPECTED: &str = "https://…/flang-verify.git[@REVISION], …/flang_verify-….whl";
    // GitHub would evaluate `${{ … }}` even inside quotes.
    if source.contains(|letter: char| letter.is_control() || letter == '{') {
        return Err(EXPECTED);
    }
    // The workflow is committed, and a password with it.
    let authority = source.split_once("://").and_then(|(_, rest)| rest.split('/').next());
    if authority.and_then(|it| it.rsplit_once('@')).is_some_and(|(user, _)| user.contains(':')) {
        return Err("no password may stand in a workflow");
    }
    let file = source.split(['#', '?']).next().unwrap_or_default();
    if [".whl", ".tar.gz", ".zip"].iter().any(|ending| file.ends_with(ending)) {
        return Ok(source.to_owned());
    }
    let url = source.strip_prefix("git+").unwrap_or(source);
    let (_, path) = url.split_once("://").and_then(|(_, rest)| rest.split_once('/')).ok_or(EXPECTED)?;
    let revision = COMMIT.unwrap_or(concat!("v", env!("CARGO_PKG_VERSION")));
    Ok(if path.contains('@') { format!("git+{url}") } else { format!("git+{url}@{revision}") })
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes()).inspect_err(|_| _ = fs::remove_file(path))
}

fn hint(directory: Option<&Path>, lang: Lang) -> String {
    let enter = directory.map(|directory| {
        // `cd` would take a leading dash for a flag.
        let start = if directory.to_string_lossy().starts_with('-') { "." } else { "" };
        format!("  cd {}\n", shell_word(&Path::new(start).join(directory).to_string_lossy()))
    });
    let claim = lang.pick("«Можно одобрить» от заказ равно да", "«Can approve» of order equals true");
    let commands = format!(
        "{}  flang check rules --proof\n  flang facts {RULE} --facts {FACTS} --claims '[\"{claim}\"]'",
        enter.unwrap_or_default()
    );
    say!(
        lang,
        "\nДокажите правило и примените его к фактам:\n{commands}",
        "\nProve the rule, and apply it to the facts:\n{commands}"
    )
}
