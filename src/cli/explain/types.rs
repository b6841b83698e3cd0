//! Codes of types, matches and termination.

use flang_lang::diagnostic::Code;

use super::{Entry, Text, checked};

pub const ENTRIES: &[Entry] = &[
    Entry {
        code: Code::Type,
        title: Text("значение не того типа", "a value has the wrong type"),
        meaning: Text(
            "Выражение, аргумент или значение из JSON не подходит к типу, который нужен в этом месте. \
             Сюда же относится число вне своего диапазона, «ничто» из необязательного поля там, где нужно \
             значение, и имя, объявленное в файле дважды.",
            "An expression, an argument or a JSON value does not fit the type that its place needs. That \
             includes a number outside its range, the null of an optional field where a value is needed, \
             and a name declared twice in one file.",
        ),
        remedy: Text(
            "Исправьте значение или объявленный тип. Если не сходится диапазон, исключите названный вход \
             через `требует` или `если`, либо расширьте тип: разность двух `нат` — это `целое`.",
            "Correct the value or the declared type. For a range, rule out the input that is shown with \
             `requires` or `if`, or widen the type: the difference of two `nat` is an `integer`.",
        ),
        sample: checked(Text(
            "\
тотальная функция «Сдача» принимает внесено: нат, цена: нат возвращает нат
  внесено минус цена",
            "\
total function «Change» accepts paid: nat, price: nat returns nat
  paid minus price",
        )),
    },
    Entry {
        code: Code::TypeArgs,
        title: Text("у типа не столько аргументов", "a type has the wrong number of arguments"),
        meaning: Text(
            "После `от` стоит не столько типов, сколько параметров у объявленного типа.",
            "The types after `of` are not as many as the parameters that the type declares.",
        ),
        remedy: Text(
            "Дайте по одному типу на каждый параметр, соединив их словом `и`.",
            "Give one type for each parameter, with `and` between them.",
        ),
        sample: checked(Text(
            "\
объект «Пара» от «А» и «Б»
  левое: «А»
  правое: «Б»

тип «Точка» это «Пара» от числа",
            "\
object «Pair» of «A» and «B»
  left: «A»
  right: «B»

type «Point» is «Pair» of number",
        )),
    },
    Entry {
        code: Code::TypeParam,
        title: Text("параметр типа повторяется", "a type parameter is repeated"),
        meaning: Text(
            "В одном объявлении два параметра типа носят одно имя.",
            "Two type parameters of one declaration have the same name.",
        ),
        remedy: Text(
            "Переименуйте второй или уберите его, если тип имелся в виду один.",
            "Rename the second, or drop it if one type was meant.",
        ),
        sample: checked(Text(
            "\
объект «Пара» от «А» и «А»
  левое: «А»
  правое: «А»",
            "\
object «Pair» of «A» and «A»
  left: «A»
  right: «A»",
        )),
    },
    Entry {
        code: Code::Apply,
        title: Text("значение-функция применено неверно", "a function value is misapplied"),
        meaning: Text(
            "Перед `от` стоит не функция, значению-функции переданы не те аргументы, или параметры \
             захвачены не по порядку. Тот же код получает значение-функция из JSON, которого программа \
             нигде не строит.",
            "What stands before `of` is no function, a function value is given the wrong arguments, or \
             parameters are captured out of order. A function value in JSON that the program never builds \
             gives this code too.",
        ),
        remedy: Text(
            "Сверьте аргументы с типом функции. Захватывайте параметры по одному разу и в порядке \
             объявления.",
            "Compare the arguments with the function's type. Capture parameters once each, in the order \
             of their declaration.",
        ),
        sample: checked(Text(
            "\
тотальная функция «Применить» принимает ф: функция из числа в число возвращает число
  ф от 1 и 2",
            "\
total function «Apply» accepts f: number -> number returns number
  f of 1 and 2",
        )),
    },
    Entry {
        code: Code::BuiltinArgs,
        title: Text("встроенная форма не принимает такой операнд", "a built-in form cannot take its operand"),
        meaning: Text(
            "При проверке: у операнда не тот тип. При вычислении: голова пустого списка, номер за \
             пределами списка или строки, пустой разделитель, строка, которая не является числом.",
            "In a check, the operand has the wrong type. In an evaluation, it is the head of an empty \
             list, a position outside a list or a string, an empty separator, or a string that is no \
             number.",
        ),
        remedy: Text(
            "Передайте значение нужного типа. Пустой список отделяйте через `разбор`, номера считайте с \
             1, а для чужого текста берите `к числу или беда`.",
            "Pass a value of the right type. Set the empty list apart with `match`, count positions from \
             1, and read outside text with `to number or failure`.",
        ),
        sample: checked(Text(
            "\
тотальная функция «Разрядов» принимает н: нат возвращает число
  длина н",
            "\
total function «Digits» accepts n: nat returns number
  length n",
        )),
    },
    Entry {
        code: Code::Overflow,
        title: Text(
            "число не помещается в слово или десятичное",
            "a number does not fit a word or a decimal",
        ),
        meaning: Text(
            "Литерал или результат действия выходит за пределы машинного слова или 64 бит десятичного \
             числа, либо такое число делится на ноль.",
            "A literal or a result is outside a machine word or the 64 bits of a decimal, or such a \
             number is divided by zero.",
        ),
        remedy: Text(
            "Возьмите тип шире или `большое целое`, либо ограничьте входы через `требует`. Если нужен \
             счёт по модулю, напишите `с переполнением`.",
            "Take a wider type or `big integer`, or bound the inputs with `requires`. If a word is meant \
             to wrap, write `with wrapping`.",
        ),
        sample: checked(Text(
            "\
тотальная функция «Предел» возвращает u8
  256",
            "\
total function «Limit» returns u8
  256",
        )),
    },
    Entry {
        code: Code::MatchNotExhaustive,
        title: Text("разбор покрывает не все значения", "a match leaves some values out"),
        meaning: Text(
            "Есть значения, к которым не подходит ни один случай. Сообщение их перечисляет.",
            "Some values fit none of the cases. The message lists them.",
        ),
        remedy: Text(
            "Добавьте названные случаи. Общий случай в конце тоже годится, но он молча примет и варианты, \
             добавленные позже.",
            "Add the cases that are named. A last `case any x` will also do, but it silently takes \
             variants that are added later.",
        ),
        sample: checked(Text(
            "\
тотальная функция «Первый» принимает цены: список числа возвращает число
  разбор цены
    случай голова ц и хвост прочие то ц",
            "\
total function «First» accepts prices: list number returns number
  match prices
    case head p and tail others then p",
        )),
    },
    Entry {
        code: Code::MatchUnreachable,
        title: Text("до случая никогда не доходит", "a case is never reached"),
        meaning: Text(
            "Случаи пробуются сверху вниз, и все значения этого случая забирает один из предыдущих.",
            "Cases are tried from the top, and an earlier one takes every value of this one.",
        ),
        remedy: Text(
            "Уберите случай или поставьте его выше более общего.",
            "Remove the case, or move it above the more general one.",
        ),
        sample: checked(Text(
            "\
тотальная функция «Бит» принимает флаг: признак возвращает нат
  разбор флаг
    случай да то 1
    случай нет то 0
    случай да то 2",
            "\
total function «Bit» accepts flag: boolean returns nat
  match flag
    case true then 1
    case false then 0
    case true then 2",
        )),
    },
    Entry {
        code: Code::NotTotal,
        title: Text("завершение не доказано", "termination is not shown"),
        meaning: Text(
            "Тотальная функция вызывает обычную, или на круге её рекурсивных вызовов не нашлось убывающей \
             величины. У `check --fast` и `facts` нет решателя, поэтому они принимают меньше, чем \
             `check`.",
            "A total function calls one that is not total, or nothing was found that falls around its \
             cycle of calls. `check --fast` and `facts` have no solver, so they accept less than `check` \
             does.",
        ),
        remedy: Text(
            "Передавайте в рекурсивный вызов часть параметра или `нат` минус 1 после сравнения с \
             границей, либо назовите меру в строке `убывает`. Вызываемые функции тоже пометьте как \
             тотальные.",
            "Recurse on a part of a parameter, or on a `nat` minus 1 after comparing it with a bound, or \
             name a measure with `decreases`. Mark the callees `total` too.",
        ),
        sample: checked(Text(
            "\
тотальная функция «Счёт» принимает цены: список числа возвращает число
  если пусто цены то 0 иначе 1 плюс («Счёт» от цены)",
            "\
total function «Count» accepts prices: list number returns number
  if empty prices then 0 else 1 plus («Count» of prices)",
        )),
    },
];
