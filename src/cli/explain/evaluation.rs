//! Codes of running a program, and of calling `flang`.

use flang_lang::diagnostic::Code;

use super::{Entry, Text, checked, run_by};

pub const ENTRIES: &[Entry] = &[
    Entry {
        code: Code::Example,
        title: Text("пример не прошёл", "an example fails"),
        meaning: Text(
            "На входах примера функция вернула не то, что стоит после `ожидается`, или остановилась с \
             ошибкой.",
            "On the example's inputs, the function returned something other than what is `expected`, or \
             stopped with an error.",
        ),
        remedy: Text(
            "Исправьте тело или пример. Числа сравниваются точно: 0.1 плюс 0.2 не равно 0.3, а 0 \
             отличается от −0. Для денег берите `десятичное 2`.",
            "Correct the body or the example. Numbers are compared exactly: 0.1 plus 0.2 is not 0.3, and \
             0 differs from −0. For money, take `decimal 2`.",
        ),
        sample: checked(Text(
            "\
тотальная функция «С наценкой» принимает цена: число возвращает число
  пример «мелочь»
    дано цена равно 0.1
    ожидается 0.3
  цена плюс 0.2",
            "\
total function «With fee» accepts price: number returns number
  example «small change»
    given price equals 0.1
    expected 0.3
  price plus 0.2",
        )),
    },
    Entry {
        code: Code::Precondition,
        title: Text("вход не выполняет предусловие", "an input does not meet a precondition"),
        meaning: Text(
            "При вычислении функция получила аргументы, которых не допускает её `требует`, или вход не \
             прошёл условие `таких что` утверждения.",
            "In an evaluation, a function got arguments that its `requires` does not admit, or an input \
             failed a proposition's `such that`.",
        ),
        remedy: Text(
            "Передайте допустимые аргументы. Если эти должны допускаться, ослабьте предусловие и \
             проверьте программу заново.",
            "Pass admissible arguments. If these ought to be admitted, weaken the precondition and check \
             the program again.",
        ),
        sample: run_by(
            Text(
                r#"flang run sample.flang --function Доля --args '{"людей": 0}'"#,
                r#"flang run sample.flang --function Share --args '{"people": 0}'"#,
            ),
            Text(
                "\
тотальная функция «Доля» принимает людей: нат возвращает число
  требует «кто-то есть» людей больше 0
  100 делить на людей",
                "\
total function «Share» accepts people: nat returns number
  requires «somebody is there» people is greater than 0
  100 divided by people",
            ),
        ),
    },
    Entry {
        code: Code::Measure,
        title: Text("мера не убыла при вычислении", "a measure did not fall in an evaluation"),
        meaning: Text(
            "Завершение функции охраняется при вычислении, и рекурсивный вызов не уменьшил меру либо \
             сделал её дробной или отрицательной. Так бывает и с очень большим `числом`: вычитание 1 его \
             не меняет.",
            "The function's termination is guarded as it runs, and a recursive call did not lower the \
             measure, or made it fractional or negative. A very large `number` does that too: subtracting \
             1 leaves it as it was.",
        ),
        remedy: Text(
            "Назовите в `убывает` целую неотрицательную величину, которая падает при каждом вызове. \
             Счётчик объявляйте как `нат`.",
            "After `decreases`, name a whole quantity that is never negative and falls at every call. \
             Declare a counter as `nat`.",
        ),
        sample: run_by(
            Text(
                r#"flang run sample.flang --trust --function Отсчёт --args '{"н": 1e300}'"#,
                r#"flang run sample.flang --trust --function Countdown --args '{"n": 1e300}'"#,
            ),
            Text(
                "\
тотальная функция «Отсчёт» принимает н: число возвращает число
  если н не больше 0 то 0 иначе «Отсчёт» от (н минус 1)",
                "\
total function «Countdown» accepts n: number returns number
  if n is at most 0 then 0 else «Countdown» of (n minus 1)",
            ),
        ),
    },
    Entry {
        code: Code::RecursionLimit,
        title: Text("вычисление исчерпало шаги или глубину", "an evaluation ran out of steps or depth"),
        meaning: Text(
            "Вычисление сделало больше шагов или вложенных вызовов, чем разрешено. Это не значит, что \
             обещание нарушено или что функция не завершается.",
            "An evaluation took more steps, or nested more calls, than is allowed. That does not mean \
             that a claim is violated, or that the function never ends.",
        ),
        remedy: Text(
            "Поднимите `--step-limit` или `--depth-limit`, либо замените глубокую рекурсию свёрткой.",
            "Raise `--step-limit` or `--depth-limit`, or replace a deep recursion with a fold.",
        ),
        sample: run_by(
            Text(
                r#"flang run sample.flang --function Глубина --args '{"н": 50000}'"#,
                r#"flang run sample.flang --function Depth --args '{"n": 50000}'"#,
            ),
            Text(
                "\
тотальная функция «Глубина» принимает н: нат возвращает число
  если н не больше 0 то 0 иначе 1 плюс («Глубина» от (н минус 1))",
                "\
total function «Depth» accepts n: nat returns number
  if n is at most 0 then 0 else 1 plus («Depth» of (n minus 1))",
            ),
        ),
    },
    Entry {
        code: Code::StepLimit,
        title: Text("пример исчерпал шаги или глубину", "an example ran out of steps or depth"),
        meaning: Text(
            "Пример не досчитан до конца, и верен ли он, неизвестно.",
            "An example was not evaluated to its end, so it is not known whether it is right.",
        ),
        remedy: Text(
            "Возьмите вход поменьше или поднимите `--step-limit` либо `--depth-limit`. То, что верно для \
             всех входов, лучше записать обещанием.",
            "Take a smaller input, or raise `--step-limit` or `--depth-limit`. What holds of every input \
             is better stated as a claim.",
        ),
        sample: checked(Text(
            "\
тотальная функция «Глубина» принимает н: нат возвращает число
  пример «глубоко»
    дано н равно 50000
    ожидается 50000
  если н не больше 0 то 0 иначе 1 плюс («Глубина» от (н минус 1))",
            "\
total function «Depth» accepts n: nat returns number
  example «deep»
    given n equals 50000
    expected 50000
  if n is at most 0 then 0 else 1 plus («Depth» of (n minus 1))",
        )),
    },
    Entry {
        code: Code::Memory,
        title: Text("исчерпан предел памяти", "the memory limit is reached"),
        meaning: Text(
            "Значения одного вычисления заняли больше `--memory-limit`, система не дала памяти, или \
             результат слишком велик для JSON. Код выхода равен 5.",
            "The values of one evaluation took more than `--memory-limit`, the system denied memory, or a \
             result is too large for JSON. The exit code is 5.",
        ),
        remedy: Text(
            "Поищите значение, которое удваивается на каждом шаге. Если столько памяти действительно \
             нужно, поднимите `--memory-limit`.",
            "Look for a value that doubles at every step. If that much memory is really needed, raise \
             `--memory-limit`.",
        ),
        sample: run_by(
            Text(
                r#"flang run sample.flang --memory-limit 1M --function Эхо --args '{"слово": "а", "н": 30}'"#,
                r#"flang run sample.flang --memory-limit 1M --function Echo --args '{"word": "a", "n": 30}'"#,
            ),
            Text(
                "\
тотальная функция «Эхо» принимает слово: строка, н: нат возвращает строка
  если н не больше 0 то слово иначе «Эхо» от (соединить слово с слово) и (н минус 1)",
                "\
total function «Echo» accepts word: string, n: nat returns string
  if n is at most 0 then word else «Echo» of (join word with word) and (n minus 1)",
            ),
        ),
    },
    Entry {
        code: Code::Undetermined,
        title: Text("`есть такой` нельзя вычислить", "`there is` cannot be evaluated"),
        meaning: Text(
            "Вычисление дошло до `есть такой` без свидетеля. Доказать такое условие можно, а вычислить \
             нельзя: пришлось бы перебрать все значения.",
            "An evaluation reached `there is` with no witness. Such a condition can be proved but not \
             run, since every value would have to be tried.",
        ),
        remedy: Text(
            "Назовите свидетеля: `есть такой х, а именно В, что …`.",
            "Name the witness: `there is x, namely E, such that …`.",
        ),
        sample: run_by(
            Text(
                r#"flang replay sample.flang --claim 'есть большее' --input '{"н": "1"}'"#,
                r#"flang replay sample.flang --claim 'there is a greater one' --input '{"n": "1"}'"#,
            ),
            Text(
                "\
утверждение «есть большее»
  для всех н: большое целое
  утверждаем есть такой м, что м больше н",
                "\
proposition «there is a greater one»
  for all n: big integer
  claim there is m, such that m is greater than n",
            ),
        ),
    },
    Entry {
        code: Code::Cli,
        title: Text("flang вызван неверно", "flang was called wrongly"),
        meaning: Text(
            "Неверны команда, флаг, настройка или JSON, либо файл нельзя прочитать или записать. О самой \
             программе это ничего не говорит. Код выхода равен 2.",
            "A command, a flag, a setting or some JSON is wrong, or a file cannot be read or written. It \
             says nothing of the program itself. The exit code is 2.",
        ),
        remedy: Text(
            "Сверьтесь с `flang КОМАНДА --help`. JSON в командной строке берите в одинарные кавычки, а \
             его ключи — в двойные.",
            "See `flang COMMAND --help`. On a command line, put JSON in single quotes, and its keys in \
             double ones.",
        ),
        sample: run_by(
            Text(
                "flang run sample.flang --function Вдвое --args '{н: 1}'",
                "flang run sample.flang --function Double --args '{n: 1}'",
            ),
            Text(
                "\
тотальная функция «Вдвое» принимает н: число возвращает число
  н умножить на 2",
                "\
total function «Double» accepts n: number returns number
  n times 2",
            ),
        ),
    },
];
