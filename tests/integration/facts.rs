//! `flang facts`, and the same through the library.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use flang_verify::Rule;
use serde_json::{Value, json};

use crate::common::{FLANG, Output, Project, flang_fed, isolated};

const RULE: &str = "\
модуль «Склад»

объект «Коробка»
  масса: вес
  штук: нат

тотальная функция «Штук всего»
  принимает коробки: список «Коробка»
  возвращает число
  свёртка коробки начиная с 0 как сумма и коробка → сумма плюс коробка.штук

тотальная функция «Первая»
  принимает коробки: список «Коробка»
  возвращает «Коробка»
  голова коробки

тотальная функция «На штуку»
  принимает коробка: «Коробка»
  возвращает число
  требует «не тяжелее центнера» коробка.масса не больше 100
  обеспечивает «не больше массы» не (результат больше коробка.масса)
  коробка.масса делить на коробка.штук

тотальная функция «Следующий»
  принимает номер: точное целое
  возвращает точное целое
  номер плюс 1

тотальная функция «Нечестная»
  принимает н: нат
  возвращает число
  «На штуку» от (запись «Коробка» с масса равным н и штук равным 1)

функция «Обычная»
  принимает н: нат
  возвращает нат
  н

тотальная функция «Посредник»
  принимает н: нат
  возвращает нат
  «Обычная» от н

тотальная функция «Вечная»
  принимает н: нат
  возвращает нат
  «Вечная» от н
";

const FACTS: &str = r#"{
  "коробки": [{"масса": 2.5, "штук": 3, "лишнее": null}, {"штук": 4, "масса": 0.1}],
  "первая": {"штук": 3.0, "масса": 2.50}, "пустая": {"масса": 0, "штук": 0}, "без штук": {"масса": 1, "штук": 0},
  "тяжёлая": {"масса": 101, "штук": 1}, "ничего": [], "кривые": [{"масса": 1, "штук": 1}, {"масса": 1, "штук": 1.00000000000000000001}],
  "н": 500, "номер": 9007199254740993, "ноль": -0, "слово": "да"
}"#;

fn facts(claims: &[&str], snapshot: &str, flags: &[&str]) -> Output {
    let (project, claims) = (Project::new(&[("rule.flang", RULE)]), json!(claims).to_string());
    flang_fed(
        project.path(),
        &[&["facts", "rule.flang", "--facts", "-", "--claims", &claims], flags].concat(),
        snapshot,
    )
}

#[test]
fn each_claim_gets_its_status_and_its_reason() {
    #[rustfmt::skip]
    let rows = [
        ("«Штук всего» от коробки равно 7", "verified", "«Штук всего» от факта «коробки» = 7; требование «равно 7» выполнено"),
        ("«Первая» of коробки equals fact первая", "verified", "= {\"масса\":2.5,\"штук\":3};"),
        ("поле масса факта первая не больше 2.5", "verified", "поле «масса» факта «первая» = 2.50;"),
        ("«На штуку» от пустая равно «На штуку» от пустая", "verified", "= NaN;"),
        ("«Следующий» от номер равно 9007199254740994", "verified", "= 9007199254740994;"),
        ("факт номер больше 9007199254740992", "verified", ""),
        ("поле штук факта первая больше факт н", "refuted", "= 3.0, а утверждение требует «больше 500»; правая часть — факт «н». Исходные факты — «первая»: штук = 3.0, масса = 2.50; «н»: 500"),
        ("«На штуку» от пустая не больше 1", "refuted", "= NaN,"),
        ("«На штуку» от пустая равно \"NaN\"", "refused", "типы различны"),
        ("факт ноль равно 0", "refuted", "= -0,"),
        ("факт слово равно да", "refused", "типы различны, слева «да», справа да"),
        ("факт н", "refused", "не удалось разобрать утверждение: "),
        ("факт н равно да или да", "refused", "не удалось разобрать часть утверждения «да или да»"),
        ("факт м равно 1", "refused", "не передан факт «м»"),
        ("«Первая» от ящики равно 1", "refused", "не передан факт «ящики» для аргумента «коробки»"),
        ("поле цвет факта первая равно 1", "refused", "у факта «первая» нет поля «цвет»"),
        ("«Вторая» от коробки равно 1", "refused", "функция «Вторая» не найдена в программе"),
        ("«Обычная» от н равно 1", "refused", "функция «Обычная» не помечена как «тотальная»; факт-чекинг"),
        ("«Посредник» от н равно 500", "refused", "функция «Обычная» не помечена как «тотальная» (через «Посредник»);"),
        ("«Вечная» от н равно 1", "refused", "вычисление «Вечная» прервано лимитом"),
        ("«Первая» от коробки, н равно 1", "refused", "функция «Первая» принимает 1 аргумент(ов), а в утверждении их 2"),
        ("«Штук всего» от кривые равно 2", "refused", "остановлено: кривые[1].штук: ожидалось значение типа нат, получено 1.00000000000000000001 [FLANG_TYPE]"),
        ("«Первая» от ничего не равно 1", "refused", "[FLANG_BUILTIN_ARGS]"),
        ("«На штуку» от тяжёлая больше 0", "refused", "[FLANG_PRECONDITION]"),
        ("«Нечестная» от н больше 0", "refused", "[FLANG_PRECONDITION]"),
        ("«На штуку» от без штук больше 0", "refused", "[FLANG_PROPERTY]"),
        ("факт слово больше 1", "refused", "сравнение невозможно: "),
    ];
    let output = facts(&rows.map(|(claim, ..)| claim), FACTS, &[]);
    let answer = output.json();
    assert_eq!((output.code, &answer["ok"]), (1, &json!(false)));
    for (at, (claim, status, why)) in rows.into_iter().enumerate() {
        let result = &answer["results"][at];
        assert_eq!(
            (&result["status"], &result["holds"]),
            (&json!(status), &json!(status == "verified")),
            "{claim}: {}",
            result["why"]
        );
        assert!(result["why"].as_str().unwrap().contains(why), "{claim}: {}", result["why"]);
    }
}

