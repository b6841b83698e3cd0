//! `flang fmt`: files, exit codes, and that every program here means the same afterwards.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::{Project, ROOT, flang_fed, flang_in};

const UNTIDY: &str = "объект  «А»\n\tа:нат";
const TIDY: &str = "объект «А»\n  а: нат\n";

fn read(project: &Project, name: &str) -> String {
    fs::read_to_string(project.path().join(name)).unwrap()
}

#[test]
fn check_names_what_would_change_and_a_plain_run_changes_it() {
    let project =
        Project::new(&[("a.flang", UNTIDY), ("in/b.фп", UNTIDY), ("c.flang", TIDY), ("d.bx", "x  y")]);
    let checked = project.flang(&["fmt", "--check", "."]);
    assert_eq!((checked.code, &*checked.stdout, &*checked.stderr), (1, "./a.flang\n./in/b.фп\n", ""));
    assert_eq!(read(&project, "a.flang"), UNTIDY);

    let modified = || fs::metadata(project.path().join("c.flang")).unwrap().modified().unwrap();
    let (before, written) = (modified(), project.flang(&["fmt", "."]));
    assert_eq!((written.code, &*written.stdout, &*written.stderr), (0, "", ""));
    assert_eq!(["a.flang", "in/b.фп", "d.bx"].map(|name| read(&project, name)), [TIDY, TIDY, "x  y"]);
    assert_eq!(modified(), before);
    assert_eq!(fs::read_dir(project.path()).unwrap().count(), 4);
    assert_eq!(project.flang(&["fmt", "--check", "."]).code, 0);
    assert_eq!(project.flang(&["fmt", "--check", "--keywords", "en", "c.flang"]).code, 1);
}

#[test]
fn standard_input_goes_to_standard_output() {
    let piped = |args: &[&str], input| {
        let output = flang_fed(ROOT, &[&["fmt", "-"], args].concat(), input);
        (output.code, output.stdout)
    };
    assert_eq!(piped(&[], UNTIDY), (0, TIDY.to_owned()));
    assert_eq!(piped(&[], TIDY), (0, TIDY.to_owned()));
    assert_eq!(piped(&["--keywords", "en"], UNTIDY), (0, "object «А»\n  а: nat\n".to_owned()));
    assert_eq!(piped(&["--check"], UNTIDY), (1, "-\n".to_owned()));
    assert_eq!(piped(&["--check"], TIDY), (0, String::new()));
    assert_eq!(piped(&[], "объект «А"), (1, String::new()));
}

#[test]
fn a_broken_file_is_left_alone_and_the_rest_are_formatted() {
    let broken = "type  «T» is number\n\nobject «A»\n  a nat\n";
    let project = Project::new(&[("a.flang", broken), ("b.flang", UNTIDY)]);
    let output = project.flang(&["fmt", "."]);
    assert_eq!(output.code, 1);
    assert!(output.stderr.starts_with("FLANG_PARSE in file ./a.flang, line 4, column 5"), "{output}");
    assert_eq!([read(&project, "a.flang"), read(&project, "b.flang")], [broken, TIDY]);
}

#[test]
fn a_bad_call_says_what_is_wrong() {
    let project = Project::new(&[("in/a.bx", "x  y")]);
    project.write("cp1251.flang", b"\xEC\xEE\xE4\xF3\xEB\xFC  \xAB\xCC\xBB");
    for (args, message) in [
        (&["in/a.bx"][..], "in/a.bx: this is a Burxt file"),
        (&["in"], "there is no flang file in «in»"),
        (&["absent.flang"], "there is no such file"),
        (&["cp1251.flang"], "not UTF-8 (line 1)"),
        (&["--keywords", "eo", "."], "«eo» is no value for --keywords"),
    ] {
        let output = project.flang(&[&["fmt", "--lang", "en"], args].concat());
        assert!(output.code == 2 && output.stderr.contains(message), "{output}");
    }
}

#[test]
fn a_file_keeps_its_encoding_and_line_ends() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let savings = |text: &str| {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let orders = [u16::to_le_bytes, u16::to_be_bytes];
        let wide = orders
            .into_iter()
            .flat_map(|order| [utf16(&format!("\u{feff}{text}"), order), utf16(&windows, order)]);
        wide.chain([windows.clone().into_bytes()]).collect::<Vec<_>>()
    };
    let project = Project::new(&[]);
    for (untidy, tidy) in savings(UNTIDY).into_iter().zip(savings(TIDY)) {
        project.write("a.flang", untidy);
        assert_eq!(project.flang(&["fmt", "a.flang"]).code, 0);
        assert_eq!(fs::read(project.path().join("a.flang")).unwrap(), tidy);
        assert_eq!(project.flang(&["fmt", "--check", "a.flang"]).code, 0);
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive_and_a_read_only_file_is_refused() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::new(&[("in/real.flang", UNTIDY), ("locked.flang", UNTIDY)]);
    let [real, link, locked] =
        ["in/real.flang", "link.flang", "locked.flang"].map(|it| project.path().join(it));
    symlink("in/real.flang", &link).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o750)).unwrap();
    fs::set_permissions(&locked, fs::Permissions::from_mode(0o444)).unwrap();
    let output = project.flang(&["fmt", "--lang", "en", "locked.flang", "link.flang"]);
    assert!(output.code == 2 && output.stderr.contains("cannot write locked.flang"), "{output}");
    assert_eq!([read(&project, "in/real.flang"), read(&project, "locked.flang")], [TIDY, UNTIDY]);
    assert!(link.is_symlink());
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o750);
}

