//! `flang io`.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::common::{FLANG, Output, Project, isolated};

/// A plan that gives `orders` one after another, whatever the answers are, and then `ending`.
fn plan(orders: &[String], ending: &str) -> String {
    let step = |(at, order)| {
        format!(
            "if n equals {at} then variant «Do» with order equal to (variant {order}) and state equal to {}\n  else ",
            at + 1
        )
    };
    let steps: String = orders.iter().enumerate().map(step).collect();
    format!(
        "total function «Start» returns nat\n  0\n\
         total function «Step» accepts n: nat, answer: «Answer» returns «Continuation»\n  {steps}variant {ending}\n\
         plan «P»\n  state nat\n  starts with «Start»\n  handles «Step»\n"
    )
}

const FINISH: &str = "«Finish» with value equal to \"done\"";

fn order(name: &str, fields: &[(&str, Value)]) -> String {
    let fields: Vec<_> = fields.iter().map(|(field, value)| format!("«{field}» equal to {value}")).collect();
    format!("«{name}»{}{}", if fields.is_empty() { "" } else { " with " }, fields.join(" and "))
}

fn on_path(name: &str, path: &str) -> String {
    order(name, &[("path", json!(path))])
}

fn write(path: &str) -> String {
    order("Write file", &[("path", json!(path)), ("content", json!("да\n"))])
}

fn shell(script: &str) -> String {
    order("Run process", &[("program", json!("sh")), ("arguments", json!(["-c", script]))])
}

/// The plan stands in `in/`, and is run from the directory above.
fn run(project: &Project, orders: &[String], flags: &[&str]) -> Output {
    project.write("in/p.fscript", plan(orders, FINISH));
    Output::of(
        isolated(FLANG, project.path())
            .env("GREETING", "hello")
            .args(["io", "in/p.fscript", "--trust"])
            .args(flags),
    )
}

/// Each as its variant and the values of its fields; a failure as its code.
fn answers(project: &Project, orders: &[String], flags: &[&str]) -> Vec<String> {
    let output = run(project, orders, flags);
    assert_eq!(output.code, 0, "{output}");
    let brief =
        |entry: &Value| match (entry["отклик"]["variant"].as_str().unwrap(), &entry["отклик"]["fields"])
        {
            ("Order failed", fields) => fields["code"].as_str().unwrap().replace("FLANG_IO_", ""),
            (name, fields) => {
                fields.as_object().unwrap().values().fold(name.to_owned(), |all, it| format!("{all} {it}"))
            }
        };
    output.json()["log"].as_array().unwrap().iter().map(brief).collect()
}

fn assert_answers(project: &Project, flags: &[&str], cases: &[(String, &str)]) {
    let (orders, expected): (Vec<_>, Vec<_>) = cases.iter().cloned().unzip();
    assert_eq!(answers(project, &orders, flags), expected);
}

#[test]
fn the_log_has_each_order_with_its_answer() {
    let output = run(&Project::new(&[]), &[write("a")], &[]);
    let entry = json!({
        "поручение": { "variant": "Write file", "fields": { "path": "a", "content": "да\n" } },
        "отклик": { "variant": "Written", "fields": { "count": 3 } },
    });
    assert_eq!(output.json(), json!({ "plan": "P", "result": "done", "orders": 1, "log": [entry] }));
}

