//! Sources, facts and settings as people save and type them.

use sha2::{Digest, Sha256};

use crate::common::{Output, Project, flang_fed};

const RULE: &str = "\
модуль «Заказы»
  использует «Общий счёт»

тотальная функция «Мой итог»
  принимает заказ: «Заказ»
  возвращает число
  если заказ.счёт не больше 10
    то свёртка [1, 2] начиная с заказ.счёт как сумма и х -> сумма плюс х
    иначе 0
";
const IMPORT: &str = "модуль «Общий счёт»\n\nобъект «Заказ»\n  счёт: число\n";
const FACTS: &str = "{\n  \"мой\": { \"счёт\": 4.5 }\n}\n";
const CLAIMS: &str = r#"["«Мой итог» от мой равно 7.5"]"#;

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

fn windows_1251(text: &str) -> Vec<u8> {
    let byte = |letter| match letter {
        'А'..='я' => (letter as u32 - 'А' as u32) as u8 + 0xC0,
        'ё' => 0xB8,
        _ => letter as u8,
    };
    text.chars().map(byte).collect()
}

type Save = fn(&str) -> Vec<u8>;

const WAYS_TO_SAVE: [(&str, Save); 10] = [
    ("clean", |text| text.into()),
    ("BOM", |text| format!("\u{feff}{text}").into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("UTF-16 LE, BOM", |text| utf16(&format!("\u{feff}{text}").replace('\n', "\r\n"), u16::to_le_bytes)),
    ("UTF-16 BE, BOM", |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes)),
    ("tabs", |text| text.replace("  ", "\t").into()),
    ("no-break spaces", |text| text.replace(' ', "\u{a0}").into()),
    ("narrow and unseen spaces", |text| text.replace(' ', "\u{202f}\u{200b}").into()),
    ("decomposed", |text| text.replace('й', "и\u{306}").replace('ё', "е\u{308}").into()),
    ("no final newline", |text| text.trim_end().into()),
];

fn project() -> Project {
    Project::new(&[("rule.flang", RULE), ("common.flang", IMPORT), ("facts.json", FACTS)])
}

fn decide(project: &Project, claims: &str, lang: &str) -> Output {
    project.flang(&["facts", "rule.flang", "--facts", "facts.json", "--claims", claims, "--lang", lang])
}

fn assert_says(output: &Output, words: &str) {
    assert!(output.code != 0 && output.to_string().contains(words), "no «{words}» in {output}");
}

#[test]
fn however_one_file_is_saved_the_answer_is_the_same() {
    let expected = decide(&project(), CLAIMS, "ru").json();
    assert_eq!(expected["ok"], true, "{expected}");
    for (way, save) in WAYS_TO_SAVE {
        for (name, text) in [("rule.flang", RULE), ("common.flang", IMPORT), ("facts.json", FACTS)] {
            let project = project();
            project.write(name, save(text));
            let answer = decide(&project, CLAIMS, "ru").json();
            assert_eq!(answer["results"], expected["results"], "{name}, {way}");
            if name == "facts.json" {
                let hash: String =
                    Sha256::digest(save(text)).iter().map(|byte| format!("{byte:02x}")).collect();
                assert_eq!(answer["factsSha256"], hash, "{way}");
            }
        }
    }
}

#[test]
fn settings_are_read_however_they_are_saved() {
    let project = project();
    for (way, save) in WAYS_TO_SAVE.iter().filter(|(way, _)| !way.contains("unseen")) {
        project.write(".flangrc", save("language = en # свой язык\n"));
        let output = project.flang(&["run", "rule.flang", "--function", "Нет"]);
        assert!(output.stderr.contains("is not in the program"), "{way}: {output}");
    }
}

#[test]
fn strings_stay_as_written() {
    let text = "и\u{306}\u{a0}“1,5” <<a>>";
    let source = format!(
        "function\u{a0}«F»\n\u{a0}accepts s: string\n returns list string\n [s, \"{text}\", \"\"\"\n\u{a0} {text}\n  \u{a0}\n \u{a0}\"\"\"]"
    );
    let args = format!("{{\"s\":\u{a0}\"\\\"{text}\"}}");
    let output =
        Project::new(&[("a.flang", &source)]).flang(&["run", "a.flang", "--function", "F", "--args", &args]);
    assert_eq!(output.json(), serde_json::json!([format!("\"{text}"), text, format!("{text}\n\u{a0}\n")]));
}

