//! What a new user runs first: `flang init`, `flang completions` and `flang man`.

use std::fs;
use std::path::Path;

use crate::common::{Output, Project, isolated};

const FILES: [&str; 3] = ["rules/order.flang", "facts/order.json", ".github/workflows/flang.yml"];
const COMMIT: &str =
    "git add . && git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m a";

fn shell(directory: &Path, script: &str) -> Output {
    Output::of(isolated("bash", directory).env("BASE", "HEAD").args(["-ec", script]))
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
        ("en", "  ensures «a blocked", ["(not order.blocked) and also", "(not order.blocked) or"]),
        ("ru", "  обеспечивает «заблок", ["(не заказ.заблокирован) и притом", "(не заказ.заблокирован) или"]),
    ] {
        let project = Project::new(&[]);
        assert_eq!(shell(project.path(), &format!("git init -q && {COMMIT}")).code, 0);
        project.flang(&["init", "--lang", lang]);
        let (rule, workflow) = (read(&project, FILES[0]), read(&project, FILES[2]));
        let steps = workflow.lines().filter_map(|line| line.trim().strip_prefix("run: "));
        let steps: Vec<_> = steps.filter(|step| step.starts_with("flang ")).collect();
        let commands: Vec<_> = steps.iter().map(|step| step.split(' ').nth(1).unwrap()).collect();
        assert_eq!(commands, ["check", "fuzz", "review"]);
        let repeatable = |step: &str| step.replace("flang fuzz", "flang fuzz --seed 1 --cases 30");
        let codes =
            || steps.iter().map(|step| shell(project.path(), &repeatable(step)).code).collect::<Vec<_>>();

        assert_eq!(codes(), [0, 0, 0], "the change that adds the rule");
        assert_eq!(shell(project.path(), COMMIT).code, 0);
        let weaker: String = rule.split_inclusive('\n').filter(|line| !line.starts_with(promise)).collect();
        project.write(FILES[0], weaker);
        assert_eq!(codes(), [0, 0, 1], "a promise is dropped");
        project.write(FILES[0], rule.replace(comparison[0], comparison[1]));
        assert_eq!(codes(), [1, 1, 1], "the body is wrong");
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
