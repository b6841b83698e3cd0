//! What users and their scripts see: output, exit codes, settings.

use insta::assert_snapshot;

use crate::common::{FLANG, Output, Project, ROOT, flang_in, isolated};

const REFUND: &str = "\
модуль «Возврат»

тотальная функция «К возврату»
  принимает оплачено: число, удержано: число
  возвращает число
  обеспечивает «не в минус» результат не меньше 0
  пример «штраф больше оплаты»
    дано оплачено равно 5
    дано удержано равно 8
    ожидается -3
  оплачено минус удержано
";

const DIGEST: &str = "\
module «Digest»

total function «Digest»
  accepts text: string
  returns string
  ensures «a digest hides its text» result is not equal to text
  hash256 text

total function «Initial»
  accepts name: string
  returns string
  example «one word»
    given name equals \"Ann\"
    expected \"A\"
  char 1 in name
";

const EMPTY: &str = "module «Empty»\n";
const MISSPELT: &str = "module «Misspelt»\n\nfunction «Half»\n  accepts amount: number\n  returns number\n  amuont divided by 2\n";

fn project() -> Project {
    Project::new(&[
        ("refund.flang", REFUND),
        ("digest.flang", DIGEST),
        ("empty.flang", EMPTY),
        ("misspelt.flang", MISSPELT),
    ])
}

#[test]
fn the_examples_say_what_their_comments_promise() {
    for (name, code) in [
        ("loan-approval", 0),
        ("parking", 0),
        ("ticket-office", 0),
        ("waiting-list", 0),
        ("shipment-guard/rule", 0),
        ("thermostat", 1),
    ] {
        let output = flang_in(ROOT, &["check", &format!("examples/{name}.flang"), "--proof", "--strict"]);
        assert_eq!(output.code, code, "{name}: {output}");
    }
}

#[test]
fn a_violation_names_nan_an_ordinary_input_and_the_authors_example() {
    assert_snapshot!(project().flang(&["check", "refund.flang", "--proof"]));
}

#[test]
fn an_open_claim_says_why_and_a_fault_is_a_warning() {
    assert_snapshot!(project().flang(&["check", "digest.flang", "--proof"]));
}

