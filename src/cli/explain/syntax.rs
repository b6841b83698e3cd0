//! Codes of reading a file.

use flang_lang::diagnostic::Code;

use super::{Entry, Text, checked};

pub const ENTRIES: &[Entry] = &[
    Entry {
        code: Code::Lex,
        title: Text("текст не делится на слова", "the text cannot be split into tokens"),
        meaning: Text(
            "Не закрыты строка, имя или комментарий, неверно записано число, встретился недопустимый \
             знак, или отступ не совпадает ни с одним открытым блоком.",
            "A string, a name or a comment is not closed, a number is malformed, a character is not \
             allowed, or an indentation matches no open block.",
        ),
        remedy: Text(
            "Исправьте указанное место. Имена пишутся в `«…»`, строки в прямых кавычках, дроби с точкой, \
             а действия словами: `минус`, а не `-`.",
            "Correct the place that the message points at. Names take `«…»`, strings take straight \
             quotes, fractions take a point, and operators are words: `minus`, not `-`.",
        ),
        sample: checked(Text(
            "\
тотальная функция «Привет» возвращает строка
  \"привет",
            "\
total function «Greeting» returns string
  \"hello",
        )),
    },
    Entry {
        code: Code::Parse,
        title: Text("слова стоят не по грамматике", "the tokens do not follow the grammar"),
        meaning: Text(
            "В объявлении или выражении чего-то не хватает либо есть лишнее. Частые причины: нет строки \
             `возвращает`, сравнения выстроены в цепочку, ключевое слово взято как имя.",
            "A declaration or an expression lacks a part, or has one too many. Common causes are a \
             missing `returns` line, chained comparisons, and a keyword used as a name.",
        ),
        remedy: Text(
            "Допишите то, чего ждёт сообщение. Сравнения соединяйте через `и притом`, а имя, совпавшее с \
             ключевым словом, берите в `«…»`. Ключевое ли это слово, скажет `flang tokens --keyword \
             СЛОВО`.",
            "Add what the message expects. Connect comparisons with `and also`, and put a name that is \
             spelt like a keyword in `«…»`. `flang tokens --keyword WORD` says whether it is one.",
        ),
        sample: checked(Text(
            "\
тотальная функция «Цифра» принимает н: нат возвращает признак
  0 не больше н не больше 9",
            "\
total function «Is a digit» accepts n: nat returns boolean
  0 is at most n is at most 9",
        )),
    },
    Entry {
        code: Code::SugarLoop,
        title: Text("цикл записан неверно", "a loop is malformed"),
        meaning: Text(
            "У цикла нет обязательной строки, его ничто не ограничивает, или `дальше` меняет то, чего \
             цикл не хранит.",
            "A loop lacks a required line, nothing bounds it, or `continue` changes something that the \
             loop does not keep.",
        ),
        remedy: Text(
            "Циклу нужны `для каждого` или `пока`, строка `в конце` и ветвь с `дальше`. Рядом с одним \
             `пока` поставьте `убывает` или `шагов не больше`.",
            "Give the loop `for each` or `while`, an `at the end` line, and a branch that ends in \
             `continue`. Beside a lone `while`, add `decreases` or `steps at most`.",
        ),
        sample: checked(Text(
            "\
тотальная функция «Итог» принимает цены: список числа возвращает число
  цикл «Сложение»
    для каждого цена: число из цены
    храним сумма: число равным 0
    дальше: сумма станет сумма плюс цена",
            "\
total function «Total» accepts prices: list number returns number
  loop «Adding»
    for each price: number in prices
    keep sum: number equal to 0
    continue: sum becomes sum plus price",
        )),
    },
    Entry {
        code: Code::SugarClass,
        title: Text("класс записан неверно", "a class is malformed"),
        meaning: Text(
            "В классе есть что-то кроме полей, строк `всегда` и методов, метод меняет несуществующее поле \
             или ничего не возвращает, либо параметр заслоняет поле.",
            "A class holds something other than fields, `always` lines and methods; a method changes a \
             field that does not exist, or returns nothing; or a parameter hides a field.",
        ),
        remedy: Text(
            "Переименуйте параметр или объявите поле. Методу нужна либо строка `возвращает`, либо строки \
             `поле станет …`.",
            "Rename the parameter, or declare the field. A method needs either `returns` or lines `field \
             becomes …`.",
        ),
        sample: checked(Text(
            "\
класс «Счёт»
  баланс: число
  метод «Задать» принимает баланс: число
    баланс станет баланс",
            "\
class «Account»
  balance: number
  method «Set» accepts balance: number
    balance becomes balance",
        )),
    },
    Entry {
        code: Code::SugarInterface,
        title: Text("интерфейс и его классы не согласованы", "an interface and its classes do not agree"),
        meaning: Text(
            "У интерфейса нет ни одного класса в том же файле, или в классе нет метода интерфейса с теми \
             же параметрами и результатом.",
            "An interface has no class in the same file, or a class lacks one of its methods with the \
             same parameters and result.",
        ),
        remedy: Text(
            "Держите интерфейс и его классы в одном файле. Добавьте метод в класс или дайте ему тело по \
             умолчанию в интерфейсе.",
            "Keep an interface and its classes in one file. Add the method to the class, or give it a \
             default body in the interface.",
        ),
        sample: checked(Text(
            "\
интерфейс «Фигура»
  метод «Площадь» возвращает число

класс «Квадрат» есть «Фигура»
  сторона: число",
            "\
interface «Shape»
  method «Area» returns number

class «Square» implements «Shape»
  side: number",
        )),
    },
    Entry {
        code: Code::Unsupported,
        title: Text("объявление не проверяется", "a declaration is not judged"),
        meaning: Text(
            "Объявление лежит вне ядра языка (категория, монада, процесс, план, нечистая часть Burxt) или \
             опирается на такое. Оно не принято и не отвергнуто; остальная программа проверяется, а код \
             выхода равен 2.",
            "A declaration is outside the core language (a category, a monad, a process, a plan, the \
             impure part of Burxt), or depends on one that is. It is neither accepted nor rejected. The \
             rest of the program is checked, and the exit code is 2.",
        ),
        remedy: Text(
            "Перепишите объявление средствами ядра или вынесите его в файл, который не проверяете. Вместо \
             `точное целое со знаком` подойдёт `большое целое`, но его деление округляет к нулю.",
            "Rewrite the declaration in the core, or move it to a file that you do not check. `big \
             integer` can replace `точное целое со знаком`, but its division rounds toward zero.",
        ),
        sample: checked(Text(
            "\
объект «Счёт»
  баланс: точное целое со знаком",
            "\
object «Account»
  balance: точное целое со знаком",
        )),
    },
];
