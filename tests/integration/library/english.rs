//! A reader of English meets no Cyrillic letter.

use std::fs;
use std::path::Path;

use flang_lang::diagnostic::Lang;

use crate::common::{Output, Project, ROOT, isolated};

/// Programs match on these two values of the JSON report, so they are the same for every reader.
const KINDS: [&str; 2] = [r#""kind":"постусловие""#, r#""kind":"утверждение""#];

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

fn assert_english(text: &str, source: &str) {
    let russian: Vec<_> = text.lines().filter(|line| Lang::of_name(line) == Lang::Ru).collect();
    assert!(russian.is_empty(), "{source}:\n{}", russian.join("\n"));
}

/// Each shape of the report, and a wrong call, each under another locale. Returns the exit code of the last.
fn check_in_english(project: &Project, file: &str) -> i32 {
    let shapes: [(&[&str], &str); 6] = [
        (&[], "C"),
        (&["--proof"], "en_US.UTF-8"),
        (&["--proof", "--brief"], "POSIX"),
        (&["--proof", "--explain"], "ru_RU.UTF-8"),
        (&["--json"], "de_DE.UTF-8"),
        (&["--proof", "--json"], "C.UTF-8"),
    ];
    let codes = shapes.map(|(flags, locale)| {
        let mut flang = isolated("flang", project.path());
        let output =
            Output::of(flang.env("LC_ALL", locale).args(["check", file, "--cache-dir", "cache"]).args(flags));
        assert_eq!(output.code == 2, flags == ["--json"], "{output}");
        let printed = KINDS.iter().fold(output.to_string(), |text, kind| text.replace(kind, ""));
        assert_english(&printed, &format!("check {file} {flags:?}"));
        output.code
    });
    codes[shapes.len() - 1]
}

#[test]
fn the_tutorial_and_what_check_prints_for_it_are_in_english() {
    let page = read("docs/tutorial.md");
    assert_english(&page, "the tutorial");
    let project = Project::new(&[]);
    let blocks = page.split("```flang ").skip(1).map(|block| block.split_once("```").unwrap().0);
    let codes = blocks.map(|block| {
        let (file, program) = block.split_once('\n').unwrap();
        project.write(file, program);
        check_in_english(&project, file)
    });
    let codes: Vec<_> = codes.collect();
    assert!(codes.contains(&0) && codes.contains(&1), "{codes:?}");
}

#[test]
fn the_billing_example_and_what_check_prints_for_it_are_in_english() {
    let program = read("examples/billing.flang");
    assert_english(&program, "the example");
    let wrong = program
        .replace("«Min big amount» of", "«Max big amount» of")
        .replace("and 0 and 1000000", "and 1 and 0");
    let project = Project::new(&[("billing.flang", &program), ("wrong.flang", &wrong)]);
    assert_eq!(["billing.flang", "wrong.flang"].map(|file| check_in_english(&project, file)), [0, 1]);
}

/// Some of the library's functions return Russian text, which their promises quote.
#[test]
fn the_reference_is_in_english_outside_strings() {
    let page = read("docs/stdlib.md");
    let outside: Vec<String> = page.lines().map(|line| line.split('"').step_by(2).collect()).collect();
    assert_english(&outside.join("\n"), "the reference");
}
