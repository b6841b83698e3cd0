//! Input past a limit is refused by name, and no way of ending leaves a mess.

use std::process::Stdio;

use crate::common::{FLANG, Output, Project, isolated};

const RUN: &[&str] = &["run", "a.flang", "--function", "F", "--args", r#"{"x":1}"#];
const FACTS: &[&str] = &["facts", "a.flang", "--facts", "x.json", "--claims", r#"["«F» of x equals 1"]"#];

/// A project with one function from a number to a number, of which `rest` is the clauses and the body.
fn function(rest: &str) -> Project {
    let source = format!("total function «F»\n  accepts x: number\n  returns number\n  {rest}\n");
    Project::new(&[("a.flang", &source), ("x.json", r#"{"x":1}"#), (".flangrc", "language = en")])
}

fn assert_ends(output: &Output, code: i32, words: &str) {
    let said = output.to_string();
    assert!(output.code == code && said.contains(words), "no «{words}» in {said:.2000}");
}

fn doubled(seed: &str) -> String {
    let steps: String =
        (0..60).map(|at| format!("  let s{} equals join s{at} with s{at}\n", at + 1)).collect();
    format!("let s0 equals {seed}\n{steps}  length s60")
}

#[test]
fn deep_nesting_and_long_chains_are_refused() {
    let brackets = format!("{}x{}", "(".repeat(100_000), ")".repeat(100_000));
    for body in [brackets, vec!["x"; 100_000].join(" plus ")] {
        let project = function(&body);
        for command in [&["check", "a.flang"], &["ast", "a.flang"], RUN] {
            assert_ends(&project.flang(command), 1, "deeper than 2500");
        }
        assert!(project.flang(&["tokens", "a.flang"]).stdout.lines().count() > 199_999);
    }
}

#[test]
fn a_list_of_a_million_items_is_evaluated_but_not_written_as_a_tree() {
    let project = function(&format!("length [{}x]", "7, ".repeat(999_999)));
    assert_ends(&project.flang(RUN), 0, "\n1000000\n");
    assert_ends(&project.flang(&["ast", "a.flang"]), 5, "more than 500000 expressions");
}

#[test]
#[cfg(feature = "z3")]
fn a_claim_about_something_huge_is_left_unproved() {
    let list = format!("length [{}x]", "7, ".repeat(210_000));
    for body in [
        list,
        format!(
            "if x equals 123.456 then 0 else «G» of (to text x)\n\ntotal function «G»\n  accepts t: string\n  returns number\n  {}",
            doubled("t")
        ),
    ] {
        let project = function(&format!("ensures «p» result is not equal to 7\n  {body}"));
        assert_ends(&project.flang(&["check", "--proof", "a.flang"]), 3, "too large for the solver");
    }
}

#[test]
fn an_evaluation_stops_at_its_limits() {
    let output = function(&doubled("\"ab\"")).flang(&[RUN, &["--memory-limit", "16M"]].concat());
    assert_ends(&output, 5, "FLANG_MEMORY");
    let project = function(
        "«R» of 1000000\n\ntotal function «R»\n  accepts n: nat\n  returns number\n  \
         if n is at most 0 then 0 else 1 plus («R» of (n minus 1))",
    );
    assert_ends(&project.flang(RUN), 1, "FLANG_RECURSION_LIMIT");
    assert_ends(&project.flang(&[RUN, &["--depth-limit", "2000000"]].concat()), 0, "\n1000000\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_value_that_the_system_has_no_room_for_is_refused() {
    let project = function(&doubled("\"ab\""));
    let mut capped = isolated("sh", project.path());
    capped.args(["-c", r#"ulimit -v 800000 && exec flang "$@""#, "sh"]).args(RUN);
    assert_ends(&Output::of(&mut capped), 5, "the system grants no memory");
}

#[test]
fn json_may_be_wide_but_not_endlessly_deep() {
    let project = function("x");
    let keys: String = (0..1_000_000).map(|key| format!(r#""{key}":0,"#)).collect();
    project.write("x.json", format!(r#"{{{keys}"x":1}}"#));
    assert_ends(&project.flang(FACTS), 0, "verified");
    project.write("x.json", format!(r#"{{"x":{}{}}}"#, "[".repeat(100_000), "]".repeat(100_000)));
    assert_ends(&project.flang(FACTS), 2, "more than 5000 deep");
}

#[test]
fn a_source_is_read_no_further_than_its_limit() {
    let project = function("x");
    project.write("long.flang", "\n".repeat((16 << 20) + 1));
    assert_ends(&project.flang(&["check", "long.flang"]), 2, "limit of 16 MiB");
    #[cfg(unix)]
    assert_ends(&project.flang(&["check", "/dev/zero"]), 2, "limit of 16 MiB");
}

#[test]
fn a_chain_of_imports_has_a_limit() {
    let project = function("x");
    for at in 0..200 {
        let source = format!("module «M{at}»\n  uses «M{0}» from \"m{0}.flang\"\n", at + 1);
        project.write(&format!("m{at}.flang"), source);
    }
    project.write("m200.flang", "module «M200»\n");
    assert_eq!(project.flang(&["ast", "m1.flang"]).code, 0);
    assert_ends(&project.flang(&["ast", "m0.flang"]), 1, "limit of 200 files");
}

#[test]
fn a_closed_pipe_changes_no_exit_code() {
    let project = function("example «e»\n    given x equals 1\n    expected 1\n  x plus 1");
    project.write("ping", "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\n");
    let batch = [FACTS, &["--batch"]].concat();
    let mut commands: Vec<&[&str]> = vec![RUN, FACTS, &batch, &["--help"], &["--mcp-mode"]];
    let on_file = ["check", "test", "ast", "tokens"].map(|command| [command, "a.flang"]);
    commands.extend(on_file.iter().map(|command| &command[..]));
    commands.push(&["check", "--proof", "--json", "a.flang"]);
    for args in commands {
        let run = |output: Stdio| {
            let input = std::fs::OpenOptions::new().read(true).open(project.path().join("ping")).unwrap();
            Output::of(isolated(FLANG, project.path()).args(args).stdin(input).stdout(output))
        };
        let (_, unread) = std::io::pipe().unwrap();
        let (open, closed) = (run(Stdio::piped()), run(unread.into()));
        assert_eq!((closed.code, closed.stderr), (open.code, open.stderr), "{args:?}");
    }
}

/// The service keeps its solver between calls, so these need no race with a running query.
#[cfg(all(target_os = "linux", feature = "z3"))]
#[allow(clippy::disallowed_methods)]
mod signals {
    use std::fs;
    use std::io::{BufRead, BufReader, Write};
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, Command};
    use std::time::Duration;

    use super::*;

    struct Service(Child);

    impl Service {
        fn start() -> Service {
            Service::of(FLANG)
        }

        fn of(program: &str) -> Service {
            let mut command = isolated(program, &std::env::temp_dir());
            command.args(["--mcp-mode", "--no-files"]).process_group(0);
            Service(
                command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap(),
            )
        }

        /// How many of two true claims are proved.
        fn prove(&mut self) -> u64 {
            let source = "total function «F»\n  accepts a: nat, b: nat\n  returns number\n  \
                ensures «p» result is at least a\n  ensures «q» result is at least b\n  \
                if a is less than b then b else a";
            let request = serde_json::json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call",
                "params": { "name": "flang_check", "arguments": { "source": source, "format": "json" } } });
            writeln!(self.0.stdin.as_mut().unwrap(), "{request}").unwrap();
            let line = BufReader::new(self.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
            line.matches(r#"\"verdict\":\"proved\""#).count() as u64
        }

        fn solver(&self) -> String {
            let [child] = children(self.0.id()).try_into().unwrap();
            child
        }
    }

    fn children(parent: u32) -> Vec<String> {
        let stats = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .flat_map(|it| fs::read_to_string(it.path().join("stat")));
        let children = stats.filter(|stat| after_name(stat).nth(1) == Some(&parent.to_string()));
        children.map(|stat| stat.split(' ').next().unwrap().to_owned()).collect()
    }

    /// The state of a process, its parent, and so on.
    fn after_name(stat: &str) -> impl Iterator<Item = &str> {
        stat.rsplit(") ").next().unwrap().split(' ')
    }

    fn signal(name: &str, target: &str) {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -s {name} -- {target}")])
                .status()
                .unwrap()
                .success()
        );
    }

    fn await_end(process: &str) {
        while fs::read_to_string(format!("/proc/{process}/stat"))
            .is_ok_and(|stat| after_name(&stat).next() != Some("Z"))
        {
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    #[test]
    fn a_killed_solver_costs_at_most_one_claim_and_is_replaced() {
        let mut service = Service::start();
        assert_eq!(service.prove(), 2);
        signal("KILL", &service.solver());
        assert!(service.prove() >= 1);
        assert_eq!(service.prove(), 2);
        let solver = service.solver();
        assert!(service.0.wait().unwrap().success());
        await_end(&solver);
    }

    #[test]
    fn a_service_still_starts_its_solver_after_its_file_is_replaced() {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let program = folder.path().join("flang");
        fs::hard_link(FLANG, &program).unwrap();
        let mut service = Service::of(program.to_str().unwrap());
        fs::remove_file(&program).unwrap();
        fs::write(&program, "another release").unwrap();
        assert_eq!(service.prove(), 2);
        assert!(service.0.wait().unwrap().success());
    }

    #[test]
    fn the_solver_leaves_an_interrupt_to_the_system() {
        let project = Project::new(&[(
            "a.flang",
            "proposition «p»\n  for all a: number and b: number and c: number\n  \
             claim ((a times b) divided by c) equals ((b times a) divided by c)\n",
        )]);
        let mut command = isolated(FLANG, project.path());
        command.args(["check", "a.flang", "--jobs", "1"]).stdout(Stdio::null()).stderr(Stdio::null());
        let mut check = command.spawn().unwrap();
        let mut looks = 0;
        while check.try_wait().unwrap().is_none() {
            for solver in children(check.id()) {
                let status = fs::read_to_string(format!("/proc/{solver}/status")).unwrap_or_default();
                for caught in status.lines().filter_map(|line| line.strip_prefix("SigCgt:\t")) {
                    assert_eq!(u64::from_str_radix(caught, 16).unwrap() & 2, 0, "SIGINT is caught");
                    looks += 1;
                }
            }
        }
        assert!(looks > 0);
    }

    #[test]
    fn the_solver_does_not_outlive_its_parent() {
        // TERM to the group stands for Ctrl-C: tests that run in the background inherit an ignored INT.
        for (name, number, group) in [("KILL", 9, ""), ("TERM", 15, ""), ("TERM", 15, "-")] {
            let mut service = Service::start();
            assert_eq!(service.prove(), 2);
            let solver = service.solver();
            signal(name, &format!("{group}{}", service.0.id()));
            let output = service.0.wait_with_output().unwrap();
            assert_eq!((output.status.signal(), output.stderr), (Some(number), Vec::new()));
            await_end(&solver);
        }
    }
}

/// A sum that holds itself at these larger arguments, and claims about it that no search settles.
#[cfg(all(target_os = "linux", feature = "z3"))]
fn growing(fields: &str) -> Project {
    let source = format!(
        "type «Two» of «A» and «B»\n  variant «Both» contains left: «A», right: «B»\n\
         type «Nest» of «A»\n  variant «End» contains last: list «A»\n  variant «More» contains {fields}\n\
         total function «Depth» of «A» accepts n: «Nest» of «A» returns number\n  match n\n    \
         case variant «End»\n      then 0\n    case variant «More» with rest as rest\n      then 1 plus («Depth» of rest)\n\
         total function «F» accepts x: «Nest» of nat returns number\n  ensures «shallow» result is at most 500\n  «Depth» of x\n"
    );
    Project::new(&[("a.flang", &source)])
}

#[cfg(all(target_os = "linux", feature = "z3"))]
fn within_two_gigabytes(project: &Project, args: &[&str]) -> Output {
    let mut capped = isolated("sh", project.path());
    Output::of(capped.args(["-c", r#"ulimit -d 2000000 && exec flang "$@""#, "sh"]).args(args))
}

#[test]
#[cfg(all(target_os = "linux", feature = "z3"))]
fn a_type_that_grows_at_each_level_is_followed_only_so_far() {
    let doubling = "rest: «Nest» of («Two» of «A» and «A»)";
    let branching = "rest: «Nest» of (list «A»), b: «Nest» of («Two» of «A» and nat), c: «Nest» of («Two» of nat and «A»)";
    for project in [doubling, branching].map(growing) {
        let check = ["check", "a.flang", "--proof", "--jobs", "1"];
        assert_ends(&within_two_gigabytes(&project, &check), 3, "ever larger type arguments");
        assert_ends(&within_two_gigabytes(&project, &["mcp-schema", "a.flang"]), 0, "$defs");
    }
    let project = growing(doubling);
    for (last, code, said) in [("[]", 0, "\n100\n"), ("[1]", 1, "FLANG_TYPE")] {
        let end = format!(r#"{{"variant": "End", "last": {last}}}"#);
        let nest = (0..100).fold(end, |rest, _| format!(r#"{{"variant": "More", "rest": {rest}}}"#));
        let run = ["run", "a.flang", "--trust", "--function", "F", "--args", &format!(r#"{{"x": {nest}}}"#)];
        assert_ends(&within_two_gigabytes(&project, &run), code, said);
    }
}

#[test]
fn a_function_value_deep_in_a_type_that_grows_is_refused() {
    let source = "type «Two» of «A» and «B»\n  variant «Both» contains left: «A», right: «B»\n\
        type «Nest» of «A»\n  variant «Stop»\n  variant «End» contains f: «A» -> «A»\n  \
        variant «More» contains rest: «Nest» of («Two» of «A» and «A»)\n\
        total function «Same» of «A» accepts x: «A» returns «A»\n  x\n\
        total function «Start» returns «Nest» of nat\n  variant «End» with f equal to (function «Same»)\n\
        total function «F» of «A» accepts x: «Nest» of «A» returns nat\n  1\n";
    let project = Project::new(&[("a.flang", source)]);
    let holding = r#"{"variant": "End", "f": {"variant": "Same"}}"#;
    for (end, depth, code) in [(r#"{"variant": "Stop"}"#, 100, 0), (holding, 2, 0), (holding, 100, 1)] {
        let nest =
            (0..depth).fold(end.to_owned(), |rest, _| format!(r#"{{"variant": "More", "rest": {rest}}}"#));
        project.write("x.json", format!(r#"{{"x": {nest}}}"#));
        assert_ends(&project.flang(FACTS), code, if code == 0 { "verified" } else { "FLANG_TYPE" });
    }
}