#[test]
fn an_answer_lists_its_steps_and_both_hashes() {
    let output = facts(
        &["«Штук всего» от тара не меньше 1"],
        r#"{"тара": [{"масса": 1e2, "штук": 2}]}"#,
        &["--pretty"],
    );
    insta::assert_snapshot!(output);
}

#[test]
fn a_snapshot_that_is_read_on_two_threads_gets_the_same_steps() {
    let claims = [
        "«Штук всего» от коробки равно 7",
        "«Штук всего» от кривые равно 2",
        "«Первая» от ничего равно первая",
        "«Штук всего» от нету равно 0",
    ];
    let answer =
        |snapshot: &str| serde_json::from_str::<Value>(&facts(&claims, snapshot, &[]).stdout).unwrap();
    let (small, large) = (answer(FACTS), answer(&(FACTS.to_owned() + &" ".repeat(2 << 20))));
    assert_eq!(small["results"][0]["status"], "verified");
    assert_eq!(large["results"], small["results"]);
    assert_ne!(large["factsSha256"], small["factsSha256"]);
}

#[test]
fn the_hashes_are_what_sha256sum_gives() {
    let project = Project::new(&[("rule.flang", RULE), ("facts.json", FACTS)]);
    let shell =
        |script| Output::of(isolated("sh", project.path()).args(["-c", script])).stdout[..64].to_owned();
    let answer = project
        .flang(&["facts", "rule.flang", "--facts", "facts.json", "--claims", r#"["1 равно 1"]"#])
        .json();
    assert_eq!(answer["factsSha256"], shell("shasum -a 256 facts.json || sha256sum facts.json"));
    assert_eq!(
        answer["programSha256"],
        shell("h() { shasum -a 256 || sha256sum; }; h < rule.flang | cut -c1-64 | h")
    );
}

#[test]
fn a_limit_or_a_repeated_key_refuses_and_a_bad_call_exits_2() {
    let claim = ["«Штук всего» от коробки равно 7"];
    let why = |output: Output| (output.code, output.json()["results"][0]["why"].as_str().unwrap().to_owned());
    let (code, limit) = why(facts(&claim, FACTS, &["--steps", "2"]));
    assert!(code == 1 && limit.starts_with("вычисление «Штук всего» прервано лимитом: "), "{limit}");
    let (code, repeated) =
        why(facts(&claim, r#"{"коробки": [], "коробки": [{"масса": 1, "штук": 7}]}"#, &[]));
    assert!(code == 1 && repeated.contains("ключ «коробки» повторяется"), "{repeated}");

    assert_eq!(["[]", "{", ""].map(|snapshot| facts(&claim, snapshot, &[]).code), [2; 3]);
    let project = Project::new(&[("rule.flang", RULE), ("broken.flang", "функция")]);
    let code = |file, claims| project.flang(&["facts", file, "--claims", claims]).code;
    let truth = r#"["1 равно 1"]"#;
    assert_eq!([truth, "[]", "[1]"].map(|claims| code("rule.flang", claims)), [0, 2, 2]);
    assert_eq!([code("broken.flang", truth), facts(&[], FACTS, &["--batch"]).code], [2, 2]);
}

#[test]
fn a_batch_answers_each_line_before_the_next_arrives() {
    let project = Project::new(&[("rule.flang", RULE)]);
    let mut command = isolated(FLANG, project.path());
    command.args(["facts", "rule.flang", "--batch", "--claims", r#"["факт н меньше 5"]"#]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let lines: [(&[u8], _); 5] = [
        ("{\"н\": 1}\n".as_bytes(), "verified"),
        (b"{\n", "refused"),
        (b"\n", "refused"),
        (b"\xff\n", "refused"),
        ("{\"н\": 9}\r\n".as_bytes(), "refuted"),
    ];
    for (line, status) in lines {
        input.write_all(line).unwrap();
        let answer: Value = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        assert_eq!(answer["results"][0]["status"], status);
    }
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn the_library_gives_the_answer_of_the_command_on_any_thread() {
    let claims = ["«Штук всего» от коробки равно 7"];
    let project = Project::new(&[("rule.flang", RULE)]);
    let rule = Rule::open(project.path().join("rule.flang")).unwrap();
    let question = rule.question(&claims);
    let decision =
        std::thread::scope(|scope| scope.spawn(|| question.decide(FACTS.as_bytes())).join().unwrap());
    assert!(decision.is_allowed());
    assert_eq!(decision.json(), facts(&claims, FACTS, &[]).stdout.trim_end());
    assert!(!question.decide(b"not JSON").is_allowed());
    assert!(!rule.question(&[]).decide(b"{}").is_allowed());
    assert!(Rule::from_source("функция").err().unwrap().to_string().starts_with("FLANG_PARSE"));
}

#[test]
fn money_is_read_and_compared_digit_for_digit() {
    let rule = "total function «Tax» accepts sum: decimal 2 returns decimal 2\n  round sum times 0.0825 to 2 half even";
    let rows = [
        ("«Tax» of text equals 4.95", "verified"),
        ("«Tax» of digits equals \"4.95\"", "verified"),
        ("«Tax» of text is less than fact limit", "verified"),
        ("«Tax» of text is greater than fact limit", "refuted"),
        ("«Tax» of text equals 4.9500000000000000001", "refuted"),
        ("«Tax» of long equals 4.95", "refused"),
    ];
    let (project, claims) = (Project::new(&[("rule.flang", rule)]), json!(rows.map(|row| row.0)).to_string());
    let snapshot = r#"{"text": "59.97", "digits": 59.97, "long": "59.971", "limit": "5"}"#;
    let answer =
        flang_fed(project.path(), &["facts", "rule.flang", "--facts", "-", "--claims", &claims], snapshot)
            .json();
    for (at, (claim, status)) in rows.into_iter().enumerate() {
        assert_eq!(answer["results"][at]["status"], status, "{claim}: {}", answer["results"][at]["why"]);
    }
}

/// The status of each claim, and its reason.
fn decide(rule: &str, claims: &[&str], snapshot: Value) -> Vec<(String, String)> {
    let rule = Rule::from_source(rule).unwrap();
    let decision = rule.question(claims).decide(snapshot.to_string().as_bytes());
    let answer: Value = serde_json::from_str(decision.json()).unwrap();
    let part = |result: &Value, key: &str| result[key].as_str().unwrap().to_owned();
    answer["results"].as_array().unwrap().iter().map(|it| (part(it, "status"), part(it, "why"))).collect()
}

#[test]
fn only_things_of_one_type_are_compared() {
    let rule = "type «Light»\n  variant «Go»\n  variant «Halt»\ntype «Door»\n  variant «Shut»\n\
        total function «Signal» accepts n: nat returns «Light»\n  variant «Halt»\n\
        total function «Gate» accepts n: nat returns «Door»\n  variant «Shut»\n\
        total function «Counts» accepts n: nat returns list nat\n  []\n\
        total function «Words» accepts n: nat returns list string\n  []\n\
        total function «Same» of «T» accepts x: «T» returns «T»\n  x\n\
        total function «Differ» of «T» accepts x: «T», y: «T» returns boolean\n  x is not equal to y\n";
    let snapshot = json!({
        "n": 1, "word": "1", "none": null, "go": { "variant": "Go" }, "shut": { "variant": "Shut" },
        "flat": { "вариант": "Go" }, "halt": { "variant": "Halt", "fields": {} }, "counts": [1], "words": ["1"],
        "grid": [[1]], "ragged": [[1], ["1"]], "full": { "id": 1, "note": "a" }, "bare": { "id": 1 },
        "blank": { "id": 1, "note": null }, "textual": { "id": "1" }, "foreign": { "name": 1 },
    });
    #[rustfmt::skip]
    let rows = [
        ("«Signal» of n", "\"Halt\"", "refuted"), ("«Signal» of n", "\"Stop\"", "refused"), ("«Signal» of n", "null", "refused"),
        ("«Signal» of n", "fact shut", "refused"), ("«Signal» of n", "«Gate» of n", "refused"),
        ("«Counts» of n", "«Words» of n", "refused"), ("«Counts» of n", "fact words", "refused"),
        ("«Same» of counts", "fact words", "refused"), ("«Same» of go", "«Gate» of n", "refused"),
        ("«Differ» of n, word", "false", "refused"), ("«Differ» of counts, words", "false", "refused"),
        ("fact n", "fact word", "refused"), ("fact n", "true", "refused"), ("fact none", "\"a\"", "refused"),
        ("1", "null", "refused"), ("fact counts", "fact words", "refused"), ("fact grid", "fact ragged", "refused"),
        ("fact bare", "fact textual", "refused"), ("fact bare", "fact foreign", "refused"),
        ("fact bare", "fact go", "refused"), ("fact go", "fact flat", "refused"),
        ("«Signal» of n", "fact go", "verified"), ("«Counts» of n", "fact counts", "verified"),
        ("«Differ» of go, halt", "false", "verified"), ("fact go", "fact halt", "verified"),
        ("field note of fact full", "null", "verified"), ("fact full", "fact blank", "verified"),
        ("fact full", "fact bare", "verified"), ("field note of fact blank", "null", "refuted"),
        ("fact bare", "fact blank", "refuted"),
    ];
    for (left, right, status) in rows {
        let claims = [format!("{left} does not equal {right}"), format!("{right} does not equal {left}")];
        for (found, why) in decide(rule, &claims.each_ref().map(String::as_str), snapshot.clone()) {
            assert_eq!(found, status, "{}: {why}", claims[0]);
        }
    }
}

#[test]
fn a_misspelt_key_does_not_pass_for_an_absent_field() {
    let rule = "object «Parcel»\n  hold_reason may be string\n  hold_reasons may be string\n\
        total function «Count» accepts parcels: list «Parcel» returns nat\n  1\n";
    let answer =
        |parcel| decide(rule, &["«Count» of parcels equals 1"], json!({ "parcels": [parcel] })).remove(0);
    let (status, why) = answer(json!({ "holdReason": "customs" }));
    assert!(status == "refused" && why.contains("«holdReason»") && why.contains("«hold_reason»"), "{why}");
    assert_eq!(answer(json!({ "hold_reasons": "customs", "weight": 1 })).0, "verified");
    assert_eq!(answer(json!({ "holdReason": 1, "hold_reason": null, "hold_reasons": null })).0, "verified");
}

#[test]
fn a_postcondition_that_cannot_be_evaluated_approves_nothing() {
    let rule = "total function «Twice» accepts n: nat returns number\n  \
        ensures «even» there is half, such that result equals (half plus half)\n  n plus n\n\
        total function «Outer» accepts n: nat returns number\n  «Twice» of n\n";
    for (status, why) in decide(rule, &["«Twice» of n equals 2", "«Outer» of n equals 2"], json!({ "n": 1 }))
    {
        assert_eq!(status, "refused", "{why}");
    }
}