#[test]
fn the_report_says_what_the_solver_showed_about_termination() {
    let function = |name: &str, measure: &str, step: &str| {
        format!(
            "\ntotal function «{name}»\n  accepts n: big integer\n  returns big integer\n{measure}  if n is at least 9 then n else «{name}» of (n plus {step})\n"
        )
    };
    let declared = "  decreases 9 minus n\n";
    let functions =
        [function("Found", "", "1"), function("Sure", declared, "1"), function("Overshoots", declared, "2")];
    let project = Project::new(&[("count.flang", &format!("module «Count»\n{}", functions.concat()))]);
    let report = project.flang(&["check", "count.flang", "--proof", "--json"]).json();
    let endings =
        ["falls around each cycle of calls", "cannot fail", "a run-time guard checks that (1 site)"];
    for ((at, ending), guards) in endings.into_iter().enumerate().zip([0, 1, 1]) {
        let function = &report["functions"][at];
        assert!(function["says"].as_str().unwrap().ends_with(ending), "{function}");
        assert!(function["carrier"] == "measure" && function["guardSites"] == guards, "{function}");
    }
    assert!(project.flang(&["check", "count.flang", "--fast"]).stderr.contains("FLANG_NOT_TOTAL"));
    let run = project.flang(&["run", "count.flang", "--function", "Found", "--args", r#"{"n": 3}"#]);
    assert_eq!(run.stdout.trim(), "9", "{run}");
}

#[test]
fn the_json_report_keeps_its_keys() {
    assert_snapshot!(
        project().flang(&["check", "refund.flang", "--proof", "--json", "--pretty", "--lang", "en"]).stdout
    );
}

#[test]
fn a_rejected_program_gets_a_line_of_json_and_no_claims() {
    let output = project().flang(&["check", "misspelt.flang", "--proof", "--json"]);
    let report = output.json();
    assert_eq!((output.code, output.stdout.lines().count(), report.get("claims")), (1, 1, None));
    assert_eq!(
        (&report["diagnostics"][0]["code"], &report["diagnostics"][0]["line"]),
        (&"FLANG_UNKNOWN_NAME".into(), &6.into())
    );
}

#[test]
fn plain_check_reports_every_file_and_exits_as_the_worst() {
    assert_snapshot!(project().flang(&["check", "."]));
}

#[test]
fn exit_codes() {
    let project = project();
    project.write("process.flang", "модуль «П»\n\nпроцесс «Счётчик»\n  состояние число\n");
    let cases: [(&[&str], i32); 16] = [
        (&["check", "digest.flang"], 0),
        (&["check", "digest.flang", "--proof"], 3),
        (&["check", "digest.flang", "--deny-faults"], 1),
        (&["check", "refund.flang"], 1),
        (&["check", "refund.flang", "--быстро"], 4),
        (&["check", "misspelt.flang", "--fast"], 1),
        (&["check", "empty.flang", "--proof"], 0),
        (&["check", "empty.flang", "--proof", "--strict"], 3),
        (&["check", "process.flang"], 2),
        (&["check", "absent.flang"], 2),
        (&["check", "empty.flang", "--json"], 2),
        (&["check", "empty.flang", "--fast", "--proof"], 2),
        (&["check", "empty.flang", "--memory-limit", "much"], 2),
        (&["ast", "misspelt.flang"], 0),
        (&["tokens", "empty.flang", "--json"], 0),
        (&["--version"], 0),
    ];
    for (args, code) in cases {
        let output = project.flang(args);
        assert_eq!(output.code, code, "{args:?}: {output}");
    }
}

#[test]
fn replay_tells_violated_from_held_from_inadmissible() {
    let project = project();
    let replay =
        |claim, input| project.flang(&["replay", "refund.flang", "--claim", claim, "--input", input]).code;
    assert_eq!(replay("не в минус", r#"{"оплачено": "1", "удержано": "(1 делить на 0)"}"#), 1);
    assert_eq!(replay("«не в минус»", r#"{"оплачено": 2, "удержано": 1}"#), 0);
    assert_eq!(replay("не в минус", r#"{"оплачено": "да", "удержано": "1"}"#), 2);
    assert_eq!(replay("не в минус", r#"{"оплачено": "1"}"#), 2);
    assert_eq!(replay("не в плюс", "{}"), 2);
    assert_eq!(replay("не в минус", "[1"), 2);
}

#[test]
fn replay_does_not_admit_a_function_that_fails() {
    let source = "function «Fail»\n  accepts n: nat\n  returns nat\n  head (tail [n])\n\n\
                  proposition «one answer»\n  for all f: (nat -> nat)\n  claim (f of 0) equals (f of 0)\n";
    let input = r#"{"f": "function «Fail»"}"#;
    assert_eq!(
        Project::new(&[("f.flang", source)])
            .flang(&["replay", "f.flang", "--claim", "one answer", "--input", input])
            .code,
        2
    );
}

#[test]
fn run_refuses_what_is_unproved_unless_told_otherwise() {
    let project = project();
    let initial = |flags: &[&str]| {
        project.flang(
            &[&["run", "digest.flang", "--function", "«Initial»", "--args", r#"{"name": "Ёж"}"#], flags]
                .concat(),
        )
    };
    let refused = initial(&[]);
    assert_eq!((refused.code, refused.stdout.as_str()), (3, ""));
    assert!(refused.stderr.starts_with("not proved: claims 1:"), "{refused}");
    assert_eq!(initial(&["--unproven", "warn"]).stdout, "\"Ё\"\n");
    project.write(".flangrc", "unproven = refuse\nunproven = allow # the last one wins\n");
    assert!(initial(&[]).stderr.starts_with("on trust: "));
    project.write(".flangrc", "unproven = sometimes\n");
    assert_eq!(initial(&[]).code, 2);
}

#[test]
fn run_on_trust_checks_a_false_promise_as_it_goes() {
    let project = project();
    let run = |args, flags: &[&str]| {
        project.flang(&[&["run", "refund.flang", "--function", "К возврату", "--args", args], flags].concat())
    };
    assert_eq!(run(r#"{"оплачено": 3, "удержано": 1}"#, &[]).code, 1);
    assert_eq!(run(r#"{"оплачено": 3, "удержано": 1}"#, &["--trust"]).stdout, "2\n");
    for (args, code) in [
        (r#"{"оплачено": "NaN", "удержано": 1}"#, "FLANG_PROPERTY"),
        (r#"{"оплачено": true, "удержано": 1}"#, "FLANG_TYPE"),
        (r#"{"оплачено": 1}"#, "FLANG_TYPE"),
    ] {
        let output = run(args, &["--trust"]);
        assert!(output.code == 1 && output.stderr.lines().last().unwrap().starts_with(code), "{output}");
    }
}

#[test]
fn test_runs_examples_even_where_a_claim_is_false() {
    assert_snapshot!(project().flang(&["test", "*.flang"]));
    let report = project().flang(&["test", ".", "--json"]).json();
    assert_eq!(
        ["files", "refused", "total", "failed"].map(|key| report[key].as_u64().unwrap()),
        [4, 1, 2, 1]
    );
    assert_eq!(project().flang(&["test", "digest.flang", "--ledger"]).stdout, "digest.flang\t1 1 0 1\n");
    assert_eq!(project().flang(&["test", "*.fp"]).code, 2);
}

#[test]
fn the_language_follows_the_flag_the_environment_the_project_and_the_module() {
    let project = project();
    let first_word = |output: Output| output.stdout.split(' ').next().unwrap().to_owned();
    let check = |flags: &[&str]| {
        Output::of(
            isolated(FLANG, project.path())
                .args(["check", "empty.flang"])
                .args(flags)
                .env("FLANG_LANG", "en"),
        )
    };
    assert_eq!(first_word(project.flang(&["check", "empty.flang"])), "module");
    project.write(".flangrc", "language = ru\n");
    assert_eq!(first_word(project.flang(&["check", "empty.flang"])), "модуль");
    assert_eq!(first_word(check(&[])), "module");
    assert_eq!(first_word(check(&["--lang", "ru"])), "модуль");
}

#[test]
fn imported_promises_are_lemmas_but_not_part_of_the_report() {
    let library = "module «Sizes»\n\ntotal function «Size»\n  accepts xs: list of string\n  returns big integer\n  \
                   ensures «not negative» result is at least 0\n  match xs\n    case empty then 0\n    \
                   case head and tail then 1 plus («Size» of tail)\n";
    let user = "module «User»\n  uses «Sizes»\n\nproposition «above minus one»\n  for all xs: list of string\n  \
                claim («Size» of xs) is greater than -1\n";
    let project = Project::new(&[("any-name.flang", library), ("app/user.flang", user)]);
    let claims = project.flang(&["check", "app/user.flang", "--proof", "--json"]).json()["claims"].clone();
    assert_eq!((claims.as_array().unwrap().len(), &claims[0]["verdict"]), (1, &"proved".into()));
    assert_eq!(claims[0]["depends"], serde_json::json!([{ "name": "not negative", "of": "Size" }]));
}

#[test]
fn a_name_cannot_forge_a_line_or_run_a_command() {
    let source = "module «M»\n\nproposition «-x' $(touch hit)\\nFORGED — proved»\n  for all n: nat\n  claim n is less than 1\n";
    let project = Project::new(&[("m.flang", source)]);
    let text = project.flang(&["check", "m.flang", "--proof"]).to_string();
    assert!(text.lines().all(|line| !line.starts_with("FORGED")), "{text}");

    let report = project.flang(&["check", "m.flang", "--proof", "--json"]).json();
    let command = report["claims"][0]["counterexample"]["replay"].as_str().unwrap();
    assert_eq!(Output::of(isolated("bash", project.path()).args(["-c", command])).code, 1);
    assert!(!project.path().join("hit").exists());
}

#[test]
fn tokens_and_keywords() {
    let project = project();
    assert_eq!(
        project.flang(&["tokens", "empty.flang"]).stdout.lines().take(3).collect::<Vec<_>>(),
        ["1:1\tслово module", "1:8\tёлочка Empty", "1:15\t/"]
    );
    assert!(
        project
            .flang(&["tokens", "--keyword", "не больше", "--lang", "ru"])
            .stdout
            .starts_with("«не больше» — ключевое слово")
    );
    project.write("open.flang", "модуль «М\n");
    let broken = project.flang(&["tokens", "open.flang", "--json"]);
    assert_eq!((broken.code, &broken.json()["diagnostics"][0]["code"]), (1, &"FLANG_LEX".into()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_result_that_cannot_be_written_is_no_success() {
    let project = project();
    let output = Output::of(
        isolated("sh", project.path()).args(["-c", "flang check empty.flang --proof --json > /dev/full"]),
    );
    assert!(output.code == 2 && output.stderr.contains("FLANG_CLI"), "{output}");
}
