use flang_lang::diagnostic::{Lang, Localize};
use flang_lang::ir::{ClaimId, Connective, DeclarationId, ExprKind, FunctionId, Slot};

use super::{checked, linked, outcome, problems, show};

#[track_caller]
fn outcomes(prelude: &str, cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        assert_eq!(outcome(&linked(&[("/m.flang", &format!("{prelude}{source}\n"))])), *expected, "{source}");
    }
}

#[test]
fn type_declarations() {
    outcomes(
        "",
        &[
            (
                "type «Row» of «A» is list of «A»\nobject «Grid»\n  rows: «Row» of («Row» of nat)\n  next may be «Grid»",
                "ok",
            ),
            ("объект «Строка»\n  н: нат\nобъект «Лист»\n  вложен объект «Строка»\n  д: «Дата»", "ok"),
            ("тип «А» это список «Б»\nтип «Б» это «А»", "TYPE(тип «А»)"),
            ("тип «Т» это «Исход числа» от нат", "TYPE_ARGS(«Исход числа»)"),
            ("тип «Т» от «А» и «А» это нат", "TYPE_PARAM(«А»)"),
            ("тип «Т» это список целае", "UNKNOWN_NAME(целае) ?целое"),
            ("тип «Т»\n  вариант «Т»\n  вариант «Т»", "TYPE(«Т»)"),
            ("объект «О»\n  а: нат\n  а: нат", "TYPE(а)"),
            ("функция «Ф» от «А» принимает а: «А» возвращает строка\n  к строке а", "BUILTIN_ARGS(а)"),
            ("функция «Ф» от «А» и «Б» принимает а: «А» возвращает «Б»\n  а", "TYPE(а)"),
        ],
    );
}

#[test]
fn examples_are_checked_by_value() {
    outcomes(
        "тип «Ящик» от «А»\n  вариант «Полон» содержит з: «А»\n  вариант «Пуст»\n\
         функция «Ф» от «А» принимает м: вес, а: «А» возвращает «Ящик» от нат\n  «Пуст»\n  пример «п»\n",
        &[
            ("    дано м равно бесконечность\n    дано а равно [u8 1]\n    ожидается «Пуст»", "ok"),
            ("    дано м равно не число\n    дано а равно 1\n    ожидается «Пуст»", "TYPE(не число)"),
            ("    дано м равно 2.5\n    дано а равно 1\n    ожидается «Полон» с з равным -1", "TYPE(-1)"),
            ("    дано м равно 1\n    ожидается «Пуст»", "TYPE(пример «п»)"),
            ("    дано м равно 1\n    дано б равно 1\n    ожидается «Пуст»", "UNKNOWN_NAME(б)"),
            ("    дано м равно 1\n    дано а равно м\n    ожидается «Пуст»", "UNKNOWN_NAME(м)"),
            ("    дано м равно 1\n    дано а равно «Ф»\n    ожидается «Пуст»", "TYPE(«Ф»)"),
            ("    дано м равно 1\n    дано а равно u8 \"x\"\n    ожидается «Пуст»", "ok"),
        ],
    );
}

const DOUBLE: &str = "функция «Вдвое» принимает сумма: нат возвращает число
  для всех сумма обеспечивает «растёт» результат не меньше сумма
  сумма плюс сумма
утверждение «лемма» от «А»
  для всех л: список «А», н: целое таких что н больше 0
  утверждаем есть такой к, что «к» равен (длина л)
";

