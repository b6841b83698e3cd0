//! The reference pages, generated from the library's sources. `INSTA_UPDATE=always` rewrites them.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use flang_frontend::flang::library_text;
use flang_lang::diagnostic::Lang;
use flang_stdlib::LibraryModule;

use super::MODULES;
use crate::common::ROOT;

const ENGLISH: &str = "\
# The standard library

`uses «Lists»` imports a module; [language.md](language.md#modules) has the rules. Every promise below is proved.
A proof about your code gets the promises of the functions that it reaches, and the laws about them, as lemmas.

Everything here also has a Russian name, and [stdlib.ru.md](stdlib.ru.md) gives both.

A few functions return Russian text, whoever reads it: «Russian weekday name», and the errors of «Parse timestamp»,
«Safe divide», «Division message», «Parse digit» and «Digit error». So does the built-in `to number or failure`.
To word an error yourself, test the variant and leave its text unread.

This page is generated from `stdlib/` by `INSTA_UPDATE=always cargo test --test integration library::`.

| Module | Holds | File |
|---|---|---|
";

const RUSSIAN: &str = "\
# Стандартная библиотека

`использует «Списки»` подключает модуль; правила описаны в [language.md](language.md#modules). Все обещания ниже
доказаны. Доказательство о вашем коде получает как леммы обещания функций, до которых он доходит, и законы о них.

У всего здесь есть и английское имя; [stdlib.md](stdlib.md) — это та же страница по-английски.

Эту страницу строит из `stdlib/` команда `INSTA_UPDATE=always cargo test --test integration library::`.

| Модуль | Что в нём | Файл |
|---|---|---|
";

/// A source file in the layout of `flang fmt`.
pub struct Module<'s> {
    /// The first is the `module` line.
    pub declarations: Vec<Declaration<'s>>,
}

pub struct Declaration<'s> {
    pub name: &'s str,
    comment: String,
    lines: Vec<&'s str>,
}

fn opens_with(line: &str, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| line.trim_start().starts_with(keyword))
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
        let mut lists = lines.filter(|line| opens_with(line, &["exports", "экспортирует"]));
        let is_named = declaration.is_function()
            || opens_with(declaration.lines[0], &["type", "object", "тип", "объект"]);
        is_named && lists.any(|list| list.contains(&format!("«{}»", declaration.name)))
    }
}

impl<'s> Declaration<'s> {
    pub fn is_function(&self) -> bool {
        opens_with(self.lines[0], &["function", "total", "функция", "тотальная"])
    }

    /// Each with the deeper lines that continue it.
    fn clauses(&self) -> Vec<String> {
        let mut clauses = Vec::<String>::new();
        for line in self.lines[1..].iter().filter(|line| !opens_with(line, &["//"])) {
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
        self.lines.iter().filter_map(|line| quoted(line.split_once(" ensures ")?.1))
    }

    /// Without the body and the examples.
    fn interface(&self) -> String {
        let is_shown = |clause: &String| {
            !self.is_function()
                || opens_with(
                    clause,
                    &["accepts ", "returns ", "requires «", "принимает ", "возвращает ", "требует «"],
                )
                || [" ensures «", " обеспечивает «"].iter().any(|keyword| clause.contains(keyword))
        };
        let shown = self.clauses().into_iter().filter(is_shown);
        shown.fold(self.lines[0].to_owned(), |text, clause| text + "\n" + &clause)
    }
}

fn page(lang: Lang) -> Result<String, std::fmt::Error> {
    let mut contents = lang.pick(RUSSIAN, ENGLISH).to_owned();
    let mut sections = String::new();
    for (file, english, russian) in MODULES {
        let text = library_text(LibraryModule::named(english).unwrap(), lang);
        let module = Module::read(&text);
        let title = lang.pick(russian, english);
        let anchor = title.to_lowercase().replace(' ', "-");
        let about = &module.declarations[0].comment;
        let summary = about.split(". ").next().unwrap().trim_end_matches('.');
        writeln!(
            contents,
            "| [«{title}»](#{anchor}) | {summary} | [{file}.flang](../stdlib/{file}.flang) |"
        )?;
        writeln!(sections, "\n## {title}\n\n{about}")?;
        let original = Module::read(LibraryModule::named(english).unwrap().text);
        let declarations = module.declarations.iter().zip(&original.declarations);
        for (declaration, in_english) in declarations.filter(|(it, _)| module.exports(it)) {
            let (name, comment) = (declaration.name, &declaration.comment);
            let also = lang.pick(format!(" По-английски: «{}».", in_english.name), String::new());
            assert!(!comment.is_empty(), "{file}: «{name}» has no comment in {lang:?}");
            writeln!(
                sections,
                "\n### «{name}»\n\n{comment}{also}\n\n```flang fragment\n{}\n```",
                declaration.interface()
            )?;
        }
        let laws =
            module.declarations.iter().filter(|it| opens_with(it.lines[0], &["proposition", "утверждение"]));
        let laws: Vec<_> = laws.map(Declaration::interface).collect();
        if !laws.is_empty() {
            writeln!(
                sections,
                "\n### {}\n\n```flang fragment\n{}\n```",
                lang.pick("Законы", "Laws"),
                laws.join("\n\n")
            )?;
        }
    }
    Ok(contents + &sections)
}

#[test]
fn the_reference_pages_are_up_to_date() {
    for (name, lang) in [("docs/stdlib.md", Lang::En), ("docs/stdlib.ru.md", Lang::Ru)] {
        let (path, page) = (Path::new(ROOT).join(name), page(lang).unwrap());
        if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
            fs::write(&path, &page).unwrap();
        }
        assert!(
            fs::read_to_string(path).unwrap() == page,
            "run INSTA_UPDATE=always cargo test --test integration library::"
        );
    }
}