#[test]
fn any_other_encoding_is_refused_in_every_file_with_its_line_and_the_fix() {
    let ways: [Save; 4] = [
        windows_1251,
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
        |text| format!("\u{feff}{text}").chars().flat_map(|letter| u32::from(letter).to_le_bytes()).collect(),
    ];
    for save in ways {
        for (name, text) in [("rule.flang", RULE), ("common.flang", IMPORT), ("facts.json", FACTS)] {
            let project = project();
            project.write(name, save(text));
            assert_says(&decide(&project, CLAIMS, "ru"), "): сохраните его в UTF-8");
            assert_says(&decide(&project, CLAIMS, "en"), "the text is not UTF-8 (line ");
        }
        let project = project();
        project.write(".flangrc", save("language = en # свой язык\n"));
        assert_says(&project.flang(&["check", "rule.flang"]), "the text is not UTF-8 (line 1)");
    }
}

#[test]
fn a_typo_in_a_source_is_named_with_its_fix() {
    let cases = [
        ("«Мой итог»", "“Мой итог”", "типографская кавычка “", "put a name in guillemets"),
        ("«Мой итог»", "«Мой итог”", "типографская кавычка ”", "put a name in guillemets"),
        ("«Мой итог»", "<<Мой итог>>", "а не в << и >>", "not between << and >>"),
        ("«Заказ»", "<<Заказ>>", "а не в << и >>", "not between << and >>"),
        ("иначе 0", "иначе 19,99", "напишите 19.99", "write 19.99"),
        ("больше 10", "больше 19,05", "напишите 19.05", "write 19.05"),
        ("иначе 0", "иначе (0,5 плюс 1)", "напишите 0.5", "write 0.5"),
        ("сумма плюс", "\u{63}умма плюс", "буква 'c' латинская", "in Cyrillic, «сумма»"),
        ("как сумма", "как \u{63}умма", "буква 'c' латинская", "in Cyrillic, «сумма»"),
        ("плюс х", "плюс \u{78}", "буква 'x' латинская", "in Cyrillic, «х»"),
        ("«Заказ»", "«З\u{61}каз»", "буква 'a' латинская", "in Cyrillic, «Заказ»"),
        ("заказ.счёт не", "заказ.\u{63}чёт не", "буква 'c' латинская", "in Cyrillic, «счёт»"),
        ("«Общий", "«\u{4f}бщий", "буква 'O' латинская", "in Cyrillic, «Общий»"),
        ("тотальная", "т\u{6f}тальная", "буква 'o' латинская", "in Cyrillic, «тотальная»"),
        ("если", "\u{65}сли", "буква 'e' латинская", "in Cyrillic, «если»"),
        ("не больше", "не больш\u{65}", "буква 'e' латинская", "in Cyrillic, «больше»"),
        ("начиная с", "начиная \u{63}", "буква 'c' латинская", "in Cyrillic, «с»"),
    ];
    let project = project();
    for (clean, typed, russian, english) in cases {
        project.write("rule.flang", RULE.replace(clean, typed));
        assert_says(&decide(&project, CLAIMS, "ru"), russian);
        assert_says(&decide(&project, CLAIMS, "en"), english);
    }
}

