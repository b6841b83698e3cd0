//! Codes that concern a run as a whole.

use flang_lang::diagnostic::Code;

use super::{Entry, Text, importing, run_by};

const DOUBLE: Text = Text(
    "\
тотальная функция «Вдвое» принимает н: нат возвращает число
  обеспечивает «не меньше» результат не меньше н
  н плюс н",
    "\
total function «Double» accepts n: nat returns number
  ensures «no less» result is at least n
  n plus n",
);

pub const ENTRIES: &[Entry] = &[
    Entry {
        code: Code::CutShort,
        title: Text("проверка не доведена до конца", "a check was cut short"),
        meaning: Text(
            "Вышло время `--timeout`, или процесс решателя упал, завис или не запустился. Что осталось \
             нерешённым, не подтверждено и не опровергнуто, поэтому код выхода равен 3.",
            "The time of `--timeout` ran out, or the solver's process crashed, hung or did not start. What \
             was left is neither confirmed nor refuted, so the exit code is 3.",
        ),
        remedy: Text(
            "Увеличьте `--timeout` или повторите запуск: доказанное хранится в кеше.",
            "Raise `--timeout`, or run again: what was proved is kept in the cache.",
        ),
        sample: run_by(
            Text(
                "flang check sample.flang --no-cache --timeout 0.000001",
                "flang check sample.flang --no-cache --timeout 0.000001",
            ),
            DOUBLE,
        ),
    },
    Entry {
        code: Code::Baseline,
        title: Text("запись в flang.baseline устарела", "an entry of the baseline is stale"),
        meaning: Text(
            "Замечания, которое принято этой записью, больше нет: оно исправлено, переименовано или удалено \
             вместе с файлом. Это предупреждение. Пока запись остаётся, она примет его снова.",
            "The finding that this entry accepts is gone: it was mended, renamed, or deleted with its file. \
             This is a warning. While the entry stays, it would accept that finding again.",
        ),
        remedy: Text(
            "Удалите строку или выполните `flang baseline`.",
            "Delete the line, or run `flang baseline`.",
        ),
        sample: importing(
            DOUBLE,
            &[(
                "flang.baseline",
                Text(
                    r#"{"baseline":1}
{"file":"sample.flang","of":"Вдвое","name":"не меньше","kind":"open"}"#,
                    r#"{"baseline":1}
{"file":"sample.flang","of":"Double","name":"no less","kind":"open"}"#,
                ),
            )],
        ),
    },
];
