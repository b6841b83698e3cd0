use super::*;
use crate::diagnostic::Localize;
use crate::eval::json::{Json, NonFinite, from_json, to_json_text};

const TYPES: &str = "
объект «Заказ»
  оплачен: признак
  скидка иногда является нат

тип «Ответ» от «А»
  вариант «Пуст»
  вариант «Есть» содержит значение: «А»

тип «Опрос»
  вариант «Выбран» содержит «вариант»: строка

функция «Сумма»
  принимает а: число, б: число
  возвращает число
  а плюс б

функция «Прибавитель»
  возвращает (число → число)
  функция «Сумма» с а равным 1
";

/// The JSON after a trip through a value of type `ty`, or the code and the path of the mismatch.
fn round_trip(ty: &str, json: &str) -> String {
    let program =
        program(&format!("{TYPES}\nфункция «Вход» от «Т»\n  принимает х: {ty}\n  возвращает признак\n  да"));
    let ty = &program[function(&program, "Вход")].scope.params()[0].ty;
    match from_json(&program, &Json::parse(json).unwrap(), ty) {
        Ok(value) => {
            assert!(value.fits(&program, ty));
            to_json_text(&program, &value, ty, NonFinite::Bare).unwrap()
        }
        Err(mismatch) => {
            assert!(mismatch.problem("х").localize(Lang::En).starts_with(&mismatch.path("х")));
            format!("{} {}", mismatch.problem("х").code(), mismatch.path("х"))
        }
    }
}

#[test]
fn json_is_read_by_type_and_written_back() {
    #[rustfmt::skip]
    let rows = [
        ("список числа", r#"[1.0, 1e21, "-0", "NaN", "-Infinity"]"#, "[1,1e+21,-0,NaN,-Infinity]"),
        ("число", r#""1""#, "FLANG_TYPE х"),
        ("нат", "2.5", "FLANG_TYPE х"),
        ("целое", "9007199254740993", "FLANG_TYPE х"),
        ("вес", r#""NaN""#, "FLANG_TYPE х"),
        ("список (большое целое)", r#"[-5, "7", 9007199254740993]"#, r#"[-5,7,"9007199254740993"]"#),
        ("большое целое", "1e30", r#""1000000000000000000000000000000""#),
        ("большое целое", "1.5", "FLANG_TYPE х"),
        ("нат", "1.00000000000000000001", "FLANG_TYPE х"),
        ("число", "1.00000000000000000001", "1"),
        ("точное дробное", "0.25", "[[1],[4]]"),
        ("список (точное целое)", "[[0, 1], 4194305, []]", "[[0,1],[1,1],[]]"),
        ("точное целое", "-1", "FLANG_TYPE х"),
        ("точное дробное", "[[2], [4]]", "[[1],[2]]"),
        ("точное дробное", "[[2], []]", "FLANG_TYPE х"),
        ("список u64", r#"[7, "18446744073709551615"]"#, r#"[7,"18446744073709551615"]"#),
        ("u8", "256", "FLANG_TYPE х"),
        ("строка", r#""я\n\"""#, r#""я\n\"""#),
        ("«Заказ»", r#"{"лишнее": 1, "оплачен": true}"#, r#"{"оплачен":true}"#),
        ("«Заказ»", r#"{"скидка": null, "оплачен": true}"#, r#"{"оплачен":true,"скидка":null}"#),
        ("список «Заказ»", r#"[{"оплачен": true}, {"оплачен": "да"}]"#, "FLANG_TYPE х[1].оплачен"),
        ("«Заказ»", r#"{"оплачен": true, "\u0063кидка": 5}"#, "FLANG_TYPE х.скидка"),
        ("«Заказ»", "{}", "FLANG_TYPE х.оплачен"),
        ("«Ответ» от нат", r#"{"variant": "Есть", "fields": {"значение": 1}}"#, r#"{"вариант":"Есть","значение":1}"#),
        ("«Ответ» от нат", r#"{"вариант": "Есть", "значение": -1}"#, "FLANG_TYPE х.значение"),
        ("«Ответ» от нат", r#"{"variant": "Пуст"}"#, r#"{"вариант":"Пуст"}"#),
        ("«Ответ» от нат", r#"{"variant": "Выбран"}"#, "FLANG_TYPE х"),
        ("«Опрос»", r#"{"variant":"Выбран","fields":{"вариант":"б"}}"#, r#"{"variant":"Выбран","fields":{"вариант":"б"}}"#),
        ("(число → число)", r#"{"variant": "Сумма", "fields": {"а": 5}}"#, r#"{"вариант":"Сумма","а":5}"#),
        ("(число → число)", r#"{"variant": "Сумма", "fields": {"б": 5}}"#, "FLANG_APPLY х"),
        ("(число → строка)", r#"{"variant": "Сумма", "fields": {"а": 5}}"#, "FLANG_TYPE х"),
        ("«Т»", r#"[{"оплачен": false}, {"variant": "Пуст"}, "NaN"]"#, r#"[{"оплачен":false},{"вариант":"Пуст"},"NaN"]"#),
        ("«Т»", r#"{"кто": 1}"#, "FLANG_TYPE х"),
    ];
    for (ty, json, expected) in rows {
        assert_eq!(round_trip(ty, json), expected, "{json} as {ty}");
    }
}
