//! The reference page, generated from the library's sources. `INSTA_UPDATE=always` rewrites it.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use super::{MODULES, source};
use crate::common::ROOT;

const INTRODUCTION: &str = "\
# The standard library

`uses «Lists»` or `использует «Списки»` imports a module; [language.md](language.md#modules) has the rules.
Every promise below is proved. A proof about your code gets the promises of the functions that it reaches,
and the laws about them, as lemmas.

This page is generated from `stdlib/` by `INSTA_UPDATE=always cargo test --test integration library::`.
";

/// A source file in the layout of `flang fmt`.
pub struct Module<'s> {
    /// The first is the `модуль` line.
    pub declarations: Vec<Declaration<'s>>,
}

pub struct Declaration<'s> {
    pub name: &'s str,
    comment: String,
    lines: Vec<&'s str>,
}

fn quoted(line: &str) -> Option<(&str, &str)> {
    line.split_once('«')?.1.split_once('»')
}

impl<'s> Module<'s> {
    pub fn read(text: &'s str) -> Self {
        let (mut declarations, mut comment) = (Vec::<Declaration>::new(), Vec::new());
        for line in text.lines() {
            if let Some(remark) = line.strip_prefix("//") {
                comment.push(remark.trim());
            } else if line.starts_with(char::is_alphabetic) {
                let name = quoted(line).unwrap().0;
                declarations.push(Declaration { name, comment: comment.join(" "), lines: vec![line] });
                comment.clear();
            } else if line.is_empty() && !declarations.is_empty() {
                comment.clear();
            } else if let Some(open) = declarations.last_mut() {
                open.lines.push(line);
            }
        }
        Self { declarations }
    }

    pub fn exports(&self, declaration: &Declaration) -> bool {
        let lines = self.declarations.iter().flat_map(|it| &it.lines);
        let mut lists = lines.filter(|line| line.trim_start().starts_with("экспортирует"));
        let is_named =
            declaration.is_function() || ["тип", "объект"].iter().any(|it| declaration.opens_with(it));
        is_named && lists.any(|list| list.contains(&format!("«{}»", declaration.name)))
    }
}

impl<'s> Declaration<'s> {
    fn opens_with(&self, keyword: &str) -> bool {
        self.lines[0].starts_with(keyword)
    }

    pub fn is_function(&self) -> bool {
        self.opens_with("функция") || self.opens_with("тотальная")
    }

    /// Each with the deeper lines that continue it.
    fn clauses(&self) -> Vec<String> {
        let mut clauses = Vec::<String>::new();
        // A call bound to `лемма` only hands the prover that function's promises.
        let is_aside =
            |line: &str| ["//", "пусть лемма равно"].iter().any(|it| line.trim_start().starts_with(it));
        for line in self.lines[1..].iter().filter(|line| !is_aside(line)) {
            match clauses.last_mut() {
                Some(open) if line.starts_with("   ") || line.starts_with("  )") => {
                    *open += &format!("\n{line}")
                }
                _ => clauses.push(line.to_string()),
            }
        }
        clauses
    }

    pub fn has_clause(&self, keyword: &str) -> bool {
        self.lines.iter().any(|line| line.contains(&format!(" {keyword} «")))
    }

    /// The name of each postcondition, and the first line of its condition.
    pub fn claims(&self) -> impl Iterator<Item = (&'s str, &'s str)> {
        self.lines.iter().filter_map(|line| quoted(line.split_once(" обеспечивает ")?.1))
    }

    /// Without the body and the examples.
    fn interface(&self) -> String {
        let is_shown = |clause: &String| {
            !self.is_function()
                || ["принимает ", "возвращает ", "требует «"]
                    .iter()
                    .any(|it| clause.trim_start().starts_with(it))
                || clause.contains(" обеспечивает «")
        };
        let shown = self.clauses().into_iter().filter(is_shown);
        shown.fold(self.lines[0].to_owned(), |text, clause| text + "\n" + &clause)
    }
}

fn page() -> Result<String, std::fmt::Error> {
    let mut page = format!("{INTRODUCTION}\n| Module | Russian name | File |\n|---|---|---|\n");
    for (file, english, russian) in MODULES {
        let anchor = english.to_lowercase().replace(' ', "-");
        writeln!(
            page,
            "| [«{english}»](#{anchor}) | «{russian}» | [{file}.flang](../stdlib/{file}.flang) |"
        )?;
    }
    for (file, english, _) in MODULES {
        let text = source(file);
        let module = Module::read(&text);
        writeln!(page, "\n## {english}\n\n{}", module.declarations[0].comment)?;
        for declaration in module.declarations.iter().filter(|it| module.exports(it)) {
            let (name, comment) = (declaration.name, &declaration.comment);
            assert!(!comment.is_empty(), "{file}: «{name}» has no comment");
            writeln!(
                page,
                "\n### «{name}»\n\n{comment}\n\n```flang fragment\n{}\n```",
                declaration.interface()
            )?;
        }
        let laws = module.declarations.iter().filter(|it| it.opens_with("утверждение"));
        let laws: Vec<_> = laws.map(Declaration::interface).collect();
        if !laws.is_empty() {
            writeln!(page, "\n### Laws\n\n```flang fragment\n{}\n```", laws.join("\n\n"))?;
        }
    }
    Ok(page)
}

#[test]
fn the_reference_page_is_up_to_date() {
    let (path, page) = (Path::new(ROOT).join("docs/stdlib.md"), page().unwrap());
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(&path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == page,
        "run INSTA_UPDATE=always cargo test --test integration library::"
    );
}
