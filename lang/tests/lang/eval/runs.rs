//! Calls, limits and guards.

use super::*;

const RECURSION: &str = "
функция «Вглубь»
  принимает н: число
  возвращает число
  если н не больше 0 то 0 иначе 1 плюс («Вглубь» от (н минус 1))

функция «Чётное»
  принимает н: число
  возвращает признак
  н равен 0 или («Нечётное» от (н минус 1) и \"лишний\")

функция «Нечётное»
  принимает н: число, довесок: строка
  возвращает признак
  н не равен 0 и притом ((функция «Чётное») от (н минус 1))

функция «Обмен»
  принимает н: число, а: строка, б: строка
  возвращает строка
  если н равен 0 то соединить а с б иначе «Обмен» от (н минус 1) и б и а

функция «Начать обмен»
  принимает н: число
  возвращает строка
  «Обмен» от н и \"левая \" и \"правая \"
";

#[test]
fn depth_is_bounded_by_the_limit_and_not_by_the_native_stack() {
    let program = program(RECURSION);
    assert_eq!(run(&program, "Вглубь", &[19_999.0]), "19999");
    assert_eq!(run(&program, "Вглубь", &[20_000.0]), "FLANG_RECURSION_LIMIT");
    let deep = Limits { depth: usize::MAX, ..Limits::default() };
    assert_eq!(call(&program, deep, Checks::Meaning, "Вглубь", &[1e6]), "1000000");
}

#[test]
fn tail_calls_add_no_depth() {
    let program = program(RECURSION);
    let flat = Limits { depth: 1, ..Limits::default() };
    assert_eq!(call(&program, flat, Checks::Meaning, "Чётное", &[100_001.0]), "нет");
    assert_eq!(call(&program, flat, contracts(), "Начать обмен", &[1001.0]), "\"правая левая \"");
}

#[test]
fn a_machine_starts_afresh_after_running_out_of_steps() {
    let program = program(RECURSION);
    let even = function(&program, "Чётное");
    with_machine(&program, Limits { steps: 1000, ..Limits::default() }, Checks::Meaning, |machine| {
        assert_eq!(machine.call(even, &numbers(&[10.0])), Ok(Value::Bool(true)));
        let steps = machine.steps_used();
        assert_eq!(machine.call(even, &numbers(&[-1.0])).unwrap_err().kind, StopKind::Limit);
        assert_eq!(machine.steps_used(), 1000);
        assert_eq!(machine.call(even, &numbers(&[10.0])), Ok(Value::Bool(true)));
        assert_eq!(machine.steps_used(), steps);
    });
}

#[test]
fn a_value_that_is_used_again_is_not_changed_in_place() {
    let program = program(
        "
объект «Счёт»
  сумма: число
  записи: список числа

функция «Ветви»
  принимает н: число
  возвращает список (список числа)
  пусть основа равно добавить н к [0]
  пусть счёт равно запись «Счёт» с сумма равным н и записи равным основа
  пусть новый равно изменить счёт с записи равным (добавить 7 к счёт.записи)
  пусть ряды равно отобразить [1, 2] как х → добавить х к основа
  добавить новый.записи к (добавить счёт.записи к ряды)
",
    );
    assert_eq!(run(&program, "Ветви", &[5.0]), "[[0, 5, 1], [0, 5, 2], [0, 5], [0, 5, 7]]");
}

const GROWTH: &str = "
тип «Дерево»
  вариант «Лист»
  вариант «Узел» содержит левое: «Дерево», правое: «Дерево»

функция «Ряд»
  принимает н: число, готово: список числа
  возвращает список числа
  если н не больше 0 то готово иначе «Ряд» от (н минус 1) и (добавить н к готово)

функция «Удвоения»
  принимает н: число
  возвращает число
  длина (свёртка («Ряд» от н и []) начиная с \"ab\" как текст и х → соединить текст с текст)

функция «Квадраты»
  принимает н: число, х: большое целое
  возвращает признак
  если н не больше 0 то х больше 0 иначе «Квадраты» от (н минус 1) и (х умножить на х)

функция «Квадраты тройки»
  принимает н: число
  возвращает признак
  «Квадраты» от н и 3

функция «Крона»
  принимает н: число
  возвращает «Дерево»
  свёртка («Ряд» от н и []) начиная с (вариант «Лист») как д и х → вариант «Узел» с левое равным д и правое равным д

функция «Кроны равны»
  принимает н: число
  возвращает признак
  («Крона» от н) равен («Крона» от н)

функция «Длина ряда»
  принимает н: число
  возвращает число
  длина («Ряд» от н и [])

функция «Много коротких»
  принимает н: число
  возвращает число
  свёртка («Ряд» от н и []) начиная с 0 как итог и х → итог плюс («Длина ряда» от 1000)
";

#[test]
fn exponential_growth_ends_at_a_limit() {
    let program = program(GROWTH);
    let limits = Limits { steps: 1_000_000, ..Limits::default() };
    for (name, small) in [("Удвоения", "2048"), ("Квадраты тройки", "да"), ("Кроны равны", "да")]
    {
        assert_eq!(call(&program, limits, Checks::Meaning, name, &[10.0]), small);
        assert_eq!(call(&program, limits, Checks::Meaning, name, &[60.0]), "FLANG_RECURSION_LIMIT");
    }
}

#[test]
fn the_memory_limit_counts_only_what_is_alive() {
    let program = program(GROWTH);
    let run = |name, size| {
        call(&program, Limits { memory: 1 << 20, ..Limits::default() }, Checks::Meaning, name, &[size])
    };
    assert_eq!(run("Много коротких", 500.0), "500000");
    assert_eq!(run("Длина ряда", 500_000.0), "FLANG_MEMORY");
    assert_eq!(run("Удвоения", 60.0), "FLANG_MEMORY");
}

#[test]
fn a_value_too_large_to_print_is_cut_off() {
    let program = program(GROWTH);
    let crown = with_machine(&program, Limits::default(), Checks::Meaning, |machine| {
        machine.call(function(&program, "Крона"), &numbers(&[100_000.0])).unwrap()
    });
    assert!(value_source(&program, &crown, Lang::En).ends_with('…'));
}

#[test]
fn guards_stop_a_descent_that_is_not_one() {
    let program = program(
        "
тотальная функция «Шаги»
  принимает х: число
  возвращает число
  если х не больше 0 то 0 иначе 1 плюс («Шаги» от (х минус 0.5))

тотальная функция «Вверх»
  принимает х: число, шаг: число
  возвращает число
  убывает 10 минус х
  если х не меньше 10 то х иначе «Вверх» от (х плюс шаг) и шаг
",
    );
    assert_eq!(run(&program, "Шаги", &[2.0]), "4");
    for stuck in [f64::NAN, f64::INFINITY, 1e17] {
        assert_eq!(run(&program, "Шаги", &[stuck]), "FLANG_MEASURE");
    }
    assert_eq!(run(&program, "Вверх", &[0.0, 5.0]), "10");
    for step in [0.0, 0.5, 3.0] {
        assert_eq!(run(&program, "Вверх", &[0.0, step]), "FLANG_MEASURE");
    }
}
