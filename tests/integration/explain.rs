//! `flang explain`, and `docs/codes.md`, which `INSTA_UPDATE=always` writes from its answers.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::common::{Output, Project, ROOT, flang_in, isolated};

/// No program is meant to give these.
const ONLY_A_WARNING: &str = "FLANG_BASELINE";
const WITHOUT_A_SAMPLE: [&str; 1] = ["FLANG_SOLVER_MISMATCH"];

const INTRODUCTION: &str = "\
# Diagnostic codes

Every diagnostic starts with a code, which is the same in both languages. `flang explain CODE` prints the
entries below, and with `--lang ru` their Russian versions.

This page is generated from `src/cli/explain/` by `INSTA_UPDATE=always cargo test --test integration explain::`.

| Code | Meaning |
|---|---|
";

fn explain(args: &[&str]) -> Output {
    flang_in(ROOT, &[&["explain"], args].concat())
}

fn entries(lang: &str) -> Vec<Value> {
    explain(&["--json", "--lang", lang]).stdout.lines().map(|line| line.parse().unwrap()).collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn files(sample: &Value) -> Vec<(&str, &str)> {
    sample["files"].as_object().unwrap().iter().map(|(name, source)| (name.as_str(), text(source))).collect()
}

fn run(sample: &Value, lang: &str) -> Output {
    let project = Project::new(&files(sample));
    let script = format!("{} 2>&1", text(&sample["command"]));
    Output::of(isolated("sh", project.path()).env("FLANG_LANG", lang).args(["-c", &script]))
}

#[test]
fn every_code_is_explained_once_in_each_language() {
    let table = include_str!("../../lang/src/diagnostic/code.rs").split_once("\ncodes! {").unwrap().1;
    let mut codes: Vec<_> = table.split('"').skip(1).step_by(2).map(|name| format!("FLANG_{name}")).collect();
    let list = explain(&[]).stdout;
    let mut listed: Vec<_> = list.lines().map(|line| line.split(' ').next().unwrap()).collect();
    codes.sort();
    listed.sort();
    assert_eq!(listed, codes, "each code needs one entry in src/cli/explain/");

    let is_russian = |value: &Value| {
        let letters = || text(value).chars().filter(|letter| letter.is_alphabetic());
        letters().filter(|letter| !letter.is_ascii()).count() * 2 > letters().count()
    };
    for (russian, english) in entries("ru").iter().zip(&entries("en")) {
        for key in ["title", "meaning", "remedy"] {
            assert!(is_russian(&russian[key]), "{}", russian[key]);
            assert!(!is_russian(&english[key]) && english[key] != "", "{}", english[key]);
        }
    }
}

#[test]
fn each_sample_gives_its_code_and_no_other() {
    let mut wrong = String::new();
    for lang in ["ru", "en"] {
        for entry in entries(lang) {
            let code = text(&entry["code"]);
            assert_eq!(entry["sample"].is_null(), WITHOUT_A_SAMPLE.contains(&code), "{code}");
            if entry["sample"].is_null() {
                continue;
            }
            let output = run(&entry["sample"], lang);
            let words = output.stdout.split(|letter: char| !letter.is_ascii_uppercase() && letter != '_');
            let mut given: BTreeSet<_> = words.filter(|word| word.starts_with("FLANG_")).collect();
            // A diagnostic may name its cause, in brackets.
            given.retain(|given| *given == code || !output.stdout.contains(&format!("[{given}]")));
            if given != BTreeSet::from([code]) || (output.code == 0) != (code == ONLY_A_WARNING) {
                writeln!(wrong, "{code} in {lang}: {output}").unwrap();
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_code_may_be_spelt_loosely() {
    let page = explain(&["FLANG_IMPORT_CYCLE", "--lang", "en"]).stdout;
    assert!(page.starts_with("FLANG_IMPORT_CYCLE: modules use each other\n"), "{page}");
    for part in
        ["How to mend it.", "The file taxes.flang:\n\n    module «Taxes»\n", "    flang check sample.flang"]
    {
        assert!(page.contains(part), "{page}");
    }
    for spelling in ["import_cycle", "Flang_Import_Cycle", "import-cycle", "FLANG_IMPORT_CYCLE:"] {
        assert_eq!(explain(&[spelling, "--lang", "en"]).stdout, page);
    }
    assert!(explain(&["import_cycle", "--lang", "ru"]).stdout.contains("Как исправить."));
}

#[test]
fn an_unknown_code_gets_a_suggestion_if_one_is_near() {
    for (written, near) in [
        ("FLANG_TPYE", Some("FLANG_TYPE")),
        ("nan", Some("FLANG_BOUND_ON_NAN")),
        ("FLANG_WEATHER", None),
        ("", None),
    ] {
        let output = explain(&[written, "--lang", "en"]);
        assert_eq!((output.code, output.stdout.as_str()), (2, ""), "{output}");
        assert_eq!(output.stderr.contains("did you mean"), near.is_some(), "{output}");
        assert!(near.is_none_or(|code| output.stderr.contains(code)), "{output}");
    }
}

fn page() -> Result<String, std::fmt::Error> {
    let (mut page, mut sections) = (INTRODUCTION.to_owned(), String::new());
    for entry in entries("en") {
        let [code, title, meaning, remedy] =
            ["code", "title", "meaning", "remedy"].map(|key| text(&entry[key]));
        writeln!(page, "| [`{code}`](#{}) | {title} |", code.to_lowercase())?;
        writeln!(sections, "\n## {code}\n\n{meaning}\n\n{remedy}")?;
        let sample = &entry["sample"];
        if sample.is_null() {
            continue;
        }
        for (index, (name, source)) in files(sample).into_iter().enumerate() {
            if index > 0 {
                writeln!(sections, "\nBeside it, `{name}`:")?;
            }
            let tag = if name.ends_with(".flang") { "flang" } else { "json" };
            writeln!(sections, "\n```{tag} {name}\n{source}```")?;
        }
        let (command, Output { code, stdout, .. }) = (text(&sample["command"]), run(sample, "en"));
        writeln!(sections, "\n```console\n$ {command}\n{stdout}$ echo $?\n{code}\n```")?;
    }
    Ok(page + &sections)
}

#[test]
fn the_page_of_codes_is_up_to_date() {
    let (path, page) = (Path::new(ROOT).join("docs/codes.md"), page().unwrap());
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(&path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == page,
        "run INSTA_UPDATE=always cargo test --test integration explain::"
    );
}