#[test]
fn theorems_must_name_their_goal_and_be_well_typed() {
    let theorem =
        |lines: &str| format!("следует «растёт»\n  утверждаем результата не меньше (суммы)\n{lines}");
    outcomes(
        DOUBLE,
        &[
            (
                &theorem(
                    "  дано сумма: натуральное\n  дано нет\n  затем 1 равен 2 по закону «О1» из 1 и строки 4",
                ),
                "ok",
            ),
            (
                &theorem(
                    "  индукция по сумма\n    случай 0 то по примеру «нет такого»\n    случай н\n      затем н больше 0",
                ),
                "ok",
            ),
            (&theorem("  дано сумма: целое"), "PROOF_VAR_TYPE(целое)"),
            (&theorem("  дано сума: нат"), "PROOF_UNKNOWN_VAR(сума) ?сумма"),
            (&theorem("  затем сумма по предположению"), "TYPE(сумма)"),
            (&theorem("").repeat(2), "PROOF_DUPLICATE(следует «растёт»)"),
            (&theorem("утверждение «растёт»\n  утверждаем да"), "PROOF_AMBIGUOUS(следует «растёт»)"),
            (
                "следует «растёт»\n  утверждаем результат больше сумма",
                "PROOF_CLAIM_MISMATCH(результат больше сумма)",
            ),
            ("следует «растет»\n  утверждаем да", "PROOF_NO_GOAL(«растет») ?растёт"),
            (
                "теорема «растёт»\n  утверждаем результат не меньше сумма",
                "PROOF_UNFINISHED(теорема «растёт»)",
            ),
        ],
    );
}

#[test]
fn claims_reach_the_program() {
    let theorem = "следует «растёт»\n  утверждаем результат не меньше сумма\n  по свойству «лемма»\n  по свойству «лемма»\n";
    let guarded = "функция «Г» принимает ц: целое возвращает число\n  \
                   для всех ц таких что ц больше 0 обеспечивает «под условием» («Вдвое» от ц) больше 0\n  ц\n";
    let (linked, checked) = checked(&format!("{DOUBLE}{theorem}{guarded}"));
    assert_eq!(outcome(&linked), "ok");
    let program = checked.program.unwrap();
    assert_eq!(program.functions[0].ensures[0].induction_hint, Some(Slot(0)));
    assert_eq!(program.name(program.propositions[0].scope.requires[0].name), "н больше 0");
    let proof = &program.hints[0];
    assert_eq!((proof.goal, proof.steps), (ClaimId::Postcondition(FunctionId(0), 0), 2));
    let promise = &program[program.functions[1].ensures[0].clause.condition];
    assert!(matches!(promise.kind, ExprKind::Logic { connective: Connective::Implies, .. }));
}

#[test]
fn a_broken_declaration_raises_no_errors_where_it_is_used() {
    let (linked, checked) = checked(
        "тип «Т»\n  вариант «В» содержит\nфункция «А» возвращает нат\n  обеспечивает «о» да\n  1 +\n\
         тотальная функция «Б» принимает т: «Т» возвращает нат\n  «А» от т.п и «В» и опечатка\n\
         следует «о»\n  утверждаем да\n",
    );
    assert_eq!(problems(&linked, &checked.diagnostics), "PARSE() PARSE(+) ?плюс UNKNOWN_NAME(опечатка)");
    assert_eq!(
        (checked.parsed, checked.function_count, checked.total_count, checked.type_count),
        (false, 1, 1, 0)
    );
}

#[test]
fn what_depends_on_an_unjudged_declaration_is_left_out() {
    let (linked, checked) = checked(
        "категория «К»\n  объект «О»\n    н: нат\nобъект «Обёртка»\n  о: «О»\n\
         функция «А» принимает о: «Обёртка» возвращает нат\n  обеспечивает «п» да\n  0\n\
         следует «п»\n  утверждаем да\nфункция «Б» возвращает нат\n  0\nпроцесс «Б»\n",
    );
    assert_eq!(
        problems(&linked, &checked.diagnostics),
        "UNSUPPORTED(категория «К») UNSUPPORTED(объект «Обёртка») \
         UNSUPPORTED(функция «А» принимает о: «Обёртка» возвращает нат) UNSUPPORTED(следует «п») UNSUPPORTED(процесс «Б»)"
    );
    let program = checked.program.unwrap();
    assert_eq!((program.functions.len(), program.data.len(), checked.parsed), (1, 0, true));
}

