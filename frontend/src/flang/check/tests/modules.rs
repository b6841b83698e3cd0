use flang_lang::diagnostic::{Lang, Localize};
use flang_lang::ir::{DeclarationId, FunctionId};

use super::{linked, outcome};

const TOOLS: &str = "модуль «Инструменты»
  экспортирует «Открытая», «Вторая», «Цвет»
тип «Цвет»
  вариант «Алый»
функция «Открытая» возвращает нат
  «Скрытая»
функция «Вторая» возвращает нат
  2
функция «Скрытая» возвращает нат
  1
";

const SURROUNDINGS: [(&str, &str); 9] = [
    ("/p/app/tools.flang", TOOLS),
    ("/p/app/a.flang", "модуль «Двойник»"),
    ("/p/app/b.flang", "модуль «Двойник»"),
    ("/p/app/back.flang", "модуль «Обратно»\nиспользует «Корень»"),
    ("/p/app/via.flang", "модуль «Через»\nиспользует «Инструменты» из \"../app/tools.flang\""),
    ("/p/tools.flang", "модуль «Инструменты»"),
    ("/p/up.flang", "модуль «Выше»"),
    ("/p/app/sub/down.flang", "модуль «Ниже»"),
    ("/lib/extra.flang", "модуль «Внешний»"),
];

fn project(root: &str) -> crate::Linked {
    let root = format!("модуль «Корень»\n{root}\n");
    linked(&[&[("/p/app/root.flang", root.as_str())], &SURROUNDINGS[..]].concat())
}

#[test]
fn imports_are_found_and_filtered() {
    let main = |body: &str| format!("функция «Главная» возвращает нат\n  {body}");
    let second = "функция «Вторая» возвращает строка\n  \"своя\"";
    let cases = [
        (format!("использует «Инструменты»\n{}", main("пусть ц = «Алый»\n  «Открытая»")), "ok"),
        (format!("использует «Через»\nиспользует «Инструменты»\n{}", main("«Вторая»")), "ok"),
        ("использует «Выше»\nиспользует «Внешний»".to_owned(), "ok"),
        (format!("использует «Инструменты» только «Открытая»\n{second}"), "ok"),
        ("использует «Инструменты»\nфункция «Скрытая» возвращает строка\n  \"своя\"".to_owned(), "ok"),
        (
            "использует «Инструменты»\nтип «Мак»\n  вариант «Алый»\nфункция «Ц» возвращает «Цвет»\n  «Алый»"
                .to_owned(),
            "ok",
        ),
        (format!("использует «Инструменты»\n{second}"), "DUPLICATE_NAME(«Вторая»)"),
        (format!("использует «Инструменты»\n{}", main("«Скрытая»")), "UNKNOWN_NAME(«Скрытая»)"),
        (
            format!("использует «Инструменты» только «Открытая»\n{}", main("«Вторая»")),
            "UNKNOWN_NAME(«Вторая»)",
        ),
        (
            format!("использует «Инструменты» только «Фторая»\n{}", main("«Вторая»")),
            "IMPORT_NAME(«Фторая») ?Вторая",
        ),
        ("использует «Инструменты» только «Скрытая»".to_owned(), "IMPORT_NAME(«Скрытая»)"),
        ("использует «Другой» из \"tools.flang\"".to_owned(), "IMPORT_NAME(«Другой»)"),
        ("использует «Двойник»".to_owned(), "IMPORT_AMBIGUOUS(использует «Двойник»)"),
        ("использует «Обратно»".to_owned(), "IMPORT_CYCLE(использует «Корень»)"),
        ("использует «Корень»".to_owned(), "IMPORT_CYCLE(использует «Корень»)"),
        (
            format!("использует «Инструмент»\n{}", main("«Открытая» от «Алый»")),
            "IMPORT_NOT_FOUND() ?Инструменты",
        ),
        (
            format!("использует «Нет» из \"none.flang\"\n{}", main("«Оттуда» от опечатка")),
            "IMPORT_NOT_FOUND() UNKNOWN_NAME(опечатка)",
        ),
    ];
    for (root, expected) in cases {
        assert_eq!(outcome(&project(&root)), expected, "{root}");
    }
}

#[test]
fn a_file_is_linked_once_and_counted_with_what_it_hides() {
    let linked = project("использует «Через»\nиспользует «Инструменты»");
    let checked = linked.check();
    assert_eq!((linked.module_name.as_str(), linked.file_count), ("Корень", 3));
    assert_eq!((checked.function_count, checked.type_count), (3, 1));
}

#[test]
fn a_missing_module_says_where_it_was_sought() {
    let message = project("использует «Далёкий»").diagnostics[0].problem.localize(Lang::En);
    assert!(message.ends_with("directories /p/app, /p, /lib"), "{message}");
}

#[test]
fn an_input_may_use_hidden_declarations() {
    let mut linked = project("использует «Инструменты»\nфункция «Ф» принимает н: нат возвращает нат\n  н");
    let inputs = [("н".to_owned(), "«Скрытая»".to_owned())];
    let (_, ids) = linked.check_with_inputs(DeclarationId::Function(FunctionId(0)), &inputs).unwrap();
    assert_eq!(ids, [FunctionId(4)]);
}

#[test]
fn an_unjudged_function_is_not_replaced_by_another_of_its_name() {
    let unjudged =
        |name: &str| format!("функция {name} принимает н: «К» возвращает число\n  -1\nкатегория «К»\n");
    let caller = |name: &str| {
        format!("функция «Главная» принимает модуль_числа: число возвращает число\n  {name} от 5\n")
    };
    let other = "модуль «Другой»\nфункция модуль_числа принимает н: число возвращает число\n  н\n";
    let library_name = "«Абсолютное значение»";
    let cases = [
        ("использует «Числа»\n", library_name, ""),
        ("использует «Числа»\n", library_name, "объект «Абсолютное значение»\n  н: нат\n"),
        ("использует «Другой»\n", "модуль_числа", ""),
    ];
    for (import, name, namesake) in cases {
        let root = format!("{import}{}{}{namesake}", unjudged(name), caller(name));
        let linked = linked(&[("/root.flang", &root), ("/other.flang", other)]);
        let checked = linked.check();
        let left_out = checked.diagnostics.iter().map(|it| linked.sources.position(it.span.unwrap()).line);
        assert_eq!(left_out.collect::<Vec<_>>(), [2, 4, 5], "{root}");
    }
}

#[test]
fn an_input_builds_the_record_that_its_parameter_takes() {
    let import = "модуль «Другой»\nэкспортирует «Ф»\nобъект «Р»\n  а: нат\n\
                  функция «Ф» принимает р: список «Р» возвращает нат\n  0\n";
    let root = "использует «Другой»\nобъект «Р»\n  имя: строка\n";
    let mut linked = linked(&[("/root.flang", root), ("/other.flang", import)]);
    let inputs = [("р".to_owned(), "[запись «Р» с а равным 6]".to_owned())];
    let (_, ids) = linked.check_with_inputs(DeclarationId::Function(FunctionId(0)), &inputs).unwrap();
    assert_eq!(ids, [FunctionId(1)]);
}
