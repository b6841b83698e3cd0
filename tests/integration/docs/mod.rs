//! Holds README.md, CONTRIBUTING.md and docs/ to the product. CONTRIBUTING.md says how blocks are tagged.

mod page;
mod session;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use page::Page;

use crate::common::{ROOT, flang_in};

fn pages() -> Vec<Page> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
    let mut names: Vec<_> =
        docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display())).collect();
    names.retain(|name| name.ends_with(".md"));
    names.push("CONTRIBUTING.md".to_owned());
    names.sort();
    names.insert(0, "README.md".to_owned());
    names
        .iter()
        .map(|name| Page::parse(name, &fs::read_to_string(Path::new(ROOT).join(name)).unwrap()))
        .collect()
}

fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults: Vec<_> = faults.into_iter().collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn programs_and_commands_do_what_the_pages_show() {
    assert_none(pages().iter().flat_map(session::faults));
}

#[test]
fn a_page_that_is_wrong_is_noticed() {
    let program = "total function «One» returns nat\n  1\n";
    for (text, expected) in [
        (format!("```flang\n{program}```"), None),
        (
            format!(
                "```flang a.flang\n{program}```\n```console\n$ flang run a.flang --function One\n…\n1\n```"
            ),
            None,
        ),
        (
            "```console\n$ cd examples\n$ ls \\\n> pricing.flang\npri…ng\n$ false\n$ echo $?\n1\n```".into(),
            None,
        ),
        (format!("```\n{program}```"), Some("needs a tag")),
        ("```flang\nnonsense\n```".into(), Some("FLANG_PARSE")),
        ("```flang a.flang\nnonsense\n```".into(), Some("FLANG_PARSE")),
        ("```console\n$ echo one\ntwo\n```".into(), Some("prints")),
        ("```console\n$ echo one\n```".into(), Some("prints")),
        ("```console\n$ echo one; echo two\n…\none\n```".into(), Some("prints")),
        ("```console\n$ flang check absent.flang\n…\n```".into(), Some("exits 2")),
        ("```console\nflang --version\n```".into(), Some("must start")),
    ] {
        let faults = session::faults(&Page::parse("page.md", &text)).join("\n");
        assert!(expected.map_or(faults.is_empty(), |part| faults.contains(part)), "{text}\n{faults}");
    }
}

#[test]
fn links_lead_to_files_and_headings() {
    let pages = pages();
    let resolves = |page: &Page, link: &str| {
        let (file, anchor) = link.split_once('#').map_or((link, None), |(file, anchor)| (file, Some(anchor)));
        let here = Path::new(ROOT).join(&page.name);
        let Ok(target) = fs::canonicalize(if file.is_empty() { here } else { here.with_file_name(file) })
        else {
            return false;
        };
        anchor.is_none_or(|anchor| {
            Page::parse(file, &fs::read_to_string(target).unwrap())
                .anchors
                .iter()
                .any(|known| known == anchor)
        })
    };
    assert_none(pages.iter().flat_map(|page| {
        let broken = page.links.iter().filter(|link| !link.contains("://") && !resolves(page, link));
        broken.map(|link| format!("{}: {link} leads nowhere", page.name)).collect::<Vec<_>>()
    }));
}

#[test]
fn the_readme_lists_every_page() {
    let pages = pages();
    let (readme, docs) = pages.split_first().unwrap();
    let unlisted = docs.iter().filter(|page| !readme.links.contains(&page.name));
    assert_none(unlisted.map(|page| format!("{} does not link to {}", readme.name, page.name)));
}

fn flags(text: &str) -> BTreeSet<&str> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
    words.filter(|word| word.starts_with("--") && word.contains(char::is_alphabetic)).collect()
}

/// A command's flag must be on a page that names the command.
#[test]
fn every_command_and_flag_is_described() {
    let pages = pages();
    let help = flang_in(ROOT, &["--help"]).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"check") && flags(&help).contains("--lang"), "{help}");

    let described_with = |phrase: &str| -> BTreeSet<&str> {
        pages.iter().filter(|page| page.text.contains(phrase)).flat_map(|page| flags(&page.text)).collect()
    };
    let general = described_with("flang");
    let mut missing: Vec<_> = flags(&help).difference(&general).map(|flag| format!("flang {flag}")).collect();
    for command in commands {
        let phrase = format!("flang {command}");
        if !pages.iter().any(|page| page.text.contains(&phrase)) {
            missing.push(phrase.clone());
        }
        let (own_help, described) = (flang_in(ROOT, &["help", command]).stdout, described_with(&phrase));
        let own = &flags(&own_help) - &flags(&help);
        missing.extend(own.difference(&described).map(|flag| format!("{phrase} {flag}")));
    }
    assert_none(missing.into_iter().map(|usage| format!("no page describes {usage}")));
}