#[test]
fn an_imported_type_is_not_taken_for_a_built_in_one() {
    let user = "использует «М» из \"m.flang\"\nтип «Т» это вес → нат\n";
    let project = Project::new(&[("m.flang", "модуль «М»\nтип вес это строка\n"), ("a.flang", user)]);
    assert_eq!(project.flang(&["fmt", "--keywords", "en", "a.flang"]).code, 0);
    assert_eq!(read(&project, "a.flang"), "uses «М» from \"m.flang\"\ntype «Т» is вес → nat\n");
}

#[test]
fn translation_names_the_declarations_that_it_leaves() {
    let output = flang_fed(ROOT, &["fmt", "--keywords", "en", "-"], "модуль «М»\nпроцесс  «П»\n");
    assert_eq!((output.code, &*output.stdout), (0, "module «М»\nпроцесс  «П»\n"));
    assert!(output.stderr.starts_with("FLANG_UNSUPPORTED"), "{output}");
}

fn assert_formatted(directory: &str) {
    let output = flang_in(ROOT, &["fmt", "--check", directory]);
    assert_eq!(output.code, 0, "run `flang fmt {directory}`\n{output}");
}

#[test]
fn the_examples_are_formatted() {
    assert_formatted("examples");
}

#[test]
fn the_standard_library_is_formatted() {
    assert_formatted("stdlib");
}

/// A copy of the flang files in a directory of this repository.
fn copy_of(directory: &str) -> Project {
    let (project, root) = (Project::new(&[]), Path::new(ROOT).join(directory));
    let paths: Vec<PathBuf> = fs::read_dir(&root).unwrap().map(|entry| entry.unwrap().path()).collect();
    for path in paths.iter().filter(|path| path.extension().is_some_and(|it| it == "flang")) {
        project.write(path.file_name().unwrap().to_str().unwrap(), fs::read(path).unwrap());
    }
    project
}

/// Takes the programs through both languages twice, and asks for the same `verdicts` at the end.
fn assert_translation_keeps<T: PartialEq + std::fmt::Debug>(
    directory: &str,
    verdicts: impl Fn(&Project) -> T,
) {
    let project = copy_of(directory);
    let original = verdicts(&project);
    for lang in ["ru", "en", "ru", "en"] {
        for args in [&["fmt", "--keywords", lang, "."][..], &["fmt", "--check", "--keywords", lang, "."]] {
            let output = project.flang(args);
            assert_eq!(output.code, 0, "{output}");
        }
    }
    assert_eq!(verdicts(&project), original, "{directory}");
}

#[test]
fn translation_keeps_the_results_of_examples() {
    for directory in ["examples", "stdlib", "tests/programs"] {
        assert_translation_keeps(directory, |project| {
            let ledger = project.flang(&["test", "--no-check", "--ledger", "."]);
            assert!(ledger.stdout.lines().count() > 1, "{ledger}");
            (ledger.code, ledger.stdout)
        });
    }
}

#[cfg(feature = "z3")]
#[test]
fn translation_keeps_the_verdicts() {
    for directory in ["examples", "stdlib", "tests/programs"] {
        assert_translation_keeps(directory, |project| {
            let output = project.flang(&["check", "--proof", "--json", "--effort", "0", "."]);
            let mut verdicts = Vec::new();
            for line in output.stdout.lines() {
                let report: serde_json::Value = serde_json::from_str(line).unwrap();
                for (list, key) in [("claims", "verdict"), ("diagnostics", "code"), ("faults", "status")] {
                    // A translated import is no longer the library, and so has its own faults listed.
                    let is_own = |it: &&serde_json::Value| list != "faults" || it["file"] == report["file"];
                    let entries = report[list].as_array().into_iter().flatten().filter(is_own);
                    verdicts
                        .extend(entries.map(|it| format!("{} {} {}", report["file"], it["name"], it[key])));
                }
            }
            assert!(verdicts.len() > 5, "{output}");
            verdicts
        });
    }
}
