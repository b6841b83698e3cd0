//! Follows a page from top to bottom as a reader would, in a directory that starts with a copy of `examples/`.

use std::fs;
use std::path::{Path, PathBuf};

use super::page::{Block, Page};
use crate::common::{Output, Project, ROOT, isolated};

/// Shown, and not run.
const OTHER_LANGUAGES: [&str; 12] =
    ["sh", "json", "toml", "lua", "js", "ts", "html", "yaml", "lisp", "python", "rust", "text"];

pub fn faults(page: &Page) -> Vec<String> {
    let mut session = Session::new();
    let faults = page.blocks.iter().enumerate().filter_map(|(index, block)| {
        let fault = session.follow(block, &page.blocks[index + 1..]).err()?;
        Some(format!("{}:{}: {fault}", page.name, block.line))
    });
    faults.collect()
}

struct Session {
    project: Project,
    directory: PathBuf,
    status: i32,
}

impl Session {
    fn new() -> Session {
        let project = Project::new(&[]);
        let examples = walkdir::WalkDir::new(Path::new(ROOT).join("examples")).into_iter();
        for entry in examples.filter_entry(|entry| entry.file_name() != "node_modules") {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                let name = Path::new("reader").join(path.strip_prefix(ROOT).unwrap());
                project.write(name.to_str().unwrap(), fs::read(&path).unwrap());
            }
        }
        Session { directory: project.path().join("reader"), project, status: 0 }
    }

    fn follow(&mut self, block: &Block, later: &[Block]) -> Result<(), String> {
        match block.tag.split_whitespace().collect::<Vec<_>>()[..] {
            ["flang", "fragment"] => Ok(()),
            ["flang"] => {
                self.project.write("alone/program.flang", &block.text);
                self.check(&self.project.path().join("alone/program.flang"))
            }
            ["console"] => self.transcript(&block.text),
            [language] if OTHER_LANGUAGES.contains(&language) => Ok(()),
            [language, name] if language == "flang" || OTHER_LANGUAGES.contains(&language) => {
                let path = self.directory.join(name);
                self.project.write(path.to_str().unwrap(), &block.text);
                let is_used = later.iter().any(|block| block.tag == "console");
                if language == "flang" && !is_used { self.check(&path) } else { Ok(()) }
            }
            _ => {
                Err(format!("this block needs a tag: flang, flang fragment, console, or {OTHER_LANGUAGES:?}"))
            }
        }
    }

    fn check(&self, path: &Path) -> Result<(), String> {
        let output = self.project.flang(&["check", "--proof", "--lang", "en", path.to_str().unwrap()]);
        if output.code == 0 { Ok(()) } else { Err(format!("the program is not proved:\n{}", output.stderr)) }
    }

    fn transcript(&mut self, text: &str) -> Result<(), String> {
        let text = text.replace("\n> ", "\0");
        let text = text.strip_prefix("$ ").ok_or("a console block must start with `$ `")?;
        let mut steps = text.split("\n$ ").peekable();
        while let Some(step) = steps.next() {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let command = command.replace('\0', "\n");
            let printed = self.run(&command);
            if !fits(shown.replace('\0', "\n> ").trim_end(), printed.trim_end()) {
                return Err(format!("`{command}` prints:\n{printed}"));
            }
            if self.status != 0 && !steps.peek().is_some_and(|next| next.starts_with("echo $?")) {
                return Err(format!(
                    "`{command}` exits {}, and no `echo $?` shows it:\n{printed}",
                    self.status
                ));
            }
        }
        Ok(())
    }

    /// Each command has a shell of its own, and inherits the directory and `$?` of the one before.
    fn run(&mut self, command: &str) -> String {
        let script = format!("exec 2>&1\ntrap 'pwd > \"$0\"' EXIT\n(exit {})\n{command}", self.status);
        let last_directory = self.project.path().join("directory");
        let mut shell = isolated("sh", &self.directory);
        let output = Output::of(shell.env("LANG", "en_US.UTF-8").args(["-c", &script]).arg(&last_directory));
        self.directory = fs::read_to_string(last_directory).unwrap().trim_end().into();
        self.status = output.code;
        output.stdout
    }
}

/// `…` stands for any text, and on a line of its own for any lines or none.
fn fits(shown: &str, printed: &str) -> bool {
    let (shown, printed) = (format!("\n{shown}\n").replace("\n…\n", "\n…"), format!("\n{printed}\n"));
    let mut parts = shown.split('…');
    let Some(rest) = printed.strip_prefix(parts.next().unwrap()) else { return false };
    let Some(last) = parts.next_back() else { return rest.is_empty() };
    let rest = parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1));
    rest.is_some_and(|rest| rest.ends_with(last))
}
