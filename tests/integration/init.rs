//! What a new user runs first: `flang init`, `flang completions` and `flang man`.

use std::fs;
use std::path::Path;

use crate::common::{Output, Project, isolated};

const FILES: [&str; 3] = ["rules/order.flang", "facts/order.json", ".github/workflows/flang.yml"];
const GIT: &str = "git -c user.name=a -c user.email=a@example.com";
const COMMIT: &str =
    "git add . && git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m a";

fn shell(directory: &Path, script: &str) -> Output {
    Output::of(
        isolated("bash", directory)
            .env("GITHUB_STEP_SUMMARY", "../summary.md")
            .args(["-eo", "pipefail", "-c", script]),
    )
}

fn read(project: &Project, name: &str) -> String {
    fs::read_to_string(project.path().join(name)).unwrap()
}

#[test]
fn the_closing_hint_works_in_any_directory_and_language() {
    for (lang, directory, proved) in
        [("en", None, "proved"), ("ru", Some("новый/it's $(here)"), "доказано"), ("en", Some("-x"), "proved")]
    {
        let project = Project::new(&[]);
        let output = project.flang(&[&["init", "--lang", lang, "--"], directory.as_slice()].concat());
        assert_eq!(output.code, 0, "{output}");
        let hint: Vec<_> = output.stdout.lines().filter(|line| line.starts_with("  ")).collect();
        let output = shell(project.path(), &(hint.join("\n") + "\nflang fmt --check rules"));
        assert_eq!(output.code, 0, "{output}");
        assert!(output.stdout.contains(proved) && output.stdout.contains(r#"{"ok":true"#), "{output}");
    }
}

#[test]
fn the_workflow_passes_and_then_catches_a_bad_change() {
    for (lang, promise, comparison) in [
        (
            "en",
            "  ensures «a blocked",
            ["(not order.blocked) and also", "(not order.blocked) or", "order.limit is at most 500 and also"],
        ),
        (
            "ru",
            "  обеспечивает «заблок",
            [
                "(не заказ.заблокирован) и притом",
                "(не заказ.заблокирован) или",
                "(длина заказ.цены) не больше 5 и притом",
            ],
        ),
    ] {
        let project = Project::new(&[]);
        let run = |script: &str| shell(project.path(), script);
        assert_eq!(run(&format!("git init -qb main && echo /flang.sarif > .gitignore && {COMMIT}")).code, 0);
        project.flang(&["init", "--lang", lang]);
        let (rule, workflow) = (read(&project, FILES[0]), read(&project, FILES[2]));
        let steps = workflow.lines().filter_map(|line| line.trim().strip_prefix("run: "));
        let steps: Vec<_> = steps.filter(|step| step.starts_with("flang ")).collect();
        let commands: Vec<_> = steps.iter().map(|step| step.split(' ').nth(1).unwrap()).collect();
        assert_eq!(commands, ["check", "review", "review", "fuzz"]);
        // As a runner has it: a merge into the base, two commits deep.
        let pull_request = |rule: &str| {
            project.write(FILES[0], rule);
            let runner = Project::new(&[]);
            let merge = format!(
                "git checkout -qB topic && {COMMIT} && git checkout -qB merge main && {GIT} merge -q --no-ff -m m topic"
            );
            let clone = format!(
                "git clone -q --depth 2 --branch merge \"file://$PWD\" {:?}",
                runner.path().join("work")
            );
            assert_eq!(run(&format!("{merge} && {clone} && git checkout -q main")).code, 0);
            let repeatable = |step: &&str| step.replace("flang fuzz", "flang fuzz --seed 1 --cases 30");
            let codes = Vec::from_iter(
                steps.iter().map(|step| shell(&runner.path().join("work"), &repeatable(step)).code),
            );
            assert!(read(&runner, "work/flang.sarif").contains("\"results\""));
            (codes, read(&runner, "summary.md"))
        };

        assert_eq!(pull_request(&rule).0, [0; 4], "the change that adds the rule");
        assert_eq!(run("git merge -q topic").code, 0);
        assert_eq!(pull_request(&format!("// A comment.\n{rule}")).0, [0; 4], "a harmless change");
        let stricter = rule.replace(comparison[0], &format!("{} {}", comparison[0], comparison[2]));
        let (codes, summary) = pull_request(&stricter);
        assert!(codes == [0; 4] && summary.contains("CHANGED"), "another behaviour: {codes:?} {summary}");
        let weaker: String = rule.split_inclusive('\n').filter(|line| !line.starts_with(promise)).collect();
        assert_eq!(pull_request(&weaker).0, [0, 1, 1, 0], "a promise is dropped");
        assert_eq!(pull_request(&rule.replace(comparison[0], comparison[1])).0, [1; 4], "the body is wrong");
    }
}

#[test]
fn the_workflow_names_one_version_of_its_source() {
    for (source, written) in [
        ("https://example.com/f.git@v2", Some(r#""git+https://example.com/f.git@v2""#)),
        ("git+ssh://git@example.com/f.git", Some(r#""git+ssh://git@example.com/f.git@"#)),
        ("wheels/it's \"f\".whl", Some(r#""wheels/it's \"f\".whl""#)),
        ("https://example.com/${{ secrets.A }}", None),
        ("https://example.com/f.whl#sha256=00", Some(r#""https://example.com/f.whl#sha256=00""#)),
        ("https://example.com/f.tar.gz", Some(r#""https://example.com/f.tar.gz""#)),
        ("https://me:secret@example.com/f.git", None),
        ("flang-verify", None),
    ] {
        let project = Project::new(&[]);
        assert_eq!(project.flang(&["init", "--source", source]).code, if written.is_some() { 0 } else { 2 });
        assert!(
            written.is_none_or(|it| read(&project, FILES[2]).contains(&format!("FLANG_SOURCE: {it}"))),
            "{source}"
        );
    }
}

#[test]
fn only_a_russian_locale_gives_russian() {
    for (locale, first_word) in
        [("", "module"), ("C", "module"), ("de_DE.UTF-8", "module"), ("ru_RU.UTF-8", "модуль")]
    {
        let project = Project::new(&[]);
        shell(project.path(), &format!("LANG={locale} flang init"));
        assert!(read(&project, FILES[0]).starts_with(first_word), "{locale}");
    }
}

#[test]
fn nothing_is_written_if_anything_is_in_the_way() {
    let written = |project: &Project| FILES.iter().filter(|name| project.path().join(name).exists()).count();
    for name in FILES {
        let project = Project::new(&[(name, "mine")]);
        let output = project.flang(&["init", "--lang", "en"]);
        assert!(output.code == 2 && output.stderr.contains(&format!("{name} already exists")), "{output}");
        assert_eq!((read(&project, name).as_str(), written(&project)), ("mine", 1));
    }

    let project = Project::new(&[(".github", "a file, where a directory is needed")]);
    assert_eq!((project.flang(&["init"]).code, written(&project)), (2, 0));

    let project = Project::new(&[("rules/other.flang", "")]);
    std::os::unix::fs::symlink("nowhere", project.path().join(FILES[0])).unwrap();
    assert_eq!((project.flang(&["init"]).code, written(&project)), (2, 0));
}

#[test]
fn bash_completes_commands_and_flags() {
    let project = Project::new(&[]);
    let script = r#"eval "$(flang completions bash)"
        COMP_WORDS=(flang expl) COMP_CWORD=1; _flang flang expl flang; echo "${COMPREPLY[@]}"
        COMP_WORDS=(flang check --deny) COMP_CWORD=2; _flang flang --deny check; echo "${COMPREPLY[@]}""#;
    let output = shell(project.path(), script);
    assert_eq!(output.stdout, "explain\n--deny-faults\n", "{output}");
    for shell in ["zsh", "fish", "elvish", "powershell"] {
        assert!(project.flang(&["completions", shell]).stdout.contains("deny-faults"), "{shell}");
    }
    let output = project.flang(&["completions", "csh"]);
    assert!(output.code == 2 && output.stderr.contains("zsh"), "{output}");
}

#[test]
fn one_manual_page_holds_every_command() {
    let page = Project::new(&[]).flang(&["man"]).stdout;
    assert!(page.is_ascii());
    assert_eq!(page.lines().filter(|line| line.starts_with(".TH FLANG 1")).count(), 1);
    let check = page.split(".SS ").find(|part| part.starts_with("\"flang check\"")).unwrap();
    assert!(check.contains(r"\-\-deny\-faults") && !check.contains(".SH"), "{check}");
    assert!(page.contains(".SS \"flang init\"") && page.contains("5  the memory limit was reached"));
}