#[test]
fn inputs_are_checked_against_base_types() {
    let text = "объект «Р»\n  н: нат\nфункция «Ф» от «А» принимает а: «А», л: список «А», р: «Р», д: точное дробное возвращает нат\n  0\n";
    let cases = [
        (["5", "[u8 1]", "запись «Р» с н равным -1", "(2 делить на 7)"], "5: u8, [u8], <Р>, Fraction"),
        (
            ["не число", " [] ", "пусть н = 0.5 запись «Р» с н равным н", "[[2], [7]]"],
            "NaN: Any, [Any], <Р>, 2/7: Fraction",
        ),
        (["да", "[1]", "запись «Р» с н равным 1", "1"], "TYPE(1)"),
        (["1\n2", "[", "1", "1"], "PARSE(2) PARSE([)"),
    ];
    for (values, expected) in cases {
        let mut linked = linked(&[("/m.flang", text)]);
        let names = ["а", "л", "р", "д"].map(String::from);
        let inputs: Vec<_> = names.into_iter().zip(values.map(String::from)).collect();
        let found = match linked.check_with_inputs(DeclarationId::Function(FunctionId(0)), &inputs) {
            Ok((program, ids)) => {
                ids.iter().map(|&id| show(&program, program[id].body)).collect::<Vec<_>>().join(", ")
            }
            Err(errors) => problems(&linked, &errors),
        };
        assert_eq!(found, expected);
    }
}

#[test]
fn inputs_must_name_each_parameter() {
    let message = |inputs: &[(String, String)]| {
        let errors =
            linked(&[("/m.flang", DOUBLE)]).check_with_inputs(DeclarationId::Function(FunctionId(0)), inputs);
        errors.err().unwrap().iter().map(|error| error.problem.localize(Lang::En)).collect::<Vec<_>>()
    };
    assert_eq!(message(&[]), ["the input gives no value to «сумма»"]);
    assert_eq!(message(&[("x".into(), "1".into())]), ["«Вдвое» has no parameter «x»"]);
}

#[test]
fn messages_spell_types_in_the_readers_language() {
    let (_, checked) =
        checked("function «F» of «A» accepts f: (list «A») -> nat returns list exact integer\n  f\n");
    let message = |lang| checked.diagnostics[0].problem.localize(lang);
    assert_eq!(
        message(Lang::Ru),
        "функция «F» объявлена как список точное целое, а тело даёт функция из (список «A») в нат"
    );
    assert_eq!(
        message(Lang::En),
        "function «F» is declared to return list exact integer, but its body gives function from (list «A») to nat"
    );
}

#[test]
fn the_tree_is_shown_as_json_without_checking() {
    let text = "модуль «М»\nфункция «Ф» принимает л: список нат возвращает число\n  пример «п»\n    \
                дано л равно [1.5, «В» с а равным да]\n    ожидается 0\n  («Г» от л) плюс 1\n";
    let at = |line: u32, column: u32| serde_json::json!({ "line": line, "column": column });
    let expected = serde_json::json!({ "flang": 1, "module": "М", "types": [], "functions": [{
        "name": "Ф",
        "total": false,
        "params": [{ "name": "л", "type": { "kind": "list", "of": { "kind": "named", "name": "нат" } } }],
        "returns": { "kind": "number" },
        "body": {
            "kind": "binary",
            "op": "add",
            "left": { "kind": "call", "name": "Г", "args": [{ "kind": "var", "name": "л", "span": at(6, 11) }], "span": at(6, 4) },
            "right": { "kind": "literal", "value": 1, "span": at(6, 19) },
            "span": at(6, 3),
        },
        "examples": [{ "name": "п", "args": { "л": [1.5, { "variant": "В", "fields": { "а": true } }] }, "expected": 0 }],
        "span": at(2, 1),
    }]});
    assert_eq!(linked(&[("/m.flang", text)]).ast_json(), Ok(expected));
}

#[test]
fn the_manuals_program_is_accepted() {
    let program = include_str!("../../../../../docs/language.md").split("```").nth(1).unwrap();
    outcomes("", &[(program.trim_start_matches("flang"), "prove(base minus off)")]);
}
