//! `flang completions` and `flang man`, both derived from the definition of the arguments.

use std::io;

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use flang_lang::diagnostic::problem::CallProblem;

use super::Arguments;
use super::{Outcome, console};
use crate::report::Status;

#[derive(Args)]
pub struct Completions {
    /// The shell that will read the script
    shell: Shell,
}

pub fn completions(command: &Completions) -> Outcome {
    // The generator panics if a write fails, which one to memory never does.
    let mut script = Vec::new();
    clap_complete::generate(command.shell, &mut Arguments::command(), "flang", &mut script);
    console::bytes(script);
    Ok(Status::Done)
}

pub fn man() -> Outcome {
    let unwritable =
        |error: io::Error| CallProblem::Unwritable { path: "stdout".to_owned(), detail: error.to_string() };
    console::lines(page().map_err(unwritable)?);
    Ok(Status::Done)
}

/// One page for all commands: left to itself, `clap_mangen` refers to a page for each.
fn page() -> io::Result<Vec<String>> {
    let flang = Arguments::command();
    let whole = Man::new(flang.clone()).title("FLANG");
    let mut page = render(|out| {
        whole.render_title(out)?;
        whole.render_name_section(out)?;
        whole.render_synopsis_section(out)?;
        whole.render_options_section(out)
    })?;
    page.push(".SH COMMANDS".to_owned());
    for command in flang.get_subcommands().filter(|command| !command.is_hide_set()) {
        let name = format!("flang {}", command.get_name());
        let part = Man::new(command.clone().bin_name(&name).disable_help_flag(true));
        let sections = render(|out| {
            part.render_description_section(out)?;
            part.render_synopsis_section(out)?;
            part.render_options_section(out)
        })?;
        page.push(format!(".SS \"{name}\""));
        page.extend(sections.into_iter().map(|it| if it.starts_with(".SH") { ".PP".into() } else { it }));
    }
    page.extend([".SH \"EXIT STATUS\"", ".nf"].map(String::from));
    let exit_codes = flang.get_after_help().map(ToString::to_string).unwrap_or_default();
    page.extend(exit_codes.lines().skip(1).map(|line| line.trim().replace('-', "\\-")));
    page.push(".fi".to_owned());
    Ok(page)
}

fn render(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<Vec<String>> {
    let mut roff = Vec::new();
    write(&mut roff)?;
    // Not every `man` reads its input as UTF-8.
    let escaped = |letter: char| match letter.is_ascii() {
        true => letter.to_string(),
        false => format!("\\[u{:04X}]", u32::from(letter)),
    };
    Ok(String::from_utf8_lossy(&roff).lines().map(|line| line.chars().map(escaped).collect()).collect())
}
