//! `flang fix`: what it writes, what it leaves alone, and how it exits.

use crate::common::{Output, Project};

const GAIN: &str = "\
module «Mixer»

// Kept as it is.
total function «Gain»
  accepts level:   number // in steps
  returns number
  // The amplifier burns otherwise.
  ensures «not below zero» result is at least 0
  if level is less than 0 then 0 else level
";

const CALLERS: &str = "
total function «Channel» accepts step: number, name: string returns number
  let chosen equals if empty name then 0 else step
  «Gain» of chosen

total function «Desk» accepts steps: list number, spare: number returns list number
  add spare to (map steps as step -> «Channel» of step and \"a\")
";

const REST: &str = "\
total function «Rest» accepts stock: nat, sold: nat returns number
  ensures «never short» result is at least 0
  stock minus sold
";

/// Its example shows that the level is whole.
fn gain_in_steps() -> String {
    GAIN.replace("  if level", "  example «two steps»\n    given level equals 2\n    expected 2\n  if level")
}

fn text(project: &Project, name: &str) -> String {
    std::fs::read_to_string(project.path().join(name)).unwrap()
}

fn fix(source: &str, flags: &[&str]) -> (Output, String) {
    let project = Project::new(&[("a.flang", source)]);
    let output = project.flang(&[&["fix", "a.flang"], flags].concat());
    (output, text(&project, "a.flang"))
}

/// The repaired text, once `check --proof` has passed it and a second `fix` has left it alone.
fn proved(source: &str, flags: &[&str]) -> String {
    let (output, fixed) = fix(source, flags);
    assert_eq!(output.code, 0, "{fixed}\n{output}");
    assert_ne!(fixed, source);
    let project = Project::new(&[("a.flang", &fixed)]);
    for command in [["check", "--proof"], ["fix", "--diff"]] {
        let output = project.flang(&[command[0], "a.flang", command[1]]);
        assert_eq!(output.code, 0, "{fixed}\n{output}");
    }
    fixed
}

fn verdicts(source: &str) -> Vec<String> {
    let report =
        Project::new(&[("a.flang", source)]).flang(&["check", "a.flang", "--proof", "--json"]).json();
    let claims = report["claims"].as_array().unwrap().iter();
    claims.map(|claim| claim["verdict"].as_str().unwrap().replace("-induction", "")).collect()
}

#[test]
fn each_kind_changes_only_its_own_place() {
    let not_nan = "level is not equal to (0 divided by 0)";
    assert_eq!(proved(&gain_in_steps(), &[]), gain_in_steps().replace(":   number", ":   integer"));
    assert_eq!(proved(GAIN, &["--kind", "type"]), GAIN.replace(":   number", ":   weight"));
    assert_eq!(
        proved(GAIN, &["--kind", "precondition"]),
        GAIN.replace("  // The amp", &format!("  requires «so that not below zero» {not_nan}\n  // The amp"))
    );
    assert_eq!(
        proved(GAIN, &["--kind", "claim"]),
        GAIN.replace("» result", &format!("» {not_nan} implies result"))
    );
}

#[test]
fn line_ends_and_the_encoding_are_kept() {
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let project = Project::new(&[]);
    project.write("a.flang", utf16(GAIN));
    assert_eq!(project.flang(&["fix", "a.flang", "--kind", "precondition"]).code, 0);
    let expected = fix(GAIN, &["--kind", "precondition"]).1;
    assert_eq!(std::fs::read(project.path().join("a.flang")).unwrap(), utf16(&expected));
}

#[test]
fn a_diff_writes_nothing_and_is_not_green() {
    let (output, after) = fix(&gain_in_steps(), &["--diff"]);
    assert_eq!((output.code, after), (1, gain_in_steps()), "{output}");
    assert!(output.stdout.starts_with("--- a.flang\n+++ a.flang\n@@ "), "{output}");
    let changed: Vec<_> = output.stdout.lines().skip(2).filter(|it| it.starts_with(['-', '+'])).collect();
    assert_eq!(
        changed,
        ["-  accepts level:   number // in steps", "+  accepts level:   integer // in steps"]
    );
}

#[test]
fn a_file_that_cannot_be_written_is_an_error_and_reports_no_repair() {
    let project = Project::new(&[("a.flang", GAIN)]);
    let path = project.path().join("a.flang");
    let mut permissions = std::fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    let output = project.flang(&["fix", "a.flang"]);
    assert_eq!((output.code, output.stdout.as_str(), text(&project, "a.flang").as_str()), (2, "", GAIN));
}

#[test]
fn a_type_is_narrowed_through_callers_and_only_where_it_flows() {
    let source = format!("{GAIN}{CALLERS}");
    let expected = source
        .replace("level:   number", "level:   integer")
        .replace("step: number", "step: integer")
        .replace("steps: list number", "steps: list of integer");
    assert_eq!(proved(&source, &[]), expected);
}

#[test]
fn a_type_stays_unless_the_source_allows_that_its_numbers_are_whole() {
    let halving = format!(
        "{GAIN}\ntotal function «Soft» accepts x: number returns number\n  «Gain» of (x divided by 2)\n"
    );
    let example = GAIN
        .replace("  if level", "  example «half»\n    given level equals 0.5\n    expected 0.5\n  if level");
    let law = format!(
        "{GAIN}\nproposition «twice is once»\n  for all x: number\n  claim («Gain» of («Gain» of x)) equals («Gain» of x)\n"
    );
    let share = gain_in_steps().replace("level equals 2\n    expected 2", "level equals 1\n    expected 1");
    let share = share.replace("else level", "else if level is greater than 1 then 1 else level");
    for source in
        [halving, example, law, share, gain_in_steps().replace(":   number", ": money"), GAIN.into()]
    {
        let fixed = proved(&source, &[]);
        assert!(
            fixed.contains("level is not equal to (0 divided by 0)") && !fixed.contains("integer"),
            "{fixed}"
        );
    }
}

#[test]
fn an_importer_is_never_broken_and_is_edited_only_if_it_is_named() {
    let importer = format!("module «Studio»\n  uses «Mixer» from \"../mixer.flang\"\n{CALLERS}");
    let mixer = &gain_in_steps();
    let files = [(".flangrc", ""), ("mixer.flang", mixer), ("app/studio.flang", &importer)];
    for (target, is_narrowed) in [("mixer.flang", false), (".", true)] {
        let project = Project::new(&files);
        let output = project.flang(&["fix", target]);
        assert_eq!(output.code, 0, "{output}");
        assert_eq!(text(&project, "mixer.flang").contains("integer"), is_narrowed, "{output}");
        assert_eq!(text(&project, "app/studio.flang") != importer, is_narrowed, "{output}");
        assert_eq!(project.flang(&["check", ".", "--proof"]).code, 0);
    }
    let project = Project::new(&files);
    let output = project.flang(&["fix", "app/studio.flang"]);
    assert_eq!((output.code, &text(&project, "mixer.flang")), (1, mixer), "{output}");
    assert!(output.stdout.contains("is not repaired: it is in the import"), "{output}");
}

#[test]
fn an_ordinary_counterexample_is_repaired_only_by_name() {
    let (output, after) = fix(REST, &[]);
    assert_eq!((output.code, after.as_str()), (1, REST));
    assert!(output.stdout.contains("an ordinary input breaks it"), "{output}");
    assert!(output.stdout.contains("--claim 'never short' --of Rest"), "{output}");
    let fixed = proved(REST, &["--claim", "never short", "--of", "Rest"]);
    assert!(fixed.contains("  requires «so that never short» sold is at most stock\n"), "{fixed}");
    let (output, after) = fix(REST, &["--claim", "never shirt"]);
    assert_eq!((output.code, after.as_str()), (2, REST));
}

#[test]
fn no_repair_silences_the_ordinary_counterexample_of_another_claim() {
    let whole = GAIN.replace(
        "  if level",
        "  ensures «whole steps» level is at least 1 implies (result modulo 1) is at most 0\n  if level",
    );
    let whole = whole
        .replace("level is at least 1 implies", "level is at least 1 and also level is at most 9 implies");
    let (output, fixed) = fix(&whole, &[]);
    assert_eq!((output.code, verdicts(&fixed)), (1, vec!["proved".into(), "violated".into()]), "{fixed}");
    assert!(fixed.contains("level:   number"), "{fixed}");
    let (output, after) = fix(
        &whole.replace("level is less than 0 then 0", "level is less than -1 then 0"),
        &["--kind", "type"],
    );
    assert!(output.code == 1 && after.contains("level:   number"), "{output}");

    let two =
        REST.replace("  stock minus", "  ensures «one short at most» result is at least -1\n  stock minus");
    let (output, fixed) = fix(&two, &["--claim", "never short"]);
    assert_eq!((output.code, verdicts(&fixed)), (1, vec!["proved".into(), "violated".into()]), "{fixed}");
    let (output, after) = fix(&two, &["--claim", "never short", "--kind", "precondition"]);
    assert_eq!((output.code, after), (1, two.clone()));
    assert!(output.stdout.contains("«one short at most» of function «Rest» could be hidden"), "{output}");
    proved(&two, &["--claim", "never short", "--claim", "one short at most"]);
}

#[test]
fn a_premise_that_an_interface_shares_silences_no_class() {
    let source = "\
interface «Priced»
  method «Cost» accepts count: big integer returns big integer
    ensures «not negative» result is at least 0

class «Ticket» implements «Priced»
  seat: string
  method «Cost» accepts count: big integer returns big integer
    count times 3
";
    let (output, after) = fix(source, &["--claim", "not negative", "--kind", "claim"]);
    assert_eq!((output.code, after.as_str()), (1, source), "{output}");
    assert!(
        output.stdout.contains("«not negative — Ticket» of function «Ticket: Cost» could be hidden"),
        "{output}"
    );
}

#[test]
fn no_repair_hides_a_fault() {
    let source = "\
total function «Pick» accepts place: number returns number
  ensures «not negative» result is at least 0
  if place is at least 1 and also place is at most 2 then item place in [5, 6] else if place is less than 0 then 0 else place
";
    let (output, fixed) = fix(source, &[]);
    assert_eq!((output.code, verdicts(&fixed)), (0, vec!["proved".into()]), "{output}");
    assert!(fixed.contains("place: number") && output.stderr.contains("FLANG_FAULT"), "{fixed}\n{output}");
}

#[test]
fn a_claim_about_special_numbers_is_not_emptied() {
    let source =
        GAIN.replace("» result is at least 0", "» level equals (0 divided by 0) implies result equals 0");
    let (output, after) = fix(&source, &[]);
    assert_eq!((output.code, after), (1, source), "{output}");
}

#[test]
fn a_known_finding_that_is_not_repaired_is_not_green() {
    let source = "total function «Same» accepts n: nat returns number\n  ensures «no minus» result equals 0 or result is greater than 0\n  n\n";
    let project = Project::new(&[("a.flang", source)]);
    assert_eq!(project.flang(&["baseline", "a.flang"]).code, 0);
    assert_eq!(project.flang(&["fix", "a.flang", "--kind", "type"]).code, 3);
    let output = project.flang(&["fix", "a.flang"]);
    assert!(output.code == 0 && output.stderr.contains("FLANG_BASELINE"), "{output}");
}

#[test]
fn a_special_number_is_ruled_out_wherever_it_sits() {
    let source = "\
object «Probe»
  name: string
  reading: number
  backup may be number
  unused: number

type «Shape»
  variant «Dot»
  variant «Line» contains size: number, label: string

type «Tree» of «A»
  variant «Leaf» contains load: number, tag: «A»
  variant «Fork» contains left: «Tree» of «A», right: «Tree» of «A»

total function «Floor» accepts x: number returns number
  if x is less than 0 then 0 else x

total function «Reading» accepts probe: «Probe» returns number
  ensures «reading» result is at least 0
  if probe.backup equals null then «Floor» of probe.reading else «Floor» of probe.backup

total function «First» accepts probes: list «Probe» returns number
  ensures «first» result is at least 0
  if empty probes then 0 else «Floor» of (head probes).reading

total function «Size» accepts shape: «Shape» returns number
  ensures «size» result is at least 0
  match shape
    case variant «Dot» then 0
    case variant «Line» with size as size then «Floor» of size

total function «Twice» accepts shape: «Shape» returns number
  ensures «twice» result is at least 0
  («Size» of shape) times 2

total function «Leftmost» of «A» accepts tree: «Tree» of «A» returns number
  ensures «leftmost» result is at least 0
  match tree
    case variant «Leaf» with load as load then «Floor» of load
    case variant «Fork» with left as left then «Leftmost» of left
";
    let fixed = proved(source, &[]);
    assert!(
        fixed.contains("(probe.backup equals null or probe.backup is not") && !fixed.contains(".unused"),
        "{fixed}"
    );
    assert!(
        fixed.contains("«first» (for all x from probes: x.reading is not equal to (0 divided by 0)) implies"),
        "{fixed}"
    );
    assert_eq!(fixed.matches("total function «Shape is ordinary»").count(), 1, "{fixed}");
}

#[test]
fn recursive_functions_their_callers_and_their_theorems_are_repaired_in_russian() {
    let source = "\
модуль «Ряды»

тотальная функция «Чётные» принимает мест: нат возвращает список строки
  обеспечивает «чётных по счёту» (длина результат) равна мест
  если мест не больше 0 то [] иначе приписать \"ч\" к («Нечётные» от (мест минус 1))

тотальная функция «Нечётные» принимает мест: нат возвращает список строки
  обеспечивает «нечётных по счёту» (длина результат) равна мест
  если мест не больше 0 то [] иначе приписать \"н\" к («Чётные» от (мест минус 1))

тотальная функция «Ряд» принимает длина: нат возвращает список строки
  обеспечивает «ряд по счёту» (длина результат) равна «длина»
  «Чётные» от «длина»

теорема «ряд по счёту»
  дано длина: нат
  утверждаем (длина результат) равна «длина»
  следовательно доказано

утверждение «ноль не прибавляет»
  для всех х: число
  утверждаем (х плюс 0) равно х
";
    let fixed = proved(source, &["--kind", "claim"]);
    assert_eq!(fixed.matches("«длина» не равно -0 влечёт (длина результат)").count(), 2, "{fixed}");
    assert!(fixed.contains("  таких что х не равно -0\n"), "{fixed}");
    proved(source, &[]);
}

#[test]
fn an_invariant_is_kept_by_a_precondition_that_reaches_the_callers() {
    let source = "\
class «Tank»
  level: number
  always «not below empty» level is at least 0

  method «Set» accepts wanted: money
    level becomes if wanted is less than 0 then 0 else wanted

total function «Level after» accepts asked: number returns number
  («Tank: Set» of (record «Tank» with level equal to 0) and asked).level

total function «New» accepts start: money returns «Tank»
  record «Tank» with level equal to (if start is less than 0 then 0 else start)
";
    let fixed = proved(source, &[]);
    assert_eq!(fixed.matches("requires «so that not below empty after»").count(), 3, "{fixed}");
    assert!(fixed.contains("  always «not below empty» level is at least 0\n"), "{fixed}");
}

#[test]
fn a_run_that_is_cut_short_writes_nothing_unchecked() {
    let (output, after) = fix(GAIN, &["--timeout", "0.000001"]);
    assert!(output.code != 0 && after == GAIN, "{output}");
}