#[test]
fn files_are_found_from_the_directory_of_the_plan() {
    let project = Project::new(&[("in/d/я", ""), ("in/d/B", ""), ("in/d/a", "")]);
    let octets = |octets| order("Write octets to file", &[("path", json!("o")), ("octets", octets)]);
    assert_answers(
        &project,
        &[],
        &[
            (write("t"), "Written 3"),
            (on_path("Read file", "t"), r#"Read "да\n""#),
            (octets(json!([255, 0])), "Written 2"),
            (octets(json!([256])), "OCTETS"),
            (octets(json!([0.5])), "OCTETS"),
            (on_path("Read octets from file", "o"), "Octets [255,0]"),
            (on_path("Read file", "o"), "NOT_TEXT"),
            (on_path("Read file", "/dev/zero"), "READ"),
            (on_path("Read file", ""), "PATH"),
            (on_path("List directory", "d"), r#"Listed ["B","a","я"]"#),
            (on_path("List directory", "t"), "LIST"),
            (on_path("Remove file", "d"), "REMOVE"),
            (on_path("Remove file", "t"), "Removed"),
            (on_path("Read file", "t"), "READ"),
            (write("absent/t"), "WRITE"),
        ],
    );
    let made =
        &answers(&project, &[order("Make temporary directory", &[("pattern", json!("d/x-"))])], &[])[0];
    let name = made.strip_prefix("Made \"d/x-").unwrap().trim_end_matches('"');
    assert!(name.len() == 6 && project.path().join(format!("in/d/x-{name}")).is_dir(), "{made}");
}

#[test]
fn no_path_leads_out_of_the_directory() {
    let project = Project::new(&[("out/secret", "s"), ("in/sub/own", "o"), ("input/near", "n")]);
    let top = project.path();
    for (target, link) in [
        ("../out", "in/up"),
        ("../out/secret", "in/file"),
        ("../out/new", "in/dangling"),
        ("../in/sub/own", "out/back"),
        ("sub", "in/down"),
    ] {
        symlink(target, top.join(link)).unwrap();
    }
    let absolute = top.join("out/secret").display().to_string();
    let mut denied = vec![
        on_path("Remove file", "../out/back"),
        on_path("Remove file", "up/secret"),
        on_path("Remove file", ".."),
    ];
    for path in [
        "../out/secret",
        "sub/../../out/secret",
        "up/secret",
        "file",
        "dangling",
        "up/new",
        "up/../input/near",
        "../out/a/b",
        &absolute,
    ] {
        denied.extend([on_path("Read file", path), write(path)]);
    }
    denied.extend(["..", "up", "up/.", "/"].map(|path| on_path("List directory", path)));
    denied.extend(
        ["../x", "up/"].map(|pattern| order("Make temporary directory", &[("pattern", json!(pattern))])),
    );
    assert_eq!(answers(&project, &denied, &["--in-dir"]), vec!["DENIED"; denied.len()]);
    assert_eq!(std::fs::read_dir(top.join("out")).unwrap().count(), 2);
    assert_answers(
        &project,
        &["--in-dir"],
        &[
            (on_path("Read file", "down/../sub/own"), r#"Read "o""#),
            (write("down/new"), "Written 3"),
            (write("absent/../../out/new"), "WRITE"),
            (on_path("Remove file", "file"), "Removed"),
        ],
    );
    assert_answers(&project, &[], &[(on_path("Read file", "up/secret"), r#"Read "s""#)]);
}

#[test]
fn a_child_runs_with_no_shell_and_within_its_limits() {
    let project = Project::new(&[("in/here", "")]);
    let program = |name: &str, arguments| [("program", json!(name)), ("arguments", arguments)];
    let limited = |script: &str, memory: i32, timeout: i32| {
        let limits = [("memory", json!(memory)), ("timeout", json!(timeout))];
        order("Run process with limits", &[program("sh", json!(["-c", script])), limits].concat())
    };
    let fed = [&program("cat", json!([]))[..], &[("input", json!("я".repeat(50_000)))]].concat();
    assert_answers(
        &project,
        &[],
        &[
            (
                order("Run process", &program("echo", json!(["$HOME; *"]))),
                r#"Process ended 0 "$HOME; *\n" """#,
            ),
            (shell("ls here; cat; echo no >&2; exit 7"), r#"Process ended 7 "here\n" "no\n""#),
            (
                order("Run process with input", &fed),
                &format!(r#"Process ended 0 "{}" """#, "я".repeat(50_000)),
            ),
            (shell("kill -TERM $$"), r#"Process killed "SIGTERM" "" """#),
            (order("Run process", &program("./absent", json!([]))), "SPAWN"),
            (limited("exec sleep 600", 0, 50), r#"Process cut short 50 "" """#),
            (limited("ulimit -v", 500_000, 0), r#"Process ended 0 "500000\n" """#),
            (limited("true", -1, 0), "SPAWN"),
            (shell("exec cat /dev/zero"), "SPAWN"),
        ],
    );
    assert_answers(&project, &["--timeout", "50"], &[(shell("exec sleep 600"), "TIMEOUT")]);
}

#[test]
fn what_a_child_has_started_is_stopped_with_it() {
    // The pipe is closed once all who hold it are dead.
    for ending in ["wait", "kill -TERM $PPID; wait"] {
        let project = Project::new(&[("in/here", "")]);
        let pipe = project.path().join("in/pipe");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let reader = std::thread::spawn(|| std::fs::read_to_string(pipe).unwrap());
        let script = format!("exec 3>pipe; (sleep 60; echo survived >&3) & {ending}");
        project.write("in/p.fscript", plan(&[shell(&script)], FINISH));
        isolated(FLANG, project.path())
            .args(["io", "in/p.fscript", "--trust", "--timeout", "3000"])
            .output()
            .unwrap();
        assert_eq!(reader.join().unwrap(), "", "{ending}");
    }
}

#[test]
fn the_environment_the_arguments_and_a_seed_reach_the_plan() {
    let variable = |name| order("Read environment variable", &[("name", json!(name))]);
    let octets = order("Random octets", &[("count", json!(0))]);
    let project = Project::new(&[]);
    assert_answers(
        &project,
        &["--seed", "1", "--", "--pretty", "б"],
        &[
            (variable("GREETING"), r#"Environment value "hello""#),
            (variable("ABSENT"), "No environment variable"),
            (variable(""), "ENV"),
            (order("Read arguments", &[]), r#"Arguments ["--pretty","б"]"#),
            (order("Random number", &[]), "Drawn 0.6270739405881613"),
            (order("Random number", &[]), "Drawn 0.002735721180215478"),
            (octets.clone(), "ENTROPY"),
        ],
    );
    assert_answers(
        &project,
        &[],
        &[(octets, "Octets []"), (order("Random octets", &[("count", json!(65_537))]), "OCTETS")],
    );
}

#[test]
fn each_flag_forbids_its_own_orders_and_no_others() {
    let orders = [
        ("--no-read", on_path("List directory", "."), "Listed"),
        ("--no-write", write("t"), "Written"),
        ("--no-spawn", shell("true"), "Process ended"),
        ("--no-env", order("Read environment variable", &[("name", json!("A"))]), "No environment"),
        ("--no-args", order("Read arguments", &[]), "Arguments"),
        ("--no-clock", order("Current time", &[]), "Clock reading 1"),
        ("--no-random", order("Random number", &[]), "Drawn"),
        ("--no-net", order("Accept connection", &[("port", json!(0))]), "NET"),
        ("--no-screen", order("Screen size", &[]), "NO_SCREEN"),
    ];
    let all = orders.clone().map(|(_, order, _)| order);
    for (flag, ..) in &orders {
        for (answer, (own, _, usual)) in answers(&Project::new(&[]), &all, &[flag]).iter().zip(&orders) {
            assert!(answer.starts_with(if own == flag { "DENIED" } else { usual }), "{flag}: {answer}");
        }
    }
}

#[test]
fn only_the_plans_own_failure_exits_1() {
    let failure = |name, code| order(name, &[("code", json!(code)), ("message", json!("no"))]);
    let clock = [order("Current time", &[])];
    for (source, flags, exit, code) in [
        (plan(&[], &failure("Fail", "MINE")), &[][..], 1, "MINE"),
        (plan(&[], &failure("Fail", "")), &[], 1, "FLANG_IO_FAILED"),
        (plan(&[], &failure("Not checked", "")), &[], 3, "FLANG_IO_NOT_CHECKED"),
        (plan(&clock, FINISH), &["--max-orders", "0"], 3, "FLANG_IO_LIMIT"),
        (plan(&clock, FINISH), &["--max-steps", "1", "--trust"], 3, "FLANG_RECURSION_LIMIT"),
        (plan(&clock, FINISH), &["--plan", "Q"], 3, "FLANG_UNKNOWN_PLAN"),
        (plan(&clock, "«Absent»"), &[], 3, "FLANG_UNKNOWN_NAME"),
    ] {
        let output = Project::new(&[("p.flang", &source)]).flang(&[&["io", "p.flang"], flags].concat());
        assert_eq!((output.code, &output.json()["diagnostics"][0]["code"]), (exit, &json!(code)), "{output}");
    }
    assert_eq!(run(&Project::new(&[]), &[], &["--timeout", "0"]).code, 2);
}

#[test]
fn nothing_is_carried_out_by_another_command_or_for_a_refuted_program() {
    let source = plan(&[write("t")], FINISH);
    let refuted = source.replace("returns nat\n", "returns nat\n  ensures «one» result equals 1\n");
    let project = Project::new(&[("p.flang", &source), ("refuted.flang", &refuted)]);
    let step = ["run", "p.flang", "--function", "Step", "--args", r#"{"n": 0, "answer": "Nothing yet"}"#];
    for args in
        [&["check", "p.flang", "--proof"][..], &["test", "p.flang"], &["fuzz", "p.flang", "--cases=5"], &step]
    {
        assert_eq!(project.flang(args).code, 0, "{args:?}");
    }
    assert_eq!(project.flang(&["io", "refuted.flang"]).code, 3);
    assert!(!project.path().join("t").exists());
    assert_eq!(project.flang(&["io", "p.flang"]).code, 0);
    assert!(project.path().join("t").exists());
}