#[test]
fn what_only_looks_like_a_typo_keeps_working() {
    let project = project();
    project.write("rule.flang", RULE.replace("сумма", "\u{63}умма").replace("[1, 2]", "[1,2]"));
    project.write("facts.json", r#"{"мой":{"счёт":4.5},"“":[19,99]}"#);
    assert_eq!(decide(&project, CLAIMS, "ru").code, 0);
}

#[test]
fn a_typo_in_facts_or_claims_is_named_with_its_fix() {
    let project = project();
    for (clean, typed, words) in [
        ("4.5", "4,5", "write 4.5"),
        ("\"мой\"", "“мой”", "take straight quotes"),
        ("\"мой\"", "«мой»", "take straight quotes"),
        ("мой", "м\u{6f}й", "in Cyrillic, «мой»"),
        ("счёт", "\u{63}чёт", "in Cyrillic, «счёт»"),
    ] {
        project.write("facts.json", FACTS.replace(clean, typed));
        assert_says(&decide(&project, CLAIMS, "en"), words);
    }
    project.write("facts.json", FACTS);
    for (clean, typed, words) in [
        ("7.5", "7,5", "write 7.5"),
        ("\"", "”", "take straight quotes"),
        ("«Мой итог»", "“Мой итог”", "put a name in guillemets"),
        ("«Мой итог»", "<<Итог>>", "not between << and >>"),
        ("равно", "\u{70}авно", "in Cyrillic, «равно»"),
        ("итог", "ит\u{6f}г", "in Cyrillic, «итог»"),
    ] {
        assert_says(&decide(&project, &CLAIMS.replace(clean, typed), "en"), words);
    }
}

#[test]
fn a_batch_takes_a_bom_and_refuses_utf16_by_name() {
    let (project, line) = (project(), FACTS.replace('\n', "") + "\r\n");
    let batch = |input: &[u8]| {
        flang_fed(
            project.path(),
            &["facts", "rule.flang", "--batch", "--claims", CLAIMS, "--lang", "en"],
            input,
        )
    };
    let output = batch(format!("\u{feff}{line}{}", line.replace(' ', "\u{a0}")).as_bytes());
    assert_eq!((output.code, output.stdout.lines().count()), (0, 2), "{output}");
    assert_says(
        &batch(&utf16(&format!("\u{feff}{line}{line}"), u16::to_le_bytes)),
        "iconv -f utf-16 -t utf-8",
    );
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let output = batch(&utf16(&line.repeat(2), order));
        assert!(output.code == 1 && output.stdout.lines().count() >= 2, "{output}");
        assert!(output.stdout.lines().all(|answer| answer.contains("save it as UTF-8")), "{output}");
    }
}

#[cfg(unix)]
#[test]
fn a_search_follows_links_once_and_takes_any_case_of_an_extension() {
    let rule = "total function «One» returns nat\n  1\n";
    let project = Project::new(&[
        ("rules/plain/a.flang", rule),
        ("rules/b.FLANG", rule),
        ("rules/c.ФЛАНГ", rule),
        ("rules/d.BX", "function one() -> Int { return 1; }\n"),
        ("outside/e.flang", rule),
    ]);
    let link = |name, target| std::os::unix::fs::symlink(target, project.path().join(name)).unwrap();
    link("rules/linked", "../outside");
    link("rules/alias", "plain");
    link("rules/plain/again.flang", "a.flang");
    link("outside/back", "../rules");
    link("rules/notes.txt", "gone");
    let output = project.flang(&["check", "rules", "--proof", "--json"]);
    let file = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["file"].to_string();
    let expected = ["b.FLANG", "c.ФЛАНГ", "d.BX", "linked/e.flang", "plain/a.flang"];
    assert_eq!(
        output.stdout.lines().map(file).collect::<Vec<_>>(),
        expected.map(|name| format!("\"rules/{name}\"")),
        "{output}"
    );
    for dangling in ["rules/shared", "rules/lost.flang"] {
        link(dangling, "gone");
        let output = project.flang(&["check", "rules"]);
        assert!(output.code == 2 && output.stderr.contains(dangling), "{output}");
        std::fs::remove_file(project.path().join(dangling)).unwrap();
    }
}

#[test]
fn the_types_and_the_length_of_other_languages_are_answered() {
    for (ty, body, form) in [("int", "1", "`big integer`"), ("list nat", "x.length", "`length x`")] {
        let project =
            Project::new(&[("f.flang", &format!("function «F» accepts x: {ty} returns nat\n  {body}"))]);
        let output = project.flang(&["check", "f.flang"]);
        assert!(output.stderr.contains(form), "{}", output.stderr);
    }
}
